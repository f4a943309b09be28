//! glslang's flags.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use lanescope_glsl::{DebugInfo, Options, Stage, Target};
use lanescope_source::Diagnostic;
use lanescope_spirv::Version;

use super::shifts::{self, Shifts};

pub(super) const HELP: &str = "\
Compile GLSL compute shaders to SPIR-V for Vulkan, with the words of glslang 16.6.0

Usage: glslang -V [OPTIONS] FILE...
       glslang -E [OPTIONS] FILE...

The files are the units of one program. Their names end in .comp or .comp.glsl, unless -S is given.

Target:
  -V, -V100, --client vulkan100    Make SPIR-V for Vulkan 1.0
  --target-env ENV                 vulkan1.0 to vulkan1.4, which implies -V, or spirv1.0 to spirv1.6
  -e, --entry-point NAME           The entry point's name in the module, if --source-entrypoint is given too
  --source-entrypoint, --sep NAME  The function that becomes the entry point
  -g, -g0                          Add the source and its lines; leave out all names
  --auto-map-bindings, --amb       Give a binding to each resource that has none
  --shift-KIND-binding N [SET]...  Add N to the bindings of a kind: sampler, texture, combined-sampler, image, ubo, ssbo
  --keep-uncalled, --ku            Keep the functions that nothing calls
  --spirv-val                      Check the module before it is written

Source:
  -S comp                          The stage, whatever the files are called
  --stdin                          Read standard input; needs -S
  -DNAME[=BODY], --define-macro    Define a macro
  -UNAME, --undef-macro            Undefine a macro
  -PTEXT, --preamble-text          Read TEXT before each file
  -IFOLDER                         Look for included files there too
  --glsl-version VERSION           Use this number, not that of #version

Output:
  -o OUT                           Write to OUT, not to comp.spv
  -x                               Write hexadecimal words
  --variable-name, --vn NAME       Write a C header that defines the array NAME
  --depfile FILE                   Write a rule for make or Ninja
  -E                               Print the preprocessed text, and do not compile
  -H, --spirv-dis                  Print the module in glslang's style, which implies -V; in that of spirv-dis
  -i                               Print the syntax trees
  --quiet, -w, -s                  Leave out the names of the files; warnings; all messages
  -h, --help, -v, --version        Print this; the version

Taken, with nothing to change: -l, -Od, -C, -d, -t, --auto-map-locations, --enhanced-msgs, --error-column

Exit status: 0 done, 1 wrong usage or a missing file, 2 a compile error, 3 a link error.

Examples:
  lanescope glslang -V scale.comp -o scale.spv
  lanescope glslang --target-env vulkan1.3 --vn scale_spv --depfile scale.d -o scale.h scale.comp
";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Job {
    #[default]
    Compile,
    Preprocess,
    Help,
    Version,
    BareVersion,
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub(super) struct CommandLine {
    pub job: Job,
    pub options: Options,
    pub files: Vec<PathBuf>,
    pub reads_stdin: bool,
    pub has_stage: bool,
    pub output: Option<PathBuf>,
    pub depfile: Option<PathBuf>,
    pub writes_hex: bool,
    pub variable: Option<String>,
    pub prints_glslang_listing: bool,
    pub prints_khronos_listing: bool,
    pub validates: bool,
    pub is_quiet: bool,
    pub is_silent: bool,
    pub hides_warnings: bool,
    links: bool,
    /// The minor version, once a flag has asked for Vulkan.
    vulkan: Option<u8>,
    spirv: Option<Version>,
    entry: Option<String>,
    source_entry: Option<String>,
    maps_locations: bool,
    shifts: Shifts,
}

pub(super) type Rest<'a> = std::slice::Iter<'a, OsString>;

impl CommandLine {
    pub(super) fn parse(arguments: &[OsString]) -> Result<Self, Diagnostic> {
        let (mut line, mut rest) = (Self::default(), arguments.iter());
        while let Some(argument) = rest.next() {
            match argument.as_encoded_bytes() {
                b"--" => line.files.extend(rest.by_ref().map(PathBuf::from)),
                [b'-', ..] => line.flag(text(argument)?, &mut rest)?,
                _ => line.files.push(argument.into()),
            }
        }
        if matches!(line.job, Job::Compile | Job::Preprocess) {
            line.check()?;
            line.complete_options();
        }
        Ok(line)
    }

    fn flag(&mut self, flag: &str, rest: &mut Rest<'_>) -> Result<(), Diagnostic> {
        let mut value = || rest.next().ok_or_else(|| wrong(&format!("needs a value after {flag}")));
        let lowered = if flag.starts_with("--") { flag.to_ascii_lowercase() } else { flag.to_owned() };
        match lowered.as_str() {
            "-V" | "-V100" => self.ask_for_vulkan(),
            "--client" => match text(value()?)? {
                "vulkan100" => self.ask_for_vulkan(),
                other => return Err(wrong(&format!("does not support --client {other}"))),
            },
            "--target-env" => self.target(text(value()?)?)?,
            "-e" | "--entry-point" => self.entry = Some(text(value()?)?.to_owned()),
            "--source-entrypoint" | "--sep" => self.source_entry = Some(text(value()?)?.to_owned()),
            "-g" => self.options.debug = DebugInfo::Full,
            "-g0" => self.options.debug = DebugInfo::None,
            "--auto-map-bindings" | "--auto-map-binding" | "--amb" => self.options.auto_map_bindings = true,
            "--auto-map-locations" | "--aml" => self.maps_locations = true,
            "--keep-uncalled" | "--ku" => self.options.keep_uncalled = true,
            "--spirv-val" => self.validates = true,
            "-S" => {
                let name = text(value()?)?;
                self.options.stage = Stage::named(name).ok_or_else(|| wrong(&format!("knows no stage `{name}`")))??;
                self.has_stage = true;
            }
            "--stdin" => self.reads_stdin = true,
            "--define-macro" | "--d" => self.preamble('D', text(value()?)?),
            "--undef-macro" | "--u" => self.preamble('U', text(value()?)?),
            "--preamble-text" | "--p" => self.preamble('P', text(value()?)?),
            "--glsl-version" => self.options.version = Some(version(text(value()?)?)?),
            "-o" => self.output = Some(value()?.into()),
            "-x" => self.writes_hex = true,
            "--variable-name" | "--vn" => (self.variable, self.writes_hex) = (Some(identifier(text(value()?)?)?), true),
            "--depfile" => self.depfile = Some(value()?.into()),
            "-E" if self.job == Job::Compile => self.job = Job::Preprocess,
            "-H" => {
                self.prints_glslang_listing = true;
                self.ask_for_vulkan();
            }
            "--spirv-dis" => self.prints_khronos_listing = true,
            "-i" => self.options.wants_ast = true,
            "--quiet" => self.is_quiet = true,
            "-w" | "--suppress-warnings" => self.hides_warnings = true,
            "-s" => self.is_silent = true,
            "-h" | "--help" => self.job = Job::Help,
            "-v" | "--version" => self.job = Job::Version,
            "-dumpversion" | "-dumpfullversion" => self.job = Job::BareVersion,
            "-l" => self.links = true,
            "-E" | "-Od" | "-C" | "-d" | "-t" | "--enhanced-msgs" | "--error-column" => {}
            name if let Some(kind) = shifts::kind(name) => {
                let usage = || wrong(&format!("needs [STAGE] NUMBER, or pairs of a number and a set, after {flag}"));
                self.shifts.read(kind, rest).ok_or_else(usage)?;
            }
            _ => return self.attached(flag),
        }
        Ok(())
    }

    /// A flag that has its value attached, or one that we do not have.
    fn attached(&mut self, flag: &str) -> Result<(), Diagnostic> {
        match flag.split_at_checked(2) {
            Some(("-D", "")) => return Err(wrong("does not support -D without a name, which asks for HLSL")),
            Some((name @ ("-U" | "-P" | "-I"), "")) => {
                return Err(wrong(&format!("needs a value right after {name}, with no blank")));
            }
            Some(("-D", text)) => self.preamble('D', text),
            Some(("-U", text)) => self.preamble('U', text),
            Some(("-P", text)) => self.preamble('P', text),
            Some(("-I", folder)) => self.options.include_folders.push(folder.into()),
            Some(("-G", _)) => return Err(wrong(&format!("does not support {flag}, which asks for OpenGL"))),
            Some(("-O", _)) => return Err(wrong(&format!("does not support {flag}, which runs the optimizer"))),
            _ => return Err(wrong(&format!("does not support {flag}"))),
        }
        Ok(())
    }

    fn preamble(&mut self, letter: char, text: &str) {
        match letter {
            'D' => self.options.define(text),
            'U' => self.options.undefine(text),
            _ => self.options.add_preamble(text),
        }
    }

    fn ask_for_vulkan(&mut self) {
        self.vulkan.get_or_insert(0);
    }

    fn target(&mut self, name: &str) -> Result<(), Diagnostic> {
        let target: Target = name.parse().map_err(Diagnostic::error)?;
        if name.starts_with("vulkan") {
            self.vulkan = Some(target.vulkan.minor);
        }
        if name.contains("spv") || name.contains("spirv") {
            self.spirv = Some(target.spirv);
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Diagnostic> {
        let is_compile = self.job == Job::Compile;
        let cause = if self.reads_stdin && !self.has_stage {
            "needs -S with --stdin"
        } else if self.reads_stdin && !self.files.is_empty() {
            "takes no files with --stdin"
        } else if !self.reads_stdin && self.files.is_empty() {
            "needs an input file"
        } else if is_compile && self.vulkan.is_none() {
            "needs -V, --target-env vulkan1.N or -E; checking a shader for OpenGL is not supported"
        } else if !is_compile && (self.vulkan.is_some() || self.links) {
            "cannot combine -E with -V, -H, -l or a Vulkan target"
        } else if !is_compile && (self.output.is_some() || self.depfile.is_some()) {
            "writes no file with -E, so it takes neither -o nor --depfile"
        } else if self.source_entry.as_ref().is_some_and(|name| name != "main") && self.entry.is_none() {
            "needs -e with --source-entrypoint"
        } else {
            return Ok(());
        };
        Err(wrong(cause))
    }

    fn complete_options(&mut self) {
        let target = self.vulkan.map(Target::for_vulkan);
        self.options.target = target.map(|target| Target { spirv: self.spirv.unwrap_or(target.spirv), ..target });
        let options = &mut self.options;
        self.shifts.add_to(options);
        options.processes.extend(options.auto_map_bindings.then(|| "auto-map-bindings".to_owned()));
        options.processes.extend(self.maps_locations.then(|| "auto-map-locations".to_owned()));
        let Some(entry) = self.entry.take() else { return };
        match self.source_entry.take() {
            Some(source_entry) if entry != "main" || source_entry != "main" => {
                (options.entry, options.source_entry) = (entry, source_entry);
            }
            // In glslang, `-e` alone renames nothing. It only shows under `-g`.
            _ => options.processes.insert(0, format!("entry-point {entry}")),
        }
    }
}

fn text(argument: &OsStr) -> Result<&str, Diagnostic> {
    argument.to_str().ok_or_else(|| wrong(&format!("needs UTF-8 in `{}`", argument.display())))
}

fn version(text: &str) -> Result<u32, Diagnostic> {
    let number = match text {
        "300es" | "310es" | "320es" => text[..3].parse().ok(),
        _ => text.parse().ok().filter(|number| matches!(number, 100..=150 | 330 | 400..=460) && number % 10 == 0),
    };
    number.ok_or_else(|| wrong(&format!("knows no --glsl-version {text}")))
}

/// Anything else would be code in the header.
fn identifier(name: &str) -> Result<String, Diagnostic> {
    let is_allowed = |character: char| character.is_alphanumeric() || character == '_';
    if name.starts_with(|first: char| !first.is_numeric()) && name.chars().all(is_allowed) {
        return Ok(name.to_owned());
    }
    Err(wrong(&format!("needs a C identifier as the variable's name, which `{name}` is not")))
}

/// The cause continues a sentence that starts with the tool's name.
fn wrong(cause: &str) -> Diagnostic {
    Diagnostic::error(format!("lanescope's glslang {cause}")).with_note("--help lists what it takes")
}
