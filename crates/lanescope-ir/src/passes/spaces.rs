//! Where an access plainly leads into one variable, takes its space from that variable instead of the pointer's type.

use crate::derivation::{Derivation, Derivations};
use crate::interface::{Passing, Place};
use crate::op::{Op, Space};
use crate::program::{FunctionId, Program, Storage};

pub fn refine_spaces(program: &mut Program, id: FunctionId) {
    let function = &program.functions[id];
    let derivations = Derivations::new(function);
    let mut refined = Vec::new();
    for value in function.instructions().filter(|&value| function.nodes[value].op.space().is_some()) {
        let node = &function.nodes[value];
        let Derivation { root, offset } = derivations.of(node.args[0]);
        if let Some((space, constant_bytes)) = describe(program, function.nodes[root].op) {
            let last = constant_bytes as i64 - i64::from(node.ty.bytes());
            refined.push((value, space, offset.is_some_and(|offset| (0..=last).contains(&offset))));
        }
    }
    for (value, space, invariant) in refined {
        match &mut program.functions[id].nodes[value].op {
            Op::Load(access) => (access.space, access.invariant) = (space, invariant),
            Op::Store(access) => access.space = space,
            Op::Atomic(_, declared, _) => *declared = space,
            _ => {}
        }
    }
}

/// The space of a variable, and how many of its bytes are sure to exist and never to change.
fn describe(program: &Program, root: Op) -> Option<(Space, u64)> {
    let global = match root {
        Op::Slot(_) => return Some((Space::Private, 0)),
        Op::Global(global) | Op::Element(global) => &program.globals[global],
        _ => return None,
    };
    Some(match &global.storage {
        Storage::Private => (Space::Private, 0),
        Storage::Shared { .. } => (Space::Shared, 0),
        Storage::Static(image) => (Space::Device, if image.constant { global.variable.size } else { 0 }),
        Storage::Resource(index) => match program.interface.resources[*index].place {
            Place::Argument { passing: Passing::Local, .. } | Place::Threadgroup { .. } => (Space::Shared, 0),
            Place::PushConstants { size } | Place::Argument { passing: Passing::Value { size, .. }, .. } => {
                (Space::Device, size.into())
            }
            _ => (Space::Device, 0),
        },
    })
}
