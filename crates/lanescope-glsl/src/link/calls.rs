//! The graph of calls: bodies, the entry point, recursion, and the functions that nothing calls.

use std::collections::hash_map::Entry;

use cranelift_entity::SecondaryMap;
use lanescope_source::preprocess::Symbol;
use lanescope_source::{Diagnostic, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Report;
use super::conflicts::{CURE, is_compatible};
use crate::options::Options;
use crate::tree::{ExprId, ExprKind, FunctionId, Item, Tree, Unit};

/// The functions that have a body, by signature.
pub(super) type Bodies = FxHashMap<Symbol, FunctionId>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Unseen,
    /// On the path of the search.
    Open,
    Done,
}

struct Search<'a> {
    tree: &'a Tree,
    bodies: Bodies,
    states: SecondaryMap<FunctionId, State>,
    /// The declarations whose body has been looked for.
    checked: FxHashSet<FunctionId>,
    /// Whether the functions that are visited stay in the program.
    is_kept: bool,
}

pub(super) fn resolve(tree: &Tree, program: &mut Unit, options: &Options, report: &mut Report) {
    let bodies = collect_bodies(tree, program, report);
    let entry = entry_point(tree, &bodies, options);
    if entry.is_none() {
        let error = Diagnostic::error(format!("the program has no entry point `{}`", options.source_entry));
        let error = tree.sources.unit_names().take(1).fold(error, Diagnostic::in_file);
        report.add(error.with_note(format!("define `void {}()` in one of its units", options.source_entry)));
    }
    let states = SecondaryMap::with_capacity(tree.functions.len());
    let mut search = Search { tree, bodies, states, checked: FxHashSet::default(), is_kept: true };
    for &call in &program.global_calls {
        if let Some(callee) = search.callee(call, report) {
            search.visit(callee, report);
        }
    }
    if let Some(entry) = entry {
        search.visit(entry, report);
    }

    // Recursion is a mistake even in functions that are dropped.
    let is_called = |&item: &Item| !matches!(item, Item::Function(id) if search.states[id] == State::Unseen);
    let called: Vec<_> = program.items.iter().copied().filter(is_called).collect();
    search.is_kept = options.keep_uncalled;
    program.functions().for_each(|function| search.visit(function, report));
    if !options.keep_uncalled {
        program.items = called;
    }
}

pub(super) fn entry_point(tree: &Tree, bodies: &Bodies, options: &Options) -> Option<FunctionId> {
    bodies.get(&tree.names.made(&format!("{}(", options.entry))?).copied()
}

fn collect_bodies(tree: &Tree, program: &Unit, report: &mut Report) -> Bodies {
    let mut bodies = Bodies::default();
    bodies.reserve(program.items.len());
    for function in program.functions() {
        match bodies.entry(tree[function].signature) {
            Entry::Vacant(free) => drop(free.insert(function)),
            Entry::Occupied(first) => {
                let [earlier, at] =
                    [*first.get(), function].map(|id| tree[id].definition.as_ref().map_or(tree[id].at, |it| it.at));
                let message = format!("`{}` has a body in two units", spell(tree, function));
                report.clash(
                    tree,
                    Severity::Error,
                    message,
                    at,
                    (earlier, "the first body"),
                    "keep one body, and only declare the function in the other units",
                );
            }
        }
    }
    bodies
}

impl Search<'_> {
    /// Depth first, with a stack of the functions on the path and of the calls that each has left.
    fn visit(&mut self, start: FunctionId, report: &mut Report) {
        let tree = self.tree;
        let calls = |function: FunctionId| tree[function].definition.as_ref().map_or(&[][..], |it| &it.calls).iter();
        if self.states[start] != State::Unseen {
            return;
        }
        self.states[start] = State::Open;
        let mut path = vec![(start, calls(start))];
        while let Some((caller, rest)) = path.last_mut() {
            let Some(&call) = rest.next() else {
                self.states[*caller] = State::Done;
                path.pop();
                continue;
            };
            let caller = *caller;
            let Some(callee) = self.callee(call, report) else { continue };
            match self.states[callee] {
                State::Unseen => {
                    self.states[callee] = State::Open;
                    path.push((callee, calls(callee)));
                }
                State::Open => report_recursion(tree, call, caller, callee, report),
                State::Done => {}
            }
        }
    }

    /// The body that a call leads to.
    fn callee(&mut self, call: ExprId, report: &mut Report) -> Option<FunctionId> {
        let (tree, at) = (self.tree, self.tree[call].at);
        let (ExprKind::Call(declared, _) | ExprKind::Function(declared)) = tree[call].kind else { return None };
        let body = self.bodies.get(&tree[declared].signature).copied();
        if body == Some(declared) || !self.is_kept || !self.checked.insert(declared) {
            return body;
        }
        let name = spell(tree, declared);
        match body {
            None => {
                let message = format!("`{name}` is called, but has no body");
                report.clash(
                    tree,
                    Severity::Error,
                    message,
                    at,
                    (tree[declared].at, "declared here"),
                    "define it, or link the unit that does",
                );
            }
            // glslang lets both of these pass, but with the first its module is not valid if the result is used.
            Some(body) if !is_compatible(tree, tree[body].result, tree[declared].result) => {
                let message = format!("`{name}` is declared with another result than its body has");
                report.clash(tree, Severity::Error, message, tree[declared].at, (tree[body].at, "the body"), CURE);
            }
            Some(body) if !has_same_directions(tree, declared, body) => {
                let message = format!("`{name}` is declared with other parameter qualifiers than its body has");
                report.clash(tree, Severity::Warning, message, tree[declared].at, (tree[body].at, "the body"), CURE);
            }
            Some(_) => {}
        }
        body
    }
}

fn report_recursion(tree: &Tree, call: ExprId, caller: FunctionId, callee: FunctionId, report: &mut Report) {
    let [from, to] = [caller, callee].map(|function| tree.names.text(tree[function].name));
    let message = if caller == callee {
        format!("`{from}` calls itself")
    } else {
        format!("`{from}` calls `{to}`, which leads back to it")
    };
    let cure = "GLSL has no recursion; use a loop";
    report.clash(tree, Severity::Error, message, tree[call].at, (tree[callee].at, "declared here"), cure);
}

fn has_same_directions(tree: &Tree, first: FunctionId, second: FunctionId) -> bool {
    let storages =
        |function: FunctionId| tree[function].parameters.iter().map(|&parameter| tree[parameter].qualifier.storage);
    storages(first).eq(storages(second))
}

/// Such as `scale(vec3, uint)`.
fn spell(tree: &Tree, function: FunctionId) -> String {
    let types: Vec<_> = tree[function].parameters.iter().map(|&parameter| tree.spell(tree[parameter].ty)).collect();
    format!("{}({})", tree.names.text(tree[function].name), types.join(", "))
}
