//! The steps of one shader, linked to each other, and what they need of a launch.

use std::borrow::Cow;

use lanescope_ir::origin::Location;
use lanescope_source::{Diagnostic, Label, Place};

use super::step::{Gap, LINK, NOWHERE, Operation, Space, Step, StepId};
use super::{MAX_PROGRAM_BYTES, translate};
use crate::code::{Code, Function, Role, Row, Shader, Stage};
use crate::isa::{File, Opcode, Registers, Width};
use crate::kernel::Kernel;
use crate::text::UNKNOWN;

pub(super) struct Program<'c> {
    pub code: Cow<'c, Code>,
    /// An index into the code's shaders.
    shader: usize,
    pub steps: Vec<Step>,
    /// For each two bytes of code, the step that starts there.
    ids: Vec<StepId>,
    /// The functions by their start.
    functions: Vec<Function>,
    pub entry: Start,
    pub prolog: Option<Start>,
    pub needs: Needs,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    pub step: StepId,
    /// A helper starts as if it had been called, and its return ends the thread.
    pub is_helper: bool,
}

/// Of the steps that can be reached, unless it says otherwise.
#[derive(Default)]
pub(super) struct Needs {
    /// 32-bit registers, of any step.
    pub registers: usize,
    /// Uniforms that are read and that no step writes: the pairs that are used as addresses, and all by their halves.
    pub addresses: Vec<Registers>,
    pub uniform_halves: Vec<usize>,
    pub entry_writes_uniforms: bool,
    /// Whether threads may wait for each other in loops.
    pub may_spin: bool,
    /// Whether there is a loop or a call, so that one threadgroup may take long.
    pub may_repeat: bool,
}

impl<'c> Program<'c> {
    /// Starts at the entry point of the `compiled` shader if there is one, and else at the function `entry`.
    pub(super) fn new(code: Cow<'c, Code>, compiled: Option<usize>, entry: Option<&str>) -> Result<Self, Diagnostic> {
        let (index, function) = match compiled {
            Some(index) => {
                let mut functions = code.shaders[index].functions.iter();
                (index, functions.find(|function| function.role == Role::Entry).expect("the kernel is valid"))
            }
            None => choose(&code, entry)?,
        };
        let (shader, function) = (&code.shaders[index], function.clone());
        if shader.bytes.len() > MAX_PROGRAM_BYTES {
            let message = format!("this is more than the {} MiB of code that can be run", MAX_PROGRAM_BYTES >> 20);
            return Err(Diagnostic::error(message).in_file(&code.name));
        }
        let mut functions = shader.functions.clone();
        functions.sort_by_key(|function| function.range.start);
        let ids = vec![NOWHERE; shader.bytes.len().div_ceil(2)];
        let mut program = Self {
            code,
            shader: index,
            steps: Vec::new(),
            ids,
            functions,
            entry: Start::default(),
            prolog: None,
            needs: Needs::default(),
        };
        program.decode();

        let mut functions = program.shader().functions.iter();
        let prolog = functions.find(|other| other.role == Role::Prolog && function.role != Role::Prolog);
        (program.entry, program.prolog) =
            (program.start(&function)?, prolog.map(|prolog| program.start(prolog)).transpose()?);
        program.needs = program.survey();
        Ok(program)
    }

    fn shader(&self) -> &Shader {
        &self.code.shaders[self.shader]
    }

    pub(super) fn kernel(&self) -> Option<&Kernel> {
        self.shader().kernel.as_deref()
    }

    fn start(&self, function: &Function) -> Result<Start, Diagnostic> {
        let mut instructions = self.shader().rows(function.range.clone()).filter_map(|row| row.instruction());
        let is_helper = matches!(function.role, Role::Helper(_))
            && instructions.any(|instruction| instruction.opcode() == Opcode::Ret);
        let step = Some(self.step_at(function.range.start as u64)).filter(|&step| step != NOWHERE);
        let odd =
            || Diagnostic::error(format!("`{}` starts at an odd offset", function.name())).in_file(&self.code.name);
        step.map(|step| Start { step, is_helper }).ok_or_else(odd)
    }

    /// Reads on from each function and each target, which may lie inside what was read as another instruction.
    fn decode(&mut self) {
        let bytes = &self.code.shaders[self.shader].bytes;
        let mut starts: Vec<usize> = self.functions.iter().rev().map(|function| function.range.start).collect();
        let mut targets = Vec::new();
        while let Some(mut offset) = starts.pop() {
            while offset % 2 == 0 && offset < bytes.len() && self.ids[offset / 2] == NOWHERE {
                let row = Row::at(bytes, offset);
                if let Some(target) = row.target() {
                    starts.push(target);
                    targets.push((self.steps.len(), target));
                }
                self.ids[offset / 2] = self.steps.len() as StepId;
                self.steps.push(translate::step(row));
                offset += row.length;
            }
        }
        for index in 0..self.steps.len() {
            self.steps[index].next =
                self.step_at(u64::from(self.steps[index].offset) + u64::from(self.steps[index].length));
        }
        for (index, target) in targets {
            let id = self.step_at(target as u64);
            if let Operation::JumpIfAny(link) | Operation::JumpIfNone(link) | Operation::Call(link) =
                &mut self.steps[index].operation
            {
                *link = id;
            }
        }
    }

    fn reachable(&self, start: Start) -> Vec<&Step> {
        let (mut seen, mut open, mut steps) = (vec![false; self.steps.len()], vec![start.step], Vec::new());
        let mut calls_anything = false;
        while let Some(id) = open.pop() {
            let Some(step) = self.steps.get(id as usize).filter(|_| !std::mem::replace(&mut seen[id as usize], true))
            else {
                continue;
            };
            steps.push(step);
            match step.operation {
                Operation::Stop | Operation::Return | Operation::Unsupported(_) => continue,
                Operation::JumpIfAny(target) | Operation::JumpIfNone(target) | Operation::Call(target) => {
                    open.push(target);
                }
                Operation::CallRegister if !std::mem::replace(&mut calls_anything, true) => {
                    open.extend(0..self.steps.len() as StepId);
                }
                _ => {}
            }
            open.push(step.next);
        }
        steps
    }

    fn survey(&self) -> Needs {
        let all = self.steps.iter().flat_map(|step| step.read_registers().chain([step.destination]));
        let halves = all
            .chain([LINK])
            .filter(|registers| registers.file == File::General)
            .map(|registers| registers.halves().end);
        let mut needs = Needs { registers: halves.max().unwrap_or(0).div_ceil(2), ..Needs::default() };

        let mut steps = self.reachable(self.entry);
        needs.entry_writes_uniforms = steps.iter().any(|step| matches!(step.operation, Operation::StoreUniform(_)));
        let jumps_back = |step: &&Step| matches!(step.operation, Operation::JumpIfAny(to) | Operation::JumpIfNone(to) if self.steps.get(to as usize).is_some_and(|to| to.offset <= step.offset));
        let calls =
            |step: &&Step| matches!(step.operation, Operation::Call(_) | Operation::CallRegister | Operation::Return);
        let has_loop = steps.iter().any(jumps_back);
        needs.may_repeat = has_loop || steps.iter().any(calls);
        needs.may_spin = has_loop && steps.iter().any(|step| step.operation.polls());
        steps.extend(self.prolog.into_iter().flat_map(|prolog| self.reachable(prolog)));

        let (mut is_read, mut is_written) = ([false; File::Uniform.halves()], [false; File::Uniform.halves()]);
        for step in steps {
            step.read_registers()
                .filter(|read| read.file == File::Uniform)
                .for_each(|read| is_read[read.halves()].fill(true));
            if let Some(stored) = step.stored_uniforms() {
                is_written[stored.halves()].fill(true);
            }
            match (step.operation, step.sources[0].registers()) {
                (Operation::Load(access) | Operation::Store(access) | Operation::Atomic(_, access), Some(base))
                    if access.space == Space::Device
                        && base.file == File::Uniform
                        && !needs.addresses.contains(&base) =>
                {
                    needs.addresses.push(base);
                }
                _ => {}
            }
        }
        needs.addresses.retain(|base| !is_written[base.halves()].contains(&true));
        needs.addresses.sort_by_key(|base| base.first);
        needs.uniform_halves = (0..is_read.len()).filter(|&half| is_read[half] && !is_written[half]).collect();
        needs
    }

    /// [`NOWHERE`] if no instruction starts there.
    pub(super) fn step_at(&self, offset: u64) -> StepId {
        let id = usize::try_from(offset / 2).ok().and_then(|index| self.ids.get(index));
        id.copied().filter(|_| offset.is_multiple_of(2)).unwrap_or(NOWHERE)
    }

    /// The last function that starts at or before the offset.
    fn function_at(&self, offset: usize) -> Option<&Function> {
        self.functions[..self.functions.partition_point(|function| function.range.start <= offset)].last()
    }

    pub(super) fn listed_offset(&self, offset: usize) -> usize {
        offset - self.function_at(offset).map_or(0, |function| function.origin)
    }

    pub(super) fn location(&self, id: StepId) -> Location {
        let offset = self.steps[id as usize].offset;
        Location {
            offset,
            function: self.function_at(offset as usize).map(|function| function.name().to_owned()),
            source: None,
        }
    }

    pub(super) fn label(&self, offset: usize) -> Label {
        let listed = self.listed_offset(offset);
        let instruction = Row::at(&self.shader().bytes, offset).instruction();
        let text = instruction.map_or_else(|| UNKNOWN.to_owned(), |instruction| instruction.text_at(listed));
        let place = self.shader().line_at(offset).map_or(Place::File, Place::Line);
        Label::new(&self.code.name, place).with_excerpt(format!("{listed:x}: {text}"))
    }

    /// The error for a step that cannot be executed.
    pub(super) fn refusal(&self, id: StepId, gap: Gap) -> Diagnostic {
        let offset = self.steps[id as usize].offset as usize;
        let row = Row::at(&self.shader().bytes, offset);
        let name = row
            .instruction()
            .map_or_else(|| self.shader().hex(row), |instruction| instruction.form().mnemonic.to_owned());
        let why = match gap {
            Gap::UnknownBytes => "these bytes are no known instruction",
            Gap::Trap => "it pads functions, and a GPU would fault on it",
            Gap::Graphics => "textures and graphics are not emulated",
            Gap::UnknownEffect => "what it does is not known well enough",
            Gap::Operand => "it has an operand whose effect is not known",
            Gap::Mode => "this form of it is not known well enough",
        };
        let within =
            self.function_at(offset).map_or(String::new(), |function| format!(" in `{}`", function.plain_name()));
        let message = format!("cannot execute `{name}` at offset {:#x}{within}: {why}", self.listed_offset(offset));
        Diagnostic::error(message).at(self.label(offset))
    }
}

/// The index of a shader, and one of its functions.
fn choose<'c>(code: &'c Code, entry: Option<&str>) -> Result<(usize, &'c Function), Diagnostic> {
    let refusal = |message: String| Diagnostic::error(message).in_file(&code.name);
    let is_compute = |shader: &&Shader| !matches!(shader.stage, Some(Stage::Vertex | Stage::Fragment));
    if !code.shaders.iter().any(|shader| is_compute(&shader)) {
        return Err(refusal("this has no compute shader, and vertex and fragment shaders cannot be run".to_owned()));
    }
    let mut candidates = Vec::new();
    for (index, shader) in code.shaders.iter().enumerate().filter(|(_, shader)| is_compute(shader)) {
        let has_entry = shader.functions.iter().any(|function| function.role == Role::Entry);
        match entry {
            Some(name) => candidates.extend(shader.named(name).map(|function| (index, function))),
            // Raw code with no `stop` starts at its start.
            None if !has_entry && shader.stage.is_none() => {
                candidates.extend(shader.functions.first().map(|first| (index, first)));
            }
            None => candidates.extend(
                shader
                    .functions
                    .iter()
                    .filter(|function| function.role == Role::Entry)
                    .map(|function| (index, function)),
            ),
        }
    }
    match (&candidates[..], entry) {
        (&[chosen], _) => Ok(chosen),
        ([], Some(name)) => Err(code.no_such_function(name)),
        ([], None) => Err(refusal("this has no entry point".to_owned())
            .with_note(format!("--entry starts at one of {}", code.function_names()))),
        (several, _) => {
            let (count, name) = (several.len(), entry.unwrap_or("shader"));
            Err(refusal(format!("{count} functions have the name `{name}`"))
                .with_note(format!("there are {}", code.function_names())))
        }
    }
}

/// The register or half that holds these halves, as messages name it.
pub(super) fn named(file: File, halves: std::ops::Range<usize>) -> Registers {
    let width = if halves.len() == 2 { Width::Word } else { Width::Half };
    Registers::new(file, width, halves.start as u16, 1)
}
