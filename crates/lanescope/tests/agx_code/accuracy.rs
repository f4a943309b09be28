//! The float functions that the back end builds from the machine's approximations. `lanescope-ir` tests the others.

use lanescope::run::Dispatch;

use crate::{THREADS, kernel, launch};

const GROUPS: u32 = 100;

/// Pairs of arguments of both signs, with sizes from 2^-20 to 2^20, and what the expression gives for each.
fn results(expression: &str) -> Vec<[f64; 3]> {
    let number = |index: u32| {
        let bits = index.wrapping_mul(0x9e37_79b9);
        f32::from_bits(bits & 0x807f_ffff | (107 + (bits >> 23) % 40) << 23)
    };
    let module = kernel("", &format!("float x = f[2 * i], y = f[2 * i + 1]; u[i] = as_type<uint>({expression});"));
    let mut launch = launch();
    launch.groups = [GROUPS, 1, 1];
    launch.bindings[1].1 = (0..2 * GROUPS * THREADS).map(number).flat_map(f32::to_le_bytes).collect::<Vec<_>>().into();
    let mut dispatch = Dispatch::on_agx(&module, launch).unwrap();
    assert!(dispatch.run().unwrap().findings.is_empty());
    let buffer = dispatch.buffer("u").unwrap();
    let found = (0..GROUPS * THREADS).zip(buffer.bytes().as_chunks().0);
    found.map(|(i, &word)| [number(2 * i), number(2 * i + 1), f32::from_le_bytes(word)].map(f64::from)).collect()
}

fn last_place(value: f64) -> f64 {
    (value.abs().log2().floor() - 23.0).exp2()
}

#[test]
fn quotients_and_roots_are_within_one_place() {
    for [x, y, found] in results("x / y") {
        assert!((found - x / y).abs() <= last_place(x / y), "{x} / {y} is not {found}");
    }
    for [x, _, found] in results("sqrt(abs(x))") {
        assert!((found - x.abs().sqrt()).abs() <= last_place(x.abs().sqrt()), "the root of {x} is not {found}");
    }
}

#[test]
fn sines_have_a_small_absolute_error() {
    for (expression, exact) in [("sin(x)", f64::sin as fn(f64) -> f64), ("cos(x)", f64::cos)] {
        for [x, _, found] in results(expression) {
            assert!((found - exact(x)).abs() <= 5e-7, "{expression} of {x} is not {found}");
        }
    }
}
