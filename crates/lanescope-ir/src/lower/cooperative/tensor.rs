//! Tensor layouts and views, which say where the elements of a cooperative matrix lie (`SPV_NV_tensor_addressing`).
//!
//! Each is a list of words: several rows with one word for each dimension, and then the clamp value or the clip.

use lanescope_spirv::spec::{
    MemoryAccess, Op as Spv, TensorAddressingOperands as Addressing, TensorClampMode as Clamp,
};

use super::Tile;
use crate::builder::Builder;
use crate::lower::arithmetic::{clamp_index, modulo};
use crate::lower::index::Inst;
use crate::lower::shapes::{Kind, Role, ShapeId};
use crate::lower::{Handled, Lowerer, Result};
use crate::scalar::ScalarOp as S;
use crate::{Type, Value};

const MOST_DIMENSIONS: usize = 5;

/// The rows of a layout. A view has the first two.
const SIZES: usize = 0;
const STRIDES: usize = 1;
const BLOCKS: usize = 2;
const OFFSETS: usize = 3;
const SPANS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lower) struct TensorPart {
    dimensions: usize,
    kind: PartKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PartKind {
    Layout(Clamp),
    View { has_sizes: bool, order: [u8; MOST_DIMENSIONS] },
}

/// The value of a layout or a view.
struct Words {
    part: TensorPart,
    all: Vec<Value>,
}

/// Where one element lies.
struct Place {
    /// In elements, or in blocks if they are encoded.
    index: Value,
    /// The coordinates of the block, and then those within it.
    coordinates: Vec<Value>,
    is_in_clip: Value,
    /// Whether it is in the tensor, and so needs no clamping.
    is_inside: Value,
}

impl TensorPart {
    /// The number of rows, and of the words after them.
    fn size(self) -> (usize, usize) {
        if matches!(self.kind, PartKind::Layout(_)) { (SPANS + 1, 1) } else { (STRIDES + 1, 4) }
    }
}

impl Words {
    fn row(&self, row: usize) -> &[Value] {
        &self.all[row * self.part.dimensions..][..self.part.dimensions]
    }

    fn rest(&self) -> &[Value] {
        &self.all[self.part.size().0 * self.part.dimensions..]
    }

    fn set(&mut self, row: usize, words: impl IntoIterator<Item = Value>) {
        self.all[row * self.part.dimensions..].iter_mut().zip(words).for_each(|(old, new)| *old = new);
    }
}

impl Lowerer<'_> {
    pub(in crate::lower) fn tensor_shape(&mut self, inst: &Inst) -> Result<ShapeId> {
        let numbers = inst.words.iter().map(|&id| self.literal(id)).collect::<Result<Vec<_>>>()?;
        let dimensions = numbers.first().map_or(0, |&count| count as usize);
        let kind = match (inst.op, &numbers[..]) {
            _ if !(1..=MOST_DIMENSIONS).contains(&dimensions) => None,
            (Spv::TypeTensorLayoutNV, &[_, clamp]) => Clamp::from_u32(clamp as u32).map(PartKind::Layout),
            (Spv::TypeTensorViewNV, [_, has_sizes, order @ ..]) => {
                let is_permutation =
                    order.len() == dimensions && (0..dimensions as u64).all(|axis| order.contains(&axis));
                let order = std::array::from_fn(|axis| order.get(axis).map_or(0, |&axis| axis as u8));
                is_permutation.then_some(PartKind::View { has_sizes: *has_sizes != 0, order })
            }
            _ => None,
        };
        let wrong = || inst.invalid("needs 1 to 5 dimensions, with a clamp mode or an order of them");
        let part = TensorPart { dimensions, kind: kind.ok_or_else(wrong)? };
        let (word, (rows, rest)) = (self.shapes.scalar(Type::I32, false), part.size());
        Ok(self.shapes.sequence(Role::Tensor(part), word, Some((rows * dimensions + rest) as u64), None))
    }

    fn tensor_part(&self, inst: &Inst, shape: ShapeId, is_layout: bool) -> Result<TensorPart> {
        match self.shapes[shape].kind {
            Kind::Sequence { role: Role::Tensor(part), .. }
                if matches!(part.kind, PartKind::Layout(_)) == is_layout =>
            {
                Ok(part)
            }
            _ => Err(inst.invalid(if is_layout { "needs a tensor layout" } else { "needs a tensor view" })),
        }
    }

    fn tensor_words(&mut self, inst: &Inst, index: usize, is_layout: bool) -> Result<Words> {
        let operand = self.operand(inst.word(index)?)?;
        Ok(Words { part: self.tensor_part(inst, operand.shape, is_layout)?, all: operand.scalars.to_vec() })
    }

    pub(super) fn tensor(&mut self, inst: &Inst) -> Result<Handled> {
        let results = match inst.op {
            Spv::CreateTensorLayoutNV | Spv::CreateTensorViewNV => self.new_tensor_part(inst)?,
            Spv::TensorLayoutSetBlockSizeNV
            | Spv::TensorLayoutSetDimensionNV
            | Spv::TensorLayoutSetStrideNV
            | Spv::TensorLayoutSliceNV
            | Spv::TensorLayoutSetClampValueNV => self.changed_tensor_part(inst, true)?,
            Spv::TensorViewSetDimensionNV | Spv::TensorViewSetStrideNV | Spv::TensorViewSetClipNV => {
                self.changed_tensor_part(inst, false)?
            }
            Spv::CooperativeMatrixLoadTensorNV => self.move_tensor(inst)?,
            Spv::CooperativeMatrixStoreTensorNV => return self.move_tensor(inst).map(|_| Handled::Yes),
            _ => return Ok(Handled::No),
        };
        self.define(inst, results)?;
        Ok(Handled::Yes)
    }

    fn new_tensor_part(&self, inst: &Inst) -> Result<Vec<Value>> {
        let (shape, is_layout) = (self.shapes.of(inst.ty)?, inst.op == Spv::CreateTensorLayoutNV);
        let mut words = Words { part: self.tensor_part(inst, shape, is_layout)?, all: self.zeros(shape)? };
        if is_layout {
            words.set(BLOCKS, vec![self.number(1); words.part.dimensions]);
        } else {
            words.set(STRIDES + 1, [0, u32::MAX, 0, u32::MAX].map(|number| self.number(number)));
        }
        Ok(words.all)
    }

    fn changed_tensor_part(&mut self, inst: &Inst, is_layout: bool) -> Result<Vec<Value>> {
        let (mut words, given) = (self.tensor_words(inst, 0, is_layout)?, self.concatenated(&inst.from(1))?);
        let (b, dimensions, (rows, rest)) = (&self.b, words.part.dimensions, words.part.size());
        let (row, count) = match inst.op {
            Spv::TensorLayoutSetBlockSizeNV => (BLOCKS, dimensions),
            Spv::TensorLayoutSetStrideNV | Spv::TensorViewSetStrideNV => (STRIDES, dimensions),
            Spv::TensorLayoutSetClampValueNV | Spv::TensorViewSetClipNV => (rows, rest),
            Spv::TensorLayoutSliceNV => (OFFSETS, 2 * dimensions),
            _ => (SIZES, dimensions),
        };
        if given.len() != count {
            return Err(inst.invalid(&format!("needs {count} numbers")));
        }
        match inst.op {
            Spv::TensorLayoutSliceNV => {
                let offsets: Vec<_> =
                    words.row(OFFSETS).iter().zip(given.iter().step_by(2)).map(|(&x, &y)| b.add(x, y)).collect();
                words.set(OFFSETS, offsets.into_iter().chain(given.iter().skip(1).step_by(2).copied()));
                return Ok(words.all);
            }
            Spv::TensorLayoutSetDimensionNV => {
                let blocks = given.iter().zip(words.row(BLOCKS));
                let counts: Vec<_> =
                    blocks.map(|(&size, &block)| b.binary(S::UDiv, b.add(size, b.sub(block, 1)), block)).collect();
                words.set(STRIDES, dense_strides(b, &counts));
                words.set(OFFSETS, vec![self.number(0); dimensions].into_iter().chain(given.clone()));
            }
            Spv::TensorViewSetDimensionNV => words.set(STRIDES, dense_strides(b, &given)),
            _ => {}
        }
        words.set(row, given);
        Ok(words.all)
    }

    /// A load or a store. The operands are the pointer, the matrix, the layout, and two masks with their own.
    fn move_tensor(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (pointer, matrix, layout) =
            (self.pointer(inst, 0)?, self.matrix(inst, 1)?, self.tensor_words(inst, 2, true)?);
        let plain = MemoryAccess::VOLATILE | MemoryAccess::NONTEMPORAL | MemoryAccess::NON_PRIVATE_POINTER;
        let at = 4 + (inst.word(3)? & !plain.bits()).count_ones() as usize;
        let mask = Addressing::from_bits_truncate(inst.word(at)?);
        let view =
            mask.contains(Addressing::TENSOR_VIEW).then(|| self.tensor_words(inst, at + 1, false)).transpose()?;
        // A function that decodes several elements at once gives the same as this one.
        let decode = mask
            .contains(Addressing::DECODE_FUNC)
            .then(|| inst.word(at + 1 + usize::from(view.is_some())))
            .transpose()?;
        if view.as_ref().is_some_and(|it| {
            matches!(it.part.kind, PartKind::View { has_sizes: false, .. })
                && it.part.dimensions != layout.part.dimensions
        }) {
            return Err(inst.invalid("has a view and a layout of different dimensions"));
        }
        let (tile, ty) = (matrix.tile, self.shapes.component(matrix.shape)?);
        let unit = decode.map_or(Ok(ty.bytes().into()), |function| self.encoded_bytes(inst, function))?;
        let PartKind::Layout(clamp) = layout.part.kind else { unreachable!("it was read as a layout") };
        let is_store = inst.op == Spv::CooperativeMatrixStoreTensorNV;
        // The old elements of a load count only where a view clips.
        let inputs = if is_store || view.is_some() { std::slice::from_ref(&matrix) } else { &[] };
        self.for_each_scalar(tile, inputs, |this, scalar, old| {
            let place = place(&this.b, &layout, view.as_ref(), tile, this.position(tile, scalar));
            let address = this.b.advance(pointer.address, place.index, unit);
            let is_cut = clamp == Clamp::Constant || is_store && clamp != Clamp::Undefined;
            let is_moved = if is_cut { this.b.and(place.is_in_clip, place.is_inside) } else { place.is_in_clip };
            if is_store {
                let store = |this: &mut Self| {
                    this.store_scalar(address, old[0], pointer.access);
                    Ok(Vec::new())
                };
                return this.if_first_holder(tile, scalar, |this| this.when(is_moved, store).map(drop)).map(|()| None);
            }
            let load = |this: &mut Self| match decode {
                Some(function) => {
                    Ok(vec![this.call_back(function, &[&[address], &place.coordinates[..]].concat(), ty)?])
                }
                None => Ok(vec![this.load_scalar(address, ty, pointer.access)]),
            };
            let instead = |this: &mut Self, _: &[Value]| {
                let constant = this.b.bitcast(this.b.resize(layout.rest()[0], Type::int(ty.bits()).unwrap_or(ty)), ty);
                Ok(vec![old.first().map_or(constant, |&old| this.b.select(place.is_in_clip, constant, old))])
            };
            Ok(this.either(is_moved, load, instead)?.pop())
        })
    }

    /// The size of what the first parameter of a decoding function points to.
    fn encoded_bytes(&self, inst: &Inst, function: u32) -> Result<u64> {
        let first = self.reach.function_ids.get(&function).and_then(|&id| self.reach.functions[id].params.first());
        match first.map(|param| self.shapes.of(param.ty)).transpose()?.map(|shape| &self.shapes[shape].kind) {
            Some(&Kind::Pointer { pointee: Some(block), .. }) => Ok(self.shapes[self.shapes.of(block)?].size),
            _ => Err(inst.invalid("needs a function whose first parameter points to a block")),
        }
    }
}

fn dense_strides(b: &Builder, sizes: &[Value]) -> Vec<Value> {
    (1..=sizes.len())
        .map(|next| sizes[next..].iter().fold(b.int(Type::I32, 1), |stride, &size| b.mul(stride, size)))
        .collect()
}

/// The coordinates of an index in a box, in which the last of `axes` changes fastest.
fn unravel(b: &Builder, mut index: Value, sizes: &[Value], axes: impl DoubleEndedIterator<Item = usize>) -> Vec<Value> {
    let mut coordinates = sizes.to_vec();
    for axis in axes.rev() {
        (coordinates[axis], index) = (b.binary(S::URem, index, sizes[axis]), b.binary(S::UDiv, index, sizes[axis]));
    }
    coordinates
}

fn weighted_sum(b: &Builder, coordinates: &[Value], strides: &[Value]) -> Value {
    coordinates.iter().zip(strides).fold(b.int(Type::I32, 0), |sum, (&at, &stride)| b.add(sum, b.mul(at, stride)))
}

fn place(b: &Builder, layout: &Words, view: Option<&Words>, tile: Tile, [row, column]: [Value; 2]) -> Place {
    let (spans, always) = (layout.row(SPANS), b.int(Type::Bool, 1));
    let (index, is_in_clip) = match view.map(|view| (view, view.part.kind, view.rest())) {
        Some((view, PartKind::View { has_sizes, order }, &[top, height, left, width])) => {
            let is_within = |at, start, length| b.and(b.binary(S::ULe, start, at), b.ult(b.sub(at, start), length));
            let index = b.add(b.mul(b.sub(row, top), b.binary(S::UMin, width, tile.columns)), b.sub(column, left));
            let (sizes, strides) = if has_sizes {
                (view.row(SIZES), view.row(STRIDES).to_vec())
            } else {
                (spans, dense_strides(b, spans))
            };
            let coordinates = unravel(b, index, sizes, order[..sizes.len()].iter().map(|&axis| axis.into()));
            (
                weighted_sum(b, &coordinates, &strides),
                b.and(is_within(row, top, height), is_within(column, left, width)),
            )
        }
        _ => (b.add(b.mul(row, tile.columns), column), always),
    };
    let (mut is_inside, mut blocks, mut within) = (always, Vec::new(), Vec::new());
    for (axis, coordinate) in unravel(b, index, spans, 0..spans.len()).into_iter().enumerate() {
        let [size, block, offset] = [SIZES, BLOCKS, OFFSETS].map(|row| layout.row(row)[axis]);
        let at = b.add(coordinate, offset);
        is_inside = b.and(is_inside, b.ult(at, size));
        let at = match layout.part.kind {
            PartKind::Layout(Clamp::ClampToEdge) => clamp_index(b, at, size),
            PartKind::Layout(Clamp::Repeat) => modulo(b, at, size),
            PartKind::Layout(Clamp::RepeatMirrored) => {
                let period = b.binary(S::UMax, b.sub(b.shl(size, 1), 2), 1);
                let at = modulo(b, at, period);
                b.select(b.ult(at, size), at, b.sub(period, at))
            }
            _ => at,
        };
        blocks.push(b.binary(S::UDiv, at, block));
        within.push(b.binary(S::URem, at, block));
    }
    Place {
        index: weighted_sum(b, &blocks, layout.row(STRIDES)),
        coordinates: [blocks, within].concat(),
        is_in_clip,
        is_inside,
    }
}
