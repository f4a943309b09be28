//! The linker. It gives the words that `spirv-link` gives, but each entry point keeps its own workgroup size.

mod decorations;
mod duplicates;
mod emit;
mod join;
mod symbols;
mod workgroup_size;

use lanescope_source::Diagnostic;

use crate::id_map::IdMap;
use crate::{Module, check_structure};
use decorations::Decorations;

#[derive(Clone, Copy, Debug, Default)]
pub struct LinkOptions {
    /// Exports stay exported.
    pub create_library: bool,
    /// Imports that nothing exports stay imports.
    pub allow_partial_linkage: bool,
    /// The modules may differ in version, and the result has the highest.
    pub use_highest_version: bool,
}

/// Links modules into one, whose generator is 0.
pub fn link(modules: &[Module], options: LinkOptions) -> Result<Module, Diagnostic> {
    modules.iter().try_for_each(check_structure)?;
    let joined = join::join(modules, options)?;
    let decorations = Decorations::of(&joined.module)?;
    let mut merges = Merges(IdMap::new(joined.module.words().len()));
    duplicates::merge_instruction_sets(&joined.module, &mut merges);
    duplicates::merge_types(&joined.module, &decorations, &mut merges);
    symbols::resolve(&joined, &decorations, options, &mut merges)?;
    emit::emit(&joined.module, &merges, options)
}

/// The ids that go away with their definitions, names and decorations, each with the id that takes its place.
struct Merges(IdMap<u32>);

impl Merges {
    fn merge(&mut self, dropped: u32, kept: u32) {
        self.0.set(dropped, kept);
    }

    fn is_dropped(&self, id: u32) -> bool {
        self.0.get(id) != 0
    }

    fn resolve(&self, id: u32) -> u32 {
        Some(self.0.get(id)).filter(|&kept| kept != 0).unwrap_or(id)
    }
}
