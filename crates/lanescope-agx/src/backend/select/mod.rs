//! Picks machine instructions for the IR.
//!
//! Each IR instruction is translated where it stands, and may reach through its arguments to those of their makers, as
//! an addition does for a shift. What nobody needs after that is removed by [`super::cleanup`].

mod compare;
mod float;
mod integer;
mod lanes;
mod memory;
mod values;
mod vectors;
mod wide;

use cranelift_entity::SecondaryMap;
use lanescope_ir::derivation::Derivations;
use lanescope_ir::flow::{Flow, homes};
use lanescope_ir::function::Exit;
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Op, Origin, Program, Type, Value};
use rustc_hash::FxHashMap;

use self::compare::Test;
pub(super) use self::lanes::reduction;
use self::vectors::Run;
use super::arguments::Arguments;
use super::mir::{Arg, Block, Edge, Function, Inst, Kind, Shape, Source, Temp};
use super::storage::{Storage, Variables, writes_device};
use crate::isa::{Opcode, Operand};

const ZERO: Arg = number(0);
/// A shift by 0, or a mask of all bits.
const NOTHING: Arg = Arg::Fixed(Operand::Omitted);

const fn number(value: i64) -> Arg {
    Arg::Fixed(Operand::Integer(value))
}

const fn word(name: &'static str) -> Arg {
    Arg::Fixed(Operand::Word(name))
}

fn shifted(by: u64) -> Arg {
    if by == 0 { NOTHING } else { Arg::Fixed(Operand::Shift(by as u8)) }
}

/// What a function's instructions are chosen in view of.
pub(super) struct Context<'a> {
    pub program: &'a Program,
    pub storage: &'a Storage,
    pub variables: &'a Variables,
    pub arguments: &'a mut Arguments,
}

pub(super) fn select(ir: &lanescope_ir::Function, context: Context) -> Function {
    let flow = Flow::new(ir);
    let mut selector = Selector {
        first_device_write: memory::first_device_write(ir, context.storage),
        has_written_device: false,
        ir,
        context,
        derivations: Derivations::new(ir),
        uses: ir.use_counts(),
        homes: homes(ir),
        function: Function::default(),
        sources: SecondaryMap::new(),
        words: FxHashMap::default(),
        tests: FxHashMap::default(),
        runs: FxHashMap::default(),
        origin: Origin::default(),
    };
    for position in 0..ir.layout.len() {
        selector.block(&flow, position);
    }
    selector.join_returns();
    selector.function
}

struct Selector<'a> {
    ir: &'a lanescope_ir::Function,
    context: Context<'a>,
    derivations: Derivations,
    uses: SecondaryMap<Value, u32>,
    homes: SecondaryMap<Value, usize>,
    first_device_write: usize,
    /// Whether one of the instructions so far has.
    has_written_device: bool,
    function: Function,
    sources: SecondaryMap<Value, Option<Source>>,
    /// The low and the high word of each pair.
    words: FxHashMap<Temp, [Source; 2]>,
    /// For the booleans that one comparison decides.
    tests: FxHashMap<Value, Test>,
    /// The accesses of this block, by the one at whose place they are done together.
    runs: FxHashMap<Value, Run>,
    origin: Origin,
}

impl Selector<'_> {
    fn block(&mut self, flow: &Flow, position: usize) {
        let data = &self.ir.blocks[self.ir.layout[position]];
        let innermost = flow.loops(position).next();
        let loop_depth = innermost.map_or(0, |(header, _)| self.function.blocks[header - 1].loop_depth + 1);
        self.function.blocks.push(Block { innermost, loop_depth, ..Block::default() });
        self.origin =
            data.params.first().or(data.body.first()).map_or(data.exit_origin, |&first| self.ir.nodes[first].origin);
        let params = self.temps(data.params.iter().map(|&param| self.ir.ty(param)));
        if position == 0 {
            self.push(Inst::new(Kind::Enter, &params, [], self.origin));
        } else {
            self.function.blocks[position].params.clone_from(&params);
        }
        data.params.iter().zip(params).for_each(|(&param, temp)| self.receive(param, temp));

        self.runs = vectors::runs(self.ir, &data.body, |pointers| {
            self.derivations.are_distinct(self.ir, pointers, self.context.program.may_alias)
        });
        for (index, &value) in data.body.iter().enumerate() {
            self.origin = self.ir.nodes[value].origin;
            self.instruction(value, &data.body[index + 1..]);
        }

        self.origin = data.exit_origin;
        let edges = data.exit.edges().iter().map(|edge| Edge {
            target: flow.position(edge.target),
            args: edge.args.iter().map(|&arg| self.source(arg)).collect(),
        });
        let edges = edges.collect();
        let (kind, args) = match &data.exit {
            Exit::Jump(_) => (Kind::Jump, Vec::new()),
            &Exit::Branch(condition, _) => {
                let test = self.integer_test(condition);
                (Kind::Branch(test.condition), test.operands.into())
            }
            Exit::Return(values) => (Kind::Return, values.iter().map(|&value| self.source(value).into()).collect()),
        };
        self.push(Inst::new(kind, &[], args, self.origin));
        self.function.blocks[position].edges = edges;
    }

    /// A SIMD group has one program counter, so the lanes that return early wait for the rest in a last block.
    fn join_returns(&mut self) {
        let target = self.function.blocks.len();
        if self.function.blocks.iter().position(|block| block.edges.is_empty()) == Some(target - 1) {
            return;
        }
        for block in self.function.blocks.iter_mut().filter(|block| block.edges.is_empty()) {
            let exit = block.body.last_mut().expect("a block has an exit");
            block.edges.push(Edge { target, args: exit.sources().collect() });
            *exit = Inst::new(Kind::Jump, &[], [], exit.origin);
        }
        let params = self.temps(self.ir.results.iter().copied());
        let exit = Inst::new(Kind::Return, &[], params.iter().map(|&param| Source::Temp(param).into()), self.origin);
        self.function.blocks.push(Block { params, body: vec![exit], ..Block::default() });
    }

    /// `following` is the rest of the block, which starts with the results of a call.
    fn instruction(&mut self, value: Value, following: &[Value]) {
        let node = &self.ir.nodes[value];
        self.has_written_device |= writes_device(node.op);
        self.sources[value] = match node.op {
            Op::Scalar(op) => Some(self.scalar(value, op)),
            Op::Element(array) => Some(self.buffer(array, self.ir.bits(node.args[0]).unwrap_or(0) as u32)),
            Op::Load(_) | Op::Store(_) => return self.transfer(value),
            Op::Atomic(op, space, order) => self.atomic(value, op, space, order),
            Op::Fence(_) | Op::Barrier(_) => return self.barrier(node.op),
            Op::Call(_) | Op::CallIndirect(_) => return self.call(value, following),
            Op::Result(_) => return,
            Op::First
                if self.uses[value] == 1
                    && following
                        .first()
                        .is_some_and(|&next| self.is_election(next) && self.ir.nodes[next].args[1] == value) =>
            {
                return;
            }
            _ => Some(self.across_lanes(value)),
        };
    }

    fn scalar(&mut self, value: Value, op: S) -> Source {
        let node = &self.ir.nodes[value];
        match (op, &node.args[..]) {
            (S::Bitcast, &[bits]) => self.source(bits),
            (S::Select, &[condition, yes, no]) => {
                let (test, choices) = (self.test(condition), [self.source(yes), self.source(no)]);
                self.choose(test, choices)
            }
            _ if node.ty == Type::Bool => self.boolean(value, op),
            (_, &[first, ..]) if node.ty.is_float() || self.ir.ty(first).is_float() => self.float_operation(value, op),
            _ if node.ty.bits() == 64 => self.wide_operation(value, op),
            _ => self.integer_operation(value, op),
        }
    }

    fn call(&mut self, value: Value, following: &[Value]) {
        let node = &self.ir.nodes[value];
        let mut args: Vec<_> = node.args.iter().map(|&arg| self.source(arg)).collect();
        let (callee, types) = match node.op {
            Op::Call(callee) => (Some(callee), &self.context.program.functions[callee].results),
            Op::CallIndirect(signature) => {
                args[0] = self.words_of(args[0])[0];
                (None, &self.context.program.signatures[signature].results)
            }
            _ => unreachable!("only calls are passed"),
        };
        let results = self.temps(types.iter().copied());
        self.push(Inst::new(Kind::Call(callee), &results, args.into_iter().map(Arg::from), self.origin));
        for &result in following {
            let Op::Result(index) = self.ir.nodes[result].op else { break };
            self.receive(result, results[index as usize]);
        }
    }

    fn temps(&mut self, types: impl Iterator<Item = Type>) -> Vec<Temp> {
        types.map(|ty| self.function.temps.push(Shape::of(ty))).collect()
    }

    fn receive(&mut self, value: Value, temp: Temp) {
        self.sources[value] = Some(self.defined(temp));
    }

    fn position(&self) -> usize {
        self.function.blocks.len() - 1
    }

    fn push(&mut self, inst: Inst) {
        let position = self.position();
        self.function.blocks[position].body.push(inst);
    }

    fn define(&mut self, kind: Kind, shape: Shape, args: impl IntoIterator<Item = Arg>) -> Source {
        let result = self.function.temps.push(shape);
        self.push(Inst::new(kind, &[result], args, self.origin));
        self.defined(result)
    }

    /// An instruction whose first operand is its result.
    fn compute<const N: usize>(&mut self, opcode: Opcode, shape: Shape, args: [Arg; N]) -> Source {
        self.define(Kind::Machine { opcode, saturates: false }, shape, [Arg::Result].into_iter().chain(args))
    }

    /// An instruction that must run, with all its operands. It has a result if it is given a shape.
    fn perform(&mut self, opcode: Opcode, shape: Option<Shape>, args: &[Arg]) -> Option<Source> {
        let result = shape.map(|shape| self.function.temps.push(shape));
        let inst =
            Inst::new(Kind::Machine { opcode, saturates: false }, result.as_slice(), args.iter().copied(), self.origin);
        self.push(Inst { has_effect: true, ..inst });
        result.map(|result| self.defined(result))
    }

    /// The arguments of a value that `op` makes, if its user may as well do that work: nobody else needs it, and it has
    /// not been taken out of a loop.
    fn absorbable(&self, op: S, value: Value) -> Option<&[Value]> {
        let innermost = |position: usize| self.function.blocks[position].innermost;
        let is_near = || innermost(self.homes[value]) == innermost(self.position());
        self.ir.made_by(op, value).filter(|_| self.uses[value] == 1 && is_near())
    }

    /// The first argument and the constant second one of a value that `op` makes.
    fn with_constant(&self, op: S, value: Value) -> Option<(Value, u64)> {
        let args = self.ir.made_by(op, value)?;
        Some((args[0], self.ir.bits(args[1])?))
    }
}
