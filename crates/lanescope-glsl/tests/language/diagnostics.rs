use lanescope_glsl::{Options, Target};
use lanescope_source::{Place, Severity};

use crate::{compiled, compiled_with, errors, line_of, marked_lines, shader, shaders_in, with_one_mistake};

fn first_error(text: &str) -> String {
    errors(&compiled(text)).first().expect("the shader is refused").to_string()
}

#[test]
fn each_mistake_is_refused_at_its_line_with_its_cause() {
    for (name, text) in shaders_in("language/mistakes") {
        assert!(compiled(&with_one_mistake(&text, 0)).words.is_some(), "{name} is wrong without its marked lines");
        for (line, cause) in marked_lines(&text) {
            let compilation = compiled(&with_one_mistake(&text, line));
            let found = errors(&compilation);
            assert!(compilation.words.is_none(), "{name}:{line} is accepted");
            assert_eq!(
                found.iter().map(|error| line_of(error)).collect::<Vec<_>>(),
                [Some(line)],
                "{name}: {found:#?}"
            );
            assert!(found[0].to_string().contains(cause), "{name}:{line} wants `{cause}`:\n{}", found[0]);
        }
    }
}

#[test]
fn one_run_reports_every_mistake_and_nothing_that_follows_from_one() {
    let body = "flaot lost = 1.0;\n\
                float twice = lost * 2.0;\n\
                for (int i = 0; i < 1.5 % 2; i++) { twice += 1.0; }\n\
                if (1) { } else { }\n\
                vec3 v = vec3(1, 2);\n\
                v.x = missing;\n\
                switch (1) { case 0: absent(); break; case 1: true + 1; }";
    let compilation = compiled(&shader(&[], "", body));
    let lines: Vec<_> = errors(&compilation).into_iter().filter_map(line_of).collect();
    assert_eq!(lines, [100, 102, 103, 104, 106, 106]);
}

#[test]
fn the_report_stops_after_twenty_errors() {
    let compilation = compiled(&shader(&[], "", &"true + 1;\n".repeat(50)));
    let found = errors(&compilation);
    assert_eq!(found.len(), 20);
    assert!(found[19].notes[0].contains("the rest is not checked"));
}

#[test]
fn the_whole_operation_is_marked() {
    let compilation = compiled(&shader(&[], "", "float x = 1.0 + vec2(1) * vec3(2);"));
    assert_eq!(errors(&compilation)[0].labels[0].place, Place::Columns { line: 100, column: 17, width: 17 });
}

#[test]
fn an_error_in_the_text_comes_before_a_later_one_of_the_preprocessor() {
    let compilation = compiled(&shader(&[], "", "missing;\n#error stop"));
    assert_eq!(errors(&compilation).into_iter().filter_map(line_of).collect::<Vec<_>>(), [100, 101]);
}

#[test]
fn a_missing_semicolon_is_shown_where_it_belongs() {
    let compilation = compiled(&shader(&[], "", "int a = 1\nint b = 2;"));
    let lines: Vec<_> = errors(&compilation)[0].labels.iter().map(|label| label.place.line()).collect();
    assert_eq!(lines, [Some(101), Some(100)]);
}

#[test]
fn the_nearest_overloads_are_listed_first() {
    let error = first_error(&shader(&[], "", "cross(vec3(1), vec2(1));"));
    let notes: Vec<_> = error.lines().filter_map(|line| line.strip_prefix("  note: there is ")).collect();
    assert_eq!(notes, ["`vec3 cross(vec3, vec3)`", "`dvec3 cross(dvec3, dvec3)`"]);
}

#[test]
fn an_extension_set_to_warn_warns_at_each_use() {
    let compilation =
        compiled("#version 450\n#extension GL_KHR_shader_subgroup_vote : warn\nvoid main() { subgroupAny(true); }");
    let warning = &compilation.units[0].diagnostics[0];
    assert_eq!((warning.severity, line_of(warning)), (Severity::Warning, Some(3)));
    assert!(compilation.words.is_some());
}

#[test]
fn without_a_target_the_version_is_the_lowest_that_has_all_that_is_used() {
    let ballot = ["KHR_shader_subgroup_ballot"];
    let cases = [
        (shader(&[], "", ""), 0),
        (shader(&ballot, "", "uint size = gl_SubgroupSize;"), 3),
        (shader(&ballot, "", "subgroupBroadcast(1.0, 2u);"), 3),
        (shader(&ballot, "uint lane;", "subgroupBroadcast(1.0, lane);"), 5),
        (shader(&["EXT_shared_memory_block"], "shared Tile { float cell; };", ""), 5),
    ];
    for (text, minor) in cases {
        assert_eq!(compiled(&text).words.unwrap()[1], 0x1_0000 | minor << 8, "{text}");
    }
}

#[test]
fn a_target_that_is_too_low_is_named_with_one_that_would_do() {
    let options = Options { target: Some(Target::for_vulkan(0)), ..Options::default() };
    let compilation = compiled_with(&shader(&["KHR_shader_subgroup_vote"], "", "subgroupAny(true);"), &options);
    assert_eq!(errors(&compilation)[0].notes, ["pass `--target-env vulkan1.1`"]);
}

/// glslang reads `v.value` as `v.x`.
#[test]
fn a_swizzle_with_a_strange_letter_is_refused() {
    assert!(first_error(&shader(&[], "vec3 v;", "v.value;")).contains("`vec3` has no `.value`"));
}
