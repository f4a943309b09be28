//! The last passes over a module, and its words.

use lanescope_source::preprocess::Location;
use lanescope_spirv::spec::{
    AddressingModel, Capability, Decoration, ExecutionModel, MAGIC_NUMBER, MemoryModel, Op, StorageClass,
};

use super::order::{Fate, Order, order};
use super::{Builder, Definition, FunctionIndex, Id, Kind, Overflow, first_word, write, write_text};

#[derive(Clone, Copy)]
pub(in crate::emit) struct EntryPoint<'a> {
    pub model: ExecutionModel,
    pub name: &'a str,
}

impl Builder {
    pub(in crate::emit) fn execution_mode(&mut self, op: Op, mode: u32, operands: &[u32]) {
        self.check_length(3 + operands.len());
        let entry = self.function_id(FunctionIndex::default());
        self.modes.extend([first_word(op, 3 + operands.len()), entry.0, mode]);
        self.modes.extend_from_slice(operands);
    }

    pub(in crate::emit) fn finish(mut self, entry: EntryPoint<'_>) -> Result<Vec<u32>, (Overflow, Location)> {
        self.number_repeated_samplers();
        self.is_full();
        self.overflow.map_or(Ok(()), Err)?;
        let order = order(&self.flow);
        self.settle_features(&order);
        self.settle_decorations(&order);
        self.settle_strings(&order);

        let mut words = Vec::with_capacity(self.length() + 2 * order.blocks.len() + 32 * order.functions.len() + 1024);
        self.write_head(&mut words, entry, self.bound(&order));
        for section in [&self.modes, &self.debug.strings, &self.debug.sources, &self.debug.names, &self.debug.processes]
        {
            words.extend_from_slice(section);
        }
        self.write_decorations(&mut words);
        words.extend_from_slice(&self.globals);
        for index in 0..self.flow.functions.len() {
            self.flow.select_code(index > 0);
            self.write_function(&mut words, index, &order);
        }
        self.overflow.map_or(Ok(words), Err)
    }

    fn settle_features(&mut self, order: &Order) {
        if self.features.has_narrow_types {
            // As in glslang, dropped blocks count too.
            for (index, fate) in order.fates.iter().enumerate() {
                if matches!(fate, Fate::Kept | Fate::Dropped) {
                    self.require_for(self.flow.blocks[index].narrow);
                }
            }
        }
        if self.has(Capability::VulkanMemoryModel) {
            self.extend_before(5, "SPV_KHR_vulkan_memory_model");
        }
    }

    fn settle_decorations(&mut self, order: &Order) {
        if self.has(Capability::WorkgroupMemoryExplicitLayoutKHR) {
            let shared: Vec<_> = self.interface().filter(|&id| self.class_of(id) == StorageClass::Workgroup).collect();
            for &block in shared.iter().filter(|_| shared.len() > 1) {
                self.decorate(block, Decoration::Aliased);
            }
        }
        let mut marks = std::mem::take(&mut self.decorations);
        marks.retain(|mark| match self.kind(Id(mark.target)) {
            Kind::Result(block) => order.fates[block.0 as usize] == Fate::Kept,
            _ => true,
        });
        marks.sort_unstable();
        marks.dedup();
        self.decorations = marks;
    }

    /// glslang leaves out the names by running spirv-opt, which lowers the bound to the ids that are there.
    fn bound(&self, order: &Order) -> usize {
        let is_counted = |definition: &Definition| match definition.kind {
            _ if self.debug.keeps_names => true,
            Kind::Result(block) => order.fates[block.0 as usize] == Fate::Kept,
            Kind::Label(block) => order.fates[block.0 as usize] != Fate::Dropped,
            _ => true,
        };
        self.definitions.iter().rposition(is_counted).map_or(0, |last| last + 1)
    }

    fn interface(&self) -> impl Iterator<Item = Id> {
        let is_listed = |class| self.is_at_least(4) || matches!(class, StorageClass::Input | StorageClass::Output);
        self.memory.global_variables.iter().filter(move |&&(_, class)| is_listed(class)).map(|&(id, _)| id)
    }

    fn write_head(&mut self, words: &mut Vec<u32>, entry: EntryPoint<'_>, bound: usize) {
        words.extend([MAGIC_NUMBER, self.version.word(), 0, bound as u32, 0]);
        for &capability in &self.features.capabilities {
            write(words, Op::Capability, &[capability]);
        }
        for extension in &self.features.extensions {
            write_text(words, Op::Extension, &[], extension.as_bytes());
        }
        words.extend_from_slice(&self.imports);
        let is_physical = self.has(Capability::PhysicalStorageBufferAddresses);
        let addressing = if is_physical { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        let model = if self.has(Capability::VulkanMemoryModel) { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        write(words, Op::MemoryModel, &[addressing as u32, model as u32]);

        let (start, function) = (words.len(), self.function_id(FunctionIndex::default()));
        write_text(words, Op::EntryPoint, &[entry.model as u32, function.0], entry.name.as_bytes());
        words.extend(self.memory.heaps.iter().filter(|_| self.is_at_least(4)).map(|heap| heap.0));
        words.extend(self.interface().map(Id::word));
        words[start] = first_word(Op::EntryPoint, words.len() - start);
        self.check_length(words.len() - start);
    }

    fn write_decorations(&mut self, words: &mut Vec<u32>) {
        let mut long = std::mem::take(&mut self.long_decorations);
        let is_mixed = !long.is_empty();
        for mark in &self.decorations {
            let op = if mark.member.is_some() { Op::MemberDecorate } else { Op::Decorate };
            let operands = mark.member.into_iter().chain([mark.decoration]).chain(mark.value);
            if is_mixed {
                long.push([mark.target, op as u32].into_iter().chain(operands).collect());
            } else {
                let length = 3 + usize::from(mark.member.is_some()) + usize::from(mark.value.is_some());
                words.extend([first_word(op, length), mark.target]);
                words.extend(operands);
            }
        }
        long.sort_unstable();
        long.dedup();
        for decoration in long {
            words.extend(
                [(decoration.len() as u32) << 16 | decoration[1], decoration[0]].iter().chain(&decoration[2..]),
            );
        }
    }

    fn write_function(&self, words: &mut Vec<u32>, index: usize, order: &Order) {
        let (function, code) = (&self.flow.functions[index], &self.flow.code);
        if let Some((line, column)) = function.line {
            write(words, Op::Line, &[line.file.0, line.number, column]);
        }
        write(words, Op::Function, &[function.result.0, function.id.0, function.control.bits(), function.ty.0]);
        for parameter in function.parameters.clone() {
            write(words, Op::FunctionParameter, &[self.type_of(Id(parameter)).0, parameter]);
        }
        for &block in &order.blocks[order.functions[index].clone()] {
            let data = &self.flow.blocks[block.0 as usize];
            write(words, Op::Label, &[data.label.0]);
            if block == function.first {
                words.extend_from_slice(&code.locals[function.locals.clone()]);
            }
            match order.fates[block.0 as usize] {
                Fate::EmptyMerge | Fate::Dropped => write(words, Op::Unreachable, &[]),
                Fate::EmptyContinue(header) => write(words, Op::Branch, &[self.label(header).0]),
                Fate::Kept => words.extend_from_slice(&code.words[data.words.start as usize..data.words.end as usize]),
            }
        }
        write(words, Op::FunctionEnd, &[]);
    }
}
