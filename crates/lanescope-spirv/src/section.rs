//! The sections of a module, in the order that they must have.

use spirv::Op;

use crate::grammar;
use crate::module::Instruction;

/// Opcodes from here on belong to extensions.
pub(crate) const FIRST_EXTENSION_OPCODE: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    AddressingMode,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Decorations,
    Globals,
    Functions,
}

impl Section {
    pub const COUNT: usize = Self::Functions as usize + 1;

    /// None for an instruction that may stand among the globals or in a function, or might for all we know.
    #[inline]
    pub fn of(instruction: Instruction<'_>) -> Option<Self> {
        Self::of_opcode(instruction.opcode())
    }

    #[inline]
    pub fn of_opcode(opcode: u32) -> Option<Self> {
        Some(match grammar::op(opcode)? {
            Op::Capability | Op::ConditionalCapabilityINTEL => Self::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Self::Extensions,
            Op::ExtInstImport => Self::Imports,
            Op::MemoryModel => Self::MemoryModel,
            Op::SamplerImageAddressingModeNV => Self::AddressingMode,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Self::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Self::ExecutionModes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Self::Sources,
            Op::Name | Op::MemberName => Self::Names,
            Op::ModuleProcessed => Self::Processes,
            Op::Undef | Op::Line | Op::NoLine | Op::Variable | Op::ExtInst => return None,
            Op::GraphEntryPointARM | Op::GraphARM => Self::Functions,
            op if op.is_annotation() => Self::Decorations,
            op if op.is_type() => Self::Globals,
            op if op as u32 >= FIRST_EXTENSION_OPCODE => return None,
            op if op.is_constant() || op == Op::ConstantPipeStorage => Self::Globals,
            _ => Self::Functions,
        })
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Capabilities => "capabilities",
            Self::Extensions => "extensions",
            Self::Imports => "imports of instruction sets",
            Self::MemoryModel => "memory model",
            Self::AddressingMode => "addressing mode of images",
            Self::EntryPoints => "entry points",
            Self::ExecutionModes => "execution modes",
            Self::Sources => "strings and sources",
            Self::Names => "names",
            Self::Processes => "processing notes",
            Self::Decorations => "decorations",
            Self::Globals => "types, constants and global variables",
            Self::Functions => "functions",
        }
    }
}
