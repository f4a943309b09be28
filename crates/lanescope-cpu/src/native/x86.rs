//! Encodes the x86-64 instructions that native code uses.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::opcodes::{Opcode, Scalar};

/// The bytes of a vector register, and the lanes of 32 bits that it holds.
pub(super) const VECTOR_BYTES: i32 = 32;
pub(crate) const VECTOR_LANES: usize = 8;

pub(super) type Words = [u32; VECTOR_LANES];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Gpr(pub u8);

pub(super) const RAX: Gpr = Gpr(0);
pub(super) const RCX: Gpr = Gpr(1);
pub(super) const RDX: Gpr = Gpr(2);
pub(super) const RSI: Gpr = Gpr(6);
pub(super) const RDI: Gpr = Gpr(7);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Ymm(pub u8);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u32);
entity_impl!(Label);

/// The operand that may be in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Register(u8),
    /// The index comes with its scale.
    Memory {
        base: Gpr,
        index: Option<(Gpr, u8)>,
        offset: i32,
    },
    Constant(Label),
}

impl From<Gpr> for Operand {
    fn from(register: Gpr) -> Self {
        Self::Register(register.0)
    }
}

impl From<Ymm> for Operand {
    fn from(register: Ymm) -> Self {
        Self::Register(register.0)
    }
}

pub(super) fn at(base: Gpr, offset: i32) -> Operand {
    Operand::Memory { base, index: None, offset }
}

pub(super) fn indexed(base: Gpr, index: Gpr, scale: u8, offset: i32) -> Operand {
    Operand::Memory { base, index: Some((index, scale)), offset }
}

#[derive(Clone, Copy)]
pub(super) enum Condition {
    NotBelow = 3,
    Zero = 4,
    NotZero = 5,
}

/// Code that seldom runs lies apart, so that the rest has no jumps to take.
#[derive(Clone, Copy, Default)]
enum Section {
    #[default]
    Hot,
    Cold,
    Constants,
}

/// A distance of 32 bits, from the end of its instruction.
struct Fixup {
    section: Section,
    at: usize,
    end: usize,
    target: Label,
}

#[derive(Default)]
pub(super) struct Assembler {
    sections: [Vec<u8>; 3],
    current: Section,
    labels: PrimaryMap<Label, (Section, usize)>,
    fixups: Vec<Fixup>,
    constants: FxHashMap<Words, Label>,
}

impl Assembler {
    pub(super) const CACHE_LINE: usize = 64;
    const TRAP: u8 = 0xcc;

    fn code(&mut self) -> &mut Vec<u8> {
        &mut self.sections[self.current as usize]
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.code().extend_from_slice(bytes);
    }

    /// Starts a function, and gives its offset in the finished code.
    pub(super) fn function(&mut self) -> usize {
        let start = self.code().len().next_multiple_of(Self::CACHE_LINE);
        self.code().resize(start, Self::TRAP);
        start
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push((Section::Hot, 0))
    }

    pub(super) fn bind(&mut self, label: Label) {
        self.labels[label] = (self.current, self.code().len());
    }

    /// Writes code out of line, from `start` on.
    pub(super) fn cold(&mut self, start: Label, write: impl FnOnce(&mut Self)) {
        self.current = Section::Cold;
        self.bind(start);
        write(self);
        self.current = Section::Hot;
    }

    pub(super) fn constant(&mut self, words: Words) -> Operand {
        let pool = &mut self.sections[Section::Constants as usize];
        Operand::Constant(*self.constants.entry(words).or_insert_with(|| {
            let label = self.labels.push((Section::Constants, pool.len()));
            pool.extend(words.iter().flat_map(|word| word.to_le_bytes()));
            label
        }))
    }

    fn distance(&mut self, target: Label, bytes_after: usize) {
        let at = self.code().len();
        self.fixups.push(Fixup { section: self.current, at, end: at + 4 + bytes_after, target });
        self.bytes(&[0; 4]);
    }

    pub(super) fn jump(&mut self, target: Label) {
        self.bytes(&[0xe9]);
        self.distance(target, 0);
    }

    pub(super) fn jump_if(&mut self, condition: Condition, target: Label) {
        self.bytes(&[0x0f, 0x80 | condition as u8]);
        self.distance(target, 0);
    }

    /// An instruction in the VEX form. `source` is 0 if it has none, and the immediate counts only if it has one.
    pub(super) fn vex(&mut self, opcode: Opcode, register: u8, source: u8, operand: impl Into<Operand>, immediate: u8) {
        let operand = operand.into();
        let high_bits = !high_bits(register, operand) << 5;
        let last = (!source & 15) << 3 | u8::from(opcode.is_long) << 2 | opcode.prefix;
        if high_bits & 0x60 == 0x60 && opcode.map == 1 && !opcode.is_wide {
            self.bytes(&[0xc5, high_bits & 0x80 | last, opcode.byte]);
        } else {
            self.bytes(&[0xc4, high_bits | opcode.map, u8::from(opcode.is_wide) << 7 | last, opcode.byte]);
        }
        self.operands(register, operand, &[immediate][..opcode.has_immediate.into()]);
    }

    pub(super) fn unary(&mut self, opcode: Opcode, register: Ymm, operand: impl Into<Operand>) {
        self.vex(opcode, register.0, 0, operand, 0);
    }

    pub(super) fn binary(&mut self, opcode: Opcode, result: Ymm, first: Ymm, second: impl Into<Operand>) {
        self.vex(opcode, result.0, first.0, second, 0);
    }

    pub(super) fn scalar(&mut self, opcode: Scalar, register: Gpr, operand: impl Into<Operand>) {
        self.legacy(opcode, register.0, operand.into(), &[]);
    }

    /// An instruction whose opcode takes the place of a register.
    pub(super) fn with_immediate(&mut self, (opcode, digit): (Scalar, u8), operand: impl Into<Operand>, bytes: &[u8]) {
        self.legacy(opcode, digit, operand.into(), bytes);
    }

    fn legacy(&mut self, opcode: Scalar, register: u8, operand: Operand, immediate: &[u8]) {
        self.code().extend(opcode.prefix);
        let extension = u8::from(opcode.is_wide) << 3 | high_bits(register, operand);
        if extension != 0 {
            self.bytes(&[0x40 | extension]);
        }
        self.bytes(opcode.bytes);
        self.operands(register, operand, immediate);
    }

    fn operands(&mut self, register: u8, operand: Operand, immediate: &[u8]) {
        const HAS_INDEX: u8 = 4;
        const RELATIVE: u8 = 5;
        let register = (register & 7) << 3;
        match operand {
            Operand::Register(other) => self.bytes(&[0xc0 | register | other & 7]),
            Operand::Constant(label) => {
                self.bytes(&[register | RELATIVE]);
                self.distance(label, immediate.len());
            }
            Operand::Memory { base, index, offset } => {
                debug_assert!(base.0 & 7 != HAS_INDEX, "such a base needs another form");
                let (mode, length) = if i8::try_from(offset).is_ok() { (0x40, 1) } else { (0x80, 4) };
                match index {
                    None => self.bytes(&[mode | register | base.0 & 7]),
                    Some((index, scale)) => self.bytes(&[
                        mode | register | HAS_INDEX,
                        (scale.ilog2() as u8) << 6 | (index.0 & 7) << 3 | base.0 & 7,
                    ]),
                }
                self.bytes(&offset.to_le_bytes()[..length]);
            }
        }
        self.bytes(immediate);
    }

    pub(super) fn finish(self) -> Vec<u8> {
        let mut code = Vec::new();
        let starts = self.sections.map(|section| {
            code.resize(code.len().next_multiple_of(Self::CACHE_LINE), Self::TRAP);
            code.extend(&section);
            code.len() - section.len()
        });
        for Fixup { section, at, end, target } in self.fixups {
            let (start, (home, offset)) = (starts[section as usize], self.labels[target]);
            let distance = (starts[home as usize] + offset).wrapping_sub(start + end) as u32;
            code[start + at..][..4].copy_from_slice(&distance.to_le_bytes());
        }
        code
    }
}

/// The fourth bits of the register, the index and the base, in that order.
fn high_bits(register: u8, operand: Operand) -> u8 {
    let (index, base) = match operand {
        Operand::Register(other) => (0, other),
        Operand::Memory { base, index, .. } => (index.map_or(0, |(index, _)| index.0), base.0),
        Operand::Constant(_) => (0, 0),
    };
    register >> 3 << 2 | index >> 3 << 1 | base >> 3
}
