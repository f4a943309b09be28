//! Assignments, and what may be read and written.

use lanescope_source::preprocess::Location;

use super::summary::Holds;
use super::{Checked, Checker, Fault, Site, operator_types};
use crate::tree::{BinaryOp, ExprId, ExprKind, Flags, Qualifier, Storage, Type, TypeId};

impl Checker<'_> {
    pub(crate) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        site: Site,
    ) -> Checked<ExprId> {
        let (ty, value_type) = (self.tree[target].ty, self.tree[value].ty);
        self.check_whole_value(ty, site, "assigned")?;
        self.check_copyable(ty, site)?;
        self.check_writable(target, site)?;
        self.check_readable(value, site)?;
        let result = match op {
            None => self.store(target, value, site.at),
            // glslang names the target twice, so its indices are evaluated twice.
            Some(op) if matches!(self.tree[ty], Type::Reference(_)) => {
                self.limit_repeats(target, site.at)?;
                let again = self.copy_of(target);
                self.reference_arithmetic(op, target, value, site)?.and_then(|moved| self.store(again, moved, site.at))
            }
            Some(op) => self.update(op, target, value, site.at),
        };
        result.ok_or_else(|| match op {
            Some(op) => self.wrong_operands(op, "=", ty, value_type, site),
            None => self.does_not_convert(value_type, ty, site),
        })
    }

    /// None if the value does not convert.
    pub(super) fn store(&mut self, target: ExprId, value: ExprId, at: Location) -> Option<ExprId> {
        let ty = self.tree[target].ty;
        let value = self.convert_to(value, ty).filter(|_| !self.tree.is_block(ty))?;
        let is_numeric = matches!(self.tree[ty], Type::Vector(..) | Type::Matrix { .. });
        let qualifier = if is_numeric { self.tree[value].qualifier.temporary() } else { Qualifier::default() };
        let node = self.add(ExprKind::Assign(None, target, value), ty, qualifier, at);
        self.settle_precision(node);
        Some(node)
    }

    fn update(&mut self, op: BinaryOp, target: ExprId, value: ExprId, at: Location) -> Option<ExprId> {
        let ty = self.tree[target].ty;
        let value = match (self.tree[ty], self.tree[self.tree[value].ty]) {
            _ if op.converts_nothing() => value,
            (own, Type::Scalar(_)) if own.is_cooperative() => self.convert_to(value, TypeId::scalar(own.scalar()?))?,
            _ => self.convert_components(value, ty)?,
        };
        let typed = operator_types::binary(self.tree, op, ty, self.tree[value].ty)?;
        if !self.tree.same_type(typed.ty, ty) {
            return None;
        }
        let node = self.add(ExprKind::Assign(Some(typed.op), target, value), ty, Qualifier::default(), at);
        self.settle_precision(node);
        Some(node)
    }

    /// The operands that are not on the way to the variable stay shared.
    fn copy_of(&mut self, target: ExprId) -> ExprId {
        let mut copy = self.tree[target];
        if let ExprKind::Index(base, _) | ExprKind::Member(base, _) = &mut copy.kind {
            *base = self.copy_of(*base);
        }
        self.tree.expressions.push(copy)
    }

    #[cold]
    pub(super) fn does_not_convert(&self, from: TypeId, to: TypeId, site: impl Into<Site>) -> Fault {
        let message = format!("expected `{}`, found `{}`", self.tree.spell(to), self.tree.spell(from));
        self.error(site, message).notes(self.conversion_advice(from, to))
    }

    /// Refuses the types that cannot be `done` as a whole.
    #[inline(always)]
    pub(super) fn check_whole_value(&self, ty: TypeId, site: impl Into<Site>, done: &str) -> Checked<()> {
        if ty.is_common() { Ok(()) } else { self.check_rare_value(ty, site.into(), done) }
    }

    fn check_rare_value(&self, ty: TypeId, site: Site, done: &str) -> Checked<()> {
        let what = match self.summary(ty).holds {
            _ if self.tree.is_block(ty) => "a block",
            holds if holds.contains(Holds::OPAQUE) => "an image, a sampler or another opaque value",
            holds if holds.contains(Holds::SPECIALIZED_SIZE) => "an array whose size is a specialization constant",
            _ => return Ok(()),
        };
        Err(self.error(site, format!("{what} cannot be {done}")))
    }

    /// The storage extensions allow copies of scalars and vectors, but not of what holds them.
    #[inline(always)]
    pub(super) fn check_copyable(&mut self, ty: TypeId, site: Site) -> Checked<()> {
        match self.tree[ty] {
            Type::Array(..) | Type::Struct(_) => self.require_arithmetic(ty, site, "a copy of an array or struct"),
            _ => Ok(()),
        }
    }

    pub(super) fn check_writable(&self, target: ExprId, site: Site) -> Checked<()> {
        let mut part = target;
        let reason = loop {
            let (kind, qualifier) = (self.tree[part].kind, self.tree[part].qualifier);
            match (kind, qualifier.storage) {
                (ExprKind::Member(base, _), _) if matches!(self.tree[self.tree[base].ty], Type::Reference(_)) => {
                    return Ok(());
                }
                (ExprKind::Swizzle(_, swizzle), _) if has_repeats(swizzle.components()) => {
                    break "is a swizzle that names a component twice";
                }
                (_, Storage::Const | Storage::ReadOnly) => break "is a constant",
                (_, Storage::Uniform) => break "is a uniform",
                (_, Storage::Input) => break "is an input",
                (_, Storage::Buffer) if qualifier.has(Flags::READ_ONLY) => break "is `readonly`",
                (ExprKind::Variable(_), _) if !self.has_opaque_type(part) => return Ok(()),
                _ => match self.tree.selected_from(part) {
                    Some(base) => part = base,
                    None => break "is not a variable",
                },
            }
        };
        Err(self.error(site, format!("{} {reason}, so it cannot be changed", self.describe(part))))
    }

    fn has_opaque_type(&self, expression: ExprId) -> bool {
        let ty = self.tree[expression].ty;
        !ty.is_common() && self.tree[self.tree.innermost(ty)].is_opaque()
    }

    #[inline(always)]
    pub(super) fn check_readable(&self, value: ExprId, site: impl Into<Site> + Copy) -> Checked<()> {
        let mut part = Some(value);
        while let Some(current) = part {
            let qualifier = &self.tree[current].qualifier;
            if qualifier.has(Flags::WRITE_ONLY) || qualifier.built_in.is_some() {
                self.check_part_is_readable(current, site.into())?;
            }
            part = self.tree.selected_from(current);
        }
        Ok(())
    }

    #[inline(never)]
    fn check_part_is_readable(&self, part: ExprId, site: Site) -> Checked<()> {
        if self.tree[part].qualifier.has(Flags::WRITE_ONLY) {
            return Err(self.error(site, format!("{} is `writeonly`, so it cannot be read", self.describe(part))));
        }
        self.check_size_is_declared(part, site)
    }

    /// The name of the variable or member that an expression selects from.
    fn describe(&self, mut expression: ExprId) -> String {
        loop {
            match self.tree[expression].kind {
                ExprKind::Variable(variable) => return format!("`{}`", self.text(self.tree[variable].name)),
                ExprKind::Member(base, index) => return format!("`{}`", self.text(self.member_of(base, index).name)),
                ExprKind::Index(base, _) => expression = base,
                _ => return "the target".to_owned(),
            }
        }
    }
}

fn has_repeats(components: &[u8]) -> bool {
    components.iter().enumerate().any(|(index, component)| components[..index].contains(component))
}
