//! Variables, functions, and the unit that holds them.

use bitflags::bitflags;
use cranelift_entity::entity_impl;
use lanescope_source::preprocess::{Location, Symbol};
use lanescope_spirv::Version;
use lanescope_spirv::spec::FunctionControl;
use rustc_hash::FxHashMap;

use super::{ExprId, Instruction, List, Qualifier, StmtId, TypeId, Value};
use crate::extension::Extension;
use crate::options::{Language, Stage};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct VariableId(u32);
entity_impl!(VariableId, "variable");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FunctionId(u32);
entity_impl!(FunctionId, "function");

/// One source file with what it includes, or several after linking.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub stage: Stage,
    pub language: Language,
    /// Sorted, and with the implied ones.
    pub extensions: Vec<String>,
    /// In the order of the source.
    pub items: Vec<Item>,
    /// What glslang lists as "Linker Objects": every global that the source declares, and `gl_WorkGroupSize` if a
    /// layout sets it.
    pub globals: Vec<VariableId>,
    pub local_size: [Option<Stated>; 3],
    /// The ids of the specialization constants that override the size.
    pub local_size_ids: [Option<Stated>; 3],
    /// The pixels of a tile that each invocation stands for.
    pub shading_rate: [Option<Stated>; 3],
    pub modes: Modes,
    /// The `OpModuleProcessed` texts of the modes, once for each time that the source asks for one.
    pub processes: Vec<&'static str>,
    /// The lowest version that has all that the unit uses.
    pub needs_spirv: Version,
    /// The calls in the initializers of globals.
    pub global_calls: Vec<ExprId>,
    /// `gl_EnableOpacityMicromapEXT`, if the source gives it a value or an id.
    pub micromap_switch: Option<VariableId>,
}

impl Unit {
    /// Those that have a body.
    pub(crate) fn functions(&self) -> impl Iterator<Item = FunctionId> {
        self.items.iter().filter_map(|&item| if let Item::Function(id) = item { Some(id) } else { None })
    }

    /// Whether any `#extension` line has turned it on.
    pub(crate) fn requests(&self, extension: Extension) -> bool {
        self.extensions.iter().any(|name| name == extension.name())
    }
}

/// What linking has found out.
#[derive(Default)]
pub(crate) struct Linkage {
    pub unit_count: usize,
    /// For a global of a later unit, the first declaration of the same object. The nodes keep their own variables,
    /// since glslang names and describes an object as its first use does.
    pub joined: FxHashMap<VariableId, VariableId>,
    /// For a specialization constant of a later unit, an earlier one that always has the same value. As in glslang,
    /// that one stands for it in formulas and array sizes.
    pub equal_constants: FxHashMap<VariableId, VariableId>,
}

impl Linkage {
    pub(crate) fn first_declaration(&self, variable: VariableId) -> VariableId {
        self.joined.get(&variable).copied().unwrap_or(variable)
    }
}

/// A number from a layout qualifier.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stated {
    pub value: u32,
    pub at: Location,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    /// A function with a body.
    Function(FunctionId),
    /// A `Sequence` of the assignments that one declaration of globals makes.
    Initializers(StmtId),
}

bitflags! {
    /// Choices for the whole module, which a pragma or the use of a feature makes.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Modes: u16 {
        const STORAGE_BUFFER = 1;
        const PHYSICAL_STORAGE_BUFFER = 1 << 1;
        const VULKAN_MEMORY_MODEL = 1 << 2;
        const VARIABLE_POINTERS = 1 << 3;
        const UNIFORM_CONTROL_FLOW = 1 << 4;
        const MAXIMAL_RECONVERGENCE = 1 << 5;
        const REPLICATED_COMPOSITES = 1 << 6;
        const WIDE_INDICES = 1 << 7;
        /// An index that is a `uint` is made 64 bits wide.
        const PROMOTED_INDICES = 1 << 8;
        const QUAD_DERIVATIVES = 1 << 9;
        const LINEAR_DERIVATIVES = 1 << 10;
        /// The layout of the derivatives has Khronos' name, not NVIDIA's.
        const KHR_DERIVATIVES = 1 << 11;
        const PRIMITIVE_CULLING = 1 << 12;
        const TWO_STATE_MICROMAPS = 1 << 13;

        const DESCRIPTOR_HEAPS = 1 << 14;

        const DERIVATIVES = Self::QUAD_DERIVATIVES.bits() | Self::LINEAR_DERIVATIVES.bits();
    }
}

/// Each unit has variables of its own, also for the built-in ones, until the linker joins them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    /// `anon@N` for a block without an instance name, and empty for a parameter without a name.
    pub name: Symbol,
    pub ty: TypeId,
    pub qualifier: Qualifier,
    pub value: Option<ConstantValue>,
    pub is_anonymous_block: bool,
    pub at: Location,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ConstantValue {
    /// The value of a plain constant, whose uses are folded away, or the default of a specialization constant.
    Known(List<Value>),
    /// An expression of specialization constants.
    Formula(ExprId),
}

/// Each unit has functions of its own. One that is only declared finds its body by its signature.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: Symbol,
    /// The name with the types of the parameters, such as `scale(vf3;u1;`. For the entry point it is `main(`, with the
    /// name that the options give it.
    pub signature: Symbol,
    pub result: TypeId,
    pub result_qualifier: Qualifier,
    pub parameters: Vec<VariableId>,
    pub definition: Option<Definition>,
    pub instruction: Option<Instruction>,
    /// From the attributes of all its declarations.
    pub control: FunctionControl,
    /// The name in the first declaration.
    pub at: Location,
}

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    /// A `Variable` node for each parameter.
    pub parameters: Vec<ExprId>,
    /// A `Sequence`, unless the braces hold nothing.
    pub body: Option<StmtId>,
    /// Each call in the body, in order.
    pub calls: Vec<ExprId>,
    /// The parenthesis that closes the parameters.
    pub at: Location,
    /// The closing brace.
    pub end: Location,
}
