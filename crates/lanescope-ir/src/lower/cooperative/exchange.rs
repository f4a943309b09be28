//! What needs any element of a matrix, and gets it through shared memory.

use lanescope_spirv::spec::CooperativeMatrixReduce as Reduce;

use super::{Matrix, Tile, matrix_variable};
use crate::lower::index::Inst;
use crate::lower::{Lowerer, Result};
use crate::op::{Access, Scope, Space};
use crate::program::{Global, Storage};
use crate::scalar::ScalarOp as S;
use crate::{Op, Type, Value, limits};

/// A matrix that lies in shared memory, by rows.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    start: Value,
    columns: u32,
    ty: Type,
}

impl Lowerer<'_> {
    /// Runs `body` while all who share the matrices, which have one scope, can read every element of them.
    pub(super) fn showing<const N: usize>(
        &mut self,
        matrices: [&Matrix; N],
        body: impl FnOnce(&mut Self, [Shown; N]) -> Result<Vec<Value>>,
    ) -> Result<Vec<Value>> {
        let scope = matrices[0].tile.scope;
        let sizes =
            matrices.map(|it| u64::from(it.tile.share() * it.tile.sharers) * u64::from(self.b.ty(it.own[0]).bytes()));
        let sizes = sizes.map(|size| size.next_multiple_of(8));
        let mut start = self.scratch_of(scope, sizes.iter().sum());
        let shown = std::array::from_fn(|at| {
            let (Matrix { tile, own, .. }, ty) = (matrices[at], self.b.ty(matrices[at].own[0]));
            for (scalar, &value) in (0..).zip(own.iter()) {
                let address = self.b.advance(start, self.dealt(*tile, self.number(scalar)), ty.bytes().into());
                self.store_scalar(address, value, Access::plain(Space::Shared));
            }
            let next = self.b.offset(start, sizes[at]);
            Shown { start: std::mem::replace(&mut start, next), columns: tile.columns, ty }
        });
        self.b.emit(Op::Barrier(scope), Type::Void, &[]);
        let results = body(self, shown)?;
        self.b.emit(Op::Barrier(scope), Type::Void, &[]);
        Ok(results)
    }

    /// The start of `size` bytes that belong to this invocation's subgroup or workgroup.
    fn scratch_of(&mut self, scope: Scope, size: u64) -> Value {
        let (mut index, mut count) = (self.number(0), 1);
        if scope == Scope::Subgroup {
            let most = limits::WORKGROUP_INVOCATIONS.div_ceil(self.program.filled_lanes);
            (index, count) = (self.subgroup_id(), self.b.bits(self.subgroups()).unwrap_or(most.into()));
        }
        // Subgroups do not wait for each other, so each size needs memory of its own.
        let global = *self.matrix_scratch.entry((scope, size)).or_insert_with(|| {
            let variable = matrix_variable(size * count);
            self.program.globals.push(Global { variable, storage: Storage::Shared { zeroed: false } })
        });
        self.b.advance(self.b.constant(Op::Global(global), Type::Ptr), index, size)
    }

    pub(super) fn element(&self, Shown { start, columns, ty }: Shown, [row, column]: [Value; 2]) -> Value {
        let address = self.b.advance(start, self.b.add(self.b.mul(row, columns), column), ty.bytes().into());
        self.load_scalar(address, ty, Access::plain(Space::Shared))
    }

    pub(super) fn transpose_matrix(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (matrix, tile) = (self.matrix(inst, 0)?, self.tile_of_type(inst, inst.ty)?);
        if matrix.tile != (Tile { rows: tile.columns, columns: tile.rows, ..tile }) {
            return Err(inst.invalid("has a result whose size does not fit"));
        }
        self.showing([&matrix], |this, [shown]| {
            let positions = (0..tile.share()).map(|scalar| this.position(tile, this.number(scalar)));
            Ok(positions.map(|[row, column]| this.element(shown, [column, row])).collect())
        })
    }

    /// Each element of the result combines one block of the matrix, along its rows.
    pub(super) fn reduce_matrix(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (matrix, tile) = (self.matrix(inst, 0)?, self.tile_of_type(inst, inst.ty)?);
        let (mode, function) = (Reduce::from_bits_truncate(inst.word(1)?), inst.word(2)?);
        // For each axis: the length of a block, and how far it moves from one element of the result to the next.
        let axis = |all: u32, kept: u32, across| match mode {
            _ if mode.contains(across) => Some((all, 0)),
            Reduce::_2X2 => (all == 2 * kept).then_some((2, 2)),
            _ => (all == kept).then_some((1, 1)),
        };
        let axes =
            axis(matrix.tile.rows, tile.rows, Reduce::COLUMN).zip(axis(matrix.tile.columns, tile.columns, Reduce::ROW));
        let axes = axes.filter(|_| tile.scope == matrix.tile.scope);
        let ((height, down), (width, across)) =
            axes.ok_or_else(|| inst.invalid("has a result whose size does not fit"))?;
        self.showing([&matrix], |this, [shown]| {
            this.for_each_scalar(tile, &[], |this, scalar, _| {
                let [row, column] = this.position(tile, scalar);
                let [top, left] = [this.b.mul(row, down), this.b.mul(column, across)];
                let range = [1, height * width, 1].map(|number| this.number(number));
                let combined = this.repeat(range, this.element(shown, [top, left]), |this, next, so_far| {
                    let [row, column] = [S::UDiv, S::URem].map(|op| this.b.binary(op, next, width));
                    let element = this.element(shown, [this.b.add(top, row), this.b.add(left, column)]);
                    this.call_back(function, &[so_far, element], shown.ty)
                });
                combined.map(Some)
            })
        })
    }
}
