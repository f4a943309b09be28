//! Rust's own numbers as the contents of a buffer.

use lanescope_launch::number::Number;
use lanescope_launch::{Contents, Form};

use super::{Buffer, Data};

/// An integer of 8 to 64 bits, `f32` or `f64`. No other type can have this trait.
pub trait Scalar: sealed::Scalar {}

mod sealed {
    pub trait Scalar: Copy {
        const NUMBER: super::Number;
        fn bytes(self) -> impl Iterator<Item = u8>;
        fn all_in(bytes: &[u8]) -> Vec<Self>;
    }
}

macro_rules! scalars {
    ($($type:ty = $number:ident),*) => {$(
        impl Scalar for $type {}

        impl sealed::Scalar for $type {
            const NUMBER: Number = Number::$number;

            fn bytes(self) -> impl Iterator<Item = u8> {
                self.to_le_bytes().into_iter()
            }

            fn all_in(bytes: &[u8]) -> Vec<Self> {
                bytes.as_chunks().0.iter().copied().map(Self::from_le_bytes).collect()
            }
        }
    )*};
}

scalars!(u8 = U8, i8 = I8, u16 = U16, i16 = I16, u32 = U32, i32 = I32, u64 = U64, i64 = I64, f32 = F32, f64 = F64);

impl Data {
    /// A copy of these numbers, as `TYPE:v1,v2,...` would give them.
    pub fn of<T: Scalar>(values: &[T]) -> Self {
        let bytes = values.iter().flat_map(|value| value.bytes()).collect();
        Self(lanescope_launch::Data { contents: Contents::Bytes(bytes), form: Form::Literal(T::NUMBER) })
    }
}

impl Buffer<'_> {
    /// The bytes as numbers of this type, with no conversion. Bytes that do not fill a last number are left out.
    pub fn to_vec<T: Scalar>(&self) -> Vec<T> {
        T::all_in(self.bytes())
    }
}
