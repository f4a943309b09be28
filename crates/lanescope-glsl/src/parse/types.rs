//! Type specifiers, with the definitions of structs.

use lanescope_source::preprocess::{Punct, TokenKind};

use super::Parser;
use super::words::{Generic, Keyword, TypeWord, Word};
use crate::check::{Checked, Dimensions, Name, Qualifiers, Specifier};
use crate::limits::MAX_TYPE_DEPTH;
use crate::tree::{Member, TypeId};

impl Parser<'_> {
    /// A type, with the brackets that follow it.
    pub(super) fn type_specifier(&mut self) -> Checked<Specifier> {
        let token = self.token;
        let element = match self.word() {
            Some(Word::Type(word)) => {
                self.advance();
                self.check.built_in_type(word.ty(), token.at)?
            }
            Some(Word::Name) => {
                self.advance();
                self.check.named_type(Name { symbol: token.symbol, at: token.at })?
            }
            Some(Word::Keyword(Keyword::Struct)) => self.struct_definition()?,
            Some(Word::Keyword(Keyword::Generic(generic))) => self.generic_type(generic)?,
            Some(Word::Keyword(Keyword::SpirvType)) => self.spirv_type()?,
            _ => return Err(self.unexpected("a type")),
        };
        Ok(Specifier { element, dimensions: self.dimensions()?, at: token.at })
    }

    /// Any number of `[size]` and `[]`.
    #[inline(always)]
    pub(super) fn dimensions(&mut self) -> Checked<Dimensions> {
        if self.is(Punct::LeftBracket) { self.brackets() } else { Ok(Dimensions::new()) }
    }

    fn brackets(&mut self) -> Checked<Dimensions> {
        let mut dimensions = Dimensions::new();
        while let Some(at) = self.eat(Punct::LeftBracket) {
            if dimensions.len() == MAX_TYPE_DEPTH as usize {
                return Err(self.check.too_deep_type(at));
            }
            let size = if self.is(Punct::RightBracket) { None } else { Some(self.nested(Self::conditional)?) };
            self.expect(Punct::RightBracket)?;
            dimensions.push(size.map(|size| self.check.array_size(size, self.site(at, at))).transpose()?);
        }
        Ok(dimensions)
    }

    /// Reads the `void` of `(void)`.
    pub(super) fn eat_void_list(&mut self) -> bool {
        let is_void = matches!(self.word(), Some(Word::Type(TypeWord::Void))) && self.next_is(Punct::RightParen);
        if is_void {
            self.advance();
        }
        is_void
    }

    /// Whether the type that starts here is followed by `(`, which makes it a constructor.
    #[inline(never)]
    pub(super) fn is_at_constructor(&self, has_parameters: bool) -> bool {
        let mut tokens = self.ahead().peekable();
        if has_parameters && tokens.peek().is_some_and(|token| token.is(Punct::Less)) {
            let mut open = 0;
            tokens.find(|token| {
                open += i32::from(token.is(Punct::LeftParen)) - i32::from(token.is(Punct::RightParen));
                token.is(Punct::Greater) && open == 0 || token.is(Punct::Semicolon)
            });
        }
        let mut open = 0;
        let after = tokens.find(|token| match token.kind {
            TokenKind::Punct(Punct::LeftBracket) => {
                open += 1;
                false
            }
            TokenKind::Punct(Punct::RightBracket) => {
                open -= 1;
                false
            }
            _ => open <= 0 || token.is(Punct::Semicolon),
        });
        after.is_some_and(|token| token.is(Punct::LeftParen))
    }

    #[inline(never)]
    fn generic_type(&mut self, generic: Generic) -> Checked<TypeId> {
        let first = self.advance().at;
        self.expect(Punct::Less)?;
        let (mut component, mut parameters) = (None, Vec::new());
        if matches!(generic, Generic::NvMatrix(_) | Generic::Addressing { .. }) {
            parameters.push(self.nested(Self::unary)?);
        } else {
            component = Some(self.nested(Self::type_specifier)?);
        }
        while self.eat(Punct::Comma).is_some() {
            parameters.push(self.nested(Self::unary)?);
        }
        self.expect(Punct::Greater)?;
        self.check.generic_type(generic, component.as_ref(), &parameters, self.site(first, first))
    }

    #[inline(never)]
    fn struct_definition(&mut self) -> Checked<TypeId> {
        let at = self.advance().at;
        let name = self.eat_name();
        let members = self.members()?;
        self.check.define_struct(name, members, at)
    }

    /// The braces of a struct or block.
    pub(super) fn members(&mut self) -> Checked<Vec<Member>> {
        self.expect(Punct::LeftBrace)?;
        let mut members = Vec::new();
        loop {
            let qualifiers = self.qualifiers()?;
            if self.word() == Some(Word::Keyword(Keyword::Struct)) {
                let fault = self.check.error(self.token.at, "a struct cannot be defined inside a struct or block");
                return Err(fault.note("define it before, and name it here"));
            }
            self.member_line(&qualifiers, &mut members)?;
            if self.eat(Punct::RightBrace).is_some() {
                return Ok(members);
            }
        }
    }

    fn member_line(&mut self, qualifiers: &Qualifiers, members: &mut Vec<Member>) -> Checked<()> {
        let specifier = self.type_specifier()?;
        loop {
            let name = self.name()?;
            let dimensions = self.dimensions()?;
            members.push(self.check.member(qualifiers, &specifier, name, &dimensions)?);
            if self.eat(Punct::Comma).is_none() {
                return self.expect(Punct::Semicolon).map(drop);
            }
        }
    }
}
