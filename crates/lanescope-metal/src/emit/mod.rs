//! Writes a [`Program`] as a SPIR-V module of the Kernel flavour.
//!
//! Numbers, vectors, matrices and pointers are SPIR-V values. Classes and arrays never are: they are copied from memory
//! to memory and cross calls by address, so their padding and their unset parts are never used.
//!
//! Nothing here returns an error. The module remembers the first fault, after which all work stops short.

mod address;
mod call;
mod convert;
mod expression;
mod function;
mod globals;
mod image;
mod interface;
mod kernel;
mod library;
mod limits;
mod matrix;
mod memory;
mod module;
mod operators;
mod reach;
mod spellings;
mod statement;
mod types;

use std::rc::Rc;

use cranelift_entity::{EntitySet, SecondaryMap};
use lanescope_source::preprocess::Symbol;

use self::module::{Id, Module};
use crate::fault::Result;
use crate::options::DebugInfo;
use crate::program::{ExprId, FunctionId, LocalId, Program, TypeId, Types};
use crate::text::Text;

/// The kernels of the program and all that they reach.
pub(crate) fn emit(program: &Program, text: &Text, debug: DebugInfo) -> Result<Vec<u32>> {
    let module = Module::new(text, debug);
    let mut emitter = Emitter {
        program,
        types: &program.types,
        text,
        m: &module,
        storage: SecondaryMap::new(),
        globals: globals::Globals::default(),
        functions: SecondaryMap::new(),
        pending: Vec::new(),
        reach: reach::Reach::default(),
        addressed: function::addressed_locals(program),
        frame: function::Frame::default(),
        depth: 0,
    };
    emitter.declare_function_constants();
    let entries: Vec<_> = program.kernels.iter().map(|kernel| emitter.kernel(kernel)).collect();
    while let Some(function) = emitter.pending.pop() {
        emitter.function(function);
    }
    for (kernel, entry) in program.kernels.iter().zip(entries) {
        emitter.entry_point(kernel, entry);
    }
    emitter.decorate_builtins();
    module.finish()
}

struct Emitter<'a> {
    program: &'a Program,
    types: &'a Types,
    text: &'a Text,
    m: &'a Module<'a>,
    storage: SecondaryMap<TypeId, Option<Rc<types::Storage>>>,
    globals: globals::Globals,
    functions: SecondaryMap<FunctionId, Option<Id>>,
    /// The functions that have an id and no code yet.
    pending: Vec<FunctionId>,
    reach: reach::Reach,
    /// The locals that are not only loaded whole.
    addressed: EntitySet<LocalId>,
    frame: function::Frame,
    /// How many expressions and initializers are under way.
    depth: usize,
}

/// What an expression gives.
#[derive(Clone)]
enum Value {
    /// Anything but a class or an array.
    Simple(Id),
    /// What is in this place now.
    Object(Place),
    /// The first elements or fields. The rest are zero.
    Parts(Rc<[Value]>),
    /// A union that holds this field.
    Member(u32, Rc<Value>),
}

#[derive(Clone, Copy)]
struct Place {
    pointer: Id,
    is_volatile: bool,
    /// It lies in a packed class, or holds one.
    is_unaligned: bool,
}

impl Value {
    /// It also stands for `void`.
    fn zero() -> Self {
        Self::Parts(Rc::default())
    }
}

impl Place {
    fn at(pointer: Id) -> Self {
        Self { pointer, is_volatile: false, is_unaligned: false }
    }
}

impl<'a> Emitter<'a> {
    fn spelling(&self, name: Symbol) -> &'a str {
        self.text.names.text(name)
    }

    fn type_of(&self, expr: ExprId) -> TypeId {
        self.program.exprs[expr].ty
    }

    /// The type that an address leads to.
    fn pointee_of(&self, address: ExprId) -> TypeId {
        self.types.pointee(self.type_of(address)).map_or(TypeId::VOID, |to| to.ty)
    }
}
