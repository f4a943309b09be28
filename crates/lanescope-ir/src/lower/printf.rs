//! `debugPrintfEXT` and OpenCL's `printf`.

use lanescope_spirv::literal_string;
use lanescope_spirv::spec::Op as Spv;

use super::index::Inst;
use super::{Lowerer, Result};
use crate::interface::Target;
use crate::printf::{Argument, Dialect, Format};
use crate::probe::Purpose;
use crate::scalar::ScalarOp;
use crate::{Error, Op, Type, Value, limits};

impl Lowerer<'_> {
    pub(super) fn debug_printf(&mut self, inst: &Inst) -> Result<()> {
        let string = self.module.definition(inst.word(0)?).filter(|string| string.op() == Some(Spv::String));
        let format = string.ok_or_else(|| Error::new("the format of printf must be an OpString"))?;
        self.print(&literal_string(format.operands()).0, &inst.from(1), Dialect::Vulkan)
    }

    pub(super) fn opencl_printf(&mut self, inst: &Inst) -> Result<()> {
        let format = self.scalar(inst, 0).map(|pointer| self.constant_string(pointer))?;
        let format = format.ok_or_else(|| Error::new("the format of printf must be a string literal"))?;
        self.print(&format, &inst.from(1), Dialect::OpenCl)?;
        self.define(inst, [self.b.int(self.result_component(inst)?, 0)])
    }

    fn print(&mut self, format: &str, inst: &Inst, dialect: Dialect) -> Result<()> {
        if self.target == Target::Gpu {
            return Err(Error::new("printf is not supported in Apple GPU code: it prints only with `--on cpu`"));
        }
        let (mut arguments, mut values) = (Vec::new(), Vec::new());
        for &id in inst.words {
            let operand = self.operand(id)?;
            let ty = self.shapes.component(operand.shape)?;
            // C widens a short integer by its own sign, and not by the one that the format asks for.
            let is_widened =
                matches!(ty, Type::Bool) || dialect == Dialect::Vulkan && matches!(ty, Type::I8 | Type::I16);
            let widening = if self.shapes.is_signed(operand.shape) { ScalarOp::SConvert } else { ScalarOp::UConvert };
            let passed = |&value| if is_widened { self.b.convert(widening, value, Type::I32) } else { value };
            values.extend(operand.scalars.iter().map(|value| self.shown(passed(value), false)));
            arguments.push(Argument { ty: if is_widened { Type::I32 } else { ty }, components: operand.scalars.len() });
            if values.len() > limits::PROBE_VALUES {
                return Err(Error::new(format!("printf takes at most {} numbers", limits::PROBE_VALUES)));
            }
        }
        self.spend(format.len())?;
        let format = Format::parse(format, &arguments, dialect).map_err(Error::new)?;
        self.probe(self.b.int(Type::Bool, 1), Purpose::Print(format), &values);
        Ok(())
    }

    fn constant_string(&self, mut pointer: Value) -> Option<String> {
        let (function, mut offset) = (self.b.function(), 0i64);
        while let Some(&[base, index, scale]) = function.made_by(ScalarOp::Advance, pointer) {
            (pointer, offset) = (base, offset.checked_add(function.distance(index, scale)?)?);
        }
        let Op::Global(global) = function.nodes[pointer].op else { return None };
        self.program.string_at(global, offset)
    }
}
