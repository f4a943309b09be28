//! The validator.
//!
//! It checks a part of what `spirv-val` checks and nothing more, so it never refuses what that accepts. Where an
//! extension could change a rule, the rule gives way.

mod arithmetic;
mod composites;
mod control_flow;
mod declarations;
mod decorations;
mod entry_points;
mod features;
mod functions;
mod ids;
mod layout;
mod memory;
mod types;

use lanescope_source::{Diagnostic, Label, Place};
use spirv::Op;

use crate::module::Instruction;
use crate::{Environment, Module, check_structure};
use features::Features;

/// The limit that the specification sets for every consumer.
const LARGEST_BOUND: u32 = 0x3f_ffff;

/// Finds the first fault in a module. With an environment, its version has to fit too.
pub fn validate(module: &Module, environment: Option<Environment>) -> Result<(), Diagnostic> {
    if let Some(environment) = environment {
        check_version(module, environment)?;
    }
    if module.bound() > LARGEST_BOUND {
        let message = format!("the bound is {}; the most is {LARGEST_BOUND}", module.bound());
        return Err(Diagnostic::error(message).at(Label::new(module.name(), Place::Byte(12))));
    }
    check_structure(module)?;
    layout::check(module)?;
    let context = Context { module, features: Features::of(module, environment) };
    ids::check(&context)?;
    declarations::check_unique_types(&context)?;
    for instruction in module.instructions() {
        context.instruction(instruction).map_err(|message| module.error_at(instruction.offset(), message))?;
    }
    functions::check_bodies(&context)?;
    entry_points::check(&context)
}

/// Refuses a module that is newer than the environment takes.
pub fn check_version(module: &Module, environment: Environment) -> Result<(), Diagnostic> {
    if module.version() <= environment.version() {
        return Ok(());
    }
    let message =
        format!("this is SPIR-V {}, but {environment} takes at most {}", module.version(), environment.version());
    Err(Diagnostic::error(message).in_file(module.name()))
}

/// The outcome for one instruction, which the caller shows along with the message.
type Checked = Result<(), String>;

struct Context<'m> {
    module: &'m Module,
    features: Features,
}

impl Context<'_> {
    fn instruction(&self, instruction: Instruction<'_>) -> Checked {
        self.features.check(instruction)?;
        let Some(op) = instruction.op() else { return Ok(()) };
        let checked = match op {
            Op::Variable | Op::Load | Op::Store | Op::CopyMemory | Op::ArrayLength => self.memory(op, instruction),
            Op::AccessChain | Op::InBoundsAccessChain => self.access_chain(instruction, 1),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => self.access_chain(instruction, 2),
            Op::Function | Op::FunctionCall => self.function(op, instruction),
            Op::Decorate => self.decoration(instruction),
            Op::MemberName | Op::MemberDecorate => self.member(instruction),
            _ if op.is_type() => self.type_declaration(op, instruction),
            _ if (Op::AtomicLoad..=Op::AtomicXor).contains(&op) => self.atomic(op, instruction),
            _ if op.is_constant() || (Op::VectorExtractDynamic..=Op::CopyObject).contains(&op) => {
                self.composite(op, instruction)
            }
            _ => self.arithmetic(op, instruction),
        };
        checked.or_else(|message| if self.involves_extension_type(instruction) { Ok(()) } else { Err(message) })
    }

    fn text(&self, id: u32) -> String {
        self.module.id_text(id)
    }
}

/// `Ok` if the rule holds. The message is made only if it does not.
#[inline(always)]
fn require<M: Into<String>>(holds: bool, message: impl FnOnce() -> M) -> Checked {
    if holds { Ok(()) } else { Err(message().into()) }
}
