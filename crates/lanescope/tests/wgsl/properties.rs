//! Whatever the text is, it becomes a valid module or an error with a place.

use lanescope::Severity;
use lanescope::wgsl::Program;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{program, samples};

fn check(program: Program) -> Result<(), TestCaseError> {
    let compiled = program.with_lines().compile();
    let error = compiled.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    match (compiled.module, error) {
        (Some(module), None) => prop_assert_eq!(module.validate(), Ok(())),
        (None, Some(error)) => {
            prop_assert!(!error.labels.is_empty() && !error.message.contains("has failed"), "{error}");
        }
        _ => prop_assert!(false, "there must be either a module or an error"),
    }
    Ok(())
}

/// Runs of letters and digits, and every other character alone.
fn pieces(text: &str) -> Vec<&[u8]> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.as_bytes().chunk_by(|first, second| is_in_word(first) && is_in_word(second)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes(bytes: Vec<u8>) {
        check(Program::new("a.wgsl", bytes))?;
    }

    #[test]
    fn any_signs(text in "([ \n;,.:=<>(){}@&*/\"`é-]|fn |var |const |struct |enable |subgroups|subgroupElect|else |a|1|```){0,40}") {
        check(Program::new("a.wgsl", text))?;
    }

    /// A word in place of another keeps the syntax, and so reaches the later steps.
    #[test]
    fn a_sample_with_other_words(
        (name, text) in select([samples("kernels"), samples("mistakes")].concat()),
        swaps in prop::collection::vec(any::<(Index, Index)>(), 1..3),
    ) {
        let (settings, code): (Vec<_>, Vec<_>) = text.split_inclusive('\n').partition(|line| line.starts_with("//"));
        let code = code.concat();
        let mut pieces = pieces(&code);
        let words: Vec<_> = (0..pieces.len()).filter(|&index| pieces[index][0].is_ascii_alphanumeric()).collect();
        for (to, from) in swaps {
            pieces[*to.get(&words)] = pieces[*from.get(&words)];
        }
        check(program(&name, &(settings.concat() + str::from_utf8(&pieces.concat()).unwrap())))?;
    }
}
