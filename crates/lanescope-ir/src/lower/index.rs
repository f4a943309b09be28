//! One pass over a module that sorts its instructions for look-up.

use lanescope_spirv::spec::{
    AddressingModel, BuiltIn, Decoration, ExecutionModel, MemoryModel, Op as Spv, StorageClass,
};
use lanescope_spirv::{Module, literal_string};
use rustc_hash::FxHashMap;

use super::Result;
use super::lines::Lines;
use super::metal;
use super::shapes::number;
use crate::interface::{Number, SpecConstant};
use crate::origin::SourcePosition;
use crate::{Error, Type};

#[derive(Clone, Copy)]
pub(super) struct Inst<'m> {
    /// Meaningless unless `is_known`.
    pub op: Spv,
    pub is_known: bool,
    pub name: &'static str,
    pub offset: u32,
    pub source: Option<SourcePosition>,
    /// The result's type and id, or zero.
    pub ty: u32,
    pub id: u32,
    pub words: &'m [u32],
}

impl Inst<'_> {
    pub(super) fn word(&self, index: usize) -> Result<u32> {
        self.words.get(index).copied().ok_or_else(|| self.invalid("lacks an operand"))
    }

    /// The same instruction without its first operands.
    pub(super) fn from(&self, index: usize) -> Self {
        Self { words: self.words.get(index..).unwrap_or_default(), ..*self }
    }

    pub(super) fn invalid(&self, problem: &str) -> Error {
        Error::at(self.offset, format!("{} {problem}", self.name))
    }
}

pub(super) enum ExtendedSet {
    Glsl,
    OpenCl,
    /// AMD's minimum, maximum and median of three values.
    Trinary,
    Printf,
    /// Debug information that may give lines.
    Debug,
    /// Any other set that cannot affect a run.
    Notes,
    Other(String),
}

pub(super) struct Entry {
    pub name: String,
    pub function: u32,
    pub is_compute: bool,
    pub offset: u32,
}

pub(super) struct SpirvFunction<'m> {
    pub head: Inst<'m>,
    pub params: Vec<Inst<'m>>,
    /// Each starts with its label. An import has none.
    pub blocks: Vec<Vec<Inst<'m>>>,
}

/// An id, or one member of a struct type.
type Target = (u32, Option<u32>);

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts about the module")]
pub(super) struct Index<'m> {
    /// Whether types without explicit layout follow OpenCL's rules.
    pub is_kernel: bool,
    /// Whether the module follows the conventions in [`super::metal`], and has structured control flow.
    pub is_metal: bool,
    pub conventions: metal::Conventions,
    pub has_short_pointers: bool,
    pub has_cooperative_matrices: bool,
    pub entries: Vec<Entry>,
    /// Types, constants and variables.
    pub declarations: Vec<Inst<'m>>,
    /// By the pointer's id, its announcement among the declarations.
    pub forward_pointers: FxHashMap<u32, usize>,
    /// What belongs to every kernel, used or not: what a launch may bind, and the workgroup size.
    pub common: Vec<u32>,
    /// Each constant that a launch can set.
    pub spec_constants: Vec<SpecConstant>,
    pub functions: Vec<SpirvFunction<'m>>,
    pub sets: FxHashMap<u32, ExtendedSet>,
    pub lines: Lines,
    /// The first compute entry point of each name, and the first of any stage for each function.
    kernels: FxHashMap<String, usize>,
    entry_of: FxHashMap<u32, usize>,
    /// By function.
    modes: FxHashMap<u32, Vec<Inst<'m>>>,
    names: FxHashMap<Target, &'m [u32]>,
    decorations: FxHashMap<(Target, u32), &'m [u32]>,
    /// Parameter attributes are the one decoration that may repeat with different meanings.
    attributes: FxHashMap<u32, Vec<u32>>,
    groups: FxHashMap<Target, Vec<u32>>,
}

impl<'m> Index<'m> {
    pub(super) fn new(module: &'m Module) -> Result<Self> {
        let mut index = Self::default();
        let mut open: Option<SpirvFunction> = None;
        for instruction in module.instructions() {
            let inst = Inst {
                op: instruction.op().unwrap_or(Spv::Nop),
                is_known: instruction.op().is_some(),
                name: instruction.name(),
                offset: instruction.offset() as u32,
                source: index.lines.current,
                ty: instruction.result_type().unwrap_or(0),
                id: instruction.result().unwrap_or(0),
                words: instruction.operands(),
            };
            let is_debug =
                inst.op == Spv::ExtInst && matches!(index.sets.get(&inst.word(0)?), Some(ExtendedSet::Debug));
            if inst.op == Spv::String {
                index.conventions.observe_string(inst.words);
            }
            if index.lines.observe(&inst, is_debug, module)? {
                continue;
            }
            match (inst.op, &mut open) {
                (Spv::Function, None) => {
                    open = Some(SpirvFunction { head: inst, params: Vec::new(), blocks: Vec::new() });
                }
                (_, None) => index.module_scope(inst)?,
                (Spv::FunctionEnd, Some(_)) => index.functions.extend(open.take()),
                (Spv::FunctionParameter, Some(function)) => function.params.push(inst),
                (Spv::Label, Some(function)) => function.blocks.push(vec![inst]),
                (_, Some(function)) => match function.blocks.last_mut() {
                    Some(block) => block.push(inst),
                    None if inst.op == Spv::ExtInst => {}
                    None => return Err(inst.invalid("is outside any block")),
                },
            }
        }
        if let Some(function) = open {
            return Err(function.head.invalid("has no OpFunctionEnd"));
        }
        let is_matrix = |inst: &Inst| matches!(inst.op, Spv::TypeCooperativeMatrixKHR | Spv::TypeCooperativeMatrixNV);
        index.has_cooperative_matrices = index.declarations.iter().any(is_matrix);
        index.common = index.declarations.iter().filter(|inst| index.is_common(inst)).map(|inst| inst.id).collect();
        index.spec_constants = index.find_spec_constants().collect();
        index.conventions.observe_constants(&index.spec_constants);
        Ok(index)
    }

    fn module_scope(&mut self, inst: Inst<'m>) -> Result<()> {
        match inst.op {
            Spv::MemoryModel => {
                self.has_short_pointers = inst.word(0)? == AddressingModel::Physical32 as u32;
                self.is_kernel = inst.word(1)? == MemoryModel::OpenCL as u32;
            }
            Spv::EntryPoint => self.add_entry(Entry {
                name: literal_string(inst.from(2).words).0,
                function: inst.word(1)?,
                is_compute: [ExecutionModel::GLCompute as u32, ExecutionModel::Kernel as u32].contains(&inst.word(0)?),
                offset: inst.offset,
            }),
            Spv::SourceExtension => self.is_metal |= self.is_kernel && literal_string(inst.words).0 == metal::MARK,
            Spv::ExecutionMode | Spv::ExecutionModeId => self.modes.entry(inst.word(0)?).or_default().push(inst),
            Spv::ExtInstImport => {
                self.sets.insert(inst.id, extended_set(literal_string(inst.words).0));
            }
            Spv::Name => {
                self.names.entry((inst.word(0)?, None)).or_insert(inst.from(1).words);
            }
            Spv::MemberName => {
                self.names.entry((inst.word(0)?, Some(inst.word(1)?))).or_insert(inst.from(2).words);
            }
            Spv::Decorate if inst.word(1)? == Decoration::FuncParamAttr as u32 => {
                self.attributes.entry(inst.word(0)?).or_default().push(inst.word(2)?);
            }
            Spv::Decorate | Spv::DecorateId | Spv::DecorateString => {
                self.decorations.insert(((inst.word(0)?, None), inst.word(1)?), inst.from(2).words);
            }
            Spv::MemberDecorate | Spv::MemberDecorateString => {
                self.decorations.insert(((inst.word(0)?, Some(inst.word(1)?)), inst.word(2)?), inst.from(3).words);
            }
            Spv::GroupDecorate => {
                for &target in inst.from(1).words {
                    self.groups.entry((target, None)).or_default().push(inst.word(0)?);
                }
            }
            Spv::GroupMemberDecorate => {
                for pair in inst.from(1).words.chunks_exact(2) {
                    self.groups.entry((pair[0], Some(pair[1]))).or_default().push(inst.word(0)?);
                }
            }
            Spv::DecorationGroup => {}
            Spv::TypeForwardPointer => {
                self.forward_pointers.entry(inst.word(0)?).or_insert(self.declarations.len());
                self.declarations.push(inst);
            }
            _ if inst.id != 0 => self.declarations.push(inst),
            _ => {}
        }
        Ok(())
    }

    fn add_entry(&mut self, entry: Entry) {
        if entry.is_compute {
            self.kernels.entry(entry.name.clone()).or_insert(self.entries.len());
        }
        self.entry_of.entry(entry.function).or_insert(self.entries.len());
        self.entries.push(entry);
    }

    pub(super) fn kernel(&self, name: &str) -> Option<&Entry> {
        self.kernels.get(name).map(|&at| &self.entries[at])
    }

    pub(super) fn modes_of(&self, entry: &Entry) -> &[Inst<'m>] {
        self.modes.get(&entry.function).map_or(&[], Vec::as_slice)
    }

    fn is_common(&self, inst: &Inst) -> bool {
        use StorageClass::{PushConstant, StorageBuffer, Uniform};
        match (inst.op, inst.words) {
            (Spv::Variable | Spv::UntypedVariableKHR, &[class, ..]) => {
                matches!(StorageClass::from_u32(class), Some(Uniform | StorageBuffer | PushConstant))
                    || self.has(inst.id, Decoration::Binding)
            }
            _ => self.is_workgroup_size(inst),
        }
    }

    /// Whether it is the constant that overrides the execution mode.
    pub(super) fn is_workgroup_size(&self, inst: &Inst) -> bool {
        inst.op != Spv::Variable && self.decoration(inst.id, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32)
    }

    /// The target itself, then the groups whose decorations it has.
    fn with_groups(&self, target: Target) -> impl Iterator<Item = Target> {
        std::iter::once(target).chain(self.groups.get(&target).into_iter().flatten().map(|&group| (group, None)))
    }

    fn find(&self, target: Target, decoration: Decoration) -> Option<&'m [u32]> {
        self.with_groups(target).find_map(|target| self.decorations.get(&(target, decoration as u32)).copied())
    }

    pub(super) fn has(&self, id: u32, decoration: Decoration) -> bool {
        self.find((id, None), decoration).is_some()
    }

    /// The first parameter of a decoration.
    pub(super) fn decoration(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.find((id, None), decoration)?.first().copied()
    }

    pub(super) fn member_has(&self, id: u32, member: usize, decoration: Decoration) -> bool {
        self.find((id, Some(member as u32)), decoration).is_some()
    }

    pub(super) fn member_decoration(&self, id: u32, member: usize, decoration: Decoration) -> Option<u32> {
        self.find((id, Some(member as u32)), decoration)?.first().copied()
    }

    pub(super) fn is_by_value(&self, param: u32) -> bool {
        let by_value = lanescope_spirv::spec::FunctionParameterAttribute::ByVal as u32;
        self.with_groups((param, None))
            .any(|(id, _)| self.attributes.get(&id).is_some_and(|all| all.contains(&by_value)))
    }

    fn text(&self, target: Target) -> Option<String> {
        self.names.get(&target).map(|words| literal_string(words).0).filter(|name| !name.is_empty())
    }

    pub(super) fn name(&self, id: u32) -> Option<String> {
        self.text((id, None))
    }

    pub(super) fn member_name(&self, id: u32, member: usize) -> Option<String> {
        self.text((id, Some(member as u32)))
    }

    /// Metal's spelling of the numbers in a variable or a member, where SPIR-V's type says less.
    pub(super) fn metal_type(&self, id: u32, member: Option<usize>) -> Option<String> {
        let words = self.find((id, member.map(|member| member as u32)), Decoration::UserSemantic);
        words.filter(|_| self.is_metal).map(|words| literal_string(words).0)
    }

    pub(super) fn linkage_name(&self, id: u32) -> Option<String> {
        self.find((id, None), Decoration::LinkageAttributes).map(|words| literal_string(words).0)
    }

    /// Whether another module is meant to define it.
    pub(super) fn is_import(&self, id: u32) -> bool {
        let import = lanescope_spirv::spec::LinkageType::Import as u32;
        self.find((id, None), Decoration::LinkageAttributes).is_some_and(|words| words.last() == Some(&import))
    }

    pub(super) fn function_name(&self, id: u32) -> Option<String> {
        let entry = || self.entry_of.get(&id).map(|&at| self.entries[at].name.clone());
        self.name(id).or_else(|| self.linkage_name(id)).or_else(entry)
    }

    fn find_spec_constants(&self) -> impl Iterator<Item = SpecConstant> {
        let mut numbers = FxHashMap::default();
        self.declarations.iter().filter_map(move |inst| {
            let number = match (inst.op, inst.words) {
                (Spv::TypeInt, &[bits, signed]) => {
                    return numbers.insert(inst.id, number(Type::int(bits)?, signed != 0)).and(None);
                }
                (Spv::TypeFloat, &[bits]) => {
                    return numbers.insert(inst.id, number(Type::float(bits)?, false)).and(None);
                }
                (Spv::TypeFloat, [16, 0]) => return numbers.insert(inst.id, Some(Number::BF16)).and(None),
                (Spv::SpecConstant, _) => *numbers.get(&inst.ty)?,
                (Spv::SpecConstantTrue | Spv::SpecConstantFalse, _) => None,
                _ => return None,
            };
            let id = self.decoration(inst.id, Decoration::SpecId)?;
            let tells_of = id.checked_sub(metal::FIRST_DEFINED_ID).filter(|_| self.is_metal && number.is_none());
            Some(SpecConstant { id, name: self.name(inst.id), number, result: inst.id, tells_of })
        })
    }
}

fn extended_set(name: String) -> ExtendedSet {
    match name.as_str() {
        "GLSL.std.450" => ExtendedSet::Glsl,
        "OpenCL.std" => ExtendedSet::OpenCl,
        "SPV_AMD_shader_trinary_minmax" => ExtendedSet::Trinary,
        "NonSemantic.DebugPrintf" => ExtendedSet::Printf,
        "DebugInfo" | "OpenCL.DebugInfo.100" | "SPIRV.debug" => ExtendedSet::Notes,
        _ if name.starts_with("NonSemantic.Shader.DebugInfo.") => ExtendedSet::Debug,
        _ if name.starts_with("NonSemantic.") => ExtendedSet::Notes,
        _ => ExtendedSet::Other(name),
    }
}
