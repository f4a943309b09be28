//! The layouts and names that set a mode of the whole shader.

use lanescope_source::preprocess::Location;

use super::{Checked, Checker, Name, Qualifiers};
use crate::builtins::MICROMAP_SWITCH;
use crate::extension::Extension;
use crate::features::{self, Feature};
use crate::tree::{Modes, Qualifier, Storage, TypeId, VariableId};

/// In lower case, as all words of a layout are compared.
#[rustfmt::skip]
pub(super) const MODE_WORDS: [(&str, &Feature, Modes); 5] = [
    ("derivative_group_quadsnv", &features::NV_DERIVATIVES, Modes::QUAD_DERIVATIVES),
    ("derivative_group_linearnv", &features::NV_DERIVATIVES, Modes::LINEAR_DERIVATIVES),
    ("derivative_group_quadskhr", &features::KHR_DERIVATIVES, Modes::QUAD_DERIVATIVES.union(Modes::KHR_DERIVATIVES)),
    ("derivative_group_linearkhr", &features::KHR_DERIVATIVES, Modes::LINEAR_DERIVATIVES.union(Modes::KHR_DERIVATIVES)),
    ("primitive_culling", &features::PRIMITIVE_CULLING, Modes::PRIMITIVE_CULLING),
];

const NO_GROUPS: &str = "needs `layout(derivative_group_quadsKHR) in;` or `layout(derivative_group_linearKHR) in;`";

impl Checker<'_> {
    pub(super) fn set_modes(&mut self, qualifiers: &Qualifiers) -> Checked<()> {
        let Qualifiers { modes, storage, at, .. } = *qualifiers;
        self.unit.modes |= modes;
        let rules = [
            (
                modes.contains(Modes::PRIMITIVE_CULLING) && storage.is_some(),
                "`primitive_culling` stands without a storage",
            ),
            (
                modes.intersects(Modes::DERIVATIVES) && storage != Some(Storage::In),
                "derivatives are grouped by `layout(...) in;`",
            ),
            (
                modes.intersects(Modes::DERIVATIVES) && self.unit.modes.contains(Modes::DERIVATIVES),
                "derivatives are grouped either in quads or linearly",
            ),
        ];
        rules.into_iter().try_for_each(|(is_broken, rule)| self.refuse_if(is_broken, at, rule))
    }

    /// For a function that needs the values of neighbouring invocations. Only Khronos' extension insists on groups.
    pub(super) fn check_has_neighbours(&self, name: &str, at: Location) -> Checked<()> {
        if self.has(&features::KHR_DERIVATIVES) && !self.unit.modes.intersects(Modes::DERIVATIVES) {
            return Err(self.error(at, format!("`{name}` {NO_GROUPS} before it")));
        }
        Ok(())
    }

    /// `end` is that of the file.
    pub(super) fn check_derivative_groups(&self, end: Location) -> Checked<()> {
        let modes = self.unit.modes;
        if self.unit.requests(Extension::KhrComputeShaderDerivatives) && !modes.contains(Modes::KHR_DERIVATIVES) {
            return Err(self.error(end, format!("GL_KHR_compute_shader_derivatives {NO_GROUPS}")));
        }
        // A size that can be specialized counts as fitting.
        let size = |axis: usize| match self.unit.local_size_ids[axis] {
            Some(_) => 4,
            None => self.unit.local_size[axis].map_or(1, |size| size.value % 4),
        };
        let is_odd = modes.contains(Modes::QUAD_DERIVATIVES) && (size(0) | size(1)) % 2 != 0;
        self.refuse_if(is_odd, end, "derivatives in quads need a local size that is even in x and in y")?;
        let is_ragged = modes.contains(Modes::LINEAR_DERIVATIVES) && size(0) * size(1) * size(2) % 4 != 0;
        self.refuse_if(is_ragged, end, "linear derivatives need a workgroup whose size is a multiple of four")
    }

    /// `const bool gl_EnableOpacityMicromapEXT = true;`
    pub(super) fn redeclare_micromap_switch(
        &mut self,
        name: Name,
        ty: TypeId,
        qualifier: Qualifier,
    ) -> Checked<VariableId> {
        let variable = self.predeclared(name)?;
        if ty != TypeId::BOOL || qualifier != Qualifier::new(Storage::Const) || !self.is_global() {
            let fault =
                self.error(name.at, format!("`{MICROMAP_SWITCH}` can only be declared as a global `const bool`"));
            return Err(fault.note(format!("`layout(constant_id = N) {MICROMAP_SWITCH};` specializes it")));
        }
        self.refuse_if(
            self.unit.micromap_switch.is_some(),
            name.at,
            &format!("`{MICROMAP_SWITCH}` is declared twice"),
        )?;
        self.unit.micromap_switch = Some(variable);
        self.unit.globals.push(variable);
        Ok(variable)
    }
}
