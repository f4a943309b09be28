use lanescope_agx::Stats;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{FIBONACCI, assemble, commented, containers, hex, listing, read};

/// The bytes with a few of them changed, dropped or put in.
fn damaged(whole: Vec<u8>, bytes: impl Strategy<Value = u8>) -> impl Strategy<Value = Vec<u8>> {
    vec((any::<Index>(), 0..3usize, vec(bytes, 0..3)), 1..5).prop_map(move |edits| {
        let mut bytes = whole.clone();
        for (place, dropped, added) in edits {
            let at = place.index(bytes.len() - 2);
            bytes.splice(at..at + dropped, added);
        }
        bytes
    })
}

fn punctuation() -> impl Strategy<Value = u8> {
    prop::sample::select(b"0123456789afrlux_.,:;#-+$ \n\xc3".to_vec())
}

fn is_refused_with_a_place_or_listed(bytes: &[u8]) {
    match lanescope_agx::read("input", bytes) {
        Ok(code) => {
            let sizes =
                code.shaders.iter().flat_map(|shader| shader.listed().map(|function| Stats::of(shader, function)));
            assert!(commented(&code).lines().count() >= sizes.map(|stats| 1 + stats.instructions).sum());
        }
        Err(error) => assert!(error.to_string().starts_with("input:"), "{error}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_come_back_from_their_listing(bytes in vec(any::<u8>(), 0..300)) {
        // This start is no text, and keeps what follows from being padding.
        let bytes = [&[0x01, 0x00], &bytes[..]].concat();
        prop_assert_eq!(assemble(&listing(&read(&bytes))), bytes);
    }

    #[test]
    fn damaged_archives(edits in vec((any::<Index>(), prop::sample::select(vec![0, 1, 0x7f, 0x80, 0xff])), 1..4)) {
        let mut bytes = containers::archive();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        is_refused_with_a_place_or_listed(&bytes);
    }

    #[test]
    fn damaged_sources(bytes in damaged(FIBONACCI.into(), punctuation())) {
        is_refused_with_a_place_or_listed(&bytes);
    }

    #[test]
    fn damaged_listings(bytes in damaged(listing(&read(FIBONACCI.as_bytes())).into(), punctuation())) {
        is_refused_with_a_place_or_listed(&bytes);
        is_refused_with_a_place_or_listed(&bytes.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }).collect::<Vec<_>>());
    }

    #[test]
    fn damaged_dumps(bytes in damaged(assemble(FIBONACCI).chunks(8).map(hex).collect::<Vec<_>>().join("\n").into(), punctuation())) {
        is_refused_with_a_place_or_listed(&bytes);
    }
}
