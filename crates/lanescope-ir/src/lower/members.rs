//! Describes the members of a block, with their types as the source language spells them.

use lanescope_spirv::spec::SourceLanguage;

use super::shapes::{Kind, Role, ShapeId, number};
use super::{Lowerer, Result, metal};
use crate::interface::Number;
use crate::reflection::{Dimension, Element, Member};
use crate::{Error, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Glsl,
    Wgsl,
    /// Metal and OpenCL C.
    C,
}

/// A number's names in each style, and the prefix of its vectors in GLSL.
#[rustfmt::skip]
const NAMES: [(Number, [&str; 3], &str); 12] = [
    (Number::U8,  ["uint8_t",   "u8",  "uchar"],  "u8"),
    (Number::I8,  ["int8_t",    "i8",  "char"],   "i8"),
    (Number::U16, ["uint16_t",  "u16", "ushort"], "u16"),
    (Number::I16, ["int16_t",   "i16", "short"],  "i16"),
    (Number::U32, ["uint",      "u32", "uint"],   "u"),
    (Number::I32, ["int",       "i32", "int"],    "i"),
    (Number::U64, ["uint64_t",  "u64", "ulong"],  "u64"),
    (Number::I64, ["int64_t",   "i64", "long"],   "i64"),
    (Number::F16, ["float16_t", "f16", "half"],   "f16"),
    (Number::F32, ["float",     "f32", "float"],  ""),
    (Number::F64, ["double",    "f64", "double"], "d"),
    (Number::BF16, ["bfloat16_t", "bf16", "bfloat"], "bf16"),
];

/// What a Metal pointer leads to, where only the type of its numbers is known.
pub(super) fn open_numbers(name: &str, number: Number) -> Member {
    let scalar = NAMES.iter().find(|row| row.0 == number).map_or("", |row| row.1[Style::C as usize]);
    Member {
        name: name.to_owned(),
        type_name: format!("{scalar}[]"),
        offset: 0,
        size: 0,
        arrays: vec![Dimension { length: None, stride: number.bytes().into() }],
        element: Element::Numbers(number, Vec::new()),
    }
}

pub(super) struct Describer<'l> {
    lowerer: &'l Lowerer<'l>,
    style: Style,
    /// What is left of [`limits::DESCRIBED_MEMBERS`].
    budget: usize,
}

impl<'l> Describer<'l> {
    pub(super) fn new(lowerer: &'l Lowerer<'l>) -> Self {
        let style = match lowerer.index.lines.language {
            _ if lowerer.index.is_kernel => Style::C,
            Some(SourceLanguage::WGSL) => Style::Wgsl,
            _ => Style::Glsl,
        };
        Self { lowerer, style, budget: limits::DESCRIBED_MEMBERS }
    }

    pub(super) fn members(&mut self, shape: ShapeId, start: u64) -> Result<Vec<Member>> {
        let (index, mut described) = (self.lowerer.index, Vec::new());
        let Kind::Struct { id, members } = &self.lowerer.shapes[shape].kind else { return Ok(described) };
        for (at, member) in members.iter().enumerate() {
            let name = match index.member_name(*id, at) {
                // That is padding.
                None if index.is_metal && index.name(*id).is_some() => continue,
                name => name.unwrap_or_else(|| at.to_string()),
            };
            let (offset, leaf) = (start.saturating_add(member.offset), index.metal_type(*id, Some(at)));
            described.push(self.member(&name, member.shape, offset, leaf.as_deref())?);
        }
        Ok(described)
    }

    /// `leaf` is Metal's spelling of the type without its arrays, where SPIR-V's says less.
    pub(super) fn member(&mut self, name: &str, shape: ShapeId, offset: u64, leaf: Option<&str>) -> Result<Member> {
        let size = self.lowerer.shapes[shape].size;
        self.describe(name, Vec::new(), shape, offset, leaf).map(|member| Member { size, ..member })
    }

    /// What a pointer leads to.
    pub(super) fn open_array(&mut self, name: &str, element: ShapeId, leaf: Option<&str>) -> Result<Member> {
        let open = Dimension { length: None, stride: self.lowerer.shapes[element].size };
        self.describe(name, vec![open], element, 0, leaf)
    }

    fn describe(
        &mut self,
        name: &str,
        mut arrays: Vec<Dimension>,
        mut shape: ShapeId,
        offset: u64,
        leaf: Option<&str>,
    ) -> Result<Member> {
        let too_many = || Error::new(format!("the blocks have more than {} members", limits::DESCRIBED_MEMBERS));
        self.budget = self.budget.checked_sub(1).ok_or_else(too_many)?;
        let (Lowerer { shapes, index, .. }, mut inner) = (self.lowerer, Vec::new());
        while let Kind::Sequence { role, element, count, stride } = shapes[shape].kind {
            let dimensions = if role == Role::Array { &mut arrays } else { &mut inner };
            dimensions.push(Dimension { length: count, stride });
            shape = element;
        }
        let struct_name = |id| index.name(id).unwrap_or_else(|| "struct".to_owned());
        let (element_name, element) = match shapes[shape].kind {
            Kind::Struct { id, .. } => (struct_name(id), Element::Struct(self.members(shape, offset)?)),
            Kind::Scalar { .. } => {
                if leaf.is_some_and(metal::is_array_in_spirv) {
                    inner.splice(0..0, arrays.pop());
                }
                let declared =
                    leaf.and_then(metal::number_in).or(shapes.number(shape, leaf.is_some_and(metal::is_signed)));
                let stored = declared.or(number(self.lowerer.stored_bool(), false)).unwrap_or(Number::U8);
                (
                    leaf.map_or_else(|| self.numbers_name(declared, &inner), str::to_owned),
                    Element::Numbers(stored, inner),
                )
            }
            Kind::Pointer { pointee: Some(id), .. } if self.style == Style::Glsl => {
                (struct_name(id), Element::Numbers(Number::U64, inner))
            }
            _ => (leaf.map_or("pointer".to_owned(), |leaf| format!("{leaf}*")), Element::Numbers(Number::U64, inner)),
        };
        let type_name = self.array_name(element_name, &arrays);
        Ok(Member { name: name.to_owned(), type_name, offset, size: 0, arrays, element })
    }

    pub(super) fn scalar_name(&self, number: Option<Number>) -> &'static str {
        NAMES.iter().find(|row| Some(row.0) == number).map_or("bool", |row| row.1[self.style as usize])
    }

    fn numbers_name(&self, number: Option<Number>, dimensions: &[Dimension]) -> String {
        let (scalar, prefix) =
            (self.scalar_name(number), NAMES.iter().find(|row| Some(row.0) == number).map_or("b", |row| row.2));
        let lengths: Vec<_> = dimensions.iter().map(|dimension| dimension.length.unwrap_or(0)).collect();
        match (self.style, &lengths[..]) {
            (Style::Glsl, [length]) => format!("{prefix}vec{length}"),
            (Style::Glsl, [columns, rows]) if columns == rows => format!("{prefix}mat{columns}"),
            (Style::Glsl, [columns, rows]) => format!("{prefix}mat{columns}x{rows}"),
            (Style::Wgsl, [length]) => format!("vec{length}<{scalar}>"),
            (Style::Wgsl, [columns, rows]) => format!("mat{columns}x{rows}<{scalar}>"),
            (Style::C, [length]) => format!("{scalar}{length}"),
            (Style::C, [columns, rows]) => format!("{scalar}{columns}x{rows}"),
            _ => scalar.to_owned(),
        }
    }

    fn array_name(&self, element: String, arrays: &[Dimension]) -> String {
        let lengths = arrays.iter().map(|array| array.length);
        if self.style == Style::Wgsl {
            return lengths.rev().fold(element, |inner, length| match length {
                Some(length) => format!("array<{inner}, {length}>"),
                None => format!("array<{inner}>"),
            });
        }
        lengths.fold(element, |name, length| format!("{name}[{}]", length.map_or(String::new(), |n| n.to_string())))
    }
}
