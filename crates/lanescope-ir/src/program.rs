//! A whole kernel: its functions, its globals and its interface.

use std::sync::Arc;

use cranelift_entity::{EntitySet, PrimaryMap, entity_impl};

use crate::Error;
use crate::function::Function;
use crate::image::Descriptor;
use crate::interface::Interface;
use crate::origin::{Location, SourceFile, SourcePosition};
use crate::probe::{Probe, ProbeId};
use crate::types::Type;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "f");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "g");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SignatureId(u32);
entity_impl!(SignatureId, "sig");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Origin(u32);
entity_impl!(Origin, "o");

/// One entry point of a module, specialized, with all that it reaches.
#[derive(Clone, Debug)]
pub struct Program {
    pub interface: Interface,
    /// Takes no arguments and returns nothing.
    pub entry: FunctionId,
    /// A function that the entry cannot reach has no blocks.
    pub functions: PrimaryMap<FunctionId, Function>,
    pub globals: PrimaryMap<GlobalId, Global>,
    /// The resources that the module declares never to change during a dispatch.
    pub constant_resources: EntitySet<GlobalId>,
    /// Whether the module allows two resources to be one buffer. OpenCL does.
    pub may_alias: bool,
    pub signatures: PrimaryMap<SignatureId, Signature>,
    pub origins: PrimaryMap<Origin, OriginData>,
    pub files: Arc<[SourceFile]>,
    pub probes: PrimaryMap<ProbeId, Probe>,
    /// The invocations in a whole subgroup, which may be fewer than the size that the kernel is told.
    pub filled_lanes: u32,
    /// The images and samplers that it was lowered for. See [`Specialization`](crate::interface::Specialization).
    pub descriptors: Option<Vec<Descriptor>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub params: Vec<Type>,
    pub results: Vec<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OriginData {
    /// The byte offset of the SPIR-V instruction.
    pub offset: u32,
    /// The function that held it before any inlining.
    pub function: Option<FunctionId>,
    pub source: Option<SourcePosition>,
    /// The call that it was inlined into.
    pub inlined_at: Option<Origin>,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub variable: Variable,
    pub storage: Storage,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    /// An index into the interface's resources. The launch decides the size.
    Resource(usize),
    /// One for each workgroup.
    Shared { zeroed: bool },
    /// One for each invocation.
    Private,
    /// One for the dispatch, with contents from the module.
    Static(Image),
}

/// The first contents of a static variable. Bytes past the end of `bytes` are zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    pub bytes: Vec<u8>,
    /// At each offset, the symbol's address is added to the eight bytes there.
    pub addresses: Vec<(usize, Symbol)>,
    pub constant: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Global(GlobalId),
    Function(FunctionId),
}

/// A piece of memory as the source knows it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variable {
    pub name: String,
    pub size: u64,
    /// For a block without an instance name: the offset and name of each member.
    pub members: Vec<(u64, String)>,
}

impl Variable {
    /// What the source calls the bytes at `offset`. Beyond either end, that is the nearest member.
    pub fn name_at(&self, offset: i64) -> &str {
        let before = self.members.iter().filter(|(start, _)| *start as i64 <= offset).max_by_key(|(start, _)| start);
        before.or(self.members.first()).map_or(&self.name, |(_, name)| name)
    }
}

impl Program {
    /// The functions that have a body.
    pub fn bodies(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        self.functions.iter().filter(|(_, function)| !function.layout.is_empty())
    }

    /// The text that starts at an offset in a constant of the module, up to its zero.
    pub fn string_at(&self, global: GlobalId, offset: i64) -> Option<String> {
        let Storage::Static(image @ Image { constant: true, .. }) = &self.globals.get(global)?.storage else {
            return None;
        };
        let bytes = image.bytes.get(usize::try_from(offset).ok()?..)?;
        Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
    }

    /// An error about an instruction, at the nearest place in the source that is known.
    pub fn error_at(&self, origin: Origin, message: impl Into<String>) -> Error {
        let position = self.locations(origin).find_map(|location| location.source).and_then(|position| {
            Some(Box::new((self.files.get(position.file as usize)?.clone(), SourcePosition { file: 0, ..position })))
        });
        Error { position, ..Error::at(self.origins[origin].offset, message) }
    }

    /// Where an instruction stood, then each call that it was inlined through.
    pub fn locations(&self, origin: Origin) -> impl Iterator<Item = Location> {
        std::iter::successors(Some(origin), |&origin| self.origins[origin].inlined_at).filter_map(|origin| {
            let data = self.origins[origin];
            // The wrapper that starts the kernel is ours, not the user's.
            let is_ours = data.function == Some(self.entry);
            let function = data.function.and_then(|function| self.functions[function].name.clone());
            (!is_ours).then_some(Location { offset: data.offset, function, source: data.source })
        })
    }
}
