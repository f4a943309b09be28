//! The linker. It gives the words that `spirv-link` gives, but each entry point keeps its own workgroup size.

mod decorations;
mod duplicates;
mod emit;
mod join;
mod symbols;
mod workgroup_size;

use lanescope_source::Diagnostic;
use spirv::Op;

use crate::functions::functions;
use crate::id_map::IdMap;
use crate::{Module, check_structure};
use decorations::Decorations;

#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "these are independent flags of a command")]
pub struct LinkOptions {
    /// Exports stay exported.
    pub create_library: bool,
    /// Imports that nothing exports stay imports.
    pub allow_partial_linkage: bool,
    /// The modules may differ in version, and the result has the highest.
    pub use_highest_version: bool,
    /// Unlike in `spirv-link`, an [`Intrinsic`](crate::Intrinsic) stays an import, and the import of a SIMD function
    /// need not repeat the decorations that make it one.
    pub knows_simd: bool,
}

/// Links modules into one, whose generator is 0.
pub fn link(modules: &[Module], options: LinkOptions) -> Result<Module, Diagnostic> {
    modules.iter().try_for_each(check_structure)?;
    let joined = join::join(modules, options)?;
    let decorations = Decorations::of(&joined.module)?;
    let mut merges = Merges(joined.module.id_map());
    duplicates::merge_instruction_sets(&joined.module, &mut merges);
    duplicates::merge_types(&joined.module, &decorations, &mut merges);
    let has_intrinsics = symbols::resolve(&joined, &decorations, options, &mut merges)?;
    if has_intrinsics {
        let options = LinkOptions { allow_partial_linkage: true, ..options };
        return with_imports_first(&emit::emit(&joined.module, &merges, options)?);
    }
    emit::emit(&joined.module, &merges, options)
}

/// A function without a body must stand before those that have one, whichever module it came from.
fn with_imports_first(module: &Module) -> Result<Module, Diagnostic> {
    let is_import =
        |&(id, _): &(u32, _)| module.function_body(id).is_some_and(|mut body| !body.any(|next| next.is(Op::Label)));
    let imports: Vec<_> = functions(module).filter(is_import).map(|(_, words)| words).collect();
    let all = module.words();
    let mut kept = functions(module).next().map_or(all.len(), |(_, words)| words.start);
    let mut words = all[..kept].to_vec();
    words.extend(imports.iter().flat_map(|import| &all[import.clone()]));
    for import in imports {
        words.extend(&all[kept..import.start]);
        kept = import.end;
    }
    words.extend(&all[kept..]);
    Module::from_words(module.name(), words)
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
