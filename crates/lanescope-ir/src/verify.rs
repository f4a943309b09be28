//! Checks the rules that passes and runners rely on:
//!
//! - the layout has the structure that [`crate::function`] describes, and every block is reachable;
//! - each value is defined once, before its uses, in a block that dominates them;
//! - each instruction, edge and return has arguments of the right number and types;
//! - results and taints follow their call or load directly.

use cranelift_entity::SecondaryMap;

use crate::Error;
use crate::flow::{Flow, homes};
use crate::function::{Exit, Function, Node, Value};
use crate::op::{AtomicOp, Op};
use crate::print::mnemonic;
use crate::program::{FunctionId, Origin, Program, Signature};
use crate::scalar::{self, ScalarOp};
use crate::types::Type;

pub fn verify(program: &Program) -> Result<(), Error> {
    program.bodies().try_for_each(|(id, _)| verify_function(program, id))
}

pub(crate) fn verify_function(program: &Program, id: FunctionId) -> Result<(), Error> {
    Verifier { program, function: &program.functions[id] }.run()
}

/// Whether the layout is a nest of loops with forward edges between them.
fn is_structured(function: &Function, flow: &Flow) -> bool {
    let jumps = |position: usize| matches!(function.blocks[function.layout[position]].exit, Exit::Jump(_));
    flow.incoming[0].is_empty()
        && flow.incoming.iter().enumerate().skip(1).all(|(position, incoming)| {
            match (flow.latch[position], &incoming[..]) {
                (Some(latch), [entry, _]) => {
                    let nested = flow.loops(position - 1).next().is_none_or(|(_, outer)| latch < outer);
                    entry.from == position - 1 && jumps(entry.from) && jumps(latch) && nested
                }
                (None, [first, ..]) => flow.innermost[position].is_none_or(|header| first.from >= header),
                _ => false,
            }
        })
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Verifier<'_> {
    fn run(&self) -> Result<(), Error> {
        let function = self.function;
        let (flow, homes) = (Flow::new(function), homes(function));
        let entry_origin = function.blocks[function.layout[0]].exit_origin;
        let placed = |block| function.layout[flow.position(block)] == block;
        let mut edges = function.layout.iter().flat_map(|&block| function.blocks[block].exit.edges());
        let structured = edges.all(|edge| placed(edge.target)) && is_structured(function, &flow);
        self.require(structured, entry_origin, || "the function's control flow has no structure".to_owned())?;

        let mut defined: SecondaryMap<Value, bool> = SecondaryMap::new();
        for (position, &block) in function.layout.iter().enumerate() {
            let block = &function.blocks[block];
            let available = |defined: &SecondaryMap<Value, bool>, value: Value| {
                function.nodes[value].op.is_constant() || (defined[value] && flow.dominates(homes[value], position))
            };
            let undominated = || "a value is used where its definition may not have run".to_owned();
            let mut leader = None;
            for &value in block.params.iter().chain(&block.body) {
                let node = &function.nodes[value];
                self.require(node.args.iter().all(|&arg| available(&defined, arg)), node.origin, undominated)?;
                self.require(!defined[value], node.origin, || format!("{value} is defined twice"))?;
                self.require(self.is_well_typed(node, leader), node.origin, || self.wrong_types(node))?;
                defined[value] = true;
                if !matches!(node.op, Op::Result(_)) {
                    leader = Some(value);
                }
            }
            self.require(block.exit.uses().all(|value| available(&defined, value)), block.exit_origin, undominated)?;
            let mismatch = || "a branch or return passes values of the wrong types".to_owned();
            self.require(self.is_well_typed_exit(&block.exit), block.exit_origin, mismatch)?;
        }
        Ok(())
    }

    fn require(&self, holds: bool, origin: Origin, message: impl FnOnce() -> String) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(Error::at(self.program.origins[origin].offset, message())) }
    }

    fn types(&self, values: &[Value]) -> smallvec::SmallVec<[Type; 8]> {
        values.iter().map(|&value| self.function.ty(value)).collect()
    }

    fn wrong_types(&self, node: &Node) -> String {
        let types: Vec<_> = self.types(&node.args).iter().map(Type::to_string).collect();
        format!("the types do not fit: there is no `{}` from ({}) to {}", mnemonic(node.op), types.join(", "), node.ty)
    }

    fn is_well_typed_exit(&self, exit: &Exit) -> bool {
        let operands = self.types(exit.operands());
        let expected: &[Type] = match exit {
            Exit::Jump(_) => &[],
            Exit::Branch(..) => &[Type::Bool],
            Exit::Return(_) => &self.function.results,
        };
        let params = |block| self.types(&self.function.blocks[block].params);
        operands[..] == *expected && exit.edges().iter().all(|edge| self.types(&edge.args) == params(edge.target))
    }

    fn callee(&self, op: Op) -> Option<Signature> {
        match op {
            Op::Call(callee) => {
                Some(&self.program.functions[callee]).filter(|f| !f.layout.is_empty()).map(Function::signature)
            }
            Op::CallIndirect(signature) => Some(self.program.signatures[signature].clone()),
            _ => None,
        }
    }

    /// `leader` is the latest instruction of the block that is no result.
    fn is_well_typed(&self, node: &Node, leader: Option<Value>) -> bool {
        use Type::{Bool, I32, I64, Ptr, Void};
        let args = self.types(&node.args);
        let combines = |op: ScalarOp, ty: Type| scalar::on_bits(op, &[ty, ty], ty).is_some();
        let leader_op =
            leader.filter(|&leader| node.args.first() == Some(&leader)).map(|leader| self.function.nodes[leader].op);
        match (node.op, &args[..], node.ty) {
            (Op::Scalar(op), args, ty) => scalar::on_bits(op, args, ty).is_some(),
            (Op::Param, [], ty) => ty != Void,
            (Op::Load(_), [Ptr], ty) | (Op::Store(_), &([Ptr, ty] | [Ptr, ty, I64]), Void) => ty.bytes() > 0,
            (Op::Atomic(op, ..), [Ptr, rest @ ..], ty) if ty.bytes() > 0 && rest.iter().all(|&arg| arg == ty) => {
                match op {
                    AtomicOp::Load => rest.is_empty(),
                    AtomicOp::Store | AtomicOp::Exchange => rest.len() == 1,
                    AtomicOp::CompareExchange => rest.len() == 2,
                    AtomicOp::Update(op) => rest.len() == 1 && combines(op, ty),
                }
            }
            (Op::First, &[arg], ty) | (Op::Shuffle(_), &[arg, I32], ty) => arg == ty && ty.bytes() > 0,
            (Op::Combine(op, _), &[a, b], ty) => a == ty && b == ty && ty.bytes() > 0 && combines(op, ty),
            (Op::Call(_), params, Void) | (Op::CallIndirect(_), [Ptr, params @ ..], Void) => {
                self.callee(node.op).is_some_and(|callee| callee.params == params)
            }
            (Op::Result(index), [Void], ty) => leader_op
                .and_then(|op| self.callee(op))
                .is_some_and(|callee| callee.results.get(index as usize) == Some(&ty)),
            (Op::Probe(_) | Op::Print(_), [Bool, values @ ..], Void) => values.iter().all(|ty| ty.bytes() > 0),
            (Op::Read(_) | Op::Rounded, &[arg], ty) => arg == ty,
            (Op::Describe(property), [Ptr, I32], ty) => ty == property.ty(),
            (Op::TaintOf, [_], I64) => matches!(leader_op, Some(Op::Load(_))),
            (Op::Builtin(_), [], I32)
            | (Op::Element(_), [I32], Ptr)
            | (Op::Extent, [Ptr], I64)
            | (Op::Within(_), [Ptr], Ptr)
            | (Op::Declare(_) | Op::Fence(_) | Op::Barrier(_), [], Void)
            | (Op::Copy, [Ptr, Ptr, I64], Void)
            | (Op::Ballot { word: 0..4 }, [Bool], I32)
            | (Op::Blame(_), [I64], I64)
            | (Op::RequireClean, [I64], Void) => true,
            _ => false,
        }
    }
}
