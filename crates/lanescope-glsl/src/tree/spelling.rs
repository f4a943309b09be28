//! Types as the source spells them, for messages.

use std::fmt::{self, Write};

use super::{Dimension, Extent, LongVector, Opaque, OpaqueKind, Tree, Type, TypeId};

impl Tree {
    /// Such as `uvec3` or `Particle[4][]`.
    pub(crate) fn spell(&self, ty: TypeId) -> String {
        let mut text = match self[self.innermost(ty)] {
            Type::Void => "void".to_owned(),
            Type::String => "string".to_owned(),
            Type::Scalar(scalar) => scalar.name().to_owned(),
            Type::Vector(scalar, size) => format!("{}vec{size}", scalar.prefix()),
            Type::Matrix { scalar, columns, rows } if columns == rows => format!("{}mat{rows}", scalar.prefix()),
            Type::Matrix { scalar, columns, rows } => format!("{}mat{columns}x{rows}", scalar.prefix()),
            Type::Struct(id) | Type::Reference(id) => match self.names.text(self[id].name) {
                "" => "struct".to_owned(),
                name => name.to_owned(),
            },
            Type::Opaque(opaque) => opaque.to_string(),
            Type::CooperativeMatrix(matrix) => {
                let [scope, rows, columns] = matrix.extents().map(|it| self.spell_extent(it));
                if let Some(usage) = matrix.usage {
                    let usage = ["A", "B", "Accumulator"][usage as usize];
                    format!("coopmat<{}, {scope}, {rows}, {columns}, gl_MatrixUse{usage}>", matrix.scalar.name())
                } else {
                    let (letter, bits) = (&matrix.scalar.name()[..1], matrix.scalar.bits());
                    format!("{letter}coopmatNV<{bits}, {scope}, {rows}, {columns}>")
                }
            }
            Type::LongVector(vector) => {
                format!("{}<{}, {}>", vector.keyword(), vector.scalar.name(), self.spell_extent(vector.length))
            }
            Type::Tensor(scalar, rank) => format!("tensorARM<{}, {}>", scalar.name(), self.spell_extent(rank)),
            Type::Addressing { is_view, parameters } => {
                let stated = if is_view { 2 + self[parameters][0].value as usize } else { 2 };
                let parameters: Vec<_> =
                    self[parameters].iter().take(stated).map(|&it| self.spell_extent(it)).collect();
                format!("{}<{}>", addressing_keyword(is_view), parameters.join(", "))
            }
            Type::RayQuery => "rayQueryEXT".to_owned(),
            Type::AccelerationStructure => "accelerationStructureEXT".to_owned(),
            Type::Function => "function".to_owned(),
            Type::Spirv(id) => format!("spirv_type(id = {})", self.spirv.types[id].opcode),
            Type::Array(..) => unreachable!("the innermost type is no array"),
        };
        let mut rest = ty;
        while let Type::Array(element, size) = self[rest] {
            let _ = write!(text, "[{}]", self.extent(size).map_or(String::new(), |size| self.spell_extent(size)));
            rest = element;
        }
        text
    }

    fn spell_extent(&self, extent: Extent) -> String {
        match extent.specialized.map(|size| self[size].kind) {
            None => extent.value.to_string(),
            Some(super::ExprKind::Variable(constant)) => self.names.text(self[constant].name).to_owned(),
            Some(_) => "...".to_owned(),
        }
    }
}

pub(crate) fn addressing_keyword(is_view: bool) -> &'static str {
    if is_view { "tensorViewNV" } else { "tensorLayoutNV" }
}

impl LongVector {
    pub(crate) fn keyword(self) -> &'static str {
        if self.is_cooperative { "coopvecNV" } else { "vector" }
    }
}

impl Dimension {
    pub(crate) const ALL: [Self; 6] = [Self::D1, Self::D2, Self::D3, Self::Cube, Self::Rect, Self::Buffer];

    pub(crate) fn name(self) -> &'static str {
        ["1D", "2D", "3D", "Cube", "2DRect", "Buffer"][self as usize]
    }
}

impl fmt::Display for Opaque {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            OpaqueKind::Combined | OpaqueKind::Sampler => "sampler",
            OpaqueKind::Texture => "texture",
            OpaqueKind::Image => "image",
        };
        let dimension = if self.kind == OpaqueKind::Sampler { "" } else { self.dimension.name() };
        write!(out, "{}{kind}{dimension}", self.texel.prefix())?;
        let suffixes = [(self.is_multisampled, "MS"), (self.is_arrayed, "Array"), (self.is_shadow, "Shadow")];
        suffixes.into_iter().filter(|&(applies, _)| applies).try_for_each(|(_, suffix)| out.write_str(suffix))
    }
}
