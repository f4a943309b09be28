//! `A * B + C`. Each element starts from C's and adds its products in order, in at least 32 bits and with no rounding between
//! a product and its sum.

use lanescope_spirv::spec::{CooperativeMatrixOperands as Flags, Op as Spv};
use rustc_hash::FxHashMap;

use super::{Matrix, Tile};
use crate::builder::Builder;
use crate::lower::index::Inst;
use crate::lower::opencl::{signed_saturated_sum, unsigned_saturated_sum};
use crate::lower::{Lowerer, Result};
use crate::op::{Scope, Shuffle};
use crate::probe::Operation;
use crate::scalar::ScalarOp as S;
use crate::{Type, Value};

/// A product for which each lane would have more terms than this is a loop over shared memory, and not a list of shuffles.
const MOST_UNROLLED_TERMS: u64 = 4096;

/// The shuffles of a matrix that have been made: by the scalar, and by the lane that each lane takes it from.
type Fetched = FxHashMap<(u32, Vec<u8>), Value>;

impl Lowerer<'_> {
    pub(super) fn multiply_matrices(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (mut left, mut right, mut start) = (self.matrix(inst, 0)?, self.matrix(inst, 1)?, self.matrix(inst, 2)?);
        let (tile, depth, result) =
            (self.tile_of_type(inst, inst.ty)?, left.tile.columns, self.result_component(inst)?);
        if [left.tile, right.tile, start.tile] != [Tile { columns: depth, ..tile }, Tile { rows: depth, ..tile }, tile]
        {
            return Err(inst.invalid("has operands whose sizes do not fit"));
        }
        let flags = Flags::from_bits_truncate(inst.word(3).unwrap_or(0));
        let ty = if result == Type::F16 { Type::F32 } else { result };
        let signs = [
            Flags::MATRIX_A_SIGNED_COMPONENTS_KHR,
            Flags::MATRIX_B_SIGNED_COMPONENTS_KHR,
            Flags::MATRIX_C_SIGNED_COMPONENTS_KHR,
        ];
        for (matrix, sign) in [&mut left, &mut right, &mut start].into_iter().zip(signs) {
            let is_signed = flags.contains(sign)
                || inst.op == Spv::CooperativeMatrixMulAddNV && self.shapes.is_signed(matrix.shape);
            let widen = if ty.is_float() {
                S::FConvert
            } else if is_signed {
                S::SConvert
            } else {
                S::UConvert
            };
            matrix.own = matrix.own.iter().map(|&value| self.b.convert(widen, value, ty)).collect();
        }
        // Only the last addition saturates: an overflow before it is undefined.
        let saturates = flags.contains(Flags::SATURATING_ACCUMULATION_KHR) && !ty.is_float();
        let sums: Vec<_> = start.own.iter().map(|&value| if saturates { self.b.int(ty, 0) } else { value }).collect();
        let sums = if tile.scope == Scope::Subgroup && u64::from(tile.share()) * u64::from(depth) <= MOST_UNROLLED_TERMS
        {
            self.sum_by_shuffles(tile, [&left, &right], sums)
        } else {
            self.sum_in_memory(tile, [&left, &right], &sums)?
        };
        let finish = |(&sum, &start)| match (saturates, flags.contains(Flags::MATRIX_RESULT_SIGNED_COMPONENTS_KHR)) {
            (true, true) => signed_saturated_sum(&self.b, sum, start),
            (true, false) => unsigned_saturated_sum(&self.b, sum, start),
            (false, _) if ty.is_float() => self.b.convert(S::FConvert, sum, result),
            (false, _) => sum,
        };
        let results: Vec<_> = sums.iter().zip(start.own.iter()).map(finish).collect();
        if self.watch.not_finite && ty.is_float() {
            self.watch_product([&left, &right, &start], &results)?;
        }
        Ok(results)
    }

    fn sum_by_shuffles(&self, tile: Tile, [left, right]: [&Matrix; 2], sums: Vec<Value>) -> Vec<Value> {
        let (mut from_left, mut from_right) = (Fetched::default(), Fetched::default());
        let positions: Vec<_> = (0..tile.share()).map(|scalar| self.position(tile, self.number(scalar))).collect();
        (0..left.tile.columns).fold(sums, |sums, term| {
            let add = |(scalar, (sum, &[row, column])): (u32, (Value, &[Value; 2]))| {
                let of_lane = |lane| tile.position(scalar, lane);
                let x = self.fetch(left, [row, self.number(term)], |lane| [of_lane(lane)[0], term], &mut from_left);
                let y =
                    self.fetch(right, [self.number(term), column], |lane| [term, of_lane(lane)[1]], &mut from_right);
                multiply_add(&self.b, x, y, sum)
            };
            (0..).zip(sums.into_iter().zip(&positions)).map(add).collect()
        })
    }

    /// The element at a position that differs from lane to lane, in the way that `of_lane` foretells.
    fn fetch(
        &self,
        matrix: &Matrix,
        [row, column]: [Value; 2],
        of_lane: impl Fn(u32) -> [u32; 2],
        fetched: &mut Fetched,
    ) -> Value {
        let (b, Tile { columns, sharers, .. }) = (&self.b, matrix.tile);
        let elements: Vec<_> = (0..sharers).map(of_lane).map(|[row, column]| row * columns + column).collect();
        let lanes: Vec<_> = elements.iter().map(|element| (element % sharers) as u8).collect();
        let mut scalars: Vec<_> = elements.iter().map(|element| element / sharers).collect();
        scalars.sort_unstable();
        scalars.dedup();
        let part = |op| b.binary(op, b.add(b.mul(row, columns), column), sharers);
        // Where it is plain, a constant lane makes the shuffle a broadcast.
        let lane =
            || if lanes.iter().all(|&lane| lane == lanes[0]) { self.number(lanes[0].into()) } else { part(S::URem) };
        let candidates = scalars.into_iter().map(|scalar| {
            let shuffle = || self.shuffle(Shuffle::Index, matrix.own[scalar as usize], lane());
            (scalar, *fetched.entry((scalar, lanes.clone())).or_insert_with(shuffle))
        });
        let chosen = candidates
            .reduce(|(_, others), (scalar, value)| (scalar, b.select(b.eq(part(S::UDiv), scalar), value, others)));
        chosen.expect("a subgroup has a lane").1
    }

    fn sum_in_memory(&mut self, tile: Tile, factors: [&Matrix; 2], sums: &[Value]) -> Result<Vec<Value>> {
        let positions: Vec<_> = (0..tile.share()).map(|scalar| self.position(tile, self.number(scalar))).collect();
        self.showing(factors, |this, [left, right]| {
            let range = [0, factors[0].tile.columns, 1].map(|number| this.number(number));
            this.repeat_with(range, sums, |this, term, sums| {
                let has_one_column = tile.sharers.is_multiple_of(tile.columns);
                let shared = has_one_column.then(|| this.element(right, [term, positions[0][1]]));
                let add = |(&sum, &[row, column]): (&Value, &[Value; 2])| {
                    let y = shared.unwrap_or_else(|| this.element(right, [term, column]));
                    multiply_add(&this.b, this.element(left, [row, term]), y, sum)
                };
                Ok(sums.iter().zip(&positions).map(add).collect())
            })
        })
    }

    /// As bits, a NaN is larger than an infinity, and that than any number. So the largest stands for all operands.
    fn watch_product(&mut self, operands: [&Matrix; 3], results: &[Value]) -> Result<()> {
        let (b, first) = (&self.b, operands[0].own[0]);
        let sizes =
            operands.iter().flat_map(|matrix| matrix.own.iter()).map(|&value| b.as_int(b.unary(S::FAbs, value)));
        let own = sizes.fold(b.like(b.as_int(first), 0), |worst, size| b.binary(S::UMax, worst, size));
        let worst = self.combine_over(operands[0].tile.scope, S::UMax, self.whole(), own)?;
        let worst = self.b.bitcast(worst, self.b.ty(first));
        self.probe_results(Operation::Opaque("a product of matrices".to_owned()), results, &[worst], true);
        Ok(())
    }
}

fn multiply_add(b: &Builder, x: Value, y: Value, sum: Value) -> Value {
    if b.ty(sum).is_float() { b.scalar(S::Fma, &[x, y, sum]) } else { b.add(b.mul(x, y), sum) }
}
