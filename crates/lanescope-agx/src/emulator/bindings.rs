//! The data of a launch of raw or foreign code, whose slots are registers.
//!
//! A pair gets the address of a buffer. A single uniform gets one value, and a single register one for each thread.

use lanescope_ir::interface::Number;
use lanescope_ir::pointer;
use lanescope_launch::npy::{Element, Layout};
use lanescope_launch::{Contents, Data, Form, memory, number};
use lanescope_runner::Grid;
use lanescope_source::{Diagnostic, Severity};

use super::log::{Owner, Subject};
use super::program::{Needs, named};
use super::simd_group::LANES;
use crate::isa::{File, Modifiers, Registers};
use crate::text;

const UNIFORM_HALVES: usize = File::Uniform.halves();
const SLOTS: &str = "a pair such as u0_u1 gets the address of a buffer, a uniform such as u4 one value, and a register such as r3 a value for each lane";

pub(super) struct Bindings {
    /// Allocation 1 is the first of them.
    pub buffers: Vec<Buffer>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    /// As the launch gives them.
    pub uniforms: Uniforms,
    /// As the last dispatch left them.
    pub final_uniforms: Vec<u8>,
    pub warning: Option<Diagnostic>,
    forms: Vec<(Registers, Form)>,
}

pub(super) struct Buffer {
    pub slot: Registers,
    pub bytes: Vec<u8>,
}

/// The values that registers start with. They repeat for each threadgroup or SIMD group if there are only so many.
pub(super) struct Input {
    pub registers: Registers,
    bytes: Vec<u8>,
    count: u64,
}

/// The values that registers end with, for each thread.
pub(super) struct Output {
    pub registers: Registers,
    pub bytes: Vec<u8>,
}

#[derive(Clone)]
pub(super) struct Uniforms {
    pub halves: [u16; UNIFORM_HALVES],
    pub is_defined: [bool; UNIFORM_HALVES],
}

impl Bindings {
    /// The errors name no file.
    pub(super) fn new(
        needs: &Needs,
        grid: &Grid,
        slots: Vec<(String, Data)>,
        observed: &[String],
    ) -> Result<Self, Diagnostic> {
        let mut bindings = Self {
            buffers: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            uniforms: Uniforms::UNDEFINED,
            final_uniforms: Vec::new(),
            warning: None,
            forms: Vec::new(),
        };
        for (slot, data) in slots {
            bindings.bind(parse(&slot)?, data, grid)?;
        }
        for registers in
            observed.iter().filter_map(|slot| parse(slot).ok()).filter(|registers| registers.file == File::General)
        {
            if bindings.buffers.iter().any(|buffer| buffer.slot == registers)
                || bindings.outputs.iter().any(|output| output.registers == registers)
            {
                continue;
            }
            let size = (grid.group_count() * grid.invocations() as u64).saturating_mul(size_of_slot(registers) as u64);
            let bytes = memory::zeroed(size).map_err(|error| {
                Diagnostic::error(format!("`{registers}` cannot be kept for every thread: {error}"))
            })?;
            bindings.outputs.push(Output { registers, bytes });
        }
        bindings.final_uniforms = bindings.uniforms.bytes();

        let is_unbound = |base: &&Registers| !bindings.uniforms.is_defined[base.halves()].contains(&true);
        let missing: Vec<_> = needs.addresses.iter().filter(is_unbound).map(Registers::to_string).collect();
        if let Some(first) = missing.first() {
            let error = Diagnostic::error(format!(
                "nothing is bound to {}, where the code expects a buffer's address",
                missing.join(", ")
            ));
            return Err(error
                .with_note(format!("use --bind {first}=DATA, where DATA is a file, TYPE:v1,v2,... or zeros:BYTES")));
        }
        bindings.warning = unbound_uniforms(needs, &bindings.uniforms);
        Ok(bindings)
    }

    fn bind(&mut self, slot: Registers, data: Data, grid: &Grid) -> Result<(), Diagnostic> {
        if !data.form.has_bytes() {
            return Err(Diagnostic::error(format!("`{slot}` is a register, so it takes numbers or a file")));
        }
        let overlaps =
            |other: &Registers| other.file == slot.file && other.halves().any(|half| slot.halves().contains(&half));
        if let Some((other, _)) = self.forms.iter().find(|(other, _)| overlaps(other)) {
            let part = if *other == slot { String::new() } else { format!(", which overlaps `{other}`") };
            return Err(Diagnostic::error(format!("data is given twice for `{slot}`{part}")));
        }
        let Contents::Bytes(mut bytes) = data.contents else {
            return Err(Diagnostic::error(format!("`local:` does not fit `{slot}`"))
                .with_note("machine code has all 32 KiB of threadgroup memory without it"));
        };
        let size = size_of_slot(slot);
        self.forms.push((slot, data.form));
        if slot.count == 2 {
            let address = pointer::new(self.buffers.len() as u32 + 1, 0).to_le_bytes().to_vec();
            self.buffers.push(Buffer { slot, bytes: std::mem::replace(&mut bytes, address) });
        }
        if slot.file == File::Uniform {
            if bytes.len() != size {
                return Err(Diagnostic::error(format!(
                    "`{slot}` is a value of {size} bytes, but its data has {}",
                    bytes.len()
                ))
                .with_note(SLOTS));
            }
            self.uniforms.set(slot, &bytes);
        } else {
            let (count, group) = ((bytes.len() / size) as u64, grid.invocations() as u64);
            let all = group * grid.group_count();
            if bytes.len() % size != 0 || ![1, LANES as u64, group, all].contains(&count) {
                let error = Diagnostic::error(format!(
                    "`{slot}` takes values of {size} bytes, and its {} bytes of data are not one for each thread",
                    bytes.len()
                ));
                return Err(error.with_note(format!(
                    "give 1 for all, {LANES} for each SIMD group, {group} for each threadgroup or {all} for the grid"
                )));
            }
            self.inputs.push(Input { registers: slot, bytes, count });
        }
        Ok(())
    }

    /// The 32-bit registers up to the last that a thread starts or ends with.
    pub(super) fn registers(&self) -> usize {
        let given = self.inputs.iter().map(|input| input.registers);
        let slots = given.chain(self.outputs.iter().map(|output| output.registers));
        slots.map(|slot| slot.halves().end.div_ceil(2)).max().unwrap_or(0)
    }

    pub(super) fn subject(&self, owner: Owner) -> Option<Subject> {
        let Owner::Buffer(index) = owner else { return None };
        let slot = self.buffers[index as usize].slot.to_string();
        Some(Subject::new(&slot, format!("the buffer `{slot}`")))
    }

    pub(super) fn contents(&self, slot: &str) -> Result<(&[u8], Layout), Diagnostic> {
        let slot = parse(slot)?;
        let missing =
            |why: &str| Diagnostic::error(format!("slot `{slot}` {why}, so there is nothing to read from it"));
        let (bytes, plain) = if let Some(buffer) = self.buffers.iter().find(|buffer| buffer.slot == slot) {
            (&buffer.bytes[..], None)
        } else if slot.file == File::Uniform && slot.count == 2 {
            return Err(missing("is not bound"));
        } else if slot.file == File::Uniform {
            (&self.final_uniforms[2 * slot.halves().start..2 * slot.halves().end], Some(size_of_slot(slot)))
        } else {
            let output = self.outputs.iter().find(|output| output.registers == slot);
            (
                &output.ok_or_else(|| missing("is not among the launch's observed slots"))?.bytes[..],
                Some(size_of_slot(slot)),
            )
        };
        let bound = match self.forms.iter().find(|(bound, _)| *bound == slot).map(|(_, form)| form) {
            Some(Form::Array(layout)) if plain.is_none() => return Ok((bytes, layout.clone())),
            Some(Form::Array(layout)) => Some(layout.element.number()),
            Some(&Form::Literal(number)) => Some(number),
            _ => None,
        };
        let fits = |&number: &Number| {
            plain.map_or(bytes.len() % number::size(number) == 0, |size| size == number::size(number))
        };
        let number = bound.into_iter().chain([Number::U32, Number::U16, Number::U64]).find(fits).unwrap_or(Number::U8);
        Ok((
            bytes,
            Layout { element: Element::Number(number), shape: vec![(bytes.len() / number::size(number)) as u64] },
        ))
    }
}

impl Input {
    /// The bytes of one thread's value.
    pub(super) fn value(&self, grid: &Grid, group: u64, local_index: usize) -> &[u8] {
        let index = match self.count {
            1 => 0,
            count if count == grid.invocations() as u64 => local_index,
            count if count == grid.invocations() as u64 * grid.group_count() => {
                group as usize * grid.invocations() + local_index
            }
            _ => local_index % LANES,
        };
        let size = size_of_slot(self.registers);
        &self.bytes[index * size..][..size]
    }
}

impl Uniforms {
    pub(super) const UNDEFINED: Self = Self { halves: [0; UNIFORM_HALVES], is_defined: [false; UNIFORM_HALVES] };

    fn set(&mut self, slot: Registers, bytes: &[u8]) {
        for (half, &pair) in slot.halves().zip(bytes.as_chunks().0) {
            (self.halves[half], self.is_defined[half]) = (u16::from_le_bytes(pair), true);
        }
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        self.halves.iter().flat_map(|half| half.to_le_bytes()).collect()
    }
}

fn parse(slot: &str) -> Result<Registers, Diagnostic> {
    let is_slot = |registers: &Registers| {
        registers.exist() && registers.modifiers == Modifiers::NONE && registers.count <= registers.width as u8
    };
    text::registers(slot.trim())
        .filter(is_slot)
        .ok_or_else(|| Diagnostic::error(format!("`{slot}` is no slot of machine code")).with_note(SLOTS))
}

fn size_of_slot(slot: Registers) -> usize {
    2 * slot.halves().len()
}

/// Apple's driver fills some uniforms from metadata that only it can read.
fn unbound_uniforms(needs: &Needs, uniforms: &Uniforms) -> Option<Diagnostic> {
    let halves: Vec<_> = needs.uniform_halves.iter().copied().filter(|&half| !uniforms.is_defined[half]).collect();
    let runs = halves.chunk_by(|low, high| low / 2 == high / 2);
    let names: Vec<_> = runs.map(|run| named(File::Uniform, run[0]..run[0] + run.len()).to_string()).collect();
    let first = names.first()?;
    let warning = Diagnostic::new(
        Severity::Warning,
        format!("nothing is bound to {}, which the code reads as 0", names.join(", ")),
    );
    Some(warning.with_note(format!(
        "give a constant with --bind {first}=TYPE:VALUE, and a buffer with a pair, as in --bind u0_u1=DATA"
    )))
}
