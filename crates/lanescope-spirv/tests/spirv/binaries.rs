use std::fmt::Write;

use lanescope_spirv::{Module, read, spec::Op, to_bytes};

use crate::{COLLATZ, assert_refused, module};

#[test]
fn an_instruction_knows_its_parts_and_its_line() {
    let module = module(COLLATZ);
    let extract = module.instructions().find(|next| next.op() == Some(Op::CompositeExtract)).unwrap();
    let vector = module.definition(extract.operands()[0]).unwrap();
    assert_eq!((extract.name(), vector.name(), extract.operands()[1]), ("OpCompositeExtract", "OpLoad", 0));
    assert_eq!(module.id_text(extract.result_type().unwrap()), "%uint");
    let line = module.listing_line(extract.offset()).unwrap();
    assert_eq!(COLLATZ.lines().nth(line as usize - 1), Some("%index = OpCompositeExtract %u32 %ids 0"));
    assert_eq!(module.instruction_text(20).unwrap(), "OpCapability Shader");
    assert_eq!(module.instruction_text(24), None);
}

#[test]
fn big_endian_gives_the_same_words() {
    let little = module(COLLATZ);
    let big: Vec<u8> = little.words().iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(module(big).words(), little.words());
}

#[test]
fn damage_is_refused_with_its_offset() {
    for (instructions, message) in [
        (&[0x0001_fff0][..], "byte 0x14: error: unknown opcode 65520"),
        (&[0], "word count of 0"),
        (&[0x0003_0011, 1], "ends inside OpCapability, after 2 of its 3 words"),
        (&[0x0001_0011], "ends where it needs a value of Capability"),
        (&[0x0003_0011, 1, 1], "has 3 words, but takes 2"),
        (&[0x0002_0011, 999], "unknown Capability 999"),
        (&[0x0002_0013, 0], "the id 0"),
        (&[0x0002_0013, 1, 0x0002_0014, 1], "byte 0x1c: error: OpTypeBool defines the id 1 a second time"),
        (&[0x0002_000a, 0x6161_6161], "ends inside a string"),
        (&[0x0004_0015, 1, 64, 0, 0x0004_002b, 1, 2, 7], "ends inside a number"),
    ] {
        assert_refused(
            Module::from_words("input", [&[0x0723_0203, 0x0001_0000, 0, 9, 0], instructions].concat()),
            message,
        );
    }
    assert_refused(read("input", &to_bytes(&[0x0723_0203, 0x0002_0000, 0, 9, 0])), "SPIR-V 2.0 is not supported");
    assert_refused(read("input", &[3, 2, 0x23, 7, 0]), "byte 0x4: error: the module ends in the middle of a word");
    assert_refused(read("input", b"\x7fELF\x02\x01"), "not 0x464c457f");
    assert_refused(read("input", b""), "empty");
}

fn dump(bytes: &[u8], width: usize, row: impl Fn(usize, &[u8]) -> String) -> String {
    bytes.chunks(width).enumerate().map(|(index, bytes)| row(index * width, bytes) + "\n").collect()
}

fn groups(bytes: &[u8], width: usize, group: impl Fn(u32) -> String) -> String {
    bytes
        .chunks(width)
        .map(|bytes| group(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))))
        .collect()
}

#[test]
fn hex_dumps_give_the_words() {
    let wanted = module(COLLATZ);
    let bytes = to_bytes(wanted.words());
    let words = dump(&bytes, 32, |_, row| groups(row, 4, |word| format!("{word:#010x},")));
    let plain = |row: &[u8]| groups(row, 1, |byte| format!("{byte:02x} "));
    let pairs = |row: &[u8]| groups(row, 2, |pair| format!("{:04x} ", (pair as u16).swap_bytes()));
    for text in [
        format!("// 1116.6.0\n#pragma once\nconst uint32_t a[] = {{\n{words}}};\nconst int count = 12;\n"),
        format!("It fails with this:\n```\n{words}```\nAny ideas?\n"),
        format!("static CODE: [u32; 9] = [{}];", groups(&bytes, 4, |word| format!("{word:#x}u, /* w */ "))),
        dump(&bytes, 12, |_, row| groups(row, 1, |byte| format!("{byte:#04x}, "))),
        dump(&bytes, 16, |_, row| plain(row).to_uppercase()).replace('\n', "\r\n"),
        dump(&bytes, 30, |_, row| plain(row).replace(' ', "")),
        dump(&bytes, 4, |_, row| groups(row, 4, |word| format!("{word:08x}"))),
        dump(&bytes, 16, |offset, row| format!("{offset:08x}: {:40} 00 = ab}}", pairs(row))),
        dump(&bytes, 16, |offset, row| format!("{offset:08x}  {} |00 = ab]|", plain(row))),
        dump(&bytes, 16, |offset, row| format!("{offset:07o} {}", groups(row, 2, |pair| format!("{pair:04x} ")))),
    ] {
        assert_eq!(module(&text).words(), wanted.words(), "{text}");
    }
}

#[test]
fn a_dump_may_leave_out_repeated_rows() {
    let text = "000000 07230203 00010000\n000008 00000000 00000001\n000010 00000000 00010000\n\
                000018 00010000 00010000\n*\n000030\n";
    assert_eq!(module(text).instructions().count(), 7);
    assert_refused(read("input", text.replace("*\n", "").as_bytes()), "input:5: error: this offset does not follow");
}

#[test]
fn a_bad_row_of_a_dump_is_not_skipped() {
    let mut text = String::new();
    for (index, word) in module(COLLATZ).words().iter().enumerate() {
        let _ = if index == 7 { writeln!(text, "0xoops,") } else { writeln!(text, "{word:#010x},") };
    }
    assert_refused(read("input", text.as_bytes()), "input:8: error: this line of the dump is not hex");
}
