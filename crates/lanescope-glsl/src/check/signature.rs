//! The names that glslang gives functions, such as `scale(vf3;u1;`. They reach the module, and tell overloads apart.

use std::fmt::Write;

use lanescope_source::preprocess::Symbol;

use super::Checker;
use crate::limits::MAX_SIGNATURE_BYTES;
use crate::tree::{Dimension, ExprKind, Extent, Opaque, OpaqueKind, Scalar, Type, TypeId};

impl Checker<'_> {
    /// It is cut short once it is too long for any function to have it.
    pub(super) fn signature(&self, name: Symbol, parameters: impl Iterator<Item = TypeId>) -> String {
        let mut out = String::with_capacity(64);
        out.extend([self.text(name), "("]);
        for ty in parameters {
            self.mangle(ty, &mut out);
            out.push(';');
            if out.len() > MAX_SIGNATURE_BYTES {
                break;
            }
        }
        out
    }

    fn mangle(&self, ty: TypeId, out: &mut String) {
        let _ = match self.tree[self.tree.innermost(ty)] {
            Type::Scalar(scalar) => write!(out, "{}1", code(scalar)),
            Type::Vector(scalar, size) => write!(out, "v{}{size}", code(scalar)),
            Type::Matrix { scalar, columns, rows } => write!(out, "m{}{columns}{rows}", code(scalar)),
            Type::Opaque(opaque) => write!(out, "{}1", opaque_code(opaque)),
            Type::CooperativeMatrix(matrix) => {
                let [scope, rows, columns] = matrix.extents().map(|it| self.extent_code(it));
                let code = code(matrix.scalar);
                match matrix.usage {
                    Some(usage) => write!(out, "{code}1<{scope}><{rows}><{columns}><{usage}>"),
                    None => write!(out, "{code}1<{}><{scope}><{rows}><{columns}>", matrix.scalar.bits()),
                }
            }
            Type::LongVector(vector) => {
                let kind = if vector.is_cooperative { "coopvec" } else { "" };
                write!(out, "{kind}{}1<{}>", code(vector.scalar), self.extent_code(vector.length))
            }
            Type::Tensor(scalar, rank) => write!(out, "T{}1<{}>", code(scalar), self.extent_code(rank)),
            Type::Addressing { is_view, parameters } => {
                out.push_str(if is_view { "tv1" } else { "tl1" });
                self.tree[parameters].iter().try_for_each(|&it| write!(out, "<{}>", self.extent_code(it)))
            }
            Type::RayQuery => write!(out, "rq1"),
            Type::AccelerationStructure => write!(out, "as1"),
            Type::Spirv(_) => write!(out, "spv-t1"),
            Type::Struct(id) => {
                let kind = if self.tree[id].block.is_some() { "block" } else { "struct" };
                let _ = write!(out, "{kind}-{}", self.text(self.tree[id].name));
                for member in &self.tree[id].members {
                    out.push('-');
                    self.mangle(member.ty, out);
                }
                write!(out, "1")
            }
            _ => write!(out, "1"),
        };
        for size in self.sizes(ty) {
            let _ = write!(out, "[{}]", size.map_or("0".to_owned(), |size| self.extent_code(size)));
        }
    }

    fn extent_code(&self, extent: Extent) -> String {
        match extent.specialized.map(|size| self.tree[size].kind) {
            None => extent.value.to_string(),
            // The first digits of a number that glslang gives to every global name.
            Some(ExprKind::Variable(_)) => "s216172782".to_owned(),
            // Here glslang writes an address, which differs from run to run.
            Some(_) => "s".to_owned(),
        }
    }
}

fn code(scalar: Scalar) -> &'static str {
    if scalar == Scalar::Float { "f" } else { scalar.prefix() }
}

fn opaque_code(opaque: Opaque) -> String {
    let kind = match opaque.kind {
        OpaqueKind::Combined => "s",
        OpaqueKind::Texture => "t",
        OpaqueKind::Image => "I",
        OpaqueKind::Sampler => "p",
    };
    let dimension = match opaque.dimension {
        _ if opaque.kind == OpaqueKind::Sampler => "",
        Dimension::D1 => "1",
        Dimension::D2 => "2",
        Dimension::D3 => "3",
        Dimension::Cube => "C",
        Dimension::Rect => "R2",
        Dimension::Buffer => "B",
    };
    let letter = |applies, letter| if applies { letter } else { "" };
    let (arrayed, shadow) = (letter(opaque.is_arrayed, "A"), letter(opaque.is_shadow, "S"));
    [opaque.texel.prefix(), kind, arrayed, shadow, dimension, letter(opaque.is_multisampled, "M")].concat()
}
