//! Damaged inputs of every form are either refused with a place, or get through every tool.

use std::fmt::Write;

use lanescope_spirv::{KhronosStyle, LinkOptions, OptimizeOptions, link, optimize, read, to_bytes, validate};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{CALLEE, CALLER, COLLATZ, glslang, khronos, module, seeded};

fn exercise(bytes: &[u8]) {
    let checked = read("input", bytes).and_then(|read| {
        let style = KhronosStyle { comments: true, demangle: true, nest_blocks: true, ..KhronosStyle::default() };
        let lines = read.instructions().count();
        assert!(khronos(&read, style).lines().count() >= lines && glslang(&read).lines().count() >= lines);
        assert!(optimize(&read, OptimizeOptions::default()).len() >= 5);
        let valid = validate(&read, None);
        let linked =
            link(&[read], LinkOptions { allow_partial_linkage: true, create_library: true, ..LinkOptions::default() });
        valid.and(linked)
    });
    if let Err(refusal) = checked {
        assert!(!refusal.labels.is_empty(), "{refusal}");
    }
}

fn words() -> impl Strategy<Value = Vec<u32>> {
    let edits = prop::collection::vec((any::<Index>(), prop_oneof![0..70u32, any::<u32>()], any::<bool>()), 1..4);
    (select(&[COLLATZ, CALLER, CALLEE]), edits).prop_map(|(text, edits)| {
        let mut words = module(text).words().to_vec();
        for (index, value, keep_count) in edits {
            let word = index.get_mut(&mut words[5..]);
            *word = if keep_count { *word & 0xffff_0000 | value & 0xffff } else { value };
        }
        words
    })
}

fn damaged(text: String) -> impl Strategy<Value = Vec<u8>> {
    let pieces = select(&[
        "",
        "\"",
        "%",
        "=",
        "(",
        ")",
        ":",
        "!",
        "\\",
        "\n",
        "|",
        "-",
        "0x",
        "*",
        "\0",
        "\u{201c}",
        "4294967296",
        "\x1b[",
    ]);
    (prop::collection::vec((any::<Index>(), 0..12usize, pieces), 1..4), any::<Option<Index>>()).prop_map(
        move |(edits, cut)| {
            let mut bytes = text.clone().into_bytes();
            for (index, length, piece) in edits {
                let start = index.index(bytes.len());
                bytes.splice(start..bytes.len().min(start + length), piece.bytes());
            }
            bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
            bytes
        },
    )
}

fn hex_dump() -> String {
    module(CALLER).words().iter().enumerate().fold(String::new(), |mut text, (index, word)| {
        let _ = writeln!(text, "{:06x}: {word:08x}", index * 4);
        text
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn binaries(words in words()) {
        exercise(&to_bytes(&words));
    }

    #[test]
    fn a_binary_that_is_read_comes_back_from_its_listing(words in words()) {
        if let Ok(first) = read("input", &to_bytes(&words)) {
            let (all, mut text) = (lanescope_spirv::Selection::everything(), Vec::new());
            let style = KhronosStyle { raw_ids: true, ..KhronosStyle::default() };
            lanescope_spirv::print_khronos(&first, &all, style, &mut text).unwrap();
            let second = read("input", &text);
// A constant with bits beyond the width of its type has no spelling.
prop_assume!(!second.as_ref().is_err_and(|refusal| refusal.message.contains("does not fit")));
let mut again = Vec::new();
            lanescope_spirv::print_khronos(&second.unwrap(), &all, style, &mut again).unwrap();
            // The bound may have had to grow, and the padding of a string is not shown.
            let body = |text: &[u8]| text.splitn(6, |&byte| byte == b'\n').last().unwrap().to_vec();
            prop_assert_eq!(body(&again), body(&text));
        }
    }

    #[test]
    fn khronos_listings(text in damaged(COLLATZ.to_owned())) {
        exercise(&text);
    }

    #[test]
    fn glslang_listings(text in damaged(glslang(&module(COLLATZ)))) {
        exercise(&text);
    }

    #[test]
    fn pasted_listings(text in damaged(COLLATZ.replace('\n', " |\r\n| 7\u{a0}"))) {
        exercise(&text);
    }

    #[test]
    fn hex_dumps(text in damaged(hex_dump())) {
        exercise(&text);
    }
}
