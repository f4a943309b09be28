//! Constants and specialization constants.

use lanescope_spirv::spec::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Emitter;
use super::module::{Id, Narrow, Overflow};
use crate::limits::MAX_INSTRUCTION_WORDS;
use crate::options::DebugInfo;
use crate::tree::{BuiltInVariable, ConstantValue, ExprId, Qualifier, Scalar, Type, TypeId, Value, Variable};

/// A table is looked up whole from this many components on, since each use of its name is a constant of its own.
const LARGE_CONSTANT: usize = 16;

/// By SPIR-V type and the address of the components.
#[derive(Default)]
pub(super) struct Known(FxHashMap<(Id, *const Value), Id>);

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

    #[inline]
    fn scalar_constant(&mut self, scalar: Scalar, value: Value) -> Id {
        self.module.require_arithmetic(Narrow::of(scalar));
        self.module.constant(if value.scalar == scalar { value } else { value.to(scalar) })
    }

    /// Takes the components of one value from the front.
    fn take_constant(&mut self, ty: TypeId, qualifier: Qualifier, values: &mut &[Value]) -> Id {
        let tree = self.tree;
        let mut take = |scalar| values.split_off_first().copied().unwrap_or(Value::int(0).to(scalar));
        if let Type::Scalar(scalar) = tree[ty] {
            return self.scalar_constant(scalar, take(scalar));
        }
        let converted = self.qualified_type(ty, qualifier);
        let mut parts = SmallVec::<[Id; 8]>::new();
        match tree[ty] {
            Type::Vector(scalar, size) => parts.extend((0..size).map(|_| self.scalar_constant(scalar, take(scalar)))),
            Type::CooperativeMatrix(matrix) => parts.push(self.scalar_constant(matrix.scalar, take(matrix.scalar))),
            Type::Matrix { scalar, columns, rows } => {
                parts.extend((0..columns).map(|_| self.take_constant(TypeId::vector(scalar, rows), qualifier, values)));
            }
            Type::Array(element, size) => {
                let length = tree.extent(size).map_or(0, |extent| extent.value as usize);
                return self.take_array(converted, (element, qualifier), length, values);
            }
            Type::Struct(id) => {
                parts.extend(
                    tree[id].members.iter().map(|member| self.take_constant(member.ty, member.qualifier, values)),
                );
            }
            Type::Reference(_) => {
                let address = self.scalar_constant(Scalar::Uint64, take(Scalar::Uint64));
                return self.module.operation(Op::Bitcast, converted, &[address]);
            }
            _ => return Id::NONE,
        }
        self.module.composite_constant(converted, &parts)
    }

    fn take_array(&mut self, ty: Id, element: (TypeId, Qualifier), length: usize, values: &mut &[Value]) -> Id {
        let key = (length >= LARGE_CONSTANT).then_some((ty, values.as_ptr()));
        if let Some(&known) = key.and_then(|key| self.constants.0.get(&key)) {
            *values = values.get(self.tree.component_count(element.0).saturating_mul(length)..).unwrap_or_default();
            return known;
        }
        if length > MAX_INSTRUCTION_WORDS {
            self.module.overflow(Overflow::InstructionWords);
        }
        if self.module.is_full() {
            return Id::NONE;
        }
        let parts: Vec<_> = (0..length).map(|_| self.take_constant(element.0, element.1, values)).collect();
        let id = self.module.composite_constant(ty, &parts);
        self.constants.0.extend(key.map(|key| (key, id)));
        id
    }
}
