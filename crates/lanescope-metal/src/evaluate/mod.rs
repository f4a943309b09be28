//! The values of constant expressions.

mod float;

pub use float::{float_bits, float_value};
