//! Picks functions out of a module by name.

use std::ops::Range;

use foldhash::HashSet;
use lanescope_source::{Diagnostic, demangle};
use spirv::{Decoration, Op};

use crate::module::{HEADER_WORDS, Instruction, Module};
use crate::string::literal_string;

/// The instructions that a listing shows.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Sorted ranges of words, or none for the whole module.
    functions: Option<Vec<Range<usize>>>,
}

impl Selection {
    pub fn everything() -> Self {
        Self::default()
    }

    /// The functions that go by this name: as a listing, the source or an entry point has it, or by number.
    ///
    /// Without its parameters, a name stands for all its overloads.
    pub fn function(module: &Module, name: &str) -> Result<Self, Diagnostic> {
        let is_it =
            |given: &str| given == name || given.split_once('(').is_some_and(|(start, _)| ends_with_path(start, name));
        let named =
            given_names(module).filter(|(_, given)| is_it(given) || demangle(given).is_some_and(|given| is_it(&given)));
        let named: HashSet<u32> = named.map(|(id, _)| id).collect();
        let bare = name.strip_prefix('%').unwrap_or(name);
        let wanted = |id: u32| named.contains(&id) || bare.parse() == Ok(id) || &module.id_text(id)[1..] == bare;
        let found: Vec<_> = functions(module).filter(|&(id, _)| wanted(id)).map(|(_, words)| words).collect();
        if found.is_empty() {
            return Err(no_such_function(module, name));
        }
        Ok(Self { functions: Some(found) })
    }

    pub fn instructions<'m>(&self, module: &'m Module) -> impl Iterator<Item = Instruction<'m>> + use<'m> {
        self.ranges(module).into_iter().flat_map(|words| module.instructions_in(words))
    }

    pub(crate) fn is_everything(&self) -> bool {
        self.functions.is_none()
    }

    pub(crate) fn ranges(&self, module: &Module) -> Vec<Range<usize>> {
        self.functions.clone().unwrap_or_else(|| std::iter::once(HEADER_WORDS..module.words().len()).collect())
    }

    pub(crate) fn contains(&self, instruction: Instruction<'_>) -> bool {
        self.functions.as_ref().is_none_or(|functions| {
            let next = functions.partition_point(|words| words.end <= instruction.start());
            functions.get(next).is_some_and(|words| words.contains(&instruction.start()))
        })
    }
}

/// Whether `name` is the end of a C++ name such as `int space::name<float>`.
fn ends_with_path(full: &str, name: &str) -> bool {
    let without_arguments = full.split('<').next().unwrap_or(full);
    let is_end =
        |text: &str| text.strip_suffix(name).is_some_and(|start| start.is_empty() || start.ends_with([':', ' ']));
    is_end(full) || is_end(without_arguments)
}

fn no_such_function(module: &Module, name: &str) -> Diagnostic {
    const SHOWN: usize = 12;
    let mut names: Vec<String> = functions(module).take(SHOWN + 1).map(|(id, _)| module.id_text(id)).collect();
    if let Some(last) = names.get_mut(SHOWN) {
        "...".clone_into(last);
    }
    let note = if names.is_empty() { "it has no functions".to_owned() } else { format!("it has {}", names.join(", ")) };
    Diagnostic::error(format!("the module has no function `{name}`")).in_file(module.name()).with_note(note)
}

/// Each function's id and words. One without an end reaches to the next.
pub(crate) fn functions(module: &Module) -> impl Iterator<Item = (u32, Range<usize>)> {
    module.instructions().filter(|next| next.is(Op::Function)).map(|function| {
        let mut rest = module.instructions_in(function.end()..module.words().len());
        let end = match rest.find(|next| next.is(Op::FunctionEnd) || next.is(Op::Function)) {
            Some(next) if next.is(Op::Function) => next.start(),
            Some(end) => end.end(),
            None => module.words().len(),
        };
        (function.words()[2], function.start()..end)
    })
}

/// The names that `OpName`, entry points and linkage give to ids.
pub fn given_names(module: &Module) -> impl Iterator<Item = (u32, String)> {
    module.instructions().filter_map(|instruction| match (instruction.op()?, instruction.operands()) {
        (Op::Name, &[id, ref name @ ..]) | (Op::EntryPoint, &[_, id, ref name @ ..]) => {
            Some((id, literal_string(name).0))
        }
        (Op::Decorate, &[id, decoration, ref name @ ..]) if decoration == Decoration::LinkageAttributes as u32 => {
            Some((id, literal_string(name).0))
        }
        _ => None,
    })
}
