//! The limits that keep time, memory and the stack in bounds for any input.

/// Parentheses, brackets and braces inside each other. This is clang's limit.
pub(crate) const BRACKET_DEPTH: usize = 256;
/// Levels of the syntax tree. Each operator of a chain such as `a + b + c` and each `else if` is one.
pub(crate) const TREE_DEPTH: u32 = 4096;
/// Pointers, arrays and parameter lists that one declarator may apply to its type.
pub(crate) const DECLARATOR_PARTS: usize = 256;
/// How often the parser may read the source, on average, while it tries the readings of what is ambiguous.
pub(crate) const READINGS: usize = 64;
/// Errors after which a stage stops.
pub(crate) const ERRORS: usize = 20;
/// The further places that one error names.
pub(crate) const RELATED_PLACES: usize = 10;
/// The stack of the thread that compiles. Pages that are never touched cost nothing.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// What the checker may use of it. The rest is for the walks that it starts at any depth.
pub(crate) const CHECKING_STACK_BYTES: usize = STACK_BYTES / 2;

/// Instantiations that lead to one another. This is clang's limit.
pub(crate) const INSTANTIATION_DEPTH: u32 = 1024;
/// Instances of templates that one kernel or one declaration may add.
pub(crate) const INSTANCES: u32 = 50_000;
/// Operations that one kernel or one declaration may expand to, beyond a few for each token of the source.
pub(crate) const OPERATIONS: usize = 1 << 22;
/// Steps of constant evaluation for one kernel or one declaration, beyond a few for each token of the source.
pub(crate) const EVALUATION_STEPS: u64 = 1 << 23;
/// Expressions and conversions that the checker may try for one kernel or one declaration, beyond a few for each token.
pub(crate) const CHECKING_STEPS: usize = 1 << 20;

/// Steps of constant evaluation for a `const` variable, which is otherwise computed when the kernel runs.
pub(crate) const OPTIONAL_STEPS: u64 = 1 << 16;

/// Namespaces that are inline, unnamed or named by `using namespace`. A lookup may visit them all.
pub(crate) const OPEN_NAMESPACES: usize = 128;

/// Parts of a type that deduction follows into an alias template.
pub(crate) const PATTERN_PARTS: usize = 1024;

pub(crate) const PACK_ITEMS: usize = 4096;
/// The direct and indirect bases of a class.
pub(crate) const BASES: usize = 1024;
/// Elements of an array that are constructed or copied by one call each.
pub(crate) const LISTED_ELEMENTS: u64 = 1 << 16;
/// Classes, arrays, pointers and functions in each other.
pub(crate) const TYPE_DEPTH: u32 = 1024;

pub(crate) const ALIGNMENT: u64 = 1 << 15;

pub(crate) const TYPE_BYTES: u64 = 1 << 31;
/// The buffers of a kernel, and also its threadgroup arguments. This is Apple's limit.
pub(crate) const BUFFERS: u32 = 31;

/// The textures and the samplers of a kernel. These are Apple's limits.
pub(crate) const TEXTURES: u32 = 128;
pub(crate) const SAMPLERS: u32 = 16;
/// The parameters of a kernel, where each field of a struct counts as one.
pub(crate) const KERNEL_ARGUMENTS: usize = 1024;
/// The pointers, textures and samplers in a kernel's argument buffers that get names. Further ones get none.
pub(crate) const RESOURCES: usize = 4096;
/// The name of one, such as `scene.meshes[3].points`.
pub(crate) const RESOURCE_NAME_BYTES: usize = 1024;

/// The pointers that may lead, one after another, to an argument buffer whose contents get names.
pub(crate) const RESOURCE_DEPTH: usize = 4;

/// Calls inside each other in a constant expression. This is clang's limit.
pub(crate) const CONSTANT_CALL_DEPTH: usize = 512;
/// Operations and statements inside each other in a constant expression, through all its calls.
pub(crate) const CONSTANT_DEPTH: u32 = 16384;
/// Elements of one array that a constant expression may fill.
pub(crate) const CONSTANT_ELEMENTS: u64 = 1 << 20;
