//! Damaged input gives a module or an error, and a module that is read can be printed and read again.

use lanescope_mlir::Options;
use lanescope_spirv::Module;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{ADDITIONS, OPERATIONS, STRUCTURE, expanded, in_module, print, read};

fn sample() -> impl Strategy<Value = &'static str> {
    select(&[OPERATIONS, STRUCTURE, ADDITIONS][..])
}

fn survives(bytes: &[u8]) -> Result<(), TestCaseError> {
    match lanescope_mlir::read(
        "a.mlir",
        bytes,
        Options { has_lines: bytes.len().is_multiple_of(2), ..Options::default() },
    ) {
        Ok(module) => drop(lanescope_mlir::print(&module)),
        Err(error) => prop_assert!(error.to_string().starts_with("a.mlir:")),
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn text_with_tokens_moved_about(text in sample(), moves: Vec<(Index, Index)>) {
        let text = expanded(text);
        let mut tokens: Vec<&str> = text.split_inclusive([' ', '<', '>', ',', '(', ')', '[', ']']).collect();
        for (from, to) in moves.into_iter().take(2) {
            let to = to.index(tokens.len());
            tokens[to] = *from.get(&tokens);
        }
        survives(tokens.concat().as_bytes())?;
    }

    #[test]
    fn text_cut_off_and_followed_by_anything(text in sample(), end: Index, tail: Vec<u8>) {
        let text = expanded(text);
        survives(&[&text.as_bytes()[..end.index(text.len())], &tail].concat())?;
    }

    #[test]
    fn a_module_with_a_changed_word(text in sample(), at: Index, word in 0..200u32) {
        let mut words = read(text).words().to_vec();
        let at = at.index(words.len());
        words[at] = words[at] & !0xffff | word;
        if let Ok(Ok(printed)) = Module::from_words("a.spv", words).map(|module| lanescope_mlir::print(&module)) {
            survives(printed.as_bytes())?;
        }
    }

    #[test]
    fn a_number_keeps_its_bits(bits: u64, ty in select(&["f16", "bf16", "f32", "f64", "f8E4M3FN", "i8", "i16", "i64", "i24"][..])) {
        let width: u32 = ty.trim_start_matches(char::is_alphabetic).trim_end_matches("E4M3FN").parse().unwrap();
        let module = read(&in_module(&format!("spirv.SpecConstant @a = {:#x} : {ty}", bits >> (64 - width))));
        let (last, again) = (module.instructions().last().unwrap(), read(&print(&module)));
        prop_assert_eq!(last.operands()[0], (bits >> (64 - width)) as u32);
        prop_assert_eq!(again.words(), module.words());
    }
}
