//! The qualifiers before a type.

use lanescope_source::preprocess::{Punct, TokenKind};

use super::Parser;
use super::words::{QualifierWord, Word};
use crate::check::{Checked, Name, Qualifiers};

impl Parser<'_> {
    /// Any number of them, in any order.
    #[inline(always)]
    pub(super) fn qualifiers(&mut self) -> Checked<Qualifiers> {
        let mut qualifiers = Qualifiers::new(self.token.at);
        if matches!(self.word(), Some(Word::Qualifier(_))) {
            self.read_qualifiers(&mut qualifiers)?;
        }
        Ok(qualifiers)
    }

    fn read_qualifiers(&mut self, qualifiers: &mut Qualifiers) -> Checked<()> {
        while let Some(Word::Qualifier(word)) = self.word() {
            let token = self.advance();
            let name = Name { symbol: token.symbol, at: token.at };
            if word == QualifierWord::Layout && !qualifiers.is_written {
                qualifiers.at = self.ahead().next().map_or(token.at, |first| first.at);
            }
            qualifiers.is_written = true;
            qualifiers.ends_in_precision = matches!(word, QualifierWord::Precision(_));
            match word {
                QualifierWord::Layout => self.layout(qualifiers)?,
                QualifierWord::Storage(storage) => self.check.add_storage(qualifiers, storage, name)?,
                QualifierWord::Precision(precision) => self.check.add_precision(qualifiers, precision)?,
                QualifierWord::Flag(flag) => self.check.add_flag(qualifiers, flag, name)?,
                QualifierWord::SpirvDecoration(form) => {
                    let decoration = self.annotation(form)?;
                    self.check.add_decoration(qualifiers, decoration, name.at)?;
                }
                QualifierWord::SpirvStorage => {
                    let class = self.storage_class()?;
                    self.check.add_storage_class(qualifiers, class, name)?;
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn layout(&mut self, qualifiers: &mut Qualifiers) -> Checked<()> {
        self.expect(Punct::LeftParen)?;
        loop {
            if self.token.kind != TokenKind::Identifier {
                return Err(self.unexpected("a layout qualifier"));
            }
            let token = self.advance();
            let name = Name { symbol: token.symbol, at: token.at };
            if self.eat(Punct::Assign).is_some() {
                let value = self.conditional()?;
                self.check.add_layout_value(qualifiers, name, value)?;
            } else {
                self.check.add_layout_word(qualifiers, name)?;
            }
            if self.eat(Punct::Comma).is_none() {
                return self.expect(Punct::RightParen).map(drop);
            }
        }
    }
}
