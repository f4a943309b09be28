//! From the text of one operand to what it means, whichever instruction it is in.

use crate::isa::{File, Modifiers, Operand, Registers, StateFile, Width, float_value};

/// What is none of the other things is a word, which only some slots take.
pub(super) fn operand(text: &str) -> Operand<'_> {
    let after = |keyword: &str| integer(text.strip_prefix(keyword)?.trim_start());
    let byte = |number: i64| u8::try_from(number).ok();
    let known = match text.as_bytes().first() {
        Some(b'r' | b'u' | b'$') => registers(text).map(Operand::Registers).or_else(|| depth_and_offset(text)),
        Some(b'0'..=b'9' | b'-' | b'+' | b'.') => integer(text).map(Operand::Integer).or_else(|| float(text)),
        Some(b'l') => after("lsl").and_then(byte).map(|by| if by == 0 { Operand::Omitted } else { Operand::Shift(by) }),
        Some(b'm') => after("mask").and_then(bit_mask),
        _ if text == "None" => Some(Operand::Absent),
        _ => special(text).or_else(|| state(text)),
    };
    known.unwrap_or(Operand::Word(text))
}

/// Whether the text is an operand by its shape alone.
pub(crate) fn is_operand(text: &str) -> bool {
    !matches!(operand(text), Operand::Word(_))
}

/// Decimal, `0x` or `0b`. applegpu prints the sign of a hexadecimal number behind the prefix.
pub(super) fn integer(text: &str) -> Option<i64> {
    let (negative, unsigned) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let (digits, radix) = match unsigned.get(..2) {
        Some("0x" | "0X") => (&unsigned[2..], 16),
        Some("0b") => (&unsigned[2..], 2),
        _ => (unsigned, 10),
    };
    let number = i64::from_str_radix(digits, radix).ok()?;
    if negative { (number >= 0).then(|| -number) } else { Some(number) }
}

/// A run such as `r2_r3.discard`, or `$r1` for `r1.cache`.
pub(crate) fn registers(text: &str) -> Option<Registers> {
    let (text, hint) = text.strip_prefix('$').map_or((text, Modifiers::NONE), |rest| (rest, Modifiers::CACHE));
    let (names, modifiers) = without_modifiers(text);
    let mut names = names.split('_');
    let mut run = register(names.next()?)?;
    for name in names {
        if register(name)? != run.nth(run.count.into()) {
            return None;
        }
        run.count = run.count.checked_add(1)?;
    }
    run.can_be_spelled().then_some(Registers { modifiers: modifiers | hint, ..run })
}

fn register(name: &str) -> Option<Registers> {
    let (file, rest) = name
        .strip_prefix('r')
        .map(|rest| (File::General, rest))
        .or_else(|| Some((File::Uniform, name.strip_prefix('u')?)))?;
    let (digits, width, high) = match rest.as_bytes().last()? {
        half @ (b'l' | b'h') => (&rest[..rest.len() - 1], Width::Half, *half == b'h'),
        _ => (rest, Width::Word, false),
    };
    let number = decimal(digits).filter(|&number| number <= 256)?;
    Some(Registers::new(file, width, 2 * number + u16::from(high), 1))
}

fn decimal(digits: &str) -> Option<u16> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

fn without_modifiers(mut text: &str) -> (&str, Modifiers) {
    let mut modifiers = Modifiers::NONE;
    while let Some((rest, last)) = text.rsplit_once('.')
        && let Some(&(modifier, _)) = Modifiers::NAMES.iter().find(|(_, name)| *name == last)
    {
        (text, modifiers) = (rest, modifiers | modifier);
    }
    (text, modifiers)
}

fn depth_and_offset(text: &str) -> Option<Operand<'static>> {
    let (depth, offset) = text.split_once('_')?;
    let first = u8::try_from(register(offset)?.first.checked_sub(2)?).ok()?;
    let wanted = (
        Registers::new(File::General, Width::Word, u16::from(first) & !1, 1),
        Registers::new(File::General, Width::Half, u16::from(first) + 2, 1),
    );
    ((register(depth)?, register(offset)?) == wanted).then_some(Operand::DepthAndOffset(first))
}

fn float(text: &str) -> Option<Operand<'static>> {
    let (number, modifiers) = without_modifiers(text);
    let number: f64 = number.parse().ok()?;
    let magnitude = (0..0x80).find(|&bits| f64::from(float_value(bits)) == number.abs())?;
    Some(Operand::Float(magnitude | u8::from(number.is_sign_negative()) << 7, modifiers))
}

fn bit_mask(mask: i64) -> Option<Operand<'static>> {
    let mask = u32::try_from(mask).ok().filter(|&mask| mask != 0 && mask & mask.wrapping_add(1) == 0)?;
    Some(if mask == u32::MAX { Operand::Omitted } else { Operand::BitMask(mask.count_ones() as u8) })
}

/// The name in brackets behind the number is a comment.
fn special(text: &str) -> Option<Operand<'static>> {
    let text =
        text.strip_suffix(')').and_then(|text| text.split_once('(')).map_or(text, |(number, _)| number.trim_end());
    Some(Operand::Special(decimal(text.strip_prefix("sr")?)?.try_into().ok()?))
}

fn state(text: &str) -> Option<Operand<'static>> {
    let numbered =
        |file: StateFile| Some(Operand::State(file, decimal(text.strip_prefix(file.prefix())?)?.try_into().ok()?));
    StateFile::ALL.into_iter().find_map(numbered)
}
