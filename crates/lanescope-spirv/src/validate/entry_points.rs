//! Entry points, their execution modes and their interfaces.

use foldhash::HashSet;
use lanescope_source::Diagnostic;
use spirv::{Capability, ExecutionMode, ExecutionModel, Op};

use super::types::Type;
use super::{Checked, Context, require};
use crate::interface::{self, Interfaces};
use crate::module::Instruction;

pub(super) fn check(context: &Context<'_>) -> Result<(), Diagnostic> {
    let module = context.module;
    let mut interfaces = Interfaces::new(module, |op| op == Op::FunctionCall);
    let mut functions = HashSet::default();
    let with_origin: HashSet<u32> = module.preamble().filter_map(origin_of).collect();
    for instruction in module.preamble() {
        let checked = match (instruction.op(), instruction.operands()) {
            (Some(Op::EntryPoint), &[model, function, ..])
                if model == ExecutionModel::Fragment as u32 && !with_origin.contains(&function) =>
            {
                Err("a fragment shader needs the execution mode OriginUpperLeft or OriginLowerLeft".to_owned())
            }
            (Some(Op::EntryPoint), &[_, function, ..]) => {
                functions.insert(function);
                context.entry_point(instruction, function, &mut interfaces)
            }
            (Some(Op::ConditionalEntryPointINTEL), &[_, _, function, ..]) => {
                functions.insert(function);
                Ok(())
            }
            (Some(Op::ExecutionMode | Op::ExecutionModeId), &[function, ..]) => {
                require(functions.contains(&function), || format!("{} is not an entry point", context.text(function)))
            }
            _ => Ok(()),
        };
        checked.map_err(|message| module.error_at(instruction.offset(), message))?;
    }
    if functions.is_empty() && !context.features.has_any(&[Capability::Linkage, Capability::GraphARM]) {
        return Err(Diagnostic::error("the module has neither an entry point nor the capability Linkage")
            .in_file(module.name()));
    }
    Ok(())
}

/// The entry point that an instruction gives an origin to.
fn origin_of(instruction: Instruction<'_>) -> Option<u32> {
    let &[function, mode] = instruction.operands() else { return None };
    let is_origin =
        matches!(ExecutionMode::from_u32(mode)?, ExecutionMode::OriginUpperLeft | ExecutionMode::OriginLowerLeft);
    (instruction.is(Op::ExecutionMode) && is_origin).then_some(function)
}

impl Context<'_> {
    fn entry_point(&self, entry: Instruction<'_>, function: u32, interfaces: &mut Interfaces<'_>) -> Checked {
        let is = |id: u32, op: Op| self.module.definition(id).is_some_and(|found| found.is(op));
        require(is(function, Op::Function), || format!("{} is not a function", self.text(function)))?;
        require(self.as_type(self.type_of(function)) == Type::Void, || "an entry point must return void")?;
        let listed = interface::listed(entry);
        if let Some(&id) = listed.iter().find(|&&id| !is(id, Op::Variable) && !is(id, Op::UntypedVariableKHR)) {
            return Err(format!("{} is not a variable", self.text(id)));
        }
        // DPC++ lists nothing.
        if self.features.has_function_pointers() {
            return Ok(());
        }
        let listed: HashSet<u32> = listed.iter().copied().collect();
        let missing = interfaces.of(function)?.into_iter().find(|id| !listed.contains(id));
        missing.map_or(Ok(()), |id| Err(format!("the entry point uses {}, so it must list it", self.text(id))))
    }
}
