//! Where the variables of a program lie.
//!
//! A pointer to threadgroup or private memory is a signed offset with a tag in place of the allocation, so that a
//! generic pointer tells its space. A private offset counts back from the oldest frame's end.

use cranelift_entity::{EntitySet, SecondaryMap};
use lanescope_ir::function::SlotId;
use lanescope_ir::op::Space;
use lanescope_ir::program::{Storage as Class, Symbol};
use lanescope_ir::{Error, Function, FunctionId, GlobalId, Op, Origin, Program, passes};

use super::convention::{self, KERNEL_SPARE_BYTES};
use super::mir::Shape;
use crate::emulator::THREADGROUP_MEMORY_BYTES;
use crate::kernel::{Buffer, SharedVariable, Static};

pub(super) const SHARED_TAG: u32 = 0xff_ff00;
pub(super) const PRIVATE_TAG: u32 = 0xff_ff01;

/// What one adjustment of the stack can claim, in whole vectors.
pub(super) const MAX_FRAME_BYTES: u32 = 4 * 32_764;

/// Variables start on multiples of this, which suits any vector.
pub(super) const ALIGNMENT: u32 = 16;

#[derive(Clone, Copy, Default)]
pub(super) enum Home {
    #[default]
    Unused,
    Buffer(Buffer),
    Shared(u32),
    /// Threadgroup memory that the launch places.
    Local {
        resource: u32,
    },
    Private(i32),
}

#[expect(clippy::struct_excessive_bools, reason = "they are independent facts about the program")]
pub(super) struct Storage {
    pub homes: SecondaryMap<GlobalId, Home>,
    pub shared: Vec<SharedVariable>,
    statics: Vec<GlobalId>,
    /// The private variables that several functions share. They lie in the kernel's frame.
    pub private_bytes: u32,
    pub has_helpers: bool,
    pub has_shared: bool,
    pub has_private: bool,
    pub has_device_writes: bool,
}

/// The lower part of a frame: what crosses calls on the stack, and then the variables.
#[derive(Clone, Default)]
pub(super) struct Variables {
    pub offsets: SecondaryMap<SlotId, u32>,
    pub end: u32,
}

impl Storage {
    pub(super) fn new(program: &Program) -> Result<Self, Error> {
        let mut storage = Self {
            homes: SecondaryMap::new(),
            shared: Vec::new(),
            statics: Vec::new(),
            private_bytes: 0,
            has_helpers: program.bodies().count() > 1,
            has_shared: false,
            has_private: program.bodies().any(|(_, function)| !passes::live_slots(function).is_empty()),
            has_device_writes: program
                .bodies()
                .any(|(_, function)| function.instructions().any(|value| writes_device(function.nodes[value].op))),
        };
        let (mut shared_bytes, mut private_bytes) = (0u64, 0u64);
        for id in used_globals(program).iter() {
            let global = &program.globals[id];
            let size = global.variable.size;
            storage.homes[id] = match global.storage {
                Class::Resource(index) if program.interface.resources[index].place.is_local() => {
                    Home::Local { resource: index as u32 }
                }
                Class::Resource(index) => Home::Buffer(Buffer::Resource { resource: index as u32, element: 0 }),
                Class::Static(_) => {
                    storage.statics.push(id);
                    Home::Buffer(Buffer::Static(storage.statics.len() as u32 - 1))
                }
                Class::Shared { .. } => {
                    let offset = shared_bytes.next_multiple_of(alignment(size));
                    shared_bytes = offset + size;
                    let (name, offset) = (global.variable.name.clone(), offset as u32);
                    storage.shared.push(SharedVariable { name, offset, size: size.next_multiple_of(4) as u32 });
                    Home::Shared(offset)
                }
                Class::Private => {
                    private_bytes += size.next_multiple_of(ALIGNMENT.into());
                    Home::Private((private_bytes as i32).wrapping_add(KERNEL_SPARE_BYTES as i32).wrapping_neg())
                }
            };
            storage.has_shared |= matches!(storage.homes[id], Home::Local { .. } | Home::Shared(_));
        }
        if shared_bytes > THREADGROUP_MEMORY_BYTES as u64 {
            return Err(Error::new(format!(
                "the kernel has {shared_bytes} bytes of workgroup memory, and an Apple GPU has {THREADGROUP_MEMORY_BYTES}"
            )));
        }
        storage.private_bytes =
            within_frame(private_bytes).map_err(|error| in_function(program, program.entry, &error))?;
        storage.has_private |= private_bytes > 0;
        Ok(storage)
    }

    /// `address` gives that of a function.
    pub(super) fn statics(&self, program: &Program, address: impl Fn(FunctionId) -> u32) -> Result<Vec<Static>, Error> {
        let convert = |&id: &GlobalId| {
            let variable = &program.globals[id].variable;
            let Class::Static(image) = &program.globals[id].storage else { unreachable!("only statics are listed") };
            let (name, bytes) = (variable.name.clone(), image.bytes.clone());
            let mut found = Static { name, size: variable.size, bytes, addresses: Vec::new() };
            for &(offset, symbol) in &image.addresses {
                match symbol {
                    Symbol::Function(function) => {
                        found.bytes[offset..offset + 4].copy_from_slice(&address(function).to_le_bytes());
                    }
                    Symbol::Global(global) if let Home::Buffer(buffer) = self.homes[global] => {
                        found.addresses.push((offset as u32, buffer));
                    }
                    Symbol::Global(_) => {
                        let name = &variable.name;
                        return Err(Error::new(format!(
                            "`{name}` starts with the address of workgroup or private memory, which is not supported on an Apple GPU"
                        )));
                    }
                }
            }
            Ok(found)
        };
        self.statics.iter().map(convert).collect()
    }
}

impl Variables {
    pub(super) fn new(program: &Program, function: &Function) -> Result<Self, Error> {
        let mut end = 0;
        for value in function.instructions() {
            let signature = match function.nodes[value].op {
                Op::Call(callee) => program.functions[callee].signature(),
                Op::CallIndirect(signature) => program.signatures[signature].clone(),
                _ => continue,
            };
            for types in [signature.params, signature.results] {
                end = end.max(convention::crossing(types.into_iter().map(Shape::of)).1.into());
            }
        }
        let mut offsets = SecondaryMap::new();
        for slot in passes::live_slots(function) {
            let size = function.slots[slot].size;
            let offset = u64::next_multiple_of(end, alignment(size));
            (offsets[slot], end) = (offset as u32, offset + size);
        }
        Ok(Self { offsets, end: within_frame(end.next_multiple_of(4))? })
    }
}

/// A generic access may.
pub(super) fn writes_device(op: Op) -> bool {
    matches!(op.space(), Some(Space::Device | Space::Generic)) && !matches!(op, Op::Load(_))
}

fn alignment(size: u64) -> u64 {
    size.next_power_of_two().clamp(4, ALIGNMENT.into())
}

pub(super) fn within_frame(bytes: u64) -> Result<u32, Error> {
    u32::try_from(bytes).ok().filter(|&bytes| bytes <= MAX_FRAME_BYTES).ok_or_else(|| {
        Error::new(format!(
            "it needs {bytes} bytes of stack, and on an Apple GPU a frame has at most {MAX_FRAME_BYTES}"
        ))
    })
}

/// Names the function that is past a limit, and points to its first instruction that has a source.
pub(super) fn in_function(program: &Program, id: FunctionId, error: &Error) -> Error {
    let function = &program.functions[id];
    let name = if id == program.entry { Some(&program.interface.entry) } else { function.name.as_ref() };
    let name = name.map_or("a function".to_owned(), |name| {
        format!("`{}`", lanescope_source::demangle(name).unwrap_or_else(|| name.clone()))
    });
    let origin =
        function.instructions().map(|value| function.nodes[value].origin).find(|&origin| origin != Origin::default());
    program.error_at(origin.unwrap_or_default(), format!("{name} is too large: {}", error.message))
}

pub(super) fn used_globals(program: &Program) -> EntitySet<GlobalId> {
    let mut pending = Vec::new();
    for (_, function) in program.bodies() {
        pending.extend(function.uses().filter_map(|value| match function.nodes[value].op {
            Op::Global(global) | Op::Element(global) => Some(global),
            _ => None,
        }));
    }
    let mut used = EntitySet::new();
    while let Some(global) = pending.pop() {
        if used.insert(global)
            && let Class::Static(image) = &program.globals[global].storage
        {
            let symbols = image.addresses.iter().map(|&(_, symbol)| symbol);
            pending.extend(symbols.filter_map(|symbol| if let Symbol::Global(id) = symbol { Some(id) } else { None }));
        }
    }
    used
}
