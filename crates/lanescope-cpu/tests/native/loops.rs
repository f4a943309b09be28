//! Loops that take several rounds at a time, at the edges of their counters.

use lanescope_ir::function::{Edge, Exit};
use lanescope_ir::op::Space;
use lanescope_ir::scalar::{ScalarOp as S, on_bits};
use lanescope_ir::{Type, Value};

use crate::{Body, Shape, program, run, ways, words};

const SHAPE: Shape = Shape { groups: 1, size: 70, subgroup: 32 };

/// Hashes the counter's values.
fn count(body: &Body, test: S, [start, bound]: [Value; 2], step: u32) -> Value {
    let b = &body.b;
    let [header, round, done] = [(); 3].map(|()| b.new_block());
    b.function_mut().layout.extend([header, round, done]);
    b.jump(header, &[start, body.local]);
    b.switch_to(header);
    let [counter, hash] = [(); 2].map(|()| b.add_param(header, Type::I32));
    b.exit(Exit::Branch(b.binary(test, counter, bound), [Edge::to(round), Edge::to(done)]));
    b.switch_to(round);
    b.jump(header, &[b.add(counter, step), b.add(b.mul(hash, 31), counter)]);
    b.switch_to(done);
    hash
}

#[test]
fn every_round_runs_once() {
    for (test, step) in [S::ULt, S::ULe, S::SLt, S::SLe].into_iter().flat_map(|test| [(test, 1), (test, 3)]) {
        let holds = on_bits(test, &[Type::I32; 2], Type::Bool).unwrap();
        let (lowest, highest) = if matches!(test, S::ULt | S::ULe) { (0, u32::MAX) } else { (1 << 31, u32::MAX >> 1) };
        // From one end, up to the other, across the middle, and not at all.
        let ranges = [
            (lowest, 5),
            (highest - 80, highest - 74),
            (highest.wrapping_add(1 << 31) - 20, 9),
            (highest - 70, lowest),
        ];
        for ((start, bound), varies) in ranges.into_iter().flat_map(|range| [(range, false), (range, true)]) {
            let bound = if bound < 10 && bound > 0 { start.wrapping_add(bound) } else { bound };
            let kernel = program(SHAPE, |body| {
                let (b, given) = (&body.b, |at| body.load(Space::Device, body.b.offset(body.source, at), Type::I32));
                let bound = b.add(given(4), if varies { body.local } else { b.int(Type::I32, 47) });
                let hash = count(body, test, [given(0), bound], step);
                body.store(Space::Device, b.advance(body.result, body.local, 4), hash);
            });
            let expected = |lane: u32| {
                let bound = bound.wrapping_add(if varies { lane } else { 47 });
                let counters = std::iter::successors(Some(start), |counter| Some(counter.wrapping_add(step)));
                let rounds = counters.take_while(|&counter| holds(counter.into(), bound.into(), 0) != 0);
                rounds.fold(lane, |hash, counter| hash.wrapping_mul(31).wrapping_add(counter))
            };
            for way in ways() {
                let (bytes, _) =
                    run(&kernel, SHAPE, [&[start.to_le_bytes(), bound.to_le_bytes()].concat(), &[0; 280]], way);
                assert_eq!(
                    words(&bytes),
                    (0..70).map(expected).collect::<Vec<_>>(),
                    "{test:?} {start} {bound} {step} {way:?}"
                );
            }
        }
    }
}
