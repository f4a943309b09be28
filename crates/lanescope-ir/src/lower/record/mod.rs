//! The probes of a recording. They tell of calls, lines and variables; the engine itself sees the stores.
//!
//! - `steps` chooses the instructions that a reader steps through.
//! - `variables` chooses the variables that the reader sees, and `forms` names their parts.
//! - `spellings` recovers what a module from Metal says only in its strings.

mod forms;
mod spellings;
mod steps;
mod variables;

use lanescope_spirv::spec::{Op as Spv, SourceLanguage};
use rustc_hash::{FxHashMap, FxHashSet};

use self::steps::{Stepping, is_call};
use super::index::{Entry, Inst, SpirvFunction};
use super::{Lowerer, Result};
use crate::probe::{Event, Purpose};
use crate::{Type, Value, limits};

#[derive(Default)]
pub(super) struct Recorded {
    has_lines: bool,
    /// Whether the results of instructions stand for variables, because the module has no others.
    shows_results: bool,
    kernel: u32,
    /// What [`super::metal::Conventions::parameter_spellings`] says of the kernel.
    kernel_spellings: Vec<String>,
    forms: forms::Cache,
    /// The module-scope ids that the functions so far mention.
    mentioned: FxHashSet<u32>,

    /// `None` in a function that is stepped over, and when nothing is recorded.
    stepping: Option<Stepping>,
    /// The offsets of the current function's instructions that may start a step.
    visited: FxHashSet<u32>,
    /// Its variables whose initializer the source never asked for.
    blank: FxHashSet<u32>,
    /// Metal's names for the types of its parameters, and of its result where the source tells.
    parameter_types: FxHashMap<u32, String>,
    result_type: Option<String>,
}

fn instructions<'f, 'm>(function: &'f SpirvFunction<'m>) -> impl Iterator<Item = &'f Inst<'m>> {
    function.blocks.iter().flat_map(|block| &block[1..])
}

fn has_lines(function: &SpirvFunction) -> bool {
    instructions(function).any(|inst| inst.source.is_some())
}

impl Lowerer<'_> {
    pub(super) fn plan_recording(&mut self, entry: &Entry) {
        use SourceLanguage::{ESSL, GLSL, HLSL, WGSL};
        if self.watch.recorded.is_none() {
            return;
        }
        let (index, functions) = (self.index, || self.reach.functions.values().copied());
        let has_variables = index.is_metal
            || matches!(index.lines.language, Some(ESSL | GLSL | HLSL | WGSL))
            || functions().flat_map(instructions).any(|inst| inst.op == Spv::Variable && index.name(inst.id).is_some());
        let has_lines = functions().any(has_lines);
        self.recorded = Recorded {
            has_lines,
            shows_results: !(has_lines && has_variables),
            kernel: entry.function,
            kernel_spellings: self.kernel_spellings(entry),
            ..Recorded::default()
        };
    }

    /// Comes before all else in a function. The program's own entry has no declaration.
    pub(super) fn record_entry(&mut self, declared: Option<&SpirvFunction>) {
        if self.watch.recorded.is_none() {
            return;
        }
        // The engine's own calls are then those of the source.
        self.b.function_mut().keep_calls = true;
        self.recorded.stepping = declared.and_then(|function| self.stepping(function));
        let mut name = None;
        if let (Some(function), Some(stepping)) = (declared, self.recorded.stepping) {
            self.recorded.visited = self.visited(function, stepping);
            self.recorded.blank = self.blank_variables(function);
            self.recorded.parameter_types = self.parameter_types(function);
            self.recorded.result_type = self.result_type(function);
            let used: Vec<_> = instructions(function).flat_map(|inst| self.used_ids(inst)).collect();
            self.recorded.mentioned.extend(used);
            name = Some(self.spelled_name(function.head.id));
        }
        self.event(Event::Enter(name), &[]);
    }

    /// Comes before each instruction.
    pub(super) fn record_visit(&mut self, inst: &Inst) {
        if self.recorded.stepping.is_some() && self.recorded.visited.contains(&inst.offset) {
            self.event(Event::Visit, &[]);
        }
    }

    /// Comes after each instruction but a block's last.
    pub(super) fn record_result(&mut self, inst: &Inst) -> Result<()> {
        let Some(stepping) = self.recorded.stepping else { return Ok(()) };
        if is_call(inst) && (stepping == Stepping::Instructions || inst.source.is_some()) {
            self.event(Event::Visit, &[]);
        }
        if matches!(inst.op, Spv::Variable | Spv::UntypedVariableKHR) {
            return self.declare_local(inst);
        }
        let Some(result) = self.operands.get(&inst.id).cloned().filter(|_| inst.id != 0) else { return Ok(()) };
        if self.recorded.shows_results {
            self.assign(inst.id, &self.name_or_id(inst.id))?;
        }
        if !only_moves(inst.op) {
            self.watch_nan(&result.scalars);
        }
        Ok(())
    }

    pub(super) fn record_return(&mut self, inst: &Inst) -> Result<()> {
        if self.recorded.stepping.is_some() {
            let id = inst.word(0)?;
            let spelling = self.recorded.result_type.clone().unwrap_or_else(|| self.spelling_of(id));
            let value = self.operand(id)?;
            self.assign_scalars(0, "return", value.shape, &spelling, &value.scalars)?;
            self.watch_nan(&value.scalars);
        }
        Ok(())
    }

    pub(super) fn record_atomic(&mut self, inst: &Inst, stored: impl FnOnce(&Self) -> Value) -> Result<()> {
        if self.watch.recorded.is_some() {
            let address = self.scalar(inst, 0)?;
            self.event(Event::Update, &[address, stored(self)]);
        }
        Ok(())
    }

    fn watch_nan(&mut self, values: &[Value]) {
        let b = &self.b;
        let floats = values.iter().take(limits::PROBE_VALUES).filter(|&&value| b.ty(value).is_float());
        if let Some(any) = floats.map(|&value| b.not(b.feq(value, value))).reduce(|any, is_nan| b.or(any, is_nan)) {
            self.probe(any, Purpose::Record(Event::NotANumber), &[]);
        }
    }

    fn event(&mut self, event: Event, values: &[Value]) {
        let shown: Vec<_> = values.iter().map(|&value| self.shown(value, false)).collect();
        self.probe(self.b.int(Type::Bool, 1), Purpose::Record(event), &shown);
    }

    fn name_or_id(&self, id: u32) -> String {
        self.index.name(id).unwrap_or_else(|| self.module.id_text(id))
    }

    fn spelled_name(&self, function: u32) -> String {
        let Some(name) = self.index.function_name(function) else { return self.module.id_text(function) };
        self.watch.recorded.as_ref().and_then(|spellings| spellings.get(&name).cloned()).unwrap_or(name)
    }
}

#[rustfmt::skip]
fn only_moves(op: Spv) -> bool {
    matches!(op, Spv::Load | Spv::Phi | Spv::Select | Spv::CopyObject | Spv::CopyLogical | Spv::VectorShuffle
        | Spv::CompositeConstruct | Spv::CompositeExtract | Spv::CompositeInsert
        | Spv::VectorExtractDynamic | Spv::VectorInsertDynamic)
}
