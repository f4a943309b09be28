//! Vulkan allows offsets and strides only in buffers, and naga puts them on every struct and array.
//!
//! A type that no buffer holds just loses them. One that is also in other memory gets a *twin*, which takes its layout
//! and its place in the buffers. Values always have the type without a layout, so they are converted as they are
//! loaded from a buffer or stored to one.

use std::collections::{HashMap, HashSet};

use lanescope_spirv::spec::{Decoration, Op, StorageClass};
use lanescope_spirv::{Instruction, Module, Version};

use super::{Words, definition};
use crate::wgsl::limits::MAX_COPIED_PARTS;

/// `None` if the module's version cannot convert that many parts.
pub(super) fn confine_to_buffers(module: &Module) -> Option<Words> {
    let mut rewriter = Rewriter::new(module);
    for instruction in module.instructions() {
        rewriter.rewrite(instruction)?;
    }
    Some(rewriter.out)
}

struct Rewriter<'m> {
    module: &'m Module,
    out: Words,
    in_buffers: HashSet<u32>,
    twins: HashMap<u32, u32>,
    /// What is left of [`MAX_COPIED_PARTS`].
    budget: usize,
}

#[derive(Clone, Copy)]
enum Direction {
    FromBuffer,
    ToBuffer,
}

impl<'m> Rewriter<'m> {
    fn new(module: &'m Module) -> Self {
        let pointers = module.instructions().filter(|instruction| instruction.op() == Some(Op::TypePointer));
        let pointees = |in_buffer: bool| {
            let pointers = pointers.clone().map(Instruction::operands);
            with_parts(
                module,
                pointers.filter(|operands| is_buffer(operands[0]) == in_buffer).map(|operands| operands[1]),
            )
        };
        let (in_buffers, elsewhere) = (pointees(true), pointees(false));
        let of_values = with_parts(module, module.instructions().filter_map(Instruction::result_type));
        let (mut out, mut twins) = (Words::like(module), HashMap::new());
        // A type is declared after its parts.
        for ty in module.instructions().filter_map(Instruction::result).filter(|id| in_buffers.contains(id)) {
            let holds_twin = parts(module, ty).iter().any(|part| twins.contains_key(part));
            if elsewhere.contains(&ty) || holds_twin && of_values.contains(&ty) {
                twins.insert(ty, out.new_id());
            }
        }
        Self { module, out, in_buffers, twins, budget: MAX_COPIED_PARTS }
    }

    fn rewrite(&mut self, instruction: Instruction) -> Option<()> {
        let (operands, result) = (instruction.operands(), instruction.result().unwrap_or_default());
        match instruction.op() {
            Some(Op::Name | Op::MemberName) => {
                self.out.keep(instruction);
                if let Some(&twin) = self.twins.get(&operands[0]) {
                    self.out.push_changed(instruction, |words| words[0] = twin);
                }
            }
            Some(op @ (Op::Decorate | Op::MemberDecorate))
                if is_layout(operands[if op == Op::Decorate { 1 } else { 2 }]) =>
            {
                let target = self.in_buffer(operands[0]);
                if self.in_buffers.contains(&operands[0]) {
                    self.out.push_changed(instruction, |words| words[0] = target);
                }
            }
            Some(Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct) if self.in_buffers.contains(&result) => {
                if self.twins.contains_key(&result) {
                    self.out.keep(instruction);
                }
                self.push_for_buffer(instruction);
            }
            Some(Op::TypePointer) if is_buffer(operands[0]) => self.push_for_buffer(instruction),
            Some(Op::Load) if let Some(ty) = self.twinned_pointee(operands[0]) => {
                let loaded = self.out.compute(Op::Load, self.twins[&ty], operands);
                self.convert(loaded, ty, Direction::FromBuffer, result)?;
            }
            Some(Op::Store) if let Some(ty) = self.twinned_pointee(operands[0]) => {
                let converted = self.out.new_id();
                self.convert(operands[1], ty, Direction::ToBuffer, converted)?;
                self.out.push_changed(instruction, |words| words[1] = converted);
            }
            _ => self.out.keep(instruction),
        }
        Some(())
    }

    fn in_buffer(&self, ty: u32) -> u32 {
        self.twins.get(&ty).copied().unwrap_or(ty)
    }

    /// Declares a type with twins in place of itself and of its parts.
    fn push_for_buffer(&mut self, declaration: Instruction) {
        let (twins, storage_class) = (&self.twins, (declaration.op() == Some(Op::TypePointer)).then_some(1));
        self.out.push_changed(declaration, |words| {
            for (_, id) in words.iter_mut().enumerate().filter(|&(index, _)| Some(index) != storage_class) {
                *id = twins.get(id).copied().unwrap_or(*id);
            }
        });
    }

    fn twinned_pointee(&self, pointer: u32) -> Option<u32> {
        match definition(self.module, self.module.definition(pointer)?.result_type()?)? {
            (Op::TypePointer, &[class, ty]) if is_buffer(class) && self.twins.contains_key(&ty) => Some(ty),
            _ => None,
        }
    }

    fn convert(&mut self, value: u32, ty: u32, direction: Direction, result: u32) -> Option<()> {
        let types = |this: &Self, ty| match direction {
            Direction::FromBuffer => (this.in_buffer(ty), ty),
            Direction::ToBuffer => (ty, this.in_buffer(ty)),
        };
        let mut operands = vec![types(self, ty).1, result];
        if self.module.version() >= Version::new(1, 4) {
            self.out.push(Op::CopyLogical, &[operands[0], result, value]);
            return Some(());
        }
        let parts = parts(self.module, ty);
        let count = match definition(self.module, ty)? {
            (Op::TypeArray, &[_, length]) => *definition(self.module, length)?.1.first()? as usize,
            _ => parts.len(),
        };
        // The room that is kept is for the other words of the instruction.
        self.budget = self.budget.checked_sub(count).filter(|&left| left > operands.len() + 1)?;
        for (index, &part) in (0..).zip(parts.iter().cycle().take(count)) {
            let mut piece = self.out.compute(Op::CompositeExtract, types(self, part).0, &[value, index]);
            if self.twins.contains_key(&part) {
                let converted = self.out.new_id();
                self.convert(piece, part, direction, converted)?;
                piece = converted;
            }
            operands.push(piece);
        }
        self.out.push(Op::CompositeConstruct, &operands);
        Some(())
    }
}

/// The types of a struct's members, or that of an array's elements. Other types have none.
fn parts(module: &Module, ty: u32) -> &[u32] {
    match definition(module, ty) {
        Some((Op::TypeStruct, members)) => members,
        Some((Op::TypeArray | Op::TypeRuntimeArray, operands)) => &operands[..1],
        _ => &[],
    }
}

/// The structs and arrays among these types, and all within them.
fn with_parts(module: &Module, types: impl Iterator<Item = u32>) -> HashSet<u32> {
    let (mut pending, mut found): (Vec<_>, _) = (types.collect(), HashSet::new());
    while let Some(ty) = pending.pop() {
        let parts = parts(module, ty);
        if !parts.is_empty() && found.insert(ty) {
            pending.extend(parts);
        }
    }
    found
}

fn is_buffer(class: u32) -> bool {
    use StorageClass::{PushConstant, StorageBuffer, Uniform};
    matches!(StorageClass::from_u32(class), Some(Uniform | StorageBuffer | PushConstant))
}

fn is_layout(decoration: u32) -> bool {
    use Decoration::{ArrayStride, Block, ColMajor, MatrixStride, Offset, RowMajor};
    matches!(Decoration::from_u32(decoration), Some(Block | Offset | ArrayStride | MatrixStride | ColMajor | RowMajor))
}
