//! Finds the loads and the stores of a block that one instruction can do together.

use lanescope_ir::op::Space;
use lanescope_ir::scalar::ScalarOp;
use lanescope_ir::{Function, Op, Type, Value};
use rustc_hash::FxHashMap;

const MOST_COMPONENTS: i64 = 4;

/// Accesses wait for neighbours for no longer than this, so that registers are not held for long.
const MOST_WAITING: usize = 32;

/// Accesses at consecutive addresses.
pub(super) struct Run {
    pub space: Space,
    pub pointer: Option<Value>,
    pub offset: i64,
    /// That of a component, in bytes. A 64-bit value is two components.
    pub size: u32,
    pub members: Vec<Value>,
}

#[derive(Clone, Copy)]
struct Access {
    value: Value,
    /// Within the block.
    index: usize,
    is_store: bool,
    space: Space,
    pointer: Option<Value>,
    offset: i64,
    bytes: u32,
}

/// The pointer that an address lies a constant number of bytes from, or none if it is a constant itself.
pub(super) fn split(function: &Function, address: Value) -> (Option<Value>, i64) {
    let moved = function.made_by(ScalarOp::Advance, address);
    match (function.bits(address), moved.and_then(|args| Some((args[0], function.distance(args[1], args[2])?)))) {
        (Some(bits), _) => (None, bits as i64),
        (_, Some((pointer, bytes))) => (Some(pointer), bytes),
        _ => (Some(address), 0),
    }
}

/// The type that a load or a store moves.
pub(super) fn moved_type(function: &Function, access: Value) -> Type {
    let node = &function.nodes[access];
    node.args.get(1).map_or(node.ty, |&stored| function.ty(stored))
}

/// Loads are done at the place of the first, and stores at that of the last.
pub(super) fn runs(
    function: &Function,
    body: &[Value],
    are_distinct: impl Fn([Value; 2]) -> bool,
) -> FxHashMap<Value, Run> {
    let (mut runs, mut waiting) = (FxHashMap::default(), Vec::<Access>::new());
    let address = |access: Value| function.nodes[access].args[0];
    for (index, &value) in body.iter().enumerate() {
        let node = &function.nodes[value];
        let (Op::Load(how) | Op::Store(how)) = node.op else {
            if node.op.has_effect() && !matches!(node.op, Op::Shuffle(_)) {
                close(std::mem::take(&mut waiting), &mut runs);
            }
            continue;
        };
        let (pointer, offset) = split(function, node.args[0]);
        let is_store = matches!(node.op, Op::Store(_));
        let access = Access {
            value,
            index,
            is_store,
            space: how.space,
            pointer,
            offset,
            bytes: moved_type(function, value).bytes(),
        };
        if how.volatile || waiting.len() == MOST_WAITING {
            close(std::mem::take(&mut waiting), &mut runs);
        } else if waiting
            .iter()
            .any(|&earlier| access.must_follow(earlier) && !are_distinct([value, earlier.value].map(address)))
        {
            close(waiting.extract_if(.., |earlier| earlier.space == access.space).collect(), &mut runs);
        }
        waiting.push(access);
    }
    close(waiting, &mut runs);
    runs
}

impl Access {
    fn must_follow(self, earlier: Self) -> bool {
        let distance = self.offset.abs_diff(earlier.offset);
        let is_apart = self.pointer == earlier.pointer
            && distance >= if self.offset < earlier.offset { self.bytes } else { earlier.bytes }.into();
        self.space == earlier.space && (self.is_store || earlier.is_store) && !is_apart
    }

    fn size(self) -> u32 {
        self.bytes.min(4)
    }
}

/// No two of the accesses depend on each other.
fn close(mut accesses: Vec<Access>, runs: &mut FxHashMap<Value, Run>) {
    let kind = |access: &Access| (access.is_store, access.space as u8, access.pointer, access.size());
    accesses.sort_by_key(|access| (kind(access), access.offset));
    let mut rest = &accesses[..];
    while let Some(&first) = rest.first() {
        let mut length = 0;
        let joins = |access: &&Access| {
            let is_next = kind(access) == kind(&first) && access.offset.wrapping_sub(first.offset) == length;
            length += i64::from(access.bytes);
            is_next && length <= MOST_COMPONENTS * i64::from(first.size())
        };
        let members;
        (members, rest) = rest.split_at(rest.iter().take_while(joins).count());
        let place = members.iter().min_by_key(|access| if first.is_store { !access.index } else { access.index });
        let Access { space, pointer, offset, .. } = first;
        let run = Run {
            space,
            pointer,
            offset,
            size: first.size(),
            members: members.iter().map(|access| access.value).collect(),
        };
        runs.insert(place.unwrap_or(&first).value, run);
    }
}
