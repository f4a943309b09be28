//! The C preprocessor, in GLSL's dialect and in that of C++.

mod interner;
mod label;
mod source_map;
mod token;

pub use interner::{Interner, Symbol};
pub use source_map::{Location, Position, SourceMap};
pub use token::{Punct, Token, TokenKind};
