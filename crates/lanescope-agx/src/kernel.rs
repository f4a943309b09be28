//! What a launch must know of a shader that our back end has compiled.
//!
//! Everything that the code needs from outside is an [`Argument`] in one block of bytes. The block's first
//! [`UNIFORM_BYTES`] are the uniforms from `u0` on, and the code loads any others from device memory.

use std::sync::Arc;

use lanescope_ir::interface::{Interface, Number};
use lanescope_ir::origin::{Location, SourceFile};
use lanescope_ir::program::Variable;

/// `u0` to `u127`. Addresses, and the choices of a selection, cannot name higher uniforms.
pub const UNIFORM_BYTES: u32 = 512;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kernel {
    /// Its workgroup size is [`Interface::OPEN_SIZE`] if the launch decides.
    pub interface: Interface,
    /// By offset.
    pub arguments: Vec<Argument>,
    /// Buffers whose first contents come from the module.
    pub statics: Vec<Static>,
    /// The variables in threadgroup memory, by offset. Those of the launch's [`Content::Local`] arguments follow them.
    pub shared: Vec<SharedVariable>,
    /// By offset in the code. Each holds up to the next.
    pub origins: Vec<CodeOrigin>,
    /// What the origins refer to. The kernels of one module share them.
    pub files: Arc<[SourceFile]>,
    /// What findings call each of the interface's resources, or empty. Their sizes are 0. The back end's caller adds them.
    pub variables: Vec<Variable>,
    /// The values that `--spec` gave. The back end's caller adds them.
    pub constants: Vec<FixedConstant>,
}

/// A specialization constant, a function constant or an override, with the value that it was compiled with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FixedConstant {
    pub id: Option<u32>,
    pub name: Option<String>,
    /// `None` for a boolean.
    pub number: Option<Number>,
    pub bits: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    /// In the block, in bytes. It is a multiple of 4, or of 2 for two bytes.
    pub offset: u32,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// 8 bytes. An optional buffer that is not bound has the address of an empty one.
    Address(Buffer),
    /// 8 bytes: the size of a buffer.
    Size(Buffer),
    /// A copy of `bytes` bytes of a resource that never changes, zero-extended to at least 2. If every thread reads them
    /// they are `needed`, and a launch must have them.
    Data { resource: u32, offset: u32, bytes: u8, needed: bool },
    /// 2 or 4 bytes.
    Constant { bits: u32, bytes: u8 },
    /// 4 bytes: the number of threadgroups along an axis.
    GroupCount(u8),
    /// 4 bytes: where in threadgroup memory the launch has put a resource that is bound to `local:BYTES`.
    Local { resource: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    /// An index into the interface's resources, and the element if that is an array of buffers.
    Resource { resource: u32, element: u32 },
    /// For each element of an array of buffers, up to the last that is bound: 8 bytes of address and 8 of size.
    Table { resource: u32 },
    /// An index into [`Kernel::statics`].
    Static(u32),
    /// The block of arguments itself.
    Arguments,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Static {
    pub name: String,
    pub size: u64,
    /// Those past its end are zero.
    pub bytes: Vec<u8>,
    /// At each offset, the buffer's address is added to the eight bytes there.
    pub addresses: Vec<(u32, Buffer)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SharedVariable {
    pub name: String,
    pub offset: u32,
    pub size: u32,
}

/// Where the instructions from an offset on came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CodeOrigin {
    pub offset: u32,
    /// The SPIR-V instruction, then each call that it was inlined through. Empty for code that no source asked for.
    pub locations: Vec<Location>,
}

impl Kernel {
    /// Where the instruction at an offset came from. It is empty if that is not known.
    pub fn locations_at(&self, offset: u32) -> &[Location] {
        let before = &self.origins[..self.origins.partition_point(|origin| origin.offset <= offset)];
        before.last().map_or(&[], |origin| &origin.locations)
    }

    pub(crate) fn resource_name(&self, resource: u32) -> String {
        let variable = self.variables.get(resource as usize).map(|variable| &variable.name);
        let name = variable.or(self.interface.resources[resource as usize].names.first());
        name.cloned().unwrap_or_else(|| format!("resource {resource}"))
    }
}

impl Content {
    pub fn bytes(self) -> u32 {
        match self {
            Self::Address(_) | Self::Size(_) => 8,
            Self::Data { bytes, .. } | Self::Constant { bytes, .. } => u32::from(bytes).max(2),
            Self::GroupCount(_) | Self::Local { .. } => 4,
        }
    }
}
