use lanescope_ir::Type;
use lanescope_ir::printf::{Argument, Dialect, Format};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn printed(format: &str, ty: Type, bits: u64) -> Result<String, String> {
    let format = Format::parse(format, &[Argument { ty, components: 1 }], Dialect::OpenCl)?;
    Ok(format.render(&[bits], &|_| "text".to_owned()))
}

#[test]
fn integers_and_strings_are_written_as_in_c() {
    for (format, value, wanted) in [
        ("%d", -42, "-42"),
        ("%u", -1, "4294967295"),
        ("%+05d", 42, "+0042"),
        ("%-5d|", 42, "42   |"),
        ("% 08.4i", 42, "    0042"),
        ("%.0d", 0, ""),
        ("%#X", 255, "0XFF"),
        ("%#06x", 0, "000000"),
        ("%#o", 8, "010"),
        ("%hhd", 255, "-1"),
        ("%hu", 65537, "1"),
        ("%3c", 65, "  A"),
    ] {
        assert_eq!(printed(format, Type::I32, u64::from(i32::cast_unsigned(value))).unwrap(), wanted, "{format}");
    }
    assert_eq!(printed("%ld", Type::I64, 1 << 63).unwrap(), "-9223372036854775808");
    assert_eq!(printed("[%5.2s]", Type::Ptr, 0).unwrap(), "[   te]");
}

#[test]
fn floats_are_written_as_in_c() {
    for (format, value, wanted) in [
        ("%f", 1.5, "1.500000"),
        ("%.0f", 2.5, "2"),
        ("%#.0f", 2.5, "2."),
        ("%08.2f", -1.005, "-0001.00"),
        ("%f", -0.0, "-0.000000"),
        ("%e", 12345.678, "1.234568e+04"),
        ("%.0E", 1e-100, "1E-100"),
        ("%g", 100_000.0, "100000"),
        ("%g", 999_999.5, "1e+06"),
        ("%g", 0.0001, "0.0001"),
        ("%g", 0.000_012_5, "1.25e-05"),
        ("%#.3g", 1.0, "1.00"),
        ("%g", 0.0, "0"),
        ("%a", 1.5, "0x1.8p+0"),
        ("%.1a", 1.968_75, "0x2.0p+0"),
        ("%A", 0.0, "0X0P+0"),
        ("%a", 5e-324, "0x0.0000000000001p-1022"),
        ("%05f", f64::NEG_INFINITY, " -inf"),
        ("%G", f64::NAN, "NAN"),
    ] {
        assert_eq!(printed(format, Type::F64, f64::to_bits(value)).unwrap(), wanted, "{format}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_format_is_refused_at_a_conversion_or_keeps_its_text(
        conversion in "%[-+ #0]{0,2}[0-9]{0,5}(\\.[0-9]{0,3})?(v[0-9]?)?[hl]{0,2}[a-gioxXsuéEG%*]?",
        ty in prop::sample::select(&[Type::I8, Type::I64, Type::F16, Type::F32, Type::F64, Type::Ptr][..]),
        bits: u64,
    ) {
        match printed(&format!("<{conversion}>"), ty, bits & ty.ones()) {
            Ok(text) => prop_assert!(text.starts_with('<') && text.ends_with('>')),
            Err(error) => prop_assert!(error.contains("`%")),
        }
    }

    #[test]
    fn enough_digits_read_back_the_same(value: f64, format in "%\\.(17g|16e)") {
        prop_assert_eq!(printed(&format, Type::F64, value.to_bits()).unwrap().parse(), Ok(value));
    }
}
