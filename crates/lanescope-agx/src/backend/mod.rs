//! From the IR to machine code. `docs/agx-compiler.md` describes the code, and [`compile`] holds the order of the steps.

mod allocate;
mod arguments;
mod cleanup;
pub(crate) mod convention;
mod emit;
mod instructions;
mod link;
mod mir;
mod operands;
mod prepare;
mod schedule;
mod select;
mod storage;

use lanescope_ir::interface::Interface;
use lanescope_ir::{Error, FunctionId, Program};

use self::allocate::Allocation;
use self::arguments::Arguments;
use self::convention::{CALL_ZERO, COUNTER, LINK, SHUFFLE_INDEX, STACK_WORDS};
use self::emit::Duties;
use self::mir::{Function, Kind, Source};
use self::prepare::Prepared;
use crate::code::{Shader, Stage};
use crate::isa::File;
use crate::kernel::Kernel;
use crate::register_set::RegisterSet;
use crate::stats;

/// Compiles a program that was lowered for a [GPU](lanescope_ir::interface::Target::Gpu) and is not yet optimized.
pub fn compile(mut program: Program) -> Result<Shader, Error> {
    let mut arguments = Arguments::default();
    let Prepared { storage, variables } = prepare::prepare(&mut program, &mut arguments)?;

    let mut functions: Vec<(FunctionId, Function)> = Vec::new();
    for (id, ir) in program.bodies() {
        let context = select::Context {
            program: &program,
            storage: &storage,
            variables: &variables[id],
            arguments: &mut arguments,
        };
        let mut function = select::select(ir, context);
        cleanup::remove_dead_code(&mut function);
        functions.push((id, function));
    }
    let sources = || functions.iter().flat_map(|(_, function)| function.sources());
    let counts_stack =
        sources().any(|source| matches!(source, Source::Registers(registers) if registers.file == File::General));
    arguments.place(
        sources().filter_map(|source| if let Source::Argument(id, ..) = source { Some(id) } else { None }).collect(),
    );

    let mut listings = Vec::new();
    for (id, mut function) in functions {
        operands::legalize(&mut function, &mut arguments);
        let available = available_registers(&program.interface, &function, storage.has_helpers, counts_stack);
        let allocation = schedule_and_allocate(&function, available, variables[id].end);
        let duties = Duties { kernel_bytes: (id == program.entry).then_some(storage.private_bytes), counts_stack };
        let listing = emit::emit(&allocation, duties).map_err(|error| storage::in_function(&program, id, &error))?;
        listings.push((id, listing));
    }

    let linked = link::link(&program, &listings)?;
    let kernel = Kernel {
        statics: storage.statics(&program, |function| linked.starts[function])?,
        interface: program.interface,
        arguments: arguments.finish(),
        shared: storage.shared,
        origins: linked.origins,
        files: program.files,
        ..Kernel::default()
    };
    Ok(Shader {
        kernel: Some(Box::new(kernel)),
        ..Shader::with_symbols(Stage::Compute, linked.bytes, linked.symbols, |_| true)
    })
}

/// A core must have registers for a whole threadgroup.
fn available_registers(
    interface: &Interface,
    function: &Function,
    has_helpers: bool,
    counts_stack: bool,
) -> RegisterSet {
    let crosses_on_stack = function
        .instructions()
        .filter(|inst| matches!(inst.kind, Kind::Enter | Kind::Call(_) | Kind::Return))
        .any(|inst| {
            let results = inst.results.iter().map(|&temp| function.temps[temp]);
            let args = inst.sources().skip((inst.kind == Kind::Call(None)).into()).map(|source| function.shape(source));
            convention::crossing(results).1 + convention::crossing(args).1 > 0
        });
    let reserved = [
        (true, RegisterSet::of(COUNTER) | RegisterSet::of(SHUFFLE_INDEX)),
        (has_helpers, RegisterSet::of(LINK) | RegisterSet::of(CALL_ZERO)),
        (counts_stack, RegisterSet::of(STACK_WORDS)),
        (crosses_on_stack, allocate::scratch()),
    ];
    let all = RegisterSet::span(0, stats::most_halves(interface.workgroup_size.iter().product()) as u16);
    reserved.into_iter().filter(|&(applies, _)| applies).fold(all, |left, (_, registers)| left & !registers)
}

/// Early loads hold registers, and are given up where that would cost threads or stack.
fn schedule_and_allocate(function: &Function, available: RegisterSet, frame_bytes: u32) -> Allocation {
    let mut scheduled = function.clone();
    schedule::hoist_loads(&mut scheduled);
    let cost = |allocation: &Allocation| {
        (std::cmp::Reverse(stats::threads_per_core(allocation.used.end().into())), allocation.frame_bytes)
    };
    let eager = allocate::allocate(&scheduled, available, frame_bytes);
    if cost(&eager) == (std::cmp::Reverse(stats::threads_per_core(0)), frame_bytes) {
        return eager;
    }
    std::cmp::min_by_key(eager, allocate::allocate(function, available, frame_bytes), cost)
}
