//! The search for included files.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::{Context, Failure, FileId, Include, SourceMap, limits};

/// Where included files come from.
pub trait FileSystem {
    /// `NotFound` makes the search go on in the next folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Paths with one identity are one file, which goes by the first of them.
    fn identity(&self, path: &Path) -> OsString {
        path.into()
    }
}

impl FileSystem for &dyn FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        (**self).read(path)
    }

    fn identity(&self, path: &Path) -> OsString {
        (**self).identity(path)
    }
}

/// Reads a file from the disk, unless it is too large to include.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // A pipe or a device might never end, or never open.
    let length = match path.metadata()? {
        metadata if metadata.is_dir() => return Err(ErrorKind::NotFound.into()),
        metadata if metadata.is_file() => metadata.len(),
        _ => return Err(io::Error::other("it is no regular file")),
    };
    if length > limits::TEXT_BYTES as u64 {
        return Err(io::Error::other(format!("it has more than {} MiB", limits::TEXT_BYTES >> 20)));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The files of one program. Each is read once, however many units include it.
pub struct Includes<F> {
    files: F,
    /// By identity.
    tried: HashMap<OsString, Option<FileId>>,
    folders: HashMap<FileId, PathBuf>,
    included: Vec<PathBuf>,
}

impl<F: FileSystem> Includes<F> {
    pub fn new(files: F) -> Self {
        Self { files, tried: HashMap::new(), folders: HashMap::new(), included: Vec::new() }
    }

    /// In the order of first inclusion.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.included
    }

    /// As in glslang, a quoted name is looked for beside each including file, the innermost first, then in `folders`.
    pub fn find(
        &mut self,
        context: &mut Context<'_>,
        include: &Include<'_>,
        folders: &[PathBuf],
    ) -> Result<Option<FileId>, Failure> {
        let includers = if include.is_angled { &[] } else { include.includers };
        let beside = includers.iter().rev().map(|file| self.folders.get(file).cloned().unwrap_or_else(|| ".".into()));
        let mut folders: Vec<PathBuf> = beside.chain(folders.iter().cloned()).collect();
        folders.dedup();
        self.search(context, include, None, &folders)
    }

    /// As in glslc, a quoted name is looked for only beside the file that has it, then in `folders`.
    pub fn find_narrowly(
        &mut self,
        context: &mut Context<'_>,
        include: &Include<'_>,
        folders: &[PathBuf],
    ) -> Result<Option<FileId>, Failure> {
        let Some(includer) = include.includers.last().filter(|_| !include.is_angled) else {
            return self.search(context, include, None, folders);
        };
        let beside = self.folders.get(includer).cloned();
        // Beside a file that was named without a folder, a name gets none either.
        let bare = beside.is_none().then_some(Path::new("."));
        self.search(context, include, bare, &[beside.as_slice(), folders].concat())
    }

    /// `bare` is the working folder if the name is first tried as it stands.
    fn search(
        &mut self,
        context: &mut Context<'_>,
        include: &Include<'_>,
        bare: Option<&Path>,
        folders: &[PathBuf],
    ) -> Result<Option<FileId>, Failure> {
        let header = include.header.replace('\\', "/");
        let as_given = (bare.is_some() || Path::new(&header).is_absolute()).then(|| header.clone().into());
        let relative =
            folders.iter().map(|folder| [folder.as_os_str(), header.as_ref()].join("/".as_ref() as &std::ffi::OsStr));
        for path in as_given.into_iter().chain(relative) {
            if let Some(file) = self.open(context, include, Path::new(&path))? {
                return Ok(Some(file));
            }
        }
        if !include.is_required {
            return Ok(None);
        }
        let searched = bare.into_iter().chain(folders.iter().map(PathBuf::as_path));
        let searched: Vec<_> = searched.take(20).map(|folder| format!("`{}`", folder.display())).collect();
        let note = match searched.join(", ") {
            _ if searched.is_empty() => "a name in angle brackets is looked for only in the folders of `-I`".to_owned(),
            list => format!("looked in {list}; `-I FOLDER` adds a folder"),
        };
        Err(context.error(include.at, format!("cannot find the file `{}`", include.header)).with_note(note))
    }

    fn open(
        &mut self,
        context: &mut Context<'_>,
        include: &Include<'_>,
        path: &Path,
    ) -> Result<Option<FileId>, Failure> {
        let identity = self.files.identity(path);
        if let Some(&known) = self.tried.get(&identity) {
            return Ok(known);
        }
        let file = match self.files.read(path) {
            Ok(bytes) => {
                self.included.push(path.to_owned());
                // glslang's `-g` does not mention an empty file.
                Some(if bytes.is_empty() {
                    context.sources.add_built_in(path.to_string_lossy(), String::new())
                } else {
                    self.add(context.sources, path, &bytes)
                })
            }
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
            Err(error) => return Err(context.error(include.at, format!("cannot read `{}`: {error}", path.display()))),
        };
        self.tried.insert(identity, file);
        Ok(file)
    }

    /// Adds a file beside which others may be looked for.
    pub fn add(&mut self, sources: &mut SourceMap, path: &Path, bytes: &[u8]) -> FileId {
        let file = sources.add_file(path.to_string_lossy(), bytes);
        // The folder keeps its spelling, which shows in the names of the files found in it.
        let folder = match path.to_str() {
            Some(text) => text.rsplit_once('/').map(|(folder, _)| Path::new(folder)),
            None => path.parent().filter(|folder| !folder.as_os_str().is_empty()),
        };
        self.folders.extend(folder.map(|folder| (file, folder.to_owned())));
        file
    }
}
