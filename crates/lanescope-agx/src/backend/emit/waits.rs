//! Puts each `wait` as late as it can be: before the first instruction that names a register whose value is on its way.
//!
//! Stores count as pending too, as in Mesa. Nothing is pending at a barrier, a call, a return or a loop's jump back.

use super::{Item, Listing};
use crate::isa::{File, Opcode, Operand};
use crate::register_set::RegisterSet;

const MOST_PENDING: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Group {
    registers: RegisterSet,
    count: u32,
}

pub(super) fn insert(listing: &mut Listing) {
    let mut groups = [Group::default(); 2];
    let mut at_labels = vec![groups; listing.labels];
    // The group of the instruction before, if it has one.
    let mut next_batch = None;
    for (item, origin) in std::mem::take(&mut listing.items) {
        let mut item = item.spelled().unwrap_or(item);
        let ((named, drains), batch) = (needs(&item), next_batch.take());
        let mut wait = |groups: &mut [Group; 2], index: usize| {
            listing.items.push((Item::machine(Opcode::Wait, &[Operand::Integer(index as i64)]), origin));
            groups[index] = Group::default();
        };
        for index in 0..groups.len() {
            if groups[index].registers.meets(named) || (drains && groups[index].count > 0) {
                wait(&mut groups, index);
            }
        }
        match &mut item {
            Item::Skip(label) => at_labels[label.0] = joined(at_labels[label.0], groups),
            Item::Label(label) => groups = joined(at_labels[label.0], groups),
            Item::Machine { opcode, operands, .. } if let Some((group, result)) = slots(*opcode, operands.len()) => {
                // Loads that are issued together are needed together. Later ones must not hold them up.
                let is_busy = |index: usize| groups[index].registers != RegisterSet::EMPTY;
                let preferred = batch.unwrap_or(usize::from(is_busy(0) && !is_busy(1)));
                let index = [preferred, 1 - preferred].into_iter().find(|&index| groups[index].count < MOST_PENDING);
                let index = index.unwrap_or_else(|| {
                    wait(&mut groups, 1 - preferred);
                    1 - preferred
                });
                next_batch = Some(index);
                operands[group] = Operand::Integer(index as i64);
                let registers = result.map_or(RegisterSet::EMPTY, |result| general(operands[result]));
                groups[index] =
                    Group { registers: groups[index].registers | registers, count: groups[index].count + 1 };
            }
            _ => {}
        }
        listing.items.push((item, origin));
    }
}

fn joined(a: [Group; 2], b: [Group; 2]) -> [Group; 2] {
    [0, 1].map(|index| Group {
        registers: a[index].registers | b[index].registers,
        count: a[index].count.max(b[index].count),
    })
}

fn general(operand: Operand) -> RegisterSet {
    match operand {
        Operand::Registers(registers) if registers.file == File::General => RegisterSet::of(registers),
        _ => RegisterSet::EMPTY,
    }
}

/// The registers that an item names, and whether nothing at all may be pending there.
fn needs(item: &Item) -> (RegisterSet, bool) {
    match item {
        Item::Machine { opcode, operands, .. } => (
            operands.iter().fold(RegisterSet::EMPTY, |named, &operand| named | general(operand)),
            matches!(opcode, Opcode::CallRegister | Opcode::Ret | Opcode::MemoryBarrier | Opcode::ThreadgroupBarrier),
        ),
        Item::Address(registers, _) => (RegisterSet::of(*registers), false),
        _ => (RegisterSet::EMPTY, matches!(item, Item::Call(_) | Item::Repeat(_))),
    }
}

/// For an instruction that completes later, which of its operands are the group and the result.
fn slots(opcode: Opcode, operands: usize) -> Option<(usize, Option<usize>)> {
    Some(match opcode {
        Opcode::DeviceLoad => (0, Some(3)),
        Opcode::DeviceStore => (0, None),
        Opcode::Atomic => (1, Some(2)),
        Opcode::StackLoad => (operands - 1, Some(0)),
        Opcode::StackStore => (operands - 1, None),
        _ => return None,
    })
}
