//! The pipeline. naga parses, validates and writes; the steps around it make up for what it lacks.

use lanescope_glsl::Target;
use lanescope_source::on_own_stack;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::source::Source;
use super::{Compiled, Program, errors, extensions, kernels, lets, limits, overrides, pointers, write};
use crate::{Diagnostic, Module};

/// naga recurses at most once for each token, and as deep as `limits` lets it. Untouched pages cost nothing.
const STACK_BYTES_PER_TOKEN: usize = 64 << 10;
const MIN_STACK_BYTES: usize = 2 << 20;
const MAX_STACK_BYTES: usize = 256 << 20;

type Outcome = Result<Compiled, Diagnostic>;

pub(super) fn compile(program: &Program) -> Outcome {
    let target = program.target.as_deref().map(str::parse).transpose().map_err(Diagnostic::error)?;
    let source = Source::read(program.path.to_string_lossy().into_owned(), &program.text)?;
    let stack = source.tokens.len().saturating_mul(STACK_BYTES_PER_TOKEN).clamp(MIN_STACK_BYTES, MAX_STACK_BYTES);
    match on_own_stack(stack, || run_steps(program, &source, target)) {
        Ok(Ok(finished)) => finished,
        Ok(Err(_)) => Err(source.error("the WGSL compiler has failed on this input")),
        Err(message) => Err(source.error(message)),
    }
}

fn run_steps(program: &Program, source: &Source, target: Option<Target>) -> Outcome {
    limits::check(source)?;
    let mut module = parse(source)?;
    kernels::set_sizes_aside(&mut module);
    // What we lack stops only the kernels that use it, which the second validation finds out.
    if let Some(error) = validate(&module).err().filter(|error| !errors::is_unsupported(error.as_inner())) {
        return Err(errors::invalid(source, &module, &error));
    }
    let (values, record) = overrides::values(source, &module, &program.constants)?;
    let overrides = overrides::declared(&module);
    let diagnostics = kernels::choose(source, &mut module, program.entry.as_deref())?;
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let checked = |module: &naga::Module| validate(module).map_err(|error| errors::invalid(source, module, &error));
    let mut info = checked(&module)?;
    if pointers::pass_parts_by_copy(&mut module) {
        info = checked(&module)?;
    }
    if program.keeps_lets {
        lets::keep_in_variables(source, &mut module, &info);
        info = checked(&module)?;
    }
    let (mut module, info) = overrides::apply(source, module, info, &values)?;
    kernels::restore_sizes(&mut module);
    let module = Module(write::write(source, module, &info, target, program.has_lines)?, record);
    Ok(Compiled { module: Some(module), diagnostics, overrides })
}

fn parse(source: &Source) -> Result<naga::Module, Diagnostic> {
    let text = extensions::for_naga(source);
    naga::front::wgsl::parse_str(&text).map_err(|error| errors::unparsed(source, &text, &error))
}

fn validate(module: &naga::Module) -> Result<ModuleInfo, Box<errors::Invalid>> {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module)
}
