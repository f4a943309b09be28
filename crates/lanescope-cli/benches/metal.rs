//! Times the compiling of Metal, to SPIR-V and to Apple GPU code, beside glslang's for one small shader. glslang has
//! to be on the PATH.

mod timing;

use std::fs;
use std::io::{self, Write as _};
use std::path::Path;
use std::process::Command;

const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");
const RUNS: usize = 15;

const SHADER: &str = include_str!("../../../examples/scale.comp");
const SMALL: &str = include_str!("../../../examples/softmax.metal");

const INSTANCE: &str = "struct Number# {
    float value;
    Number#(float value) : value(value * #) {}
    operator float() const device { return value; }
};
template [[host_name(\"softmax_#\")]] kernel decltype(softmax<Number#>) softmax<Number#>;
";

fn microseconds(program: &str, flags: &str) -> i64 {
    timing::microseconds(Command::new(program).args(flags.split_whitespace()).current_dir(FOLDER))
}

fn main() -> io::Result<()> {
    fs::write(Path::new(FOLDER).join("small.comp"), SHADER)?;
    let to_spirv = [(0, ""), (200, ""), (2000, ""), (2000, "--entry softmax_f32")];
    for (kernels, flags) in to_spirv.into_iter().chain([0, 200, 2000].map(|kernels| (kernels, "--emit agx-bin"))) {
        let more: String = (0..kernels).map(|number| INSTANCE.replace('#', &number.to_string())).collect();
        fs::write(Path::new(FOLDER).join("a.metal"), format!("{SMALL}{more}"))?;
        let (mut ours, mut theirs) = (i64::MAX, i64::MAX);
        for _ in 0..RUNS {
            ours =
                ours.min(microseconds(env!("CARGO_BIN_EXE_lanescope"), &format!("compile a.metal -o a.out {flags}")));
            theirs = theirs.min(microseconds("glslang", "--target-env vulkan1.1 --quiet small.comp -o small.spv"));
        }
        let (kernels, share) = (kernels + 2, ours as f64 / theirs as f64);
        writeln!(io::stdout(), "{kernels:>4} kernels {flags:19}: {share:.3}, {ours} of {theirs} microseconds")?;
    }
    Ok(())
}
