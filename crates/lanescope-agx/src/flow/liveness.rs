//! Which registers a lane still needs at each row.

use std::ops::BitOr;

use super::body::Body;
use super::effects::{Effect, Kind};
use super::signatures::Signatures;
use crate::isa::File;
use crate::register_set::RegisterSet;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Needs {
    pub values: RegisterSet,
    /// The first half of each value that becomes the base of an access to device memory.
    pub addresses: RegisterSet,
}

impl Needs {
    pub(super) fn without(self, registers: RegisterSet) -> Self {
        Self { values: self.values & !registers, addresses: self.addresses & !registers }
    }
}

impl BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { values: self.values | other.values, addresses: self.addresses | other.addresses }
    }
}

/// Shows each row's index with what is needed before and after it, and gives what is needed at the entry.
pub(super) fn visit(body: &Body, signatures: &Signatures, mut visitor: impl FnMut(usize, Needs, Needs)) -> Needs {
    let returned = signatures.returned_by(body.start);
    let through = |index: usize, entering: &[Needs], visitor: &mut dyn FnMut(usize, Needs, Needs)| {
        let block = &body.blocks[index];
        let leaving = block.successors.iter().fold(Needs::default(), |all, &next| all | entering[next]);
        block.rows.clone().rev().fold(leaving, |after, row| {
            let before = needs_before(&body.effects[row], after, signatures, returned);
            visitor(row, before, after);
            before
        })
    };

    let count = body.blocks.len();
    let mut predecessors = vec![Vec::new(); count];
    for (index, block) in body.blocks.iter().enumerate() {
        block.successors.iter().for_each(|&next| predecessors[next].push(index));
    }
    let (mut entering, mut is_open) = (vec![Needs::default(); count], vec![true; count]);
    let mut open: Vec<_> = (0..count).collect();
    while let Some(index) = open.pop() {
        is_open[index] = false;
        let needs = through(index, &entering, &mut |_, _, _| {});
        if std::mem::replace(&mut entering[index], needs) != needs {
            open.extend(predecessors[index].iter().filter(|&&block| !std::mem::replace(&mut is_open[block], true)));
        }
    }
    for index in 0..count {
        through(index, &entering, &mut visitor);
    }
    entering.first().copied().unwrap_or_default()
}

fn needs_before(effect: &Effect, after: Needs, signatures: &Signatures, returned: RegisterSet) -> Needs {
    let mut needs = after.without(effect.writes);
    match effect.kind {
        Kind::Call { target, prepared } => {
            let callee = signatures.of_callee(target, prepared);
            needs = needs.without(callee.overwritten) | callee.arguments;
        }
        Kind::Return => needs.values = returned,
        _ => {}
    }
    needs.values = needs.values | effect.reads;
    if let Some(base) = effect.address(after.addresses).filter(|base| base.file == File::General) {
        needs.addresses = needs.addresses | RegisterSet::span(base.first, base.first + 1);
    }
    needs
}
