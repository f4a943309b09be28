//! Seeded, so that a failure can be repeated.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{compiled, errors, line_of, shader, shaders_in};

const WORDS: &str = "const in out inout uniform buffer shared mediump precise readonly void int uint float bool vec3 mat2 \
                     struct layout(std430) layout(binding=3) layout(constant_id=9) layout(buffer_reference) [] [2] ; , ( ) \
                     { } [ ] = += . 1 1.0 true if else for while do switch case default : break return main x .length() \
                     ++ - ? < > gl_WorkGroupSize sampler2D coopmat nonuniformEXT [[unroll]] \"text\" @ \
                     bfloat16_t fe4m3vec2 floate2m1_t vector<float,5> vector<int,1> coopvecNV<float,3> tensorLayoutNV<2> \
                     tensorARM<int,1> rayQueryEXT accelerationStructureEXT layout(descriptor_heap) spirv_type(id=21,32,0) \
                     spirv_type(id=19) spirv_instruction(id=83) spirv_decorate(0) spirv_storage_class(6) spirv_literal \
                     spirv_by_reference";
const EXTENSIONS: &str = "EXT_bfloat16 EXT_float_e4m3 EXT_float_e2m1 EXT_long_vector NV_cooperative_vector ARM_tensors \
                          NV_cooperative_matrix2 EXT_ray_query EXT_descriptor_heap EXT_spirv_intrinsics";

fn words() -> impl Strategy<Value = &'static str> {
    select(WORDS.split(' ').collect::<Vec<_>>())
}

/// Either there is a module, or an error says where it went wrong.
fn check(text: &str) -> Result<(), TestCaseError> {
    let compilation = compiled(text);
    let found = errors(&compilation);
    prop_assert_eq!(compilation.words.is_some(), found.is_empty());
    prop_assert!(!compilation.units[0].has_error() || line_of(found[0]).is_some(), "{}", found[0]);
    // With these, the source chooses the words.
    let states_words =
        ["spirv_instruction", "spirv_type", "spirv_decorate", "spirv_execution"].iter().any(|it| text.contains(it));
    if let Some(words) = compilation.words.filter(|_| !states_words) {
        prop_assert!(lanescope_spirv::Module::from_words("test", words).is_ok());
    }
    Ok(())
}

/// The text cut into words, blanks and single marks.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let runs = text.as_bytes().chunk_by(|first, second| is_word(first) && is_word(second));
    runs.map(|run| std::str::from_utf8(run).unwrap()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 1500, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_run_of_tokens_is_compiled_or_refused(globals in prop::collection::vec(words(), 0..8), body in prop::collection::vec(words(), 0..12)) {
        check(&format!("#version 450\nint x; {}\nvoid main() {{ {} }}", globals.join(" "), body.join(" ")))?;
    }

    #[test]
    fn any_run_of_tokens_is_compiled_or_refused_with_the_vendors_extensions(globals in prop::collection::vec(words(), 0..5), body in prop::collection::vec(words(), 0..6)) {
        let extensions: Vec<_> = EXTENSIONS.split(' ').collect();
        check(&shader(&extensions, &format!("int x; {};", globals.join(" ")), &format!("{};", body.join(" "))))?;
    }

    #[test]
    fn any_edit_of_a_shader_is_compiled_or_refused(
        (_, text) in select(shaders_in("shaders")),
        edits in prop::collection::vec((any::<Index>(), prop::option::of(words()), any::<Index>()), 1..3),
    ) {
        let mut pieces = pieces(&text);
        for (place, word, other) in edits {
            let (place, other) = (place.index(pieces.len()), other.index(pieces.len()));
            pieces[place] = word.unwrap_or(pieces[other]);
        }
        check(&pieces.concat())?;
    }

    #[test]
    fn a_shader_that_is_cut_short_is_compiled_or_refused((_, text) in select(shaders_in("shaders")), end: Index) {
        let pieces = pieces(&text);
        check(&pieces[..end.index(pieces.len())].concat())?;
    }
}
