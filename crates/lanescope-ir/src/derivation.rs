//! Follows chains of [`ScalarOp::Advance`] back to the pointer that they start from.

use cranelift_entity::SecondaryMap;

use crate::function::{Function, Value};
use crate::op::Op;
use crate::scalar::ScalarOp;

/// Where a pointer comes from.
#[derive(Clone, Copy)]
pub struct Derivation {
    /// The first pointer of the chain, which may be the pointer itself.
    pub root: Value,
    /// The distance from there in bytes, if it is constant.
    pub offset: Option<i64>,
}

pub struct Derivations(SecondaryMap<Value, Option<Derivation>>);

impl Derivations {
    pub fn new(function: &Function) -> Self {
        let mut this = Self(SecondaryMap::new());
        for value in function.instructions() {
            if let Some(&[base, index, scale]) = function.made_by(ScalarOp::Advance, value) {
                let Derivation { root, offset } = this.of(base);
                let offset = offset.and_then(|offset| offset.checked_add(function.distance(index, scale)?));
                this.0[value] = Some(Derivation { root, offset });
            }
        }
        this
    }

    /// Whether two pointers plainly lead into different variables or buffers. `may_alias` is the program's.
    pub fn are_distinct(&self, function: &Function, pointers: [Value; 2], may_alias: bool) -> bool {
        match pointers.map(|pointer| function.nodes[self.of(pointer).root].op) {
            [Op::Slot(a), Op::Slot(b)] => a != b,
            [Op::Global(a), Op::Global(b)] => a != b && !may_alias,
            _ => false,
        }
    }

    pub fn of(&self, pointer: Value) -> Derivation {
        self.0[pointer].unwrap_or(Derivation { root: pointer, offset: Some(0) })
    }
}
