//! Matrices, which are arrays of columns: the Kernel flavour has no matrix instructions.

use lanescope_spirv::spec::Op;

use super::module::{Id, Module, Shape};

pub(super) fn is_matrix(m: &Module<'_>, value: Id) -> bool {
    matches!(m.shape(m.type_of(value)), Shape::Array(..))
}

pub(super) fn each_column(m: &Module<'_>, matrix: Id, change: impl FnMut(Id) -> Id) -> Id {
    m.array(&m.split(matrix).into_iter().map(change).collect::<Vec<_>>())
}

/// At least one operand is a matrix.
pub(super) fn arithmetic(m: &Module<'_>, op: Op, a: Id, b: Id) -> Id {
    let is_scalar = |value| !is_matrix(m, value) && m.lanes(value).1 == 1;
    if is_scalar(b) {
        each_column(m, a, |column| m.binary(op, column, m.splat(b, m.lanes(column).1)))
    } else if is_scalar(a) {
        each_column(m, b, |column| m.binary(op, m.splat(a, m.lanes(column).1), column))
    } else if op != Op::FMul {
        m.array(&m.split(a).into_iter().zip(m.split(b)).map(|(a, b)| m.binary(op, a, b)).collect::<Vec<_>>())
    } else if !is_matrix(m, a) {
        m.join(&m.split(b).into_iter().map(|column| dot(m, a, column)).collect::<Vec<_>>())
    } else if is_matrix(m, b) {
        let columns = m.split(a);
        each_column(m, b, |weights| weighted_sum(m, &columns, weights))
    } else {
        weighted_sum(m, &m.split(a), b)
    }
}

pub(super) fn dot(m: &Module<'_>, a: Id, b: Id) -> Id {
    m.op(Op::Dot, m.lanes(a).0, &[a, b])
}

pub(super) fn scale(m: &Module<'_>, vector: Id, factor: Id) -> Id {
    m.binary(Op::FMul, vector, m.splat(factor, m.lanes(vector).1))
}

fn weighted_sum(m: &Module<'_>, columns: &[Id], weights: Id) -> Id {
    let terms = columns.iter().zip(m.split(weights)).map(|(&column, weight)| scale(m, column, weight));
    terms.reduce(|sum, term| m.binary(Op::FAdd, sum, term)).unwrap_or(weights)
}

fn entries(m: &Module<'_>, matrix: Id) -> Vec<Vec<Id>> {
    m.split(matrix).into_iter().map(|column| m.split(column)).collect()
}

pub(super) fn transpose(m: &Module<'_>, matrix: Id) -> Id {
    let columns = entries(m, matrix);
    let row = |row: usize| m.join(&columns.iter().map(|column| column[row]).collect::<Vec<_>>());
    m.array(&(0..columns[0].len()).map(row).collect::<Vec<_>>())
}

pub(super) fn determinant(m: &Module<'_>, matrix: Id) -> Id {
    let columns = entries(m, matrix);
    minor(m, &columns, &[0, 1, 2, 3][..columns.len()])
}

/// The determinant of these rows of the columns, expanded along the first column.
fn minor(m: &Module<'_>, columns: &[Vec<Id>], rows: &[usize]) -> Id {
    if let [row] = *rows {
        return columns[0][row];
    }
    let term = |at: usize| {
        let others = [&rows[..at], &rows[at + 1..]].concat();
        m.binary(Op::FMul, columns[0][rows[at]], minor(m, &columns[1..], &others))
    };
    (1..rows.len()).fold(term(0), |sum, at| m.binary([Op::FAdd, Op::FSub][at % 2], sum, term(at)))
}
