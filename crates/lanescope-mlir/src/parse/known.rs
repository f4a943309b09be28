//! What the parser needs of a row of the table, worked out when its name is first met.

use crate::check::fault;
use crate::dialect::{Definition, PLAIN, Piece};
use crate::error::{Error, Result};
use crate::tree::{Key, Operation};

use super::unlowered;

pub(super) struct Known {
    pub definition: Definition,
    /// Without the blanks.
    pub pieces: Box<[Piece]>,
    pub properties: Box<[&'static str]>,
    /// Those and a plain operation's, since `literals` may yet make it one.
    pub generic_properties: Box<[&'static str]>,
    required: Box<[&'static str]>,
}

impl Known {
    pub(super) fn named(name: &[u8], at: u32) -> Result<Self> {
        let text = String::from_utf8_lossy(name);
        let Some(own) = text.strip_prefix("spirv.") else { return Err(unlowered::operation(&text, at)) };
        if own.starts_with("ARM.Graph") {
            return Err(Error::new(at, format!("`{text}` is not supported: graphs of SPV_ARM_graph are no kernels")));
        }
        let unknown =
            || Error::new(at, format!("the dialect has no `{text}`")).with_suggestion(own, Definition::names());
        let definition = Definition::named(own).ok_or_else(unknown)?;
        let form = definition.form();
        Ok(Self {
            definition,
            pieces: form.pieces().filter(|&piece| piece != Piece::Blank).collect(),
            properties: form.properties().collect(),
            generic_properties: form.properties().chain(PLAIN.properties()).collect(),
            required: form.required().collect(),
        })
    }

    /// The custom form cannot go wrong here, but the generic one can.
    pub(super) fn check_properties(&self, operation: &Operation) -> Result<()> {
        if let Some(missing) = self.required.iter().find(|name| operation.property(name).is_none()) {
            return Err(fault(operation, format_args!("needs the property `{missing}`")));
        }
        operation.attributes.iter().try_for_each(|&(key, _)| match key {
            Key::Property(name) if !self.properties.contains(&name) => {
                Err(fault(operation, format_args!("has no property `{name}`")))
            }
            _ => Ok(()),
        })
    }
}
