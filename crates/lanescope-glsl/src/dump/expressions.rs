//! Expressions and constants.

use std::fmt::{self, Write};

use lanescope_source::preprocess::Location;

use super::{Dump, labels};
use crate::tree::{
    ConstantValue, Expr, ExprId, ExprKind, Precision, Qualifier, Scalar, Type, TypeId, Value, VariableId,
};

impl Dump<'_> {
    pub(super) fn expression(&mut self, expression: ExprId, depth: usize) -> fmt::Result {
        let (tree, Expr { kind, ty, qualifier, at, .. }) = (self.tree, self.tree[expression]);
        match kind {
            ExprKind::Constant(..) if matches!(tree[ty], Type::LongVector(vector) if vector.length.value == 0) => {
                return self.constant(&[], at, depth);
            }
            ExprKind::Constant(values, _) => return self.constant(&tree[values], at, depth),
            ExprKind::Variable(variable) => return self.variable(variable, ty, qualifier, at, depth),
            ExprKind::Function(function) => {
                self.start(at, depth)?;
                write!(self, "'{}'", tree.names.text(tree[function].name))?;
                return self.end_with_type(ty, qualifier);
            }
            ExprKind::String(text) => {
                self.line(at, depth, "Constant:")?;
                return self.line(at, depth + 1, &format!("\"{}\"", tree.names.text(text)));
            }
            _ => {}
        }
        self.start(at, depth)?;
        self.write_str(&labels::label(tree, expression))?;
        self.write_str(" (")?;
        self.qualified_type(ty, qualifier)?;
        if let ExprKind::BuiltIn(.., operation) | ExprKind::Instruction(.., operation) = kind
            && ![Precision::None, qualifier.precision].contains(&operation)
        {
            write!(self, ", operation at{}", operation.text())?;
        }
        self.write_str(")\n")?;
        self.operands(kind, at, depth + 1)
    }

    fn operands(&mut self, kind: ExprKind, at: Location, depth: usize) -> fmt::Result {
        let tree = self.tree;
        let headings = ["Condition", "true case", "false case"];
        for (index, operand) in tree.children(kind).enumerate() {
            if matches!(kind, ExprKind::Conditional(..)) {
                self.line(at, depth, headings[index])?;
            }
            self.expression(operand, depth)?;
        }
        match kind {
            ExprKind::Member(base, index) => {
                let is_unnamed = matches!(tree[base].kind, ExprKind::Variable(block) if tree[block].is_anonymous_block);
                self.constant(
                    &[Value::integer(if is_unnamed { Scalar::Uint } else { Scalar::Int }, index.into())],
                    at,
                    depth,
                )
            }
            ExprKind::Swizzle(_, swizzle) => {
                self.line(at, depth, "Sequence")?;
                swizzle.components().iter().try_for_each(|&it| self.constant(&[Value::int(it.into())], at, depth + 1))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn variable(
        &mut self,
        id: VariableId,
        ty: TypeId,
        qualifier: Qualifier,
        at: Location,
        depth: usize,
    ) -> fmt::Result {
        let (tree, variable) = (self.tree, self.tree[id]);
        self.start(at, depth)?;
        write!(self, "'{}'", tree.names.text(variable.name))?;
        self.end_with_type(ty, qualifier)?;
        match variable.value {
            Some(ConstantValue::Known(values)) => self.values(&tree[values], at, depth + 1),
            Some(ConstantValue::Formula(formula)) => self.expression(formula, depth + 1),
            None => Ok(()),
        }
    }

    fn constant(&mut self, values: &[Value], at: Location, depth: usize) -> fmt::Result {
        self.line(at, depth, "Constant:")?;
        self.values(values, at, depth + 1)
    }

    fn values(&mut self, values: &[Value], at: Location, depth: usize) -> fmt::Result {
        values.iter().try_for_each(|value| {
            self.start(at, depth)?;
            match value.scalar {
                Scalar::Bool => writeln!(self, "{} (const bool)", value.as_bool()),
                scalar if scalar.is_float() => writeln!(self, "{}", float(value.as_f64())),
                scalar if scalar.is_signed() => writeln!(self, "{} (const {})", value.as_i64(), scalar.name()),
                scalar => writeln!(self, "{} (const {})", value.as_u64(), scalar.name()),
            }
        })
    }
}

/// C's `%f`, or its `%.13e` for the very small and the very large.
fn float(value: f64) -> String {
    match value.abs() {
        _ if value.is_nan() => "1.#IND".to_owned(),
        f64::INFINITY => format!("{}1.#INF", if value < 0.0 { '-' } else { '+' }),
        size if size == 0.0 || (1e-5..=1e12).contains(&size) => format!("{value:.6}"),
        _ => {
            let text = format!("{value:.13e}");
            let (digits, exponent) = text.split_once('e').unwrap_or_default();
            format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
        }
    }
}
