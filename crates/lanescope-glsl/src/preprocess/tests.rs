use super::*;
use crate::extension::Extension;

const INCLUDE: &str = "#version 450\n#extension GL_GOOGLE_include_directive : enable\n";

/// Returns the tokens before the last, with a blank between them.
fn unit(text: &str, options: &Options) -> (Preprocessed, String) {
    let (mut names, files) = (Interner::new(), vec![Source::new("b.h", "b")]);
    let unit = preprocess(
        &Source::new("a.comp", text),
        options,
        &mut names,
        &mut SourceMap::new(),
        &mut Includes::new(&files),
        Output::Whole,
    );
    let words: Vec<_> = unit.tokens.iter().map(|token| token.text(&names)).filter(|text| !text.is_empty()).collect();
    let words = words.join(" ");
    (unit, words)
}

fn text(source: &str, options: &Options, files: &[(&str, &str)]) -> String {
    let files: Vec<Source> = files.iter().map(|&(path, text)| Source::new(path, text)).collect();
    preprocess_to_text(&Source::new("src/a.comp", source), options, &files)
        .text
        .unwrap_or_else(|error| error.to_string())
}

#[test]
fn what_glslang_refuses_is_refused_at_its_line() {
    for (source, start) in [
        ("void main() {}", "a.comp:1:1: error: the source does not start with a `#version` line"),
        ("\r\n#version 330\r\n", "a.comp:2:1: error: there are no compute shaders in version 330"),
        ("#version 310", "a.comp:1:1: error: version 310 must be followed by `es`"),
        ("#version 450 es", "a.comp:1:1: error: version 450 has no profile `es`"),
        ("// licence\n#version 310 es", "a.comp:2:1: error: in GLSL ES nothing may stand before"),
        ("#define A\n#version 450", "a.comp:2:2: error: `#version` must come first"),
        ("#version 450\n#version 450", "a.comp:2:2: error: `#version` must come first"),
        ("#version 450 cor", "a.comp:1:14: error: `cor` is none of the profiles"),
        ("#version 420\n\n", "a.comp:3:1: error: a compute shader of version 420 needs an extension"),
        ("#version 450\n#extension GL_EXT_debug_printf\n", "a.comp:3:1: error: `#extension` needs `:`"),
        ("#version 450\n#extension all : enable", "a.comp:2:18: error: `all` goes only with"),
        ("#version 450\n#extension GL_EXT_debug_printf : on", "a.comp:2:34: error: `on` is none of"),
        (
            "#version 450\n#extension GL_EXT_debugprintf : require",
            "a.comp:2:12: error: unknown extension `GL_EXT_debugprintf`; did you mean `GL_EXT_debug_printf`?",
        ),
        (
            "#version 450\n#extension GL_EXT_mesh_shader : enable",
            "a.comp:2:12: error: the extension `GL_EXT_mesh_shader` is not supported",
        ),
        ("#version 450\n#include \"b.h\"", "a.comp:2:2: error: `#include` needs an extension"),
        ("#version 450\n#line 1 \"x\"", "a.comp:2:2: error: a name in `#line` needs an extension"),
        ("#version 450\n__FILE__", "a.comp:2:1: error: `__FILE__` needs an extension"),
        ("#version 450\n#define GL_X", "a.comp:2:9: error: `GL_X` is reserved"),
        ("#version 450\n#define H 1.0hf", "a.comp:2:11: error: a 16-bit float literal needs an extension"),
        ("#version 310 es\n#define L 1ul", "a.comp:2:11: error: GLSL ES has no 16- or 64-bit"),
        ("#version 310 es\n#define P(a) a##1", "a.comp:2:15: error: GLSL ES has no `##`"),
    ] {
        let (unit, _) = unit(source, &Options::default());
        assert_eq!(unit.tokens.last().unwrap().kind, TokenKind::Error, "{source}");
        let error = unit.error.unwrap().to_string();
        assert!(error.starts_with(start), "{source:?} gives {error}");
    }
}

#[test]
fn the_predefined_macros_follow_the_version() {
    let names =
        "__VERSION__ VULKAN GL_ES GL_core_profile GL_EXT_debug_printf GL_OES_gpu_shader5 GL_KHR_memory_scope_semantics";
    let words = |version: &str| unit(&format!("#version {version}\n{names}"), &Options::default()).1;
    assert_eq!(words("460"), "460 100 GL_ES 1 1 GL_OES_gpu_shader5 GL_KHR_memory_scope_semantics");
    assert_eq!(words("320 es"), "320 100 1 GL_core_profile GL_EXT_debug_printf 1 GL_KHR_memory_scope_semantics");
    assert!(text("#version 450\nVULKAN", &Options::default(), &[]).contains("VULKAN"));
}

#[test]
fn an_extension_brings_the_one_it_implies_and_stays_requested() {
    let source = "#version 450\n#extension GL_KHR_shader_subgroup_vote : warn\n#extension GL_ACME_x : enable\n\
                  #extension all : disable\n#pragma a(b)";
    let (unit, _) = unit(source, &Options::default());
    let [
        Directive::Extensions { enabled, warned },
        _,
        Directive::Extensions { enabled: last, .. },
        Directive::Pragma(words),
    ] = &unit.directives[..]
    else {
        panic!("the directives are not those of the source");
    };
    assert_eq!(
        enabled.iter().collect::<Vec<_>>(),
        [Extension::KhrShaderSubgroupBasic, Extension::KhrShaderSubgroupVote]
    );
    assert_eq!((enabled, last.iter().count(), words.len()), (warned, 0, 4));
    assert_eq!(unit.requested_extensions, ["GL_KHR_shader_subgroup_basic", "GL_KHR_shader_subgroup_vote"]);
    assert_eq!(unit.warnings.len(), 1);
}

#[test]
fn every_supported_extension_is_one_that_glslang_knows() {
    assert!(Extension::ALL.iter().all(|extension| crate::extension::Predefinition::of(extension.name()).is_some()));
}

#[test]
fn flags_are_read_in_order_and_stay_on_their_line() {
    let mut options = Options { implicit_include: true, version: Some(460), ..Options::default() };
    options.define("A=1\n#error");
    options.define("F(x)=x==2\\");
    options.define("GL_B");
    options.define("C=3");
    options.undefine("C");
    let (unit, words) = unit("A F(y) GL_B C __VERSION__\n#include \"b.h\"", &options);
    assert_eq!(words, "1 y == 2 \\ C 460 b");
    assert_eq!(unit.requested_extensions, ["GL_GOOGLE_cpp_style_line_directive", "GL_GOOGLE_include_directive"]);
}

#[test]
fn includes_are_found_beside_each_includer_and_then_in_the_folders() {
    let options = Options { include_folders: vec!["one".into(), "two".into()], ..Options::default() };
    let files = [
        ("src/lib/b.h", "#include \"c.h\"\n#include \"d.h\"\n#include <d.h>\n#include \"..\\e.h\""),
        ("src/lib/c.h", "near"),
        ("src/c.h", "hidden"),
        ("src/d.h", "outer"),
        ("src/e.h", "above"),
        ("one/d.h", "first"),
        ("two/d.h", "hidden"),
    ];
    let got = text(&format!("{INCLUDE}#include \"lib/b.h\""), &options, &files);
    let words: Vec<_> = got.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect();
    assert_eq!(words, ["near", "outer", "first", "above"]);
    assert!(
        text(&format!("{INCLUDE}#include \"x.h\""), &options, &[])
            .ends_with("looked in `src`, `one`, `two`; `-I FOLDER` adds a folder")
    );
}

#[test]
fn the_text_has_the_spacing_and_line_marks_of_glslang() {
    let source = format!(
        "{INCLUDE}#define TWICE(x) (x+x)\n#include \"b.h\"\n  if(a [1].x)f (b,c) ;\n\n TWICE(1)\n#pragma p (1)\n#line 40 2\nz"
    );
    let wanted = format!(
        "{INCLUDE}\n#line 1 \"src/b.h\"\nint b;\n#line 5 \"src/a.comp\"\n if (a[1].x) f(b, c);\n\n        (1 + 1)\n#pragma p(1)\n#line 40 2\n z\n\n"
    );
    assert_eq!(text(&source, &Options::default(), &[("src/b.h", "int  b ;")]), wanted);
}
