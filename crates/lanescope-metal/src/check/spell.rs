//! Types and declarations as messages quote them.

use std::fmt::Write;

use lanescope_source::preprocess::Symbol;

use super::names::ScopeKind;
use super::template::{Argument, Origin, TemplateName};
use super::{Checker, ScopeId};
use crate::evaluate::float_value;
use crate::program::{Constant, FunctionId, Qualified, Scalar, Type, TypeId};

/// Templates can build types whose names double at each level.
const MOST_BYTES: usize = 200;

impl Checker<'_> {
    pub(super) fn spell(&self, ty: TypeId) -> String {
        self.spell_qualified(ty.plain())
    }

    pub(super) fn spell_qualified(&self, ty: Qualified) -> String {
        let mut text = String::new();
        self.write_type(&mut text, ty);
        text
    }

    /// With its backticks, since the global namespace has no name to quote.
    pub(super) fn spell_scope(&self, scope: ScopeId) -> String {
        match self.scopes[scope].kind {
            ScopeKind::Class(class) => format!("`{}`", self.spell(self.classes[class].ty)),
            ScopeKind::Namespace(_) if scope == self.scopes.global => "the global namespace".to_owned(),
            ScopeKind::Namespace(name) => format!("the namespace `{}`", self.name(name)),
            _ => "this enum".to_owned(),
        }
    }

    pub(super) fn spell_function(&self, function: FunctionId) -> String {
        let (info, mut text) = (&self.functions[function], String::new());
        self.write_name(&mut text, info.home, self.program.functions[function].name, info.origin.as_ref());
        text
    }

    pub(super) fn spell_instance(&self, origin: &Origin) -> String {
        let (template, mut text) = (&self.templates[origin.template], String::new());
        self.write_name(&mut text, template.home, template.name, Some(origin));
        text
    }

    pub(super) fn spell_argument(&self, argument: &Argument) -> String {
        let mut text = String::new();
        self.write_argument(&mut text, argument);
        text
    }

    fn write_name(&self, text: &mut String, home: ScopeId, name: Symbol, origin: Option<&Origin>) {
        match self.scopes[home].kind {
            ScopeKind::Class(class) => {
                self.write_type(text, self.classes[class].ty.plain());
                text.push_str("::");
            }
            ScopeKind::Namespace(outer) if outer != Symbol::default() && home != self.scopes.metal => {
                self.write_name(text, self.scopes[home].parent.unwrap_or(self.scopes.global), outer, None);
                text.push_str("::");
            }
            _ => {}
        }
        text.push_str(if name == Symbol::default() { "(unnamed)" } else { self.name(name) });
        if let Some(origin) = origin {
            text.push('<');
            write_list(text, Argument::flattened(&origin.arguments), |text, argument| {
                self.write_argument(text, argument);
            });
            text.push('>');
        }
    }

    fn write_argument(&self, text: &mut String, argument: &Argument) {
        match *argument {
            Argument::Type(ty) => self.write_type(text, ty),
            Argument::Template(TemplateName::Declared(id)) => text.push_str(self.name(self.templates[id].name)),
            Argument::Template(TemplateName::Builtin(template)) => text.push_str(template.name()),
            Argument::Pack(ref items) => write_list(text, items.iter(), |text, item| self.write_argument(text, item)),
            Argument::Value(_, Constant::Function(function)) => {
                text.push_str(self.name(self.program.functions[function].name));
            }
            Argument::Value(ty, Constant::Bits(bits))
                if let Type::Enum(id) = *self.ty(ty)
                    && let Some(&(name, _)) = self.enums[id].enumerators.iter().find(|&&(_, own)| own == bits) =>
            {
                if self.enums[id].is_scoped {
                    text.extend([self.name(self.enums[id].name), "::"]);
                }
                text.push_str(self.name(name));
            }
            Argument::Value(ty, Constant::Bits(bits)) => text.push_str(&match self.program.types.lanes(ty) {
                Some((Scalar::Bool, _)) => (bits != 0).to_string(),
                Some((scalar, _)) if scalar.is_float() => float_value(scalar, bits).to_string(),
                Some((scalar, _)) => scalar.integer(bits).to_string(),
                None => "nullptr".to_owned(),
            }),
            Argument::Value(..) => text.push_str("..."),
        }
    }

    fn write_type(&self, text: &mut String, Qualified { ty, qualifiers }: Qualified) {
        if text.len() > MOST_BYTES {
            return text.push_str("...");
        }
        let words = [
            qualifiers.space.map(crate::program::Space::name),
            (qualifiers.is_const && qualifiers.space != Some(crate::program::Space::Constant)).then_some("const"),
            qualifiers.is_volatile.then_some("volatile"),
        ];
        if let Type::Pointer(to) = *self.ty(ty) {
            self.write_type(text, to);
            text.push('*');
            return text.extend(words.into_iter().flatten().flat_map(|word| [" ", word]));
        }
        text.extend(words.into_iter().flatten().flat_map(|word| [word, " "]));
        // Writing to a string cannot fail.
        _ = match *self.ty(ty) {
            Type::Void | Type::Pointer(_) => write!(text, "void"),
            Type::Null => write!(text, "nullptr_t"),
            Type::Scalar(scalar) => write!(text, "{}", scalar.name()),
            Type::Atomic(scalar) => write!(text, "atomic_{}", scalar.name()),
            Type::Vector { scalar, length, is_packed } => {
                write!(text, "{}{}{length}", if is_packed { "packed_" } else { "" }, scalar.name())
            }
            Type::Matrix { scalar, columns, rows } => write!(text, "{}{columns}x{rows}", scalar.name()),
            Type::Enum(id) => return self.write_name(text, self.enums[id].home, self.enums[id].name, None),
            Type::Class(id) => {
                let info = &self.classes[id];
                return self.write_name(text, info.home, self.program.types.classes[id].name, info.origin.as_ref());
            }
            Type::Array { .. } => return self.write_array(text, ty),
            Type::Reference { to, is_rvalue } => {
                self.write_type(text, to);
                write!(text, "{}", if is_rvalue { "&&" } else { "&" })
            }
            Type::Function { result, ref parameters } => {
                self.write_type(text, result.plain());
                text.push('(');
                write_list(text, parameters.iter(), |text, parameter| self.write_type(text, parameter.plain()));
                write!(text, ")")
            }
        };
    }

    fn write_array(&self, text: &mut String, mut ty: TypeId) {
        let mut lengths = String::new();
        while let Type::Array { element, length } = *self.ty(ty) {
            lengths.push_str(&length.map_or_else(|| "[]".to_owned(), |length| format!("[{length}]")));
            ty = element;
        }
        self.write_type(text, ty.plain());
        text.push_str(&lengths);
    }
}

fn write_list<T>(text: &mut String, items: impl Iterator<Item = T>, write: impl Fn(&mut String, T)) {
    for (index, item) in items.enumerate() {
        if index > 0 {
            text.push_str(", ");
        }
        if text.len() > MOST_BYTES {
            return text.push_str("...");
        }
        write(text, item);
    }
}
