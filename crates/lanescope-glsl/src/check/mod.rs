//! The rules of the language. The parser calls the [`Checker`] for each construct that it has read, and gets back a
//! typed node or a [`Fault`].
//!
//! glslang decides what is legal, which nodes there are and which line an error has, also where it departs from the
//! specification.

mod assignment;
mod attributes;
mod blocks;
mod built_in_rules;
mod calls;
mod constructors;
mod conversions;
mod fault;
mod functions;
mod generic_rules;
mod generic_types;
mod initializers;
mod layout_qualifiers;
mod literals;
mod memory_semantics;
mod names;
mod operator_types;
mod operators;
mod overloads;
mod precise;
mod precision;
mod qualifiers;
mod references;
mod requirements;
mod scopes;
mod selection;
mod signature;
mod spirv;
mod stage_modes;
mod statements;
mod struct_layout;
mod suggestions;
mod summary;
mod types;
mod variables;
mod workgroup;

use lanescope_source::preprocess::{Location, Symbol};
use lanescope_source::{Diagnostic, Severity};
use lanescope_spirv::Version;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use self::attributes::Attribute;
pub(crate) use self::calls::Arguments;
pub(crate) use self::fault::{Checked, Fault, Site};
pub(crate) use self::functions::Header;
pub(crate) use self::generic_rules::OUT_OF_BOUNDS_VALUE;
pub(crate) use self::initializers::Initializer;
pub(crate) use self::qualifiers::Qualifiers;
pub(crate) use self::statements::Construct;
pub(crate) use self::types::{Dimensions, Specifier};
pub(crate) use self::variables::Declared;
use crate::extension::ExtensionSet;
use crate::limits::{MAX_EXPRESSION_DEPTH, MAX_REPEATED_NODES};
use crate::options::{Language, Options};
use crate::tree::{Expr, ExprId, ExprKind, FunctionId, Item, Modes, Qualifier, StmtId, Tree, TypeId, Unit, VariableId};

pub(crate) struct Checker<'a> {
    pub tree: &'a mut Tree,
    options: &'a Options,
    unit: Unit,
    log: fault::Log,
    extensions: ExtensionSet,
    /// Those of `extensions` whose every use gets a warning.
    warned_extensions: ExtensionSet,
    scopes: scopes::Scopes,
    /// The variables that start with `gl_`, made at their first use.
    predeclared: FxHashMap<Symbol, VariableId>,
    /// The user's functions by name, and by signature.
    overloads: FxHashMap<Symbol, SmallVec<[FunctionId; 2]>>,
    signatures: FxHashMap<Symbol, FunctionId>,
    /// Those whose name is overloaded, by their `kinship`.
    kin: FxHashMap<(Symbol, u64), SmallVec<[FunctionId; 2]>>,
    /// Calls go by the first declaration of a result, but the function itself by its definition.
    redefined_results: Vec<(FunctionId, Qualifier)>,
    built_ins: overloads::BuiltIns,
    precisions: precision::Defaults,
    block_defaults: blocks::Defaults,
    struct_copies: struct_layout::Copies,
    summaries: summary::Summaries,
    constant_ids: FxHashSet<u32>,
    demoted_globals: FxHashSet<VariableId>,
    anonymous_blocks: u32,
    /// The function whose body is being read.
    body: Option<functions::Body>,
    /// The statements of all sequences that are still open.
    pending_statements: Vec<StmtId>,
    has_precise: bool,
    /// The components of large constants that folding has reduced to a scalar.
    reduced_values: usize,
    repeated_nodes: usize,
    signature_bytes: usize,
}

/// An identifier where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub at: Location,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(tree: &'a mut Tree, language: Language, options: &'a Options) -> Self {
        let unit = Unit {
            stage: options.stage,
            language,
            extensions: Vec::new(),
            items: Vec::new(),
            globals: Vec::new(),
            local_size: [None; 3],
            local_size_ids: [None; 3],
            shading_rate: [None; 3],
            modes: Modes::empty(),
            processes: Vec::new(),
            needs_spirv: Version::new(1, 0),
            global_calls: Vec::new(),
            micromap_switch: None,
        };
        Self {
            scopes: scopes::Scopes::new(tree.names.spelt.count()),
            tree,
            options,
            unit,
            log: fault::Log::default(),
            extensions: ExtensionSet::default(),
            warned_extensions: ExtensionSet::default(),
            predeclared: FxHashMap::default(),
            overloads: FxHashMap::default(),
            signatures: FxHashMap::default(),
            kin: FxHashMap::default(),
            redefined_results: Vec::new(),
            built_ins: overloads::BuiltIns::default(),
            precisions: precision::Defaults::default(),
            block_defaults: blocks::Defaults::default(),
            struct_copies: struct_layout::Copies::default(),
            summaries: summary::Summaries::default(),
            constant_ids: FxHashSet::default(),
            demoted_globals: FxHashSet::default(),
            anonymous_blocks: 0,
            body: None,
            pending_statements: Vec::new(),
            has_precise: false,
            reduced_values: 0,
            repeated_nodes: 0,
            signature_bytes: 0,
        }
    }

    pub(crate) fn finish(mut self, extensions: Vec<String>, end: Location) -> (Unit, Vec<Diagnostic>) {
        self.unit.extensions = extensions;
        if self.log.faults() == 0 {
            self.check_derivative_groups(end).unwrap_or_else(|fault| self.report(fault));
        }
        for (function, result) in self.redefined_results {
            self.tree[function].result_qualifier = result;
        }
        let diagnostics = self.log.into_diagnostics();
        if self.has_precise && diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error) {
            precise::propagate(self.tree, &self.unit);
        }
        (self.unit, diagnostics)
    }

    pub(crate) fn add_initializers(&mut self, sequence: StmtId) {
        self.unit.items.push(Item::Initializers(sequence));
    }

    /// Refuses a chain of operators that later walks could not follow.
    #[inline(always)]
    pub(crate) fn limit_depth(&mut self, expression: ExprId) -> Checked<()> {
        if self.tree[expression].depth <= MAX_EXPRESSION_DEPTH { Ok(()) } else { Err(self.too_deep(expression)) }
    }

    #[cold]
    fn too_deep(&mut self, expression: ExprId) -> Fault {
        let message = format!("this expression is more than {MAX_EXPRESSION_DEPTH} operations deep");
        self.give_up(self.tree[expression].at, message)
    }

    /// Counts the nodes of an expression that is about to get a second parent. If such expressions hold each other,
    /// every later walk doubles with each of them.
    fn limit_repeats(&mut self, expression: ExprId, at: Location) -> Checked<()> {
        let mut waiting = vec![expression];
        while let Some(node) = waiting.pop() {
            self.repeated_nodes += 1;
            if self.repeated_nodes > MAX_REPEATED_NODES {
                let message = format!(
                    "the lengths of arrays and the updates of references repeat more than {MAX_REPEATED_NODES} operations"
                );
                return Err(self.give_up(at, message));
            }
            waiting.extend(self.tree.children(self.tree[node].kind));
        }
        Ok(())
    }

    /// Once this is inlined the kind is known, and the node is built in its place.
    #[inline(always)]
    fn add(&mut self, kind: ExprKind, ty: TypeId, qualifier: Qualifier, at: Location) -> ExprId {
        let above = |child: ExprId| self.tree[child].depth.saturating_add(1);
        let depth = match kind {
            ExprKind::Constant(..) | ExprKind::Variable(_) => 0,
            ExprKind::Unary(_, a) | ExprKind::Convert(a) | ExprKind::Member(a, _) | ExprKind::Swizzle(a, _) => above(a),
            ExprKind::Binary(_, a, b) | ExprKind::Assign(_, a, b) | ExprKind::Index(a, b) => above(a).max(above(b)),
            ExprKind::Construct(list) | ExprKind::Call(_, list) | ExprKind::BuiltIn(_, list, _) => {
                self.tree[list].iter().copied().map(above).max().unwrap_or(0)
            }
            _ => self.tree.children(kind).map(above).max().unwrap_or(0),
        };
        self.tree.expressions.push(Expr { kind, ty, qualifier, at, depth })
    }

    #[inline(always)]
    fn text(&self, symbol: Symbol) -> &str {
        self.tree.names.text(symbol)
    }

    /// The type of an expression, as the source would spell it.
    fn spell_type_of(&self, expression: ExprId) -> String {
        self.tree.spell(self.tree[expression].ty)
    }
}
