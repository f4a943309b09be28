//! What stands in the parentheses of `spirv_instruction`, `spirv_decorate` and their like.

use lanescope_source::preprocess::{Punct, Symbol, TokenKind};

use super::Parser;
use super::words::{Keyword, Word};
use crate::check::Checked;
use crate::tree::{Annotation, ExprKind, Form, Instruction, Operand, Spelling, SpirvType, Type, TypeId};

/// The values of `set` and `id`.
#[derive(Default)]
struct Keys {
    set: Option<Symbol>,
    id: Option<u32>,
}

impl Parser<'_> {
    pub(super) fn instruction(&mut self) -> Checked<Instruction> {
        self.advance();
        let instruction = self.opening_with_id()?;
        self.expect(Punct::RightParen).map(|_| instruction)
    }

    pub(super) fn spirv_type(&mut self) -> Checked<TypeId> {
        let at = self.advance().at;
        let Instruction { set: None, number: opcode } = self.opening_with_id()? else {
            return Err(self.check.error(at, "a type cannot come from an extended instruction set"));
        };
        let mut operands = Vec::new();
        while !self.is(Punct::RightParen) {
            if !operands.is_empty() {
                self.expect(Punct::Comma)?;
            }
            operands.push(self.nested(Self::type_operand)?);
        }
        self.advance();
        let id = self.check.tree.spirv.intern(SpirvType { opcode, operands });
        Ok(self.check.tree.types.intern(Type::Spirv(id)))
    }

    pub(super) fn execution_mode(&mut self, form: Form) -> Checked<()> {
        self.advance();
        let mode = self.annotation(form)?;
        self.check.tree.spirv.modes.push(mode);
        self.expect(Punct::Semicolon).map(drop)
    }

    pub(super) fn storage_class(&mut self) -> Checked<u32> {
        let class = self.opening_with_number()?;
        self.expect(Punct::RightParen).map(|_| class)
    }

    /// A decoration or an execution mode.
    pub(super) fn annotation(&mut self, form: Form) -> Checked<Annotation> {
        let (number, mut operands) = (self.opening_with_number()?, Vec::new());
        while self.eat(Punct::Comma).is_some() {
            let operand = self.nested(Self::conditional)?;
            operands.push(self.check.annotation_operand(form, operand)?);
        }
        if form != Form::Literals && operands.is_empty() {
            return Err(self.unexpected("`,` and an operand"));
        }
        self.expect(Punct::RightParen)?;
        Ok(Annotation { form, number, operands })
    }

    fn type_operand(&mut self) -> Checked<Operand> {
        let is_type = match self.word() {
            Some(Word::Name) => self.check.names_type(self.token.symbol),
            Some(Word::Type(_)) => !self.next_is(Punct::LeftParen),
            word => matches!(word, Some(Word::Keyword(Keyword::SpirvType | Keyword::Generic(_)))),
        };
        if is_type {
            let specifier = self.type_specifier()?;
            return self.check.type_as_operand(&specifier);
        }
        let value = self.conditional()?;
        self.check.constant_operand(value)
    }

    fn opening_with_id(&mut self) -> Checked<Instruction> {
        let at = self.expect(Punct::LeftParen)?;
        let Keys { set, id } = self.keys()?;
        let number = id.and_then(|id| id.try_into().ok());
        Ok(Instruction { set, number: number.ok_or_else(|| self.check.error(at, "this needs an `id` below 65536"))? })
    }

    fn opening_with_number(&mut self) -> Checked<u32> {
        let at = self.expect(Punct::LeftParen)?;
        match self.keys()? {
            Keys { set: None, id: None } => self.spirv_number(),
            _ => Err(self.check.error(at, "only an instruction or a type takes a `set` or an `id`")),
        }
    }

    /// Any number of `key = value`, each with the comma after it. The extensions and capabilities go to the tree.
    fn keys(&mut self) -> Checked<Keys> {
        let (mut keys, mut seen) = (Keys::default(), Vec::new());
        while self.token.kind == TokenKind::Identifier && self.next_is(Punct::Assign) {
            let key = self.advance();
            self.advance();
            let text = self.check.tree.names.text(key.symbol).to_owned();
            match &*text {
                _ if seen.contains(&key.symbol) => {
                    return Err(self.check.error(key.at, format!("`{text}` is written twice")));
                }
                "set" => keys.set = Some(self.spirv_text()?),
                "id" => keys.id = Some(self.spirv_number()?),
                "extensions" => {
                    let names = self.bracketed(Self::spirv_text)?;
                    self.check.tree.spirv.extensions.extend(names);
                }
                "capabilities" => {
                    let numbers = self.bracketed(Self::spirv_number)?;
                    self.check.tree.spirv.capabilities.extend(numbers);
                }
                _ => {
                    let message = format!("`{text}` is none of `extensions`, `capabilities`, `set` and `id`");
                    return Err(self.check.error(key.at, message));
                }
            }
            seen.push(key.symbol);
            if !self.is(Punct::RightParen) {
                self.expect(Punct::Comma)?;
            }
        }
        Ok(keys)
    }

    fn bracketed<T>(&mut self, item: fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        self.expect(Punct::LeftBracket)?;
        let mut items = vec![item(self)?];
        while self.eat(Punct::Comma).is_some() {
            items.push(item(self)?);
        }
        self.expect(Punct::RightBracket).map(|_| items)
    }

    fn spirv_number(&mut self) -> Checked<u32> {
        let number = self.nested(Self::unary)?;
        let tree = &*self.check.tree;
        match tree[number].kind {
            ExprKind::Constant(values, Spelling::Literal) if tree[number].ty == TypeId::INT => {
                Ok(tree[values][0].as_u64() as u32)
            }
            _ => Err(self.check.error(tree[number].at, "expected a plain number, such as 12")),
        }
    }

    fn spirv_text(&mut self) -> Checked<Symbol> {
        let text = self.nested(Self::unary)?;
        match self.check.tree[text].kind {
            ExprKind::String(symbol) => Ok(symbol),
            _ => Err(self.check.error(self.check.tree[text].at, "expected a text in quotes")),
        }
    }
}
