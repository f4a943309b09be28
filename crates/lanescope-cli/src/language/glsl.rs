//! GLSL on the command line.

use lanescope_glsl::{DebugInfo, Disk, Options, Stage};

use super::{Compiled, Job, Purpose};
use crate::failure::Failure;
use crate::terminal;

pub(super) fn compile(Job { units, flags, purpose, kernel }: &Job) -> Result<Compiled, Failure> {
    if kernel.entry.is_some() && matches!(purpose, Purpose::Module | Purpose::Tree) {
        return Err(Failure::usage("for GLSL, `--entry` is supported only with `--emit ir`, `agx` and `agx-bin`"));
    }
    if flags.stage.is_none() {
        units.iter().filter_map(|unit| Stage::of_path(&unit.path)).try_for_each(|stage| stage.map(drop))?;
    }
    let mut options = Options {
        stage: flags.stage.unwrap_or_default(),
        target: flags.target_env.as_ref().map(|environment| environment.target),
        debug: match purpose {
            _ if purpose.needs_lines() => DebugInfo::Lines,
            _ if flags.debug => DebugInfo::Full,
            _ => DebugInfo::Names,
        },
        include_folders: flags.include.clone(),
        implicit_include: true,
        wants_ast: *purpose == Purpose::Tree,
        ..Options::default()
    };
    flags.define.iter().for_each(|definition| options.define(definition));

    let mut compilation = lanescope_glsl::compile(units, &options, &Disk);
    compilation.steps().flat_map(|step| &step.diagnostics).for_each(terminal::report);
    let words = compilation.words.take().ok_or(Failure::Reported(1))?;
    let tree = if options.wants_ast { compilation.ast() } else { String::new() };
    Ok(Compiled { tree, included: compilation.included, ..Compiled::new(units[0].name(), words) })
}
