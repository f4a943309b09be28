//! The listing style of SPIRV-Tools: `%sum = OpIAdd %uint %a %b`.

mod assemble;
pub(crate) mod generator;
mod header;
mod ids;
mod lexer;
mod names;
mod nesting;
mod operands;
mod plain;
mod print;
mod recognize;

pub(crate) use assemble::assemble;
pub(crate) use header::header;
pub use ids::Numbering;
pub(crate) use names::Names;
pub(crate) use operands::instruction_text;
pub use print::{KhronosStyle, print_khronos};
pub(crate) use recognize::recognize;

/// The longest `OpName` that an id goes by, in bytes. C++ names are long.
pub(crate) const LONGEST_NAME: u16 = 4096;
