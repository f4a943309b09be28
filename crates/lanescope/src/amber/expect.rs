//! Judges an `EXPECT`.

use lanescope_launch::number::{self, Value};
use lanescope_source::Span;

use super::buffers::Buffers;
use super::syntax::{Expectation, Relation, Wanted};
use super::{Script, texels};
use crate::Diagnostic;

/// How far Amber lets a float be from the one that `EQ` wants.
const EQUAL_PERCENT: f64 = 1e-6;

pub(super) struct Failure {
    message: String,
    notes: Vec<String>,
    /// Of the value that is not met.
    span: Option<Span>,
}

impl Failure {
    pub(super) fn new(message: String) -> Self {
        Self { message, notes: Vec::new(), span: None }
    }

    pub(super) fn counting(mut self, misses: usize, total: usize, things: &str) -> Self {
        let verb = if misses == 1 { "differs" } else { "differ" };
        self.notes.extend((total > 1).then(|| format!("{misses} of {total} {things} {verb}")));
        self
    }

    pub(super) fn explain(self, script: &Script, command: Span) -> Diagnostic {
        let error = script.error(self.span.unwrap_or(command), format!("{} [mismatch]", self.message));
        self.notes.into_iter().fold(error, Diagnostic::with_note)
    }
}

/// A number that is not as it should be.
struct Miss {
    offset: u64,
    got: Value,
    wanted: Value,
}

impl Miss {
    fn distance(&self) -> f64 {
        Some((self.got.to_f64() - self.wanted.to_f64()).abs()).filter(|it| !it.is_nan()).unwrap_or(f64::INFINITY)
    }
}

pub(super) fn judge(script: &Script, buffers: &Buffers, expectation: &Expectation) -> Option<Failure> {
    match *expectation {
        Expectation::Values { buffer, relation, ref values } => {
            judge_values(&script.declared.buffers[buffer].name, buffers.judged(buffer), relation, values)
        }
        Expectation::Patch(ref patch) => {
            let name = &script.declared.buffers[patch.buffer].name;
            texels::judge_patch(name, buffers.judged(patch.buffer), buffers.pictures[patch.buffer], patch)
        }
        Expectation::Same(pair) | Expectation::Near(pair, _) | Expectation::Alike(pair, _) => {
            let ([ours, theirs], [got, wanted]) =
                (pair.map(|it| &script.declared.buffers[it]), pair.map(|it| buffers.judged(it)));
            let (name, other) = (&ours.name, &theirs.name);
            if ours.element.numbers != theirs.element.numbers || ours.element.size != theirs.element.size {
                return Some(Failure::new(format!("`{name}` and `{other}` have different types")));
            }
            if got.len() != wanted.len() {
                return Some(Failure::new(format!("`{name}` has {} bytes, and `{other}` {}", got.len(), wanted.len())));
            }
            let places =
                || ours.element.places().take_while(|&(at, number)| at as usize + number::size(number) <= got.len());
            let pairs = places().map(|(offset, number)| {
                let [got, wanted] = [got, wanted].map(|bytes| Value::read(number, &bytes[offset as usize..]));
                Miss { offset, got, wanted }
            });
            let misses = pairs.filter(|pair| pair.got != pair.wanted);
            match *expectation {
                _ if got == wanted => None,
                Expectation::Alike(_, tolerance) => {
                    let distance = texels::histogram_distance(got, wanted);
                    let message =
                        format!("the histograms of `{name}` and `{other}` are {distance} apart, above {tolerance}");
                    (distance > tolerance).then(|| Failure::new(message))
                }
                Expectation::Near(_, tolerance) => {
                    let error =
                        (misses.map(|miss| miss.distance().powi(2)).sum::<f64>() / places().count() as f64).sqrt();
                    let message =
                        format!("`{name}` and `{other}` differ by a root mean square of {error}, above {tolerance}");
                    (error > tolerance).then(|| Failure::new(message))
                }
                _ => Some(
                    summary(misses, places().count(), name, &|wanted| format!("`{other}` has {wanted}"))
                        .unwrap_or_else(|| Failure::new(format!("`{name}` and `{other}` differ in their padding"))),
                ),
            }
        }
    }
}

fn judge_values(name: &str, bytes: &[u8], relation: Relation, values: &[(u64, Wanted, Span)]) -> Option<Failure> {
    let is_outside = |(offset, wanted, _): &&(u64, Wanted, Span)| {
        offset + number::size(wanted.stored_as) as u64 > bytes.len() as u64
    };
    if let Some(&(offset, _, span)) = values.iter().find(is_outside) {
        let message = format!("`{name}` has {} bytes, and so no value at offset {offset}", bytes.len());
        return Some(Failure { span: Some(span), ..Failure::new(message) });
    }
    let pairs = values.iter().map(|&(offset, wanted, span)| {
        (Miss { offset, got: Value::read(wanted.stored_as, &bytes[offset as usize..]), wanted: wanted.value }, span)
    });
    let mut misses = pairs.filter(|(pair, _)| !holds(relation, pair.got, pair.wanted)).peekable();
    let span = misses.peek().map(|miss| miss.1);
    let failure = summary(misses.map(|miss| miss.0), values.len(), name, &|wanted| demand(relation, wanted))?;
    Some(Failure { span, ..failure })
}

fn holds(relation: Relation, got: Value, wanted: Value) -> bool {
    let (x, y, integers) = (got.to_f64(), wanted.to_f64(), got.to_integer().zip(wanted.to_integer()));
    let order = integers.map_or(x.partial_cmp(&y), |(x, y)| Some(x.cmp(&y)));
    let is_within = |most: f64| x == y || x.is_nan() && y.is_nan() || y.is_finite() && (x - y).abs() <= most;
    let is_equal = integers.map_or(is_within(y.abs() * EQUAL_PERCENT / 100.0), |(x, y)| x == y);
    match relation {
        Relation::Equal => is_equal,
        Relation::NotEqual => !is_equal,
        Relation::Within(_) | Relation::WithinPercent(_) => is_within(relation.allowance(y)),
        Relation::Less => order.is_some_and(std::cmp::Ordering::is_lt),
        Relation::AtMost => order.is_some_and(std::cmp::Ordering::is_le),
        Relation::Greater => order.is_some_and(std::cmp::Ordering::is_gt),
        Relation::AtLeast => order.is_some_and(std::cmp::Ordering::is_ge),
    }
}

fn demand(relation: Relation, wanted: Value) -> String {
    let what = match relation {
        Relation::Equal => wanted.to_string(),
        Relation::Within(most) => format!("{wanted}, give or take {most},"),
        Relation::WithinPercent(percent) => format!("{wanted}, give or take {percent}%,"),
        Relation::NotEqual => format!("anything but {wanted}"),
        Relation::Less => format!("less than {wanted}"),
        Relation::AtMost => format!("at most {wanted}"),
        Relation::Greater => format!("more than {wanted}"),
        Relation::AtLeast => format!("at least {wanted}"),
    };
    format!("{what} is expected")
}

fn summary(
    mut misses: impl Iterator<Item = Miss>,
    total: usize,
    name: &str,
    demand: &dyn Fn(Value) -> String,
) -> Option<Failure> {
    let describe = |miss: &Miss| format!("{} at offset {}, where {}", miss.got, miss.offset, demand(miss.wanted));
    let (first, mut count) = (misses.next()?, 1);
    let (failure, first_offset) = (Failure::new(format!("`{name}` has {}", describe(&first))), first.offset);
    let worst = misses
        .inspect(|_| count += 1)
        .fold(first, |worst, miss| if miss.distance() > worst.distance() { miss } else { worst });
    let mut failure = failure.counting(count, total, "values");
    failure.notes.extend((worst.offset != first_offset).then(|| format!("the worst is {}", describe(&worst))));
    Some(failure)
}
