//! Each scalar operation at each type, against its definition.

use lanescope_ir::op::Space;
use lanescope_ir::scalar::{ScalarOp as S, float_bits, float_value, on_bits};
use lanescope_ir::{Op, Type, pointer};

use crate::{Body, Random, Shape, program, run, ways};

#[rustfmt::skip]
const OPERATIONS: [S; 55] = [
    S::Add, S::Sub, S::Mul, S::UDiv, S::SDiv, S::URem, S::SRem, S::UMulHigh, S::SMulHigh, S::UMin, S::UMax, S::SMin, S::SMax,
    S::And, S::Or, S::Xor, S::Shl, S::LShr, S::AShr, S::PopCount, S::LeadingZeros, S::TrailingZeros, S::BitReverse,
    S::Eq, S::Ne, S::ULt, S::ULe, S::SLt, S::SLe, S::FEq, S::FNe, S::FLt, S::FLe, S::FAdd, S::FSub, S::FMul, S::FDiv, S::FNeg,
    S::FAbs, S::CopySign, S::FMin, S::FMax, S::Fma, S::FMulAdd, S::MulAdd, S::Sqrt, S::InverseSqrt, S::Floor, S::Ceil, S::Trunc,
    S::RoundEven, S::Exp, S::Pow, S::Select, S::Advance,
];
const CONVERSIONS: [S; 8] = [S::UConvert, S::SConvert, S::FConvert, S::UToF, S::SToF, S::FToU, S::FToS, S::Bitcast];
const TYPES: [Type; 8] = [Type::Bool, Type::I8, Type::I16, Type::I32, Type::I64, Type::F16, Type::F32, Type::F64];

/// The last vector of each batch is partly filled.
const SHAPE: Shape = Shape { groups: 5, size: 251, subgroup: 32 };
const LANES: usize = 5 * 251;

fn signatures() -> Vec<(S, Vec<Type>, Type)> {
    let mut all = Vec::new();
    for (op, ty) in OPERATIONS.into_iter().flat_map(|op| TYPES.map(|ty| (op, ty))) {
        all.extend([
            (op, vec![ty], ty),
            (op, vec![ty; 2], if op.is_comparison() { Type::Bool } else { ty }),
            (op, vec![if op == S::Select { Type::Bool } else { ty }, ty, ty], ty),
            (op, vec![Type::Ptr, ty, Type::I64], Type::Ptr),
        ]);
    }
    for (op, from) in CONVERSIONS.into_iter().flat_map(|op| TYPES.map(|ty| (op, ty))) {
        let is_apt = |&to: &Type| match op {
            S::Bitcast => true,
            _ => {
                from.is_float() == matches!(op, S::FConvert | S::FToU | S::FToS)
                    && to.is_float() == matches!(op, S::FConvert | S::UToF | S::SToF)
            }
        };
        all.extend(TYPES.into_iter().filter(is_apt).map(|to| (op, vec![from], to)));
    }
    all.retain(|(op, args, result)| on_bits(*op, args, *result).is_some());
    all
}

/// Half of them lie at the edges of some type.
fn operand(random: &mut Random, ty: Type) -> u64 {
    let power = random.pick(&[0, 1, 7, 8, 15, 16, 23, 24, 31, 32, 39, 63]);
    let bits = match random.below(4) {
        0 => random.next(),
        1 if ty.is_float() => float_bits(ty, f64::from(random.below(2000)) / 4.0 - 250.0),
        1 => random.next() >> random.below(64),
        _ if ty.is_float() => {
            let edge = random.pick(&[
                0.0,
                0.5,
                f64::INFINITY,
                f64::NAN,
                2f64.powi(power),
                2f64.powi(power),
                2f64.powi(-power),
            ]);
            float_bits(ty, edge).wrapping_add(random.pick(&[0, 0, 1, u64::MAX])) ^ random.pick(&[0, ty.sign_bit()])
        }
        _ => (1u64 << power).wrapping_add(random.pick(&[0, 1, u64::MAX])) ^ random.pick(&[0, u64::MAX]),
    };
    if ty == Type::Ptr { pointer::new(3, pointer::offset(bits).max(-pointer::MAX_OFFSET)) } else { bits & ty.ones() }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Varying,
    Uniform,
    Constant,
}

/// The source has three rows of 64-bit operands.
fn build(body: &Body, (op, args, result): &(S, Vec<Type>, Type), forms: [Form; 3], operands: &[u64]) {
    let b = &body.b;
    let arg = |(row, &ty): (usize, &Type)| {
        let start = b.offset(body.source, (row * LANES * 8) as u64);
        let pointer = match forms[row] {
            Form::Varying => b.advance(start, body.global, 8),
            Form::Uniform => start,
            Form::Constant => return b.int(ty, operands[row * LANES]),
        };
        if ty == Type::Bool {
            b.ne(body.load(Space::Device, pointer, Type::I8), 0)
        } else {
            body.load(Space::Device, pointer, ty)
        }
    };
    let args: Vec<_> = args.iter().enumerate().map(arg).collect();
    let value = b.emit(Op::Scalar(*op), *result, &args);
    let value = if *result == Type::Bool { b.resize(value, Type::I8) } else { value };
    body.store(Space::Device, b.advance(body.result, body.global, 8), value);
}

#[test]
fn native_code_computes_what_the_interpreter_does() {
    use Form::{Constant, Uniform, Varying};
    let (mut random, signatures) = (Random(1), signatures());
    assert!(signatures.len() > 300);
    for signature @ (op, args, result) in &signatures {
        let mut all_forms = vec![[Varying; 3]];
        if args.len() > 1 {
            all_forms.extend([
                [Varying, Uniform, Constant],
                [Uniform, Varying, Uniform],
                [Constant, Varying, Constant],
            ]);
            all_forms.extend([[Varying, Constant, Varying]; 3]);
            all_forms.extend([[Varying, Varying, Constant]; 4].into_iter().filter(|_| args.len() == 3));
        }
        for forms in all_forms {
            let mut operands: Vec<_> =
                args.iter().flat_map(|&ty| [ty; LANES]).map(|ty| operand(&mut random, ty)).collect();
            operands.resize(3 * LANES, 0);
            let kernel = program(SHAPE, |body| build(body, signature, forms, &operands));
            let source: Vec<u8> = operands.iter().flat_map(|bits| bits.to_le_bytes()).collect();
            for way in ways() {
                let (bytes, findings) = run(&kernel, SHAPE, [&source, &[0; 8 * LANES]], way);
                assert_eq!(findings, []);
                for (lane, &got) in bytes.as_chunks().0.iter().enumerate() {
                    let [a, b, c] =
                        [0, 1, 2].map(|row| operands[row * LANES + if forms[row] == Varying { lane } else { 0 }]);
                    let (got, want) = (u64::from_le_bytes(got), on_bits(*op, args, *result).unwrap()(a, b, c));
                    let are_nan =
                        result.is_float() && [got, want].iter().all(|&bits| float_value(*result, bits).is_nan());
                    assert!(
                        got == want || are_nan,
                        "{signature:?} {forms:?} {way:?} of {a:#x} {b:#x} {c:#x}: {got:#x}, not {want:#x}"
                    );
                }
            }
        }
    }
}
