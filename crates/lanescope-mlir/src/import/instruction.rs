//! One instruction as one operation: by its row of the table if it fits that, and otherwise plain.

use std::iter::Peekable;

use lanescope_spirv::grammar::Scope;
use lanescope_spirv::spec::Op;
use lanescope_spirv::{Instruction, Operand, Role, string_bytes};

use super::Importer;
use crate::dialect::{self, Definition, Opcode, SETS, Style};
use crate::error::Result;
use crate::tree::{Attribute, AttributeId, Operation, Successor, Type, Values};

/// The operands after the result. An extended instruction's set is a property, and so is not among them.
pub(super) fn operands(instruction: Instruction<'_>) -> impl Iterator<Item = Operand<'_>> {
    let all = instruction.parts().filter(|part| !matches!(part.role, Role::ResultType | Role::Result));
    all.skip(usize::from(is_extended(instruction)))
}

fn is_extended(instruction: Instruction<'_>) -> bool {
    matches!(instruction.op(), Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR))
}

/// The opcode by which the table knows an instruction, and the operands after it.
fn split(instruction: Instruction<'_>) -> (Opcode, Peekable<impl Iterator<Item = Operand<'_>>>) {
    let mut parts = operands(instruction).peekable();
    let opcode = match parts.peek().map(|first| (first.role, first.words[0])) {
        Some((Role::Enum(set), number)) if instruction.is(Op::ExtInst) && SETS.iter().any(|own| own.1 == set) => {
            Opcode { set, number }
        }
        Some((Role::SpecOpcode, number)) => Opcode::core(number),
        _ => return (Opcode::core(instruction.opcode()), parts),
    };
    parts.next();
    (opcode, parts)
}

impl<'m> Importer<'m> {
    /// The operation with its operands and properties, but with no result yet.
    pub(super) fn by_row(&mut self, instruction: Instruction<'m>) -> Result<Option<Operation>> {
        let (opcode, mut parts) = split(instruction);
        let Some(&definition) = self.rows.get(&opcode.key()) else { return Ok(None) };
        let mut operation = Operation::new(definition, 0);
        for slot in definition.form().layout() {
            match slot {
                "%" | "%*" => {
                    while let Some(part) = parts.next_if(|part| part.role == Role::Id) {
                        operation.operands.push(self.value(part.words[0])?);
                        if slot == "%" {
                            break;
                        }
                    }
                }
                "&class" => drop(parts.next()),
                name => {
                    let value = self.property(dialect::style(name), &mut parts)?;
                    operation.attributes.extend(value.map(|value| (dialect::key(name), value)));
                }
            }
        }
        let is_whole =
            parts.next().is_none() && definition.form().required().all(|name| operation.property(name).is_some());
        Ok(is_whole.then_some(operation))
    }

    /// None if the next operands are not of this style.
    fn property(
        &mut self,
        style: Style,
        parts: &mut Peekable<impl Iterator<Item = Operand<'m>>>,
    ) -> Result<Option<AttributeId>> {
        let mut next = |wanted: fn(Role) -> bool| {
            parts.next_if(|part| wanted(part.role) && part.words.len() == 1).map(|part| part.words[0])
        };
        let is_id = |role| role == Role::Id;
        let is_named = |role| matches!(role, Role::Enum(_) | Role::Mask(_));
        let attribute = match style {
            Style::Enum(vocabulary, _) => {
                let number = if vocabulary.is_constant() {
                    next(is_id).and_then(|id| self.fixed_word(id))
                } else {
                    next(is_named)
                };
                number
                    .filter(|&number| vocabulary.text(number).is_some())
                    .map(|number| Attribute::Enum(vocabulary, number))
            }
            Style::Access { .. } => next(is_named).map(|mask| Attribute::Enum(dialect::Vocabulary::MemoryAccess, mask)),
            Style::Word => {
                return Ok(next(|role| matches!(role, Role::Number(_))).map(|word| self.tree.word_attribute(word)));
            }
            Style::Words | Style::Indices => {
                let words: Vec<u32> =
                    std::iter::from_fn(|| next(|role| !matches!(role, Role::Id | Role::String))).collect();
                return Ok(Some(self.words_attribute(&words)));
            }
            Style::Attributes => {
                let items = std::iter::from_fn(|| next(is_id))
                    .map(|id| self.operand_attribute(id))
                    .collect::<Result<Vec<_>>>()?;
                Some(items).filter(|items| !items.is_empty()).map(|items| Attribute::List(items.into()))
            }
            Style::Symbol => next(is_id)
                .filter(|&id| self.definition(id).is(Op::Function))
                .map(|id| Attribute::Symbol(self.symbol(id))),
            Style::Type => {
                let id = next(is_id).filter(|&id| self.definition(id).entry().declares_type());
                id.map(|id| self.ty(id)).transpose()?.map(Attribute::Type)
            }
            Style::Definition | Style::Any => None,
        };
        Ok(attribute.map(|attribute| self.tree.attributes.add(attribute)))
    }

    pub(super) fn words_attribute(&mut self, words: &[u32]) -> AttributeId {
        let items: Vec<_> = words.iter().map(|&word| self.tree.word_attribute(word)).collect();
        self.tree.list_attribute(items)
    }

    /// An instruction of a function under its opcode's name, with no result yet.
    pub(super) fn plain(&mut self, instruction: Instruction<'m>) -> Result<Operation> {
        let (opcode, parts) = split(instruction);
        let mut operation = Operation::new(Definition::plain(opcode), 0);
        if opcode.set == Scope::Op {
            self.set_instruction_set(&mut operation, instruction);
        }
        // None keeps the place of a value, which is needed only in front of a symbol or a type.
        let (mut literals, mut needed) = (Vec::new(), 0);
        for part in parts {
            match (part.role, part.words[0]) {
                (Role::Id, id) if let Some(block) = self.function.flow.flat_block(id) => {
                    operation.successors.push(Successor { block, arguments: Values::new() });
                }
                (Role::Id, id) if self.is_value(id)? => {
                    operation.operands.push(self.value(id)?);
                    literals.push(None);
                }
                (role, _) => {
                    literals.push(Some(self.literal(instruction, part)?));
                    needed = if role == Role::Id { literals.len() } else { needed };
                }
            }
        }
        let unit = self.tree.attributes.add(Attribute::Unit);
        let kept = literals
            .into_iter()
            .enumerate()
            .filter_map(|(index, literal)| literal.or((index < needed).then_some(unit)));
        let literals: Vec<_> = kept.collect();
        // Without the property, a name that the table has too would be read by its row.
        if !literals.is_empty() || self.rows.contains_key(&opcode.key()) {
            operation.set("literals", self.tree.list_attribute(literals));
        }
        Ok(operation)
    }

    /// Types, functions, strings and debug information are named by attributes.
    fn is_value(&mut self, id: u32) -> Result<bool> {
        let definition = self.definition(id);
        match definition.result_type().filter(|_| !definition.is(Op::Function)) {
            Some(ty) => Ok(self.function.holds(definition) || self.ty(ty).map(|ty| self.tree.types[ty] != Type::Void)?),
            None => Ok(false),
        }
    }

    pub(super) fn set_instruction_set(&mut self, operation: &mut Operation, instruction: Instruction<'m>) {
        if is_extended(instruction) {
            let name = string_bytes(self.definition(instruction.operands()[0]).operands());
            operation.set("set", self.tree.string_attribute(&name));
        }
    }
}
