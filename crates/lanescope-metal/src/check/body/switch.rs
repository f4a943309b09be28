//! `switch`.

use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::check::expr::Operand;
use crate::fault::{Fault, Result};
use crate::program::{Case, Scalar, Statement, Type, TypeId};
use crate::syntax::{self, Declaration, DeclarationKind, Declarator, Definition, Expr, StatementKind};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn switch(
        &mut self,
        operand: &Operand<'a>,
        body: &'a syntax::Statement<'a>,
        code: &mut Vec<Statement>,
    ) -> Result<()> {
        let value = self.arithmetic_value(operand, Some(TypeId::of(Scalar::Int)))?;
        let ty = self.type_of(value);
        let scalar = self.program.types.integral(ty).map(Scalar::promoted).ok_or_else(|| {
            Fault::wrong(operand.span, format!("`switch` takes an integer or an enum, not {}", self.describe(operand)))
        })?;
        let list = if let StatementKind::Block(list) = body.kind { list } else { std::slice::from_ref(body) };
        let outer = std::mem::replace(&mut self.frame.is_in_switch, true);
        let cases = self.in_block(|this| this.cases(list, ty, scalar));
        self.frame.is_in_switch = outer;
        let mut cases = cases?;
        // A variable is in scope under every later label, so its life starts before them all.
        for case in &mut cases {
            code.extend(case.body.extract_if(.., |statement| matches!(statement, Statement::Declare(_))));
        }
        cases.remove(0);
        code.push(Statement::Switch { value: self.retyped(value, TypeId::of(scalar)), cases });
        Ok(())
    }

    /// The first holds what stands before any label.
    fn cases(&mut self, list: &'a [syntax::Statement<'a>], ty: TypeId, scalar: Scalar) -> Result<Vec<Case>> {
        let (mut cases, mut current, mut seen) = (Vec::new(), Case::default(), FxHashMap::default());
        let mut initialized = None;
        for statement in list {
            let StatementKind::Case(label) = statement.kind else {
                initialized = initialized.or_else(|| initialized_variable(statement));
                self.statements(std::slice::from_ref(statement), &mut current.body)?;
                continue;
            };
            if let Some(variable) = initialized {
                return Err(Fault::wrong(statement.span, "this label jumps past a variable's initializer")
                    .with_place(variable, "declared here")
                    .with_note("put braces around the statements of a case"));
            }
            if cases.is_empty() || !current.body.is_empty() {
                cases.push(std::mem::take(&mut current));
            }
            let bits = label.map(|label| self.label(label, ty).map(|number| scalar.wrap(number))).transpose()?;
            if let Some(earlier) = seen.insert(bits, statement.span) {
                return Err(
                    Fault::wrong(statement.span, "the `switch` has this label already").with_place(earlier, "here")
                );
            }
            current.values.extend(bits);
            current.is_default |= bits.is_none();
        }
        cases.push(current);
        Ok(cases)
    }

    fn label(&mut self, label: &'a Expr<'a>, ty: TypeId) -> Result<i128> {
        let operand = self.expr(label)?;
        let is_scoped = |ty| matches!(*self.ty(ty), Type::Enum(id) if self.enums[id].is_scoped);
        let value = if is_scoped(ty) || self.operand_type(&operand).is_some_and(|own| is_scoped(own.ty)) {
            self.implicitly(&operand, ty)?
        } else {
            self.arithmetic_value(&operand, Some(ty))?
        };
        self.constant_number(value)
    }
}

fn initialized_variable(statement: &syntax::Statement<'_>) -> Option<Span> {
    let StatementKind::Declaration(&Declaration { kind: DeclarationKind::Declarators(declarators), .. }) =
        statement.kind
    else {
        return None;
    };
    let has_value = |declarator: &&Declarator<'_>| {
        matches!(declarator.definition, Definition::Value(_)) && !declarator.specifiers.is_static
    };
    declarators.iter().find(has_value).map(|declarator| declarator.name.span)
}
