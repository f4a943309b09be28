//! Arrays of descriptors that lie in a heap. They have no variable of their own, only a type to read the heap as.

use lanescope_spirv::spec::{BuiltIn, Capability, Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Emitter;
use super::module::{Field, Id, Shape};
use super::place::Place;
use crate::tree::{ArraySize, Flags, Heap, Qualifier, Storage, Type, TypeId, Variable, VariableId};

#[derive(Default)]
pub(super) struct Known {
    /// In the order of [`Heap`].
    variables: [Id; 2],
    views: FxHashMap<VariableId, Id>,
    /// By the type of a descriptor.
    sizes: FxHashMap<Id, Id>,
    paths: Vec<Path>,
}

/// The way from a heap to one descriptor.
struct Path {
    view: Id,
    indices: SmallVec<[Id; 2]>,
    /// An image's type, or that of the block behind a buffer's descriptor.
    target: Id,
    class: StorageClass,
    flags: Flags,
}

#[derive(Clone, Copy)]
pub(super) struct PathId(u32);

impl Emitter<'_> {
    pub(super) fn heap_variable(&mut self, heap: Heap) -> Id {
        if self.heaps.variables[heap as usize] == Id::NONE {
            self.require_heaps();
            self.module.require_from("SPV_KHR_untyped_pointers", Capability::UntypedPointersKHR);
            let (name, built_in) = match heap {
                Heap::Resources => ("resource_heap", BuiltIn::ResourceHeapEXT),
                Heap::Samplers => ("sampler_heap", BuiltIn::SamplerHeapEXT),
            };
            let variable = self.module.untyped_variable();
            self.module.name(variable, name);
            self.module.decorate_with(variable, Decoration::BuiltIn, built_in as u32);
            self.heaps.variables[heap as usize] = variable;
        }
        self.heaps.variables[heap as usize]
    }

    pub(super) fn require_heaps(&mut self) {
        self.module.require_from("SPV_EXT_descriptor_heap", Capability::DescriptorHeapEXT);
    }

    pub(super) fn enter_heap(&mut self, id: VariableId, heap: Heap, place: &mut Place) {
        let (base, view) = (self.heap_variable(heap), self.heap_view(id));
        let indices = self.is_wrapped(&self.tree[id]).then(|| self.module.int(0)).into_iter().collect();
        let (class, flags) = (StorageClass::UniformConstant, self.tree[id].qualifier.flags);
        place.start_at(base, view);
        place.heap = Some(PathId(self.heaps.paths.len() as u32));
        self.heaps.paths.push(Path { view, indices, target: view, class, flags });
    }

    /// Follows the index that has just been added to a place in a heap.
    pub(super) fn step_in_heap(&mut self, place: &mut Place, PathId(path): PathId, array: Qualifier, element: TypeId) {
        let index = place.pop_index();
        self.heaps.paths[path as usize].indices.extend(index);
        let (target, class) = (self.qualified_type(element, array), self.class_behind(element, array.storage));
        place.retype(target);
        let path = &mut self.heaps.paths[path as usize];
        (path.target, path.class) = (target, class);
    }

    /// The pointer to an image's descriptor, or to a block.
    pub(super) fn pointer_in_heap(&mut self, heap: Id, PathId(path): PathId) -> Id {
        let Path { view, ref indices, target, class, flags } = self.heaps.paths[path as usize];
        let descriptor = self.module.untyped_access_chain(view, heap, indices, target);
        if class == StorageClass::UniformConstant {
            return descriptor;
        }
        let ty = self.module.pointer_type(class, target);
        let pointer = self.module.instruction(Op::BufferPointerEXT, ty, &[descriptor], &[]);
        if flags.contains(Flags::WRITE_ONLY) {
            self.module.decorate(pointer, Decoration::NonReadable);
        }
        if flags.contains(Flags::READ_ONLY) && class == StorageClass::StorageBuffer {
            self.module.decorate(pointer, Decoration::NonWritable);
        }
        pointer
    }

    /// The type that a variable reads the heap as.
    pub(super) fn heap_view(&mut self, id: VariableId) -> Id {
        if let Some(&known) = self.heaps.views.get(&id) {
            return known;
        }
        let variable = &self.tree[id];
        let mut view = self.heap_array(variable);
        if self.is_wrapped(variable) {
            view = self.wrap(variable, view);
        }
        self.heaps.views.insert(id, view);
        view
    }

    fn heap_array(&mut self, variable: &Variable) -> Id {
        let Type::Array(element, size) = self.tree[variable.ty] else { unreachable!("the checker demands an array") };
        let descriptor = match self.class_behind(element, variable.qualifier.storage) {
            StorageClass::UniformConstant => self.qualified_type(element, variable.qualifier),
            class => self.module.numbered_type(Op::TypeBufferEXT as u16, &[class as u32], Shape::Handle),
        };
        let stride = match self.tree[variable.qualifier.layout].descriptor_stride {
            Some(stride) => self.module.uint(stride),
            None => *self.heaps.sizes.entry(descriptor).or_insert_with(|| self.module.size_of(descriptor)),
        };
        // The linker gives an open array the length that its indices need, which does not hold for a heap.
        let length =
            self.tree.extent(size).filter(|_| !matches!(size, ArraySize::Open(_))).map(|extent| self.extent(extent));
        let array = self.module.unshared_array_type(descriptor, length);
        self.module.decorate_fully(Op::DecorateId, array, &[Decoration::ArrayStrideIdEXT as u32, stride.word()]);
        array
    }

    /// Only a member can say that images are not read or not written.
    fn is_wrapped(&self, variable: &Variable) -> bool {
        variable.qualifier.has(Flags::READ_ONLY | Flags::WRITE_ONLY)
            && matches!(self.tree[self.tree.innermost(variable.ty)], Type::Opaque(_))
    }

    fn wrap(&mut self, variable: &Variable, array: Id) -> Id {
        let (name, offset) = (self.tree.names.text(variable.name), self.module.uint(0));
        let field = Field { ty: array, offset: None, matrix_stride: None };
        let block = self.module.struct_type(&[field], &format!("{name}_heap"));
        self.module.name_member(block, 0, name);
        self.module.decorate(block, Decoration::Block);
        self.module.decorate_fully(Op::MemberDecorateIdEXT, block, &[0, Decoration::OffsetIdEXT as u32, offset.word()]);
        for decoration in self.memory_decorations(variable.qualifier.flags & (Flags::READ_ONLY | Flags::WRITE_ONLY)) {
            self.module.decorate_member(block, 0, decoration);
        }
        block
    }

    fn class_behind(&self, descriptor: TypeId, storage: Storage) -> StorageClass {
        match storage {
            Storage::Buffer => StorageClass::StorageBuffer,
            _ if self.tree.is_block(descriptor) => StorageClass::Uniform,
            _ => StorageClass::UniformConstant,
        }
    }
}
