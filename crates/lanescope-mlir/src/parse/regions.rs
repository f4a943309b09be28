//! Regions, blocks and the signatures of functions.

use foldhash::HashMap;

use super::values::{Binding, Stated, text};
use super::{Parser, Types};
use crate::dialect::Kind;
use crate::error::{Error, Result};
use crate::tree::{Attribute, AttributeId, Block, BlockId, Operation, Successor, Type, TypeId, Values};

/// The blocks that one region has named so far.
#[derive(Default)]
pub(super) struct Labels<'t>(HashMap<&'t [u8], Label>);

#[derive(Clone, Copy)]
struct Label {
    block: BlockId,
    /// Where it was first used, until it is defined.
    awaited_at: Option<u32>,
}

pub(super) type Arguments<'t> = Vec<(Binding<'t>, TypeId)>;

impl<'t> Parser<'t> {
    /// A function in custom form has named the arguments of its first block already.
    pub(super) fn region(&mut self, owner: &mut Operation, arguments: Arguments<'t>) -> Result<()> {
        let at = self.cursor.offset();
        self.depth.descend(at)?;
        self.cursor.expect(b'{')?;
        let (mark, outer) = (self.scopes.mark(), std::mem::take(&mut self.labels));
        let mut arguments = Some(arguments).filter(|arguments| !arguments.is_empty());
        while !self.cursor.eat(b'}') {
            let (block, arguments) = match arguments.take() {
                None if self.cursor.peek() == b'^' => self.block_label()?,
                given => (self.tree.blocks.push(Block { at, ..Block::default() }), given.unwrap_or_default()),
            };
            for (binding, ty) in arguments {
                let value = self.define(binding, &[ty])?[0];
                self.tree.blocks[block].arguments.push(value);
                if owner.definition.kind == Kind::Function && owner.region.is_empty() {
                    self.keep_name(binding, value);
                }
            }
            owner.region.push(block);
            while !matches!(self.cursor.peek(), b'^' | b'}') {
                if self.cursor.rest().is_empty() {
                    return Err(Error::new(at, "the file ends before this `{` is closed"));
                }
                let operation = self.operation()?;
                self.tree.blocks[block].operations.push(operation);
            }
        }
        let labels = std::mem::replace(&mut self.labels, outer).0.into_iter();
        if let Some((at, name)) = labels.filter_map(|(name, label)| Some((label.awaited_at?, name))).min() {
            let error = Error::new(at, format!("this region has no block `{}`", text(name)));
            return Err(error.with_note("a branch cannot leave its region"));
        }
        self.scopes.forget(mark);
        self.depth.climb();
        Ok(())
    }

    fn block_label(&mut self) -> Result<(BlockId, Arguments<'t>)> {
        let (at, name, block) = self.block_name()?;
        if self.labels.0.insert(name, Label { block, awaited_at: None }).is_some_and(|label| label.awaited_at.is_none())
        {
            return Err(Error::new(at, format!("the block `{}` is defined a second time", text(name))));
        }
        self.tree.blocks[block].at = at;
        let argument = |parser: &mut Self| {
            let argument = parser.typed_binding()?;
            parser.trailing_location().map(|_| argument)
        };
        let arguments = if self.cursor.peek() == b'(' { self.listed(*b"()", argument)? } else { Vec::new() };
        self.cursor.expect(b':')?;
        Ok((block, arguments))
    }

    fn typed_binding(&mut self) -> Result<(Binding<'t>, TypeId)> {
        let binding = self.binding()?;
        self.cursor.expect(b':')?;
        Ok((binding, self.ty()?))
    }

    pub(super) fn block_name(&mut self) -> Result<(u32, &'t [u8], BlockId)> {
        let (at, name) = (self.cursor.offset(), self.cursor.marked_name(b'^', "a block such as `^bb1`")?);
        let awaited = || Label { block: self.tree.blocks.push(Block::default()), awaited_at: Some(at) };
        Ok((at, name, self.labels.0.entry(name).or_insert_with(awaited).block))
    }

    /// `^name` or `^name(%a, %b : i32, f32)`
    pub(super) fn successor(&mut self) -> Result<Successor> {
        let (.., block) = self.block_name()?;
        let mut uses = Vec::new();
        if self.cursor.eat(b'(') {
            self.commas(|parser| parser.operand().map(|used| uses.push(used)))?;
            for (index, &used) in uses.iter().enumerate() {
                self.cursor.expect(if index == 0 { b':' } else { b',' })?;
                let ty = self.ty()?;
                self.state(used, Stated::Type(ty))?;
            }
            self.cursor.expect(b')')?;
        }
        Ok(Successor { block, arguments: uses.iter().map(|used| used.value).collect::<Values>() })
    }

    /// `(%a: i32 {...}, ...) -> i32`. A declaration may leave out the names.
    pub(super) fn signature(&mut self, function: &mut Operation) -> Result<Arguments<'t>> {
        let (mut arguments, mut parameters) = (Vec::new(), Vec::new());
        let dictionaries = self.listed(*b"()", |parser| {
            let named = (parser.cursor.peek() == b'%').then(|| parser.typed_binding()).transpose()?;
            parameters.push(named.map_or_else(|| parser.ty(), |(_, ty)| Ok(ty))?);
            arguments.extend(named);
            let dictionary = parser.argument_dictionary()?;
            parser.trailing_location().map(|_| dictionary)
        })?;
        function.set("arg_attrs", self.tree.list_attribute(dictionaries));

        let (at, mut results) = (self.cursor.offset(), Types::new());
        if self.cursor.eat_token("->") {
            if self.cursor.peek() == b'(' {
                let dictionaries = self.listed(*b"()", |parser| {
                    results.push(parser.ty()?);
                    parser.argument_dictionary()
                })?;
                function.set("res_attrs", self.tree.list_attribute(dictionaries));
            } else {
                results.push(self.ty()?);
            }
        }
        let ty = Type::Function { parameters: parameters.into(), result: self.only_result(&results, at)? };
        let ty = self.tree.types.add(ty);
        function.set("function_type", self.tree.attributes.add(Attribute::Type(ty)));
        Ok(arguments)
    }

    fn argument_dictionary(&mut self) -> Result<AttributeId> {
        if self.cursor.peek() == b'{' {
            return self.attribute();
        }
        Ok(self.tree.attributes.add(Attribute::Decorations(Box::default())))
    }
}
