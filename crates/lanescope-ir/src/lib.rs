//! The SSA form that every runner and back end shares.

#![forbid(unsafe_code)]

pub mod interface;
pub mod math;
pub mod origin;
