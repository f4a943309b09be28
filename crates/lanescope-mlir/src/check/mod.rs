//! MLIR's rules for a parsed module. What passes can be serialized, though it need not be valid SPIR-V.
//!
//! Capabilities and the rules of a client API are the validator's business, as they are upstream.

mod flow;
mod rules;
mod signature;
mod symbols;

use foldhash::HashSet;
use lanescope_spirv::spec::Op;
use lanescope_spirv::{Section, grammar};

pub(crate) use rules::check_call;
pub(crate) use signature::{check_signature, implied_type};

use crate::dialect::Kind;
use crate::error::{Error, Result};
use crate::tree::{Attribute, Operation, OperationId, Tree};

pub(crate) fn check(tree: &Tree, module: OperationId) -> Result<()> {
    let header = &tree.operations[module];
    check_signature(tree, header)?;
    if !header.property("vce_triple").is_some_and(|given| matches!(tree.attributes[given], Attribute::Requirements(_)))
    {
        let message = "this module has no version and capabilities yet: \
                       run the passes `spirv-lower-abi-attrs` and `spirv-update-vce`";
        return Err(Error::new(header.at, message).with_note("or write `requires #spirv.vce<v1.0, [Shader], []>`"));
    }
    if let Some(&second) = header.region.get(1) {
        return Err(Error::new(tree.blocks[second].at, "a module has only one block"));
    }
    let (mut flow, mut entry_points) = (flow::Flow::new(tree), HashSet::default());
    for &id in tree.contents(module) {
        let operation = &tree.operations[id];
        if !belongs_in_module(operation) {
            return Err(fault(operation, "cannot stand outside a function"));
        }
        check_signature(tree, operation)?;
        symbols::check(tree, operation)?;
        match operation.definition.kind {
            Kind::Function => flow.function(operation)?,
            Kind::EntryPoint
                if !entry_points.insert((tree.word_in(operation, "execution_model"), tree.entry_name(operation))) =>
            {
                return Err(fault(operation, "repeats an entry point"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// An error that starts with the operation's name.
#[cold]
pub(crate) fn fault(operation: &Operation, cause: impl std::fmt::Display) -> Error {
    Error::new(operation.at, format!("`{}` {cause}", operation.definition))
}

fn belongs_in_module(operation: &Operation) -> bool {
    match operation.definition.kind {
        Kind::Function
        | Kind::GlobalVariable
        | Kind::EntryPoint
        | Kind::SpecConstant
        | Kind::SpecComposite
        | Kind::SpecReplicate => true,
        Kind::Instruction(_) => section(operation) == Some(Section::ExecutionModes),
        Kind::Plain(_) => {
            let has_values = !operation.operands.is_empty() || !operation.results.is_empty();
            !has_values && section(operation) != Some(Section::Functions) && !operation.definition.is_terminator()
        }
        _ => false,
    }
}

fn belongs_in_function(operation: &Operation) -> bool {
    /// The structure of a function has operations of its own.
    const IMPLIED: [Op; 9] = [
        Op::Function,
        Op::FunctionParameter,
        Op::FunctionEnd,
        Op::Label,
        Op::Phi,
        Op::Variable,
        Op::Branch,
        Op::BranchConditional,
        Op::Switch,
    ];
    match operation.definition.kind {
        Kind::Instruction(_) => !belongs_in_module(operation),
        Kind::Plain(_) => {
            section(operation).is_none_or(|section| section == Section::Functions)
                && !IMPLIED.iter().any(|&op| operation.definition.is(op))
                && operation.property("sym_name").is_none()
                && !operation
                    .definition
                    .core_opcode()
                    .and_then(grammar::opcode)
                    .is_some_and(grammar::Entry::declares_type)
        }
        kind => kind != Kind::Module && !belongs_in_module(operation),
    }
}

fn section(operation: &Operation) -> Option<Section> {
    operation.definition.core_opcode().and_then(Section::of_opcode)
}
