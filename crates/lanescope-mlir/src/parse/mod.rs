//! From text to a tree. The parser resolves names and checks the types that the text states; `check` does the rest.

mod attributes;
mod cursor;
mod custom;
mod generic;
mod known;
mod locations;
mod numbers;
mod regions;
mod types;
mod unlowered;
mod values;

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use foldhash::HashMap;
use smallvec::SmallVec;

use cursor::{Cursor, Token};
pub(crate) use cursor::{is_name_byte, string_end};
use known::Known;
use regions::Labels;
use values::Scopes;

use crate::dialect::Kind;
use crate::error::{Depth, Error, Result};
use crate::find::{Found, Place};
use crate::tree::{AttributeId, OperationId, Tree, TypeId};

/// Few operations take less text.
const TYPICAL_LINE: usize = 40;

pub(crate) struct Parsed {
    pub tree: Tree,
    pub module: OperationId,
    /// Where the first attribute stands that `spirv-lower-abi-attrs` would have turned into an entry point.
    pub entry_point_abi: Option<u32>,
}

pub(crate) fn parse<'t>(found: &'t Found<'t>, place: Place) -> Result<Parsed> {
    let mut parser = Parser {
        cursor: Cursor::new(found.text, place.at),
        tree: Tree::default(),
        depth: Depth::default(),
        scopes: Scopes::default(),
        labels: Labels::default(),
        found,
        place,
        aliases: HashMap::default(),
        known: HashMap::default(),
        decorations: HashMap::default(),
        types: HashMap::default(),
        is_inside_type: false,
        entry_point_abi: None,
    };
    // Growing would copy them all. What is not used takes no memory.
    parser.tree.operations.reserve(found.length_of(place) / TYPICAL_LINE);
    let module = parser.operation()?;
    parser.close_scope()?;
    Ok(Parsed { tree: parser.tree, module, entry_point_abi: parser.entry_point_abi })
}

type Types = SmallVec<[TypeId; 4]>;

struct Parser<'t> {
    cursor: Cursor<'t>,
    tree: Tree,
    depth: Depth,
    scopes: Scopes<'t>,
    /// Those of the innermost region.
    labels: Labels<'t>,
    found: &'t Found<'t>,
    /// That of the module.
    place: Place,
    /// An alias is read when it is first used, since those of other dialects cannot be. It is `None` meanwhile.
    aliases: HashMap<&'t [u8], Option<Aliased>>,
    known: HashMap<Token<'t>, Rc<Known>>,
    /// What the name of an attribute that is no property spells.
    decorations: HashMap<Cow<'t, [u8]>, Option<u32>>,
    /// By their text. A pipeline's output is mostly types, and the same ones over and over.
    types: HashMap<Token<'t>, TypeId>,
    is_inside_type: bool,
    entry_point_abi: Option<u32>,
}

#[derive(Clone, Copy)]
enum Aliased {
    Type(TypeId),
    Attribute(AttributeId),
}

impl<'t> Parser<'t> {
    fn operation(&mut self) -> Result<OperationId> {
        let names = self.result_names()?;
        let (mut operation, types) = match self.cursor.peek() {
            b'"' => self.generic_operation()?,
            _ => self.custom_operation()?,
        };
        operation.position = self.trailing_location()?;
        if operation.definition.kind == Kind::Function {
            self.close_scope()?;
        }
        operation.results = self.define_results(&operation, &names, &types)?;
        let (symbol, at) = (self.tree.name_in(&operation, "sym_name"), operation.at);
        let symbol = symbol.filter(|_| operation.definition.kind != Kind::Module);
        let id = self.tree.add(operation);
        match symbol {
            Some(name) if self.tree.symbols.insert(name, id).is_some() => {
                Err(Error::new(at, format!("`@{}` is defined a second time", self.tree.name_text(name))))
            }
            _ => Ok(id),
        }
    }

    fn known(&mut self, name: &'t [u8], at: u32) -> Result<Rc<Known>> {
        Ok(Rc::clone(match self.known.entry(Token(name)) {
            Entry::Occupied(met) => met.into_mut(),
            Entry::Vacant(new) => new.insert(Rc::new(Known::named(name, at)?)),
        }))
    }

    fn alias(&mut self, name: &'t [u8], at: u32) -> Result<Aliased> {
        let refusal = |cause| Error::new(at, format!("`{}` {cause}", String::from_utf8_lossy(name)));
        if let Some(&known) = self.aliases.get(name) {
            return known.ok_or_else(|| refusal("is defined by way of itself"));
        }
        let start = self.found.alias(name, self.place).ok_or_else(|| refusal("is not defined"))?;
        self.aliases.insert(name, None);
        let after_use = self.cursor;
        self.cursor = after_use.moved_to(start);
        let value = if name[0] == b'!' { Aliased::Type(self.ty()?) } else { Aliased::Attribute(self.attribute()?) };
        self.cursor = after_use;
        self.aliases.insert(name, Some(value));
        Ok(value)
    }

    /// One item or more, with commas between them.
    fn commas(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        loop {
            item(self)?;
            if !self.cursor.eat(b',') {
                return Ok(());
            }
        }
    }

    /// Any number of items in brackets, with commas between them.
    fn enclosed(&mut self, [open, close]: [u8; 2], item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.cursor.expect(open)?;
        if self.cursor.peek() != close {
            self.commas(item)?;
        }
        self.cursor.expect(close)
    }

    fn listed<T>(&mut self, brackets: [u8; 2], mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.enclosed(brackets, |parser| item(parser).map(|next| items.push(next)))?;
        Ok(items)
    }

    fn in_angles<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.cursor.expect(b'<')?;
        let value = inside(self)?;
        self.cursor.expect(b'>').map(|()| value)
    }
}
