//! The IR from outside: what operations compute, and what lowering and the passes make of small listings.

mod kernels;
mod passes;
mod printf;
mod scalar;
