//! MLIR's `spirv` dialect as text, read into SPIR-V modules and printed from them, with no LLVM.
//!
//! ```text
//! text ─► find ─► parse ─► tree ─► check ─► serialize ─► module
//! text ◄───────── print ◄─ tree ◄────────── import ◄──── module
//! ```
//!
//! Both directions follow the one table in `dialect`.

#![forbid(unsafe_code)]

mod check;
mod dialect;
mod error;
mod find;
mod float;
mod import;
mod limits;
mod names;
mod parse;
mod print;
mod read;
mod serialize;
mod source;
mod tree;

use lanescope_source::{Diagnostic, on_own_stack};
use lanescope_spirv::Module;

pub use read::{Options, read, read_all, recognizes};

/// The module as one `spirv.module`, after the aliases that it uses.
pub fn print(module: &Module) -> Result<String, Diagnostic> {
    print_with_origins(module).map(|(text, _)| text)
}

/// Like [`print()`], with the place in the text at which each operation starts, and the byte offset of its instruction.
pub fn print_with_origins(module: &Module) -> Result<(String, Vec<(usize, u32)>), Diagnostic> {
    lanescope_spirv::check_structure(module)?;
    let text =
        with_deep_stack(module.name(), || import::import(module).and_then(|(tree, root)| print::print(&tree, root)))?;
    text.map_err(|error::Error(error)| match error.at {
        0 => Diagnostic::error(error.message).in_file(module.name()),
        offset => module.error_at(offset as usize, error.message),
    })
}

/// The walks recurse as deep as the input nests.
fn with_deep_stack<T: Send>(name: &str, work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    let finished = on_own_stack(limits::STACK_BYTES, work).map_err(|cause| Diagnostic::error(cause).in_file(name))?;
    Ok(finished.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
