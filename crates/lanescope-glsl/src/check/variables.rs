//! Declarations of variables.

use super::scopes::Meaning;
use super::summary::Holds;
use super::{Checked, Checker, Initializer, Name, Qualifiers, Specifier};
use crate::builtins::MICROMAP_SWITCH;
use crate::tree::{
    ArraySize, ExprId, Extent, Flags, Layout, LayoutId, Modes, Opaque, OpaqueKind, Qualifier, Storage, Type, TypeId,
    Variable, VariableId,
};

/// A type with its qualifiers, ready for the names that follow it.
pub(crate) struct Declared {
    pub(super) specifier: Specifier,
    pub(super) qualifier: Qualifier,
}

impl Checker<'_> {
    pub(crate) fn declared_type(&mut self, qualifiers: &Qualifiers, specifier: Specifier) -> Checked<Declared> {
        let precision = self.declared_precision(qualifiers.precision, &specifier)?;
        let qualifier = Qualifier { precision, ..self.qualifier(qualifiers)? };
        if self.is_global() {
            self.refuse_if(
                qualifier.storage == Storage::Buffer,
                qualifiers.at,
                "a `buffer` must be a block, with its members in braces",
            )?;
            let takes_them = match self.tree[specifier.element] {
                Type::Reference(_) | Type::Tensor(..) | Type::Opaque(Opaque { kind: OpaqueKind::Image, .. }) => {
                    Flags::MEMORY
                }
                Type::Opaque(_) => Flags::NON_PRIVATE,
                _ => Flags::empty(),
            };
            let rule = "only images, buffers and references can have memory qualifiers";
            self.refuse_if(qualifier.has(Flags::MEMORY - takes_them), qualifiers.at, rule)?;
        }
        Ok(Declared { specifier, qualifier })
    }

    /// Gives the assignment that the initializer makes, if it makes one.
    pub(crate) fn declare_variable(
        &mut self,
        declared: &Declared,
        name: Name,
        dimensions: &[Option<Extent>],
        initializer: Option<Initializer>,
    ) -> Checked<Option<ExprId>> {
        let (ty, mut qualifier) = (self.array_type(&declared.specifier, dimensions)?, declared.qualifier);
        if qualifier.layout != LayoutId::default() {
            qualifier.built_in = self.heap_of(ty, qualifier, name.at)?;
        }
        self.check_storage_of(ty, qualifier.storage, name)?;
        let is_switch = self.text(name.symbol) == MICROMAP_SWITCH;
        if !is_switch {
            self.check_not_reserved(name)?;
        }
        self.check_hides_no_built_in(name)?;
        if initializer.is_none() {
            self.refuse_if(qualifier.storage == Storage::Const, name.at, "a `const` needs a value")?;
            self.check_array_sizes(ty, qualifier.storage, false, name.at)?;
        }
        // As in glslang, a variable asks for these modes, and the type alone does not.
        let element = self.tree[self.tree.innermost(ty)];
        if matches!(element, Type::CooperativeMatrix(_) | Type::LongVector(_) | Type::Tensor(..)) {
            self.unit.modes |= Modes::STORAGE_BUFFER;
            if element.is_cooperative() {
                self.use_vulkan_memory_model();
            }
        }
        let variable = match self.redeclare_array(name, ty)? {
            Some(earlier) => earlier,
            None if is_switch => self.redeclare_micromap_switch(name, ty, qualifier)?,
            None => self.add_variable(name, ty, qualifier)?,
        };
        let assignment = initializer.map(|initializer| self.initialize(variable, initializer, name.at)).transpose()?;
        if qualifier.layout != LayoutId::default() || qualifier.storage == Storage::Uniform {
            let Layout { matrix_order, packing, offset, align, .. } = self.tree[qualifier.layout];
            let places_members = matrix_order.is_some() || packing.is_some() || offset.is_some() || align.is_some();
            self.check_layout_for_type(ty, qualifier, name.at)?;
            self.refuse_if(
                places_members && qualifier.storage == Storage::Uniform,
                name.at,
                "this layout applies only to blocks and their members",
            )?;
        }
        Ok(assignment.flatten())
    }

    fn check_storage_of(&mut self, ty: TypeId, storage: Storage, name: Name) -> Checked<()> {
        let at = name.at;
        if storage != Storage::Uniform {
            self.require_arithmetic(ty, at, "a variable")?;
        }
        let is_too_narrow = storage == Storage::Shared && self.holds(ty, Holds::SUB_BYTE);
        self.refuse_if(is_too_narrow, at, "a float of fewer than 8 bits cannot be `shared`")?;
        if self.plain_scalar(ty).is_some() && storage != Storage::Uniform {
            return Ok(());
        }
        self.refuse_if(self.tree.innermost(ty) == TypeId::VOID, at, "a variable cannot be `void`")?;
        if storage == Storage::Uniform && self.holds(ty, Holds::DATA) {
            let fault = self.error(at, "in Vulkan, only images and samplers can be uniforms outside a block");
            return Err(fault.note("put it in `layout(push_constant) uniform Constants { ... };`"));
        }
        let rules = [
            (
                storage != Storage::Uniform && self.holds(ty, Holds::DESCRIPTOR),
                "an image, a sampler or another resource must be a `uniform`",
            ),
            (storage == Storage::Const && self.holds(ty, Holds::REFERENCE), "a reference cannot be `const`"),
            (
                storage == Storage::Shared && self.holds(ty, Holds::COOPERATIVE_MATRIX),
                "a cooperative matrix cannot be `shared`",
            ),
        ];
        rules.into_iter().try_for_each(|(is_broken, rule)| self.refuse_if(is_broken, at, rule))
    }

    /// An array that was declared with `[]` can be declared again with a size.
    fn redeclare_array(&mut self, name: Name, ty: TypeId) -> Checked<Option<VariableId>> {
        let earlier = self.scopes.get_here(name.symbol).map(|binding| binding.meaning);
        let (Some(Meaning::Variable(earlier)), Type::Array(element, size)) = (earlier, self.tree[ty]) else {
            return Ok(None);
        };
        let Type::Array(earlier_element, ArraySize::Open(open)) = self.tree[self.tree[earlier].ty] else {
            return Ok(None);
        };
        if self.tree[open].settled.is_some() || !self.tree.same_type(element, earlier_element) {
            return Ok(None);
        }
        self.tree[open].settled = self.tree.extent(size);
        let is_short = self.tree[open].settled.is_some_and(|extent| extent.value < self.tree[open].reached);
        self.refuse_if(is_short, name.at, "the array has been indexed beyond this size")?;
        Ok(Some(earlier))
    }

    pub(super) fn add_variable(&mut self, name: Name, ty: TypeId, qualifier: Qualifier) -> Checked<VariableId> {
        let variable =
            Variable { name: name.symbol, ty, qualifier, value: None, is_anonymous_block: false, at: name.at };
        let variable = self.tree.variables.push(variable);
        self.declare(name, Meaning::Variable(variable))?;
        if self.is_global() {
            self.unit.globals.push(variable);
            self.demoted_globals.extend((qualifier.storage == Storage::Temporary).then_some(variable));
        }
        Ok(variable)
    }
}
