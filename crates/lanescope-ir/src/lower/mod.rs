//! Turns one entry point of a SPIR-V module into a [`Program`].
//!
//! Types and constants are evaluated first, in order, by the same code that lowers instructions: the builder folds
//! what it is given. Whatever fails there is remembered with its id and reported only if the kernel uses it, so a
//! module may hold other kernels and features that we lack. Functions are lowered as they are first mentioned.
//!
//! Nothing here trusts the module beyond its grammar. What would index out of range is checked on the way, and the
//! verifier then refuses wrong types and uses that their definitions do not dominate.

mod arithmetic;
mod atomics;
mod builtins;
mod calls;
mod composite;
mod constants;
mod control;
mod convert;
mod cooperative;
mod dot_product;
mod entry;
mod geometry;
mod glsl;
mod image;
mod index;
mod lines;
mod members;
mod memory;
mod metal;
mod metal_resources;
mod not_finite;
mod opencl;
mod operand;
mod partition;
mod printf;
mod probes;
mod reach;
mod record;
mod reflect;
mod shapes;
mod small_floats;
mod subgroup;
mod trace;
mod undefined;
mod variables;
mod workgroup;

use std::sync::Arc;

use cranelift_entity::{EntitySet, PrimaryMap};
use lanescope_spirv::Module;
use lanescope_spirv::spec::{Decoration, FunctionControl, Op as Spv};
use rustc_hash::FxHashMap;

use self::cooperative::Sharers;
use self::index::{ExtendedSet, Index, Inst};
use self::operand::Operand;
use self::reach::Reach;
use self::shapes::Shapes;
use crate::builder::Builder;
use crate::interface::{Catalog, Interface, Specialization, Target};
use crate::op::Scope;
use crate::origin::{SourceFile, SourcePosition};
use crate::probe::Watch;
use crate::program::{FunctionId, GlobalId, OriginData, Program};
use crate::{Error, Function, Value, limits};

type Result<T> = std::result::Result<T, Error>;

/// Lowers one kernel. For several of one module, [`Kernels`] reads that only once.
pub fn lower(module: &Module, choices: &Specialization) -> Result<Program> {
    Kernels::new(module)?.lower(choices)
}

/// A module that is ready to have its kernels lowered, each at a cost that follows its own size.
pub struct Kernels<'m> {
    module: &'m Module,
    index: Index<'m>,
    files: Arc<[SourceFile]>,
}

impl<'m> Kernels<'m> {
    pub fn new(module: &'m Module) -> Result<Self> {
        let mut index = Index::new(module)?;
        let files = std::mem::take(&mut index.lines.files).into();
        Ok(Self { module, index, files })
    }

    pub fn catalog(&self) -> Catalog {
        let kernels = self.index.entries.iter().filter(|entry| entry.is_compute);
        let entries = kernels.map(|entry| entry.name.clone()).collect();
        Catalog { entries, spec_constants: self.index.spec_constants.clone() }
    }

    /// The sources, which all its programs share.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The byte offset of each instruction of a function that has a place in the sources, with that place.
    pub fn positions(&self) -> impl Iterator<Item = (u32, SourcePosition)> {
        self.index.functions.iter().flat_map(|function| {
            let head = std::iter::once(&function.head).chain(&function.params).map(|inst| (inst.offset, inst.source));
            // A label comes before its block's first line is stated, and would have the last of the block before.
            let body = function.blocks.iter().flat_map(|block| {
                let source = |at: usize| block.get(at.max(1)).and_then(|inst| inst.source);
                block.iter().enumerate().map(move |(at, inst)| (inst.offset, source(at)))
            });
            head.chain(body).filter_map(|(offset, source)| Some((offset, source?)))
        })
    }

    pub fn lower(&self, choices: &Specialization) -> Result<Program> {
        let entry = entry::choose(&self.index, choices)?;
        entry::refuse_modes(&self.index, entry)?;
        let reach = Reach::new(self.module, &self.index, entry);
        let mut lowerer = Lowerer::declaring(self, &reach, entry, choices, choices.target)?;
        for (id, function) in reach.functions.iter().filter(|_| choices.optnone) {
            // Where there are lines, a function without any is a built-in one.
            if self.files.is_empty() || function.blocks.iter().flatten().any(|inst| inst.source.is_some()) {
                lowerer.unoptimized.insert(id);
            }
        }
        lowerer.program.descriptors.clone_from(&choices.descriptors);
        lowerer.alias_resources(&choices.aliases);
        lowerer.choose_traced(entry)?;
        lowerer.plan_recording(entry);
        lowerer.function_id(entry.function)?;
        lowerer.pending_functions()?;
        lowerer.entry_wrapper(entry)?;
        lowerer.pending_functions()?;
        crate::verify(&lowerer.program)?;
        lowerer.program.interface.divided_constants = lowerer.divided_constants();
        if self.index.is_metal {
            lowerer.program.interface.unset_constants = lowerer.unset_constants(entry, choices);
        }
        Ok(lowerer.program)
    }
}

struct Lowerer<'m> {
    module: &'m Module,
    index: &'m Index<'m>,
    reach: &'m Reach<'m>,
    target: Target,
    watch: &'m Watch,
    /// The functions that count as `OptNone` though the module does not say so.
    unoptimized: EntitySet<FunctionId>,
    traced: trace::Traced,
    recorded: record::Recorded,
    /// Whether the entry point allows products and sums to be fused.
    may_contract: bool,
    program: Program,
    shapes: Shapes,
    /// Holds the values of module-scope ids, which each function copies as it needs them.
    scope: Function,
    scope_operands: FxHashMap<u32, Result<Operand>>,
    variables: variables::Variables,
    mentioned: EntitySet<FunctionId>,
    pending: Vec<FunctionId>,
    /// What is left of [`limits::PROGRAM_SCALARS`].
    budget: u64,
    /// Shared memory for workgroup-wide operations and for the elements of matrices, once one needs it.
    scratch: Option<GlobalId>,
    matrix_scratch: FxHashMap<(Scope, u64), GlobalId>,
    sharers: Option<Sharers>,
    /// By the label of a block whose branch has a constant condition: where it goes.
    decided: FxHashMap<u32, u32>,
    /// By the id of a pointer to a texel: whether the image has that texel.
    texel_exists: FxHashMap<u32, Value>,

    /// The function being lowered, and the values of its ids.
    b: Builder,
    operands: FxHashMap<u32, Operand>,
    /// `None` at module scope.
    current: Option<FunctionId>,
}

impl<'m> Lowerer<'m> {
    fn new(
        Kernels { module, index, files }: &'m Kernels<'m>,
        reach: &'m Reach<'m>,
        target: Target,
        watch: &'m Watch,
    ) -> Self {
        let mut functions: PrimaryMap<FunctionId, Function> = PrimaryMap::new();
        for function in reach.functions.values() {
            let id = functions.push(Function::default());
            functions[id].name = index.function_name(function.head.id);
        }
        let program = Program {
            interface: Interface::default(),
            entry: functions.push(Function::default()),
            functions,
            globals: PrimaryMap::new(),
            constant_resources: EntitySet::new(),
            may_alias: index.is_kernel && !index.is_metal,
            signatures: PrimaryMap::new(),
            origins: [OriginData { offset: 0, function: None, source: None, inlined_at: None }].into_iter().collect(),
            files: Arc::clone(files),
            probes: PrimaryMap::new(),
            filled_lanes: 0,
            descriptors: None,
        };
        Self {
            module,
            index,
            reach,
            target,
            unoptimized: EntitySet::new(),
            watch,
            traced: trace::Traced::default(),
            recorded: record::Recorded::default(),
            may_contract: true,
            program,
            shapes: Shapes::default(),
            scope: Function::default(),
            scope_operands: FxHashMap::default(),
            variables: variables::Variables::default(),
            mentioned: EntitySet::new(),
            pending: Vec::new(),
            budget: limits::PROGRAM_SCALARS,
            scratch: None,
            matrix_scratch: FxHashMap::default(),
            sharers: None,
            decided: FxHashMap::default(),
            texel_exists: FxHashMap::default(),
            b: Builder::new(Function::default()),
            operands: FxHashMap::default(),
            current: None,
        }
    }

    /// All of a kernel but its code. Reflection starts here too, so it numbers the resources as a program does.
    fn declaring(
        kernels: &'m Kernels<'m>,
        reach: &'m Reach<'m>,
        entry: &index::Entry,
        choices: &'m Specialization,
        target: Target,
    ) -> Result<Self> {
        let with_sizes = |sharers| -> Result<_> {
            let mut this = Self { sharers, ..Self::new(kernels, reach, target, &choices.watch) };
            this.module_scope(choices)?;
            this.program.interface.entry.clone_from(&entry.name);
            this.execution_modes(entry, choices).map(|()| this)
        };
        let mut this = with_sizes(None)?;
        // The type of a cooperative matrix depends on the sizes, which depend on constants that may come after it.
        if kernels.index.has_cooperative_matrices {
            this = with_sizes(Some(Sharers::of(&this.program)))?;
        }
        this.declare_arguments(entry).map(|()| this)
    }

    fn pending_functions(&mut self) -> Result<()> {
        while let Some(id) = self.pending.pop() {
            self.function(id).map_err(|error| Error { position: self.position_in(id), ..error })?;
        }
        Ok(())
    }

    /// The place in the source of the instruction that is being lowered or, if it has none, of its first use.
    fn position_in(&self, function: FunctionId) -> Option<Box<(SourceFile, SourcePosition)>> {
        let origin = self.program.origins.values().next_back()?;
        let mut rest =
            self.reach.functions[function].blocks.iter().flatten().skip_while(|inst| inst.offset != origin.offset);
        let result = rest.next().map(|inst| inst.id).filter(|&id| id != 0);
        let position =
            origin.source.or_else(|| rest.find(|inst| result.is_some_and(|id| inst.words.contains(&id)))?.source)?;
        Some(Box::new((
            self.program.files.get(position.file as usize)?.clone(),
            SourcePosition { file: 0, ..position },
        )))
    }

    fn set_origin(&mut self, inst: &Inst) {
        let data = OriginData { offset: inst.offset, function: self.current, source: inst.source, inlined_at: None };
        self.b.set_origin(self.program.origins.push(data));
    }

    fn spend(&mut self, scalars: usize) -> Result<()> {
        let too_large = || Error::new(format!("the kernel has more than {} scalar values", limits::PROGRAM_SCALARS));
        self.budget = self.budget.checked_sub(scalars as u64).ok_or_else(too_large)?;
        Ok(())
    }

    /// Lowers any instruction that is no part of control flow.
    fn instruction(&mut self, inst: &Inst) -> Result<()> {
        if self.shapes.has_small_floats() && self.computes_with_floats(inst) {
            self.widened(inst, Self::by_family)
        } else {
            self.by_family(inst)
        }
    }

    fn by_family(&mut self, inst: &Inst) -> Result<()> {
        type Family<'m> = fn(&mut Lowerer<'m>, &Inst) -> Result<Handled>;
        let families: [Family; 12] = [
            Self::memory,
            Self::arithmetic,
            Self::composite,
            Self::conversion,
            Self::linear_algebra,
            Self::dot_product,
            Self::call,
            Self::synchronization,
            Self::subgroup,
            Self::image_instruction,
            Self::cooperative,
            Self::other,
        ];
        let before = self.b.function().nodes.len();
        if self.target == Target::Gpu {
            self.b.keep_roundings(self.is_exact(inst));
        }
        for family in if inst.is_known { &families[..] } else { &[Self::recent as Family] } {
            if family(self, inst).map_err(|error| error.or_at(inst.offset))? == Handled::Yes {
                if self.current.is_some() {
                    self.watch_instruction(inst, before).map_err(|error| error.or_at(inst.offset))?;
                }
                let added = self.b.function().nodes.len() - before;
                return self.spend(added).map_err(|error| error.or_at(inst.offset));
            }
        }
        Err(Error::unsupported(inst.name).or_at(inst.offset))
    }

    fn is_exact(&self, inst: &Inst) -> bool {
        !self.may_contract || self.is_unoptimized() || self.index.has(inst.id, Decoration::NoContraction)
    }

    /// Of the function that is being lowered.
    fn is_unoptimized(&self) -> bool {
        let control = self.current.and_then(|id| self.reach.functions.get(id)?.head.word(0).ok()).unwrap_or(0);
        FunctionControl::from_bits_truncate(control).contains(FunctionControl::OPT_NONE_EXT)
            || self.current.is_some_and(|id| self.unoptimized.contains(id))
    }

    /// The instructions that the grammar has and the `spirv` crate does not name yet.
    fn recent(&mut self, inst: &Inst) -> Result<Handled> {
        match inst.name {
            "OpBitcastExtractEXT" => self.extract_small_float(inst)?,
            "OpFDot2MixAcc32VALVE" | "OpFDot2MixAcc16VALVE" | "OpFDot4MixAcc32VALVE" => {
                self.widened(inst, Self::mixed_dot)?;
            }
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn other(&mut self, inst: &Inst) -> Result<Handled> {
        match inst.op {
            Spv::ExtInst | Spv::ExtInstWithForwardRefsKHR => {
                let (number, operands) = (inst.word(1)?, inst.from(2));
                match self.index.sets.get(&inst.word(0)?) {
                    Some(ExtendedSet::Glsl) => self.glsl(&operands, number)?,
                    Some(ExtendedSet::OpenCl) => self.opencl(&operands, number)?,
                    Some(ExtendedSet::Trinary) => self.trinary(&operands, number)?,
                    Some(ExtendedSet::Printf) => self.debug_printf(&operands)?,
                    Some(ExtendedSet::Debug | ExtendedSet::Notes) => {}
                    Some(ExtendedSet::Other(name)) => {
                        return Err(Error::unsupported(format!("the instruction set {name}")));
                    }
                    None => return Err(Error::new("the instruction set was never imported")),
                }
            }
            // These are promises and hints to an optimizer.
            Spv::Nop
            | Spv::AssumeTrueKHR
            | Spv::LifetimeStart
            | Spv::LifetimeStop
            | Spv::LoopControlINTEL
            | Spv::UntypedPrefetchKHR
            | Spv::SubgroupBlockPrefetchINTEL
            | Spv::AliasDomainDeclINTEL
            | Spv::AliasScopeDeclINTEL
            | Spv::AliasScopeListDeclINTEL => {}
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }
}

/// Whether an instruction belongs to the family that was asked to lower it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Handled {
    Yes,
    No,
}
