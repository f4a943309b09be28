//! The text of one level of a type.

use std::fmt::Write;

use lanescope_spirv::spec::{self, Op};

use super::attributes::{bare_integer, enumerant, symbol};
use super::spelling::Spelling;
use crate::dialect::{Dress, IMAGE_FIELDS, Opcode, Vocabulary};
use crate::tree::{Attribute, Decoration, Length, Name, Sign, Structure, Type, TypeId};

impl Spelling<'_> {
    pub(super) fn written_out(&mut self, ty: TypeId, out: &mut String) {
        let tree = self.tree;
        match &tree.types[ty] {
            Type::Void => out.push_str("none"),
            Type::Bool => out.push_str("i1"),
            Type::Integer { width, sign } => {
                let prefix = match sign {
                    Sign::Signless => "",
                    Sign::Signed => "s",
                    Sign::Unsigned => "u",
                };
                let _ = write!(out, "{prefix}i{width}");
            }
            Type::Float(float) => out.push_str(float.name),
            &Type::Vector { element, count } => self.generic("vector", &sizes(&[count]), element, &[], out),
            &Type::Matrix { column, count } => self.generic("!spirv.matrix", &format!("{count} x "), column, &[], out),
            &Type::Array { element, length, stride } => {
                let mut count = String::new();
                match length {
                    Length::Fixed(fixed) => count = fixed.to_string(),
                    Length::Symbol(name) => symbol(self.counted(name), &mut count),
                    Length::Runtime => return self.generic("!spirv.rtarray", "", element, &[stride_text(stride)], out),
                }
                self.generic("!spirv.array", &(count + " x "), element, &[stride_text(stride)], out);
            }
            Type::Struct(structure) => self.structure(None, structure, out),
            &Type::Named(name) => self.named(name, out),
            &Type::Pointer { pointee, class, stride } => {
                let name = if tree.signature(pointee).is_some() { "!spirv.INTEL.functionptr" } else { "!spirv.ptr" };
                self.generic(name, "", pointee, &[bare(Vocabulary::StorageClass, class), stride_text(stride)], out);
            }
            Type::Function { parameters, result } => {
                out.push('(');
                self.commas(parameters.iter().copied(), out, Self::ty);
                out.push_str(") -> ");
                if tree.types[*result] == Type::Void { out.push_str("()") } else { self.ty(*result, out) }
            }
            Type::Image { element, fields } => {
                let fields: Vec<_> =
                    IMAGE_FIELDS.into_iter().zip(fields).map(|(vocabulary, &field)| bare(vocabulary, field)).collect();
                self.generic("!spirv.image", "", *element, &fields, out);
            }
            &Type::SampledImage(image) => self.generic("!spirv.sampled_image", "", image, &[], out),
            &Type::Cooperative { element, rows, columns, scope, usage } => {
                let fields = [bare(Vocabulary::Scope, scope), bare(Vocabulary::MatrixUse, usage)];
                self.generic("!spirv.coopmatrix", &sizes(&[rows, columns]), element, &fields, out);
            }
            Type::Tensor { element, shape } => self.generic("tensor", &sizes(shape), *element, &[], out),
            Type::ArmTensor { element, shape } => {
                self.generic("!spirv.arm.tensor", &shape.as_deref().map_or("*x".to_owned(), sizes), *element, &[], out);
            }
            Type::Other { opcode, .. } if *opcode == Op::TypeSampler as u32 => out.push_str("!spirv.sampler"),
            Type::Other { opcode, literals } => {
                let _ = write!(out, "!spirv.{}", &Opcode::core(*opcode).entry().name()["OpType".len()..]);
                if !literals.is_empty() {
                    out.push('<');
                    self.commas(literals.iter().copied(), out, Self::constant);
                    out.push('>');
                }
            }
        }
    }

    /// `name<prefix element, fields>`
    fn generic(&mut self, name: &str, prefix: &str, element: TypeId, fields: &[Option<String>], out: &mut String) {
        let _ = write!(out, "{name}<{prefix}");
        self.ty(element, out);
        for field in fields.iter().flatten() {
            let _ = write!(out, ", {field}");
        }
        out.push('>');
    }

    fn named(&mut self, name: Name, out: &mut String) {
        match self.tree.bodies.get(&name) {
            Some(body) if self.open.insert(name) => {
                self.structure(Some(name), body, out);
                self.open.remove(&name);
            }
            _ => {
                let _ = write!(out, "!spirv.struct<{}>", self.tree.name_text(name));
                self.is_open = true;
            }
        }
    }

    fn structure(&mut self, name: Option<Name>, structure: &Structure, out: &mut String) {
        let _ = write!(out, "!spirv.struct<{}(", name.map(|name| self.tree.name_text(name) + ", ").unwrap_or_default());
        let mut rest = &structure.member_decorations[..];
        self.commas((0..).zip(&structure.members), out, |spelling, (index, &member), out| {
            spelling.ty(member, out);
            let own = rest.split_off(..rest.partition_point(|next| next.0 <= index)).unwrap_or_default();
            if !own.is_empty() {
                out.push_str(" [");
                spelling.commas(own.iter().map(|own| own.1), out, Self::struct_decoration);
                out.push(']');
            }
        });
        out.push(')');
        for &decoration in &structure.decorations {
            out.push_str(", ");
            self.struct_decoration(decoration, out);
        }
        out.push('>');
    }

    fn struct_decoration(&mut self, Decoration { number, value }: Decoration, out: &mut String) {
        let is_integer = self.tree.integer(value).is_some();
        if number != spec::Decoration::Offset as u32 || !is_integer {
            enumerant(Vocabulary::Decoration, number, Dress::Bare, out);
            if self.tree.attributes[value] == Attribute::Unit {
                return;
            }
            out.push('=');
        }
        if is_integer { bare_integer(self.tree, value, out) } else { self.attribute(value, out) }
    }
}

fn sizes(shape: &[u32]) -> String {
    shape.iter().fold(String::new(), |text, &size| if size == 0 { text + "?x" } else { format!("{text}{size}x") })
}

fn bare(vocabulary: Vocabulary, number: u32) -> Option<String> {
    vocabulary.text(number).map(Into::into)
}

fn stride_text(stride: Option<u32>) -> Option<String> {
    stride.map(|stride| format!("stride={stride}"))
}
