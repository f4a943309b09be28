//! The search for included files.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use lanescope_source::preprocess::{Context, Failure, FileId, Include, SourceMap};
use rustc_hash::FxHashMap;

use crate::{Files, Source};

/// The files of one program. Each is read once, however many units include it.
pub(crate) struct Includes<'a> {
    files: &'a dyn Files,
    /// By the path as it was spelt, since that is also the file's name.
    tried: FxHashMap<std::ffi::OsString, Option<FileId>>,
    folders: FxHashMap<FileId, PathBuf>,
    included: Vec<PathBuf>,
}

impl<'a> Includes<'a> {
    pub(crate) fn new(files: &'a dyn Files) -> Self {
        Self { files, tried: FxHashMap::default(), folders: FxHashMap::default(), included: Vec::new() }
    }

    /// In the order of first inclusion.
    pub(crate) fn into_paths(self) -> Vec<PathBuf> {
        self.included
    }

    pub(super) fn add_unit(&mut self, sources: &mut SourceMap, source: &Source) -> FileId {
        self.add(sources, &source.path, &source.bytes)
    }

    /// As in glslang, a quoted name is looked for beside each including file, the innermost first, then in `folders`.
    pub(super) fn find(
        &mut self,
        context: &mut Context<'_>,
        include: &Include<'_>,
        folders: &[PathBuf],
    ) -> Result<FileId, Failure> {
        let header = include.header.replace('\\', "/");
        let includers = if include.is_angled { &[] } else { include.includers };
        let beside = includers.iter().rev().map(|file| self.folders.get(file).cloned().unwrap_or_else(|| ".".into()));
        let mut folders: Vec<PathBuf> = beside.chain(folders.iter().cloned()).collect();
        folders.dedup();
        let absolute = Path::new(&header).is_absolute().then(|| header.clone().into());
        let relative =
            folders.iter().map(|folder| [folder.as_os_str(), header.as_ref()].join("/".as_ref() as &std::ffi::OsStr));
        for path in absolute.into_iter().chain(relative) {
            if let Some(file) = self.open(context, include, Path::new(&path))? {
                return Ok(file);
            }
        }
        let searched: Vec<_> = folders.iter().take(20).map(|folder| format!("`{}`", folder.display())).collect();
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
        if let Some(&known) = self.tried.get(path.as_os_str()) {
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
        self.tried.insert(path.as_os_str().to_owned(), file);
        Ok(file)
    }

    fn add(&mut self, sources: &mut SourceMap, path: &Path, bytes: &[u8]) -> FileId {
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
