//! Matches imports to exports.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use lanescope_source::Diagnostic;
use spirv::{Decoration, LinkageType, Op};

use super::decorations::Decorations;
use super::join::Joined;
use super::{LinkOptions, Merges};
use crate::Intrinsic;
use crate::module::{Instruction, Module};
use crate::string::{self, literal_string};

/// An import and its export may differ in the first of these, and for SIMD functions in all.
const NOT_COMPARED: [Decoration; 5] = [
    Decoration::LinkageAttributes,
    Decoration::ReferencedIndirectlyINTEL,
    Decoration::StackCallINTEL,
    Decoration::VectorComputeFunctionINTEL,
    Decoration::VectorComputeCallableFunctionINTEL,
];

/// What a `LinkageAttributes` decoration says.
pub(super) struct Symbol<'m> {
    pub id: u32,
    name: &'m [u32],
    /// None for a linkage that is newer than the `spirv` crate.
    pub linkage: Option<LinkageType>,
}

impl<'m> Symbol<'m> {
    pub(super) fn declared_by(instruction: Instruction<'m>) -> Option<Self> {
        let &[id, decoration, ref name @ .., linkage] = instruction.operands() else { return None };
        (instruction.is(Op::Decorate) && decoration == Decoration::LinkageAttributes as u32).then(|| Self {
            id,
            name,
            linkage: LinkageType::from_u32(linkage),
        })
    }

    fn error(&self, joined: &Joined<'_>, cause: &str) -> Diagnostic {
        Diagnostic::error(format!("\"{}\" {cause}", literal_string(self.name).0)).at(joined.label(self.id))
    }
}

/// Returns whether imports of intrinsics are left.
pub(super) fn resolve(
    joined: &Joined<'_>,
    decorations: &Decorations<'_>,
    options: LinkOptions,
    merges: &mut Merges,
) -> Result<bool, Diagnostic> {
    let module = &joined.module;
    let symbols = module.preamble().filter_map(Symbol::declared_by);
    let mut imports = Vec::new();
    let mut exports: HashMap<Vec<u8>, Symbol<'_>> = HashMap::default();
    let mut exported = HashSet::default();
    for symbol in symbols.filter(|symbol| decorations.find(symbol.id, Decoration::BuiltIn).is_none()) {
        if symbol_type(module, symbol.id).is_none() {
            return Err(symbol.error(joined, "has linkage, but is neither a function nor a variable"));
        }
        if symbol.linkage == Some(LinkageType::Import) {
            imports.push(symbol);
            continue;
        }
        let Some(linkage) = symbol.linkage else {
            return Err(symbol.error(joined, "has weak linkage, which is not supported"));
        };
        match exports.entry(string::to_vec(symbol.name)) {
            Entry::Vacant(free) => {
                exported.insert(free.insert(symbol).id);
            }
            Entry::Occupied(first) if linkage == LinkageType::LinkOnceODR && first.get().linkage == Some(linkage) => {}
            Entry::Occupied(first) => {
                let diagnostic = symbol.error(joined, "is exported more than once");
                return Err(diagnostic.at(joined.label(first.get().id).with_text("the first export")));
            }
        }
    }
    let mut has_intrinsics = false;
    for import in imports {
        match exports.get(&string::to_vec(import.name)) {
            _ if exported.contains(&import.id) => return Err(import.error(joined, "is imported, but exported as well")),
            Some(export) => bind(joined, decorations, &import, export, options, merges)?,
            None if options.allow_partial_linkage => {}
            None if options.knows_simd && Intrinsic::imported_as(&literal_string(import.name).0).is_some() => {
                has_intrinsics = true;
            }
            None => {
                let diagnostic = import.error(joined, "is imported, but no module exports it");
                return Err(diagnostic.with_note("--allow-partial-linkage leaves it to a later link"));
            }
        }
    }
    Ok(has_intrinsics)
}

fn bind(
    joined: &Joined<'_>,
    decorations: &Decorations<'_>,
    import: &Symbol<'_>,
    export: &Symbol<'_>,
    options: LinkOptions,
    merges: &mut Merges,
) -> Result<(), Diagnostic> {
    let module = &joined.module;
    let mismatch = |cause| import.error(joined, cause).at(joined.label(export.id).with_text("the export"));
    let type_of = |symbol: &Symbol<'_>| symbol_type(module, symbol.id).map(|id| merges.resolve(id));
    if type_of(import) != type_of(export) {
        return Err(mismatch("is imported with another type than it is exported with"));
    }
    let ignored = if options.knows_simd { &NOT_COMPARED[..] } else { &NOT_COMPARED[..1] };
    let decorations_of = |symbol: &Symbol<'_>| {
        decorations.on(symbol.id).iter().filter(|applied| !ignored.iter().any(|&decoration| applied.is(decoration)))
    };
    if !decorations_of(import).eq(decorations_of(export)) {
        return Err(mismatch("is imported with other decorations than it is exported with"));
    }
    merges.merge(import.id, export.id);
    // What is defined inside a dropped function goes with it, and nothing else can use it.
    if let Some(inside) = module.function_body(import.id) {
        inside.filter_map(Instruction::result).for_each(|id| merges.merge(id, export.id));
    }
    Ok(())
}

fn symbol_type(module: &Module, id: u32) -> Option<u32> {
    let definition = module.definition(id)?;
    match definition.op()? {
        Op::Function => Some(definition.operands()[1]),
        Op::Variable | Op::UntypedVariableKHR => definition.result_type(),
        _ => None,
    }
}
