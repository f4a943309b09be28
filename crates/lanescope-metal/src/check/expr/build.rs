//! Makes the program's nodes, once the rules have been checked.

use std::rc::Rc;

use lanescope_source::preprocess::Symbol;

use crate::check::Checker;
use crate::program::{
    Constant, Expr, ExprId, ExprKind, Global, Initial, Local, LocalId, Qualified, Scalar, Space, Type, TypeId,
};
use crate::text::Span;

impl Checker<'_> {
    pub(in crate::check) fn node(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.program.exprs.push(Expr { kind, ty, span })
    }

    pub(in crate::check) fn type_of(&self, expr: ExprId) -> TypeId {
        self.program.exprs[expr].ty
    }

    fn span_of(&self, expr: ExprId) -> Span {
        self.program.exprs[expr].span
    }

    pub(in crate::check) fn pointee_of(&self, address: ExprId) -> Qualified {
        self.program.types.pointee(self.type_of(address)).unwrap_or(TypeId::VOID.plain())
    }

    /// A reference is held as a pointer.
    pub(in crate::check) fn held(&mut self, ty: TypeId) -> TypeId {
        if let Type::Reference { to, .. } = *self.ty(ty) { self.program.types.pointer(to) } else { ty }
    }

    pub(in crate::check) fn address_node(&mut self, kind: ExprKind, to: Qualified, span: Span) -> ExprId {
        let ty = self.program.types.pointer(to.placed());
        self.node(kind, ty, span)
    }

    pub(in crate::check) fn constant_expr(&mut self, constant: Constant, ty: TypeId, span: Span) -> ExprId {
        self.node(ExprKind::Constant(constant), ty, span)
    }

    /// The address of an array in constant memory.
    pub(super) fn string(&mut self, text: &[u8], span: Span) -> ExprId {
        self.count_elements(text.len());
        let bytes: Rc<[_]> = text.iter().chain([&0]).map(|&byte| Constant::Bits(byte.into())).collect();
        let ty = self
            .program
            .types
            .intern(Type::Array { element: TypeId::of(Scalar::Char), length: Some(bytes.len() as u64) });
        let initial = Initial::Constant(Constant::Parts(bytes));
        let global =
            self.program.globals.push(Global { name: Symbol::default(), ty, space: Space::Constant, initial, span });
        self.address_node(ExprKind::Global(global), ty.in_space(Space::Constant), span)
    }

    pub(in crate::check) fn zero(&mut self, ty: TypeId, span: Span) -> ExprId {
        match self.ty(ty) {
            Type::Void => self.nothing(Vec::new(), span),
            Type::Scalar(_) | Type::Enum(_) | Type::Pointer(_) | Type::Null | Type::Atomic(_) => {
                self.constant_expr(Constant::Bits(0), ty, span)
            }
            _ => self.constant_expr(Constant::Zero, ty, span),
        }
    }

    pub(in crate::check) fn nothing(&mut self, steps: Vec<ExprId>, span: Span) -> ExprId {
        self.node(ExprKind::Sequence(steps), TypeId::VOID, span)
    }

    pub(in crate::check) fn new_local(&mut self, name: Symbol, declared: TypeId) -> LocalId {
        let ty = self.held(declared);
        self.program.locals.push(Local { name, ty, value: None })
    }

    pub(in crate::check) fn local_address(&mut self, local: LocalId, span: Span) -> ExprId {
        self.address_node(ExprKind::Local(local), self.program.locals[local].ty.in_space(Space::Thread), span)
    }

    pub(in crate::check) fn temporary(&mut self, ty: TypeId, span: Span) -> ExprId {
        let local = self.new_local(Symbol::default(), ty);
        self.local_address(local, span)
    }

    pub(in crate::check) fn is_temporary(&self, address: ExprId) -> bool {
        matches!(self.program.exprs[address].kind, ExprKind::Local(local) if self.program.locals[local].name == Symbol::default())
    }

    pub(in crate::check) fn materialize(&mut self, value: ExprId) -> ExprId {
        let (ty, span) = (self.type_of(value), self.span_of(value));
        // A constructed value has a temporary already.
        if let ExprKind::Load(address) = self.program.exprs[value].kind
            && matches!(&self.program.exprs[address].kind, ExprKind::Sequence(steps) if steps.last().is_some_and(|&last| self.is_temporary(last)))
        {
            return address;
        }
        let temporary = self.temporary(ty, span);
        self.store(temporary, value, span)
    }

    /// A choice of addresses becomes a choice of values, so that variables need no address for it.
    pub(in crate::check) fn load(&mut self, address: ExprId, span: Span) -> ExprId {
        let ty = self.held(self.pointee_of(address).ty);
        let kind = match self.program.exprs[address].kind {
            ExprKind::Choose { condition, then, otherwise } if self.type_of(then) == self.type_of(otherwise) => {
                ExprKind::Choose { condition, then: self.load(then, span), otherwise: self.load(otherwise, span) }
            }
            _ => ExprKind::Load(address),
        };
        self.node(kind, ty, span)
    }

    pub(in crate::check) fn store(&mut self, address: ExprId, value: ExprId, span: Span) -> ExprId {
        self.node(ExprKind::Store { value, address }, self.type_of(address), span)
    }

    pub(in crate::check) fn field(&mut self, object: ExprId, index: u32, span: Span) -> ExprId {
        let mut to = self.pointee_of(object);
        if let Some(class) = self.class_of(to.ty) {
            let field = &self.classes[class].fields[index as usize];
            to.qualifiers.is_const &= !field.is_mutable || to.space() == Space::Constant;
            to = Qualified { ty: field.declared.ty, qualifiers: to.qualifiers.union(field.declared.qualifiers) };
        }
        self.address_node(ExprKind::Field { object, index }, to, span)
    }

    pub(in crate::check) fn along(&mut self, object: ExprId, path: &[u32], span: Span) -> ExprId {
        path.iter().fold(object, |object, &index| self.field(object, index, span))
    }

    pub(in crate::check) fn element(&mut self, whole: ExprId, index: ExprId, span: Span) -> ExprId {
        let to = self.pointee_of(whole);
        let part = match *self.ty(to.ty) {
            Type::Array { element, .. } => element,
            Type::Matrix { scalar, rows, .. } => self.program.types.vector(scalar, rows),
            _ => self.program.types.lanes(to.ty).map_or(to.ty, |(scalar, _)| TypeId::of(scalar)),
        };
        self.address_node(ExprKind::Element { whole, index }, to.with_type(part), span)
    }

    pub(in crate::check) fn retyped(&mut self, value: ExprId, ty: TypeId) -> ExprId {
        if self.type_of(value) == ty { value } else { self.node(ExprKind::Convert(value), ty, self.span_of(value)) }
    }

    /// A scalar, or a vector of this length, as a plain vector of this type. One lane is a scalar.
    pub(in crate::check) fn spread(&mut self, value: ExprId, scalar: Scalar, length: u8) -> ExprId {
        let ty = self.program.types.vector(scalar, length);
        if length == 1 || matches!(self.ty(self.type_of(value)), Type::Vector { .. }) {
            return self.retyped(value, ty);
        }
        let lane = self.retyped(value, TypeId::of(scalar));
        self.node(ExprKind::Splat(lane), ty, self.span_of(value))
    }

    /// An expression that may be used many times, once `steps` have run.
    pub(in crate::check) fn remembered(&mut self, expr: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        let Expr { ref kind, ty, span } = self.program.exprs[expr];
        if matches!(kind, ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Kept(_)) {
            return expr;
        }
        let keep = self.node(ExprKind::Keep(expr), ty, span);
        steps.push(keep);
        self.node(ExprKind::Kept(keep), ty, span)
    }

    pub(in crate::check) fn after(&mut self, mut steps: Vec<ExprId>, last: ExprId) -> ExprId {
        if steps.is_empty() {
            return last;
        }
        steps.push(last);
        self.node(ExprKind::Sequence(steps), self.type_of(last), self.span_of(last))
    }
}
