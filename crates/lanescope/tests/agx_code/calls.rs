//! Which functions stay, and how they are called.

use lanescope::Module;
use lanescope::metal::Program;

use crate::{assert_runs_as_on_the_engine, kernel, listing, mnemonic, rows};

fn titles(module: &Module) -> Vec<String> {
    listing(module).unwrap().lines().filter_map(|line| line.strip_prefix("compute ")).map(str::to_owned).collect()
}

#[test]
fn a_recursive_helper_comes_first_with_its_frame_and_its_calls() {
    let module = Program::new("tree.metal", include_str!("../../../../examples/tree.metal")).compile().module.unwrap();
    assert_eq!(titles(&module), ["l__Z5totalPU9MTLdeviceKjj:", "shader:"]);
    let rows = rows(&module);
    assert!(rows.len() <= 60, "{rows:#?}");
    let helper = &rows[..=rows.iter().position(|row| row == "ret r1").unwrap()];
    let wrapped = helper.windows(3).filter(|rows| *rows == ["push_exec r0l, 2", "call 0x0", "pop_exec r0l, 2"]);
    assert_eq!(wrapped.count(), 2, "{rows:#?}");
    let claims = helper.iter().filter_map(|row| row.strip_prefix("stack_store i8, 1, 2, 0, ")?.strip_suffix(", 0"));
    assert!(matches!(claims.collect::<Vec<_>>()[..], [claim, release] if release == format!("-{claim}")));
}

#[test]
fn only_the_functions_that_ask_for_it_are_kept() {
    let kept =
        |attribute| titles(&kernel(&format!("{attribute} uint g(uint x) {{ return x * x; }}"), "u[i] = g(i);")).len();
    assert_eq!(["", "[[clang::noinline]]", "[[clang::optnone]]"].map(kept), [1, 2, 2]);
}

#[test]
fn lanes_with_different_targets_take_turns() {
    let helpers = "uint square(uint x) { return x * x; } uint halve(uint x) { return x / 2; }";
    for (chooser, loops) in [("i", 1), ("n", 0)] {
        let module = kernel(helpers, &format!("u[i] = ({chooser} % 3 ? square : halve)(i + 5);"));
        let rows = rows(&module);
        assert!(titles(&module).len() == 3 && rows.contains(&"call r5".to_owned()), "{rows:#?}");
        assert_eq!(rows.iter().filter(|row| mnemonic(row) == "jmp_exec_any").count(), loops, "{rows:#?}");
        assert_runs_as_on_the_engine(&module);
    }
}
