//! The qualifiers of a declaration, and where each may stand.

use lanescope_source::preprocess::Location;

use super::scopes::Meaning;
use super::{Checked, Checker, Name};
use crate::builtins::MICROMAP_SWITCH;
use crate::features;
use crate::tree::{Flags, Layout, Modes, Packing, Precision, Qualifier, Stated, Storage, Variable};

/// All that is written before a type.
pub(crate) struct Qualifiers {
    pub is_written: bool,
    pub ends_in_precision: bool,
    pub(super) storage: Option<Storage>,
    pub(super) precision: Precision,
    pub(super) flags: Flags,
    pub(super) layout: Layout,
    pub(super) local_size: [Option<Stated>; 3],
    pub(super) local_size_ids: [Option<Stated>; 3],
    pub(super) shading_rate: [Option<Stated>; 3],
    pub(super) modes: Modes,
    /// The first qualifier, which for a layout is the first word in it.
    pub at: Location,
}

impl Qualifiers {
    pub(crate) fn new(at: Location) -> Self {
        Self {
            is_written: false,
            ends_in_precision: false,
            storage: None,
            precision: Precision::None,
            flags: Flags::empty(),
            layout: Layout::default(),
            local_size: [None; 3],
            local_size_ids: [None; 3],
            shading_rate: [None; 3],
            modes: Modes::empty(),
            at,
        }
    }

    pub(super) fn has_local_size(&self) -> bool {
        self.local_size.iter().chain(&self.local_size_ids).any(Option::is_some)
    }
}

impl Checker<'_> {
    pub(crate) fn add_storage(&mut self, qualifiers: &mut Qualifiers, storage: Storage, word: Name) -> Checked<()> {
        if storage != Storage::Const && !self.is_global() {
            return Err(self.error(word.at, format!("`{}` cannot be used inside a function", self.text(word.symbol))));
        }
        if storage == Storage::Shared {
            self.require(&features::COMPUTE, word.at, "`shared`")?;
        }
        qualifiers.storage = Some(match (qualifiers.storage, storage) {
            (None, _) => storage,
            (Some(Storage::In), Storage::Out) | (Some(Storage::Out), Storage::In) => Storage::InOut,
            (Some(Storage::In), Storage::Const) | (Some(Storage::Const), Storage::In) => Storage::ReadOnly,
            _ => return Err(self.error(qualifiers.at, "a declaration can have only one kind of storage")),
        });
        Ok(())
    }

    pub(crate) fn add_precision(&self, qualifiers: &mut Qualifiers, precision: Precision) -> Checked<()> {
        let earlier = std::mem::replace(&mut qualifiers.precision, precision);
        self.refuse_if(earlier != Precision::None, qualifiers.at, "a declaration can have only one precision")
    }

    pub(crate) fn add_flag(&mut self, qualifiers: &mut Qualifiers, flag: Flags, word: Name) -> Checked<()> {
        if ((Flags::ANY_COHERENT - Flags::COHERENT) | Flags::NON_PRIVATE).contains(flag) {
            self.require(&features::MEMORY_SCOPES, word.at, &format!("`{}`", self.text(word.symbol)))?;
        }
        if qualifiers.flags.contains(flag) {
            return Err(self.error(qualifiers.at, format!("`{}` is written twice", self.text(word.symbol))));
        }
        if flag == Flags::NON_TEMPORAL && !self.unit.modes.contains(Modes::VULKAN_MEMORY_MODEL) {
            self.warn(word.at, "`nontemporal` has no effect without `#pragma use_vulkan_memory_model`");
        }
        qualifiers.flags |= flag;
        self.has_precise |= flag == Flags::PRECISE;
        let kinds = (qualifiers.flags & Flags::ANY_COHERENT).bits().count_ones();
        self.refuse_if(kinds > 1, qualifiers.at, "a declaration can be coherent in only one scope")
    }

    /// The qualifier of a variable, member or block, without a default precision.
    pub(super) fn qualifier(&mut self, qualifiers: &Qualifiers) -> Checked<Qualifier> {
        let unwritten = Qualifier::new(if self.is_global() { Storage::Global } else { Storage::Temporary });
        if !qualifiers.is_written {
            return Ok(unwritten);
        }
        // glslang forgets that a declaration is global at any qualifier but a precision. See `variable_node`.
        let implied = if qualifiers.ends_in_precision { unwritten.storage } else { Storage::Temporary };
        let (storage, at) = (qualifiers.storage.unwrap_or(implied), qualifiers.at);
        if matches!(storage, Storage::In | Storage::Out | Storage::InOut | Storage::ReadOnly) {
            let fault = self.error(at, "a compute shader has no inputs or outputs of its own");
            return Err(fault.note("put the data in a `buffer` block"));
        }
        self.refuse_if(qualifiers.has_local_size(), at, "the local size is declared by `layout(...) in;` alone")?;
        let is_of_stage = !qualifiers.modes.is_empty() || qualifiers.shading_rate.iter().any(Option::is_some);
        self.refuse_if(is_of_stage, at, "this layout stands without a declaration")?;
        let is_for_parameter = qualifiers.flags.intersects(Flags::BY_REFERENCE | Flags::LITERAL);
        self.refuse_if(is_for_parameter, at, "only a parameter can be `spirv_by_reference` or `spirv_literal`")?;
        let is_misplaced = qualifiers.flags.contains(Flags::NON_UNIFORM) && qualifiers.storage.is_some();
        self.refuse_if(is_misplaced, at, "only plain variables and parameters can be `nonuniformEXT`")?;
        self.check_uniform_packing(qualifiers)?;
        let layout = self.tree.layouts.intern(qualifiers.layout);
        Ok(Qualifier { storage, precision: qualifiers.precision, built_in: None, flags: qualifiers.flags, layout })
    }

    fn check_uniform_packing(&mut self, qualifiers: &Qualifiers) -> Checked<()> {
        let Qualifiers { storage, layout, at, .. } = *qualifiers;
        if storage == Some(Storage::Uniform) && layout.packing == Some(Packing::Std430) && !layout.is_push_constant {
            self.require(&features::SCALAR_LAYOUT, at, "`std430` on a uniform")?;
        }
        Ok(())
    }

    /// `layout(...) in;` and its like.
    pub(crate) fn set_defaults(&mut self, qualifiers: &Qualifiers) -> Checked<()> {
        let Qualifiers { layout, at, .. } = *qualifiers;
        self.check_uniform_packing(qualifiers)?;
        self.set_local_size(qualifiers)?;
        self.set_shading_rate(qualifiers)?;
        self.set_modes(qualifiers)?;
        let defaults = Layout { matrix_order: layout.matrix_order, packing: layout.packing, ..Layout::default() };
        let needs_more = qualifiers.precision != Precision::None
            || qualifiers.flags.intersects(Flags::MEMORY)
            || Layout { set: None, format: None, ..layout } != defaults;
        self.refuse_if(needs_more, at, "these qualifiers need a declaration to apply to")?;
        match qualifiers.storage {
            Some(storage @ (Storage::Uniform | Storage::Buffer | Storage::Shared)) => {
                self.check_layout_for_storage(&layout, storage, at)?;
                self.block_defaults.change(storage, &layout);
                Ok(())
            }
            Some(storage @ (Storage::In | Storage::Out)) => self.check_layout_for_storage(&layout, storage, at),
            None if qualifiers.modes == Modes::PRIMITIVE_CULLING => Ok(()),
            _ => Err(self.error(at, "qualifiers that stand alone need `in`, `uniform`, `buffer` or `shared`")),
        }
    }

    /// `precise x;`, or `layout(buffer_reference) buffer Node;` ahead of the block.
    pub(crate) fn qualify_name(&mut self, qualifiers: &Qualifiers, name: Name) -> Checked<()> {
        let variable = match self.scopes.get(name.symbol).map(|binding| binding.meaning) {
            None if qualifiers.layout.is_buffer_reference => return self.declare_reference(qualifiers, name),
            None => self.predeclared(Name { at: qualifiers.at, ..name })?,
            Some(Meaning::Variable(variable)) => variable,
            Some(_) => return Err(self.error(name.at, "only a variable can be qualified after its declaration")),
        };
        let Variable { ty, qualifier, .. } = self.tree[variable];
        let constant_id = qualifiers.layout.constant_id;
        let is_addable = (Flags::PRECISE | Flags::SPECIALIZED).contains(qualifiers.flags)
            && qualifiers.storage.is_none()
            && qualifiers.precision == Precision::None
            && qualifiers.layout == Layout { constant_id, ..Layout::default() };
        self.refuse_if(!is_addable, qualifiers.at, "only `precise` and `constant_id` can be added to a declaration")?;
        self.tree[variable].qualifier.flags |= qualifiers.flags;
        if constant_id.is_some() {
            self.tree[variable].qualifier.layout = self.tree.layouts.intern(qualifiers.layout);
            self.refuse_if(!qualifier.is_known(), name.at, "only a plain constant can be given a `constant_id`")?;
            self.check_layout_for_type(ty, self.tree[variable].qualifier, name.at)?;
            if self.text(name.symbol) == MICROMAP_SWITCH {
                self.unit.micromap_switch = Some(variable);
            }
        }
        Ok(())
    }

    pub(super) fn use_physical_storage(&mut self) {
        self.unit.modes |= Modes::STORAGE_BUFFER | Modes::PHYSICAL_STORAGE_BUFFER;
    }
}
