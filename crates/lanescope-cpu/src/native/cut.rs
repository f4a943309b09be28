//! Cuts a run of instructions into regions.

use std::ops::Range;

use lanescope_ir::Type;

use super::graph::Graph;
use super::groups::{Constants, Member};
use super::operations::compute;
use crate::code::{Inst, Meaning, Work};
use crate::vector::WINDOWS;

/// A longer region gains nothing, and the search for its groups grows with the square of its length.
const MOST_INSTRUCTIONS: usize = 256;

/// Gives each region with the member that each of its instructions is, if any.
pub(super) fn regions(
    insts: &[Inst],
    meanings: &[Meaning],
    constants: &Constants,
) -> Vec<(Range<usize>, Vec<Option<Member>>)> {
    let (mut regions, mut start, trials) = (Vec::new(), 0, Graph::default());
    while start < meanings.len() {
        let (mut members, mut groups) = (Vec::<Option<Member>>::new(), 0);
        for (position, meaning) in meanings.iter().enumerate().skip(start).take(MOST_INSTRUCTIONS) {
            let member = Member::new(&insts[position], meaning, &insts[start..position], constants);
            let fits = match (meaning.work, member) {
                (Work::Scalar(op, types, to), _) => {
                    let from = types.into_iter().rfind(|&ty| ty != Type::Void).unwrap_or(to);
                    let known = |index| known_bits(&insts[start..=position], &meanings[start..], index, constants);
                    let arg = |index: usize| trials.constant(types[index], known(index).unwrap_or(types[index].ones()));
                    compute(&trials, op, from, to, &[0, 1, 2].map(arg)).is_some()
                }
                (Work::Load(..) | Work::Store(..), None) => false,
                (_, Some(member)) => {
                    let earlier = || members.iter().flatten();
                    groups += usize::from(earlier().all(|earlier| earlier.key != member.key));
                    groups <= WINDOWS && earlier().all(|earlier| member.commutes_with(earlier))
                }
                _ => true,
            };
            if !fits {
                break;
            }
            members.push(member);
        }
        let range = start..start + members.len();
        start = range.end.max(start + 1);
        // The interpreter does one plain operation as quickly.
        if !matches!(members[..], [] | [None]) {
            regions.push((range, members));
        }
    }
    regions
}

/// An argument of the last instruction, if it is a constant that may have been spread by an earlier one.
fn known_bits(insts: &[Inst], meanings: &[Meaning], index: usize, constants: &Constants) -> Option<u64> {
    let (last, earlier) = insts.split_last()?;
    let spreads = earlier.iter().zip(meanings).rev().take_while(|(_, meaning)| matches!(meaning.work, Work::Spread(_)));
    let spread = spreads.map(|(inst, _)| inst).find(|inst| inst.result == last.args[index]);
    constants.get(&spread.map_or(last.args[index], |inst| inst.args[0])).copied()
}
