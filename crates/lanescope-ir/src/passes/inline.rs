//! Replaces calls with a copy of the callee.
//!
//! It declines for a function that is recursive, that asks to stay a call or whose address is taken, at the end of a long
//! chain of calls, and once the program has grown too much.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, packed_option::PackedOption};
use rustc_hash::FxHashMap;

use crate::function::{Block, Edge, Exit, Function, Replacements, SlotId, Value};
use crate::graph;
use crate::op::Op;
use crate::program::{FunctionId, Origin, OriginData, Program, Storage, Symbol};

/// Inlining may add this many instructions to a program, and this many more for each that it has.
const BASE_BUDGET: usize = 50_000;
const BUDGET_PER_INSTRUCTION: usize = 8;

/// Each copy of an instruction has an origin for every call that it was inlined through, so a chain of calls costs the
/// square of its length, however small the functions are.
const MOST_LEVELS: u32 = 128;

pub(super) struct Inliner {
    /// For each function, the longest chain of calls that has been inlined into it.
    levels: SecondaryMap<FunctionId, u32>,
    order: Vec<FunctionId>,
    declined: EntitySet<FunctionId>,
    budget: usize,
}

/// The functions that a function calls or takes the address of. The entry also stands for the static variables.
fn mentions(program: &Program, id: FunctionId) -> Vec<FunctionId> {
    let function = &program.functions[id];
    let mut found: Vec<_> = calls(function).chain(addresses(function)).collect();
    if id == program.entry {
        found.extend(static_addresses(program));
    }
    found
}

fn calls(function: &Function) -> impl Iterator<Item = FunctionId> {
    function
        .instructions()
        .filter_map(|value| if let Op::Call(callee) = function.nodes[value].op { Some(callee) } else { None })
}

fn addresses(function: &Function) -> impl Iterator<Item = FunctionId> {
    function.uses().filter_map(|value| if let Op::Function(id) = function.nodes[value].op { Some(id) } else { None })
}

fn static_addresses(program: &Program) -> impl Iterator<Item = FunctionId> {
    let images = program.globals.values().filter_map(|global| match &global.storage {
        Storage::Static(image) => Some(&image.addresses),
        _ => None,
    });
    images.flatten().filter_map(|&(_, symbol)| if let Symbol::Function(id) = symbol { Some(id) } else { None })
}

pub(super) fn remove_unreachable_functions(program: &mut Program) {
    let mut reached = EntitySet::new();
    reached.extend(graph::components(program.entry, |id| mentions(program, id)).into_iter().flatten());
    for (id, function) in &mut program.functions {
        if !reached.contains(id) {
            // Origins still name it.
            let name = function.name.take();
            *function = Function::default();
            function.name = name;
        }
    }
}

impl Inliner {
    pub(super) fn new(program: &Program) -> Self {
        let components = graph::components(program.entry, |id| mentions(program, id));
        let mut declined = EntitySet::new();
        declined.extend(static_addresses(program));
        for component in &components {
            for &id in component {
                let function = &program.functions[id];
                declined.extend(addresses(function));
                if function.keep_calls || component.len() > 1 || calls(function).any(|callee| callee == id) {
                    declined.insert(id);
                }
            }
        }
        let budget = BASE_BUDGET + BUDGET_PER_INSTRUCTION * program.functions.values().map(size).sum::<usize>();
        Self { order: components.into_iter().flatten().collect(), declined, budget, levels: SecondaryMap::new() }
    }

    /// The order in which to work, so that what is copied is already simple. The entry comes last.
    pub(super) fn callees_first(&self) -> Vec<FunctionId> {
        self.order.clone()
    }

    pub(super) fn inline_calls(&mut self, program: &mut Program, id: FunctionId) {
        // The entry only sets up the kernel's arguments, so the kernel is copied whatever its size.
        let is_free = id == program.entry;

        let mut caller = std::mem::take(&mut program.functions[id]);
        let mut replacements = Replacements::default();
        let mut slots = FxHashMap::default();
        for mut block in std::mem::take(&mut caller.layout) {
            caller.layout.push(block);
            let old = &mut caller.blocks[block];
            let (body, exit, exit_origin) =
                (std::mem::take(&mut old.body), std::mem::take(&mut old.exit), old.exit_origin);
            let mut inlined = None;
            for value in body {
                let node = &caller.nodes[value];
                match node.op {
                    Op::Result(index) if inlined == Some(node.args[0]) => {
                        replacements.insert(value, caller.blocks[block].params[index as usize]);
                    }
                    Op::Call(callee)
                        if !self.declined.contains(callee) && (is_free || self.can_afford(program, callee)) =>
                    {
                        self.levels[id] = self.levels[id].max(self.levels[callee] + 1);
                        let (origins, body) = (&mut program.origins, &program.functions[callee]);

                        self.budget = self.budget.saturating_sub(size(body));
                        let slots = slots.entry(callee).or_default();
                        block = Copier::new(&mut caller, body, origins, slots, value).splice(block);
                        inlined = Some(value);
                    }
                    _ => caller.blocks[block].body.push(value),
                }
            }
            (caller.blocks[block].exit, caller.blocks[block].exit_origin) = (exit, exit_origin);
        }
        caller.apply(&replacements);
        program.functions[id] = caller;
    }

    fn can_afford(&self, program: &Program, callee: FunctionId) -> bool {
        self.levels[callee] < MOST_LEVELS && size(&program.functions[callee]) <= self.budget
    }
}

fn size(function: &Function) -> usize {
    function.size_of(&function.layout)
}

/// One copy of a callee.
struct Copier<'a> {
    caller: &'a mut Function,
    callee: &'a Function,
    origins: &'a mut PrimaryMap<Origin, OriginData>,
    /// Two calls of one function are never alive together, so all its copies share their variables.
    slots: &'a mut FxHashMap<SlotId, SlotId>,
    call: Value,
    values: SecondaryMap<Value, PackedOption<Value>>,
    copied_origins: FxHashMap<Origin, Origin>,
}

impl<'a> Copier<'a> {
    fn new(
        caller: &'a mut Function,
        callee: &'a Function,
        origins: &'a mut PrimaryMap<Origin, OriginData>,
        slots: &'a mut FxHashMap<SlotId, SlotId>,
        call: Value,
    ) -> Self {
        Self { caller, callee, origins, slots, call, values: SecondaryMap::new(), copied_origins: FxHashMap::default() }
    }

    /// Ends `before` with a jump into the copy, and returns the block where the call's results arrive.
    fn splice(mut self, before: Block) -> Block {
        let callee = self.callee;
        let (args, site) = (self.caller.nodes[self.call].args.clone(), self.caller.nodes[self.call].origin);
        let blocks: FxHashMap<_, _> = callee.layout.iter().map(|&block| (block, self.caller.new_block())).collect();
        let after = self.caller.new_block();
        for &ty in &callee.results {
            self.caller.add_param(after, ty, site);
        }
        self.caller.blocks[before].exit = Exit::Jump(Edge { target: blocks[&callee.layout[0]], args });
        self.caller.blocks[before].exit_origin = site;
        for block in &callee.layout {
            let mut data = callee.blocks[*block].clone();
            data.params.iter_mut().chain(&mut data.body).for_each(|value| *value = self.value(*value));
            data.exit.map_uses(|value| self.value(value));
            data.exit.edges_mut().iter_mut().for_each(|edge| edge.target = blocks[&edge.target]);
            if let Exit::Return(args) = data.exit {
                data.exit = Exit::Jump(Edge { target: after, args });
            }
            data.exit_origin = self.origin(data.exit_origin);
            self.caller.blocks[blocks[block]] = data;
            self.caller.layout.push(blocks[block]);
        }
        self.caller.layout.push(after);
        after
    }

    /// Definitions come before their uses in the layout, so this recurses only to reach a constant.
    fn value(&mut self, value: Value) -> Value {
        if let Some(copy) = self.values[value].expand() {
            return copy;
        }
        let mut node = self.callee.nodes[value].clone();
        if let Op::Slot(slot) | Op::Declare(slot) | Op::Read(slot) = &mut node.op {
            *slot =
                *self.slots.entry(*slot).or_insert_with(|| self.caller.slots.push(self.callee.slots[*slot].clone()));
        }
        let copy = if node.op.is_constant() {
            self.caller.constant(node.op, node.ty)
        } else {
            node.args.iter_mut().for_each(|arg| *arg = self.value(*arg));
            node.origin = self.origin(node.origin);
            self.caller.nodes.push(node)
        };
        self.values[value] = copy.into();
        copy
    }

    /// The origin with this call added at the outer end of its chain of calls.
    fn origin(&mut self, origin: Origin) -> Origin {
        let mut uncopied = Vec::new();
        let mut outer = self.caller.nodes[self.call].origin;
        for link in std::iter::successors(Some(origin), |&link| self.origins[link].inlined_at) {
            if let Some(&copy) = self.copied_origins.get(&link) {
                outer = copy;
                break;
            }
            uncopied.push(link);
        }
        for link in uncopied.into_iter().rev() {
            outer = self.origins.push(OriginData { inlined_at: Some(outer), ..self.origins[link] });
            self.copied_origins.insert(link, outer);
        }
        outer
    }
}
