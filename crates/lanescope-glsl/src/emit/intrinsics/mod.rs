//! Calls of built-in functions.

mod atomic;
mod barrier;
mod cooperative;
mod generic;
mod image;
mod math;
mod rays;
mod subgroup;
mod table;
mod vendors;

use lanescope_spirv::spec::Op;
use smallvec::SmallVec;

use self::table::Family;
use super::Emitter;
use super::coherence::Coherence;
use super::marks::Marks;
use super::module::{Access, Id, Word};
use super::place::Place;
use crate::tree::{Expr, ExprId, Intrinsic, Needs, Precision, Scalar, TypeId};

/// A call whose arguments are evaluated.
struct Call<'a> {
    expression: &'a Expr,
    /// The values of the arguments, and pointers for those that are written.
    operands: SmallVec<[Id; 8]>,
    /// The type of the first argument's components.
    scalar: Scalar,
    /// Of the last argument that is written.
    coherence: Coherence,
    marks: Marks,
}

impl Emitter<'_> {
    #[inline(never)]
    pub(super) fn built_in_call(
        &mut self,
        expression: &Expr,
        intrinsic: Intrinsic,
        arguments: &[ExprId],
        precision: Precision,
    ) -> Id {
        let scalar =
            arguments.first().and_then(|&first| self.tree.scalar_of(self.tree[first].ty)).unwrap_or(Scalar::Int);
        let precision = if precision == Precision::None { expression.qualifier.precision } else { precision };
        let marks = Marks { precision, ..self.marks(expression.qualifier) };
        let mut call = Call { expression, operands: SmallVec::new(), scalar, coherence: Coherence::default(), marks };
        let family = table::family(intrinsic, arguments.len());
        let mut swizzled = Vec::new();
        match family {
            Family::Image => return self.image_call(call, intrinsic, arguments),
            Family::CooperativeMemory => return self.cooperative_memory(call, intrinsic, arguments),
            Family::RayQuery(op, needs) => return self.ray_query(call, op, needs, arguments),
            Family::Generic(Intrinsic::TensorRead) => return self.tensor_read(call, arguments),
            // glslang's tree has nodes of several kinds for calls, and each moves the line at other times.
            Family::Operator(_) | Family::Product(_) | Family::Expect => {
                call.operands.extend(arguments.iter().map(|&argument| self.value(argument)));
                self.locate(expression.at);
            }
            _ if arguments.len() == 1 && family != Family::Printf => {
                self.locate(expression.at);
                call.operands.push(self.value(arguments[0]));
            }
            _ => {
                for (position, &argument) in arguments.iter().enumerate() {
                    if table::written_arguments(intrinsic).contains(&position) {
                        self.add_pointer(&mut call, argument, &mut swizzled);
                    } else {
                        self.add_value(&mut call, argument);
                    }
                }
                self.locate(expression.at);
            }
        }
        let result = self.apply(&mut call, family);
        for (mut place, temporary) in swizzled {
            let value = self.module.load(temporary, Access::PLAIN);
            self.store_with(&mut place, value, Access::PLAIN);
        }
        result
    }

    fn apply(&mut self, call: &mut Call<'_>, family: Family) -> Id {
        match family {
            Family::Core(op) => self.core_call(call, op),
            Family::Extended(choices) => self.extended_call(call, choices),
            Family::Operator(op) => self.operator_call(call, op),
            Family::Product(op) => self.product(call, op),
            Family::IntegerDot { is_packed } => self.integer_dot(call, is_packed),
            Family::Mix => self.mix(call),
            Family::BitcastExtract => self.bitcast_extract(call),
            Family::Saturate => self.saturate(call),
            Family::Pair(pair) => self.pair_call(call, pair),
            Family::Barrier(barrier) => self.barrier(call, barrier),
            Family::Atomic(op) => {
                self.type_of(call.expression);
                self.atomic(call, op)
            }
            Family::Vote(op) => self.vote(call, op),
            Family::Subgroup(intrinsic) => self.subgroup(call, intrinsic),
            Family::CooperativeMulAdd => self.cooperative_multiply_add(call),
            Family::Printf => self.printf(call),
            Family::Generic(intrinsic) => self.generic_call(call, intrinsic),
            Family::Expect => self.expect(call),
            Family::Vendor(intrinsic) => self.vendor_call(call, intrinsic),
            Family::Image | Family::CooperativeMemory | Family::RayQuery(..) => {
                unreachable!("these evaluate their own arguments")
            }
        }
    }

    fn add_value(&mut self, call: &mut Call<'_>, argument: ExprId) {
        let mut place = self.place(argument);
        self.locate(call.expression.at);
        call.operands.push(self.load(&mut place, &self.tree[argument]));
    }

    /// No pointer can stand for a swizzle, so that is written through a variable.
    fn add_pointer(&mut self, call: &mut Call<'_>, argument: ExprId, swizzled: &mut Vec<(Place, Id)>) {
        let mut place = self.place(argument);
        call.coherence = place.coherence.join(self.coherence(self.tree[argument].ty, self.tree[argument].qualifier));
        if place.is_addressable() {
            call.operands.push(self.pointer_to(&mut place));
        } else {
            let ty = self.stored_type(&place);
            let temporary = self.module.temporary(ty, Some("swizzleTemp"), None);
            call.operands.push(temporary);
            swizzled.push((place, temporary));
        }
    }

    fn require_all(&mut self, &Needs(extension, capabilities): &Needs) {
        for &capability in capabilities {
            self.module.require_from(extension, capability);
        }
    }

    /// An instruction on the operands, with a result unless the call has none.
    fn plain_call(&mut self, call: &Call<'_>, op: Op) -> Id {
        if call.expression.ty == TypeId::VOID {
            self.module.effect(op, &call.operands, &[]);
            return Id::NONE;
        }
        self.core_call(call, [op; 3])
    }

    /// Stores the result of an instruction to the argument that stands for it.
    fn store_result(&mut self, op: Op, target: Id, operands: &[Word]) -> Id {
        let result = self.module.numbered(op as u16, Some(self.module.pointee_of(target)), operands);
        self.module.store(target, result, self.bare_access(target));
        Id::NONE
    }

    fn printf(&mut self, call: &Call<'_>) -> Id {
        const DEBUG_PRINTF: u32 = 1;
        let set = self.module.import("NonSemantic.DebugPrintf");
        self.module.extend("SPV_KHR_non_semantic_info");
        let void = self.module.void_type();
        self.module.extended(set, DEBUG_PRINTF, void, &call.operands)
    }
}

fn ids(ids: &[Id]) -> Vec<Word> {
    ids.iter().copied().map(Word::Id).collect()
}
