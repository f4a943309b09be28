//! MLIR on the command line.

use lanescope::Diagnostic;
use lanescope::mlir::Program;

use super::{Compiled, Job, Purpose};
use crate::failure::Failure;
use crate::terminal;

pub(super) fn compile(Job { mut units, flags, purpose, kernel }: Job) -> Result<Compiled, Failure> {
    if let Some(flag) = flags.given().find(|&flag| flag != "-g") {
        let error = Diagnostic::error(format!("`{flag}` is not supported for MLIR"));
        return Err(Failure::Usage(
            error.with_note("a `spirv.module` states its own version, and has no preprocessor"),
        ));
    }
    purpose.refuse_tree()?;
    let (name, unit) = (units[0].name(), units.swap_remove(0));
    let mut program = Program::new(unit.path, unit.bytes);
    if let Some(entry) = &kernel.entry {
        program = program.entry(entry);
    }
    if purpose != Purpose::Module {
        program = program.needing_kernel();
    }
    if purpose != Purpose::Module || flags.debug {
        program = program.with_lines();
    }

    let compiled = program.compile();
    compiled.diagnostics.iter().for_each(terminal::report);
    let words = compiled.module.ok_or(Failure::Reported(1))?.words().to_vec();
    Ok(Compiled::new(name, words))
}
