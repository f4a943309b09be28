//! Results.

use std::fmt::{self, Display};
use std::io::{self, Write};

use lanescope_ir::image::Picture;
use lanescope_launch::image::png;
use lanescope_launch::npy::{self, Element, Layout};
use lanescope_launch::number;

use crate::Diagnostic;
use crate::ir::refusal;

/// The bytes of a slot, seen as numbers.
///
/// The type and shape are those of the `.npy` file that was bound. An image has rows, columns and channels. Other data is a row of the module's element type.
#[derive(Clone, Debug)]
pub struct Buffer<'a> {
    bytes: &'a [u8],
    layout: Layout,
    pub(crate) picture: Option<Picture>,
}

/// One number of a [`Buffer`]. It is displayed with the fewest digits that identify it within its type.
#[derive(Clone, Copy, Debug)]
pub struct Value(pub(crate) number::Value);

impl<'a> Buffer<'a> {
    pub(super) fn new(bytes: &'a [u8], layout: Layout, picture: Option<Picture>) -> Self {
        Self { bytes, layout, picture }
    }

    /// The same bytes as numbers of another type, such as `u8`. Bytes that do not fill a last number are left out.
    pub fn with_type(&self, name: &str) -> Result<Self, Diagnostic> {
        let number = number::named(name).map_err(refusal)?;
        let count = self.bytes.len() / number::size(number);
        let shape = if number::size(number) == self.value_size() { self.shape() } else { vec![count as u64] };
        Ok(Self::new(
            &self.bytes[..count * number::size(number)],
            Layout { element: Element::Number(number), shape },
            None,
        ))
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The type of the values, such as `f32`.
    pub fn type_name(&self) -> &'static str {
        number::name(self.layout.element.number())
    }

    /// The length of each dimension. Complex numbers add a last one of length 2.
    pub fn shape(&self) -> Vec<u64> {
        let parts = matches!(self.layout.element, Element::Complex(_)).then_some(2);
        self.layout.shape.iter().copied().chain(parts).collect()
    }

    /// All values, with the last dimension changing fastest.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> + use<'a> {
        let number = self.layout.element.number();
        self.bytes.chunks_exact(self.value_size()).map(move |bytes| Value(number::Value::read(number, bytes)))
    }

    /// The value at this place in [`values`](Self::values).
    pub fn get(&self, index: usize) -> Option<Value> {
        let bytes = self.bytes.chunks_exact(self.value_size()).nth(index)?;
        Some(Value(number::Value::read(self.layout.element.number(), bytes)))
    }

    /// Writes a NumPy `.npy` file.
    pub fn write_npy(&self, out: &mut dyn Write) -> io::Result<()> {
        npy::write(out, &self.layout, self.bytes)
    }

    /// Whether the slot was given an image, so that it can be written as a picture.
    pub fn is_image(&self) -> bool {
        self.picture.is_some()
    }

    /// Writes a PNG file of an image's first level, with each layer below the one before. Other slots give an error.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        png::write(out, self.picture.ok_or_else(|| io::Error::other("the slot holds no image"))?, self.bytes)
    }

    pub(super) fn number(&self) -> number::Number {
        self.layout.element.number()
    }

    fn value_size(&self) -> usize {
        number::size(self.layout.element.number())
    }
}

impl Value {
    /// `None` for a float.
    pub fn to_integer(self) -> Option<i128> {
        self.0.to_integer()
    }

    /// Exact for every float, and for integers up to 2^53.
    pub fn to_f64(self) -> f64 {
        self.0.to_f64()
    }
}

impl Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
