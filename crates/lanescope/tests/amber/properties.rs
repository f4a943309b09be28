use lanescope::amber::Script;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{run, scripts};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_script_is_read_or_refused_at_a_place(script: Index, edits in prop::collection::vec(any::<(Index, Index)>(), 1..4)) {
        let scripts = scripts();
        let (path, text) = script.get(&scripts);
        let mut words: Vec<_> = text.split_inclusive([' ', '\n']).collect();
        let others = [&words[..], &["", "\\\n", "\"", "#", "-1 ", "99999999999 ", "é "]].concat();
        for (place, word) in edits {
            *place.get_mut(&mut words) = *word.get(others.as_slice());
        }
        if let Err(error) = Script::read(path, words.concat().as_bytes()) {
            prop_assert!(error.labels[0].place.line().is_some() || error.message.contains("runs nothing"), "{}", error);
        }
    }

    #[test]
    fn the_values_of_a_buffer_are_found_where_they_were_put(
        head in "(vec[2-4]|mat[2-4]x[2-4])",
        scalar in "(u?int(8|16|32|64)|float16|float|double)",
        rules in "( STD430| STD140|\\[\\] STD140)",
        first in 0..50u32,
    ) {
        let each: u32 = head.chars().filter_map(|digit| digit.to_digit(10)).product();
        let values = |from: u32| (from..from + 2 * each).map(|value| value.to_string()).collect::<Vec<_>>().join(" ");
        let script = |from| format!("BUFFER b DATA_TYPE {head}<{scalar}>{rules} DATA {} END\nEXPECT b IDX 0 EQ {}", values(first), values(from));
        prop_assert!(run("a.amber", script(first)).unwrap().holds());
        prop_assert!(!run("a.amber", script(first + 1)).unwrap().holds());
    }
}
