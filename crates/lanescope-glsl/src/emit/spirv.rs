//! The instructions, types, decorations and modes that a source states by their numbers.

use lanescope_spirv::encode_string;
use lanescope_spirv::spec::Op;

use super::Emitter;
use super::module::{Id, Shape, Word};
use crate::tree::{
    Annotation, Expr, ExprId, ExprKind, Flags, Form, FunctionId, Operand, Qualifier, SpirvTypeId, TypeId, Value,
};

impl Emitter<'_> {
    /// As in glslang, what a declaration asks for is required even if nothing uses the declaration.
    pub(super) fn stated_requirements(&mut self) {
        let (tree, spirv) = (self.tree, &self.tree.spirv);
        spirv.extensions.iter().for_each(|&name| self.module.extend(tree.names.text(name).to_owned()));
        spirv.capabilities.iter().for_each(|&capability| self.module.require_number(capability));
        // Of several modes with one number, the last holds.
        let mut modes: Vec<&Annotation> = spirv.modes.iter().rev().collect();
        modes.sort_by_key(|mode| (mode.form, mode.number));
        modes.dedup_by_key(|mode| (mode.form, mode.number));
        for mode in modes {
            let operands = self.operand_words(&mode.operands);
            let op = if mode.form == Form::Ids { Op::ExecutionModeId } else { Op::ExecutionMode };
            self.module.execution_mode(op, mode.number, &operands);
        }
    }

    #[inline]
    pub(super) fn stated_decorations(&mut self, target: Id, member: Option<u32>, qualifier: Qualifier) {
        let tree = self.tree;
        let Some(id) = tree[qualifier.layout].decorations else { return };
        for decoration in &tree.spirv.decorations[id] {
            let op = match (decoration.form, member) {
                (Form::Literals, None) => Op::Decorate,
                (Form::Literals, Some(_)) => Op::MemberDecorate,
                (Form::Ids, _) => Op::DecorateId,
                (Form::Strings, None) => Op::DecorateString,
                (Form::Strings, Some(_)) => Op::MemberDecorateString,
            };
            let operands = self.operand_words(&decoration.operands);
            self.module.decorate_fully(op, target, &[member.as_slice(), &[decoration.number], &operands].concat());
        }
    }

    pub(super) fn stated_type(&mut self, id: SpirvTypeId) -> Id {
        let ty = &self.tree.spirv.types[id];
        // SPIR-V forbids two declarations of one scalar.
        if let Some(scalar) = ty.scalar() {
            return self.module.scalar_type(scalar);
        }
        let operands = self.operand_words(&ty.operands);
        let is_handle =
            matches!(Op::from_u32(ty.opcode.into()), Some(Op::TypeRayQueryKHR | Op::TypeAccelerationStructureKHR));
        self.module.numbered_type(ty.opcode, &operands, if is_handle { Shape::Handle } else { Shape::Other })
    }

    #[inline(never)]
    pub(super) fn stated_instruction(&mut self, expression: &Expr, function: FunctionId, arguments: &[ExprId]) -> Id {
        let tree = self.tree;
        let Some(instruction) = tree[function].instruction else { return Id::NONE };
        if arguments.len() == 1 {
            self.locate(expression.at);
        }
        let mut operands: Vec<Word> =
            arguments.iter().map(|&argument| self.stated_argument(expression, argument)).collect();
        if arguments.len() != 1 {
            self.locate(expression.at);
        }
        let Some(set) = instruction.set else {
            let ty = (expression.ty != TypeId::VOID).then(|| self.type_of(expression));
            return self.module.numbered(instruction.number, ty, &operands);
        };
        let (ty, set) = (self.type_of(expression), self.module.import(tree.names.text(set)));
        operands.splice(..0, [Word::Id(set), Word::Literal(instruction.number.into())]);
        self.module.numbered(Op::ExtInst as u16, Some(ty), &operands)
    }

    fn stated_argument(&mut self, call: &Expr, argument: ExprId) -> Word {
        let node = &self.tree[argument];
        if let Some(&[value]) = self.tree.constant(argument).filter(|_| node.qualifier.has(Flags::LITERAL)) {
            return Word::Literal(literal(value));
        }
        let mut place = self.place(argument);
        if node.qualifier.has(Flags::BY_REFERENCE) {
            return Word::Id(self.pointer_to(&mut place));
        }
        self.locate(call.at);
        Word::Id(self.load(&mut place, node))
    }

    fn operand_words(&mut self, operands: &[Operand]) -> Vec<u32> {
        let (tree, mut words) = (self.tree, Vec::new());
        for &operand in operands {
            match operand {
                Operand::Literal(value) => words.push(literal(value)),
                Operand::Text(text) => encode_string(tree.names.text(text).as_bytes(), &mut words),
                Operand::Constant(value) => words.push(self.module.constant(value).word()),
                Operand::Node(node) if let ExprKind::Variable(variable) = tree[node].kind => {
                    words.push(self.aside(node, |this, _| this.variable(variable, None)).word());
                }
                Operand::Node(formula) => words.push(self.aside(formula, Self::formula).word()),
                Operand::Type(ty) => words.push(self.ty(ty).word()),
            }
        }
        words
    }
}

fn literal(value: Value) -> u32 {
    if value.scalar.is_float() { (value.as_f64() as f32).to_bits() } else { value.as_u64() as u32 }
}
