//! Modules with many kernels.

use lanescope::metal::Program;
use lanescope::{AgxCode, KernelChoice, Module};

use crate::repeated;

fn library(kernels: u32) -> Module {
    let kernel = "constant uint table#[] = {#, 2, 3, 5};
        uint helper#(uint n) { return n < 4 ? table#[n] : helper#(n / 2) + helper#(n / 3); }
        kernel void k#(device uint *u, uint i [[thread_position_in_grid]]) { u[i] = helper#(i); }\n";
    Program::new("k.metal", repeated(kernel, kernels)).with_lines().compile().module.unwrap()
}

fn stored(module: &Module) -> Vec<u8> {
    module.to_agx(&KernelChoice::default()).unwrap().to_bytes().unwrap()
}

#[test]
fn a_kernel_has_the_same_code_in_any_company() {
    let listing = |kernels| {
        let mut choice = KernelChoice::default();
        choice.entry = Some("k0".into());
        library(kernels).to_agx(&choice).unwrap().listing()
    };
    assert_eq!(listing(1), listing(5));
}

#[test]
fn the_source_is_stored_once_and_quoted_for_every_kernel() {
    let bytes = stored(&library(20));
    assert_eq!(bytes.windows(15).filter(|window| window == b"kernel void k7(").count(), 1);
    let code = AgxCode::read("k.bin", &bytes).unwrap();
    assert!(code.listing().contains("# k.metal:60: kernel void k19("));
    assert!(code.to_bytes().unwrap() == bytes);
}
