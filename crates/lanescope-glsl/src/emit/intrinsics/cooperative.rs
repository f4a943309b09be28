//! Cooperative matrices.

use lanescope_spirv::spec::{CooperativeMatrixOperands as Operands, MemoryAccess, Op};
use smallvec::SmallVec;

use super::Call;
use crate::emit::Emitter;
use crate::emit::coherence::Direction;
use crate::emit::module::Id;
use crate::tree::{ExprId, Intrinsic, Scalar};

impl Emitter<'_> {
    /// `coopMatLoad` or `coopMatStore`, whose arguments are a matrix, an array, an index, a stride and a layout.
    pub(super) fn cooperative_memory(&mut self, mut call: Call<'_>, intrinsic: Intrinsic, arguments: &[ExprId]) -> Id {
        let &[matrix, array, index, stride, layout] = arguments else { return Id::NONE };
        let direction = if intrinsic == Intrinsic::CooperativeMatrixLoad { Direction::Load } else { Direction::Store };
        match direction {
            Direction::Load => self.add_pointer(&mut call, matrix, &mut Vec::new()),
            Direction::Store => self.add_value(&mut call, matrix),
        }
        let mut place = self.place(array);
        let element = self.value(index);
        self.push_index(&mut place, element);
        let coherence = place.coherence.join(self.coherence(self.tree[array].ty, self.tree[array].qualifier));
        let mut access = self.access(coherence, direction);
        access.mask.set(MemoryAccess::ALIGNED, self.is_physical(&place));
        let mut tail = SmallVec::<[u32; 3]>::from_elem(access.mask.bits(), 1);
        tail.extend(self.is_physical(&place).then_some(access.alignment));
        if access.mask.intersects(MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE) {
            tail.push(self.module.uint(access.scope as u32).word());
        }
        let pointer = self.pointer_to(&mut place);
        // glslang evaluates the index a second time, with all its effects.
        if !self.repairs {
            self.evaluate(index);
        }
        self.add_value(&mut call, stride);
        self.add_value(&mut call, layout);

        let (matrix, stride, layout) = (call.operands[0], call.operands[1], call.operands[2]);
        if direction == Direction::Store {
            self.module.effect(Op::CooperativeMatrixStoreKHR, &[pointer, matrix, layout, stride], &tail);
        } else {
            let ty = self.module.pointee_of(matrix);
            let loaded = self.module.instruction(Op::CooperativeMatrixLoadKHR, ty, &[pointer, layout, stride], &tail);
            self.module.store(matrix, loaded, self.bare_access(matrix));
        }
        Id::NONE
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
        let mut mask = stated.first().and_then(|&stated| self.module.literal(stated)).unwrap_or(0);
        for (ty, signed) in matrices.iter().map(|&matrix| self.module.type_of(matrix)).chain([ty]).zip(SIGNED) {
            if self.module.scalar(self.module.part(ty, 0)).is_some_and(Scalar::is_signed) {
                mask |= signed.bits();
            }
        }
        self.module.instruction(Op::CooperativeMatrixMulAddKHR, ty, matrices, (mask != 0).then_some(mask).as_slice())
    }
}
