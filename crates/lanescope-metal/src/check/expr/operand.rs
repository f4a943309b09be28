//! What an expression is before its use decides what is wanted of it.

use std::rc::Rc;

use lanescope_source::preprocess::Symbol;

use crate::check::Checker;
use crate::check::names::Found;
use crate::check::template::Written;
use crate::fault::{Fault, Result};
use crate::program::{Constant, ExprId, ExprKind, Lanes, Qualified, Scalar, Type, TypeId};
use crate::text::Span;

#[derive(Clone)]
pub(in crate::check) struct Operand<'a> {
    pub form: Form<'a>,
    pub span: Span,
}

#[derive(Clone)]
pub(in crate::check) enum Form<'a> {
    Value(ExprId),
    /// An object. One that is expiring is a temporary, or a part of one.
    Place {
        address: ExprId,
        is_expiring: bool,
    },
    /// Several components of a vector in memory, with their type as one vector.
    Lanes {
        address: ExprId,
        lanes: Lanes,
        ty: TypeId,
    },
    Functions(Rc<Functions<'a>>),
    List(Rc<[Operand<'a>]>),
    Designated(Symbol, Rc<Operand<'a>>),
}

pub(in crate::check) struct Functions<'a> {
    pub name: Symbol,
    pub found: Found,
    pub written: Option<Vec<Written<'a>>>,
    pub object: Option<Operand<'a>>,
}

impl Operand<'_> {
    pub(in crate::check) fn value(value: ExprId, span: Span) -> Self {
        Self { form: Form::Value(value), span }
    }

    pub(in crate::check) fn place(address: ExprId, span: Span) -> Self {
        Self { form: Form::Place { address, is_expiring: false }, span }
    }

    pub(in crate::check) fn is_lvalue(&self) -> bool {
        matches!(self.form, Form::Place { is_expiring: false, .. })
    }
}

impl<'a> Checker<'a> {
    /// Lists and overloaded names have none.
    pub(in crate::check) fn operand_type(&self, operand: &Operand<'a>) -> Option<Qualified> {
        match operand.form {
            Form::Value(value) => Some(self.type_of(value).plain()),
            Form::Place { address, .. } => Some(self.pointee_of(address)),
            Form::Lanes { ty, .. } => Some(ty.plain()),
            _ => None,
        }
    }

    /// The type without its qualifiers, and `void` where there is none.
    pub(in crate::check) fn bare_type(&self, operand: &Operand<'a>) -> TypeId {
        self.operand_type(operand).map_or(TypeId::VOID, |own| own.ty)
    }

    pub(in crate::check) fn spell_operand(&self, operand: &Operand<'a>) -> String {
        match (&operand.form, self.operand_type(operand)) {
            (_, Some(ty)) if matches!(self.ty(ty.ty), Type::Array { .. }) => self.spell_qualified(ty),
            (_, Some(ty)) => self.spell(ty.ty),
            (Form::Functions(functions), _) => self.name(functions.name).to_owned(),
            _ => "{...}".to_owned(),
        }
    }

    pub(in crate::check) fn describe(&self, operand: &Operand<'a>) -> String {
        match &operand.form {
            Form::Functions(functions) => format!("the function `{}`", self.name(functions.name)),
            Form::List(_) => "a list".to_owned(),
            Form::Designated(..) => "a value for a named field".to_owned(),
            _ => format!("`{}`", self.spell_operand(operand)),
        }
    }

    /// An array or a function gives a pointer.
    pub(in crate::check) fn value(&mut self, operand: &Operand<'a>) -> Result<ExprId> {
        let span = operand.span;
        let ty = match operand.form {
            Form::Functions(_) => return self.only_function(operand),
            _ => {
                self.operand_type(operand)
                    .ok_or_else(|| Fault::wrong(span, format!("{} has no value here", self.describe(operand))))?
                    .ty
            }
        };
        match (&operand.form, self.ty(ty)) {
            (_, Type::Array { .. }) => {
                let (array, first) = (self.address(operand)?, self.zero(TypeId::of(Scalar::Int), span));
                Ok(self.element(array, first, span))
            }
            (&Form::Value(value), _) | (&Form::Place { address: value, .. }, Type::Function { .. }) => Ok(value),
            (&Form::Lanes { address, lanes, .. }, _) => {
                let mut steps = Vec::new();
                let vector = self.remembered(address, &mut steps);
                let parts = lanes.as_slice().iter().map(|&lane| {
                    let address = self.lane(vector, lane, span);
                    self.load(address, span)
                });
                let parts = parts.collect();
                let value = self.node(ExprKind::Compose(parts), ty, span);
                Ok(self.after(steps, value))
            }
            _ => {
                self.require_complete(ty, span)?;
                let address = self.address(operand)?;
                Ok(self.load(address, span))
            }
        }
    }

    /// A value is put into a temporary.
    pub(in crate::check) fn address(&mut self, operand: &Operand<'a>) -> Result<ExprId> {
        let value = match operand.form {
            Form::Place { address, .. } => return Ok(address),
            Form::Value(value) => value,
            _ => self.value(operand)?,
        };
        self.require_complete(self.type_of(value), operand.span)?;
        Ok(self.materialize(value))
    }

    /// What must be evaluated of an operand that is not used.
    pub(in crate::check) fn discarded(&mut self, operand: &Operand<'a>) -> Result<ExprId> {
        match operand.form {
            Form::Value(expr) | Form::Place { address: expr, .. } | Form::Lanes { address: expr, .. } => Ok(expr),
            _ => self.value(operand),
        }
    }

    /// Whether it is one component of a vector, to which no pointer or reference can lead. A packed vector's can.
    pub(in crate::check) fn is_component(&self, operand: &Operand<'a>) -> bool {
        matches!(operand.form, Form::Place { address, .. }
            if matches!(self.program.exprs[address].kind, ExprKind::Element { whole, .. }
                if matches!(self.ty(self.pointee_of(whole).ty), Type::Vector { is_packed: false, .. })))
    }

    pub(in crate::check) fn lane(&mut self, vector: ExprId, lane: u8, span: Span) -> ExprId {
        let index = self.constant_expr(Constant::Bits(lane.into()), TypeId::of(Scalar::Int), span);
        self.element(vector, index, span)
    }

    /// What an expression of a declared type is, where a reference is held as an address.
    pub(in crate::check) fn call_result(&mut self, kind: ExprKind, declared: TypeId, span: Span) -> Operand<'a> {
        let held = self.held(declared);
        let expr = self.node(kind, held, span);
        self.as_declared(expr, declared, span)
    }

    pub(super) fn as_declared(&self, expr: ExprId, declared: TypeId, span: Span) -> Operand<'a> {
        match *self.ty(declared) {
            Type::Reference { is_rvalue, .. } => {
                Operand { form: Form::Place { address: expr, is_expiring: is_rvalue }, span }
            }
            _ => Operand::value(expr, span),
        }
    }
}
