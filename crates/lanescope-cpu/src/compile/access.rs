//! Loads, stores and atomics: how much of an address an access computes itself, and which step does it.

use lanescope_ir::op::{AtomicOp, Space};
use lanescope_ir::passes::LaunchSize;
use lanescope_ir::scalar::ScalarOp;
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, GlobalId, Op, Type, Value};

use super::emit::{Emitter, Target};
use super::survey::global_of;
use crate::check::steps::CheckAccess;
use crate::code::{IndexKind, Inst, Pattern, Reach, Work};
use crate::record::steps::{AfterStore, BeforeAccess};
use crate::steps::atomic::{Atomic, AtomicWords};
use crate::steps::by_width;
use crate::steps::memory::{Load, LoadUniform, Narrow, NoIndex, Pointers, Store, Wide};
use crate::steps::tally::Tally;
use crate::vector::{Handler, Reg};

/// See [`crate::steps::address`].
pub(super) struct Address {
    base: Value,
    index: Option<Value>,
    bias: Option<Value>,
    kind: IndexKind,
    scale: u32,
    displacement: i32,
}

impl Address {
    pub(super) fn of(function: &Function, uniformity: &Uniformity, pointer: Value) -> Self {
        let mut address =
            Self { base: pointer, index: None, bias: None, kind: IndexKind::None, scale: 0, displacement: 0 };
        if let Some(&[base, index, scale]) = function.made_by(ScalarOp::Advance, pointer)
            && let Some(bytes) = function.distance(index, scale).and_then(|bytes| i32::try_from(bytes).ok())
        {
            (address.base, address.displacement) = (base, bytes);
        }
        let Some(&[base, mut index, scale]) = function.made_by(ScalarOp::Advance, address.base) else { return address };
        let scale = function.bits(scale).and_then(|scale| u32::try_from(scale).ok()).filter(|&scale| scale > 0);
        let Some(scale) = scale.filter(|_| uniformity.varies(index) && !uniformity.varies(base)) else {
            return address;
        };
        address.kind = if function.ty(index) == Type::I32 { IndexKind::Signed } else { IndexKind::Wide };
        if let Some(&[narrow]) = function.made_by(ScalarOp::UConvert, index)
            && (function.ty(narrow), function.ty(index)) == (Type::I32, Type::I64)
        {
            (index, address.kind) = (narrow, IndexKind::Unsigned);
        }
        if let Some(&[a, b]) = function.made_by(ScalarOp::Add, index)
            && uniformity.varies(a) != uniformity.varies(b)
        {
            (index, address.bias) = if uniformity.varies(a) { (a, Some(b)) } else { (b, Some(a)) };
        }
        Self { base, index: Some(index), scale, ..address }
    }

    pub(super) fn values(&self) -> impl Iterator<Item = Value> + use<> {
        [Some(self.base), self.index, self.bias].into_iter().flatten()
    }
}

/// Expands `$body` with `$I` as the type that reads an index of this kind. A base may be given, if it can vary.
#[rustfmt::skip]
macro_rules! by_index {
    ($base:expr, $kind:expr, $I:ident => $body:expr) => {
        if $base.is_uniform() { by_index!($kind, $I => $body) } else { type $I = Pointers; $body }
    };
    ($kind:expr, $I:ident => $body:expr) => {
        match $kind {
            IndexKind::None => { type $I = NoIndex; $body }
            IndexKind::Signed | IndexKind::Unsigned => { type $I = Narrow; $body }
            IndexKind::Wide => { type $I = Wide; $body }
        }
    };
}

impl Emitter<'_> {
    /// `taint` is the instruction that takes a load's taint.
    pub(super) fn access(&mut self, value: Value, taint: Option<Value>) {
        let (function, isa) = (self.function, self.target.isa);
        let node = &function.nodes[value];
        let address = Address::of(function, self.uniformity, node.args[0]);
        let data = node.args.get(1).copied();
        let ty = data.map_or(node.ty, |data| function.ty(data));
        let [base, index, bias, data] =
            [Some(address.base), address.index, address.bias, data].map(|arg| self.optional(arg));
        let result = self.optional(Some(value).filter(|_| node.ty != Type::Void));
        let handler = by_width!(ty.bits(), T => match node.op {
            Op::Load(_) if result.is_uniform() => Handler::scalar::<LoadUniform<T>>(),
            Op::Load(_) if base.is_uniform() => by_index!(address.kind, I => isa.handler::<Load<T, I>>()),
            Op::Load(_) => isa.rare_handler::<Load<T, Pointers>>(),
            Op::Store(_) if base.is_uniform() => by_index!(address.kind, I => isa.handler::<Store<T, I>>()),
            Op::Store(_) => isa.rare_handler::<Store<T, Pointers>>(),
            _ if self.is_tally(value) => by_index!(base, address.kind, I => isa.rare_handler::<Tally<I>>()),
            _ if ty.bits() == 32 && base.is_uniform() => by_index!(address.kind, I => isa.rare_handler::<AtomicWords<I>>()),
            _ => Handler::scalar::<Atomic<T>>(),
        });
        let immediates = [address.scale, address.displacement as u32];
        let inst = Inst {
            handler,
            result,
            args: [base, index, bias, data],
            immediates,
            index: address.kind,
            site: self.site,
            steps: 1,
        };
        if let Op::Atomic(AtomicOp::CompareExchange, ..) = node.op {
            self.copy(ty, result, self.reg(node.args[2]));
        }
        let is_checked = self.target.check && self.needs_checking(value);
        if is_checked {
            if self.target.records && node.op.space() != Some(Space::Private) {
                self.code
                    .insts
                    .push(Inst { handler: by_width!(ty.bits(), T => Handler::scalar::<BeforeAccess<T>>()), ..inst });
            }
            let stored_taint = self.optional(node.args.get(2).copied().filter(|_| matches!(node.op, Op::Store(_))));
            let handler =
                by_width!(ty.bits(), T => by_index!(base, address.kind, I => isa.rare_handler::<CheckAccess<T, I>>()));
            self.code.insts.push(Inst {
                handler,
                result: self.optional(taint),
                args: [base, index, bias, stored_taint],
                ..inst
            });
        }
        self.code.insts.push(inst);
        if let Some(space) = node.op.space().filter(|_| base.is_uniform() && !is_checked) {
            let pattern = address.index.map_or(Pattern::Equal, |index| self.patterns.of(index));
            let reach = Reach { global: self.global_of(value), is_shared: space == Space::Shared, pattern };
            match node.op {
                _ if space == Space::Private => {}
                Op::Load(_) => self.describe_value(Work::Load(ty, reach), value),
                Op::Store(_) if address.index.is_some() => self.describe_value(Work::Store(ty, reach), value),
                _ => {}
            }
        }
        if self.target.records && matches!(node.op, Op::Store(_)) {
            self.code
                .insts
                .push(Inst { handler: by_width!(ty.bits(), T => Handler::scalar::<AfterStore<T>>()), ..inst });
        }
    }

    /// Reads of a buffer that nothing writes cannot race.
    fn needs_checking(&self, value: Value) -> bool {
        let node = &self.function.nodes[value];
        !matches!(node.op, Op::Load(access) if access.space == Space::Device
            && (access.invariant || self.global_of(value).is_some_and(|global| !self.target.survey.may_write(global))))
    }

    /// Each machine keeps its own tallies, so those of one workgroup are in order only if it has one machine.
    fn is_tally(&self, atomic: Value) -> bool {
        let Target { check, records, size, survey, geometry, .. } = self.target;
        let is_apt = !check && !records && size == LaunchSize::Large && geometry.machines == 1;
        is_apt && self.global_of(atomic).is_some_and(|global| survey.only_tallies(global))
    }

    fn global_of(&self, access: Value) -> Option<GlobalId> {
        global_of(self.function, self.derivations.of(self.function.nodes[access].args[0]).root)
    }

    fn optional(&self, value: Option<Value>) -> Reg {
        value.map_or(Reg::ZERO, |value| self.reg(value))
    }
}
