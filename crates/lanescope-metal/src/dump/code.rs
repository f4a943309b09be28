//! The lines of statements and expressions.

use super::{Line, Node, Part};
use crate::evaluate::float_value;
use crate::program::{BinaryOp, Scalar};
use crate::syntax::{
    Capture, CaptureMode, Condition, Declaration, DeclarationKind, Expr, ExprKind, Infix, Statement, StatementKind,
};
use crate::text::Span;

/// These are in the order of the variants of `CastKind` and `Trait`.
const CASTS: [&str; 5] = ["cast", "static_cast", "reinterpret_cast", "const_cast", "as_type"];
const TRAITS: [&str; 6] =
    ["__is_class", "__is_union", "__is_enum", "__is_base_of", "__is_convertible", "__is_constructible"];

impl<'a> Line<'a> {
    pub(super) fn statement(&mut self, statement: &'a Statement<'a>) -> Span {
        let role = |role, part: Option<&'a Statement<'a>>| part.map(|part| Node::Role(role, Part::Statement(part)));
        let test = |condition| match condition {
            Condition::Expr(value) => Node::Expr(value),
            Condition::Variable(variable) => Node::Declarator(variable),
        };
        match statement.kind {
            StatementKind::Empty => self.say("nothing"),
            StatementKind::Block(statements) => self.say("block").add(statements.iter().map(Node::Statement)),
            StatementKind::Expr(value) => return self.expr(value),
            StatementKind::Declaration(Declaration { kind: DeclarationKind::Declarators([only]), .. }) => {
                return self.declarator(only);
            }
            StatementKind::Declaration(declaration) => return self.declaration(declaration),
            StatementKind::If { is_constexpr, init, condition, then, otherwise } => {
                self.say("if").say_if(is_constexpr, " constexpr").add(role("init", init));
                self.add([test(condition), Node::Statement(then)]).add(role("else", otherwise))
            }
            StatementKind::For { init, condition, step, body } => {
                self.say("for").add(role("init", init)).add(condition.map(test));
                self.add(step.map(|step| Node::Role("step", Part::Expr(step)))).add([Node::Statement(body)])
            }
            StatementKind::DoWhile { body, condition } => {
                self.say("do").add([Node::Statement(body)]).exprs([condition])
            }
            StatementKind::ForEach { variable, range, body } => {
                self.say("for each").add([Node::Declarator(variable), Node::Expr(range), Node::Statement(body)])
            }
            StatementKind::Switch { init, value, body } => {
                self.say("switch").add(role("init", init)).add([test(value), Node::Statement(body)])
            }
            StatementKind::Case(value) => self.say(if value.is_some() { "case" } else { "default" }).exprs(value),
            StatementKind::Break => self.say("break"),
            StatementKind::Continue => self.say("continue"),
            StatementKind::Return(value) => self.say("return").exprs(value),
            StatementKind::Unsupported(feature) => self.say("unsupported: ").say(feature),
        };
        statement.span
    }

    pub(super) fn expr(&mut self, expr: &'a Expr<'a>) -> Span {
        match expr.kind {
            ExprKind::Literal(scalar, bits) => self.say(scalar.name()).say(" ").number(scalar, bits),
            ExprKind::String(text) => self.say(&format!("{:?}", String::from_utf8_lossy(text))),
            ExprKind::Null => self.say("nullptr"),
            ExprKind::This => self.say("this"),
            ExprKind::Name(path) => self.path(path),
            ExprKind::Parenthesized(inner) => self.say("parentheses").exprs([inner]),
            ExprKind::Prefix(op, operand) => self.say("prefix ").say(op.text()).exprs([operand]),
            ExprKind::Postfix(op, operand) => {
                self.say(if op == BinaryOp::Add { "postfix ++" } else { "postfix --" }).exprs([operand])
            }
            ExprKind::Infix { op, left, right, .. } => self.infix(op).exprs([left, right]),
            ExprKind::Conditional { condition, then, otherwise } => self.say("?:").exprs([condition, then, otherwise]),
            ExprKind::Call { callee, arguments } => self.say("call").exprs([callee]).exprs(arguments),
            ExprKind::Index { base, index } => self.say("index").exprs([base, index]),
            ExprKind::Member { object, is_arrow, scope, member } => {
                self.exprs([object]).say(if is_arrow { "->" } else { "." });
                if let Some(scope) = scope {
                    self.path(scope).say("::");
                }
                self.segment(member)
            }
            ExprKind::Cast { kind, ty, value } => self.say(CASTS[kind as usize]).say(" to ").ty(ty).exprs([value]),
            ExprKind::Construct { ty, initializer } => self.say("construct ").ty(ty).initializer(initializer),
            ExprKind::List(items) => self.say("list").exprs(items),
            ExprKind::Designated { name, value } => match value.kind {
                ExprKind::List([first, last, value]) if name.index() == 0 => {
                    self.say("designate elements").exprs([first]).exprs((first.span != last.span).then_some(last));
                    self.exprs([value])
                }
                _ => self.say("designate ").name(name).exprs([value]),
            },
            ExprKind::Expansion(pattern) => self.say("expand").exprs([pattern]),
            ExprKind::Fold { op, left, right } => {
                self.say("fold ").say_if(left.is_none(), "... ").infix(op).say_if(left.is_some(), " ...");
                self.exprs(left).exprs(right)
            }
            ExprKind::SizeOfValue(operand) => self.say("sizeof").exprs([operand]),
            ExprKind::SizeOfType(ty) => self.say("sizeof ").ty(ty),
            ExprKind::SizeOfPack(name) => self.say("sizeof... ").name(name),
            ExprKind::AlignOf(ty) => self.say("alignof ").ty(ty),
            ExprKind::Trait(question, types) => {
                self.say(TRAITS[question as usize]);
                for (index, ty) in types.iter().enumerate() {
                    self.say(if index == 0 { " " } else { ", " }).ty(ty);
                }
                self
            }
            ExprKind::Lambda(lambda) => {
                self.say(match lambda.default {
                    None => "lambda: ",
                    Some(CaptureMode::Copy) => "lambda [=]: ",
                    Some(CaptureMode::Reference) => "lambda [&]: ",
                });
                self.add(lambda.captures.iter().map(Node::Capture)).signature(lambda.signature);
                self.add([Node::Statement(lambda.body)])
            }
            ExprKind::Unsupported(feature) => self.say("unsupported: ").say(feature),
        };
        expr.span
    }

    pub(super) fn capture(&mut self, capture: &'a Capture<'a>) -> Span {
        self.say("capture ").say_if(capture.mode == CaptureMode::Reference, "&").say_if(capture.name.is_none(), "this");
        self.name(capture.name.unwrap_or_default()).exprs(capture.value);
        capture.span
    }

    pub(super) fn number(&mut self, scalar: Scalar, bits: u64) -> &mut Self {
        match scalar {
            Scalar::Bool => self.say(if bits == 0 { "false" } else { "true" }),
            _ if scalar.is_float() => self.say(&format!("{:?}", float_value(scalar, bits) as f32)),
            _ => self.say(&scalar.integer(bits).to_string()),
        }
    }

    fn infix(&mut self, op: Infix) -> &mut Self {
        match op {
            Infix::Binary(op) => self.say(op.text()),
            Infix::Assign(op) => self.say(op.map_or("", BinaryOp::text)).say("="),
            Infix::AndAlso => self.say("&&"),
            Infix::OrElse => self.say("||"),
            Infix::Comma => self.say(","),
        }
    }
}
