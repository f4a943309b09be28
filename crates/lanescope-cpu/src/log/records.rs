//! Keeps what is printed and traced as bits, and makes text of it once the dispatch has ended.

use std::ops::Range;

use lanescope_ir::probe::Purpose;
use lanescope_ir::{pointer, printf};
use lanescope_launch::number::{Number, Value};
use lanescope_launch::{Output, Printed, Traced};

use super::Sighting;
use crate::memory::global_at;
use crate::{Kernel, limits};

/// What a record counts for beside its values.
const RECORD_WORDS: usize = 4;

/// A thread takes its teams in order. It keeps the records of each that starts within the limit, as far as they alone
/// fit it, so the first records of the dispatch are the same for any number of threads.
#[derive(Default)]
pub(crate) struct Records {
    kept: Vec<(Sighting, Range<usize>)>,
    values: Vec<u64>,
    /// What the current team may still add.
    room: usize,
    count: u64,
}

impl Records {
    pub(crate) fn start_team(&mut self) {
        let is_full = self.kept.len() * RECORD_WORDS + self.values.len() >= limits::OUTPUT_WORDS;
        self.room = if is_full { 0 } else { limits::OUTPUT_WORDS };
    }

    pub(crate) fn add(&mut self, at: Sighting, values: impl ExactSizeIterator<Item = u64>) {
        self.count += 1;
        if self.room > 0 {
            self.room = self.room.saturating_sub(RECORD_WORDS + values.len());
            self.kept.push((at, self.values.len()..self.values.len() + values.len()));
            self.values.extend(values);
        }
    }
}

/// Adds the records of the workgroups before `end`.
pub(super) fn write(kernel: &Kernel, threads: &[Records], end: u64, output: &mut Output) {
    let mut all: Vec<_> = threads
        .iter()
        .flat_map(|thread| thread.kept.iter().map(|(at, values)| (at, &thread.values[values.clone()])))
        .filter(|(at, _)| at.group < end)
        .collect();
    all.sort_by_key(|(at, _)| (at.group, at.local_index));
    let (mut words, mut bytes) = (0, 0);
    for (at, values) in all {
        if words >= limits::OUTPUT_WORDS || bytes >= limits::OUTPUT_BYTES {
            let count: u64 = threads.iter().map(|thread| thread.count).sum();
            output.left_out = count - (output.printed.len() + output.traced.len()) as u64;
            return;
        }
        words += RECORD_WORDS + values.len();
        bytes += write_one(kernel, at, values, output);
    }
    output.left_out = threads.iter().map(|thread| thread.count - thread.kept.len() as u64).sum();
}

/// Gives the length of its text.
fn write_one(kernel: &Kernel, at: &Sighting, values: &[u64], output: &mut Output) -> usize {
    let (program, site) = (&kernel.program, kernel.code.site(at.site));
    let probe = kernel.probe_at(at.site).expect("only probes make records");
    let invocation = kernel.geometry.grid.global_id(at.group, at.local_index);
    match &probe.purpose {
        Purpose::Print(format) => {
            let literal = |address| program.string_at(global_at(address)?, pointer::offset(address));
            let text = format.render(values, &|address| literal(address).unwrap_or_else(|| "(no literal)".to_owned()));
            let length = text.len();
            output.printed.push(Printed { invocation, text, is_line: format.dialect == printf::Dialect::Vulkan });
            length
        }
        Purpose::Trace(path) => {
            let ((indices, stored), numbers) = (values.split_at(path.indices()), &probe.numbers[path.indices()..]);
            let place = path.spell(indices.iter().map(|&index| index as i64));
            let values =
                stored.iter().zip(numbers).map(|(&bits, number)| Value::new(number.unwrap_or(Number::U8), bits));
            let length = path.variable.len() + place.len();
            output.traced.push(Traced {
                invocation,
                source: program.origins[site.origin].source,
                variable: path.variable.clone(),
                place,
                values: values.collect(),
                is_boolean: numbers.iter().all(Option::is_none),
            });
            length
        }
        Purpose::NotFinite { .. } | Purpose::Undefined { .. } | Purpose::OutsideImage { .. } => {
            unreachable!("these make findings")
        }
        Purpose::Record(_) => unreachable!("these go to the recorder"),
    }
}
