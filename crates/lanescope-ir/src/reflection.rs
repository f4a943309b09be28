//! What a kernel declares, with the layout of its data. Its code is not lowered, so it may use what no runner has.

use crate::interface::{Interface, Number, Place, SpecConstant};

#[derive(Clone, Debug)]
pub struct Reflection {
    /// A resource is `used` if the kernel's code names it.
    pub interface: Interface,
    pub is_kernel_flavour: bool,
    /// Whether the module allows two resources to be one buffer.
    pub may_alias: bool,
    /// Without the arguments whose size the launch decides.
    pub shared_bytes: u64,
    /// Several variables that share a binding have one each.
    pub blocks: Vec<Block>,
    pub opaques: Vec<Opaque>,
    pub constants: Vec<Constant>,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// An index into the interface's resources.
    pub resource: usize,
    /// That of its type if it has one, and else that of its variable.
    pub name: String,
    pub instance: Option<String>,
    pub is_uniform: bool,
    pub is_writable: bool,
    pub used: bool,
    pub members: Vec<Member>,
}

/// A descriptor that is no buffer.
#[derive(Clone, Debug)]
pub struct Opaque {
    /// An index into the interface's resources. There is none for a kind that no launch can bind.
    pub resource: Option<usize>,
    pub place: Place,
    pub name: String,
    /// Such as `image` or `sampler`.
    pub kind: &'static str,
    /// For Metal and OpenCL, the module does not say that an image is only read.
    pub is_writable: bool,
    pub used: bool,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub constant: SpecConstant,
    pub type_name: String,
    /// Metal's function constants have none.
    pub default: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    /// As the source language spells it.
    pub type_name: String,
    /// From the start of the block, with every array around it at its first element.
    pub offset: u64,
    /// 0 for an array whose length the launch decides.
    pub size: u64,
    /// The outermost first.
    pub arrays: Vec<Dimension>,
    pub element: Element,
}

#[derive(Clone, Copy, Debug)]
pub struct Dimension {
    pub length: Option<u64>,
    pub stride: u64,
}

#[derive(Clone, Debug)]
pub enum Element {
    /// A scalar has no dimension, a vector one, and a matrix its columns and then their components.
    Numbers(Number, Vec<Dimension>),
    Struct(Vec<Member>),
}
