//! Calls of built-in functions.

mod formulas;
mod lanes;
mod packing;
mod synchronization;
mod textures;

use lanescope_spirv::spec::OpenclStd100Op;

use super::operators::kind;
use super::{Emitter, Value};
use crate::library::Function;
use crate::library::operation::Operation;
use crate::program::{ExprId, Scalar, TypeId};

impl Emitter<'_> {
    pub(super) fn library(&mut self, function: Function, arguments: &[ExprId], result: TypeId) -> Value {
        let m = self.m;
        let operands: Vec<_> = arguments.iter().map(|&argument| self.simple(argument)).collect();
        let first = arguments.first().map(|&first| self.type_of(first));
        let scalar = first.map_or(Scalar::Bool, |ty| self.scalar(self.types.pointee(ty).map_or(ty, |to| to.ty)));
        let value = match function.operation() {
            Operation::Standard(op) => m.standard(op, self.value_type(result), &operands),
            Operation::ByKind(ops) if ops[kind(scalar)] == OpenclStd100Op::u_abs => operands[0],
            Operation::ByKind(ops) => m.standard(ops[kind(scalar)], self.value_type(result), &operands),
            Operation::Core(op) => m.op(op, self.value_type(result), &operands),
            Operation::Formula(formula) => formulas::compute(m, formula, scalar, &operands),
            Operation::Pack(format) => packing::pack(m, format, operands[0]),
            Operation::Unpack(format) => packing::unpack(m, format, operands[0], self.scalar(result)),
            Operation::Across(group, exchange) => self.exchange(group, exchange, scalar, &operands),
            Operation::Barrier(barrier) => {
                synchronization::barrier(m, barrier, &operands);
                return Value::zero();
            }
            Operation::Atomic(atomic) => return synchronization::atomic(m, atomic, scalar, &operands),
            Operation::Texture(operation) => return textures::texture(m, operation, scalar, &operands),
            Operation::Hint => return operands.first().map_or_else(Value::zero, |&first| Value::Simple(first)),
        };
        // A vote is a class with one field.
        if self.is_aggregate(result) { Value::Parts([Value::Simple(value)].into()) } else { Value::Simple(value) }
    }
}
