//! From shapes to the forms that a recording shows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Type;
use crate::interface::Number;
use crate::lower::shapes::{Kind, Role, ShapeId};
use crate::lower::{Lowerer, metal};
use crate::probe::{Field, Form, Leaf};

/// Types that name each other twice over would otherwise have forms of exponential size.
pub(super) type Cache = FxHashMap<(u32, String), Arc<Form>>;

impl Lowerer<'_> {
    /// `spelling` is Metal's name for the numbers in it, or empty.
    pub(super) fn form(&mut self, shape: ShapeId, spelling: &str) -> Arc<Form> {
        let key = (shape.as_u32(), spelling.to_owned());
        if let Some(form) = self.recorded.forms.get(&key) {
            return Arc::clone(form);
        }
        let form = Arc::new(self.new_form(shape, spelling));
        self.recorded.forms.insert(key, Arc::clone(&form));
        form
    }

    /// What a pointer leads to.
    pub(super) fn open_array_form(&mut self, element: ShapeId, spelling: &str) -> Arc<Form> {
        let (stride, element) = (self.shapes[element].size, self.form(element, spelling));
        Arc::new(Form::Sequence { element, count: None, stride, is_vector: false, is_interleaved: false })
    }

    fn new_form(&mut self, shape: ShapeId, spelling: &str) -> Form {
        let bytes = self.shapes[shape].size;
        match self.shapes[shape].kind.clone() {
            Kind::Scalar { ty, .. } => Form::Leaf(match self.shapes.number(shape, metal::is_signed(spelling)) {
                Some(_) if ty == Type::I16 && spelling.contains("bfloat") => {
                    Leaf::Number { number: Number::BF16, bytes }
                }
                Some(number) if !spelling.contains("bool") => Leaf::Number { number, bytes },
                _ => Leaf::Bool { bytes },
            }),
            Kind::Sequence { role, element, count, stride } => {
                let is_packed = spelling.starts_with("packed_") && self.shapes[element].scalars == 1;
                Form::Sequence {
                    is_vector: (role == Role::Vector || is_packed) && matches!(count, Some(..=4)),
                    is_interleaved: role == Role::Matrix && self.shapes[element].size > stride,
                    element: self.form(element, spelling),
                    count,
                    stride,
                }
            }
            Kind::Struct { id, members } => {
                // A union has no named member, and shows its bytes.
                let has_padding =
                    self.index.is_metal && (0..members.len()).any(|at| self.index.member_name(id, at).is_some());
                let mut fields = Vec::new();
                for (at, member) in members.iter().enumerate() {
                    let name = self.index.member_name(id, at);
                    let is_padding = has_padding && name.is_none();
                    let form = self.form(member.shape, &self.index.metal_type(id, Some(at)).unwrap_or_default());
                    if !is_padding && !is_empty(&form) {
                        let name = name.or_else(|| (members.len() > 1).then(|| at.to_string()));
                        // The only member of Metal's `array` is indexed as the whole is.
                        let name = name.filter(|name| !(self.index.is_metal && name == "_elements"));
                        fields.push(Field { name, offset: member.offset, form });
                    }
                }
                Form::Struct(fields)
            }
            Kind::Pointer { .. } | Kind::Function { .. } => Form::Leaf(Leaf::Pointer),
            Kind::Void | Kind::Opaque(_) => Form::Struct(Vec::new()),
        }
    }
}

fn is_empty(form: &Form) -> bool {
    match form {
        Form::Leaf(_) => false,
        Form::Sequence { element, count, .. } => *count == Some(0) || is_empty(element),
        Form::Struct(fields) => fields.is_empty(),
    }
}
