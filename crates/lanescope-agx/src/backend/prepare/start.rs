//! What the entry does before the kernel's own code.

use lanescope_ir::builder::Builder;
use lanescope_ir::interface::Interface;
use lanescope_ir::op::{Access, Builtin, Scope, Space};
use lanescope_ir::program::Storage;
use lanescope_ir::{Op, Program, Type, Value, passes};

use crate::backend::storage::used_globals;

/// Clears the workgroup memory that must start as zeros. The kernel is never kept apart from the entry that calls it.
pub(super) fn begin_kernel(program: &mut Program) {
    let is_zeroed = |&id: &_| program.globals[id].storage == Storage::Shared { zeroed: true };
    let zeroed: Vec<_> =
        used_globals(program).iter().filter(is_zeroed).map(|id| (id, program.globals[id].variable.size)).collect();
    let (entry, sizes, mut kernel) = (program.entry, program.interface.workgroup_size, None);
    passes::rewrite(&mut program.functions[entry], |b, _, node| {
        let Op::Call(callee) = node.op else { return None };
        kernel = Some(callee);
        for &(global, bytes) in &zeroed {
            clear(b, b.constant(Op::Global(global), Type::Ptr), bytes.div_ceil(4), invocations(b, sizes));
        }
        if !zeroed.is_empty() {
            b.emit(Op::Barrier(Scope::Workgroup), Type::Void, &[]);
        }
        None
    });
    if let Some(kernel) = kernel {
        program.functions[kernel].keep_calls = false;
    }
}

fn invocations(b: &Builder, sizes: [u32; 3]) -> Value {
    let size = |axis: u8| match sizes {
        Interface::OPEN_SIZE => b.emit(Op::Builtin(Builtin::WorkgroupSize(axis)), Type::I32, &[]),
        _ => b.int(Type::I32, sizes[usize::from(axis)].into()),
    };
    b.mul(b.mul(size(0), size(1)), size(2))
}

fn clear(b: &Builder, variable: Value, words: u64, invocations: Value) {
    let first = b.emit(Op::Builtin(Builtin::LocalIndex), Type::I32, &[]);
    let round = |index: &[Value]| {
        let args = [b.advance(variable, index[0], 4), b.int(Type::I32, 0)];
        b.emit(Op::Store(Access::plain(Space::Shared)), Type::Void, &args);
        let next = b.add(index[0], invocations);
        let is_last = b.bits(invocations).is_some_and(|count| count >= words);
        (if is_last { b.int(Type::Bool, 0) } else { b.ult(next, words) }, vec![next])
    };
    let all_have_work = b.bits(invocations).is_some_and(|count| count <= words);
    let rounds = || {
        b.repeat(&[first], round);
        Vec::new()
    };
    b.choose(if all_have_work { b.int(Type::Bool, 1) } else { b.ult(first, words) }, rounds, Vec::new);
}
