//! Which variables lie at which addresses.

use std::collections::BTreeMap;

use lanescope_ir::limits::RECORDED_SCALARS;
use lanescope_ir::probe::{Form, Leaf, Named, Part};
use lanescope_ir::program::Storage;
use lanescope_ir::{GlobalId, pointer};
use lanescope_launch::number::{self, Number, Value};
use rustc_hash::FxHashMap;

use crate::machine::Machine;
use crate::memory::{Owner, function_at};

/// Later bytes of a private variable are taken to have been written.
const TRACKED_BYTES: u64 = 4096;

#[derive(Default)]
pub(super) struct Names {
    /// Those of the calls in progress, the outermost first.
    pub views: Vec<View>,
    /// By the number of the allocation.
    private: BTreeMap<u32, Private>,
    /// Several variables may share one buffer, each with a type of its own.
    memory: FxHashMap<GlobalId, Vec<Named>>,
    /// By call and name, the variables that stand for many elements.
    pub rows: FxHashMap<(Option<usize>, String), usize>,
}

/// A name for private memory: a variable, or a parameter that refers to a part of one.
pub(super) struct View {
    pub variable: Named,
    pub call: Option<usize>,
    /// The scalars that are shown each on its own.
    pub parts: Vec<Part>,
    pub parts_end: u64,
    /// The number of the first in the recording, once any has been written.
    pub first_row: Option<usize>,
    /// A step, and how many stores behind the parts it has shown.
    pub spilled: (usize, usize),
    /// By lane.
    addresses: Vec<(u32, u64)>,
}

#[derive(Default)]
struct Private {
    views: Vec<usize>,
    /// For each byte, the lanes that have stored to it.
    written: Vec<u128>,
}

impl View {
    pub(super) fn address(&self, lane: u32) -> Option<u64> {
        self.addresses.binary_search_by_key(&lane, |&(own, _)| own).ok().map(|at| self.addresses[at].1)
    }

    /// How far an address lies behind the view's start, if both are in one allocation.
    pub(super) fn distance(&self, lane: u32, address: u64) -> Option<i64> {
        let start = self.address(lane).filter(|&start| pointer::allocation(start) == pointer::allocation(address))?;
        Some(pointer::offset(address) - pointer::offset(start))
    }
}

impl Names {
    pub(super) fn add_memory(&mut self, global: GlobalId, variable: Named) {
        self.memory.entry(global).or_default().push(variable);
    }

    pub(super) fn add_view(&mut self, variable: &Named, call: Option<usize>, addresses: &[(u32, u64)]) -> usize {
        let view = self.views.len();
        for &(_, address) in addresses {
            let views = &mut self.private.entry(pointer::allocation(address)).or_default().views;
            if views.last() != Some(&view) {
                views.push(view);
            }
        }
        let parts = variable.form.parts(RECORDED_SCALARS);
        self.views.push(View {
            variable: variable.clone(),
            call,
            parts_end: parts.iter().map(Part::end).max().unwrap_or(0),
            parts,
            first_row: None,
            spilled: (0, 0),
            addresses: addresses.to_vec(),
        });
        view
    }

    /// Drops what belonged to calls that have returned.
    pub(super) fn forget(&mut self, first_view: usize, first_allocation: u32) {
        for (_, address) in self.views.drain(first_view..).flat_map(|view| view.addresses) {
            if let Some(private) = self.private.get_mut(&pointer::allocation(address)) {
                private.views.pop_if(|view| *view >= first_view);
            }
        }
        self.private.split_off(&first_allocation);
    }

    /// Returns the views of that allocation.
    pub(super) fn mark_written(&mut self, lane: u32, address: u64, bytes: u64) -> Vec<usize> {
        let private = self.private.entry(pointer::allocation(address)).or_default();
        let start = pointer::offset(address) as u64;
        let [start, end] = [start, start + bytes].map(|at| at.min(TRACKED_BYTES) as usize);
        if start < end {
            private.written.resize(private.written.len().max(end), 0);
            private.written[start..end].iter_mut().for_each(|lanes| *lanes |= 1 << lane);
        }
        private.views.clone()
    }

    pub(super) fn is_written(&self, lane: u32, address: u64) -> bool {
        let offset = pointer::offset(address) as u64;
        let written = self.private.get(&pointer::allocation(address)).and_then(|it| it.written.get(offset as usize));
        offset >= TRACKED_BYTES || written.is_some_and(|lanes| lanes >> lane & 1 != 0)
    }

    /// The scalar of shared memory or a buffer at an offset, with its whole name for a path. If several variables lie there,
    /// one whose scalar has `bytes` is preferred. Memory that lowering has made up has none.
    pub(super) fn element(&self, m: &Machine, owner: Owner, offset: u64, bytes: u64) -> Option<Part> {
        let global = owner.global()?;
        let index = if let Owner::Element(_, index) = owner { format!("[{index}]") } else { String::new() };
        let Some(variables) = self.memory.get(&global) else {
            // A buffer that is reached only by its address has no more of a type than that of its numbers.
            let (program, declared) = (&m.context.kernel.program, &m.context.kernel.program.globals[global]);
            let Storage::Resource(resource) = declared.storage else { return None };
            let number = program.interface.resources[resource].element.unwrap_or(Number::U32);
            let bytes = number::size(number) as u64;
            let path = format!("{}[{}]", declared.variable.name, offset / bytes);
            return Some(Part { path, offset: offset - offset % bytes, leaf: Leaf::Number { number, bytes } });
        };
        let parts = variables.iter().filter_map(|variable| Some((variable, variable.form.part_at(offset)?)));
        let (variable, part) = parts.min_by_key(|(_, part)| part.leaf.bytes() != bytes)?;
        let path = format!("{}{index}{}", variable.name, part.path);
        Some(Part { path: path.trim_start_matches('.').to_owned(), ..part })
    }

    pub(super) fn text(&self, m: &Machine, lane: u32, leaf: Leaf, bits: u64) -> String {
        match leaf {
            Leaf::Number { number, .. } => Value::new(number, bits).to_string(),
            Leaf::Bool { .. } => (bits != 0).to_string(),
            Leaf::Pointer if bits == 0 => "null".to_owned(),
            Leaf::Pointer => {
                self.pointee(m, lane, bits).map_or_else(|| format!("{bits:#x}"), |name| format!("&{name}"))
            }
        }
    }

    fn pointee(&self, m: &Machine, lane: u32, address: u64) -> Option<String> {
        let program = &m.context.kernel.program;
        if let Some(function) = function_at(address) {
            return program.functions.get(function)?.name.clone();
        }
        let (owner, offset) = (m.allocation(address).owner, pointer::offset(address));
        let views = self.private.get(&pointer::allocation(address)).into_iter().flat_map(|private| &private.views);
        let local = views.map(|&view| &self.views[view]).find_map(|view| {
            let (Named { name, form }, distance) = (&view.variable, view.distance(lane, address)?);
            if distance == 0 && !matches!(**form, Form::Sequence { is_vector: false, .. }) {
                return Some(name.clone());
            }
            Some(format!("{name}{}", form.part_at(distance.try_into().ok()?)?.path))
        });
        let exact = local.or_else(|| Some(self.element(m, owner, offset.try_into().ok()?, 0)?.path));
        exact.or_else(|| {
            let (name, _) = owner.names(program, offset)?;
            Some(if offset == 0 { name } else { format!("{name}{offset:+} bytes") })
        })
    }
}
