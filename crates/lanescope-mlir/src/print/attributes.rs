//! The text of attributes.

use std::fmt::Write;

use lanescope_spirv::spec;

use super::spelling::Spelling;
use crate::dialect::{Dress, Record, Vocabulary, decoration_name};
use crate::names::is_bare;
use crate::tree::{Attribute, AttributeId, Decoration, Float, Requirements, Tree, Type, TypeId};

impl Spelling<'_> {
    /// `name = value` in a dictionary.
    pub(super) fn entry(&mut self, name: &str, value: AttributeId, out: &mut String) {
        out.push_str(name);
        if self.tree.attributes[value] != Attribute::Unit {
            out.push_str(" = ");
            self.constant(value, out);
        }
    }

    pub(super) fn attribute(&mut self, attribute: AttributeId, out: &mut String) {
        let tree = self.tree;
        match tree.attributes[attribute] {
            Attribute::Unit => out.push_str("unit"),
            Attribute::Number { bits, ty } => {
                number(tree, bits, ty, out);
                if tree.types[ty] != Type::Bool {
                    self.typed("", ty, out);
                }
            }
            Attribute::Dense { ref bits, ty } => {
                let (element, shape) = tree.dense_shape(ty).expect("the attribute has such a type");
                out.push_str("dense<");
                self.numbers(bits, element, if bits.len() == 1 { &[] } else { &shape }, out);
                self.typed(">", ty, out);
            }
            Attribute::Null(ty) => self.typed("#spirv.null", ty, out),
            Attribute::String(text) => string(self.counted(text), out),
            Attribute::Symbol(name) => symbol(self.counted(name), out),
            Attribute::Type(ty) => self.ty(ty, out),
            Attribute::Enum(vocabulary, number) => {
                let _ = write!(out, "#spirv.{}", vocabulary.mnemonic());
                enumerant(vocabulary, number, Dress::Angles, out);
            }
            Attribute::List(ref items) => {
                out.push('[');
                self.commas(items.iter().copied(), out, Self::constant);
                out.push(']');
            }
            Attribute::Record(record, ref fields) => self.record(record, fields, out),
            Attribute::Decorations(ref all) => self.argument_dictionary(all, out),
            Attribute::Requirements(ref requirements) => self.requirements(requirements, out),
            Attribute::Location(_) => out.push_str("loc(unknown)"),
        }
    }

    fn numbers(&mut self, bits: &[u64], element: TypeId, shape: &[u32], out: &mut String) {
        let Some((&count, inner)) = shape.split_first() else { return number(self.tree, bits[0], element, out) };
        out.push('[');
        self.commas(bits.chunks((bits.len() / count as usize).max(1)), out, |spelling, bits, out| {
            spelling.numbers(bits, element, inner, out);
        });
        out.push(']');
    }

    fn typed(&mut self, before: &str, ty: TypeId, out: &mut String) {
        let _ = write!(out, "{before} : ");
        self.ty(ty, out);
    }

    fn record(&mut self, record: Record, fields: &[AttributeId], out: &mut String) {
        let is_linkage = record.decoration == spec::Decoration::LinkageAttributes as u32;
        let _ = write!(out, "#spirv.{}<{} = ", record.mnemonic, record.fields[0]);
        if is_linkage {
            self.attribute(fields[0], out);
        } else {
            bare_integer(self.tree, fields[0], out);
        }
        let _ = write!(out, ", {} = ", record.fields[1]);
        enumerant(record.vocabulary, self.tree.word(fields[1]).unwrap_or(0), record.dress(), out);
        out.push('>');
    }

    /// MLIR 22 has room for one decoration, which has no value.
    fn argument_dictionary(&mut self, all: &[Decoration], out: &mut String) {
        let first_unit = all.iter().position(|own| self.tree.attributes[own.value] == Attribute::Unit);
        out.push('{');
        self.commas(all.iter().enumerate(), out, |spelling, (index, own), out| {
            if first_unit == Some(index) {
                out.push_str("spirv.decoration = #spirv.decoration");
                enumerant(Vocabulary::Decoration, own.number, Dress::Angles, out);
            } else {
                spelling.entry(&format!("spirv.{}", decoration_name(own.number)), own.value, out);
            }
        });
        out.push('}');
    }

    fn requirements(&mut self, requirements: &Requirements, out: &mut String) {
        let _ = write!(out, "#spirv.vce<v1.{}, [", requirements.minor_version);
        self.commas(&requirements.capabilities, out, |_, &capability, out| {
            enumerant(Vocabulary::Capability, capability, Dress::Bare, out);
        });
        out.push_str("], [");
        self.commas(&requirements.extensions, out, |spelling, &name, out| {
            bare_or_quoted(&spelling.tree.names[name], out);
        });
        out.push_str("]>");
    }
}

pub(super) fn enumerant(vocabulary: Vocabulary, number: u32, dress: Dress, out: &mut String) {
    let text = vocabulary.text(number).expect("an enumerant in a tree has a name");
    let _ = match dress {
        Dress::Bare => write!(out, "{text}"),
        Dress::Angles => write!(out, "<{text}>"),
        Dress::Quotes => write!(out, "\"{text}\""),
    };
}

pub(super) fn bare_integer(tree: &Tree, attribute: AttributeId, out: &mut String) {
    let _ = write!(out, "{}", tree.word(attribute).unwrap_or(0));
}

pub(super) fn symbol(name: &[u8], out: &mut String) {
    out.push('@');
    bare_or_quoted(name, out);
}

pub(super) fn string(text: &[u8], out: &mut String) {
    out.push('"');
    for &byte in text {
        let _ = match byte {
            b' '..=b'~' if !matches!(byte, b'"' | b'\\') => out.write_char(byte.into()),
            _ => write!(out, "\\{byte:02X}"),
        };
    }
    out.push('"');
}

fn bare_or_quoted(name: &[u8], out: &mut String) {
    match str::from_utf8(name) {
        Ok(text) if is_bare(name) => out.push_str(text),
        _ => string(name, out),
    }
}

fn number(tree: &Tree, bits: u64, ty: TypeId, out: &mut String) {
    let _ = match (&tree.types[ty], tree.integer_value(bits, ty)) {
        (_, Some(value)) => write!(out, "{value}"),
        (&Type::Float(float), _) => match decimal(float, bits) {
            Some(text) => out.write_str(&text),
            None => write!(out, "0x{bits:0digits$X}", digits = float.width as usize / 4),
        },
        _ => write!(out, "{}", bits != 0),
    };
}

/// Short text that gives these bits when it is read as a double and rounded. MLIR wants a full stop in it.
fn decimal(float: Float, bits: u64) -> Option<String> {
    let value = float.value(bits)?;
    let text = if float == Float::F64 { format!("{value:?}") } else { format!("{:?}", value as f32) };
    let text = if text.contains('.') { text } else { text.replace('e', ".0e") };
    text.parse().is_ok_and(|read| float.round(read) == bits).then_some(text)
}
