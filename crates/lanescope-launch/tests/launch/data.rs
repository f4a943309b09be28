use lanescope_launch::number::{self, Number, Value};
use lanescope_launch::{Contents, Data, Form};

use crate::{assert_refused, bytes};

#[test]
fn literals_are_packed_little_endian() {
    let cases: [(&str, &[u8]); 14] = [
        ("u8:0,255,0x10", &[0, 255, 16]),
        ("i8:-128,127,0xff,-0x1", &[128, 127, 255, 255]),
        ("i16:-2,+3", &[0xfe, 0xff, 3, 0]),
        ("u64:18446744073709551615", &[255; 8]),
        ("i64:-9223372036854775808", &[0, 0, 0, 0, 0, 0, 0, 128]),
        ("f16:1,-inf,nan,65504,-0", &[0, 0x3c, 0, 0xfc, 0, 0x7e, 0xff, 0x7b, 0, 0x80]),
        ("f32:0x10,0x1.8p1", &[0, 0, 0x80, 0x41, 0, 0, 0x40, 0x40]),
        ("f64:-2e0", &[0, 0, 0, 0, 0, 0, 0, 0xc0]),
        // Just above a tie, which a detour through f64 would round down.
        ("f32:1.00000005960464477539062500001", &[1, 0, 0x80, 0x3f]),
        ("u8:1,f32:2,u8:3,4", &[1, 0, 0, 0, 0x40, 3, 4]),
        ("u8: [1, 2,\r\n 3, ] ", &[1, 2, 3]),
        ("i8:\u{2212}1", &[255]),
        ("zeros:3", &[0; 3]),
        ("zeros:0", &[]),
    ];
    for (text, wanted) in cases {
        assert_eq!(bytes(&Data::load(text).unwrap()), wanted, "{text}");
    }
    assert_eq!(Data::load("i16:1,2").unwrap().form, Form::Literal(Number::I16));
    assert_eq!(Data::load("i16:1,f32:2").unwrap().form, Form::Raw);
    assert_eq!(Data::load("local:0x100").unwrap().contents, Contents::Local(256));
}

#[test]
fn bad_data_is_refused_with_its_cause() {
    for (text, words) in [
        ("f32:1,oops", "`oops` is not a number of type f32"),
        ("u32:1.5", "`1.5` is not a number of type u32"),
        ("i32:--1", "`--1` is not a number"),
        ("u8:1,300", "300 is out of range for u8"),
        ("u8:-1", "-1 is out of range"),
        ("i8:128", "128 is out of range"),
        ("u64:18446744073709551616", "out of range"),
        ("f16:65520", "out of range for f16"),
        ("f32:1e39", "out of range for f32"),
        ("f32:", "a number is missing"),
        ("f32:1,,2", "a number is missing"),
        ("zeros:4294967297", "4 GiB"),
        ("zeros:lots", "`lots`"),
        ("bf16:1", "`bf16` is not supported"),
        ("iota:u32:4", "`iota:` is not supported"),
        ("random:f32:4", "`random:` is not supported"),
        ("image:rgba8:4x4", "`image:` is not supported"),
        ("float:1,2", "the types are u8 i8"),
        ("1,2", "numbers need a type, as in f32:1,2"),
        ("missing.npy", "missing.npy: cannot be read"),
        (".", "cannot be read"),
        ("", "the data is missing"),
    ] {
        assert_refused(Data::load(text), words);
    }
    assert_refused(Data::read(&b"\x89PNG\r\n\x1a\n...."[..], 0), "PNG");
    assert_refused(Data::read(std::io::repeat(0), 5 << 30), "4 GiB");
}

#[test]
fn values_print_with_the_fewest_digits() {
    for (number, texts) in [
        (Number::F16, &["0.1", "65504", "6e-8", "-0", "3.14", "nan", "-inf"][..]),
        (Number::F32, &["0.1", "16777216", "1e-45", "3.4028235e38", "inf"]),
        (Number::F64, &["0.1", "-1e300"]),
        (Number::I8, &["-128", "127"]),
        (Number::U64, &["18446744073709551615"]),
    ] {
        for text in texts {
            let bits = number::parse(text, number).unwrap();
            assert_eq!(Value::read(number, &bits.to_le_bytes()).to_string(), *text);
        }
    }
}
