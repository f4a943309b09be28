//! glslc's flags. Where glslc has a message for a mistake, ours has the same form.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use lanescope_glsl::{BindingShift, DebugInfo, Options, Resource, Target};
use lanescope_spirv::Version;

use super::stage::{self, Choice};

/// The word in a `-f*-binding-base` flag, and what it shifts. `-g` lists the shifts in this order.
const BASES: [(&str, Option<Resource>); 6] = [
    ("image", Some(Resource::Image)),
    ("sampler", Some(Resource::Sampler)),
    ("texture", Some(Resource::Texture)),
    ("ubo", Some(Resource::UniformBlock)),
    ("ssbo", Some(Resource::Buffer)),
    ("uav", None),
];

/// The starts of glslc's flags that we do not have.
const UNSUPPORTED: [&str; 5] =
    ["-fhlsl", "-flimit", "-fresource-set-binding", "-fauto-combined-image-sampler", "-fmax-id-bound"];

/// Of several that are asked for, the last in this list wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Job {
    #[default]
    Link,
    Compile,
    List,
    Preprocess,
    Rule,
    Version,
    Help,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Binary,
    C,
    Numbers,
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub(super) struct CommandLine {
    pub job: Job,
    pub options: Options,
    /// Each with the `-fshader-stage` before it.
    pub files: Vec<(PathBuf, Option<Choice>)>,
    pub output: Option<PathBuf>,
    pub format: Option<Format>,
    pub writes_depfile: bool,
    pub depfile: Option<PathBuf>,
    pub rule_target: Option<String>,
    pub optimizes: bool,
    pub hides_warnings: bool,
    pub fails_on_warnings: bool,
    /// About the flags themselves.
    pub warnings: Vec<String>,
    stage: Option<Choice>,
    vulkan: u8,
    spirv: Option<Version>,
    bases: [u32; BASES.len()],
    maps_locations: bool,
    inverts_y: bool,
}

type Rest<'a> = std::slice::Iter<'a, OsString>;

impl CommandLine {
    pub(super) fn parse(arguments: &[OsString]) -> Result<Self, String> {
        let (mut line, mut rest) = (Self::default(), arguments.iter());
        while let Some(argument) = rest.next().filter(|_| line.job < Job::Version) {
            match argument.as_encoded_bytes() {
                [b'-', _, ..] => line.flag(text(argument)?, &mut rest)?,
                _ => line.files.push((argument.into(), line.stage.clone())),
            }
        }
        if line.job < Job::Version {
            line.check()?;
            line.complete_options();
        }
        Ok(line)
    }

    fn flag(&mut self, flag: &str, rest: &mut Rest<'_>) -> Result<(), String> {
        let mut value = || rest.next().ok_or_else(|| format!("argument to '{flag}' is missing (expected 1 value)"));
        match flag {
            "-c" => self.ask_for(Job::Compile),
            "-S" => self.ask_for(Job::List),
            "-E" => self.ask_for(Job::Preprocess),
            "-M" | "-MM" => {
                self.ask_for(Job::Rule);
                self.hides_warnings = true;
            }
            "--version" => self.ask_for(Job::Version),
            "-h" | "--help" => self.ask_for(Job::Help),
            "-MD" => self.writes_depfile = true,
            "-MF" => self.depfile = Some(value()?.into()),
            "-MT" => self.rule_target = Some(text(value()?)?.to_owned()),
            "-o" => self.output = Some(value()?.into()),
            "-I" => self.include_folder(value()?),
            "-x" => language(text(value()?)?)?,
            "-O" | "-Os" | "-O0" => self.optimizes = flag != "-O0",
            "-g" => self.options.debug = DebugInfo::Full,
            "-w" => self.hides_warnings = true,
            "-Werror" => self.fails_on_warnings = true,
            "-fauto-bind-uniforms" => self.options.auto_map_bindings = true,
            "-fauto-map-locations" => self.maps_locations = true,
            "-finvert-y" => self.inverts_y = true,
            "-fnan-clamp" => self.options.nan_clamp = true,
            // Our optimizer keeps every binding.
            "-fpreserve-bindings" => {}
            _ if let Some(kind) = base_kind(flag) => self.base(flag, kind, rest)?,
            _ if UNSUPPORTED.iter().any(|start| flag.starts_with(start)) => return Err(unsupported(flag)),
            _ => return self.attached(flag),
        }
        Ok(())
    }

    /// A flag that has its value attached, or one that we do not have.
    fn attached(&mut self, flag: &str) -> Result<(), String> {
        let is_short = ["-D", "-I", "-O", "-o", "-x"].iter().any(|start| flag.starts_with(start));
        let (name, value) = flag.split_at(if is_short { 2 } else { flag.find('=').map_or(flag.len(), |at| at + 1) });
        let invalid = || format!("invalid value '{value}' in '{flag}'");
        let target = |start: &str| {
            value.parse::<Target>().ok().filter(|_| value.len() == start.len() + 1 && value.starts_with(start))
        };
        match name {
            "-D" => self.define(value)?,
            "-I" => self.include_folder(value.as_ref()),
            "-O" => return Err(invalid()),
            "-o" => self.output = Some(value.into()),
            "-x" => language(value)?,
            "-fshader-stage=" => {
                self.stage = Some(stage::named(value).ok_or_else(|| format!("stage not recognized: '{value}'"))?);
            }
            // glslc uses the name only for HLSL.
            "-fentry-point=" => {}
            "-mfmt=" => {
                self.format = Some(match value {
                    "bin" => Format::Binary,
                    "c" => Format::C,
                    "num" => Format::Numbers,
                    _ => return Err(invalid()),
                });
            }
            "-std=" => {
                let (version, is_es) = standard(value).ok_or_else(invalid)?;
                (self.options.version, self.options.is_es) = (Some(version), Some(is_es));
            }
            "--target-env=" if value.starts_with("opengl") => return Err(unsupported(flag)),
            "--target-env=" if value == "vulkan" => self.vulkan = 0,
            "--target-env=" => self.vulkan = target("vulkan1.").ok_or_else(invalid)?.vulkan.minor,
            "--target-spv=" => self.spirv = Some(target("spv1.").ok_or_else(invalid)?.spirv),
            _ if flag.starts_with("--") => return Err(unsupported(flag)),
            _ => return Err(format!("unknown argument: '{flag}'")),
        }
        Ok(())
    }

    fn ask_for(&mut self, job: Job) {
        self.job = self.job.max(job);
    }

    fn include_folder(&mut self, folder: &OsStr) {
        // The search adds a slash of its own, and takes an empty folder for the root.
        let plain =
            folder.to_str().map(|text| if text.is_empty() { "." } else { text.strip_suffix('/').unwrap_or(text) });
        self.options.include_folders.push(plain.map_or_else(|| folder.into(), PathBuf::from));
    }

    fn define(&mut self, definition: &str) -> Result<(), String> {
        let name = definition.split('=').next().unwrap_or_default();
        if definition.is_empty() {
            return Err("argument to '-D' is missing".to_owned());
        } else if name.starts_with("GL_") {
            return Err(format!("names beginning with 'GL_' cannot be defined: -D{definition}"));
        } else if name.contains("__") {
            self.warnings.push(format!("names containing consecutive underscores are reserved: -D{definition}"));
        }
        self.options.define(definition);
        Ok(())
    }

    /// Reads `[STAGE] NUMBER`.
    fn base(&mut self, flag: &str, kind: usize, rest: &mut Rest<'_>) -> Result<(), String> {
        let mut next = || rest.next().ok_or_else(|| format!("{flag} needs [STAGE] NUMBER")).and_then(|it| text(it));
        let first = next()?;
        let stage = stage::named(first);
        let number = if stage.is_some() { next()? } else { first };
        let base = number.parse().map_err(|_| format!("invalid offset value {number} for {flag}"))?;
        // A base for another stage is for no shader that we compile.
        if !matches!(stage, Some(Err(_))) {
            self.bases[kind] = base;
        }
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        let (has_several, names_rule) = (self.files.len() > 1, self.depfile.is_some() || self.rule_target.is_some());
        let cause = if self.files.is_empty() {
            "no input files"
        } else if has_several && self.job == Job::Link {
            "linking multiple files is not supported. Use -c to compile files individually."
        } else if has_several && self.output.is_some() {
            "cannot specify -o when generating multiple output files"
        } else if self.job == Job::Rule && self.writes_depfile {
            "both -M (or -MM) and -MD are specified. Give only one."
        } else if names_rule && self.job != Job::Rule && !self.writes_depfile {
            "-MF and -MT need -M, -MM or -MD"
        } else if names_rule && has_several {
            "-MF and -MT allow only one input file"
        } else if self.rule_target.as_ref().is_some_and(|target| target.contains(char::is_control)) {
            "the target after -MT cannot have a control character"
        } else if self.format.is_some() && self.job > Job::Compile {
            "-mfmt is for a binary module, so it cannot go with -S, -E or -M"
        } else {
            return Ok(());
        };
        Err(cause.to_owned())
    }

    fn complete_options(&mut self) {
        let (options, target) = (&mut self.options, Target::for_vulkan(self.vulkan));
        options.target = Some(Target { spirv: self.spirv.unwrap_or(target.spirv), ..target });
        options.narrow_include_search = true;
        options.add_preamble(super::preprocessed::INCLUDE_EXTENSION);
        // Under `-g`, glslc names only these flags, and always in this order.
        options.processes = vec!["entry-point main".to_owned()];
        options.processes.extend(options.auto_map_bindings.then(|| "auto-map-bindings".to_owned()));
        options.processes.extend(self.maps_locations.then(|| "auto-map-locations".to_owned()));
        for ((word, resource), amount) in BASES.into_iter().zip(self.bases).filter(|&(_, amount)| amount > 0) {
            options.binding_shifts.extend(resource.map(|resource| BindingShift { resource, set: None, amount }));
            options.processes.push(format!("shift-{word}-binding {amount}"));
        }
        options.processes.extend(self.inverts_y.then(|| "invert-y".to_owned()));
    }
}

fn text(argument: &OsStr) -> Result<&str, String> {
    argument.to_str().ok_or_else(|| format!("'{}' is not UTF-8", argument.display()))
}

fn unsupported(flag: &str) -> String {
    format!("unsupported option: '{flag}'")
}

fn language(name: &str) -> Result<(), String> {
    match name {
        "glsl" => Ok(()),
        "hlsl" => Err(unsupported("-x hlsl")),
        _ => Err(format!("language not recognized: '{name}'")),
    }
}

fn base_kind(flag: &str) -> Option<usize> {
    let word = flag.strip_prefix("-f")?.strip_suffix("-binding-base")?;
    BASES.iter().position(|&(known, _)| known == word || (known, word) == ("ubo", "cbuffer"))
}

/// The version, and whether the profile is ES.
fn standard(text: &str) -> Option<(u32, bool)> {
    let (number, profile) = text.split_at_checked(3)?;
    let version =
        number.parse().ok().filter(|number| matches!(number, 100..=150 | 300..=330 | 400..=460) && number % 10 == 0)?;
    matches!(profile, "" | "core" | "compatibility" | "es").then_some((version, profile == "es"))
}
