//! The types of the generated programs, and what the generator knows about a name.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Signed(u32),
    Unsigned(u32),
    /// Holds only whole numbers from -32 to 32, so that a product and a sum are exact even in a `half`.
    Float(u32),
}

pub(crate) const UINT: Scalar = Scalar::Unsigned(32);

impl Scalar {
    pub(crate) fn bits(self) -> u32 {
        let (Self::Signed(bits) | Self::Unsigned(bits) | Self::Float(bits)) = self;
        bits
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// The type in which its arithmetic wraps around, with no promotion to a signed one.
    pub(crate) fn wrapping(self) -> Self {
        Self::Unsigned(self.bits().max(32))
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let integer = ["char", "short", "int", "long"][self.bits().ilog2() as usize - 3];
        match self {
            Self::Signed(_) => f.write_str(integer),
            Self::Unsigned(_) => write!(f, "u{integer}"),
            Self::Float(bits) => f.write_str(if *bits == 16 { "half" } else { "float" }),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Scalar(Scalar),
    Vector(Scalar, u32),
    /// An array, or a pointer to at least that many elements.
    Array(Scalar, u32),
    /// The index of a struct of the program.
    Struct(usize),
}

impl Shape {
    pub(crate) fn element(self) -> Option<Scalar> {
        match self {
            Self::Scalar(ty) | Self::Vector(ty, _) | Self::Array(ty, _) => Some(ty),
            Self::Struct(_) => None,
        }
    }

    pub(crate) fn declare(self, name: &str) -> String {
        match self {
            Self::Array(_, length) => format!("{self} {name}[{length}]"),
            _ => format!("{self} {name}"),
        }
    }
}

/// An array is shown as its element.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(ty) | Self::Array(ty, _) => write!(f, "{ty}"),
            Self::Vector(ty, length) => write!(f, "{ty}{length}"),
            Self::Struct(index) => write!(f, "S{index}"),
        }
    }
}

/// Where a place is. No other thread touches one that may be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Thread,
    Device,
    Threadgroup,
    Input,
    Constant,
    /// A value that nothing may change or point to, such as the counter of a loop.
    Fixed,
}

impl Space {
    pub(crate) fn is_writable(self) -> bool {
        matches!(self, Self::Thread | Self::Device | Self::Threadgroup)
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Thread | Self::Fixed => "thread",
            Self::Device => "device",
            Self::Threadgroup => "threadgroup",
            Self::Input => "device const",
            Self::Constant => "constant",
        })
    }
}

/// Something initialized, with the expression that names it.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub text: String,
    pub shape: Shape,
    pub space: Space,
}
