//! Kernels in GLSL, OpenCL C and Metal, compiled in several ways and then run.
//!
//! Each file is a test. `// run:` lines give the flags of its launch. It either states its results with `EXPECT`,
//! all of which must be reached and hold with no finding, or marks the lines of its mistake with `// finding: KIND`.
//! The results must also hold as Apple GPU code, unless an `// agx refuses:` line has words of the error.
//! They must hold for other sizes of subgroup too, or after `// needs 32 lanes`, those must be refused.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Failed, Trial};
use serde_json::Value;

/// A way to turn a source into SPIR-V: commands in which `IN` is the source, and `OUT` and `TEMP` are scratch files.
pub(crate) struct Recipe {
    pub name: &'static str,
    pub extension: &'static str,
    pub commands: &'static [&'static str],
    /// Whether each access stays as it was written and keeps its line, so that findings are foreseeable.
    pub has_lines: bool,
}

/// One for each kernel and each recipe that suits it.
pub(crate) fn trials(recipes: &'static [Recipe]) -> Vec<Trial> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kernels");
    let folders = ["glsl", "opencl", "metal"].map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let paths: BTreeSet<PathBuf> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    let mut trials = Vec::new();
    for path in paths {
        for recipe in recipes.iter().filter(|recipe| path.extension().unwrap() == recipe.extension) {
            let kernel = Kernel::read(&path);
            if (recipe.has_lines || kernel.mistake.is_empty()) && kernel.broken_recipe.as_deref() != Some(recipe.name) {
                let name = format!("{}-{}", path.file_name().unwrap().display(), recipe.name);
                let module = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.spv"));
                trials.push(Trial::test(name, move || {
                    kernel.compile(recipe, &module).and_then(|()| kernel.test(&module))
                }));
            }
        }
    }
    trials
}

struct Kernel {
    path: PathBuf,
    flags: Vec<String>,
    /// The lines that have an `EXPECT`.
    expectations: Vec<usize>,
    /// The kinds and lines that a finding may have.
    mistake: Vec<(String, u64)>,
    agx_refusal: Option<String>,
    /// The Vulkan that it needs, in place of a recipe's own.
    target: Option<String>,
    /// One in which a peer makes an invalid module of it.
    broken_recipe: Option<String>,
    needs_32_lanes: bool,
}

impl Kernel {
    fn read(path: &Path) -> Self {
        let mut kernel = Self {
            path: path.to_owned(),
            flags: Vec::new(),
            expectations: Vec::new(),
            mistake: Vec::new(),
            agx_refusal: None,
            target: None,
            broken_recipe: None,
            needs_32_lanes: false,
        };
        for (number, line) in (1..).zip(fs::read_to_string(path).unwrap().lines()) {
            if let Some(flags) = line.strip_prefix("// run:") {
                kernel.flags.extend(flags.split_whitespace().map(str::to_owned));
            } else if let Some(reason) = line.strip_prefix("// agx refuses: ") {
                kernel.agx_refusal = Some(reason.to_owned());
            } else if line == "// needs 32 lanes" {
                kernel.needs_32_lanes = true;
            } else if let Some((recipe, _)) = line.strip_prefix("// not as ").and_then(|rest| rest.split_once(':')) {
                kernel.broken_recipe = Some(recipe.to_owned());
            } else if let Some(target) = line.strip_prefix("// target: ") {
                kernel.target = Some(target.to_owned());
            } else if let Some((_, kind)) = line.split_once("// finding: ") {
                kernel.mistake.push((kind.to_owned(), number as u64));
            } else if line.contains("EXPECT") {
                kernel.expectations.push(number);
            }
        }
        assert!(kernel.expectations.is_empty() != kernel.mistake.is_empty(), "{} states nothing", path.display());
        kernel
    }

    fn compile(&self, recipe: &Recipe, module: &Path) -> Result<(), Failed> {
        for command in recipe.commands {
            let mut words = command.split(' ').map(|word| match word {
                "LANESCOPE" => env!("CARGO_BIN_EXE_lanescope").into(),
                "IN" => self.path.clone(),
                "OUT" => module.to_owned(),
                "TEMP" => module.with_extension("temp"),
                _ if let (Some(target), Some((flag, _))) = (&self.target, word.split_once("vulkan1.")) => {
                    format!("{flag}{target}").into()
                }
                _ => word.into(),
            });
            let output = Command::new(words.next().unwrap()).args(words).output();
            let output = output.map_err(|error| format!("`{command}` needs its tool on the PATH: {error}"))?;
            if !output.status.success() {
                let said = [output.stdout, output.stderr].concat();
                return Err(format!("`{command}` failed: {}", String::from_utf8_lossy(&said)).into());
            }
        }
        Ok(())
    }

    fn test(&self, module: &Path) -> Result<(), Failed> {
        if !self.mistake.is_empty() {
            return self.judge_findings(&self.run(module, "--check")?);
        }
        let [outcomes, zeros] = if self.path.extension().unwrap() == "comp" { ["3.0", "3.1"] } else { ["0", "1"] };
        let harness = format!("--bind {outcomes}=zeros:1024 --bind {zeros}=zeros:4096 --print {outcomes}:u32");
        let on_cpu = [
            "",
            "--native always",
            "--subgroup 4 --vector-path portable",
            "--subgroup 128",
            "--check",
            "--check --subgroup 8 --native always",
        ];
        let on_agx = self.agx_refusal.is_none().then_some(["--on agx", "--on agx --check"]);
        if let Some(reason) = &self.agx_refusal
            && !self
                .run(module, &format!("{harness} --on agx"))
                .is_err_and(|error| error.message().unwrap().contains(reason))
        {
            return Err(format!("`--on agx` is not refused for `{reason}`").into());
        }
        // Probes must change no result, whatever they find.
        let probed = "--nan --undefined --allow not-finite --allow undefined-result";
        for flags in on_cpu.into_iter().chain([probed]).chain(on_agx.into_iter().flatten()) {
            let outcome = self.run(module, &format!("{harness} {flags}"));
            if self.needs_32_lanes && flags.contains("--subgroup") {
                if outcome.is_err_and(|error| error.message().unwrap().contains("32")) {
                    continue;
                }
                return Err(format!("`{flags}` is not refused").into());
            }
            let report = outcome?;
            if let Some(finding) = report["findings"].get(0) {
                return Err(format!("with `{flags}` there is a false alarm: {finding}").into());
            }
            let failed: Vec<_> =
                self.expectations.iter().filter(|&&line| report["values"][outcomes][line] != 1).collect();
            if !failed.is_empty() {
                return Err(format!("with `{flags}` the lines {failed:?} do not hold or are not reached").into());
            }
        }
        Ok(())
    }

    fn judge_findings(&self, report: &Value) -> Result<(), Failed> {
        let is_marked = |finding: &Value| {
            self.mistake.iter().any(|(kind, line)| finding["kind"] == *kind && finding["line"] == *line)
        };
        match report["findings"].as_array().unwrap().as_slice() {
            [] => Err("nothing was found".into()),
            findings => findings
                .iter()
                .find(|finding| !is_marked(finding))
                .map_or(Ok(()), |stray| Err(format!("stray finding: {stray}").into())),
        }
    }

    fn run(&self, module: &Path, flags: &str) -> Result<Value, Failed> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lanescope"));
        let output =
            command.args(["run", "--json"]).arg(module).args(&self.flags).args(flags.split_whitespace()).output()?;
        match output.status.code() {
            Some(0 | 3) => Ok(serde_json::from_slice(&output.stdout)?),
            _ => Err(format!("with `{flags}`, {}: {}", output.status, String::from_utf8_lossy(&output.stderr)).into()),
        }
    }
}
