//! Loads and stores of cooperative matrices and vectors, and the product of matrices.

use lanescope_spirv::spec::{
    Capability, CooperativeMatrixLayout, CooperativeMatrixOperands as Operands, MemoryAccess, Op,
};

use super::{Call, ids};
use crate::emit::Emitter;
use crate::emit::coherence::Direction;
use crate::emit::module::{Id, Word};
use crate::tree::{ExprId, Intrinsic, Scalar, Type};

/// That of the memory that a cooperative vector is loaded from.
const VECTOR_ALIGNMENT: u32 = 16;

impl Emitter<'_> {
    /// The arguments start with the matrix or vector, an array, and an offset into it.
    pub(super) fn cooperative_memory(&mut self, mut call: Call<'_>, intrinsic: Intrinsic, arguments: &[ExprId]) -> Id {
        use Intrinsic::{CooperativeMatrixLoad, CooperativeTensorLoad, CooperativeTensorStore, VectorLoad};
        let is_load = matches!(intrinsic, CooperativeMatrixLoad | CooperativeTensorLoad | VectorLoad);
        if is_load {
            self.add_pointer(&mut call, arguments[0], &mut Vec::new());
        } else {
            self.add_value(&mut call, arguments[0]);
        }
        let kind = self.tree[self.tree[arguments[0]].ty];
        let is_vector = matches!(kind, Type::LongVector(_));
        let (pointer, access) = self.memory_operands(arguments[1], Some(arguments[2]).filter(|_| !is_vector), is_load);
        let rest = &arguments[if is_vector { 2 } else { 3 }..];
        for &argument in rest {
            self.add_value(&mut call, argument);
        }

        let (object, stated) = (call.operands[0], &call.operands[1..]);
        let stored = (!is_load).then_some(object);
        let (ops, before, after) = match intrinsic {
            CooperativeTensorLoad | CooperativeTensorStore => {
                self.require_matrix2(Capability::CooperativeMatrixTensorAddressingNV);
                let old = stored.unwrap_or_else(|| self.module.load(object, self.bare_access(object)));
                let ops = [Op::CooperativeMatrixStoreTensorNV, Op::CooperativeMatrixLoadTensorNV];
                (ops, vec![old, stated[0]], self.addressing_operands(&rest[1..], &stated[1..]))
            }
            _ if is_vector => (
                [Op::CooperativeVectorStoreNV, Op::CooperativeVectorLoadNV],
                [stated, stored.as_slice()].concat(),
                Vec::new(),
            ),
            _ if kind.is_nv_matrix() => (
                [Op::CooperativeMatrixStoreNV, Op::CooperativeMatrixLoadNV],
                [stored.as_slice(), stated].concat(),
                Vec::new(),
            ),
            _ => {
                self.require_layout(stated[1]);
                let before = [stored.as_slice(), &[stated[1], stated[0]]].concat();
                ([Op::CooperativeMatrixStoreKHR, Op::CooperativeMatrixLoadKHR], before, Vec::new())
            }
        };
        let words = [ids(&[pointer]), ids(&before), access, after].concat();
        if is_load {
            self.store_result(ops[1], object, &words)
        } else {
            self.module.numbered(ops[0] as u16, None, &words)
        }
    }

    /// The pointer to an array or to an element of it, and what an access says about that memory.
    fn memory_operands(&mut self, array: ExprId, index: Option<ExprId>, is_load: bool) -> (Id, Vec<Word>) {
        let mut place = self.place(array);
        if let Some(index) = index {
            let element = self.value(index);
            self.push_index(&mut place, element);
        }
        let coherence = place.coherence.join(self.coherence(self.tree[array].ty, self.tree[array].qualifier));
        let mut access = self.access(coherence, if is_load { Direction::Load } else { Direction::Store });
        access.mask.set(MemoryAccess::ALIGNED, self.is_physical(&place));
        let mut words = vec![Word::Literal(access.mask.bits())];
        words.extend(
            self.is_physical(&place).then_some(Word::Literal(index.map_or(VECTOR_ALIGNMENT, |_| access.alignment))),
        );
        if access.mask.intersects(MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE) {
            words.push(Word::Id(self.module.uint(access.scope as u32)));
        }
        let pointer = self.pointer_to(&mut place);
        // glslang evaluates the index a second time, with all its effects.
        if let Some(index) = index.filter(|_| !self.repairs && !self.module.is_full()) {
            self.evaluate(index);
        }
        (pointer, words)
    }

    /// A mask, and then a view and up to two functions that decode.
    fn addressing_operands(&mut self, arguments: &[ExprId], values: &[Id]) -> Vec<Word> {
        const DECODE_VECTOR_CAPABILITY: u32 = 5447;
        let functions =
            arguments.iter().filter(|&&argument| self.tree[self.tree[argument].ty] == Type::Function).count();
        if functions > 0 {
            self.module.require(Capability::CooperativeMatrixBlockLoadsNV);
        }
        if functions > 1 {
            self.module.extend("SPV_NV_cooperative_matrix_decode_vector");
            self.module.require_number(DECODE_VECTOR_CAPABILITY);
        }
        let mask = u32::from(functions < arguments.len()) | ((1 << functions) - 1) << 1;
        [vec![Word::Literal(mask)], ids(values)].concat()
    }

    fn require_layout(&mut self, layout: Id) {
        use CooperativeMatrixLayout::{ColumnBlockedInterleavedARM, RowBlockedInterleavedARM};
        let layout = CooperativeMatrixLayout::from_u32(self.module.low_word(layout));
        if matches!(layout, Some(RowBlockedInterleavedARM | ColumnBlockedInterleavedARM)) {
            self.module.require_from("SPV_ARM_cooperative_matrix_layouts", Capability::CooperativeMatrixLayoutsARM);
        }
    }

    pub(super) fn cooperative_multiply_add(&mut self, call: &Call<'_>) -> Id {
        const SIGNED: [Operands; 4] = [
            Operands::MATRIX_A_SIGNED_COMPONENTS_KHR,
            Operands::MATRIX_B_SIGNED_COMPONENTS_KHR,
            Operands::MATRIX_C_SIGNED_COMPONENTS_KHR,
            Operands::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
        ];
        let (matrices, stated) = call.operands.split_at(3);
        let ty = self.module.type_of(matrices[2]);
        if self.tree[call.expression.ty].is_nv_matrix() {
            return self.module.instruction(Op::CooperativeMatrixMulAddNV, ty, matrices, &[]);
        }
        let mut mask = stated.first().and_then(|&stated| self.module.literal(stated)).unwrap_or(0);
        for (ty, signed) in matrices.iter().map(|&matrix| self.module.type_of(matrix)).chain([ty]).zip(SIGNED) {
            if self.module.scalar(self.module.part(ty, 0)).is_some_and(Scalar::is_signed) {
                mask |= signed.bits();
            }
        }
        self.module.instruction(Op::CooperativeMatrixMulAddKHR, ty, matrices, (mask != 0).then_some(mask).as_slice())
    }
}
