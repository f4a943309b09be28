//! Functions, their blocks and their instructions.

use std::cell::Cell;

use lanescope_spirv::spec::{FunctionControl, Op, OpenclStd100Op, StorageClass};

use super::{Definition, Id, Module, Section, Shape};
use crate::emit::limits;

#[derive(Default)]
pub(super) struct State {
    /// The label of the block that is being written. There is none where control cannot come.
    block: Cell<Option<Id>>,
    nesting: Cell<usize>,
    variable_count: Cell<usize>,
    /// The token that the block's last line came from.
    pub line_token: Cell<Option<u32>>,
    /// While instructions become specialization constants: whether all have been able to.
    constants_suffice: Cell<Option<bool>>,
}

impl Module<'_> {
    /// Returns the parameters.
    pub(in crate::emit) fn start_function(&self, id: Id, control: FunctionControl, signature: &[Id]) -> Vec<Id> {
        let ty = self.ty(Shape::Function(signature.into()));
        self.code.line_token.set(None);
        self.write_line(Section::Functions);
        self.write(Section::Functions, Op::Function, &[&[signature[0], id, control.bits(), ty]]);
        let parameter = |&ty: &Id| {
            let id = self.define(Definition::Computed(ty));
            self.write(Section::Functions, Op::FunctionParameter, &[&[ty, id]]);
            id
        };
        let (parameters, label) = (signature[1..].iter().map(parameter).collect(), self.fresh());
        self.write(Section::Functions, Op::Label, &[&[label]]);
        self.code.block.set(Some(label));
        self.code.variable_count.set(0);
        parameters
    }

    pub(in crate::emit) fn end_function(&self) {
        self.write(Section::Body, Op::FunctionEnd, &[]);
        let [.., functions, body] = &mut *self.sections.borrow_mut();
        functions.append(body);
    }

    pub(in crate::emit) fn local_variable(&self, ty: Id, initializer: Option<Id>) -> Id {
        self.code.variable_count.set(self.code.variable_count.get() + 1);
        self.check(self.code.variable_count.get(), limits::LOCALS);
        let pointer = self.ty(Shape::Pointer(StorageClass::Function, ty));
        let id = self.define(Definition::Computed(pointer));
        let head = [pointer, id, StorageClass::Function as u32];
        self.write(Section::Functions, Op::Variable, &[&head, initializer.as_slice()]);
        id
    }

    pub(in crate::emit) fn op(&self, op: Op, ty: Id, operands: &[u32]) -> Id {
        if !self.makes_constants() {
            let id = self.define(Definition::Computed(ty));
            self.instruction(op, &[&[ty, id], operands]);
            id
        } else if may_be_specialized(op) {
            self.specialized(Op::SpecConstantOp, ty, &[&[op as u32], operands].concat())
        } else {
            self.need_code();
            self.zero(ty)
        }
    }

    /// An instruction with no result.
    pub(in crate::emit) fn effect(&self, op: Op, operands: &[u32]) {
        self.instruction(op, &[operands]);
    }

    pub(in crate::emit) fn standard(&self, op: OpenclStd100Op, ty: Id, operands: &[Id]) -> Id {
        let set = self.standard_library.get().unwrap_or_else(|| self.fresh());
        self.standard_library.set(Some(set));
        self.op(Op::ExtInst, ty, &[&[set, op as u32], operands].concat())
    }

    fn instruction(&self, op: Op, operands: &[&[u32]]) {
        self.write_line(Section::Body);
        self.write(Section::Body, op, operands);
    }

    /// Runs `work` with each of its instructions as a specialization constant, and fails if one cannot be that.
    pub(in crate::emit) fn as_constants<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let outer = self.code.constants_suffice.replace(Some(true));
        let result = work();
        (self.code.constants_suffice.replace(outer) == Some(true)).then_some(result)
    }

    pub(in crate::emit) fn makes_constants(&self) -> bool {
        self.code.constants_suffice.get().is_some()
    }

    /// Makes the current `as_constants` fail.
    pub(in crate::emit) fn need_code(&self) {
        self.code.constants_suffice.set(self.makes_constants().then_some(false));
    }

    pub(in crate::emit) fn block(&self) -> Option<Id> {
        self.code.block.get()
    }

    pub(in crate::emit) fn start_block(&self, label: Id) {
        self.write(Section::Body, Op::Label, &[&[label]]);
        self.code.block.set(Some(label));
        self.code.line_token.set(None);
    }

    /// Returns the label of the block that it ends, if there is one.
    pub(in crate::emit) fn end_block(&self, op: Op, operands: &[u32]) -> Option<Id> {
        let block = self.code.block.take()?;
        self.effect(op, operands);
        Some(block)
    }

    pub(in crate::emit) fn jump(&self, target: Id) -> Option<Id> {
        self.end_block(Op::Branch, &[target])
    }

    /// Declares a selection, whose branch must come next.
    pub(in crate::emit) fn open_selection(&self, merge: Id) {
        self.open(Op::SelectionMerge, &[merge, 0]);
    }

    /// Ends the current block as the header of a loop, and starts the loop's first block.
    pub(in crate::emit) fn open_loop(&self, merge: Id, next_round: Id) {
        let first = self.fresh();
        self.open(Op::LoopMerge, &[merge, next_round, 0]);
        self.jump(first);
        self.start_block(first);
    }

    fn open(&self, op: Op, operands: &[u32]) {
        self.code.nesting.set(self.code.nesting.get() + 1);
        self.effect(op, operands);
    }

    /// Refuses a construct of the user's that lies too deep.
    pub(in crate::emit) fn check_nesting(&self) {
        self.check(self.code.nesting.get() + 1, limits::NESTING);
    }

    /// Starts the merge block of the innermost construct.
    pub(in crate::emit) fn close(&self, merge: Id, is_reached: bool) {
        self.code.nesting.set(self.code.nesting.get() - 1);
        self.start_block(merge);
        if !is_reached {
            self.end_block(Op::Unreachable, &[]);
        }
    }

    /// A loop over `start..end`, which is not empty.
    pub(in crate::emit) fn count(&self, start: u64, end: u64, body: impl FnOnce(Id)) {
        let end = self.index(end);
        let (ty, [header, next_round, merge]) = (self.type_of(end), [(); 3].map(|()| self.fresh()));
        let (before, next) = (self.jump(header).unwrap_or(0), self.define(Definition::Computed(ty)));
        self.start_block(header);
        let index = self.op(Op::Phi, ty, &[self.number(ty, start), before, next, next_round]);
        self.open_loop(merge, next_round);
        body(index);
        self.jump(next_round);
        self.start_block(next_round);
        self.effect(Op::IAdd, &[ty, next, index, self.number(ty, 1)]);
        self.end_block(Op::BranchConditional, &[self.compare(Op::ULessThan, next, end), header, merge]);
        self.close(merge, true);
    }
}

#[rustfmt::skip]
fn may_be_specialized(op: Op) -> bool {
    matches!(
        op,
        Op::SConvert | Op::UConvert | Op::FConvert | Op::Bitcast | Op::ConvertPtrToU | Op::ConvertUToPtr
            | Op::ConvertFToS | Op::ConvertFToU | Op::ConvertSToF | Op::ConvertUToF
            | Op::SNegate | Op::IAdd | Op::ISub | Op::IMul | Op::UDiv | Op::SDiv | Op::UMod | Op::SRem
            | Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem
            | Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical
            | Op::Not | Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseAnd
            | Op::LogicalNot | Op::LogicalOr | Op::LogicalAnd | Op::LogicalEqual | Op::LogicalNotEqual | Op::Select
            | Op::IEqual | Op::INotEqual
            | Op::ULessThan | Op::ULessThanEqual | Op::UGreaterThan | Op::UGreaterThanEqual
            | Op::SLessThan | Op::SLessThanEqual | Op::SGreaterThan | Op::SGreaterThanEqual
            | Op::VectorShuffle | Op::CompositeExtract | Op::AccessChain | Op::PtrAccessChain
    )
}
