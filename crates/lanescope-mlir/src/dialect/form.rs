//! What the operations in one row of the table share.

use super::{Piece, Pieces};

pub(crate) struct Form {
    /// The custom form after the name, in the notation of [`Piece`].
    syntax: &'static str,
    /// The instruction's operands in order: `%` is the next value, `%*` all that are left, `&class` the storage class
    /// of the result, and any other word a property.
    layout: &'static str,
    /// Properties that neither of those names.
    hidden: &'static str,
    pub operands: &'static [Fit],
    pub rest: Rest,
    pub result: Rest,
    pub rule: Rule,
}

/// The operands after the fixed ones, or the results.
#[derive(Clone, Copy)]
pub(crate) enum Rest {
    Nothing,
    One(Fit),
    Optional(Fit),
    Many(Fit),
}

/// What an operand's or a result's type must be. A number is the index of an operand.
#[derive(Clone, Copy)]
pub(crate) enum Fit {
    Any,
    Is(Class),
    /// Of this class, with as many components as the operand.
    Like(Class, usize),
    Same(usize),
    Pointee(usize),
    /// The type of the operand's numbers.
    Element(usize),
    /// The part of the operand that the property `indices` leads to.
    Part(usize),
    /// The image in a sampled image.
    ImageOf(usize),
    /// The type of the result.
    Outcome,
    /// That of the result's first member.
    Half,
    /// That of the property `value`, if it states one.
    Valued,
}

/// A plural stands for a scalar, a vector or a cooperative matrix.
#[derive(Clone, Copy)]
pub(crate) enum Class {
    Integers,
    Signless,
    Floats,
    NarrowFloats,
    Booleans,
    Integer,
    Float,
    Boolean,
    Number,
    Vector,
    Matrix,
    Pointer,
    Struct,
    Composite,
    Image,
    SampledImage,
    Cooperative,
}

/// What ties several types together, beyond each one's [`Fit`].
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    Nothing,
    /// The indices from this operand on lead from the first operand's pointee to the result's.
    Chain(usize),
    /// The result is of this class as well.
    Gives(Class),
    Copy,
    Construct,
    Shuffle,
    Bitcast,
    Resize,
    Select,
    /// The dimensions of a product of matrices and vectors agree.
    Product,
    PointerCall,
}

impl Form {
    pub(super) const fn new(syntax: &'static str) -> Self {
        let (rest, result) = (Rest::Nothing, Rest::Nothing);
        Self { syntax, layout: "%*", hidden: "", operands: &[], rest, result, rule: Rule::Nothing }
    }

    pub(super) const fn laid_out(self, layout: &'static str) -> Self {
        Self { layout, ..self }
    }

    pub(super) const fn hidden(self, hidden: &'static str) -> Self {
        Self { hidden, ..self }
    }

    pub(super) const fn takes(self, operands: &'static [Fit]) -> Self {
        Self { operands, ..self }
    }

    pub(super) const fn then(self, rest: Rest) -> Self {
        Self { rest, ..self }
    }

    pub(super) const fn gives(self, result: Fit) -> Self {
        self.results(Rest::One(result))
    }

    pub(super) const fn results(self, result: Rest) -> Self {
        Self { result, ..self }
    }

    pub(super) const fn rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    pub(crate) fn layout(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.layout.split_ascii_whitespace()
    }

    pub(crate) fn pieces(&self) -> Pieces {
        Pieces::new(self.syntax)
    }

    pub(crate) fn properties(&self) -> impl Iterator<Item = &'static str> + use<> {
        let shown = self.pieces().filter_map(|piece| if let Piece::Property(name) = piece { Some(name) } else { None });
        let others = self.layout().chain(self.hidden.split(' ')).filter(|word| word.starts_with(char::is_alphabetic));
        shown.chain(others)
    }

    /// The properties that the custom form cannot do without.
    pub(crate) fn required(&self) -> impl Iterator<Item = &'static str> + use<> {
        let mut pieces = self.pieces();
        std::iter::from_fn(move || {
            loop {
                match pieces.next()? {
                    Piece::Open => pieces.skip_group(),
                    Piece::Property(name) => return Some(name),
                    _ => {}
                }
            }
        })
    }

    pub(crate) fn fit(&self, operand: usize) -> Option<Fit> {
        self.operands.get(operand).copied().or(self.rest.fit())
    }
}

impl Rest {
    pub(crate) fn fit(self) -> Option<Fit> {
        match self {
            Self::Nothing => None,
            Self::One(fit) | Self::Optional(fit) | Self::Many(fit) => Some(fit),
        }
    }

    /// The fewest and the most.
    pub(crate) fn counts(self) -> (usize, usize) {
        match self {
            Self::Nothing => (0, 0),
            Self::One(_) => (1, 1),
            Self::Optional(_) => (0, 1),
            Self::Many(_) => (0, usize::MAX),
        }
    }
}
