//! What a run needs of a module's debug instructions. They become attributes of the module, which MLIR's tools ignore.

use lanescope_spirv::spec::Op;
use lanescope_spirv::string_bytes;

use super::Importer;
use crate::dialect::{ARGUMENT_TYPES, MEMBER_NAMES, SOURCE_EXTENSIONS};
use crate::tree::{Attribute, AttributeId, Operation, Type};

impl Importer<'_> {
    /// Comes last, when it is known which structs are in the text.
    pub(super) fn add_remarks(&mut self, root: &mut Operation) {
        let (mut extensions, mut strings, mut members) = (Vec::new(), Vec::new(), Vec::new());
        for instruction in self.module.instructions().take_while(|next| !next.is(Op::Function)) {
            match (instruction.op(), instruction.operands()) {
                (Some(Op::SourceExtension), text) => extensions.push(self.tree.string_attribute(&string_bytes(text))),
                (Some(Op::String), text) if describes_arguments(&string_bytes(text)) => {
                    strings.push(self.tree.string_attribute(&string_bytes(text)));
                }
                (Some(Op::TypeStruct), types) => members.extend(self.member_names(instruction.words()[1], types.len())),
                _ => {}
            }
        }
        for (name, items) in [(MEMBER_NAMES, members), (SOURCE_EXTENSIONS, extensions), (ARGUMENT_TYPES, strings)] {
            if !items.is_empty() {
                root.set(name, self.tree.list_attribute(items));
            }
        }
    }

    /// The struct's name, and then those of its members.
    fn member_names(&mut self, id: u32, count: usize) -> Option<AttributeId> {
        let Type::Named(name) = self.tree.types[*self.types.get(&id)?] else { return None };
        let given: Vec<Vec<u8>> =
            (0..count as u32).map(|member| self.member_names.remove(&(id, member)).unwrap_or_default()).collect();
        let mut items = vec![self.tree.attributes.add(Attribute::String(name))];
        items.extend(given.iter().map(|name| self.tree.string_attribute(name)));
        given.iter().any(|name| !name.is_empty()).then(|| self.tree.list_attribute(items))
    }
}

fn describes_arguments(text: &[u8]) -> bool {
    text.starts_with(b"kernel_arg_type.") || text.starts_with(b"metal_resource ")
}
