//! The overloads for `vector` and `coopvecNV`, which are those for a vector of three made longer.

use super::Overload;
use crate::tree::{Intrinsic, LongVector, Precision, Scalar, Tree, Type, TypeId};

/// No function that takes long vectors has a parameter or result that always has this size.
const MODEL_SIZE: u8 = 3;

/// `overloads` are those of the function for ordinary vectors, and `long` is the first long vector in the arguments.
pub(crate) fn long_overloads(
    tree: &mut Tree,
    intrinsic: Intrinsic,
    overloads: &[Overload],
    long: LongVector,
    arguments: &[TypeId],
) -> Vec<Overload> {
    let has_one_length = arguments.iter().all(|&ty| match tree[ty] {
        Type::LongVector(other) => {
            (other.length.value, other.is_cooperative) == (long.length.value, long.is_cooperative)
        }
        _ => !long.is_cooperative,
    });
    if !(has_one_length && takes(intrinsic, long)) {
        return Vec::new();
    }
    // As in glslang, these take integers of any width.
    let model = |scalar: Scalar| match intrinsic {
        Intrinsic::AddCarry
        | Intrinsic::SubBorrow
        | Intrinsic::UMulExtended
        | Intrinsic::IMulExtended
        | Intrinsic::BitfieldExtract
        | Intrinsic::BitfieldInsert
        | Intrinsic::BitfieldReverse
        | Intrinsic::Frexp
        | Intrinsic::Ldexp
            if scalar.is_integer() =>
        {
            Scalar::integer(32, scalar.is_signed())
        }
        _ => scalar,
    };
    let fits = |overload: &&Overload| {
        overload.parameters.len() == arguments.len()
            && overload.parameters.iter().zip(arguments).all(|(parameter, &ty)| match tree[ty] {
                Type::LongVector(own) => parameter.ty == TypeId::vector(model(own.scalar), MODEL_SIZE),
                _ => tree[parameter.ty].vector_size() != Some(MODEL_SIZE),
            })
    };
    let mut fitting: Vec<Overload> = overloads.iter().filter(fits).cloned().collect();
    for overload in &mut fitting {
        for (parameter, &ty) in overload.parameters.iter_mut().zip(arguments) {
            if matches!(tree[ty], Type::LongVector(_)) {
                parameter.ty = ty;
                if !matches!(
                    intrinsic,
                    Intrinsic::AddCarry
                        | Intrinsic::SubBorrow
                        | Intrinsic::UMulExtended
                        | Intrinsic::IMulExtended
                        | Intrinsic::BitfieldReverse
                ) {
                    parameter.precision = Precision::None;
                }
            }
        }
        if let Type::Vector(scalar, MODEL_SIZE) = tree[overload.result] {
            let scalar = if scalar == model(long.scalar) { long.scalar } else { scalar };
            overload.result = tree.types.intern(Type::LongVector(LongVector { scalar, ..long }));
        }
    }
    fitting
}

fn takes(intrinsic: Intrinsic, vector: LongVector) -> bool {
    use Intrinsic as I;
    match intrinsic {
        I::Fma | I::Min | I::Max | I::Step | I::Exp | I::Log | I::Tanh | I::Atan | I::Clamp => true,
        _ if vector.is_cooperative => false,
        I::Cross => vector.length.value == 3,
        I::OuterProduct
        | I::IntegerDot { .. }
        | I::ReadInvocation
        | I::ReadFirstInvocation
        | I::CombineInvocations { .. }
        | I::RayQuery(..)
        | I::Amd(..)
        | I::Single(..) => false,
        _ => true,
    }
}
