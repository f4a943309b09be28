//! The limits of Metal.

use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "Brackets and braces in each other; parts of a declarator",
        value: "256 each",
        attempts: || {
            vec![
                refused("", &"(".repeat(256), "brackets are nested more than 256 deep"),
                refused("", &format!("int b{};", "[1]".repeat(257)), "more than 256 parts"),
            ]
        },
    },
    Limit {
        what: "Levels of the syntax tree, where each operator of a chain and each `else if` is one",
        value: "4,096",
        attempts: || vec![refused("", &format!("*a{};", " + 1".repeat(4097)), "chained more than 4096 deep")],
    },
    Limit {
        what: "Readings of an ambiguous source, on average",
        value: "64",
        attempts: || {
            let casts = format!("{}a{};", "(decltype(".repeat(60), ")(1))".repeat(60));
            vec![refused("", &casts, "too ambiguous to parse in 64 readings")]
        },
    },
    Limit {
        what: "Errors",
        value: "20; then the compiler stops",
        attempts: || vec![refused(&"int 1;\n".repeat(21), "", "stops after 20 errors")],
    },
    Limit {
        what: "Instantiations that lead to one another",
        value: "1,024, in 128 MiB of stack with the expressions between them",
        attempts: || {
            let template = |signs| format!("template <int N> struct S {{ enum {{ v = {signs} S<N + 1>::v }}; }};");
            vec![
                refused(&template(String::new()), "*a = S<0>::v;", "instantiations are nested more than 1024 deep"),
                refused(&template("!".repeat(4000)), "*a = S<0>::v;", "for 128 MiB of stack"),
            ]
        },
    },
    Limit {
        what: "Instances of templates for a kernel or a declaration",
        value: "50,000",
        attempts: || {
            let rows = lines(13, "(sizeof(thread S<I, #> *), ...);");
            let template = format!("template <int, int> struct S; template <int... I> void f() {{ {rows} }}");
            vec![refused(&template, &format!("f<{}0>();", lines(4000, "#,")), "more than 50000 instances")]
        },
    },
    Limit {
        what: "Steps of checking a kernel or a declaration; operations that it expands to",
        value: "2^20; 2^22. Each grows by 16 for each token of the source",
        attempts: || {
            let cycle = "struct B; struct A { A(B); }; struct B { B(A); };";
            let list = format!("A x = {}1{};", "{".repeat(40), "}".repeat(40));
            vec![
                refused(cycle, &list, "more than 1048576 steps"),
                refused("", &lines(66, "int b#[] = {[0 ... 65535] = *a};"), "more than 4194304 operations"),
            ]
        },
    },
    Limit {
        what: "Steps of constant evaluation for a kernel or a declaration; of those, for a `const` variable",
        value: "2^23, and 8 for each token of the source; 2^16, beyond which the variable is no constant",
        attempts: || {
            let filling = "constexpr int f(int n) { while (n--) { int b[4096]{}; b[1] = 1; } return 1; }";
            vec![
                refused(filling, "constexpr int n = f(2100);", "may take 8388608 steps"),
                refused(filling, "const int n = f(17); int b[n];", "a variable that is not constant"),
            ]
        },
    },
    Limit {
        what: "In a constant: calls in each other; operations in each other; elements of an array",
        value: "512; 16,384; 2^20",
        attempts: || {
            let recursion = |signs| format!("constexpr int f() {{ return {signs} f(); }}");
            vec![
                refused(&recursion(String::new()), "int b[f()];", "calls are nested more than 512 deep"),
                refused(&recursion("~".repeat(40)), "int b[f()];", "operations are nested more than 16384 deep"),
                refused("constant int b[1048577] = {1};", "", "more than 1048576 elements"),
            ]
        },
    },
    Limit {
        what: "Operations in each other, with those of the folds, defaults and constants in them",
        value: "32,768",
        attempts: || {
            let folds =
                format!("template <int... I> int f(int x) {{ return {}x{}; }}", "(".repeat(9), " + ... + I)".repeat(9));
            vec![refused(&folds, &format!("f<{}0>(1);", "0,".repeat(4000)), "more than 32768 levels of operations")]
        },
    },
    Limit {
        what: "Items of a pack",
        value: "4,096",
        attempts: || {
            let doubling = "template <class... T> int f(T... t) { return f(t..., t...); }";
            vec![refused(doubling, "f(1);", "more than 4096 items")]
        },
    },
    Limit {
        what: "Namespaces that are inline, unnamed or named by `using namespace`",
        value: "128",
        attempts: || vec![refused(&lines(129, "inline namespace n# {}"), "", "more than 128 namespaces")],
    },
    Limit {
        what: "Elements of an array that are constructed, copied or designated one by one",
        value: "65,536",
        attempts: || vec![refused("", "int b[] = {[65536] = 1};", "more than 65536 elements")],
    },
    Limit {
        what: "A type: its size; its alignment; its direct and indirect bases",
        value: "2 GiB; 32,768; 1,024",
        attempts: || {
            let diamonds = lines(9, "struct A# : S@ {}; struct B# : S@ {}; struct S# : A#, B# {};");
            vec![
                refused("", "char b[2147483649];", "larger than 2147483648 bytes"),
                refused("struct alignas(65536) S {};", "", "up to 32768"),
                refused(&format!("struct S0 {{}}; {diamonds}"), "", "more than 1024 bases"),
            ]
        },
    },
    Limit {
        what: "Types in each other; in one that a kernel's code uses",
        value: "1,024; 120",
        attempts: || {
            let classes = |count| format!("using T0 = int; {}", lines(count, "struct T# { T@ inner; };"));
            let arrays = format!("using T0 = int; {}", lines(1025, "using T# = T@[1];"));
            vec![
                refused(&classes(1026), "", "types are nested more than 1024 deep"),
                refused(&arrays, "", "types are nested more than 1024 deep"),
                refused(&classes(121), "T121 t{};", "more than 120 levels of nested types"),
            ]
        },
    },
    Limit {
        what: "Buffers of a kernel; its threadgroup arguments; its textures; its samplers",
        value: "31; 31; 128; 16",
        attempts: || {
            let taking = |count, ty: &str, words| {
                let parameters = vec![ty; count].join(", ");
                refused(&format!("#include <metal_stdlib>\nkernel void other({parameters}) {{}}"), "", words)
            };
            vec![
                taking(32, "device int *", "at most 31 buffers"),
                taking(32, "threadgroup int *", "at most 31 threadgroup arguments"),
                taking(129, "metal::texture2d<float>", "at most 128 textures"),
                taking(17, "metal::sampler", "at most 16 samplers"),
            ]
        },
    },
    Limit {
        what: "Parameters of a kernel, with each field of a struct as one",
        value: "1,024",
        attempts: || {
            let pairs = format!("struct S0 {{ device int *p; }}; {}", lines(11, "struct S# { S@ a, b; };"));
            vec![refused(&(pairs + "kernel void other(S11 s) {}"), "", "more than 1024 arguments")]
        },
    },
    Limit {
        what: "In argument buffers: resources; pointers that are followed to find them; bytes in the name of one",
        value: "4,096; 4; 1,024. Those beyond cannot be bound by name",
        attempts: || {
            let unbound = |structs: &str, within: &str, beyond: &str| {
                let arguments = format!("run a.metal --local 1 --bind s.{within}=zeros:8 --bind s.{beyond}=zeros:8");
                Attempt::refused(arguments, format!("has no slot `s.{beyond:.100}"))
                    .file("a.metal", format!("{structs} kernel void k(constant S6 &s) {{}}"))
            };
            let (within, beyond) = ("m".repeat(1022), "n".repeat(1023));
            vec![
                unbound("struct S6 { device int *p[4097]; };", "p[4095]", "p[4096]"),
                unbound(
                    &format!("struct S0; {}", lines(6, "struct S# { device S@ *p; };")),
                    "p.p.p.p.p",
                    "p.p.p.p.p.p",
                ),
                unbound(&format!("struct S6 {{ device int *{within}, *{beyond}; }};"), &within, &beyond),
            ]
        },
    },
    Limit {
        what: "The index of a function constant",
        value: "65,535",
        attempts: || vec![refused("constant int c [[function_constant(65536)]];", "", "0 to 65535")],
    },
    Limit {
        what: "Branches and loops in each other",
        value: "768",
        attempts: || vec![refused("", &("if (*a) ".repeat(769) + ";"), "more than 768 levels of nested branches")],
    },
    Limit {
        what: "Parameters of a function; fields of a struct; cases of a `switch`",
        value: "255; 16,383; 16,383",
        attempts: || {
            let function = format!("void f({} int = 0) {{}}", "int = 0,".repeat(255));
            vec![
                refused(&function, "f();", "more than 255 parameters"),
                refused(&format!("struct S {{ {} }};", lines(16_384, "int m#;")), "S s{};", "more than 16383 members"),
                refused("", &format!("switch (*a) {{ {} break; }}", lines(16_384, "case #:")), "more than 16383 cases"),
            ]
        },
    },
    Limit {
        what: "Constant and threadgroup variables; variables and temporaries of a function",
        value: "65,535; 524,287",
        attempts: || {
            let strings = format!("template <int... I> void f() {{ {} }}", "((I, \"\"), ...);".repeat(17));
            let temporaries = format!("struct E {{}}; int g(int, int{}) {{ return 0; }}", ", E = {}".repeat(100));
            vec![
                refused(&strings, &format!("f<{}0>();", "0,".repeat(4000)), "more than 65535 constant and threadgroup"),
                refused(&(temporaries + &doubling("g(c@, c@)")), "*a = c30;", "more than 524287 variables"),
            ]
        },
    },
    Limit {
        what: "Ids in a module; its words and operations; words in an instruction, such as a name",
        value: "2^22 - 2; 2^26; 65,535",
        attempts: || {
            let head = "#include <metal_stdlib>\n";
            let determinants = doubling("metal::determinant(float4x4(c@)) + c@");
            let named = |length| format!("template <int I> void f() {{ int {} = 0; }}", "n".repeat(length));
            vec![
                refused(&format!("{head}{determinants}"), "*a = c30;", "more than 4194302 ids"),
                refused(&named(250_000), &lines(1100, "f<#>();"), "more than 67108864 words and operations"),
                refused(&named(263_000), "f<0>();", "more than 65535 words in one instruction"),
            ]
        },
    },
];

/// A kernel with this body, after the declarations.
fn refused(declarations: &str, body: &str, words: &str) -> Attempt {
    Attempt::refused("compile a.metal -o a.spv", words)
        .file("a.metal", format!("{declarations}\nkernel void k(device int *a) {{ {body} }}"))
}

/// Constants that only code can compute, and that are so computed anew at each use.
fn doubling(value: &str) -> String {
    format!("constant int c0 [[function_constant(0)]]; {}", lines(30, &format!("constant int c# = {value};")))
}

/// `line` for each number from 1 to `count`, in which `#` is the number and `@` the one before it.
pub(crate) fn lines(count: usize, line: &str) -> String {
    let numbered =
        |number: usize| line.replace('#', &number.to_string()).replace('@', &(number - 1).to_string()) + "\n";
    (1..=count).map(numbered).collect()
}
