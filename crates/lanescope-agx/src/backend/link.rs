//! Encodes the functions of a program, one behind another, and names them.

use cranelift_entity::SecondaryMap;
use lanescope_ir::{Error, FunctionId, Origin, Program};
use rustc_hash::FxHashSet;

use super::emit::{Item, Listing};
use crate::code::{ALIGNMENT, Role, TRAP};
use crate::isa::{Instruction, Opcode, Operand};
use crate::kernel::CodeOrigin;

pub(super) struct Linked {
    pub bytes: Vec<u8>,
    pub symbols: Vec<(usize, Role)>,
    pub starts: SecondaryMap<FunctionId, u32>,
    pub origins: Vec<CodeOrigin>,
}

pub(super) fn link(program: &Program, listings: &[(FunctionId, Listing)]) -> Result<Linked, Error> {
    let mut linked =
        Linked { bytes: Vec::new(), symbols: Vec::new(), starts: SecondaryMap::new(), origins: Vec::new() };
    // No function may have the address that a null pointer has.
    let is_pointer =
        |item: &Item| matches!(item, Item::Address(..) | Item::Machine { opcode: Opcode::CallRegister, .. });
    if listings.iter().flat_map(|(_, listing)| &listing.items).any(|(item, _)| is_pointer(item)) {
        linked.bytes.extend(TRAP);
    }
    let (mut names, mut references) = (FxHashSet::default(), Vec::new());
    for (id, listing) in listings {
        while !linked.bytes.len().is_multiple_of(ALIGNMENT) {
            linked.bytes.extend(TRAP);
        }
        let role = if *id == program.entry { Role::Entry } else { Role::Helper(symbol(program, *id, &mut names)) };
        linked.symbols.push((linked.bytes.len(), role));
        linked.starts[*id] = linked.bytes.len() as u32;

        let (mut labels, mut jumps, mut last_origin) = (vec![0; listing.labels], Vec::new(), None);
        for entry @ &(ref item, origin) in &listing.items {
            let offset = linked.bytes.len() as u32;
            match *item {
                Item::Label(label) => {
                    labels[label.0] = offset;
                    continue;
                }
                Item::Skip(label) | Item::Repeat(label) => jumps.push((entry, offset, label)),
                Item::Call(callee) | Item::Address(_, callee) => references.push((entry, offset, callee)),
                _ => {}
            }
            if last_origin.replace(origin) != Some(origin) {
                linked.note_origin(program, origin);
            }
            linked.bytes.extend(encode(program, entry, offset, 0)?.bytes());
        }
        jumps
            .into_iter()
            .try_for_each(|(entry, offset, label)| linked.patch(program, entry, offset, labels[label.0]))?;
    }
    for (entry, offset, callee) in references {
        linked.patch(program, entry, offset, linked.starts[callee])?;
    }
    Ok(linked)
}

impl Linked {
    /// The length of an instruction does not depend on the address in it.
    fn patch(&mut self, program: &Program, entry: &(Item, Origin), offset: u32, target: u32) -> Result<(), Error> {
        let bytes = encode(program, entry, offset, target)?.bytes();
        self.bytes[offset as usize..].iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
        Ok(())
    }

    fn note_origin(&mut self, program: &Program, origin: Origin) {
        let locations = if origin == Origin::default() { Vec::new() } else { program.locations(origin).collect() };
        if self.origins.last().is_none_or(|last| last.locations != locations) {
            self.origins.push(CodeOrigin { offset: self.bytes.len() as u32, locations });
        }
    }
}

fn encode(program: &Program, (item, origin): &(Item, Origin), offset: u32, target: u32) -> Result<Instruction, Error> {
    let relative = |opcode| Item::machine(opcode, &[Operand::Offset(target.wrapping_sub(offset) as i32)]);
    let resolved = match *item {
        Item::Skip(_) => &relative(Opcode::JmpExecNone),
        Item::Repeat(_) => &relative(Opcode::JmpExecAny),
        Item::Call(_) => &relative(Opcode::Call),
        Item::Address(register, _) => {
            &Item::machine(Opcode::MovImm32, &[Operand::Registers(register), Operand::Integer(target.into())])
        }
        _ => item,
    };
    let encoded = if let Item::Machine { opcode, saturates, operands } = resolved {
        Instruction::encode(*opcode, operands)
            .ok()
            .and_then(|plain| if *saturates { plain.saturated() } else { Some(plain) })
    } else {
        None
    };
    encoded.ok_or_else(|| {
        program.error_at(*origin, format!("the back end made an instruction that has no encoding: {resolved:?}"))
    })
}

/// Apple puts `l_` before a function's mangled name. A name from GLSL has its parameters behind a parenthesis.
fn symbol(program: &Program, id: FunctionId, taken: &mut FxHashSet<String>) -> String {
    let name =
        program.functions[id].name.as_deref().and_then(|name| name.split('(').next()).filter(|name| !name.is_empty());
    let name = name.unwrap_or("function").replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "_");
    let mut symbol = format!("l_{name}");
    while !taken.insert(symbol.clone()) {
        symbol = format!("{symbol}_{}", id.as_u32());
    }
    symbol
}
