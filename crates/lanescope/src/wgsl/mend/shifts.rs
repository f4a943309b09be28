//! WGSL shifts by the amount modulo the width. SPIR-V leaves a larger amount undefined, and naga passes it on.

use std::collections::BTreeMap;

use lanescope_spirv::spec::Op;
use lanescope_spirv::{Instruction, Module};

use super::{Words, definition};

/// The type of a shift's amount, and the largest amount.
type Mask = (u32, u32);

pub(super) fn wrap_amounts(module: &Module) -> Words {
    let mut out = Words::like(module);
    let mut masks: BTreeMap<Mask, u32> =
        module.instructions().filter_map(|instruction| Some((mask(module, instruction)?, 0))).collect();
    let first_function = module.instructions().position(|instruction| instruction.op() == Some(Op::Function));
    for (index, instruction) in module.instructions().enumerate() {
        if Some(index) == first_function {
            for (&(ty, largest), id) in &mut masks {
                *id = constant(module, ty, largest, &mut out);
            }
        }
        match mask(module, instruction) {
            Some(mask) => {
                let wrapped = out.compute(Op::BitwiseAnd, mask.0, &[instruction.operands()[1], masks[&mask]]);
                out.push_changed(instruction, |words| words[3] = wrapped);
            }
            None => out.keep(instruction),
        }
    }
    out
}

/// `None` unless the instruction is a shift that may go too far. WGSL's own amounts all have 32 bits.
fn mask(module: &Module, shift: Instruction) -> Option<Mask> {
    if !matches!(shift.op()?, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic) {
        return None;
    }
    let (amount, bits) = (*shift.operands().get(1)?, width(module, shift.result_type()?)?);
    let ty = module.definition(amount)?.result_type()?;
    (width(module, ty)? == 32 && !is_below(module, amount, bits)).then_some((ty, bits - 1))
}

fn width(module: &Module, ty: u32) -> Option<u32> {
    match definition(module, ty)? {
        (Op::TypeVector, &[component, _]) => width(module, component),
        (_, operands) => operands.first().copied(),
    }
}

fn is_below(module: &Module, id: u32, end: u32) -> bool {
    match definition(module, id) {
        Some((Op::Constant, &[value])) => value < end,
        Some((Op::ConstantComposite, components)) => components.iter().all(|&id| is_below(module, id, end)),
        _ => false,
    }
}

fn constant(module: &Module, ty: u32, value: u32, out: &mut Words) -> u32 {
    let Some((Op::TypeVector, &[component, count])) = definition(module, ty) else {
        return out.compute(Op::Constant, ty, &[value]);
    };
    let scalar = out.compute(Op::Constant, component, &[value]);
    out.compute(Op::ConstantComposite, ty, &vec![scalar; count as usize])
}
