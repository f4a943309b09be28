//! The source as a tree, before any name is looked up. Nodes live in one arena and are plain data.
//!
//! Where the grammar leaves open whether a name is a type or a value and the shape is the same either way, the tree
//! holds just the name and the checker decides: `name(x)`, `sizeof(name)` and a template argument `name`.

mod declaration;
mod expression;
mod statement;
mod types;

pub(crate) use declaration::*;
pub(crate) use expression::*;
pub(crate) use statement::*;
pub(crate) use types::*;
