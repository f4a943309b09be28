//! The names of types and of template arguments.

use super::{Mangler, Mention};
use crate::check::ScopeId;
use crate::check::template::{Pattern, Shape, TemplateName};
use crate::library::BuiltinTemplate;
use crate::program::{Constant, Qualifiers, Type, TypeId};
use std::fmt::Write;

const SCALARS: [&str; 13] = ["b", "c", "a", "h", "s", "t", "i", "j", "l", "m", "Dh", "DF16b", "f"];

impl Mangler<'_, '_> {
    pub(super) fn qualifiers(&mut self, qualifiers: Qualifiers) {
        if let Some(space) = qualifiers.unplaced().space {
            self.text.push('U');
            self.word(&format!("MTL{}", space.name()));
        }
        self.text.push_str(if qualifiers.is_volatile { "V" } else { "" });
        self.text.push_str(if qualifiers.is_const { "K" } else { "" });
    }

    pub(super) fn pattern(&mut self, pattern: &Pattern) {
        if self.is_full() {
            return;
        }
        let qualifiers = pattern.qualifiers.unplaced();
        let (checker, mention) = (self.checker, Mention::Pattern(Pattern { qualifiers, shape: pattern.shape.clone() }));
        let opened = checker.opened(&pattern.shape);
        match opened {
            Shape::Array { .. } => {}
            _ if qualifiers != Qualifiers::default() => {
                return self.once(mention, |this| {
                    this.qualifiers(qualifiers);
                    this.pattern(&pattern.shape.clone().into());
                });
            }
            Shape::Type(ty) if let Some(code) = self.builtin_code(ty) => return self.text.push_str(code),
            Shape::Value(ty, ref value) => return self.value(ty, value),
            Shape::Pack(ref items) => return self.list('J', items),
            Shape::Template(template) => {
                return self.nested(self.home_of(template), |this| this.template_name(template));
            }
            _ => {}
        }
        self.once(mention, |this| match pattern.shape {
            Shape::Type(ty) if let Some(home) = this.home_of_type(ty) => this.nested(home, |this| this.class_name(ty)),
            _ => this.compound(&opened, qualifiers),
        });
    }

    fn builtin_code(&self, ty: TypeId) -> Option<&'static str> {
        match *self.checker.ty(ty) {
            Type::Void => Some("v"),
            Type::Null => Some("Dn"),
            Type::Scalar(scalar) => Some(SCALARS[scalar as usize]),
            _ => None,
        }
    }

    fn home_of_type(&self, ty: TypeId) -> Option<ScopeId> {
        match *self.checker.ty(ty) {
            Type::Class(class) => Some(self.checker.classes[class].home),
            Type::Enum(id) => Some(self.checker.enums[id].home),
            _ => None,
        }
    }

    fn compound(&mut self, shape: &Shape, qualifiers: Qualifiers) {
        let mut wrapped = |code: &str, inner: &Pattern| {
            self.text.push_str(code);
            self.pattern(inner);
        };
        match shape {
            Shape::Pointer(to) => wrapped("P", to),
            Shape::Reference { to, is_rvalue } => wrapped(if *is_rvalue { "O" } else { "R" }, to),
            Shape::Expansion(each) => wrapped("Dp", each),
            Shape::Array { element, length } => {
                self.sized("A", length.as_deref());
                self.pattern(&Pattern { qualifiers, shape: element.shape.clone() });
            }
            Shape::Function(parts) if let Some((result, parameters)) = parts.split_last() => {
                wrapped("F", result);
                self.parameters(parameters);
                self.text.push('E');
            }
            Shape::Instance(template, arguments) => match (&template.shape, &arguments[..]) {
                (Shape::Template(TemplateName::Builtin(BuiltinTemplate::Vector)), [element, length]) => {
                    self.sized("Dv", Some(length));
                    self.pattern(element);
                }
                (&Shape::Template(template), _) => self.nested(self.home_of(template), |this| {
                    this.template_name(template);
                    this.instance_arguments(template, arguments);
                }),
                _ => {
                    self.pattern(template);
                    self.list('I', arguments);
                }
            },
            &Shape::Hole(index) => self.hole(index),
            _ => self.text.push('v'),
        }
    }

    /// A hole that stands for a value is an expression.
    fn instance_arguments(&mut self, template: TemplateName, arguments: &[Pattern]) {
        self.text.push('I');
        for (position, argument) in arguments.iter().enumerate() {
            let is_value = match template {
                TemplateName::Declared(id) => {
                    self.checker.templates[id].declared.parameters.get(position).is_some_and(|parameter| {
                        matches!(parameter.kind, crate::syntax::TemplateParameterKind::Value(_))
                    })
                }
                TemplateName::Builtin(_) => position > 0,
            };
            match argument.shape {
                Shape::Hole(index) if is_value => {
                    self.text.push('X');
                    self.hole(index);
                    self.text.push('E');
                }
                _ => self.pattern(argument),
            }
        }
        // Apple's `matrix` and `_atomic` end in a parameter for `enable_if`.
        let has_extra = matches!(template, TemplateName::Builtin(BuiltinTemplate::Matrix | BuiltinTemplate::Atomic));
        self.text.push_str(if has_extra { "vE" } else { "E" });
    }

    fn hole(&mut self, index: usize) {
        _ = write!(self.text, "T{}_", index.checked_sub(1).map(|rest| rest.to_string()).unwrap_or_default());
    }

    fn sized(&mut self, code: &str, length: Option<&Pattern>) {
        self.text.push_str(code);
        match length.map(|length| &length.shape) {
            Some(Shape::Value(_, Constant::Bits(length))) => _ = write!(self.text, "{length}"),
            Some(&Shape::Hole(index)) => self.hole(index),
            _ => {}
        }
        self.text.push('_');
    }

    fn value(&mut self, ty: TypeId, value: &Constant) {
        if let Constant::Function(function) = *value {
            self.text.push_str("XadL_Z");
            self.function(function);
            return self.text.push_str("EE");
        }
        self.text.push('L');
        self.pattern(&ty.plain().into());
        let number = match (self.checker.program.types.lanes(ty), value) {
            (Some((scalar, _)), &Constant::Bits(bits)) => scalar.integer(bits),
            _ => 0,
        };
        _ = write!(self.text, "{}{}E", if number < 0 { "n" } else { "" }, number.unsigned_abs());
    }
}
