//! A checked program: what the emitter and the constant evaluator read.
//!
//! Every expression is a value. What C++ calls an lvalue is a pointer here, and so is a reference. All conversions are
//! written out, and the operands of an operation have one type unless it says otherwise. Two pointer types that differ
//! only in `const`, in `volatile` or in being a reference are used for one another with no conversion.

mod code;
mod resources;
mod scalar;
mod types;

use cranelift_entity::{PrimaryMap, entity_impl};
use lanescope_source::preprocess::Symbol;

pub(crate) use code::*;
pub(crate) use resources::*;
pub(crate) use scalar::Scalar;
pub(crate) use types::*;

use crate::text::Span;

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $name(u32);
        entity_impl!($name);
    )*};
}

ids!(TypeId ClassId EnumId ExprId FunctionId GlobalId LocalId);

#[derive(Default)]
pub(crate) struct Program {
    pub types: Types,
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub locals: PrimaryMap<LocalId, Local>,
    pub globals: PrimaryMap<GlobalId, Global>,
    /// All that were declared. Those that a kernel reaches have bodies.
    pub functions: PrimaryMap<FunctionId, Function>,
    /// The ones to emit.
    pub kernels: Vec<Kernel>,
}

/// A parameter, a variable in thread memory, or a temporary, which has an empty name.
#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub name: Symbol,
    pub ty: TypeId,
    /// What a `const` variable with a constant initializer holds.
    pub value: Option<Constant>,
}

/// A variable in constant or threadgroup memory, also one that is declared in a function.
#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub name: Symbol,
    pub ty: TypeId,
    pub space: Space,
    pub initial: Initial,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Initial {
    None,
    Constant(Constant),
    /// `[[function_constant(n)]]`
    FunctionConstant(u32),
    /// An expression that reads function constants and has no effects. It may use temporaries.
    Computed(ExprId),
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: Symbol,
    /// The Itanium name. It is set once a kernel reaches the function.
    pub mangled: String,
    /// The name in its definition.
    pub span: Span,
    pub result: TypeId,
    pub inlining: Inlining,
    pub is_constexpr: bool,
    pub body: Option<Body>,
}

#[derive(Clone, Debug)]
pub(crate) struct Body {
    /// A method or constructor takes the address of its object first.
    pub parameters: Vec<LocalId>,
    /// They may run off their end, also where there is a result.
    pub statements: Vec<Statement>,
    /// Whether a multiplication and an addition may be fused.
    pub may_contract: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Inlining {
    #[default]
    Free,
    Always,
    Never,
    /// Never, and its arithmetic stays as written.
    OptNone,
}

#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    pub name: String,
    pub function: FunctionId,
    pub arguments: Vec<Argument>,
    /// Each comes after the one that holds it.
    pub resources: Vec<Resource>,
}

/// What a launch gives a kernel: a parameter, or one part of an array or a struct of them.
#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub input: Input,
    pub parameter: usize,
    /// The fields and elements that lead from the parameter to it.
    pub path: Vec<u32>,
    pub name: String,
    /// As declared, so it may be a reference.
    pub ty: TypeId,
}

/// A pointer, a texture or a sampler in an argument buffer.
#[derive(Clone, Debug)]
pub(crate) struct Resource {
    pub holder: Holder,
    pub offset: u64,
    pub name: String,
    pub ty: TypeId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Holder {
    Buffer(u32),
    /// By its index among the kernel's.
    Resource(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Bound(Table, u32),
    /// Its parameter is an unsigned scalar, or if [`Position::has_dimensions`] also a vector of two or three.
    Position(Position),
}

/// Each has indices of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    Buffer,
    Threadgroup,
    Texture,
    Sampler,
}

impl Table {
    pub(crate) const ALL: [Self; 4] = [Self::Buffer, Self::Threadgroup, Self::Texture, Self::Sampler];

    pub(crate) fn attribute(self) -> &'static str {
        ["buffer", "threadgroup", "texture", "sampler"][self as usize]
    }
}

/// The attributes that tell a thread where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Position {
    ThreadInGrid,
    ThreadInThreadgroup,
    ThreadgroupInGrid,
    ThreadsPerGrid,
    ThreadsPerThreadgroup,
    ThreadgroupsPerGrid,
    /// Always 0.
    GridOrigin,
    IndexInThreadgroup,
    IndexInSimdgroup,
    IndexInQuadgroup,
    SimdgroupIndex,
    QuadgroupIndex,
    SimdgroupsPerThreadgroup,
    QuadgroupsPerThreadgroup,
    ThreadsPerSimdgroup,
}

impl Position {
    pub(crate) fn has_dimensions(self) -> bool {
        (self as u8) <= Self::GridOrigin as u8
    }
}
