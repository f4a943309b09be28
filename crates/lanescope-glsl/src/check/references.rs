//! Buffer references as addresses.

use super::summary::Holds;
use super::{Checked, Checker, Site};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Qualifier, Scalar, StructId, Type, TypeId, Value};
use crate::{features, layout};

const ADDRESS: TypeId = TypeId::scalar(Scalar::Uint64);
const ADDRESS_HALVES: TypeId = TypeId::vector(Scalar::Uint, 2);

impl Checker<'_> {
    /// `reference + n`, `n + reference`, `reference - n` and `reference - reference`, which count in blocks.
    pub(super) fn reference_arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        site: Site,
    ) -> Checked<Option<ExprId>> {
        self.require(&features::REFERENCE_ARITHMETIC, site, "arithmetic on a reference")?;
        let (left_type, right_type) = (self.tree[left].ty, self.tree[right].ty);
        Ok(match (op, self.tree[left_type], self.tree[right_type]) {
            (BinaryOp::Add | BinaryOp::Subtract, Type::Reference(block), Type::Scalar(count)) if count.is_integer() => {
                let (address, bytes) = (self.reinterpret(left, ADDRESS), self.bytes_of(right, block, site)?);
                let sum = bytes.and_then(|bytes| self.arithmetic(op, address, bytes, site.at));
                sum.map(|sum| self.moved_reference(sum, left))
            }
            (BinaryOp::Add, Type::Scalar(count), Type::Reference(block)) if count.is_integer() => {
                let (address, bytes) = (self.reinterpret(right, ADDRESS), self.bytes_of(left, block, site)?);
                let sum = bytes.and_then(|bytes| self.arithmetic(op, bytes, address, site.at));
                sum.map(|sum| self.moved_reference(sum, right))
            }
            (BinaryOp::Subtract, Type::Reference(block), Type::Reference(_)) => {
                let size = self.step(block, Scalar::Int64, site)?;
                let [first, second] = [left, right].map(|reference| {
                    let address = self.reinterpret(reference, ADDRESS);
                    self.reinterpret(address, TypeId::scalar(Scalar::Int64))
                });
                self.arithmetic(op, first, second, site.at)
                    .and_then(|bytes| self.arithmetic(BinaryOp::Divide, bytes, size, site.at))
            }
            _ => None,
        })
    }

    /// A constructor to or from a reference. None if it does not take the argument.
    pub(super) fn construct_with_reference(
        &mut self,
        ty: TypeId,
        value: ExprId,
        site: Site,
    ) -> Checked<Option<ExprId>> {
        let own = self.tree[value].ty;
        let other = if matches!(self.tree[ty], Type::Reference(_)) { own } else { ty };
        match self.tree[other] {
            Type::Reference(_) if self.tree.constant(value).is_none() => {
                let operands = self.tree.operands.add([value]);
                return Ok(Some(self.add(
                    ExprKind::Construct(operands),
                    ty,
                    Qualifier::default(),
                    self.tree[value].at,
                )));
            }
            Type::Reference(_) => {}
            _ if other == ADDRESS_HALVES => {
                self.require(&features::REFERENCE_UVEC2, site, "a conversion between a reference and `uvec2`")?;
            }
            _ if other != ADDRESS => return Ok(None),
            _ => {}
        }
        Ok(Some(self.reinterpret(value, ty)))
    }

    /// As in glslang, the result keeps the whole qualifier of the reference that it started from.
    fn moved_reference(&mut self, address: ExprId, start: ExprId) -> ExprId {
        let moved = self.reinterpret(address, self.tree[start].ty);
        if self.tree.constant(moved).is_none() && !self.tree[start].qualifier.is_constant() {
            self.tree[moved].qualifier = self.tree[start].qualifier;
        }
        moved
    }

    fn reinterpret(&mut self, value: ExprId, ty: TypeId) -> ExprId {
        let Expr { ty: own, at, .. } = self.tree[value];
        match self.known_scalar(value).filter(|_| own != ADDRESS_HALVES && ty != ADDRESS_HALVES) {
            Some(address) => {
                let address = address.to(self.tree[ty].scalar().unwrap_or(Scalar::Uint64));
                self.folded(&[address], ty, Qualifier::default(), at)
            }
            None => self.add(ExprKind::Convert(value), ty, Qualifier::default(), at),
        }
    }

    /// `count` blocks, in bytes.
    fn bytes_of(&mut self, count: ExprId, block: StructId, site: Site) -> Checked<Option<ExprId>> {
        let size = self.step(block, Scalar::Uint64, site)?;
        Ok(self
            .convert(count, Scalar::Int64)
            .and_then(|count| self.arithmetic(BinaryOp::Multiply, count, size, site.at)))
    }

    fn step(&mut self, block: StructId, scalar: Scalar, site: Site) -> Checked<ExprId> {
        let has_no_size =
            self.tree[block].members.is_empty() || self.struct_summary(block).holds.contains(Holds::OPEN_SIZE);
        self.refuse_if(has_no_size, site, "the block has no fixed size, so its reference takes no arithmetic")?;
        let size = layout::block_size(self.tree, block);
        self.refuse_if(size == layout::TOO_FAR, site, "the block reaches 4 GiB, so its reference takes no arithmetic")?;
        Ok(self.scalar_constant(Value::integer(scalar, size.into()), site.at))
    }
}
