//! Prints what all cores of this machine can do at best: bytes copied in a second, and operations on 32-bit floats.
//!
//! The benchmark compiles this file for the processor at hand.

#![expect(clippy::print_stdout, reason = "the benchmark reads the figures")]

use std::hint::black_box;
use std::thread;
use std::time::Instant;

/// As much as the kernels that are compared with it move.
const COPIED_BYTES: usize = 16 << 20;

/// Ten vectors of eight keep every unit busy, and fit in the registers.
const SUMS: usize = 80;
const ROUNDS: usize = 4_000_000;

fn main() {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let (source, mut target) = (vec![1u8; COPIED_BYTES], vec![2u8; COPIED_BYTES]);
    let share = COPIED_BYTES.div_ceil(cores);
    let copying = least_seconds(|| {
        thread::scope(|scope| {
            for (from, to) in source.chunks(share).zip(target.chunks_mut(share)) {
                scope.spawn(|| black_box(to).copy_from_slice(from));
            }
        });
    });
    let computing = least_seconds(|| thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(compute)))));
    println!("{} {}", COPIED_BYTES as f64 / copying, (2 * SUMS * ROUNDS * cores) as f64 / computing);
}

fn compute() {
    let (mut sums, factor) = black_box(([1f32; SUMS], 0.5f32));
    for _ in 0..ROUNDS {
        sums = sums.map(|sum| sum.mul_add(factor, factor));
    }
    black_box(sums);
}

fn least_seconds(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..30).map(once).fold(f64::MAX, f64::min)
}
