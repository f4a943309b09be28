//! The C++ names behind the mangled ones that OpenCL and SYCL compilers leave in a module.

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};
use foldhash::HashMap;
use spirv::Op;

use crate::functions::given_names;
use crate::module::{Instruction, Module};

/// A short mangled name can stand for an enormous one. No longer name is read or written.
const LONGEST: usize = 4096;

pub(crate) struct Demangled(HashMap<u32, String>);

impl Demangled {
    pub(crate) fn of(module: &Module) -> Self {
        Self(given_names(module).filter_map(|(id, name)| Some((id, demangle(&name)?))).collect())
    }

    /// The name of what the instruction defines, calls or makes an entry point.
    pub(crate) fn about(&self, instruction: Instruction<'_>) -> Option<&str> {
        let id = match instruction.op() {
            Some(Op::FunctionCall | Op::EntryPoint | Op::ConstantFunctionPointerINTEL) => instruction.used_ids().next(),
            _ => instruction.result(),
        };
        self.0.get(&id?).map(String::as_str)
    }
}

/// The C++ spelling of an Itanium name, if it is one.
pub fn demangle(name: &str) -> Option<String> {
    if !name.starts_with("_Z") || name.len() > LONGEST {
        return None;
    }
    // SYCL numbers the copies of a function: `_Z3fooi_6`.
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unnumbered = name.rsplit_once('_').filter(|(_, suffix)| is_number(suffix)).map(|(stem, _)| stem);
    let symbol = Symbol::new(name).ok().or_else(|| Symbol::new(unnumbered?).ok())?;
    let mut text = Limited(String::new());
    symbol.structured_demangle(&mut text, &DemangleOptions::default()).ok()?;
    Some(text.0).filter(|text| !text.contains(char::is_control))
}

struct Limited(String);

impl fmt::Write for Limited {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}
