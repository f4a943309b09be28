//! Kernels: which ones the source has, and which are wanted.

mod inputs;
mod resources;

use lanescope_source::Diagnostic;
use rustc_hash::FxHashMap;

use super::names::ScopeKind;
use super::reach::{Purpose, Reached};
use super::report::survive;
use super::{Checker, ScopeId};
use crate::Kernels;
use crate::fault::{Fault, FaultKind, Result};
use crate::program::{FunctionId, Kernel};
use crate::syntax::{Declarator, Expr, ExprKind};

/// The names that a message lists.
const MOST_LISTED: usize = 12;

#[derive(Clone)]
pub(super) struct DeclaredKernel<'a> {
    name: String,
    stage: Stage,
    declarator: &'a Declarator<'a>,
    scope: ScopeId,
    /// An explicit instantiation is not looked into until it is wanted.
    function: Option<Result<FunctionId>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Kernel,
    /// With the plural that refuses it.
    Other(&'static str),
}

impl<'a> Checker<'a> {
    pub(super) fn stage(&self, declarator: &Declarator<'_>) -> Option<Stage> {
        declarator.attributes.iter().find_map(|attribute| match self.name(attribute.name) {
            "kernel" => Some(Stage::Kernel),
            "vertex" => Some(Stage::Other("vertex functions")),
            "fragment" => Some(Stage::Other("fragment functions")),
            "mesh" | "object" => Some(Stage::Other("mesh and object functions")),
            "intersection" => Some(Stage::Other("ray tracing and its intersection functions")),
            _ => None,
        })
    }

    pub(super) fn add_kernel(
        &mut self,
        declarator: &'a Declarator<'a>,
        function: Option<Result<FunctionId>>,
    ) -> Result<()> {
        let (stage, span) = (self.stage(declarator).unwrap_or(Stage::Kernel), declarator.name.span);
        if self.is_class_scope(self.home()) {
            return Err(Fault::wrong(span, "a kernel cannot be a member of a class"));
        }
        let name = match self.attribute(declarator.attributes, "host_name").map(|attribute| attribute.arguments) {
            Some([Expr { kind: ExprKind::String(name), .. }]) if !name.is_empty() && !name.contains(&0) => {
                String::from_utf8_lossy(name).into_owned()
            }
            Some(_) => return Err(Fault::wrong(span, "`host_name` takes a string that is not empty")),
            None => {
                let namespace = |scope| {
                    if let ScopeKind::Namespace(name) = self.scopes[scope].kind { Some(self.name(name)) } else { None }
                };
                let mut parts: Vec<_> =
                    self.scopes.outwards(self.scope).filter_map(namespace).filter(|name| !name.is_empty()).collect();
                parts.reverse();
                parts.extend(declarator.name.segments.iter().map(|segment| self.name(segment.name)));
                parts.join("::")
            }
        };
        self.kernels.push(DeclaredKernel { name, stage, declarator, scope: self.scope, function });
        Ok(())
    }

    /// `template void f<int>(int);`
    pub(super) fn add_instantiation(&mut self, declarator: &'a Declarator<'a>) -> Result<()> {
        if self.stage(declarator).is_some() || self.attribute(declarator.attributes, "host_name").is_some() {
            return self.add_kernel(declarator, None);
        }
        match self.specialized_function(declarator)? {
            Some(function) if self.functions[function].is_kernel => self.add_kernel(declarator, Some(Ok(function))),
            function => {
                self.unreached.extend(function);
                Ok(())
            }
        }
    }

    pub(super) fn check_kernels(&mut self, wanted: &Kernels, file: &str) -> Result<()> {
        let chosen = self.chosen_kernels(wanted).unwrap_or_else(|refusal| {
            self.report.placeless.push(refusal.in_file(file));
            Vec::new()
        });
        let (mut reached, mut names) = (Reached::default(), FxHashMap::default());
        for kernel in &chosen {
            self.renew_budget();
            let span = kernel.declarator.name.span;
            if let Some(earlier) = names.insert(&kernel.name, span) {
                let fault = Fault::wrong(span, format!("there is a kernel `{}` already", kernel.name))
                    .with_place(earlier, "here");
                self.error(fault.with_note("`[[host_name(\"...\")]]` gives a kernel another name"));
                continue;
            }
            match survive(self.check_kernel(kernel, &mut reached))? {
                Err(fault) if fault.kind == FaultKind::Unsupported => self.lack(fault),
                Err(fault) => self.error(fault),
                Ok(()) => {}
            }
            if self.report.is_full() {
                return Ok(());
            }
        }
        let mut reached = Reached::default();
        while let Some(function) = self.unreached.pop().filter(|_| self.checks_all) {
            self.renew_budget();
            self.reach(function, self.program.functions[function].span, Purpose::Check, &mut reached)?;
        }
        Ok(())
    }

    /// Reports what a wanted kernel needs and we lack.
    pub(super) fn lack(&mut self, fault: Fault) {
        let has_others = self.checks_all && self.kernels.len() > 1;
        self.error(if has_others {
            fault.with_note("`--entry` compiles one kernel, and only what it needs")
        } else {
            fault
        });
    }

    fn check_kernel(&mut self, kernel: &DeclaredKernel<'a>, reached: &mut Reached) -> Result<()> {
        let span = kernel.declarator.name.span;
        if let Stage::Other(feature) = kernel.stage {
            return Err(Fault::unsupported(span, feature).with_note("only compute kernels are compiled"));
        }
        let function = kernel.function.clone().unwrap_or_else(|| {
            let found = self.within(kernel.scope, |this| this.specialized_function(kernel.declarator))?;
            found.ok_or_else(|| Fault::wrong(span, "this is no instance of a kernel template"))
        })?;
        self.functions[function].is_kernel = true;
        self.note_first_use(function, span, None)?;
        // This finds the definition, whose attributes are the ones that count.
        self.reach(function, span, Purpose::Emit, reached)?;
        let arguments = self.kernel_inputs(function).map_err(|fault| self.with_instantiations(fault, function))?;
        let resources = self.resources_behind(&arguments, span)?;
        self.program.kernels.push(Kernel { name: kernel.name.clone(), function, arguments, resources });
        Ok(())
    }

    fn chosen_kernels(&self, wanted: &Kernels) -> std::result::Result<Vec<DeclaredKernel<'a>>, Diagnostic> {
        let computing: Vec<_> = self.kernels.iter().filter(|kernel| kernel.stage == Stage::Kernel).collect();
        let list = || {
            let names: Vec<_> = computing.iter().take(MOST_LISTED).map(|kernel| format!("`{}`", kernel.name)).collect();
            let more = computing.len() - names.len();
            names.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
        };
        let none = || {
            Diagnostic::error("the source has no kernel").with_note(
                "a kernel is declared with `kernel void`, and a template becomes one by an explicit instantiation",
            )
        };
        match (wanted, &computing[..]) {
            (Kernels::Only, &[only]) => Ok(vec![only.clone()]),
            (Kernels::Only, []) if self.kernels.is_empty() => Err(none()),
            (Kernels::All, _) | (Kernels::Only, []) => Ok(self.kernels.clone()),
            (Kernels::Only, _) => Err(Diagnostic::error(format!(
                "the source has several kernels, so choose one with --entry: {}",
                list()
            ))),
            (Kernels::Named(name), _) => {
                let named: Vec<_> = self.kernels.iter().filter(|kernel| kernel.name == *name).cloned().collect();
                if !named.is_empty() {
                    return Ok(named);
                }
                let refusal = if computing.is_empty() {
                    none()
                } else {
                    Diagnostic::error(format!("the source has no kernel `{name}`; it has {}", list()))
                };
                let names = || computing.iter().map(|kernel| kernel.name.as_str());
                let near = lanescope_source::nearest(name, names())
                    .or_else(|| names().find(|other| other.contains(name.as_str())));
                Err(near
                    .into_iter()
                    .fold(refusal, |refusal, near| refusal.with_note(format!("did you mean `{near}`?"))))
            }
        }
    }
}
