//! Makes every operand one that its slot can encode. A constant becomes an immediate, else a uniform, else a register.

use lanescope_ir::scalar::float_value;
use lanescope_ir::{Origin, Type};
use rustc_hash::FxHashMap;

use super::arguments::Arguments;
use super::instructions;
use super::mir::{Arg, Function, Inst, Kind, Shape, Source, Temp};
use crate::isa::{self, File, Modifiers, Opcode, Operand, Registers, Slot, Width};
use crate::kernel::UNIFORM_BYTES;

/// A register with a constant is used again within so many instructions.
const REUSE_DISTANCE: usize = 16;

pub(super) fn legalize(function: &mut Function, arguments: &mut Arguments) {
    for position in 0..function.blocks.len() {
        let mut block = std::mem::take(&mut function.blocks[position]);
        let mut legalizer = Legalizer { function, arguments, body: Vec::new(), copies: FxHashMap::default() };
        let count = block.body.len();
        for (index, mut inst) in std::mem::take(&mut block.body).into_iter().enumerate() {
            if index + 1 == count {
                for arg in block.edges.iter_mut().flat_map(|edge| &mut edge.args) {
                    *arg = legalizer.placed(*arg, inst.origin);
                }
            }
            legalizer.instruction(&mut inst);
            legalizer.body.push(inst);
        }
        block.body = legalizer.body;
        function.blocks[position] = block;
    }
}

struct Legalizer<'a> {
    function: &'a mut Function,
    arguments: &'a mut Arguments,
    body: Vec<Inst>,
    /// With the index at which each was made.
    copies: FxHashMap<Source, (Temp, usize)>,
}

impl Legalizer<'_> {
    fn instruction(&mut self, inst: &mut Inst) {
        let slots = match inst.kind {
            Kind::Machine { opcode, .. } => opcode.form().slots,
            Kind::Branch(_) => &Opcode::IfIcmp.form().slots[2..],
            _ => &[],
        };
        for (index, arg) in inst.args.iter_mut().enumerate() {
            if let Arg::Read(source, modifiers) = *arg {
                let source = self.placed(source, inst.origin);
                *arg = match slots.get(index) {
                    Some(slot) => self.fit(source, modifiers, slot, inst.origin),
                    None => source.into(),
                };
            }
        }
        if matches!(inst.kind, Kind::Call(_)) {
            self.copies.clear();
        }
    }

    /// Turns an argument into its uniform, or loads it.
    fn placed(&mut self, source: Source, origin: Origin) -> Source {
        let Source::Argument(id, first, shape) = source else { return source };
        let offset = self.arguments.offset(id) + 2 * u32::from(first);
        if offset < UNIFORM_BYTES {
            return Source::Registers(shape.at(File::Uniform, (offset / 2) as u16));
        }
        let size = 2 * shape.width as u32;
        let [format, mask] = instructions::layout(size, shape.count).map(Arg::Fixed);
        let block = Source::Registers(Registers::new(File::Uniform, Width::Word, 0, 2));
        let index = Source::Constant((offset / size).into(), Shape::WORD);
        let tail = [Operand::Word("unsigned"), Operand::Omitted].map(Arg::Fixed);
        let args = [Arg::Fixed(Operand::Integer(0)), format, mask, Arg::Result, block.into(), index.into()];
        let result = self.function.temps.push(shape);
        let kind = Kind::Machine { opcode: Opcode::DeviceLoad, saturates: false };
        let mut load = Inst::new(kind, &[result], args.into_iter().chain(tail), origin);
        self.instruction(&mut load);
        self.body.push(load);
        Source::Temp(result)
    }

    fn fit(&mut self, source: Source, modifiers: Modifiers, slot: &Slot, origin: Origin) -> Arg {
        let takes = |registers| slot.takes(Operand::Registers(Registers { modifiers, ..registers }));
        let direct = match source {
            Source::Temp(_) => Some(source),
            Source::Constant(bits, shape) => {
                if let Some(immediate) = immediate(bits, shape, modifiers, slot) {
                    return Arg::Fixed(immediate);
                }
                let fits = shape.count == 1 && takes(shape.at(File::Uniform, 0));
                fits.then(|| self.arguments.constant(bits as u32, shape)).flatten().map(Source::Registers)
            }
            Source::Registers(registers) => takes(registers).then_some(source),
            Source::Argument(..) => None,
        };
        Arg::Read(direct.unwrap_or_else(|| Source::Temp(self.copy(source, origin))), modifiers)
    }

    fn copy(&mut self, source: Source, origin: Origin) -> Temp {
        match self.copies.get(&source) {
            Some(&(temp, index)) if self.body.len() - index <= REUSE_DISTANCE => temp,
            _ => {
                let temp = self.function.temps.push(self.function.shape(source));
                self.copies.insert(source, (temp, self.body.len()));
                self.body.push(Inst::copy(temp, source, origin));
                temp
            }
        }
    }
}

fn immediate(bits: u64, shape: Shape, modifiers: Modifiers, slot: &Slot) -> Option<Operand<'static>> {
    if slot.takes(Operand::Float(0, Modifiers::NONE)) {
        let value = float_value(if shape == Shape::HALF { Type::F16 } else { Type::F32 }, bits) as f32;
        let float = (0..=u8::MAX).find(|&float| isa::float_value(float).to_bits() == value.to_bits())?;
        return Some(Operand::Float(float, modifiers));
    }
    Some(Operand::Integer(i64::from(u16::try_from(bits).ok()?))).filter(|&number| slot.takes(number))
}
