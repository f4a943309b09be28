//! The decorations of each id, directly or through a group.

use foldhash::HashMap;
use lanescope_source::Diagnostic;
use spirv::{Decoration, Op};

use crate::module::Module;

const WHOLE: u32 = u32::MAX;
/// Groups multiply decorations by targets. They may give no more words than this in all.
const MOST_GROUPED_WORDS: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Applied<'m> {
    /// The decoration and its parameters.
    pub words: &'m [u32],
    /// The member of a struct, or `WHOLE`.
    pub member: u32,
}

impl Applied<'_> {
    pub(super) fn is(self, decoration: Decoration) -> bool {
        self.words[0] == decoration as u32
    }
}

pub(super) struct Decorations<'m>(HashMap<u32, Vec<Applied<'m>>>);

impl<'m> Decorations<'m> {
    pub(super) fn of(module: &'m Module) -> Result<Self, Diagnostic> {
        let mut all: HashMap<u32, Vec<Applied<'m>>> = HashMap::default();
        let mut grouped = Vec::new();
        for instruction in module.preamble() {
            match (instruction.op(), instruction.operands()) {
                (Some(Op::Decorate | Op::DecorateId | Op::DecorateString), &[id, ref words @ ..]) => {
                    all.entry(id).or_default().push(Applied { words, member: WHOLE });
                }
                (
                    Some(Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString),
                    &[id, member, ref words @ ..],
                ) => {
                    all.entry(id).or_default().push(Applied { words, member });
                }
                (Some(Op::GroupDecorate), &[group, ref ids @ ..]) => {
                    grouped.extend(ids.iter().map(|&id| (group, id, WHOLE)));
                }
                (Some(Op::GroupMemberDecorate), &[group, ref pairs @ ..]) => {
                    grouped.extend(pairs.as_chunks().0.iter().map(|&[id, member]| (group, id, member)));
                }
                _ => {}
            }
        }
        let mut grouped_words = 0;
        for (group, id, member) in grouped {
            let shared = all.get(&group).cloned().unwrap_or_default();
            grouped_words += shared.iter().map(|applied| applied.words.len()).sum::<usize>();
            if grouped_words > MOST_GROUPED_WORDS {
                let message = format!("decoration groups apply more than {MOST_GROUPED_WORDS} words of decorations");
                return Err(Diagnostic::error(message).in_file(module.name()));
            }
            all.entry(id).or_default().extend(shared.into_iter().map(|applied| Applied { member, ..applied }));
        }
        let sorted = all.into_iter().map(|(id, mut list)| {
            list.sort_unstable();
            list.dedup();
            (id, list)
        });
        Ok(Self(sorted.collect()))
    }

    /// Sorted and without repeats, so that two ids compare.
    pub(super) fn on(&self, id: u32) -> &[Applied<'m>] {
        self.0.get(&id).map_or(&[], Vec::as_slice)
    }

    pub(super) fn find(&self, id: u32, decoration: Decoration) -> Option<Applied<'m>> {
        let all = self.on(id);
        all.binary_search_by_key(&(decoration as u32), |applied| applied.words[0]).ok().map(|index| all[index])
    }
}
