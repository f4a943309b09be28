//! From an instruction to its text. Listings can be long, so this avoids `fmt`.

use std::fmt::{self, Display};

use crate::isa::{File, Instruction, MAX_LENGTH, Modifiers, Operand, Registers, Slot, Width, sixty_fourths};

/// What a listing has for bytes that are no instruction.
pub const UNKNOWN: &str = "<disassembly failed>";

const MNEMONIC_COLUMNS: usize = 16;
const LOWER_HEX: &[u8; 16] = b"0123456789abcdef";
const UPPER_HEX: &[u8; 16] = b"0123456789ABCDEF";

/// Text that grows at its end.
#[derive(Default)]
pub(crate) struct Text(pub Vec<u8>);

impl Text {
    #[inline]
    pub(crate) fn put(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    /// Adds blanks until the text has this length, if it is shorter.
    #[inline]
    pub(crate) fn pad_to(&mut self, length: usize) {
        match length.saturating_sub(self.0.len()) {
            blanks @ 0..=16 => self.put_first(&[b' '; 16], blanks),
            _ => self.0.resize(length, b' '),
        }
    }

    /// An offset as it starts a row.
    #[inline]
    pub(crate) fn offset(&mut self, offset: usize) {
        let digits = hex_digits(offset as u64);
        self.pad_to(self.0.len() + 4usize.saturating_sub(digits));
        self.hex(offset as u64, LOWER_HEX);
    }

    #[inline]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        let mut digits = [0; 2 * MAX_LENGTH];
        for piece in bytes.chunks(MAX_LENGTH) {
            for (pair, &byte) in digits.as_chunks_mut().0.iter_mut().zip(piece) {
                *pair = [LOWER_HEX[usize::from(byte >> 4)], LOWER_HEX[usize::from(byte & 15)]];
            }
            self.put_first(&digits, 2 * piece.len());
        }
    }

    /// A copy of a fixed size needs no call, and what is too much is cut off again.
    #[inline]
    fn put_first<const N: usize>(&mut self, text: &[u8; N], length: usize) {
        let end = self.0.len() + length;
        self.0.extend_from_slice(text);
        self.0.truncate(end);
    }

    /// The mnemonic, padded to its column.
    #[inline]
    pub(crate) fn mnemonic(&mut self, instruction: Instruction) {
        let start = self.0.len();
        self.put(instruction.form().mnemonic);
        if instruction.saturates() {
            self.put(".sat");
        }
        self.pad_to(start + MNEMONIC_COLUMNS);
    }

    /// Without the instruction's own offset, a branch target is relative.
    #[inline]
    pub(crate) fn operands(&mut self, instruction: Instruction, offset: Option<usize>) {
        let start = self.0.len();
        for slot in instruction.form().slots {
            let operand = slot.printed_operand(instruction.bits());
            if matches!(operand, Operand::Omitted) {
                continue;
            }
            if self.0.len() > start {
                self.put(", ");
            }
            self.operand(operand, slot, offset);
        }
    }

    /// An instruction with single blanks.
    fn compact(instruction: Instruction, offset: Option<usize>) -> String {
        let mut text = Self::default();
        text.mnemonic(instruction);
        text.0.truncate(text.0.trim_ascii_end().len());
        text.put(" ");
        text.operands(instruction, offset);
        String::from_utf8_lossy(text.0.trim_ascii_end()).into_owned()
    }

    #[inline]
    fn operand(&mut self, operand: Operand, slot: &Slot, offset: Option<usize>) {
        match operand {
            Operand::Registers(registers) => self.registers(registers),
            Operand::Integer(number) if slot.kind.is_binary => {
                self.put("0b");
                self.0.extend((0..slot.width()).rev().map(|bit| b'0' + (number >> bit & 1) as u8));
            }
            Operand::Integer(number) => self.prefixed(if number < 0 { "-" } else { "" }, number.unsigned_abs() as u32),
            Operand::Float(float, modifiers) => {
                self.float(float);
                self.modifiers(modifiers);
            }
            Operand::Word(word) => self.put(word),
            Operand::Shift(amount) => self.prefixed("lsl ", amount.into()),
            Operand::BitMask(bits) => {
                self.put("mask 0x");
                self.hex((1 << bits) - 1, UPPER_HEX);
            }
            Operand::Offset(distance) => self.target(distance, offset),
            Operand::Special(number) => {
                self.prefixed("sr", number.into());
                if let Some(name) = special_name(number) {
                    self.put(" (");
                    self.put(name);
                    self.put(")");
                }
            }
            Operand::State(file, number) => self.prefixed(file.prefix(), number.into()),
            Operand::DepthAndOffset(first) => {
                self.registers(Registers::new(File::General, Width::Word, first.into(), 1));
                self.put("_");
                self.registers(Registers::new(File::General, Width::Half, u16::from(first) + 2, 1));
            }
            Operand::Absent => self.put("None"),
            Operand::Omitted => {}
        }
    }

    fn target(&mut self, distance: i32, offset: Option<usize>) {
        let Some(offset) = offset else {
            return self.prefixed(if distance < 0 { "pc-" } else { "pc+" }, distance.unsigned_abs());
        };
        // Python puts the sign of a negative number behind the prefix.
        let target = offset as i64 + i64::from(distance);
        self.put(if target < 0 { "0x-" } else { "0x" });
        self.hex(target.unsigned_abs(), UPPER_HEX);
    }

    #[inline]
    fn registers(&mut self, registers: Registers) {
        for index in 0..registers.count {
            let half = registers.nth(index.into()).first;
            if index > 0 {
                self.0.push(b'_');
            }
            self.0.push(if registers.file == File::General { b'r' } else { b'u' });
            self.decimal(u32::from(half / 2));
            if registers.width == Width::Half {
                self.0.push(b"lh"[usize::from(half % 2)]);
            }
        }
        self.modifiers(registers.modifiers);
    }

    #[inline]
    fn modifiers(&mut self, modifiers: Modifiers) {
        if modifiers == Modifiers::NONE {
            return;
        }
        for (modifier, name) in Modifiers::NAMES {
            if modifiers.has(modifier) {
                self.0.push(b'.');
                self.put(name);
            }
        }
    }

    fn float(&mut self, float: u8) {
        const MILLION: u32 = 1_000_000;
        let magnitude = sixty_fourths(float);
        self.prefixed(if float & 0x80 == 0 { "" } else { "-" }, magnitude / 64);
        self.0.push(b'.');
        let mut millionths = magnitude % 64 * (MILLION / 64);
        loop {
            self.0.push(b'0' + (millionths * 10 / MILLION) as u8);
            millionths = millionths * 10 % MILLION;
            if millionths == 0 {
                break;
            }
        }
    }

    #[inline]
    fn prefixed(&mut self, prefix: &str, number: u32) {
        self.put(prefix);
        self.decimal(number);
    }

    #[inline]
    fn decimal(&mut self, number: u32) {
        let digit = |number: u32| b'0' + (number % 10) as u8;
        match number {
            0..10 => self.0.push(digit(number)),
            10..100 => self.0.extend_from_slice(&[digit(number / 10), digit(number)]),
            100..1000 => self.0.extend_from_slice(&[digit(number / 100), digit(number / 10), digit(number)]),
            _ => self.0.extend((0..=number.ilog10()).rev().map(|place| digit(number / 10u32.pow(place)))),
        }
    }

    #[inline]
    fn hex(&mut self, number: u64, alphabet: &[u8; 16]) {
        self.0.extend((0..hex_digits(number)).rev().map(|place| alphabet[(number >> (4 * place)) as usize & 15]));
    }
}

#[inline]
fn hex_digits(number: u64) -> usize {
    (number | 1).ilog2() as usize / 4 + 1
}

fn special_name(number: u8) -> Option<&'static str> {
    Some(match number {
        0 => "threadgroup_position_in_grid.x",
        1 => "threadgroup_position_in_grid.y",
        2 => "threadgroup_position_in_grid.z",
        4 => "threads_per_threadgroup.x",
        5 => "threads_per_threadgroup.y",
        6 => "threads_per_threadgroup.z",
        8 => "dispatch_threads_per_threadgroup.x",
        9 => "dispatch_threads_per_threadgroup.y",
        10 => "dispatch_threads_per_threadgroup.z",
        20 => "core_index",
        21 => "vm_slot",
        48 => "thread_position_in_threadgroup.x",
        49 => "thread_position_in_threadgroup.y",
        50 => "thread_position_in_threadgroup.z",
        51 => "thread_index_in_threadgroup",
        52 => "thread_index_in_simdgroup",
        53 => "simdgroup_index_in_threadgroup",
        56 => "active_thread_index_in_quadgroup",
        58 => "active_thread_index_in_simdgroup",
        60 => "internal_coverage_mask",
        62 => "backfacing",
        63 => "is_active_thread",
        80 => "thread_position_in_grid.x",
        81 => "thread_position_in_grid.y",
        82 => "thread_position_in_grid.z",
        124 => "input_sample_mask",
        144 => "opfifo_cmd",
        146 => "opfifo_data_l",
        147 => "opfifo_data_h",
        _ => return None,
    })
}

impl Instruction {
    /// With single blanks, as a listing has it at this offset.
    pub fn text_at(self, offset: usize) -> String {
        Text::compact(self, Some(offset))
    }
}

/// With single blanks, and a branch target relative to the instruction, as in `call pc-6`.
impl Display for Instruction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&Text::compact(*self, None))
    }
}

impl Display for Registers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Text::default();
        text.registers(*self);
        formatter.write_str(&String::from_utf8_lossy(&text.0))
    }
}
