//! The record of a compiled kernel, in a container that passes, through the listing and a launch. Seed it with the
//! `__kernel` sections of real files, less their first twelve bytes. `agx_container` takes whole files.

#![no_main]

use std::sync::atomic::AtomicU64;

use lanescope_agx::emulator::{Emulator, Request};
use lanescope_agx::kernel::Kernel;
use lanescope_launch::Data;

/// The magic and the version.
const HEADER_BYTES: usize = 12;

libfuzzer_sys::fuzz_target!(|record: &[u8]| {
    let outcome = lanescope_agx::read("input", &container(record));
    lanescope_fuzz::list(outcome.clone());
    let Ok(code) = outcome else { return };
    let stored = lanescope_agx::write_container(&code).unwrap();
    assert_eq!(lanescope_agx::read("input", &stored).unwrap().shaders[0].kernel, code.shaders[0].kernel);
    for count in 0..3 {
        let slots = (0..count).map(|index| (index.to_string(), Data::raw(vec![1; 16]))).collect();
        if let Ok(mut emulator) = Emulator::new(&code, Request { slots, ..Request::default() }) {
            emulator.dispatch(&AtomicU64::new(0)).unwrap();
        }
    }
});

/// A long name makes room for the record, and the section is then cut to its size.
fn container(record: &[u8]) -> Vec<u8> {
    let text =
        b"compute shader:\ndevice_load 0, i32, x, r2, u0_u1, 1, signed\nthreadgroup_load i32, x, r3, 0, 9\nstop\n";
    let mut code = lanescope_agx::read("input", text).unwrap();
    let mut kernel = Kernel::default();
    kernel.interface.entry = " ".repeat(record.len());
    code.shaders[0].kernel = Some(Box::new(kernel));
    let mut bytes = lanescope_agx::write_container(&code).unwrap();
    let find = |word: &[u8]| bytes.windows(word.len()).position(|window| window == word).unwrap();
    let (start, size_field) = (find(b"LSKERNEL") + HEADER_BYTES, find(b"__kernel") + 40);
    bytes[start..][..record.len()].copy_from_slice(record);
    bytes[size_field..][..8].copy_from_slice(&((HEADER_BYTES + record.len()) as u64).to_le_bytes());
    bytes
}
