//! The commands from the outside: streams, files and exit statuses.

mod agx;
mod agx_bin;
mod amber;
mod compile;
mod compiled;
mod docs;
mod expectations;
mod explore;
mod fields;
mod findings;
mod glsl;
mod glslang;
mod glslc;
mod help;
mod images;
mod launches;
mod listings;
mod metal;
mod mlir;
mod probes;
mod reflect;
mod refusals;
mod shell;
mod spirv_tools;
#[path = "../support/mod.rs"]
mod support;
mod sweeps;
mod traces;
mod vulkan;
mod wgsl;

use support::{Folder, Outcome, repository};

const SAXPY: &str = "run examples/saxpy.spvasm --push f32:2";
const REVERSE: &str = "run examples/reverse.spvasm --bind data=u32:1,2,3,4,5,6,7,8";
const FACTORIAL: &str = "run examples/factorial.spvasm --local 2 --bind out=zeros:16";
