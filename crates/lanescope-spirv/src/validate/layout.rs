//! The order of a module's sections, and of what starts a block.

use lanescope_source::Diagnostic;
use spirv::{Op, StorageClass};

use super::{Checked, require};
use crate::module::{Instruction, Module};
use crate::section::Section;

pub(super) fn check(module: &Module) -> Result<(), Diagnostic> {
    let mut layout = Layout {
        section: Section::Capabilities,
        place: Place::Outside,
        has_memory_model: false,
        has_definition: false,
    };
    for instruction in module.instructions() {
        layout.next(instruction).map_err(|message| module.error_at(instruction.offset(), message))?;
    }
    if layout.has_memory_model {
        Ok(())
    } else {
        Err(Diagnostic::error("the module has no OpMemoryModel").in_file(module.name()))
    }
}

struct Layout {
    section: Section,
    place: Place,
    has_memory_model: bool,
    has_definition: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Outside,
    Parameters,
    /// At the start of the first block.
    Variables,
    /// At the start of a later block.
    Phis,
    Code,
}

impl Layout {
    fn next(&mut self, instruction: Instruction<'_>) -> Checked {
        let section = Section::of(instruction);
        if self.place == Place::Outside {
            return self.outside(instruction, section);
        }
        if let Some(section) = section.filter(|&section| section != Section::Functions) {
            return Err(format!(
                "{} belongs with the {}, not in a function",
                instruction.name(),
                section.description()
            ));
        }
        match instruction.op() {
            Some(
                Op::Line
                | Op::NoLine
                | Op::ExtInst
                | Op::ExtInstWithForwardRefsKHR
                | Op::FunctionParameter
                | Op::UntypedVariableKHR,
            ) => {}
            Some(Op::Label) => {
                self.place = if self.place == Place::Parameters { Place::Variables } else { Place::Phis };
                self.has_definition = true;
            }
            Some(Op::Variable) => {
                require(is_local(instruction), || "a variable in a function must have the storage class Function")?;
                require(
                    self.place == Place::Variables,
                    || "a function's variables must stand at the start of its first block",
                )?;
            }
            Some(Op::Phi) => {
                require(self.place == Place::Phis, || "OpPhi must stand at the start of a block other than the first")?;
            }
            Some(Op::FunctionEnd | Op::GraphEndARM) => {
                let late = self.place == Place::Parameters && self.has_definition;
                require(!late, || "a function without a body must stand before all that have one")?;
                self.place = Place::Outside;
            }
            _ => self.place = Place::Code,
        }
        Ok(())
    }

    fn outside(&mut self, instruction: Instruction<'_>, section: Option<Section>) -> Checked {
        let name = instruction.name();
        match instruction.op() {
            Some(Op::Function) => self.place = Place::Parameters,
            Some(Op::GraphARM) => self.place = Place::Code,
            Some(Op::GraphEntryPointARM) => {}
            Some(Op::MemoryModel) => {
                require(!std::mem::replace(&mut self.has_memory_model, true), || "this is a second OpMemoryModel")?;
            }
            Some(Op::Variable) => {
                require(
                    !is_local(instruction),
                    || "a variable of the storage class Function must stand in a function",
                )?;
            }
            _ => require(section != Some(Section::Functions), || format!("{name} must stand in a function"))?,
        }
        let is_global = instruction.is(Op::Variable) || instruction.is(Op::Undef);
        let Some(section) = section.or(is_global.then_some(Section::Globals)) else { return Ok(()) };
        require(section >= self.section, || {
            format!("{name} belongs with the {}, before the {}", section.description(), self.section.description())
        })?;
        self.section = section;
        Ok(())
    }
}

fn is_local(variable: Instruction<'_>) -> bool {
    variable.operands()[0] == StorageClass::Function as u32
}
