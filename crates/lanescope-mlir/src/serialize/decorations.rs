//! Attributes as `OpDecorate` and its relatives.

use lanescope_spirv::Section;
use lanescope_spirv::grammar::{Kind, Scope};
use lanescope_spirv::spec::{self, Op};
use smallvec::SmallVec;

use super::Serializer;
use super::instruction::{Argument, Supply};
use crate::dialect::{Opcode, decoration_name, takes_one_operand};
use crate::error::Result;
use crate::tree::{Attribute, AttributeId, Decoration};

impl Serializer<'_> {
    /// Gives an id the decorations of the current operation.
    #[inline]
    pub(super) fn decorate_result(&mut self, id: u32) -> Result<()> {
        self.tree.operations[self.current].decorations().try_for_each(|decoration| self.decorate(id, None, decoration))
    }

    /// For an operation whose id others may share, or that has none.
    pub(super) fn refuse_decorations(&self) -> Result<()> {
        match self.tree.operations[self.current].decorations().next() {
            Some(first) => {
                Err(self.fault(format_args!("cannot have the decoration `{}`", decoration_name(first.number))))
            }
            None => Ok(()),
        }
    }

    pub(super) fn decorate(
        &mut self,
        id: u32,
        member: Option<u32>,
        Decoration { number, value }: Decoration,
    ) -> Result<()> {
        let tree = self.tree;
        let parameters = Scope::Decoration.by_number(number).expect("a decoration comes from the grammar").parameters();
        let is_nested =
            |&item: &AttributeId| matches!(tree.attributes[item], Attribute::List(_) | Attribute::Record(..));
        let uses = match &tree.attributes[value] {
            Attribute::List(items) if takes_one_operand(number) || items.first().is_some_and(is_nested) => items,
            _ => std::slice::from_ref(&value),
        };
        // OpenCL's tools write these two with the older instruction.
        let is_string = !self.is_opencl
            && [spec::Decoration::UserSemantic, spec::Decoration::UserTypeGOOGLE]
                .iter()
                .any(|&own| own as u32 == number);
        let has_ids = parameters.iter().any(|parameter| parameter.kind == Kind::Id);
        let op = match member {
            Some(_) if is_string => Op::MemberDecorateString,
            Some(_) if has_ids => Op::MemberDecorateIdEXT,
            Some(_) => Op::MemberDecorate,
            None if is_string => Op::DecorateString,
            None if has_ids => Op::DecorateId,
            None => Op::Decorate,
        };
        let ready: SmallVec<[_; 3]> =
            [Some(id), member, Some(number)].into_iter().flatten().map(Argument::Word).collect();
        for one in uses {
            let literals = match &tree.attributes[*one] {
                Attribute::Unit => &[],
                Attribute::List(items) | Attribute::Record(_, items) => &items[..],
                _ => std::slice::from_ref(one),
            };
            let operands = self.encode(Opcode::core(op as u32).entry(), Supply::new(&ready, literals));
            let operands =
                operands.map_err(|error| error.with_note(format!("this is about `{}`", decoration_name(number))))?;
            self.emit(Section::Decorations, op as u32, &operands)?;
        }
        Ok(())
    }

    /// For the dictionary of a function's argument or result, or of a type.
    pub(super) fn decorate_argument(&mut self, id: u32, dictionary: Option<&AttributeId>) -> Result<()> {
        match dictionary.map(|&dictionary| &self.tree.attributes[dictionary]) {
            Some(Attribute::Decorations(all)) => {
                all.iter().try_for_each(|&decoration| self.decorate(id, None, decoration))
            }
            Some(_) => Err(self.fault("needs a dictionary for each argument and result")),
            None => Ok(()),
        }
    }
}
