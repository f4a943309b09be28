//! All that the page shows follows from a [`State`].
//!
//! Share links store it, so a field here is never removed or given another meaning. A new one needs a default.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use lanescope::Diagnostic;
use lanescope_source::encoding;
use serde::{Deserialize, Serialize};

use crate::limits;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub program: Program,
    /// What the difference view compares the program with.
    pub baseline: Option<Program>,
    pub launch: Launch,
    pub view: View,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Program {
    pub tabs: Vec<Tab>,
    /// The index of the tab that is compiled. The others are its further units, or may be included.
    pub main: usize,
    pub flags: Flags,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tab {
    pub name: String,
    /// In Base64 if the file is a binary.
    pub text: String,
    pub binary: bool,
}

/// Those of `compile`. An empty text is a flag that is not given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Flags {
    /// As for `--lang`, or `agx` for `--isa agx`.
    pub language: String,
    pub entry: String,
    pub defines: Vec<String>,
    pub include: Vec<String>,
    pub target: String,
    /// Each is `ID=VALUE`.
    pub spec: Vec<String>,
    pub debug: bool,
    pub optnone: bool,
}

/// What the user has set in the run pane. The rest comes from reflection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    pub groups: Option<[u32; 3]>,
    pub local: Option<[u32; 3]>,
    pub subgroup: Option<u32>,
    /// As for `--on`.
    pub runner: String,
    /// Of `check`, `nan`, `undefined` and `robust`, each named after its flag.
    pub checks: Vec<String>,
    /// The data of each slot. That of the push constants has the empty name.
    pub data: BTreeMap<String, String>,
    /// The second data of each image that has a sampler of its own.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub samplers: BTreeMap<String, String>,
    /// The pictures that the user has given and the data names, in Base64.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The slots that are shown as another type than their own.
    pub types: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub panes: Vec<String>,
    /// The name of the tab in the editor.
    pub tab: String,
    /// What is chosen within the panes, such as a pass, a function or a step.
    pub options: BTreeMap<String, String>,
}

impl Tab {
    /// Text in any encoding becomes UTF-8.
    pub fn from_file(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > limits::SOURCE_BYTES {
            return Err(too_large().in_file(name));
        }
        let (name, decoded) = (name.to_owned(), encoding::decode(bytes));
        let text = decoded.trim_end_matches('\0');
        let is_data = |letter: char| letter.is_ascii_control() && !"\t\n\r\x0b\x0c\x1a\x1b".contains(letter);
        // Raw code of a few bytes may look like UTF-16, but has no line end.
        if text.contains(is_data) || bytes.contains(&0) && !text.contains(['\n', '\r']) {
            return Ok(Self { name, text: STANDARD.encode(bytes), binary: true });
        }
        Ok(Self { name, text: text.replace("\r\n", "\n").replace('\r', "\n"), binary: false })
    }

    pub(crate) fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        if !self.binary {
            return Ok(self.text.clone().into_bytes());
        }
        STANDARD.decode(&self.text).map_err(|_| Diagnostic::error("this binary is damaged").in_file(&self.name))
    }

    fn size(&self) -> usize {
        if self.binary { self.text.len() / 4 * 3 } else { self.text.len() }
    }
}

impl Program {
    pub(crate) fn check(&self) -> Result<(), Diagnostic> {
        if self.main >= self.tabs.len() {
            return Err(Diagnostic::error("there is no file to compile"));
        }
        if self.tabs.len() > limits::TABS {
            return Err(Diagnostic::error(format!("there are more than {} files", limits::TABS)));
        }
        for (index, tab) in self.tabs.iter().enumerate() {
            if tab.name.is_empty() || tab.name.contains(char::is_control) {
                return Err(Diagnostic::error(format!("{:?} cannot be the name of a file", tab.name)));
            }
            if self.tabs[..index].iter().any(|earlier| earlier.name == tab.name) {
                return Err(Diagnostic::error(format!("two files have the name `{}`", tab.name)));
            }
        }
        if self.tabs.iter().map(Tab::size).sum::<usize>() > limits::SOURCE_BYTES + 2 * limits::TABS {
            return Err(too_large());
        }
        Ok(())
    }
}

pub(crate) fn too_large() -> Diagnostic {
    Diagnostic::error(format!("the explorer takes at most {} MiB of input", limits::SOURCE_BYTES >> 20))
        .with_note("the other commands take more")
}
