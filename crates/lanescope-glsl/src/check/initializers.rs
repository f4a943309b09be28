//! The values that variables start with.

use lanescope_source::preprocess::Location;

use super::summary::Holds;
use super::{Checked, Checker};
use crate::features;
use crate::tree::{
    ArraySize, ConstantValue, ExprId, ExprKind, Extent, Flags, Qualifier, Storage, Type, TypeId, VariableId,
};

pub(crate) enum Initializer {
    Value(ExprId),
    /// In braces.
    List(Vec<Initializer>),
}

impl Checker<'_> {
    /// A constant takes the value, and any other variable gets an assignment.
    pub(super) fn initialize(
        &mut self,
        variable: VariableId,
        initializer: Initializer,
        at: Location,
    ) -> Checked<Option<ExprId>> {
        let (ty, qualifier) = (self.tree[variable].ty, self.tree[variable].qualifier);
        let value = match (initializer, qualifier.storage) {
            (_, Storage::Uniform) => return Err(self.error(at, "a uniform cannot have an initializer")),
            (Initializer::List(items), _) if items.is_empty() => {
                return self.initialize_to_zero(variable, at).map(|()| None);
            }
            _ if self.holds(ty, Holds::OPAQUE) => {
                return Err(self.error(at, "a ray query starts with `rayQueryInitializeEXT`, not with a value"));
            }
            (_, Storage::Shared) => {
                let fault = self.error(at, "a `shared` variable cannot have an initializer");
                return Err(fault.note("with GL_EXT_null_initializer, `= {}` clears it"));
            }
            (Initializer::Value(value), _) => {
                self.check_readable(value, at)?;
                value
            }
            (list, _) => self.value_of(list, ty, qualifier.temporary(), at)?,
        };
        self.expect_sized(self.tree[value].ty, at)?;
        self.tree[variable].ty = self.sized_like(self.tree[variable].ty, self.tree[value].ty);
        let is_constant = self.tree[value].qualifier.is_constant();
        if qualifier.storage == Storage::Const {
            if is_constant {
                return self.define_constant(variable, value, at).map(|()| None);
            }
            self.refuse_if(self.is_global(), at, "a global `const` needs a constant value")?;
            self.require(&features::DESKTOP, at, "a `const` whose value is no constant")?;
            self.tree[variable].qualifier.storage = Storage::ReadOnly;
        } else if self.is_global() && !is_constant {
            self.require(&features::COMPUTED_GLOBALS, at, "a global whose first value is no constant")?;
        }
        let (ty, value_type) = (self.tree[variable].ty, self.tree[value].ty);
        self.refuse_if(
            self.holds(value_type, Holds::SPECIALIZED_SIZE),
            at,
            "an array whose size is a specialization constant cannot be copied",
        )?;
        let target = self.variable_node(variable, at);
        self.store(target, value, at).map(Some).ok_or_else(|| self.does_not_convert(value_type, ty, at))
    }

    fn initialize_to_zero(&mut self, variable: VariableId, at: Location) -> Checked<()> {
        self.expect_sized(self.tree[variable].ty, at)?;
        self.refuse_if(self.tree[variable].qualifier.storage == Storage::Const, at, "a `const` cannot be `{}`")?;
        self.tree[variable].qualifier.flags |= Flags::ZEROED;
        Ok(())
    }

    fn define_constant(&mut self, variable: VariableId, value: ExprId, at: Location) -> Checked<()> {
        let ty = self.tree[variable].ty;
        let converted = self.convert_to(value, ty).ok_or_else(|| self.does_not_convert(self.tree[value].ty, ty, at))?;
        let rule = "this conversion of a specialization constant is no constant, since SPIR-V cannot defer it";
        self.refuse_if(!self.tree[converted].qualifier.is_constant(), at, rule)?;
        self.limit_depth(converted)?;
        if let ExprKind::Constant(values, _) = self.tree[converted].kind {
            self.tree[variable].value = Some(ConstantValue::Known(values));
        } else {
            self.tree[variable].value = Some(ConstantValue::Formula(converted));
            self.tree[variable].qualifier.flags |= Flags::SPECIALIZED;
        }
        Ok(())
    }

    /// Turns braces into the constructor of `ty`.
    fn value_of(
        &mut self,
        initializer: Initializer,
        ty: TypeId,
        qualifier: Qualifier,
        at: Location,
    ) -> Checked<ExprId> {
        let items = match initializer {
            Initializer::Value(value) => return Ok(value),
            Initializer::List(items) => items,
        };
        let count = match self.tree[ty] {
            Type::Array(..) if !items.is_empty() => items.len(),
            Type::Struct(id) => self.tree[id].members.len(),
            Type::Matrix { columns: count, .. } | Type::Vector(_, count) => count.into(),
            Type::LongVector(_) => self.tree.component_count(ty),
            _ => {
                return Err(
                    self.error(at, format!("`{}` cannot be initialized with these braces", self.tree.spell(ty)))
                );
            }
        };
        if items.len() != count {
            return Err(
                self.error(at, format!("`{}` is made of {count} values, not {}", self.tree.spell(ty), items.len()))
            );
        }
        if let (Type::Array(element, _), Some(Initializer::List(_))) = (self.tree[ty], items.first()) {
            self.expect_sized(element, at).map_err(|fault| fault.note("braces can only tell the first size"))?;
        }
        let mut values = Vec::with_capacity(count);
        for (index, item) in items.into_iter().enumerate() {
            let (part, part_qualifier) = self.part_of(ty, qualifier, index);
            let value = self.value_of(item, part, part_qualifier, at)?;
            if self.plain_scalar(ty).is_some() && !self.fits_as_part(value, part) {
                return Err(self.does_not_convert(self.tree[value].ty, part, at));
            }
            values.push(value);
        }
        let ty = match self.tree[ty] {
            Type::Array(element, _) => {
                let element = self.sized_like(element, self.tree[values[0]].ty);
                self.tree.types.intern(Type::Array(element, ArraySize::Known(Extent::fixed(count as u32))))
            }
            Type::Struct(_) => ty,
            _ => return self.construct_from_parts(ty, qualifier, &mut values, at.into(), at),
        };
        let qualifier = Qualifier { flags: qualifier.flags | Flags::BRACED, ..qualifier };
        self.construct_aggregate(ty, qualifier, &mut values, at.into(), at)
    }

    fn part_of(&self, ty: TypeId, qualifier: Qualifier, index: usize) -> (TypeId, Qualifier) {
        match self.tree[ty] {
            Type::Array(element, _) => (element, qualifier),
            Type::Struct(id) => (self.tree[id].members[index].ty, self.tree[id].members[index].qualifier),
            Type::Matrix { scalar, rows, .. } => (TypeId::vector(scalar, rows), qualifier),
            other => (TypeId::scalar(other.scalar().expect("braces are for vectors too")), qualifier),
        }
    }

    /// Whether a value can be a component of a vector or a column of a matrix.
    fn fits_as_part(&self, value: ExprId, part: TypeId) -> bool {
        let (own, part) = (self.tree[self.tree[value].ty], self.tree[part]);
        own.vector_size() == part.vector_size()
            && own.scalar().zip(part.scalar()).is_some_and(|(from, to)| self.converts_implicitly(from, to))
    }
}
