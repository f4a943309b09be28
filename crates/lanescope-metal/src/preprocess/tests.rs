use std::fs;

use super::*;
use crate::syntax::{self, DeclarationKind, Type, TypeKind};
use crate::text::Span;

fn read(source: &str) -> Preprocessed {
    preprocess(Path::new("a.metal"), source.as_bytes(), &Options::default(), &super::Disk)
}

/// The user's tokens with a blank between them, or the message of the error.
fn outcome(unit: &Preprocessed) -> String {
    let text = &unit.text;
    let users = text.tokens.iter().filter(|token| text.sources.is_users(token.at));
    let tokens = users.map(|token| token.text(&text.names)).collect::<Vec<_>>().join(" ");
    unit.error.as_ref().map_or(tokens.trim_end(), |error| &error.message).to_owned()
}

#[test]
fn macros_and_directives_are_those_of_clang() {
    for (source, wanted) in [
        ("#define F(a, ...) f(a __VA_OPT__(, (__VA_ARGS__)))\nF(1) F(1, 2, 3)", "f ( 1 ) f ( 1 , ( 2 , 3 ) )"),
        ("#define NONE\n#define F(...) a ## __VA_OPT__(b) __VA_OPT__() c\nF(NONE) F(1)", "a c ab c"),
        ("#define F(...) __VA_OPT__(", "`__VA_OPT__` must be followed by text in parentheses"),
        ("#define F(a, ...) a, ## __VA_ARGS__\nF(1) F(1, 2)", "1 1 , 2"),
        ("__COUNTER__ __COUNTER__\n__LINE__ __FILE__", "0 1 2 \"a.metal\""),
        ("__METAL__ __METAL_VERSION__ __cplusplus __HAVE_BFLOAT__", "1 320 201402L 1"),
        ("#if __has_builtin(__builtin_expect) && !__has_builtin(__builtin_trap)\na\n#endif", "a"),
        ("#if defined(__has_feature) && __has_cpp_attribute(clang::fallthrough)\na\n#endif", "a"),
        ("#if __has_attribute\n#endif", "`__has_attribute` must be followed by a name in parentheses"),
        ("#if __has_include(<metal_math>) && !__has_include(\"absent.h\")\na\n#endif", "a"),
        ("#include <metal_absent>", "cannot find the file `metal_absent`"),
        ("R R\"x(a\n)\" // )x\" R", "R R\"x(a\n)\" // )x\" R"),
        ("R\"(open", "this raw string is never closed"),
        ("#pragma unroll(4)\n_Pragma(\"clang loop unroll(full)\") a", "a"),
        ("#pragma pack(push, 1)", "`#pragma pack` is not supported"),
        ("#version 450", "unknown directive `#version`"),
    ] {
        assert_eq!(outcome(&read(source)), wanted, "{source}");
    }
}

#[test]
fn saved_and_pasted_files_read_like_clean_ones() {
    let clean = "#define A 1 \\\n + 2\nint a = A;\n";
    let wide = [0xfeff].into_iter().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let fenced = format!("```metal\n{clean}```\n");
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for bytes in [
        wide,
        fenced.into_bytes(),
        marked.into(),
        clean.replace(' ', "\u{a0}").into(),
        clean.replace('\\', "\\  ").into(),
    ] {
        let unit = preprocess(Path::new("a.metal"), &bytes, &Options::default(), &super::Disk);
        assert_eq!(outcome(&unit), "int a = 1 + 2 ;");
    }
}

#[test]
fn a_header_reads_the_same_however_it_was_saved() {
    let clean = "#pragma once\n// Größe\n#define A 1 \\\n + 2\nint a = A;";
    let folder = tempfile::tempdir().unwrap();
    let saved: [Vec<u8>; 4] = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.chars().map(|character| character as u8).collect(),
        clean.replace('\n', "\r").into(),
    ];
    for bytes in saved {
        fs::write(folder.path().join("a.h"), bytes).unwrap();
        let source = b"#include \"a.h\"\n#include \"a.h\"\nb";
        let unit = preprocess(&folder.path().join("a.metal"), source, &Options::default(), &super::Disk);
        assert_eq!(outcome(&unit), "int a = 1 + 2 ; b");
    }
}

#[test]
fn all_standard_headers_are_one_that_is_not_the_users() {
    let once = read("#include <metal_stdlib>\nM_PI_F");
    let often = read("#include <simd/simd.h>\n#include \"metal_math\"\n#import <metal_stdlib>\nM_PI_F");
    assert_eq!((outcome(&often), often.text.tokens.len()), ("3.14159265359f".to_owned(), once.text.tokens.len()));
    assert!(often.included.is_empty() && often.warnings.is_empty());
}

/// What the built-in header declares by name in `metal` for this source.
fn header_names(source: &str) -> Vec<String> {
    let (mut text, arena) = (read(&format!("#include <metal_stdlib>\n{source}")).text, bumpalo::Bump::new());
    let (declarations, faults) = crate::parse::parse(&mut text, &arena);
    assert!(faults.is_empty(), "{faults:?}");
    let (mut waiting, mut paths) = (
        declarations.iter().filter(|one| !text.is_users(one.span)).collect::<Vec<_>>(),
        Vec::<&syntax::Path<'_>>::new(),
    );
    while let Some(declaration) = waiting.pop() {
        match declaration.kind {
            DeclarationKind::Namespace { members, .. } => waiting.extend(members),
            DeclarationKind::Template { inner, .. } => waiting.push(inner),
            DeclarationKind::Declarators(all) => paths.extend(all.iter().map(|one| one.name)),
            DeclarationKind::Type(&Type { kind: TypeKind::Class(class), .. }) => paths.extend(class.name),
            _ => {}
        }
    }
    paths.iter().map(|path| text.names.text(path.segments[0].name).to_owned()).collect()
}

#[test]
fn each_name_of_the_header_brings_its_part() {
    assert_eq!(header_names(""), ["quad_vote", "simd_vote", "operator&", "operator|"]);
    let all = header_names("#define _T +\nint numeric_limits, array;");
    assert!(all.len() > 100);
    for name in all.iter().filter(|name| !name.starts_with('_') && !name.starts_with("operator")) {
        assert!(header_names(&format!("int {name};")).contains(name), "{name}");
    }
}

#[test]
fn a_file_is_read_once_under_any_path() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    fs::write(folder.path().join("once.h"), "#pragma once\nN").unwrap();
    fs::write(folder.path().join("sub/other.h"), "ON").unwrap();
    let defines = vec!["N=2 + 2".to_owned(), "ON".to_owned()];
    let options = Options { defines, include_folders: vec![folder.path().join("sub")], ..Options::default() };
    let source = "#include \"once.h\"\n#include <../once.h>\n#import <other.h>\n#import \"sub/other.h\"";
    let unit = preprocess(&folder.path().join("a.metal"), source.as_bytes(), &options, &super::Disk);
    assert_eq!((outcome(&unit).as_str(), unit.included.len()), ("2 + 2 1", 2));
}

#[test]
fn pragmas_turn_contraction_off_and_on() {
    let unit = read(
        "#include <metal_array>\narray\n#pragma METAL fp contract(off)\nb\n#pragma clang fp contract(fast)\nc _Pragma(\"METAL fp math_mode(safe)\") d
        #pragma METAL fp math_mode(fast)\ne\n#pragma STDC FP_CONTRACT OFF\nf",
    );
    let first = unit.text.tokens.len() as u32 - 7;
    let may_contract = [0, 1, 2, 3, 4, 5].map(|token| unit.text.may_contract(Span::at(first + token)));
    assert_eq!(may_contract, [true, false, true, false, true, false]);
}

#[test]
fn a_pragma_in_braces_ends_with_them() {
    let unit = read(
        "#pragma METAL fp contract(off)\n{\n#pragma METAL fp contract(fast)\n} a\n#pragma METAL fp contract(fast)\nb",
    );
    let end = unit.text.tokens.len() as u32 - 1;
    assert_eq!([end - 2, end - 1].map(|token| unit.text.may_contract(Span::at(token))), [false, true]);

    let unit = read("{ a {\n#pragma METAL fp math_mode(safe)\nb } c } d");
    let first = unit.text.tokens.len() as u32 - 9;
    let may_contract = |from: u32, to: u32| unit.text.may_contract(Span { first: first + from, last: first + to });
    assert_eq!(
        [(1, 1), (3, 3), (5, 5), (0, 6), (7, 7)].map(|(from, to)| may_contract(from, to)),
        [true, false, true, false, true]
    );
}
