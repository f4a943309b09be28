//! The layout of a variable with the names of its parts, which leads from bytes back to the source.

use std::sync::Arc;

use crate::interface::Number;

#[derive(Debug)]
pub enum Form {
    Leaf(Leaf),
    /// A runtime array has no count. The elements overlap only in a row-major matrix, which `is_interleaved`.
    Sequence {
        element: Arc<Form>,
        count: Option<u64>,
        stride: u64,
        is_vector: bool,
        is_interleaved: bool,
    },
    /// Without the members that hold nothing.
    Struct(Vec<Field>),
}

#[derive(Debug)]
pub struct Field {
    /// A wrapper's only member has none.
    pub name: Option<String>,
    pub offset: u64,
    pub form: Arc<Form>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaf {
    Number { number: Number, bytes: u64 },
    Bool { bytes: u64 },
    Pointer,
}

/// One scalar of a variable.
#[derive(Clone, Debug)]
pub struct Part {
    /// What follows the variable's name, such as `[2].x`.
    pub path: String,
    pub offset: u64,
    pub leaf: Leaf,
}

impl Leaf {
    pub fn bytes(self) -> u64 {
        match self {
            Self::Number { bytes, .. } | Self::Bool { bytes } => bytes,
            Self::Pointer => 8,
        }
    }
}

impl Part {
    pub fn end(&self) -> u64 {
        self.offset.saturating_add(self.leaf.bytes())
    }

    fn within(mut self, step: &str, start: u64) -> Self {
        self.path.insert_str(0, step);
        Self { offset: self.offset.saturating_add(start), ..self }
    }
}

impl Form {
    /// The scalar that holds the byte at `offset`.
    pub fn part_at(&self, offset: u64) -> Option<Part> {
        match self {
            &Self::Leaf(leaf) => (offset < leaf.bytes()).then(|| Part { path: String::new(), offset: 0, leaf }),
            &Self::Sequence { ref element, count, stride, is_vector, is_interleaved } => {
                let last = offset.checked_div(stride)?;
                let candidates = if is_interleaved { 0 } else { last }..count.unwrap_or(u64::MAX).min(last + 1);
                candidates.into_iter().find_map(|index| {
                    let start = index * stride;
                    Some(element.part_at(offset - start)?.within(&index_step(index, is_vector), start))
                })
            }
            Self::Struct(fields) => {
                let field = fields.iter().filter(|field| field.offset <= offset).max_by_key(|field| field.offset)?;
                Some(field.form.part_at(offset - field.offset)?.within(&field.step(), field.offset))
            }
        }
    }

    /// The first scalars, in the order of their declaration.
    pub fn parts(&self, most: usize) -> Vec<Part> {
        let mut parts = Vec::new();
        let mut add = |form: &Self, step: &str, start: u64| {
            let inner = form.parts(most - parts.len());
            let is_empty = inner.is_empty();
            parts.extend(inner.into_iter().map(|part| part.within(step, start)));
            !is_empty
        };
        match self {
            _ if most == 0 => {}
            &Self::Leaf(leaf) => return vec![Part { path: String::new(), offset: 0, leaf }],
            &Self::Sequence { ref element, count, stride, is_vector, .. } => {
                for index in 0..count.unwrap_or(0) {
                    if !add(element, &index_step(index, is_vector), index.saturating_mul(stride)) {
                        break;
                    }
                }
            }
            Self::Struct(fields) => {
                for field in fields {
                    if !add(&field.form, &field.step(), field.offset) {
                        break;
                    }
                }
            }
        }
        parts
    }
}

impl Field {
    fn step(&self) -> String {
        self.name.as_ref().map_or(String::new(), |name| format!(".{name}"))
    }
}

fn index_step(index: u64, is_vector: bool) -> String {
    let letter = "xyzw".chars().nth(index as usize).filter(|_| is_vector);
    letter.map_or_else(|| format!("[{index}]"), |letter| format!(".{letter}"))
}
