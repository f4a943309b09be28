//! Declarations that start with `template`.

use std::rc::Rc;

use super::{Outside, Shape, Subject, Template, TemplateName, Version};
use crate::check::declare::{Receiver, signature_of};
use crate::check::names::{Entity, Named, Wanted};
use crate::check::{Checker, Progress, ScopeId, TemplateId};
use crate::fault::{Fault, Result};
use crate::program::{FunctionId, Inlining, Space};
use crate::syntax::{
    Declaration, DeclarationKind, Declarator, Definition, Path, TemplateParameter, TemplateParameterKind, TypeKind,
};

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_template(
        &mut self,
        parameters: &'a [TemplateParameter<'a>],
        inner: &'a Declaration<'a>,
    ) -> Result<()> {
        let Some(subject) = subject_of(inner) else {
            return match inner.kind {
                DeclarationKind::FriendType => self.declare(inner, &mut Vec::new()),
                _ => Err(Fault::wrong(inner.span, "this cannot be a template")),
            };
        };
        let path = subject.path().ok_or_else(|| Fault::wrong(inner.span, "a template needs a name"))?;
        if self.declare_outside(parameters, path, inner)? {
            return Ok(());
        }
        match subject {
            _ if matches!(inner.kind, DeclarationKind::Template { .. }) => self.declare(inner, &mut Vec::new()),
            Subject::Function(declarator) if parameters.is_empty() => self.specialize_function(declarator),
            Subject::Function(declarator) => self.declare_function_template(parameters, declarator),
            _ if path.last().arguments.is_some() => {
                self.specialize(&Version::new(parameters, self.scope, subject), path)
            }
            _ if parameters.is_empty() => self.declare(inner, &mut Vec::new()),
            _ => self.declare_primary(parameters, subject, path),
        }
    }

    /// Keeps a definition such as that of `Tile<T>::load` for the instances of `Tile`. Returns whether it is one.
    fn declare_outside(
        &mut self,
        parameters: &'a [TemplateParameter<'a>],
        path: &'a Path<'a>,
        declaration: &'a Declaration<'a>,
    ) -> Result<bool> {
        let owner = path.segments[..path.segments.len() - 1].iter().position(|segment| segment.arguments.is_some());
        let Some(owner) = owner else { return Ok(false) };
        let holes = self.hole_scope(parameters, self.scope);
        let pattern = self.within(holes, |this| this.path_pattern(path, owner + 1))?;
        if let Shape::Instance(template, patterns) = pattern.shape
            && let Shape::Template(TemplateName::Declared(template)) = template.shape
        {
            self.templates[template].outside.push(Outside { parameters, patterns, declaration });
            return Ok(true);
        }
        Ok(false)
    }

    fn declare_primary(
        &mut self,
        parameters: &'a [TemplateParameter<'a>],
        subject: Subject<'a>,
        path: &'a Path<'a>,
    ) -> Result<()> {
        let (name, named_home) = (path.last().name, self.qualifier(path)?);
        let home = named_home.unwrap_or(self.home());
        let version = Version::new(parameters, if home == self.home() { self.scope } else { home }, subject);
        let earlier = self.scopes.own(home, name).iter().find_map(|member| match member.entity {
            Entity::Template(TemplateName::Declared(id)) => Some(id),
            _ => None,
        });
        let is_redeclared = |&id: &TemplateId| {
            let known = self.templates[id].declared.subject;
            // The user's own definition of a template takes the place of our header's.
            std::mem::discriminant(&known) == std::mem::discriminant(&subject)
                && self.text.is_users(known.span()) == self.text.is_users(path.span)
        };
        let Some(id) = earlier.filter(is_redeclared) else {
            let id = self.new_template(path, home, version);
            return self.enter(name, Entity::Template(TemplateName::Declared(id)), path.span);
        };
        let known = self.templates[id].defined.clone();
        if known.parameters.len() != parameters.len() {
            return Err(self.redeclared(name, path.span, known.subject.span()));
        }
        if subject.is_definition() && known.subject.is_definition() {
            return Err(self.redefined(name, path.span, known.subject.span()));
        }
        let defaults =
            |version: &Version<'_>| version.parameters.iter().filter(|parameter| parameter.default.is_some()).count();
        let template = &mut self.templates[id];
        if defaults(&version) > defaults(&template.declared) {
            template.declared = version.clone();
        }
        if subject.is_definition() {
            template.defined = version;
        }
        Ok(())
    }

    fn new_template(&mut self, path: &Path<'_>, home: ScopeId, version: Rc<Version<'a>>) -> TemplateId {
        let (specializations, outside) = Default::default();
        self.templates.push(Template {
            name: path.last().name,
            home,
            declared: version.clone(),
            defined: version,
            specializations,
            outside,
        })
    }

    fn specialize(&mut self, version: &Rc<Version<'a>>, path: &'a Path<'a>) -> Result<()> {
        let inside = self.qualifier(path)?;
        let template = match self.find_segment(inside, path.last(), Wanted::TypeOrNamespace)? {
            Named::One(entity) => self.as_template(&entity, path.last())?,
            Named::Functions(_) => return Err(Fault::wrong(path.span, "this is no class or variable template")),
        };
        let TemplateName::Declared(id) = template else {
            return Err(Fault::unsupported(path.span, "specializations of built-in templates"));
        };
        let is_whole = version.parameters.is_empty() && version.subject.is_definition();
        self.templates[id].specializations.push(version.clone());
        let (Subject::Class(syntax), true) = (version.subject, is_whole && self.text.is_users(path.span)) else {
            return Ok(());
        };
        let ty = self.resolve_type_name(path)?.ty;
        let Some(class) = self.class_of(ty) else { return Ok(()) };
        if self.classes[class].source.is_some() {
            return Err(Fault::wrong(
                path.span,
                format!("`{}` is specialized after it was defined or used", self.spell(ty)),
            ));
        }
        self.classes[class].source = Some((syntax, self.scope));
        if self.checks_all { self.complete(class, path.span).map(drop) } else { Ok(()) }
    }

    fn declare_function_template(
        &mut self,
        parameters: &'a [TemplateParameter<'a>],
        declarator: &'a Declarator<'a>,
    ) -> Result<()> {
        if declarator.name.last().arguments.is_some() {
            return Err(Fault::wrong(declarator.name.span, "a function template cannot be specialized in part"));
        }
        let (home, scope) = self.function_home(declarator)?;
        let version = Version::new(parameters, scope, Subject::Function(declarator));
        let is_member = declarator.name.segments.len() > 1;
        let siblings = self.overloads_of(home, declarator).iter().filter_map(|member| match member.entity {
            Entity::FunctionTemplate(id) => Some(id),
            _ => None,
        });
        for id in siblings.collect::<Vec<_>>() {
            let known = self.templates[id].defined.clone();
            let are_both_defined = known.subject.is_definition() && version.subject.is_definition();
            if (is_member || !are_both_defined) && self.declare_same_function(&known, &version)? {
                if version.subject.is_definition() {
                    self.templates[id].defined = version;
                }
                return Ok(());
            }
        }
        if is_member {
            return Err(self.not_a_member(home, declarator));
        }
        let id = self.new_template(declarator.name, home, version);
        self.add_overload(home, declarator, Entity::FunctionTemplate(id))
    }

    fn declare_same_function(&mut self, a: &Version<'a>, b: &Version<'a>) -> Result<bool> {
        let outline = |version: &Version<'a>| {
            let kinds = version.parameters.iter().map(|parameter| match parameter.kind {
                TemplateParameterKind::Value(ty) => Some(self.fingerprint(ty.extent())),
                _ => None,
            });
            let signature = version.subject.declarator().and_then(|declarator| signature_of(declarator).ok());
            (kinds.collect::<Vec<_>>(), signature.map(|signature| (signature.qualifiers, signature.parameters.len())))
        };
        Ok(outline(a) == outline(b) && self.patterns(a)? == self.patterns(b)?)
    }

    fn specialize_function(&mut self, declarator: &'a Declarator<'a>) -> Result<()> {
        let found = self.specialized_function(declarator);
        if self.stage(declarator).is_some() {
            self.add_kernel(declarator, found.clone().transpose())?;
        }
        // Otherwise it is a plain member of a class template.
        let Some((function, (_, scope))) = found?.zip(Some(self.function_home(declarator)?)) else {
            return self.declarator(declarator, &mut Vec::new());
        };
        let span = declarator.name.span;
        if !matches!(self.functions[function].progress, Progress::Waiting) {
            return Err(Fault::wrong(
                span,
                format!("`{}` is specialized after it was used", self.spell_function(function)),
            ));
        }
        if !matches!(declarator.definition, Definition::None) {
            let made = &mut self.program.functions[function];
            (made.span, made.inlining, made.is_constexpr) = (span, Inlining::Free, declarator.specifiers.is_constexpr);
            self.functions[function].source = Some((declarator, scope));
            self.apply_attributes(function, declarator);
            self.unreached.push(function);
        }
        Ok(())
    }

    /// The instance that an explicit specialization or instantiation means. There is none if the name is no template.
    pub(in crate::check) fn specialized_function(
        &mut self,
        declarator: &'a Declarator<'a>,
    ) -> Result<Option<FunctionId>> {
        let (segment, span) = (declarator.name.last(), declarator.name.span);
        let (inside, (home, scope)) = (self.qualifier(declarator.name)?, self.function_home(declarator)?);
        let members = match self.overloads_of(home, declarator) {
            [] => match self.find_segment(inside, segment, Wanted::Anything)? {
                Named::Functions(found) => found.into_vec(),
                Named::One(_) => Vec::new(),
            },
            members => members.to_vec(),
        };
        let templates: Vec<_> = members
            .iter()
            .filter_map(|member| match member.entity {
                Entity::FunctionTemplate(id) => Some(id),
                _ => None,
            })
            .collect();
        if templates.is_empty() && inside.is_some() {
            return Ok(None);
        }
        let (parameters, result) = self.within(scope, |this| this.written_signature(declarator))?;
        let written =
            segment.arguments.map(|arguments| self.expand_arguments(arguments)).transpose()?.unwrap_or_default();
        let qualifiers = signature_of(declarator).map(|signature| signature.qualifiers).unwrap_or_default();
        let fits = |this: &Self, function: FunctionId| match this.functions[function].receiver {
            Receiver::Method(_, own) => {
                own.space == qualifiers.space.or(Some(Space::Thread)) && own.is_const == qualifiers.is_const
            }
            _ => true,
        };
        self.instance_with_signature(&templates, &written, (&parameters, result), span, &fits).map(Some)
    }

    pub(in crate::check) fn declare_instantiation(&mut self, inner: &'a Declaration<'a>) -> Result<()> {
        match inner.kind {
            DeclarationKind::Declarators([declarator]) => self.add_instantiation(declarator),
            DeclarationKind::Type(ty) => {
                let ty = self.resolve_type(ty)?.ty;
                self.require_complete(ty, inner.span)
            }
            _ => Err(Fault::wrong(inner.span, "this cannot be instantiated")),
        }
    }
}

fn subject_of<'a>(declaration: &'a Declaration<'a>) -> Option<Subject<'a>> {
    Some(match declaration.kind {
        DeclarationKind::Template { inner, .. } => return subject_of(inner),
        DeclarationKind::Type(&crate::syntax::Type { kind: TypeKind::Class(class), .. }) => Subject::Class(class),
        DeclarationKind::Declarators([declarator]) => match declarator.ty.kind {
            _ if declarator.specifiers.is_typedef => Subject::Alias(declarator),
            TypeKind::Function(_) => Subject::Function(declarator),
            _ => Subject::Variable(declarator),
        },
        _ => return None,
    })
}
