//! A clean listing to words, in one pass.
//!
//! The words need not make a sound module: people write broken ones on purpose, to test other tools.

use spirv::Op;

use super::ids::{BYTES_PER_ID, Ids, Numbering};
use super::lexer::{self, Lexer, Token, TokenKind};
use crate::definitions::Definitions;
use crate::grammar::{Entry, Expected, InstructionSet, Kind, Scope};
use crate::listing::{Assembly, Parsed, error, quoted, unknown_name};
use crate::number::{self, Format, NumberType};
use crate::string;

/// Returns the words, whose header is still to be set, and the highest id.
pub(crate) fn assemble(text: &[u8], numbering: Numbering) -> Parsed<(Assembly, u32)> {
    let mut lexer = Lexer::new(text);
    let first = lexer.next_token();
    let mut assembler = Assembler {
        text,
        lexer,
        next: first,
        last: first,
        ids: Ids::new(numbering, text.len()),
        definitions: Definitions::new(text.len() / BYTES_PER_ID, text.len()),
        expected: Expected::default(),
        out: Assembly::for_text(text.len()),
    };
    while assembler.next.kind != TokenKind::End {
        assembler.instruction()?;
    }
    let Assembler { ids, mut out, .. } = assembler;
    let highest_id = ids.finish(&mut out.words);
    Ok((out, highest_id))
}

struct Assembler<'t> {
    text: &'t [u8],
    lexer: Lexer<'t>,
    next: Token,
    last: Token,
    ids: Ids<'t>,
    /// By serial number.
    definitions: Definitions,
    expected: Expected,
    out: Assembly,
}

impl<'t> Assembler<'t> {
    fn instruction(&mut self) -> Parsed {
        let first = self.take();
        if first.kind == TokenKind::Raw {
            let word = self.raw_word(first)?;
            self.out.begin(word, first.line);
            return self.untyped_operands();
        }
        let (result, name) = if first.kind == TokenKind::Result { (Some(first), self.take()) } else { (None, first) };
        let entry = self.opcode(name, result)?;
        let start = self.out.begin(entry.number, first.line);
        self.expected.start(entry);
        while let Some(kind) = self.expected.peek() {
            if let (Kind::Result, Some(result)) = (kind, result) {
                self.expected.take();
                self.result(result, entry, start)?;
            } else if matches!((kind, self.next.kind), (Kind::ResultType | Kind::Id, TokenKind::Id)) {
                self.expected.take();
                let token = self.take();
                self.id(token)?;
            } else if self.at_instruction() {
                let Some(kind) = self.expected.required() else { break };
                return Err(error(
                    self.last.span,
                    format!("{} ends where it needs {}", entry.name(), kind.description()),
                ));
            } else if self.next.kind == TokenKind::Raw {
                // Nobody knows what follows an arbitrary word, so the grammar ends here.
                if let (Kind::ResultType, Some(result)) = (kind, result) {
                    self.untyped_operand()?;
                    self.id(result)?;
                }
                self.untyped_operands()?;
                break;
            } else {
                self.expected.take();
                self.operand(kind, start)?;
            }
        }
        if !self.at_instruction() && self.next.kind != TokenKind::Raw && self.next.line == self.last.line {
            let message =
                format!("{} takes no more operands, but {} follows", entry.name(), quoted(self.spelling(self.next)));
            return Err(error(self.next.span, message));
        }
        self.out.end(start, name.span)
    }

    fn opcode(&self, name: Token, result: Option<Token>) -> Parsed<&'static Entry> {
        let spelling = self.spelling(name);
        let Some(entry) = Scope::Op.by_name(spelling) else {
            return Err(match name.kind {
                TokenKind::End => error(result.unwrap_or(name).span, "the listing ends after `=`"),
                TokenKind::Id if spelling.contains(&b'=') || self.spelling(self.next).starts_with(b"=") => {
                    error(name.span, "`=` needs a blank on both sides")
                }
                TokenKind::Opcode | TokenKind::Other => unknown_name(name.span, "instruction", spelling, Scope::Op, ""),
                _ => error(name.span, format!("expected an instruction, found {}", quoted(spelling))),
            });
        };
        match (result, entry.has_result()) {
            (Some(result), false) => Err(error(result.span, format!("{} has no result", entry.name()))),
            (None, true) => Err(error(name.span, format!("{} needs a result, as in `%name = {0}`", entry.name()))),
            _ => Ok(entry),
        }
    }

    fn result(&mut self, token: Token, entry: &Entry, start: usize) -> Parsed {
        let id = self.id(token)?;
        // How a constant is spelled depends on its type, so types have to be unique even in a broken module.
        if self.definitions.define(id, start).is_err() && entry.declares_type() {
            return Err(error(token.span, format!("{} is defined a second time", quoted(self.spelling(token)))));
        }
        Ok(())
    }

    #[inline(never)]
    fn operand(&mut self, kind: Kind, start: usize) -> Parsed {
        let token = self.take();
        let (spelling, words) = (self.spelling(token), &self.out.words);
        let word = match (kind, token.kind) {
            (_, TokenKind::UnclosedString) | (Kind::String, TokenKind::String) => {
                self.string(token)?;
                return self.check_import(start, token);
            }
            (Kind::TwoIds | Kind::IdAndInteger, TokenKind::Id) => {
                return self.id(token).map(drop);
            }
            (Kind::Integer, TokenKind::Other) => return self.number(token, NumberType::WORD),
            (Kind::Float, TokenKind::Other) => return self.number(token, NumberType::FLOAT),
            (Kind::Constant, TokenKind::Other) => {
                let number = self.definitions.number_type(words, words[start + 1]);
                let missing =
                    || error(token.span, "a constant needs an integer or float type that is declared before it");
                return self.number(token, number.ok_or_else(missing)?);
            }
            (Kind::Case, TokenKind::Other) => {
                let number = self.definitions.selector_type(words, words[start + 1]);
                let missing = || error(token.span, "a switch needs an integer selector that is defined before it");
                return self.number(token, number.ok_or_else(missing)?);
            }
            (Kind::Enum(scope), TokenKind::Other) => {
                let entry = enumerant(scope, spelling, token)?;
                self.expected.after_enumerant(entry);
                entry.number
            }
            (Kind::Mask(scope), TokenKind::Other) => {
                let mut names = spelling.split(|&byte| byte == b'|');
                let mask =
                    names.try_fold(0, |mask, name| enumerant(scope, name, token).map(|bit| mask | bit.number))?;
                self.expected.after_mask(scope, mask).expect("each bit was found by name");
                mask
            }
            (Kind::SpecOpcode, TokenKind::Other) => {
                let entry = Scope::Op.by_name(&[b"Op", spelling].concat());
                let entry = entry.ok_or_else(|| unknown_name(token.span, "operation", spelling, Scope::Op, "Op"))?;
                self.expected.after_spec_opcode(entry);
                entry.number
            }
            (Kind::ExtendedOpcode, TokenKind::Other) => self.extended_opcode(token)?,
            _ => return Err(error(token.span, format!("expected {}, found {}", kind.description(), quoted(spelling)))),
        };
        self.out.words.push(word);
        Ok(())
    }

    fn extended_opcode(&mut self, token: Token) -> Parsed<u32> {
        let (spelling, words) = (self.spelling(token), &self.out.words);
        let set = self.definitions.instruction_set(words, words[words.len() - 1]);
        let set =
            set.ok_or_else(|| error(token.span, "the id before this must be that of an earlier OpExtInstImport"))?;
        let entry = set.scope.and_then(|scope| scope.by_name(spelling));
        self.expected.after_extended_opcode(entry, set.non_semantic);
        let number =
            entry.map(|entry| entry.number).or_else(|| number::parse_word(spelling).filter(|_| set.non_semantic));
        number.ok_or_else(|| match set.scope {
            Some(scope) => unknown_name(token.span, "extended instruction", spelling, scope, ""),
            None => error(token.span, "instructions of an unknown non-semantic set are given by number"),
        })
    }

    fn check_import(&self, start: usize, name: Token) -> Parsed {
        let words = &self.out.words[start..];
        if words[0] == Op::ExtInstImport as u32 && InstructionSet::named(&string::to_vec(&words[2..])).is_none() {
            return Err(error(name.span, format!("unknown extended instruction set {}", quoted(self.spelling(name)))));
        }
        Ok(())
    }

    fn untyped_operands(&mut self) -> Parsed {
        while !self.at_instruction() {
            self.untyped_operand()?;
        }
        Ok(())
    }

    #[inline(never)]
    fn untyped_operand(&mut self) -> Parsed {
        let token = self.take();
        let spelling = self.spelling(token);
        match token.kind {
            TokenKind::Id => self.id(token).map(drop),
            TokenKind::String | TokenKind::UnclosedString => self.string(token),
            TokenKind::Raw => self.raw_word(token).map(|word| self.out.words.push(word)),
            _ if spelling.contains(&b'.') => self.number(token, NumberType::FLOAT),
            _ if spelling.starts_with(b"-") => self.number(token, NumberType { format: Format::Signed, width: 32 }),
            _ => self.number(token, NumberType::WORD),
        }
    }

    fn raw_word(&self, token: Token) -> Parsed<u32> {
        number::parse_word(&self.spelling(token)[1..]).ok_or_else(|| error(token.span, "`!` takes a 32-bit integer"))
    }

    #[inline(always)]
    fn id(&mut self, token: Token) -> Parsed<u32> {
        let name = &self.spelling(token)[1..];
        let id = self.ids.mention(name, self.out.words.len()).map_err(|message| error(token.span, message))?;
        self.out.words.push(id);
        Ok(id)
    }

    fn number(&mut self, token: Token, number: NumberType) -> Parsed {
        let spelling = self.spelling(token);
        let parsed = number::parse(spelling, number, &mut self.out.words);
        parsed.map_err(|cause| error(token.span, format!("{} {cause}", quoted(spelling))))
    }

    fn string(&mut self, token: Token) -> Parsed {
        let spelling = self.spelling(token);
        let inside = match lexer::string_length(spelling) {
            None => return Err(error(token.span, "this string is never closed")),
            Some(length) if length < spelling.len() => return Err(error(token.span, "a blank must follow a string")),
            Some(length) => &spelling[1..length - 1],
        };
        if inside.contains(&0) {
            return Err(error(token.span, "a string cannot hold a zero byte"));
        }
        if inside.contains(&b'\\') {
            let mut bytes = inside.iter().copied();
            let unescaped = std::iter::from_fn(|| {
                bytes.next().and_then(|byte| if byte == b'\\' { bytes.next() } else { Some(byte) })
            });
            string::encode(&unescaped.collect::<Vec<u8>>(), &mut self.out.words);
        } else {
            string::encode(inside, &mut self.out.words);
        }
        Ok(())
    }

    #[inline(always)]
    fn at_instruction(&self) -> bool {
        matches!(self.next.kind, TokenKind::Result | TokenKind::Opcode | TokenKind::End)
    }

    #[inline(always)]
    fn take(&mut self) -> Token {
        self.last = std::mem::replace(&mut self.next, self.lexer.next_token());
        self.last
    }

    #[inline(always)]
    fn spelling(&self, token: Token) -> &'t [u8] {
        &self.text[token.span.start..token.span.end]
    }
}

fn enumerant(scope: Scope, name: &[u8], token: Token) -> Parsed<&'static Entry> {
    scope.by_name(name).ok_or_else(|| unknown_name(token.span, scope.name(), name, scope, ""))
}
