//! The engine's quick ways against its plain ones, on kernels that are built as IR.

mod accesses;
mod atomics;
mod lanes;
mod loops;
mod operations;

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;

use lanescope_cpu::{Kernel, Native, Settings, VectorPath};
use lanescope_ir::builder::Builder;
use lanescope_ir::function::Exit;
use lanescope_ir::interface::Specialization;
use lanescope_ir::op::{Access, Builtin, Space};
use lanescope_ir::program::{Storage, Variable};
use lanescope_ir::{Function, Op, Program, Type, Value};
use lanescope_launch::{Binding, Contents, Finding, Launch};

/// Declares two buffers and 2,048 bytes of shared memory. Each test gives it another body.
const SHELL: &str = "OpCapability Kernel\nOpCapability Addresses\nOpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %main \"main\"
%void = OpTypeVoid\n%u32 = OpTypeInt 32 0\n%count = OpConstant %u32 512\n%words = OpTypeArray %u32 %count
%p_buffer = OpTypePointer CrossWorkgroup %u32\n%p_shared = OpTypePointer Workgroup %words\n%p_word = OpTypePointer Workgroup %u32
%tile = OpVariable %p_shared Workgroup\n%kernel = OpTypeFunction %void %p_buffer %p_buffer\n%main = OpFunction %void None %kernel
%a = OpFunctionParameter %p_buffer\n%b = OpFunctionParameter %p_buffer\n%start = OpLabel\n%first = OpBitcast %p_word %tile
OpStore %first %count\nOpStore %a %count\nOpStore %b %count\nOpReturn\nOpFunctionEnd";

#[derive(Clone, Copy, Debug)]
struct Shape {
    groups: u32,
    size: u32,
    subgroup: u32,
}

/// What a body is built with.
struct Body {
    b: Builder,
    source: Value,
    result: Value,
    shared: Value,
    local: Value,
    global: Value,
}

impl Body {
    fn load(&self, space: Space, pointer: Value, ty: Type) -> Value {
        self.b.emit(Op::Load(Access::plain(space)), ty, &[pointer])
    }

    fn private(&self, size: u64) -> Value {
        let slot = self.b.function_mut().slots.push(Variable { size, ..Variable::default() });
        self.b.constant(Op::Slot(slot), Type::Ptr)
    }

    fn store(&self, space: Space, pointer: Value, value: Value) {
        self.b.emit(Op::Store(Access::plain(space)), Type::Void, &[pointer, value]);
    }
}

fn program(shape: Shape, build: impl FnOnce(&Body)) -> Program {
    let module = lanescope_spirv::read("shell.spvasm", SHELL.as_bytes()).unwrap();
    let (workgroup_size, subgroup_size) = (Some([shape.size, 1, 1]), Some(shape.subgroup));
    let mut program =
        lanescope_ir::lower(&module, &Specialization { workgroup_size, subgroup_size, ..Specialization::default() })
            .unwrap();
    let b = Builder::new(Function::default());
    let [source, result, shared] =
        [Storage::Resource(0), Storage::Resource(1), Storage::Shared { zeroed: false }].map(|storage| {
            let (id, _) = program.globals.iter().find(|(_, global)| global.storage == storage).unwrap();
            b.constant(Op::Global(id), Type::Ptr)
        });
    let [local, group] =
        [Builtin::LocalId(0), Builtin::WorkgroupId(0)].map(|it| b.emit(Op::Builtin(it), Type::I32, &[]));
    let body = Body { global: b.add(b.mul(group, shape.size), local), b, source, result, shared, local };
    build(&body);
    body.b.exit(Exit::default());
    program.functions[program.entry] = body.b.finish();
    program
}

/// The second buffer after a run on one thread, and the findings.
fn run(program: &Program, shape: Shape, buffers: [&[u8]; 2], way: (VectorPath, Native)) -> (Vec<u8>, Vec<Finding>) {
    let bind =
        |(resource, bytes): (usize, &[u8])| Binding { resource, element: 0, contents: Contents::Bytes(bytes.to_vec()) };
    let mut launch =
        Launch { groups: [shape.groups, 1, 1], bindings: buffers.into_iter().enumerate().map(bind).collect() };
    let settings = Settings { vector_path: way.0, native: way.1, threads: NonZeroUsize::new(1), ..Settings::default() };
    let findings =
        Kernel::new(program.clone(), &launch, &settings).unwrap().dispatch(&mut launch, &AtomicU64::new(0)).findings;
    let Contents::Bytes(bytes) = launch.bindings.remove(1).contents else { unreachable!() };
    (bytes, findings)
}

/// Each path, with all that makes it quick and with none of it.
fn ways() -> Vec<(VectorPath, Native)> {
    VectorPath::available().into_iter().flat_map(|path| [(path, Native::Always), (path, Native::Never)]).collect()
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, bound: u32) -> u32 {
        (self.next() % u64::from(bound)) as u32
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    fn bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.next() as u8).collect()
    }
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
