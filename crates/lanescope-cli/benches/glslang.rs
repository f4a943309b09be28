//! Times the compiling of GLSL beside glslang and glslc, which have to be on the PATH.

mod timing;

use std::fs;
use std::io::{self, Write as _};
use std::path::Path;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_lanescope");
const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");
const RUNS: usize = 7;

const HEAD: &str = "#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#define SQUARE(x) ((x) * (x))
layout(local_size_x = 32) in;
layout(binding = 0) buffer Bodies { vec4 bodies[]; };
shared vec3 forces[32];
";

const FUNCTION: &str = "struct Spring# { vec3 anchor; float stiffness; };
vec3 relax#(vec3 position, uint body) {
    Spring# spring = Spring#(bodies[body + #u].xyz, 0.#5);
    vec3 force = vec3(0);
    for (int round = 0; round < 4; round++) {
        vec3 offset = spring.anchor - position;
        float distance2 = SQUARE(offset.x) + SQUARE(offset.y) + SQUARE(offset.z);
        if (distance2 < #.25 || subgroupBallotBitCount(subgroupBallot(round > 1)) == 0u) {
            continue;
        }
        force += offset * spring.stiffness * inversesqrt(distance2) + forces[body & 31u];
        position.xz = mix(position.xz, force.zx, 0.5);
    }
    return body % 2u == 0u ? position + force : position;
}
";

fn shader(functions: usize) -> String {
    let each = |text: &str| (0..functions).map(|number| text.replace('#', &number.to_string())).collect::<String>();
    let calls = each("    position = relax#(position, gl_GlobalInvocationID.x);\n");
    format!(
        "{HEAD}{}void main() {{\n    vec3 position = vec3(0);\n{calls}    bodies[0].xyz = position;\n}}\n",
        each(FUNCTION)
    )
}

/// The peer, its flags, and the most functions that it is given.
const TOOLS: [(&str, &str, usize); 3] = [
    ("glslang", "--target-env vulkan1.1 --quiet", 12_500),
    ("glslc", "--target-env=vulkan1.1", 1250),
    ("glslc", "--target-env=vulkan1.1 -O", 125),
];

/// The time of one run, and its words after the generator's.
fn compile(command: &mut Command, flags: &str) -> io::Result<(i64, Vec<u8>)> {
    command.args(flags.split(' ')).args(["a.comp", "-o", "a.spv"]).current_dir(FOLDER);
    let time = timing::microseconds(command);
    Ok((time, fs::read(Path::new(FOLDER).join("a.spv"))?.split_off(12)))
}

fn main() -> io::Result<()> {
    for (tool, flags, most) in TOOLS {
        writeln!(io::stdout(), "{tool} {flags}")?;
        for functions in [2, 125, 1250, 12_500].into_iter().filter(|&functions| functions <= most) {
            let text = shader(functions);
            fs::write(Path::new(FOLDER).join("a.comp"), &text)?;
            let (mut ours, mut theirs) = (i64::MAX, i64::MAX);
            for _ in 0..if functions == most { 1 } else { RUNS } {
                let own = compile(Command::new(PROGRAM).arg(tool), flags)?;
                let peer = compile(&mut Command::new(tool), flags)?;
                assert!(own.1 == peer.1 || flags.ends_with("-O"), "the words differ");
                (ours, theirs) = (ours.min(own.0), theirs.min(peer.0));
            }
            let (lines, ratio) = (text.lines().count(), theirs as f64 / ours as f64);
            writeln!(io::stdout(), "{lines:>7} lines: {ratio:5.1} times as fast, {ours} of {theirs} microseconds")?;
        }
    }
    Ok(())
}
