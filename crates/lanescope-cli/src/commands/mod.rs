//! One module for each subcommand, with its `Arguments` and a `run` function.

pub(crate) mod asm;
pub(crate) mod compile;
pub(crate) mod completions;
pub(crate) mod devices;
pub(crate) mod dis;
pub(crate) mod explore;
pub(crate) mod link;
pub(crate) mod manual;
pub(crate) mod reflect;
pub(crate) mod run;
pub(crate) mod test;
pub(crate) mod val;
