//! Types and names, within a line.

use super::{Line, Node};
use crate::program::Qualifiers;
use crate::syntax::{Argument, ArgumentKind, Expr, ExprKind, Path, Root, Segment, Signature, Type, TypeKind};

/// A type of more tokens is spelt out only for the first of its declarators.
const REPEATED_TOKENS: u32 = 12;

impl<'a> Line<'a> {
    pub(super) fn ty(&mut self, ty: &'a Type<'a>) -> &mut Self {
        let is_base =
            matches!(ty.kind, TypeKind::Named(_) | TypeKind::Decltype(_) | TypeKind::Class(_) | TypeKind::Enum(_));
        let is_long = ty.span.last.saturating_sub(ty.span.first) >= REPEATED_TOKENS;
        if is_base && is_long && !self.is_first_showing(ty.span) {
            return self.say("the same type");
        }
        self.qualifiers(ty.qualifiers);
        match ty.kind {
            TypeKind::Void => self.say("void"),
            TypeKind::Scalar(scalar) => self.say(scalar.name()),
            TypeKind::Forbidden(name) => self.say("forbidden ").say(name),
            TypeKind::Auto => self.say("auto"),
            TypeKind::DecltypeAuto => self.say("decltype(auto)"),
            TypeKind::Decltype(operand) => self.say("decltype(").inline(operand).say(")"),
            TypeKind::Named(path) => self.path(path),
            TypeKind::Class(class) => self.say("_").add([Node::Class(class)]),
            TypeKind::Enum(enumeration) => self.say("_").add([Node::Enum(enumeration)]),
            TypeKind::Pointer(to) => self.say("pointer to ").ty(to),
            TypeKind::Reference { to, is_rvalue } => self.say_if(is_rvalue, "rvalue ").say("reference to ").ty(to),
            TypeKind::Array { element, length: None } => self.say("array of ").ty(element),
            TypeKind::Array { element, length: Some(length) } => {
                self.say("array of ").inline(length).say(" ").ty(element)
            }
            TypeKind::Function(signature) => self.signature(signature),
        }
    }

    pub(super) fn signature(&mut self, signature: &'a Signature<'a>) -> &mut Self {
        self.qualifiers(signature.qualifiers).say_if(signature.is_variadic, "variadic ");
        self.add(signature.parameters.iter().map(Node::Parameter)).say("function giving ").ty(signature.result)
    }

    fn qualifiers(&mut self, qualifiers: Qualifiers) -> &mut Self {
        if let Some(space) = qualifiers.space {
            self.say(space.name()).say(" ");
        }
        self.say_if(qualifiers.is_const, "const ").say_if(qualifiers.is_volatile, "volatile ")
    }

    pub(super) fn path(&mut self, path: &'a Path<'a>) -> &mut Self {
        match path.root {
            Root::Here => self.say(""),
            Root::Global => self.say("::"),
            Root::Decltype(operand) => self.say("decltype(").inline(operand).say(")::"),
        };
        for (index, segment) in path.segments.iter().enumerate() {
            self.say_if(index > 0, "::").segment(segment);
        }
        self
    }

    pub(super) fn segment(&mut self, segment: &'a Segment<'a>) -> &mut Self {
        self.name(segment.name);
        if let Some(ty) = segment.converts_to {
            self.say(" ").ty(ty);
        }
        let Some(arguments) = segment.arguments else { return self };
        self.say("<");
        for (index, argument) in arguments.iter().enumerate() {
            self.say_if(index > 0, ", ").argument(argument);
        }
        self.say(">")
    }

    pub(super) fn argument(&mut self, argument: &'a Argument<'a>) -> &mut Self {
        match argument.kind {
            ArgumentKind::Name(path) => self.path(path),
            ArgumentKind::Type(ty) => self.ty(ty),
            ArgumentKind::Value(value) => self.inline(value),
        };
        self.say_if(argument.is_expansion, "...")
    }

    fn inline(&mut self, expr: &'a Expr<'a>) -> &mut Self {
        match expr.kind {
            ExprKind::Name(path) => self.path(path),
            ExprKind::Literal(scalar, bits) => self.number(scalar, bits),
            _ => self.say("_").exprs([expr]),
        }
    }
}
