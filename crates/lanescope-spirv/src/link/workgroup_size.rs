//! Keeps one module's workgroup size from the entry points of another.
//!
//! A constant that is decorated as the built-in `WorkgroupSize` overrides the execution modes of every entry point in
//! its module. Before modules are joined, such a size therefore moves into the modes of the entry points that had it.

use foldhash::HashSet;
use lanescope_source::Diagnostic;
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op};

use crate::module::{HEADER_WORDS, Instruction, Module, Version};
use crate::section::Section;

/// `LocalSizeId` came with this version.
const SIZE_BY_ID: Version = Version::new(1, 2);

/// For each input, the module to link in its place, if it needs one.
pub(super) fn separate(inputs: &[Module]) -> Result<Vec<Option<Module>>, Diagnostic> {
    let sizes: Vec<_> = inputs.iter().map(built_in_size).collect();
    let has_own_size = |(input, size): (&Module, &Option<_>)| size.is_some() || input.preamble().any(is_size_mode);
    let contested = inputs.iter().zip(&sizes).filter(|&pair| has_own_size(pair)).count() > 1;
    let moved =
        |(input, size): (_, Option<_>)| size.filter(|_| contested).map(|size| with_modes(input, size)).transpose();
    inputs.iter().zip(sizes).map(moved).collect()
}

/// The constant that an instruction decorates as the workgroup size. In OpenCL the built-in is a variable.
fn decorated_size<'m>(module: &'m Module, instruction: Instruction<'_>) -> Option<Instruction<'m>> {
    let &[target, decoration, built_in] = instruction.operands() else { return None };
    let is_size = instruction.is(Op::Decorate)
        && decoration == Decoration::BuiltIn as u32
        && built_in == BuiltIn::WorkgroupSize as u32;
    module.definition(target).filter(|found| is_size && found.op().is_some_and(Op::is_constant))
}

fn built_in_size(module: &Module) -> Option<Instruction<'_>> {
    module.preamble().filter_map(|next| decorated_size(module, next)).last()
}

fn is_size_mode(instruction: Instruction<'_>) -> bool {
    (instruction.is(Op::ExecutionMode) || instruction.is(Op::ExecutionModeId))
        && matches!(
            ExecutionMode::from_u32(instruction.operands()[1]),
            Some(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId)
        )
}

fn has_workgroups(entry_point: Instruction<'_>) -> bool {
    use ExecutionModel::{GLCompute, Kernel, MeshEXT, MeshNV, TaskEXT, TaskNV};
    matches!(
        ExecutionModel::from_u32(entry_point.operands()[0]),
        Some(GLCompute | Kernel | TaskNV | MeshNV | TaskEXT | MeshEXT)
    )
}

fn with_modes(module: &Module, size: Instruction<'_>) -> Result<Module, Diagnostic> {
    let (Some(Op::ConstantComposite | Op::SpecConstantComposite), &[x, y, z]) = (size.op(), size.operands()) else {
        return Err(
            module.error_at(size.offset(), "a workgroup size must be a composite of three constants to be linked")
        );
    };
    let literal = |id| module.definition(id).filter(|found| found.is(Op::Constant)).map(|found| found.operands()[0]);
    let (op, mode, operands) = match [x, y, z].map(literal) {
        [Some(x), Some(y), Some(z)] => (Op::ExecutionMode, ExecutionMode::LocalSize, [x, y, z]),
        _ => (Op::ExecutionModeId, ExecutionMode::LocalSizeId, [x, y, z]),
    };
    let mut seen = HashSet::default();
    let entry_points = module.preamble().filter(|next| next.is(Op::EntryPoint) && has_workgroups(*next));
    let mut functions: Vec<u32> = entry_points.map(|entry| entry.operands()[1]).filter(|&id| seen.insert(id)).collect();

    let mut words = module.words()[..HEADER_WORDS].to_vec();
    if op == Op::ExecutionModeId && !functions.is_empty() {
        words[1] = module.version().max(SIZE_BY_ID).word();
    }
    for instruction in module.instructions() {
        if Section::of(instruction).is_none_or(|section| section > Section::EntryPoints) {
            for function in functions.drain(..) {
                words.extend([6 << 16 | op as u32, function, mode as u32].into_iter().chain(operands));
            }
        }
        if !is_size_mode(instruction) && decorated_size(module, instruction).is_none() {
            words.extend_from_slice(instruction.words());
        }
    }
    Module::from_words(module.name(), words)
}
