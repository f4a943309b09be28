//! The lines of declarations and their parts.

use super::{Line, Node};
use crate::syntax::{
    Access, Attribute, Class, ClassKey, Declaration, DeclarationKind, Declarator, Definition, Enum, Enumerator,
    Initializer, MemberInitializer, Parameter, Role, TemplateParameter, TemplateParameterKind, TypeKind,
};
use crate::text::Span;

impl<'a> Line<'a> {
    pub(super) fn declaration(&mut self, declaration: &'a Declaration<'a>) -> Span {
        match declaration.kind {
            DeclarationKind::Declarators(all) => self.add(all.iter().map(Node::Declarator)),
            DeclarationKind::Type(ty) => match ty.kind {
                TypeKind::Class(class) => self.add([Node::Class(class)]),
                TypeKind::Enum(enumeration) => self.add([Node::Enum(enumeration)]),
                _ => self.ty(ty),
            },
            DeclarationKind::Template { parameters, inner } => {
                self.say("template").add(parameters.iter().map(Node::TemplateParameter)).add([Node::Declaration(inner)])
            }
            DeclarationKind::Instantiation(inner) => self.say("instantiation").add([Node::Declaration(inner)]),
            DeclarationKind::Namespace { name, is_inline, members } => {
                self.say_if(is_inline, "inline ").say("namespace").say_if(name.is_some(), " ");
                self.name(name.unwrap_or_default()).add(members.iter().map(Node::Declaration))
            }
            DeclarationKind::NamespaceAlias { name, target } => {
                self.say("namespace ").name(name).say(" = ").path(target)
            }
            DeclarationKind::UsingNamespace(path) => self.say("using namespace ").path(path),
            DeclarationKind::Using(path) => self.say("using ").path(path),
            DeclarationKind::StaticAssert { condition, message } => {
                let message =
                    message.map(|message| format!(" {:?}", String::from_utf8_lossy(message))).unwrap_or_default();
                self.say("static_assert").say(&message).exprs([condition])
            }
            DeclarationKind::Access(Access::Public) => self.say("public"),
            DeclarationKind::Access(Access::Protected) => self.say("protected"),
            DeclarationKind::Access(Access::Private) => self.say("private"),
            DeclarationKind::FriendType => self.say("friend type"),
            DeclarationKind::Bindings { ty, names, value } => {
                self.say("bindings");
                for &(name, _) in names {
                    self.say(" ").name(name);
                }
                self.say(": ").ty(ty).exprs([value])
            }
        };
        declaration.span
    }

    pub(super) fn declarator(&mut self, declarator: &'a Declarator<'a>) -> Span {
        let all = declarator.specifiers;
        #[rustfmt::skip]
        let specifiers = [
            (all.is_friend, "friend "), (all.is_static, "static "), (all.is_extern, "extern "),
            (all.is_inline, "inline "), (all.is_constexpr, "constexpr "), (all.is_explicit, "explicit "),
            (all.is_mutable, "mutable "), (all.is_virtual, "virtual "),
        ];
        for (is_there, keyword) in specifiers {
            self.say_if(is_there, keyword);
        }
        self.say(match declarator.role {
            Role::Plain if all.is_typedef => "typedef ",
            Role::Plain => "declare ",
            Role::Constructor => "constructor ",
            Role::Destructor => "destructor ",
            Role::BitField => "bit-field ",
        });
        self.attributes(declarator.attributes).path(declarator.name).say(": ").ty(declarator.ty);
        match declarator.definition {
            Definition::None => self,
            Definition::Value(initializer) => self.initializer(initializer),
            Definition::Body { members, block } => {
                self.add(members.iter().map(Node::MemberInitializer)).add([Node::Statement(block)])
            }
            Definition::Default => self.say(" = default"),
            Definition::Deleted => self.say(" = delete"),
        };
        declarator.name.span
    }

    pub(super) fn initializer(&mut self, initializer: Initializer<'a>) -> &mut Self {
        match initializer {
            Initializer::Equals(value) => self.say(" =").exprs([value]),
            Initializer::Parentheses(values) => self.say(" ()").exprs(values),
            Initializer::Braces(values) => self.say(" {}").exprs(values),
        }
    }

    pub(super) fn member_initializer(&mut self, member: &'a MemberInitializer<'a>) -> Span {
        self.say("initialize ").path(member.name).initializer(member.initializer);
        member.name.span
    }

    fn attributes(&mut self, attributes: &'a [Attribute<'a>]) -> &mut Self {
        for attribute in attributes {
            if self.is_first_showing(attribute.span) {
                self.add([Node::Attribute(attribute)]);
            }
        }
        self
    }

    pub(super) fn attribute(&mut self, attribute: &'a Attribute<'a>) -> Span {
        self.say("attribute ").name(attribute.name).exprs(attribute.arguments);
        attribute.span
    }

    pub(super) fn parameter(&mut self, parameter: &'a Parameter<'a>) -> Span {
        self.say("parameter").say_if(parameter.is_pack, " pack").say_if(parameter.name.is_some(), " ");
        self.name(parameter.name.unwrap_or_default()).attributes(parameter.attributes).say(": ").ty(parameter.ty);
        self.say_if(parameter.default.is_some(), " =").exprs(parameter.default);
        parameter.span
    }

    pub(super) fn template_parameter(&mut self, parameter: &'a TemplateParameter<'a>) -> Span {
        self.say("parameter").say_if(parameter.is_pack, " pack").say_if(parameter.name.is_some(), " ");
        self.name(parameter.name.unwrap_or_default()).say(": ");
        match parameter.kind {
            TemplateParameterKind::Type => self.say("typename"),
            TemplateParameterKind::Value(ty) => self.ty(ty),
            TemplateParameterKind::Template => self.say("template"),
        };
        if let Some(default) = parameter.default {
            self.say(" = ").argument(default);
        }
        parameter.span
    }

    pub(super) fn class(&mut self, class: &'a Class<'a>) -> Span {
        self.attributes(class.attributes).say(match class.key {
            ClassKey::Struct => "struct",
            ClassKey::Class => "class",
            ClassKey::Union => "union",
        });
        if let Some(name) = class.name {
            self.say(" ").path(name);
        }
        for (index, base) in class.bases.iter().enumerate() {
            self.say(if index == 0 { ": " } else { ", " }).say_if(base.is_virtual, "virtual ");
            self.ty(base.ty).say_if(base.is_expansion, "...");
        }
        self.say_if(class.members.is_some(), " {}").add(class.members.into_iter().flatten().map(Node::Declaration));
        class.span
    }

    pub(super) fn enumeration(&mut self, enumeration: &'a Enum<'a>) -> Span {
        self.say("enum").say_if(enumeration.is_scoped, " class");
        if let Some(name) = enumeration.name {
            self.say(" ").path(name);
        }
        if let Some(ty) = enumeration.underlying {
            self.say(": ").ty(ty);
        }
        let enumerators = enumeration.enumerators;
        self.say_if(enumerators.is_some(), " {}").add(enumerators.into_iter().flatten().map(Node::Enumerator));
        enumeration.span
    }

    pub(super) fn enumerator(&mut self, enumerator: &'a Enumerator<'a>) -> Span {
        self.say("enumerator ").name(enumerator.name).exprs(enumerator.value);
        enumerator.span
    }
}
