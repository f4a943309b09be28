//! What the passes know of instructions, types and decorations. All else they leave alone.

use foldhash::{HashMap, HashSet};
use spirv::{Decoration, GlslStd450Op as Std, MemoryAccess, Op, StorageClass};

use super::program::{Id, Node, Program};
use crate::{Section, string};

#[derive(Default)]
pub(super) struct Facts {
    glsl: Id,
    /// Types and integer constants.
    definitions: HashMap<Id, Node>,
    /// Types that hold only numbers and truth values, which any instruction can pass on.
    plain_types: HashSet<Id>,
    /// Variables that nothing changes while the shader runs.
    inputs: HashSet<Id>,
    decorations: HashMap<Id, Weight>,
    has_volatile: bool,
}

/// What a decoration forbids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// It only allows less precision, so it may be lost.
    Hint,
    /// No other id can take the place of its target.
    Meaning,
    /// The target stays even if it is unused.
    Pin,
}

impl Facts {
    pub(super) fn of(program: &Program) -> Self {
        let (mut facts, mut built_ins) = (Self::default(), HashSet::default());
        for node in &program.globals {
            match node.op() {
                Some(Op::ExtInstImport) => {
                    let words: Vec<u32> = (0..node.operands.len()).map(|index| node.word(index)).collect();
                    if string::to_vec(&words) == b"GLSL.std.450" {
                        facts.glsl = node.result;
                    }
                }
                Some(Op::Decorate) if node.word(1) == Decoration::BuiltIn as u32 => {
                    facts.decorate(node.word(0), Weight::Meaning);
                    built_ins.insert(node.word(0));
                }
                Some(Op::Decorate) => {
                    facts.has_volatile |= node.word(1) == Decoration::Volatile as u32;
                    facts.decorate(node.word(0), weight(node.word(1)));
                }
                Some(Op::MemberDecorate) => facts.has_volatile |= node.word(2) == Decoration::Volatile as u32,
                _ if Section::of_opcode(node.opcode) == Some(Section::Decorations) => {
                    node.ids().for_each(|id| facts.decorate(id, Weight::Pin));
                }
                Some(Op::Variable) => facts.declare_variable(node),
                // A constant that is a built-in gives the size of the workgroup.
                _ if built_ins.contains(&node.result) => facts.decorate(node.result, Weight::Pin),
                Some(op) if op.is_type() || op == Op::Constant => facts.define(op, node),
                _ => {}
            }
        }
        facts
    }

    fn decorate(&mut self, id: Id, weight: Weight) {
        let known = self.decorations.entry(id).or_insert(weight);
        *known = weight.max(*known);
    }

    fn declare_variable(&mut self, variable: &Node) {
        let class = StorageClass::from_u32(variable.word(0));
        if !self.has_volatile && matches!(class, Some(StorageClass::Input | StorageClass::PushConstant)) {
            self.inputs.insert(variable.result);
        }
        if !matches!(class, Some(StorageClass::Input | StorageClass::Private | StorageClass::Workgroup)) {
            self.decorate(variable.result, Weight::Pin);
        }
    }

    fn define(&mut self, op: Op, node: &Node) {
        let is_plain = match op {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => true,
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeCooperativeMatrixKHR => {
                self.plain_types.contains(&node.word(0))
            }
            Op::TypeStruct => node.ids().all(|member| self.plain_types.contains(&member)),
            _ => false,
        };
        self.plain_types.extend(is_plain.then_some(node.result));
        self.definitions.insert(node.result, node.clone());
    }

    pub(super) fn is_replaceable(&self, id: Id) -> bool {
        self.decorations.get(&id).is_none_or(|&weight| weight == Weight::Hint)
    }

    pub(super) fn is_decorated(&self, id: Id) -> bool {
        self.decorations.contains_key(&id)
    }

    pub(super) fn is_pinned(&self, id: Id) -> bool {
        self.decorations.get(&id) == Some(&Weight::Pin)
    }

    pub(super) fn is_input(&self, id: Id) -> bool {
        self.inputs.contains(&id)
    }

    /// What a pointer type points to, if that is plain.
    pub(super) fn plain_pointee(&self, pointer: Id) -> Option<Id> {
        let pointer = self.definitions.get(&pointer).filter(|pointer| pointer.is(Op::TypePointer))?;
        Some(pointer.word(1)).filter(|pointee| self.plain_types.contains(pointee))
    }

    /// The number that the id `index` stands for and the type of that part, if it is a constant inside a vector, matrix
    /// or struct. Arrays are left out, since a copy of a long one for each store may be slow.
    pub(super) fn part(&self, ty: Id, index: Id) -> Option<(u32, Id)> {
        let constant = self.definitions.get(&index).filter(|found| found.is(Op::Constant) && found.word(1) == 0)?;
        let (whole, number) = (self.definitions.get(&ty)?, constant.word(0));
        match whole.op()? {
            Op::TypeVector | Op::TypeMatrix if number < whole.word(1) => Some((number, whole.word(0))),
            Op::TypeStruct if (number as usize) < whole.operands.len() => Some((number, whole.word(number as usize))),
            _ => None,
        }
    }

    /// Whether the result follows from the operands alone, and nothing else happens.
    pub(super) fn is_pure(&self, node: &Node) -> bool {
        const RANGES: [(Op, Op); 6] = [
            (Op::AccessChain, Op::InBoundsAccessChain),
            (Op::VectorExtractDynamic, Op::Transpose),
            (Op::ConvertFToU, Op::Bitcast),
            (Op::SNegate, Op::BitCount),
            (Op::ArrayLength, Op::ArrayLength),
            (Op::CopyLogical, Op::CopyLogical),
        ];
        // These take pointers.
        const IMPURE: [Std; 5] =
            [Std::Modf, Std::Frexp, Std::InterpolateAtCentroid, Std::InterpolateAtSample, Std::InterpolateAtOffset];
        if node.is(Op::ExtInst) {
            return node.word(0) == self.glsl && IMPURE.iter().all(|&impure| impure as u32 != node.word(1));
        }
        RANGES.iter().any(|&(first, last)| (first as u32..=last as u32).contains(&node.opcode))
    }

    /// Whether the instruction can go if its result is unused.
    pub(super) fn is_removable(&self, node: &Node) -> bool {
        let only_gives_result = match node.op() {
            Some(Op::Load) => !self.has_volatile && node.word(1) & !MemoryAccess::ALIGNED.bits() == 0,
            Some(Op::Variable | Op::Undef | Op::Phi | Op::String | Op::ExtInstImport) => true,
            Some(op) if op.is_type() || op.is_constant() => node.result != 0,
            _ => self.is_pure(node),
        };
        only_gives_result && !self.is_pinned(node.result)
    }
}

fn weight(decoration: u32) -> Weight {
    use Decoration as D;
    match D::from_u32(decoration) {
        Some(D::RelaxedPrecision) => Weight::Hint,
        Some(
            D::NoContraction
            | D::NonUniform
            | D::ArrayStride
            | D::Block
            | D::BufferBlock
            | D::AliasedPointer
            | D::RestrictPointer
            | D::NonWritable,
        ) => Weight::Meaning,
        _ => Weight::Pin,
    }
}
