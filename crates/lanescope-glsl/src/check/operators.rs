//! The operators that store nothing, with `++` and `--`.

use lanescope_source::preprocess::Location;

use super::summary::Holds;
use super::{Arguments, Checked, Checker, Fault, Site, operator_types};
use crate::fold;
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Flags, Qualifier, Scalar, Type, TypeId, UnaryOp};

impl Checker<'_> {
    pub(crate) fn unary(&mut self, op: UnaryOp, operand: ExprId, site: Site) -> Checked<ExprId> {
        if op.is_step() {
            self.check_writable(operand, site)?;
        }
        self.check_readable(operand, site)?;
        let Expr { ty, qualifier: own, at, .. } = self.tree[operand];
        self.require_arithmetic(ty, site, "arithmetic on values")?;
        let scalar = self.tree[ty].scalar().filter(|&scalar| match op {
            UnaryOp::LogicalNot => ty == TypeId::BOOL,
            UnaryOp::BitwiseNot => scalar.is_integer(),
            _ => scalar != Scalar::Bool && !scalar.is_encoded(),
        });
        let scalar = scalar.ok_or_else(|| self.wrong_operand(op, ty, site))?;
        let mut qualifier = own.temporary();
        if let Some(values) = self.tree.constant(operand) {
            return Ok(self.folded(&fold::unary(op, values), ty, qualifier, at));
        }
        if own.is_specialized() && !scalar.is_float() {
            qualifier = qualifier.specialized();
        }
        qualifier.flags |= own.flags & Flags::NON_UNIFORM;
        Ok(self.add(ExprKind::Unary(op, operand), ty, qualifier, site.at))
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, site: Site) -> Checked<ExprId> {
        let (left_type, right_type) = (self.tree[left].ty, self.tree[right].ty);
        let result = if left_type.is_common() && right_type.is_common() {
            self.check_readable(left, site)?;
            self.check_readable(right, site)?;
            self.arithmetic(op, left, right, site.at)
        } else {
            self.rare_binary(op, left, right, site)?
        };
        result.ok_or_else(|| self.wrong_operands(op, "", left_type, right_type, site))
    }

    #[inline(never)]
    fn rare_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, site: Site) -> Checked<Option<ExprId>> {
        let (left_type, right_type) = (self.tree[left].ty, self.tree[right].ty);
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            self.check_whole_value(left_type, site, "compared")?;
            let has_reference = self.holds(left_type, Holds::REFERENCE);
            self.refuse_if(
                has_reference,
                site,
                "references cannot be compared, but the addresses that they convert to can",
            )?;
            let has_matrix = self.holds(left_type, Holds::COOPERATIVE_MATRIX);
            self.refuse_if(has_matrix, site, "cooperative matrices cannot be compared")?;
        }
        for operand in [left, right] {
            self.check_readable(operand, site)?;
            self.require_arithmetic(self.tree[operand].ty, site, "arithmetic on values")?;
        }
        if self.holds(left_type, Holds::ENCODED) || self.holds(right_type, Holds::ENCODED) {
            Ok(None)
        } else if [left_type, right_type].iter().any(|&ty| matches!(self.tree[ty], Type::Reference(_))) {
            self.reference_arithmetic(op, left, right, site)
        } else {
            Ok(self.arithmetic(op, left, right, site.at))
        }
    }

    /// None if the operator does not take these types.
    pub(super) fn arithmetic(&mut self, op: BinaryOp, left: ExprId, right: ExprId, at: Location) -> Option<ExprId> {
        let are_alike = self.tree.scalar_of(self.tree[left].ty) == self.tree.scalar_of(self.tree[right].ty);
        let (left, right) =
            if are_alike || op.converts_nothing() { (left, right) } else { self.convert_pair(left, right)? };
        let typed = operator_types::binary(self.tree, op, self.tree[left].ty, self.tree[right].ty)?;
        let (first, second) = (self.tree[left].qualifier, self.tree[right].qualifier);
        let mut qualifier = if typed.follows_right { second.temporary() } else { Qualifier::default() };
        let has_floats = self.tree.scalar_of(self.tree[left].ty).is_some_and(Scalar::is_float);
        if are_specialized(&[first, second]) && !has_floats {
            qualifier = qualifier.specialized();
        }
        // glslang has left the product of two matrices out of the operators that pass this on.
        if typed.op != BinaryOp::MatrixTimesMatrix {
            qualifier.flags |= (first.flags | second.flags) & Flags::NON_UNIFORM;
        }
        let node = self.add(ExprKind::Binary(typed.op, left, right), typed.ty, qualifier, at);
        self.settle_precision(node);
        let are_constant = self.tree.constant(left).is_some() && self.tree.constant(right).is_some();
        if are_constant { self.fold_binary(node) } else { Some(node) }
    }

    #[inline(never)]
    fn fold_binary(&mut self, node: ExprId) -> Option<ExprId> {
        let Expr { kind: ExprKind::Binary(op, left, right), ty, at, .. } = self.tree[node] else { return None };
        if self.limit_reduction(left, ty, at).is_err() {
            return Some(node);
        }
        let (first, second) = (self.tree.constant(left)?, self.tree.constant(right)?);
        let values = fold::binary(op, first, second, self.tree.component_count(ty));
        // The constant is like the operand whose shape it has, down to the precision and the built-in's name.
        let qualifier = match op {
            BinaryOp::MatrixTimesMatrix | BinaryOp::MatrixTimesVector | BinaryOp::VectorTimesMatrix => {
                Qualifier::default()
            }
            _ if ty == self.tree[left].ty => self.tree[left].qualifier,
            _ if ty == self.tree[right].ty => self.tree[right].qualifier,
            _ => Qualifier::default(),
        };
        Some(self.folded(&values, ty, qualifier, self.tree[left].at))
    }

    /// Gives two numbers the same type of component. Other operands stay as they are.
    fn convert_pair(&mut self, left: ExprId, right: ExprId) -> Option<(ExprId, ExprId)> {
        let types = [left, right].map(|operand| self.tree[self.tree[operand].ty]);
        match types.map(|ty| ty.scalar().filter(|_| !matches!(ty, Type::CooperativeMatrix(_)))) {
            [Some(first), Some(second)] if first != second => {
                let common = self.common_scalar(first, second)?;
                if types.iter().any(|ty| ty.is_cooperative() && ty.scalar() != Some(common)) {
                    return None;
                }
                Some((self.convert(left, common)?, self.convert(right, common)?))
            }
            _ => Some((left, right)),
        }
    }

    pub(crate) fn conditional(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        site: Site,
    ) -> Checked<ExprId> {
        self.expect_condition(condition, site)?;
        for operand in [condition, then, otherwise] {
            self.check_readable(operand, site)?;
        }
        let arms = self.convert_pair(then, otherwise).filter(|&(then, otherwise)| {
            let ty = self.tree[then].ty;
            self.tree.same_type(ty, self.tree[otherwise].ty)
                && !self.tree[self.tree.innermost(ty)].is_opaque()
                && ty != TypeId::STRING
        });
        let Some((then, otherwise)) = arms else {
            let (first, second) = (self.spell_type_of(then), self.spell_type_of(otherwise));
            return Err(self.error(site, format!("`?:` cannot choose between `{first}` and `{second}`")));
        };
        if let [Some(known), Some(_), Some(_)] = [condition, then, otherwise].map(|it| self.known_scalar(it)) {
            return Ok(if known.as_bool() { then } else { otherwise });
        }
        let [test, first, second] = [condition, then, otherwise].map(|it| self.tree[it].qualifier);
        let qualifier = if are_specialized(&[test, first, second]) { first.specialized() } else { first.temporary() };
        let qualifier = Qualifier { precision: first.precision.max(second.precision), ..qualifier };
        Ok(self.add(ExprKind::Conditional(condition, then, otherwise), self.tree[then].ty, qualifier, site.at))
    }

    pub(crate) fn comma(&mut self, left: ExprId, right: ExprId, at: Location) -> Checked<ExprId> {
        self.check_no_sampler_constructor(right, at)?;
        let Expr { ty, qualifier, .. } = self.tree[right];
        let operands = self.tree.operands.add([left, right]);
        Ok(self.add(ExprKind::Comma(operands), ty, qualifier.temporary(), at))
    }

    /// `nonuniformEXT(value)`
    pub(crate) fn non_uniform(&mut self, arguments: &Arguments) -> Checked<ExprId> {
        let [value] = arguments.values[..] else {
            return Err(self.error(arguments.site, "`nonuniformEXT` takes one value"));
        };
        let Expr { ty, qualifier: own, at, .. } = self.tree[value];
        let is_value = !matches!(self.tree[ty], Type::Void | Type::String | Type::Array(..) | Type::Function);
        self.refuse_if(!is_value, arguments.site, "`nonuniformEXT` does not take a value of this type")?;
        self.check_readable(value, arguments.site)?;
        let qualifier = Qualifier { flags: Flags::NON_UNIFORM, precision: own.precision, ..Qualifier::default() };
        Ok(self.add(ExprKind::Unary(UnaryOp::Copy, value), ty, qualifier, at))
    }

    #[cold]
    fn wrong_operand(&self, op: UnaryOp, ty: TypeId, site: Site) -> Fault {
        let spelling = match op {
            UnaryOp::LogicalNot => "!",
            UnaryOp::BitwiseNot => "~",
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => "++",
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => "--",
            _ => "-",
        };
        let advice = (op == UnaryOp::LogicalNot).then(|| match self.tree[ty] {
            Type::Vector(Scalar::Bool, _) => "`not(...)` negates a vector".to_owned(),
            _ => "compare the value, as in `x == 0`".to_owned(),
        });
        self.error(site, format!("`{spelling}` does not take `{}`", self.tree.spell(ty))).notes(advice)
    }

    /// `suffix` is `=` for an assignment.
    #[cold]
    pub(super) fn wrong_operands(&self, op: BinaryOp, suffix: &str, left: TypeId, right: TypeId, site: Site) -> Fault {
        let advice = match (op, self.tree[left], self.tree[right]) {
            (BinaryOp::Modulo, left, _) if left.scalar().is_some_and(Scalar::is_float) => {
                Some("`mod(x, y)` takes floats")
            }
            (
                BinaryOp::Less | BinaryOp::Greater | BinaryOp::LessEqual | BinaryOp::GreaterEqual,
                Type::Vector(..),
                _,
            ) => Some("vectors are compared with `lessThan`, `greaterThan` and their like"),
            (_, left, right) if self.unit.language.is_es && left.scalar() != right.scalar() => {
                Some("GLSL ES converts nothing implicitly")
            }
            _ => None,
        };
        let (spelling, left, right) = (op.spelling(), self.tree.spell(left), self.tree.spell(right));
        self.error(site, format!("`{spelling}{suffix}` does not take `{left}` and `{right}`"))
            .notes(advice.map(str::to_owned))
    }
}

/// Whether all are constants, and one is specialized.
pub(super) fn are_specialized(operands: &[Qualifier]) -> bool {
    operands.iter().any(|operand| operand.is_specialized()) && operands.iter().all(|operand| operand.is_constant())
}
