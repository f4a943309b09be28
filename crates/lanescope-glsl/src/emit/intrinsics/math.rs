//! The built-in functions that only compute.

use lanescope_spirv::spec::{
    Capability, Decoration, GlslStd450Op as Std, MemoryAccess, Op, PackedVectorFormat, StorageClass,
};

use super::Call;
use super::table::Pair;
use crate::emit::Emitter;
use crate::emit::module::{Access, Id, MICROSCALING, Shape, Word};
use crate::emit::operators::{by_kind, instruction};
use crate::tree::{BinaryOp, Scalar, TypeId};

impl Emitter<'_> {
    pub(super) fn core_call(&mut self, call: &Call<'_>, choices: [Op; 3]) -> Id {
        let ty = self.type_of(call.expression);
        let result = self.module.operation(by_kind(call.scalar, choices), ty, &call.operands);
        self.mark_call(call, result)
    }

    pub(super) fn extended_call(&mut self, call: &mut Call<'_>, choices: [Std; 3]) -> Id {
        let ty = self.type_of(call.expression);
        let pairs: &[[usize; 2]] = match choices[0] {
            Std::FMin | Std::FMax | Std::Step => &[[0, 1]],
            Std::FClamp => &[[0, 1], [0, 2]],
            Std::SmoothStep => &[[0, 2], [1, 2]],
            Std::FMix => &[[0, 2]],
            _ => &[],
        };
        for &[first, second] in pairs {
            [call.operands[first], call.operands[second]] =
                self.match_sizes([call.operands[first], call.operands[second]], call.marks.precision);
        }
        let instruction = match by_kind(call.scalar, choices) {
            Std::FMin if self.nan_clamp => Std::NMin,
            Std::FMax if self.nan_clamp => Std::NMax,
            Std::FClamp if self.nan_clamp => Std::NClamp,
            other => other,
        };
        let result = self.module.extended(self.glsl, instruction as u32, ty, &call.operands);
        self.mark_call(call, result)
    }

    pub(super) fn operator_call(&mut self, call: &Call<'_>, op: BinaryOp) -> Id {
        let (ty, operands) = (self.type_of(call.expression), [call.operands[0], call.operands[1]]);
        if matches!(op, BinaryOp::Multiply | BinaryOp::Modulo) {
            return self.operate(op, TypeId::scalar(call.scalar), ty, operands, call.marks);
        }
        let result = self.module.operation(instruction(op, call.scalar), ty, &operands);
        self.mark(result, call.marks)
    }

    pub(super) fn product(&mut self, call: &Call<'_>, op: Op) -> Id {
        let ty = self.type_of(call.expression);
        let op = if matches!(self.module.shape_of(call.operands[0]), Shape::Scalar(_)) { Op::FMul } else { op };
        let result = self.module.operation(op, ty, &call.operands);
        if op == Op::Dot && call.scalar == Scalar::BFloat16 {
            self.module.require(Capability::BFloat16DotProductKHR);
        }
        self.mark(result, call.marks)
    }

    pub(super) fn integer_dot(&mut self, call: &mut Call<'_>, is_packed: bool) -> Id {
        let ty = self.type_of(call.expression);
        let size = self.module.part_count(self.module.type_of(call.operands[0]));
        self.module.extend("SPV_KHR_integer_dot_product");
        self.module.require(Capability::DotProduct);
        self.module.require(match (size, call.scalar.bits()) {
            _ if is_packed => Capability::DotProductInput4x8BitPacked,
            (4, 8) => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        });
        let is_second_signed = self.module.scalar(self.module.type_of(call.operands[1])).is_some_and(Scalar::is_signed);
        let choices = match (call.scalar.is_signed(), is_second_signed) {
            (true, true) => [Op::SDot, Op::SDotAccSat],
            (false, false) => [Op::UDot, Op::UDotAccSat],
            _ => [Op::SUDot, Op::SUDotAccSat],
        };
        if is_second_signed && !call.scalar.is_signed() {
            call.operands.swap(0, 1);
        }
        let format = is_packed.then_some(PackedVectorFormat::PackedVectorFormat4x8Bit as u32);
        self.module.instruction(choices[usize::from(call.operands.len() == 3)], ty, &call.operands, format.as_slice())
    }

    pub(super) fn bitcast_extract(&mut self, call: &Call<'_>) -> Id {
        const OPCODE: u16 = 4195;
        const CAPABILITY: u32 = 4232;
        let ty = self.type_of(call.expression);
        self.module.extend(MICROSCALING);
        self.module.require_number(CAPABILITY);
        let result = self.module.numbered(OPCODE, Some(ty), &[0, 1].map(|index| Word::Id(call.operands[index])));
        self.mark_call(call, result)
    }

    pub(super) fn saturate(&mut self, call: &Call<'_>) -> Id {
        let (ty, [target, value]) = (self.type_of(call.expression), [call.operands[0], call.operands[1]]);
        let from = self.module.scalar(self.module.part(self.module.type_of(value), 0)).unwrap_or(Scalar::Float);
        let op = by_kind(from, [Op::FConvert, Op::ConvertSToF, Op::ConvertUToF]);
        let result = self.module.operation(op, ty, &[value]);
        self.module.decorate(result, Decoration::SaturatedToLargestFloat8NormalConversionEXT);
        self.module.store(target, result, self.bare_access(target));
        result
    }

    pub(super) fn mix(&mut self, call: &mut Call<'_>) -> Id {
        if self.module.scalar(self.module.type_of(call.operands[2])) != Some(Scalar::Bool) {
            return self.extended_call(call, [Std::FMix; 3]);
        }
        let ty = self.type_of(call.expression);
        let [condition, otherwise] = self.match_sizes([call.operands[2], call.operands[0]], call.marks.precision);
        let result = self.module.instruction(Op::Select, ty, &[condition, call.operands[1], otherwise], &[]);
        self.mark_call(call, result)
    }

    pub(super) fn pair_call(&mut self, call: &Call<'_>, pair: Pair) -> Id {
        self.type_of(call.expression);
        let (operands, first) = (&call.operands, self.module.type_of(call.operands[0]));
        let second = if pair == Pair::Frexp { self.exponent_type(operands[1]) } else { first };
        let ty = self.module.pair_type([first, second]);
        let both = match pair {
            Pair::Carry(op) | Pair::Product(op) => self.module.operation(op, ty, &operands[..2]),
            Pair::Modf => self.module.extended(self.glsl, Std::ModfStruct as u32, ty, &operands[..1]),
            Pair::Frexp => self.module.extended(self.glsl, Std::FrexpStruct as u32, ty, &operands[..1]),
        };
        let last = operands[operands.len() - 1];
        let result = if matches!(pair, Pair::Product(_)) {
            self.store_half(both, 0, last);
            self.store_half(both, 1, operands[2]);
            both
        } else {
            self.store_half(both, 1, last);
            self.module.extract(both, &[0])
        };
        self.mark_call(call, result)
    }

    fn exponent_type(&mut self, pointer: Id) -> Id {
        let ty = self.module.pointee_of(pointer);
        let bits = self.module.scalar(ty).map_or(32, Scalar::bits);
        if bits == 16 {
            self.module.extend("SPV_AMD_gpu_shader_int16");
        }
        self.module.with_components(ty, Scalar::integer(bits, true))
    }

    fn store_half(&mut self, both: Id, index: u32, pointer: Id) {
        let half = self.module.extract(both, &[index]);
        self.module.store(pointer, half, self.bare_access(pointer));
    }

    /// glslang forgets the alignment that a store through a buffer reference needs.
    pub(super) fn bare_access(&self, pointer: Id) -> Access {
        if self.repairs && self.module.class_of(pointer) == StorageClass::PhysicalStorageBuffer {
            let alignment = self.module.scalar(self.module.pointee_of(pointer)).map_or(4, |scalar| scalar.bits() / 8);
            return Access { mask: MemoryAccess::ALIGNED, alignment, ..Access::PLAIN };
        }
        Access::PLAIN
    }

    /// As in glslang, only a function of one argument or an operator's twin is marked `NoContraction` or `NonUniform`.
    pub(super) fn mark_call(&mut self, call: &Call<'_>, result: Id) -> Id {
        if call.operands.len() == 1 { self.mark(result, call.marks) } else { self.relax(result, call.marks.precision) }
    }
}
