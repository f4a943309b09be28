//! Reads of inactive lanes that are not yet findings.
//!
//! A general shuffle is four shuffles and three selections, so it reads lanes that its source never named. A read is
//! therefore let off if a selection passes its value over. Any other is reported: when the value is used, when the
//! shuffle runs again, or when the SIMD group ends.

use super::Check;
use crate::emulator::log::Fault;
use crate::emulator::simd_group::{Lanes, Mask, has, lanes};
use crate::emulator::step::StepId;

#[derive(Clone)]
pub(super) struct Suspect {
    shuffle: StepId,
    lanes: Mask,
    origins: Lanes<u8>,
}

impl Check<'_, '_> {
    /// In these lanes, the current step reads an inactive one.
    pub(super) fn suspect(&mut self, lanes: Mask, origins: &Lanes<usize>) {
        const MOST_SUSPECTS: usize = 256;
        let shuffle = self.machine.group.at;
        let oldest = self.group().suspects.first().map(|oldest| oldest.shuffle);
        let is_full = self.group().suspects.len() == MOST_SUSPECTS;
        self.convict(|suspect| suspect == shuffle || (is_full && Some(suspect) == oldest));
        if lanes != 0 {
            self.group().suspects.push(Suspect { shuffle, lanes, origins: origins.map(|origin| origin as u8) });
        }
    }

    /// Gives the lane that was read, if this read was still open.
    pub(super) fn acquit(&mut self, shuffle: StepId, lane: usize) -> Option<usize> {
        let suspect =
            self.group().suspects.iter_mut().find(|suspect| suspect.shuffle == shuffle && has(suspect.lanes, lane))?;
        suspect.lanes &= !(1 << lane);
        Some(suspect.origins[lane].into())
    }

    pub(super) fn convict_lane(&mut self, shuffle: StepId, lane: usize) {
        if let Some(source) = self.acquit(shuffle, lane) {
            self.report_inactive(shuffle, lane, source);
        }
    }

    pub(super) fn convict(&mut self, is_due: impl Fn(StepId) -> bool) {
        let due: Vec<_> = self.group().suspects.extract_if(.., |suspect| is_due(suspect.shuffle)).collect();
        for Suspect { shuffle, lanes: open, origins } in due {
            lanes(open).for_each(|lane| self.report_inactive(shuffle, lane, origins[lane].into()));
        }
    }

    fn report_inactive(&mut self, shuffle: StepId, lane: usize, source: usize) {
        let is_empty = !has(self.machine.group.present, source);
        self.machine.report_at(shuffle, lane, Fault::InactiveLane { source, is_empty });
    }
}
