//! Share links.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use lanescope_explorer::link::{decode, encode};
use lanescope_explorer::state::{Flags, Launch, Program, State, Tab, View};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Never remake it: a new format version adds its own.
const STORED: &str = include_str!("stored/version-1.link");

fn texts<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(str::to_owned).to_vec()
}

fn map<const N: usize>(pairs: [(&str, &str); N]) -> BTreeMap<String, String> {
    pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).into()
}

fn tab(name: &str, text: &str) -> Tab {
    Tab { name: name.to_owned(), text: text.to_owned(), binary: false }
}

/// With something in every field.
fn stored_state() -> State {
    let source = "#version 450\n#include <n.h>\nlayout(binding = 0) buffer B { float x[]; };\nvoid main() { x[0] = N; } // größer\n";
    let flags = Flags {
        language: "glsl".to_owned(),
        entry: "main".to_owned(),
        defines: texts(["A=1", "B"]),
        include: texts(["lib"]),
        target: "vulkan1.2".to_owned(),
        spec: texts(["0=3"]),
        debug: true,
        optnone: true,
    };
    let binary = Tab { binary: true, ..tab("a.spv", "AwIjBw==") };
    State {
        program: Program { tabs: vec![tab("lib/n.h", "#define N 2.0"), tab("a.comp", source), binary], main: 1, flags },
        baseline: Some(Program { tabs: vec![tab("old.wgsl", "fn f() {}")], ..Program::default() }),
        launch: Launch {
            groups: Some([2, 3, 4]),
            local: Some([8, 1, 1]),
            subgroup: Some(16),
            runner: "agx".to_owned(),
            checks: texts(["check", "nan"]),
            data: map([("", "u32:1"), ("x", "iota:f32:8")]),
            types: map([("x", "u32")]),
            ..Launch::default()
        },
        view: View {
            panes: texts(["ir", "lanes"]),
            tab: "lib/n.h".to_owned(),
            options: map([("step", "3"), ("pass", "lower")]),
        },
    }
}

fn refusal(link: &str) -> String {
    decode(link).unwrap_err().message
}

fn packed(json: &[u8]) -> String {
    format!("v1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json, 1)))
}

#[test]
fn the_stored_link_opens_whole() {
    assert_eq!(decode(STORED), Ok(stored_state()));
}

#[test]
fn a_link_opens_as_mail_and_chat_leave_it() {
    let (start, end) = STORED.trim().split_at(90);
    for link in [
        format!("<{start}{end}>"),
        format!(" {start}{end})."),
        format!("{start}\r\n> {end}"),
        format!("{start}%0A%20{end}"),
    ] {
        assert_eq!(decode(&link), Ok(stored_state()), "{link}");
    }
}

#[test]
fn each_refusal_names_its_cause() {
    assert!(refusal("#settings").contains("does not start with a format version"));
    assert!(refusal(&STORED.replace("#v1.", "#v2.")).contains("format version 2"));
    assert!(refusal(&packed(b"{}")).contains("there is no file to compile"));
    assert!(refusal(&packed(br#"{"program": 3}"#)).contains("this link is damaged: invalid type"));
    assert!(refusal(&packed(&vec![b' '; 49 << 20])).contains("at most 16 MiB"));
}

#[test]
fn a_state_that_no_browser_would_open_gets_no_link() {
    let noise = (0..1_000_000u64).map(|at| char::from_u32(0x4e00 + (at.pow(3) % 20_011 * at % 19_997) as u32).unwrap());
    let program =
        Program { tabs: vec![tab("a", &noise.chain(['\n']).collect::<String>().repeat(2))], ..Program::default() };
    assert!(encode(&State { program, ..State::default() }).unwrap_err().message.contains("more than a browser takes"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_comes_back(text in any::<String>(), name in "[^\\p{Cc}]{1,9}", options in any::<BTreeMap<String, String>>()) {
        let program = Program { tabs: vec![tab(&name, &text)], ..Program::default() };
        let state = State { program, view: View { options, ..View::default() }, ..State::default() };
        prop_assert_eq!(decode(&encode(&state).unwrap()), Ok(state));
    }

    #[test]
    fn a_cut_or_changed_link_never_opens_as_something_else(at in 0..STORED.trim().len(), letter in ".?") {
        prop_assert!(decode(&STORED[..at]).is_err());
        let changed = format!("{}{letter}{}", &STORED[..at], &STORED[at + 1..]);
        prop_assert!(decode(&changed).ok().is_none_or(|state| state == stored_state()));
    }
}
