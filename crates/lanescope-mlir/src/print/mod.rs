//! From a tree to text: the custom form of the table, or the generic one where that cannot say everything.

mod attributes;
mod labels;
mod spelling;
mod types;

use std::fmt::Write;

use labels::Labels;
use spelling::Spelling;

use crate::dialect::{self, Dress, Kind, Piece, Pieces, Slot, Style, Vocabulary};
use crate::error::{Error, Result};
use crate::limits::{MAX_PRINTED_BYTES, MAX_PRINTED_NESTING};
use crate::tree::{Attribute, AttributeId, Key, Operation, OperationId, Successor, Tree, Type, Value};

/// Beside the text, where each operation starts in it and where it came from.
pub(crate) fn print(tree: &Tree, module: OperationId) -> Result<(String, Vec<(usize, u32)>)> {
    let mut printer = Printer {
        tree,
        out: String::new(),
        origins: Vec::new(),
        depth: 0,
        spelling: Spelling::with_aliases(tree),
        labels: Labels::default(),
    };
    printer.operation(&tree.operations[module]);
    if printer.is_full() {
        return Err(Error::new(0, format!("the module's MLIR would have more than {} MiB", MAX_PRINTED_BYTES >> 20)));
    }
    let refusal = || Error::new(0, format!("a type or a constant nests more than {MAX_PRINTED_NESTING} deep"));
    let mut text = printer.spelling.into_aliases().ok_or_else(refusal)?;
    if !text.is_empty() {
        text.push('\n');
    }
    printer.origins.iter_mut().for_each(|(start, _)| *start += text.len());
    Ok((text + &printer.out, printer.origins))
}

struct Printer<'t> {
    tree: &'t Tree,
    out: String,
    origins: Vec<(usize, u32)>,
    depth: usize,
    spelling: Spelling<'t>,
    labels: Labels,
}

/// How far the custom form of one operation has come.
#[derive(Default)]
struct Progress {
    operands: usize,
    typed: usize,
    successors: usize,
    /// The decorations that have had a place of their own.
    shown: Vec<Key>,
}

impl Printer<'_> {
    fn is_full(&self) -> bool {
        self.out.len().max(self.spelling.name_bytes) > MAX_PRINTED_BYTES
    }

    fn operation(&mut self, operation: &Operation) {
        if self.is_full() {
            return;
        }
        if operation.definition.kind == Kind::Function {
            self.labels.start_function();
        }
        self.origins.push((self.out.len(), operation.at));
        self.indent(self.depth);
        if !operation.results.is_empty() {
            self.values(&operation.results);
            self.out.push_str(" = ");
        }
        if has_custom_form(operation) {
            self.custom(operation);
        } else {
            self.generic(operation);
        }
        if let Some(position) = operation.position {
            self.out.push_str(" loc(");
            attributes::string(&self.tree.names[position.file], &mut self.out);
            let _ = write!(self.out, ":{}:{})", position.line, position.column);
        }
        self.out.push('\n');
    }

    fn generic(&mut self, operation: &Operation) {
        let _ = write!(self.out, "\"{}\"(", operation.definition);
        self.values(&operation.operands);
        self.out.push(')');
        if !operation.successors.is_empty() {
            self.out.push('[');
            self.commas(&operation.successors, Self::successor);
            self.out.push(']');
        }
        let properties: Vec<_> = operation
            .attributes
            .iter()
            .filter_map(|&(key, value)| match key {
                Key::Property(name) => Some((name, value)),
                Key::Decoration(_) => None,
            })
            .collect();
        if !properties.is_empty() {
            self.out.push_str(" <{");
            self.commas(&properties, |printer, &(name, value)| printer.spelling.entry(name, value, &mut printer.out));
            self.out.push_str("}>");
        }
        self.dictionary(operation, &[]);
        self.out.push_str(" : (");
        self.types(&operation.operands);
        self.out.push_str(") -> ");
        self.returned(operation);
    }

    fn custom(&mut self, operation: &Operation) {
        let _ = write!(self.out, "{}", operation.definition);
        let (mut pieces, mut so_far) = (operation.definition.form().pieces(), Progress::default());
        while let Some(piece) = pieces.next() {
            match piece {
                Piece::Literal(token) => self.out.push_str(token),
                Piece::Blank => self.out.push(' '),
                Piece::Open if !self.has_group(operation, pieces.clone(), &so_far) => pieces.skip_group(),
                Piece::Open | Piece::Close => {}
                Piece::Operand(index) => {
                    self.values(&operation.operands[index..=index]);
                    so_far.operands = so_far.operands.max(index + 1);
                }
                Piece::Operands => self.values(&operation.operands[so_far.operands..]),
                Piece::Property(name) => {
                    so_far.shown.push(dialect::key(name));
                    self.property(operation, name);
                }
                Piece::Dictionary => self.dictionary(operation, &so_far.shown),
                Piece::Type(slot) => self.slot(operation, slot, &mut so_far),
                Piece::Class(index) => {
                    let class = self.tree.storage_class(self.tree.type_of(operation.operands[index]));
                    self.enumerant(Vocabulary::StorageClass, class.expect("the operand is a pointer"), Dress::Quotes);
                }
                Piece::Successor => {
                    self.successor(&operation.successors[so_far.successors]);
                    so_far.successors += 1;
                }
                Piece::Cases => self.cases(operation),
                Piece::Signature => self.signature(operation),
                Piece::Region => self.region(operation),
                Piece::Wrapped => {
                    self.generic(&self.tree.operations[self.tree.blocks[operation.region[0]].operations[0]]);
                }
            }
        }
    }

    fn has_group(&self, operation: &Operation, pieces: Pieces, so_far: &Progress) -> bool {
        let tree = self.tree;
        pieces.take_while(|&piece| piece != Piece::Close).all(|piece| match piece {
            Piece::Operand(index) | Piece::Type(Slot::Operand(index)) => index < operation.operands.len(),
            Piece::Operands => so_far.operands < operation.operands.len(),
            Piece::Type(Slot::Operands) => so_far.typed < operation.operands.len(),
            Piece::Type(Slot::Result) => {
                operation.property("value").and_then(|value| tree.stated_type(value)).is_none()
            }
            Piece::Type(_) => !operation.results.is_empty(),
            Piece::Dictionary => operation.attributes.iter().any(|&(key, _)| is_in_dictionary(key)),
            Piece::Region => !operation.region.is_empty(),
            Piece::Property(name) => {
                operation.attribute(dialect::key(name)).is_some_and(|value| match &tree.attributes[value] {
                    Attribute::List(items) => !items.is_empty() && dialect::style(name) != Style::Word,
                    _ => true,
                })
            }
            _ => true,
        })
    }

    fn slot(&mut self, operation: &Operation, slot: Slot, so_far: &mut Progress) {
        match slot {
            Slot::Operand(index) => {
                self.types(&operation.operands[index..=index]);
                so_far.typed = index + 1;
            }
            Slot::Operands => self.types(&operation.operands[so_far.typed..]),
            Slot::Pointee => {
                let pointee = self.tree.pointee(self.tree.type_of(operation.operands[0]));
                self.spelling.ty(pointee.expect("the operand is a pointer"), &mut self.out);
            }
            Slot::Result | Slot::Results => self.types(&operation.results),
            Slot::Returned => self.returned(operation),
        }
    }

    fn property(&mut self, operation: &Operation, name: &'static str) {
        let (tree, value) = (self.tree, operation.attribute(dialect::key(name)).expect("the group has been looked at"));
        let attribute = |printer: &mut Self, &item: &AttributeId| printer.spelling.constant(item, &mut printer.out);
        let word = |printer: &mut Self, &item: &AttributeId| attributes::bare_integer(tree, item, &mut printer.out);
        match (dialect::style(name), &tree.attributes[value]) {
            (Style::Enum(_, dress), &Attribute::Enum(vocabulary, number)) => self.enumerant(vocabulary, number, dress),
            (Style::Access { alignment, ids }, &Attribute::Enum(vocabulary, number)) => {
                self.out.push('[');
                self.enumerant(vocabulary, number, Dress::Quotes);
                if let Some(alignment) = operation.property(alignment) {
                    self.out.push_str(", ");
                    word(self, &alignment);
                }
                for id in tree.items(operation.property(ids)) {
                    self.out.push_str(", ");
                    attribute(self, id);
                }
                self.out.push(']');
            }
            (Style::Word, _) => word(self, &value),
            (Style::Words, _) => self.commas(tree.items(value), word),
            (Style::Attributes, _) => self.commas(tree.items(value), attribute),
            (Style::Definition, &Attribute::String(name)) => attributes::symbol(&tree.names[name], &mut self.out),
            (Style::Indices, _) => self.spelling.attribute(value, &mut self.out),
            _ => attribute(self, &value),
        }
    }

    fn enumerant(&mut self, vocabulary: Vocabulary, number: u32, dress: Dress) {
        attributes::enumerant(vocabulary, number, dress, &mut self.out);
    }

    fn dictionary(&mut self, operation: &Operation, shown: &[Key]) {
        let left: Vec<_> =
            operation.attributes.iter().filter(|(key, _)| is_in_dictionary(*key) && !shown.contains(key)).collect();
        if !left.is_empty() {
            self.out.push_str(" {");
            self.commas(left, |printer, &(key, value)| match key {
                Key::Property(name) => printer.spelling.entry(name, value, &mut printer.out),
                Key::Decoration(number) => {
                    printer.spelling.entry(&dialect::decoration_name(number), value, &mut printer.out);
                }
            });
            self.out.push('}');
        }
    }

    fn signature(&mut self, function: &Operation) {
        let tree = self.tree;
        let (parameters, result) =
            tree.symbol_type(function).and_then(|ty| tree.signature(ty)).expect("a function has a type");
        let dictionaries = tree.items(function.property("arg_attrs"));
        self.out.push('(');
        self.commas(parameters.iter().zip(dictionaries).enumerate(), |printer, (index, (&ty, &dictionary))| {
            if let Some(&entry) = function.region.first() {
                printer.values(&tree.blocks[entry].arguments[index..=index]);
                printer.out.push_str(": ");
            }
            printer.spelling.ty(ty, &mut printer.out);
            if !matches!(&tree.attributes[dictionary], Attribute::Decorations(all) if all.is_empty()) {
                printer.out.push(' ');
                printer.spelling.attribute(dictionary, &mut printer.out);
            }
        });
        self.out.push(')');
        if tree.types[result] != Type::Void {
            self.out.push_str(" -> ");
            self.spelling.ty(result, &mut self.out);
        }
    }

    fn region(&mut self, owner: &Operation) {
        let tree = self.tree;
        self.out.push_str("{\n");
        owner.region.iter().skip(1).for_each(|&block| self.labels.number_block(block));
        for (index, &block) in owner.region.iter().enumerate() {
            if index > 0 {
                self.indent(self.depth);
                self.labels.block(block, &mut self.out);
                if !tree.blocks[block].arguments.is_empty() {
                    self.out.push('(');
                    self.commas(&tree.blocks[block].arguments, |printer, &argument| printer.typed(&[argument], ": "));
                    self.out.push(')');
                }
                self.out.push_str(":\n");
            }
            self.depth += 1;
            tree.blocks[block].operations.iter().for_each(|&id| self.operation(&tree.operations[id]));
            self.depth -= 1;
        }
        self.indent(self.depth);
        self.out.push('}');
    }

    fn cases(&mut self, switch: &Operation) {
        let tree = self.tree;
        let bits = tree.cases(switch);
        let values = bits.iter().filter_map(|&bits| tree.integer_value(bits, tree.type_of(switch.operands[0])));
        let names = ["default".to_owned()].into_iter().chain(values.map(|value| value.to_string()));
        for (index, (name, successor)) in names.zip(&switch.successors).enumerate() {
            self.out.push_str(if index == 0 { "\n" } else { ",\n" });
            self.indent(self.depth + 1);
            let _ = write!(self.out, "{name}: ");
            self.successor(successor);
        }
        self.out.push('\n');
        self.indent(self.depth);
    }

    fn successor(&mut self, successor: &Successor) {
        self.labels.block(successor.block, &mut self.out);
        if !successor.arguments.is_empty() {
            self.out.push('(');
            self.typed(&successor.arguments, " : ");
            self.out.push(')');
        }
    }

    fn returned(&mut self, operation: &Operation) {
        if operation.results.is_empty() { self.out.push_str("()") } else { self.types(&operation.results) }
    }

    fn typed(&mut self, values: &[Value], colon: &str) {
        self.values(values);
        self.out.push_str(colon);
        self.types(values);
    }

    fn values(&mut self, values: &[Value]) {
        self.commas(values, |printer, &value| printer.labels.value(printer.tree, value, &mut printer.out));
    }

    fn types(&mut self, values: &[Value]) {
        self.commas(values, |printer, &value| printer.spelling.ty(printer.tree.type_of(value), &mut printer.out));
    }

    fn commas<T>(&mut self, items: impl IntoIterator<Item = T>, mut item: impl FnMut(&mut Self, T)) {
        for (index, next) in items.into_iter().enumerate() {
            if index > 0 {
                self.out.push_str(", ");
            }
            item(self, next);
        }
    }

    fn indent(&mut self, depth: usize) {
        self.out.extend(std::iter::repeat_n("  ", depth));
    }
}

fn has_custom_form(operation: &Operation) -> bool {
    let has_dictionary = || operation.definition.form().pieces().any(|piece| piece == Piece::Dictionary);
    match operation.definition.kind {
        Kind::Plain(_) => false,
        Kind::EntryPoint => operation.property("name").is_none(),
        _ => operation.decorations().next().is_none() || has_dictionary(),
    }
}

/// A name with a full stop belongs to another dialect, and so is no property to MLIR.
fn is_in_dictionary(key: Key) -> bool {
    match key {
        Key::Property(name) => name.contains('.'),
        Key::Decoration(_) => true,
    }
}
