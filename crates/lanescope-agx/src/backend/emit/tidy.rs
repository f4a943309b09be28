//! Drops the jumps that skip too little, and joins neighbours that one instruction can do.

use super::{Item, Listing};
use crate::isa::{Opcode, Registers};

/// Running so many instructions with no lane active is cheaper than a jump that is seldom taken.
const MOST_IDLE: u64 = 6;

/// The test of a loop runs in every round, and its body runs idle only once.
const MOST_IDLE_IN_LOOP: u64 = 64;

/// What one push or pop can count.
const MOST_LEVELS: u32 = 3;

pub(super) fn tidy(listing: &mut Listing) {
    drop_short_skips(listing);
    let mut is_target = vec![false; listing.labels];
    for (item, _) in &listing.items {
        if let Item::Skip(label) | Item::Repeat(label) = item {
            is_target[label.0] = true;
        }
    }
    listing.items.retain(|(item, _)| !matches!(item, Item::Label(label) if !is_target[label.0]));
    listing.items.dedup_by(|(next, _), (last, _)| absorbs(last, next));
}

/// What it costs to come by an item with no lane active.
fn idle_cost(item: &Item) -> u64 {
    const MUCH: u64 = MOST_IDLE + 1;
    match item {
        Item::Label(_) | Item::Skip(_) => 0,
        // The hardware may count an idle SIMD group as having arrived.
        Item::Machine { opcode: Opcode::ThreadgroupBarrier, .. } => MOST_IDLE_IN_LOOP + 1,
        Item::Machine { opcode: Opcode::DeviceLoad | Opcode::Atomic | Opcode::MemoryBarrier, .. } => MUCH,
        _ => 1,
    }
}

fn drop_short_skips(listing: &mut Listing) {
    // For each label, the cost of all before it, and whether a loop ends there.
    let mut labels = vec![(0, false); listing.labels];
    let (mut cost, mut ends_loop) = (0, false);
    for (item, _) in &listing.items {
        if let Item::Label(label) = item {
            labels[label.0] = (cost, ends_loop);
        }
        (cost, ends_loop) = (cost + idle_cost(item), matches!(item, Item::Repeat(_)));
    }
    let mut cost = 0;
    listing.items.retain(|(item, _)| {
        cost += idle_cost(item);
        let Item::Skip(label) = item else { return true };
        let (until, ends_loop) = labels[label.0];
        until - cost > if ends_loop { MOST_IDLE_IN_LOOP } else { MOST_IDLE }
    });
}

/// Makes `last` do the work of `next` too, if it can.
fn absorbs(last: &mut Item, next: &Item) -> bool {
    match (last, next) {
        (Item::Push(levels), Item::Push(more)) | (Item::Pop(levels), Item::Pop(more))
            if *levels + more <= MOST_LEVELS =>
        {
            *levels += more;
            true
        }
        (
            Item::Stack { is_load, registers, offset },
            &Item::Stack { is_load: same, registers: more, offset: behind },
        ) => {
            let following = Registers { count: 1, ..registers.nth(registers.count.into()) };
            let joins = *is_load == same
                && registers.count < 4
                && more == following
                && behind == *offset + 2 * registers.halves().len() as u32;
            registers.count += u8::from(joins);
            joins
        }
        _ => false,
    }
}
