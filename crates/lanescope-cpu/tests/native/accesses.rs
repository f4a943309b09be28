//! Random kernels of loads, stores and arithmetic, which race and overrun freely. Native code must change nothing.

use lanescope_cpu::{Native, VectorPath};
use lanescope_ir::op::Space;
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Type, Value};

use crate::{Body, Random, Shape, program, run, ways};

const WIDTHS: [Type; 7] = [Type::I8, Type::I16, Type::I32, Type::I32, Type::I32, Type::I32, Type::I64];

struct Generator<'a> {
    body: &'a Body,
    random: &'a mut Random,
    values: Vec<Value>,
    may_overrun: bool,
}

impl Generator<'_> {
    fn value(&mut self, ty: Type) -> Value {
        let value = self.random.pick(&self.values);
        self.body.b.convert(self.random.pick(&[S::UConvert, S::SConvert]), value, ty)
    }

    fn index(&mut self, space: Space) -> Value {
        let (b, any) = (&self.body.b, self.value(Type::I32));
        let own = if space == Space::Shared { b.and(self.body.local, 31) } else { self.body.global };
        let index = match self.random.below(if self.may_overrun { 9 } else { 7 }) {
            0 | 1 => own,
            2 => b.lshr(own, self.random.pick(&[1, 3, 4])),
            3 => b.and(any, 31),
            4 => b.mul(b.and(own, 7), 4),
            5 => b.binary(S::UMin, own, 21),
            6 => b.int(Type::I32, 5),
            7 => b.sub(own, 9),
            _ => b.select(b.eq(own, 29), any, own),
        };
        let bias = b.and(self.body.load(Space::Device, self.body.source, Type::I32), 3);
        match self.random.below(6) {
            0 => b.add(index, bias),
            1 => b.resize(b.add(index, 2), Type::I64),
            2 => b.add(b.convert(S::SConvert, index, Type::I64), b.resize(bias, Type::I64)),
            _ => index,
        }
    }

    /// Accesses some neighbouring numbers of one element.
    fn access(&mut self, is_store: bool) {
        let Body { b, source, result, shared, .. } = self.body;
        let (base, space) =
            self.random.pick(&[(*source, Space::Device), (*result, Space::Device), (*shared, Space::Shared)]);
        let (base, ty) = (if is_store && base == *source { *result } else { base }, self.random.pick(&WIDTHS));
        let (count, bytes) = (self.random.pick(&[1, 1, 2, 3, 4]), u64::from(ty.bytes()));
        let element = b.advance(base, self.index(space), bytes * self.random.pick(&[1, count, count, count + 1]));
        for number in 0..count {
            let pointer = b.offset(element, number * bytes);
            if is_store {
                self.body.store(space, pointer, self.value(ty));
            } else {
                self.values.push(self.body.load(space, pointer, ty));
            }
        }
    }

    fn statements(&mut self, count: u32, depth: u32) {
        let b = &self.body.b;
        for _ in 0..count {
            let ty = self.random.pick(&WIDTHS);
            let (x, y, z) = (self.value(ty), self.value(ty), self.value(ty));
            match self.random.below(16) {
                0..3 => self.access(false),
                3 => self.access(true),
                4 if depth > 0 => self.branch(depth - 1),
                5 => self.values.push(b.select(b.slt(x, y), z, x)),
                6 => {
                    let [x, y, z] = [x, y, z].map(|value| b.convert(S::SToF, b.resize(value, Type::I16), Type::F32));
                    self.values.push(b.convert(S::FToS, b.scalar(S::Fma, &[x, y, z]), Type::I32));
                }
                7 => {
                    let bits = b.bitcast(b.bitcast(self.value(Type::I32), Type::F32), Type::I32);
                    self.values.push(bits);
                }
                _ => self.values.push(b.binary(
                    self.random.pick(&[S::Add, S::Sub, S::Mul, S::Xor, S::LShr, S::UDiv]),
                    x,
                    y,
                )),
            }
        }
    }

    fn branch(&mut self, depth: u32) {
        let (b, known, any) = (&self.body.b, self.values.len(), self.value(Type::I32));
        let condition = b.ult(self.random.pick(&[b.and(any, 127), self.body.local]), self.random.below(128));
        let kept = [self.value(Type::I32), self.value(Type::I64), self.value(Type::I16)];
        let taken = || {
            self.statements(12, depth);
            let results = kept.map(|value| self.value(b.ty(value)));
            self.values.truncate(known);
            results.into()
        };
        let results = b.choose(condition, taken, || kept.into());
        self.values.extend(results);
    }
}

#[test]
fn native_code_leaves_the_same_bytes_and_findings() {
    let mut faulty = 0;
    for seed in 0..std::env::var("PROPTEST_CASES").map_or(400, |cases| cases.parse().unwrap()) {
        let mut random = Random(seed);
        let (groups, size) = random.pick(&[(64, 3), (48, 16), (35, 40), (3, 100), (2, 256), (1, 300)]);
        let shape = Shape { groups, size, subgroup: 32 };
        let kernel = program(shape, |body| {
            let (may_overrun, length) = (seed % 3 == 0, random.pick(&[6, 30, 120]));
            let mut generator = Generator { body, random: &mut random, values: vec![body.global], may_overrun };
            generator.statements(length, 2);
            // Every value is needed to the end, so that registers run out.
            let b = &body.b;
            let sum = generator
                .values
                .iter()
                .fold(body.local, |sum, &value| b.add(b.mul(sum, 3), b.resize(value, Type::I32)));
            body.store(Space::Device, b.advance(b.offset(body.result, 1 << 15), body.global, 4), sum);
        });
        let [source, result] = [60_000, 60_000].map(|size| random.bytes(size));
        let want = run(&kernel, shape, [&source, &result], (VectorPath::Portable, Native::Always));
        faulty += usize::from(!want.1.is_empty());
        for path in VectorPath::available() {
            let got = run(&kernel, shape, [&source, &result], (path, Native::Always));
            assert_eq!(got.1, want.1, "seed {seed} on {path:?}");
            assert!(got.0 == want.0, "seed {seed} on {path:?}:\n{kernel}");
        }
    }
    assert!(faulty > 0, "some kernel must come to the interpreter's help");
}

#[test]
fn a_private_array_of_any_width_keeps_each_lanes_own_numbers() {
    const LENGTH: u32 = 12;
    let shape = Shape { groups: 1, size: 70, subgroup: 32 };
    for (ty, shift) in
        [Type::I8, Type::I16, Type::I32, Type::I64].into_iter().flat_map(|ty| [0, 4, 31].map(|shift| (ty, shift)))
    {
        // The place is a lane's own, that of its chunk, or the same for all.
        let place = |lane: u32, turn: u32| ((lane >> shift) + turn * 5) % LENGTH;
        let number = |lane: u32, turn: u32| u64::from(lane * 16 + turn).wrapping_mul(0x9e37_79b9_7f4a_7c15) & ty.ones();
        let kernel = program(shape, |body| {
            let (b, bytes) = (&body.b, u64::from(ty.bytes()));
            let array = body.private(u64::from(LENGTH) * bytes);
            let own =
                if shift == 31 { body.load(Space::Device, body.source, Type::I32) } else { b.lshr(body.local, shift) };
            let element = |turn: u32| b.advance(array, b.binary(S::URem, b.add(own, turn * 5), LENGTH), bytes);
            for turn in 0..16 {
                let value = b.mul(b.resize(b.add(b.mul(body.local, 16), turn), Type::I64), 0x9e37_79b9_7f4a_7c15u64);
                let store = || {
                    body.store(Space::Private, element(turn), b.resize(value, ty));
                    Vec::new()
                };
                b.choose(b.ne(b.and(body.local, 31), turn), store, Vec::new);
            }
            for turn in 0..LENGTH {
                let value = b.resize(body.load(Space::Private, element(turn), ty), Type::I64);
                body.store(Space::Device, b.advance(body.result, b.add(b.mul(body.local, LENGTH), turn), 8), value);
            }
        });
        let expected = |(lane, turn): (u32, u32)| {
            let last = (0..16).rfind(|&stored| lane % 32 != stored && place(lane, stored) == place(lane, turn));
            last.map_or(0, |stored| number(lane, stored)).to_le_bytes()
        };
        let want: Vec<u8> =
            (0..70).flat_map(|lane| (0..LENGTH).map(move |turn| (lane, turn))).flat_map(expected).collect();
        for way in ways() {
            assert!(
                run(&kernel, shape, [&[0; 4], &vec![0; want.len()]], way).0 == want,
                "{ty}, shift {shift}, {way:?}"
            );
        }
    }
}
