//! The kernels of `xtask/kernels`. The comment at the top of each says how it is launched.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::bench::Bench;
use crate::process::Job;

pub(super) struct Kernel {
    pub name: String,
    /// The usual size.
    pub n: usize,
    path: PathBuf,
    /// Arguments of `lanescope run`, in which `{256n}` stands for 256 times the size.
    launch: String,
    tolerance: String,
}

impl Kernel {
    pub(super) fn all() -> Result<Vec<Self>> {
        let mut paths: Vec<_> = fs::read_dir(folder())?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        paths.sort();
        paths.into_iter().map(Self::read).collect()
    }

    pub(super) fn named(name: &str) -> Result<Self> {
        Self::read(folder().join(name).with_extension("comp"))
    }

    fn read(path: PathBuf) -> Result<Self> {
        let text = fs::read_to_string(&path)?;
        let field = |name: &str| {
            let value = text.lines().find_map(|line| line.strip_prefix(&format!("// {name}: ")));
            value.map(str::to_owned).ok_or_else(|| format!("{} has no `{name}`", path.display()))
        };
        let name = path.file_stem().unwrap_or_default().display().to_string();
        Ok(Self { name, n: field("n")?.parse()?, launch: field("launch")?, tolerance: field("tolerance")?, path })
    }

    /// Compiles it, so that no run's time includes that.
    pub(super) fn compile(&self, bench: &Bench) -> Result {
        bench.run(&bench.lanescope("compile --target-env vulkan1.2 -o kernel.spv").with([&self.path])).map(drop)
    }

    /// A run at size `n`, whose result must be what the last run on lavapipe left.
    pub(super) fn checked(&self, bench: &Bench, n: usize, flags: &str) -> Job {
        self.unchecked(bench, n, &format!("{flags} --expect result=result.bin --tolerance {}", self.tolerance))
    }

    pub(super) fn unchecked(&self, bench: &Bench, n: usize, flags: &str) -> Job {
        bench.lanescope(&self.arguments(n, flags)).printing_to(REPORT)
    }

    pub(super) fn on_lavapipe(&self, bench: &Bench, n: usize, flags: &str) -> Job {
        let arguments = self.arguments(n, &format!("{flags} --on vulkan --device llvmpipe --save result=result.bin"));
        let job = Job::new("env", "MESA_SHADER_CACHE_DISABLE=true").with([&bench.lanescope]);
        job.with(arguments.split_whitespace()).printing_to(REPORT)
    }

    fn arguments(&self, n: usize, flags: &str) -> String {
        let scaled = |part: &str| match part.split_once("n}") {
            Some((factor, rest)) => format!("{}{rest}", factor.parse().unwrap_or(1) * n),
            None => part.to_owned(),
        };
        format!("run kernel.spv --json {} {flags}", self.launch.split('{').map(scaled).collect::<String>())
    }
}

const REPORT: &str = "report.json";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("kernels")
}

/// The seconds of the quickest dispatch of each job. The jobs take turns, in some rounds.
pub(super) fn dispatches<const N: usize>(bench: &Bench, rounds: usize, jobs: [&Job; N]) -> Result<[f64; N]> {
    let mut least = [f64::MAX; N];
    for _ in 0..rounds {
        for (job, least) in jobs.iter().zip(&mut least) {
            bench.run(job)?;
            let report = bench.read_text(REPORT)?;
            let list = report.split_once("\"dispatch_seconds\":[").and_then(|(_, rest)| rest.split_once(']'));
            for seconds in list.ok_or("the report has no times")?.0.split(',') {
                *least = least.min(seconds.parse()?);
            }
        }
    }
    Ok(least)
}
