//! What a build can ask for.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use lanescope_source::Diagnostic;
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
    /// A shift for one set overrides that for all, and of two for the same the later one counts.
    pub binding_shifts: Vec<BindingShift>,
    /// Whether to keep the text of `glslang -i`.
    pub wants_ast: bool,
    /// The `OpModuleProcessed` texts that flags cause under `-g`, in the order of the flags. Those for the client, the
    /// target and the entry point are not among them.
    pub processes: Vec<String>,
    /// Text that is read before each unit. `define`, `undefine` and `add_preamble` add to it.
    pub preamble: String,
    /// Searched in order, after the folders of the including files.
    pub include_folders: Vec<PathBuf>,
    /// Whether `#include` works without an `#extension` line.
    pub implicit_include: bool,
    /// Takes the place of the number in the `#version` line.
    pub version: Option<u32>,
    /// With `version`, takes the place of the line's profile too. A line that says otherwise then gets a warning.
    pub is_es: Option<bool>,
    /// Whether includes are searched for as in glslc: beside the including file, but not beside those that led to it.
    pub narrow_include_search: bool,
    /// Whether `min`, `max` and `clamp` must prefer a number to a NaN.
    pub nan_clamp: bool,
}

/// A number that is added to the bindings of one kind of resource, and from which its free bindings are given out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BindingShift {
    pub resource: Resource,
    /// `None` stands for every set.
    pub set: Option<u32>,
    pub amount: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    Sampler,
    Texture,
    Image,
    UniformBlock,
    Buffer,
    CombinedSampler,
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
            binding_shifts: Vec::new(),
            wants_ast: false,
            processes: Vec::new(),
            preamble: String::new(),
            include_folders: Vec::new(),
            implicit_include: false,
            version: None,
            is_es: None,
            narrow_include_search: false,
            nan_clamp: false,
        }
    }
}

impl Options {
    /// Does what `-D` does with `NAME`, `NAME=BODY` or `NAME(PARAMETERS)=BODY`. As in glslang, `NAME` alone is empty.
    pub fn define(&mut self, definition: &str) {
        self.processes.push(format!("define-macro {definition}"));
        self.add_directive("define", &definition.replacen('=', " ", 1));
    }

    pub fn undefine(&mut self, name: &str) {
        self.processes.push(format!("undef-macro {name}"));
        self.add_directive("undef", name);
    }

    pub fn add_preamble(&mut self, text: &str) {
        self.processes.push(format!("preamble-text{text}"));
        self.preamble.extend([text, "\n"]);
    }

    /// Only the first line counts, and a last backslash cannot draw the next directive in.
    fn add_directive(&mut self, name: &str, text: &str) {
        let line = text.split(['\n', '\r']).next().unwrap_or_default();
        self.preamble.extend(["#", name, " ", line, if line.contains('\\') { " /**/\n" } else { "\n" }]);
    }
}

impl Stage {
    /// The stage that glslang's `-S` and its file extensions call so. `None` if the name is no stage's.
    pub fn named(name: &str) -> Option<Result<Self, Diagnostic>> {
        let stage = match name {
            "comp" => return Some(Ok(Self::Compute)),
            "vert" => "vertex",
            "tesc" | "tese" => "tessellation",
            "geom" => "geometry",
            "frag" => "fragment",
            "mesh" | "task" => name,
            "rgen" | "rint" | "rahit" | "rchit" | "rmiss" | "rcall" => "ray tracing",
            _ => return None,
        };
        Some(Err(Diagnostic::error(format!("{stage} shaders (`{name}`) are not supported, only compute shaders"))))
    }

    /// The stage of `NAME.STAGE` or `NAME.STAGE.glsl`.
    pub fn of_path(path: &Path) -> Option<Result<Self, Diagnostic>> {
        let name = path.file_name()?.to_string_lossy();
        let stage = Self::named(name.strip_suffix(".glsl").unwrap_or(&name).rsplit_once('.')?.1)?;
        Some(stage.map_err(|error| error.in_file(path.to_string_lossy())))
    }
}

impl FromStr for Target {
    type Err = String;

    /// Takes the names of glslang and those of SPIRV-Tools. A version of SPIR-V alone gets the lowest Vulkan for it.
    fn from_str(name: &str) -> Result<Self, String> {
        let minor = |prefix: &str, highest: u8| match name.strip_prefix(prefix)?.as_bytes() {
            &[digit] => digit.checked_sub(b'0').filter(|&minor| minor <= highest),
            _ => None,
        };
        if let Some(minor) = minor("vulkan1.", 4) {
            Ok(Self::for_vulkan(minor))
        } else if let Some(spirv) = minor("spirv1.", 6).or(minor("spv1.", 6)).map(|minor| Version::new(1, minor)) {
            Ok(Self { spirv, ..Self::lowest_for(spirv) })
        } else if name == "vulkan1.1spv1.4" {
            Ok(Self { spirv: Version::new(1, 4), ..Self::for_vulkan(1) })
        } else {
            Err(format!(
                "the target `{name}` is not supported; there are vulkan1.0 to vulkan1.4 and spirv1.0 to spirv1.6"
            ))
        }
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
