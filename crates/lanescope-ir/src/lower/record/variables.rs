//! The variables of a recording: which of them the source has, and what it calls them.

use lanescope_spirv::spec::{Op as Spv, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::instructions;
use crate::lower::index::{Inst, SpirvFunction};
use crate::lower::shapes::{Kind, ShapeId};
use crate::lower::{Lowerer, Result};
use crate::op::{Access, Space};
use crate::probe::{Event, Named};
use crate::{GlobalId, Op, Value, limits};

/// A parameter is converted at most this often on its way into a variable.
const MOST_CONVERSIONS: usize = 4;

impl Lowerer<'_> {
    pub(in crate::lower) fn record_parameters(&mut self, function: &SpirvFunction) -> Result<()> {
        if self.recorded.stepping.is_none() {
            return Ok(());
        }
        let (is_kernel, spilled) = (function.head.id == self.recorded.kernel, self.spilled_parameters(function));
        let implicit = self.implicit_parameters(function);
        for (position, param) in function.params.iter().enumerate() {
            let kind = self.shapes[self.shapes.of(param.ty)?].kind.clone();
            let (class, is_pointer) =
                if let Kind::Pointer { class, .. } = kind { (class, true) } else { (None, false) };
            let spelling = self.recorded.parameter_types.get(&param.id).cloned().unwrap_or_default();
            let is_view = self.index.is_by_value(param.id)
                || matches!(class, Some(StorageClass::Function | StorageClass::Private)) && !spelling.ends_with('*');
            let name = match self.index.name(param.id) {
                // A kernel's buffers are shown as memory, and an argument that it never reads need not be bound.
                _ if is_kernel && (is_pointer && !is_view || !self.recorded.mentioned.contains(&param.id)) => continue,
                _ if self.recorded.shows_results => self.name_or_id(param.id),
                Some(name) if !spilled.contains(&param.id) => name,
                None if position < implicit.len() => implicit[position].to_owned(),
                _ => continue,
            };
            if is_view {
                self.declare(param.id, name, &spelling, true)?;
            } else {
                self.assign(param.id, &name)?;
            }
        }
        if is_kernel && self.index.is_metal && self.recorded.has_lines {
            self.assign_positions(function)?;
        }
        Ok(())
    }

    /// The parameters of a Metal function that live on in a variable of their name.
    fn spilled_parameters(&self, function: &SpirvFunction) -> FxHashSet<u32> {
        let source_of = |&id: &u32| {
            let conversion = self.module.definition(id).filter(|made| made.op() != Some(Spv::FunctionParameter))?;
            conversion.used_ids().next()
        };
        let stores = function.blocks[0].iter().filter(|inst| inst.op == Spv::Store);
        let spilled = stores.filter_map(|store| {
            let target = store.words.first().filter(|&&id| self.index.is_metal && self.is_variable(id))?;
            let variable = self.index.name(*target)?;
            let mut sources = std::iter::successors(store.words.get(1).copied(), source_of).take(MOST_CONVERSIONS + 1);
            sources.find(|&id| self.index.name(id).as_ref() == Some(&variable))
        });
        spilled.collect()
    }

    fn is_variable(&self, id: u32) -> bool {
        self.module.definition(id).is_some_and(|made| made.op() == Some(Spv::Variable))
    }

    /// naga zeroes every variable. That is not shown for one that is stored before it could be read.
    pub(super) fn blank_variables(&self, function: &SpirvFunction) -> FxHashSet<u32> {
        let is_zeroed = |inst: &&Inst| {
            inst.op == Spv::Variable && inst.words.get(1).is_some_and(|id| self.variables.nulls.contains(id))
        };
        let mut blank: FxHashSet<_> = instructions(function).filter(is_zeroed).map(|inst| inst.id).collect();
        let mut stored_in = FxHashMap::default();
        for (number, block) in function.blocks.iter().enumerate() {
            for inst in block {
                if let (Spv::Store, &[variable, ..]) = (inst.op, inst.words) {
                    stored_in.entry(variable).or_insert(number);
                    continue;
                }
                for id in self.used_ids(inst) {
                    if stored_in.get(&id).is_none_or(|&at| at != 0 && at != number) {
                        blank.remove(&id);
                    }
                }
            }
        }
        blank.retain(|id| stored_in.contains_key(id));
        blank
    }

    pub(super) fn declare_local(&mut self, inst: &Inst) -> Result<()> {
        if !self.recorded.shows_results && (self.is_temporary(inst.id) || self.index.name(inst.id).is_none()) {
            return Ok(());
        }
        let spelling = self.index.metal_type(inst.id, None).unwrap_or_default();
        self.declare(inst.id, self.name_or_id(inst.id), &spelling, !self.recorded.blank.contains(&inst.id))
    }

    /// Comes just before the program's entry calls the kernel. `arguments` are the resources of the kernel's parameters.
    pub(in crate::lower) fn record_globals(&mut self, kernel: &SpirvFunction, arguments: &[GlobalId]) -> Result<()> {
        if self.watch.recorded.is_none() {
            return Ok(());
        }
        let spellings = std::mem::take(&mut self.recorded.kernel_spellings);
        for (number, (param, &global)) in kernel.params.iter().zip(arguments).enumerate() {
            let Ok((_, Some(shape))) = self.passing(param.id, param.ty) else { continue };
            let spelling = spellings.get(number).map_or("", String::as_str);
            let form = match spelling.strip_suffix('&') {
                Some(spelling) => self.form(shape, spelling),
                None => self.open_array_form(shape, spelling.trim_end_matches('*')),
            };
            let name = self.program.globals[global].variable.name.clone();
            self.event(Event::Memory(global, Named { name, form }), &[]);
        }
        let reach = self.reach;
        for inst in reach.declarations.iter().filter(|inst| matches!(inst.op, Spv::Variable | Spv::UntypedVariableKHR))
        {
            // What cannot be lowered is mentioned only by code that is never reached.
            if self.recorded.mentioned.contains(&inst.id) && self.operand(inst.id).is_ok() {
                self.declare_global(inst)?;
            }
        }
        Ok(())
    }

    fn declare_global(&mut self, inst: &Inst) -> Result<()> {
        let (class, shape, _) = self.variable_parts(inst)?;
        let (address, name) = (self.operand(inst.id)?.scalars[0], self.index.name(inst.id));
        let spelling = self.index.metal_type(inst.id, None).unwrap_or_default();
        let root = self.b.function().nodes[address].op;
        match root {
            Op::Global(global) if class != Some(StorageClass::Private) => {
                let shape = self.buffer_array(shape).map_or(shape, |(block, _)| block);
                // A block without an instance name goes by its members'.
                let has_members = matches!(self.shapes[shape].kind, Kind::Struct { id, .. }
                    if self.is_block(shape) && self.index.member_name(id, 0).is_some());
                let name = name.unwrap_or_else(|| if has_members { String::new() } else { self.name_or_id(inst.id) });
                let form = self.form(shape, &spelling);
                self.event(Event::Memory(global, Named { name, form }), &[]);
            }
            _ if !self.recorded.shows_results && name.is_none() => {}
            Op::Global(_) => self.declare(inst.id, self.name_or_id(inst.id), &spelling, true)?,
            _ if !self.recorded.shows_results && self.index.is_metal => {}
            _ => {
                let values = self.load(address, shape, Access::plain(Space::Private))?;
                self.assign_scalars(inst.id, &self.name_or_id(inst.id), shape, "", &values)?;
            }
        }
        Ok(())
    }

    /// Gives a name to the private memory that a pointer leads to.
    fn declare(&mut self, pointer: u32, name: String, spelling: &str, shows_contents: bool) -> Result<()> {
        let operand = self.operand(pointer)?;
        // An untyped pointer says nothing of what is there.
        let Ok(shape) = self.pointee(&operand) else { return self.assign(pointer, &name) };
        let variable = Named { name, form: self.form(shape, spelling.trim_end_matches('&')) };
        self.event(Event::Declare { variable, shows_contents }, &operand.scalars);
        Ok(())
    }

    /// Shows the value of an id under a name.
    pub(super) fn assign(&mut self, id: u32, name: &str) -> Result<()> {
        let (operand, spelling) = (self.operand(id)?, self.spelling_of(id));
        self.assign_scalars(id, name, operand.shape, &spelling, &operand.scalars)
    }

    /// `id` tells the variable from the others of its function.
    pub(super) fn assign_scalars(
        &mut self,
        id: u32,
        name: &str,
        shape: ShapeId,
        spelling: &str,
        values: &[Value],
    ) -> Result<()> {
        let form = self.form(shape, spelling);
        let leaves = self.shapes.leaves(shape)?.into_iter().zip(values).take(limits::RECORDED_SCALARS);
        let named = leaves.filter_map(|((_, offset), &value)| {
            form.part_at(offset).map(|part| ((format!("{name}{}", part.path), part.leaf), value))
        });
        let (scalars, values): (Vec<_>, Vec<_>) = named.unzip();
        if !values.is_empty() {
            self.event(Event::Assign { id, scalars }, &values);
        }
        Ok(())
    }
}
