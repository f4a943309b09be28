//! Apple GPU code, through the emulator. Checking must not change what it computes.

#![no_main]

use std::sync::atomic::AtomicU64;

use lanescope_agx::emulator::{Emulator, Request};
use lanescope_launch::{Data, FindingKind};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(code) = lanescope_agx::read("input", bytes) else { return };
    let run = |check| {
        let buffer = |index: u8| (format!("u{}_u{}", 2 * index, 2 * index + 1), Data::raw(vec![index; 253]));
        let request = Request {
            group_size: Some([40, 1, 1]),
            slots: (0..4).map(buffer).collect(),
            check,
            max_steps: Some(5_000),
            ..Request::default()
        };
        let mut emulator = Emulator::new(&code, request).ok()?;
        let findings = emulator.dispatch(&AtomicU64::new(0)).ok()?;
        // A checked step costs more, so the two runs meet the limit in different places.
        let is_whole = findings.iter().all(|finding| finding.kind != FindingKind::StepLimit);
        is_whole.then(|| emulator.buffers_mut().map(|buffer| buffer.clone()).collect::<Vec<_>>())
    };
    if let (Some(plain), Some(checked)) = (run(false), run(true)) {
        assert_eq!(plain, checked);
    }
});
