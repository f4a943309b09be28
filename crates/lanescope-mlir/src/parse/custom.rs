//! An operation in custom form, read by following its syntax in the table.

use smallvec::SmallVec;

use super::regions::Arguments;
use super::values::{Stated, Use};
use super::{Parser, Types};
use crate::check;
use crate::dialect::{self, Class, Definition, Dress, Fit, Kind, Piece, Rest, Slot, Style, Vocabulary};
use crate::error::{Error, Result};
use crate::tree::{Attribute, AttributeId, Block, Operation, Type, TypeId};

/// What has been read of an operation.
struct Progress<'t> {
    operation: Operation,
    uses: SmallVec<[Use<'t>; 4]>,
    /// The types that the text states for the first operands, and how many operands it has passed.
    stated: [Option<TypeId>; 4],
    typed: usize,
    classes: [Option<u32>; 2],
    results: Option<Types>,
    arguments: Arguments<'t>,
}

impl<'t> Parser<'t> {
    pub(super) fn custom_operation(&mut self) -> Result<(Operation, Types)> {
        let (at, name) = (self.cursor.offset(), self.cursor.peek_word());
        if name.is_empty() {
            return Err(Error::new(at, format!("expected an operation, not {}", self.cursor.quoted_token())));
        }
        self.cursor.take(name.len());
        let known = self.known(name, at)?;
        let operation = Operation::new(known.definition, at);
        if let Kind::Plain(_) = operation.definition.kind {
            let name = operation.definition;
            let error = Error::new(at, format!("`{name}` is not in MLIR 22, and has only a generic form"));
            return Err(error.with_note(format!("write `\"{name}\"(%a, ...) : (TYPE, ...) -> TYPE`")));
        }
        let mut pieces = known.pieces.iter();
        let (uses, arguments) = (SmallVec::new(), Vec::new());
        let mut so_far =
            Progress { operation, uses, stated: [None; 4], typed: 0, classes: [None; 2], results: None, arguments };
        while let Some(&piece) = pieces.next() {
            match piece {
                Piece::Close => {}
                Piece::Literal(token) => self.cursor.expect_token(token)?,
                Piece::Open if self.has_group(pieces.as_slice(), &so_far) => {}
                Piece::Open => while pieces.next().is_some_and(|&piece| piece != Piece::Close) {},
                Piece::Dictionary if self.cursor.peek() == b'{' => {
                    self.dictionary(&mut so_far.operation, &known.properties)?;
                }
                _ => self.piece(piece, &mut so_far)?,
            }
        }
        for (&used, class) in so_far.uses.iter().zip(so_far.classes) {
            class.map_or(Ok(()), |class| self.state(used, Stated::Class(class)))?;
        }
        so_far.operation.operands.extend(so_far.uses.iter().map(|used| used.value));
        let results = match (so_far.results.take(), so_far.operation.definition.form().result) {
            (Some(stated), _) => stated,
            (None, Rest::One(fit)) => Types::from_elem(self.implied_result(fit, &so_far)?, 1),
            (None, _) => Types::new(),
        };
        Ok((so_far.operation, results))
    }

    /// Looks ahead, as far as the group's first keyword or the first thing in it that varies.
    fn has_group(&self, pieces: &[Piece], so_far: &Progress<'t>) -> bool {
        let mut ahead = self.cursor;
        for &piece in pieces {
            return match piece {
                Piece::Literal(token) if !ahead.eat_token(token) => false,
                Piece::Literal(token) if !token.starts_with(char::is_alphabetic) => continue,
                Piece::Operands => {
                    ahead.eat(b',');
                    ahead.peek() == b'%'
                }
                Piece::Class(_) => ahead.peek() == b'"',
                Piece::Region => ahead.peek() == b'{',
                Piece::Type(Slot::Operand(_) | Slot::Operands) => so_far.typed < so_far.uses.len(),
                Piece::Property(name) => match dialect::style(name) {
                    Style::Enum(_, Dress::Angles) => matches!(ahead.peek(), b'<' | b'#'),
                    Style::Access { .. } => ahead.peek() == b'[',
                    Style::Definition => ahead.peek() == b'@',
                    _ => true,
                },
                _ => true,
            };
        }
        false
    }

    fn piece(&mut self, piece: Piece, so_far: &mut Progress<'t>) -> Result<()> {
        let Progress { operation, uses, .. } = so_far;
        match piece {
            // The table has one form whose first two operands change places.
            Piece::Operand(index) => uses.insert(index.min(uses.len()), self.operand()?),
            Piece::Operands => {
                if !uses.is_empty() {
                    self.cursor.eat(b',');
                }
                if self.cursor.peek() == b'%' {
                    self.commas(|parser| parser.operand().map(|used| uses.push(used)))?;
                }
            }
            Piece::Property(name) => self.property(name, operation)?,
            Piece::Type(slot) => self.slot(slot, so_far)?,
            Piece::Class(index) => so_far.classes[index] = Some(self.quoted_enumerant(Vocabulary::StorageClass)?),
            Piece::Successor => operation.successors.push(self.successor()?),
            Piece::Cases => self.cases(operation, so_far.stated[0].expect("the selector's type comes first"))?,
            Piece::Signature => so_far.arguments = self.signature(operation)?,
            Piece::Region => self.region(operation, std::mem::take(&mut so_far.arguments))?,
            Piece::Wrapped => so_far.results = Some(self.wrapped(operation)?),
            Piece::Dictionary | Piece::Literal(_) | Piece::Blank | Piece::Open | Piece::Close => {}
        }
        Ok(())
    }

    fn slot(&mut self, slot: Slot, so_far: &mut Progress<'t>) -> Result<()> {
        match slot {
            Slot::Operand(index) => {
                let at = self.cursor.offset();
                let ty = self.ty()?;
                let &used =
                    so_far.uses.get(index).ok_or_else(|| Error::new(at, "no operand stands before this type"))?;
                self.state(used, Stated::Type(ty))?;
                (so_far.stated[index], so_far.typed) = (Some(ty), index + 1);
            }
            Slot::Operands => {
                for (index, &used) in so_far.uses[so_far.typed..].iter().enumerate() {
                    if index > 0 && !self.cursor.eat(b',') {
                        return Err(self.cursor.expected("`,` and a type for each operand"));
                    }
                    let ty = self.ty()?;
                    self.state(used, Stated::Type(ty))?;
                }
            }
            Slot::Pointee => {
                let ty = self.ty()?;
                self.state(so_far.uses[0], Stated::Pointee(ty))?;
            }
            Slot::Result => so_far.results = Some(Types::from_elem(self.ty()?, 1)),
            Slot::Results => {
                let results = so_far.results.insert(Types::new());
                self.commas(|parser| parser.ty().map(|ty| results.push(ty)))?;
            }
            Slot::Returned => so_far.results = Some(self.returned_types()?),
        }
        Ok(())
    }

    /// The type of a result that the custom form leaves out.
    fn implied_result(&mut self, fit: Fit, so_far: &Progress<'t>) -> Result<TypeId> {
        let stated = |index: usize| so_far.stated[index];
        match fit {
            Fit::Like(_, index) => {
                let element = self.tree.types.add(Type::Bool);
                Ok(stated(index).map_or(element, |model| self.tree.shaped_like(model, element)))
            }
            Fit::Is(Class::Integer) => Ok(self.tree.integer_type(32)),
            Fit::Valued => check::implied_type(&self.tree, &so_far.operation, fit, stated)?
                .ok_or_else(|| self.cursor.expected("`:` and the constant's type")),
            _ => check::implied_type(&self.tree, &so_far.operation, fit, stated)?.ok_or_else(|| {
                Error::new(so_far.operation.at, "the type of the result does not follow from the operands")
            }),
        }
    }

    fn property(&mut self, name: &'static str, operation: &mut Operation) -> Result<()> {
        let value = match dialect::style(name) {
            Style::Enum(vocabulary, dress) => self.dressed_enumerant(vocabulary, dress)?,
            Style::Access { alignment, ids } => return self.access([name, alignment, ids], operation),
            Style::Word => self.word_attribute()?,
            Style::Words => self.comma_list(Self::word_attribute)?,
            Style::Attributes if self.cursor.peek() == b')' => self.tree.list_attribute([]),
            Style::Attributes => self.comma_list(Self::attribute)?,
            Style::Definition => self.symbol().map(|name| self.tree.attributes.add(Attribute::String(name)))?,
            Style::Symbol => self.symbol().map(|name| self.tree.attributes.add(Attribute::Symbol(name)))?,
            Style::Type => self.ty().map(|ty| self.tree.attributes.add(Attribute::Type(ty)))?,
            Style::Indices if self.cursor.peek() != b'[' => {
                return Err(self.cursor.expected("indices such as `[0 : i32]`"));
            }
            Style::Indices | Style::Any => self.attribute()?,
        };
        operation.attributes.push((dialect::key(name), value));
        Ok(())
    }

    fn comma_list(&mut self, item: fn(&mut Self) -> Result<AttributeId>) -> Result<AttributeId> {
        let mut items = Vec::new();
        self.commas(|parser| item(parser).map(|next| items.push(next)))?;
        Ok(self.tree.list_attribute(items))
    }

    /// `["Aligned|NoAliasINTELMask", 4, @scopes]`
    fn access(&mut self, [name, alignment, ids]: [&'static str; 3], operation: &mut Operation) -> Result<()> {
        self.cursor.expect(b'[')?;
        let mask = self.quoted_enumerant(Vocabulary::MemoryAccess)?;
        operation.set(name, self.tree.attributes.add(Attribute::Enum(Vocabulary::MemoryAccess, mask)));
        if mask & lanescope_spirv::spec::MemoryAccess::ALIGNED.bits() != 0 {
            if !self.cursor.eat(b',') {
                return Err(self.cursor.expected("`,` and the alignment"));
            }
            operation.set(alignment, self.word_attribute()?);
        }
        if self.cursor.eat(b',') {
            operation.set(ids, self.comma_list(Self::attribute)?);
        }
        self.cursor.expect(b']')
    }

    /// `default: ^a, 1: ^b(%x : i32)`
    fn cases(&mut self, switch: &mut Operation, selector: TypeId) -> Result<()> {
        self.cursor.expect_token("default")?;
        let mut bits = Vec::new();
        loop {
            self.cursor.expect(b':')?;
            switch.successors.push(self.successor()?);
            if !self.cursor.eat(b',') {
                break;
            }
            let literal = self.literal()?;
            bits.push(self.case_bits(literal, selector)?);
        }
        switch.set("literals", self.tree.cases_attribute(bits.into(), selector));
        Ok(())
    }

    /// Makes the region that the generic form would show.
    fn wrapped(&mut self, outer: &mut Operation) -> Result<Types> {
        if self.cursor.peek() != b'"' {
            return Err(self.cursor.expected("an operation in generic form"));
        }
        let (mut inner, types) = self.generic_operation()?;
        inner.results = self.define_results(&inner, &[], &types)?;
        let mut end = Operation::new(Definition::of(Kind::Yield), inner.at);
        end.operands.clone_from(&inner.results);
        let operations = vec![self.tree.add(inner), self.tree.add(end)];
        outer.region.push(self.tree.blocks.push(Block { at: outer.at, operations, ..Block::default() }));
        Ok(types)
    }
}
