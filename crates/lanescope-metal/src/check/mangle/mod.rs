//! Itanium names, with Apple's qualifiers for address spaces.
//!
//! Expressions are not mangled: a type of a template's signature that holds one is written as what it came to.

mod types;

use std::fmt::Write;

use lanescope_source::preprocess::Symbol;
use rustc_hash::FxHashMap;

use crate::check::declare::Receiver;
use crate::check::names::ScopeKind;
use crate::check::template::{Origin, Pattern, Shape, TemplateName};
use crate::check::{Checker, ScopeId};
use crate::fault::Result;
use crate::library::BuiltinTemplate;
use crate::program::{FunctionId, Type, TypeId};

#[rustfmt::skip]
const OPERATORS: [(&str, &str); 39] = [
    ("+", "pl"), ("-", "mi"), ("*", "ml"), ("/", "dv"), ("%", "rm"), ("&", "an"), ("|", "or"), ("^", "eo"), ("~", "co"),
    ("=", "aS"), ("+=", "pL"), ("-=", "mI"), ("*=", "mL"), ("/=", "dV"), ("%=", "rM"), ("&=", "aN"), ("|=", "oR"),
    ("^=", "eO"), ("<<", "ls"), (">>", "rs"), ("<<=", "lS"), (">>=", "rS"), ("==", "eq"), ("!=", "ne"), ("<", "lt"),
    (">", "gt"), ("<=", "le"), (">=", "ge"), ("!", "nt"), ("&&", "aa"), ("||", "oo"), ("++", "pp"), ("--", "mm"),
    (",", "cm"), ("->", "pt"), ("->*", "pm"), ("()", "cl"), ("[]", "ix"), ("", "cv"),
];
const UNARY_OPERATORS: [(&str, &str); 4] = [("+", "ps"), ("-", "ng"), ("*", "de"), ("&", "ad")];

/// A longer name is cut. Functions as arguments are never referred back to, so a name can double at each level.
const LONGEST_NAME: usize = 8192;

/// What a later mention refers back to.
#[derive(PartialEq, Eq, Hash)]
enum Mention {
    Namespace(ScopeId),
    Pattern(Pattern),
}

struct Mangler<'c, 'a> {
    checker: &'c Checker<'a>,
    text: String,
    mentions: FxHashMap<Mention, usize>,
}

impl Checker<'_> {
    pub(super) fn mangled_name(&mut self, function: FunctionId) -> Result<String> {
        if let Some(origin) = &self.functions[function].origin {
            self.patterns(&self.templates[origin.template].declared.clone())?;
        }
        let mut mangler = Mangler { checker: self, text: "_Z".to_owned(), mentions: FxHashMap::default() };
        mangler.function(function);
        mangler.text.truncate(mangler.text.floor_char_boundary(LONGEST_NAME));
        Ok(mangler.text)
    }
}

impl Mangler<'_, '_> {
    fn is_full(&self) -> bool {
        self.text.len() >= LONGEST_NAME
    }

    pub(super) fn function(&mut self, function: FunctionId) {
        let (checker, info) = (self.checker, &self.checker.functions[function]);
        let result = checker.program.functions[function].result;
        let known: Vec<Pattern> = info.parameters.iter().chain([&result]).map(|ty| ty.plain().into()).collect();
        let generic =
            info.origin.as_ref().and_then(|origin| checker.templates[origin.template].declared.known_patterns());
        let is_clear = |pattern: &Pattern| !pattern.contains(&|shape| matches!(shape, Shape::Opaque(_)));
        let signature = match generic {
            Some(generic) if generic.iter().all(is_clear) => generic.to_vec(),
            Some(generic) if generic.len() == known.len() => generic
                .iter()
                .zip(known)
                .map(|(generic, known)| if is_clear(generic) { generic.clone() } else { known })
                .collect(),
            _ => known,
        };
        let Some((result, parameters)) = signature.split_last() else { return };
        let is_nested = info.home != checker.scopes.global;
        if is_nested {
            self.text.push('N');
        }
        if let Receiver::Method(_, qualifiers) = info.receiver {
            self.qualifiers(qualifiers);
        }
        self.prefix(info.home);
        self.function_name(function, result);
        if let Some(origin) = &info.origin {
            self.remember(template_mention(TemplateName::Declared(origin.template)));
            self.arguments_of(origin);
        }
        if is_nested {
            self.text.push('E');
        }
        if info.origin.is_some() && !info.is_conversion() && !matches!(info.receiver, Receiver::Constructor(..)) {
            self.pattern(result);
        }
        self.parameters(parameters);
    }

    fn function_name(&mut self, function: FunctionId, result: &Pattern) {
        let (info, name) = (&self.checker.functions[function], self.checker.program.functions[function].name);
        let is_unary = info.parameters.len() + usize::from(info.receiver != Receiver::None) == 1;
        let operators = UNARY_OPERATORS.iter().filter(|_| is_unary).chain(&OPERATORS);
        let symbol = self.checker.name(name).strip_prefix("operator");
        match operators.into_iter().find(|(own, _)| Some(*own) == symbol) {
            _ if matches!(info.receiver, Receiver::Constructor(..)) => self.text.push_str("C1"),
            Some((_, code)) => self.text.push_str(code),
            None if info.specifiers.is_static && !self.checker.is_class_scope(info.home) => {
                self.text.push('L');
                self.source_name(name);
            }
            None => self.source_name(name),
        }
        if info.is_conversion() {
            self.pattern(result);
        }
    }

    pub(super) fn parameters(&mut self, parameters: &[Pattern]) {
        if parameters.is_empty() {
            self.text.push('v');
        }
        for parameter in parameters {
            self.pattern(parameter);
        }
    }

    fn source_name(&mut self, name: Symbol) {
        match self.checker.name(name) {
            "" => self.text.push_str("Ut_"),
            name => self.word(name),
        }
    }

    pub(super) fn word(&mut self, word: &str) {
        _ = write!(self.text, "{}{word}", word.len());
    }

    /// Writes the reference if there is one.
    fn recall(&mut self, mention: &Mention) -> bool {
        let Some(&index) = self.mentions.get(mention) else { return false };
        let digits = std::iter::successors(index.checked_sub(1), |&rest| (rest >= 36).then_some(rest / 36));
        let digits: Vec<_> = digits.filter_map(|rest| char::from_digit((rest % 36) as u32, 36)).collect();
        self.text.push('S');
        self.text.extend(digits.iter().rev().map(char::to_ascii_uppercase));
        self.text.push('_');
        true
    }

    fn remember(&mut self, mention: Mention) {
        let next = self.mentions.len();
        self.mentions.entry(mention).or_insert(next);
    }

    pub(super) fn once(&mut self, mention: Mention, write: impl FnOnce(&mut Self)) {
        if !self.recall(&mention) {
            write(self);
            self.remember(mention);
        }
    }

    /// The namespaces and classes around a name. A class in a function is named as if it stood beside the function.
    fn prefix(&mut self, scope: ScopeId) {
        let (checker, Some(parent)) = (self.checker, self.checker.scopes[scope].parent) else { return };
        match checker.scopes[scope].kind {
            ScopeKind::Namespace(name) => self.once(Mention::Namespace(scope), |this| {
                this.prefix(parent);
                this.word(if name == Symbol::default() { "_GLOBAL__N_1" } else { checker.name(name) });
            }),
            ScopeKind::Class(class) => {
                let ty = checker.classes[class].ty;
                self.once(Mention::Pattern(ty.plain().into()), |this| this.class_name(ty));
            }
            _ => self.prefix(checker.scopes.namespace_around(scope)),
        }
    }

    pub(super) fn class_name(&mut self, ty: TypeId) {
        let checker = self.checker;
        let (home, name) = match *checker.ty(ty) {
            Type::Class(class) if let Some(origin) = &checker.classes[class].origin => {
                self.template_name(TemplateName::Declared(origin.template));
                return self.arguments_of(origin);
            }
            Type::Class(class) => (checker.classes[class].home, checker.program.types.classes[class].name),
            Type::Enum(id) => (checker.enums[id].home, checker.enums[id].name),
            _ => return,
        };
        self.prefix(home);
        self.source_name(name);
    }

    pub(super) fn template_name(&mut self, template: TemplateName) {
        self.once(template_mention(template), |this| {
            this.prefix(this.home_of(template));
            match template {
                TemplateName::Declared(id) => this.source_name(this.checker.templates[id].name),
                TemplateName::Builtin(BuiltinTemplate::Atomic) => this.word("_atomic"),
                TemplateName::Builtin(builtin) => this.word(builtin.name()),
            }
        });
    }

    pub(super) fn home_of(&self, template: TemplateName) -> ScopeId {
        if let TemplateName::Declared(id) = template {
            self.checker.templates[id].home
        } else {
            self.checker.scopes.metal
        }
    }

    pub(super) fn nested(&mut self, home: ScopeId, write: impl FnOnce(&mut Self)) {
        let is_nested = self.checker.is_class_scope(home)
            || self.checker.scopes.namespace_around(home) != self.checker.scopes.global;
        self.text.push_str(if is_nested { "N" } else { "" });
        write(self);
        self.text.push_str(if is_nested { "E" } else { "" });
    }

    fn arguments_of(&mut self, origin: &Origin) {
        self.list('I', &origin.arguments.iter().map(Pattern::from).collect::<Vec<_>>());
    }

    pub(super) fn list(&mut self, opening: char, patterns: &[Pattern]) {
        self.text.push(opening);
        for pattern in patterns {
            self.pattern(pattern);
        }
        self.text.push('E');
    }
}

fn template_mention(template: TemplateName) -> Mention {
    Mention::Pattern(Shape::Template(template).into())
}
