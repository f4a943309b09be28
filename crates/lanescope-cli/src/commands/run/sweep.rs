//! Gathers what the runs of one command have shown. Most commands have one run.

use std::collections::HashMap;
use std::time::Duration;

use lanescope::Diagnostic;
use lanescope::run::{Dispatch, Finding, Mismatch, Printed, Report, Runner, Traced};

#[derive(Default)]
pub(super) struct Sweep {
    pub runs: Vec<Run>,
    /// Each with the indices of the runs that have it.
    pub faults: Vec<(Fault, Vec<usize>)>,
    /// Of the first run on the CPU engine, which alone prints and traces.
    pub printed: Vec<Printed>,
    pub trace: Vec<Traced>,
    pub left_out: u64,
    indices: HashMap<String, usize>,
}

pub(super) struct Run {
    pub runner: Runner,
    pub subgroup_size: u32,
    pub description: String,
    pub durations: Vec<Duration>,
}

pub(super) enum Fault {
    Finding(Finding),
    /// With what `--expect` wants.
    Unexpected(Mismatch),
    /// With the first run.
    Disagreement(Mismatch),
}

impl Sweep {
    pub(super) fn add(&mut self, dispatch: &Dispatch, report: Report, mismatches: Vec<Fault>) {
        let (run, runner) = (self.runs.len(), dispatch.runner());
        if self.runs.iter().all(|earlier| earlier.runner != Runner::Cpu) {
            (self.printed, self.trace, self.left_out) = (report.printed, report.trace, report.left_out);
        }
        let faults = report.findings.into_iter().map(Fault::Finding).chain(mismatches);
        for fault in faults {
            let index = *self.indices.entry(fault.identity()).or_insert(self.faults.len());
            match self.faults.get_mut(index) {
                Some((_, runs)) if !runs.contains(&run) => runs.push(run),
                _ => self.faults.push((fault, vec![run])),
            }
        }
        let (subgroup_size, description) = (dispatch.subgroup_size(), dispatch.description());
        self.runs.push(Run { runner, subgroup_size, description, durations: report.durations });
    }

    /// In a sweep, each says which runs have it.
    pub(super) fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        self.faults.iter().map(|(fault, runs)| {
            let mut diagnostic = match fault {
                Fault::Finding(finding) => finding.diagnostic.clone(),
                Fault::Unexpected(mismatch) => mismatch.diagnostic.clone(),
                Fault::Disagreement(mismatch) => return mismatch.diagnostic.clone(),
            };
            let descriptions: Vec<_> = runs.iter().map(|&run| self.runs[run].description.as_str()).collect();
            match self.runs.len() {
                1 => {}
                all if all == runs.len() => diagnostic.notes.insert(0, "this is so in every run".to_owned()),
                _ => diagnostic.notes.insert(0, format!("this is so {}", descriptions.join(", and "))),
            }
            diagnostic
        })
    }
}

impl Fault {
    /// What is the same for one mistake in different runs.
    fn identity(&self) -> String {
        match self {
            Self::Finding(Finding { kind, variable, site, other, .. }) => {
                let mut offsets = [site, other.as_ref().unwrap_or(site)].map(|site| site.spirv_offset);
                offsets.sort_unstable();
                format!("{kind} {variable:?} {offsets:?}")
            }
            Self::Unexpected(mismatch) | Self::Disagreement(mismatch) => mismatch.message.clone(),
        }
    }
}
