//! Calls.

use super::{Form, Functions, Operand};
use crate::check::Checker;
use crate::check::convert::Start;
use crate::check::declare::Receiver;
use crate::check::names::{Entity, Found, Named, Wanted};
use crate::check::overload::{Call, Callee, Candidate, Object};
use crate::fault::{Fault, Result};
use crate::program::{ExprKind, FunctionId, Initial, Type, TypeId};
use crate::syntax::{self, Definition, Expr, Path, Root};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, callee: &'a Expr<'a>, arguments: &'a [Expr<'a>], span: Span) -> Result<Operand<'a>> {
        let syntax::ExprKind::Name(path) = callee.kind else {
            let (callee, arguments) = (self.expr(callee)?, self.operands(arguments)?);
            return self.call_operand(callee, arguments, span);
        };
        let is_plain = matches!((path.root, path.segments), (Root::Here, [_]));
        let inside = self.qualifier(path)?;
        let found = match self.resolve_segment(inside, path.last(), Wanted::Anything) {
            Ok(Named::One(Entity::Type(ty))) => {
                let start = Start::Parentheses(self.operands(arguments)?);
                return self.functional_cast(ty.ty, start, span);
            }
            Ok(Named::One(Entity::IsDefined)) => return self.is_defined(arguments, span),
            Ok(Named::Functions(found)) if is_plain => Ok(found),
            Err(fault) if is_plain && fault.unknown_name.is_some() && fault.span == path.last().span => Err(fault),
            named => {
                let (callee, arguments) =
                    (self.unattached_operand(named?, inside, path.last())?, self.operands(arguments)?);
                return self.call_operand(callee, arguments, span);
            }
        };
        self.call_by_plain_name(path, found, arguments, span)
    }

    /// The arguments' namespaces are searched too.
    fn call_by_plain_name(
        &mut self,
        path: &'a Path<'a>,
        found: Result<Found>,
        arguments: &'a [Expr<'a>],
        span: Span,
    ) -> Result<Operand<'a>> {
        let (segment, arguments) = (path.last(), self.operands(arguments)?);
        let (mut found, undeclared) = found.map_or_else(|fault| (Found::new(), Some(fault)), |found| (found, None));
        if !found.first().is_some_and(|member| self.is_class_member(&member.entity)) {
            self.add_by_arguments(segment.name, &arguments, segment.span, &mut found)?;
        }
        if let Some(mut fault) = undeclared.filter(|_| found.is_empty()) {
            // Other arguments might have led to a function.
            fault.is_hard = false;
            return Err(fault);
        }
        let functions = self.functions_named(found, segment, None)?;
        self.call_functions(&functions, &arguments, segment.span, span)
    }

    pub(super) fn add_by_arguments(
        &mut self,
        name: lanescope_source::preprocess::Symbol,
        arguments: &[Operand<'a>],
        span: Span,
        found: &mut Found,
    ) -> Result<()> {
        let types = arguments.iter().filter_map(|argument| self.operand_type(argument)).map(|argument| argument.ty);
        let types: Vec<_> = types.filter(|&ty| !matches!(self.ty(ty), Type::Scalar(_) | Type::Vector { .. })).collect();
        for class in types.iter().filter_map(|&ty| self.class_of(ty)).collect::<Vec<_>>() {
            // Its friends are declared when it is completed.
            self.complete(class, span)?;
        }
        self.lookup_by_arguments(name, span.first, &types, found);
        Ok(())
    }

    fn call_functions(
        &mut self,
        functions: &Functions<'a>,
        arguments: &[Operand<'a>],
        name: Span,
        span: Span,
    ) -> Result<Operand<'a>> {
        let object = functions.object.as_ref().map_or(Object::None, Object::Given);
        let call = Call { object, written: functions.written.as_deref(), ..Call::new(functions.name, arguments, name) };
        let chosen = self.choose_or_fail(&functions.found, &call)?;
        Ok(Operand { span, ..self.finish_call(chosen, name)? })
    }

    fn call_operand(
        &mut self,
        callee: Operand<'a>,
        mut arguments: Vec<Operand<'a>>,
        span: Span,
    ) -> Result<Operand<'a>> {
        if let Form::Functions(functions) = &callee.form {
            let name = Span::at(callee.span.last);
            return self.call_functions(
                functions,
                &arguments,
                if functions.written.is_some() { callee.span } else { name },
                span,
            );
        }
        arguments.insert(0, callee);
        if let Some(result) = self.overloaded("()", &arguments, span)? {
            return Ok(result);
        }
        let pointer = self.arithmetic_value(&arguments[0], None)?;
        let Type::Function { result, parameters } = self.ty(self.pointee_of(pointer).ty).clone() else {
            return Err(Fault::wrong(arguments[0].span, format!("{} cannot be called", self.describe(&arguments[0]))));
        };
        if parameters.len() + 1 != arguments.len() {
            return Err(Fault::wrong(
                span,
                format!("the function takes {} arguments, not {}", parameters.len(), arguments.len() - 1),
            ));
        }
        let values = arguments[1..].iter().zip(&*parameters).map(|(argument, &ty)| self.implicitly(argument, ty));
        let values = values.collect::<Result<_>>()?;
        let kind = match self.program.exprs[pointer].kind {
            ExprKind::Function(function) => ExprKind::Call(function, values),
            _ => ExprKind::CallPointer(pointer, values),
        };
        self.call_of(kind, result, span)
    }

    pub(in crate::check) fn finish_call(&mut self, chosen: Candidate, span: Span) -> Result<Operand<'a>> {
        let Candidate { callee, member, mut arguments, .. } = chosen;
        let function = match callee {
            Callee::Declared(function) => function,
            Callee::Library(function, result) => {
                // Barriers and atomics need their flags as constants.
                for argument in &mut arguments {
                    let ty = self.type_of(*argument);
                    if matches!(self.ty(ty), Type::Enum(_))
                        && let Some(constant) = self.constant_if_any(*argument)
                    {
                        *argument = self.constant_expr(constant, ty, span);
                    }
                }
                return self.call_of(ExprKind::Library(function, arguments), result, span);
            }
        };
        self.check_access(&member, self.program.functions[function].name, span)?;
        let info = &self.functions[function];
        if matches!(info.definition(), Definition::Deleted) {
            return Err(Fault::wrong(span, format!("`{}` is deleted", self.spell_function(function))));
        }
        for index in arguments.len() - usize::from(info.receiver != Receiver::None)..info.parameters.len() {
            let info = &self.functions[function];
            let (ty, Some((default, scope))) = (info.parameters[index], info.defaults[index]) else { continue };
            arguments.push(
                self.elsewhere(scope, span, |this| this.expr(default).and_then(|value| this.implicitly(&value, ty)))?,
            );
        }
        let result = self.result_of(function, span)?;
        self.call_of(ExprKind::Call(function, arguments), result, span)
    }

    fn call_of(&mut self, kind: ExprKind, result: TypeId, span: Span) -> Result<Operand<'a>> {
        if result != TypeId::VOID && !self.frame.is_unevaluated {
            self.require_complete(result, span)?;
        }
        Ok(self.call_result(kind, result, span))
    }

    pub(in crate::check) fn call_method(&mut self, object: &Operand<'a>, name: &str) -> Result<Operand<'a>> {
        let (class, span) = (self.class_of(self.bare_type(object)), object.span);
        let mut found = Found::new();
        if let (Some(class), Some(name)) = (class, self.text.names.get(name)) {
            self.open_class(class, span)?;
            found = self.lookup_in(self.classes[class].scope, name, span.first, Wanted::Anything);
        }
        let name = self
            .text
            .names
            .get(name)
            .filter(|_| !found.is_empty())
            .ok_or_else(|| Fault::wrong(span, format!("{} has no method `{name}`", self.describe(object))))?;
        self.call_functions(&Functions { name, found, written: None, object: Some(object.clone()) }, &[], span, span)
    }

    /// An `auto` result takes a look at the body.
    pub(in crate::check) fn result_of(&mut self, function: FunctionId, span: Span) -> Result<TypeId> {
        if self.functions[function].result.is_none() {
            self.require_body(function, span)?;
        }
        self.functions[function].result.ok_or_else(|| {
            Fault::wrong(span, format!("`{}` is used before its result is deduced", self.spell_function(function)))
        })
    }

    fn is_defined(&mut self, arguments: &'a [Expr<'a>], span: Span) -> Result<Operand<'a>> {
        if let [Operand { form: Form::Place { address, .. }, .. }] = self.operands(arguments)?[..]
            && let ExprKind::Global(global) = self.program.exprs[address].kind
            && matches!(self.program.globals[global].initial, Initial::FunctionConstant(_))
        {
            return Ok(self.call_result(ExprKind::IsDefined(global), TypeId::BOOL, span));
        }
        Err(Fault::wrong(span, "`is_function_constant_defined` takes the name of a function constant"))
    }
}
