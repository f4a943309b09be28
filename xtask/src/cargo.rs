//! The checkout, and what Cargo makes of it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::Result;

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the checkout")
}

/// Cargo's folder, in which this program is `PROFILE/xtask`.
pub(crate) fn target_folder() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(2).map(Path::to_path_buf).ok_or("xtask is outside a target folder")?)
}

/// The arguments are split at spaces.
pub(crate) fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(root());
    command
}

/// What the command prints, if it succeeds. Its errors go to the terminal.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} has failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// The binary that `LANESCOPE` names, or else a fresh release build.
pub(crate) fn lanescope() -> Result<PathBuf> {
    if let Some(path) = env::var_os("LANESCOPE") {
        return Ok(fs::canonicalize(&path).map_err(|error| format!("LANESCOPE={}: {error}", path.display()))?);
    }
    output(&mut command("build --locked --release --package lanescope-cli"))?;
    Ok(target_folder()?.join("release/lanescope").with_extension(env::consts::EXE_EXTENSION))
}

/// All files in or below a folder, in the order of their paths.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).map_err(|error| format!("{}: {error}", folder.display()))? {
            let path = entry?.path();
            if path.is_dir() { folders.push(path) } else { files.push(path) }
        }
    }
    files.sort();
    Ok(files)
}
