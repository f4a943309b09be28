//! Initialization. Every form gives a value, and a constructor is moved to the object's own place afterwards.

use super::{Converted, Level, Rank, Users};
use crate::check::Checker;
use crate::check::declare::Receiver;
use crate::check::expr::{Form, Operand};
use crate::check::overload::{Callee, Candidate};
use crate::fault::{Fault, Result};
use crate::limits;
use crate::program::{ClassId, Constant, ExprId, ExprKind, Scalar, Type, TypeId};
use crate::syntax::{Definition, Initializer};
use crate::text::Span;

/// An initializer whose expressions are checked.
pub(in crate::check) enum Start<'a> {
    Copy(Operand<'a>),
    Parentheses(Vec<Operand<'a>>),
    Braces(Vec<Operand<'a>>),
}

impl<'a> Start<'a> {
    pub(in crate::check) fn only_operand(&self) -> Option<&Operand<'a>> {
        match self {
            Self::Copy(operand) => Some(operand),
            Self::Parentheses(operands) | Self::Braces(operands) => operands.first().filter(|_| operands.len() == 1),
        }
    }
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn start(&mut self, initializer: Initializer<'a>) -> Result<Start<'a>> {
        Ok(match initializer {
            Initializer::Equals(expr) => Start::Copy(self.expr(expr)?),
            Initializer::Parentheses(exprs) => Start::Parentheses(self.operands(exprs)?),
            Initializer::Braces(exprs) => Start::Braces(self.operands(exprs)?),
        })
    }

    /// With no initializer, it is the value of `T()`.
    pub(in crate::check) fn initial_value(
        &mut self,
        ty: TypeId,
        start: Option<Start<'a>>,
        span: Span,
    ) -> Result<ExprId> {
        if !matches!(self.ty(ty), Type::Array { .. }) {
            self.require_complete(ty, span)?;
        }
        match start {
            None => self.default_value(ty, span),
            Some(Start::Copy(operand)) => self.implicitly(&operand, ty),
            Some(Start::Parentheses(operands)) => self.direct_value(ty, &operands, span),
            Some(Start::Braces(operands)) => self.list_value(ty, &operands, Users::Explicit, span),
        }
    }

    /// An array of unknown length takes that of its initializer.
    pub(in crate::check) fn completed_type(&self, declared: TypeId, value: ExprId) -> TypeId {
        if matches!(self.ty(declared), Type::Array { length: None, .. }) { self.type_of(value) } else { declared }
    }

    pub(in crate::check) fn default_value(&mut self, ty: TypeId, span: Span) -> Result<ExprId> {
        match *self.ty(ty) {
            Type::Reference { .. } => Err(Fault::wrong(span, "a reference needs an initializer")),
            Type::Array { .. } if self.has_constructors(ty) => self.list_value(ty, &[], Users::Allowed, span),
            Type::Class(class) if self.has_constructors(ty) => self.construct_from(class, &[], Users::Explicit, span),
            _ => Ok(self.zero(ty, span)),
        }
    }

    pub(in crate::check) fn direct_value(
        &mut self,
        ty: TypeId,
        operands: &[Operand<'a>],
        span: Span,
    ) -> Result<ExprId> {
        match (self.ty(ty), operands) {
            (_, []) => self.default_value(ty, span),
            (&Type::Class(class), _) => self.construct_from(class, operands, Users::Explicit, span),
            (Type::Vector { .. }, _) => self.vector_value(ty, operands, false, span),
            (Type::Matrix { .. }, _) => self.matrix_value(ty, operands, span),
            (_, [only]) => self.convert_or_fail(only, ty, Users::Explicit),
            _ => {
                Err(Fault::wrong(span, format!("`{}` is made from one value, not {}", self.spell(ty), operands.len())))
            }
        }
    }

    pub(super) fn convert_list(
        &mut self,
        items: &[Operand<'a>],
        target: TypeId,
        users: Users,
        span: Span,
    ) -> Result<Option<Converted>> {
        if let Some(element) = self.listed_type(target) {
            return self.initializer_list(target, element, items, span);
        }
        let rank = match (self.ty(target), items) {
            (Type::Class(_), _) if users == Users::Barred => return Ok(None),
            (Type::Class(_) | Type::Matrix { .. }, _) => Rank::of(Level::User),
            (Type::Scalar(_), [only]) => {
                self.convert(only, target, users)?.map_or(Rank::EXACT, |converted| converted.rank)
            }
            (Type::Vector { length, .. }, _) if usize::from(*length) != items.len() => Rank::of(Level::Conversion),
            _ => Rank::EXACT,
        };
        Ok(Some(Converted { expr: self.list_value(target, items, users, span)?, rank }))
    }

    pub(super) fn list_value(&mut self, ty: TypeId, items: &[Operand<'a>], users: Users, span: Span) -> Result<ExprId> {
        if let [only] = items
            && let Some(characters) = self.array_of_string(only, ty)?
        {
            return Ok(characters);
        }
        match (self.ty(ty), items) {
            (Type::Array { .. }, _) => self.aggregate_value(ty, items, span),
            (&Type::Class(class), _) => {
                self.require_complete(ty, span)?;
                if self.as_own_class(items, ty)?.is_none() {
                    if self.classes[class].is_aggregate {
                        return self.aggregate_value(ty, items, span);
                    }
                    if self.listed_type(ty).is_some() {
                        return self.implicitly(&Operand { form: Form::List(items.into()), span }, ty);
                    }
                    if !items.is_empty()
                        && let Some(chosen) = self.list_constructor(class, items, users, span)?
                    {
                        return self.construct(class, chosen, span);
                    }
                }
                if items.is_empty() {
                    self.default_value(ty, span)
                } else {
                    self.construct_from(class, items, users, span)
                }
            }
            (Type::Vector { .. }, [_, ..]) => self.vector_value(ty, items, true, span),
            (Type::Scalar(_), [only]) => self.without_narrowing(only, ty),
            (&Type::Enum(id), [only])
                if users == Users::Explicit
                    && self.enums[id].is_scoped
                    && self.operand_type(only).is_some_and(|own| own.ty != ty) =>
            {
                let value = self.without_narrowing(only, TypeId::of(self.program.types.enums[id]))?;
                Ok(self.retyped(value, ty))
            }
            _ => self.direct_value(ty, items, span),
        }
    }

    /// The one operand, if it has this class or a derived one.
    fn as_own_class<'o>(&mut self, operands: &'o [Operand<'a>], ty: TypeId) -> Result<Option<&'o Operand<'a>>> {
        let [only] = operands else { return Ok(None) };
        let Some(source) = self.operand_type(only) else { return Ok(None) };
        Ok(self.way_to_base(source.ty, ty, only.span)?.map(|_| only))
    }

    fn construct_from(&mut self, class: ClassId, operands: &[Operand<'a>], users: Users, span: Span) -> Result<ExprId> {
        let ty = self.classes[class].ty;
        if let Some(only) = self.as_own_class(operands, ty)? {
            return self.implicitly(only, ty);
        }
        let (constructors, call) = (self.constructors(class, users), self.class_call(class, operands, span));
        let failure = match self.choose(&constructors, &call)? {
            Ok(chosen) => return self.construct(class, chosen, span),
            Err(failure) => failure,
        };
        // What is left is the copy of something that converts to the class.
        match operands {
            [only @ Operand { form: Form::List(_), .. }] => self.implicitly(only, ty),
            [only] if let Some(converted) = self.convert_by_function(only, ty, users)? => Ok(converted.expr),
            _ if constructors.is_empty() && self.classes[class].is_aggregate => {
                Err(Fault::wrong(span, format!("`{}` has no such constructor", self.spell(ty)))
                    .with_note("braces give its fields their values"))
            }
            _ => Err(self.explain(failure, &call)),
        }
    }

    /// A constructor that the user did not write starts from zeros.
    pub(super) fn construct(&mut self, class: ClassId, chosen: Candidate, span: Span) -> Result<ExprId> {
        let ty = self.classes[class].ty;
        let (object, mut steps) = (self.temporary(ty, span), Vec::new());
        if matches!(chosen.callee, Callee::Declared(function) if matches!(self.functions[function].definition(), Definition::Default))
        {
            let zero = self.zero(ty, span);
            steps.push(self.store(object, zero, span));
        }
        steps.push(self.run_constructor(chosen, object, span)?);
        let address = self.after(steps, object);
        Ok(self.node(ExprKind::Load(address), ty, span))
    }

    fn run_constructor(&mut self, mut chosen: Candidate, object: ExprId, span: Span) -> Result<ExprId> {
        if let Callee::Declared(function) = chosen.callee
            && let Receiver::Constructor(owner, _) = self.functions[function].receiver
            && let Some(class) = self.class_of(self.pointee_of(object).ty)
            && let Some(&[base, ..]) = self.base_path(class, owner).as_deref()
        {
            return self.run_inherited(chosen, class, base, object, span);
        }
        chosen.arguments.insert(0, object);
        let call = self.finish_call(chosen, span)?;
        self.discarded(&call)
    }

    /// A base's constructor builds the base, and the other fields get their defaults.
    fn run_inherited(
        &mut self,
        chosen: Candidate,
        class: ClassId,
        base: u32,
        object: ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let (mut steps, mut chosen) = (Vec::new(), Some(chosen));
        for index in 0..self.classes[class].fields.len() as u32 {
            let field = self.field(object, index, span);
            if let Some(chosen) = chosen.take_if(|_| index == base) {
                steps.push(self.run_constructor(chosen, field, span)?);
            } else {
                steps.extend(self.set_field(class, index as usize, None, object, span)?);
            }
        }
        Ok(self.nothing(steps, span))
    }

    /// What makes a new object at an address hold a value.
    pub(in crate::check) fn initialize(&mut self, address: ExprId, value: ExprId, span: Span) -> ExprId {
        let exprs = &self.program.exprs;
        if let ExprKind::Load(made) = exprs[value].kind
            && let ExprKind::Sequence(steps) = &exprs[made].kind
            && let &[call, object] = &steps[..]
            && let ExprKind::Call(function, arguments) = &exprs[call].kind
            && arguments.first() == Some(&object)
            && self.is_temporary(object)
            && self.pointee_of(address).space() == crate::program::Space::Thread
        {
            let arguments = std::iter::once(address).chain(arguments[1..].iter().copied()).collect();
            return self.node(ExprKind::Call(*function, arguments), TypeId::VOID, span);
        }
        self.store(address, value, span)
    }

    /// Runs the default constructors of an object that has no initializer.
    pub(in crate::check) fn default_initialize(
        &mut self,
        address: ExprId,
        span: Span,
        code: &mut Vec<crate::program::Statement>,
    ) -> Result<()> {
        let ty = self.pointee_of(address).ty;
        match *self.ty(ty) {
            Type::Reference { .. } => return Err(Fault::wrong(span, "a reference needs an initializer")),
            _ if !self.has_constructors(ty) => {}
            Type::Class(class) => {
                let chosen = self
                    .choose_or_fail(&self.constructors(class, Users::Explicit), &self.class_call(class, &[], span))?;
                code.push(crate::program::Statement::Expr(self.run_constructor(chosen, address, span)?));
            }
            Type::Array { length, .. } => {
                self.for_each_index(length.unwrap_or(0), span, code, |this, index, body| {
                    let element = this.element(address, index, span);
                    this.default_initialize(element, span, body)
                })?;
            }
            _ => {}
        }
        Ok(())
    }

    /// A new value that equals an operand. Only a constructor of the user's makes that more than its bytes.
    pub(in crate::check) fn copy(&mut self, operand: &Operand<'a>) -> Result<ExprId> {
        let (Form::Place { address, .. }, span) = (&operand.form, operand.span) else { return self.value(operand) };
        let ty = self.pointee_of(*address).ty;
        match self.class_of(self.innermost_element(ty)) {
            Some(class) if self.class_of(ty).is_some() && self.classes[class].has_own_copy => {
                let mut call = self.class_call(class, std::slice::from_ref(operand), span);
                call.users = Users::Barred;
                let chosen = self.elsewhere(self.scope, span, |this| {
                    this.choose_or_fail(&this.constructors(class, Users::Explicit), &call)
                })?;
                self.construct(class, chosen, span)
            }
            Some(class) if self.classes[class].copies_by_call && !self.program.types.classes[class].is_union => {
                let mut steps = Vec::new();
                let whole = self.remembered(*address, &mut steps);
                let parts = self.parts(whole, span)?.into_iter().map(|part| self.copy(&Operand::place(part, span)));
                let parts = parts.collect::<Result<_>>()?;
                let value = self.node(ExprKind::Compose(parts), ty, span);
                Ok(self.after(steps, value))
            }
            _ => {
                self.require_complete(ty, span)?;
                Ok(self.load(*address, span))
            }
        }
    }

    /// The addresses of a class's fields or of an array's elements.
    pub(in crate::check) fn parts(&mut self, whole: ExprId, span: Span) -> Result<Vec<ExprId>> {
        match *self.ty(self.pointee_of(whole).ty) {
            Type::Class(class) => {
                Ok((0..self.classes[class].fields.len() as u32).map(|index| self.field(whole, index, span)).collect())
            }
            Type::Array { length: Some(length @ ..=limits::LISTED_ELEMENTS), .. } => {
                let element = |index| {
                    let index = self.constant_expr(Constant::Bits(index), TypeId::of(Scalar::Uint), span);
                    self.element(whole, index, span)
                };
                Ok((0..length).map(element).collect())
            }
            _ => Err(too_many_elements(span)),
        }
    }
}

pub(super) fn too_many_elements(span: Span) -> Fault {
    Fault::limit(span, format!("more than {} elements would be built one by one", limits::LISTED_ELEMENTS))
}
