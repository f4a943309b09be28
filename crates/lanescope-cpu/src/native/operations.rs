//! The scalar operations that take only a few instructions. They must give the bits that the IR defines, which the test
//! `native_code_computes_what_the_interpreter_does` checks for each of them.
//!
//! The others stay steps: they do so much with each lane that passing through the frame costs them little.

use lanescope_ir::Type;
use lanescope_ir::pointer::MAX_OFFSET;
use lanescope_ir::scalar::{ScalarOp as S, float_bits, float_value};

use super::bits::{leading_zeros, population, reversed};
use super::graph::{Graph, Kind, Node};
use super::lanes::{EVEN, Lanes};
#[allow(clippy::wildcard_imports, reason = "a table of constants, most of which are used here")]
use super::opcodes::*;

/// Gives one vector of each argument, by its position.
type Arguments<'a> = &'a dyn Fn(usize) -> Node;

/// `from` is the type of the last argument. Gives `None` for an operation that is not compiled.
pub(super) fn compute(g: &Graph, op: S, from: Type, to: Type, args: &[Lanes]) -> Option<Lanes> {
    let parts = |part: &dyn Fn(Arguments) -> Option<Node>| {
        let first = part(&|arg| g.part(args[arg], 0))?;
        if from.bits() < 64 {
            return Some(Lanes::Words(first));
        }
        let parts = [first, part(&|arg| g.part(args[arg], 1))?];
        Some(if to == Type::Bool { Lanes::Words(g.narrowed(parts, EVEN)) } else { Lanes::Quads(parts) })
    };
    match op {
        S::Bitcast => Some(args[0]),
        S::Advance => advanced(g, args),
        S::Select => Some(g.select(g.as_words(args[0]), args[1], args[2])),
        S::UConvert | S::SConvert => Some(resized(g, op, from, to, args[0])),
        S::FConvert | S::UToF | S::SToF | S::FToU | S::FToS => converted(g, op, from, to, args[0]),
        S::FNeg | S::FAbs | S::CopySign => parts(&|arg| Some(signed(g, op, from, arg))),
        S::Fma if from == Type::F16 => {
            Some(from_single(g, to, fused_halves(g, [0, 1, 2].map(|arg| as_single(g, from, args[arg])))))
        }
        _ if from == Type::F16 => {
            let single = float(g, op, Type::F32, &|arg| as_single(g, from, args[arg])).filter(|_| op != S::FMulAdd)?;
            Some(if to == Type::Bool { Lanes::Words(single) } else { from_single(g, to, single) })
        }
        _ if from.is_float() => parts(&|arg| float(g, op, from, arg)),
        _ if from.bits() == 64 => parts(&|arg| long(g, op, arg)),
        _ => parts(&|arg| integer(g, op, from, arg)),
    }
}

fn number(g: &Graph, ty: Type, bits: u64) -> Node {
    g.as_words(g.constant(ty, bits))
}

/// Clears what lies above a narrow number.
fn trimmed(g: &Graph, ty: Type, words: Node) -> Node {
    if ty.bits() < 32 { g.op(PAND, &[words, number(g, ty, ty.ones())]) } else { words }
}

/// Fills what lies above a narrow number with its sign.
fn extended(g: &Graph, ty: Type, words: Node) -> Node {
    let spare = 32u32.saturating_sub(ty.bits()) as u8;
    if spare == 0 { words } else { g.with(PSRAD, &[g.with(PSLLD, &[words], spare)], spare) }
}

fn shifted(g: &Graph, ty: Type, [by_constant, by_lane]: [Opcode; 2], value: Node, amount: Node) -> Node {
    let most = u64::from(ty.bits() - 1);
    match g.bits(amount) {
        Some(bits) => g.with(by_constant, &[value], (bits & most) as u8),
        None => g.op(by_lane, &[value, g.op(PAND, &[amount, number(g, ty, most)])]),
    }
}

fn logic(g: &Graph, op: S, arg: Arguments) -> Option<Node> {
    Some(match op {
        S::And => g.op(PAND, &[arg(0), arg(1)]),
        S::Or => g.op(POR, &[arg(0), arg(1)]),
        S::Xor if g.bits(arg(1)) == Some(u64::MAX) => g.not(arg(0)),
        S::Xor => g.op(PXOR, &[arg(0), arg(1)]),
        _ => return None,
    })
}

/// Booleans, and integers of up to 32 bits.
fn integer(g: &Graph, op: S, ty: Type, arg: Arguments) -> Option<Node> {
    let plain = |opcode| g.op(opcode, &[arg(0), arg(1)]);
    let signed = |index| extended(g, ty, arg(index));
    let at_most = |a, b| g.op(PCMPEQD, &[g.op(PMINUD, &[a, b]), a]);
    let untrimmed = match op {
        S::Eq => return Some(plain(PCMPEQD)),
        S::Ne => return Some(g.not(plain(PCMPEQD))),
        S::ULe => return Some(at_most(arg(0), arg(1))),
        S::ULt => return Some(g.not(at_most(arg(1), arg(0)))),
        S::SLt => return Some(g.op(PCMPGTD, &[signed(1), signed(0)])),
        S::SLe => return Some(g.not(g.op(PCMPGTD, &[signed(0), signed(1)]))),
        S::UMin => return Some(plain(PMINUD)),
        S::UMax => return Some(plain(PMAXUD)),
        S::LShr => return Some(shifted(g, ty, [PSRLD, PSRLV], arg(0), arg(1))),
        S::Add => plain(PADDD),
        S::Sub => plain(PSUBD),
        S::Mul => plain(PMULLD),
        S::MulAdd => g.op(PADDD, &[plain(PMULLD), arg(2)]),
        S::SMin => g.op(PMINSD, &[signed(0), signed(1)]),
        S::SMax => g.op(PMAXSD, &[signed(0), signed(1)]),
        S::Shl => shifted(g, ty, [PSLLD, PSLLV], arg(0), arg(1)),
        S::AShr => shifted(g, ty, [PSRAD, PSRAVD], signed(0), arg(1)),
        S::UMulHigh | S::SMulHigh if ty == Type::I32 => {
            let multiply = if op == S::UMulHigh { PMULUDQ } else { PMULDQ };
            let odd = g.op(multiply, &[0, 1].map(|index| high_words(g, arg(index))));
            g.with(PBLENDD, &[high_words(g, plain(multiply)), odd], 0b1010_1010)
        }
        S::PopCount if ty == Type::I32 => population(g, arg(0)),
        S::LeadingZeros if ty == Type::I32 => leading_zeros(g, arg(0)),
        S::TrailingZeros if ty == Type::I32 => {
            population(g, g.op(PANDN, &[arg(0), g.op(PSUBD, &[arg(0), g.words(1)])]))
        }
        S::BitReverse if ty == Type::I32 => reversed(g, arg(0)),
        _ => return logic(g, op, arg),
    };
    Some(trimmed(g, ty, untrimmed))
}

fn high_words(g: &Graph, quads: Node) -> Node {
    g.bits(quads).map_or_else(|| g.with(PSRLQ, &[quads], 32), |bits| g.quads(bits >> 32))
}

/// Four integers of 64 bits.
fn long(g: &Graph, op: S, arg: Arguments) -> Option<Node> {
    let plain = |opcode| g.op(opcode, &[arg(0), arg(1)]);
    let is_signed = matches!(op, S::SLt | S::SLe | S::SMin | S::SMax);
    let ordered = |index| if is_signed { arg(index) } else { g.op(PXOR, &[arg(index), g.quads(1 << 63)]) };
    let greater = |a, b| g.op(PCMPGTQ, &[ordered(a), ordered(b)]);
    let lowered = |value| shifted(g, Type::I64, [PSRLQ, PSRLV.wide()], value, arg(1));
    Some(match op {
        S::Add => plain(PADDQ),
        S::Sub => plain(PSUBQ),
        S::Mul => {
            let is_short = |x| g.data(x).kind == Kind::Op(PMOVZXDQ, 0) || g.bits(x).is_some_and(|bits| bits >> 32 == 0);
            let pairs = [(arg(0), arg(1)), (arg(1), arg(0))].into_iter().filter(|&(a, _)| !is_short(a));
            let crossed = pairs.map(|(a, b)| g.op(PMULUDQ, &[high_words(g, a), b])).reduce(|a, b| g.op(PADDQ, &[a, b]));
            crossed.map_or(plain(PMULUDQ), |crossed| g.op(PADDQ, &[plain(PMULUDQ), g.with(PSLLQ, &[crossed], 32)]))
        }
        S::Eq => plain(PCMPEQQ),
        S::Ne => g.not(plain(PCMPEQQ)),
        S::ULt | S::SLt => greater(1, 0),
        S::ULe | S::SLe => g.not(greater(0, 1)),
        S::UMin | S::SMin => g.choose(greater(0, 1), arg(1), arg(0)),
        S::UMax | S::SMax => g.choose(greater(0, 1), arg(0), arg(1)),
        S::Shl => shifted(g, Type::I64, [PSLLQ, PSLLV.wide()], arg(0), arg(1)),
        S::LShr => lowered(arg(0)),
        S::AShr => {
            let sign = g.op(PCMPGTQ, &[g.quads(0), arg(0)]);
            g.op(PXOR, &[lowered(g.op(PXOR, &[arg(0), sign])), sign])
        }
        _ => return logic(g, op, arg),
    })
}

/// Only for a constant scale at which no product overflows.
fn advanced(g: &Graph, args: &[Lanes]) -> Option<Lanes> {
    const MOST_SCALE: u64 = 1 << 20;
    g.bits(g.part(args[2], 0)).filter(|&scale| scale <= MOST_SCALE)?;
    let apply = |op, a, b| long(g, op, &|index| [a, b][index]);
    let bounded = |x, most: i64| apply(S::SMax, apply(S::SMin, x, g.quads(most as u64))?, g.quads(-most as u64));
    let part = |part| {
        let (pointer, scale) = (g.part(args[0], part), g.part(args[2], part));
        let distance = match args[1] {
            Lanes::Quads(index) => apply(S::Mul, bounded(index[part], 4 * MAX_OFFSET)?, scale)?,
            index => g.op(PMULDQ, &[g.part(g.widened(PMOVSXDQ, g.as_words(index)), part), scale]),
        };
        let start = g.op(
            PAND,
            &[g.op(PADDQ, &[pointer, g.quads(MAX_OFFSET as u64 + 1)]), g.quads(!(2 * MAX_OFFSET as u64 + 1))],
        );
        let moved = g.op(PADDQ, &[g.op(PSUBQ, &[pointer, start]), distance]);
        Some(g.op(PADDQ, &[start, bounded(moved, MAX_OFFSET)?]))
    };
    Some(Lanes::Quads([part(0)?, part(1)?]))
}

fn signed(g: &Graph, op: S, ty: Type, arg: Arguments) -> Node {
    let sign = number(g, ty, ty.sign_bit());
    let magnitude = || g.op(PANDN, &[sign, arg(0)]);
    match op {
        S::FNeg => g.op(PXOR, &[arg(0), sign]),
        S::FAbs => magnitude(),
        _ => g.op(POR, &[magnitude(), g.op(PAND, &[arg(1), sign])]),
    }
}

/// Floats of 32 or 64 bits.
fn float(g: &Graph, op: S, ty: Type, arg: Arguments) -> Option<Node> {
    const NO_EXCEPTION: u8 = 8;
    let sized = |opcode: Opcode| if ty == Type::F64 { opcode.double() } else { opcode };
    let plain = |opcode| g.op(sized(opcode), &[arg(0), arg(1)]);
    let compared = |how| g.with(sized(CMPPS), &[arg(0), arg(1)], how);
    let rounded = |mode| g.with(if ty == Type::F64 { ROUNDPD } else { ROUNDPS }, &[arg(0)], NO_EXCEPTION | mode);
    let root = || g.op(sized(SQRTPS), &[arg(0)]);
    Some(match op {
        S::FAdd => plain(ADDPS),
        S::FSub => plain(SUBPS),
        S::FMul => plain(MULPS),
        S::FDiv => plain(DIVPS),
        S::FMulAdd => g.op(sized(ADDPS), &[plain(MULPS), arg(2)]),
        S::Fma => g.op(if ty == Type::F64 { FMADD231.wide() } else { FMADD231 }, &[arg(0), arg(1), arg(2)]),
        S::Sqrt => root(),
        S::InverseSqrt => g.op(sized(DIVPS), &[number(g, ty, float_bits(ty, 1.0)), root()]),
        S::RoundEven => rounded(0),
        S::Floor => rounded(1),
        S::Ceil => rounded(2),
        S::Trunc => rounded(3),
        S::FEq => compared(EQUAL),
        S::FNe => compared(NOT_EQUAL),
        S::FLt => compared(LESS),
        S::FLe => compared(LESS_OR_EQUAL),
        // The instruction gives its second argument if the two are equal, or if either is a NaN.
        S::FMin | S::FMax => {
            let opcode = if op == S::FMin { MINPS } else { MAXPS };
            if g.bits(arg(1)).is_some_and(|bits| float_value(ty, bits).abs() > 0.0) {
                return Some(plain(opcode));
            }
            let is_nan = g.with(sized(CMPPS), &[arg(0), arg(0)], UNORDERED);
            g.choose(is_nan, arg(1), g.op(sized(opcode), &[arg(1), arg(0)]))
        }
        _ => return None,
    })
}

/// The product is exact. Rounding the sum twice could turn a near tie into a tie, so this first rounding truncates, and sets
/// the last bit if it lost any.
fn fused_halves(g: &Graph, [a, b, c]: [Node; 3]) -> Node {
    let (product, minus) = (g.op(MULPS, &[a, b]), |x, y| g.op(SUBPS, &[x, y]));
    let sum = g.op(ADDPS, &[product, c]);
    let taken = minus(sum, product);
    let lost = g.op(ADDPS, &[minus(product, minus(sum, taken)), minus(c, taken)]);
    // The sum times what it lost cannot underflow, and is negative if the sum was rounded away from zero.
    let (excess, zero) = (g.op(MULPS, &[sum, lost]), g.words(0));
    let is_inexact = g.with(CMPPS, &[excess, zero], DIFFERENT);
    g.op(POR, &[g.op(PADDD, &[sum, g.with(CMPPS, &[excess, zero], LESS)]), g.with(PSRLD, &[is_inexact], 31)])
}

fn resized(g: &Graph, op: S, from: Type, to: Type, value: Lanes) -> Lanes {
    let words = match value {
        Lanes::Quads(_) if to.bits() == 64 => return value,
        Lanes::Quads(parts) => g.narrowed(parts, EVEN),
        _ if from == Type::Bool => g.with(PSRLD, &[g.as_words(value)], 31),
        _ if op == S::SConvert => extended(g, from, g.as_words(value)),
        _ => g.as_words(value),
    };
    match op {
        _ if to.bits() == 64 => g.widened(if op == S::SConvert { PMOVSXDQ } else { PMOVZXDQ }, words),
        S::UConvert if from.bits() <= to.bits() => Lanes::Words(words),
        _ => Lanes::Words(trimmed(g, to, words)),
    }
}

fn as_single(g: &Graph, ty: Type, value: Lanes) -> Node {
    let Type::F16 = ty else { return g.as_words(value) };
    let halves = g.as_halves(value);
    let known = g.bits(halves).map(|bits| float_bits(Type::F32, float_value(ty, bits)));
    known.map_or_else(|| g.op(CVTPH2PS, &[halves]), |bits| g.words(bits as u32))
}

fn from_single(g: &Graph, ty: Type, single: Node) -> Lanes {
    match ty {
        Type::F16 => Lanes::Halves(g.op(CVTPS2PH, &[single])),
        Type::F64 => g.widened(CVTPS2PD, single),
        _ => Lanes::Words(single),
    }
}

fn converted(g: &Graph, op: S, from: Type, to: Type, value: Lanes) -> Option<Lanes> {
    if let Lanes::Quads(parts) = value {
        let is_compiled = op == S::FConvert && to == Type::F32;
        return is_compiled.then(|| Lanes::Words(g.with(INSERTF128, &parts.map(|part| g.op(CVTPD2PS, &[part])), 1)));
    }
    let words = match op {
        S::FConvert => return Some(from_single(g, to, as_single(g, from, value))),
        S::FToU | S::FToS if to == Type::I64 => return None,
        S::FToU | S::FToS => return Some(Lanes::Words(saturated(g, op, to, as_single(g, from, value)))),
        S::SToF => extended(g, from, g.as_words(value)),
        _ => g.as_words(value),
    };
    let fits_signed = op == S::SToF || from.bits() < 32 || lacks_top_bit(g, words);
    if to == Type::F64 {
        return fits_signed.then(|| g.widened(CVTDQ2PD, words));
    }
    if fits_signed {
        return Some(from_single(g, to, g.op(CVTDQ2PS, &[words])));
    }
    // Both halves convert exactly, so only their sum is rounded.
    let [high, low] = [g.with(PSRLD, &[words], 16), trimmed(g, Type::I16, words)].map(|half| g.op(CVTDQ2PS, &[half]));
    Some(from_single(g, to, g.op(FMADD231, &[high, g.words(65536f32.to_bits()), low])))
}

fn lacks_top_bit(g: &Graph, words: Node) -> bool {
    let data = g.data(words);
    match data.kind {
        Kind::Op(PSRLD, amount) => amount > 0,
        Kind::Op(PAND, _) => g.bits(data.args[1]).is_some_and(|mask| mask & 1 << 31 == 0),
        kind => matches!(kind, Kind::Op(PMOVZXBD | PMOVZXWD, _)),
    }
}

/// The instruction gives `i32::MIN` for whatever does not fit.
fn saturated(g: &Graph, op: S, to: Type, x: Node) -> Node {
    let constant = |value: f64| g.words((value as f32).to_bits());
    let reaches = |limit: f64| g.with(CMPPS, &[constant(limit), x], LESS_OR_EQUAL);
    let truncated = |x| g.op(CVTTPS2DQ, &[x]);
    let (half, range) = (to.sign_bit() as f64, to.ones() as f64 + 1.0);
    let (low, high) = if op == S::FToU { (0.0, range - 1.0) } else { (-half, half - 1.0) };
    // This also turns a NaN into the lowest number.
    let raised = || g.op(MAXPS, &[x, constant(low)]);
    let whole = match op {
        _ if to != Type::I32 => trimmed(g, to, truncated(g.op(MINPS, &[raised(), constant(high)]))),
        S::FToS => g.op(PXOR, &[truncated(x), reaches(half)]),
        _ => {
            let (small, excess) = (truncated(raised()), truncated(g.op(SUBPS, &[x, constant(half)])));
            g.op(POR, &[g.op(POR, &[small, reaches(range)]), g.op(PAND, &[excess, g.with(PSRAD, &[small], 31)])])
        }
    };
    if op == S::FToU { whole } else { g.op(PANDN, &[g.with(CMPPS, &[x, x], UNORDERED), whole]) }
}
