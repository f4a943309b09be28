//! Gives the syntax tree its meaning.
//!
//! Nothing here has a dependent type. A template is kept as syntax, and is checked anew for each list of arguments in a
//! scope that binds its parameters. Only deduction and mangling see a signature with holes in it, as a pattern.
//!
//! Declarations are entered in order. Bodies, classes and initializers wait until they are needed, and still see only
//! what was declared before them, because every name records its first token.

mod body;
mod constants;
mod convert;
mod declare;
mod expr;
mod kernels;
mod mangle;
mod names;
mod overload;
mod reach;
mod report;
mod spell;
mod template;

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use lanescope_source::Diagnostic;
use lanescope_source::preprocess::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use self::body::Frame;
use self::declare::{ClassInfo, EnumInfo, FunctionInfo, VariableInfo};
use self::kernels::DeclaredKernel;
use self::names::{Entity, Scopes};
use self::report::Report;
use self::template::{Argument, Template};
use crate::Kernels;
use crate::fault::{Fault, Result};
use crate::library::HeaderTypes;
use crate::limits;
use crate::program::{ClassId, EnumId, FunctionId, Program, Type, TypeId};
use crate::syntax::{Attribute, Declaration};
use crate::text::{Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ScopeId(u32);
entity_impl!(ScopeId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct TemplateId(u32);
entity_impl!(TemplateId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct VariableId(u32);
entity_impl!(VariableId);

/// The program is whole unless a diagnostic is an error. `file` is for messages about no particular line.
pub(crate) fn check(
    text: &mut Text,
    declarations: &[Declaration<'_>],
    wanted: &Kernels,
    file: &str,
) -> (Program, Vec<Diagnostic>) {
    let scopes = Scopes::new(&mut text.names);
    let mut checker = Checker::new(text, scopes, !matches!(wanted, Kernels::Named(_)));
    let outcome = checker.declare_all(declarations).and_then(|()| checker.check_kernels(wanted, file));
    if let Err(fault) = outcome {
        checker.report.add(&fault);
    }
    (checker.program, checker.report.into_diagnostics(text))
}

struct Checker<'a> {
    text: &'a Text,
    program: Program,
    scopes: Scopes,
    /// Where the syntax in hand was written.
    scope: ScopeId,
    frame: Frame,
    classes: PrimaryMap<ClassId, ClassInfo<'a>>,
    enums: PrimaryMap<EnumId, EnumInfo>,
    functions: PrimaryMap<FunctionId, FunctionInfo<'a>>,
    variables: PrimaryMap<VariableId, VariableInfo<'a>>,
    templates: PrimaryMap<TemplateId, Template<'a>>,
    instances: FxHashMap<(TemplateId, Rc<[Argument]>), Entity>,
    /// The type that a class or enum definition made, by its first token, since several declarators may share it.
    defined_types: FxHashMap<(ScopeId, u32), TypeId>,
    kernels: Vec<DeclaredKernel<'a>>,
    function_constants: FxHashMap<u16, Span>,
    /// Whether what no kernel reaches is checked too.
    checks_all: bool,
    unreached: Vec<FunctionId>,
    open_namespaces: FxHashSet<ScopeId>,
    header_types: Option<HeaderTypes>,
    budget: Budget,
    report: Report,
}

/// What one declaration or kernel has used up.
struct Budget {
    depth: u32,
    instances: u32,
    fuel: u64,
    steps_left: usize,
    last_expr: usize,
    stack_start: usize,
}

/// How far something has come that is worked out when it is first needed.
#[derive(Clone)]
enum Progress {
    Waiting,
    Running,
    Done,
    Failed(Fault),
}

impl<'a> Checker<'a> {
    fn new(text: &'a Text, scopes: Scopes, checks_all: bool) -> Self {
        Self {
            text,
            program: Program::default(),
            scope: scopes.global,
            scopes,
            frame: Frame::default(),
            classes: PrimaryMap::new(),
            enums: PrimaryMap::new(),
            functions: PrimaryMap::new(),
            variables: PrimaryMap::new(),
            templates: PrimaryMap::new(),
            instances: FxHashMap::default(),
            defined_types: FxHashMap::default(),
            kernels: Vec::new(),
            function_constants: FxHashMap::default(),
            checks_all,
            unreached: Vec::new(),
            open_namespaces: FxHashSet::default(),
            header_types: None,
            budget: Budget {
                depth: 0,
                instances: 0,
                fuel: 0,
                steps_left: 0,
                last_expr: 0,
                stack_start: stack_position(),
            },
            report: Report::default(),
        }
    }

    fn renew_budget(&mut self) {
        self.budget.instances = 0;
        self.budget.steps_left = limits::CHECKING_STEPS + 16 * self.text.tokens.len();
        self.budget.fuel = limits::EVALUATION_STEPS + 8 * self.text.tokens.len() as u64;
        self.budget.last_expr = self.program.exprs.len() + limits::OPERATIONS + 16 * self.text.tokens.len();
    }

    fn check_budget(&mut self, span: Span) -> Result<()> {
        self.budget.steps_left = self.budget.steps_left.checked_sub(1).ok_or_else(|| {
            Fault::limit(span, format!("checking this takes more than {} steps", limits::CHECKING_STEPS))
        })?;
        if self.program.exprs.len() > self.budget.last_expr {
            return Err(Fault::limit(span, format!("this expands to more than {} operations", limits::OPERATIONS)));
        }
        if stack_position().abs_diff(self.budget.stack_start) > limits::CHECKING_STACK_BYTES {
            let mebibytes = limits::CHECKING_STACK_BYTES >> 20;
            let message = format!("expressions and instantiations are nested too deeply for {mebibytes} MiB of stack");
            return Err(Fault::limit(span, message));
        }
        Ok(())
    }

    /// Counts each element of a long string or list as an operation, since it takes as much room.
    fn count_elements(&mut self, elements: usize) {
        self.budget.last_expr = self.budget.last_expr.saturating_sub(elements);
    }

    fn within<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Turns to syntax that is no part of the function in hand, because `span` needs it.
    fn elsewhere<T>(&mut self, scope: ScopeId, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.budget.depth >= limits::INSTANTIATION_DEPTH {
            return Err(too_deep(span));
        }
        self.check_budget(span)?;
        let inner = Frame::on_behalf_of(&self.frame);
        let outer = std::mem::replace(&mut self.frame, inner);
        self.budget.depth += 1;
        let result = self.within(scope, work);
        self.budget.depth -= 1;
        self.frame = outer;
        result
    }

    fn name(&self, name: Symbol) -> &'a str {
        self.text.names.text(name)
    }

    fn ty(&self, id: TypeId) -> &Type {
        &self.program.types[id]
    }

    fn class_of(&self, ty: TypeId) -> Option<ClassId> {
        if let Type::Class(class) = *self.ty(ty) { Some(class) } else { None }
    }

    fn attribute(&self, attributes: &'a [Attribute<'a>], name: &str) -> Option<&'a Attribute<'a>> {
        attributes.iter().find(|attribute| self.name(attribute.name) == name)
    }
}

fn too_deep(span: Span) -> Fault {
    Fault::limit(span, format!("instantiations are nested more than {} deep", limits::INSTANTIATION_DEPTH))
        .with_note("a template that uses itself needs a specialization or an `if constexpr` at which it ends")
}

fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}
