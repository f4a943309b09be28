//! The files that a program is made of.

use std::io;
use std::path::{Component, Path, PathBuf};

use lanescope_source::preprocess::{FileSystem, read_file};

/// A file of GLSL, in any encoding.
#[derive(Clone, Debug)]
pub struct Source {
    /// What messages call it, and where the search for its includes starts.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// Where included files come from.
pub trait Files: Sync {
    /// `NotFound` makes the search go on in the next folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// The file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Source {
    pub fn new(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }

    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_file(path)
    }
}

impl FileSystem for &dyn Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Files::read(*self, path)
    }
}

/// Files in memory.
impl Files for Vec<Source> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let wanted = without_detours(path);
        let found = self.iter().find(|source| without_detours(&source.path) == wanted);
        found.map(|source| source.bytes.clone()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// The path without `.` and `folder/..`. The disk is not asked.
pub fn without_detours(path: &Path) -> PathBuf {
    let mut components = Vec::new();
    for component in path.components() {
        match (component, components.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(components.pop()),
            _ => components.push(component),
        }
    }
    components.into_iter().collect()
}
