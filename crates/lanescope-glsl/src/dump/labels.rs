//! glslang's name for each operation.

use std::borrow::Cow;

use crate::builtins::UNNAMED;
use crate::tree::{BinaryOp, ExprId, ExprKind, Flags, Intrinsic, Scalar, Tree, Type, TypeId, UnaryOp};

const UNNAMED_UNARY: &str = "ERROR: Bad unary op\n";

pub(super) fn label(tree: &Tree, expression: ExprId) -> Cow<'static, str> {
    let ty = tree[expression].ty;
    match tree[expression].kind {
        ExprKind::Unary(op, _) => unary(op).into(),
        ExprKind::Convert(operand) => conversion(tree[tree[operand].ty], tree[ty]),
        ExprKind::Binary(op, ..) => binary(op).into(),
        ExprKind::Assign(None, ..) => "move second child to first child".into(),
        ExprKind::Assign(Some(op), ..) => format!("{} second child into first child", update(op)).into(),
        ExprKind::Index(_, index) if tree.constant(index).is_some() => "direct index".into(),
        ExprKind::Index(..) => "indirect index".into(),
        ExprKind::Member(base, index) => match tree[tree[base].ty] {
            Type::Struct(id) | Type::Reference(id) => {
                format!("{}: direct index for structure", tree.names.text(tree[id].members[index as usize].name)).into()
            }
            _ => unreachable!("only a struct has members"),
        },
        ExprKind::Swizzle(..) => "vector swizzle".into(),
        ExprKind::Construct(arguments) => {
            let has_one_argument = arguments.len() == 1 && !tree[expression].qualifier.has(Flags::BRACED);
            format!("Construct {}", constructed(tree, ty, has_one_argument)).into()
        }
        ExprKind::Call(function, _) => format!("Function Call: {}", tree.names.text(tree[function].signature)).into(),
        ExprKind::BuiltIn(function, arguments, _) => match (function.intrinsic, arguments.len()) {
            (Intrinsic::CreateAddressing { .. }, 1) => function.name,
            (_, 1) if function.label == UNNAMED => UNNAMED_UNARY,
            _ => function.label,
        }
        .into(),
        ExprKind::Instruction(..) => "spirv_instruction".into(),
        ExprKind::Conditional(..) => "Test condition and select".into(),
        ExprKind::Comma(_) => "Comma".into(),
        ExprKind::Constant(..) | ExprKind::String(_) | ExprKind::Variable(_) | ExprKind::Function(_) => {
            unreachable!("a leaf is no operation")
        }
    }
}

fn conversion(from: Type, to: Type) -> Cow<'static, str> {
    match (from, to, from.scalar().zip(to.scalar())) {
        (.., Some((from, to))) => format!("Convert {} to {}", from.name(), to.name()).into(),
        (Type::Scalar(_), Type::AccelerationStructure, _) => "Convert uint64_t to acceleration structure".into(),
        (_, Type::AccelerationStructure, _) => "Convert uvec2 to acceleration strucuture ".into(),
        (Type::Scalar(_), ..) => "Convert uint64_t to pointer".into(),
        (_, Type::Scalar(_), _) => "Convert pointer to uint64_t".into(),
        // glslang's printer has no name for the conversions between a reference and a `uvec2`.
        _ => UNNAMED_UNARY.into(),
    }
}

fn constructed(tree: &Tree, ty: TypeId, has_one_argument: bool) -> String {
    let element = tree.innermost(ty);
    match tree[element] {
        _ if element != ty && has_one_argument => "structure",
        Type::Struct(_) => "structure",
        Type::Scalar(Scalar::Int64) => "int64",
        Type::Scalar(Scalar::Uint64) => "uint64",
        Type::Reference(_) if element == ty => "reference type",
        Type::Reference(_) => "reference",
        Type::Opaque(_) => "combined texture-sampler",
        matrix if matrix.is_nv_matrix() => "cooperative matrix NV",
        Type::CooperativeMatrix(_) => "cooperative matrix KHR",
        Type::LongVector(_) => "cooperative vector NV",
        _ => return tree.spell(element),
    }
    .to_owned()
}

fn unary(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Negate => "Negate value",
        UnaryOp::LogicalNot => "Negate conditional",
        UnaryOp::BitwiseNot => "Bitwise not",
        UnaryOp::PreIncrement => "Pre-Increment",
        UnaryOp::PreDecrement => "Pre-Decrement",
        UnaryOp::PostIncrement => "Post-Increment",
        UnaryOp::PostDecrement => "Post-Decrement",
        UnaryOp::Length => "array length",
        UnaryOp::Copy => "copy object",
    }
}

fn binary(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "add",
        BinaryOp::Subtract => "subtract",
        BinaryOp::Multiply => "component-wise multiply",
        BinaryOp::Divide => "divide",
        BinaryOp::Modulo => "mod",
        BinaryOp::ShiftLeft => "left-shift",
        BinaryOp::ShiftRight => "right-shift",
        BinaryOp::BitwiseAnd => "bitwise and",
        BinaryOp::BitwiseOr => "inclusive-or",
        BinaryOp::BitwiseXor => "exclusive-or",
        BinaryOp::Equal => "Compare Equal",
        BinaryOp::NotEqual => "Compare Not Equal",
        BinaryOp::Less => "Compare Less Than",
        BinaryOp::Greater => "Compare Greater Than",
        BinaryOp::LessEqual => "Compare Less Than or Equal",
        BinaryOp::GreaterEqual => "Compare Greater Than or Equal",
        BinaryOp::LogicalAnd => "logical-and",
        BinaryOp::LogicalOr => "logical-or",
        BinaryOp::LogicalXor => "logical-xor",
        BinaryOp::VectorTimesScalar => "vector-scale",
        BinaryOp::MatrixTimesScalar => "matrix-scale",
        BinaryOp::VectorTimesMatrix => "vector-times-matrix",
        BinaryOp::MatrixTimesVector => "matrix-times-vector",
        BinaryOp::MatrixTimesMatrix => "matrix-multiply",
    }
}

fn update(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Multiply => "multiply",
        BinaryOp::ShiftLeft => "left shift",
        BinaryOp::ShiftRight => "right shift",
        BinaryOp::BitwiseAnd => "and",
        BinaryOp::BitwiseOr => "or",
        BinaryOp::BitwiseXor => "exclusive or",
        BinaryOp::VectorTimesScalar => "vector scale",
        BinaryOp::MatrixTimesScalar => "matrix scale",
        BinaryOp::VectorTimesMatrix | BinaryOp::MatrixTimesMatrix => "matrix mult",
        _ => binary(op),
    }
}
