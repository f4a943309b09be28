//! The C preprocessor, in GLSL's dialect and in that of C++.
//!
//! [`preprocess`] turns files into one list of tokens and stops at the first fault. It knows the directives that both
//! languages have. A [`Host`] supplies the rest: predefined macros, the search for files, and further directives.

mod condition;
mod definition;
mod directive;
mod expand;
mod expression;
mod host;
mod include;
mod interner;
mod label;
mod lexer;
mod limits;
pub mod literal;
mod reader;
mod replace;
mod source_map;
mod spellings;
mod splice;
#[cfg(test)]
mod tests;
mod token;

pub use host::{Context, Dialect, Event, Failure, Host, Include, Line, Predefined};
pub use include::{FileSystem, Includes, read_file};
pub use interner::Interner;
pub use reader::{Output, preprocess};
pub use source_map::{FileId, Location, Position, SourceMap};
pub use spellings::{Spellings, Symbol};
pub use token::{Punct, Token, TokenKind};
