//! NumPy's `.npy` files: a header that is a Python dictionary, then the elements.
//!
//! In memory an array is always little-endian and in C order, as kernels expect, and it is written so too.

mod header;

use std::io::{self, Read, Write};

use crate::number::{self, Class, Number};
use crate::{Error, memory};
use header::Header;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit is 10 000 bytes, and the header of an array of numbers needs far fewer.
const MAX_HEADER_BYTES: u32 = 65_535;

/// The type and shape of an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub element: Element,
    pub shape: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Number(Number),
    /// One byte that is 0 or 1.
    Boolean,
    /// A real and an imaginary part of this type.
    Complex(Number),
}

impl Element {
    /// The type of the numbers that an element is made of.
    pub fn number(self) -> Number {
        match self {
            Self::Number(number) | Self::Complex(number) => number,
            Self::Boolean => Number::U8,
        }
    }

    fn size(self) -> usize {
        number::size(self.number()) * if matches!(self, Self::Complex(_)) { 2 } else { 1 }
    }

    fn code(self) -> char {
        match (self, number::class(self.number())) {
            (Self::Boolean, _) => 'b',
            (Self::Complex(_), _) => 'c',
            // NumPy has no bfloat16, and writes that of `ml_dtypes` as two opaque bytes.
            (Self::Number(Number::BF16), _) => 'V',
            (_, Class::Unsigned) => 'u',
            (_, Class::Signed) => 'i',
            (_, Class::Float) => 'f',
        }
    }

    fn from_code(code: char, size: usize) -> Option<Self> {
        match (code, size) {
            ('b', 1) => Some(Self::Boolean),
            ('c', 8 | 16) => number::of(Class::Float, size / 2).map(Self::Complex),
            ('V', 2) => Some(Self::Number(Number::BF16)),
            ('u', _) => number::of(Class::Unsigned, size).map(Self::Number),
            ('i', _) => number::of(Class::Signed, size).map(Self::Number),
            ('f', _) => number::of(Class::Float, size).map(Self::Number),
            _ => None,
        }
    }
}

/// Reads a whole file, from its magic string on.
pub(crate) fn read(mut source: impl Read) -> Result<(Layout, Vec<u8>), Error> {
    let Header { layout, big_endian, fortran_order } = read_header(&mut source)?;
    let size = layout.shape.iter().fold(layout.element.size() as u64, |size, &length| size.saturating_mul(length));
    let mut bytes = memory::zeroed(size)?;
    let filled =
        if fortran_order { read_transposed(&mut source, &layout, &mut bytes) } else { source.read_exact(&mut bytes) };
    let shape = python_tuple(&layout.shape);
    filled.map_err(|error| cut_short(error, &format!("the {size} bytes that its shape {shape} needs")))?;
    if source.read(&mut [0])? != 0 {
        return Err(Error::new(format!("the file goes on after the {size} bytes that its shape {shape} needs"))
            .with_help("save one array in each file"));
    }
    if big_endian {
        bytes.chunks_exact_mut(number::size(layout.element.number())).for_each(<[u8]>::reverse);
    }
    Ok((layout, bytes))
}

/// Writes a version 1.0 file. `bytes` must be as long as `layout` says.
pub fn write(out: &mut dyn Write, layout: &Layout, bytes: &[u8]) -> io::Result<()> {
    const ALIGNMENT: usize = 64;
    let (code, size, shape) = (layout.element.code(), layout.element.size(), python_tuple(&layout.shape));
    let order = if size == 1 { '|' } else { '<' };
    let dictionary = format!("{{'descr': '{order}{code}{size}', 'fortran_order': False, 'shape': {shape}, }}");
    let before = MAGIC.len() + 4;
    let length = (before + dictionary.len() + 1).next_multiple_of(ALIGNMENT) - before;
    let header = format!("{dictionary:0$}\n", length - 1);
    out.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes(), header.as_bytes()].concat())?;
    out.write_all(bytes)
}

fn read_header(source: &mut impl Read) -> Result<Header, Error> {
    let mut fill =
        |bytes: &mut [u8]| source.read_exact(bytes).map_err(|error| cut_short(error, "the end of its header"));
    let (mut start, mut length) = ([0; 8], [0; 4]);
    fill(&mut start)?;
    match start {
        [.., 1, 0] => fill(&mut length[..2])?,
        [.., 2 | 3, 0] => fill(&mut length)?,
        [.., major, minor] => return Err(Error::new(format!("version {major}.{minor} of .npy is not supported"))),
    }
    let length = u32::from_le_bytes(length);
    if length > MAX_HEADER_BYTES {
        return Err(Error::new(format!("the header has {length} bytes; the limit is {MAX_HEADER_BYTES}")));
    }
    let mut text = vec![0; length as usize];
    fill(&mut text)?;
    header::parse(&String::from_utf8_lossy(&text))
}

/// Puts each element in its place as it arrives, so that the array is never held twice.
fn read_transposed(source: &mut impl Read, layout: &Layout, bytes: &mut [u8]) -> io::Result<()> {
    struct Axis {
        length: usize,
        stride: usize,
        index: usize,
    }
    if bytes.is_empty() {
        return Ok(());
    }
    let (mut axes, mut stride) = (Vec::new(), bytes.len());
    for length in layout.shape.iter().map(|&length| length as usize) {
        stride /= length;
        axes.push(Axis { length, stride, index: 0 });
    }
    let mut source = io::BufReader::new(source.take(bytes.len() as u64));
    let (size, mut offset) = (layout.element.size(), 0);
    for _ in 0..bytes.len() / size {
        source.read_exact(&mut bytes[offset..][..size])?;
        for axis in &mut axes {
            axis.index += 1;
            offset += axis.stride;
            if axis.index < axis.length {
                break;
            }
            axis.index = 0;
            offset -= axis.length * axis.stride;
        }
    }
    Ok(())
}

fn cut_short(error: io::Error, wanted: &str) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::new(format!("the file ends before {wanted}")),
        _ => error.into(),
    }
}

fn python_tuple(lengths: &[u64]) -> String {
    match lengths {
        [only] => format!("({only},)"),
        _ => format!("({})", lengths.iter().map(u64::to_string).collect::<Vec<_>>().join(", ")),
    }
}
