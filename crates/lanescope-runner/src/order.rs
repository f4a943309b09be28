//! What orders two accesses: being by one invocation, a barrier, or a release and an acquire.
//!
//! One clock ticks at each barrier and release, and an access is stamped with it. A barrier orders everything of its
//! group that has an earlier stamp. Releases and acquires build a graph: what an invocation *knows* is a node, from
//! which every release that it has heard of can be reached. Synchronizing takes constant time, and the graph is
//! searched only for accesses that barriers do not order.

use std::collections::BinaryHeap;

use lanescope_ir::op::{AtomicOp, Order as Ordering};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Grid;

const SITE_BITS: u32 = 24;

/// Searches may visit this many nodes for each that is made. One that runs out takes its accesses as ordered.
const CREDIT_PER_NODE: u64 = 256;

/// The graph stops growing here, or a loop around a release would fill the memory.
const MAX_NODES: usize = 1 << 22;

/// An access: who made it, when and where. The default is none, and is ordered before everything.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub struct Record {
    stamp: u64,
    /// The workgroup's index times its size, plus the local index.
    pub who: u32,
}

impl Record {
    #[inline(always)]
    pub(crate) fn time(self) -> u64 {
        self.stamp >> SITE_BITS
    }

    /// The same by a later invocation.
    #[inline(always)]
    pub(crate) fn of_lane(self, lane: u8) -> Self {
        Self { who: self.who + u32::from(lane), ..self }
    }

    pub fn site(self) -> u32 {
        self.stamp as u32 & ((1 << SITE_BITS) - 1)
    }
}

/// An index into the graph. Zero knows nothing.
type Knowledge = u32;

/// Stands for any node that the graph had no room for. Whoever knows it takes every access as ordered.
const EVERYTHING: Knowledge = Knowledge::MAX;

#[derive(Clone, Copy, Default)]
struct Node {
    /// No access that it vouches for is this late.
    time: u64,
    parents: [Knowledge; 2],
    release: Option<Release>,
}

/// Vouches for the accesses of an invocation, of its subgroup and of its workgroup, each up to a time.
#[derive(Clone, Copy)]
struct Release {
    who: u32,
    until: [u64; 3],
}

#[derive(Clone, Copy, Default)]
struct Invocation {
    knows: Knowledge,
    /// What it has seen through relaxed atomics, and will know after an acquiring fence.
    glimpsed: Knowledge,
    /// Its latest releasing fence, which takes effect through a later atomic, and what it knew then.
    fenced: Option<(Release, Knowledge)>,
}

pub struct Order {
    clock: u64,
    pub(crate) group_start: u64,
    pub(crate) workgroup_barrier: u64,
    /// By local index, the time of its latest subgroup barrier.
    subgroup_barriers: Vec<u64>,
    /// The `who` of the current workgroup's first invocation.
    first: u32,
    size: u32,
    subgroup_size: u32,
    /// Multiplying by this divides a local index by the subgroup size, in the upper half.
    reciprocal: u64,
    /// By local index. Empty until the workgroup synchronizes through atomics or fences.
    invocations: Vec<Invocation>,
    nodes: Vec<Node>,
    /// What an acquire learns from each allocation and offset: in buffers, and in this workgroup's shared memory.
    released: [FxHashMap<(u32, i64), Knowledge>; 2],
    search: Search,
    credit: u64,
    /// Whether it has taken two accesses as ordered for want of room or time, and so may have missed a race.
    pub has_assumed: bool,
}

/// A search from one node, which the next question about the same node continues.
#[derive(Default)]
struct Search {
    root: Knowledge,
    frontier: BinaryHeap<Knowledge>,
    seen: FxHashSet<Knowledge>,
    /// For a level of [`Release::until`] and the first `who` of that group, the time up to which it is vouched for.
    found: FxHashMap<(usize, u32), u64>,
}

impl Order {
    pub fn new(grid: &Grid) -> Self {
        Self {
            clock: 0,
            group_start: 0,
            workgroup_barrier: 0,
            subgroup_barriers: vec![0; grid.invocations()],
            first: 0,
            size: grid.invocations() as u32,
            subgroup_size: grid.subgroup_size as u32,
            reciprocal: (1 << 32) / grid.subgroup_size as u64 + 1,
            invocations: Vec::new(),
            nodes: vec![Node::default()],
            released: Default::default(),
            search: Search::default(),
            credit: 0,
            has_assumed: false,
        }
    }

    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    pub fn start_group(&mut self, group: u64) {
        self.group_start = self.tick();
        self.workgroup_barrier = self.group_start;
        self.first = group as u32 * self.size;
        self.invocations.clear();
        self.released[usize::from(true)].clear();
    }

    /// `site` is the runner's number for the instruction, and must be below 2^24.
    #[inline(always)]
    pub fn record(&self, site: u32, local_index: usize) -> Record {
        Record {
            stamp: self.clock << SITE_BITS | u64::from(site) & ((1 << SITE_BITS) - 1),
            who: self.first + local_index as u32,
        }
    }

    /// Whether `earlier` is ordered before `new`, which is by the current workgroup, without the help of atomics.
    #[inline(always)]
    pub(crate) fn by_barriers(&self, earlier: Record, new: Record, is_shared: bool) -> bool {
        let time = earlier.time();
        if time < self.workgroup_barrier {
            return is_shared || time == 0 || time >= self.group_start;
        }
        let (theirs, ours) = (earlier.who - self.first, new.who - self.first);
        theirs == ours
            || (self.share_subgroup(theirs, ours)
                && time < self.subgroup_barriers[theirs as usize].min(self.subgroup_barriers[ours as usize]))
    }

    #[inline(always)]
    fn share_subgroup(&self, a: u32, b: u32) -> bool {
        (u64::from(a) * self.reciprocal) >> 32 == (u64::from(b) * self.reciprocal) >> 32
    }

    /// How far apart two invocations are: 0 in one subgroup, 1 in one workgroup, else 2. An earlier workgroup is far
    /// from all, since no barrier can reach it any more.
    #[inline(always)]
    pub(crate) fn distance(&self, a: Record, b: Record) -> u8 {
        match (a.who.checked_sub(self.first), b.who.checked_sub(self.first)) {
            (Some(a), Some(b)) => (!self.share_subgroup(a, b)).into(),
            _ => 2,
        }
    }

    /// The first `who` of an invocation's own group at each level of [`Release::until`].
    fn groups(&self, who: u32) -> [u32; 3] {
        let local = who % self.size;
        [who, who - local % self.subgroup_size, who - local]
    }

    #[cold]
    pub(crate) fn by_atomics(&mut self, earlier: Record, new: Record) -> bool {
        let root = self.invocations.get((new.who - self.first) as usize).map_or(0, |invocation| invocation.knows);
        if root == EVERYTHING {
            return self.assume_ordered();
        }
        if root != self.search.root {
            self.search = Search { root, frontier: [root].into(), ..Search::default() };
        }
        let groups = self.groups(earlier.who);
        let is_vouched =
            |search: &Search| (0..3).any(|level| search.found.get(&(level, groups[level])) > Some(&earlier.time()));
        while !is_vouched(&self.search) {
            let Some(node) = self.search.frontier.peek().map(|&next| self.nodes[next as usize]) else { return false };
            if node.time <= earlier.time() {
                return false;
            }
            let Some(credit) = self.credit.checked_sub(1) else { return self.assume_ordered() };
            self.credit = credit;
            self.search.frontier.pop();
            self.search.frontier.extend(node.parents.into_iter().filter(|&parent| self.search.seen.insert(parent)));
            if let Some(release) = node.release {
                for (key, until) in self.groups(release.who).into_iter().enumerate().zip(release.until) {
                    self.search.found.entry(key).and_modify(|known| *known = until.max(*known)).or_insert(until);
                }
            }
        }
        true
    }

    fn assume_ordered(&mut self) -> bool {
        self.has_assumed = true;
        true
    }

    fn node(&mut self, parents: [Knowledge; 2], release: Option<Release>) -> Knowledge {
        if self.nodes.len() == MAX_NODES {
            return EVERYTHING;
        }
        self.credit += CREDIT_PER_NODE;
        self.nodes.push(Node { time: self.clock, parents, release });
        self.nodes.len() as u32 - 1
    }

    fn join(&mut self, a: Knowledge, b: Knowledge) -> Knowledge {
        let (older, newer) = (a.min(b), a.max(b));
        let has_both = |node: &Node| node.parents.contains(&older);
        if older == 0 || older == newer || self.nodes.get(newer as usize).is_none_or(has_both) {
            newer
        } else {
            self.node([a, b], None)
        }
    }

    fn invocation(&mut self, local_index: usize) -> &mut Invocation {
        self.invocations.resize(self.size as usize, Invocation::default());
        &mut self.invocations[local_index]
    }

    fn release(&self, local_index: usize) -> Release {
        Release {
            who: self.first + local_index as u32,
            until: [self.clock, self.subgroup_barriers[local_index], self.workgroup_barrier],
        }
    }

    pub fn workgroup_barrier(&mut self) {
        self.workgroup_barrier = self.tick();
        self.share(0..self.size as usize);
    }

    pub fn subgroup_barrier(&mut self, members: impl Iterator<Item = usize> + Clone) {
        let now = self.tick();
        members.clone().for_each(|member| self.subgroup_barriers[member] = now);
        self.share(members);
    }

    /// Pools what the members of a barrier know. Fences on the other side of a barrier from an atomic count too: all
    /// fence, all wait, and one then signals for the rest, or the same in reverse.
    fn share(&mut self, members: impl Iterator<Item = usize> + Clone) {
        if self.invocations.is_empty() {
            return;
        }
        let (mut knows, mut glimpsed) = (0, 0);
        for member in members.clone() {
            knows = self.join(knows, self.invocations[member].knows);
            glimpsed = self.join(glimpsed, self.invocations[member].glimpsed);
        }
        for member in members {
            let fenced = self.invocations[member].fenced.map(|_| (self.release(member), knows));
            self.invocations[member] = Invocation { knows, glimpsed, fenced };
        }
    }

    pub fn fence(&mut self, local_index: usize, ordering: Ordering) {
        let mut invocation = *self.invocation(local_index);
        if ordering.acquire {
            invocation.knows = self.join(invocation.knows, std::mem::take(&mut invocation.glimpsed));
        }
        if ordering.release {
            self.tick();
            invocation.fenced = Some((self.release(local_index), invocation.knows));
        }
        self.invocations[local_index] = invocation;
    }

    /// Whether an atomic that is no release has nothing to [observe](Self::observe) or [publish](Self::publish).
    #[inline(always)]
    pub fn has_no_releases(&self) -> bool {
        self.released.iter().all(FxHashMap::is_empty) && self.invocations.is_empty()
    }

    /// The reading half of an atomic at `place`: its allocation, its offset, and whether it is in shared memory.
    #[inline(always)]
    pub fn observe(&mut self, local_index: usize, place: (u32, i64, bool), op: AtomicOp, ordering: Ordering) {
        let (allocation, offset, is_shared) = place;
        let released = &self.released[usize::from(is_shared)];
        if released.is_empty() || op == AtomicOp::Store {
            return;
        }
        if let Some(&there) = released.get(&(allocation, offset)) {
            let mut invocation = *self.invocation(local_index);
            let learner = if ordering.acquire { &mut invocation.knows } else { &mut invocation.glimpsed };
            *learner = self.join(*learner, there);
            self.invocations[local_index] = invocation;
        }
    }

    /// The writing half.
    #[inline(always)]
    pub fn publish(&mut self, local_index: usize, place: (u32, i64, bool), op: AtomicOp, ordering: Ordering) {
        let invocation = self.invocations.get(local_index).copied().unwrap_or_default();
        let own = match op {
            AtomicOp::Load => return,
            _ if ordering.release => {
                self.tick();
                Some((self.release(local_index), invocation.knows))
            }
            _ => invocation.fenced,
        };
        // An update carries on the releases before it, and a store ends them.
        if own.is_some() || op == AtomicOp::Store {
            let (key, memory) = ((place.0, place.1), usize::from(place.2));
            let before = self.released[memory].remove(&key).filter(|_| op != AtomicOp::Store).unwrap_or(0);
            if let Some((release, knows)) = own {
                let node = self.node([knows, before], Some(release));
                self.released[memory].insert(key, node);
            }
        }
    }
}
