//! From text to a tree. The parser resolves names and checks the types that the text states; `check` does the rest.

mod attributes;
mod cursor;
mod custom;
mod generic;
mod locations;
mod numbers;
mod regions;
mod types;
mod unlowered;
mod values;

use foldhash::HashMap;
use smallvec::SmallVec;

use cursor::Cursor;
pub(crate) use cursor::{is_name_byte, string_end};
use regions::Labels;
use values::Scopes;

use crate::dialect::{Definition, Kind};
use crate::error::{Depth, Error, Result};
use crate::find::{Found, Place};
use crate::tree::{AttributeId, Operation, OperationId, Tree, TypeId};

pub(crate) struct Parsed {
    pub tree: Tree,
    pub module: OperationId,
    /// Where the first attribute stands that `spirv-lower-abi-attrs` would have turned into an entry point.
    pub entry_point_abi: Option<u32>,
}

pub(crate) fn parse(text: &[u8], found: &Found<'_>, place: Place) -> Result<Parsed> {
    let mut parser = Parser {
        cursor: Cursor::new(text, place.at),
        tree: Tree::default(),
        depth: Depth::default(),
        scopes: Scopes::default(),
        labels: Labels::default(),
        found,
        place,
        aliases: HashMap::default(),
        definitions: HashMap::default(),
        entry_point_abi: None,
    };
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
    definitions: HashMap<&'t [u8], Definition>,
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

    fn definition(&mut self, name: &'t [u8], at: u32) -> Result<Definition> {
        if let Some(&known) = self.definitions.get(name) {
            return Ok(known);
        }
        let text = String::from_utf8_lossy(name);
        let Some(own) = text.strip_prefix("spirv.") else { return Err(unlowered::operation(&text, at)) };
        if own.starts_with("ARM.Graph") {
            return Err(Error::new(at, format!("`{text}` is not supported: graphs of SPV_ARM_graph are no kernels")));
        }
        let unknown =
            || Error::new(at, format!("the dialect has no `{text}`")).with_suggestion(own, Definition::names());
        let definition = Definition::named(own).ok_or_else(unknown)?;
        self.definitions.insert(name, definition);
        Ok(definition)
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

    fn new_operation(&mut self, name: &'t [u8], at: u32) -> Result<Operation> {
        self.definition(name, at).map(|definition| Operation::new(definition, at))
    }
}
