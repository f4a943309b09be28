//! Names as expressions.

use std::rc::Rc;

use super::{Form, Functions, Operand};
use crate::check::declare::Receiver;
use crate::check::names::{Entity, Found, Named, Wanted};
use crate::check::report::{again, attempt};
use crate::check::{Checker, ScopeId};
use crate::fault::{Fault, FaultKind, Result};
use crate::program::{ClassId, ExprId, ExprKind, FunctionId, Space, Type, TypeId};
use crate::syntax::{Path, Segment};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(in crate::check) fn name_operand(&mut self, path: &'a Path<'a>) -> Result<Operand<'a>> {
        if let Some(function) = self.frame.function
            && matches!(self.name(path.last().name), "__func__" | "__FUNCTION__")
        {
            return Ok(Operand::place(
                self.string(self.name(self.program.functions[function].name).as_bytes(), path.span),
                path.span,
            ));
        }
        let inside = self.qualifier(path)?;
        let named = self.resolve_segment(inside, path.last(), Wanted::Anything)?;
        Ok(Operand { span: path.span, ..self.unattached_operand(named, inside, path.last())? })
    }

    /// For a name with no object before it. `inside` is what its qualifier names.
    pub(super) fn unattached_operand(
        &mut self,
        named: Named,
        inside: Option<ScopeId>,
        segment: &'a Segment<'a>,
    ) -> Result<Operand<'a>> {
        let base = match self.frame.this.filter(|_| inside.is_some_and(|scope| self.is_class_scope(scope))) {
            Some(this) => {
                let object = Operand::place(self.repeated(this, segment.span), segment.span);
                self.named_base(&object, inside)?
            }
            None => None,
        };
        self.named_operand(named, segment, base.as_ref())
    }

    pub(super) fn named_operand(
        &mut self,
        named: Named,
        segment: &'a Segment<'a>,
        object: Option<&Operand<'a>>,
    ) -> Result<Operand<'a>> {
        match (named, object) {
            (Named::Functions(found), _) => {
                let functions = self.functions_named(found, segment, object)?;
                Ok(Operand { form: Form::Functions(Rc::new(functions)), span: segment.span })
            }
            (Named::One(Entity::Field(class, path)), Some(object)) => self.field_operand(object, class, &path, segment),
            (Named::One(entity), _) => self.entity_operand(entity, segment),
        }
    }

    /// Methods that are named with no object take `this`.
    pub(super) fn functions_named(
        &mut self,
        found: Found,
        segment: &'a Segment<'a>,
        object: Option<&Operand<'a>>,
    ) -> Result<Functions<'a>> {
        let is_member = found.first().is_some_and(|member| self.is_class_member(&member.entity));
        let object = object
            .cloned()
            .or_else(|| self.this(segment.span).filter(|_| is_member).map(|this| Operand::place(this, segment.span)));
        let written = segment.arguments.map(|arguments| self.expand_arguments(arguments)).transpose()?;
        Ok(Functions { name: segment.name, found, written, object })
    }

    pub(super) fn is_class_member(&self, entity: &Entity) -> bool {
        match *entity {
            Entity::Function(function) => self.is_class_scope(self.functions[function].home),
            Entity::FunctionTemplate(template) => self.is_class_scope(self.templates[template].home),
            _ => false,
        }
    }

    pub(in crate::check) fn is_class_scope(&self, scope: ScopeId) -> bool {
        self.scopes.class(scope).is_some()
    }

    /// Where nothing is evaluated, as in a trailing result type, a class's members can be named with no object.
    pub(super) fn this(&mut self, span: Span) -> Option<ExprId> {
        if let Some(this) = self.frame.this {
            return Some(self.repeated(this, span));
        }

        let class = self
            .scopes
            .outwards(self.scope)
            .find_map(|scope| self.scopes.class(scope).filter(|&class| self.classes[class].closure.is_none()))
            .filter(|_| self.frame.is_unevaluated)?;
        Some(self.imagined(class, span))
    }

    /// The same expression at another place.
    fn repeated(&mut self, expr: ExprId, span: Span) -> ExprId {
        let crate::program::Expr { ref kind, ty, .. } = self.program.exprs[expr];
        self.node(kind.clone(), ty, span)
    }

    fn out_of_reach(&self, name: &str, span: Span) -> Fault {
        let class = self.scopes.outwards(self.scope).find_map(|scope| self.scopes.class(scope));
        if class.is_some_and(|class| self.classes[class].closure.is_some()) {
            return Fault::wrong(span, format!("the lambda does not capture `{name}`"))
                .with_note("`[&]` or `[=]` captures all that it uses");
        }
        Fault::wrong(span, format!("`{name}` is a variable of another function"))
    }

    fn imagined(&mut self, class: ClassId, span: Span) -> ExprId {
        let pointer = self.program.types.pointer(self.classes[class].ty.in_space(Space::Thread));
        self.zero(pointer, span)
    }

    pub(in crate::check) fn entity_operand(&mut self, entity: Entity, segment: &Segment<'_>) -> Result<Operand<'a>> {
        let (name, span) = (self.name(segment.name), segment.span);
        let address = match entity {
            Entity::Value(ty, constant) => {
                let kind = if let crate::program::Constant::Function(function) = constant {
                    ExprKind::Function(function)
                } else {
                    ExprKind::Constant(constant)
                };
                return Ok(self.call_result(kind, ty, span));
            }
            Entity::Local { local, declared, owner } => {
                if owner != self.frame.function && !self.frame.is_unevaluated && self.needs_capture(local) {
                    return Err(self.out_of_reach(name, span));
                }
                self.address_node(ExprKind::Local(local), declared, span)
            }
            Entity::Capture { original: Some(original), .. } if self.frame.is_unevaluated => {
                return self.entity_operand(Entity::clone(&original), segment);
            }
            Entity::Capture { class, field, .. } => {
                let own = self.frame.closure.filter(|&closure| self.pointee_of(closure).ty == self.classes[class].ty);
                let closure = own.or_else(|| self.frame.is_unevaluated.then(|| self.imagined(class, span)));
                let closure = closure.ok_or_else(|| self.out_of_reach(name, span))?;
                let closure = self.repeated(closure, span);
                self.field(closure, field, span)
            }
            Entity::Variable(variable) => {
                let (global, declared) = self.variable(variable, span)?;
                self.address_node(ExprKind::Global(global), declared, span)
            }
            Entity::Field(class, path) => {
                let this = if self.frame.is_unevaluated && self.frame.this.is_none() {
                    Some(self.imagined(class, span))
                } else {
                    self.this(span)
                };
                let this = this.ok_or_else(|| Fault::wrong(span, format!("the field `{name}` needs an object")))?;
                return self.field_operand(&Operand::place(this, span), class, &path, segment);
            }
            Entity::Type(_) => return Err(Fault::wrong(span, format!("`{name}` is a type, not a value"))),
            Entity::Template(_) => return Err(Fault::wrong(span, format!("the template `{name}` needs arguments"))),
            _ => return Err(Fault::wrong(span, format!("`{name}` is not a value"))),
        };
        Ok(self.stored(address, false, span))
    }

    /// The object that a variable or a field is, or refers to.
    pub(in crate::check) fn stored(&mut self, address: ExprId, is_expiring: bool, span: Span) -> Operand<'a> {
        if matches!(self.ty(self.pointee_of(address).ty), Type::Reference { .. }) {
            return Operand::place(self.load(address, span), span);
        }
        Operand { form: Form::Place { address, is_expiring }, span }
    }

    /// The address of a function that is named with nothing to choose among overloads by.
    pub(in crate::check) fn only_function(&mut self, operand: &Operand<'a>) -> Result<ExprId> {
        let (Form::Functions(functions), span) = (&operand.form, operand.span) else { return self.value(operand) };
        let (mut fitting, mut failure) = (Vec::new(), None);
        for member in &functions.found {
            match (&member.entity, &functions.written) {
                (&Entity::Function(function), None) => fitting.push(function),
                (&Entity::FunctionTemplate(template), Some(written)) => {
                    match attempt(self.deduce_written(template, written, span))? {
                        Ok(function) => fitting.push(function),
                        Err(fault) => failure = Some(fault),
                    }
                }
                (Entity::FailedFunction(fault), _) => failure = Some(again(fault, span)),
                (Entity::Library(_), _) => failure = Some(Fault::unsupported(span, "addresses of library functions")),
                _ => {}
            }
        }
        match (&fitting[..], failure) {
            (&[only], _) => self.function_address(only, span),
            ([], Some(failure)) => Err(failure),
            _ => Err(Fault::wrong(
                span,
                format!("`{}` is overloaded, and nothing here says which is meant", self.name(functions.name)),
            )),
        }
    }

    pub(in crate::check) fn function_of_type(
        &mut self,
        functions: &Functions<'a>,
        ty: TypeId,
        span: Span,
    ) -> Result<Option<ExprId>> {
        let Type::Function { result, parameters } = self.ty(ty).clone() else { return Ok(None) };
        let mut templates = Vec::new();
        for member in &functions.found {
            match member.entity {
                Entity::Function(function)
                    if functions.written.is_none() && self.functions[function].parameters == parameters =>
                {
                    let address = self.function_address(function, span)?;
                    return Ok(Some(address).filter(|&address| self.pointee_of(address).ty == ty));
                }
                Entity::FunctionTemplate(template) => templates.push(template),
                _ => {}
            }
        }
        let written = functions.written.as_deref().unwrap_or_default();
        match self.instance_with_signature(&templates, written, (&parameters, Some(result)), span, &|_, _| true) {
            Ok(function) => self.function_address(function, span).map(Some),
            Err(fault) if fault.kind == FaultKind::Wrong => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    fn function_address(&mut self, function: FunctionId, span: Span) -> Result<ExprId> {
        if self.functions[function].receiver != Receiver::None {
            return Err(Fault::wrong(span, format!("the method `{}` must be called", self.spell_function(function))));
        }
        let result = self.result_of(function, span)?;
        let ty = self.function_type(result, self.functions[function].parameters.clone());
        let pointer = self.program.types.pointer(ty.plain());
        Ok(self.node(ExprKind::Function(function), pointer, span))
    }
}
