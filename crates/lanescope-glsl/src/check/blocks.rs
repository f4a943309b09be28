//! Uniform, buffer and shared blocks.

use lanescope_source::preprocess::Location;

use super::scopes::Meaning;
use super::selection::INHERITED;
use super::summary::Holds;
use super::{Checked, Checker, Dimensions, Name, Qualifiers, Specifier};
use crate::features;
use crate::tree::{
    Extent, Layout, MatrixOrder, Member, Packing, Qualifier, Storage, Struct, StructId, Type, TypeId, Variable,
};

/// The layouts of the blocks that state none, for uniforms, buffers and shared memory.
pub(super) struct Defaults([(MatrixOrder, Packing); 3]);

impl Default for Defaults {
    fn default() -> Self {
        Self([Packing::Std140, Packing::Std430, Packing::Std430].map(|packing| (MatrixOrder::ColumnMajor, packing)))
    }
}

impl Defaults {
    pub(super) fn change(&mut self, storage: Storage, layout: &Layout) {
        self.0[Self::index(storage)] = self.completing(storage, layout);
    }

    fn completing(&self, storage: Storage, layout: &Layout) -> (MatrixOrder, Packing) {
        let (order, packing) = self.0[Self::index(storage)];
        (layout.matrix_order.unwrap_or(order), layout.packing.unwrap_or(packing))
    }

    fn index(storage: Storage) -> usize {
        match storage {
            Storage::Uniform => 0,
            Storage::Buffer => 1,
            _ => 2,
        }
    }
}

impl Checker<'_> {
    pub(crate) fn declare_block(
        &mut self,
        qualifiers: &Qualifiers,
        name: Name,
        mut members: Vec<Member>,
        instance: Option<Name>,
        dimensions: &[Option<Extent>],
    ) -> Checked<()> {
        let at = qualifiers.at;
        let mut qualifier = self.block_qualifier(qualifiers)?;
        let mut stated = qualifiers.layout;
        if stated.is_push_constant {
            stated.packing.get_or_insert(Packing::Std430);
        }
        let (order, packing) = self.block_defaults.completing(qualifier.storage, &stated);
        let layout = Layout { matrix_order: Some(order), packing: Some(packing), ..stated };
        qualifier.layout = self.tree.layouts.intern(layout);
        let last = members.len() - 1;
        for (index, member) in members.iter_mut().enumerate() {
            self.check_block_member(member, qualifier.storage, index == last)?;
            self.adopt_member(member, qualifier)?;
        }
        for name in [name].into_iter().chain(instance) {
            self.check_not_reserved(Name { at, ..name })?;
        }
        self.lay_out_members(&mut members, &stated)?;
        let definition = Struct { name: name.symbol, members, block: Some(qualifier), at: name.at };
        let id = if stated.is_buffer_reference {
            self.define_reference(definition, name)?
        } else {
            self.reserve_block_name(Name { at, ..name }, qualifier.storage)?;
            self.add_struct(definition)?
        };
        if stated.is_buffer_reference && instance.is_none() {
            return Ok(());
        }
        let element = self.tree.types.intern(Type::Struct(id));
        let ty = self.array_type(&Specifier { element, dimensions: Dimensions::new(), at }, dimensions)?;
        self.check_array_sizes(ty, qualifier.storage, false, at)?;
        if dimensions.len() > 1 {
            self.require(&features::DESKTOP, at, "an array of arrays of blocks")?;
        }
        qualifier.built_in = self.heap_of(ty, qualifier, at)?;
        match instance {
            Some(instance) => self.add_variable(Name { at, ..instance }, ty, qualifier).map(drop)?,
            None => self.declare_anonymous_block(id, ty, qualifier, at)?,
        }
        self.check_layout_for_type(ty, qualifier, at)
    }

    fn block_qualifier(&mut self, qualifiers: &Qualifiers) -> Checked<Qualifier> {
        let (qualifier, at) = (self.qualifier(qualifiers)?, qualifiers.at);
        match qualifier.storage {
            Storage::Uniform | Storage::Buffer => {}
            Storage::Shared => {
                self.require_spirv(4, at, "a `shared` block")?;
                self.require(&features::SHARED_BLOCKS, at, "a `shared` block")?;
            }
            _ => return Err(self.error(at, "a block must be `uniform`, `buffer` or `shared`")),
        }
        Ok(qualifier)
    }

    fn check_block_member(&mut self, member: &Member, storage: Storage, is_last: bool) -> Checked<()> {
        let (own, at) = (self.tree[member.qualifier.layout], member.at);
        let rules = [
            (
                ![Storage::Global, Storage::Temporary, storage].contains(&member.qualifier.storage),
                "a member has the storage of its block",
            ),
            (self.holds(member.ty, Holds::OPAQUE), "a block cannot hold an image or a sampler"),
            (self.holds(member.ty, Holds::COOPERATIVE_MATRIX), "a block cannot hold a cooperative matrix"),
            (self.holds(member.ty, Holds::SUB_BYTE), "a block cannot hold a float of fewer than 8 bits"),
            (
                self.holds(member.ty, Holds::PRIVATE),
                "a block cannot hold a cooperative vector, or a tensor's layout or view",
            ),
            (own.packing.is_some(), "`std140`, `std430` and `scalar` apply to a whole block"),
            (own.location.is_some(), "a member cannot have a `location`"),
            (own.is_in_heap, "a member cannot have `descriptor_heap`"),
        ];
        rules.into_iter().try_for_each(|(is_broken, rule)| self.refuse_if(is_broken, at, rule))?;
        self.check_array_sizes(member.ty, storage, is_last && storage == Storage::Buffer, at)?;
        self.check_not_reserved(Name { symbol: member.name, at })
    }

    /// Gives a member the storage, memory qualifiers and layout of its block.
    fn adopt_member(&mut self, member: &mut Member, block: Qualifier) -> Checked<()> {
        let outer = self.tree[block.layout];
        member.qualifier.storage = block.storage;
        member.qualifier.flags |= block.flags & INHERITED;
        member.qualifier.layout = self.tree.changed_layout(member.qualifier.layout, |layout| {
            layout.matrix_order = layout.matrix_order.or(outer.matrix_order);
            layout.packing = outer.packing;
            layout.align = layout.align.or(outer.align);
            layout.buffer_reference_align = layout.buffer_reference_align.or(outer.buffer_reference_align);
        });
        self.check_layout_for_type(member.ty, member.qualifier, member.at)
    }

    /// Blocks of different storage may share a name.
    fn reserve_block_name(&mut self, name: Name, storage: Storage) -> Checked<()> {
        match self.scopes.get_here(name.symbol).map(|binding| binding.meaning) {
            Some(Meaning::Block(other)) if other != storage => Ok(()),
            _ => self.declare(name, Meaning::Block(storage)),
        }
    }

    fn declare_anonymous_block(&mut self, id: StructId, ty: TypeId, qualifier: Qualifier, at: Location) -> Checked<()> {
        let name = self.tree.names.make(&format!("anon@{}", self.anonymous_blocks));
        self.anonymous_blocks += 1;
        let block =
            self.tree.variables.push(Variable { name, ty, qualifier, value: None, is_anonymous_block: true, at });
        self.unit.globals.push(block);
        (0..self.tree[id].members.len()).try_for_each(|index| {
            self.declare(Name { symbol: self.tree[id].members[index].name, at }, Meaning::Member(block, index as u32))
        })
    }

    /// `layout(buffer_reference) buffer Node;`, whose members come later.
    pub(super) fn declare_reference(&mut self, qualifiers: &Qualifiers, name: Name) -> Checked<()> {
        let block = Some(self.block_qualifier(qualifiers)?);
        self.define_reference(Struct { name: name.symbol, members: Vec::new(), block, at: name.at }, name).map(drop)
    }

    fn define_reference(&mut self, definition: Struct, name: Name) -> Checked<StructId> {
        let storage = definition.block.map(|block| block.storage);
        self.refuse_if(storage != Some(Storage::Buffer), name.at, "only a `buffer` block can be a `buffer_reference`")?;
        if let Some(Meaning::Type(earlier)) = self.scopes.get_here(name.symbol).map(|binding| binding.meaning)
            && let Type::Reference(id) = self.tree[earlier]
            && self.tree[id].members.is_empty()
        {
            self.tree[id] = definition;
            return self.summarize(id).map(|()| id);
        }
        let id = self.add_struct(definition)?;
        let ty = self.tree.types.intern(Type::Reference(id));
        self.declare(name, Meaning::Type(ty)).map(|()| id)
    }
}
