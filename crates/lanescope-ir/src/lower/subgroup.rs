//! Operations across the lanes of a subgroup.

use lanescope_spirv::spec::{GroupOperation, Op as Spv};

use super::index::Inst;
use super::{Handled, Lowerer, Result};
use crate::op::{Scope, Shuffle, Span};
use crate::probe::Operation;
use crate::scalar::ScalarOp as S;
use crate::{Error, Op, Type, Value};

/// The instructions whose operands are a scope, a group operation and a value, with the operation that they repeat.
#[rustfmt::skip]
fn combining(op: Spv) -> Option<S> {
    Some(match op {
        Spv::GroupNonUniformIAdd | Spv::GroupIAdd | Spv::GroupIAddNonUniformAMD => S::Add,
        Spv::GroupNonUniformFAdd | Spv::GroupFAdd | Spv::GroupFAddNonUniformAMD => S::FAdd,
        Spv::GroupNonUniformSMin | Spv::GroupSMin | Spv::GroupSMinNonUniformAMD => S::SMin,
        Spv::GroupNonUniformUMin | Spv::GroupUMin | Spv::GroupUMinNonUniformAMD => S::UMin,
        Spv::GroupNonUniformFMin | Spv::GroupFMin | Spv::GroupFMinNonUniformAMD => S::FMin,
        Spv::GroupNonUniformSMax | Spv::GroupSMax | Spv::GroupSMaxNonUniformAMD => S::SMax,
        Spv::GroupNonUniformUMax | Spv::GroupUMax | Spv::GroupUMaxNonUniformAMD => S::UMax,
        Spv::GroupNonUniformFMax | Spv::GroupFMax | Spv::GroupFMaxNonUniformAMD => S::FMax,
        Spv::GroupNonUniformIMul | Spv::GroupIMulKHR => S::Mul,
        Spv::GroupNonUniformFMul | Spv::GroupFMulKHR => S::FMul,
        Spv::GroupNonUniformBitwiseAnd | Spv::GroupNonUniformLogicalAnd | Spv::GroupBitwiseAndKHR | Spv::GroupLogicalAndKHR => S::And,
        Spv::GroupNonUniformBitwiseOr  | Spv::GroupNonUniformLogicalOr  | Spv::GroupBitwiseOrKHR  | Spv::GroupLogicalOrKHR  => S::Or,
        Spv::GroupNonUniformBitwiseXor | Spv::GroupNonUniformLogicalXor | Spv::GroupBitwiseXorKHR | Spv::GroupLogicalXorKHR => S::Xor,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn subgroup(&mut self, inst: &Inst) -> Result<Handled> {
        let is_group = inst.name.starts_with("OpGroup");
        if !is_group && !inst.name.starts_with("OpSubgroup") {
            return Ok(Handled::No);
        }
        // The older extensions and the quad votes take no scope.
        let has_scope = is_group
            && !matches!(
                inst.op,
                Spv::GroupNonUniformQuadAllKHR | Spv::GroupNonUniformQuadAnyKHR | Spv::GroupNonUniformPartitionEXT
            );
        let (scope, inst) = if has_scope { (self.scope(inst, 0)?, &inst.from(1)) } else { (Scope::Subgroup, inst) };
        let results = match (inst.op, combining(inst.op)) {
            (_, Some(op)) if let Some(span) = self.partitioned_span(inst) => {
                let size = self.b.int(Type::I32, self.program.interface.subgroup_size.into());
                let partition = self.ballot_below(inst, 2, size)?;
                self.among_equals(&partition, |this| this.combine_all(&inst.from(1), Scope::Subgroup, op, span))?
            }
            (Spv::GroupNonUniformPartitionEXT, _) => self.partition(inst)?,
            (_, Some(op)) => {
                let span = self.span(inst, scope)?;
                self.combine_all(&inst.from(1), scope, op, span)?
            }
            (Spv::GroupAll | Spv::GroupNonUniformAll | Spv::SubgroupAllKHR, _) => {
                self.combine_all(inst, scope, S::And, self.whole())?
            }
            (Spv::GroupAny | Spv::GroupNonUniformAny | Spv::SubgroupAnyKHR, _) => {
                self.combine_all(inst, scope, S::Or, self.whole())?
            }
            (Spv::GroupAsyncCopy, _) => self.async_copy(inst, scope)?,
            (Spv::GroupWaitEvents, _) => {
                self.b.emit(Op::Barrier(scope), Type::Void, &[]);
                return Ok(Handled::Yes);
            }
            (Spv::GroupBroadcast, _) if scope == Scope::Workgroup => self.workgroup_broadcast(inst)?,
            _ if scope == Scope::Workgroup => {
                return Err(Error::unsupported(format!("{} with Workgroup scope", inst.name)));
            }
            (Spv::SubgroupBlockWriteINTEL, _) => return self.block_write(inst).map(|()| Handled::Yes),
            _ => match self.vote(inst).transpose().or_else(|| self.exchange(inst).transpose()) {
                Some(results) => results?,
                None => return Ok(Handled::No),
            },
        };
        self.define(inst, results)?;
        Ok(Handled::Yes)
    }

    pub(super) fn whole(&self) -> Span {
        Span::Cluster(self.program.interface.subgroup_size as u8)
    }

    fn span(&mut self, inst: &Inst, scope: Scope) -> Result<Span> {
        Ok(match GroupOperation::from_u32(inst.word(0)?) {
            Some(GroupOperation::Reduce) => self.whole(),
            Some(GroupOperation::InclusiveScan) => Span::Inclusive,
            Some(GroupOperation::ExclusiveScan) => Span::Exclusive,
            Some(GroupOperation::ClusteredReduce) if scope == Scope::Subgroup => {
                Span::Cluster(self.cluster_size(inst, 2)? as u8)
            }
            _ => return Err(Error::unsupported(format!("this group operation of {}", inst.name))),
        })
    }

    fn cluster_size(&mut self, inst: &Inst, index: usize) -> Result<u32> {
        let size = self.literal(inst.word(index)?)?;
        if !size.is_power_of_two() {
            return Err(inst.invalid("has a cluster size that is no power of two"));
        }
        Ok(size.min(self.program.interface.subgroup_size.into()) as u32)
    }

    /// Applies an operation that moves numbers between lanes. A boolean makes the trip as a number.
    pub(super) fn as_number(&self, value: Value, operation: impl FnOnce(Value) -> Value) -> Value {
        if self.b.ty(value) == Type::Bool {
            self.b.ne(operation(self.b.resize(value, Type::I32)), 0)
        } else {
            operation(value)
        }
    }

    fn combine_all(&mut self, inst: &Inst, scope: Scope, op: S, span: Span) -> Result<Vec<Value>> {
        let values = self.scalars(inst, 0)?;
        let combine = |&value| {
            let result = self.combine_over(scope, op, span, value)?;
            if self.watch.not_finite && matches!(op, S::FAdd | S::FMul) {
                // As bits, a NaN is larger than an infinity, and that than any number. So this stands for all lanes.
                let size = self.b.as_int(self.b.unary(S::FAbs, value));
                let worst = self.combine_over(scope, S::UMax, span, size)?;
                let what = if op == S::FAdd { "a sum over lanes" } else { "a product over lanes" };
                let worst = self.b.bitcast(worst, self.b.ty(value));
                self.probe_results(Operation::Opaque(what.to_owned()), &[result], &[worst], true);
            }
            Ok(result)
        };
        values.iter().map(combine).collect()
    }

    pub(super) fn combine_over(&mut self, scope: Scope, op: S, span: Span, value: Value) -> Result<Value> {
        if scope == Scope::Subgroup {
            Ok(self.combine(op, span, value))
        } else {
            self.workgroup_combine(op, span, value)
        }
    }

    pub(super) fn combine(&self, op: S, span: Span, value: Value) -> Value {
        self.as_number(value, |value| {
            self.b.emit(Op::Combine(op, span), self.b.ty(value), &[value, self.identity(op, value)])
        })
    }

    /// The value that changes nothing, in the type of `like`.
    pub(super) fn identity(&self, op: S, like: Value) -> Value {
        let (b, ty) = (&self.b, self.b.ty(like));
        match op {
            S::Mul => b.int(ty, 1),
            S::And | S::UMin => b.int(ty, ty.ones()),
            S::SMin => b.int(ty, ty.ones() >> 1),
            S::SMax => b.int(ty, ty.sign_bit()),
            S::FMul => b.float(ty, 1.0),
            S::FMin => b.float(ty, f64::INFINITY),
            S::FMax => b.float(ty, f64::NEG_INFINITY),
            _ => b.int(ty, 0),
        }
    }

    pub(super) fn first(&self, value: Value) -> Value {
        self.as_number(value, |value| self.b.emit(Op::First, self.b.ty(value), &[value]))
    }

    /// Whether the lowest active lane has the same values.
    pub(super) fn equals_first(&self, values: &[Value]) -> Value {
        let b = &self.b;
        let same = |value| match b.ty(value) {
            Type::Bool => b.not(b.xor(value, self.first(value))),
            ty => b.binary(if ty.is_float() { S::FEq } else { S::Eq }, value, self.first(value)),
        };
        values.iter().fold(b.int(Type::Bool, 1), |all, &value| b.and(all, same(value)))
    }

    pub(super) fn elect(&self) -> Value {
        let lane = self.lane();
        self.b.eq(lane, self.first(lane))
    }

    pub(super) fn shuffle(&self, kind: Shuffle, value: Value, operand: Value) -> Value {
        self.as_number(value, |value| self.b.emit(Op::Shuffle(kind), self.b.ty(value), &[value, operand]))
    }

    fn vote(&mut self, inst: &Inst) -> Result<Option<Vec<Value>>> {
        let size = self.program.interface.subgroup_size;
        let quad = Span::Cluster(size.min(4) as u8);
        Ok(Some(vec![match inst.op {
            Spv::GroupNonUniformElect => self.elect(),
            Spv::GroupNonUniformQuadAllKHR => self.scalar(inst, 0).map(|holds| self.combine(S::And, quad, holds))?,
            Spv::GroupNonUniformQuadAnyKHR => self.scalar(inst, 0).map(|holds| self.combine(S::Or, quad, holds))?,
            Spv::GroupNonUniformAllEqual | Spv::SubgroupAllEqualKHR => {
                self.scalars(inst, 0).map(|values| self.combine(S::And, self.whole(), self.equals_first(&values)))?
            }
            Spv::GroupNonUniformBallot | Spv::SubgroupBallotKHR => {
                let words = self.scalar(inst, 0).map(|holds| self.ballot(holds))?;
                return Ok(Some(words));
            }
            Spv::GroupNonUniformInverseBallot | Spv::GroupNonUniformBallotBitExtract => {
                let words = self.vector::<4>(inst, 0)?;
                let lane = if inst.op == Spv::GroupNonUniformInverseBallot {
                    self.lane()
                } else {
                    self.lane_operand(inst, 1)?
                };
                self.b.ne(self.b.and(self.b.lshr(self.pick(&words, self.b.lshr(lane, 5)), lane), 1), 0)
            }
            Spv::GroupNonUniformBallotBitCount => {
                let end = match self.span(inst, Scope::Subgroup)? {
                    Span::Cluster(_) => self.b.int(Type::I32, size.into()),
                    Span::Inclusive => self.b.add(self.lane(), 1),
                    Span::Exclusive => self.lane(),
                };
                let (words, b) = (self.ballot_below(inst, 1, end)?, &self.b);
                let count =
                    words.into_iter().fold(b.int(Type::I32, 0), |count, word| b.add(count, b.unary(S::PopCount, word)));
                b.resize(count, self.result_component(inst)?)
            }
            Spv::GroupNonUniformBallotFindLSB | Spv::GroupNonUniformBallotFindMSB => {
                let (words, b) = (self.ballot_below(inst, 0, self.b.int(Type::I32, size.into()))?, &self.b);
                let (starts, none) = ([0, 32, 64, 96].into_iter().zip(words), b.like(words[0], -1));
                let lowest = |later, (start, word)| {
                    b.select(b.ne(word, 0), b.add(b.unary(S::TrailingZeros, word), start), later)
                };
                let highest = |earlier, (start, word)| {
                    b.select(b.ne(word, 0), b.xor(b.unary(S::LeadingZeros, word), start + 31), earlier)
                };
                let found = if inst.op == Spv::GroupNonUniformBallotFindLSB {
                    starts.rev().fold(none, lowest)
                } else {
                    starts.fold(none, highest)
                };
                b.resize(found, self.result_component(inst)?)
            }
            _ => return Ok(None),
        }]))
    }

    pub(super) fn ballot(&self, holds: Value) -> Vec<Value> {
        let has_lanes = |word: u8| u32::from(word) * 32 < self.program.interface.subgroup_size;
        let word = |word| {
            if has_lanes(word) {
                self.b.emit(Op::Ballot { word }, Type::I32, &[holds])
            } else {
                self.b.int(Type::I32, 0)
            }
        };
        (0..4).map(word).collect()
    }

    fn ballot_below(&mut self, inst: &Inst, index: usize, end: Value) -> Result<[Value; 4]> {
        let (words, below) = (self.vector::<4>(inst, index)?, self.lanes_below(end));
        Ok(std::array::from_fn(|word| self.b.and(words[word], below[word])))
    }

    fn lane_operand(&mut self, inst: &Inst, index: usize) -> Result<Value> {
        self.scalar(inst, index).map(|lane| self.b.resize(lane, Type::I32))
    }

    /// Broadcasts, shuffles and their kin.
    fn exchange(&mut self, inst: &Inst) -> Result<Option<Vec<Value>>> {
        let (kind, operand) = match inst.op {
            Spv::GroupNonUniformBroadcastFirst | Spv::SubgroupFirstInvocationKHR => {
                return Ok(Some(self.scalars(inst, 0)?.iter().map(|&value| self.first(value)).collect()));
            }
            Spv::SubgroupShuffleDownINTEL | Spv::SubgroupShuffleUpINTEL => return self.shuffle_of_two(inst).map(Some),
            Spv::SubgroupBlockReadINTEL => return self.block_read(inst).map(Some),
            Spv::GroupNonUniformBroadcast
            | Spv::GroupNonUniformShuffle
            | Spv::GroupBroadcast
            | Spv::SubgroupReadInvocationKHR
            | Spv::SubgroupShuffleINTEL => (Shuffle::Index, self.lane_operand(inst, 1)?),
            Spv::GroupNonUniformShuffleXor | Spv::SubgroupShuffleXorINTEL => {
                (Shuffle::Xor, self.lane_operand(inst, 1)?)
            }
            Spv::GroupNonUniformShuffleUp => (Shuffle::Up, self.lane_operand(inst, 1)?),
            Spv::GroupNonUniformShuffleDown => (Shuffle::Down, self.lane_operand(inst, 1)?),
            Spv::GroupNonUniformQuadSwap => {
                (Shuffle::Xor, self.lane_operand(inst, 1).map(|direction| self.b.add(direction, 1))?)
            }
            Spv::GroupNonUniformQuadBroadcast => {
                (Shuffle::Index, self.lane_operand(inst, 1).map(|index| self.in_cluster(index, 4))?)
            }
            Spv::GroupNonUniformRotateKHR => {
                let cluster = if inst.words.len() > 2 {
                    self.cluster_size(inst, 2)?
                } else {
                    self.program.interface.subgroup_size
                };
                (
                    Shuffle::Index,
                    self.lane_operand(inst, 1).map(|delta| self.in_cluster(self.b.add(self.lane(), delta), cluster))?,
                )
            }
            _ => return Ok(None),
        };
        Ok(Some(self.scalars(inst, 0)?.iter().map(|&value| self.shuffle(kind, value, operand)).collect()))
    }

    /// The lane at `index`, wrapping around, in this lane's cluster.
    fn in_cluster(&self, index: Value, cluster: u32) -> Value {
        self.b.or(self.b.and(self.lane(), !(cluster - 1)), self.b.and(index, cluster - 1))
    }

    /// Intel's relative shuffles run over two values laid end to end.
    fn shuffle_of_two(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let ([low, high], delta, b) = (self.vectors(inst)?, self.lane_operand(inst, 2)?, &self.b);
        let size = self.program.interface.subgroup_size;
        let place = if inst.op == Spv::SubgroupShuffleDownINTEL {
            b.add(self.lane(), delta)
        } else {
            b.sub(b.add(self.lane(), size), delta)
        };
        let from = |value| self.shuffle(Shuffle::Index, value, b.and(place, size - 1));
        Ok(low
            .iter()
            .zip(high.iter())
            .map(|(&low, &high)| b.select(b.ult(place, size), from(low), from(high)))
            .collect())
    }

    /// Where this lane's share of a block lies: the components are a subgroup's width apart.
    fn block_address(&self, start: Value, ty: Type, component: usize) -> Value {
        let index = self.b.add(self.lane(), component as u32 * self.program.interface.subgroup_size);
        self.b.advance(start, index, ty.bytes().into())
    }

    fn block_read(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (block, ty) = (self.pointer(inst, 0)?, self.result_component(inst)?);
        let load = |component| self.load_scalar(self.block_address(block.address, ty, component), ty, block.access);
        Ok((0..self.result_length(inst)?).map(load).collect())
    }

    fn block_write(&mut self, inst: &Inst) -> Result<()> {
        let block = self.pointer(inst, 0)?;
        for (component, &value) in self.scalars(inst, 1)?.iter().enumerate() {
            self.store_scalar(self.block_address(block.address, self.b.ty(value), component), value, block.access);
        }
        Ok(())
    }
}
