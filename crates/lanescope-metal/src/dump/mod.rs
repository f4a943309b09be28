//! The syntax tree as text: one node a line, after its source line, with its parts indented below it.
//!
//! Types and names are written within the line. A part of them that is more than a name or a number shows as `_`, and
//! follows as a node of its own.

mod code;
mod declarations;
mod types;

use std::fmt::Write;

use lanescope_source::preprocess::Symbol;
use rustc_hash::FxHashSet;

use crate::syntax::{
    Attribute, Capture, Class, Declaration, Declarator, Enum, Enumerator, Expr, MemberInitializer, Parameter,
    Statement, TemplateParameter,
};
use crate::text::{Span, Text};

/// Deeper nodes are indented no further, so that the text grows in step with the source.
const DEEPEST_INDENT: usize = 40;

/// The declarations of the built-in header are left out.
pub(crate) fn dump(text: &Text, declarations: &[Declaration<'_>]) -> String {
    let users = declarations.iter().filter(|declaration| text.is_users(declaration.span));
    let mut waiting: Vec<_> = users.rev().map(|declaration| (Node::Declaration(declaration), 0)).collect();
    let mut line = Line { text, words: String::new(), parts: Vec::new(), shared: FxHashSet::default() };
    let (mut output, mut file) = (String::new(), None);
    while let Some((node, depth)) = waiting.pop() {
        let span = line.node(node);
        let is_shown = !line.words.is_empty();
        if is_shown {
            let place = text.sources.position(text.location(span.first)).unwrap_or_default();
            if file.replace(place.file) != Some(place.file) {
                let _ = writeln!(output, "{}:", place.file);
            }
            let indent = 2 * DEEPEST_INDENT.min(depth);
            let _ = writeln!(output, "{:<5} {:indent$}{}", place.line, "", line.words.trim_end());
            line.words.clear();
        }
        waiting.extend(line.parts.drain(..).rev().map(|part| (part, depth + usize::from(is_shown))));
    }
    output
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Declaration(&'a Declaration<'a>),
    Declarator(&'a Declarator<'a>),
    Attribute(&'a Attribute<'a>),
    Parameter(&'a Parameter<'a>),
    TemplateParameter(&'a TemplateParameter<'a>),
    MemberInitializer(&'a MemberInitializer<'a>),
    Class(&'a Class<'a>),
    Enum(&'a Enum<'a>),
    Enumerator(&'a Enumerator<'a>),
    Capture(&'a Capture<'a>),
    Statement(&'a Statement<'a>),
    Expr(&'a Expr<'a>),
    /// Says which of the optional parts of a statement the next node is.
    Role(&'static str, Part<'a>),
}

#[derive(Clone, Copy)]
enum Part<'a> {
    Statement(&'a Statement<'a>),
    Expr(&'a Expr<'a>),
}

/// The line of one node. A node without words has no line, and its parts take its place.
struct Line<'a> {
    text: &'a Text,
    words: String,
    parts: Vec<Node<'a>>,
    /// The tokens of the long types and the attributes that have been shown. Several declarators may share one.
    shared: FxHashSet<(u32, u32)>,
}

impl<'a> Line<'a> {
    fn node(&mut self, node: Node<'a>) -> Span {
        match node {
            Node::Declaration(declaration) => self.declaration(declaration),
            Node::Declarator(declarator) => self.declarator(declarator),
            Node::Attribute(attribute) => self.attribute(attribute),
            Node::Parameter(parameter) => self.parameter(parameter),
            Node::TemplateParameter(parameter) => self.template_parameter(parameter),
            Node::MemberInitializer(member) => self.member_initializer(member),
            Node::Class(class) => self.class(class),
            Node::Enum(enumeration) => self.enumeration(enumeration),
            Node::Enumerator(enumerator) => self.enumerator(enumerator),
            Node::Capture(capture) => self.capture(capture),
            Node::Statement(statement) => self.statement(statement),
            Node::Expr(expr) => self.expr(expr),
            Node::Role(role, part) => {
                self.say(role).say(": ");
                match part {
                    Part::Statement(statement) => self.statement(statement),
                    Part::Expr(expr) => self.expr(expr),
                }
            }
        }
    }

    fn say(&mut self, words: &str) -> &mut Self {
        self.words.push_str(words);
        self
    }

    fn say_if(&mut self, condition: bool, words: &str) -> &mut Self {
        self.say(if condition { words } else { "" })
    }

    fn name(&mut self, name: Symbol) -> &mut Self {
        self.say(self.text.names.text(name))
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr<'a>>) -> &mut Self {
        self.parts.extend(exprs.into_iter().map(Node::Expr));
        self
    }

    fn add(&mut self, parts: impl IntoIterator<Item = Node<'a>>) -> &mut Self {
        self.parts.extend(parts);
        self
    }

    fn is_first_showing(&mut self, span: Span) -> bool {
        self.shared.insert((span.first, span.last))
    }
}
