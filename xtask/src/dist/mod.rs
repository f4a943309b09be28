//! `cargo xtask dist`: the archive of a release, for the platform that it runs on.

mod notices;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{Builder, EntryType, Header};

use crate::{Result, cargo};

/// They have a folder of their own, so that they replace the real tools only for those who put it on their `PATH`.
const STAND_INS: [&str; 6] = ["glslang", "glslangValidator", "glslc", "spirv-as", "spirv-dis", "spirv-link"];

/// Each file, and the arguments for which the binary prints it.
const PRINTED: [(&str, &str); 5] = [
    ("share/man/man1/lanescope.1", "manual"),
    ("share/bash-completion/completions/lanescope", "completions bash"),
    ("share/zsh/site-functions/_lanescope", "completions zsh"),
    ("share/fish/vendor_completions.d/lanescope.fish", "completions fish"),
    ("share/powershell/_lanescope.ps1", "completions powershell"),
];

const COPIED_FILES: [&str; 3] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"];
const COPIED_FOLDERS: [&str; 2] = ["docs", "examples"];

/// Prints the archive's path.
pub(crate) fn run() -> Result {
    let (lanescope, platform) = (cargo::lanescope()?, host()?);
    let printed = |arguments: &str| cargo::output(Command::new(&lanescope).args(arguments.split(' ')));
    let name = format!("{}-{platform}", printed("--version")?.trim().replace(' ', "-"));
    let mut archive = Archive::new(&name);

    let program = format!("bin/lanescope{EXE_SUFFIX}");
    archive.add(&program, 0o755, &fs::read(&lanescope)?)?;
    for stand_in in STAND_INS {
        archive.link(&format!("stand-ins/{stand_in}{EXE_SUFFIX}"), &program)?;
    }
    for (path, arguments) in PRINTED {
        archive.add(path, 0o644, printed(arguments)?.as_bytes())?;
    }
    let mut copied = COPIED_FILES.map(|file| cargo::root().join(file)).to_vec();
    for folder in COPIED_FOLDERS {
        copied.extend(cargo::files_in(&cargo::root().join(folder))?);
    }
    for file in copied {
        archive.add(file.strip_prefix(cargo::root())?, 0o644, &fs::read(&file)?)?;
    }
    archive.add("THIRD-PARTY-NOTICES", 0o644, notices::text(&platform)?.as_bytes())?;

    let path = cargo::target_folder()?.join("dist").join(format!("{name}.tar.gz"));
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(&path, archive.tar.into_inner()?.finish()?)?;
    println!("{}", path.display());
    Ok(())
}

fn host() -> Result<String> {
    let about = cargo::output(&mut cargo::command("-vV"))?;
    Ok(about.lines().find_map(|line| line.strip_prefix("host: ")).ok_or("Cargo names no host")?.to_owned())
}

/// It records no owner and one fixed time, so the same files give the same bytes.
struct Archive<'n> {
    folder: &'n Path,
    tar: Builder<GzEncoder<Vec<u8>>>,
}

impl<'n> Archive<'n> {
    fn new(folder: &'n str) -> Self {
        Self { folder: Path::new(folder), tar: Builder::new(GzEncoder::new(Vec::new(), Compression::default())) }
    }

    fn add(&mut self, path: impl AsRef<Path>, mode: u32, bytes: &[u8]) -> Result {
        let mut header = header(EntryType::Regular, mode, bytes.len());
        Ok(self.tar.append_data(&mut header, self.folder.join(path), bytes)?)
    }

    /// Windows lets few users make symbolic links.
    fn link(&mut self, path: &str, target: &str) -> Result {
        let (kind, from) =
            if cfg!(windows) { (EntryType::Link, self.folder) } else { (EntryType::Symlink, Path::new("..")) };
        Ok(self.tar.append_link(&mut header(kind, 0o755, 0), self.folder.join(path), from.join(target))?)
    }
}

fn header(kind: EntryType, mode: u32, size: usize) -> Header {
    /// The start of 2000. Some tools take a time of 0 for a fault.
    const TIME: u64 = 946_684_800;
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_size(size as u64);
    header.set_mtime(TIME);
    header.set_uid(0);
    header.set_gid(0);
    header
}
