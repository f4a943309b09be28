//! What stands directly in a module. A definition comes out when it is first needed, so any order of the text will do.

use lanescope_spirv::Section;
use lanescope_spirv::spec::Op;
use smallvec::smallvec;

use super::{Operands, Serializer};
use crate::dialect::Kind;
use crate::error::Result;
use crate::tree::{Attribute, Name, Operation, OperationId, Type};

pub(super) struct Symbol {
    id: u32,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Named,
    Started,
    Defined,
}

impl Serializer<'_> {
    pub(super) fn global(&mut self, id: OperationId) -> Result<()> {
        self.current = id;
        let operation = &self.tree.operations[id];
        match (operation.definition.kind, self.tree.name_in(operation, "sym_name")) {
            (Kind::Function, _) => self.function(operation),
            (Kind::EntryPoint, _) => self.entry_point(operation),
            (_, Some(name)) => self.symbol(name).map(drop),
            (_, None) => self.refuse_decorations().and_then(|()| self.global_instruction(operation, None)),
        }
    }

    /// The id of a symbol, whose definition may come out later.
    pub(super) fn symbol_id(&mut self, name: Name) -> Result<u32> {
        if let Some(known) = self.symbols.get(&name) {
            return Ok(known.id);
        }
        self.tree.definition(name, self.at())?;
        let id = self.fresh();
        self.symbols.insert(name, Symbol { id, progress: Progress::Named });
        Ok(id)
    }

    /// The id of a function, or of any other symbol after its definition.
    pub(super) fn symbol(&mut self, name: Name) -> Result<u32> {
        let (tree, id) = (self.tree, self.symbol_id(name)?);
        let definition = tree.symbols[&name];
        match self.symbols[&name].progress {
            Progress::Named if tree.operations[definition].definition.kind != Kind::Function => {}
            Progress::Started => {
                return Err(
                    self.fault(format_args!("needs `@{}`, which is defined by way of itself", tree.name_text(name)))
                );
            }
            _ => return Ok(id),
        }
        self.depth.descend(self.at())?;
        let user = std::mem::replace(&mut self.current, definition);
        self.symbols.insert(name, Symbol { id, progress: Progress::Started });
        self.define(&tree.operations[definition], id)?;
        self.symbols.insert(name, Symbol { id, progress: Progress::Defined });
        if !matches!(tree.operations[definition].definition.kind, Kind::Plain(_)) || self.lines.are_wanted() {
            self.name(id, name)?;
        }
        self.decorate_result(id)?;
        self.current = user;
        self.depth.climb();
        Ok(id)
    }

    fn define(&mut self, operation: &Operation, id: u32) -> Result<()> {
        let tree = self.tree;
        if let Kind::Plain(_) = operation.definition.kind {
            return self.global_instruction(operation, Some(id));
        }
        let not_scalar = || self.fault("needs a boolean, an integer or a float");
        let ty = tree.symbol_type(operation).ok_or_else(not_scalar)?;
        let (op, operands): (Op, Operands) = match operation.definition.kind {
            Kind::SpecConstant => match operation.property("default_value").map(|value| &tree.attributes[value]) {
                Some(Attribute::Number { bits: 0, .. }) if tree.types[ty] == Type::Bool => {
                    (Op::SpecConstantFalse, smallvec![])
                }
                Some(Attribute::Number { .. }) if tree.types[ty] == Type::Bool => (Op::SpecConstantTrue, smallvec![]),
                Some(&Attribute::Number { bits, .. }) => (Op::SpecConstant, self.number_words(bits, ty)),
                _ => return Err(not_scalar()),
            },
            Kind::SpecComposite => {
                (Op::SpecConstantComposite, self.parts(tree.items(operation.property("constituents")), ty)?)
            }
            Kind::SpecReplicate => {
                let part = tree.part(ty, 0).zip(operation.property("constituent"));
                let (part, value) = part.ok_or_else(|| self.fault("needs a composite type"))?;
                (Op::SpecConstantCompositeReplicateEXT, smallvec![self.constant(value, part)?])
            }
            _ => {
                let start = operation.property("initializer").zip(tree.pointee(ty));
                let start = start.map(|(value, pointee)| self.constant(value, pointee)).transpose()?;
                let class = tree.storage_class(ty).ok_or_else(|| self.fault("needs a pointer type"))?;
                (Op::Variable, [class].into_iter().chain(start).collect())
            }
        };
        let words: Operands = [self.ty(ty)?, id].into_iter().chain(operands).collect();
        self.emit(Section::Globals, op as u32, &words)
    }

    fn global_instruction(&mut self, operation: &Operation, id: Option<u32>) -> Result<()> {
        let (entry, mut operands) = self.operands_of(operation)?;
        let ty = self.tree.type_in(operation, "type").map(|ty| self.ty(ty)).transpose()?;
        if entry.has_result() != id.is_some() || entry.has_result_type() != ty.is_some() {
            return Err(self.fault("has `sym_name` if its instruction has a result, and `type` if that has a type"));
        }
        operands.insert_many(0, ty.into_iter().chain(id));
        // Non-semantic instructions that follow a function stay behind it, since they may name it.
        let follows_function =
            entry.number == Op::ExtInst as u32 && !self.sections[Section::Functions as usize].words.is_empty();
        let section = Section::of_opcode(entry.number).unwrap_or(if follows_function {
            Section::Functions
        } else {
            Section::Globals
        });
        self.emit(section, entry.number, &operands)
    }

    fn entry_point(&mut self, operation: &Operation) -> Result<()> {
        let tree = self.tree;
        let (model, function) =
            tree.word_in(operation, "execution_model").zip(tree.name_in(operation, "fn")).expect("it is checked");
        let mut operands: Operands = smallvec![model, self.symbol(function)?];
        self.push_string(&tree.names[tree.entry_name(operation).unwrap_or(function)], &mut operands)?;
        for &variable in tree.items(operation.property("interface")) {
            let Attribute::Symbol(name) = tree.attributes[variable] else { unreachable!("it is checked") };
            operands.push(self.symbol(name)?);
        }
        self.refuse_decorations()?;
        self.emit(Section::EntryPoints, Op::EntryPoint as u32, &operands)
    }
}
