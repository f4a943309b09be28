//! `[[unroll]]` and its like.

use lanescope_source::preprocess::{Punct, TokenKind};

use super::Parser;
use crate::check::{Attribute, Checked, Name};
use crate::features;

impl Parser<'_> {
    /// Those in front of a statement.
    pub(super) fn statement_attributes(&mut self) -> Checked<Vec<Attribute>> {
        let at = self.token.at;
        let attributes = self.attributes()?;
        // The statement can still be checked.
        let required = self.check.require(&features::ATTRIBUTES, self.site(at, at), "an attribute");
        required.unwrap_or_else(|fault| self.check.report(fault));
        Ok(attributes)
    }

    pub(super) fn attributes(&mut self) -> Checked<Vec<Attribute>> {
        if self.eat(Punct::LeftBracket).is_none() {
            return Ok(Vec::new());
        }
        self.expect(Punct::LeftBracket)?;
        let mut attributes = Vec::new();
        loop {
            let name = self.attribute_name()?;
            let mut value = None;
            if self.eat(Punct::LeftParen).is_some() {
                value = Some(self.conditional()?);
                self.expect(Punct::RightParen)?;
            }
            attributes.push(Attribute { name, value });
            if self.eat(Punct::Comma).is_none() {
                break;
            }
        }
        self.expect(Punct::RightBracket)?;
        self.expect(Punct::RightBracket)?;
        Ok(attributes)
    }

    /// Two of them are reserved words anywhere else.
    fn attribute_name(&mut self) -> Checked<Name> {
        let token = self.token;
        if token.kind == TokenKind::Identifier
            && matches!(self.check.tree.names.text(token.symbol), "inline" | "noinline")
        {
            self.advance();
            return Ok(Name { symbol: token.symbol, at: token.at });
        }
        self.name()
    }
}
