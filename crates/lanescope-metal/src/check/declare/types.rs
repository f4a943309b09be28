//! From a type as written to a type.

use std::rc::Rc;

use crate::check::Checker;
use crate::check::names::{Entity, ScopeKind};
use crate::fault::{Fault, Result};
use crate::limits;
use crate::program::{Qualified, Qualifiers, Space, Statement, Type, TypeId};
use crate::syntax::{self, Attribute, Expr, Parameter, Signature, TypeKind};
use crate::text::Span;

/// A parameter after packs are expanded and arrays have become pointers.
pub(in crate::check) struct Formal<'a> {
    pub syntax: &'a Parameter<'a>,
    pub ty: Qualified,
}

pub(in crate::check) fn mentions_auto(ty: &syntax::Type<'_>) -> bool {
    match ty.kind {
        TypeKind::Auto | TypeKind::DecltypeAuto => true,
        TypeKind::Pointer(inner) | TypeKind::Reference { to: inner, .. } => mentions_auto(inner),
        _ => false,
    }
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn resolve_type(&mut self, ty: &'a syntax::Type<'a>) -> Result<Qualified> {
        let span = ty.span;
        let base = match ty.kind {
            TypeKind::Void => TypeId::VOID.plain(),
            TypeKind::Scalar(scalar) => TypeId::of(scalar).plain(),
            TypeKind::Forbidden(name) => return Err(forbidden(name, span)),
            TypeKind::Auto | TypeKind::DecltypeAuto => {
                self.deduced_auto().ok_or_else(|| Fault::wrong(span, "`auto` is not allowed here"))?
            }
            TypeKind::Decltype(expr) => self.declared_type(expr)?,
            TypeKind::Named(path) => self.resolve_type_name(path)?,
            TypeKind::Class(_) | TypeKind::Enum(_) => self.tagged_type(ty)?.plain(),
            TypeKind::Pointer(to) => {
                let to = self.pointee(to, "pointer")?;
                if matches!(self.ty(to.ty), Type::Reference { .. }) {
                    return Err(Fault::wrong(span, "there are no pointers to references"));
                }
                self.program.types.pointer(to).plain()
            }
            TypeKind::Reference { to, is_rvalue } => {
                let to = self.pointee(to, "reference")?;
                if to.ty == TypeId::VOID {
                    return Err(Fault::wrong(span, "there are no references to `void`"));
                }
                self.reference(to, is_rvalue).plain()
            }
            TypeKind::Array { element, length } => self.array_type(element, length, span)?,
            TypeKind::Function(signature) => {
                let formals = self.formals(signature)?;
                let result = self.result_type(signature, &formals)?;
                self.function_type(result, formals.iter().map(|formal| formal.ty.ty).collect()).plain()
            }
        };
        check_depth(self.program.types.depth(base.ty), span)?;
        self.qualify(base, ty.qualifiers, span)
    }

    fn qualify(&self, base: Qualified, added: Qualifiers, span: Span) -> Result<Qualified> {
        match (base.qualifiers.space, added.space) {
            _ if matches!(self.ty(base.ty), Type::Reference { .. } | Type::Function { .. }) => Ok(base),
            (Some(old), Some(new)) if old != new => {
                Err(Fault::wrong(span, format!("a type cannot be both `{}` and `{}`", old.name(), new.name())))
            }
            _ => Ok(Qualified { qualifiers: base.qualifiers.union(added), ..base }),
        }
    }

    /// A template argument or `auto` that has no address space is in thread memory.
    fn pointee(&mut self, written: &'a syntax::Type<'a>, holder: &str) -> Result<Qualified> {
        let to = self.resolve_type(written)?;
        if to.qualifiers.space.is_some() || matches!(self.ty(to.ty), Type::Function { .. } | Type::Reference { .. }) {
            return Ok(to);
        }
        let mut innermost = written;
        while let TypeKind::Array { element, .. } = innermost.kind {
            innermost = element;
        }
        let may_be_deduced = match innermost.kind {
            TypeKind::Auto | TypeKind::Decltype(_) => true,
            // SPIRV-Cross writes `device T* (&list)[2]`, and Apple's compiler takes it.
            TypeKind::Pointer(_) if !std::ptr::eq(innermost, written) => true,
            TypeKind::Named(_) | TypeKind::Pointer(_) => self.is_in_template(),
            _ => false,
        };
        if !may_be_deduced {
            return Err(Fault::wrong(written.span, format!("a {holder} needs an address space"))
                .with_note("write `device`, `constant`, `threadgroup` or `thread` before the type"));
        }
        Ok(Qualified { qualifiers: Qualifiers { space: Some(Space::Thread), ..to.qualifiers }, ..to })
    }

    pub(in crate::check) fn is_in_template(&self) -> bool {
        self.scopes.outwards(self.scope).any(|scope| self.scopes[scope].kind == ScopeKind::Arguments)
    }

    /// A reference to a reference collapses.
    pub(in crate::check) fn reference(&mut self, to: Qualified, is_rvalue: bool) -> TypeId {
        let reference = match *self.ty(to.ty) {
            Type::Reference { to, is_rvalue: inner } => Type::Reference { to, is_rvalue: is_rvalue && inner },
            _ => Type::Reference { to, is_rvalue },
        };
        self.program.types.intern(reference)
    }

    pub(in crate::check) fn function_type(&mut self, result: TypeId, parameters: Rc<[TypeId]>) -> TypeId {
        self.program.types.intern(Type::Function { result, parameters })
    }

    fn array_type(
        &mut self,
        element: &'a syntax::Type<'a>,
        length: Option<&'a Expr<'a>>,
        span: Span,
    ) -> Result<Qualified> {
        let element = self.resolve_type(element)?;
        if matches!(self.ty(element.ty), Type::Reference { .. }) {
            return Err(Fault::wrong(span, "there are no arrays of references"));
        }
        self.require_complete(element.ty, span)?;
        let length = length.map(|length| {
            let number = self.integer_constant(length)?;
            u64::try_from(number)
                .map_err(|_| Fault::wrong(length.span, format!("an array cannot have {number} elements")))
        });
        let length = length.transpose()?;
        let array = self.program.types.intern(Type::Array { element: element.ty, length });
        self.check_size(array, span)?;
        Ok(element.with_type(array))
    }

    pub(super) fn check_size(&self, ty: TypeId, span: Span) -> Result<()> {
        if self.program.types.layout(ty).size > limits::TYPE_BYTES {
            return Err(Fault::wrong(
                span,
                format!("`{}` is larger than {} bytes", self.spell(ty), limits::TYPE_BYTES),
            ));
        }
        Ok(())
    }

    pub(in crate::check) fn formals(&mut self, signature: &'a Signature<'a>) -> Result<Vec<Formal<'a>>> {
        if signature.is_variadic {
            return Err(Fault::unsupported(signature.result.span, "functions that end in `...`"));
        }
        let mut formals = Vec::with_capacity(signature.parameters.len());
        for syntax in signature.parameters {
            let scopes = if syntax.is_pack { self.expansion(syntax.ty.extent())? } else { vec![self.scope] };
            for scope in scopes {
                let ty = self.within(scope, |this| this.resolve_type(syntax.ty))?;
                let ty = match *self.ty(ty.ty) {
                    Type::Void => return Err(Fault::wrong(syntax.span, "a parameter cannot be `void`")),
                    Type::Array { .. } | Type::Function { .. } => self.decayed(ty).plain(),
                    _ if let Some(space) = syntax.ty.qualifiers.unplaced().space => {
                        return Err(Fault::wrong(syntax.span, format!("a parameter cannot be `{}`", space.name()))
                            .with_note("a reference or a pointer can lead to such memory"));
                    }
                    _ => Qualified { qualifiers: Qualifiers { space: None, ..ty.qualifiers }, ..ty },
                };
                formals.push(Formal { syntax, ty });
            }
        }
        Ok(formals)
    }

    /// The type of the value that an object gives.
    pub(in crate::check) fn decayed(&mut self, ty: Qualified) -> TypeId {
        match *self.ty(ty.ty) {
            Type::Array { element, .. } => self.program.types.pointer(ty.with_type(element).placed()),
            Type::Function { .. } => self.program.types.pointer(ty.ty.plain()),
            _ => ty.ty,
        }
    }

    /// A result that is written after the parameters sees them.
    pub(super) fn result_type(&mut self, signature: &'a Signature<'a>, formals: &[Formal<'a>]) -> Result<TypeId> {
        let span = signature.result.span;
        let is_trailing = signature.parameters.first().is_some_and(|first| first.span.first < span.first);
        let scope = if is_trailing { self.scopes.open(ScopeKind::Block, self.scope) } else { self.scope };
        let result = self.within(scope, |this| {
            if is_trailing {
                this.bind_parameters(signature, formals)?;
            }
            this.resolve_type(signature.result)
        })?;
        if matches!(self.ty(result.ty), Type::Array { .. } | Type::Function { .. }) {
            return Err(Fault::wrong(span, format!("a function cannot return `{}`", self.spell(result.ty))));
        }
        Ok(result.ty)
    }

    /// A class or an enum that is spelt with its keyword.
    fn tagged_type(&mut self, ty: &'a syntax::Type<'a>) -> Result<TypeId> {
        let span = match ty.kind {
            TypeKind::Class(class) => class.span,
            TypeKind::Enum(syntax) => syntax.span,
            _ => ty.span,
        };
        let key = (self.scope, span.first);
        if let Some(&known) = self.defined_types.get(&key) {
            return Ok(known);
        }
        let made = match ty.kind {
            TypeKind::Class(class) => self.class_type(class)?,
            TypeKind::Enum(syntax) => self.declare_enum(syntax)?,
            _ => self.resolve_type(ty)?.ty,
        };
        self.defined_types.insert(key, made);
        Ok(made)
    }

    /// A declaration with no declarator.
    pub(super) fn declare_type(&mut self, ty: &'a syntax::Type<'a>, code: &mut Vec<Statement>) -> Result<()> {
        match ty.kind {
            TypeKind::Class(class) if class.name.is_none() => self.declare_anonymous(class, code),
            TypeKind::Class(class) => self.declare_class(class).map(drop),
            _ => self.resolve_type(ty).map(drop),
        }
    }

    /// Applies clang's `ext_vector_type`.
    pub(super) fn with_vector_attribute(&mut self, ty: TypeId, attributes: &'a [Attribute<'a>]) -> Result<TypeId> {
        if let Some(attribute) = self.attribute(attributes, "vector_size") {
            return Err(Fault::unsupported(attribute.span, "vectors made with `vector_size`"));
        }
        let Some(attribute) = self.attribute(attributes, "ext_vector_type") else { return Ok(ty) };
        let length = self.attribute_number(attribute)?;
        self.vector_of(ty, length, false, attribute.span)
    }

    pub(in crate::check) fn attribute_number(&mut self, attribute: &'a Attribute<'a>) -> Result<i128> {
        let [argument] = attribute.arguments else {
            return Err(Fault::wrong(attribute.span, format!("`{}` takes one number", self.name(attribute.name))));
        };
        self.integer_constant(argument)
    }

    /// `auto` is resolved in a scope of its own, which binds it like a template's parameter.
    fn deduced_auto(&self) -> Option<Qualified> {
        match self.scopes.own(self.scope, self.text.names.get("auto")?).first()?.entity {
            Entity::Type(ty) => Some(ty),
            _ => None,
        }
    }
}

pub(super) fn check_depth(depth: u32, span: Span) -> Result<()> {
    if depth > limits::TYPE_DEPTH {
        return Err(Fault::limit(span, format!("types are nested more than {} deep", limits::TYPE_DEPTH)));
    }
    Ok(())
}

fn forbidden(name: &str, span: Span) -> Fault {
    match name {
        "threadgroup_imageblock" => Fault::unsupported(span, "image blocks"),
        "ray_data" => Fault::unsupported(span, "ray tracing and its types"),
        "object_data" => Fault::unsupported(span, "graphics stages"),
        _ => Fault::wrong(span, format!("Metal has no `{name}`")),
    }
}
