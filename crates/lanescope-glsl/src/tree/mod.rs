//! The typed tree that `glslang -i` prints.
//!
//! SPIR-V is written in one walk over it, with no optimizer, so its form decides every word: implicit conversions are
//! nodes, constant expressions are folded, and each expression carries its own [`Qualifier`], which may differ from that
//! of the variable it names. All units of a program share one [`Tree`].
//!
//! An expression has one parent, but for the value of a specialization constant, the size of an array, and the indices
//! in `reference += n`. No expression or statement is deeper than the limits in [`crate::limits`], so a walk may recurse.

mod expression;
mod intrinsic;
mod list;
mod names;
mod qualifier;
mod scalar;
mod spelling;
mod spirv;
mod statement;
mod types;
mod unit;
mod value;

use std::ops::{Index, IndexMut};

use cranelift_entity::PrimaryMap;
use lanescope_source::preprocess::SourceMap;

pub(crate) use self::expression::*;
pub(crate) use self::intrinsic::*;
pub(crate) use self::list::{List, Pool};
pub(crate) use self::names::{Names, WORKGROUP_SIZE};
pub(crate) use self::qualifier::*;
pub(crate) use self::scalar::Scalar;
pub(crate) use self::spelling::addressing_keyword;
pub(crate) use self::spirv::*;
pub(crate) use self::statement::*;
pub(crate) use self::types::*;
pub(crate) use self::unit::*;
pub(crate) use self::value::Value;

#[derive(Default)]
pub(crate) struct Tree {
    pub names: Names,
    pub sources: SourceMap,
    pub types: Types,
    pub layouts: Layouts,
    pub structs: PrimaryMap<StructId, Struct>,
    pub open_sizes: PrimaryMap<OpenSizeId, OpenSize>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub expressions: PrimaryMap<ExprId, Expr>,
    pub statements: PrimaryMap<StmtId, Stmt>,
    pub loop_hints: PrimaryMap<LoopHintsId, LoopHints>,
    pub values: Pool<Value>,
    pub operands: Pool<ExprId>,
    pub sequences: Pool<StmtId>,
    pub extents: Pool<Extent>,
    pub spirv: Spirv,
    pub linkage: Linkage,
    pub placements: crate::layout::Placements,
}

impl Tree {
    /// Makes the room that so many tokens usually need. Growing would copy, and leave the old memory touched.
    pub(crate) fn reserve(&mut self, tokens: usize) {
        self.expressions.reserve(tokens / 2);
        self.statements.reserve(tokens / 10);
        self.sequences.reserve(tokens / 10);
        self.operands.reserve(tokens / 10);
        self.values.reserve(tokens / 20);
        self.variables.reserve(tokens / 40);
    }
}

/// Lets `tree[id]` find anything by the type of its id.
macro_rules! index_by {
    ($($field:ident: $key:ty => $value:ty),* $(,)?) => {$(
        impl Index<$key> for Tree {
            type Output = $value;

            #[inline]
            fn index(&self, key: $key) -> &$value {
                &self.$field[key]
            }
        }

        impl IndexMut<$key> for Tree {
            #[inline]
            fn index_mut(&mut self, key: $key) -> &mut $value {
                &mut self.$field[key]
            }
        }
    )*};
}

index_by! {
    structs: StructId => Struct,
    open_sizes: OpenSizeId => OpenSize,
    variables: VariableId => Variable,
    functions: FunctionId => Function,
    expressions: ExprId => Expr,
    statements: StmtId => Stmt,
    loop_hints: LoopHintsId => LoopHints,
    values: List<Value> => [Value],
    operands: List<ExprId> => [ExprId],
    sequences: List<StmtId> => [StmtId],
    extents: List<Extent> => [Extent],
}

impl Index<TypeId> for Tree {
    type Output = Type;

    #[inline]
    fn index(&self, ty: TypeId) -> &Type {
        self.types.get(ty)
    }
}

impl Index<LayoutId> for Tree {
    type Output = Layout;

    #[inline]
    fn index(&self, layout: LayoutId) -> &Layout {
        self.layouts.get(layout)
    }
}
