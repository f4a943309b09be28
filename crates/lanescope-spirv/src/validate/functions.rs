//! Functions: their types, parameters, calls and bodies.

use foldhash::HashSet;
use lanescope_source::Diagnostic;
use spirv::{Decoration, LinkageType, Op};

use super::control_flow::Flow;
use super::types::Type;
use super::{Checked, Context, require};
use crate::module::Instruction;

pub(super) fn check_bodies(context: &Context<'_>) -> Result<(), Diagnostic> {
    let module = context.module;
    let (mut imports, mut has_groups) = (HashSet::default(), false);
    let mut flow = Flow::new(context);
    let mut function = None;
    for instruction in module.instructions() {
        match (instruction.op(), instruction.operands()) {
            (Some(Op::Decorate), &[id, decoration, .., linkage])
                if decoration == Decoration::LinkageAttributes as u32 && linkage == LinkageType::Import as u32 =>
            {
                imports.insert(id);
            }
            (Some(Op::GroupDecorate), _) => has_groups = true,
            (Some(Op::Function), _) => function = Some(instruction),
            (Some(Op::FunctionEnd), _) => {
                let Some(function) = function.take() else { continue };
                let refuse = |message| module.error_at(function.offset(), message);
                let body = module.instructions_in(function.end()..instruction.start());
                context.parameters(function, body.clone().take_while(|next| !next.is(Op::Label))).map_err(refuse)?;
                if let Some(first) = body.clone().find(|next| next.is(Op::Label)) {
                    flow.check(function, first.start()..instruction.start())?;
                } else if !has_groups && !imports.contains(&function.words()[2]) {
                    return Err(refuse("a function without a body must be decorated as an import".to_owned()));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

impl<'m> Context<'m> {
    pub(super) fn function(&self, op: Op, instruction: Instruction<'_>) -> Checked {
        if op == Op::Function {
            return self.expect_result(instruction, self.function_type(instruction)?.0);
        }
        let &[callee, ref arguments @ ..] = instruction.operands() else { return Ok(()) };
        let function = self.module.definition(callee).filter(|found| found.is(Op::Function));
        let (result, parameters) =
            self.function_type(function.ok_or_else(|| format!("{} is not a function", self.text(callee)))?)?;
        self.expect_result(instruction, result)?;
        require(arguments.len() == parameters.len(), || {
            format!("{} takes {} arguments, not {}", self.text(callee), parameters.len(), arguments.len())
        })?;
        let unchecked = |&(&argument, &parameter): &(&u32, &u32)| !self.is_function_for(argument, parameter);
        arguments
            .iter()
            .zip(parameters)
            .filter(unchecked)
            .try_for_each(|(&argument, &parameter)| self.expect_type(argument, parameter))
    }

    /// DPC++ passes a function's own id where a pointer to it is due.
    fn is_function_for(&self, argument: u32, parameter: u32) -> bool {
        self.module.definition(argument).filter(|found| found.is(Op::Function)).is_some_and(|function| {
            matches!(self.as_type(parameter), Type::Pointer { pointee, .. } if pointee == function.operands()[1])
        })
    }

    /// The result and the parameters that an `OpFunction`'s type gives it.
    fn function_type(&self, function: Instruction<'_>) -> Result<(u32, &'m [u32]), String> {
        match self.as_type(function.operands()[1]) {
            Type::Function { result, parameters } => Ok((result, parameters)),
            _ => Err(format!("{} is not a function type", self.text(function.operands()[1]))),
        }
    }

    /// `spirv-val` lets a function leave out its last parameters.
    fn parameters(&self, function: Instruction<'_>, head: impl Iterator<Item = Instruction<'m>>) -> Checked {
        let mut wanted = self.function_type(function)?.1.iter();
        for parameter in head.filter(|next| next.is(Op::FunctionParameter)).filter_map(Instruction::result) {
            let wanted = wanted
                .next()
                .ok_or_else(|| format!("the function's type has no parameter for {}", self.text(parameter)))?;
            self.expect_type(parameter, *wanted)?;
        }
        Ok(())
    }
}
