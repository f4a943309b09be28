use lanescope_spirv::read;

use crate::{COLLATZ, assert_refused, glslang, module, raw};

fn each_line(text: &str, form: &str) -> String {
    let dress =
        |(line, number): (&str, u32)| form.replace("NUMBER", &format!("{number:4}")).replace("LINE", line) + "\n";
    text.lines().zip(1..).map(dress).collect()
}

fn in_prose(text: &str) -> String {
    format!("Return codes are wrong.\nOpLoad looks \"fine, and so does\n\n```spirv\n{text}```\nLabel it as a bug?\n3\n")
}

fn curly(text: &str) -> String {
    let pieces = text.split('"').zip(["\u{201c}", "\u{201d}"].into_iter().cycle());
    let text: String = pieces.flat_map(|(piece, quote)| [piece, quote]).collect();
    text.trim_end_matches('\u{201c}').to_owned()
}

fn pastes(text: &str) -> Vec<Vec<u8>> {
    let forms = [
        "NUMBER\tLINE",
        "NUMBER | LINE",
        "NUMBER:LINE",
        "| LINE |",
        "> > LINE",
        "+LINE",
        "LINE\n",
        "LINE\n|\n|",
        "NUMBER\nLINE",
        "12:00:NUMBER E/driver(7): LINE",
        "NUMBER \u{2502} LINE",
        "\x1b[1;32mLINE\x1b[0m",
        "LINE\r",
        "LINE\0",
    ];
    let mut texts: Vec<String> = forms.map(|form| each_line(text, form)).into();
    texts.extend([
        each_line(text, "NUMBER") + "|\n" + text + "|\n",
        in_prose(text),
        curly(text),
        text.replace(' ', "\u{a0}"),
        text.replace("bound by", "bound\u{a0}by").replace("Tint ", "Tint\u{a0}"),
        format!("\u{feff}{}", in_prose(&each_line(&curly(text), "NUMBER | LINE")).replace('\n', "\r\n")),
    ]);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    texts.into_iter().map(String::into_bytes).chain([utf16]).collect()
}

#[test]
fn a_paste_gives_the_words_of_the_clean_listing() {
    let with_source =
        COLLATZ.replace("OpSource GLSL 450", "%file = OpString \"a\"\nOpSource GLSL 450 %file \"one\n\n  two\n\"");
    for wanted in [module(COLLATZ), module(with_source)] {
        for paste in [raw(&wanted), glslang(&wanted)].iter().flat_map(|clean| pastes(clean)) {
            let got = read("input", &paste).map(|module| module.words().to_vec());
            assert_eq!(got.as_deref(), Ok(wanted.words()), "{}", String::from_utf8_lossy(&paste));
        }
    }
}

#[test]
fn mixed_line_ends_give_the_same_words() {
    let wanted =
        module(COLLATZ.replace("OpSource GLSL 450", "%file = OpString \"a\" OpSource GLSL 450 %file \"b\nc\n\""));
    let row = |words: &[u32]| words.iter().fold(String::new(), |row, word| format!("{row}{word:#010x}, ")) + "// \"\n";
    let dump: String = wanted.words().chunks(8).map(row).collect();
    for clean in [raw(&wanted), glslang(&wanted), dump] {
        for ends in [["\r\n", "\n"], ["\r", "\r\n"], ["\r\r\n"; 2], ["\r"; 2]] {
            let lines = clean.lines().zip(ends.into_iter().cycle());
            let saved = lines.flat_map(<[&str; 2]>::from).collect::<String>() + "\n";
            assert_eq!(module(&saved).words(), wanted.words(), "{saved:?}");
        }
    }
}

#[test]
fn strings_that_look_like_junk_stay() {
    let text = "OpSourceContinued \"a\r\n```\n|\n12 | OpNop\n; SPIR-V\n\u{201c}b\u{201d}\u{a0}c\"\nOpNop\n";
    let wanted = module(text);
    assert!(raw(&wanted).contains(&text[..text.len() - "OpNop\n".len()]));
    assert_eq!(module(in_prose(text)).words(), wanted.words());
}

#[test]
fn a_bad_line_is_refused_by_its_number_in_the_file() {
    let clean = module(COLLATZ);
    for text in [raw(&clean), glslang(&clean)] {
        let last = text.rfind("FunctionEnd").unwrap();
        for broken in [
            text.replace("Capability", "Capabilty#"),
            text.replace("MemoryModel Logical", "MemoryModel# Logical"),
            text.replacen("FunctionEnd\n", "FunctionEnd\nsee #12\n", 1),
            format!("{}#FunctionEnd\n", &text[..last]),
        ] {
            let paste = in_prose(&each_line(&broken, "NUMBER | LINE"));
            let line = paste.lines().position(|line| line.contains('#')).unwrap() + 1;
            assert_refused(read("input", paste.as_bytes()), &format!("input:{line}:"));
        }
    }
}

#[test]
fn prose_is_no_listing_and_two_listings_are_not_one() {
    assert_refused(read("input", in_prose("").as_bytes()), "not a SPIR-V binary, hex dump or listing");
    assert_refused(read("input", b"0:7  Function Definition: main( ( global void)\n"), "not a SPIR-V binary");
    for text in [raw(&module(COLLATZ)), glslang(&module(COLLATZ))] {
        assert_refused(
            read("input", format!("Before:\n{text}After:\n{text}").as_bytes()),
            "a second listing starts here",
        );
    }
}
