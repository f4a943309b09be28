//! SPIR-V from the tree, in one walk with no optimizer.
//!
//! Every type, constant and variable takes its id when the walk first needs it, so even asking for a type that is then
//! not used is part of the output. The order of such requests is glslang's, throughout.
//!
//! For a few constructs glslang writes a module that is not valid. We write the same words, except for the modules
//! that we run ourselves: see `Emitter::repairs`.

mod coherence;
mod constants;
mod construct;
mod convert;
mod copy;
mod expression;
mod function;
mod generic_types;
mod heaps;
mod intrinsics;
mod logic;
mod marks;
mod module;
mod operators;
mod place;
mod select;
mod source;
mod spirv;
mod stage;
mod statement;
mod types;
mod variables;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use lanescope_source::preprocess::{Location, Symbol};
use lanescope_source::{Diagnostic, Severity};

use rustc_hash::FxHashMap;

use self::module::{Builder, EntryPoint, FunctionIndex, Id, Overflow};
use crate::extension::Extension;
use crate::limits::{MAX_EXPRESSION_DEPTH, MAX_IDS, MAX_INSTRUCTION_WORDS, MAX_MODULE_WORDS, MAX_REFERENCE_DEPTH};
use crate::options::{DebugInfo, Options, Target};
use crate::tree::{Modes, Tree, TypeId, Unit, VariableId};

/// The module of a linked unit. It uses up the tree's expressions.
pub(crate) fn emit(tree: &mut Tree, unit: &Unit, options: &Options, target: Target) -> Result<Vec<u32>, Diagnostic> {
    let mut emitter = Emitter::new(tree, unit, options, target);
    emitter.describe_source(options, target);
    emitter.glsl = emitter.module.import("GLSL.std.450");
    emitter.require_modes();
    let void = emitter.ty(TypeId::VOID);
    let entry = emitter.module.declare_function(&[void], &options.entry);
    let model = emitter.declare_stage();
    emitter.stated_requirements();
    emitter.program(tree.names.made(&format!("{}(", options.entry)), entry);
    emitter.declare_micromap_mode();
    let Emitter { module, .. } = emitter;
    // The words can have this memory, which is cheaper than any that is still untouched.
    tree.expressions = PrimaryMap::new();
    module.finish(EntryPoint { model, name: &options.entry }).map_err(|(overflow, at)| too_large(tree, overflow, at))
}

struct Emitter<'a> {
    tree: &'a Tree,
    unit: &'a Unit,
    modes: Modes,
    module: Builder,
    debug: DebugInfo,
    /// Whether to write valid code where glslang does not. The shaders in `tests/shaders/odd` pin both ways.
    repairs: bool,
    nan_clamp: bool,
    /// The name of the first file, with `-g`.
    main_file: Id,
    glsl: Id,

    types: types::Known,
    constants: constants::Known,
    heaps: heaps::Known,
    variables: SecondaryMap<VariableId, Id>,
    is_in_formula: bool,
    /// The depths of the expressions that [`Self::aside`] has open.
    depth_aside: u32,
    /// By signature.
    functions: FxHashMap<Symbol, function::Head>,
    /// None outside of all bodies, where no code can be written.
    current: Option<function::Head>,
    exits: statement::Exits,
}

impl<'a> Emitter<'a> {
    fn new(tree: &'a Tree, unit: &'a Unit, options: &Options, target: Target) -> Self {
        let repairs = options.debug == DebugInfo::Lines;
        // glslang loses these when it links several units.
        let is_forgetful = tree.linkage.unit_count > 1 && !repairs;
        let heaps = if unit.requests(Extension::ExtDescriptorHeap) { Modes::DESCRIPTOR_HEAPS } else { Modes::empty() };
        let lost = if is_forgetful { Modes::VULKAN_MEMORY_MODEL | Modes::VARIABLE_POINTERS } else { Modes::empty() };
        Self {
            tree,
            unit,
            modes: (unit.modes - lost) | heaps,
            module: Builder::new(target.spirv, options.debug != DebugInfo::None, tree.expressions.len() * 5 / 4 + 64),
            debug: options.debug,
            repairs,
            nan_clamp: options.nan_clamp,
            main_file: Id::NONE,
            glsl: Id::NONE,

            types: types::Known::default(),
            constants: constants::Known::default(),
            heaps: heaps::Known::default(),
            variables: SecondaryMap::with_capacity(tree.variables.len()),
            is_in_formula: false,
            depth_aside: 0,
            functions: FxHashMap::default(),
            current: None,
            exits: statement::Exits::default(),
        }
    }

    /// The heads of the functions, the initializers of globals, the bodies, and the globals that nothing has used.
    fn program(&mut self, entry_signature: Option<Symbol>, entry: FunctionIndex) {
        let unit = self.unit;
        self.functions.reserve(unit.items.len());
        for function in unit.functions() {
            let is_entry = Some(self.tree[function].signature) == entry_signature;
            self.declare_function(function, is_entry.then_some(entry));
        }
        self.initialize_globals(entry);
        for function in unit.functions() {
            self.define_function(function);
        }
        // What is left has no code, and so no lines.
        self.debug = DebugInfo::Names;
        for &global in &unit.globals {
            self.module.at = self.tree[global].at;
            self.variable(global, None);
        }
        // A global that glslang takes for a local has now been added to the last function.
        self.module.leave_function();
    }

    fn has_memory_model(&self) -> bool {
        self.modes.contains(Modes::VULKAN_MEMORY_MODEL)
    }
}

fn too_large(tree: &Tree, overflow: Overflow, at: Location) -> Diagnostic {
    const COPIES: &str = "comparing an array, or copying it between layouts, takes instructions for each element; \
                          use a loop";
    let (message, note) = match overflow {
        Overflow::Depth => (
            format!("this expression is more than {MAX_EXPRESSION_DEPTH} operations deep"),
            "the expressions that its types and decorations name count too",
        ),
        Overflow::Ids => (format!("the module needs more than {MAX_IDS} ids"), COPIES),
        Overflow::ModuleWords => (format!("the module needs more than {MAX_MODULE_WORDS} words"), COPIES),
        Overflow::InstructionWords => (
            format!("this needs an instruction of more than {MAX_INSTRUCTION_WORDS} words, which SPIR-V cannot hold"),
            "each element, member, argument, case, global variable or four bytes of a name takes a word",
        ),
        Overflow::Offset => (
            "this member's offset, or the stride of its elements, reaches 4 GiB".to_owned(),
            "SPIR-V has 32 bits for each; only the last member of a block can be an array of that size",
        ),
        Overflow::ReferenceDepth => (
            format!("buffer references lead through more than {MAX_REFERENCE_DEPTH} different blocks"),
            "keep the address as a `uint64_t` or `uvec2` in one of them",
        ),
    };
    tree.sources.diagnostic(Severity::Error, message, at, at).with_note(note)
}
