//! `cargo xtask bench`: times the release binary beside its peers, and prints tables for `docs/performance.md`.

mod applegpu;
mod back_end;
mod engine;
mod front_ends;
mod glsl;
mod metal;
mod mlir;
mod spirv;

use std::env;
use std::fs;
use std::path::PathBuf;

use crate::process::{Job, Usage};
use crate::table::{self, count, figure, megabytes, time};
use crate::{Result, cargo};

/// A name, what it needs, and the function that prints its tables. A need is a program on the `PATH`, or `$VARIABLE`.
type Suite = (&'static str, &'static [&'static str], fn(&Bench) -> Result);

const SUITES: &[Suite] = &[
    ("engine", &["$VK_DRIVER_FILES"], engine::run),
    ("roof", &["rustc"], engine::roof),
    ("engine-growth", &[], engine::growth),
    ("glsl", &["glslang", "glslc"], glsl::run),
    ("spirv", &["spirv-dis", "spirv-as", "spirv-val", "spirv-link"], spirv::run),
    ("metal", &["glslang"], metal::run),
    ("ggml", &["glslang", "$GGML"], metal::run_on_ggml),
    ("front-ends", &[], front_ends::run),
    ("mlir", &["mlir-translate-22", "mlir-opt-22"], mlir::run),
    ("back-end-growth", &[], back_end::growth),
    ("applegpu", &["python3", "$APPLEGPU"], applegpu::run),
];

/// Runs the named suites. With no names it runs all that have what they need, and says which did not.
pub(crate) fn run(names: &[String]) -> Result {
    let find = |name: &String| {
        SUITES.iter().find(|suite| suite.0 == name).ok_or_else(|| format!("no suite is named `{name}`\n\n{}", list()))
    };
    let named = names.iter().map(find).collect::<std::result::Result<Vec<_>, _>>()?;
    if let Some((name, lack)) = named.iter().find_map(|(name, needs, _)| Some((name, lack(needs)?))) {
        return Err(format!("the suite `{name}` cannot run: {lack}").into());
    }
    let lanescope = cargo::lanescope()?;
    for (name, needs, run) in if names.is_empty() { SUITES.iter().collect() } else { named } {
        println!("## {name}");
        if let Some(lack) = lack(needs) {
            println!("\nNot run: {lack}.");
        } else {
            let bench =
                Bench { lanescope: lanescope.clone(), folder: cargo::target_folder()?.join("bench").join(name) };
            fs::create_dir_all(&bench.folder)?;
            run(&bench)?;
        }
        println!();
    }
    Ok(())
}

pub(crate) fn list() -> String {
    let rows: Vec<String> = SUITES.iter().map(|(name, needs, _)| format!("  {name:10} {}", needs.join(" "))).collect();
    format!("The suites, and what they need:\n{}", rows.join("\n"))
}

/// Says which is the first of these needs that is not met.
fn lack(needs: &[&str]) -> Option<String> {
    let path = env::var_os("PATH").unwrap_or_default();
    needs.iter().find_map(|need| match need.strip_prefix('$') {
        Some(variable) => env::var_os(variable).is_none().then(|| format!("`{variable}` is not set")),
        None => (!env::split_paths(&path).any(|folder| folder.join(need).is_file()))
            .then(|| format!("`{need}` is not on the `PATH`")),
    })
}

/// What a suite works with. Its jobs run in a folder of its own, so they name their files without a path.
struct Bench {
    lanescope: PathBuf,
    folder: PathBuf,
}

impl Bench {
    fn lanescope(&self, arguments: &str) -> Job {
        Job::new(&self.lanescope, arguments)
    }

    fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> Result {
        Ok(fs::write(self.folder.join(file), contents)?)
    }

    fn read(&self, file: &str) -> Result<Vec<u8>> {
        Ok(fs::read(self.folder.join(file)).map_err(|error| format!("{file}: {error}"))?)
    }

    fn read_text(&self, file: &str) -> Result<String> {
        Ok(String::from_utf8(self.read(file)?)?)
    }

    fn run(&self, job: &Job) -> Result<Usage> {
        job.run_in(&self.folder)
    }

    /// The least of each figure in some runs. The jobs take turns, so that other load on the machine falls on all.
    fn least<const N: usize>(&self, runs: usize, jobs: [&Job; N]) -> Result<[Usage; N]> {
        let mut least = [Usage { wall: f64::MAX, processor: f64::MAX, peak: usize::MAX }; N];
        for _ in 0..runs {
            for (job, least) in jobs.iter().zip(&mut least) {
                *least = least.least(self.run(job)?);
            }
        }
        Ok(least)
    }

    /// Fails unless two files are the same after their first `skip` bytes.
    fn require_same(&self, ours: &str, theirs: &str, skip: usize) -> Result {
        if self.read(ours)?.get(skip..) != self.read(theirs)?.get(skip..) {
            return Err(format!("{ours} differs from {theirs} in {}", self.folder.display()).into());
        }
        Ok(())
    }

    /// A row under [`growth_head`]. `prepare` writes the input of a size, and gives the job that takes it.
    fn growth(&self, name: &str, size: usize, prepare: impl Fn(usize) -> Result<Job>) -> Result {
        let [usual] = self.least(5, [&prepare(size)?])?;
        let [large] = self.least(3, [&prepare(size * 10)?])?;
        table::row(&[
            name,
            &count(size),
            &time(usual.processor),
            &time(large.processor),
            &figure(large.processor / usual.processor),
            &megabytes(usual.peak),
            &megabytes(large.peak),
            &figure(large.peak as f64 / usual.peak as f64),
        ]);
        Ok(())
    }
}

fn growth_head(caption: &str) {
    table::head(caption, &["Input", "N", "Time", "At 10 N", "Factor", "Peak memory", "At 10 N", "Factor"]);
}

/// `text` for each number below `count`, with the number in place of `#`.
fn numbered(text: &str, count: usize) -> String {
    (0..count).map(|number| text.replace('#', &number.to_string())).collect()
}

/// The bytes of a SPIR-V binary up to and with the number of its generator, which is each tool's own.
const SPIRV_CREDIT: usize = 12;
