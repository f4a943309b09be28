//! Takes from uniforms what is known when the dispatch starts: the size of the grid, and fixed places in constant memory.

use lanescope_ir::derivation::{Derivation, Derivations};
use lanescope_ir::function::Replacements;
use lanescope_ir::op::Builtin;
use lanescope_ir::program::{Image, Storage};
use lanescope_ir::{FunctionId, Op, Program, Value};

use crate::backend::arguments::Arguments;
use crate::kernel::Content;

pub(super) fn preload(program: &mut Program, id: FunctionId, arguments: &mut Arguments) {
    let function = &program.functions[id];
    let (derivations, uses) = (Derivations::new(function), function.use_counts());
    let mut known: Vec<(Value, Op)> = Vec::new();
    for (position, &block) in function.layout.iter().enumerate() {
        let is_certain = id == program.entry && position == 0;
        for &value in function.blocks[block].body.iter().filter(|&&value| uses[value] > 0) {
            let node = &function.nodes[value];
            let given = |id: crate::backend::arguments::ArgumentId| Op::Given(id.as_u32());
            let op = match node.op {
                Op::Builtin(Builtin::WorkgroupCount(axis)) => Some(given(arguments.id(Content::GroupCount(axis)))),
                Op::Load(access) if !access.volatile => {
                    let Derivation { root, offset } = derivations.of(node.args[0]);
                    let offset = offset.and_then(|offset| u32::try_from(offset).ok());
                    let (Op::Global(global), Some(offset)) = (function.nodes[root].op, offset) else { continue };
                    match &program.globals[global].storage {
                        Storage::Static(image) if access.invariant => {
                            bits_at(image, offset, node.ty.bytes()).map(Op::Const)
                        }
                        &Storage::Resource(index)
                            if access.invariant || program.constant_resources.contains(global) =>
                        {
                            arguments.data(index as u32, offset, node.ty.bytes() as u8, is_certain).map(given)
                        }
                        _ => None,
                    }
                }
                _ => None,
            };
            known.extend(op.map(|op| (value, op)));
        }
    }
    let function = &mut program.functions[id];
    let mut replacements = Replacements::default();
    for (value, op) in known {
        replacements.insert(value, function.constant(op, function.ty(value)));
    }
    function.apply(&replacements);
    remove_unused_loads(function);
}

/// The IR keeps them for the findings that they may give.
fn remove_unused_loads(function: &mut lanescope_ir::Function) {
    let uses = function.use_counts();
    for &block in &function.layout {
        let is_unused =
            |value: Value| uses[value] == 0 && matches!(function.nodes[value].op, Op::Load(access) if !access.volatile);
        function.blocks[block].body.retain(|&value| !is_unused(value));
    }
}

/// `None` if an address is among the bytes.
fn bits_at(image: &Image, offset: u32, bytes: u32) -> Option<u64> {
    let range = offset as usize..(offset + bytes) as usize;
    let has_address = image.addresses.iter().any(|&(start, _)| start < range.end && range.start < start + 8);
    (!has_address)
        .then(|| range.rev().fold(0, |bits, at| bits << 8 | u64::from(image.bytes.get(at).copied().unwrap_or(0))))
}
