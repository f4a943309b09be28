//! The functions on types with parameters, whose overloads follow from the arguments.

#![allow(clippy::enum_glob_use, clippy::wildcard_imports, reason = "a row has to fit on a line")]

use lanescope_spirv::spec::Op;

use super::table::{UNNAMED, row};
use super::{Overload, Row};
use crate::features::*;
use crate::tree::Intrinsic::{self, *};
use crate::tree::{ArraySize, Flags, Scalar, Storage, Tree, Type, TypeId};

#[rustfmt::skip]
pub(super) static ROWS: &[Row] = &[
    row("coopMatLoad", "Load cooperative matrix KHR", CooperativeMatrixLoad, &COOPERATIVE_MATRIX, &[]),
    row("coopMatStore", "Store cooperative matrix KHR", CooperativeMatrixStore, &COOPERATIVE_MATRIX, &[]),
    row("coopMatMulAdd", "MulAdd cooperative matrices KHR", CooperativeMatrixMulAdd, &COOPERATIVE_MATRIX, &[]),
    row("coopMatLoadNV", "Load cooperative matrix NV", CooperativeMatrixLoad, &NV_MATRIX, &[]),
    row("coopMatStoreNV", "Store cooperative matrix NV", CooperativeMatrixStore, &NV_MATRIX, &[]),
    row("coopMatMulAddNV", "MulAdd cooperative matrices NV", CooperativeMatrixMulAdd, &NV_MATRIX, &[]),

    row("coopMatLoadTensorNV", "Load cooperative matrix tensor NV", CooperativeTensorLoad, &MATRIX2, &[]),
    row("coopMatStoreTensorNV", "Store cooperative matrix tensor NV", CooperativeTensorStore, &MATRIX2, &[]),
    row("coopMatReduceNV", "Reduce cooperative matrices", CooperativeReduce, &MATRIX2, &[]),
    row("coopMatPerElementNV", "cooperative matrix per element op", CooperativePerElement, &MATRIX2, &[]),
    row("coopMatTransposeNV", "Transpose cooperative matrix", CooperativeTranspose, &MATRIX2, &[]),
    row("createTensorLayoutNV", "createTensorLayout", CreateAddressing { is_view: false }, &MATRIX2, &[]),
    row("setTensorLayoutBlockSizeNV", "setBlockSize", ChangeAddressing(Op::TensorLayoutSetBlockSizeNV, 1, 5), &MATRIX2, &[]),
    row("setTensorLayoutDimensionNV", "setDimension", ChangeAddressing(Op::TensorLayoutSetDimensionNV, 1, 5), &MATRIX2, &[]),
    row("setTensorLayoutStrideNV", "setStride", ChangeAddressing(Op::TensorLayoutSetStrideNV, 1, 5), &MATRIX2, &[]),
    row("sliceTensorLayoutNV", "slice", ChangeAddressing(Op::TensorLayoutSliceNV, 2, 10), &MATRIX2, &[]),
    row("setTensorLayoutClampValueNV", "setClampValue", ChangeAddressing(Op::TensorLayoutSetClampValueNV, 1, 1), &MATRIX2, &[]),
    row("createTensorViewNV", "createTensorView", CreateAddressing { is_view: true }, &MATRIX2, &[]),
    row("setTensorViewDimensionsNV", "setTensorViewDimensions", ChangeAddressing(Op::TensorViewSetDimensionNV, 1, 5), &MATRIX2, &[]),
    row("setTensorViewStrideNV", "setTensorViewStride", ChangeAddressing(Op::TensorViewSetStrideNV, 1, 5), &MATRIX2, &[]),
    row("setTensorViewClipNV", "clipTensorView", ChangeAddressing(Op::TensorViewSetClipNV, 4, 4), &MATRIX2, &[]),

    row("bitcastQCOM", "Bitcast To Array QCOM", Reshape(Op::BitCastArrayQCOM), &MATRIX_CONVERSION, &[]),
    row("extractSubArrayQCOM", "Extract Subarray QCOM", Reshape(Op::ExtractSubArrayQCOM), &MATRIX_CONVERSION, &[]),
    row("vectorToCoopmatQCOM", "Construct Cooperative Matrix QCOM", Reshape(Op::CompositeConstructCoopMatQCOM), &MATRIX_CONVERSION, &[]),
    row("coopmatToVectorQCOM", "Extract Cooperative Matrix QCOM", Reshape(Op::CompositeExtractCoopMatQCOM), &MATRIX_CONVERSION, &[]),

    row("coopVecLoadNV", "Load cooperative vector NV", VectorLoad, &COOPERATIVE_VECTOR, &[]),
    row("coopVecStoreNV", "Store cooperative vector NV", VectorStore, &COOPERATIVE_VECTOR, &[]),
    row("coopVecMatMulNV", "Cooperative vector matrix multiply NV", VectorMatMul { has_bias: false }, &COOPERATIVE_VECTOR, &[]),
    row("coopVecMatMulAddNV", "Cooperative vector matrix multiply add NV", VectorMatMul { has_bias: true }, &COOPERATIVE_VECTOR, &[]),
    row("coopVecOuterProductAccumulateNV", "Cooperative vector outer product accumulate NV", VectorOuterProduct, &COOPERATIVE_VECTOR, &[]),
    row("coopVecReduceSumAccumulateNV", "Cooperative vector reduce sum accumulate NV", VectorReduceSum, &COOPERATIVE_VECTOR, &[]),

    row("tensorReadARM", "Read from tensor", TensorRead, &TENSORS, &[]),
    row("tensorWriteARM", "Write to tensor", TensorWrite, &TENSORS, &[]),
    row("tensorSizeARM", "Get tensor size", TensorSize, &TENSORS, &[]),

    row("saturatedConvertEXT", UNNAMED, Saturate, &FLOAT8, &[]),
    row("debugPrintfEXT", "Debug printf", DebugPrintf, &DEBUG_PRINTF, &[]),
];

const INT: TypeId = TypeId::INT;
const UINT: TypeId = TypeId::UINT;
const VOID: TypeId = TypeId::VOID;

/// None if the arguments are of the wrong kinds.
pub(super) fn overloads(tree: &Tree, row: &Row, arguments: &[TypeId]) -> Option<Vec<Overload>> {
    let function = &row.function;
    let (intrinsic, first) = (function.intrinsic, tree[*arguments.first()?]);
    let mut overloads = match (intrinsic, first) {
        (DebugPrintf, Type::String) if !arguments.contains(&VOID) => {
            vec![Overload::of(VOID, arguments.iter().copied())]
        }
        (Saturate, _) => vec![Overload::of(arguments[0], [arguments[0], *arguments.get(1)?])],
        (Reshape(op), _) => vec![reshape_overload(tree, op, arguments)?],
        (CreateAddressing { is_view }, _) => {
            let parameter = |(index, &own): (usize, &TypeId)| match own {
                _ if is_view && index == 1 => TypeId::BOOL,
                INT => INT,
                _ => UINT,
            };
            // The result's type follows from the values of the arguments.
            vec![Overload::of(VOID, arguments.iter().enumerate().map(parameter))]
        }
        (ChangeAddressing(_, least, most), Type::Addressing { is_view, .. })
            if is_view == function.name.contains("View") =>
        {
            let counts = (least..=most).step_by(least.into());
            let with = |count: u8| [arguments[0]].into_iter().chain(std::iter::repeat_n(UINT, count.into()));
            counts.map(|count| Overload::of(arguments[0], with(count))).collect()
        }
        (_, Type::CooperativeMatrix(matrix))
            if matrix.usage.is_none() == (row.feature.extensions == NV_MATRIX.extensions) =>
        {
            matrix_overloads(tree, intrinsic, arguments)?
        }
        (_, Type::LongVector(vector)) if vector.is_cooperative => vec![vector_overload(tree, intrinsic, arguments)?],
        (_, Type::Tensor(..)) => vec![tensor_overload(tree, intrinsic, arguments)?],
        _ => return None,
    };
    let direction = match intrinsic {
        CooperativeTensorLoad => Storage::InOut,
        CooperativeMatrixLoad
        | CooperativeReduce
        | CooperativePerElement
        | CooperativeTranspose
        | VectorLoad
        | VectorMatMul { .. }
        | Saturate => Storage::Out,
        _ => Storage::In,
    };
    for overload in &mut overloads {
        overload.parameters[0].direction = direction;
    }
    Some(overloads)
}

fn matrix_overloads(tree: &Tree, intrinsic: Intrinsic, arguments: &[TypeId]) -> Option<Vec<Overload>> {
    let has_use = |ty| if let Type::CooperativeMatrix(matrix) = tree[ty] { Some(matrix.usage.is_some()) } else { None };
    let is_matrix = |ty| has_use(ty) == has_use(arguments[0]);
    let is_addressing = |ty, wanted| matches!(tree[ty], Type::Addressing { is_view, .. } if is_view == wanted);
    let parameters = match (intrinsic, arguments) {
        (CooperativeMatrixLoad | CooperativeMatrixStore, &[matrix, buffer, index, ..])
            if holds(tree, buffer, &[1, 2, 4]) =>
        {
            vec![matrix, buffer, offset(tree, index), UINT, if has_use(matrix)? { INT } else { TypeId::BOOL }]
        }
        (CooperativeMatrixMulAdd, &[a, b, c, ..]) if is_matrix(b) && is_matrix(c) => {
            let with_operands = has_use(a)?.then(|| Overload::of(c, [a, b, c, INT]));
            return Some([Overload::of(c, [a, b, c])].into_iter().chain(with_operands).collect());
        }
        (CooperativeTensorLoad | CooperativeTensorStore, &[matrix, buffer, index, layout, ref rest @ ..])
            if matches!(tree[buffer], Type::Array(..)) && is_addressing(layout, false) =>
        {
            let views = rest.iter().take(1).filter(|&&view| is_addressing(view, true)).count();
            let most = if intrinsic == CooperativeTensorLoad { 2 } else { 0 };
            let functions = std::iter::repeat_n(TypeId::FUNCTION, (rest.len() - views).min(most));
            [matrix, buffer, offset(tree, index), layout]
                .into_iter()
                .chain(rest[..views].iter().copied())
                .chain(functions)
                .collect()
        }
        (CooperativeReduce, &[to, from, ..]) if is_matrix(from) => vec![to, from, INT, TypeId::FUNCTION],
        (CooperativeTranspose, &[to, from, ..]) if is_matrix(from) => vec![to, from],
        (CooperativePerElement, &[_, from, TypeId::FUNCTION, ..]) if is_matrix(from) => arguments.to_vec(),
        _ => return None,
    };
    Some(vec![Overload::of(VOID, parameters)])
}

fn vector_overload(tree: &Tree, intrinsic: Intrinsic, arguments: &[TypeId]) -> Option<Overload> {
    let is_vector = |ty| matches!(tree[ty], Type::LongVector(vector) if vector.is_cooperative);
    let holds_scalars = |ty| holds(tree, ty, &[1]);
    let parameters = match (intrinsic, arguments) {
        (VectorLoad | VectorStore, &[vector, buffer, start]) if holds(tree, buffer, &[1, 2, 3, 4]) => {
            vec![vector, buffer, offset(tree, start)]
        }
        (VectorReduceSum, &[vector, buffer, start]) if holds_scalars(buffer) => {
            vec![vector, buffer, offset(tree, start)]
        }
        (VectorOuterProduct, &[first, second, buffer, start, ..]) if is_vector(second) && holds_scalars(buffer) => {
            vec![first, second, buffer, offset(tree, start), UINT, INT, INT]
        }
        (VectorMatMul { has_bias }, &[result, input, _, matrix, start, _, bias, bias_start, ..])
            if is_vector(input) && holds_scalars(matrix) && (!has_bias || holds_scalars(bias)) =>
        {
            let start = offset(tree, if has_bias && offset(tree, start) == UINT { bias_start } else { start });
            let bias = [bias, start, INT].into_iter().filter(|_| has_bias);
            let rest = [UINT, UINT, INT, TypeId::BOOL, UINT];
            [result, input, INT, matrix, start, INT].into_iter().chain(bias).chain(rest).collect()
        }
        _ => return None,
    };
    Some(Overload::of(VOID, parameters))
}

fn tensor_overload(tree: &Tree, intrinsic: Intrinsic, arguments: &[TypeId]) -> Option<Overload> {
    let element = |ty| if let Type::Array(element, _) = tree[ty] { element } else { ty };
    let (mut overload, access) = match (intrinsic, arguments) {
        (TensorSize, _) => (Overload::of(UINT, [arguments[0], UINT]), Flags::READ_ONLY | Flags::WRITE_ONLY),
        (TensorRead | TensorWrite, &[tensor, position, data, ref rest @ ..])
            if position != UINT && element(position) == UINT && matches!(tree[element(data)], Type::Scalar(_)) =>
        {
            let rest = rest.iter().enumerate().map(|(index, &ty)| if index == 0 { UINT } else { ty });
            let access = if intrinsic == TensorRead { Flags::READ_ONLY } else { Flags::WRITE_ONLY };
            (Overload::of(VOID, [tensor, position, data].into_iter().chain(rest)), access)
        }
        _ => return None,
    };
    overload.parameters[0].flags = access;
    if intrinsic == TensorRead {
        overload.parameters[2].direction = Storage::Out;
    }
    Some(overload)
}

fn reshape_overload(tree: &Tree, op: Op, arguments: &[TypeId]) -> Option<Overload> {
    let element = |ty| match tree[ty] {
        Type::Array(element, ArraySize::Known(_)) if let Type::Scalar(scalar) = tree[element] => Some(scalar),
        _ => None,
    };
    let holds_words = |ty| matches!(element(ty), Some(Scalar::Float | Scalar::Float16 | Scalar::Int | Scalar::Uint));
    let holds_components = |ty| holds_words(ty) || matches!(element(ty), Some(Scalar::Int8 | Scalar::Uint8));
    let is_matrix = |ty| matches!(tree[ty], Type::CooperativeMatrix(matrix) if matrix.usage.is_some());
    let fits = match (op, arguments) {
        (Op::ExtractSubArrayQCOM, &[from, _, to]) if holds_words(from) && element(from) == element(to) => {
            return Some(Overload::of(VOID, [from, UINT, to]));
        }
        (Op::BitCastArrayQCOM, &[from, to]) => holds_words(from) && holds_words(to),
        (Op::CompositeConstructCoopMatQCOM, &[from, to]) => holds_components(from) && is_matrix(to),
        (Op::CompositeExtractCoopMatQCOM, &[from, to]) => is_matrix(from) && holds_components(to),
        _ => false,
    };
    fits.then(|| Overload::of(VOID, arguments.iter().copied()))
}

/// Whether it is an array of numbers, or of vectors of them, with one of these sizes.
fn holds(tree: &Tree, ty: TypeId, sizes: &[u8]) -> bool {
    let Type::Array(element, _) = tree[ty] else { return false };
    tree[element].vector_size().is_some_and(|size| sizes.contains(&size))
        && tree[element].scalar().is_some_and(|scalar| scalar != Scalar::Bool && !scalar.is_microscaling())
}

/// The parameter for an offset into a buffer.
fn offset(tree: &Tree, argument: TypeId) -> TypeId {
    if matches!(tree[argument], Type::Scalar(Scalar::Int64 | Scalar::Uint64)) {
        TypeId::scalar(Scalar::Uint64)
    } else {
        UINT
    }
}
