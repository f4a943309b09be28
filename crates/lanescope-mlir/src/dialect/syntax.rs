//! The notation in which the table gives custom forms. A form is written as it is printed, with marks for what varies.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    /// A keyword or punctuation.
    Literal(&'static str),
    Blank,
    /// `%0`
    Operand(usize),
    /// `%*`: the operands after those that stand before it.
    Operands,
    /// `$name`
    Property(&'static str),
    /// `{}`: the decorations, if there are any.
    Dictionary,
    /// `!0`, `!r` and so on.
    Type(Slot),
    /// `&class0`: the storage class of an operand, in quotes.
    Class(usize),
    /// `^`: the next successor, with its arguments.
    Successor,
    /// `&cases`: those of a switch.
    Cases,
    /// `&signature`: that of a function, with the names of its arguments.
    Signature,
    /// `&region`
    Region,
    /// `&wrapped`: the one operation in the region, in generic form.
    Wrapped,
    /// `?(` and `?)` enclose what is there only if the first thing in it that varies is.
    Open,
    Close,
}

/// Whose type stands in a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    /// `!0`
    Operand(usize),
    /// `!*`: those of the operands after the last one whose type stands before it.
    Operands,
    /// `!p`: what the first operand points to.
    Pointee,
    /// `!r`
    Result,
    /// `!l`: a list of results.
    Results,
    /// `!f`: as after the arrow of a function type, where `()` is none.
    Returned,
}

#[derive(Clone)]
pub(crate) struct Pieces(&'static str);

impl Pieces {
    pub(super) fn new(syntax: &'static str) -> Self {
        Self(syntax)
    }

    /// After [`Piece::Open`], goes past its [`Piece::Close`]. Groups do not nest.
    pub(crate) fn skip_group(&mut self) {
        let end = self.0.bytes().position(|byte| byte == b'?').expect("a group ends");
        self.0 = &self.0[end + 2..];
    }
}

impl Iterator for Pieces {
    type Item = Piece;

    #[inline]
    fn next(&mut self) -> Option<Piece> {
        let text = self.0;
        let word_end =
            || 1 + text.bytes().skip(1).take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        let (piece, length) = match *text.as_bytes() {
            [] => return None,
            [b' ', ..] => (Piece::Blank, 1),
            [b'%', b'*', ..] => (Piece::Operands, 2),
            [b'%', digit, ..] => (Piece::Operand(usize::from(digit - b'0')), 2),
            [b'{', ..] => (Piece::Dictionary, 2),
            [b'!', letter, ..] => (Piece::Type(Slot::marked(letter)), 2),
            [b'^', ..] => (Piece::Successor, 1),
            [b'?', b'(', ..] => (Piece::Open, 2),
            [b'?', ..] => (Piece::Close, 2),
            [b'-', ..] => (Piece::Literal("->"), 2),
            [b'$', ..] => (Piece::Property(&text[1..word_end()]), word_end()),
            [b'&', ..] => (Piece::special(&text[1..word_end()]), word_end()),
            [b'a'..=b'z', ..] => (Piece::Literal(&text[..word_end()]), word_end()),
            _ => (Piece::Literal(&text[..1]), 1),
        };
        self.0 = &text[length..];
        Some(piece)
    }
}

impl Piece {
    fn special(name: &str) -> Self {
        match name {
            "class0" => Self::Class(0),
            "class1" => Self::Class(1),
            "cases" => Self::Cases,
            "signature" => Self::Signature,
            "region" => Self::Region,
            "wrapped" => Self::Wrapped,
            _ => unreachable!("the table has no `&{name}`"),
        }
    }
}

impl Slot {
    fn marked(letter: u8) -> Self {
        match letter {
            b'*' => Self::Operands,
            b'p' => Self::Pointee,
            b'r' => Self::Result,
            b'l' => Self::Results,
            b'f' => Self::Returned,
            digit => Self::Operand(usize::from(digit - b'0')),
        }
    }
}
