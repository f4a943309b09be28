//! The value for an id inside a function. What SPIR-V has among the globals is made at the function's start.

use lanescope_spirv::Instruction;
use lanescope_spirv::spec::{Op, StorageClass};

use super::functions::Local;
use super::{Importer, refusal};
use crate::dialect::{Definition, Kind};
use crate::error::Result;
use crate::tree::{Attribute, AttributeId, Block, Operation, Type, TypeId, Value};

/// An expression of specialization constants that is deeper becomes a symbol.
const MAX_WRAPPED_DEPTH: u32 = 32;

impl<'m> Importer<'m> {
    pub(super) fn value(&mut self, id: u32) -> Result<Value> {
        if let Some(&local) = self.function.locals.get(&id) {
            let local = self.carried_out(local)?;
            self.function.locals.insert(id, local);
            return Ok(local.value);
        }
        let definition = self.definition(id);
        let value = if self.function.holds(definition) {
            // A block that nothing reaches may use a value before it is made.
            self.function.flow.require_flat()?;
            self.function.awaited.insert(id);
            self.result_type(definition).map(|ty| self.tree.value(ty))?
        } else {
            self.global_value(id, definition)?
        };
        self.function.locals.insert(id, Local::outermost(value));
        Ok(value)
    }

    /// The value that an instruction of the function defines.
    pub(super) fn result(&mut self, instruction: Instruction<'m>) -> Result<Value> {
        let id = instruction.result().expect("what has a result type has a result");
        if self.function.awaited.contains(&id) {
            return Ok(self.function.locals[&id].value);
        }
        let value = self.result_type(instruction).map(|ty| self.tree.value(ty))?;
        self.tree.values[value].name = self.names.get(&id).map(|name| self.tree.name(name));
        Ok(value)
    }

    pub(super) fn constant_value(&mut self, attribute: AttributeId, ty: TypeId) -> Value {
        self.once(Some(attribute), ty, |importer, value| {
            let small = importer.tree.integer(attribute).filter(|number| (0..10_000).contains(number));
            importer.tree.values[value].name = small.map(|number| importer.tree.name(format!("c{number}").as_bytes()));
            let mut constant = Operation::new(Definition::of(Kind::Constant), 0);
            constant.set("value", attribute);
            constant
        })
    }

    pub(super) fn truth(&mut self, truth: bool) -> Value {
        let ty = self.tree.types.add(Type::Bool);
        let attribute = self.tree.attributes.add(Attribute::Number { bits: truth.into(), ty });
        self.constant_value(attribute, ty)
    }

    pub(super) fn undefined(&mut self, ty: TypeId) -> Value {
        self.once(None, ty, |_, _| Operation::new(Definition::of(Kind::Undef), 0))
    }

    fn once(
        &mut self,
        attribute: Option<AttributeId>,
        ty: TypeId,
        make: impl FnOnce(&mut Self, Value) -> Operation,
    ) -> Value {
        if let Some(&known) = self.function.constants.get(&(attribute, ty)) {
            return known;
        }
        let value = self.tree.value(ty);
        let operation = make(self, value);
        self.function.constants.insert((attribute, ty), value);
        self.at_start(operation, value)
    }

    pub(super) fn at_start(&mut self, mut operation: Operation, result: Value) -> Value {
        operation.results.push(result);
        self.function.prologue.push(self.tree.add(operation));
        result
    }

    fn global_value(&mut self, id: u32, definition: Instruction<'m>) -> Result<Value> {
        if definition.is(Op::Function) {
            let pointee = self.ty(definition.operands()[1])?;
            let ty = self.tree.types.add(Type::Pointer { pointee, class: StorageClass::Function as u32, stride: None });
            return Ok(self.reference(Kind::AddressOf, "variable", id, ty));
        }
        let ty = self.result_type(definition)?;
        if definition.offset() > self.first_function() && !definition.is(Op::ExtInst) {
            return Err(refusal(definition, "this is used outside its function"));
        }
        Ok(match (definition.op(), definition.operands()) {
            (Some(Op::Undef), _) => self.undefined(ty),
            (Some(Op::Variable), _) => self.reference(Kind::AddressOf, "variable", id, ty),
            (_, &[function]) if self.is_typed_function_pointer(definition) => {
                self.reference(Kind::FunctionPointer, "fn", function, ty)
            }
            (Some(Op::ConstantCompositeReplicateEXT), _) if let Some(part) = self.replicated(definition, ty)? => {
                let (mut operation, value) = (Operation::new(Definition::of(Kind::Replicate), 0), self.tree.value(ty));
                operation.set("value", part);
                self.at_start(operation, value)
            }
            (Some(Op::SpecConstantOp), _) if let Some(value) = self.wrapped(id, definition, ty)? => value,
            _ => match self.constant(id)? {
                symbol if matches!(self.tree.attributes[symbol], Attribute::Symbol(_)) => {
                    self.reference(Kind::ReferenceOf, "spec_const", id, ty)
                }
                constant => self.constant_value(constant, ty),
            },
        })
    }

    fn reference(&mut self, kind: Kind, property: &'static str, id: u32, ty: TypeId) -> Value {
        let (mut operation, value) = (Operation::new(Definition::of(kind), 0), self.tree.value(ty));
        self.set_symbol(&mut operation, property, id);
        self.tree.values[value].name = Some(self.symbol(id));
        self.at_start(operation, value)
    }

    /// `spirv.SpecConstantOperation`, for which MLIR 22 writes neither literals nor decorations.
    fn wrapped(&mut self, id: u32, definition: Instruction<'m>, ty: TypeId) -> Result<Option<Value>> {
        let is_simple = definition.used_ids().count() + 1 == definition.operands().len()
            && self.decorations.on((id, None)).next().is_none();
        if !is_simple || self.function.wrapped_depth == MAX_WRAPPED_DEPTH || !self.spend(definition.words().len()) {
            return Ok(None);
        }
        self.function.wrapped_depth += 1;
        let inner = self.by_row(definition)?;
        self.function.wrapped_depth -= 1;
        let Some(mut inner) = inner else { return Ok(None) };
        inner.results.push(self.tree.value(ty));
        let Ok([inner]) = <[Operation; 1]>::try_from(self.with_casts(inner)) else { return Ok(None) };
        let (mut outer, value) = (Operation::new(Definition::of(Kind::SpecOperation), 0), self.tree.value(ty));
        let operations = vec![self.tree.add(inner)];
        outer.region.push(self.tree.blocks.push(Block { operations, ..Block::default() }));
        Ok(Some(self.at_start(outer, value)))
    }

    /// Returns whether the allowance has lasted.
    pub(super) fn spend(&mut self, amount: usize) -> bool {
        self.allowance = self.allowance.saturating_sub(amount);
        self.allowance > 0
    }

    fn first_function(&self) -> usize {
        self.globals.first_key_value().map_or(self.function.span.start, |(&offset, _)| offset)
    }
}
