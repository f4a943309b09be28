//! Records what SPIR-V's types lose of Metal's, for reflection and for traces. Only a module with lines has this.

use super::Emitter;
use super::module::Id;
use crate::program::{Argument, Kernel, Qualified, Scalar, Type, TypeId};

impl Emitter<'_> {
    /// For a variable, or for a member of a struct.
    pub(super) fn spell_type(&self, target: Id, member: Option<u32>, ty: TypeId) {
        if self.m.has_lines() {
            self.lost_spelling(ty).inspect(|spelling| self.m.semantic(target, member, spelling));
        }
    }

    /// The name of the numbers that the type holds or points to, unless SPIR-V says the same.
    fn lost_spelling(&self, mut ty: TypeId) -> Option<String> {
        while let Type::Array { element: inner, .. } | Type::Pointer(Qualified { ty: inner, .. }) = self.types[ty] {
            ty = inner;
        }
        let scalar = self.scalar(ty);
        let (name, is_lost) = (scalar.name(), scalar.is_signed() || matches!(scalar, Scalar::Bool | Scalar::Bfloat));
        match self.types[ty] {
            Type::Scalar(_) | Type::Enum(_) => is_lost.then(|| name.to_owned()),
            Type::Atomic(_) => Some(format!("atomic_{name}")),
            Type::Vector { length, is_packed: true, .. } => Some(format!("packed_{name}{length}")),
            Type::Vector { length, .. } => is_lost.then(|| format!("{name}{length}")),
            Type::Matrix { columns, rows, .. } => Some(format!("{name}{columns}x{rows}")),
            _ => None,
        }
    }

    /// SPIR-V lets no parameter have a semantic, so a kernel's are listed in a string.
    pub(super) fn spell_parameters(&self, kernel: &Kernel, slots: &[Option<&Argument>]) {
        let spelling = |argument: &Argument| match self.types[argument.ty] {
            Type::Reference { to, .. } => self.lost_spelling(to.ty).unwrap_or_default() + "&",
            Type::Pointer(to) => self.lost_spelling(to.ty).unwrap_or_default() + "*",
            _ => String::new(),
        };
        if self.m.has_lines() {
            let spellings: Vec<_> = slots.iter().map(|slot| slot.map(spelling).unwrap_or_default()).collect();
            self.m.string(&format!("metal_arg_type.{}.{}", kernel.name, spellings.join(",")));
        }
    }

    pub(super) fn spell_constant(&self, index: u32, ty: TypeId) {
        if let Some(spelling) = self.lost_spelling(ty).filter(|_| self.m.has_lines()) {
            self.m.string(&format!("metal_constant_type.{index}.{spelling}"));
        }
    }
}
