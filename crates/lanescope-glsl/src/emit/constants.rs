//! Constants and specialization constants.

use lanescope_spirv::spec::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Emitter;
use super::module::{Id, Narrow, Overflow};
use crate::limits::MAX_EXPRESSION_DEPTH;
use crate::options::DebugInfo;
use crate::tree::{
    BuiltInVariable, ConstantValue, ExprId, LongVector, Qualifier, Scalar, Type, TypeId, Value, Variable,
};

/// The arrays and structs, by SPIR-V type and the address of their components, with the number of those. Each use of a
/// table's name is a constant of its own, and must not cost the table's size.
#[derive(Default)]
pub(super) struct Known(FxHashMap<(Id, *const Value), (Id, usize)>);

impl Emitter<'_> {
    #[inline]
    pub(super) fn constant(&mut self, ty: TypeId, qualifier: Qualifier, mut values: &[Value]) -> Id {
        if let (Type::Scalar(scalar), &[value]) = (self.tree[ty], values) {
            return self.scalar_constant(scalar, value);
        }
        self.take_constant(ty, qualifier, &mut values)
    }

    /// The value of a `const` variable, unless it has none.
    pub(super) fn named_constant(&mut self, variable: &Variable) -> Option<Id> {
        let (tree, value) = (self.tree, variable.value);
        if !variable.qualifier.is_specialized() {
            let Some(ConstantValue::Known(values)) = value else { return None };
            return Some(self.constant(variable.ty, variable.qualifier, &tree[values]));
        }
        if variable.qualifier.built_in == Some(BuiltInVariable::WorkGroupSize) {
            let sizes = self.local_size_constants();
            let ty = self.module.vector_type(Scalar::Uint, 3);
            return Some(self.module.specialized_composite(ty, &sizes));
        }
        let id = match (value?, tree[variable.ty]) {
            (ConstantValue::Formula(formula), _) => self.formula(formula),
            (ConstantValue::Known(values), Type::Scalar(scalar)) => {
                self.module.specialization_constant(tree[values].first()?.to(scalar))
            }
            (ConstantValue::Known(values), _) => self.constant(variable.ty, variable.qualifier, &tree[values]),
        };
        self.module.require_arithmetic(self.narrow_scalars(variable.ty, self.module.type_of(id)));
        self.module.name(id, tree.names.text(variable.name));
        Some(id)
    }

    /// Evaluates an expression of specialization constants that stands elsewhere in the source.
    pub(super) fn formula(&mut self, formula: ExprId) -> Id {
        if self.module.is_full() {
            return Id::NONE;
        }
        let (was_specializing, line) = (std::mem::replace(&mut self.module.is_specializing, true), self.module.line());
        let was_in_formula = std::mem::replace(&mut self.is_in_formula, true);
        let id = self.value(formula);
        self.is_in_formula = was_in_formula;
        self.module.is_specializing = was_specializing;
        // glslang stays on the line of the formula.
        if self.debug == DebugInfo::Lines {
            self.module.set_line(line);
        }
        id
    }

    /// Evaluates what a type or a decoration names. That may have a type or decoration which names more, and the
    /// checker's limit on depth does not see such chains.
    pub(super) fn aside(&mut self, node: ExprId, evaluate: impl FnOnce(&mut Self, ExprId) -> Id) -> Id {
        let outer = self.depth_aside;
        let depth = outer + u32::from(self.tree[node].depth);
        if depth > MAX_EXPRESSION_DEPTH.into() {
            self.module.overflow(Overflow::Depth);
            return Id::NONE;
        }
        self.depth_aside = depth + 1;
        let id = evaluate(self, node);
        self.depth_aside = outer;
        id
    }

    #[inline(always)]
    fn scalar_constant(&mut self, scalar: Scalar, value: Value) -> Id {
        self.module.require_arithmetic(Narrow::of(scalar));
        self.module.constant(if value.scalar == scalar { value } else { value.to(scalar) })
    }

    /// Takes the components of one value from the front.
    #[inline(never)]
    fn take_constant(&mut self, ty: TypeId, qualifier: Qualifier, values: &mut &[Value]) -> Id {
        let tree = self.tree;
        let mut take = |scalar| values.split_off_first().copied().unwrap_or(Value::int(0).to(scalar));
        if let Type::Scalar(scalar) = tree[ty] {
            return self.scalar_constant(scalar, take(scalar));
        }
        let converted = self.qualified_type(ty, qualifier);
        let mut parts = SmallVec::<[Id; 4]>::new();
        match tree[ty] {
            Type::Vector(scalar, size) => parts.extend((0..size).map(|_| self.scalar_constant(scalar, take(scalar)))),
            Type::LongVector(vector) if vector.length.value == 0 && !self.repairs => {
                take(vector.scalar);
                return self.module.empty_constant(converted);
            }
            Type::LongVector(LongVector { scalar, .. }) => {
                parts.extend((0..tree.component_count(ty)).map(|_| self.scalar_constant(scalar, take(scalar))));
            }
            Type::CooperativeMatrix(matrix) => parts.push(self.scalar_constant(matrix.scalar, take(matrix.scalar))),
            Type::Matrix { scalar, columns, rows } => {
                parts.extend((0..columns).map(|_| self.take_constant(TypeId::vector(scalar, rows), qualifier, values)));
            }
            Type::Array(..) | Type::Struct(_) => return self.take_aggregate(converted, ty, qualifier, values),
            Type::Reference(_) => {
                let address = self.scalar_constant(Scalar::Uint64, take(Scalar::Uint64));
                return self.module.operation(Op::Bitcast, converted, &[address]);
            }
            _ => return Id::NONE,
        }
        self.module.composite_constant(converted, &parts)
    }

    fn take_aggregate(&mut self, converted: Id, ty: TypeId, qualifier: Qualifier, values: &mut &[Value]) -> Id {
        let (tree, key, available) = (self.tree, (converted, values.as_ptr()), values.len());
        if let Some(&(known, count)) = self.constants.0.get(&key) {
            *values = values.get(count..).unwrap_or_default();
            return known;
        }
        let parts = self.gather(self.declared_part_count(ty), |this, index| match tree[ty] {
            Type::Struct(id) => {
                let member = &tree[id].members[index as usize];
                this.take_constant(member.ty, member.qualifier, values)
            }
            Type::Array(element, _) => this.take_constant(element, qualifier, values),
            _ => Id::NONE,
        });
        let id = self.module.composite_constant(converted, &parts);
        self.constants.0.insert(key, (id, available - values.len()));
        id
    }
}
