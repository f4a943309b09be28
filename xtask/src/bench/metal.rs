//! Metal to SPIR-V and to Apple GPU code. No peer is at hand, so the yardstick is glslang on one small shader.

use super::{Bench, numbered};
use crate::Result;
use crate::process::Job;
use crate::table::{self, count, figure, time};

const RUNS: usize = 7;

const SHADER: &str = include_str!("../../../examples/scale.comp");
const SMALL: &str = include_str!("../../../examples/softmax.metal");

const INSTANCE: &str = "struct Number# {
    float value;
    Number#(float value) : value(value * #) {}
    operator float() const device { return value; }
};
template [[host_name(\"softmax_#\")]] kernel decltype(softmax<Number#>) softmax<Number#>;
";

pub(super) fn run(bench: &Bench) -> Result {
    bench.write("small.comp", SHADER)?;
    let yardstick = Job::new("glslang", "--target-env vulkan1.1 small.comp -o small.spv");
    table::head(
        "Wall time of compiling Metal, and its share of what glslang takes for `examples/scale.comp`:",
        &["Kernels", "Flags", "Ours", "glslang", "Share"],
    );
    let to_spirv = [(0, ""), (200, ""), (2000, ""), (2000, "--entry softmax_f32")];
    for (kernels, flags) in to_spirv.into_iter().chain([0, 200, 2000].map(|kernels| (kernels, "--emit agx-bin"))) {
        bench.write("a.metal", format!("{SMALL}{}", numbered(INSTANCE, kernels)))?;
        let ours = bench.lanescope(&format!("compile a.metal -o a.out {flags}"));
        let [ours, theirs] = bench.least(RUNS, [&ours, &yardstick])?.map(|usage| usage.wall);
        table::row(&[&count(kernels + 2), flags, &time(ours), &time(theirs), &figure(ours / theirs)]);
    }
    Ok(())
}
