//! Holds the choices of a launch against those that a kernel was compiled with. Where the source would refuse one too,
//! the words are the same.

use lanescope_ir::interface::Interface;
use lanescope_launch::number::{self, Number, Value};
use lanescope_launch::{Integers, list, parse_constant};
use lanescope_source::Diagnostic;

use super::arguments::refusal;
use crate::code::Code;
use crate::kernel::{FixedConstant, Kernel};

/// The index of the chosen kernel's shader, or `None` if we did not compile the code.
pub(super) fn compiled_shader(code: &Code, entry: Option<&str>) -> Result<Option<usize>, Diagnostic> {
    let shaders = code.shaders.iter().enumerate();
    let kernels: Vec<_> =
        shaders.filter_map(|(index, shader)| Some((index, shader.kernel.as_ref()?.interface.entry.as_str()))).collect();
    let names = || list(kernels.iter().map(|(_, name)| format!("`{name}`")));
    match (&kernels[..], entry) {
        ([], _) => Ok(None),
        (&[(only, _)], None) => Ok(Some(only)),
        (_, None) => {
            Err(Diagnostic::error(format!("the code has several kernels, so choose one with --entry: {}", names())))
        }
        (_, Some(wanted)) => {
            kernels.iter().find(|(_, name)| *name == wanted).map(|&(index, _)| Some(index)).ok_or_else(|| {
                let mut error = Diagnostic::error(format!("the code has no kernel `{wanted}`; it has {}", names()));
                let near = lanescope_source::nearest(wanted, kernels.iter().map(|&(_, name)| name));
                error.notes.extend(near.map(|near| format!("did you mean `{near}`?")));
                error
            })
        }
    }
}

pub(super) fn group_size(kernel: &Kernel, asked: Option<[u32; 3]>) -> Result<[u32; 3], Diagnostic> {
    let spell = |[x, y, z]: [u32; 3]| format!("{x},{y},{z}");
    match (kernel.interface.workgroup_size, asked) {
        (Interface::OPEN_SIZE, None) => {
            Err(Diagnostic::error("the kernel states no workgroup size: give one with --local"))
        }
        (Interface::OPEN_SIZE, Some(size)) => Ok(size),
        (fixed, Some(asked)) if fixed != asked => Err(Diagnostic::error(format!(
            "the kernel's workgroup size is {}, so --local cannot be {}",
            spell(fixed),
            spell(asked)
        ))),
        (fixed, _) => Ok(fixed),
    }
}

/// The values are a part of the code by now, so a launch may only repeat them.
pub(super) fn check_constants(kernel: &Kernel, choices: &[(String, String)]) -> Result<(), Diagnostic> {
    for (key, text) in choices.iter().map(|(key, text)| (key.trim(), text.trim())) {
        let id = number::parse(key, Number::U32).ok();
        let is_meant = |fixed: &&FixedConstant| {
            fixed.name.as_deref() == Some(key) || id.is_some() && fixed.id.map(u64::from) == id
        };
        let cure = format!("machine code cannot be specialized; compile the source with --spec {key}={text}");
        let Some(fixed) = kernel.constants.iter().find(is_meant) else {
            return Err(Diagnostic::error(format!("this code was compiled with no --spec for `{key}`")).with_note(cure));
        };
        let bits = parse_constant(text, fixed.number, Integers::Signless).map_err(|mut error| {
            error.message = format!("--spec {key}: {}", error.message);
            refusal(error)
        })?;
        if bits != fixed.bits {
            let value =
                fixed.number.map_or(fixed.bits.to_string(), |number| Value::new(number, fixed.bits).to_string());
            let message = format!("this code was compiled with --spec {key}={value}, so that cannot be {text}");
            return Err(Diagnostic::error(message).with_note(cure));
        }
    }
    Ok(())
}
