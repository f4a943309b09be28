//! GLSL to SPIR-V beside glslang and glslc.

use super::{Bench, SPIRV_CREDIT, numbered};
use crate::Result;
use crate::process::Job;
use crate::table::{self, count, figure, time};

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

/// The peer, its flags, and the numbers of functions that it is given.
const TOOLS: [(&str, &str, &[usize]); 3] = [
    ("glslang", "--target-env vulkan1.1", &[2, 125, 1250]),
    ("glslc", "--target-env=vulkan1.1", &[2, 125, 1250]),
    ("glslc", "--target-env=vulkan1.1 -O", &[2, 125]),
];

pub(super) fn run(bench: &Bench) -> Result {
    table::head(
        "Wall time of GLSL to SPIR-V. Without `-O` the words are the same:",
        &["Peer", "Lines", "Ours", "Theirs", "Times as fast"],
    );
    for (tool, flags, sizes) in TOOLS {
        let is_optimized = flags.ends_with("-O");
        for &functions in sizes {
            let text = shader(functions);
            bench.write("a.comp", &text)?;
            let ours = bench.lanescope(&format!("{tool} {flags} a.comp -o ours.spv"));
            let theirs = Job::new(tool, &format!("{flags} a.comp -o theirs.spv"));
            let [ours, theirs] = bench.least(RUNS, [&ours, &theirs])?.map(|usage| usage.wall);
            if !is_optimized {
                bench.require_same("ours.spv", "theirs.spv", SPIRV_CREDIT)?;
            }
            let peer = format!("`{tool}{}`", if is_optimized { " -O" } else { "" });
            table::row(&[&peer, &count(text.lines().count()), &time(ours), &time(theirs), &figure(theirs / ours)]);
        }
    }
    Ok(())
}

pub(super) fn shader(functions: usize) -> String {
    format!(
        "{HEAD}{}void main() {{\n    vec3 position = vec3(0);\n{}    bodies[0].xyz = position;\n}}\n",
        numbered(FUNCTION, functions),
        numbered("    position = relax#(position, gl_GlobalInvocationID.x);\n", functions)
    )
}
