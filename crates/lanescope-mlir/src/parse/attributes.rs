//! Attributes, and the dictionaries that hold them. The value of one that means nothing to SPIR-V is not even parsed.

use std::borrow::Cow;

use lanescope_spirv::Version;

use super::values::text;
use super::{Aliased, Parser};
use crate::dialect::{self, Dress, Record, Vocabulary};
use crate::error::{Error, Result};
use crate::tree::{Attribute, AttributeId, Decoration, Key, Name, Operation, Requirements};

impl<'t> Parser<'t> {
    pub(super) fn attribute(&mut self) -> Result<AttributeId> {
        let at = self.cursor.offset();
        self.depth.descend(at)?;
        let attribute = match self.cursor.peek() {
            b'#' => self.marked_attribute(at)?,
            _ => self.builtin_attribute(at).map(|attribute| self.tree.attributes.add(attribute))?,
        };
        self.depth.climb();
        Ok(attribute)
    }

    pub(super) fn symbol(&mut self) -> Result<Name> {
        self.cursor.symbol().map(|name| self.tree.name(&name))
    }

    /// Adds the properties and the decorations in `{...}` to an operation.
    pub(super) fn dictionary(&mut self, operation: &mut Operation, properties: &[&'static str]) -> Result<()> {
        self.enclosed(*b"{}", |parser| {
            let (at, name) = (parser.cursor.offset(), parser.entry_name()?);
            let property = properties.iter().find(|own| own.as_bytes() == &*name).map(|own| dialect::key(own));
            let mut decoration =
                || *parser.decorations.entry(name.clone()).or_insert_with(|| dialect::decoration_named(&name));
            let Some(key) = property.or_else(|| decoration().map(Key::Decoration)) else {
                if *name == *b"spirv.entry_point_abi" {
                    parser.entry_point_abi.get_or_insert(at);
                }
                return parser.skip_entry_value();
            };
            if operation.attribute(key).is_some() {
                return Err(Error::new(at, format!("`{}` is given a second time", text(&name))));
            }
            parser.entry_value().map(|value| operation.attributes.push((key, value)))
        })
    }

    /// That of an argument or a result, where each name starts with the dialect's.
    fn decorations(&mut self) -> Result<Attribute> {
        let mut decorations = Vec::new();
        self.enclosed(*b"{}", |parser| {
            let (at, name) = (parser.cursor.offset(), parser.entry_name()?);
            if *name == *b"spirv.decoration" {
                let value = parser.entry_value()?;
                let Attribute::Enum(Vocabulary::Decoration, number) = parser.tree.attributes[value] else {
                    return Err(Error::new(
                        at,
                        "`spirv.decoration` takes a value such as `#spirv.decoration<Aliased>`",
                    ));
                };
                decorations.push(Decoration { number, value: parser.tree.attributes.add(Attribute::Unit) });
                return Ok(());
            }
            match name.strip_prefix(b"spirv.").and_then(dialect::decoration_named) {
                Some(number) => parser.entry_value().map(|value| decorations.push(Decoration { number, value })),
                None => parser.skip_entry_value(),
            }
        })?;
        Ok(Attribute::Decorations(decorations.into()))
    }

    fn entry_name(&mut self) -> Result<Cow<'t, [u8]>> {
        if self.cursor.peek() == b'"' {
            self.cursor.string()
        } else {
            self.cursor.word("the name of an attribute").map(Cow::Borrowed)
        }
    }

    fn entry_value(&mut self) -> Result<AttributeId> {
        if self.cursor.eat(b'=') { self.attribute() } else { Ok(self.tree.attributes.add(Attribute::Unit)) }
    }

    fn skip_entry_value(&mut self) -> Result<()> {
        if self.cursor.eat(b'=') { self.cursor.skip_value() } else { Ok(()) }
    }

    fn builtin_attribute(&mut self, at: u32) -> Result<Attribute> {
        Ok(match (self.cursor.peek(), self.cursor.peek_word()) {
            (b'0'..=b'9' | b'-', _) | (_, b"true" | b"false") => self.number()?,
            (b'"', _) => Attribute::String(self.cursor.string().map(|text| self.tree.name(&text))?),
            (b'@', _) => Attribute::Symbol(self.symbol()?),
            (b'[', _) => Attribute::List(self.listed(*b"[]", Self::attribute)?.into()),
            (b'{', _) => self.decorations()?,
            (_, b"dense_resource" | b"sparse") => {
                let error = Error::new(at, format!("{} is not supported", self.cursor.quoted_token()));
                return Err(error.with_note("write the numbers out with `dense<...>`"));
            }
            _ if self.cursor.eat_token("dense") => self.dense(at)?,
            _ if self.cursor.eat_token("unit") => Attribute::Unit,
            _ if self.cursor.eat_token("array") => self.in_angles(Self::typed_array)?,
            _ if self.cursor.eat_token("loc") => Attribute::Location(self.bracketed_location()?),
            (b'!' | b'(', _) => Attribute::Type(self.ty()?),
            (_, word) if !word.is_empty() && !word.contains(&b'.') => Attribute::Type(self.ty()?),
            _ => return Err(self.cursor.expected("a value")),
        })
    }

    /// `i32: 1, 2`
    fn typed_array(&mut self) -> Result<Attribute> {
        let (ty, mut items) = (self.ty()?, Vec::new());
        if self.cursor.eat(b':') {
            self.commas(|parser| {
                let bits = parser.literal().and_then(|literal| parser.bits(literal, ty))?;
                items.push(parser.tree.attributes.add(Attribute::Number { bits, ty }));
                Ok(())
            })?;
        }
        Ok(Attribute::List(items.into()))
    }

    fn marked_attribute(&mut self, at: u32) -> Result<AttributeId> {
        let name = self.cursor.marked_name(b'#', "an attribute")?;
        if !name.contains(&b'.') {
            let Aliased::Attribute(value) = self.alias(name, at)? else { unreachable!("`#` marks an attribute") };
            return Ok(value);
        }
        let own = name.strip_prefix(b"#spirv.").unwrap_or_default();
        let attribute = if let Some(vocabulary) = Vocabulary::with_mnemonic(own) {
            Attribute::Enum(vocabulary, self.in_angles(|parser| parser.enumerant(vocabulary))?)
        } else if let Some(record) = Record::ALL.into_iter().find(|record| record.mnemonic.as_bytes() == own) {
            self.record(record, at)?
        } else if own == b"vce" {
            Attribute::Requirements(Box::new(self.in_angles(Self::requirements)?))
        } else if own == b"null" {
            self.cursor.expect(b':')?;
            Attribute::Null(self.ty()?)
        } else {
            return Err(Error::new(at, format!("`{}` is not supported here", text(name))));
        };
        Ok(self.tree.attributes.add(attribute))
    }

    fn record(&mut self, record: Record, at: u32) -> Result<Attribute> {
        let mut values = [None; 2];
        self.enclosed(*b"<>", |parser| {
            let Some(index) = record.fields.iter().position(|field| parser.cursor.eat_token(field)) else {
                return Err(parser.cursor.expected(&format!("`{}`", record.fields.join("` or `"))));
            };
            parser.cursor.expect(b'=')?;
            values[index] = Some(if index == 0 {
                parser.attribute()?
            } else {
                parser.dressed_enumerant(record.vocabulary, record.dress())?
            });
            Ok(())
        })?;
        let values: Option<Box<[_]>> = values.into_iter().collect();
        let refusal = || Error::new(at, format!("this attribute needs `{}`", record.fields.join("` and `")));
        Ok(Attribute::Record(record, values.ok_or_else(refusal)?))
    }

    /// `v1.3, [Shader], [SPV_KHR_16bit_storage]`
    fn requirements(&mut self) -> Result<Requirements> {
        let minor_version = match *self.cursor.peek_word() {
            [b'v', b'1', b'.', digit] if (b'0'..=b'0' + Version::NEWEST.minor).contains(&digit) => digit - b'0',
            _ => return Err(self.cursor.expected(&format!("a version from `v1.0` to `v{}`", Version::NEWEST))),
        };
        self.cursor.take("v1.0".len());
        self.cursor.expect(b',')?;
        let capabilities = self.listed(*b"[]", |parser| parser.enumerant(Vocabulary::Capability))?;
        self.cursor.expect(b',')?;
        let extensions = self.listed(*b"[]", |parser| parser.entry_name().map(|name| parser.tree.name(&name)))?;
        Ok(Requirements { minor_version, capabilities, extensions })
    }

    /// MLIR also takes the whole attribute, `#spirv.scope<Device>`, for `<Device>`.
    pub(super) fn dressed_enumerant(&mut self, vocabulary: Vocabulary, dress: Dress) -> Result<AttributeId> {
        let number = match dress {
            Dress::Angles if self.cursor.peek() == b'#' => return self.attribute(),
            Dress::Angles => self.in_angles(|parser| parser.enumerant(vocabulary))?,
            Dress::Bare => self.enumerant(vocabulary)?,
            Dress::Quotes => self.quoted_enumerant(vocabulary)?,
        };
        Ok(self.tree.attributes.add(Attribute::Enum(vocabulary, number)))
    }

    /// A name, or several with `|` between them.
    pub(super) fn enumerant(&mut self, vocabulary: Vocabulary) -> Result<u32> {
        let (at, start) = (self.cursor.offset(), self.cursor.rest());
        loop {
            let word = self.cursor.peek_word();
            if word.is_empty() {
                return Err(self.cursor.expected(&format!("a `{}`", vocabulary.mnemonic())));
            }
            let length = (self.cursor.offset() - at) as usize + self.cursor.take(word.len()).len();
            if !self.cursor.eat(b'|') {
                return number(vocabulary, &start[..length], at);
            }
        }
    }

    pub(super) fn quoted_enumerant(&mut self, vocabulary: Vocabulary) -> Result<u32> {
        let at = self.cursor.offset();
        if self.cursor.peek() != b'"' {
            return Err(self.cursor.expected(&format!("a `{}` in quotes", vocabulary.mnemonic())));
        }
        number(vocabulary, &self.cursor.string()?, at)
    }
}

fn number(vocabulary: Vocabulary, name: &[u8], at: u32) -> Result<u32> {
    vocabulary.number(name).ok_or_else(|| {
        let name = text(name);
        Error::new(at, format!("`{name}` is no `{}`", vocabulary.mnemonic())).with_suggestion(&name, vocabulary.names())
    })
}
