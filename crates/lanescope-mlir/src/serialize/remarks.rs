//! The module's attributes that stand for debug instructions.

use lanescope_spirv::Section;
use lanescope_spirv::spec::Op;

use super::Serializer;
use crate::dialect::{ARGUMENT_TYPES, MEMBER_NAMES, SOURCE_EXTENSIONS};
use crate::error::Result;
use crate::tree::{Attribute, AttributeId, Name, Operation, Type};

impl Serializer<'_> {
    /// Comes last, when it is known which structs have been declared.
    pub(super) fn remarks(&mut self, module: &Operation) -> Result<()> {
        let tree = self.tree;
        for text in self.strings(module.property(SOURCE_EXTENSIONS))? {
            self.emit_string(Section::Sources, Op::SourceExtension, &[], &tree.names[text])?;
        }
        for text in self.strings(module.property(ARGUMENT_TYPES))? {
            let id = self.fresh();
            self.emit_string(Section::Sources, Op::String, &[id], &tree.names[text])?;
        }
        for &list in tree.items(module.property(MEMBER_NAMES)) {
            let names = self.strings(Some(list))?;
            let Some(ty) = names.first().and_then(|&name| tree.types.find(&Type::Named(name))) else { continue };
            let Some((id, count)) = self.declared_type(ty).zip(tree.part_count(ty)) else { continue };
            for (member, &name) in (0..count).zip(&names[1..]).filter(|&(_, &name)| !tree.names[name].is_empty()) {
                self.emit_string(Section::Names, Op::MemberName, &[id, member], &tree.names[name])?;
            }
        }
        Ok(())
    }

    fn strings(&self, list: Option<AttributeId>) -> Result<Vec<Name>> {
        let string = |&item: &AttributeId| match self.tree.attributes[item] {
            Attribute::String(text) => Ok(text),
            _ => Err(self.fault("needs lists of strings in its `lanescope.` attributes")),
        };
        self.tree.items(list).iter().map(string).collect()
    }
}
