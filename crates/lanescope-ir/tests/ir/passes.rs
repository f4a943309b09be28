use lanescope_ir::interface::Specialization;
use lanescope_ir::passes::{self, Goal, optimize};
use lanescope_ir::scalar::ScalarOp;
use lanescope_ir::{Error, Function, Op, Program};

/// The kernel's body may use `%out`, `%n`, and `%twice`, which doubles its argument on line 7.
fn lower(control: &str, body: &str) -> Result<Program, Error> {
    let listing = format!(
        "OpCapability Kernel\nOpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %main \"main\"\nOpExecutionMode %main LocalSize 4 1 1
        %file = OpString \"k.cl\"\nOpName %twice \"twice\"\n%void = OpTypeVoid\n%bool = OpTypeBool\n%u32 = OpTypeInt 32 0\n%f32 = OpTypeFloat 32
        %p_word = OpTypePointer CrossWorkgroup %u32\n%p_own = OpTypePointer Function %u32\n%kernel = OpTypeFunction %void %p_word %u32
        %unary = OpTypeFunction %u32 %u32\n%p_unary = OpTypePointer CodeSectionINTEL %unary\n%zero = OpConstant %u32 0\n%one = OpConstant %u32 1
        %two = OpConstant %u32 2\n%pair = OpTypeArray %u32 %two\n%p_pair = OpTypePointer Function %pair
        %many = OpConstant %u32 8192\n%large = OpTypeArray %u32 %many\n%p_large = OpTypePointer Function %large
        %address = OpConstantFunctionPointerINTEL %p_unary %twice\n%queue = OpTypeQueue\n%no_queue = OpUndef %queue
        %twice = OpFunction %u32 {control} %unary\n%x = OpFunctionParameter %u32\n%top = OpLabel\nOpLine %file 7 0
        %doubled = OpIAdd %u32 %x %x\nOpReturnValue %doubled\nOpFunctionEnd
        %main = OpFunction %void None %kernel\n%out = OpFunctionParameter %p_word\n%n = OpFunctionParameter %u32\n%start = OpLabel
        {body}\nOpReturn\nOpFunctionEnd"
    );
    lanescope_ir::lower(&lanescope_spirv::read("k.spvasm", listing.as_bytes()).unwrap(), &Specialization::default())
}

fn optimized(control: &str, body: &str) -> Program {
    let mut program = lower(control, body).unwrap();
    optimize(&mut program, Goal::Run);
    program
}

fn repeated(numbers: impl Iterator<Item = usize>, text: &str) -> String {
    numbers.map(|at| text.replace('#', &at.to_string()).replace('@', &(at + 1).to_string())).collect()
}

#[test]
fn a_long_chain_of_calls_is_inlined_in_parts() {
    let link = "OpReturn\nOpFunctionEnd\n%link# = OpFunction %void None %kernel
        %to# = OpFunctionParameter %p_word\n%what# = OpFunctionParameter %u32\n%top# = OpLabel\n";
    let chain = repeated(0..2000, &format!("{link}%call@ = OpFunctionCall %void %link@ %to# %what#\n"));
    let last = repeated(2000..2001, &format!("{link}OpStore %to# %what#"));
    let program = optimized("None", &format!("%call0 = OpFunctionCall %void %link0 %out %n\n{chain}{last}"));
    assert_eq!(program.bodies().count(), 16);
    assert!(program.origins.len() < 2000 * 128, "{}", program.origins.len());
}

#[test]
fn a_large_array_in_a_deep_nest_stays_in_memory_and_a_scalar_does_not() {
    let headers = repeated(0..200, "OpBranch %in#\n%in# = OpLabel\n");
    let latches = repeated((0..200).rev(), "OpBranchConditional %again %in# %after#\n%after# = OpLabel\n");
    let body = format!(
        "%array = OpVariable %p_large Function\n%scalar = OpVariable %p_own Function\nOpStore %scalar %n\n{headers}
        %all = OpLoad %large %array\nOpStore %array %all\n%kept = OpLoad %u32 %scalar\n%word = OpLoad %u32 %out
        %again = OpIEqual %bool %word %kept\n{latches}"
    );
    let program = optimized("None", &body);
    let entry = &program.functions[program.entry];
    let sizes: Vec<_> = passes::live_slots(entry).into_iter().map(|slot| entry.slots[slot].size).collect();
    assert_eq!(sizes, [4 * 8192]);
}

const CALL: &str = "OpLine %file 2 0\n%result = OpFunctionCall %u32 %twice %n\nOpStore %out %result";

#[test]
fn inlining_declines_when_asked_and_for_a_function_whose_address_is_taken() {
    let functions = |control, body: &str| optimized(control, body).bodies().count();
    assert_eq!(["None", "DontInline", "OptNoneEXT"].map(|control| functions(control, CALL)), [1, 2, 2]);
    let program = optimized("None", &format!("{CALL}\n%other = OpFunctionPointerCallINTEL %u32 %address %n"));
    let entry = &program.functions[program.entry];
    assert_eq!(entry.instructions().filter(|&value| matches!(entry.nodes[value].op, Op::Call(_))).count(), 1);
}

#[test]
fn an_inlined_instruction_keeps_its_origin_and_its_call() {
    let program = optimized("None", CALL);
    let entry = &program.functions[program.entry];
    let sum = entry.instructions().find(|&value| matches!(entry.nodes[value].op, Op::Scalar(_))).unwrap();
    let trail: Vec<_> =
        program.locations(entry.nodes[sum].origin).map(|at| (at.function.unwrap(), at.source.unwrap().line)).collect();
    assert_eq!(trail, [("twice".to_owned(), 7), ("main".to_owned(), 2)]);
}

#[test]
fn variables_become_parameters_and_invariants_leave_the_loop() {
    let body = "%i = OpVariable %p_own Function %zero\nOpBranch %head\n%head = OpLabel\n%now = OpLoad %u32 %i
        %limit = OpFunctionCall %u32 %twice %n\n%more = OpULessThan %bool %now %limit\nOpBranchConditional %more %body %end
        %body = OpLabel\n%next = OpIAdd %u32 %now %one\nOpStore %i %next\nOpBranch %head\n%end = OpLabel\nOpStore %out %now";
    let text = optimized("None", body).to_string();
    let code = text.lines().skip_while(|line| !line.starts_with("function")).skip(1);
    // Numbers are left out, so that a change in how values are counted is no failure.
    let shape: Vec<String> = code
        .map(|line| line.split(';').next().unwrap().trim().chars().filter(|c| !c.is_ascii_digit()).collect())
        .collect();
    let expected = "b(): | v: i = load.invariant &g | v: i = add v, v | jump b() | b(v: i): | v: bool = ult v, v | branch v, b, b \
        | b(): | v: i = add v,  | jump b(v) | b(): | store.device &g, v | return";
    assert_eq!(shape.join(" | "), expected, "{text}");
}

#[test]
fn a_loop_of_constant_length_is_unrolled_and_frees_its_array() {
    let body =
        "%all = OpVariable %p_pair Function\nOpBranch %head\n%head = OpLabel\n%i = OpPhi %u32 %zero %start %next %head
        %element = OpAccessChain %p_own %all %i\nOpStore %element %n\n%next = OpIAdd %u32 %i %one
        %more = OpULessThan %bool %next %two\nOpBranchConditional %more %head %end
        %end = OpLabel\n%last = OpAccessChain %p_own %all %one\n%value = OpLoad %u32 %last\nOpStore %out %value";
    let program = optimized("None", body);
    let entry = &program.functions[program.entry];
    assert_eq!((entry.layout.len(), entry.instructions().count()), (1, 2), "{program}");
}

/// The kernel after a pass that only back ends run.
fn after(pass: impl FnOnce(&mut Function), body: &str) -> Function {
    let mut program = optimized("DontInline", body);
    let entry = program.entry;
    passes::run(&mut program, entry, "the pass", pass);
    program.functions[entry].clone()
}

fn count(function: &Function, is_counted: impl Fn(Op) -> bool) -> usize {
    function.instructions().filter(|&value| is_counted(function.nodes[value].op)).count()
}

#[test]
fn a_branch_is_flattened_only_around_what_every_lane_may_run() {
    let blocks = |arm: &str| {
        let body = format!(
            "%test = OpIEqual %bool %n %one\nOpBranchConditional %test %arm %end\n%arm = OpLabel\n%v = {arm}\nOpBranch %end
            %end = OpLabel\n%chosen = OpPhi %u32 %v %arm %zero %start\nOpStore %out %chosen"
        );
        after(passes::flatten, &body).layout.len()
    };
    assert_eq!(["OpIMul %u32 %n %n", "OpLoad %u32 %out", "OpFunctionCall %u32 %twice %n"].map(blocks), [1, 3, 3]);
}

#[test]
fn a_load_is_reused_unless_something_may_have_changed_its_memory() {
    let loads = |between: &str| {
        let body = format!(
            "%next = OpPtrAccessChain %p_word %out %one\n%a = OpLoad %u32 %out\n%any = OpPtrAccessChain %p_word %out %a
            {between}\n%b = OpLoad %u32 %out\n%sum = OpIAdd %u32 %a %b\nOpStore %next %sum"
        );
        count(&after(|function| passes::reuse_loads(function, true), &body), |op| matches!(op, Op::Load(_)))
    };
    let first = loads("");
    let between =
        ["OpStore %next %a", "OpStore %any %one", "OpControlBarrier %two %two %zero", "%c = OpLoad %u32 %out Volatile"];
    assert_eq!(between.map(|between| loads(between) - first), [0, 1, 1, 2]);
}

#[test]
fn a_product_is_fused_only_into_its_one_use() {
    let fused = |addend: &str| {
        let body = format!(
            "%f = OpBitcast %f32 %n\n%square = OpFMul %f32 %f %f\n%sum = OpFAdd %f32 %square {addend}
            %bits = OpBitcast %u32 %sum\nOpStore %out %bits"
        );
        count(&after(passes::contract, &body), |op| op == Op::Scalar(ScalarOp::Fma))
    };
    assert_eq!(["%f", "%square"].map(fused), [1, 0]);
}

#[test]
fn faulty_and_unsupported_instructions_are_refused_with_their_place() {
    let split = "%test = OpIEqual %bool %n %one\nOpBranchConditional %test %a %b\n%a = OpLabel\n%v = OpIAdd %u32 %n %n";
    for (body, words) in [
        ("%sum = OpFAdd %u32 %n %n", "there is no `fadd` from (i32, i32)"),
        ("%sum = OpIAdd %f32 %n %n", "OpIAdd has a result type that does not fit"),
        ("%r = OpFunctionCall %u32 %twice %out", "the types do not fit"),
        ("%size = OpImageQuerySize %u32 %n", "OpImageQuerySize needs an image"),
        ("OpRetainEvent %n", "OpRetainEvent is not supported"),
        ("%copy = OpCopyObject %queue %no_queue", "OpTypeQueue is not supported"),
        ("OpBranch %top\n%rest = OpLabel", "outside its function"),
        (&format!("{split}\nOpBranch %b\n%b = OpLabel\nOpStore %out %v"), "may not have run"),
        (&format!("{split}\nOpBranch %b\n%b = OpLabel\n%p = OpPhi %u32 %v %a"), "wrong types"),
    ] {
        let error = lower("None", body).unwrap_err();
        assert!(error.message.contains(words) && error.offset.is_some(), "{body}: {error:?}");
    }
}

#[test]
fn a_loop_keeps_just_the_values_that_lead_to_an_effect() {
    // The stored value comes from `%second` of the round before, and that from `%third`. Nothing needs `%idle`.
    let body = "OpBranch %loop\n%loop = OpLabel\n%first = OpPhi %u32 %zero %start %second %loop
        %second = OpPhi %u32 %one %start %third %loop\n%third = OpPhi %u32 %two %start %sum %loop
        %idle = OpPhi %u32 %n %start %product %loop\n%sum = OpIAdd %u32 %third %n\n%product = OpIMul %u32 %idle %sum
        OpStore %out %first\n%again = OpULessThan %bool %first %n\nOpBranchConditional %again %loop %end\n%end = OpLabel";
    let program = optimized("None", body);
    let entry = &program.functions[program.entry];
    let makes = |op| entry.instructions().any(|value| entry.made_by(op, value).is_some());
    assert_eq!([ScalarOp::Add, ScalarOp::Mul].map(makes), [true, false]);
    assert_eq!(entry.layout[1..].iter().map(|&block| entry.blocks[block].params.len()).sum::<usize>(), 3);
}

#[test]
fn nothing_is_below_an_unsigned_zero() {
    let program = optimized(
        "None",
        "%is = OpULessThan %bool %n %zero\n%chosen = OpSelect %u32 %is %n %two\nOpStore %out %chosen",
    );
    let entry = &program.functions[program.entry];
    let store = entry.instructions().find(|&value| matches!(entry.nodes[value].op, Op::Store(_))).unwrap();
    assert_eq!(entry.bits(entry.nodes[store].args[1]), Some(2));
}
