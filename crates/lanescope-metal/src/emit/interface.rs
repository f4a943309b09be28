//! The strings that tell a launch what a kernel takes. docs/run.md has their grammar.

use super::Emitter;
use crate::program::{Argument, Handle, Holder, Input, Kernel, Scalar, Type, TypeId};

impl Emitter<'_> {
    /// There is a slot for each parameter of the entry point.
    pub(super) fn describe_kernel(&mut self, kernel: &Kernel, slots: &[Option<&Argument>]) {
        let mut types = format!("kernel_arg_type.{}.", kernel.name);
        for slot in slots {
            match slot.map(|argument| self.types.pointee(argument.ty)) {
                Some(None) => types.push_str("ulong,"),
                to => types.extend([to.flatten().and_then(|to| self.first_scalar(to.ty)).unwrap_or("uchar"), "*,"]),
            }
        }
        self.m.string(&types);
        self.spell_parameters(kernel, slots);
        for (number, slot) in slots.iter().enumerate() {
            if let Some(&Argument { input: input @ Input::Bound(table, index), ty, .. }) = *slot
                && self.types.handle(ty).is_some()
            {
                let sharing = kernel.arguments.iter().filter(|other| other.input == input && !other.name.is_empty());
                let names: Vec<_> =
                    sharing.map(|it| it.name.clone()).chain([format!("{}{index}", table.attribute())]).collect();
                self.describe_resource(&format!("{number} -"), ty, &names.join(","), kernel);
            }
        }
        for resource in &kernel.resources {
            let place = match resource.holder {
                Holder::Buffer(index) => format!("{index} {}", resource.offset),
                Holder::Resource(index) => format!("{} {}", kernel.resources[index].name, resource.offset),
            };
            self.describe_resource(&place, resource.ty, &resource.name, kernel);
        }
    }

    fn describe_resource(&mut self, place: &str, ty: TypeId, names: &str, kernel: &Kernel) {
        let (kind, element) = match self.types.handle(ty) {
            Some(Handle::Texture(kind, scalar)) => (kind.name, Some(scalar.name())),
            Some(Handle::Sampler) => ("sampler", None),
            None => ("buffer", self.types.pointee(ty).and_then(|to| self.first_scalar(to.ty))),
        };
        self.m.string(&format!("metal_resource {place} {kind} {} {names} {}", element.unwrap_or("-"), kernel.name));
    }

    /// As OpenCL names it, or `bfloat`.
    fn first_scalar(&mut self, mut ty: TypeId) -> Option<&'static str> {
        loop {
            ty = match self.types[ty] {
                Type::Void => return None,
                Type::Array { element, .. } => element,
                Type::Class(id) => {
                    let mut fields = self.types.classes[id].fields.iter().map(|field| field.ty);
                    fields.find(|&ty| self.storage(ty).scalars > 0 || self.types.layout(ty).size == 0)?
                }
                _ if self.scalar(ty) == Scalar::Bool => return Some("uchar"),
                _ => return Some(self.scalar(ty).name()),
            };
        }
    }
}
