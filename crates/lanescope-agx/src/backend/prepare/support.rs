//! Refuses, by name, what the GPU or our model of it lacks.

use lanescope_ir::derivation::Derivations;
use lanescope_ir::interface::Interface;
use lanescope_ir::{Error, FunctionId, Op, Program, Type};

use crate::emulator::MAX_THREADGROUP_SIZE;

pub(super) fn check_interface(interface: &Interface) -> Result<(), Error> {
    let (lanes, threads) = (interface.subgroup_size, interface.workgroup_size.iter().product::<u32>());
    if lanes != 32 {
        return Err(Error::new(format!("the subgroups of an Apple GPU always have 32 lanes, not {lanes}")));
    }
    if threads > MAX_THREADGROUP_SIZE {
        return Err(Error::new(format!(
            "the workgroup has {threads} invocations, and on an Apple GPU it has at most {MAX_THREADGROUP_SIZE}"
        )));
    }
    Ok(())
}

pub(super) fn check_function(program: &Program, id: FunctionId) -> Result<(), Error> {
    let function = &program.functions[id];
    let derivations = Derivations::new(function);
    for value in function.instructions() {
        let node = &function.nodes[value];
        let is_in_buffer =
            |pointer| matches!(function.nodes[derivations.of(pointer).root].op, Op::Global(_) | Op::Element(_));
        let message = match node.op {
            Op::Describe(_) => {
                "images and samplers are not supported on an Apple GPU, whose texture unit is not emulated".to_owned()
            }
            _ if node.args.iter().chain([&value]).any(|&value| function.ty(value) == Type::F64) => {
                "64-bit floats are not supported on an Apple GPU, which has no instructions for them".to_owned()
            }
            Op::Atomic(..) if node.ty.bits() != 32 => {
                format!(
                    "{}-bit atomics are not supported on an Apple GPU, where only those of 32 bits are known",
                    node.ty.bits()
                )
            }
            Op::Extent if !is_in_buffer(node.args[0]) => {
                "the length of an array in a buffer that is chosen at run time is not supported on an Apple GPU"
                    .to_owned()
            }
            _ => continue,
        };
        return Err(program.error_at(node.origin, message));
    }
    Ok(())
}
