//! `loc(...)`, reduced to the one position that a finding should name.

use super::values::text;
use super::{Aliased, Parser};
use crate::error::{Error, Result};
use crate::tree::{Attribute, Position};

impl Parser<'_> {
    #[inline]
    pub(super) fn trailing_location(&mut self) -> Result<Option<Position>> {
        if self.cursor.eat_token("loc") { self.bracketed_location() } else { Ok(None) }
    }

    pub(super) fn bracketed_location(&mut self) -> Result<Option<Position>> {
        self.cursor.expect(b'(')?;
        let position = self.location()?;
        self.cursor.expect(b')').map(|()| position)
    }

    fn location(&mut self) -> Result<Option<Position>> {
        let at = self.cursor.offset();
        self.depth.descend(at)?;
        let position = match self.cursor.peek() {
            b'#' => self.aliased_location(at)?,
            b'"' => self.named_location()?,
            _ if self.cursor.eat_token("unknown") => None,
            _ if self.cursor.eat_token("callsite") => self.call_site()?,
            _ if self.cursor.eat_token("fused") => {
                if self.cursor.peek() == b'<' {
                    self.in_angles(|parser| parser.cursor.skip_value())?;
                }
                self.listed(*b"[]", Self::location)?.into_iter().flatten().next()
            }
            _ => return Err(self.cursor.expected("a location")),
        };
        self.depth.climb();
        Ok(position)
    }

    fn aliased_location(&mut self, at: u32) -> Result<Option<Position>> {
        let name = self.cursor.marked_name(b'#', "a location")?;
        // Whoever copies a module out of a file leaves the locations at the file's end behind.
        if !self.aliases.contains_key(name) && self.found.alias(name, self.place).is_none() {
            return Ok(None);
        }
        match self.alias(name, at)? {
            Aliased::Attribute(value) if let Attribute::Location(position) = self.tree.attributes[value] => {
                Ok(position)
            }
            _ => Err(Error::new(at, format!("`{}` is no location", text(name)))),
        }
    }

    /// `"file":1:2`, perhaps with `to 3:4` or `to :4`; `"name"`; or `"name"(location)`.
    fn named_location(&mut self) -> Result<Option<Position>> {
        let name = self.cursor.string()?;
        if self.cursor.peek() == b'(' {
            return self.bracketed_location();
        }
        if !self.cursor.eat(b':') {
            return Ok(None);
        }
        let line = self.cursor.count("a line")?;
        let column = if self.cursor.eat(b':') { self.cursor.count("a column")? } else { 0 };
        if self.cursor.eat_token("to") {
            if self.cursor.peek() != b':' {
                self.cursor.count("a line")?;
            }
            self.cursor.expect(b':')?;
            self.cursor.count("a column")?;
        }
        Ok((line > 0).then(|| Position { file: self.tree.name(&name), line, column }))
    }

    /// The callee's position is where the operation was written.
    fn call_site(&mut self) -> Result<Option<Position>> {
        self.cursor.expect(b'(')?;
        let callee = self.location()?;
        self.cursor.expect_token("at")?;
        let caller = self.location()?;
        self.cursor.expect(b')').map(|()| callee.or(caller))
    }
}
