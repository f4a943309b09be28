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
        ("bf16:1e39", "out of range for bf16"),
        ("iota:4", "iota:TYPE:COUNT"),
        ("random:f32:4:1:2", "random:TYPE:COUNT[:SEED]"),
        ("random:f64:1000000000", "4 GiB"),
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

#[test]
fn generated_data_never_changes() {
    // The first outputs of SplitMix64 from the seeds 0 and 1234567.
    for (generated, spelled) in [
        ("random:u64:2", "u64:0xe220a8397b1dcdaf,0x6e789e6aa1b965f4"),
        ("random:u64:1:1234567", "u64:6457827717110365317"),
        ("random:i8:2", "i8:0xe2,0x6e"),
        ("random:f32:2", "f32:-0x3bbeb0p-24,0xdcf13cp-24"),
        ("random:f16:2", "f16:-0x1dep-11,0x6e7p-11"),
        ("random:bf16:2", "bf16:-0x3cp-8,0xdcp-8"),
        ("iota:f16:3", "f16:0,1,2"),
    ] {
        assert_eq!(Data::load(generated), Data::load(spelled), "{generated}");
    }
    assert_eq!(bytes(&Data::load("iota:u8:258").unwrap())[254..], [254, 255, 0, 1]);
}

#[test]
fn a_bfloat_is_rounded_once_to_the_even_neighbour() {
    let rounded = Data::load("bf16:257,259,257.000001,-258.999999,3.39e38,nan").unwrap();
    assert_eq!(bytes(&rounded), bytes(&Data::load("u16:0x4380,0x4382,0x4381,0xc381,0x7f7f,0x7fc0").unwrap()));
    assert_refused(Data::load("bf16:3.4e38"), "out of range");
}
