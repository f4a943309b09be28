//! The C++ names behind the mangled ones that OpenCL and SYCL compilers leave in a module.

use foldhash::HashMap;
use lanescope_source::demangle;
use spirv::Op;

use crate::functions::given_names;
use crate::module::{Instruction, Module};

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
