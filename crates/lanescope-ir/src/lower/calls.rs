//! Direct and indirect calls, and the imports that a runner is expected to supply.

use lanescope_spirv::Intrinsic;
use lanescope_spirv::spec::Op as Spv;

use super::index::Inst;
use super::shapes::{Kind, ShapeId};
use super::{Handled, Lowerer, Result};
use crate::op::{Access, Scope, Shuffle, Space};
use crate::program::{FunctionId, Signature};
use crate::{Error, Op, Type, Value};

impl Lowerer<'_> {
    /// The IR's id for a function of the module, which will be lowered.
    pub(super) fn function_id(&mut self, id: u32) -> Result<FunctionId> {
        let function =
            *self.reach.function_ids.get(&id).ok_or_else(|| Error::new(format!("%{id} is not a function")))?;
        self.mention(function)?;
        Ok(function)
    }

    pub(super) fn mention(&mut self, function: FunctionId) -> Result<()> {
        let declared = self.reach.functions[function];
        if declared.blocks.is_empty() {
            let name = self.index.linkage_name(declared.head.id).unwrap_or(format!("%{}", declared.head.id));
            return Err(Error::new(format!("the function `{name}` is imported: link the module that defines it")));
        }
        if self.mentioned.insert(function) {
            self.pending.push(function);
        }
        Ok(())
    }

    pub(super) fn call(&mut self, inst: &Inst) -> Result<Handled> {
        let results = match inst.op {
            Spv::FunctionCall => {
                let callee = inst.word(0)?;
                let is_import =
                    self.reach.function_ids.get(&callee).is_some_and(|&id| self.reach.functions[id].blocks.is_empty());
                let name = self.index.linkage_name(callee).filter(|_| is_import).unwrap_or_default();
                match Intrinsic::imported_as(&name) {
                    Some(Intrinsic::InvokeSimd) => self.invoke_simd(&inst.from(1))?,
                    Some(Intrinsic::Genx) => self.genx(&name, &inst.from(1))?,
                    None => {
                        let (callee, args) = (self.function_id(callee)?, self.concatenated(&inst.from(1))?);
                        self.emit_call(Op::Call(callee), &args, &self.shapes.types(self.shapes.of(inst.ty)?)?)
                    }
                }
            }
            Spv::FunctionPointerCallINTEL => {
                let (pointer, args) = (self.scalar(inst, 0)?, self.concatenated(&inst.from(1))?);
                self.call_pointer(pointer, &args, self.shapes.of(inst.ty)?)?
            }
            _ => return Ok(Handled::No),
        };
        self.define(inst, results)?;
        Ok(Handled::Yes)
    }

    pub(super) fn emit_call(&self, op: Op, args: &[Value], results: &[Type]) -> Vec<Value> {
        let call = self.b.emit(op, Type::Void, args);
        (0..).zip(results).map(|(index, &ty)| self.b.emit(Op::Result(index), ty, &[call])).collect()
    }

    fn call_pointer(&mut self, pointer: Value, args: &[Value], result: ShapeId) -> Result<Vec<Value>> {
        let signature =
            Signature { params: args.iter().map(|&arg| self.b.ty(arg)).collect(), results: self.shapes.types(result)? };
        let id = self.program.signatures.push(signature);
        Ok(self.emit_call(Op::CallIndirect(id), &[&[pointer], args].concat(), &self.program.signatures[id].results))
    }

    /// Calls a function that is written for a whole subgroup. The first active lane runs it for all.
    fn invoke_simd(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let callee = self.operand(inst.word(0)?)?;
        let function_type = self.pointee(&callee).unwrap_or(callee.shape);
        let Kind::Function { result, params } = self.shapes[function_type].kind.clone() else {
            return Err(Error::new("the first argument of invoke_simd must be a function, or a pointer to one"));
        };
        let lanes = self.program.interface.subgroup_size as usize;
        let mismatch = |what: &str| {
            Error::new(format!("invoke_simd's {what} is neither uniform nor a vector of {lanes}, the subgroup size"))
        };
        if params.len() + 1 != inst.words.len() {
            return Err(Error::new(format!("invoke_simd's callee takes {} arguments", params.len())));
        }
        let mut args = Vec::new();
        for (number, &param) in params.iter().enumerate() {
            match (&self.scalars(inst, number + 1)?[..], self.shapes[param].scalars as usize) {
                (same, length) if same.len() == length => args.extend(same.iter().map(|&value| self.first(value))),
                (&[own], length) if length == lanes => {
                    args.extend(
                        (0..lanes).map(|lane| self.shuffle(Shuffle::Index, own, self.b.int(Type::I32, lane as u64))),
                    );
                }
                _ => return Err(mismatch(&format!("argument {}", number + 1))),
            }
        }
        // The callee acts for every lane, so what any of them does is ordered with it.
        self.b.emit(Op::Barrier(Scope::Subgroup), Type::Void, &[]);
        let pointer = self.scalar(inst, 0).map(|pointer| self.first(pointer))?;
        let results = self.when(self.elect(), |this| this.call_pointer(pointer, &args, result))?;
        self.b.emit(Op::Barrier(Scope::Subgroup), Type::Void, &[]);
        let results: Vec<_> = results.into_iter().map(|value| self.first(value)).collect();
        match self.result_length(inst)? {
            length if length == results.len() => Ok(results),
            1 if results.len() == lanes => Ok(vec![self.pick(&results, self.lane())]),
            _ => Err(mismatch("result")),
        }
    }

    /// The block loads and stores of Intel's vector compiler. They take an address as an integer.
    fn genx(&mut self, name: &str, inst: &Inst) -> Result<Vec<Value>> {
        let is_load = name.starts_with("llvm.genx.svm.block.ld.");
        if !is_load && !name.starts_with("llvm.genx.svm.block.st.") {
            return Err(Error::unsupported(format!("the intrinsic `{name}`")));
        }
        let address = self.scalar(inst, 0).map(|address| self.b.bitcast(address, Type::Ptr))?;
        if is_load {
            return self.load(address, self.shapes.of(inst.ty)?, Access::plain(Space::Generic));
        }
        let data = self.operand(inst.word(1)?)?;
        self.store(address, data.shape, &data.scalars, Access::plain(Space::Generic))?;
        Ok(Vec::new())
    }
}
