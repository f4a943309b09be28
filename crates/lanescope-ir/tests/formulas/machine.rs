//! Builds a function, expands it, and evaluates it with the liberties that a GPU takes.

use cranelift_entity::{EntityRef, PrimaryMap};
use lanescope_ir::builder::Builder;
use lanescope_ir::function::Exit;
use lanescope_ir::program::OriginData;
use lanescope_ir::scalar::{self, OnBits, ScalarOp as S};
use lanescope_ir::{Function, Op, Program, Type, Value, formulas, passes};

/// More blocks than any formula's loop visits.
const MOST_BLOCKS: usize = 1000;

/// What differs between the machines that a formula must suit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Liberties {
    /// Units in the last place by which the approximate instructions miss an inexact result.
    skew: i32,
    /// Whether a product is fused with the sum that it feeds.
    fuses: bool,
}

pub(crate) const MACHINES: [Liberties; 3] =
    [Liberties { skew: 0, fuses: false }, Liberties { skew: 1, fuses: true }, Liberties { skew: -1, fuses: true }];

pub(crate) struct Formula {
    pub function: Function,
    definitions: Vec<Option<OnBits>>,
}

impl Formula {
    pub(crate) fn of(op: S, args: &[Type], result: Type) -> Self {
        Self::new(args, |b, args| b.emit(Op::Scalar(op), result, args))
    }

    /// Checks that the expansion is well formed, and has only basic operations and no doubles.
    pub(crate) fn new(params: &[Type], body: impl FnOnce(&Builder, &[Value]) -> Value) -> Self {
        let function = expanded(params, body);
        let mut definitions = vec![None; function.nodes.len()];
        for value in function.instructions() {
            let node = &function.nodes[value];
            let types: Vec<_> = node.args.iter().map(|&arg| function.ty(arg)).collect();
            if let Op::Scalar(op) = node.op {
                assert!(formulas::is_basic(op, &types, node.ty), "{op:?} from {types:?} to {} remains", node.ty);
                definitions[value.index()] = scalar::on_bits(op, &types, node.ty);
            }
        }
        Self { function, definitions }
    }

    /// The number of operations, apart from those that are part of another instruction or only rename bits.
    pub(crate) fn cost(&self) -> usize {
        let is_free = |op: S| op.is_comparison() || matches!(op, S::Bitcast | S::UConvert | S::FNeg | S::FAbs);
        let ops = self.function.instructions().map(|value| self.function.nodes[value].op);
        ops.filter(|&op| matches!(op, Op::Scalar(op) if !is_free(op))).count()
    }

    pub(crate) fn run(&self, machine: Liberties, args: &[u64]) -> u64 {
        let function = &self.function;
        let mut values: Vec<_> = function.nodes.keys().map(|value| function.bits(value).unwrap_or(0)).collect();
        let (mut block, mut args) = (&function.blocks[function.layout[0]], args.to_vec());
        for _ in 0..MOST_BLOCKS {
            for (param, &arg) in block.params.iter().zip(&args) {
                values[param.index()] = arg;
            }
            for &value in &block.body {
                values[value.index()] = self.compute(machine, value, &values);
            }
            let edge = match &block.exit {
                Exit::Jump(edge) => edge,
                Exit::Branch(condition, edges) => &edges[usize::from(values[condition.index()] == 0)],
                Exit::Return(results) => return values[results[0].index()],
            };
            args = edge.args.iter().map(|arg| values[arg.index()]).collect();
            block = &function.blocks[edge.target];
        }
        panic!("the formula does not end");
    }

    fn compute(&self, machine: Liberties, value: Value, values: &[u64]) -> u64 {
        let node = &self.function.nodes[value];
        let (Op::Scalar(op), Some(definition)) = (node.op, self.definitions[value.index()]) else {
            return values[node.args[0].index()];
        };
        let raw = |index: usize| node.args.get(index).map_or(0, |arg| values[arg.index()]);
        if matches!(op, S::Select | S::Bitcast) {
            return definition(raw(0), raw(1), raw(2));
        }
        let read = |arg: Value| flush(self.function.ty(arg), values[arg.index()]);
        let args = [0, 1, 2].map(|index| node.args.get(index).map_or(0, |&arg| read(arg)));
        let result = match op {
            S::FAdd | S::FSub if machine.fuses && node.ty == Type::F32 => self.fused(op, &node.args, read),
            S::FDiv | S::Exp2 | S::Log2 | S::InverseSqrt | S::Sin | S::Cos if node.ty == Type::F32 => {
                Some(approximate(op, args.map(single), machine.skew))
            }
            _ => None,
        };
        let result = result.map_or_else(|| definition(args[0], args[1], args[2]), |result| result.to_bits().into());
        if is_nan(node.ty, result) { scalar::float_bits(node.ty, f64::NAN) } else { flush(node.ty, result) }
    }

    fn fused(&self, op: S, args: &[Value], read: impl Fn(Value) -> u64) -> Option<f32> {
        let signs = [1.0, if op == S::FSub { -1.0 } else { 1.0 }];
        (0..2).find_map(|side| {
            let factors = self.function.made_by(S::FMul, args[side])?;
            let [x, y, z] = [factors[0], factors[1], args[1 - side]].map(|value| single(read(value)));
            Some((x * signs[side]).mul_add(y, z * signs[1 - side]))
        })
    }
}

/// A function of one result after expansion and simplification, each of which the verifier has passed.
pub(crate) fn expanded(params: &[Type], body: impl FnOnce(&Builder, &[Value]) -> Value) -> Function {
    let b = Builder::new(Function::default());
    let params: Vec<_> = params.iter().map(|&ty| b.add_param(b.block(), ty)).collect();
    let result = body(&b, &params);
    b.exit(Exit::Return([result][..].into()));
    let mut function = b.finish();
    function.results = vec![function.ty(result)];

    let mut functions = PrimaryMap::new();
    let entry = functions.push(function);
    let mut program = Program {
        may_alias: false,
        interface: lanescope_ir::interface::Interface::default(),
        entry,
        functions,
        globals: PrimaryMap::new(),
        constant_resources: cranelift_entity::EntitySet::new(),
        signatures: PrimaryMap::new(),
        origins: [OriginData { offset: 0, function: None, source: None, inlined_at: None }].into_iter().collect(),
        files: [].into(),
        probes: PrimaryMap::new(),
        filled_lanes: 32,
        descriptors: None,
    };
    for pass in [formulas::expand, passes::simplify] {
        pass(&mut program.functions[entry]);
        lanescope_ir::verify(&program).unwrap();
    }
    std::mem::take(&mut program.functions[entry])
}

/// A reciprocal always misses. The other instructions are right where the result is a float, as at 0 and 1.
fn approximate(op: S, [x, y, _]: [f32; 3], skew: i32) -> f32 {
    let wide = f64::from(x);
    let exact = match op {
        S::FDiv if x == 1.0 => 1.0 / f64::from(y),
        S::FDiv => return x / y,
        S::Exp2 => wide.exp2(),
        S::Log2 => wide.log2(),
        S::InverseSqrt => 1.0 / wide.sqrt(),
        S::Sin => return (wide.sin() - f64::from(skew) * 2e-7) as f32,
        _ => return (wide.cos() - f64::from(skew) * 2e-7) as f32,
    };
    let nearest = exact as f32;
    let misses = nearest.is_normal() && (op == S::FDiv || f64::from(nearest) != exact);
    if misses { f32::from_bits(nearest.to_bits().wrapping_add_signed(skew)) } else { nearest }
}

fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

pub(crate) fn flush(ty: Type, bits: u64) -> u64 {
    if ty == Type::F32 && single(bits).is_subnormal() { bits & ty.sign_bit() } else { bits }
}

pub(crate) fn is_nan(ty: Type, bits: u64) -> bool {
    ty.is_float() && scalar::float_value(ty, bits).is_nan()
}

/// Asserts that a formula gives these bits on every machine. Any NaN stands for any other.
#[track_caller]
pub(crate) fn assert_gives(formula: &Formula, args: &[u64], expected: u64, what: impl std::fmt::Debug) {
    let ty = formula.function.results[0];
    for machine in MACHINES {
        let found = formula.run(machine, args);
        let agrees = found == expected || (is_nan(ty, found) && is_nan(ty, expected));
        assert!(agrees, "{what:?} of {args:#x?} is {expected:#x}, not {found:#x}, on {machine:?}");
    }
}

/// Asserts that the formula of an operation gives the bits of its definition, on edge values and random ones.
#[track_caller]
pub(crate) fn assert_exact(op: S, types: &[Type], result: Type, count: usize) {
    let (formula, definition) = (Formula::of(op, types, result), scalar::on_bits(op, types, result).unwrap());
    for [x, y, z] in crate::samples::tuples(types, count) {
        assert_gives(&formula, &[x, y, z], definition(x, y, z), (op, types, result));
    }
}
