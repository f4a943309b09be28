//! What the preprocessor hands to a parser.

use super::{Interner, Location, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// Whether a blank or a comment stands before it.
    pub is_spaced: bool,
    /// The whole spelling. It is empty for `Punct`, `Directive`, `Error` and `End`.
    pub symbol: Symbol,
    pub at: Location,
}

const _: () = assert!(size_of::<Token>() == 12);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    Identifier,
    /// Spelt with its suffix, and not yet checked.
    Number,
    /// Spelt with its quotes.
    String,
    Character,
    Punct(Punct),
    /// A character that starts no token.
    Stray,
    /// The place of a directive that the parser must know of.
    Directive,
    /// The place where preprocessing failed.
    Error,
    End,
}

impl Token {
    pub fn new(kind: TokenKind, symbol: Symbol, at: Location) -> Self {
        Self { kind, is_spaced: false, symbol, at }
    }

    pub fn is(self, punct: Punct) -> bool {
        self.kind == TokenKind::Punct(punct)
    }

    pub fn text(self, names: &Interner) -> &str {
        match self.kind {
            TokenKind::Punct(punct) => punct.text(),
            _ => names.text(self.symbol),
        }
    }
}

macro_rules! punctuation {
    ($($name:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Punct {
            $($name,)*
        }

        impl Punct {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub const fn text(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)*
                }
            }
        }
    };
}

punctuation! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
    Dot "." Comma "," Colon ":" Semicolon ";" Question "?"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Bang "!" Tilde "~" Ampersand "&" Pipe "|" Caret "^"
    Less "<" Greater ">" Assign "=" PlusPlus "++" MinusMinus "--" ShiftLeft "<<" ShiftRight ">>"
    LessEqual "<=" GreaterEqual ">=" Equal "==" NotEqual "!=" AndAnd "&&" OrOr "||" XorXor "^^"
    PlusAssign "+=" MinusAssign "-=" StarAssign "*=" SlashAssign "/=" PercentAssign "%="
    ShiftLeftAssign "<<=" ShiftRightAssign ">>=" AndAssign "&=" OrAssign "|=" XorAssign "^="
    ColonColon "::" Ellipsis "..." Hash "#" HashHash "##"
    Arrow "->" ArrowStar "->*" DotStar ".*"
}
