//! Fields, components and subscripts.

use super::{Form, Operand};
use crate::check::names::{Named, Wanted};
use crate::check::{Checker, ScopeId};
use crate::fault::{Fault, Result};
use crate::limits;
use crate::program::{ClassId, ExprId, ExprKind, Lanes, Scalar, Type, TypeId};
use crate::syntax::{Expr, Path, Segment};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn through_arrow(&mut self, mut object: Operand<'a>) -> Result<Operand<'a>> {
        let span = object.span;
        for _ in 0..limits::INSTANTIATION_DEPTH {
            match self.overloaded("->", std::slice::from_ref(&object), span)? {
                Some(next) => object = next,
                None => break,
            }
        }
        let pointer = self.value(&object)?;
        if !matches!(self.ty(self.type_of(pointer)), Type::Pointer(_)) {
            return Err(Fault::wrong(span, format!("`->` needs a pointer, not {}", self.describe(&object))));
        }
        Ok(Operand::place(pointer, span))
    }

    pub(super) fn member_operand(
        &mut self,
        object: &Operand<'a>,
        scope: Option<&'a Path<'a>>,
        member: &'a Segment<'a>,
    ) -> Result<Operand<'a>> {
        let ty = self.bare_type(object);
        let class = match *self.ty(ty) {
            Type::Vector { scalar, length, .. } => return self.swizzle(object, scalar, length, member),
            Type::Matrix { scalar, columns, rows } if self.name(member.name) == "columns" => {
                let element = self.program.types.vector(scalar, rows);
                let array = self.program.types.intern(Type::Array { element, length: Some(columns.into()) });
                let whole = self.address(object)?;
                let address =
                    self.address_node(ExprKind::Convert(whole), self.pointee_of(whole).with_type(array), member.span);
                return Ok(self.stored(address, !object.is_lvalue(), member.span));
            }
            Type::Class(class) => class,
            ref other => {
                let fault = Fault::wrong(
                    member.span,
                    format!("{} has no member `{}`", self.describe(object), self.name(member.name)),
                );
                return Err(if matches!(other, Type::Pointer(_)) {
                    fault.with_note("`->` reaches through a pointer")
                } else {
                    fault
                });
            }
        };

        self.open_class(class, object.span)?;
        let inside = match scope {
            Some(path) => self.scope_of_segments(path, path.segments.len())?,
            None => Some(self.classes[class].scope),
        };
        let mut named = self.resolve_segment(inside, member, Wanted::Anything)?;
        if let (Some(target), Named::Functions(found)) = (member.converts_to, &mut named) {
            *found = self.conversions_to(found, target)?;
        }
        let base = self.named_base(object, inside.filter(|_| scope.is_some()))?;
        self.named_operand(named, member, Some(base.as_ref().unwrap_or(object)))
    }

    /// The part of an object that the qualifier of a member names, which tells apart two bases of one class.
    pub(super) fn named_base(
        &mut self,
        object: &Operand<'a>,
        qualifier: Option<ScopeId>,
    ) -> Result<Option<Operand<'a>>> {
        let classes = self.class_of(self.bare_type(object)).zip(qualifier.and_then(|scope| self.scopes.class(scope)));
        let Some(path) = classes.and_then(|(own, base)| self.base_path(own, base)) else { return Ok(None) };
        let (whole, span) = (self.address(object)?, object.span);
        let address = self.along(whole, &path, span);
        Ok(Some(Operand { form: Form::Place { address, is_expiring: !object.is_lvalue() }, span }))
    }

    pub(super) fn field_operand(
        &mut self,
        object: &Operand<'a>,
        class: ClassId,
        path: &[u32],
        name: &Segment<'_>,
    ) -> Result<Operand<'a>> {
        let (address, span) = (self.address(object)?, name.span);
        let way = self.class_of(self.pointee_of(address).ty).and_then(|own| self.base_path(own, class));
        let way = way.ok_or_else(|| {
            Fault::wrong(span, format!("the field `{}` belongs to another class", self.name(name.name)))
        })?;
        let base = self.along(address, &way, span);
        let field = self.along(base, path, span);
        Ok(self.stored(field, !object.is_lvalue(), span))
    }

    fn swizzle(
        &mut self,
        vector: &Operand<'a>,
        scalar: Scalar,
        length: u8,
        member: &Segment<'_>,
    ) -> Result<Operand<'a>> {
        let (name, span) = (self.name(member.name), member.span);
        let mut lanes = parse_lanes(name, length)
            .ok_or_else(|| Fault::wrong(span, format!("{} has no component `{name}`", self.describe(vector))))?;
        let ty = self.program.types.vector(scalar, lanes.count);
        let address = match vector.form {
            Form::Place { address, is_expiring: false } => address,
            Form::Lanes { address, lanes: outer, .. } => {
                lanes.indices = lanes.indices.map(|index| outer.indices[usize::from(index)]);
                address
            }
            _ => {
                let value = self.value(vector)?;
                let value = self.spread(value, scalar, length);
                return Ok(Operand::value(self.node(ExprKind::Swizzle(value, lanes), ty, span), span));
            }
        };
        Ok(match *lanes.as_slice() {
            [lane] => Operand::place(self.lane(address, lane, span), span),
            _ => Operand { form: Form::Lanes { address, lanes, ty }, span },
        })
    }

    pub(super) fn index(&mut self, base: &'a Expr<'a>, index: &'a Expr<'a>, span: Span) -> Result<Operand<'a>> {
        let operands = [self.expr(base)?, self.expr(index)?];
        if let Some(result) = self.overloaded("[]", &operands, span)? {
            return Ok(result);
        }
        let is_number = |operand| self.number(self.bare_type(operand)).is_some();
        let [base, index] = if is_number(&operands[0]) && !is_number(&operands[1]) {
            [&operands[1], &operands[0]]
        } else {
            [&operands[0], &operands[1]]
        };
        self.subscript(base, index, span)
    }

    pub(in crate::check) fn subscript(
        &mut self,
        base: &Operand<'a>,
        index: &Operand<'a>,
        span: Span,
    ) -> Result<Operand<'a>> {
        let ty = self.bare_type(base);
        if matches!(self.ty(ty), Type::Array { .. } | Type::Vector { .. } | Type::Matrix { .. }) {
            let (whole, index) = (self.address(base)?, self.integer_operand(index)?);
            let address = self.element(whole, index, span);
            return Ok(Operand { form: Form::Place { address, is_expiring: !base.is_lvalue() }, span });
        }
        let pointer = self.arithmetic_value(base, None)?;
        if !matches!(self.ty(self.type_of(pointer)), Type::Pointer(_)) {
            return Err(Fault::wrong(span, format!("{} cannot be indexed", self.describe(base))));
        }
        let count = self.integer_operand(index)?;
        Ok(Operand::place(self.offset(pointer, count, span)?, span))
    }

    pub(super) fn offset(&mut self, pointer: ExprId, count: ExprId, span: Span) -> Result<ExprId> {
        self.require_complete(self.pointee_of(pointer).ty, span)?;
        Ok(self.node(ExprKind::Offset { pointer, count }, self.type_of(pointer), span))
    }

    fn integer_operand(&mut self, operand: &Operand<'a>) -> Result<ExprId> {
        let value = self.arithmetic_value(operand, Some(TypeId::of(Scalar::Long)))?;
        match self.number(self.type_of(value)).filter(|scalar| !scalar.is_float()) {
            Some(scalar) => Ok(self.retyped(value, TypeId::of(scalar.promoted()))),
            None => Err(Fault::wrong(operand.span, format!("an index is an integer, not {}", self.describe(operand)))),
        }
    }
}

/// The letters come from one set, or the name is one of clang's halves.
fn parse_lanes(name: &str, length: u8) -> Option<Lanes> {
    let name = match (name, length) {
        ("lo" | "even", 2) => "x",
        ("hi" | "odd", 2) => "y",
        ("lo", 3 | 4) => "xy",
        ("hi", 4) => "zw",
        ("even", 3 | 4) => "xz",
        ("odd", 4) => "yw",
        _ => name,
    };
    let set = ["xyzw", "rgba"]
        .into_iter()
        .find(|set| name.len() <= 4 && name.chars().all(|letter| set[..length.into()].contains(letter)))?;
    let mut indices = [0; 4];
    indices.iter_mut().zip(name.chars()).for_each(|(index, letter)| *index = set.find(letter).unwrap_or(0) as u8);
    Some(Lanes { indices, count: name.len() as u8 })
}
