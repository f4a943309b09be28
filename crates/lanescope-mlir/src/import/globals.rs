//! The module's header, its entry points, and the instructions outside its functions.

use lanescope_spirv::spec::{self, AddressingModel, BuiltIn, ExecutionMode, ExecutionModel, Op};
use lanescope_spirv::{Instruction, literal_string, string_bytes};

use super::{Importer, refusal};
use crate::dialect::{Definition, Kind, Opcode, Vocabulary};
use crate::error::{Error, Result};
use crate::tree::{Attribute, AttributeId, Block, Name, Operation, OperationId, Requirements};

/// Any number of variables may get a copy of their type's name.
const LONGEST_BORROWED_NAME: usize = 256;

impl<'m> Importer<'m> {
    pub(super) fn whole_module(&mut self) -> Result<OperationId> {
        let mut root = self.header()?;
        let (mut instructions, mut entry_points, mut modes) = (self.module.instructions(), Vec::new(), Vec::new());
        let mut line = None;
        while let Some(instruction) = instructions.next() {
            match instruction.op() {
                Some(Op::Function) => {
                    let body: Vec<_> = instructions.by_ref().take_while(|next| !next.is(Op::FunctionEnd)).collect();
                    let function = self.function(instruction, &body, line.take())?;
                    self.globals.insert(instruction.offset(), function);
                }
                Some(Op::Line | Op::NoLine) => line = self.position(instruction),
                Some(Op::EntryPoint) => entry_points.push(instruction),
                Some(Op::ExecutionMode | Op::ExecutionModeId) => modes.push(instruction),
                _ if is_unsupported(instruction) => {
                    return Err(refusal(instruction, format!("{} is not supported in MLIR", instruction.name())));
                }
                _ if is_folded_in(instruction) => {}
                _ => match instruction.result() {
                    Some(id) => drop(self.symbol(id)),
                    None => self.pending.push(instruction),
                },
            }
        }
        let mut last = entry_points.iter().map(|&entry_point| self.entry_point(entry_point)).collect::<Vec<_>>();
        last.extend(self.execution_modes(&entry_points, &modes)?);
        while let Some(instruction) = self.pending.pop() {
            let operation = self.global(instruction)?;
            self.globals.insert(instruction.offset(), self.tree.add(operation));
        }
        let operations =
            self.globals.values().copied().chain(last.into_iter().map(|operation| self.tree.add(operation))).collect();
        self.add_remarks(&mut root);
        root.region.push(self.tree.blocks.push(Block { operations, ..Block::default() }));
        Ok(self.tree.add(root))
    }

    /// Also gathers the names, since an entry point's must become its function's.
    fn header(&mut self) -> Result<Operation> {
        let mut root = Operation::new(Definition::of(Kind::Module), 0);
        let mut requirements = Requirements {
            minor_version: self.module.version().minor,
            capabilities: Vec::new(),
            extensions: Vec::new(),
        };
        for instruction in self.module.instructions() {
            match (instruction.op(), instruction.operands()) {
                (Some(Op::Capability), &[capability]) => requirements.capabilities.push(capability),
                (Some(Op::Extension), name) => requirements.extensions.push(self.tree.name(&string_bytes(name))),
                (Some(Op::MemoryModel), &[addressing, memory]) if root.attributes.is_empty() => {
                    self.has_logical_pointers =
                        ![AddressingModel::Physical32 as u32, AddressingModel::Physical64 as u32].contains(&addressing);
                    root.set(
                        "addressing_model",
                        self.tree.attributes.add(Attribute::Enum(Vocabulary::AddressingModel, addressing)),
                    );
                    root.set(
                        "memory_model",
                        self.tree.attributes.add(Attribute::Enum(Vocabulary::MemoryModel, memory)),
                    );
                }
                (Some(Op::EntryPoint), &[model, function, ref name @ ..]) => {
                    // The inputs and outputs of a graphics stage must match those of the next, signs and all.
                    self.signs.matter |=
                        ![ExecutionModel::GLCompute as u32, ExecutionModel::Kernel as u32].contains(&model);
                    if !self.symbols.contains_key(&function) && self.definition(function).is(Op::Function) {
                        self.claim_symbol(function, &literal_string(name).0);
                    }
                }
                (Some(Op::Name), &[id, ref name @ ..]) => drop(self.names.insert(id, string_bytes(name))),
                (Some(Op::MemberName), &[id, member, ref name @ ..]) => {
                    drop(self.member_names.insert((id, member), string_bytes(name)));
                }
                (Some(Op::TypeForwardPointer), &[pointer, _]) => {
                    self.recursive.extend(self.definition(pointer).operands().get(1));
                }
                _ => {}
            }
        }
        if root.attributes.is_empty() {
            return Err(Error::new(0, "the module has no OpMemoryModel"));
        }
        root.set("vce_triple", self.tree.attributes.add(Attribute::Requirements(Box::new(requirements))));
        Ok(root)
    }

    /// What has a symbol gets an operation too, sooner or later.
    pub(super) fn symbol(&mut self, id: u32) -> Name {
        if let Some(&known) = self.symbols.get(&id) {
            return known;
        }
        let definition = self.definition(id);
        if !definition.is(Op::Function) {
            self.pending.push(definition);
        }
        let named = |id| {
            self.names.get(&id).filter(|name| !name.is_empty()).map(|name| String::from_utf8_lossy(name).into_owned())
        };
        // A block without an instance name goes by the name of its type.
        let pointee = || self.definition(definition.result_type()?).operands().get(1).copied();
        let is_short = |id: &u32| self.names.get(id).is_some_and(|name| name.len() <= LONGEST_BORROWED_NAME);
        let (given, stem) = match definition.op() {
            Some(Op::Function) => (named(id), "function"),
            Some(Op::Variable) => (named(id).or_else(|| named(pointee().filter(is_short)?)), "variable"),
            _ => (named(id), "id"),
        };
        self.claim_symbol(id, &given.unwrap_or_else(|| format!("{stem}_{id}")))
    }

    fn claim_symbol(&mut self, id: u32, wanted: &str) -> Name {
        let name =
            self.tree.name(self.taken_symbols.claim(if wanted.is_empty() { "function" } else { wanted }).as_bytes());
        self.symbols.insert(id, name);
        name
    }

    pub(super) fn set_symbol(&mut self, operation: &mut Operation, property: &'static str, id: u32) {
        let name = self.symbol(id);
        let attribute = if property == "sym_name" { Attribute::String(name) } else { Attribute::Symbol(name) };
        operation.set(property, self.tree.attributes.add(attribute));
    }

    fn global(&mut self, instruction: Instruction<'m>) -> Result<Operation> {
        let operands = instruction.operands();
        let own = |kind| Operation::new(Definition::of(kind), 0);
        let (mut operation, property) = match instruction.op() {
            Some(Op::Variable) => (
                own(Kind::GlobalVariable),
                operands.get(1).map(|&start| self.initializer(start)).transpose()?.map(|start| ("initializer", start)),
            ),
            Some(Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant)
                if let Some(number) = self.number(instruction)? =>
            {
                (own(Kind::SpecConstant), Some(("default_value", self.tree.attributes.add(number))))
            }
            Some(Op::SpecConstantComposite) if self.has_fitting_parts(instruction)? => {
                let parts = operands.iter().map(|&part| self.constant(part)).collect::<Result<Vec<_>>>()?;
                (own(Kind::SpecComposite), Some(("constituents", self.tree.list_attribute(parts))))
            }
            Some(Op::SpecConstantCompositeReplicateEXT) if self.has_fitting_parts(instruction)? => {
                (own(Kind::SpecReplicate), Some(("constituent", self.constant(operands[0])?)))
            }
            _ => {
                let mut operation = Operation::new(Definition::plain(Opcode::core(instruction.opcode())), 0);
                self.set_instruction_set(&mut operation, instruction);
                let literals = self.global_literals(instruction)?;
                (operation, Some(("literals", self.tree.list_attribute(literals))))
            }
        };
        if let Some(id) = instruction.result() {
            self.set_symbol(&mut operation, "sym_name", id);
        }
        if instruction.result_type().is_some() && operation.definition.kind != Kind::SpecConstant {
            let ty = self.result_type(instruction)?;
            operation.set("type", self.tree.attributes.add(Attribute::Type(ty)));
        }
        operation.attributes.extend(property.map(|(name, value)| (crate::tree::Key::Property(name), value)));
        self.decorate(&mut operation, instruction).map(|()| operation)
    }

    /// Zeros will not do for a null here, which is all that workgroup memory may start as.
    fn initializer(&mut self, id: u32) -> Result<AttributeId> {
        if !self.definition(id).is(Op::ConstantNull) {
            return self.constant(id);
        }
        self.result_type(self.definition(id)).map(|ty| self.tree.attributes.add(Attribute::Null(ty)))
    }

    fn entry_point(&mut self, instruction: Instruction<'m>) -> Operation {
        let (&[model, function], rest) =
            instruction.operands().split_first_chunk().expect("the grammar asks for these");
        let mut operation = Operation::new(Definition::of(Kind::EntryPoint), 0);
        operation.set("execution_model", self.tree.attributes.add(Attribute::Enum(Vocabulary::ExecutionModel, model)));
        self.set_symbol(&mut operation, "fn", function);
        let interface = instruction.used_ids().skip(1).map(|id| self.symbol(id)).collect::<Vec<_>>();
        let interface =
            interface.into_iter().map(|name| self.tree.attributes.add(Attribute::Symbol(name))).collect::<Vec<_>>();
        operation.set("interface", self.tree.list_attribute(interface));
        let name = self.tree.name(&string_bytes(rest));
        if name != self.symbol(function) {
            operation.set("name", self.tree.attributes.add(Attribute::String(name)));
        }
        operation
    }

    /// MLIR 22 has neither `LocalSizeId` nor a `WorkgroupSize` constant. If fixed, they become `LocalSize`.
    fn execution_modes(
        &mut self,
        entry_points: &[Instruction<'m>],
        modes: &[Instruction<'m>],
    ) -> Result<Vec<Operation>> {
        let fixed =
            |importer: &Self, ids: &[u32]| ids.iter().map(|&id| importer.fixed_word(id)).collect::<Option<Vec<_>>>();
        let says_size = |decoration: Instruction<'_>| {
            decoration.operands()[1..] == [spec::Decoration::BuiltIn as u32, BuiltIn::WorkgroupSize as u32]
        };
        let is_size = |constant: &Instruction<'_>| {
            constant.is(Op::ConstantComposite)
                && constant.result().is_some_and(|id| self.decorations.on((id, None)).any(says_size))
        };
        let overriding = self.module.instructions().find(is_size).and_then(|constant| fixed(self, constant.operands()));
        let mut operations = Vec::new();
        if let Some(size) = &overriding {
            let mut functions: Vec<u32> = entry_points.iter().map(|entry_point| entry_point.operands()[1]).collect();
            functions.dedup();
            operations.extend(functions.into_iter().map(|function| self.local_size(function, size)));
        }
        for &instruction in modes {
            let (&[function, mode], rest) =
                instruction.operands().split_first_chunk().expect("the grammar asks for these");
            match ExecutionMode::from_u32(mode) {
                Some(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId) if overriding.is_some() => {}
                Some(ExecutionMode::LocalSizeId) if let Some(size) = fixed(self, rest) => {
                    operations.push(self.local_size(function, &size));
                }
                _ => operations.push(match self.by_row(instruction)? {
                    Some(operation) => operation,
                    None => self.global(instruction)?,
                }),
            }
        }
        Ok(operations)
    }

    fn local_size(&mut self, function: u32, size: &[u32]) -> Operation {
        let mut operation = self.operation_for(Op::ExecutionMode);
        self.set_symbol(&mut operation, "fn", function);
        operation.set(
            "execution_mode",
            self.tree.attributes.add(Attribute::Enum(Vocabulary::ExecutionMode, ExecutionMode::LocalSize as u32)),
        );
        operation.set("values", self.words_attribute(size));
        operation
    }
}

/// Whether the instruction is part of other operations, comes out only when it is needed, or is a remark.
fn is_folded_in(instruction: Instruction<'_>) -> bool {
    #[rustfmt::skip]
    const FOLDED_IN: [Op; 30] = [
        Op::Capability, Op::Extension, Op::ExtInstImport, Op::MemoryModel, Op::TypeForwardPointer, Op::Name,
        Op::MemberName, Op::Decorate, Op::DecorateId, Op::DecorateString, Op::MemberDecorate, Op::MemberDecorateString,
        Op::DecorationGroup, Op::GroupDecorate, Op::GroupMemberDecorate, Op::String, Op::Source, Op::SourceContinued,
        Op::SourceExtension, Op::ModuleProcessed, Op::Undef, Op::ConstantTrue, Op::ConstantFalse, Op::Constant,
        Op::ConstantNull, Op::ConstantComposite, Op::ConstantCompositeReplicateEXT, Op::ConstantFunctionPointerINTEL,
        Op::SpecConstantOp, Op::MemberDecorateIdEXT,
    ];
    instruction.entry().declares_type() || instruction.op().is_some_and(|op| FOLDED_IN.contains(&op))
}

/// A graph is no kernel, and an instruction that goes on in the next has no operation.
fn is_unsupported(instruction: Instruction<'_>) -> bool {
    instruction.is(Op::GraphARM) || instruction.name().ends_with("ContinuedINTEL")
}
