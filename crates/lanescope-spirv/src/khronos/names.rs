//! Friendly names for ids.
//!
//! An id is named by its first `OpName`, else by a `BuiltIn` decoration, else by its type or value, else by its number.
//! Names go to whoever asks first; later claims get `_0`, `_1` and so on.

use bumpalo::Bump;
use foldhash::{HashMap, HashMapExt};
use spirv::{Decoration, Op};

use super::ids::decimal;
use crate::grammar::Scope;
use crate::id_map::IdMap;
use crate::module::{Instruction, Module, Role};
use crate::number::{self, Format, NumberType};
use crate::output::Piece;
use crate::string;

/// Made-up names hold the names of their parts, so without a limit nested types would need quadratic memory.
const LONGEST_MADE_UP_NAME: usize = 256;

/// What stands before a name among the operands.
const LEAD: &[u8] = b" %";

#[derive(Clone, Debug)]
pub(crate) struct Names {
    /// Each name after its `LEAD`. Numbers are spelt here too, since most are printed several times.
    text: Vec<u8>,
    names: IdMap<Name>,
}

/// A part of the text, which is empty for an id that has no name yet.
#[derive(Clone, Copy, Debug, Default)]
struct Name {
    start: u32,
    length: u16,
    is_number: bool,
}

impl Names {
    /// Every id goes by its number.
    pub(crate) fn numbers() -> Self {
        Self { text: Vec::new(), names: IdMap::new(0) }
    }

    /// An `OpName` of more than `longest` bytes is passed over.
    pub(crate) fn friendly(module: &Module, longest: u16) -> Self {
        let words = module.words().len();
        let names = Self { text: Vec::with_capacity(2 * words), names: module.id_map() };
        let (spellings, next_suffix) = (&Bump::new(), HashMap::with_capacity(words / 32));
        let mut claims = Claims { names, spellings, next_suffix, digits_claimed: false };
        let mut name = Vec::new();
        for instruction in module.instructions() {
            name.clear();
            match (instruction.op(), instruction.words()) {
                (Some(Op::Name), &[_, id, ref text @ ..]) => {
                    string::append(&mut name, text);
                    claims.claim(id, &mut name, longest.into());
                }
                (Some(Op::Decorate), &[_, id, decoration, built_in]) if decoration == Decoration::BuiltIn as u32 => {
                    if let Some(text) = built_in_name(built_in) {
                        claims.claim(id, &mut text.into_bytes(), LONGEST_MADE_UP_NAME);
                    }
                }
                _ => {
                    let Some(id) = instruction.result().filter(|&id| !claims.names.has(id)) else {
                        continue;
                    };
                    if may_suggest_name(instruction) {
                        claims.names.make_up(instruction, &mut name);
                    }
                    if name.is_empty() {
                        claims.claim_number(id);
                    } else {
                        claims.claim(id, &mut name, LONGEST_MADE_UP_NAME);
                    }
                }
            }
        }
        claims.names
    }

    /// Appends the name, without `%`.
    pub(crate) fn print(&self, out: &mut Vec<u8>, id: u32) {
        match self.names.get(id) {
            Name { length: 0, .. } => number::print_decimal(out, id),
            Name { start, length, .. } => out.extend_from_slice(&self.text[start as usize..][..length.into()]),
        }
    }

    /// A blank, `%` and the name. An id that has none is spelt in `spare`.
    #[inline(always)]
    pub(super) fn as_operand<'t>(&'t self, id: u32, spare: &'t mut Vec<u8>) -> Piece<'t> {
        match self.names.get(id) {
            Name { length: 0, .. } => unnamed_operand(id, spare),
            Name { start, length, .. } => {
                Piece::start_of(&self.text[start as usize - LEAD.len()..], LEAD.len() + usize::from(length))
            }
        }
    }

    pub(crate) fn length(&self, id: u32) -> usize {
        match self.names.get(id).length {
            0 => id.max(1).ilog10() as usize + 1,
            length => length.into(),
        }
    }

    #[inline]
    fn has(&self, id: u32) -> bool {
        self.names.get(id).length > 0
    }

    #[inline(always)]
    fn add(&mut self, id: u32, is_number: bool, print: impl FnOnce(&mut Vec<u8>)) {
        self.text.extend_from_slice(LEAD);
        let start = self.text.len();
        print(&mut self.text);
        self.names.set(id, Name { start: start as u32, length: (self.text.len() - start) as u16, is_number });
    }

    /// Leaves `name` empty if the instruction suggests none.
    #[inline(never)]
    fn make_up(&self, instruction: Instruction<'_>, name: &mut Vec<u8>) {
        let (Some(op), words) = (instruction.op(), instruction.words()) else { return };
        let enumerant = |scope: Scope| scope.by_number(words[2]).map_or("", |entry| entry.name());
        let (start, ids): (&str, &[u32]) = match op {
            Op::TypeVoid => ("void", &[]),
            Op::TypeBool => ("bool", &[]),
            Op::TypeInt | Op::TypeFloat => (&number_type_name(instruction), &[]),
            Op::TypeVector => (&format!("v{}", words[3]), &words[2..3]),
            Op::TypeMatrix => (&format!("mat{}", words[3]), &words[2..3]),
            Op::TypeArray => ("_arr_", &words[2..4]),
            Op::TypeRuntimeArray => ("_runtimearr_", &words[2..3]),
            Op::TypeNodePayloadArrayAMDX => ("_payloadarr_", &words[2..3]),
            Op::TypePointer => (&format!("_ptr_{}_", enumerant(Scope::StorageClass)), &words[3..4]),
            Op::TypeUntypedPointerKHR => (&format!("_ptr_{}", enumerant(Scope::StorageClass)), &[]),
            Op::TypeStruct => (&format!("_struct_{}", words[1]), &[]),
            Op::TypePipe => (&format!("Pipe{}", enumerant(Scope::AccessQualifier)), &[]),
            Op::TypeEvent
            | Op::TypeDeviceEvent
            | Op::TypeReserveId
            | Op::TypeQueue
            | Op::TypePipeStorage
            | Op::TypeNamedBarrier => (&instruction.name()["OpType".len()..], &[]),
            Op::ConstantTrue => ("true", &[]),
            Op::ConstantFalse => ("false", &[]),
            Op::TypeOpaque => {
                name.extend(b"Opaque_".iter().copied().chain(string::bytes(&words[2..])));
                return name.resize(name.len().max("Opaque__".len()), b'_');
            }
            Op::Constant => return self.name_constant(instruction, name),
            _ => return,
        };
        name.extend_from_slice(start.as_bytes());
        for (index, &id) in ids.iter().enumerate() {
            if index > 0 {
                name.push(b'_');
            }
            self.print(name, id);
        }
    }

    fn name_constant(&self, constant: Instruction<'_>, name: &mut Vec<u8>) {
        self.print(name, constant.words()[1]);
        name.push(b'_');
        if let Some(value) = constant.parts().last()
            && let Role::Number(format) = value.role
        {
            number::print(name, format, value.words);
        }
        name.iter_mut().filter(|byte| **byte == b'-').for_each(|minus| *minus = b'n');
    }
}

struct Claims<'s> {
    names: Names,
    spellings: &'s Bump,
    /// Every name in use but the ids' own numbers, with the suffix to try next when it is claimed again.
    next_suffix: HashMap<&'s [u8], u32>,
    /// Until a name looks like a number, an id's own number is sure to be free.
    digits_claimed: bool,
}

impl Claims<'_> {
    #[inline(always)]
    fn claim_number(&mut self, id: u32) {
        if self.digits_claimed {
            self.claim(id, &mut id.to_string().into_bytes(), usize::MAX);
        } else {
            self.names.add(id, true, |text| number::print_decimal(text, id));
        }
    }

    fn claim(&mut self, id: u32, name: &mut Vec<u8>, longest: usize) {
        if self.names.has(id) {
            return;
        }
        if name.len() > longest {
            return self.claim_number(id);
        }
        name.iter_mut().filter(|byte| !byte.is_ascii_alphanumeric()).for_each(|byte| *byte = b'_');
        if name.is_empty() {
            name.push(b'_');
        }
        if let Some(number) = decimal(name).filter(|_| name[0] != b'0') {
            self.digits_claimed = true;
            if self.names.names.get(number).is_number {
                self.take(name);
            }
        }
        let stem = name.len();
        while !self.take(name) {
            name.truncate(stem);
            let suffix = self.next_suffix.get_mut(&name[..]).expect("the stem is taken");
            name.push(b'_');
            number::print_decimal(name, *suffix);
            *suffix += 1;
        }
        self.names.add(id, false, |text| text.extend_from_slice(name));
    }

    /// Tells whether the name was free.
    fn take(&mut self, name: &[u8]) -> bool {
        let count = self.next_suffix.len();
        self.next_suffix.entry(self.spellings.alloc_slice_copy(name)).or_default();
        self.next_suffix.len() > count
    }
}

#[inline(never)]
fn unnamed_operand(id: u32, text: &mut Vec<u8>) -> Piece<'_> {
    Piece::spelt(text, |text| {
        text.extend_from_slice(LEAD);
        number::print_decimal(text, id);
    })
}

/// Only types and plain constants do, and they all lie outside this run of opcodes.
#[inline]
fn may_suggest_name(instruction: Instruction<'_>) -> bool {
    !(Op::ConstantComposite as u32..Op::TypePipeStorage as u32).contains(&instruction.opcode())
}

fn number_type_name(instruction: Instruction<'_>) -> String {
    let width = instruction.words()[2];
    let format = NumberType::declared_by(instruction.words()).map_or(Format::OddFloat, |number| number.format);
    let integer =
        || [(8, "char"), (16, "short"), (32, "int"), (64, "long")].into_iter().find(|&(bits, _)| bits == width);
    let name = match format {
        Format::Signed => return integer().map_or_else(|| format!("i{width}"), |(_, name)| name.to_owned()),
        Format::Unsigned => return integer().map_or_else(|| format!("u{width}"), |(_, name)| format!("u{name}")),
        Format::OddFloat => return format!("fp{width}"),
        Format::F16 => "half",
        Format::F32 => "float",
        Format::F64 => "double",
        Format::BFloat16 => "bfloat16",
        Format::E4M3 => "fp8e4m3",
        Format::E5M2 => "fp8e5m2",
        Format::E2M3 => "fp6e2m3",
        Format::E3M2 => "fp6e3m2",
        Format::E2M1 => "fp4e2m1",
        Format::E8M0 => "fp8e8m0",
        Format::MxInt8 => "mxint8",
    };
    name.to_owned()
}

/// Only the built-ins of early SPIR-V lend their names, the graphical ones in GLSL's spelling.
fn built_in_name(number: u32) -> Option<String> {
    let name = Scope::BuiltIn.by_number(number)?.name();
    match number {
        0..=29 | 42 | 43 | 4425 => {
            let name = name.replace("Workgroup", "WorkGroup");
            Some(name.strip_suffix("Id").map_or_else(|| format!("gl_{name}"), |stem| format!("gl_{stem}ID")))
        }
        30..=41 => Some(name.to_owned()),
        4416..=4420 => Some(format!("{name}KHR")),
        _ => None,
    }
}
