//! What a slot holds, as a table shows it.

use lanescope_launch::number;

use crate::Diagnostic;
use crate::run::{Dispatch, Value};

pub struct Numbers {
    /// Such as `f32`, or `mixed` for a block whose members differ.
    pub type_name: &'static str,
    /// The length of each dimension.
    pub shape: Vec<u64>,
    /// The first of them, each with its byte offset.
    pub values: Vec<(u64, Value)>,
    pub count: u64,
}

impl Numbers {
    /// `type_name` replaces the types that the source gives.
    pub fn of(dispatch: &Dispatch, slot: &str, type_name: Option<&str>, most: usize) -> Result<Self, Diagnostic> {
        let elements = dispatch.elements(slot)?;
        let stated = type_name.map(number::named).transpose().map_err(crate::ir::refusal)?;
        let (bytes, mut values, mut count) = (elements.buffer.bytes(), Vec::new(), 0);
        elements.reading(stated).for_each(bytes.len(), |offset, number| {
            count += 1;
            if values.len() < most {
                values.push((offset, Value(number::Value::read(number, &bytes[offset as usize..]))));
            }
        });
        let mut types = values.iter().map(|(_, Value(value))| value.number());
        let first = types.next().map_or(elements.buffer.type_name(), number::name);
        let type_name = if types.all(|other| number::name(other) == first) { first } else { "mixed" };
        let shape = Some(elements.buffer.shape()).filter(|shape| shape.iter().product::<u64>() == count);
        Ok(Self { type_name, shape: shape.unwrap_or_else(|| vec![count]), values, count })
    }

    /// What the source calls each value, such as `particles[3].mass`.
    pub fn names(&self, dispatch: &Dispatch, slot: &str) -> Result<Vec<String>, Diagnostic> {
        let elements = dispatch.elements(slot)?;
        Ok(self.values.iter().map(|&(offset, Value(value))| elements.name(offset, value.number())).collect())
    }
}
