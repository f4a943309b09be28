//! Works out, for all lanes, the values that depend on the lane's number alone.
//!
//! Source that suits any subgroup size computes much that turns out constant at 32 lanes, and spells a shuffle down as
//! one by index.

use std::array::from_fn;

use lanescope_ir::builder::Builder;
use lanescope_ir::function::Node;
use lanescope_ir::op::{Builtin, Shuffle};
use lanescope_ir::{Function, Op, Type, Value, passes, scalar};
use rustc_hash::FxHashMap;

const LANES: usize = super::lanes::LANES as usize;

type Table = [u64; LANES];

pub(super) fn fold(function: &mut Function) {
    let mut tables: FxHashMap<Value, Table> = FxHashMap::default();
    let numbers: Table = from_fn(|lane| lane as u64);
    passes::rewrite(function, |b, value, node| {
        let table = match node.op {
            Op::Builtin(Builtin::Lane) => numbers,
            Op::Shuffle(Shuffle::Index) => return shuffle_down(b, node, tables.get(&node.args[1])?),
            _ => computed(b, node, &tables)?,
        };
        if table == [table[0]; LANES] {
            return Some(b.int(node.ty, table[0]));
        }
        let is_lane = table == numbers && node.ty == Type::I32 && !node.args.is_empty();
        let lane = is_lane.then(|| b.emit(Op::Builtin(Builtin::Lane), Type::I32, &[]));
        tables.insert(lane.unwrap_or(value), table);
        lane
    });
}

fn computed(b: &Builder, node: &Node, tables: &FxHashMap<Value, Table>) -> Option<Table> {
    let Op::Scalar(op) = node.op else { return None };
    let mut args = [[0; LANES]; 3];
    for (place, arg) in args.iter_mut().zip(&node.args) {
        *place = tables.get(arg).copied().or_else(|| Some([b.bits(*arg)?; LANES]))?;
    }
    let types: Vec<_> = node.args.iter().map(|&arg| b.ty(arg)).collect();
    let compute = scalar::on_bits(op, &types, node.ty)?;
    Some(from_fn(|lane| compute(args[0][lane], args[1][lane], args[2][lane])))
}

fn shuffle_down(b: &Builder, node: &Node, sources: &Table) -> Option<Value> {
    let read = |lane: usize, source: u64| if source < LANES as u64 { source } else { lane as u64 };
    let distance = sources[0];
    let goes_down = (0..LANES).all(|lane| read(lane, sources[lane]) == read(lane, lane as u64 + distance));
    goes_down.then(|| b.emit(Op::Shuffle(Shuffle::Down), node.ty, &[node.args[0], b.int(Type::I32, distance)]))
}
