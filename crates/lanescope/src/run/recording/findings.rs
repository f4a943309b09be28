//! Finds the steps of a recording at which the findings of the plain run happened.

use lanescope_launch::FindingKind;
use lanescope_launch::recording::{Place, Replay, TimedAccess, TimedFault};

use super::Subgroup;
use crate::run::{Finding, Site};

pub(super) fn steps_of(finding: &Finding, replay: &Replay, subgroup: Subgroup) -> [Option<usize>; 2] {
    let is = |kind: FindingKind| finding.kind == kind.name();
    let own = |site: &&Site| site.workgroup == subgroup.workgroup && site.subgroup == subgroup.index;
    let [site, other] = [Some(&finding.site).filter(own), finding.other.as_ref().filter(own)];
    let fault = replay.faults.iter().find(|fault| is_cause(fault, finding));
    if is(FindingKind::DataRace) {
        // A race with another workgroup is no fault within this one. Any access to those bytes would do for it, and the
        // checker names the first after the other side, and the last before it.
        let later = site.and_then(|site| match fault {
            Some(fault) => last_visit(replay, site, fault.steps),
            None => accesses(&replay.accesses, finding, site).next(),
        });
        let is_later_group = finding.site.workgroup != subgroup.workgroup;
        let end = fault.map(|fault| fault.accesses).or(is_later_group.then_some(replay.accesses.len()));
        let earlier = other.zip(end).and_then(|(other, end)| {
            accesses(replay.accesses.get(..end).unwrap_or(&replay.accesses), finding, other).next_back()
        });
        return [later, earlier];
    }
    // An endless loop is at fault in every round, so also in the last that was recorded.
    let end = fault.map(|fault| fault.steps).or(is(FindingKind::StepLimit).then_some(replay.steps.len()));
    [site, other].map(|side| last_visit(replay, side?, end?))
}

fn is_cause(fault: &TimedFault, finding: &Finding) -> bool {
    let site = &finding.site;
    fault.kind.name() == finding.kind
        && fault.invocation == site.invocation
        && fault.place.spirv_offset == site.spirv_offset
        && is_at(&fault.place, site)
        && fault.rival.is_none_or(|rival| finding.other.as_ref().is_some_and(|other| other.spirv_offset == rival))
}

fn is_at(place: &Place, site: &Site) -> bool {
    match (&place.source, &site.file) {
        (Some((file, line)), Some(own)) => site.line == Some(*line) && file == own,
        _ => place.spirv_offset == site.spirv_offset,
    }
}

/// Among the steps before `end`. An unwritten value is reported when it is used, which may be long after its read.
fn last_visit(replay: &Replay, site: &Site, end: usize) -> Option<usize> {
    replay.steps[..end].iter().rposition(|step| step.active >> site.lane & 1 != 0 && is_at(&step.place, site))
}

/// The steps in which one side of a race touches the bytes in question.
fn accesses(all: &[TimedAccess], finding: &Finding, site: &Site) -> impl DoubleEndedIterator<Item = usize> {
    // The widest scalar. The offset is that of the later access, which may start before the earlier one.
    const REACH: i64 = 8;
    let own = move |access: &&TimedAccess| access.lane == site.lane && access.spirv_offset == site.spirv_offset;
    let gap = move |access: &TimedAccess| {
        let offset = finding.offset.unwrap_or(access.offset);
        if (access.offset..access.offset.saturating_add(access.bytes.into())).contains(&offset) {
            return Some(0);
        }
        Some(access.offset.saturating_sub(offset)).filter(|gap| (0..REACH).contains(gap))
    };
    let nearest = all.iter().filter(own).filter_map(gap).min();
    all.iter().filter(own).filter(move |access| nearest.is_some() && gap(access) == nearest).map(|access| access.step)
}
