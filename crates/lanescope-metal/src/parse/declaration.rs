//! Declarations, in a namespace, a class or a block.

use lanescope_source::preprocess::{Punct, Symbol};
use smallvec::SmallVec;

use super::Parser;
use super::declarator::Naming;
use super::path::{Form, Named, Place};
use super::scopes::{Kind, Meaning, ScopeKind};
use super::specifiers::{Head, Qualification};
use super::words::{Key, Specifier, Word};
use crate::fault::{Fault, Result};
use crate::syntax::{
    Declaration, DeclarationKind, Declarator, Definition, Initializer, MemberInitializer, Role, Signature, Specifiers,
    Type, TypeKind,
};
use crate::text::Span;

impl<'a> Parser<'a, '_> {
    pub(super) fn unit(&mut self, list: &mut Vec<Declaration<'a>>) -> Result<()> {
        loop {
            self.declarations(list)?;
            if self.word() == Word::End {
                return Ok(());
            }
            // After an error, a brace may be left over from what was passed.
            if self.faults.is_empty() {
                self.faults.push(Fault::wrong(Span::at(self.here()), "this `}` closes nothing"));
            }
            self.advance();
        }
    }

    /// Up to a `}`.
    pub(super) fn declarations(&mut self, list: &mut Vec<Declaration<'a>>) -> Result<()> {
        while !matches!(self.word(), Word::End | Word::Punct(Punct::RightBrace)) {
            self.recovering(|parser| parser.listed_declaration(list))?;
            if self.attempts == 0 && !self.read_arguments.is_empty() {
                self.read_arguments = rustc_hash::FxHashMap::default();
            }
        }
        Ok(())
    }

    fn listed_declaration(&mut self, list: &mut Vec<Declaration<'a>>) -> Result<()> {
        match (self.word(), self.peek(1), self.peek(2)) {
            (Word::Punct(Punct::Semicolon) | Word::Key(Key::Extension), ..) => _ = self.advance(),
            (Word::Specifier(Specifier::Extern), Word::String, Word::Punct(Punct::LeftBrace)) => {
                self.go_to(self.here() + 2);
                self.enclosed(Punct::LeftBrace, |parser| parser.declarations(list))?;
            }
            // `extern template` only promises an instantiation, and we make one wherever it is needed.
            (Word::Specifier(Specifier::Extern), Word::Key(Key::Template), _) => {
                self.advance();
                self.declaration()?;
            }
            _ => list.push(*self.declaration()?),
        }
        Ok(())
    }

    pub(super) fn declaration(&mut self) -> Result<&'a Declaration<'a>> {
        let first = self.here();
        let kind = match self.word() {
            Word::Key(Key::Template) => self.template()?,
            Word::Key(Key::Namespace) => self.namespace()?,
            Word::Specifier(Specifier::Inline) if self.peek(1) == Word::Key(Key::Namespace) => self.namespace()?,
            Word::Key(Key::Using) => self.using()?,
            Word::Key(Key::StaticAssert) => self.static_assertion()?,
            Word::Key(Key::Asm) => return Err(Fault::unsupported(Span::at(first), "`asm` declarations")),
            Word::Key(Key::Access(access)) if self.scopes.home_kind() == ScopeKind::Class => {
                self.advance();
                self.expect(Punct::Colon)?;
                DeclarationKind::Access(access)
            }
            _ => self.chain(Self::simple_declaration)?,
        };
        Ok(self.keep(Declaration { kind, span: self.since(first) }))
    }

    fn static_assertion(&mut self) -> Result<DeclarationKind<'a>> {
        self.advance();
        let kind = self.parenthesized(|parser| {
            let condition = parser.conditional_expression()?;
            let message = if parser.eat(Punct::Comma) { Some(parser.string()?) } else { None };
            Ok(DeclarationKind::StaticAssert { condition, message })
        })?;
        self.expect(Punct::Semicolon).map(|()| kind)
    }

    fn simple_declaration(&mut self) -> Result<DeclarationKind<'a>> {
        let head = self.specifiers()?;
        if let Some(ty) = head.ty {
            let is_class_or_enum = matches!(ty.kind, TypeKind::Class(_) | TypeKind::Enum(_));
            if (is_class_or_enum || head.specifiers.is_friend) && self.eat(Punct::Semicolon) {
                return Ok(if head.specifiers.is_friend {
                    DeclarationKind::FriendType
                } else {
                    DeclarationKind::Type(ty)
                });
            }
            if self.is_bindings() {
                return self.bindings(ty);
            }
        }
        let mut declarators = SmallVec::<[Declarator<'a>; 1]>::new();
        loop {
            let declarator = self.chain(|parser| parser.keeping_scope(|parser| parser.defined_declarator(&head)))?;
            declarators.push(declarator);
            if matches!(declarator.definition, Definition::Body { .. }) {
                break;
            }
            if !self.eat(Punct::Comma) {
                self.expect(Punct::Semicolon)?;
                break;
            }
        }
        Ok(DeclarationKind::Declarators(self.keep_all(&declarators)))
    }

    pub(super) fn is_bindings(&self) -> bool {
        self.peek(u32::from(self.word().is_pointer_operator())) == Word::Punct(Punct::LeftBracket)
    }

    fn bindings(&mut self, mut ty: &'a Type<'a>) -> Result<DeclarationKind<'a>> {
        if !matches!(ty.kind, TypeKind::Auto) || self.is(Punct::Star) {
            return Err(self.expected("a name"));
        }
        let is_rvalue = self.eat(Punct::AndAnd);
        if is_rvalue || self.eat(Punct::Ampersand) {
            let kind = TypeKind::Reference { to: ty, is_rvalue };
            ty = self.qualified(kind, Qualification::default(), self.since(ty.span.first));
        }
        let names = self.enclosed(Punct::LeftBracket, |parser| parser.separated(Self::name))?;
        for &(name, span) in names {
            self.scopes.declare(name, Meaning::of(Kind::Variable), span.first);
        }
        let Some(Initializer::Equals(value) | Initializer::Parentheses([value]) | Initializer::Braces([value])) =
            self.initializer()?
        else {
            return Err(Fault::wrong(self.since(ty.span.first), "these names need one value to be bound to"));
        };
        self.expect(Punct::Semicolon).map(|()| DeclarationKind::Bindings { ty, names, value })
    }

    /// The variable of a condition or of a loop over a range, without its value.
    pub(super) fn single_variable(&mut self, head: &Head<'a>) -> Result<Declarator<'a>> {
        self.chain(|parser| parser.keeping_scope(|parser| parser.named_declarator(head)))
    }

    fn defined_declarator(&mut self, head: &Head<'a>) -> Result<Declarator<'a>> {
        let is_member = self.scopes.home_kind() == ScopeKind::Class;
        let mut declarator = match head.ty {
            Some(ty) if is_member && self.is(Punct::Colon) => {
                let name = self.simple_path(Symbol::default(), ty.span);
                let specifiers = head.specifiers;
                Declarator { name, ty, specifiers, role: Role::Plain, attributes: &[], definition: Definition::None }
            }
            _ => self.named_declarator(head)?,
        };
        if let TypeKind::Function(signature) = declarator.ty.kind
            && let Some(definition) = self.function_definition(signature)?
        {
            return Ok(Declarator { definition, ..declarator });
        }
        if is_member && self.eat(Punct::Colon) {
            self.conditional_expression()?;
            declarator.role = Role::BitField;
        }
        declarator.definition = self.initializer()?.map_or(Definition::None, Definition::Value);
        Ok(declarator)
    }

    fn named_declarator(&mut self, head: &Head<'a>) -> Result<Declarator<'a>> {
        if head.ty.is_none()
            && !matches!(
                self.word(),
                Word::Name | Word::Key(Key::Operator) | Word::Punct(Punct::Tilde | Punct::ColonColon)
            )
        {
            return Err(self.expected("a declaration"));
        }
        // Every declarator has its own copy of the attributes that all share.
        let mut attributes = head.attributes.clone();
        self.steps += attributes.len();
        self.check_work()?;
        let shape = self.declarator(&mut attributes, Naming::Required)?;
        let named = shape.name.ok_or_else(|| self.expected("a name"))?;
        let converts_to = named.path.segments.last().and_then(|last| last.converts_to);
        let role = match named.form {
            Form::Destructor => Role::Destructor,
            _ if head.ty.is_none() && converts_to.is_none() && named.form == Form::Plain => Role::Constructor,
            _ => Role::Plain,
        };
        let base = match head.ty.or(converts_to) {
            Some(ty) => ty,
            None if role == Role::Plain => {
                return Err(Fault::wrong(named.path.span, "this operator has no result type"));
            }
            None => self.qualified(TypeKind::Void, Qualification::default(), named.path.span),
        };
        let ty = self.apply(base, &shape)?;
        if role == Role::Plain && converts_to.is_none() {
            self.declare_name(&named, ty, head);
        }
        let (specifiers, attributes) = (head.specifiers, self.keep_all(&attributes));
        Ok(Declarator { name: named.path, ty, specifiers, role, attributes, definition: Definition::None })
    }

    fn declare_name(&mut self, named: &Named<'a>, ty: &Type<'a>, head: &Head<'a>) {
        let Some(name) = named.simple().filter(|_| !head.specifiers.is_friend) else { return };
        let meaning = match ty.kind {
            _ if head.specifiers.is_typedef => Meaning { members: head.members, ..Meaning::of(Kind::Type) },
            TypeKind::Function(_) => Meaning::of(Kind::Function),
            _ => Meaning::of(Kind::Variable),
        };
        self.scopes.declare(name, meaning, named.path.span.first);
    }

    fn function_definition(&mut self, signature: &Signature<'a>) -> Result<Option<Definition<'a>>> {
        match (self.word(), self.peek(1)) {
            (Word::Punct(Punct::Assign), Word::Key(key @ (Key::Default | Key::Delete))) => {
                self.go_to(self.here() + 2);
                return Ok(Some(if key == Key::Default { Definition::Default } else { Definition::Deleted }));
            }
            (Word::Punct(Punct::LeftBrace | Punct::Colon), _) => {}
            _ => return Ok(None),
        }
        self.scopes.enter(ScopeKind::Block);
        self.scopes.is_in_body = true;
        self.declare_parameters(signature.parameters);
        let mut members: &[MemberInitializer<'a>] = &[];
        if self.eat(Punct::Colon) {
            members = self.separated(|parser| {
                let name = parser.path(Place::Declaration)?.path;
                let initializer = parser.bracketed_initializer()?;
                if parser.is(Punct::Ellipsis) {
                    return Err(Fault::unsupported(Span::at(parser.here()), "initializers of a pack of bases"));
                }
                Ok(MemberInitializer { name, initializer })
            })?;
        }
        Ok(Some(Definition::Body { members, block: self.block()? }))
    }

    /// `name = type`, after `using`.
    pub(super) fn alias(&mut self) -> Result<DeclarationKind<'a>> {
        let ((name, span), mut attributes) = (self.name()?, Vec::new());
        self.attributes(&mut attributes)?;
        self.expect(Punct::Assign)?;
        let (ty, head) = self.type_with_members()?;
        attributes.extend(head.attributes);
        self.scopes.declare(name, Meaning { members: head.members, ..Meaning::of(Kind::Type) }, span.first);
        Ok(DeclarationKind::Declarators(self.keep_all(&[Declarator {
            name: self.simple_path(name, span),
            ty,
            specifiers: Specifiers { is_typedef: true, ..Specifiers::default() },
            role: Role::Plain,
            attributes: self.keep_all(&attributes),
            definition: Definition::None,
        }])))
    }
}
