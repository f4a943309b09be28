//! The names of values. A name holds from its region's start to its end, so a use may come before the definition.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Parser;
use super::cursor::Token;
use crate::dialect::{Kind, Vocabulary};
use crate::error::{Error, Result};
use crate::tree::{Operation, Type, TypeId, Value, Values};

#[derive(Default)]
pub(super) struct Scopes<'t> {
    defined: HashMap<Token<'t>, Values>,
    /// The keys of `defined`, in the order of their definitions.
    order: Vec<&'t [u8]>,
    /// By name and index, with the first use.
    awaited: HashMap<(&'t [u8], u32), Use<'t>>,
    /// What the text has stated about values that were not defined yet.
    deferred: Vec<(Use<'t>, Stated)>,
}

#[derive(Clone, Copy)]
pub(super) struct Use<'t> {
    pub value: Value,
    name: &'t [u8],
    at: u32,
    is_defined: bool,
}

/// What the text says of an operand.
#[derive(Clone, Copy)]
pub(super) enum Stated {
    Type(TypeId),
    Pointee(TypeId),
    Class(u32),
}

/// `%name`, or `%name:2` for several results.
#[derive(Clone, Copy)]
pub(super) struct Binding<'t> {
    name: &'t [u8],
    at: u32,
    count: u32,
}

impl Scopes<'_> {
    pub(super) fn mark(&self) -> usize {
        self.order.len()
    }

    /// Forgets the names that were defined after the mark.
    pub(super) fn forget(&mut self, mark: usize) {
        for name in self.order.drain(mark..) {
            self.defined.remove(&Token(name));
        }
    }
}

impl<'t> Parser<'t> {
    pub(super) fn operand(&mut self) -> Result<Use<'t>> {
        let (at, name) = (self.cursor.offset(), self.cursor.marked_name(b'%', "a value such as `%0`")?);
        let is_indexed = self.cursor.peek() == b'#' && self.cursor.rest().get(1).is_some_and(u8::is_ascii_digit);
        let index = if is_indexed && self.cursor.eat(b'#') { self.cursor.count("an index")? } else { 0 };
        if let Some(values) = self.scopes.defined.get(&Token(name)) {
            let refusal = || Error::new(at, format!("`{}` has no result {index}", text(name)));
            let &value = values.get(index as usize).ok_or_else(refusal)?;
            return Ok(Use { value, name, at, is_defined: true });
        }
        let first = self.scopes.awaited.entry((name, index)).or_insert_with(|| {
            let unknown = self.tree.types.add(Type::Void);
            Use { value: self.tree.value(unknown), name, at, is_defined: false }
        });
        Ok(Use { at, ..*first })
    }

    pub(super) fn binding(&mut self) -> Result<Binding<'t>> {
        Ok(Binding { at: self.cursor.offset(), name: self.cursor.marked_name(b'%', "a name such as `%0`")?, count: 1 })
    }

    /// What stands before an operation's `=`.
    pub(super) fn result_names(&mut self) -> Result<SmallVec<[Binding<'t>; 1]>> {
        let mut names = SmallVec::new();
        if self.cursor.peek() == b'%' {
            self.commas(|parser| {
                let binding = parser.binding()?;
                let count = if parser.cursor.eat(b':') { parser.cursor.count("a count of results")? } else { 1 };
                names.push(Binding { count, ..binding });
                Ok(())
            })?;
            self.cursor.expect(b'=')?;
        }
        Ok(names)
    }

    pub(super) fn define_results(
        &mut self,
        of: &Operation,
        names: &[Binding<'t>],
        mut types: &[TypeId],
    ) -> Result<Values> {
        if names.is_empty() {
            return Ok(types.iter().map(|&ty| self.tree.value(ty)).collect());
        }
        let named: u64 = names.iter().map(|binding| u64::from(binding.count)).sum();
        if named != types.len() as u64 {
            let results = lanescope_source::counted(types.len(), "result");
            return Err(Error::new(
                of.at,
                format!("this `{}` has {results}, but the text names {named}", of.definition),
            ));
        }
        let mut results = Values::new();
        for &binding in names {
            let own;
            (own, types) = types.split_at(binding.count as usize);
            results.extend(self.define(binding, own)?);
        }
        if of.definition.kind == Kind::Variable {
            self.keep_name(names[0], results[0]);
        }
        Ok(results)
    }

    pub(super) fn define(&mut self, Binding { name, at, .. }: Binding<'t>, types: &[TypeId]) -> Result<Values> {
        let mut values = Values::new();
        for (index, &ty) in (0..).zip(types) {
            let awaited =
                if self.scopes.awaited.is_empty() { None } else { self.scopes.awaited.remove(&(name, index)) };
            let value = awaited.map_or_else(|| self.tree.value(ty), |first| first.value);
            self.tree.values[value].ty = ty;
            values.push(value);
        }
        if self.scopes.defined.insert(Token(name), values.clone()).is_some() {
            return Err(Error::new(at, format!("`{}` is defined a second time", text(name))));
        }
        self.scopes.order.push(name);
        Ok(values)
    }

    /// For findings and slots. MLIR's own names, such as `%3` and `%arg0`, would say nothing there.
    pub(super) fn keep_name(&mut self, Binding { name, .. }: Binding<'t>, value: Value) {
        if !name[1..].strip_prefix(b"arg").unwrap_or(&name[1..]).iter().all(u8::is_ascii_digit) {
            self.tree.values[value].name = Some(self.tree.name(&name[1..]));
        }
    }

    #[inline]
    pub(super) fn state(&mut self, used: Use<'t>, stated: Stated) -> Result<()> {
        if !used.is_defined {
            self.scopes.deferred.push((used, stated));
            return Ok(());
        }
        let ty = self.tree.type_of(used.value);
        let holds = match stated {
            Stated::Type(wanted) => ty == wanted,
            Stated::Pointee(wanted) => self.tree.pointee(ty) == Some(wanted),
            Stated::Class(wanted) => self.tree.storage_class(ty) == Some(wanted),
        };
        if holds { Ok(()) } else { Err(self.contradiction(used, stated)) }
    }

    #[cold]
    fn contradiction(&self, used: Use<'t>, stated: Stated) -> Error {
        let wanted = match stated {
            Stated::Type(ty) => self.tree.describe(ty),
            Stated::Pointee(ty) => format!("a pointer to {}", self.tree.describe(ty)),
            Stated::Class(class) => {
                format!("a pointer of class {}", Vocabulary::StorageClass.text(class).unwrap_or_default())
            }
        };
        let own = self.tree.describe(self.tree.type_of(used.value));
        Error::new(used.at, format!("`{}` has the type {own}, but is used here as {wanted}", text(used.name)))
    }

    /// Ends a function, whose values nothing else can define.
    pub(super) fn close_scope(&mut self) -> Result<()> {
        if let Some(first) = std::mem::take(&mut self.scopes.awaited).into_values().min_by_key(|first| first.at) {
            return Err(Error::new(first.at, format!("`{}` is not defined", text(first.name))));
        }
        let mut deferred = std::mem::take(&mut self.scopes.deferred).into_iter();
        deferred.try_for_each(|(used, stated)| self.state(Use { is_defined: true, ..used }, stated))
    }
}

pub(super) fn text(name: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(name)
}
