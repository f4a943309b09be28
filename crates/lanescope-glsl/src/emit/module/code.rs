//! Instructions that compute.

use lanescope_spirv::spec::{GroupOperation, Op};
use rustc_hash::FxHashMap;

use super::{Builder, Id, Kind, first_word, write};

/// An `OpSampledImage` must be in the block of its use. Where it is not, it is repeated, with an id that glslang takes
/// only when the module is complete.
#[derive(Default)]
pub(super) struct Samplers {
    operands: FxHashMap<Id, [Id; 2]>,
    repeats: Vec<Repeat>,
}

/// Offsets in the code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Repeat {
    is_outside_entry: bool,
    result: usize,
    operand: usize,
}

/// An operand of an instruction that mixes both kinds.
#[derive(Clone, Copy)]
pub(in crate::emit) enum Word {
    Id(Id),
    Literal(u32),
}

impl Word {
    pub(in crate::emit) fn bits(self) -> u32 {
        match self {
            Self::Id(id) => id.0,
            Self::Literal(bits) => bits,
        }
    }
}

impl Builder {
    /// An instruction by its number, with a result if it has a type.
    pub(in crate::emit) fn numbered(&mut self, opcode: u16, ty: Option<Id>, operands: &[Word]) -> Id {
        let (id, start) = (ty.map_or(Id::NONE, |ty| self.define_result(ty)), ty.map_or(0, |_| 2));
        let ty = ty.unwrap_or_default();
        self.write_line();
        if self.features.has_narrow_types {
            let ids = operands.iter().filter_map(|&word| if let Word::Id(id) = word { Some(id) } else { None });
            let ids: Vec<Id> = ids.collect();
            let op = Op::from_u32(opcode.into()).filter(|_| !ids.is_empty()).unwrap_or(Op::Nop);
            self.note_narrow_types(op, ty, &ids);
        }
        let length = 1 + start + operands.len();
        self.check_length(length);
        let head = [(length as u32) << 16 | u32::from(opcode), ty.0, id.0];
        self.flow.code.words.extend(head[..=start].iter().copied().chain(operands.iter().map(|word| word.bits())));
        id
    }

    /// An instruction with a result, or while specializing an `OpSpecConstantOp`.
    #[inline(always)]
    pub(in crate::emit) fn operation(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        match *operands {
            [left, right] if !self.is_specializing => {
                let id = self.define_result(ty);
                self.add_short(op, ty, [ty, id, left, right], 2);
                id
            }
            _ => self.operation_with(op, ty, operands, &[]),
        }
    }

    #[inline]
    pub(in crate::emit) fn operation_with(&mut self, op: Op, ty: Id, operands: &[Id], literals: &[u32]) -> Id {
        if self.is_specializing {
            self.specialized_operation(op, ty, operands, literals)
        } else {
            self.instruction(op, ty, operands, literals)
        }
    }

    /// An instruction with a result, which is never a constant.
    #[inline]
    pub(in crate::emit) fn instruction(&mut self, op: Op, ty: Id, operands: &[Id], tail: &[u32]) -> Id {
        let id = self.define_result(ty);
        self.add_instruction(op, ty, &[ty.0, id.0], operands, tail);
        id
    }

    /// An instruction without a result.
    #[inline]
    pub(in crate::emit) fn effect(&mut self, op: Op, operands: &[Id], tail: &[u32]) {
        self.add_instruction(op, Id::NONE, &[], operands, tail);
    }

    pub(in crate::emit) fn extended(&mut self, set: Id, number: u32, ty: Id, operands: &[Id]) -> Id {
        let id = self.define_result(ty);
        self.add_instruction(Op::ExtInst, ty, &[ty.0, id.0, set.0, number], operands, &[]);
        id
    }

    pub(in crate::emit) fn call(&mut self, function: Id, ty: Id, arguments: &[Id]) -> Id {
        let id = self.define_result(ty);
        self.add_instruction(Op::FunctionCall, ty, &[ty.0, id.0, function.0], arguments, &[]);
        id
    }

    pub(in crate::emit) fn group_instruction(
        &mut self,
        op: Op,
        ty: Id,
        scope: Id,
        group: GroupOperation,
        operands: &[Id],
    ) -> Id {
        let id = self.define_result(ty);
        self.add_instruction(op, ty, &[ty.0, id.0, scope.0, group as u32], operands, &[]);
        id
    }

    /// It stands first in its block, before any line.
    pub(in crate::emit) fn phi(&mut self, ty: Id, [first, second]: [(Id, Id); 2]) -> Id {
        let id = self.define_result(ty);
        write(&mut self.flow.code.words, Op::Phi, &[ty, id, first.0, first.1, second.0, second.1].map(Id::word));
        id
    }

    pub(in crate::emit) fn extract(&mut self, composite: Id, indices: &[u32]) -> Id {
        let ty = indices.iter().fold(self.type_of(composite), |ty, &index| self.part(ty, index));
        self.operation_with(Op::CompositeExtract, ty, &[composite], indices)
    }

    pub(in crate::emit) fn construct(&mut self, ty: Id, parts: &[Id]) -> Id {
        // One expression can make many long vectors.
        if parts.len() > 4 && self.is_full() {
            self.define_result(ty)
        } else if !self.is_specializing {
            match self.replicated(ty, parts) {
                Some(only) => self.instruction(Op::CompositeConstructReplicateEXT, ty, only, &[]),
                None => self.instruction(Op::CompositeConstruct, ty, parts, &[]),
            }
        } else if parts.iter().any(|&part| self.is_specialized(part)) {
            self.specialized_composite(ty, parts)
        } else {
            self.composite_constant(ty, parts)
        }
    }

    /// A vector of the same form as the type `like`, each of whose components is the scalar.
    pub(in crate::emit) fn spread(&mut self, scalar: Id, like: Id) -> Id {
        let Some(component) = self.scalar(self.type_of(scalar)) else { return scalar };
        let ty = self.with_components(like, component);
        self.construct(ty, &self.copies(scalar, ty))
    }

    /// A vector of at least two components of another.
    pub(in crate::emit) fn shuffle(&mut self, vector: Id, components: &[u8]) -> Id {
        let Some(scalar) = self.scalar(self.type_of(vector)) else { return vector };
        let ty = self.vector_type(scalar, components.len() as u32);
        let literals: [u32; 4] = std::array::from_fn(|index| components.get(index).map_or(0, |&one| one.into()));
        self.operation_with(Op::VectorShuffle, ty, &[vector, vector], &literals[..components.len()])
    }

    pub(in crate::emit) fn sampled_image(&mut self, ty: Id, operands: [Id; 2]) -> Id {
        let id = self.instruction(Op::SampledImage, ty, &operands, &[]);
        self.samplers.operands.insert(id, operands);
        id
    }

    /// An instruction whose first operand is an image, which may be a sampled one.
    pub(in crate::emit) fn image_instruction(&mut self, op: Op, ty: Id, operands: &[Id], tail: &[u32]) -> Id {
        let image = operands[0];
        if let Some(&[texture, sampler]) = self.samplers.operands.get(&image)
            && self.kind(image) != Kind::Result(self.flow.current)
        {
            self.write_line();
            let (start, operands) = (self.flow.code.words.len(), [self.type_of(image), Id::NONE, texture, sampler]);
            write(&mut self.flow.code.words, Op::SampledImage, &operands.map(Id::word));
            let (is_outside_entry, next) = (self.flow.is_outside_entry, self.flow.code.words.len());
            self.samplers.repeats.push(Repeat { is_outside_entry, result: start + 2, operand: next + 3 });
        }
        self.instruction(op, ty, operands, tail)
    }

    pub(super) fn number_repeated_samplers(&mut self) {
        let mut repeats = std::mem::take(&mut self.samplers.repeats);
        repeats.sort_unstable();
        for repeat in repeats {
            let id = self.define(Id::NONE, Kind::Other);
            self.flow.select_code(repeat.is_outside_entry);
            self.flow.code.words[repeat.result] = id.0;
            self.flow.code.words[repeat.operand] = id.0;
        }
    }

    #[inline(always)]
    pub(super) fn define_result(&mut self, ty: Id) -> Id {
        self.define(ty, Kind::Result(self.flow.current))
    }

    /// For the most frequent instructions, whose length is known. Their operands start at `first_operand`.
    #[inline(always)]
    pub(super) fn add_short<const N: usize>(&mut self, op: Op, ty: Id, ids: [Id; N], first_operand: usize) {
        self.write_line();
        if self.features.has_narrow_types {
            self.note_narrow_types(op, ty, &ids[first_operand..]);
        }
        let mut words = [first_word(op, N + 1); 6];
        for index in 0..N {
            words[index + 1] = ids[index].0;
        }
        self.flow.code.words.extend_from_slice(&words[..=N]);
    }

    #[inline(always)]
    pub(super) fn add_instruction(&mut self, op: Op, ty: Id, head: &[u32], operands: &[Id], tail: &[u32]) {
        self.write_line();
        if self.features.has_narrow_types {
            self.note_narrow_types(op, ty, operands);
        }
        let length = 1 + head.len() + operands.len() + tail.len();
        self.check_length(length);
        // These runs are too short to be worth a call of `memcpy`.
        let words = &mut self.flow.code.words;
        words.push(first_word(op, length));
        words.extend_from_slice(head);
        for operand in operands {
            words.push(operand.0);
        }
        for &word in tail {
            words.push(word);
        }
    }

    #[inline(always)]
    fn write_line(&mut self) {
        if self.debug.line != self.flow.code.line {
            self.write_new_line();
        }
    }

    #[inline(never)]
    fn write_new_line(&mut self) {
        let line = self.debug.line;
        self.flow.code.line = line;
        write(&mut self.flow.code.words, Op::Line, &[line.file.0, line.number, 0]);
    }
}
