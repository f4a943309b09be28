//! Joins a product to the sum that is its only use, which saves a pass over the batch. The results keep their bits.

use lanescope_ir::flow::homes;
use lanescope_ir::passes::remove_dead_code;
use lanescope_ir::scalar::ScalarOp;
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, Op};

pub(super) fn fuse(function: &mut Function, uniformity: &Uniformity) {
    let (homes, uses) = (homes(function), function.use_counts());
    for sum in function.instructions().collect::<Vec<_>>() {
        let node = &function.nodes[sum];
        let (multiply, fused) = match node.op {
            Op::Scalar(ScalarOp::FAdd) if node.ty.bits() == 32 => (ScalarOp::FMul, ScalarOp::FMulAdd),
            Op::Scalar(ScalarOp::Add) if node.ty.bits() == 32 => (ScalarOp::Mul, ScalarOp::MulAdd),
            _ => continue,
        };
        let found =
            [(node.args[1], node.args[0]), (node.args[0], node.args[1])].into_iter().find_map(|(product, addend)| {
                // A uniform product, or one in another block, is computed less often where it is.
                let is_worthwhile = uses[product] == 1 && homes[product] == homes[sum] && uniformity.varies(product);
                function
                    .made_by(multiply, product)
                    .filter(|_| is_worthwhile)
                    .map(|factors| [factors[0], factors[1], addend])
            });
        if let Some(args) = found {
            let node = &mut function.nodes[sum];
            (node.op, node.args) = (Op::Scalar(fused), args[..].into());
        }
    }
    remove_dead_code(function);
}
