//! From a SPIR-V module to a tree, which MLIR 22 can hold wherever the module lets it.

mod constants;
mod constructs;
mod decorations;
mod flow;
mod functions;
mod globals;
mod instruction;
mod remarks;
mod signs;
mod types;
mod values;
mod yields;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use lanescope_spirv::spec::Op;
use lanescope_spirv::{Instruction, Module};

use crate::dialect::{Definition, Opcode};
use crate::error::{Depth, Error, Result};
use crate::limits::MAX_COPIES_PER_WORD;
use crate::names::Unique;
use crate::tree::{AttributeId, Name, Operation, OperationId, Sign, Tree, TypeId};

/// The module has passed `check_structure`. An error's offset is that of an instruction.
///
/// SPIR-V lets an instruction mix signed and unsigned integers, and MLIR does not. Signless integers throughout mend
/// that with no new instruction, but would leave a cast between the two nothing to do. Then the signs stay, and the
/// mixing gets casts.
pub(crate) fn import(module: &Module) -> Result<(Tree, OperationId)> {
    let (signed, root) = Importer::run(module, Sign::Signed)?;
    if signed.signs.are_mixed && !signed.signs.matter {
        let (signless, other_root) = Importer::run(module, Sign::Signless)?;
        if signless.signs.idle_casts == signed.signs.idle_casts {
            return Ok((signless.tree, other_root));
        }
    }
    Ok((signed.tree, root))
}

struct Importer<'m> {
    module: &'m Module,
    tree: Tree,
    depth: Depth,
    rows: HashMap<(u8, u32), Definition>,
    signs: signs::Signs,
    /// What the module says about its ids.
    names: HashMap<u32, Vec<u8>>,
    member_names: HashMap<(u32, u32), Vec<u8>>,
    decorations: decorations::Applied<'m>,
    /// The structs that a pointer declared forward points to.
    recursive: HashSet<u32>,
    has_logical_pointers: bool,
    types: HashMap<u32, TypeId>,
    constants: HashMap<u32, AttributeId>,
    symbols: HashMap<u32, Name>,
    files: HashMap<u32, Name>,
    taken_symbols: Unique,
    taken_structs: Unique,
    /// The instructions that have a symbol but no operation yet.
    pending: Vec<Instruction<'m>>,
    /// By the offset of the instruction, which keeps definitions before their uses.
    globals: BTreeMap<usize, OperationId>,
    function: functions::State<'m>,
    /// How much more may be copied into functions, which keeps the text in step with the module.
    allowance: usize,
}

impl<'m> Importer<'m> {
    fn run(module: &'m Module, signed: Sign) -> Result<(Self, OperationId)> {
        let mut importer = Self {
            module,
            tree: Tree::default(),
            depth: Depth::default(),
            rows: Definition::by_opcode(),
            signs: signs::Signs { signed, are_mixed: false, matter: false, idle_casts: 0 },
            names: HashMap::default(),
            member_names: HashMap::default(),
            decorations: decorations::Applied::of(module),
            recursive: HashSet::default(),
            has_logical_pointers: false,
            types: HashMap::default(),
            constants: HashMap::default(),
            symbols: HashMap::default(),
            files: HashMap::default(),
            taken_symbols: Unique::default(),
            taken_structs: Unique::default(),
            pending: Vec::new(),
            globals: BTreeMap::new(),
            function: functions::State::default(),
            allowance: MAX_COPIES_PER_WORD * module.words().len(),
        };
        if importer.decorations.dealt_out() > importer.allowance {
            return Err(Error::new(
                0,
                format!(
                    "its groups stand for more than {MAX_COPIES_PER_WORD} decorations for each of the module's words"
                ),
            ));
        }
        importer.whole_module().map(|root| (importer, root))
    }

    fn definition(&self, id: u32) -> Instruction<'m> {
        self.module.definition(id).expect("the structure has been checked")
    }

    fn operation_for(&self, op: Op) -> Operation {
        Operation::new(self.rows[&Opcode::core(op as u32).key()], 0)
    }

    /// The value of an integer constant that fits 32 bits and cannot be specialized.
    fn fixed_word(&self, id: u32) -> Option<u32> {
        let constant = self.definition(id);
        self.definition(constant.result_type()?).is(Op::TypeInt).then_some(())?;
        match (constant.op()?, constant.operands()) {
            (Op::ConstantNull, _) => Some(0),
            (Op::Constant, &[word] | &[word, 0]) => Some(word),
            _ => None,
        }
    }
}

fn refusal(instruction: Instruction<'_>, message: impl Into<String>) -> Error {
    Error::new(instruction.offset() as u32, message)
}
