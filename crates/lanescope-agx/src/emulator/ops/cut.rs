//! From steps to operations.

use rustc_hash::FxHashMap;

use super::compare::Comparison;
use super::{Effect, Kind, Op, OpId, Ops, Reading, STAGES};
use crate::emulator::float::SIGN;
use crate::emulator::formats::Format;
use crate::emulator::row::Part;
use crate::emulator::step::{
    Access, Bitfield, Condition, Function, NOWHERE, Nesting, Operation, Source, Space, Step, StepId, Sum,
};
use crate::isa::{File, Modifiers, Registers};

/// Each SIMD group has a copy of them. Further ones are staged.
const MAX_CONSTANTS: usize = 256;

struct Cutter {
    ops: Ops,
    constant_rows: FxHashMap<(Source, Reading), u16>,
    /// The uniform halves that some step stores, and that therefore are no constants.
    is_stored: [bool; File::Uniform.halves()],
    step: StepId,
}

impl Ops {
    /// With `check`, the checker looks at each step first.
    pub(in crate::emulator) fn new(steps: &[Step], registers: usize, check: bool) -> Self {
        let ops = Self { list: Vec::new(), firsts: Vec::new(), registers, constants: Vec::new() };
        let mut cutter = Cutter { ops, constant_rows: FxHashMap::default(), is_stored: [false; _], step: 0 };
        for stored in steps.iter().filter_map(Step::stored_uniforms) {
            cutter.is_stored[stored.halves()].fill(true);
        }
        for (id, step) in (0..).zip(steps) {
            let first = cutter.ops.list.len();
            cutter.ops.firsts.push(first as OpId);
            cutter.step = id;
            if check {
                cutter.push(cutter.op(Kind::Check));
            }
            cutter.cut(step);
            if step.next != id + 1 {
                cutter.push(Op { number: step.next, ..cutter.op(Kind::Jump) });
            }
            cutter.ops.list[first].cost = step.cost;
        }
        cutter.link()
    }
}

impl Cutter {
    /// Until now, the targets have been steps.
    fn link(mut self) -> Ops {
        for index in 0..self.ops.list.len() {
            let op = self.ops.list[index];
            if matches!(op.kind, Kind::Jump | Kind::JumpIfAny | Kind::JumpIfNone) {
                self.ops.list[index].number = if op.number == NOWHERE {
                    self.push(Op { kind: Kind::LeaveCode, cost: 0, ..op });
                    self.ops.list.len() as OpId - 1
                } else {
                    self.ops.firsts[op.number as usize]
                };
            }
        }
        self.ops
    }

    fn cut(&mut self, step: &Step) {
        let [a, b, c, _] = step.sources;
        let op = match (step.operation, a, c) {
            (Operation::Move, Source::Constant(number), _) => Op { number, ..self.writing(Kind::Constant, step) },
            (Operation::Move, ..) => self.reading(Kind::Move, step, &[a]),
            (Operation::Add(sum @ Sum { saturation: None, .. }), ..) if step.destination.count == 1 => {
                let kind = if sum.factor == 1 { Kind::Add } else { Kind::AddShifted };
                self.sum(if sum.factor < 0 { Kind::SubtractShifted } else { kind }, step, sum.factor, 1)
            }
            (Operation::MultiplyAdd(sum @ Sum { saturation: None, .. }), ..) if step.destination.count == 1 => {
                self.sum(if sum.factor < 0 { Kind::MultiplySubtract } else { Kind::MultiplyAdd }, step, sum.factor, 2)
            }
            (Operation::MultiplyAdd(Sum { saturation: None, .. }), _, Source::Constant(0))
                if !a.has(Modifiers::SIGN_EXTEND) && !b.has(Modifiers::SIGN_EXTEND) =>
            {
                self.reading(Kind::WideProduct, step, &[a, b])
            }
            (Operation::Bitfield(kind, number), _, Source::Constant(amount @ ..32)) => {
                let kind = match kind {
                    Bitfield::Insert => Kind::Insert,
                    Bitfield::ExtractLow => Kind::ExtractLow,
                    Bitfield::ExtractFromPair => Kind::ExtractFromPair,
                    Bitfield::ShiftLeftHigh | Bitfield::ShiftRightHigh => return self.push(self.op(Kind::Long)),
                };
                Op { number, amount: amount as u8, ..self.reading(kind, step, &[a, b]) }
            }
            (Operation::Logic(table), ..) => {
                let kind = match table {
                    0b1000 => Kind::And,
                    0b1110 => Kind::Or,
                    0b0110 => Kind::Xor,
                    _ => Kind::Logic,
                };
                Op { number: table.into(), ..self.reading(kind, step, &[a, b]) }
            }
            (Operation::Float { function, saturates }, ..) => self.float(step, function, saturates),
            (Operation::Select(condition), ..) => {
                let (mut op, is_inverted) = self.comparison(step, condition);
                for (place, source) in [(2, 2 + usize::from(is_inverted)), (3, 3 - usize::from(is_inverted))] {
                    op.sources[place] = self.operand(&op, source, step.sources[source], Reading::Unsigned);
                }
                op
            }
            (Operation::Nest { change, condition, levels }, ..) => {
                let (op, is_inverted) = self.comparison(step, condition);
                Op {
                    kind: if matches!(change, Nesting::Pop) { Kind::Pop } else { op.kind },
                    effect: Effect::Nest(change),
                    amount: levels,
                    number: if is_inverted { 0 } else { u32::MAX },
                    ..op
                }
            }
            (Operation::JumpIfAny(number), ..) => Op { number, ..self.op(Kind::JumpIfAny) },
            (Operation::JumpIfNone(number), ..) => Op { number, ..self.op(Kind::JumpIfNone) },
            (Operation::Call(_) | Operation::CallRegister | Operation::Return, ..) => self.op(Kind::Transfer),
            // Loads complete at once. Only the checker knows that they would not.
            (Operation::Wait(_), ..) => self.op(Kind::Nothing),
            (Operation::Load(access) | Operation::Store(access), ..) => {
                self.word_access(step, access).unwrap_or(self.op(Kind::Long))
            }
            _ => self.op(Kind::Long),
        };
        self.push(op);
    }

    /// The source at `last` is the one that is multiplied by the factor.
    fn sum(&mut self, kind: Kind, step: &Step, factor: i8, last: usize) -> Op {
        let mut sources = step.sources;
        if factor == 0 {
            sources[last] = Source::Constant(0);
        }
        Op { amount: factor.trailing_zeros() as u8, ..self.reading(kind, step, &sources[..=last]) }
    }

    fn float(&mut self, step: &Step, function: Function, saturates: bool) -> Op {
        let (kind, count) = match function {
            Function::Add => (Kind::FloatAdd, 2),
            Function::Multiply => (Kind::FloatMultiply, 2),
            Function::MultiplyAdd => (Kind::FloatMultiplyAdd, 3),
            Function::HalfMultiplyAdd | Function::Unary(_) => return self.op(Kind::Long),
        };
        let mut op = self.writing(kind, step);
        for (index, &source) in step.sources[..count].iter().enumerate() {
            op.sources[index] = match (kind, index, own(source)) {
                (Kind::FloatAdd, 1, Some((row, Part::Whole)))
                    if source.has(Modifiers::NEGATE) && !source.has(Modifiers::ABSOLUTE) =>
                {
                    op.kind = Kind::FloatSubtract;
                    row
                }
                _ => self.row(index, source, Reading::Float),
            };
        }
        if !saturates && op.part == Part::Whole {
            return op;
        }
        self.push(Op { destination: self.stage(0), part: Part::Whole, ..op });
        Op { sources: [self.stage(0); 4], number: saturates.into(), ..self.op(Kind::FinishFloat) }
    }

    fn word_access(&mut self, step: &Step, access: Access) -> Option<Op> {
        let is_load = matches!(step.operation, Operation::Load(_));
        let values = if is_load { step.destination } else { step.sources[2].registers()? };
        if access.format != Format::I32 || !matches!(access.mask, 1 | 3 | 7 | 15) || access.is_coherent {
            return None;
        }
        let (base, stride) = (step.sources[0].registers(), u32::from(access.stride));
        let (kinds, row, amount, number) = match (access.space, base, step.sources[1]) {
            (Space::Device, Some(base @ Registers { file: File::Uniform, .. }), index) => {
                let row = self.row(1, index, Reading::Unsigned);
                ([Kind::StoreDevice, Kind::LoadDevice], row, stride.ilog2() - 2, base.first.into())
            }
            (Space::Threadgroup, _, Source::Constant(index)) => {
                let (row, below) = match own(step.sources[0]) {
                    Some((row, part)) => (row, if part == Part::High { 16 } else { 0 }),
                    None => (self.row(0, step.sources[0], Reading::Unsigned), 0),
                };
                ([Kind::StoreThreadgroup, Kind::LoadThreadgroup], row, below, index.wrapping_mul(stride))
            }
            (Space::Stack, _, offset) => {
                ([Kind::StoreStack, Kind::LoadStack], self.row(1, offset, Reading::Unsigned), 0, 0)
            }
            _ => return None,
        };
        let (sources, op) = ([row, access.mask.count_ones() as u16, 0, 0], self.op(kinds[usize::from(is_load)]));
        Some(Op { destination: values.first / 2, sources, amount: amount as u8, number, ..op })
    }

    /// Also gives whether the condition holds where the comparison does not.
    fn comparison(&mut self, step: &Step, condition: Condition) -> (Op, bool) {
        let Some(Comparison { kind, reading, swaps, inverts }) = Comparison::of(condition) else {
            return (self.op(Kind::Push), false);
        };
        let mut op = self.writing(kind, step);
        for index in 0..2 {
            op.sources[index ^ usize::from(swaps)] = self.row(index, step.sources[index], reading);
        }
        (op, inverts)
    }

    fn op(&self, kind: Kind) -> Op {
        let (part, effect, step) = (Part::Whole, Effect::Select, self.step);
        Op { kind, cost: 0, amount: 0, part, effect, destination: 0, sources: [0; 4], number: 0, step }
    }

    fn writing(&self, kind: Kind, step: &Step) -> Op {
        Op { destination: step.destination.first / 2, part: Part::of(step.destination), ..self.op(kind) }
    }

    /// For the first sources of the step, which are integers.
    fn reading(&mut self, kind: Kind, step: &Step, sources: &[Source]) -> Op {
        let mut op = self.writing(kind, step);
        for (index, &source) in sources.iter().enumerate() {
            let reading = if source.has(Modifiers::SIGN_EXTEND) { Reading::Signed } else { Reading::Unsigned };
            op.sources[index] = self.operand(&op, index, source, reading);
        }
        op
    }

    /// Where the result is a half and no bit moves down, a low half needs no stage.
    fn operand(&mut self, op: &Op, index: usize, source: Source, reading: Reading) -> u16 {
        let sees_only_low_bits = op.part != Part::Whole && !matches!(op.kind, Kind::ExtractLow | Kind::ExtractFromPair);
        match own(source) {
            Some((row, Part::Low)) if sees_only_low_bits => row,
            _ => self.row(index, source, reading),
        }
    }

    fn push(&mut self, op: Op) {
        self.ops.list.push(op);
    }

    fn stage(&self, index: usize) -> u16 {
        (self.ops.registers + index) as u16
    }

    /// The row that will hold a source. It is the one at `index` in the step, unless it is a constant.
    fn row(&mut self, index: usize, source: Source, reading: Reading) -> u16 {
        if let Some(row) = self.constant_row(source, reading) {
            return row;
        }
        let mut op = Op { destination: self.stage(index), number: index as u32, ..self.op(Kind::StageUnsigned) };
        op.sources[0] = own(source).map_or(0, |(row, _)| row);
        op.kind = match (own(source).map(|(_, part)| part), reading) {
            (Some(Part::Whole), Reading::Float) if source.has(Modifiers::ABSOLUTE | Modifiers::NEGATE) => {
                op.number = if source.has(Modifiers::ABSOLUTE) { SIGN } else { 0 };
                op.amount = source.has(Modifiers::NEGATE).into();
                Kind::StageSign
            }
            (Some(Part::Whole), _) => return op.sources[0],
            (Some(Part::Low), Reading::Unsigned) => Kind::StageLow,
            (Some(Part::High), Reading::Unsigned) => Kind::StageHigh,
            (_, Reading::Unsigned) => Kind::StageUnsigned,
            (_, Reading::Signed) => Kind::StageSigned,
            (_, Reading::Float) => Kind::StageFloat,
        };
        self.push(op);
        op.destination
    }

    fn constant_row(&mut self, source: Source, reading: Reading) -> Option<u16> {
        let may_change = |registers: Registers| {
            registers.file == File::General || self.is_stored[registers.nth(0).halves()].contains(&true)
        };
        if source.registers().is_some_and(may_change) {
            return None;
        }
        if let Some(&row) = self.constant_rows.get(&(source, reading)) {
            return Some(row);
        }
        // A sum may put 0 in the place of a source, and then no stage could find it.
        if self.ops.constants.len() >= MAX_CONSTANTS && source != Source::Constant(0) {
            return None;
        }
        let row = self.stage(STAGES + self.ops.constants.len());
        self.ops.constants.push((source, reading));
        self.constant_rows.insert((source, reading), row);
        Some(row)
    }
}

/// Where a source is, if it is a lane's own register.
fn own(source: Source) -> Option<(u16, Part)> {
    let registers = source.registers().filter(|registers| registers.file == File::General)?;
    Some((registers.first / 2, Part::of(registers)))
}
