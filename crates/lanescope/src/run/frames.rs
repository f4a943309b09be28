//! The calls that led to one side of a finding, each with the place that can be quoted for it.

use lanescope_agx::emulator::Emulator;
use lanescope_ir::origin::Location;
use lanescope_launch::Side;

use super::sources::Sources;
use super::span::{self, Subject};
use crate::Label;

/// What the locations of a finding point into.
#[derive(Clone, Copy)]
pub(super) struct Origins<'a> {
    pub code: Instructions<'a>,
    pub sources: &'a Sources,
}

#[derive(Clone, Copy)]
pub(super) enum Instructions<'a> {
    Spirv(&'a lanescope_spirv::Module),
    Agx(&'a Emulator<'a>),
}

/// An instruction or a call that led to it, which may have been inlined.
#[derive(PartialEq)]
pub(super) struct Frame {
    /// In the instructions that ran.
    pub offset: u32,
    /// In the module and its source.
    pub location: Location,
}

impl Frame {
    pub(super) fn has_line(&self) -> bool {
        self.location.source.is_some()
    }
}

impl Origins<'_> {
    /// The innermost first. There is at least one.
    pub(super) fn frames(self, side: &Side) -> Vec<Frame> {
        let locations = |place: &Location| {
            let Instructions::Agx(emulator) = self.code else { return vec![place.clone()] };
            let origins = emulator.kernel().map_or(&[][..], |kernel| kernel.locations_at(place.offset));
            if origins.iter().any(|origin| origin.source.is_some()) {
                return origins.to_vec();
            }
            // Without lines, each inlined call would only quote the same instruction again.
            vec![Location { offset: origins.first().map_or(0, |origin| origin.offset), ..place.clone() }]
        };
        let frames = side
            .stack
            .iter()
            .flat_map(|place| locations(place).into_iter().map(|location| Frame { offset: place.offset, location }));
        frames.collect()
    }

    pub(super) fn instruction(self, frame: &Frame) -> Label {
        match self.code {
            Instructions::Spirv(module) => module.label(frame.offset as usize),
            Instructions::Agx(emulator) => emulator.label(frame.offset),
        }
    }

    pub(super) fn label(self, frame: &Frame) -> Label {
        self.sources.label(frame.location.source, self.instruction(frame))
    }

    /// Where the source can be quoted, only the subject is marked.
    pub(super) fn marked(self, frame: &Frame, subject: Subject) -> Label {
        let label = self.label(frame);
        if self.sources.has_line(frame.location.source) { span::narrow(label, subject) } else { label }
    }
}

/// Splits off the frames in built-in functions. Those have no lines, so their nearest caller stands for them.
pub(super) fn own_frames(frames: &[Frame]) -> (&[Frame], &[Frame]) {
    frames.split_at(frames.iter().position(Frame::has_line).unwrap_or(0))
}

/// Each frame with the call of its function.
pub(super) fn calls(stack: &[Frame]) -> Vec<(&Frame, &Frame)> {
    let mut calls: Vec<_> = stack.iter().zip(&stack[1..]).collect();
    // llvm-spirv calls a kernel from a wrapper of the same name, which the user never wrote.
    calls.pop_if(|(callee, call)| {
        !call.has_line() && callee.has_line() && call.location.function == callee.location.function
    });
    calls
}

/// The name as the source spells it. glslang follows it with the parameter types, as in `load(u1;`.
pub(crate) fn plain_name(name: &str) -> String {
    lanescope_source::demangle(name).unwrap_or_else(|| name.split('(').next().unwrap_or(name).to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn functions_are_named_as_in_the_source() {
        assert_eq!(["load(u1;", "_Z4loadj", "load"].map(super::plain_name), ["load", "load(unsigned int)", "load"]);
        assert_eq!(super::plain_name("_Z4loadPU9MTLdeviceKj"), "load(unsigned int const MTLdevice*)");
    }
}
