//! One instruction as applegpu spells it, oddities included.

mod operands;
mod parse;
mod print;

pub(crate) use operands::{is_operand, registers};
pub(crate) use parse::{Parsed, Target, TextError, is_mnemonic, parse};
pub(crate) use print::Text;
pub use print::UNKNOWN;
