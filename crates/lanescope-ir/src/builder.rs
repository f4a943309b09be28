//! Appends instructions to a function, folding those whose arguments are constant.
//!
//! The methods take `&self` so that a formula can be written as one nested expression. They check no types: what is
//! built from a faulty module is refused by the verifier.

use std::cell::{Cell, Ref, RefCell, RefMut};

use crate::function::{Block, Edge, Exit, Function, Value};
use crate::op::Op;
use crate::program::Origin;
use crate::scalar::{self, ScalarOp};
use crate::types::Type;

#[derive(Default)]
pub struct Builder {
    function: RefCell<Function>,
    block: Cell<Block>,
    origin: Cell<Origin>,
    keeps_roundings: Cell<bool>,
}

/// A value, or a literal that takes the type of the value beside it.
pub trait Argument: Copy {
    fn into_value(self, builder: &Builder, ty: Type) -> Value;
}

impl Argument for Value {
    fn into_value(self, _: &Builder, _: Type) -> Value {
        self
    }
}

macro_rules! integer_literals {
    ($($ty:ty),*) => {$(
        impl Argument for $ty {
            fn into_value(self, builder: &Builder, ty: Type) -> Value {
                builder.int(ty, i128::from(self) as u64)
            }
        }
    )*};
}
integer_literals!(i32, u32, u64);

impl Argument for f64 {
    fn into_value(self, builder: &Builder, ty: Type) -> Value {
        builder.float(ty, self)
    }
}

macro_rules! binary {
    ($($name:ident $op:ident),*) => {$(
        pub fn $name(&self, a: Value, b: impl Argument) -> Value {
            self.binary(ScalarOp::$op, a, b)
        }
    )*};
}

impl Builder {
    /// Starts in the function's first block, which is made if there is none.
    pub fn new(mut function: Function) -> Self {
        if function.layout.is_empty() {
            let entry = function.new_block();
            function.layout.push(entry);
        }
        Self { block: Cell::new(function.layout[0]), function: RefCell::new(function), ..Self::default() }
    }

    pub fn finish(self) -> Function {
        self.function.into_inner()
    }

    pub fn function(&self) -> Ref<'_, Function> {
        self.function.borrow()
    }

    pub fn function_mut(&self) -> RefMut<'_, Function> {
        self.function.borrow_mut()
    }

    pub fn block(&self) -> Block {
        self.block.get()
    }

    pub fn switch_to(&self, block: Block) {
        self.block.set(block);
    }

    pub fn origin(&self) -> Origin {
        self.origin.get()
    }

    pub fn set_origin(&self, origin: Origin) {
        self.origin.set(origin);
    }

    /// Whether the products and sums of floats that follow are to be marked, so that a back end does not fuse them.
    pub fn keep_roundings(&self, keeps: bool) {
        self.keeps_roundings.set(keeps);
    }

    pub fn new_block(&self) -> Block {
        self.function_mut().new_block()
    }

    pub fn add_param(&self, block: Block, ty: Type) -> Value {
        self.function_mut().add_param(block, ty, self.origin())
    }

    pub fn exit(&self, exit: Exit) {
        let block = &mut self.function_mut().blocks[self.block()];
        (block.exit, block.exit_origin) = (exit, self.origin());
    }

    pub fn jump(&self, target: Block, args: &[Value]) {
        self.exit(Exit::Jump(Edge { target, args: args.into() }));
    }

    pub fn branch(&self, condition: Value, then: Block, otherwise: Block) {
        self.exit(Exit::Branch(condition, [Edge::to(then), Edge::to(otherwise)]));
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function().ty(value)
    }

    pub fn bits(&self, value: Value) -> Option<u64> {
        self.function().bits(value)
    }

    pub fn constant(&self, op: Op, ty: Type) -> Value {
        self.function_mut().constant(op, ty)
    }

    #[inline(never)]
    pub fn int(&self, ty: Type, bits: u64) -> Value {
        self.function_mut().number(ty, bits)
    }

    pub fn float(&self, ty: Type, value: f64) -> Value {
        self.int(ty, scalar::float_bits(ty, value))
    }

    /// A literal of the same type as `value`.
    pub fn like(&self, value: Value, literal: impl Argument) -> Value {
        literal.into_value(self, self.ty(value))
    }

    #[inline(never)]
    pub fn emit(&self, op: Op, ty: Type, args: &[Value]) -> Value {
        let mut function = self.function_mut();
        if let Op::Scalar(op) = op
            && let Some(bits) = fold(&function, op, ty, args)
        {
            return function.number(ty, bits);
        }
        let value = function.node(op, ty, args, self.origin());
        function.blocks[self.block()].body.push(value);
        value
    }

    /// An operation whose result has the type of its first argument, or is a boolean.
    #[inline(never)]
    pub fn scalar(&self, op: ScalarOp, args: &[Value]) -> Value {
        let ty = if op.is_comparison() { Type::Bool } else { args.first().map_or(Type::Void, |&arg| self.ty(arg)) };
        let rounded =
            |value| if self.bits(value).is_some() { value } else { self.emit(Op::Rounded, self.ty(value), &[value]) };
        match (op, args, self.keeps_roundings.get()) {
            (ScalarOp::FMul, _, true) => rounded(self.emit(Op::Scalar(op), ty, args)),
            (ScalarOp::FAdd | ScalarOp::FSub, &[a, b], true) => {
                self.emit(Op::Scalar(op), ty, &[rounded(a), rounded(b)])
            }
            _ => self.emit(Op::Scalar(op), ty, args),
        }
    }

    pub fn unary(&self, op: ScalarOp, a: Value) -> Value {
        self.scalar(op, &[a])
    }

    pub fn binary(&self, op: ScalarOp, a: Value, b: impl Argument) -> Value {
        self.scalar(op, &[a, self.like(a, b)])
    }

    binary!(add Add, sub Sub, mul Mul, and And, or Or, xor Xor, shl Shl, lshr LShr, ashr AShr);
    binary!(eq Eq, ne Ne, ult ULt, slt SLt);
    binary!(fadd FAdd, fsub FSub, fmul FMul, fdiv FDiv, fmin FMin, fmax FMax, feq FEq, fne FNe, flt FLt);

    pub fn negate(&self, a: Value) -> Value {
        self.sub(self.like(a, 0), a)
    }

    pub fn not(&self, a: Value) -> Value {
        self.xor(a, -1)
    }

    pub fn select(&self, condition: Value, a: Value, b: impl Argument) -> Value {
        self.emit(Op::Scalar(ScalarOp::Select), self.ty(a), &[condition, a, self.like(a, b)])
    }

    #[inline(never)]
    pub fn convert(&self, op: ScalarOp, a: Value, to: Type) -> Value {
        let keeps_value =
            matches!(op, ScalarOp::UConvert | ScalarOp::SConvert | ScalarOp::FConvert | ScalarOp::Bitcast);
        if keeps_value && self.ty(a) == to { a } else { self.emit(Op::Scalar(op), to, &[a]) }
    }

    /// Changes an integer's width, filling with zeros.
    pub fn resize(&self, a: Value, to: Type) -> Value {
        self.convert(ScalarOp::UConvert, a, to)
    }

    pub fn bitcast(&self, a: Value, to: Type) -> Value {
        self.convert(ScalarOp::Bitcast, a, to)
    }

    /// The same bits as an integer.
    pub fn as_int(&self, a: Value) -> Value {
        Type::int(self.ty(a).bits()).map_or(a, |ty| self.bitcast(a, ty))
    }

    /// Moves a pointer by a signed number of elements of `scale` bytes.
    pub fn advance(&self, pointer: Value, index: Value, scale: u64) -> Value {
        if self.bits(index) == Some(0) || scale == 0 {
            return pointer;
        }
        let index =
            if self.ty(index) == Type::I64 { index } else { self.convert(ScalarOp::SConvert, index, Type::I32) };
        self.scalar(ScalarOp::Advance, &[pointer, index, self.int(Type::I64, scale.min(i64::MAX as u64))])
    }

    pub fn offset(&self, pointer: Value, bytes: u64) -> Value {
        self.advance(pointer, self.int(Type::I64, bytes.min(i64::MAX as u64)), 1)
    }
}

/// Control flow that has its structure at once. The builder must be in the last block of the layout.
impl Builder {
    /// The values of the first closure where the condition holds, and else those of the second.
    pub fn choose(
        &self,
        condition: Value,
        then: impl FnOnce() -> Vec<Value>,
        otherwise: impl FnOnce() -> Vec<Value>,
    ) -> Vec<Value> {
        let [first, second, join] = [(); 3].map(|()| self.new_block());
        self.branch(condition, first, second);
        self.append(first);
        let results = then();
        self.jump(join, &results);
        self.append(second);
        let others = otherwise();
        self.jump(join, &others);
        self.append(join);
        results.iter().map(|&result| self.add_param(join, self.ty(result))).collect()
    }

    /// A loop that runs at least once. A round gives whether another follows, and that round's values, which after the
    /// last round are the results.
    pub fn repeat(&self, initial: &[Value], round: impl FnOnce(&[Value]) -> (Value, Vec<Value>)) -> Vec<Value> {
        let [header, latch, done] = [(); 3].map(|()| self.new_block());
        self.jump(header, initial);
        self.append(header);
        let params: Vec<_> = initial.iter().map(|&value| self.add_param(header, self.ty(value))).collect();
        let (again, next) = round(&params);
        self.exit(Exit::Branch(again, [Edge::to(latch), Edge::to(done)]));
        self.append(latch);
        self.jump(header, &next);
        self.append(done);
        next
    }

    fn append(&self, block: Block) {
        self.function_mut().layout.push(block);
        self.switch_to(block);
    }
}

/// The result of an operation on constants.
pub(crate) fn fold(function: &Function, op: ScalarOp, ty: Type, args: &[Value]) -> Option<u64> {
    let (mut bits, mut types) = ([0; 3], [Type::Void; 3]);
    for (index, &arg) in args.iter().enumerate() {
        *bits.get_mut(index)? = function.bits(arg)?;
        types[index] = function.ty(arg);
    }
    Some(scalar::on_bits(op, &types[..args.len()], ty)?(bits[0], bits[1], bits[2]))
}
