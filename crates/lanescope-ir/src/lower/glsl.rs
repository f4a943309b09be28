//! The `GLSL.std.450` instructions, and AMD's additions to them.

use lanescope_spirv::spec::GlslStd450Op as G;

use super::convert::{Sign, repack, saturate};
use super::geometry::{self, clamp, difference, dot, length};
use super::index::Inst;
use super::{Lowerer, Result};
use crate::builder::Builder;
use crate::scalar::{Library as L, ScalarOp as S};
use crate::{Error, Type, Value};

/// The instructions that are one operation on all their operands.
#[rustfmt::skip]
fn direct(op: G) -> Option<S> {
    Some(match op {
        // GLSL lets `round` break ties either way, and GPUs break them to even.
        G::Round | G::RoundEven => S::RoundEven,
        G::Trunc => S::Trunc, G::Floor => S::Floor, G::Ceil => S::Ceil, G::FAbs => S::FAbs,
        G::Sin => S::Sin, G::Cos => S::Cos, G::Tanh => S::Tanh, G::Pow => S::Pow, G::Fma => S::Fma,
        G::Exp => S::Exp, G::Exp2 => S::Exp2, G::Log => S::Log, G::Log2 => S::Log2,
        G::Sqrt => S::Sqrt, G::InverseSqrt => S::InverseSqrt,
        G::FMin | G::NMin => S::FMin, G::FMax | G::NMax => S::FMax,
        G::UMin => S::UMin, G::UMax => S::UMax, G::SMin => S::SMin, G::SMax => S::SMax,
        _ => S::Library(match op {
            G::Tan => L::Tan, G::Asin => L::Asin, G::Acos => L::Acos, G::Atan => L::Atan, G::Atan2 => L::Atan2,
            G::Sinh => L::Sinh, G::Cosh => L::Cosh, G::Asinh => L::Asinh, G::Acosh => L::Acosh, G::Atanh => L::Atanh,
            _ => return None,
        }),
    })
}

impl Lowerer<'_> {
    pub(super) fn glsl(&mut self, inst: &Inst, number: u32) -> Result<()> {
        let op = G::from_u32(number).ok_or_else(|| Error::unsupported(format!("GLSL.std.450 instruction {number}")))?;
        if let Some(op) = direct(op) {
            return self.apply(inst, op);
        }
        let highest_bit =
            |b: &Builder, x| b.sub(b.like(x, b.ty(x).bits().saturating_sub(1)), b.unary(S::LeadingZeros, x));
        match op {
            G::SAbs => self.map(inst, |b, [x]| b.binary(S::SMax, x, b.negate(x))),
            G::SSign => self.map(inst, |b, [x]| b.binary(S::SMin, b.binary(S::SMax, x, -1), 1)),
            G::FSign => self.map(inst, geometry::sign),
            G::Fract => self.map(inst, |b, [x]| b.fsub(x, b.unary(S::Floor, x))),
            G::Radians => self.map(inst, geometry::radians),
            G::Degrees => self.map(inst, geometry::degrees),
            G::FClamp | G::NClamp => self.map(inst, clamp(S::FMax, S::FMin)),
            G::UClamp => self.map(inst, clamp(S::UMax, S::UMin)),
            G::SClamp => self.map(inst, clamp(S::SMax, S::SMin)),
            G::FMix => self.map(inst, |b, [x, y, a]| b.fadd(b.fmul(x, b.fsub(b.like(a, 1.0), a)), b.fmul(y, a))),
            G::Step => self.map(inst, geometry::step),
            G::SmoothStep => self.map(inst, geometry::smooth_step),
            G::Modf => self.result_and_output(inst, geometry::modf),
            G::Frexp => self.result_and_output(inst, geometry::frexp),
            G::ModfStruct => self.two_results(inst, geometry::modf),
            G::FrexpStruct => {
                let exponent = self.shapes.types(self.shapes.of(inst.ty)?)?.pop().unwrap_or(Type::I32);
                self.two_results(inst, |b, x| {
                    let (mantissa, power) = geometry::frexp(b, x);
                    (mantissa, b.convert(S::SConvert, power, exponent))
                })
            }
            G::Ldexp => self.map(inst, |b, [x, n]| {
                b.binary(S::Library(L::Ldexp), x, saturate(b, n, Sign::Signed, Type::I32, Sign::Signed))
            }),
            G::FindILsb => self.map(inst, |b, [x]| b.select(b.ne(x, 0), b.unary(S::TrailingZeros, x), -1)),
            G::FindUMsb => self.map(inst, |b, [x]| highest_bit(b, x)),
            G::FindSMsb => self.map(inst, |b, [x]| highest_bit(b, b.select(b.slt(x, 0), b.not(x), x))),
            G::Determinant | G::MatrixInverse => {
                let matrix = self.columns(inst, 0)?;
                if matrix.len() < 2 || matrix.len() != matrix[0].len() {
                    return Err(inst.invalid("needs a square matrix"));
                }
                let result = match op {
                    G::Determinant => vec![geometry::determinant(&self.b, &matrix)],
                    _ => geometry::inverse(&self.b, &matrix),
                };
                self.define(inst, result)
            }
            G::Cross => self.cross(inst),
            G::Length | G::Distance | G::Normalize | G::FaceForward | G::Reflect | G::Refract => {
                let result = self.glsl_geometry(inst, op)?;
                self.define(inst, result)
            }
            _ => self.glsl_packing(inst, op),
        }
    }

    /// The instructions count from 1: minimum, maximum and median, each of floats, unsigned and signed integers.
    pub(super) fn trinary(&mut self, inst: &Inst, number: u32) -> Result<()> {
        let (min, max) = [(S::SMin, S::SMax), (S::FMin, S::FMax), (S::UMin, S::UMax)][number as usize % 3];
        self.map(inst, |b, [x, y, z]| match number {
            ..=3 => b.binary(min, b.binary(min, x, y), z),
            4..=6 => b.binary(max, b.binary(max, x, y), z),
            _ => clamp(max, min)(b, [z, b.binary(min, x, y), b.binary(max, x, y)]),
        })
    }

    /// Applies one operation to all of an instruction's operands.
    pub(super) fn apply(&mut self, inst: &Inst, op: S) -> Result<()> {
        match inst.words.len() {
            1 => self.map(inst, |b, args: [Value; 1]| b.scalar(op, &args)),
            2 => self.map(inst, |b, args: [Value; 2]| b.scalar(op, &args)),
            _ => self.map(inst, |b, args: [Value; 3]| b.scalar(op, &args)),
        }
    }

    /// Defines the result as a formula's first value, and stores its second through the operand after the inputs.
    pub(super) fn result_and_output<const N: usize>(
        &mut self,
        inst: &Inst,
        formula: impl Fn(&Builder, [Value; N]) -> (Value, Value),
    ) -> Result<()> {
        let ((results, outputs), target) = (self.map_pairs(inst, formula)?, self.pointer(inst, N)?);
        let declared = target.pointee.and_then(|shape| self.shapes.component(shape).ok()).filter(|ty| ty.is_int());
        for (index, output) in (0u64..).zip(outputs) {
            let output = declared.map_or(output, |ty| self.b.convert(S::SConvert, output, ty));
            self.store_scalar(
                self.b.offset(target.address, index * u64::from(self.b.ty(output).bytes())),
                output,
                target.access,
            );
        }
        self.define(inst, results)
    }

    fn glsl_geometry(&mut self, inst: &Inst, op: G) -> Result<Vec<Value>> {
        if matches!(op, G::Length | G::Normalize) {
            let [x] = self.vectors(inst)?;
            let size = length(&self.b, &x);
            return Ok(if op == G::Length { vec![size] } else { x.iter().map(|&x| self.b.fdiv(x, size)).collect() });
        }
        if op == G::FaceForward {
            let ([normal, incident, reference], b) = (self.vectors(inst)?, &self.b);
            let faces = b.flt(dot(b, &reference, &incident), 0.0);
            return Ok(normal.iter().map(|&n| b.select(faces, n, b.unary(S::FNeg, n))).collect());
        }
        let [incident, normal] = self.vectors(inst)?;
        let ratio = if op == G::Refract { Some(self.scalar(inst, 2)?) } else { None };
        let b = &self.b;
        if op == G::Distance {
            return Ok(vec![length(b, &difference(b, &incident, &normal))]);
        }
        let (pairs, cosine) = (incident.iter().zip(normal.iter()), dot(b, &normal, &incident));
        let Some(ratio) = ratio.map(|ratio| b.convert(S::FConvert, ratio, b.ty(cosine))) else {
            return Ok(pairs.map(|(&i, &n)| b.fsub(i, b.fmul(b.fmul(cosine, 2.0), n))).collect());
        };
        let one = b.like(cosine, 1.0);
        let k = b.fsub(one, b.fmul(b.fmul(ratio, ratio), b.fsub(one, b.fmul(cosine, cosine))));
        let along_normal = b.fadd(b.fmul(ratio, cosine), b.unary(S::Sqrt, k));
        Ok(pairs
            .map(|(&i, &n)| b.select(b.flt(k, 0.0), b.like(i, 0.0), b.fsub(b.fmul(ratio, i), b.fmul(along_normal, n))))
            .collect())
    }

    fn glsl_packing(&mut self, inst: &Inst, op: G) -> Result<()> {
        // The type of one field, and for normalized integers the lowest value.
        let (field, low) = match op {
            G::PackSnorm4x8 | G::UnpackSnorm4x8 => (Type::I8, -1.0),
            G::PackUnorm4x8 | G::UnpackUnorm4x8 => (Type::I8, 0.0),
            G::PackSnorm2x16 | G::UnpackSnorm2x16 => (Type::I16, -1.0),
            G::PackUnorm2x16 | G::UnpackUnorm2x16 => (Type::I16, 0.0),
            G::PackHalf2x16 | G::UnpackHalf2x16 => (Type::F16, 0.0),
            G::PackDouble2x32 | G::UnpackDouble2x32 => (Type::I32, 0.0),
            _ => return Err(Error::unsupported(format!("GLSL.std.450 {op:?}"))),
        };
        let ((source, to), b) = ((self.scalars(inst, 0)?, self.result_component(inst)?), &self.b);
        let (scale, to_int, to_float) =
            if low < 0.0 { (field.ones() >> 1, S::FToS, S::SToF) } else { (field.ones(), S::FToU, S::UToF) };
        let encode = |x| match field {
            Type::I32 => x,
            Type::F16 => b.convert(S::FConvert, x, field),
            _ => b.convert(to_int, b.unary(S::RoundEven, b.fmul(b.fmin(b.fmax(x, low), 1.0), scale as f64)), field),
        };
        let decode = |x| match field {
            Type::I32 => x,
            Type::F16 => b.convert(S::FConvert, x, to),
            _ => b.fmax(b.fdiv(b.convert(to_float, x, to), scale as f64), low),
        };
        let result = match source[..] {
            [_] => repack(b, &source, field).map(|fields| fields.into_iter().map(decode).collect()),
            _ => repack(b, &source.iter().copied().map(encode).collect::<Vec<_>>(), to),
        };
        self.define(inst, result.ok_or_else(|| inst.invalid("has the wrong number of components"))?)
    }
}
