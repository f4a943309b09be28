//! The CPU engine beside lavapipe, its checker, and the Apple GPU emulator beside the engine.

mod kernel;

use std::path::Path;

use self::kernel::{Kernel, dispatches};
use super::{Bench, growth_head};
use crate::Result;
use crate::process::Job;
use crate::table::{self, figure, time};

/// The size of a launch whose time is nearly all start-up.
const SMALL: usize = 1;

pub(super) fn run(bench: &Bench) -> Result {
    let columns = ["Dispatch", "AVX2 path", "No native code", "First result", "`--check`", "`--on agx`", "Threads"];
    table::head(
        "Our time over lavapipe's. `--on agx` is over that of our own dispatch, and the last column is one thread's time over that of all.",
        &[&["Kernel", "lavapipe"], &columns[..]].concat(),
    );
    let mut all = Vec::new();
    for kernel in Kernel::all()? {
        let (theirs, ratios) = measure(bench, &kernel)?;
        print_row(&[&format!("`{}`", kernel.name), &time(theirs)], ratios);
        all.push(ratios);
    }
    let mean = |column: usize| {
        let logs: Vec<f64> = all.iter().filter_map(|ratios| Some(ratios[column]?.ln())).collect();
        (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
    };
    print_row(&["**Geometric mean**", ""], std::array::from_fn(mean));
    Ok(())
}

/// One for each column. There is none where the machine lacks the path, or the back end refuses the kernel.
type Ratios = [Option<f64>; 7];

fn print_row(first: &[&str], ratios: Ratios) {
    let cells = ratios.map(|ratio| ratio.map_or_else(|| "-".to_owned(), figure));
    table::row(&[first, &cells.each_ref().map(String::as_str)].concat());
}

/// Gives lavapipe's time for a dispatch too.
fn measure(bench: &Bench, kernel: &Kernel) -> Result<(f64, Ratios)> {
    kernel.compile(bench)?;
    let [cold, first] = bench.least(5, [&kernel.on_lavapipe(bench, SMALL, ""), &kernel.checked(bench, SMALL, "")])?;
    let ours = |flags: &str| kernel.checked(bench, kernel.n, flags);
    let [theirs, plain, interpreted, checked, alone] = dispatches(
        bench,
        3,
        [
            &kernel.on_lavapipe(bench, kernel.n, "--repeat 7"),
            &ours("--repeat 7"),
            &ours("--repeat 3 --native never"),
            &ours("--check"),
            &ours("--repeat 7 --threads 1"),
        ],
    )?;
    let optional = |flags: &str, refusal: &str| match dispatches(bench, 3, [&ours(flags)]) {
        Err(error) if error.to_string().contains(refusal) => Ok(None),
        result => result.map(|[seconds]| Some(seconds)),
    };
    let avx2 = optional("--repeat 7 --vector-path avx2", "has no vector path")?;
    let agx = optional("--repeat 3 --on agx", "not supported")?;
    let ratios = [
        Some(plain / theirs),
        avx2.map(|avx2| avx2 / theirs),
        Some(interpreted / theirs),
        Some(first.wall / cold.wall),
        Some(checked / theirs),
        agx.map(|agx| agx / plain),
        Some(alone / plain),
    ];
    Ok((theirs, ratios))
}

/// The kernels that memory bounds, with the bytes that they move for each unit of their size.
const MOVERS: [(&str, usize); 3] = [("scale", 1024), ("move-vec4", 1024), ("transpose", 65_536)];

/// Those that arithmetic bounds, with their operations.
const COMPUTERS: [(&str, usize); 3] =
    [("polynomial", 256 * 8192), ("product-tiled", 2 * 64 * 512 * 512), ("product-plain", 2 * 8 * 256 * 256)];

pub(super) fn roof(bench: &Bench) -> Result {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/roof.rs");
    bench.run(&Job::new("rustc", "--edition 2024 -O -C target-cpu=native -o roof").with([source]))?;
    bench.run(&Job::new("./roof", "").printing_to("roof.txt"))?;
    let peaks: Vec<f64> =
        bench.read_text("roof.txt")?.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?;
    table::head(
        "Kernels beside a plain copy, and beside fused multiply-adds in registers, on all cores.",
        &["Kernel", "Reaches", "The machine's best", "Share"],
    );
    for (kernels, unit, peak) in [(MOVERS, "GB/s", peaks[0]), (COMPUTERS, "GFLOP/s", peaks[1])] {
        for (name, work) in kernels {
            let kernel = Kernel::named(name)?;
            kernel.compile(bench)?;
            let [seconds] = dispatches(bench, 3, [&kernel.unchecked(bench, kernel.n, "--repeat 10")])?;
            let (rate, shown) =
                ((work * kernel.n) as f64 / seconds, |rate: f64| format!("{} {unit}", figure(rate / 1e9)));
            table::row(&[&format!("`{name}`"), &shown(rate), &shown(peak), &figure(rate / peak)]);
        }
    }
    Ok(())
}

pub(super) fn growth(bench: &Bench) -> Result {
    growth_head("Whole runs of the engine, at N workgroups along the last axis. The buffers grow with N.");
    for name in ["scale", "particles", "prefix", "product-tiled", "count"] {
        let kernel = Kernel::named(name)?;
        kernel.compile(bench)?;
        for flags in ["", "--check"] {
            let title = format!("`{name}`{}", if flags.is_empty() { "" } else { ", checked" });
            bench.growth(&title, kernel.n, |n| Ok(kernel.unchecked(bench, n, flags)))?;
        }
    }
    Ok(())
}
