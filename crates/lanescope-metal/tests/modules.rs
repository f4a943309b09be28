//! What the emitted modules say, and what the emitter refuses. The kernels in `lanescope-cli` test what they compute.

use std::fmt::Write;
use std::path::Path;

use lanescope_metal::{Compilation, DebugInfo, Options, compile};
use lanescope_spirv::{KhronosStyle, Selection, print_khronos, read_binary, to_bytes, validate};

fn compiled(source: &str, debug: DebugInfo) -> Compilation {
    let source = format!("#include <metal_stdlib>\nusing namespace metal;\n{source}");
    compile(Path::new("test.metal"), source.as_bytes(), &Options { debug, ..Options::default() })
}

fn listing(source: &str, debug: DebugInfo) -> String {
    let Compilation { words, diagnostics, .. } = compiled(source, debug);
    let module = read_binary("test.spv", &to_bytes(&words.unwrap_or_else(|| panic!("{diagnostics:?}")))).unwrap();
    validate(&module, None).unwrap();
    let mut text = Vec::new();
    print_khronos(&module, &Selection::everything(), KhronosStyle::default(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// Each text must be in the listing so many times.
#[track_caller]
fn check(source: &str, expected: &[(usize, &str)]) {
    let listing = listing(source, DebugInfo::Names);
    for &(count, text) in expected {
        assert_eq!(listing.matches(text).count(), count, "`{text}` in\n{listing}");
    }
}

#[track_caller]
fn check_refused(source: &str, cause: &str) {
    let Compilation { words, diagnostics, .. } = compiled(source, DebugInfo::Names);
    assert!(words.is_none() && diagnostics[0].message.contains(cause), "{diagnostics:?}");
    assert!(!diagnostics[0].labels.is_empty());
}

/// `line` for each number from 1 to `count`, with the one before it.
fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).fold(String::new(), |mut text, number| {
        writeln!(text, "{}", line(number, number - 1)).unwrap();
        text
    })
}

#[test]
fn a_module_declares_only_what_it_uses() {
    let source = "half unused(half x) { return simd_sum(x); } kernel void k(device float *a) { *a = 1; }";
    check(source, &[(2, "OpCapability"), (0, "OpExt"), (1, "OpFunctionEnd"), (1, "OpSourceExtension \"Metal\"")]);
    check("", &[(1, "OpCapability Linkage"), (0, "OpEntryPoint")]);
}

#[test]
fn parameters_follow_the_indices_and_say_what_they_hold() {
    let source = "struct Empty {}; struct Row : Empty { short2 cells[2]; float sum; };
        kernel void k(threadgroup bool *b [[threadgroup(2)]], threadgroup bfloat *a [[threadgroup(1)]],
                      constant Row &row [[buffer(2)]], device atomic_int *count, device void *raw [[buffer(3)]]) {}";
    check(source, &[(1, "\"kernel_arg_type.k.int*,uchar*,short*,uchar*,bfloat*,uchar*,\"")]);
    check(source, &[(6, "OpFunctionParameter"), (1, "%count = OpFunctionParameter %_ptr_CrossWorkgroup_uint")]);
}

#[test]
fn resources_are_described_with_their_places_and_names() {
    let source = "struct Node { device Node *next; sampler s; };
        struct Args { char flag; array<texturecube<half>, 2> maps; constant Node *list; device void *raw; };
        kernel void k(sampler, array<texture1d<int>, 2> rows [[texture(3)]], constant Args &args [[buffer(1)]],
                      threadgroup float *scratch) {}";
    let resources = [
        "3 - 1d int rows[0],texture3",
        "4 - 1d int rows[1],texture4",
        "5 - sampler - sampler0",
        "1 8 cube half args.maps[0]",
        "1 16 cube half args.maps[1]",
        "1 24 buffer ulong args.list",
        "1 32 buffer - args.raw",
        "args.list 0 buffer ulong args.list.next",
        "args.list 8 sampler - args.list.s",
    ];
    let listing = listing(source, DebugInfo::Names);
    let described = listing.lines().filter_map(|line| line.split_once("\"metal_resource ")?.1.strip_suffix(" k\""));
    assert_eq!(described.collect::<Vec<_>>(), resources);
}

#[test]
fn only_so_many_resources_are_described() {
    let wide = "struct Args { device int *all[1 << 27]; }; kernel void k(constant Args &args) {}";
    check(wide, &[(4096, "metal_resource")]);
    let links = lines(9, |this, last| format!("struct S{this} {{ constant S{last} *p; }};"));
    check(&format!("struct S0; {links} kernel void k(constant S9 &s) {{}}"), &[(5, "metal_resource")]);
}

#[test]
fn only_a_kernel_with_matrices_demands_a_size_of_subgroup() {
    let source =
        "float corner(device float *a) { simdgroup_float8x8 m; simdgroup_load(m, a); return m.thread_elements()[0]; }
        kernel void with(device float *a) { *a = corner(a); }
        kernel void without(device float *a) { *a = simd_sum(*a); }";
    check(source, &[(1, "OpExecutionMode"), (1, "OpExecutionMode %with SubgroupSize 32")]);
}

#[test]
fn attributes_reach_functions_and_kernels() {
    let source = "[[clang::optnone]] float exact(float x) { return x; }
        __attribute__((always_inline)) float always(float x) { return x; }
        kernel void fused(device float *a) { *a = always(exact(*a)); }
        #pragma METAL fp contract(off)
        [[clang::noinline]] float apart(float x) { return x * x + x; }
        kernel void unfused(volatile device float *a) { *a = apart(*a); }";
    check(source, &[(1, "DontInline|OptNone"), (1, " DontInline "), (1, " Inline "), (1, "\"_Z5apartf\"")]);
    check(source, &[(1, "ContractionOff"), (1, "%unfused ContractionOff"), (2, "Volatile")]);
}

#[test]
fn each_kernel_lists_the_variables_that_it_reaches() {
    let source = "constant int numbers[2] = {1, 2}; constant int *constant ends[2] = {numbers, &numbers[1]};
        int end(int i) { return *ends[i]; }
        kernel void both(device int *a) { *a = end(*a); }
        kernel void neither(device int *a) { *a = numbers[1]; }";
    check(source, &[(1, "\"both\" %numbers %ends\n"), (1, "Kernel %neither \"neither\"\n")]);
}

#[test]
fn barriers_order_the_memory_that_their_flags_name() {
    let source = "kernel void k() {
        threadgroup_barrier(mem_flags::mem_none);
        threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);
        simdgroup_barrier(mem_flags::mem_threadgroup);
        atomic_thread_fence(mem_flags::mem_device, memory_order_release, thread_scope_simdgroup);
    }";
    check(
        source,
        &[(1, "OpControlBarrier %uint_2 %uint_2 %uint_0"), (1, "OpControlBarrier %uint_2 %uint_2 %uint_776")],
    );
    check(source, &[(1, "OpControlBarrier %uint_3 %uint_3 %uint_264"), (1, "OpMemoryBarrier %uint_3 %uint_516")]);
}

#[test]
fn function_constants_can_be_set_even_if_unused() {
    let source = "constant bool idle [[function_constant(3)]]; constant int asked [[function_constant(4)]];
        kernel void k(device int *a) { *a = is_function_constant_defined(asked); }";
    check(
        source,
        &[(3, "SpecId"), (1, "%idle SpecId 3"), (1, "SpecId 65540"), (1, "\"is_function_constant_defined(asked)\"")],
    );
}

#[test]
fn lines_are_the_users_and_a_long_text_is_continued() {
    let source =
        format!("#define SET(x) x = 1\nkernel void k(device int *a) {{\nSET(*a);\n}}\n//{}", "é".repeat(200_000));
    let listing = listing(&source, DebugInfo::Lines);
    assert_eq!((listing.matches('é').count(), listing.matches("OpSourceContinued").count()), (200_000, 1));
    let (before_store, _) = listing.rsplit_once("OpStore").unwrap();
    assert_eq!(before_store.rsplit_once("OpLine").unwrap().1.split(' ').nth(2), Some("5"));
    assert_eq!(listing.matches("OpSource Unknown").count(), 1);
}

#[test]
fn large_objects_take_little_code() {
    let source = "struct Large { float cells[1000][1000]; };
        kernel void k(device Large *a) { a[0] = a[1]; a[2] = Large{{{1}}}; }";
    assert!(compiled(source, DebugInfo::Names).words.unwrap().len() < 1000);
}

#[test]
fn what_spirv_cannot_say_is_refused_by_name() {
    let kernel = "kernel void k(device float *a) { *a = (&value)[int(*a)]; }";
    let source = format!("constant float x [[function_constant(0)]]; constant float value = x < 1 ? 1 : x; {kernel}");
    check_refused(&source, "addresses of constants that are computed");
    let source = "constant float2 x [[function_constant(0)]]; kernel void k(device float2 *a) { *a = x; }";
    check_refused(source, "function constants that are vectors");
}
