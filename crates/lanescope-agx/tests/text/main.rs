//! Listings, the assembler and containers.

mod assembling;
mod containers;
mod pasted;
mod properties;
mod raw;
mod spelling;

use lanescope_agx::{Code, ListingStyle};

const FIBONACCI: &str = include_str!("../../../../examples/fibonacci.agx");

#[track_caller]
fn assemble(text: &str) -> Vec<u8> {
    lanescope_agx::assemble("input", text.as_bytes()).unwrap_or_else(|error| panic!("{error}")).bytes
}

#[track_caller]
fn refusal(text: &str) -> String {
    lanescope_agx::assemble("input", text.as_bytes()).expect_err(text).to_string()
}

#[track_caller]
fn read(bytes: &[u8]) -> Code {
    lanescope_agx::read("input", bytes).unwrap_or_else(|error| panic!("{error}"))
}

fn styled(code: &Code, style: ListingStyle) -> String {
    let mut text = Vec::new();
    lanescope_agx::print_listing(code, style, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn listing(code: &Code) -> String {
    styled(code, ListingStyle::default())
}

fn commented(code: &Code) -> String {
    styled(code, ListingStyle { comments: true, ..ListingStyle::default() })
}

/// A listing on one line, with offsets and mnemonics only.
fn outline(code: &Code) -> String {
    let short = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [offset, _, mnemonic, ..] if offset.ends_with(':') => format!("{offset}{mnemonic}"),
        _ => line.to_owned(),
    };
    listing(code).lines().filter(|line| !line.is_empty()).map(short).collect::<Vec<_>>().join(" ")
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat()
}
