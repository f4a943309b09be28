//! What a module asks of its host: its kernels, the layout of its buffers, and its constants.
//!
//! ```
//! use lanescope::KernelChoice;
//!
//! let source = "#version 450
//!     layout(binding = 2) buffer Particles { float mass; vec3 positions[]; };
//!     void main() { positions[0].x = mass; }";
//! let module = lanescope::glsl::Program::new().unit("a.comp", source).compile().module.unwrap();
//! let positions = &module.reflect(&KernelChoice::default())?.bindings[0].members[1];
//! assert_eq!((positions.type_name.as_str(), positions.offset, positions.stride), ("vec3[]", 16, Some(16)));
//! # Ok::<(), lanescope::Diagnostic>(())
//! ```

mod table;

use lanescope_ir::image::ImageType;
use lanescope_ir::interface::{Count, Interface, Place, Target};
use lanescope_ir::reflection as inner;
use lanescope_launch::number::{self, Number};

pub use table::table;

use crate::run::Value;
use crate::{Diagnostic, KernelChoice, Module, ir};

/// What [`Module::reflect`] finds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reflection {
    pub entry_points: Vec<EntryPoint>,
    /// Vulkan's descriptors by set and binding, or the arguments of each Metal or OpenCL kernel.
    pub bindings: Vec<Binding>,
    pub push_constants: Vec<Member>,
    /// What push constants and Metal's argument buffers refer to. Their `binding` is the offset of the reference.
    pub references: Vec<Binding>,
    pub constants: Vec<Constant>,
}

/// A kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntryPoint {
    pub name: String,
    /// `None` if the launch decides it.
    pub workgroup_size: Option<[u32; 3]>,
    /// Without the arguments whose size the launch decides.
    pub shared_bytes: u64,
}

/// A buffer, an image, a sampler or an argument that the host supplies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// 0 for an argument.
    pub set: u32,
    pub binding: u32,
    /// The block's, or else the variable's.
    pub name: String,
    /// The name after the closing brace of a block.
    pub instance: Option<String>,
    /// Such as `storage buffer`, `uniform buffer`, `value`, `workgroup memory` or `image`.
    pub kind: &'static str,
    /// For an image: such as `2D array image`, and the format if it declares one.
    pub dimension: Option<String>,
    pub format: Option<&'static str>,
    /// The length of an array of descriptors, which is 0 if the launch decides it.
    pub count: Option<u32>,
    pub is_writable: bool,
    pub is_used: bool,
    /// The kernel whose argument it is.
    pub entry: Option<String>,
    /// Without the elements of a closing array whose length the launch decides.
    pub size: u64,
    pub members: Vec<Member>,
}

/// A member of a block or of a struct, with its place in the buffer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    pub name: String,
    /// As the source language spells it.
    pub type_name: String,
    /// From the start of the buffer, with every array around it at its first element.
    pub offset: u64,
    /// `None` for an array whose length the launch decides.
    pub size: Option<u64>,
    /// For an array, the distance between its elements.
    pub stride: Option<u64>,
    /// For a matrix, that between its columns, or between its rows if it is row-major.
    pub matrix_stride: Option<u64>,
    pub is_row_major: bool,
    /// Those of a struct, or of the structs in an array.
    pub members: Vec<Member>,
    /// For an array, the bytes after each element that hold nothing.
    padding: u64,
}

/// A specialization constant, a Metal function constant or a WGSL override.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constant {
    /// An override need not have one.
    pub id: Option<u32>,
    pub name: Option<String>,
    pub type_name: String,
    /// A boolean is 0 or 1.
    pub default: Option<Value>,
}

impl Module {
    /// Describes the chosen kernel, or else all of them. Sizes are those under the chosen constants.
    pub fn reflect(&self, choice: &KernelChoice) -> Result<Reflection, Diagnostic> {
        let mut lowering = ir::Lowering::new(self, choice, Target::Gpu)?;
        let entries = match &lowering.catalog.entries[..] {
            all @ [_, ..] if choice.entry.is_none() => all.iter().cloned().map(Some).collect(),
            _ => vec![choice.entry.clone()],
        };
        let mut whole = Reflection::default();
        for entry in entries {
            whole.add(&lowering.reflection(entry)?);
        }
        if whole.bindings.iter().all(|binding| binding.entry.is_none()) {
            whole.bindings.sort_by_key(|binding| (binding.set, binding.binding));
        }
        Ok(whole)
    }
}

impl Reflection {
    fn add(&mut self, kernel: &inner::Reflection) {
        let Interface { entry, workgroup_size, resources, .. } = &kernel.interface;
        if self.entry_points.is_empty() {
            self.constants = kernel.constants.iter().map(Constant::new).collect();
        }
        let workgroup_size = Some(*workgroup_size).filter(|&size| size != Interface::OPEN_SIZE);
        self.entry_points.push(EntryPoint { name: entry.clone(), workgroup_size, shared_bytes: kernel.shared_bytes });
        for block in &kernel.blocks {
            match resources[block.resource].place {
                Place::PushConstants { .. } if block.used || self.push_constants.is_empty() => {
                    self.push_constants = members(&block.members);
                }
                Place::PushConstants { .. } => {}
                place @ Place::PushReference { .. } => merge(&mut self.references, Binding::of_block(block, place)),
                place @ Place::Binding { .. } => merge(&mut self.bindings, Binding::of_block(block, place)),
                place @ Place::Member { .. } => {
                    self.references.push(Binding { entry: Some(entry.clone()), ..Binding::of_block(block, place) });
                }
                place => self.bindings.push(Binding { entry: Some(entry.clone()), ..Binding::of_block(block, place) }),
            }
        }
        for &inner::Opaque { resource, place, ref name, kind, is_writable, used } in &kernel.opaques {
            let image = resource.and_then(|index| resources[index].holds.image());
            let (dimension, format) = (image.map(ImageType::description), image.and_then(|ty| Some(ty.format?.name())));
            let binding = Binding { dimension, format, is_writable, is_used: used, ..Binding::at(place, name, kind) };
            match place {
                Place::Binding { .. } => merge(&mut self.bindings, binding),
                Place::Member { .. } => self.references.push(Binding { entry: Some(entry.clone()), ..binding }),
                _ => self.bindings.push(Binding { entry: Some(entry.clone()), ..binding }),
            }
        }
    }
}

/// Every kernel of a module lists its descriptors.
fn merge(all: &mut Vec<Binding>, new: Binding) {
    let key = |it: &Binding| (it.set, it.binding);
    match all.iter_mut().find(|old| key(old) == key(&new) && (&old.name, &old.instance) == (&new.name, &new.instance)) {
        Some(old) => old.is_used |= new.is_used,
        None => all.push(new),
    }
}

impl Binding {
    fn at(place: Place, name: &str, kind: &'static str) -> Self {
        let (set, binding, count) = match place {
            Place::Binding { set, binding, count: Count::One } => (set, binding, None),
            Place::Binding { set, binding, count: Count::Array(length) } => (set, binding, Some(length)),
            Place::Binding { set, binding, count: Count::Unsized } => (set, binding, Some(0)),
            Place::Argument { index, .. }
            | Place::MetalBuffer { index }
            | Place::Threadgroup { index }
            | Place::MetalHandle { index } => (0, index, None),
            Place::PushReference { offset } | Place::Member { offset, .. } => (0, offset, None),
            Place::PushConstants { .. } => (0, 0, None),
        };
        let (name, members) = (name.to_owned(), Vec::new());
        Self {
            set,
            binding,
            name,
            instance: None,
            kind,
            dimension: None,
            format: None,
            count,
            is_writable: false,
            is_used: false,
            entry: None,
            size: 0,
            members,
        }
    }

    fn of_block(block: &inner::Block, place: Place) -> Self {
        let kind = match place {
            _ if place.is_local() => "workgroup memory",
            Place::PushReference { .. } => "buffer reference",
            Place::Binding { .. } if block.is_uniform => "uniform buffer",
            Place::Binding { .. } => "storage buffer",
            _ if block.is_uniform => "constant buffer",
            _ if block.is_writable => "buffer",
            _ => "value",
        };
        Self {
            instance: block.instance.clone(),
            is_writable: block.is_writable,
            is_used: block.used || matches!(place, Place::PushReference { .. }),
            size: lanescope_launch::layout::size_with(&block.members, 0),
            members: members(&block.members),
            ..Self::at(place, &block.name, kind)
        }
    }
}

pub(crate) fn members(all: &[inner::Member]) -> Vec<Member> {
    all.iter().map(Member::new).collect()
}

impl Member {
    fn new(member: &inner::Member) -> Self {
        let (strides, members) = match &member.element {
            inner::Element::Numbers(_, dimensions) => (dimensions.iter().map(|it| it.stride).collect(), Vec::new()),
            inner::Element::Struct(inner) => (Vec::new(), members(inner)),
        };
        let matrix = if let [columns, rows] = strides[..] { Some((columns, rows)) } else { None };
        let is_open = member.arrays.first().is_some_and(|array| array.length.is_none());
        Self {
            name: member.name.clone(),
            type_name: member.type_name.clone(),
            offset: member.offset,
            size: (!is_open).then_some(member.size),
            stride: member.arrays.first().map(|array| array.stride),
            matrix_stride: matrix.map(|(columns, rows)| columns.max(rows)),
            is_row_major: matrix.is_some_and(|(columns, rows)| rows > columns),
            members,
            padding: member.arrays.last().map_or(0, |array| array.stride.saturating_sub(element_end(member))),
        }
    }
}

/// Where the data of a member's first element ends, from its own start.
fn element_end(member: &inner::Member) -> u64 {
    match &member.element {
        inner::Element::Struct(members) => {
            lanescope_launch::layout::size_with(members, 0).saturating_sub(member.offset)
        }
        inner::Element::Numbers(number, dimensions) => {
            let reach = |it: &inner::Dimension| it.length.unwrap_or(1).saturating_sub(1).saturating_mul(it.stride);
            dimensions.iter().map(reach).fold(number::size(*number) as u64, u64::saturating_add)
        }
    }
}

impl Constant {
    pub(crate) fn new(inner::Constant { constant, type_name, default }: &inner::Constant) -> Self {
        Self {
            id: Some(constant.id),
            name: constant.name.clone(),
            type_name: type_name.clone(),
            default: default.map(|bits| Value(number::Value::new(constant.number.unwrap_or(Number::U8), bits))),
        }
    }
}
