//! Types.

use lanescope_spirv::grammar::Scope;
use lanescope_spirv::spec::{self, Op};

use super::cursor::Token;
use super::values::text;
use super::{Aliased, Parser, Types, is_name_byte, unlowered};
use crate::dialect::{IMAGE_FIELDS, Vocabulary};
use crate::error::{Error, Result};
use crate::tree::{Attribute, Decoration, Float, Length, Sign, Structure, Type, TypeId};

const DIALECT_TYPES: [&str; 11] = [
    "ptr",
    "array",
    "rtarray",
    "struct",
    "matrix",
    "image",
    "sampled_image",
    "sampler",
    "coopmatrix",
    "arm.tensor",
    "INTEL.functionptr",
];

impl Parser<'_> {
    #[inline]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        if self.is_inside_type {
            return self.new_type();
        }
        let (start, text) = (self.cursor.offset(), likely_type(self.cursor.rest()));
        if let Some(&known) = self.types.get(&Token(text)) {
            self.cursor.take(text.len());
            return Ok(known);
        }
        self.is_inside_type = true;
        let ty = self.new_type()?;
        self.is_inside_type = false;
        // What follows could still be the `<...>` of a type that ends in a name of the dialect.
        if self.cursor.end_of_last() - start == text.len() as u32 && (text.ends_with(b">") || !text.contains(&b'.')) {
            self.types.insert(Token(text), ty);
        }
        Ok(ty)
    }

    /// `(i32, f32)`
    pub(super) fn type_list(&mut self) -> Result<Types> {
        let mut types = Types::new();
        self.enclosed(*b"()", |parser| parser.ty().map(|ty| types.push(ty))).map(|()| types)
    }

    fn new_type(&mut self) -> Result<TypeId> {
        let at = self.cursor.offset();
        self.depth.descend(at)?;
        let ty = match self.cursor.peek() {
            b'!' => self.marked_type(at)?,
            b'(' => self.function_type()?,
            _ => self.builtin_type(at).map(|ty| self.tree.types.add(ty))?,
        };
        self.depth.climb();
        Ok(ty)
    }

    /// What follows the arrow of a function type.
    pub(super) fn returned_types(&mut self) -> Result<Types> {
        if self.cursor.peek() == b'(' { self.type_list() } else { Ok(Types::from_elem(self.ty()?, 1)) }
    }

    pub(super) fn only_result(&mut self, results: &[TypeId], at: u32) -> Result<TypeId> {
        match *results {
            [] => Ok(self.tree.types.add(Type::Void)),
            [result] => Ok(result),
            _ => Err(Error::new(at, "a function of SPIR-V has one result at most")),
        }
    }

    /// The type of a `dense` attribute, which may be a tensor.
    pub(super) fn shaped_type(&mut self) -> Result<TypeId> {
        if !self.cursor.eat_token("tensor") {
            return self.ty();
        }
        let (shape, element) = self.in_angles(Self::shape)?;
        Ok(self.tree.types.add(Type::Tensor { element, shape: shape.into() }))
    }

    fn function_type(&mut self) -> Result<TypeId> {
        let parameters = self.type_list()?[..].into();
        self.cursor.expect_token("->")?;
        let (at, results) = (self.cursor.offset(), self.returned_types()?);
        let result = self.only_result(&results, at)?;
        Ok(self.tree.types.add(Type::Function { parameters, result }))
    }

    fn builtin_type(&mut self, at: u32) -> Result<Type> {
        let word = self.cursor.peek_word();
        if word == b"vector" {
            self.cursor.take(word.len());
            return self.in_angles(|parser| parser.vector(at));
        }
        let Some(ty) = scalar_type(word) else {
            return Err(unlowered::ty(&text(word), at).unwrap_or_else(|| self.cursor.expected("a type")));
        };
        self.cursor.take(word.len());
        Ok(ty)
    }

    fn vector(&mut self, at: u32) -> Result<Type> {
        let has_size = self.cursor.peek().is_ascii_digit();
        match has_size.then(|| self.shape()).transpose()? {
            Some((shape, _)) if shape.contains(&0) => Err(Error::new(at, "a vector has at least one component")),
            Some((shape, element)) if shape.len() == 1 => {
                if self.tree.part(element, 0).is_some() {
                    return Err(Error::new(at, format!("a vector cannot hold {}", self.tree.describe(element))));
                }
                Ok(Type::Vector { element, count: shape[0] })
            }
            _ => Err(unlowered::ty("vector", at).expect("a vector is MLIR's own type")),
        }
    }

    /// `2x3xf32`. A `?` gives 0.
    fn shape(&mut self) -> Result<(Vec<u32>, TypeId)> {
        let mut shape = Vec::new();
        while matches!(self.cursor.peek(), b'0'..=b'9' | b'?') {
            // Each dimension is a level of the constants that have the type.
            self.depth.descend(self.cursor.offset())?;
            shape.push(if self.cursor.eat(b'?') { 0 } else { self.cursor.count("a size")? });
            self.cursor.expect(b'x')?;
        }
        for _ in &shape {
            self.depth.climb();
        }
        Ok((shape, self.ty()?))
    }

    fn marked_type(&mut self, at: u32) -> Result<TypeId> {
        let name = self.cursor.marked_name(b'!', "a type")?;
        let Some(own) = name.strip_prefix(b"!spirv.") else {
            if name.contains(&b'.') {
                return Err(Error::new(at, format!("`{}` has not been lowered to the spirv dialect", text(name))));
            }
            let Aliased::Type(ty) = self.alias(name, at)? else { unreachable!("`!` marks a type") };
            return Ok(ty);
        };
        let inside: fn(&mut Self) -> Result<Type> = match own {
            b"ptr" | b"INTEL.functionptr" => Self::pointer,
            b"array" => Self::array,
            b"rtarray" => |parser| parser.elements(Length::Runtime),
            b"struct" => Self::struct_type,
            b"matrix" => Self::matrix,
            b"image" => Self::image,
            b"sampled_image" => |parser| parser.ty().map(Type::SampledImage),
            b"coopmatrix" => Self::cooperative_matrix,
            b"arm.tensor" => Self::arm_tensor,
            _ => return self.other_type(own, at).map(|ty| self.tree.types.add(ty)),
        };
        let ty = self.in_angles(inside)?;
        if own == b"INTEL.functionptr"
            && !matches!(ty, Type::Pointer { pointee, .. } if self.tree.signature(pointee).is_some())
        {
            return Err(Error::new(at, "a `functionptr` points to a function type such as `(i32) -> i32`"));
        }
        Ok(self.tree.types.add(ty))
    }

    fn pointer(&mut self) -> Result<Type> {
        let pointee = self.ty()?;
        self.cursor.expect(b',')?;
        Ok(Type::Pointer { pointee, class: self.enumerant(Vocabulary::StorageClass)?, stride: self.stride()? })
    }

    fn array(&mut self) -> Result<Type> {
        let at = self.cursor.offset();
        let length = match self.cursor.peek() {
            b'@' => Length::Symbol(self.symbol()?),
            _ => Length::Fixed(self.cursor.count("the array's length")?),
        };
        if length == Length::Fixed(0) {
            return Err(Error::new(at, "an array has at least one element"));
        }
        self.cursor.expect(b'x')?;
        self.elements(length)
    }

    fn elements(&mut self, length: Length) -> Result<Type> {
        Ok(Type::Array { element: self.ty()?, length, stride: self.stride()? })
    }

    fn stride(&mut self) -> Result<Option<u32>> {
        if !self.cursor.eat(b',') {
            return Ok(None);
        }
        self.cursor.expect_token("stride")?;
        self.cursor.expect(b'=')?;
        self.word().map(Some)
    }

    fn matrix(&mut self) -> Result<Type> {
        let count = self.cursor.count("the number of columns")?;
        self.cursor.expect(b'x')?;
        let (at, column) = (self.cursor.offset(), self.ty()?);
        if !matches!(self.tree.types[column], Type::Vector { .. }) {
            return Err(Error::new(at, "the columns of a matrix are vectors"));
        }
        Ok(Type::Matrix { column, count })
    }

    fn image(&mut self) -> Result<Type> {
        let (element, mut fields) = (self.ty()?, Vec::new());
        for vocabulary in IMAGE_FIELDS {
            if vocabulary == Vocabulary::AccessQualifier && self.cursor.peek() != b',' {
                break;
            }
            self.cursor.expect(b',')?;
            fields.push(self.enumerant(vocabulary)?);
        }
        Ok(Type::Image { element, fields: fields.into() })
    }

    fn cooperative_matrix(&mut self) -> Result<Type> {
        let (at, (shape, element)) = (self.cursor.offset(), self.shape()?);
        let &[rows @ (1..), columns @ (1..)] = &shape[..] else {
            return Err(Error::new(at, "a cooperative matrix has rows and columns, as in `8x16xf32`"));
        };
        let mut next = |vocabulary| self.cursor.expect(b',').and_then(|()| self.enumerant(vocabulary));
        Ok(Type::Cooperative {
            element,
            rows,
            columns,
            scope: next(Vocabulary::Scope)?,
            usage: next(Vocabulary::MatrixUse)?,
        })
    }

    fn arm_tensor(&mut self) -> Result<Type> {
        if self.cursor.eat(b'*') {
            self.cursor.expect(b'x')?;
            return Ok(Type::ArmTensor { element: self.ty()?, shape: None });
        }
        let (shape, element) = self.shape()?;
        Ok(Type::ArmTensor { element, shape: Some(shape.into()) })
    }

    /// `(members), decorations`, that with a name in front, or the name alone.
    fn struct_type(&mut self) -> Result<Type> {
        let at = self.cursor.offset();
        if self.cursor.peek() == b'(' {
            return self.structure().map(|structure| Type::Struct(Box::new(structure)));
        }
        let name = self.cursor.word("`(` or the struct's name").map(|name| self.tree.name(name))?;
        if self.cursor.eat(b',') {
            let body = self.structure()?;
            if *self.tree.bodies.entry(name).or_insert_with(|| body.clone()) != body {
                return Err(Error::new(
                    at,
                    format!("the struct `{}` has had other members before", self.tree.name_text(name)),
                ));
            }
        }
        Ok(Type::Named(name))
    }

    fn structure(&mut self) -> Result<Structure> {
        let mut structure = Structure::default();
        self.enclosed(*b"()", |parser| {
            let index = structure.members.len() as u32;
            structure.members.push(parser.ty()?);
            if parser.cursor.peek() != b'[' {
                return Ok(());
            }
            let mut push = |decoration| structure.member_decorations.push((index, decoration));
            parser.enclosed(*b"[]", |parser| parser.struct_decoration().map(&mut push))
        })?;
        while self.cursor.eat(b',') {
            structure.decorations.push(self.struct_decoration()?);
        }
        Ok(structure)
    }

    /// `4`, which is an offset, `NonWritable` or `MatrixStride=16`.
    fn struct_decoration(&mut self) -> Result<Decoration> {
        if self.cursor.peek().is_ascii_digit() {
            return Ok(Decoration { number: spec::Decoration::Offset as u32, value: self.word_attribute()? });
        }
        let number = self.enumerant(Vocabulary::Decoration)?;
        let value = if self.cursor.eat(b'=') { self.attribute()? } else { self.tree.attributes.add(Attribute::Unit) };
        // `16` and `16 : i32` must make the same type.
        let value =
            self.tree.integer(value).and(self.tree.word(value)).map_or(value, |word| self.tree.word_attribute(word));
        Ok(Decoration { number, value })
    }

    /// A type under its opcode's name, such as `!spirv.Event` or `!spirv.Pipe<"ReadOnly">`.
    fn other_type(&mut self, name: &[u8], at: u32) -> Result<Type> {
        let opcode = match Scope::Op.by_name(&[b"OpType", name].concat()) {
            _ if name == b"sampler" => Op::TypeSampler as u32,
            Some(entry) if entry.declares_type() => entry.number,
            _ => {
                let error = Error::new(at, format!("the dialect has no type `!spirv.{}`", text(name)));
                return Err(error.with_suggestion(&text(name), DIALECT_TYPES));
            }
        };
        let literals = if self.cursor.peek() == b'<' { self.listed(*b"<>", Self::attribute)? } else { Vec::new() };
        Ok(Type::Other { opcode, literals: literals.into() })
    }
}

/// A name with the angle brackets after it. This is a guess, which only counts once the parser has agreed with it.
#[inline]
fn likely_type(text: &[u8]) -> &[u8] {
    const LONGEST: usize = 1024;
    let name = text
        .iter()
        .skip(1)
        .position(|&byte| !is_name_byte(byte) && byte != b'-')
        .map_or(text.len(), |length| length + 1);
    if text.get(name) != Some(&b'<') {
        return &text[..name];
    }
    let mut depth = 0;
    let closes = |&byte: &u8| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        depth == 0
    };
    &text[..text[name..].iter().take(LONGEST).position(closes).map_or(0, |length| name + length + 1)]
}

fn scalar_type(word: &[u8]) -> Option<Type> {
    let (sign, digits) = match word {
        b"i1" => return Some(Type::Bool),
        b"none" => return Some(Type::Void),
        [b'i', digits @ ..] => (Sign::Signless, digits),
        [b's', b'i', digits @ ..] => (Sign::Signed, digits),
        [b'u', b'i', digits @ ..] => (Sign::Unsigned, digits),
        _ => return Float::ALL.into_iter().find(|float| float.name.as_bytes() == word).map(Type::Float),
    };
    let append = |width: u32, &digit: &u8| width.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?);
    digits.iter().try_fold(0, append).filter(|&width| width > 0).map(|width| Type::Integer { width, sign })
}
