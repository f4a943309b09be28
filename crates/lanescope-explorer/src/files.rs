//! The only way to the disk. It reads the files that the command line names, and what is in their folders and in those
//! of `-I`. It writes nothing.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf, absolute};
use std::sync::Mutex;
use std::time::UNIX_EPOCH;

use lanescope::Diagnostic;
use lanescope::inspect::{Files, Source, without_detours};
use lanescope_source::io_cause;
use lanescope_source::preprocess::read_file;
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::state::{Tab, too_large};

/// What may be read. The server makes it from the command line, and no request adds to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Permit {
    /// As they were typed, which is also the name of their tabs.
    pub named: Vec<String>,
    /// Each both as it was typed and without links, and absolute.
    folders: Vec<PathBuf>,
    /// For an export, which is the user's own command and reads what `compile` does.
    is_unlimited: bool,
}

impl Permit {
    pub(crate) fn new(named: Vec<String>, include: &[String]) -> Self {
        let beside = named.iter().filter_map(|name| Some(absolute(name).ok()?.parent()?.to_owned()));
        let typed = beside.chain(include.iter().filter_map(|folder| absolute(folder).ok()));
        let folders = typed.flat_map(|folder| fs::canonicalize(&folder).into_iter().chain([without_detours(&folder)]));
        Self { folders: folders.collect(), named, is_unlimited: false }
    }

    pub(crate) fn unlimited() -> Self {
        Self { is_unlimited: true, ..Self::default() }
    }

    /// The path to open. One that is outside by its spelling is refused before the disk is asked, so that a refusal does
    /// not tell whether it exists.
    pub(crate) fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        if self.is_unlimited {
            return Ok(path.to_owned());
        }
        if let Some(name) = self.named.iter().find(|name| without_detours(name.as_ref()) == without_detours(path)) {
            return Ok(name.into());
        }
        let spelled = without_detours(&absolute(path)?);
        let real = if self.holds(&spelled) { Some(fs::canonicalize(&spelled)?) } else { None };
        real.filter(|real| self.holds(real)).ok_or_else(|| io::Error::new(ErrorKind::PermissionDenied, Outside))
    }

    /// A home folder holds keys and the like under hidden names, so those count as outside.
    fn holds(&self, path: &Path) -> bool {
        let is_plain =
            |part: Component| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
        self.folders.iter().any(|folder| path.strip_prefix(folder).is_ok_and(|rest| rest.components().all(is_plain)))
    }

    pub(crate) fn open_tab(&self, name: &str) -> Result<Tab, Diagnostic> {
        let unread =
            |error: io::Error| Diagnostic::error(format!("cannot read this file: {}", io_cause(&error))).in_file(name);
        let path = self.resolve(name.as_ref()).map_err(unread)?;
        match fs::metadata(&path).map_err(unread)? {
            file if !file.is_file() => Err(unread(io::Error::other("it is no regular file"))),
            file if file.len() > limits::SOURCE_BYTES as u64 => Err(too_large().in_file(name)),
            _ => Tab::from_file(name, &read_file(&path).map_err(unread)?),
        }
    }

    /// Changes when the file does. It is empty if the file cannot be read.
    pub(crate) fn stamp(&self, name: &str) -> String {
        let Ok(file) = self.resolve(name.as_ref()).and_then(fs::metadata) else { return String::new() };
        let time = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        format!("{}:{}", time.as_nanos(), file.len())
    }
}

#[derive(Debug)]
struct Outside;

impl std::fmt::Display for Outside {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(
            "the explorer reads only the files on its command line, and those in their folders and in the folders of `-I` that are not hidden",
        )
    }
}

impl std::error::Error for Outside {}

/// What `#include` sees: the tabs, and behind them what the permit allows.
pub(crate) struct Workspace<'p> {
    pub tabs: Vec<Source>,
    pub permit: &'p Permit,
    /// The paths that were looked for on the disk and may be read, whether they exist or not.
    looked_for: Mutex<Vec<String>>,
    refusal: Mutex<Option<String>>,
}

impl<'p> Workspace<'p> {
    pub(crate) fn new(tabs: &[Tab], permit: &'p Permit) -> Result<Self, Diagnostic> {
        let tabs =
            tabs.iter().map(|tab| Ok(Source::new(&tab.name, tab.bytes()?))).collect::<Result<_, Diagnostic>>()?;
        Ok(Self { tabs, permit, looked_for: Mutex::default(), refusal: Mutex::default() })
    }

    /// The files whose change would change the result.
    pub(crate) fn watched(&self) -> Vec<(String, String)> {
        let mut paths = self.looked_for.lock().expect("no holder panics").clone();
        paths.sort();
        paths.dedup();
        paths.into_iter().map(|path| (path.clone(), self.permit.stamp(&path))).collect()
    }

    /// Why a file may not have been found.
    pub(crate) fn refusal(&self) -> Option<String> {
        self.refusal.lock().expect("no holder panics").clone()
    }
}

impl Files for Workspace<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.tabs.read(path).or_else(|_| match self.permit.resolve(path) {
            Err(error) if matches!(error.get_ref(), Some(inner) if inner.is::<Outside>()) => {
                *self.refusal.lock().expect("no holder panics") = Some(error.to_string());
                // The search goes on, since a later folder may be one that is allowed.
                Err(ErrorKind::NotFound.into())
            }
            resolved => {
                self.looked_for.lock().expect("no holder panics").push(path.to_string_lossy().into_owned());
                read_file(&resolved?)
            }
        })
    }
}
