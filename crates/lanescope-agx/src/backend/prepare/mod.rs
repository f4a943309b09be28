//! Rewrites the IR until each instruction is one that selection knows. [`prepare`] holds the order.

mod addresses;
mod division;
mod lane_tables;
mod lanes;
mod memory;
mod preload;
mod start;
mod support;

use cranelift_entity::SecondaryMap;
use lanescope_ir::passes::{self, Goal, run};
use lanescope_ir::{Error, FunctionId, Program, formulas};

use super::arguments::Arguments;
use super::storage::{Storage, Variables, in_function};

pub(super) struct Prepared {
    pub storage: Storage,
    pub variables: SecondaryMap<FunctionId, Variables>,
}

pub(super) fn prepare(program: &mut Program, arguments: &mut Arguments) -> Result<Prepared, Error> {
    support::check_interface(&program.interface)?;
    start::begin_kernel(program);
    passes::optimize(program, Goal::Run);

    // The kernel comes first, since its loads have the best claim to uniforms.
    let mut ids: Vec<_> = program.bodies().map(|(id, _)| id).collect();
    ids.reverse();
    let may_alias = program.may_alias;
    for &id in &ids {
        run(program, id, "expand copies", memory::expand_copies);
        passes::refine_spaces(program, id);
        preload::preload(program, id, arguments);
        run(program, id, "simplify", passes::simplify);
        run(program, id, "expand formulas", formulas::expand);
        run(program, id, "reuse loads", |function| passes::reuse_loads(function, may_alias));
        run(program, id, "simplify", passes::simplify);
        support::check_function(program, id)?;
    }

    let storage = Storage::new(program)?;
    let mut variables = SecondaryMap::new();
    for &id in &ids {
        let frame =
            Variables::new(program, &program.functions[id]).map_err(|error| in_function(program, id, &error))?;
        run(program, id, "flatten", passes::flatten);
        run(program, id, "fold lane tables", lane_tables::fold);
        run(program, id, "dispatch generic accesses", |function| memory::dispatch_generic(function, &storage));
        run(program, id, "expand accesses", memory::expand_accesses);
        run(program, id, "expand lanes", lanes::expand);
        run(program, id, "lower addresses", |function| addresses::lower(function, &storage, &frame, arguments));
        run(program, id, "expand division", division::expand);
        run(program, id, "simplify", passes::simplify);
        run(program, id, "hoist", passes::hoist);
        run(program, id, "contract", passes::contract);
        run(program, id, "simplify", passes::simplify);
        variables[id] = frame;
    }
    Ok(Prepared { storage, variables })
}
