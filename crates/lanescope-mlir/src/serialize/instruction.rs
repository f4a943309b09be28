//! The words of one instruction. The grammar says what comes next, and an operation supplies it.

use lanescope_spirv::grammar::{self, Entry, Expected, InstructionSet, Kind as Wanted, Scope};
use lanescope_spirv::spec::Op;
use smallvec::SmallVec;

use super::{Operands, Serializer};
use crate::dialect::{self, Kind, Opcode, SETS};
use crate::error::Result;
use crate::tree::{Attribute, AttributeId, Operation, Type, Value};

#[derive(Clone, Copy)]
pub(super) enum Argument {
    /// An id or a literal that needs no more work.
    Word(u32),
    Value(Value),
    Attribute(AttributeId),
}

/// The operands that are left: first the ready ones, then values and literals as the grammar asks for them.
pub(super) struct Supply<'a> {
    pub ready: &'a [Argument],
    pub values: &'a [Value],
    pub literals: &'a [AttributeId],
    set: Option<InstructionSet>,
}

impl<'a> Supply<'a> {
    pub(super) fn new(ready: &'a [Argument], literals: &'a [AttributeId]) -> Self {
        Self { ready, values: &[], literals, set: None }
    }

    fn is_empty(&self) -> bool {
        self.ready.is_empty() && self.values.is_empty() && self.literals.is_empty()
    }
}

impl Serializer<'_> {
    /// Gives the opcode and the operands of an operation that is one instruction. Its result type and result are not
    /// among them.
    pub(super) fn operands_of(&mut self, operation: &Operation) -> Result<(&'static Entry, Operands)> {
        let (Kind::Instruction(opcode) | Kind::Plain(opcode)) = operation.definition.kind else {
            unreachable!("the caller has looked at the kind")
        };
        let tree = self.tree;
        let mut ready: SmallVec<[Argument; 8]> = SmallVec::new();
        let own_set = SETS.iter().find(|set| set.1 == opcode.set).map(|set| set.2.as_bytes());
        let set = own_set.or_else(|| tree.name_in(operation, "set").map(|name| &*tree.names[name]));
        if let Some(name) = set {
            ready.push(Argument::Word(self.import(name)?));
            ready.extend(own_set.map(|_| Argument::Word(opcode.number)));
        }
        let (mut values, mut literals) = (&[][..], &[][..]);
        if let Kind::Plain(_) = operation.definition.kind {
            ready.extend(operation.successors.iter().map(|successor| Argument::Word(self.label(successor.block))));
            (values, literals) = (&operation.operands[..], tree.items(operation.property("literals")));
        } else {
            self.lay_out(operation, &mut ready);
        }
        let entry = if own_set.is_some() { Opcode::core(Op::ExtInst as u32) } else { opcode }.entry();
        let supply = Supply { ready: &ready, values, literals, set: set.and_then(InstructionSet::named) };
        self.encode(entry, supply).map(|operands| (entry, operands))
    }

    fn lay_out(&self, operation: &Operation, arguments: &mut SmallVec<[Argument; 8]>) {
        let (tree, mut values) = (self.tree, operation.operands.iter().copied().map(Argument::Value));
        for part in operation.definition.form().layout() {
            match part {
                "%" => arguments.extend(values.next()),
                "%*" => arguments.extend(&mut values),
                "&class" => {
                    arguments.extend(tree.storage_class(tree.type_of(operation.results[0])).map(Argument::Word));
                }
                name => match operation.property(name).map(|value| (value, &tree.attributes[value])) {
                    Some((_, Attribute::List(items))) => {
                        arguments.extend(items.iter().copied().map(Argument::Attribute));
                    }
                    Some((value, _)) => arguments.push(Argument::Attribute(value)),
                    // The second mask of a copy can only follow a first.
                    None if name == "memory_access" && operation.property("source_memory_access").is_some() => {
                        arguments.push(Argument::Word(0));
                    }
                    None => {}
                },
            }
        }
    }

    fn import(&mut self, name: &[u8]) -> Result<u32> {
        if let Some(&id) = self.sets.get(name) {
            return Ok(id);
        }
        if InstructionSet::named(name).is_none() {
            return Err(self.fault(format_args!("names the unknown set \"{}\"", String::from_utf8_lossy(name))));
        }
        let id = self.fresh();
        self.sets.insert(name.into(), id);
        self.emit_string(lanescope_spirv::Section::Imports, Op::ExtInstImport, &[id], name).map(|()| id)
    }

    pub(super) fn encode(&mut self, entry: &Entry, mut supply: Supply<'_>) -> Result<Operands> {
        let (mut operands, mut expected) = (Operands::new(), Expected::default());
        expected.start(entry);
        // Debug information may name what comes later.
        let may_look_ahead = supply.set.is_some();
        loop {
            let required = expected.required();
            let wanted = match expected.take() {
                Some(Wanted::ResultType | Wanted::Result) => continue,
                _ if supply.is_empty() && required.is_none() => return Ok(operands),
                Some(wanted) => wanted,
                None => return Err(self.fault(format_args!("has more operands than {} takes", entry.name()))),
            };
            let is_id = matches!(wanted, Wanted::Id | Wanted::IdAndInteger | Wanted::TwoIds);
            let is_read = match self.next_argument(&mut supply, is_id) {
                Some(Argument::Word(word)) => Some(word),
                Some(Argument::Value(value)) if is_id => Some(self.id(value)?),
                Some(Argument::Attribute(value)) if is_id => Some(self.attribute_id(value, may_look_ahead)?),
                Some(Argument::Attribute(value)) if self.long_literal(wanted, value, &mut operands)? => continue,
                Some(Argument::Attribute(value)) => self.literal(wanted, value, supply.set),
                Some(Argument::Value(_)) | None => None,
            };
            let word = is_read.filter(|&word| follow(&mut expected, wanted, word, supply.set).is_some());
            operands.push(
                word.ok_or_else(|| {
                    self.fault(format_args!("needs {} here for {}", wanted.description(), entry.name()))
                })?,
            );
        }
    }

    /// In `literals`, a symbol or a type stands for an id. Where one follows a value, `unit` keeps the value's place.
    fn next_argument(&self, supply: &mut Supply<'_>, is_id: bool) -> Option<Argument> {
        if let Some(&ready) = supply.ready.split_off_first() {
            return Some(ready);
        }
        let literal = supply.literals.first().map(|&literal| &self.tree.attributes[literal]);
        if is_id && !supply.values.is_empty() && !matches!(literal, Some(Attribute::Symbol(_) | Attribute::Type(_))) {
            if literal == Some(&Attribute::Unit) {
                supply.literals.split_off_first();
            }
            return supply.values.split_off_first().copied().map(Argument::Value);
        }
        supply.literals.split_off_first().copied().map(Argument::Attribute)
    }

    fn attribute_id(&mut self, attribute: AttributeId, may_look_ahead: bool) -> Result<u32> {
        match self.tree.attributes[attribute] {
            Attribute::Enum(_, word) => self.word_constant(word),
            Attribute::Type(ty) => self.ty(ty),
            Attribute::Symbol(name) if may_look_ahead => self.symbol_id(name),
            Attribute::Symbol(name) => self.symbol(name),
            _ => {
                let ty = self.tree.stated_type(attribute);
                self.constant(
                    attribute,
                    ty.ok_or_else(|| self.fault("needs a symbol, a type or a typed constant for an id"))?,
                )
            }
        }
    }

    /// Returns whether the literal is one of those that may take several words.
    fn long_literal(&self, wanted: Wanted, attribute: AttributeId, operands: &mut Operands) -> Result<bool> {
        match (wanted, &self.tree.attributes[attribute]) {
            (Wanted::String, &Attribute::String(text)) => self.push_string(&self.tree.names[text], operands)?,
            (Wanted::Constant, &Attribute::Number { bits, ty }) => operands.extend(self.number_words(bits, ty)),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn literal(&self, wanted: Wanted, attribute: AttributeId, set: Option<InstructionSet>) -> Option<u32> {
        let tree = self.tree;
        match (wanted, &tree.attributes[attribute]) {
            (Wanted::Float, &Attribute::Number { bits, ty }) => {
                matches!(tree.types[ty], Type::Float(float) if float.width == 32).then_some(bits as u32)
            }
            (Wanted::SpecOpcode, &Attribute::String(name)) => Opcode::named(&tree.name_text(name))
                .filter(|opcode| opcode.set == Scope::Op)
                .map(|opcode| opcode.number),
            (Wanted::ExtendedOpcode, &Attribute::String(name)) => Some(set?.scope?.by_name(&tree.names[name])?.number),
            (_, &Attribute::String(name)) => dialect::enumerant(wanted, &tree.names[name]),
            (Wanted::Float | Wanted::String | Wanted::Constant, _) => None,
            _ => tree.word(attribute),
        }
    }
}

/// Expects what the word asks for in turn. None if the grammar does not have the word.
fn follow(expected: &mut Expected, wanted: Wanted, word: u32, set: Option<InstructionSet>) -> Option<()> {
    match wanted {
        Wanted::Enum(scope) => expected.after_enumerant(scope.by_number(word)?),
        Wanted::Mask(scope) => expected.after_mask(scope, word).ok()?,
        Wanted::SpecOpcode => expected.after_spec_opcode(grammar::opcode(word)?),
        Wanted::ExtendedOpcode => {
            expected.after_extended_opcode(set?.scope.and_then(|scope| scope.by_number(word)), set?.non_semantic);
        }
        _ => {}
    }
    Some(())
}
