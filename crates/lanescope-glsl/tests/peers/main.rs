//! The second tier: the same shaders through glslang and SPIRV-Tools, which have to be on the PATH.

mod language;
#[path = "../common/programs.rs"]
mod programs;
#[path = "../common/texts.rs"]
mod texts;
mod words;
