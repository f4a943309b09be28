//! Decorations as attributes.

use std::collections::BTreeMap;

use foldhash::HashMap;
use lanescope_spirv::grammar::Scope;
use lanescope_spirv::spec::Op;
use lanescope_spirv::{Instruction, Module, Operand, Role};

use super::Importer;
use crate::dialect::{Record, Vocabulary, is_repeatable, takes_one_operand};
use crate::error::Result;
use crate::tree::{Attribute, AttributeId, Decoration, Key, Operation};

/// An id, or one member of it.
type Target = (u32, Option<u32>);

/// The instructions that decorate each target, and the groups that do.
pub(super) struct Applied<'m> {
    direct: HashMap<Target, Vec<Instruction<'m>>>,
    groups: HashMap<Target, Vec<u32>>,
}

impl<'m> Applied<'m> {
    pub(super) fn of(module: &'m Module) -> Self {
        let mut applied = Self { direct: HashMap::default(), groups: HashMap::default() };
        for instruction in module.instructions() {
            let mut join = |target, group| applied.groups.entry(target).or_default().push(group);
            let target = match (instruction.op(), instruction.operands()) {
                (Some(Op::Decorate | Op::DecorateId | Op::DecorateString), &[id, ..]) => (id, None),
                (Some(Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT), &[id, member, ..]) => {
                    (id, Some(member))
                }
                (Some(Op::GroupDecorate), &[group, ref ids @ ..]) => {
                    for &id in ids {
                        join((id, None), group);
                    }
                    continue;
                }
                (Some(Op::GroupMemberDecorate), &[group, ref pairs @ ..]) => {
                    pairs.chunks(2).for_each(|pair| join((pair[0], pair.get(1).copied()), group));
                    continue;
                }
                _ => continue,
            };
            applied.direct.entry(target).or_default().push(instruction);
        }
        applied
    }

    /// How many decorations the groups deal out.
    pub(super) fn dealt_out(&self) -> usize {
        self.groups.values().flatten().filter_map(|&group| self.direct.get(&(group, None))).map(Vec::len).sum()
    }

    pub(super) fn on(&self, target: Target) -> impl Iterator<Item = Instruction<'m>> {
        let groups = self.groups.get(&target).into_iter().flatten().map(|&group| (group, None));
        groups.chain([target]).filter_map(|target| self.direct.get(&target)).flatten().copied()
    }
}

impl<'m> Importer<'m> {
    /// One for each decoration, however often it is applied.
    pub(super) fn decorations_of(&mut self, id: u32, member: Option<u32>) -> Result<Vec<Decoration>> {
        let mut by_number: BTreeMap<u32, Vec<AttributeId>> = BTreeMap::new();
        for instruction in self.decorations.on((id, member)).collect::<Vec<_>>() {
            let mut parts = instruction.parts().skip_while(|part| part.role != Role::Enum(Scope::Decoration));
            let number = parts.next().expect("the grammar asks for a decoration").words[0];
            let values = parts.map(|part| self.decoration_operand(instruction, part)).collect::<Result<Vec<_>>>()?;
            let value = match Record::ALL.into_iter().find(|record| record.decoration == number) {
                Some(record) => self.tree.attributes.add(Attribute::Record(record, values.into())),
                None if values.is_empty() => self.tree.attributes.add(Attribute::Unit),
                None if takes_one_operand(number) => values[0],
                None => self.tree.list_attribute(values),
            };
            by_number.entry(number).or_default().push(value);
        }
        let joined = by_number.into_iter().map(|(number, mut values)| {
            values.dedup();
            Decoration {
                number,
                value: if values.len() > 1 || is_repeatable(number) {
                    self.tree.list_attribute(values)
                } else {
                    values[0]
                },
            }
        });
        Ok(joined.collect())
    }

    /// Gives an operation the decorations of an instruction's result.
    pub(super) fn decorate(&mut self, operation: &mut Operation, instruction: Instruction<'m>) -> Result<()> {
        let decorations = instruction.result().map_or(Ok(Vec::new()), |id| self.decorations_of(id, None))?;
        operation.attributes.extend(decorations.into_iter().map(|own| (Key::Decoration(own.number), own.value)));
        Ok(())
    }

    fn decoration_operand(&mut self, instruction: Instruction<'m>, part: Operand<'m>) -> Result<AttributeId> {
        match part.role {
            Role::Enum(scope) | Role::Mask(scope)
                if let Some(vocabulary) = Vocabulary::of_scope(scope).filter(|&own| own != Vocabulary::BuiltIn) =>
            {
                Ok(self.tree.attributes.add(Attribute::Enum(vocabulary, part.words[0])))
            }
            _ => self.literal(instruction, part),
        }
    }
}
