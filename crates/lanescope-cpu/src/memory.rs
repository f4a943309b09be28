//! The allocations that pointers name.
//!
//! Number 0 is null and number 1 holds the functions. Each global follows, then the elements of arrays of buffers, and
//! then, on each machine, the variables of the calls in progress.

use cranelift_entity::SecondaryMap;
use lanescope_ir::function::SlotId;
use lanescope_ir::image::{Descriptor, descriptor_at};
use lanescope_ir::interface::{Count, Place};
use lanescope_ir::program::{Image, Storage, Symbol};
use lanescope_ir::{FunctionId, GlobalId, Program, pointer};
use lanescope_launch::{Contents, Launch};
use lanescope_runner::{ArrayBudget, wording};
use rustc_hash::FxHashMap;

use crate::compile::Survey;
use crate::vector::Region;
use crate::{Error, limits};

const FUNCTIONS: u32 = 1;
const FIRST_GLOBAL: u32 = 2;

/// Variables start on multiples of this, which suits any vector type.
const ALIGNMENT: u64 = 16;

pub(crate) fn global_address(global: GlobalId) -> u64 {
    pointer::new(FIRST_GLOBAL + global.as_u32(), 0)
}

/// The number is that of a global only if the program has so many.
pub(crate) fn global_at(address: u64) -> Option<GlobalId> {
    pointer::allocation(address).checked_sub(FIRST_GLOBAL).map(GlobalId::from_u32)
}

/// The resource that a handle names, the index within it, and what the launch has bound there.
pub(crate) fn image_at(program: &Program, handle: u64) -> Option<(GlobalId, u32, Option<&Descriptor>)> {
    let (global, element) = (global_at(handle)?, u32::try_from(pointer::offset(handle)).unwrap_or(u32::MAX));
    let Storage::Resource(resource) = program.globals.get(global)?.storage else { return None };
    Some((global, element, program.descriptors.as_ref().and_then(|all| descriptor_at(all, resource, element))))
}

/// Functions lie apart, so that a pointer that was moved a little names none.
pub(crate) fn function_address(function: FunctionId) -> u64 {
    pointer::new(FUNCTIONS, i64::from(function.as_u32()) << 8)
}

pub(crate) fn function_at(address: u64) -> Option<FunctionId> {
    let index = u32::try_from(pointer::offset(address) >> 8).ok().filter(|&index| index < u32::MAX)?;
    Some(FunctionId::from_u32(index)).filter(|&function| function_address(function) == address)
}

#[derive(Clone, Copy)]
pub(crate) struct Allocation<'a> {
    pub home: Home<'a>,
    pub size: u64,
    pub owner: Owner,
}

#[derive(Clone, Copy)]
pub(crate) enum Home<'a> {
    Device(Region<'a>),
    /// At this offset in each workgroup's shared memory.
    Shared(usize),
    /// At this offset in each lane's private memory.
    Private(usize),
}

/// Whose bytes they are, for findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Nobody,
    Global(GlobalId),
    Element(GlobalId, u32),
    Slot(FunctionId, SlotId),
}

impl Allocation<'_> {
    pub(crate) fn nothing() -> Self {
        Self { home: Home::Device(Region::empty()), size: 0, owner: Owner::Nobody }
    }

    #[inline(always)]
    pub(crate) fn holds(&self, offset: i64, bytes: u64) -> bool {
        self.size.checked_sub(bytes).is_some_and(|last| offset as u64 <= last)
    }
}

/// Where everything goes, for launches of one shape.
pub(crate) struct Layout {
    /// The offset and size of each shared or private global that is used.
    places: SecondaryMap<GlobalId, (u64, u64)>,
    /// For each array of buffers, the number of its first element's allocation, and how many have one.
    pub elements: SecondaryMap<GlobalId, (u32, u32)>,
    /// For one workgroup.
    pub shared_bytes: u64,
    /// For one invocation.
    pub private_bytes: u64,
    /// The size of the buffers that the kernel may write to.
    pub writable_bytes: u64,
}

impl Layout {
    pub(crate) fn new(program: &Program, survey: &Survey, launch: &Launch) -> Result<Self, Error> {
        let mut layout = Self {
            places: SecondaryMap::new(),
            elements: SecondaryMap::new(),
            shared_bytes: 0,
            private_bytes: 0,
            writable_bytes: 0,
        };
        let first_element = FIRST_GLOBAL + program.globals.len() as u32;
        let (mut elements, mut static_bytes) = (ArrayBudget::default(), 0);
        for (id, global) in &program.globals {
            let mut place = |total: &mut u64, size: u64| {
                layout.places[id] = (*total, size);
                *total += size.next_multiple_of(ALIGNMENT);
            };
            match global.storage {
                Storage::Static(_) => static_bytes += global.variable.size,
                Storage::Shared { .. } if survey.used.contains(id) => {
                    place(&mut layout.shared_bytes, global.variable.size);
                }
                Storage::Private if survey.used.contains(id) => place(&mut layout.private_bytes, global.variable.size),
                Storage::Shared { .. } | Storage::Private => {}
                Storage::Resource(index) => {
                    let bindings = || launch.bindings.iter().filter(move |binding| binding.resource == index);
                    for binding in bindings() {
                        match &binding.contents {
                            Contents::Local(size) => place(&mut layout.shared_bytes, (*size).into()),
                            Contents::Bytes(bytes) if survey.may_write(id) => {
                                layout.writable_bytes += bytes.len() as u64;
                            }
                            Contents::Bytes(_) => {}
                        }
                    }
                    let Place::Binding { set, binding, count: Count::Array(_) | Count::Unsized } =
                        program.interface.resources[index].place
                    else {
                        continue;
                    };
                    let named =
                        survey.named_elements.iter().filter(|&&(array, _)| array == id).map(|&(_, element)| element);
                    if let Some(element) =
                        named.filter(|&element| bindings().all(|bound| bound.element != element)).min()
                    {
                        return Err(Error(wording::unbound_element(set, binding, element, &global.variable.name)));
                    }
                    let count = bindings().map(|binding| binding.element.saturating_add(1)).max().unwrap_or(0);
                    layout.elements[id] = (first_element + elements.take(count).map_err(Error)?, count);
                }
            }
        }
        for (what, bytes, most) in
            [("shared", layout.shared_bytes, limits::SHARED_BYTES), ("static", static_bytes, limits::STATIC_BYTES)]
        {
            if bytes > most {
                return Err(Error(format!("the kernel needs {bytes} bytes of {what} memory, and the limit is {most}")));
            }
        }
        Ok(layout)
    }

    /// The address of an image, which may be one of an array.
    pub(crate) fn texels(&self, global: GlobalId, element: u32) -> u64 {
        match self.elements[global] {
            (first, count) if element < count => pointer::new(first + element, 0),
            (_, 0) if element == 0 => global_address(global),
            _ => 0,
        }
    }

    /// The allocations that exist throughout a dispatch.
    pub(crate) fn allocations<'a>(
        &self,
        program: &Program,
        launch: &'a mut Launch,
        own: &'a mut OwnMemory,
    ) -> Vec<Allocation<'a>> {
        let mut bound = FxHashMap::default();
        for binding in &mut launch.bindings {
            if let Contents::Bytes(bytes) = &mut binding.contents {
                bound.insert((binding.resource, binding.element), Region::new(bytes));
            }
        }
        let device = |region: Option<Region<'a>>, owner| {
            let region = region.unwrap_or_else(Region::empty);
            Allocation { home: Home::Device(region), size: region.size() as u64, owner }
        };
        let mut all = vec![Allocation::nothing(); FIRST_GLOBAL as usize];
        let mut elements = Vec::new();
        for ((id, global), copy) in program.globals.iter().zip(&mut own.0) {
            let ((offset, size), owner) = (self.places[id], Owner::Global(id));
            all.push(match global.storage {
                _ if !copy.is_empty() => device(Some(Region::new(copy)), owner),
                Storage::Private => Allocation { home: Home::Private(offset as usize), size, owner },
                Storage::Resource(index) if size == 0 => {
                    elements.extend(
                        (0..self.elements[id].1)
                            .map(|n| device(bound.get(&(index, n)).copied(), Owner::Element(id, n))),
                    );
                    device(bound.get(&(index, 0)).copied(), owner)
                }
                _ => Allocation { home: Home::Shared(offset as usize), size, owner },
            });
        }
        all.extend(elements);
        all
    }
}

/// For each global, the bytes that the dispatch holds itself instead of borrowing them from the launch.
pub(crate) struct OwnMemory(Vec<Vec<u8>>);

impl OwnMemory {
    pub(crate) fn new(program: &Program, launch: &Launch) -> Self {
        let bytes_of = |resource: usize| {
            launch.bindings.iter().find_map(|binding| match &binding.contents {
                Contents::Bytes(bytes) if binding.resource == resource => Some(bytes),
                _ => None,
            })
        };
        let place = |global: &lanescope_ir::program::Global| match global.storage {
            Storage::Resource(index) => Some((index, program.interface.resources[index].place)),
            _ => None,
        };
        let copies = program.globals.values().map(|global| match (&global.storage, place(global)) {
            (Storage::Static(image), _) => relocated(image, global.variable.size as usize),
            (_, Some((index, Place::PushConstants { .. }))) => {
                let mut bytes = bytes_of(index).cloned().unwrap_or_default();
                for (id, other) in &program.globals {
                    if let Some((reference, Place::PushReference { offset })) = place(other)
                        && let (Some(_), Some(place)) =
                            (bytes_of(reference), bytes.get_mut(offset as usize..offset as usize + 8))
                    {
                        place.copy_from_slice(&global_address(id).to_le_bytes());
                    }
                }
                bytes
            }
            _ => Vec::new(),
        });
        Self(copies.collect())
    }
}

fn relocated(image: &Image, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    bytes[..image.bytes.len()].copy_from_slice(&image.bytes);
    let region = Region::new(&mut bytes);
    for &(offset, symbol) in &image.addresses {
        let address = match symbol {
            Symbol::Global(global) => global_address(global),
            Symbol::Function(function) => function_address(function),
        };
        region.update::<u64>(offset as i64, |distance| address.wrapping_add(distance));
    }
    bytes
}

/// Writes into each argument buffer the addresses of what it holds.
pub(crate) fn link_members(program: &Program, launch: &mut Launch) {
    let resources = program.globals.iter().filter(|(_, global)| matches!(global.storage, Storage::Resource(_)));
    let globals: Vec<_> = resources.map(|(id, _)| id).collect();
    launch.link_members(&program.interface, |resource| global_address(globals[resource]));
}

impl Owner {
    /// The name of the whole, and the name of the bytes at `offset`.
    pub(crate) fn names(self, program: &Program, offset: i64) -> Option<(String, String)> {
        let (variable, suffix) = match self {
            Self::Nobody => return None,
            Self::Global(global) => (&program.globals[global].variable, String::new()),
            Self::Element(global, element) => (&program.globals[global].variable, format!("[{element}]")),
            Self::Slot(function, slot) => (&program.functions[function].slots[slot], String::new()),
        };
        Some((format!("{}{suffix}", variable.name), variable.name_at(offset).to_owned()))
    }

    pub(crate) fn global(self) -> Option<GlobalId> {
        if let Self::Global(global) | Self::Element(global, _) = self { Some(global) } else { None }
    }
}
