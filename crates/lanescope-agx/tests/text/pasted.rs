use lanescope_agx::ListingStyle;
use lanescope_source::Colour;

use crate::{FIBONACCI, assemble, commented, hex, listing, read, refusal, styled};

fn each_line(text: &str, dress: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| dress(index + 1, line)).collect()
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_listing_gives_its_bytes_however_it_was_saved_or_pasted() {
    let code = read(FIBONACCI.as_bytes());
    let (clean, wanted) = (listing(&code), assemble(FIBONACCI));
    let words: Vec<_> = clean.split_whitespace().collect();
    let texts = [
        on_one_line(&clean),
        clean.replacen('\n', "\0\n", 2) + "\0",
        on_one_line(&commented(&code)),
        on_one_line(&listing(&read(&wanted))),
        format!("```{}```", on_one_line(&clean)),
        format!("It prints this for me:\n{}\nIs that right?\n", on_one_line(&clean)),
        words.chunks(11).map(|line| line.join(" ") + "\n").collect(),
        styled(&code, ListingStyle { comments: true, colour: Colour::On }),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n"),
        format!("\u{feff}{}", clean.replace(' ', "\u{a0}").replace('-', "\u{2212}")),
        format!("$ python3 compiler_explorer.py a.metal\n{clean}$ "),
        format!("Here it is:\n\n```asm\n{clean}```\n\nThanks for looking.\n"),
        each_line(&clean, |_, line| format!("> {line}\n")),
        each_line(&clean, |number, line| format!("{number:3}  {line}\n")),
        each_line(FIBONACCI, |_, line| format!("> {line}\n")),
    ];
    let utf16: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in texts.iter().map(String::as_bytes).chain([&utf16[..]]) {
        let shown = String::from_utf8_lossy(bytes);
        let assembly =
            lanescope_agx::assemble_if_recognized("input", bytes).unwrap_or_else(|| panic!("not recognized:\n{shown}"));
        assert_eq!(assembly.unwrap_or_else(|error| panic!("{error}\n{shown}")).bytes, wanted, "{shown}");
    }
}

#[test]
fn a_damaged_line_at_either_end_is_refused_and_not_dropped() {
    for (text, line) in [
        ("stpo\nwait 0\nstop\n", 1),
        ("wiat 0\nwait 1\nstop\n", 1),
        ("wait 0\nwait 1\n\nstpo\n", 4),
        ("wait 0\nwait 1\nfrob a b\n", 3),
        ("0: 3800 wait 0\n2: 3801 wait 1\n4: 8800\n", 3),
        ("Look at this:\n> 0: 3800 wait 0\n> 2: 3801 wait 7\n> 4: 8800 stop\n", 3),
    ] {
        let message = refusal(text);
        assert!(message.starts_with(&format!("input:{line}:")), "{message}");
    }
}

#[test]
fn hex_dumps_give_the_bytes() {
    let bytes = assemble(&format!("{FIBONACCI}\nwait 0\nret r1"));
    assert_eq!(bytes.len() % 4, 2);
    let dump = |width: usize, row: &dyn Fn(usize, &[u8]) -> String| -> String {
        bytes.chunks(width).enumerate().map(|(index, bytes)| row(index * width, bytes) + "\n").collect()
    };
    let groups = |row: &[u8], size: usize| row.chunks(size).map(hex).collect::<Vec<_>>().join(" ");
    let numbers = |row: &[u8], size: usize| {
        let number = |bytes: &[u8]| format!("{:0>1$}", hex(&bytes.iter().rev().copied().collect::<Vec<_>>()), 2 * size);
        row.chunks(size).map(number).collect::<Vec<_>>().join(" ")
    };
    let text = |row: &[u8]| {
        row.iter()
            .map(|&byte| if byte.is_ascii_graphic() || byte == b' ' { byte.into() } else { '.' })
            .collect::<String>()
    };
    let xxd = dump(16, &|offset, row| format!("{:08x}: {:40} {}", offset + 0x140, groups(row, 2), text(row)));
    for dump in [
        hex(&bytes),
        groups(&bytes, 6).to_uppercase(),
        format!("$ xxd -s 320 code\n{xxd}"),
        dump(16, &|offset, row| format!("{offset:08x}  {:48} |{}|", groups(row, 1), text(row))),
        dump(16, &|offset, row| format!("{offset:07o} {}", numbers(row, 2))),
        dump(16, &|offset, row| format!("{offset:06x} {}", numbers(row, 4))) + &format!("{:06x}\n", bytes.len()),
        format!(
            "uint8_t code[] = {{\n{}}};\nint size = 9;\n",
            dump(12, &|_, row| format!("0x{},", groups(row, 1).replace(' ', ", 0x")))
        ),
    ] {
        assert_eq!(read(dump.as_bytes()).shaders[0].bytes, bytes, "{dump}");
    }
    for (dump, words) in [
        ("38 00 38 01\n88 0o\n".to_owned(), "input:2: error: this line of the dump is not hex"),
        ("3800 0x88\n".to_owned(), "input:1: error: this line of the dump is not hex"),
        ("38 00 38 0\n".to_owned(), "input:1: error: this line of the dump is not hex"),
        (xxd.replace("00000150", "00000160"), "input:2: error: this offset does not follow"),
        (dump(16, &|offset, row| format!("{offset:08x}: {}  {}", numbers(row, 4), text(row))), "xxd -e"),
    ] {
        let message = lanescope_agx::read("input", dump.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
