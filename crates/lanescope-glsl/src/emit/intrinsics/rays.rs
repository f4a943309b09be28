//! Ray queries.

use lanescope_spirv::spec::Op;

use super::{Call, ids};
use crate::emit::Emitter;
use crate::emit::module::Id;
use crate::tree::{ExprId, Needs, Scalar, Type};

impl Emitter<'_> {
    pub(super) fn ray_query(&mut self, mut call: Call<'_>, op: Op, needs: &Needs, arguments: &[ExprId]) -> Id {
        let tree = self.tree;
        self.require_all(needs);
        if arguments.len() == 1 {
            self.locate(call.expression.at);
        }
        let mut output = None;
        for &argument in arguments {
            match (tree[tree[argument].ty], tree.constant(argument)) {
                (Type::RayQuery, _) => self.add_pointer(&mut call, argument, &mut Vec::new()),
                (Type::Array(..), _) => {
                    self.add_pointer(&mut call, argument, &mut Vec::new());
                    output = call.operands.pop();
                }
                (Type::Scalar(Scalar::Bool), Some(&[is_committed])) => {
                    self.evaluate(argument);
                    call.operands.push(self.module.int(is_committed.as_bool().into()));
                }
                _ => self.add_value(&mut call, argument),
            }
        }
        self.locate(call.expression.at);
        match output {
            Some(target) => self.store_result(op, target, &ids(&call.operands)),
            None => self.plain_call(&call, op),
        }
    }
}
