//! Expressions of a given type. `depth` bounds their nesting.

use crate::generator::Generator;
use crate::types::{Place, Scalar, Shape, UINT};

impl Generator {
    /// An initializer. Unless it is for an array, it is also an expression.
    pub(crate) fn value(&mut self, shape: Shape, depth: u32) -> String {
        match shape {
            Shape::Scalar(ty) => self.scalar(ty, depth),
            Shape::Vector(ty, length) => self.vector(ty, length, depth),
            Shape::Array(ty, length) => {
                let given = 1 + self.below(length.min(6));
                format!("{{{}}}", self.list(ty, given))
            }
            Shape::Struct(index) => match self.find(|place| place.shape == shape) {
                Some(place) if self.one_in(2) => place.text,
                _ => {
                    let members: Vec<_> = self.structs[index].clone().into_iter().map(|m| self.value(m, 0)).collect();
                    format!("{shape}{{{}}}", members.join(", "))
                }
            },
        }
    }

    fn list(&mut self, ty: Scalar, count: u32) -> String {
        (0..count).map(|_| self.scalar(ty, 0)).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn scalar(&mut self, ty: Scalar, depth: u32) -> String {
        match self.below(12) {
            _ if depth == 0 => self.leaf(ty),
            0 => format!("({} ? {} : {})", self.condition(depth - 1), self.scalar(ty, depth - 1), self.leaf(ty)),
            1 => {
                let from = self.scalar_type();
                convert(&self.scalar(from, depth - 1), from, ty)
            }
            _ if ty.is_float() => self.float_operation(Shape::Scalar(ty), depth),
            _ => format!("{ty}({})", self.integer_operation(ty, depth)),
        }
    }

    fn leaf(&mut self, ty: Scalar) -> String {
        let same_type = if self.one_in(3) { None } else { self.find(|place| place.shape.element() == Some(ty)) };
        let place = same_type.or_else(|| self.find(|place| place.shape.element().is_some()));
        match place.and_then(|place| self.element(&place)) {
            Some((text, from)) if !self.one_in(8) => convert(&text, from, ty),
            _ => self.literal(ty),
        }
    }

    fn literal(&mut self, ty: Scalar) -> String {
        let power = 1u64 << self.below(ty.bits());
        let choices = [self.below(10).into(), self.below(300).into(), power, power - 1, !power, self.next()];
        let bits = self.pick(&choices) & u64::MAX >> (64 - ty.bits());
        match ty {
            Scalar::Float(_) => format!("{ty}({})", (bits % 65) as i32 - 32),
            _ => format!("{ty}({bits}{})", if ty.bits() == 64 { "ul" } else { "u" }),
        }
    }

    /// One scalar of a place that is no struct.
    pub(crate) fn element(&mut self, place: &Place) -> Option<(String, Scalar)> {
        let text = match place.shape {
            Shape::Vector(_, length) if !self.one_in(6) => format!("{}.{}", place.text, self.swizzle(length, 1)),
            Shape::Vector(_, length) | Shape::Array(_, length) => format!("{}[{}]", place.text, self.index(length)),
            _ => place.text.clone(),
        };
        Some((text, place.shape.element()?))
    }

    pub(crate) fn index(&mut self, length: u32) -> String {
        match self.find(|place| matches!(place.shape, Shape::Scalar(ty) if !ty.is_float())) {
            Some(place) if !self.one_in(3) => format!("uint({}) % {length}u", place.text),
            _ => self.below(length).to_string(),
        }
    }

    fn swizzle(&mut self, length: u32, count: u32) -> String {
        (0..count).map(|_| self.pick(&['x', 'y', 'z', 'w'][..length as usize])).collect()
    }

    fn integer_operation(&mut self, ty: Scalar, depth: u32) -> String {
        let (x, wide) = (self.scalar(ty, depth - 1), ty.wrapping());
        let other_depth = self.below(depth);
        let (y, mask) = (self.scalar(ty, other_depth), ty.bits() - 1);
        let amount = if self.one_in(2) { format!("(uint({y}) & {mask}u)") } else { self.below(ty.bits()).to_string() };
        match self.below(20) {
            0..6 => format!("{wide}({x}) {} {wide}({y})", self.pick(&["+", "+", "-", "*"])),
            6 => format!("{wide}({x}) * {wide}({y}) + {wide}({})", self.leaf(ty)),
            7..10 => format!("{x} {} {y}", self.pick(&["^", "^", "&", "|", "^ ~"])),
            10 => format!("{wide}({x}) << {amount}"),
            11 => format!("{x} >> {amount}"),
            12 => format!("{x} {} divisor({y})", self.pick(&["/", "%"])),
            13 => format!("{x} {} divisor({})", self.pick(&["/", "%"]), self.literal(ty)),
            14 | 15 => format!("{}({x}, {y})", self.pick(&["min", "max", "mulhi", "rotate", "addsat", "absdiff"])),
            16 => format!("{}({x}) ^ {y}", self.pick(&["popcount", "clz", "ctz", "reverse_bits"])),
            17 => format!("({x} >> {amount}) & {}", self.pick(&[1, 7, 15, 127])),
            18 => format!("{wide}({x}) + {wide}({})", self.condition(depth - 1)),
            _ => format!("{wide}({x}) + ({wide}({y}) << {})", 1 + self.below(4)),
        }
    }

    /// Every intermediate result is exact, so fusing changes nothing.
    fn float_operation(&mut self, shape: Shape, depth: u32) -> String {
        let (x, y) = (self.value(shape, depth - 1), self.value(shape, 0));
        match self.below(8) {
            0 | 1 => format!("bounded({x} * {y} {} {})", self.pick(&["+", "-"]), self.value(shape, 0)),
            2 => format!("bounded({x} {} {y})", self.pick(&["+", "-", "*"])),
            3 => format!("bounded(fma({x}, -{y}, {}))", self.value(shape, 0)),
            4 => format!("{}({x}, {y})", self.pick(&["min", "max"])),
            5 => format!("(abs({x}) - abs({y}))"),
            6 => format!("fmod({x}, {shape}({}))", 2 + self.below(9)),
            _ => format!("{}({x} * {shape}(0.25))", self.pick(&["floor", "ceil", "trunc", "rint", "round"])),
        }
    }

    /// Vectors are not promoted, so these operations really have 8 or 16 bits.
    fn vector(&mut self, ty: Scalar, length: u32, depth: u32) -> String {
        let shape = Shape::Vector(ty, length);
        if depth == 0 {
            let converts = |from: Scalar| from == ty || (from.is_float() == ty.is_float());
            return match self.find(|place| matches!(place.shape, Shape::Vector(from, _) if converts(from))) {
                Some(Place { text, shape: Shape::Vector(_, has), .. }) if !self.one_in(4) => {
                    let swizzle = if has == length { String::new() } else { format!(".{}", self.swizzle(has, length)) };
                    format!("{shape}({text}{swizzle})")
                }
                _ => format!("{shape}({})", self.list(ty, length)),
            };
        }
        if ty.is_float() {
            return self.float_operation(shape, depth);
        }
        let (x, y) = (self.vector(ty, length, depth - 1), self.vector(ty, length, 0));
        let unsigned = Shape::Vector(Scalar::Unsigned(ty.bits()), length);
        let amount = format!("({y} & {shape}({}))", ty.bits() - 1);
        match self.below(9) {
            0..3 => format!("{shape}({unsigned}({x}) {} {unsigned}({y}))", self.pick(&["+", "-", "*"])),
            3 => format!("({x} ^ {y})"),
            4 => format!("({x} >> {amount})"),
            5 => format!("{shape}({unsigned}({x}) << {unsigned}{amount})"),
            6 => format!("({x} {} max({y}, {shape}(1)))", self.pick(&["/", "%"])),
            7 => format!("{}({x}, {y})", self.pick(&["min", "max"])),
            _ => format!("select({x}, {y}, {} < {y})", self.vector(ty, length, 0)),
        }
    }

    pub(crate) fn condition(&mut self, depth: u32) -> String {
        let ty = self.scalar_type();
        match self.below(8) {
            0 if depth > 0 => {
                format!("({} {} {})", self.condition(depth - 1), self.pick(&["&&", "||", "!="]), self.condition(0))
            }
            1 => format!("(({} & {}u) != 0u)", self.scalar(UINT, depth), 1 << self.below(6)),
            2 => format!("(hash % {}u == 0u)", 2 + self.below(4)),
            3 => format!("({} {} {})", self.scalar(ty, depth), self.pick(&["==", "!="]), self.leaf(ty)),
            _ => format!("({} {} {})", self.scalar(ty, depth), self.pick(&["<", "<=", ">", ">="]), self.leaf(ty)),
        }
    }
}

pub(crate) fn convert(text: &str, from: Scalar, to: Scalar) -> String {
    match (from, to) {
        _ if from == to => text.to_owned(),
        (Scalar::Float(_), Scalar::Unsigned(_)) => format!("{to}(abs({text}))"),
        (Scalar::Signed(_) | Scalar::Unsigned(_), Scalar::Float(_)) => format!("{to}({from}({text} % {from}(33)))"),
        _ => format!("{to}({text})"),
    }
}

/// A `uint` that depends on all of a scalar, but for the sign of a zero.
pub(crate) fn digest(text: &str, ty: Scalar) -> String {
    match ty {
        Scalar::Float(_) => format!("uint(int({text}))"),
        _ if ty.bits() == 64 => format!("fold(ulong({text}))"),
        _ => format!("uint({text})"),
    }
}
