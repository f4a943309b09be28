//! Marks the arithmetic that feeds a `precise` variable, so that it is neither fused nor reordered.
//!
//! The analysis ignores the order of statements: any assignment to a precise place makes precise all that it reads.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::limits::{MAX_PRECISE_PLACES, MAX_TYPE_DEPTH};
use crate::tree::{
    BinaryOp, ExprId, ExprKind, Flags, Intrinsic, Item, Scalar, StmtId, StmtKind, Tree, Type, UnaryOp, Unit, VariableId,
};

/// A variable, or a member of one at any depth. Elements and components are not told apart.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    /// None for a part of a computed reference. To glslang all of those are one object.
    variable: Option<VariableId>,
    members: Vec<u32>,
}

struct Propagation<'t> {
    tree: &'t mut Tree,
    /// The assignments and steps that change each variable.
    stores: FxHashMap<Option<VariableId>, Vec<ExprId>>,
    pending: Vec<Place>,
    known: FxHashSet<Place>,
    place_counts: FxHashMap<Option<VariableId>, u32>,
}

pub(super) fn propagate(tree: &mut Tree, unit: &Unit) {
    let mut propagation = Propagation {
        tree,
        stores: FxHashMap::default(),
        pending: Vec::new(),
        known: FxHashSet::default(),
        place_counts: FxHashMap::default(),
    };
    for &item in &unit.items {
        match item {
            Item::Initializers(sequence) => propagation.survey_statement(sequence, Flags::empty()),
            Item::Function(function) => {
                let function = &propagation.tree[function];
                if let Some(body) = function.definition.as_ref().and_then(|definition| definition.body) {
                    propagation.survey_statement(body, function.result_qualifier.flags);
                }
            }
        }
    }
    while let Some(place) = propagation.pending.pop() {
        for store in propagation.stores.get(&place.variable).cloned().unwrap_or_default() {
            propagation.follow_store(store, &place);
        }
    }
}

impl Propagation<'_> {
    /// `result` has the flags of the function's result.
    fn survey_statement(&mut self, statement: StmtId, result: Flags) {
        let (expressions, statements) = match self.tree[statement].kind {
            StmtKind::Expression(value) => ([Some(value), None], [None, None]),
            StmtKind::If { condition, then, otherwise, .. } => ([Some(condition), None], [then, otherwise]),
            StmtKind::Loop(the_loop) => ([the_loop.test, the_loop.step], [the_loop.body, None]),
            StmtKind::Switch { selector, body, .. } => ([Some(selector), None], [Some(body), None]),
            StmtKind::Return(Some(value)) if result.contains(Flags::PRECISE) => {
                self.survey(value);
                return self.mark_value(value, &[]);
            }
            StmtKind::Sequence(list) => {
                return (0..list.len()).for_each(|index| self.survey_statement(self.tree[list][index], result));
            }
            _ => return,
        };
        expressions.into_iter().flatten().for_each(|expression| self.survey(expression));
        statements.into_iter().flatten().for_each(|statement| self.survey_statement(statement, result));
    }

    /// Records the stores in an expression. As in glslang, those inside an index are not seen.
    fn survey(&mut self, expression: ExprId) {
        if let Some(target) = self.target_of(expression)
            && let Some(place) = self.place_of(target)
        {
            self.stores.entry(place.variable).or_default().push(expression);
            if self.is_precise(target) {
                self.add(place);
            }
        }
        let count = if self.tree.selected_from(expression).is_some() { 1 } else { usize::MAX };
        self.operands(expression).into_iter().take(count).for_each(|operand| self.survey(operand));
    }

    fn follow_store(&mut self, store: ExprId, precise: &Place) {
        let Some((target, place)) = self.target_of(store).and_then(|target| Some((target, self.place_of(target)?)))
        else {
            return;
        };
        self.mark_target(target, precise);
        let rest = if self.is_precise(target) || place.members.starts_with(&precise.members) {
            &[]
        } else if let Some(rest) = precise.members.strip_prefix(&place.members[..]) {
            rest
        } else {
            return;
        };
        let (value, computes) = match self.tree[store].kind {
            ExprKind::Assign(op, _, value) => (value, op.is_some_and(is_arithmetic)),
            _ => (target, true),
        };
        self.mark_value(value, rest);
        if computes {
            self.mark(store);
        }
    }

    /// Marks the precise place in the target of a store, and what is selected from it.
    fn mark_target(&mut self, target: ExprId, precise: &Place) {
        let base = self.tree.selected_from(target);
        if let Some(base) = base {
            self.mark_target(base, precise);
        }
        if base.is_some_and(|base| self.is_precise(base)) || self.place_of(target).as_ref() == Some(precise) {
            self.mark(target);
        }
    }

    /// `rest` leads to the member that matters, if only one does.
    fn mark_value(&mut self, value: ExprId, rest: &[u32]) {
        let ty = self.tree[value].ty;
        match self.tree[value].kind {
            ExprKind::Variable(_) | ExprKind::Index(..) | ExprKind::Member(..) | ExprKind::Swizzle(..) => {
                if rest.is_empty() {
                    self.mark(value);
                }
                if let Some(mut place) = self.place_of(value) {
                    place.members.extend(rest);
                    self.add(place);
                }
                return;
            }
            ExprKind::Construct(members)
                if matches!(self.tree[ty], Type::Struct(_))
                    && let [member, rest @ ..] = rest =>
            {
                return self.tree[members]
                    .get(*member as usize)
                    .copied()
                    .into_iter()
                    .for_each(|it| self.mark_value(it, rest));
            }
            ExprKind::Binary(op, ..) | ExprKind::Assign(Some(op), ..)
                if is_arithmetic(op) && self.tree.scalar_of(ty) != Some(Scalar::Int) =>
            {
                self.mark(value);
            }
            ExprKind::BuiltIn(function, ..)
                if matches!(function.intrinsic, Intrinsic::Dot | Intrinsic::Mod | Intrinsic::MatrixCompMult) =>
            {
                self.mark(value);
            }
            ExprKind::Unary(op, _) if op == UnaryOp::Negate || op.is_step() => self.mark(value),
            _ => {}
        }
        self.operands(value).into_iter().for_each(|operand| self.mark_value(operand, rest));
    }

    /// For a part of a computed value, glslang takes the variable that is named last in it.
    fn place_of(&self, expression: ExprId) -> Option<Place> {
        let kind = self.tree[expression].kind;
        match kind {
            ExprKind::Variable(variable) => Some(Place { variable: Some(variable), members: Vec::new() }),
            ExprKind::Member(base, index) => self.place_of(base).map(|mut place| {
                place.members.push(index);
                place
            }),
            ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => self.place_of(base),
            ExprKind::Binary(_, _, right) => self.place_of(right),
            ExprKind::Unary(..) | ExprKind::Convert(_) => Some(Place { variable: None, members: Vec::new() }),
            _ => self.tree.children(kind).filter_map(|child| self.place_of(child)).last(),
        }
    }

    fn target_of(&self, store: ExprId) -> Option<ExprId> {
        match self.tree[store].kind {
            ExprKind::Assign(_, target, _) => Some(target),
            ExprKind::Unary(op, target) if op.is_step() => Some(target),
            _ => None,
        }
    }

    fn operands(&self, expression: ExprId) -> Vec<ExprId> {
        self.tree.children(self.tree[expression].kind).collect()
    }

    fn add(&mut self, mut place: Place) {
        // Stores in a cycle, as in a walk down a tree of references, make ever more paths. Then the whole variable is
        // taken for precise, which can only mark more.
        let count = self.place_counts.entry(place.variable).or_default();
        if *count >= MAX_PRECISE_PLACES || place.members.len() > MAX_TYPE_DEPTH as usize {
            place.members.clear();
        }
        if self.known.insert(place.clone()) {
            *count += 1;
            self.pending.push(place);
        }
    }

    fn is_precise(&self, expression: ExprId) -> bool {
        self.tree[expression].qualifier.has(Flags::PRECISE)
    }

    fn mark(&mut self, expression: ExprId) {
        self.tree[expression].qualifier.flags |= Flags::PRECISE;
    }
}

fn is_arithmetic(op: BinaryOp) -> bool {
    matches!(op.spelling(), "+" | "-" | "*" | "/" | "%")
}
