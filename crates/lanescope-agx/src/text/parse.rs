//! From the text of one instruction to its shortest encoding.

use std::collections::BTreeSet;
use std::str::FromStr;

use smallvec::SmallVec;

use super::operands::{integer, operand};
use crate::isa::{Form, Instruction, Misfit, Opcode, Operand, Slot};

/// No instruction has more.
const MOST_OPERANDS: usize = 16;

pub(crate) enum Parsed<'t> {
    Whole(Instruction),
    /// Its bytes depend on where it and its target come to lie.
    Branch(Opcode, Target<'t>),
}

#[derive(Clone, Copy)]
pub(crate) enum Target<'t> {
    /// An offset, as a listing's rows count them.
    Absolute(i64),
    Relative(i64),
    Label(&'t str),
}

/// A cause, and the part of the text that it is about.
pub(crate) struct TextError<'t> {
    pub place: &'t str,
    pub message: String,
    pub hint: String,
}

impl<'t> TextError<'t> {
    pub(crate) fn new(place: &'t str, message: impl Into<String>) -> Self {
        Self { place, message: message.into(), hint: String::new() }
    }
}

/// A mnemonic may have several rows, which differ in their operands.
fn forms(mnemonic: &str) -> impl Iterator<Item = &'static Form> {
    let (name, saturates) = mnemonic.strip_suffix(".sat").map_or((mnemonic, false), |name| (name, true));
    Form::all().iter().filter(move |form| form.mnemonic == name && (form.can_saturate || !saturates))
}

pub(crate) fn is_mnemonic(word: &str) -> bool {
    forms(word).next().is_some()
}

/// The text must have no blanks at its ends.
pub(crate) fn parse(text: &str) -> Result<Parsed<'_>, TextError<'_>> {
    let (mnemonic, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    let mut tokens: SmallVec<[&str; MOST_OPERANDS + 1]> = SmallVec::new();
    let mut operands: SmallVec<[Operand; MOST_OPERANDS + 1]> = SmallVec::new();
    for token in rest.split(',').map(str::trim).filter(|_| !rest.is_empty()) {
        // A truth table looks like a decimal number.
        let is_truth_table = tokens.is_empty() && mnemonic.starts_with("bitop");
        let operand = if is_truth_table { Operand::Word(token) } else { operand(token) };
        if operand != Operand::Omitted && tokens.len() <= MOST_OPERANDS {
            tokens.push(token);
            operands.push(operand);
        }
    }

    if let ("mov_imm", [Operand::Registers(register), Operand::Integer(number), ..]) = (mnemonic, &mut operands[..]) {
        // A negative number stands for its bits.
        let values = 1 << (16 * register.width as u32);
        *number += if (-values / 2..0).contains(number) { values } else { 0 };
    }

    let mut closest: Option<Misfit> = None;
    for form in forms(mnemonic) {
        if let (true, &[token]) = (form.is_branch(), &tokens[..])
            && let Some(target) = target(token)
        {
            return Ok(Parsed::Branch(form.opcode, target));
        }
        match Instruction::encode(form.opcode, &operands) {
            Ok(instruction) => {
                let saturated = instruction.saturated().filter(|_| mnemonic != form.mnemonic);
                return Ok(Parsed::Whole(saturated.unwrap_or(instruction)));
            }
            Err(misfit) => closest = closest.filter(|closest| closest.operand > misfit.operand).or(Some(misfit)),
        }
    }
    let Some(Misfit { operand: index, slot }) = closest else { return Err(unknown_mnemonic(mnemonic)) };
    Err(match (tokens.get(index), slot) {
        (Some(token), Some(slot)) => misplaced(mnemonic, token, operands[index], slot),
        (Some(token), None) => TextError::new(token, format!("`{mnemonic}` takes no further operand")),
        (None, Some(slot)) => TextError::new(text, format!("`{mnemonic}` needs another operand: {}", wanted(slot))),
        (None, None) => TextError::new(text, "these operands give the bytes of an instruction of another length"),
    })
}

/// `0x1A`, `pc-6`, `pc+name` or `name`. What has the shape of another operand is no label.
fn target(text: &str) -> Option<Target<'_>> {
    let is_name = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
    match text.strip_prefix("pc").map(str::trim_start).and_then(|rest| rest.split_at_checked(1)) {
        Some(("-", distance)) => Some(Target::Relative(integer(distance.trim_start())?.checked_neg()?)),
        Some(("+", distance)) => {
            let distance = distance.trim_start();
            integer(distance).map(Target::Relative).or_else(|| is_name(distance).then_some(Target::Label(distance)))
        }
        _ => match operand(text) {
            Operand::Integer(offset) => Some(Target::Absolute(offset)),
            Operand::Word(name) if is_name(name) => Some(Target::Label(name)),
            _ => None,
        },
    }
}

fn misplaced<'t>(mnemonic: &str, token: &'t str, operand: Operand, slot: &Slot) -> TextError<'t> {
    let shown = shortened(token);
    let message = if token.is_empty() {
        format!("an operand is missing here; `{mnemonic}` takes {}", wanted(slot))
    } else if slot.takes(operand) {
        format!("`{shown}` does not agree with the operands before it")
    } else {
        format!("`{mnemonic}` cannot take `{shown}` here; it takes {}", wanted(slot))
    };
    let hint = if slot.takes(operand) { slot.kind.wanted.to_owned() } else { hint(token, operand, slot) };
    TextError { place: token, message, hint }
}

fn hint(token: &str, operand: Operand, slot: &Slot) -> String {
    let as_float = format!("{token}.0");
    let starts_like_register =
        token.strip_prefix(['r', 'u']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    match operand {
        Operand::Integer(_) if slot.takes(super::operands::operand(&as_float)) => format!("write `{as_float}`"),
        Operand::Word(_) if starts_like_register => {
            "there are r0 to r127 and u0 to u255, and a run has no gaps".to_owned()
        }
        Operand::Word(_) if token.parse::<f64>().is_ok() => {
            "an 8-bit float is a multiple of 1/64 up to 31, with five significant bits".to_owned()
        }
        Operand::Word(word) => suggestion(word, slot.kind.names().filter(|name| slot.takes(Operand::Word(name)))),
        _ => String::new(),
    }
}

fn wanted(slot: &Slot) -> String {
    let mut names: Vec<&str> = Vec::new();
    for name in slot.kind.names() {
        if !names.contains(&name) && slot.takes(Operand::Word(name)) {
            names.push(name);
        }
    }
    match slot.kind.wanted {
        "" if names.is_empty() => format!("a number from 0 to {}", (1u64 << slot.width()) - 1),
        "" => format!("one of {}", names.join(", ")),
        wanted => wanted.to_owned(),
    }
}

fn unknown_mnemonic(mnemonic: &str) -> TextError<'_> {
    if let Some(plain) = mnemonic.strip_suffix(".sat").filter(|plain| is_mnemonic(plain)) {
        return TextError::new(mnemonic, format!("`{plain}` has no `.sat`"));
    }
    let hint = suggestion(mnemonic, Form::all().iter().map(|form| form.mnemonic));
    TextError { place: mnemonic, message: format!("unknown instruction `{}`", shortened(mnemonic)), hint }
}

fn suggestion(word: &str, known: impl Iterator<Item = &'static str>) -> String {
    let word = shortened(word).to_lowercase();
    let known: BTreeSet<_> = known.collect();
    let with_width = known.get(format!("{word}32").as_str()).copied();
    let nearest = with_width.or_else(|| lanescope_source::nearest_within(word.len().div_ceil(4), &word, known));
    nearest.map_or(String::new(), |name| format!("did you mean `{name}`?"))
}

fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}

/// A branch target must be relative, as in `call pc-6`.
impl FromStr for Instruction {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match parse(text.trim()).map_err(|error| error.message)? {
            Parsed::Whole(instruction) => Ok(instruction),
            Parsed::Branch(opcode, Target::Relative(distance)) => Self::branch(opcode, distance),
            Parsed::Branch(..) => Err("a branch on its own needs a target such as `pc+6`".to_owned()),
        }
    }
}

impl Instruction {
    pub(crate) fn branch(opcode: Opcode, distance: i64) -> Result<Self, String> {
        let offset = i32::try_from(distance).ok();
        offset.and_then(|offset| Self::encode(opcode, &[Operand::Offset(offset)]).ok()).ok_or_else(|| {
            format!(
                "`{}` takes {}, and this one is {distance} away",
                opcode.form().mnemonic,
                wanted(&opcode.form().slots[0])
            )
        })
    }
}
