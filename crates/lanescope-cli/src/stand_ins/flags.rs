//! Command lines in the manner of SPIRV-Tools, which ends with status 1 for a wrong one.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use lanescope_source::Diagnostic;
use lanescope_spirv::Environment;

use super::StandIn;

pub(super) struct Flags {
    tool: &'static str,
    /// In the order given.
    switches: Vec<&'static str>,
    options: Vec<(&'static str, OsString)>,
    pub files: Vec<PathBuf>,
}

impl Flags {
    pub(super) fn parse(tool: &StandIn, arguments: &[OsString]) -> Result<Self, Diagnostic> {
        let mut flags = Self { tool: tool.name, switches: Vec::new(), options: Vec::new(), files: Vec::new() };
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let (name, attached) = text.split_once('=').map_or((&*text, None), |(name, value)| (name, Some(value)));
            if text == "--" {
                flags.files.extend(arguments.by_ref().map(PathBuf::from));
            } else if text == "-" || !text.starts_with('-') {
                flags.files.push(argument.into());
            } else if let Some(option) = tool.options.iter().find(|&&option| option == name) {
                let value = attached.map(OsString::from).or_else(|| arguments.next().cloned());
                flags.options.push((option, value.ok_or_else(|| flags.wrong(&format!("needs a value after {name}")))?));
            } else if let Some(switch) =
                tool.switches.iter().chain(&["-h", "--help", "--version"]).find(|&&switch| switch == name)
            {
                match attached {
                    None | Some("true") => flags.switches.push(switch),
                    Some("false") => {}
                    Some(_) => return Err(flags.wrong(&format!("takes only true or false for {name}"))),
                }
            } else {
                return Err(flags.wrong(&format!("does not support {name}")));
            }
        }
        Ok(flags)
    }

    pub(super) fn has(&self, switch: &str) -> bool {
        self.switches.contains(&switch)
    }

    /// The one of these switches that was given last.
    pub(super) fn last_of(&self, switches: &[&str]) -> Option<&'static str> {
        self.switches.iter().copied().rfind(|given| switches.contains(given))
    }

    pub(super) fn output(&self, default: &'static str) -> &Path {
        self.value("-o").map_or(Path::new(default), Path::new)
    }

    pub(super) fn environment(&self) -> Result<Option<Environment>, Diagnostic> {
        self.value("--target-env").map(|name| name.to_string_lossy().parse().map_err(Diagnostic::error)).transpose()
    }

    /// The cause continues a sentence that starts with the tool's name.
    pub(super) fn wrong(&self, cause: &str) -> Diagnostic {
        Diagnostic::error(format!("lanescope's {} {cause}", self.tool)).with_note("--help lists what it takes")
    }

    fn value(&self, option: &str) -> Option<&OsString> {
        self.options.iter().rfind(|(name, _)| *name == option).map(|(_, value)| value)
    }
}
