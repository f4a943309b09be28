//! Keeps the text of types and constants short. Each level of a type can double its length when it is written out.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};

use crate::limits::{MAX_PRINTED_BYTES, MAX_PRINTED_NESTING};
use crate::names::Unique;
use crate::tree::{Attribute, AttributeId, Name, Tree, Type, TypeId};

/// Longer text gets an alias.
const LONGEST_TYPE: usize = 60;
const LONGEST_CONSTANT: usize = 100;
/// MLIR 22 reads a reference to an enclosing struct only inside that struct's own text, so this is a last resort.
const LONGEST_OPEN_TYPE: usize = 256;
/// A message shows only so much of a type.
const BRIEF_DEPTH: usize = 4;
const BRIEF_ITEMS: usize = 6;

pub(super) struct Spelling<'t> {
    pub tree: &'t Tree,
    /// None in a message, which shortens types by leaving parts out.
    aliases: Option<Aliases>,
    depth: usize,
    /// The structs whose members are being written, and whether the text so far refers to one of them.
    pub open: HashSet<Name>,
    pub is_open: bool,
    /// Those of the symbols and strings so far, any number of which may stand in one operation.
    pub name_bytes: usize,
}

#[derive(Default)]
struct Aliases {
    definitions: String,
    taken: Unique,
    types: HashMap<TypeId, String>,
    constants: HashMap<AttributeId, String>,
    is_too_deep: bool,
}

impl Tree {
    /// A type for a message, in backquotes.
    pub(crate) fn describe(&self, ty: TypeId) -> String {
        let mut text = String::from("`");
        Spelling { aliases: None, ..Spelling::with_aliases(self) }.ty(ty, &mut text);
        text + "`"
    }
}

impl<'t> Spelling<'t> {
    pub(super) fn with_aliases(tree: &'t Tree) -> Self {
        Self {
            tree,
            aliases: Some(Aliases::default()),
            depth: 0,
            open: HashSet::default(),
            is_open: false,
            name_bytes: 0,
        }
    }

    /// The lines that define them. None if something was too deep to be written.
    pub(super) fn into_aliases(self) -> Option<String> {
        self.aliases.filter(|aliases| !aliases.is_too_deep).map(|aliases| aliases.definitions)
    }

    pub(super) fn ty(&mut self, ty: TypeId, out: &mut String) {
        if let Some(known) = self.aliases.as_ref().and_then(|aliases| aliases.types.get(&ty)) {
            return out.push_str(known);
        }
        let own = &self.tree.types[ty];
        let is_reference = matches!(own, Type::Named(name) if self.open.contains(name));
        let was_open = std::mem::take(&mut self.is_open);
        let mut text = self.nested(|spelling, text| spelling.written_out(ty, text));
        if let Some(aliases) = self.aliases.as_mut().filter(|_| !is_reference) {
            let stem = match own {
                &Type::Named(name) => Some(self.tree.name_text(name)),
                _ if text.len() <= if self.is_open { LONGEST_OPEN_TYPE } else { LONGEST_TYPE } => None,
                _ => Some(alias_stem(self.tree, own).to_owned()),
            };
            if let Some(stem) = stem {
                text = aliases.define('!', &stem, &text);
                self.is_open = false;
            }
            if !self.is_open {
                aliases.types.insert(ty, text.clone());
            }
        }
        self.is_open |= was_open;
        out.push_str(&text);
    }

    /// An attribute that may be a long list, which functions and other lists may share.
    pub(super) fn constant(&mut self, attribute: AttributeId, out: &mut String) {
        if !matches!(self.tree.attributes[attribute], Attribute::List(_) | Attribute::Dense { .. }) {
            return self.attribute(attribute, out);
        }
        if let Some(known) = self.aliases.as_ref().and_then(|aliases| aliases.constants.get(&attribute)) {
            return out.push_str(known);
        }
        let mut text = self.nested(|spelling, text| spelling.attribute(attribute, text));
        if let Some(aliases) = &mut self.aliases {
            if text.len() > LONGEST_CONSTANT {
                text = aliases.define('#', "constant", &text);
            }
            aliases.constants.insert(attribute, text.clone());
        }
        out.push_str(&text);
    }

    /// The text of a name that is to be written. It is empty once there is too much, which the printer then refuses.
    pub(super) fn counted(&mut self, name: Name) -> &'t [u8] {
        let text = &self.tree.names[name];
        self.name_bytes += text.len();
        if self.name_bytes > MAX_PRINTED_BYTES { &[] } else { text }
    }

    pub(super) fn commas<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        out: &mut String,
        mut item: impl FnMut(&mut Self, T, &mut String),
    ) {
        for (index, next) in items.into_iter().enumerate() {
            if index > 0 {
                out.push_str(", ");
            }
            if index == BRIEF_ITEMS && self.aliases.is_none() {
                return out.push_str("...");
            }
            item(self, next, out);
        }
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self, &mut String)) -> String {
        let mut text = String::new();
        match &mut self.aliases {
            None if self.depth == BRIEF_DEPTH => text.push_str("..."),
            Some(aliases) if self.depth == MAX_PRINTED_NESTING => aliases.is_too_deep = true,
            _ => {
                self.depth += 1;
                write(self, &mut text);
                self.depth -= 1;
            }
        }
        text
    }
}

impl Aliases {
    fn define(&mut self, mark: char, stem: &str, text: &str) -> String {
        let name = format!("{mark}{}", self.taken.claim(stem));
        let _ = writeln!(self.definitions, "{name} = {text}");
        name
    }
}

fn alias_stem(tree: &Tree, ty: &Type) -> &'static str {
    match *ty {
        Type::Pointer { pointee, .. } if tree.signature(pointee).is_some() => "function_pointer",
        Type::Pointer { .. } => "pointer",
        Type::Array { .. } => "array",
        Type::Struct(_) => "struct",
        Type::Image { .. } | Type::SampledImage(_) => "image",
        Type::Function { .. } => "function",
        _ => "type",
    }
}
