//! An operation in generic form: `"name"(operands)[successors] <{properties}> ({region}) {attributes} : type`.

use lanescope_source::counted;
use smallvec::SmallVec;

use super::values::Stated;
use super::{Parser, Types};
use crate::check::fault;
use crate::dialect::{Definition, Kind, Opcode};
use crate::error::{Error, Result};
use crate::tree::{Operation, Successor, Values};

impl Parser<'_> {
    pub(super) fn generic_operation(&mut self) -> Result<(Operation, Types)> {
        let (at, quoted) = (self.cursor.offset(), self.cursor.rest());
        let name = &quoted[1..=self.cursor.string()?.len()];
        let known = self.known(name, at)?;
        let mut operation = Operation::new(known.definition, at);
        let mut uses = SmallVec::<[_; 4]>::new();
        self.enclosed(*b"()", |parser| parser.operand().map(|used| uses.push(used)))?;
        if self.cursor.peek() == b'[' {
            let successor = |(_, _, block)| Successor { block, arguments: Values::new() };
            operation.successors = self.listed(*b"[]", |parser| parser.block_name().map(successor))?.into();
        }
        if self.cursor.peek() == b'<' {
            self.in_angles(|parser| parser.dictionary(&mut operation, &known.generic_properties))?;
        }
        if self.cursor.eat(b'(') {
            self.region(&mut operation, Vec::new())?;
            self.cursor.expect(b')')?;
        }
        if self.cursor.peek() == b'{' {
            self.dictionary(&mut operation, &known.properties)?;
        }
        self.cursor.expect(b':')?;
        let types_at = self.cursor.offset();
        let types = self.type_list()?;
        if types.len() != uses.len() {
            let (operands, types) = (counted(uses.len(), "operand"), counted(types.len(), "type"));
            return Err(Error::new(types_at, format!("the operation has {operands}, but this list has {types}")));
        }
        self.cursor.expect_token("->")?;
        let results = self.returned_types()?;
        uses.iter().zip(types).try_for_each(|(&used, ty)| self.state(used, Stated::Type(ty)))?;
        operation.operands = uses.iter().map(|used| used.value).collect();

        let is_branch = matches!(known.definition.kind, Kind::Branch | Kind::BranchConditional | Kind::Switch);
        if operation.property("literals").is_some() && !is_branch {
            let opcode = Opcode::named(&String::from_utf8_lossy(&name["spirv.".len()..]));
            operation.definition = Definition::plain(opcode.ok_or_else(|| fault(&operation, "takes no `literals`"))?);
        } else {
            known.check_properties(&operation)?;
        }
        if is_branch {
            self.deal_arguments(&mut operation)?;
        }
        Ok((operation, results))
    }

    /// The generic form of a branch has its blocks' arguments among its operands.
    fn deal_arguments(&self, branch: &mut Operation) -> Result<()> {
        let sizes =
            |name| self.tree.items(branch.property(name)).iter().map(|&size| self.tree.word(size).unwrap_or(u32::MAX));
        let mut sizes: Vec<u32> = match branch.definition.kind {
            Kind::Branch => vec![0, branch.operands.len() as u32],
            Kind::Switch => sizes("operandSegmentSizes").take(2).chain(sizes("case_operand_segments")).collect(),
            _ => sizes("operandSegmentSizes").collect(),
        };
        if sizes.is_empty() && branch.operands.len() == 1 {
            sizes = [1].into_iter().chain(branch.successors.iter().map(|_| 0)).collect();
        }
        let total: u64 = sizes.iter().map(|&size| u64::from(size)).sum();
        if sizes.len() != 1 + branch.successors.len() || total != branch.operands.len() as u64 {
            return Err(Error::new(
                branch.at,
                "the sizes of the segments do not match the operands and the successors",
            ));
        }
        for (successor, &size) in branch.successors.iter_mut().zip(&sizes[1..]).rev() {
            successor.arguments = branch.operands.drain(branch.operands.len() - size as usize..).collect();
        }
        Ok(())
    }
}
