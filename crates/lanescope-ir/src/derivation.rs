//! Follows chains of [`ScalarOp::Advance`] back to the pointer that they start from.

use cranelift_entity::SecondaryMap;

use crate::function::{Function, Value};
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

    pub fn of(&self, pointer: Value) -> Derivation {
        self.0[pointer].unwrap_or(Derivation { root: pointer, offset: Some(0) })
    }
}
