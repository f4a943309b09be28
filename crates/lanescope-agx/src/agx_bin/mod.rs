//! The file that holds compiled kernels. `docs/agx-bin.md` specifies it.
//!
//! It is a container like Apple's, which `container` reads, and each shader in it has one more section: the *record* of
//! its [`Kernel`]. Every version of the record that was ever released must stay readable, so
//! `encode` and `decode` spell out each field, and nothing in them follows from the order of a Rust type.

mod decode;
mod encode;
mod mach_o;
mod validate;

pub(crate) use decode::decode;
use object::macho::{MH_GPU_EXECUTE, MH_OBJECT};
pub(crate) use validate::is_array;

use self::mach_o::Section;
use crate::code::{Code, ENTRY_SYMBOL, PROLOG_SYMBOL, Role, Shader, Stage};
use crate::kernel::Kernel;

pub(crate) const RECORD_SEGMENT: &str = "__LANESCOPE";
pub(crate) const RECORD_SECTION: &str = "__kernel";

const MAGIC: [u8; 8] = *b"LSKERNEL";
const VERSION: u32 = 1;
/// In place of the number of files, so that a source is stored once and not with each of its kernels.
const FILES_AS_BEFORE: u32 = u32::MAX;

/// The contents of an `agx-bin` file, or `None` if it would pass the 4 GiB that a Mach-O can have.
///
/// Code that we did not compile gets no record, and reads back as foreign code.
pub fn write_container(code: &Code) -> Option<Vec<u8>> {
    let before = std::iter::once(None).chain(code.shaders.iter().map(|shader| shader.kernel.as_deref()));
    let images: Vec<_> =
        code.shaders.iter().zip(before).map(|(shader, before)| shader_image(shader, before)).collect::<Option<_>>()?;
    let sections = code.shaders.iter().zip(&images).map(|(shader, image)| {
        let name = match shader.stage {
            Some(Stage::Vertex) => "__vertex",
            Some(Stage::Fragment) => "__fragment",
            _ => "__compute",
        };
        Section { segment: "__TEXT", name, bytes: image }
    });
    mach_o::write(MH_GPU_EXECUTE, &sections.collect::<Vec<_>>(), &[])
}

fn shader_image(shader: &Shader, before: Option<&Kernel>) -> Option<Vec<u8>> {
    let record = shader.kernel.as_deref().map(|kernel| encode::encode(kernel, before));
    let mut sections = vec![Section { segment: "__TEXT", name: "__text", bytes: &shader.bytes }];
    sections.extend(record.as_deref().map(|bytes| Section { segment: RECORD_SEGMENT, name: RECORD_SECTION, bytes }));
    let symbols = shader.functions.iter().map(|function| {
        let symbol = match &function.role {
            Role::Helper(symbol) => symbol,
            Role::Prolog => PROLOG_SYMBOL,
            Role::Entry => ENTRY_SYMBOL,
        };
        (symbol, function.range.start)
    });
    mach_o::write(MH_OBJECT, &sections, &symbols.collect::<Vec<_>>())
}
