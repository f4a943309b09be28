//! A function's header, and those of its operations that are no control flow.

use lanescope_spirv::Section;
use lanescope_spirv::spec::{Op, StorageClass};
use smallvec::smallvec;

use super::{Operands, Serializer};
use crate::dialect::Kind;
use crate::error::Result;
use crate::tree::{Operation, Value};

impl Serializer<'_> {
    pub(super) fn function(&mut self, function: &Operation) -> Result<()> {
        let (tree, origin) = (self.tree, self.current);
        let (name, ty) = tree.name_in(function, "sym_name").zip(tree.symbol_type(function)).expect("it is checked");
        let ((parameters, result), control) =
            tree.signature(ty).zip(tree.word_in(function, "function_control")).expect("it is checked");
        let id = self.symbol_id(name)?;
        self.name(id, name)?;
        self.decorate_result(id)?;
        self.decorate_argument(id, tree.items(function.property("res_attrs")).first())?;
        let mut header: Vec<(Op, Operands)> =
            vec![(Op::Function, smallvec![self.ty(result)?, id, control, self.ty(ty)?])];
        let arguments = function.region.first().map_or(&[][..], |&entry| &tree.blocks[entry].arguments);
        for (index, &parameter) in parameters.iter().enumerate() {
            let id = self.fresh();
            header.push((Op::FunctionParameter, smallvec![self.ty(parameter)?, id]));
            self.decorate_argument(id, tree.items(function.property("arg_attrs")).get(index))?;
            arguments.get(index).map_or(Ok(()), |&argument| self.bind(argument, id))?;
        }
        if function.region.is_empty() {
            header.push((Op::FunctionEnd, Operands::new()));
            for (op, operands) in header {
                self.imported_functions.push(origin, op as u32, &operands);
            }
            return Ok(());
        }
        self.region(function)?;
        header.iter().try_for_each(|(op, operands)| self.append_to_function(origin, *op as u32, operands))?;
        self.append_body()?;
        self.append_to_function(origin, Op::FunctionEnd as u32, &[])
    }

    /// Only a block that nothing reaches can use a value whose definition has not come out.
    #[inline]
    pub(super) fn id(&mut self, value: Value) -> Result<u32> {
        match self.ids[value] {
            0 => self.undefined(self.tree.type_of(value)),
            id => Ok(id),
        }
    }

    fn bind(&mut self, value: Value, id: u32) -> Result<()> {
        self.ids[value] = id;
        self.tree.values[value].name.filter(|_| self.lines.are_wanted()).map_or(Ok(()), |name| self.name(id, name))
    }

    pub(super) fn local(&mut self, operation: &Operation) -> Result<()> {
        let tree = self.tree;
        if let Kind::Instruction(_) | Kind::Plain(_) = operation.definition.kind {
            return self.instruction(operation);
        }
        let (result, ty) = (operation.results[0], tree.type_of(operation.results[0]));
        let property = |name| operation.property(name).expect("it is checked");
        let symbol = |name| tree.name_in(operation, name).expect("it is checked");
        self.ids[result] = match operation.definition.kind {
            Kind::Variable => return self.variable(operation),
            Kind::Constant => self.constant(property("value"), ty)?,
            Kind::Replicate => self.replicated(property("value"), ty)?,
            Kind::FunctionPointer => self.constant(property("fn"), ty)?,
            Kind::Undef => self.undefined(ty)?,
            Kind::AddressOf => self.symbol(symbol("variable"))?,
            Kind::ReferenceOf => self.symbol(symbol("spec_const"))?,
            Kind::SpecOperation => self.spec_operation(operation)?,
            _ => unreachable!("control flow is handled with the blocks"),
        };
        self.refuse_decorations()
    }

    fn instruction(&mut self, operation: &Operation) -> Result<()> {
        let (entry, mut operands) = self.operands_of(operation)?;
        let result = operation.results.first().copied();
        if entry.has_result_type() {
            let ty = match result {
                Some(result) => self.ty(self.tree.type_of(result))?,
                None => self.declare(Op::TypeVoid as u32, None, &[], None)?,
            };
            let id = self.fresh();
            operands.insert_from_slice(0, &[ty, id]);
            self.decorate_result(id)?;
            if let Some(result) = result {
                self.ids[result] = id;
            }
        } else if entry.has_result() || result.is_some() {
            return Err(self.fault("gives no value"));
        } else {
            self.refuse_decorations()?;
        }
        self.emit_local(entry.number, &operands)
    }

    fn variable(&mut self, variable: &Operation) -> Result<()> {
        let (ty, id) = (self.ty(self.tree.type_of(variable.results[0]))?, self.fresh());
        let start = variable.operands.first().map(|&start| self.id(start)).transpose()?;
        let operands: Operands = [ty, id, StorageClass::Function as u32].into_iter().chain(start).collect();
        self.count_words(operands.len())?;
        self.body.variables.push(self.current, Op::Variable as u32, &operands);
        self.decorate_result(id)?;
        self.bind(variable.results[0], id)
    }

    fn spec_operation(&mut self, outer: &Operation) -> Result<u32> {
        let inner = &self.tree.operations[self.tree.blocks[outer.region[0]].operations[0]];
        let (entry, mut operands) = self.operands_of(inner)?;
        let (ty, id) = (self.ty(self.tree.type_of(outer.results[0]))?, self.fresh());
        operands.insert_from_slice(0, &[ty, id, entry.number]);
        inner.decorations().try_for_each(|decoration| self.decorate(id, None, decoration))?;
        self.emit(Section::Globals, Op::SpecConstantOp as u32, &operands).map(|()| id)
    }
}
