//! The decorations of each id, directly or through a group.

use foldhash::HashMap;
use spirv::{Decoration, Op};

use crate::module::Module;

const WHOLE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Applied<'m> {
    /// The member of a struct, or `WHOLE`.
    pub member: u32,
    /// The decoration and its parameters.
    pub words: &'m [u32],
}

impl Applied<'_> {
    pub(super) fn is(self, decoration: Decoration) -> bool {
        self.words[0] == decoration as u32
    }
}

pub(super) struct Decorations<'m> {
    direct: HashMap<u32, Vec<Applied<'m>>>,
    /// The groups of each id, and the member that each applies to.
    groups: HashMap<u32, Vec<(u32, u32)>>,
}

impl<'m> Decorations<'m> {
    pub(super) fn of(module: &'m Module) -> Self {
        let mut all = Self { direct: HashMap::default(), groups: HashMap::default() };
        for instruction in module.instructions().take_while(|next| !next.is(Op::Function)) {
            match (instruction.op(), instruction.operands()) {
                (Some(Op::Decorate | Op::DecorateId | Op::DecorateString), &[id, ref words @ ..]) => {
                    all.direct.entry(id).or_default().push(Applied { member: WHOLE, words });
                }
                (
                    Some(Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString),
                    &[id, member, ref words @ ..],
                ) => {
                    all.direct.entry(id).or_default().push(Applied { member, words });
                }
                (Some(Op::GroupDecorate), &[group, ref ids @ ..]) => {
                    for &id in ids {
                        all.groups.entry(id).or_default().push((group, WHOLE));
                    }
                }
                (Some(Op::GroupMemberDecorate), &[group, ref pairs @ ..]) => {
                    for &[id, member] in pairs.as_chunks().0 {
                        all.groups.entry(id).or_default().push((group, member));
                    }
                }
                _ => {}
            }
        }
        all
    }

    /// Sorted and without repeats, so that two ids compare.
    pub(super) fn on(&self, id: u32) -> Vec<Applied<'m>> {
        let direct = |id: u32| self.direct.get(&id).into_iter().flatten().copied();
        let groups = self.groups.get(&id).into_iter().flatten();
        let grouped =
            groups.flat_map(|&(group, member)| direct(group).map(move |applied| Applied { member, ..applied }));
        let mut all: Vec<_> = direct(id).chain(grouped).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}
