//! Dominance in a control-flow graph, by the algorithm of Lengauer and Tarjan, without recursion.

const NONE: u32 = u32::MAX;

/// The edges of a graph, grouped by one of their ends.
#[derive(Default)]
pub struct Edges {
    starts: Vec<u32>,
    ends: Vec<u32>,
}

impl Edges {
    /// Replaces the edges, and leaves the pairs sorted and without repeats.
    pub fn set(&mut self, nodes: usize, pairs: &mut Vec<(u32, u32)>) {
        pairs.sort_unstable_by_key(|&(from, to)| u64::from(from) << 32 | u64::from(to));
        pairs.dedup();
        self.ends.clear();
        self.ends.extend(pairs.iter().map(|&(_, end)| end));
        self.starts.clear();
        let mut seen = 0;
        for node in 0..=nodes as u32 {
            seen += pairs[seen..].iter().take_while(|&&(from, _)| from < node).count();
            self.starts.push(seen as u32);
        }
    }

    /// Sorted.
    pub fn from(&self, node: u32) -> &[u32] {
        &self.ends[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

/// The dominator tree of a graph whose entry is node 0. One value serves graph after graph.
#[derive(Default)]
pub struct Dominators {
    /// Each node's index in `visits`, or `NONE` if it cannot be reached.
    numbers: Vec<u32>,
    /// In the order of a depth-first search.
    visits: Vec<Visit>,
    stack: Vec<(u32, u32)>,
}

/// All fields but `node` are indices of visits.
#[derive(Clone, Copy)]
struct Visit {
    node: u32,
    parent: u32,
    semi: u32,
    dominator: u32,
    /// The forest of finished visits, with the visit of least `semi` on the way to `ancestor`.
    ancestor: u32,
    least: u32,
    /// The list of visits that have this one as their `semi`.
    first_waiting: u32,
    next_waiting: u32,
    /// The subtree of the dominator tree, as a range of its preorder.
    start: u32,
    size: u32,
}

impl Dominators {
    pub fn compute(&mut self, nodes: usize, successors: &Edges, predecessors: &Edges) {
        self.search(nodes, successors);
        for at in (1..self.visits.len()).rev() {
            for &predecessor in predecessors.from(self.visits[at].node) {
                if self.is_reachable(predecessor) {
                    let least = self.least_above(self.numbers[predecessor as usize]);
                    self.visits[at].semi = self.visits[at].semi.min(self.visit(least).semi);
                }
            }
            let Visit { parent, semi, .. } = self.visits[at];
            self.visits[at].next_waiting = std::mem::replace(&mut self.visit(semi).first_waiting, at as u32);
            self.visits[at].ancestor = parent;
            let mut waiting = std::mem::replace(&mut self.visit(parent).first_waiting, NONE);
            while waiting != NONE {
                let least = self.least_above(waiting);
                self.visit(waiting).dominator =
                    if self.visit(least).semi < self.visit(waiting).semi { least } else { parent };
                waiting = self.visit(waiting).next_waiting;
            }
        }
        for at in 1..self.visits.len() {
            let Visit { dominator, semi, .. } = self.visits[at];
            if dominator != semi {
                self.visits[at].dominator = self.visit(dominator).dominator;
            }
        }
        self.number_tree();
    }

    pub fn is_reachable(&self, node: u32) -> bool {
        self.numbers[node as usize] != NONE
    }

    /// False if either cannot be reached.
    pub fn dominates(&self, above: u32, below: u32) -> bool {
        let visit = |node: u32| self.visits.get(self.numbers[node as usize] as usize);
        visit(above)
            .zip(visit(below))
            .is_some_and(|(above, below)| (above.start..above.start + above.size).contains(&below.start))
    }

    /// The entry's is the entry itself.
    pub fn immediate(&self, node: u32) -> Option<u32> {
        self.visits.get(self.numbers[node as usize] as usize).map(|visit| self.visits[visit.dominator as usize].node)
    }

    fn search(&mut self, nodes: usize, successors: &Edges) {
        self.numbers.clear();
        self.numbers.resize(nodes, NONE);
        self.visits.clear();
        self.stack.push((0, 0));
        while let Some((node, parent)) = self.stack.pop() {
            if self.is_reachable(node) {
                continue;
            }
            let at = self.visits.len() as u32;
            self.numbers[node as usize] = at;
            let (ancestor, first_waiting, next_waiting) = (NONE, NONE, NONE);
            self.visits.push(Visit {
                node,
                parent,
                semi: at,
                dominator: 0,
                ancestor,
                least: at,
                first_waiting,
                next_waiting,
                start: 0,
                size: 1,
            });
            self.stack.extend(successors.from(node).iter().map(|&next| (next, at)));
        }
    }

    /// The visit of least `semi` on the way up the forest, which gets shorter for the next time.
    fn least_above(&mut self, start: u32) -> u32 {
        let mut at = start;
        while let ancestor = self.visit(at).ancestor
            && ancestor != NONE
            && self.visit(ancestor).ancestor != NONE
        {
            self.stack.push((at, ancestor));
            at = ancestor;
        }
        while let Some((at, ancestor)) = self.stack.pop() {
            let (above, own) = (*self.visit(ancestor), self.visit(at).least);
            if self.visit(above.least).semi < self.visit(own).semi {
                self.visit(at).least = above.least;
            }
            self.visit(at).ancestor = above.ancestor;
        }
        self.visit(start).least
    }

    /// A dominator is visited before what it dominates, so two sweeps do.
    fn number_tree(&mut self) {
        for at in (1..self.visits.len()).rev() {
            let Visit { dominator, size, .. } = self.visits[at];
            self.visits[at].start = self.visit(dominator).size;
            self.visit(dominator).size += size;
        }
        for at in 1..self.visits.len() {
            self.visits[at].start += self.visits[self.visits[at].dominator as usize].start;
        }
    }

    fn visit(&mut self, at: u32) -> &mut Visit {
        &mut self.visits[at as usize]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NODES: u32 = 10;

    fn reaches(edges: &Edges, goal: u32, avoided: Option<u32>) -> bool {
        let (mut seen, mut stack) = (Vec::new(), vec![0]);
        while let Some(node) = stack.pop() {
            if Some(node) != avoided && !seen.contains(&node) {
                seen.push(node);
                stack.extend(edges.from(node));
            }
        }
        seen.contains(&goal)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

        #[test]
        fn a_dominator_lies_on_every_path(mut pairs in prop::collection::vec((0..NODES, 0..NODES), 8..30)) {
            let (mut successors, mut predecessors) = (Edges::default(), Edges::default());
            successors.set(NODES as usize, &mut pairs);
            predecessors.set(NODES as usize, &mut pairs.iter().map(|&(from, to)| (to, from)).collect());
            let mut dominators = Dominators::default();
            dominators.compute(NODES as usize, &successors, &predecessors);
            for (above, below) in (0..NODES).flat_map(|above| (0..NODES).map(move |below| (above, below))) {
                let wanted = reaches(&successors, below, None) && !reaches(&successors, below, Some(above));
                prop_assert_eq!(dominators.dominates(above, below), wanted);
            }
        }
    }
}
