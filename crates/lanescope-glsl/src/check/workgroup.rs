//! The local size, and the shading rate that stands in for it in a tile.

use super::{Checked, Checker, Name, Qualifiers, Site};
use crate::builtins::MAX_LOCAL_SIZE;
use crate::tree::{
    BuiltInVariable, ConstantValue, ExprId, Flags, Scalar, Stated, Storage, Value, VariableId, WORKGROUP_SIZE,
};

impl Checker<'_> {
    fn has_local_size(&self) -> bool {
        self.unit.local_size.iter().chain(&self.unit.local_size_ids).any(Option::is_some)
    }

    /// For an expression that is about to be read.
    #[inline]
    pub(super) fn check_size_is_declared(&self, value: ExprId, site: Site) -> Checked<()> {
        if self.tree[value].qualifier.built_in == Some(BuiltInVariable::WorkGroupSize) && !self.has_local_size() {
            let fault = self.error(site, "`gl_WorkGroupSize` is read before the size is declared");
            return Err(fault.note("put `layout(local_size_x = ...) in;` first"));
        }
        Ok(())
    }

    pub(super) fn set_local_size(&mut self, qualifiers: &Qualifiers) -> Checked<()> {
        if !qualifiers.has_local_size() {
            return Ok(());
        }
        let at = qualifiers.at;
        self.refuse_if(qualifiers.storage != Some(Storage::In), at, "the local size is declared by `layout(...) in;`")?;
        let variable = self.workgroup_size_variable(qualifiers)?;
        for (axis, letter) in ['x', 'y', 'z'].into_iter().enumerate() {
            if let Some(size) = qualifiers.local_size[axis] {
                self.unit.local_size[axis] =
                    Some(self.unchanged("local size", self.unit.local_size[axis], size, qualifiers)?);
                if size.value > MAX_LOCAL_SIZE[axis] as u32 {
                    return Err(
                        self.error(at, format!("`local_size_{letter}` can be at most {}", MAX_LOCAL_SIZE[axis]))
                    );
                }
            }
            if let Some(id) = qualifiers.local_size_ids[axis] {
                self.unit.local_size_ids[axis] =
                    Some(self.unchanged("local size", self.unit.local_size_ids[axis], id, qualifiers)?);
                self.tree[variable].qualifier.flags |= Flags::SPECIALIZED;
            }
        }
        // The uses so far share the old values, and keep them.
        let sizes =
            self.unit.local_size.map(|size| Value::integer(Scalar::Uint, size.map_or(1, |size| size.value).into()));
        self.tree[variable].value = Some(ConstantValue::Known(self.tree.values.add(sizes)));
        Ok(())
    }

    pub(super) fn set_shading_rate(&mut self, qualifiers: &Qualifiers) -> Checked<()> {
        for (axis, rate) in qualifiers.shading_rate.into_iter().enumerate() {
            let Some(rate) = rate else { continue };
            let rule = "the shading rate is declared by `layout(...) in;`";
            self.refuse_if(qualifiers.storage != Some(Storage::In), qualifiers.at, rule)?;
            self.unit.shading_rate[axis] =
                Some(self.unchanged("shading rate", self.unit.shading_rate[axis], rate, qualifiers)?);
        }
        Ok(())
    }

    /// `gl_WorkGroupSize`, which becomes one of the unit's globals when a layout first sets it.
    fn workgroup_size_variable(&mut self, qualifiers: &Qualifiers) -> Checked<VariableId> {
        let symbol = self.tree.names.foreseen(WORKGROUP_SIZE);
        let variable = self.predeclared(Name { symbol, at: qualifiers.at })?;
        if !self.has_local_size() {
            self.unit.globals.push(variable);
        }
        Ok(variable)
    }

    fn unchanged(
        &self,
        what: &str,
        earlier: Option<Stated>,
        stated: Stated,
        qualifiers: &Qualifiers,
    ) -> Checked<Stated> {
        match earlier {
            Some(earlier) if earlier.value != stated.value => {
                let message =
                    format!("the {what} is declared with {}, and cannot change to {}", earlier.value, stated.value);
                Err(self.pointing_at(self.error(qualifiers.at, message), earlier.at, "first declared here"))
            }
            _ => Ok(stated),
        }
    }
}
