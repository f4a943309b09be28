//! The files that a program is made of.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use lanescope_source::preprocess::limits;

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
        // A pipe or a device might never end, or never open.
        let length = match path.metadata()? {
            metadata if metadata.is_dir() => return Err(io::ErrorKind::NotFound.into()),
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
}

/// Files in memory.
impl Files for Vec<Source> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let wanted = without_detours(path);
        let found = self.iter().find(|source| without_detours(&source.path) == wanted);
        found.map(|source| source.bytes.clone()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

fn without_detours(path: &Path) -> Vec<Component<'_>> {
    let mut components = Vec::new();
    for component in path.components() {
        match (component, components.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(components.pop()),
            _ => components.push(component),
        }
    }
    components
}
