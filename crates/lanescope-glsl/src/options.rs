//! What a build can ask for.

use std::path::PathBuf;

use lanescope_spirv::Version;

#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub struct Options {
    pub stage: Stage,
    /// `None` asks for the lowest that the source needs.
    pub target: Option<Target>,
    /// The entry point's name in the module.
    pub entry: String,
    /// The function of the source that becomes the entry point.
    pub source_entry: String,
    pub debug: DebugInfo,
    pub keep_uncalled: bool,
    pub auto_map_bindings: bool,
    /// Whether to keep the text of `glslang -i`.
    pub wants_ast: bool,
    /// The `OpModuleProcessed` texts that flags cause under `-g`, in the order of the flags. Those for the client, the
    /// target and the entry point are not among them.
    pub processes: Vec<String>,
    /// Text that is read before each unit. `define` and `undefine` add to it.
    pub preamble: String,
    /// Searched in order, after the folders of the including files.
    pub include_folders: Vec<PathBuf>,
    /// Whether `#include` works without an `#extension` line.
    pub implicit_include: bool,
    /// Takes the place of the number in the `#version` line.
    pub version: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Compute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub vulkan: Version,
    pub spirv: Version,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugInfo {
    /// `OpName` and `OpSource` without text.
    #[default]
    Names,
    /// Nothing, as with `-g0`.
    None,
    /// Names, `OpString`, `OpLine` and the text of every file, for findings.
    Lines,
    /// What glslang gives with `-g`.
    Full,
}

/// What a `#version` line says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Language {
    pub(crate) version: u32,
    pub(crate) is_es: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            stage: Stage::default(),
            target: None,
            entry: "main".to_owned(),
            source_entry: "main".to_owned(),
            debug: DebugInfo::default(),
            keep_uncalled: false,
            auto_map_bindings: false,
            wants_ast: false,
            processes: Vec::new(),
            preamble: String::new(),
            include_folders: Vec::new(),
            implicit_include: false,
            version: None,
        }
    }
}

impl Options {
    /// Does what `-D` does with `NAME`, `NAME=BODY` or `NAME(PARAMETERS)=BODY`. As in glslang, `NAME` alone is empty.
    pub fn define(&mut self, definition: &str) {
        self.add_directive("define", &definition.replacen('=', " ", 1));
    }

    pub fn undefine(&mut self, name: &str) {
        self.add_directive("undef", name);
    }

    /// Only the first line counts, and a last backslash cannot draw the next directive in.
    fn add_directive(&mut self, name: &str, text: &str) {
        let line = text.split(['\n', '\r']).next().unwrap_or_default();
        self.preamble.extend(["#", name, " ", line, if line.ends_with('\\') { " \n" } else { "\n" }]);
    }
}

impl Target {
    /// Vulkan 1.`minor`, with the highest SPIR-V version that it takes.
    pub fn for_vulkan(minor: u8) -> Self {
        let spirv = match minor {
            0 => 0,
            1 => 3,
            2 => 5,
            _ => 6,
        };
        Self { vulkan: Version { major: 1, minor }, spirv: Version { major: 1, minor: spirv } }
    }

    /// The lowest Vulkan version that takes this version of SPIR-V.
    pub fn lowest_for(spirv: Version) -> Self {
        (0..3).map(Self::for_vulkan).find(|target| target.spirv >= spirv).unwrap_or(Self::for_vulkan(3))
    }
}
