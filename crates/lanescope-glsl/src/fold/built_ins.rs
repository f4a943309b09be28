//! The built-in functions that glslang folds. It leaves the others to the driver, and so their results are no constants.

use std::cmp::Ordering;
use std::f64::consts::PI;

use smallvec::SmallVec;

use super::operators::{compare, component};
use super::{Values, constants, spread};
use crate::tree::{BinaryOp, ExprId, Intrinsic, Scalar, Tree, TypeId, Value};

type Floats = SmallVec<[f64; 4]>;

pub(crate) fn built_in(tree: &Tree, intrinsic: Intrinsic, arguments: &[ExprId], result: TypeId) -> Option<Values> {
    let arguments = constants(tree, arguments).filter(|arguments| !arguments.is_empty())?;
    let scalar = tree[result].scalar()?;
    match intrinsic {
        Intrinsic::Any => return Some([Value::bool(arguments[0].iter().any(|value| value.as_bool()))][..].into()),
        Intrinsic::All => return Some([Value::bool(arguments[0].iter().all(|value| value.as_bool()))][..].into()),
        Intrinsic::Mix if !scalar.is_float() => return None,
        _ => {}
    }
    let vectors: SmallVec<[Floats; 3]> =
        arguments.iter().map(|values| values.iter().map(|it| it.as_f64()).collect()).collect();
    if let Some(floats) = geometry(intrinsic, &vectors) {
        return Some(floats.into_iter().map(|value| Value::float(scalar, value)).collect());
    }
    let one = |index| {
        let operands: Values = arguments.iter().map(|values| spread(values, index)).collect();
        any_component(intrinsic, &operands, scalar).or_else(|| {
            let floats: Floats = operands.iter().map(|value| value.as_f64()).collect();
            float_component(intrinsic, &floats).map(|value| Value::float(scalar, value))
        })
    };
    (0..tree.component_count(result)).map(one).collect()
}

fn any_component(intrinsic: Intrinsic, operands: &[Value], result: Scalar) -> Option<Value> {
    let is_less = |first, second| compare(first, second) == Some(Ordering::Less);
    let least = |first, second| if is_less(second, first) { second } else { first };
    let greatest = |first, second| if is_less(first, second) { second } else { first };
    Some(match (intrinsic, operands) {
        (Intrinsic::Min, &[x, y]) => least(x, y),
        (Intrinsic::Max, &[x, y]) => greatest(x, y),
        (Intrinsic::Clamp, &[x, low, high]) => least(greatest(x, low), high),
        (Intrinsic::Mix, &[x, y, choice]) if choice.scalar == Scalar::Bool => {
            if choice.as_bool() {
                y
            } else {
                x
            }
        }
        (Intrinsic::Abs, &[x]) if result.is_integer() => Value::integer(result, x.as_i64().unsigned_abs()),
        (Intrinsic::Sign, &[x]) if result.is_integer() => Value::integer(result, x.as_i64().signum() as u64),
        (Intrinsic::IsNan, &[x]) => Value::bool(x.as_f64().is_nan()),
        (Intrinsic::IsInf, &[x]) => Value::bool(x.as_f64().is_infinite()),
        (Intrinsic::Not, &[x]) => Value::bool(!x.as_bool()),
        (Intrinsic::LessThan, &[x, y]) => component(BinaryOp::Less, x, y),
        (Intrinsic::LessThanEqual, &[x, y]) => component(BinaryOp::LessEqual, x, y),
        (Intrinsic::GreaterThan, &[x, y]) => component(BinaryOp::Greater, x, y),
        (Intrinsic::GreaterThanEqual, &[x, y]) => component(BinaryOp::GreaterEqual, x, y),
        (Intrinsic::Equal, &[x, y]) => component(BinaryOp::Equal, x, y),
        (Intrinsic::NotEqual, &[x, y]) => component(BinaryOp::NotEqual, x, y),
        (Intrinsic::Bitcast, &[x]) => match (x.scalar, result) {
            _ if x.scalar.is_encoded() || result.is_encoded() => return None,
            (Scalar::Float, _) => Value::integer(result, (x.as_f64() as f32).to_bits().into()),
            (Scalar::Double, _) => Value::integer(result, x.as_f64().to_bits()),
            (_, Scalar::Float) => Value::float(result, f32::from_bits(x.as_u64() as u32).into()),
            (_, Scalar::Double) => Value::float(result, f64::from_bits(x.as_u64())),
            _ => return None,
        },
        _ => return None,
    })
}

fn float_component(intrinsic: Intrinsic, operands: &[f64]) -> Option<f64> {
    Some(match (intrinsic, operands) {
        // The signs of these NaNs reach the module.
        (Intrinsic::Log | Intrinsic::Log2, &[x]) if x < 0.0 => f64::NAN,
        (Intrinsic::Acosh, &[x]) if x < 1.0 => -f64::NAN,
        (Intrinsic::Atanh, &[x]) if x.abs() > 1.0 => -f64::NAN,
        (Intrinsic::Radians, &[x]) => x * PI / 180.0,
        (Intrinsic::Degrees, &[x]) => x * 180.0 / PI,
        (Intrinsic::Sin, &[x]) => x.sin(),
        (Intrinsic::Cos, &[x]) => x.cos(),
        (Intrinsic::Tan, &[x]) => x.tan(),
        (Intrinsic::Asin, &[x]) => x.asin(),
        (Intrinsic::Acos, &[x]) => x.acos(),
        (Intrinsic::Atan, &[x]) => x.atan(),
        (Intrinsic::Atan, &[y, x]) => y.atan2(x),
        (Intrinsic::Sinh, &[x]) => x.sinh(),
        (Intrinsic::Cosh, &[x]) => x.cosh(),
        (Intrinsic::Tanh, &[x]) => x.tanh(),
        (Intrinsic::Asinh, &[x]) => libm::asinh(x),
        (Intrinsic::Acosh, &[x]) => libm::acosh(x),
        (Intrinsic::Atanh, &[x]) => libm::atanh(x),
        (Intrinsic::Pow, &[x, y]) => x.powf(y),
        (Intrinsic::Exp, &[x]) => x.exp(),
        (Intrinsic::Log, &[x]) => x.ln(),
        (Intrinsic::Exp2, &[x]) => x.exp2(),
        (Intrinsic::Log2, &[x]) => x.log2(),
        (Intrinsic::Sqrt, &[x]) => x.sqrt(),
        (Intrinsic::InverseSqrt, &[x]) => 1.0 / x.sqrt(),
        (Intrinsic::Abs, &[x]) => x.abs(),
        (Intrinsic::Sign, &[x]) => {
            if x == 0.0 {
                0.0
            } else if x < 0.0 {
                -1.0
            } else {
                1.0
            }
        }
        (Intrinsic::Floor, &[x]) => x.floor(),
        (Intrinsic::Trunc, &[x]) => x.trunc(),
        (Intrinsic::Round, &[x]) => (x + 0.5).floor(),
        (Intrinsic::RoundEven, &[x]) => {
            if x.floor() % 2.0 == 0.0 {
                (x - 0.5).ceil()
            } else {
                (x + 0.5).floor()
            }
        }
        (Intrinsic::Ceil, &[x]) => x.ceil(),
        (Intrinsic::Fract, &[x]) => x - x.floor(),
        (Intrinsic::Mod, &[x, y]) => x - y * (x / y).floor(),
        (Intrinsic::Mix, &[x, y, a]) => x * (1.0 - a) + y * a,
        (Intrinsic::Step, &[edge, x]) => {
            if x < edge {
                0.0
            } else {
                1.0
            }
        }
        (Intrinsic::SmoothStep, &[low, high, x]) => {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        (Intrinsic::MatrixCompMult, &[x, y]) => x * y,
        _ => return None,
    })
}

/// The functions in which the components meet.
fn geometry(intrinsic: Intrinsic, operands: &[Floats]) -> Option<Floats> {
    let dot = |first: &[f64], second: &[f64]| first.iter().zip(second).fold(0.0, |sum, (x, y)| sum + x * y);
    let combine = |first: &[f64], second: &[f64], one: &dyn Fn(f64, f64) -> f64| -> Floats {
        first.iter().zip(second).map(|(&x, &y)| one(x, y)).collect()
    };
    Some(match (intrinsic, operands) {
        (Intrinsic::Dot, [x, y]) => [dot(x, y)][..].into(),
        (Intrinsic::Length, [x]) => [dot(x, x).sqrt()][..].into(),
        (Intrinsic::Distance, [x, y]) => geometry(Intrinsic::Length, &[combine(x, y, &|x, y| y - x)])?,
        (Intrinsic::Normalize, [x]) => {
            let length = dot(x, x).sqrt();
            x.iter().map(|value| value / length).collect()
        }
        (Intrinsic::Cross, [x, y]) => {
            (0..3).map(|i| x[(i + 1) % 3] * y[(i + 2) % 3] - x[(i + 2) % 3] * y[(i + 1) % 3]).collect()
        }
        (Intrinsic::FaceForward, [normal, incident, reference]) => {
            let faces = dot(incident, reference) < 0.0;
            normal.iter().map(|&value| if faces { value } else { -value }).collect()
        }
        (Intrinsic::Reflect, [incident, normal]) => {
            let cosine = dot(incident, normal);
            combine(incident, normal, &|i, n| i - 2.0 * cosine * n)
        }
        (Intrinsic::Refract, [incident, normal, eta]) => {
            let (cosine, eta) = (dot(incident, normal), eta[0]);
            let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
            combine(incident, normal, &|i, n| if k < 0.0 { 0.0 } else { eta * i - (eta * cosine + k.sqrt()) * n })
        }
        (Intrinsic::OuterProduct, [column, row]) => {
            row.iter().flat_map(|y| column.iter().map(move |x| x * y)).collect()
        }
        _ => return None,
    })
}
