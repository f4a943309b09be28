//! Turns local variables into values, by the algorithm of Cytron and others.
//!
//! A variable is taken if it is only loaded and stored, whole or at constant indices, and if its phis have no more words
//! than that saves. So the work for a variable is in step with the number of its uses.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;
use spirv::Op;

use super::facts::Facts;
use super::graph::{Graph, Visit};
use super::program::{Function, Id, Node, Program, Word};

/// An instruction has fewer than 2^16 words.
const MAX_PHI_WORDS: usize = 0xffff;

struct Local {
    ty: Id,
    /// 0 while it is undefined.
    value: Id,
    /// A block that dominates all uses and stores the whole variable before any other. No value comes in from outside.
    home: Option<u32>,
    stored_in: Vec<u32>,
    /// The words that go with the variable. None if it has to stay.
    savings: Option<usize>,
}

/// What a pointer leads to.
#[derive(Clone)]
struct Place {
    local: usize,
    ty: Id,
    path: SmallVec<[Word; 2]>,
}

struct Locals {
    all: Vec<Local>,
    places: HashMap<Id, Place>,
}

pub(super) fn promote(function: &mut Function, graph: &Graph, facts: &Facts, program: &mut Program) {
    let mut locals = Locals::find(function, facts);
    locals.count_uses(function, graph, facts);
    let frontiers = graph.frontiers();
    // For each block, the phis and their locals.
    let mut phis: Vec<Vec<(usize, Node)>> = vec![Vec::new(); function.blocks.len()];
    for (index, local) in locals.all.iter_mut().enumerate() {
        let joins = local.joins(graph, &frontiers);
        local.savings = local.savings.filter(|_| joins.is_some());
        for join in joins.into_iter().flatten() {
            phis[join as usize].push((index, Node::new(Op::Phi, local.ty, program.ids.fresh(), [])));
        }
    }
    locals.places.retain(|_, place| locals.all[place.local].savings.is_some());
    locals.rename(function, graph, &mut phis, program);
    for (block, phis) in function.blocks.iter_mut().zip(phis) {
        block.code.splice(..0, phis.into_iter().map(|(_, phi)| phi));
    }
    function.apply_replacements(&program.ids);
}

impl Locals {
    fn find(function: &Function, facts: &Facts) -> Self {
        let mut locals = Self { all: Vec::new(), places: HashMap::default() };
        for node in function.code() {
            let place = match node.op() {
                Some(Op::Variable) => facts.plain_pointee(node.ty).map(|ty| {
                    locals.all.push(Local {
                        ty,
                        value: node.word(1),
                        home: None,
                        stored_in: Vec::new(),
                        savings: Some(0),
                    });
                    Place { local: locals.all.len() - 1, ty, path: SmallVec::new() }
                }),
                _ if node.is_access_chain() => locals.places.get(&node.word(0)).and_then(|base| {
                    node.ids().skip(1).try_fold(base.clone(), |mut place, index| {
                        let (number, ty) = facts.part(place.ty, index)?;
                        place.path.push(Word::Literal(number));
                        Some(Place { ty, ..place })
                    })
                }),
                _ => None,
            };
            locals.places.extend(place.filter(|_| facts.is_replaceable(node.result)).map(|place| (node.result, place)));
        }
        locals
    }

    fn count_uses(&mut self, function: &Function, graph: &Graph, facts: &Facts) {
        for (block, node) in (0..).zip(&function.blocks).flat_map(|(at, it)| it.code.iter().map(move |node| (at, node)))
        {
            for (position, place) in node.ids().enumerate().filter_map(|(at, id)| Some((at, self.places.get(&id)?))) {
                let local = &mut self.all[place.local];
                // An extraction or insertion takes the place of a chain and its access.
                let (is_store, saved) = match (node.op(), position, node.operands.len()) {
                    (Some(Op::Load), 0, 1) if facts.is_replaceable(node.result) => (false, 4),
                    (Some(Op::Store), 0, 2) => (true, if place.path.is_empty() { 3 } else { 2 }),
                    _ if self.places.contains_key(&node.result) => continue,
                    _ => {
                        local.savings = None;
                        continue;
                    }
                };
                if local.savings == Some(0) && is_store && place.path.is_empty() {
                    local.home = Some(block);
                }
                local.home = local.home.filter(|&home| graph.dominators.dominates(home, block));
                local.savings = local.savings.map(|savings| savings + saved);
                local.stored_in.extend(is_store.then_some(block));
            }
        }
    }

    fn rename(
        &mut self,
        function: &mut Function,
        graph: &Graph,
        phis: &mut [Vec<(usize, Node)>],
        program: &mut Program,
    ) {
        // The values that the open blocks have replaced, and where each block's start.
        let (mut hidden, mut starts): (Vec<(usize, Id)>, Vec<usize>) = (Vec::new(), Vec::new());
        for &visit in &graph.walk {
            let Visit::Enter(index) = visit else {
                for (local, value) in hidden.drain(starts.pop().unwrap_or(0)..).rev() {
                    self.all[local].value = value;
                }
                continue;
            };
            starts.push(hidden.len());
            for (local, phi) in &phis[index as usize] {
                hidden.push((*local, std::mem::replace(&mut self.all[*local].value, phi.result)));
            }
            let block = &mut function.blocks[index as usize];
            block.code.retain_mut(|node| self.rewrite(node, &mut hidden, program));
            for &successor in graph.successors.from(index) {
                for (local, phi) in &mut phis[successor as usize] {
                    phi.operands.extend([self.all[*local].read(program), Word::Id(block.label)]);
                }
            }
        }
    }

    /// Returns whether the instruction stays.
    fn rewrite(&mut self, node: &mut Node, hidden: &mut Vec<(usize, Id)>, program: &mut Program) -> bool {
        let is_access = node.is(Op::Load) || node.is(Op::Store);
        let Some(place) = self.places.get(&if is_access { node.word(0) } else { node.result }) else { return true };
        let (local, path) = (&mut self.all[place.local], place.path.iter().copied());
        let is_part = !place.path.is_empty();
        if node.is(Op::Load) {
            let whole = local.read(program);
            *node = Node::new(Op::CompositeExtract, node.ty, node.result, std::iter::once(whole).chain(path));
            if !is_part {
                program.ids.replace(node.result, node.word(0));
            }
        } else if node.is(Op::Store) {
            let mut value = program.ids.current(node.word(1));
            if is_part {
                let operands = [Word::Id(value), local.read(program)];
                value = program.ids.fresh();
                *node = Node::new(Op::CompositeInsert, local.ty, value, operands.into_iter().chain(path));
            }
            hidden.push((place.local, std::mem::replace(&mut local.value, value)));
        }
        is_access && is_part
    }
}

impl Local {
    fn read(&self, program: &mut Program) -> Word {
        Word::Id(if self.value == 0 { program.undefined(self.ty) } else { self.value })
    }

    /// The blocks that need a phi. None if the variable has to stay, or is smaller as it is.
    fn joins(&mut self, graph: &Graph, frontiers: &[Vec<u32>]) -> Option<Vec<u32>> {
        let mut budget = self.savings?;
        let (mut joins, mut seen) = (Vec::new(), HashSet::default());
        let is_in_scope =
            |join: u32| self.home.is_none_or(|home| home != join && graph.dominators.dominates(home, join));
        self.stored_in.dedup();
        while let Some(block) = self.stored_in.pop() {
            for &join in frontiers[block as usize].iter().filter(|&&join| is_in_scope(join) && seen.insert(join)) {
                let words =
                    Some(3 + 2 * graph.predecessors.from(join).len()).filter(|&words| words <= MAX_PHI_WORDS)?;
                budget = budget.checked_sub(words)?;
                joins.push(join);
                self.stored_in.push(join);
            }
        }
        Some(joins)
    }
}
