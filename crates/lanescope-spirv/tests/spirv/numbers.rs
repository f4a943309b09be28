use lanescope_spirv::assemble;
use proptest::prelude::*;

use crate::{assert_refused, bare, module, seeded};

fn constant(number_type: &str, value: &str) -> String {
    format!("%1 = OpType{number_type}\n%2 = OpConstant %1 {value}\n")
}

#[test]
fn text_gives_these_bits_and_prints_like_this() {
    for (number_type, text, words, printed) in [
        ("Int 16 1", "0x8000", &[0xffff_8000][..], "-32768"),
        ("Int 32 0", "010", &[8], "8"),
        ("Int 64 1", "-2", &[0xffff_fffe, u32::MAX], "-2"),
        ("Int 96 0", "!1 !2 !3", &[1, 2, 3], "!0x00000001 !0x00000002 !0x00000003"),
        ("Float 32", "0.1", &[0x3dcc_cccd], "0.100000001"),
        ("Float 32", "-0.0", &[0x8000_0000], "-0"),
        ("Float 32", "1e8", &[0x4cbe_bc20], "100000000"),
        ("Float 32", "1e9", &[0x4e6e_6b28], "1e+09"),
        ("Float 32", "0x1p-13", &[0x3900_0000], "0.000122070312"),
        ("Float 32", "0x3p-149", &[3], "0x1.8p-148"),
        ("Float 32", "0x1p+500", &[0x7f80_0000], "0x1p+128"),
        ("Float 32", "-0x1.8p+128", &[0xffc0_0000], "-0x1.8p+128"),
        ("Float 64", "0.1", &[0x9999_999a, 0x3fb9_9999], "0.10000000000000001"),
        ("Float 16", "0.3", &[0x34cc], "0x1.33p-2"),
        ("Float 16", "65535", &[0x7bff], "0x1.ffcp+15"),
        ("Float 16 BFloat16KHR", "-2.5", &[0xc020], "-0x1.4p+1"),
        ("Float 8 Float8E4M3EXT", "448", &[0x7e], "0x1.cp+8"),
        ("Float 4 Float4E2M1EXT", "0.5", &[1], "0x1p-1"),
        ("Float 8 Float8UnsignedE8M0EXT", "0.25", &[125], "0x1p-2"),
        ("Float 8 MXInt8EXT", "-1", &[0xc0], "-0x1p+0"),
    ] {
        let module = module(constant(number_type, text));
        assert_eq!(module.definition(2).unwrap().operands(), words, "{number_type} {text}");
        assert!(bare(&module).ends_with(&format!(" {printed}\n")), "{}", bare(&module));
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    for (number_type, text, message) in [
        ("Int 8 0", "256", "does not fit an unsigned 8-bit integer"),
        ("Int 8 1", "128", "does not fit a signed 8-bit integer"),
        ("Int 64 0", "-1", "does not fit"),
        ("Int 64 0", "999999999999999999999999999999999999999999", "does not fit"),
        ("Int 32 1", "1.5", "is not an integer"),
        ("Float 32", "1e39", "does not fit"),
        ("Float 32", "inf", "is not a number"),
        ("Float 32", "0x1.8", "is not a hex float"),
        ("Float 16", "65536", "does not fit"),
        ("Float 8 Float8E4M3EXT", "470", "does not fit"),
        ("Float 4 Float4E2M1EXT", "0x1p+3", "does not fit"),
        ("Float 8 Float8UnsignedE8M0EXT", "3", "does not fit"),
    ] {
        assert_refused(assemble("input", constant(number_type, text).as_bytes()), message);
    }
}

const TYPES: [(&str, u32); 13] = [
    ("Int 64 1", 64),
    ("Int 32 1", 32),
    ("Float 64", 64),
    ("Float 32", 32),
    ("Float 16", 16),
    ("Float 16 BFloat16KHR", 16),
    ("Float 8 Float8E4M3EXT", 8),
    ("Float 8 Float8E5M2EXT", 8),
    ("Float 6 Float6E2M3EXT", 6),
    ("Float 6 Float6E3M2EXT", 6),
    ("Float 4 Float4E2M1EXT", 4),
    ("Float 8 Float8UnsignedE8M0EXT", 8),
    ("Float 8 MXInt8EXT", 8),
];

proptest! {
    #![proptest_config(seeded(2000))]

    /// The shifts make subnormals, infinities and NaNs common.
    #[test]
    fn printing_keeps_every_bit(bits: u64, shift in 0..64u32, flip: bool) {
        let bits = if flip { !(bits >> shift) } else { bits >> shift };
        for (number_type, width) in TYPES {
            let bits = bits >> (64 - width);
            let words = if width == 64 { format!("!{} !{}", bits as u32, bits >> 32) } else { format!("!{bits}") };
            let first = module(constant(number_type, &words));
            let second = module(crate::raw(&first));
            prop_assert_eq!(second.words(), first.words(), "{}", bare(&first));
        }
    }
}
