//! The faces of a cube map.

use crate::builder::Builder;
use crate::scalar::ScalarOp as S;
use crate::{Type, Value};

/// The face that a direction points to.
#[derive(Clone, Copy)]
pub(super) struct Face {
    along_x: Value,
    along_y: Value,
    is_negative: Value,
}

impl Face {
    /// Of axes that are equally long, z wins over y, and y over x.
    pub(super) fn of(b: &Builder, direction: [Value; 3]) -> Self {
        let [x, y, z] = direction.map(|component| b.unary(S::FAbs, component));
        let along_x = b.and(b.flt(y, x), b.flt(z, x));
        let along_y = b.and(b.not(along_x), b.flt(z, y));
        let major = b.select(along_x, direction[0], b.select(along_y, direction[1], direction[2]));
        Self { along_x, along_y, is_negative: b.flt(major, 0.0) }
    }

    pub(super) fn layer(self, b: &Builder) -> Value {
        let first = b.select(self.along_x, b.int(Type::I32, 0), b.select(self.along_y, b.int(Type::I32, 2), 4));
        b.add(first, b.resize(self.is_negative, Type::I32))
    }

    /// A vector's parts along the face's rows, along its columns, and towards it.
    pub(super) fn project(self, b: &Builder, [x, y, z]: [Value; 3]) -> [Value; 3] {
        let flip = |value| self.flipped(b, value);
        let minus = |value| b.unary(S::FNeg, value);
        [
            b.select(self.along_x, flip(minus(z)), b.select(self.along_y, x, flip(x))),
            b.select(self.along_y, flip(z), minus(y)),
            flip(b.select(self.along_x, x, b.select(self.along_y, y, z))),
        ]
    }

    /// The coordinates from 0 to 1 at which a direction meets the face.
    pub(super) fn coordinates(self, b: &Builder, direction: [Value; 3]) -> [Value; 2] {
        let [s, t, major] = self.project(b, direction);
        [s, t].map(|minor| b.fadd(b.fmul(b.fdiv(minor, major), 0.5), 0.5))
    }

    /// The column, row and face of a texel that may lie one step beyond an edge of this face.
    pub(super) fn across_edge(self, b: &Builder, at: [Value; 2], side: Value) -> [Value; 3] {
        let float = |value| b.convert(S::SToF, value, Type::F32);
        // The texel's centre, on a cube whose faces are as far from its middle as they have texels in a row.
        let [s, t] = at.map(|at| float(b.sub(b.add(b.shl(at, 1), 1), side)));
        let (major, minus) = (self.flipped(b, float(side)), |value| b.unary(S::FNeg, value));
        let direction = [
            b.select(self.along_x, major, b.select(self.along_y, s, self.flipped(b, s))),
            b.select(self.along_y, major, minus(t)),
            b.select(self.along_x, self.flipped(b, minus(s)), b.select(self.along_y, self.flipped(b, t), major)),
        ];
        let face = Self::of(b, direction);
        let texel =
            |fraction| b.binary(S::SMin, b.convert(S::FToS, b.fmul(fraction, float(side)), Type::I32), b.sub(side, 1));
        let [column, row] = face.coordinates(b, direction).map(texel);
        [column, row, face.layer(b)]
    }

    fn flipped(self, b: &Builder, value: Value) -> Value {
        b.select(self.is_negative, b.unary(S::FNeg, value), value)
    }
}
