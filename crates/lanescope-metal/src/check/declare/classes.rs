//! Classes: their declaration, and their completion when members or a size are first needed.

use lanescope_source::preprocess::Symbol;

use super::fields::FieldInfo;
use crate::check::expr::Closure;
use crate::check::names::{Entity, Member, ScopeKind, Wanted};
use crate::check::report::{again, with_step};
use crate::check::template::Origin;
use crate::check::{Checker, Progress, ScopeId};
use crate::fault::{Fault, FaultKind, Result};
use crate::program::{self, ClassId, Handle, TextureKind, Type, TypeId};
use crate::syntax::{Access, Class, ClassKey};
use crate::text::Span;

#[expect(clippy::struct_excessive_bools, reason = "they are independent properties")]
pub(in crate::check) struct ClassInfo<'a> {
    pub ty: TypeId,
    pub home: ScopeId,
    pub scope: ScopeId,
    pub origin: Option<Origin>,
    /// The definition and where it was written. An instance gets it when it is completed.
    pub source: Option<(&'a Class<'a>, ScopeId)>,
    pub progress: Progress,
    /// They are also the first fields.
    pub bases: Vec<ClassId>,
    /// Those that are spelt with a template's parameter.
    pub dependent_bases: Vec<ClassId>,
    /// Those whose constructors it inherits.
    pub constructing_bases: Vec<ClassId>,
    pub fields: Vec<FieldInfo<'a>>,
    pub constructors: Vec<Member>,
    /// The access of the members that are being declared.
    pub access: Access,
    pub has_friends: bool,
    pub is_aggregate: bool,
    /// Whether a part of it is `const` or a reference, so that it cannot be assigned.
    pub has_fixed_part: bool,
    /// Whether a part of it is `mutable`, so that it can change even if it is `constexpr`.
    pub has_mutable_part: bool,
    /// Whether it declares a constructor that copies, other than by `= default`.
    pub has_own_copy: bool,
    /// Whether copying or assigning it, or a part of it, calls a function.
    pub copies_by_call: bool,
    /// How many of its template's definitions outside the class have been applied to it.
    pub outside_seen: usize,
    /// How deep classes, and arrays of them, nest in it.
    pub depth: u32,
    /// For the class of a lambda.
    pub closure: Option<Closure<'a>>,
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn new_class(&mut self, name: Symbol, home: ScopeId, origin: Option<Origin>) -> ClassId {
        let class = self.program.types.classes.push(program::Class { name, ..program::Class::default() });
        self.classes.push(ClassInfo {
            ty: self.program.types.intern(Type::Class(class)),
            home,
            scope: self.scopes.open(ScopeKind::Class(class), home),
            origin,
            source: None,
            progress: Progress::Waiting,
            bases: Vec::new(),
            dependent_bases: Vec::new(),
            constructing_bases: Vec::new(),
            fields: Vec::new(),
            constructors: Vec::new(),
            access: Access::Public,
            has_friends: false,
            is_aggregate: true,
            has_fixed_part: false,
            has_mutable_part: false,
            has_own_copy: false,
            copies_by_call: false,
            outside_seen: 0,
            depth: 0,
            closure: None,
        })
    }

    /// `struct S` as part of another declaration names the class that is in sight, if there is one.
    pub(super) fn class_type(&mut self, syntax: &'a Class<'a>) -> Result<TypeId> {
        if let (Some(path), None) = (syntax.name, syntax.members) {
            let last = path.last();
            if path.segments.len() > 1 || !self.lookup(last.name, last.span.first, Wanted::TypeOrNamespace).is_empty() {
                return Ok(self.resolve_type_name(path)?.ty);
            }
            return self.within(self.scopes.namespace_around(self.scope), |this| this.declare_class(syntax));
        }
        self.declare_class(syntax)
    }

    pub(in crate::check) fn declare_class(&mut self, syntax: &'a Class<'a>) -> Result<TypeId> {
        let class = match syntax.name {
            None => self.new_class(Symbol::default(), self.home(), None),
            Some(path) if path.segments.len() > 1 || path.last().arguments.is_some() => {
                let ty = self.resolve_type_name(path)?.ty;
                self.class_of(ty)
                    .ok_or_else(|| Fault::wrong(path.span, format!("`{}` is not a class", self.spell(ty))))?
            }
            Some(path) => self.class_named(path.last().name, syntax.span)?,
        };
        if syntax.members.is_none() {
            return Ok(self.classes[class].ty);
        }
        if let Some((earlier, _)) = self.classes[class].source {
            let fault = self.redefined(self.program.types.classes[class].name, syntax.span, earlier.span);
            let is_instance = self.classes[class].origin.is_some();
            return Err(if is_instance {
                fault.with_note("a specialization must come before the first use")
            } else {
                fault
            });
        }
        let home = self.classes[class].home;
        let scope = if self.scopes.home(self.scope) == home || self.is_in_template() { self.scope } else { home };
        self.classes[class].source = Some((syntax, scope));
        // A class inside a template is instantiated only when it is needed.
        if !self.is_in_template() {
            self.complete(class, syntax.span)?;
        }
        Ok(self.classes[class].ty)
    }

    fn class_named(&mut self, name: Symbol, span: Span) -> Result<ClassId> {
        let known = self.scopes.own(self.home(), name).iter().find_map(|member| match member.entity {
            Entity::Type(ty) => self.class_of(ty.ty),
            _ => None,
        });
        if let Some(class) = known {
            return Ok(class);
        }
        let class = self.new_class(name, self.home(), None);
        self.enter(name, Entity::Type(self.classes[class].ty.plain()), span)?;
        Ok(class)
    }

    pub(in crate::check) fn require_complete(&mut self, ty: TypeId, span: Span) -> Result<()> {
        let is_complete = match *self.ty(ty) {
            Type::Class(class) => self.complete(class, span)?,
            Type::Void | Type::Function { .. } | Type::Array { length: None, .. } => false,
            _ => true,
        };
        if is_complete { Ok(()) } else { Err(self.incomplete(ty, span)) }
    }

    /// Makes members available. While a class is being defined, those are the ones declared so far.
    pub(in crate::check) fn open_class(&mut self, class: ClassId, span: Span) -> Result<()> {
        if matches!(self.classes[class].progress, Progress::Running) || self.complete(class, span)? {
            return Ok(());
        }
        Err(self.incomplete(self.classes[class].ty, span))
    }

    fn incomplete(&self, ty: TypeId, span: Span) -> Fault {
        Fault::wrong(span, format!("`{}` is an incomplete type", self.spell(ty)))
    }

    /// Returns whether the class is complete.
    pub(in crate::check) fn complete(&mut self, class: ClassId, span: Span) -> Result<bool> {
        match &self.classes[class].progress {
            Progress::Done => return Ok(true),
            Progress::Running => return Ok(false),
            Progress::Failed(fault) => return Err(again(fault, span)),
            Progress::Waiting => {}
        }
        let mut instance = None;
        if let (None, Some(origin)) = (self.classes[class].source, self.classes[class].origin.clone()) {
            self.classes[class].source = self.class_definition(&origin, span)?;
            instance = Some(origin);
        }
        if self.classes[class].source.is_none() {
            self.apply_outside_definitions(self.classes[class].home, span)?;
        }
        let Some((syntax, outer)) = self.classes[class].source else { return Ok(false) };
        let scope = self.classes[class].scope;
        self.scopes[scope].parent = Some(outer);
        self.classes[class].progress = Progress::Running;
        let outcome = self.elsewhere(scope, span, |this| this.define_class(class, syntax)).map_err(Fault::hardened);
        self.classes[class].progress = match &outcome {
            Ok(()) => Progress::Done,
            Err(fault) => Progress::Failed(fault.clone()),
        };
        outcome.map(|()| true).map_err(|fault| match instance {
            Some(origin) => {
                with_step(fault, span, || format!("in `{}`, instantiated here", self.spell_instance(&origin)))
            }
            None => fault,
        })
    }

    fn define_class(&mut self, class: ClassId, syntax: &'a Class<'a>) -> Result<()> {
        let (name, ty) = (self.program.types.classes[class].name, self.classes[class].ty);
        self.program.types.classes[class].is_union = syntax.key == ClassKey::Union;
        if syntax.name.is_some() {
            self.scopes.bind(self.scope, name, Entity::Type(ty.plain()));
        }
        for base in syntax.bases {
            if base.is_virtual {
                return Err(Fault::wrong(base.ty.span, "Metal has no virtual bases"));
            }
            for scope in if base.is_expansion { self.expansion(base.ty.span)? } else { vec![self.scope] } {
                let ty = self.within(scope, |this| this.resolve_type(base.ty))?.ty;
                self.add_base(class, ty, base.ty.span)?;
                if self.names_parameter(base.ty.extent()) {
                    let base = self.class_of(ty);
                    self.classes[class].dependent_bases.extend(base);
                }
            }
        }
        self.classes[class].access = if syntax.key == ClassKey::Class { Access::Private } else { Access::Public };
        for member in syntax.members.unwrap_or_default() {
            match self.declare(member, &mut Vec::new()) {
                // A method that needs what we lack stops only its callers.
                Err(fault)
                    if fault.kind == FaultKind::Unsupported
                        && matches!(self.classes[class].progress, Progress::Running) => {}
                outcome => outcome?,
            }
        }
        self.lay_out(class, syntax.attributes, syntax.span)?;
        self.program.types.classes[class].handle = self.handle_of(class, syntax)?;
        self.add_implicit_constructor(class, syntax.span);
        Ok(())
    }

    /// The built-in header marks its textures and samplers with attributes.
    fn handle_of(&mut self, class: ClassId, syntax: &'a Class<'a>) -> Result<Option<Handle>> {
        if syntax.attributes.is_empty() || self.text.is_users(syntax.span) {
            return Ok(None);
        }
        let Some(attribute) = self.attribute(syntax.attributes, "_texture") else {
            return Ok(self.attribute(syntax.attributes, "_sampler").map(|_| Handle::Sampler));
        };
        let kind = TextureKind::numbered(self.attribute_number(attribute)? as u64);
        let element = self.classes[class].origin.as_ref().and_then(|origin| origin.arguments.first()?.as_type());
        let scalar = element.and_then(|element| self.program.types.lanes(element.ty));
        Ok(kind.zip(scalar).map(|(kind, (scalar, _))| Handle::Texture(kind, scalar)))
    }

    /// Gives up the class that is being defined, for a fault that would leave it wrong if it were passed over.
    pub(super) fn fail_class<T>(&mut self, fault: Fault) -> Result<T> {
        if let ScopeKind::Class(class) = self.scopes[self.home()].kind {
            self.classes[class].progress = Progress::Failed(fault.clone());
        }
        Err(fault)
    }

    /// The fields that lead from a class to one of its bases, or to itself.
    pub(in crate::check) fn base_path(&self, class: ClassId, base: ClassId) -> Option<Vec<u32>> {
        if class == base {
            return Some(Vec::new());
        }
        (0..).zip(&self.classes[class].bases).find_map(|(index, &direct)| {
            let mut path = self.base_path(direct, base)?;
            path.insert(0, index);
            Some(path)
        })
    }

    /// A class and all its bases, the nearest first.
    pub(in crate::check) fn lineage(&self, class: ClassId) -> Vec<ClassId> {
        let (mut lineage, mut next) = (vec![class], 0);
        while let Some(&class) = lineage.get(next) {
            lineage.extend(&self.classes[class].bases);
            next += 1;
        }
        lineage
    }
}
