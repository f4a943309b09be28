//! The values of constant expressions.
//!
//! Floats of every width are computed as doubles, as glslang does, so `16777216.0 + 1.0 + 1.0` is 16777218.

mod built_ins;
mod operators;

use smallvec::SmallVec;

pub(crate) use self::built_ins::built_in;
pub(crate) use self::operators::{binary, unary};
use crate::tree::{ExprId, Tree, Type, TypeId, Value};

pub(crate) type Values = SmallVec<[Value; 4]>;

/// None if an argument is no constant.
pub(crate) fn construct(tree: &Tree, ty: TypeId, arguments: &[ExprId]) -> Option<Values> {
    let parts = constants(tree, arguments)?;
    let all = parts.iter().flat_map(|part| part.iter().copied());

    let Some(scalar) = tree[ty].scalar() else { return Some(all.collect()) };
    let (count, first) = (tree.component_count(ty), parts.first()?);
    let (zero, one) = (Value::int(0).to(scalar), Value::int(1).to(scalar));
    let grid =
        |rows: u8, cell: &dyn Fn(u8, u8) -> Value| (0..count as u8).map(|at| cell(at / rows, at % rows)).collect();
    Some(match (tree[ty], tree[tree[arguments[0]].ty]) {
        (Type::Matrix { rows, .. }, Type::Matrix { columns: own_columns, rows: own_rows, .. }) => {
            grid(rows, &|column, row| {
                let outside = if column == row { one } else { zero };
                if column < own_columns && row < own_rows {
                    first[usize::from(column * own_rows + row)]
                } else {
                    outside
                }
            })
        }
        (Type::Matrix { rows, .. }, Type::Scalar(_)) if parts.len() == 1 => {
            grid(rows, &|column, row| if column == row { first[0] } else { zero })
        }
        _ => all.cycle().take(count).collect(),
    })
}

fn constants<'t>(tree: &'t Tree, expressions: &[ExprId]) -> Option<SmallVec<[&'t [Value]; 4]>> {
    expressions.iter().map(|&expression| tree.constant(expression)).collect()
}

/// A component, where a scalar stands for a vector that is full of it.
fn spread(values: &[Value], index: usize) -> Value {
    values[index.min(values.len() - 1)]
}
