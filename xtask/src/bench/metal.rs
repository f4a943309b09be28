//! Metal to SPIR-V and to Apple GPU code. No peer is at hand, so the yardstick is glslang on one small shader.

use std::{env, fs};

use super::{Bench, numbered};
use crate::process::Job;
use crate::table::{self, count, figure, time};
use crate::{Result, cargo};

const RUNS: usize = 7;

const INSTANCE: &str = "struct Number# {
    float value;
    Number#(float value) : value(value * #) {}
    operator float() const device { return value; }
};
template [[host_name(\"softmax_#\")]] kernel decltype(softmax<Number#>) softmax<Number#>;
";

const FORMAT: &str = include_str!("format.metal");
/// So many formats make a file of about the size of ggml's, with about as many kernels.
const FORMATS: usize = 200;

pub(super) fn run(bench: &Bench) -> Result {
    let yardstick = yardstick(bench)?;
    table::head(
        "Wall time of compiling Metal, and its share of what glslang takes for `examples/scale.comp`:",
        &["Kernels in the file", "Its size", "Made of it", "Ours", "glslang", "Share"],
    );
    let small = example("softmax.metal")?;
    let softmaxes = |more| (more + 2, format!("{small}{}", numbered(INSTANCE, more)));
    let products = (3 * FORMATS, library(FORMATS));
    for ((kernels, text), made, flags) in [
        (softmaxes(0), "All as SPIR-V", ""),
        (softmaxes(200), "All as SPIR-V", ""),
        (products, "One matrix product as SPIR-V", "--entry product_f16_150"),
        (softmaxes(0), "All as Apple GPU code", "--emit agx-bin"),
        (softmaxes(200), "All as Apple GPU code", "--emit agx-bin"),
    ] {
        bench.write("a.metal", &text)?;
        let ours = bench.lanescope(&format!("compile a.metal -o a.out {flags}"));
        let [ours, theirs] = bench.least(RUNS, [&ours, &yardstick])?.map(|usage| usage.wall);
        let size = format!("{} lines", count(text.lines().count()));
        table::row(&[&count(kernels), &size, made, &time(ours), &time(theirs), &figure(ours / theirs)]);
    }
    Ok(())
}

/// Each kernel of `ggml-metal.metal`, in the checkout of ggml that `GGML` names.
pub(super) fn run_on_ggml(bench: &Bench) -> Result {
    let sources = fs::canonicalize(env::var("GGML")?).map_err(|error| format!("GGML: {error}"))?.join("src");
    let file = sources.join("ggml-metal/ggml-metal.metal");
    let compile = |flags: &str| bench.lanescope(&format!("compile {flags} -I")).with([&sources, &file]);
    bench.run(&compile("--emit spvasm -o all.spvasm"))?;
    let listing = bench.read_text("all.spvasm")?;
    let mut kernels = Vec::new();
    for name in listing.lines().filter(|line| line.contains("OpEntryPoint")).filter_map(|line| line.split('"').nth(1)) {
        let [usage] = bench.least(2, [&compile(&format!("--entry {name} -o a.spv"))])?;
        kernels.push((usage.wall, name));
    }
    kernels.sort_by(|first, second| first.0.total_cmp(&second.0));
    let last = kernels.len().checked_sub(1).ok_or("the file has no kernels")?;
    let [theirs] = bench.least(RUNS, [&yardstick(bench)?])?.map(|usage| usage.wall);
    table::head(
        &format!("Wall time for each of ggml's {} Metal kernels, with `--entry`:", kernels.len()),
        &["Rank", "Kernel", "Ours", "glslang on `examples/scale.comp`", "Share"],
    );
    for (rank, place) in [("Fastest", 0), ("Median", last / 2), ("Slowest", last)] {
        let (ours, name) = kernels[place];
        table::row(&[rank, &format!("`{name}`"), &time(ours), &time(theirs), &figure(ours / theirs)]);
    }
    Ok(())
}

fn yardstick(bench: &Bench) -> Result<Job> {
    bench.write("small.comp", &example("scale.comp")?)?;
    Ok(Job::new("glslang", "--target-env vulkan1.1 small.comp -o small.spv"))
}

/// Three kernels for each of so many formats of weights.
pub(super) fn library(formats: usize) -> String {
    format!("#include <metal_stdlib>\nusing namespace metal;\n{}", numbered(FORMAT, formats))
}

fn example(name: &str) -> Result<String> {
    Ok(fs::read_to_string(cargo::root().join("examples").join(name))?)
}
