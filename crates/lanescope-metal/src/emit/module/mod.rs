//! A SPIR-V module under construction. It knows the type of each id, and nothing of Metal's types.
//!
//! All methods take `&self`, so that a formula can be written as one nested expression.

mod arithmetic;
mod code;
mod declarations;
mod source;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use lanescope_spirv::spec::{self, AddressingModel, Capability, Decoration, ExecutionMode, MemoryModel, Op};
use rustc_hash::FxHashMap;

pub(super) use self::declarations::Shape;
use super::limits::{self, Limit};
use crate::fault::{Fault, Result};
use crate::options::DebugInfo;
use crate::text::{Span, Text};

pub(super) type Id = u32;

const VERSION: u32 = 0x0001_0400;

pub(super) struct Module<'a> {
    text: &'a Text,
    debug: DebugInfo,
    /// The source of the instructions to come.
    pub span: Cell<Span>,
    fault: RefCell<Option<Fault>>,
    work: Cell<usize>,
    /// By id.
    definitions: RefCell<Vec<Definition>>,
    shapes: RefCell<FxHashMap<Shape, Id>>,
    /// By opcode, type and operands.
    constants: RefCell<FxHashMap<Box<[u32]>, Id>>,
    files: RefCell<FxHashMap<&'a str, Id>>,
    capabilities: RefCell<BTreeSet<Capability>>,
    standard_library: Cell<Option<Id>>,
    global_count: Cell<usize>,
    sections: RefCell<[Vec<u32>; Section::Body as usize + 1]>,
    code: code::State,
}

#[derive(Clone)]
enum Definition {
    Other,
    Type(Shape),
    /// Each of these has the id of its type.
    Computed(Id),
    Number(Id, u64),
    Constant(Id),
    /// It is known once the module is specialized and loaded.
    Specialized(Id),
}

/// In the module's order.
#[derive(Clone, Copy)]
enum Section {
    Preamble,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Decorations,
    Declarations,
    Functions,
    /// The code of the current function, which waits until all its variables are known.
    Body,
}

impl<'a> Module<'a> {
    pub(super) fn new(text: &'a Text, debug: DebugInfo) -> Self {
        let module = Self {
            text,
            debug,
            span: Cell::default(),
            fault: RefCell::default(),
            work: Cell::new(0),
            definitions: RefCell::new(vec![Definition::Other]),
            shapes: RefCell::default(),
            constants: RefCell::default(),
            files: RefCell::default(),
            capabilities: RefCell::new([Capability::Addresses, Capability::Kernel].into()),
            standard_library: Cell::new(None),
            global_count: Cell::new(0),
            sections: RefCell::default(),
            code: code::State::default(),
        };
        module.describe_source();
        module
    }

    pub(super) fn finish(&self) -> Result<Vec<u32>> {
        if self.sections.borrow()[Section::EntryPoints as usize].is_empty() {
            self.require(Capability::Linkage);
        }
        let capabilities = self.capabilities.take();
        for &capability in &capabilities {
            self.write(Section::Preamble, Op::Capability, &[&[capability as u32]]);
        }
        for name in capabilities.into_iter().filter_map(extension) {
            self.write(Section::Preamble, Op::Extension, &[&string(name)]);
        }
        if let Some(id) = self.standard_library.get() {
            self.write(Section::Preamble, Op::ExtInstImport, &[&[id], &string("OpenCL.std")]);
        }
        let models = [AddressingModel::Physical64 as u32, MemoryModel::OpenCL as u32];
        self.write(Section::Preamble, Op::MemoryModel, &[&models]);
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        let mut words = vec![spec::MAGIC_NUMBER, VERSION, 0, self.definitions.borrow().len() as u32, 0];
        words.extend(self.sections.take().iter().flatten());
        Ok(words)
    }

    pub(super) fn require(&self, capability: Capability) {
        self.capabilities.borrow_mut().insert(capability);
    }

    pub(super) fn requires(&self, capability: Capability) -> bool {
        self.capabilities.borrow().contains(&capability)
    }

    pub(super) fn entry_point(&self, function: Id, name: &str, interface: &[Id]) {
        let head = [spec::ExecutionModel::Kernel as u32, function];
        self.write(Section::EntryPoints, Op::EntryPoint, &[&head, &string(name), interface]);
    }

    pub(super) fn execution_mode(&self, function: Id, mode: ExecutionMode, operands: &[u32]) {
        self.write(Section::Modes, Op::ExecutionMode, &[&[function, mode as u32], operands]);
    }

    pub(super) fn decorate(&self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.write(Section::Decorations, Op::Decorate, &[&[id, decoration as u32], operands]);
    }

    pub(super) fn fail(&self, fault: Fault) {
        self.fault.borrow_mut().get_or_insert(fault);
    }

    /// Returns whether `count` is within the limit.
    pub(super) fn check(&self, count: usize, limit: Limit) -> bool {
        if count > limit.most && self.fault.borrow().is_none() {
            self.fail(Fault::limit(self.span.get(), format!("this needs more than {} {}", limit.most, limit.what)));
        }
        count <= limit.most
    }

    /// Counts one step of a walk, and returns whether to take it. Shared operands can make a small program endless.
    pub(super) fn goes_on(&self) -> bool {
        self.spend(1);
        self.fault.borrow().is_none()
    }

    /// For a label, a function, or a value that is used before it is made.
    pub(super) fn fresh(&self) -> Id {
        self.define(Definition::Other)
    }

    fn define(&self, definition: Definition) -> Id {
        let mut definitions = self.definitions.borrow_mut();
        self.check(definitions.len(), limits::IDS);
        definitions.push(definition);
        definitions.len() as Id - 1
    }

    fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
        self.check(self.work.get(), limits::WORK);
    }

    fn write(&self, section: Section, op: Op, operands: &[&[u32]]) {
        let length = 1 + operands.iter().map(|run| run.len()).sum::<usize>();
        self.spend(length);
        if self.check(length, limits::INSTRUCTION_WORDS) && self.work.get() <= limits::WORK.most {
            let words = &mut self.sections.borrow_mut()[section as usize];
            words.push((length as u32) << 16 | op as u32);
            for run in operands {
                words.extend_from_slice(run);
            }
        }
    }
}

fn extension(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        Capability::FunctionPointersINTEL => "SPV_INTEL_function_pointers",
        Capability::BitInstructions => "SPV_KHR_bit_instructions",
        Capability::AtomicFloat32AddEXT => "SPV_EXT_shader_atomic_float_add",
        Capability::OptNoneEXT => "SPV_EXT_optnone",
        Capability::BindlessImagesINTEL => "SPV_INTEL_bindless_images",
        Capability::ImageReadWriteLodAMD => "SPV_AMD_shader_image_load_store_lod",
        _ => return None,
    })
}

/// A zero byte would end the string early, so it becomes a space.
fn string(text: &str) -> Vec<u32> {
    let mut words = Vec::with_capacity(text.len() / 4 + 1);
    let text = if text.contains('\0') { &text.replace('\0', " ") } else { text };
    lanescope_spirv::encode_string(text.as_bytes(), &mut words);
    words
}
