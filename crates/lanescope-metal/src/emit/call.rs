//! Calls, and the addresses of functions.

use lanescope_spirv::spec::{Op, StorageClass};

use super::module::{Id, Shape};
use super::{Emitter, Value};
use crate::program::{ExprId, FunctionId, Type, TypeId};

impl Emitter<'_> {
    /// The function will be written.
    pub(super) fn function_id(&mut self, function: FunctionId) -> Id {
        *self.functions[function].get_or_insert_with(|| {
            self.pending.push(function);
            self.m.fresh()
        })
    }

    pub(super) fn signature_of(&mut self, function: FunctionId) -> Vec<Id> {
        let function = &self.program.functions[function];
        let locals = function.body.iter().flat_map(|body| &body.parameters);
        let parameters: Vec<_> = locals.map(|&local| self.program.locals[local].ty).collect();
        self.signature(function.result, &parameters)
    }

    pub(super) fn function_pointer(&mut self, function: FunctionId) -> Id {
        let (m, id, signature) = (self.m, self.function_id(function), self.signature_of(function));
        self.reach.mention(id);
        let ty = m.ty(Shape::Pointer(StorageClass::CodeSectionINTEL, m.ty(Shape::Function(signature.into()))));
        m.specialized(Op::ConstantFunctionPointerINTEL, ty, &[id])
    }

    pub(super) fn call(&mut self, function: FunctionId, arguments: &[ExprId]) -> Value {
        let id = self.function_id(function);
        self.reach.mention(id);
        self.invoke(Op::FunctionCall, id, self.program.functions[function].result, arguments)
    }

    pub(super) fn call_pointer(&mut self, callee: ExprId, arguments: &[ExprId]) -> Value {
        let Type::Function { result, .. } = self.types[self.pointee_of(callee)] else { return Value::zero() };
        let pointer = self.simple(callee);
        self.invoke(Op::FunctionPointerCallINTEL, pointer, result, arguments)
    }

    fn invoke(&mut self, op: Op, callee: Id, result: TypeId, arguments: &[ExprId]) -> Value {
        let place = self.is_aggregate(result).then(|| self.temporary(result));
        let mut operands = vec![callee];
        operands.extend(place.map(|place| place.pointer));
        for &argument in arguments {
            let (value, ty) = (self.value(argument), self.type_of(argument));
            operands.push(if self.is_aggregate(ty) {
                self.spill(&value, ty).pointer
            } else {
                self.as_simple(&value, ty)
            });
        }
        let value = self.m.op(op, self.value_type(if place.is_some() { TypeId::VOID } else { result }), &operands);
        place.map_or(Value::Simple(value), Value::Object)
    }
}
