//! Constructors.

use lanescope_spirv::spec::{Capability, Op};
use smallvec::SmallVec;

use super::Emitter;
use super::module::{Id, Shape};
use crate::tree::{Expr, ExprId, Precision, Scalar, Type};

impl Emitter<'_> {
    #[inline(never)]
    pub(super) fn constructor(&mut self, expression: &Expr, arguments: &[ExprId]) -> Id {
        self.locate(expression.at);
        let mut values = self.values(arguments);
        let (ty, precision) = (self.type_of(expression), expression.qualifier.precision);
        self.locate(expression.at);
        let result = match (self.tree[expression.ty], &values[..]) {
            (Type::Opaque(opaque), &[texture, sampler]) if self.has_sampler(opaque) => {
                self.module.sampled_image(ty, [texture, sampler])
            }
            (Type::Opaque(_), &[texture, ..]) => texture,
            (Type::Reference(_), _) => self.module.operation(Op::Bitcast, ty, &values),
            (Type::Scalar(_) | Type::Vector(..) | Type::LongVector(_), _) => {
                self.construct_vector(ty, &values, precision)
            }
            (Type::Matrix { scalar, .. }, &[_, ..]) => self.construct_matrix(ty, scalar, &values, precision),
            (Type::CooperativeMatrix(_), &[only]) if self.module.type_of(only) == ty => only,
            (Type::CooperativeMatrix(_), &[only])
                if matches!(self.module.shape_of(only), Shape::CooperativeMatrix(..)) =>
            {
                self.require_matrix2(Capability::CooperativeMatrixConversionsNV);
                self.module.instruction(Op::CooperativeMatrixConvertNV, ty, &[only], &[])
            }
            _ => self.construct_aggregate(ty, &mut values),
        };
        let is_non_uniform = self.is_non_uniform(expression.qualifier);
        self.mark_non_uniform(result, is_non_uniform)
    }

    /// Also makes a scalar.
    fn construct_vector(&mut self, ty: Id, values: &[Id], precision: Precision) -> Id {
        let size = self.module.part_count(ty) as usize;
        let (shape, first) = (self.module.shape(ty), self.module.type_of(values[0]));
        let vector = match (values.len(), self.module.shape(first)) {
            (1, _) if first == ty => return values[0],
            _ if size > 4 && self.module.is_full() => return self.module.instruction(Op::Undef, ty, &[], &[]),
            (1, Shape::Scalar(_)) if shape.is_vector() => self.module.spread(values[0], ty),
            (1, own) if own.is_vector() && shape.is_vector() && self.module.part_count(first) as usize == size => {
                return self.module.operation(Op::Bitcast, ty, values);
            }
            _ => {
                let components = self.components(values, size, precision);
                if !shape.is_vector() {
                    return components[0];
                }
                self.module.construct(ty, &components)
            }
        };
        self.relax(vector, precision)
    }

    /// The first components of some scalars, vectors and matrices.
    fn components(&mut self, values: &[Id], count: usize, precision: Precision) -> SmallVec<[Id; 16]> {
        let mut components = SmallVec::new();
        for &value in values {
            let missing = count - components.len();
            match self.module.shape_of(value) {
                shape if shape.is_vector() => components.extend(
                    (0..self.module.part_count(self.module.type_of(value))).take(missing).map(|index| {
                        let component = self.module.extract(value, &[index]);
                        self.relax(component, precision)
                    }),
                ),
                Shape::Matrix(column, columns) => {
                    let rows = self.module.part_count(column);
                    let indices = (0..columns * rows).take(missing);
                    components.extend(indices.map(|index| self.module.extract(value, &[index / rows, index % rows])));
                }
                _ => components.extend((missing > 0).then_some(value)),
            }
        }
        components
    }

    fn construct_matrix(&mut self, ty: Id, scalar: Scalar, values: &[Id], precision: Precision) -> Id {
        let (column_type, source) = (self.module.part(ty, 0), values[0]);
        let (count, rows) = (self.module.part_count(ty), self.module.part_count(column_type));
        let columns: SmallVec<[Id; 4]> = match self.module.shape_of(source) {
            Shape::Matrix(column, columns) if columns >= count && self.module.part_count(column) >= rows => (0..count)
                .map(|index| {
                    let whole = self.module.extract(source, &[index]);
                    self.relax(whole, precision);
                    let cut = if column == column_type {
                        whole
                    } else {
                        self.module.shuffle(whole, &[0, 1, 2, 3][..rows as usize])
                    };
                    self.relax(cut, precision)
                })
                .collect(),
            _ if self.module.type_of(source) == column_type && values == &[source; 4][..count as usize] => {
                values.into()
            }
            _ => {
                let cells = self.cells(scalar, (count, rows), values, precision);
                let column = |cells: &[Id; 4]| {
                    let column = self.module.construct(column_type, &cells[..rows as usize]);
                    self.relax(column, precision)
                };
                cells[..count as usize].iter().map(column).collect()
            }
        };
        let matrix = self.module.construct(ty, &columns);
        self.relax(matrix, precision)
    }

    /// The components of a new matrix, by column. Those that no argument gives are the identity's.
    fn cells(
        &mut self,
        scalar: Scalar,
        (columns, rows): (u32, u32),
        values: &[Id],
        precision: Precision,
    ) -> [[Id; 4]; 4] {
        let [one, zero] = [1, 0].map(|number| self.module.number(scalar, number));
        let shape = self.module.shape_of(values[0]);
        let diagonal = if values.len() == 1 && matches!(shape, Shape::Scalar(_)) { values[0] } else { one };
        let mut cells: [[Id; 4]; 4] =
            std::array::from_fn(|column| std::array::from_fn(|row| if column == row { diagonal } else { zero }));
        if let Shape::Matrix(source_column, source_columns) = shape {
            for column in 0..columns.min(source_columns) {
                for row in 0..rows.min(self.module.part_count(source_column)) {
                    let cell = self.module.extract(values[0], &[column, row]);
                    cells[column as usize][row as usize] = self.relax(cell, precision);
                }
            }
        } else {
            for (index, component) in
                self.components(values, (columns * rows) as usize, precision).into_iter().enumerate()
            {
                cells[index / rows as usize][index % rows as usize] = component;
            }
        }
        cells
    }
}
