//! The limits of GLSL.

use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "Brackets, blocks, `else if` and prefix operators in each other",
        value: "2,000 deep",
        attempts: || {
            let (blocks, statements) = ("{".repeat(1990), "x++;".repeat(200_000));
            vec![refused("", "int x;", &(blocks + &statements + &"(".repeat(100_000)), "nested more than 2000 deep")]
        },
    },
    Limit {
        what: "An expression, where a chain such as `a + b + c` is as deep as it is long",
        value: "20,000 deep",
        attempts: || {
            let words = "more than 20000 operations deep";
            let matrices = lines(10_100, |n| format!("fcoopmatNV<32, 3, m{n}.length(), 8> m{};", n + 1));
            let decorated = lines(20_100, |n| format!("spirv_decorate_id(1, v{n}) highp int v{};", n + 1));
            vec![
                refused("", "int x;", &format!("x{};", " + x".repeat(20_001)), words),
                refused("NV_cooperative_matrix", &format!("fcoopmatNV<32, 3, 8, 8> m0;{matrices}"), "m10100;", words),
                refused("EXT_spirv_intrinsics", &format!("int v0;{decorated}"), "v20100;", words),
            ]
        },
    },
    Limit {
        what: "Operations that are repeated by `.length()` of a specialized array, and by `+=` on a reference",
        value: "2^22",
        attempts: || {
            let words = "repeat more than 4194304 operations";
            let arrays = lines(60, |n| format!("int a{}[a{n}.length() + a{n}.length()];", n + 1));
            let updates = format!("{}0{};", "(r[".repeat(60), "] += 1).x".repeat(60));
            vec![
                refused("", &format!("{SPECIALIZED} int a0[N0];"), &format!("{arrays} a60[0]++;"), words),
                refused(REFERENCES, "layout(buffer_reference) buffer R { int x; }; R r[2];", &updates, words),
            ]
        },
    },
    Limit {
        what: "Arrays and structs in each other",
        value: "64 deep",
        attempts: || {
            let dimensions = format!("int a{};", "[1]".repeat(65));
            [dimensions, structs("S", "a", 64)].map(|types| refused("", &types, "", "nest more than 64 deep")).into()
        },
    },
    Limit {
        what: "Members of a struct, with those of the structs in it",
        value: "65,536",
        attempts: || vec![refused("", &structs("S", "a, b", 60), "", "more than 65536 members")],
    },
    Limit {
        what: "The names of a unit's functions, which spell out the structs that they take",
        value: "64 MiB",
        attempts: || {
            let name = "S".repeat(1000);
            let globals = structs(&name, "a, b", 10) + &lines(100, |n| format!("void f{n}({name}10 s);"));
            vec![refused("", &globals, "", "have more than 64 MiB")]
        },
    },
    Limit {
        what: "Components of a long or cooperative vector",
        value: "16,384",
        attempts: || vec![refused(LONG, "vector<float, 16385> v;", "", "1 to 16384 components")],
    },
    Limit {
        what: "Components of all constants, and again of those that are compared or summed",
        value: "2^24",
        attempts: || {
            let words = "more than 16777216 components in all";
            let step = |n| format!("struct S{0} {{ S{n} a[2]; }}; const S{0} c{0} = {{{{c{n}, c{n}}}}};", n + 1);
            let doubling = format!("struct S0 {{ int a; }}; const S0 c0 = S0(1);{}", lines(40, step));
            let vector = "const vector<int, 16384> v = vector<int, 16384>(1);";
            vec![
                refused("", &doubling, "", words),
                refused(LONG, vector, &format!("{}v;", "~".repeat(1900)), words),
                refused(LONG, vector, &"v == v;".repeat(100_000), words),
                refused(LONG, &vector.replace("int", "float"), &"dot(v, v);".repeat(100_000), words),
            ]
        },
    },
    Limit {
        what: "An offset or a stride in a block",
        value: "Below 4 GiB",
        attempts: || {
            let reference = "layout(buffer_reference) buffer R { int a[1 << 30]; };";
            vec![
                refused("", "layout(binding = 0) buffer B { int a[1 << 30], b; };", "", "reaches 4 GiB"),
                refused("", "layout(binding = 0) buffer B { int a[][2][1 << 30]; };", "", "reaches 4 GiB"),
                refused(REFERENCES, reference, "R r; r + 1;", "reaches 4 GiB"),
            ]
        },
    },
    Limit {
        what: "Members of one variable that `precise` is traced for",
        value: "256; beyond that all are precise",
        attempts: || {
            let globals = format!("struct S {{ {} }} s;", lines(300, |n| format!("float m{n};")));
            let body = format!("s.m299 = s.m0 * s.m1; precise float sum;{}", lines(257, |n| format!("sum += s.m{n};")));
            let words = "component-wise multiply ( noContraction";
            vec![Attempt::ending(0, "compile a.comp --emit ast", words).file("a.comp", shader("", &globals, &body))]
        },
    },
    Limit {
        what: "`buffer_reference` blocks that each lead to a new one",
        value: "500",
        attempts: || {
            let blocks = lines(500, |n| format!("layout(buffer_reference) buffer R{} {{ R{n} r; }};", n + 1));
            let globals = format!("layout(buffer_reference) buffer R0 {{ int x; }};{blocks}");
            vec![refused(REFERENCES, &globals, "R500 r; r = r;", "more than 500 different blocks")]
        },
    },
    Limit {
        what: "`binding`; `set`; `location`",
        value: "65,534; 62; 4,094",
        attempts: || {
            let attempt = |(key, number)| {
                let globals = format!("layout({key} = {number}) uniform sampler s;");
                refused("", &globals, "", &format!("`{key}` must be below {number}"))
            };
            [("binding", 65_535), ("set", 63), ("location", 4095)].map(attempt).into()
        },
    },
    Limit {
        what: "The local size in x and in y; in z",
        value: "1,024; 64",
        attempts: || {
            let attempt = |(axis, most): (char, u32)| {
                let globals = format!("layout(local_size_{axis} = {}) in;", most + 1);
                refused("", &globals, "", &format!("can be at most {most}"))
            };
            [('x', 1024), ('y', 1024), ('z', 64)].map(attempt).into()
        },
    },
    Limit {
        what: "Ids in a module",
        value: "2^22 - 1",
        attempts: || {
            let words = "more than 4194303 ids";
            let matrix = "shared float s[64]; coopmat<float, 3, 8, 8, 0> m;";
            let loads = format!("{}0{};", "(coopMatLoad(m, s, ".repeat(60), ", 1, 0), 0)".repeat(60));
            let joins = format!("#define J vector<float, 16384>(v, v)\nJ{};", " + J".repeat(19_000));
            vec![
                refused("", "shared int a[1000][1000][400];", "bool same = a == a;", words),
                refused("KHR_cooperative_matrix", matrix, &loads, words),
                refused(LONG, "vector<float, 8192> v;", &joins, words),
            ]
        },
    },
    Limit {
        what: "Words of a module; of an instruction",
        value: "2^26; 65,535",
        attempts: || {
            let words = "more than 67108864 words";
            let members = lines(1000, |n| format!("int {}{n};", "m".repeat(1000)));
            let blocks = lines(2000, |n| format!("layout(buffer_reference) buffer R{n} {{ S s; }}; R{n} r{n};"));
            vec![
                refused(LONG, "vector<float, 16384> v; float x;", &format!("v{};", " + x".repeat(19_000)), words),
                refused(REFERENCES, &format!("struct S {{ {members} }};{blocks}"), "", words),
                refused("", "", &format!("int t[] = {{ {} }};", "1,".repeat(65_533)), "more than 65535 words"),
            ]
        },
    },
    Limit {
        what: "The text of a tree, or of `-E`",
        value: "256 MiB",
        attempts: || {
            let (words, name) = ("longer than 256 MiB", "N".repeat(1000));
            let doubling = lines(60, |n| format!("const int {name}{} = {name}{n} + {name}{n};", n + 1));
            let constants = shader("", &format!("{SPECIALIZED} const int {name}0 = N0;{doubling}"), "");
            let macros =
                format!("#version 450\n#define A {name}\n#define B {}\n{}", "A ".repeat(999), "B ".repeat(999));
            vec![
                Attempt::refused("compile a.comp --emit ast", words).file("a.comp", constants),
                Attempt::ending(2, "glslang -E a.comp", words).file("a.comp", macros),
            ]
        },
    },
    Limit {
        what: "Errors, and warnings, for a unit or for linking",
        value: "20 each; the rest is not shown",
        attempts: || {
            let reserved = shader("", &lines(21, |n| format!("int x__{n};")), "");
            vec![
                refused("", "", &"true + 1;\n".repeat(21), "these are 20 errors"),
                refused("", "", &"main();".repeat(100_000), "these are 20 errors"),
                Attempt::ending(0, "compile a.comp", "these are 20 warnings").file("a.comp", reserved),
            ]
        },
    },
];

const LONG: &str = "EXT_long_vector";
const REFERENCES: &str = "EXT_buffer_reference2";
const SPECIALIZED: &str = "layout(constant_id = 0) const int N0 = 1;";

/// The lines for the numbers from 0.
pub(crate) fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

/// Each has these members, whose type is the struct before it.
fn structs(name: &str, members: &str, count: usize) -> String {
    let later = lines(count, |n| format!("struct {name}{} {{ {name}{n} {members}; }};", n + 1));
    format!("struct {name}0 {{ int a; }};\n{later}")
}

fn shader(extension: &str, globals: &str, body: &str) -> String {
    let extension = if extension.is_empty() { String::new() } else { format!("#extension GL_{extension} : require") };
    format!("#version 450\n{extension}\n{globals}\nvoid main() {{\n{body}\n}}\n")
}

fn refused(extension: &str, globals: &str, body: &str, words: &str) -> Attempt {
    Attempt::refused("compile a.comp", words).file("a.comp", shader(extension, globals, body))
}
