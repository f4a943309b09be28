//! Operations across lanes, for whole subgroups and for partly active ones, against a plain model.

use lanescope_ir::op::{Shuffle, Space, Span};
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Op, Type};

use crate::{Random, Shape, program, run, ways, words};

/// What a lane gets, from the values of its subgroup. An inactive or empty lane has none.
fn model(op: Op, values: &[Option<u32>], own: usize, operand: u32) -> u32 {
    let float = |bits: u32| f32::from_bits(bits);
    let sum = |lanes: &[Option<u32>]| lanes.iter().flatten().copied().reduce(|a, b| (float(a) + float(b)).to_bits());
    let from =
        |source: Option<usize>| source.and_then(|source| values.get(source)).unwrap_or(&values[own]).unwrap_or(0);
    match op {
        Op::Shuffle(Shuffle::Xor) => from(Some(own ^ operand as usize)),
        Op::Shuffle(Shuffle::Up) => from(own.checked_sub(operand as usize)),
        Op::Shuffle(Shuffle::Down) => from(Some(own + operand as usize)),
        Op::Shuffle(_) => from(Some(operand as usize)),
        Op::Combine(_, Span::Inclusive) => sum(&values[..=own]).unwrap(),
        Op::Combine(_, Span::Exclusive) => sum(&values[..own]).unwrap_or(0),
        Op::Combine(_, Span::Cluster(size)) => {
            sum(values.chunks(size.into()).nth(own / usize::from(size)).unwrap()).unwrap()
        }
        Op::Ballot { word } => {
            let lanes = values.iter().skip(32 * usize::from(word)).take(32);
            lanes.rev().fold(0, |bits, value| bits << 1 | value.unwrap_or(0) & 1)
        }
        _ => values.iter().flatten().next().copied().unwrap(),
    }
}

#[test]
fn lanes_meet_as_the_model_says() {
    let mut random = Random(2);
    for _ in 0..1500 {
        let subgroup = 1 << random.below(8);
        let (groups, size) = random.pick(&[(64, 8), (32, 64), (2, 100), (2, 256), (1, 384)]);
        let (shape, cluster) = (Shape { groups, size, subgroup }, subgroup.min(1 << random.below(8)) as u8);
        let shuffle = Op::Shuffle(random.pick(&[Shuffle::Index, Shuffle::Xor, Shuffle::Up, Shuffle::Down]));
        let combine = Op::Combine(S::FAdd, random.pick(&[Span::Inclusive, Span::Exclusive, Span::Cluster(cluster)]));
        let ballot = Op::Ballot { word: random.below(subgroup.div_ceil(32)) as u8 };
        let op = random.pick(&[shuffle, shuffle, combine, combine, ballot, Op::First]);
        // The lanes with one of these bits in their number are inactive. Some of the value's bits join the operand.
        let (idle, spread, given) =
            (random.pick(&[0, 0, 2, 32, 128]), random.pick(&[0, 0, 7, 255]), random.below(subgroup + 2));
        let inputs: Vec<u32> = (0..groups * size).map(|_| (random.below(1 << 24) as f32 / 77.0).to_bits()).collect();
        let kernel = program(shape, |body| {
            let b = &body.b;
            let taken = || {
                let word = body.load(Space::Device, b.advance(body.source, body.global, 4), Type::I32);
                let value = match op {
                    Op::Shuffle(_) => b.emit(op, Type::I32, &[word, b.xor(b.and(word, spread), given)]),
                    Op::Combine(..) => b.emit(op, Type::F32, &[b.bitcast(word, Type::F32), b.float(Type::F32, 0.0)]),
                    Op::Ballot { .. } => b.emit(op, Type::I32, &[b.ne(b.and(word, 1), 0)]),
                    _ => b.emit(op, Type::I32, &[word]),
                };
                body.store(Space::Device, b.advance(body.result, body.global, 4), value);
                Vec::new()
            };
            b.choose(b.eq(b.and(body.local, idle), 0), taken, Vec::new);
        });
        let expected = |global: u32| {
            let (start, local) = (global - global % size, global % size);
            let value = |local: u32| (local < size && local & idle == 0).then(|| inputs[(start + local) as usize]);
            let values: Vec<_> = (0..subgroup).map(|lane| value(local - local % subgroup + lane)).collect();
            value(local).map_or(0, |word| model(op, &values, (local % subgroup) as usize, word & spread ^ given))
        };
        let (source, want): (Vec<_>, Vec<_>) =
            (inputs.iter().flat_map(|word| word.to_le_bytes()).collect(), (0..groups * size).map(expected).collect());
        for way in ways() {
            let (bytes, _) = run(&kernel, shape, [&source, &vec![0; source.len()]], way);
            assert!(words(&bytes) == want, "{op:?} {shape:?}, idle {idle}, operand {given} ^ {spread}, {way:?}");
        }
    }
}
