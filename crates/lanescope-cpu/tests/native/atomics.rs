//! Atomics that a thread may combine before they reach the buffer.

use lanescope_ir::op::{AtomicOp, Order, Space};
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Op, Type, Value};

use crate::{Body, Shape, program, run, ways, words};

const SHAPE: Shape = Shape { groups: 200, size: 100, subgroup: 32 };

fn update(body: &Body, op: S, index: Value, value: Value) -> Value {
    let atomic = Op::Atomic(AtomicOp::Update(op), Space::Device, Order::default());
    body.b.emit(atomic, Type::I32, &[body.b.advance(body.result, index, 4), value])
}

#[test]
fn no_update_is_lost_or_reordered_and_an_overrun_is_found() {
    // The second table has more words than a thread keeps. The last invocation lacks its own word.
    for size in [7, 19_000] {
        let kernel = program(SHAPE, |body| {
            let (b, own) = (&body.b, body.b.add(body.global, size));
            update(body, S::Add, b.binary(S::URem, body.global, size), body.local);
            for (op, value) in [(S::Add, 5), (S::UMin, 3), (S::Add, 1), (S::Add, 2), (S::Xor, 15)] {
                update(body, op, own, b.int(Type::I32, value));
            }
        });
        let mut want = vec![0; size as usize];
        (0..20_000).for_each(|id| want[(id % size) as usize] += id % 100);
        want.resize(size as usize + 19_999, (3 + 1 + 2) ^ 15);
        for way in ways() {
            let (bytes, findings) = run(&kernel, SHAPE, [&[], &vec![0; 4 * want.len()]], way);
            assert!(words(&bytes) == want, "{size} words, {way:?}");
            assert_eq!(findings.iter().map(|finding| finding.count).collect::<Vec<_>>(), [5]);
        }
    }
}

#[test]
fn a_kernel_that_looks_sees_its_updates() {
    for by_load in [false, true] {
        let kernel = program(SHAPE, |body| {
            let (b, other) = (&body.b, body.b.add(body.global, 20_000));
            update(body, S::Add, body.global, b.int(Type::I32, 7));
            let load = || body.load(Space::Device, b.advance(body.result, body.global, 4), Type::I32);
            let seen = if by_load { load() } else { update(body, S::Or, body.global, b.int(Type::I32, 0)) };
            update(body, S::Add, other, seen);
        });
        for way in ways() {
            assert!(words(&run(&kernel, SHAPE, [&[], &vec![0; 160_000]], way).0) == vec![7; 40_000], "{way:?}");
        }
    }
}
