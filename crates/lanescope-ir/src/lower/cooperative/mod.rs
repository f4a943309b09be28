//! Cooperative matrices, as the scalars that each invocation holds of them.
//!
//! The elements are numbered along the rows, and dealt out in turn to the invocations that share the matrix. If they do not
//! go round evenly, dealing goes on from element 0 again, so every scalar is a real element and only stores need to know.

mod exchange;
mod product;
mod tensor;

use std::rc::Rc;

use lanescope_spirv::spec::{CooperativeMatrixLayout, MemoryAccess, Op as Spv};

pub(super) use self::tensor::TensorPart;
use super::index::Inst;
use super::shapes::{Kind, Role, ShapeId};
use super::{Handled, Lowerer, Result};
use crate::interface::Interface;
use crate::op::{Access, Scope, Space};
use crate::program::{Program, Variable};
use crate::scalar::ScalarOp as S;
use crate::{Error, Op, Type, Value, limits};

/// How many invocations each scope has.
#[derive(Clone, Copy)]
pub(super) struct Sharers {
    subgroup: u32,
    /// 0 if the launch decides it.
    workgroup: u32,
}

/// The shape of a matrix, and who shares it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tile {
    rows: u32,
    columns: u32,
    scope: Scope,
    sharers: u32,
}

#[derive(Clone)]
struct Matrix {
    tile: Tile,
    own: Rc<[Value]>,
    shape: ShapeId,
}

impl Sharers {
    pub(super) fn of(program: &Program) -> Self {
        let Interface { workgroup_size, .. } = program.interface;
        Self { subgroup: program.filled_lanes, workgroup: workgroup_size.iter().product() }
    }

    fn within(self, scope: Scope) -> Result<u32> {
        match (scope, self.workgroup) {
            (Scope::Subgroup, 0) => Ok(self.subgroup),
            (Scope::Workgroup, 0) => {
                Err(Error::new("a matrix that a workgroup shares needs its size: give one with --local"))
            }
            (Scope::Subgroup, all) if all > self.subgroup && !all.is_multiple_of(self.subgroup) => {
                Err(Error::new(format!(
                    "cooperative matrices need whole subgroups, but {all} invocations do not make subgroups of {}",
                    self.subgroup
                )))
            }
            (Scope::Subgroup, all) => Ok(all.min(self.subgroup)),
            (Scope::Workgroup, all) => Ok(all),
        }
    }
}

impl Tile {
    fn elements(self) -> u32 {
        self.rows * self.columns
    }

    /// The scalars that each invocation holds.
    fn share(self) -> u32 {
        self.elements().div_ceil(self.sharers)
    }

    /// The row and column of one of an invocation's scalars.
    fn position(self, scalar: u32, sharer: u32) -> [u32; 2] {
        let element = (scalar * self.sharers + sharer) % self.elements();
        [element / self.columns, element % self.columns]
    }
}

impl Lowerer<'_> {
    pub(super) fn cooperative_shape(&mut self, inst: &Inst) -> Result<ShapeId> {
        let (component, scope) = (self.shapes.of(inst.word(0)?)?, self.scope(inst, 1)?);
        let [rows, columns] = [self.literal(inst.word(2)?)?, self.literal(inst.word(3)?)?];
        if !matches!(self.shapes[component].kind, Kind::Scalar { ty, .. } if ty != Type::Bool) {
            return Err(inst.invalid("needs components that are numbers"));
        } else if !(1..=limits::MATRIX_ELEMENTS).contains(&rows.saturating_mul(columns)) {
            let most = limits::MATRIX_ELEMENTS;
            return Err(Error::new(format!(
                "a cooperative matrix is {rows} x {columns}, but must have 1 to {most} elements"
            )));
        }
        // While the sizes are still being found out, one scalar will do.
        let sharers = self.sharers.map_or(Ok(limits::MATRIX_ELEMENTS as u32), |sharers| sharers.within(scope))?;
        let tile = Tile { rows: rows as u32, columns: columns as u32, scope, sharers };
        Ok(self.shapes.sequence(Role::Cooperative(tile), component, Some(tile.share().into()), None))
    }

    pub(super) fn tile(&self, shape: ShapeId) -> Option<Tile> {
        if let Kind::Sequence { role: Role::Cooperative(tile), .. } = self.shapes[shape].kind {
            Some(tile)
        } else {
            None
        }
    }

    pub(super) fn cooperative(&mut self, inst: &Inst) -> Result<Handled> {
        let results = match inst.op {
            Spv::CooperativeMatrixLengthKHR | Spv::CooperativeMatrixLengthNV => {
                let share = self.tile_of_type(inst, inst.word(0)?)?.share();
                vec![self.b.int(self.result_component(inst)?, share.into())]
            }
            Spv::CooperativeMatrixLoadKHR | Spv::CooperativeMatrixLoadNV => self.load_matrix(inst)?,
            Spv::CooperativeMatrixStoreKHR | Spv::CooperativeMatrixStoreNV => {
                return self.store_matrix(inst).map(|()| Handled::Yes);
            }
            Spv::CooperativeMatrixMulAddKHR | Spv::CooperativeMatrixMulAddNV => self.multiply_matrices(inst)?,
            // What a matrix is used for makes no difference to who holds what.
            Spv::CooperativeMatrixConvertNV => self.matrix(inst, 0)?.own.to_vec(),
            Spv::CooperativeMatrixPerElementOpNV => self.map_matrix(inst)?,
            Spv::CooperativeMatrixTransposeNV => self.transpose_matrix(inst)?,
            Spv::CooperativeMatrixReduceNV => self.reduce_matrix(inst)?,
            _ => return self.tensor(inst),
        };
        self.define(inst, results)?;
        Ok(Handled::Yes)
    }

    fn tile_of_type(&self, inst: &Inst, ty: u32) -> Result<Tile> {
        self.tile(self.shapes.of(ty)?).ok_or_else(|| inst.invalid("needs the type of a cooperative matrix"))
    }

    fn matrix(&mut self, inst: &Inst, index: usize) -> Result<Matrix> {
        let operand = self.operand(inst.word(index)?)?;
        let tile = self.tile(operand.shape).ok_or_else(|| inst.invalid("needs a cooperative matrix"))?;
        Ok(Matrix { tile, own: operand.scalars, shape: operand.shape })
    }

    fn number(&self, number: u32) -> Value {
        self.b.int(Type::I32, number.into())
    }

    /// The number of the element that one of this invocation's scalars is, before dealing starts again.
    fn dealt(&self, tile: Tile, scalar: Value) -> Value {
        let sharer = if tile.scope == Scope::Subgroup { self.lane() } else { self.local_index() };
        self.b.add(sharer, self.b.mul(scalar, tile.sharers))
    }

    /// [`Tile::position`] for this invocation.
    fn position(&self, tile: Tile, scalar: Value) -> [Value; 2] {
        let (b, mut element) = (&self.b, self.dealt(tile, scalar));
        if !tile.elements().is_multiple_of(tile.sharers) {
            element = b.binary(S::URem, element, tile.elements());
        } else if tile.sharers.is_multiple_of(tile.columns) {
            // In this form, all of an invocation's scalars plainly share their column.
            let first = self.dealt(tile, self.number(0));
            let row = b.add(b.binary(S::UDiv, first, tile.columns), b.mul(scalar, tile.sharers / tile.columns));
            return [row, b.binary(S::URem, first, tile.columns)];
        }
        [S::UDiv, S::URem].map(|op| b.binary(op, element, tile.columns))
    }

    /// Runs `store` unless another invocation has been dealt the same element first.
    fn if_first_holder(
        &mut self,
        tile: Tile,
        scalar: Value,
        store: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let whole_rounds = u64::from(tile.elements() / tile.sharers);
        if tile.elements().is_multiple_of(tile.sharers) || self.b.bits(scalar).is_some_and(|it| it < whole_rounds) {
            return store(self);
        }
        let is_first = self.b.ult(self.dealt(tile, scalar), tile.elements());
        self.when(is_first, |this| store(this).map(|()| Vec::new())).map(drop)
    }

    /// A loop over an invocation's scalars, for what is too much code to repeat. `body` gets the number of a scalar and that
    /// scalar of each input, and gives the new one.
    fn for_each_scalar(
        &mut self,
        tile: Tile,
        inputs: &[Matrix],
        body: impl FnOnce(&mut Self, Value, &[Value]) -> Result<Option<Value>>,
    ) -> Result<Vec<Value>> {
        const STRIDE: u64 = 8;
        let private = Access::plain(Space::Private);
        let variable = matrix_variable(STRIDE * u64::from(tile.share()));
        let spill = |matrix: &Matrix| {
            let slot = self.new_slot(variable.clone());
            (0..)
                .zip(matrix.own.iter())
                .for_each(|(at, &it)| self.store_scalar(self.b.offset(slot, STRIDE * at), it, private));
            (slot, self.b.ty(matrix.own[0]))
        };
        let (spilled, results): (Vec<_>, _) = (inputs.iter().map(spill).collect(), self.new_slot(variable.clone()));
        let mut result_type = None;
        self.repeat_with([0, tile.share(), 1].map(|number| self.number(number)), &[], |this, scalar, _| {
            let load = |&(slot, ty)| this.load_scalar(this.b.advance(slot, scalar, STRIDE), ty, private);
            if let Some(result) = body(this, scalar, &spilled.iter().map(load).collect::<Vec<_>>())? {
                this.store_scalar(this.b.advance(results, scalar, STRIDE), result, private);
                result_type = Some(this.b.ty(result));
            }
            Ok(Vec::new())
        })?;
        let load = |ty, at| self.load_scalar(self.b.offset(results, STRIDE * u64::from(at)), ty, private);
        Ok(result_type.map_or(Vec::new(), |ty| (0..tile.share()).map(|at| load(ty, at)).collect()))
    }

    /// The result of an extraction or an insertion whose constant index is past an invocation's share of a matrix.
    ///
    /// The share depends on the launch, so that is no fault of the module. An access to memory reports it if it is reached.
    pub(super) fn beyond_share(&mut self, inst: &Inst) -> Result<Option<Vec<Value>>> {
        let (&[.., whole, index], is_insert) = (inst.words, inst.op == Spv::CompositeInsert) else { return Ok(None) };
        if inst.words.len() != 2 + usize::from(is_insert) {
            return Ok(None);
        }
        let whole = self.operand(whole)?;
        if self.tile(whole.shape).is_none_or(|tile| index < tile.share()) {
            return Ok(None);
        }
        let (ty, private) = (self.b.ty(whole.scalars[0]), Access::plain(Space::Private));
        let slot = self.new_slot(matrix_variable(self.shapes[whole.shape].size));
        let address = self.b.offset(slot, u64::from(index) * u64::from(ty.bytes()));
        if !is_insert {
            return Ok(Some(vec![self.load_scalar(address, ty, private)]));
        }
        self.scalar(inst, 0).map(|value| self.store_scalar(address, value, private))?;
        Ok(Some(whole.scalars.to_vec()))
    }

    /// Calls a function of the module that gives one scalar.
    fn call_back(&mut self, function: u32, args: &[Value], ty: Type) -> Result<Value> {
        self.function_id(function).map(|callee| self.emit_call(Op::Call(callee), args, &[ty])[0])
    }

    /// The address of each of this invocation's scalars. The operands from `index` on are the layout and the stride.
    fn matrix_addresses(&mut self, inst: &Inst, index: usize, tile: Tile, ty: Type) -> Result<(Vec<Value>, Access)> {
        let is_nv = matches!(inst.op, Spv::CooperativeMatrixLoadNV | Spv::CooperativeMatrixStoreNV);
        let (layout, stride) = if is_nv { (index + 1, index) } else { (index, index + 1) };
        let (pointer, layout, stride) =
            (self.pointer(inst, 0)?, self.literal(inst.word(layout)?)?, self.scalar(inst, stride)?);
        let [outer, inner] = match CooperativeMatrixLayout::from_u32(layout as u32) {
            Some(CooperativeMatrixLayout::RowMajorKHR) => [0, 1],
            Some(CooperativeMatrixLayout::ColumnMajorKHR) => [1, 0],
            _ => return Err(Error::unsupported("a layout of a cooperative matrix other than by rows or by columns")),
        };
        let flags = MemoryAccess::from_bits_truncate(inst.word(index + 2).unwrap_or(0));
        let volatile =
            pointer.access.volatile || flags.intersects(MemoryAccess::VOLATILE | MemoryAccess::MAKE_POINTER_VISIBLE);
        // The stride counts what the pointer points to, which may be wider than an element.
        let unit = pointer.pointee.map_or(ty.bytes().into(), |pointee| self.shapes[pointee].size);
        let (b, stride) = (&self.b, self.b.resize(stride, Type::I32));
        let addresses = (0..tile.share()).map(|scalar| {
            let position = self.position(tile, self.number(scalar));
            let (line, within) = (b.mul(position[outer], stride), position[inner]);
            match unit.checked_rem(ty.bytes().into()) {
                Some(0) => b.advance(
                    pointer.address,
                    b.add(b.mul(line, unit / u64::from(ty.bytes())), within),
                    ty.bytes().into(),
                ),
                _ => b.advance(b.advance(pointer.address, line, unit), within, ty.bytes().into()),
            }
        });
        Ok((addresses.collect(), Access { volatile, ..pointer.access }))
    }

    fn load_matrix(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (tile, ty) = (self.tile_of_type(inst, inst.ty)?, self.result_component(inst)?);
        let (addresses, access) = self.matrix_addresses(inst, 1, tile, ty)?;
        Ok(addresses.into_iter().map(|address| self.load_scalar(address, ty, access)).collect())
    }

    fn store_matrix(&mut self, inst: &Inst) -> Result<()> {
        let Matrix { tile, own, shape } = self.matrix(inst, 1)?;
        let (addresses, access) = self.matrix_addresses(inst, 2, tile, self.shapes.component(shape)?)?;
        for ((scalar, address), &value) in (0..).zip(addresses).zip(own.iter()) {
            self.if_first_holder(tile, self.number(scalar), |this| {
                this.store_scalar(address, value, access);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// The function takes the row, the column, the element, and the further operands or their elements.
    fn map_matrix(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (first, function, ty) = (self.matrix(inst, 0)?, inst.word(1)?, self.result_component(inst)?);
        let (tile, mut matrices, mut others) = (first.tile, vec![first], vec![None]);
        for index in 2..inst.words.len() {
            match self.matrix(inst, index) {
                Ok(matrix) if matrix.tile == tile => {
                    matrices.push(matrix);
                    others.push(None);
                }
                _ => others.push(Some(self.scalars(inst, index)?)),
            }
        }
        self.for_each_scalar(tile, &matrices, |this, scalar, elements| {
            let (mut args, mut elements) = (this.position(tile, scalar).to_vec(), elements.iter());
            for other in &others {
                match other {
                    Some(scalars) => args.extend(scalars.iter()),
                    None => args.extend(elements.next()),
                }
            }
            this.call_back(function, &args, ty).map(Some)
        })
    }
}

fn matrix_variable(size: u64) -> Variable {
    Variable { name: "(cooperative matrix)".to_owned(), size, members: Vec::new() }
}
