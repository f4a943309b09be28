//! The formulas against the definitions of the operations that they replace, on a model of a GPU's arithmetic.

mod conversions;
mod floats;
mod integers;
mod machine;
mod samples;
