//! Compares a run's buffers with what is expected of them, or with those of another run.

use lanescope_launch::compare::{self, Differences};
use lanescope_launch::number::{self, Number};
use lanescope_launch::{Contents, FindingKind, Form, image, memory};
use lanescope_source::counted;

use super::elements::Elements;
use super::{Buffer, Data, Dispatch, Value};
use crate::Diagnostic;
use crate::ir::refusal;

const SIZE_CURE: &str =
    "the kernel may assume a subgroup size: ask for the size, and combine the results of all subgroups";
const RUNNER_CURE: &str = "if --check and --undefined find nothing and this is more than rounding, suspect a compiler";

/// What a slot should hold after a run.
#[derive(Clone, Debug)]
pub struct Expectation {
    slot: String,
    bytes: Vec<u8>,
    /// The type that the data states.
    number: Option<Number>,
}

/// A buffer that is not what it should be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mismatch {
    /// As it was spelled.
    pub slot: String,
    /// One sentence with the count, the first difference and the worst.
    pub message: String,
    /// What the source calls the buffer, or the member in which the first difference lies.
    pub variable: String,
    /// The elements that differ, and all that were compared.
    pub count: u64,
    pub total: u64,
    pub first: Difference,
    pub worst: Difference,
    /// One line on what usually mends it.
    pub cure: &'static str,
    /// All of the above for people.
    pub diagnostic: Diagnostic,
}

/// One element of a [`Mismatch`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// Such as `positions[3].y`.
    pub element: String,
    /// In bytes.
    pub offset: u64,
    pub got: Value,
    pub wanted: Value,
    /// For floats the least tolerance that would accept it, and for integers the distance.
    pub error: f64,
}

/// The words that tell the two sides apart.
struct Wording {
    /// What follows "differ".
    whole: String,
    /// What follows each side's value.
    values: [String; 2],
    cure: &'static str,
}

impl Dispatch<'_> {
    /// Refuses data that cannot be compared with the slot, which is best known before a long run.
    ///
    /// Numbers of another width are converted to the slot's type if there are as many, so that a reference may be
    /// computed in doubles.
    ///
    /// ```
    /// use lanescope::run::{Data, Dispatch, Launch};
    ///
    /// # let listing = include_bytes!("../../../../examples/saxpy.spvasm");
    /// let module = lanescope::Module::read("saxpy.spvasm", listing)?;
    /// let mut launch = Launch::default();
    /// launch.bindings = vec![("x".into(), Data::load("iota:f32:4")?), ("y".into(), Data::load("zeros:16")?)];
    /// launch.push_constants = Some(Data::load("f32:2")?);
    /// let mut dispatch = Dispatch::new(&module, launch)?;
    /// let expectation = dispatch.expect("y", Data::load("f32:0,2,4.5,6")?)?;
    /// dispatch.run()?;
    /// assert_eq!(dispatch.compare(&expectation, 1e-6)?.unwrap().first.element, "y[2]");
    /// # Ok::<(), lanescope::Diagnostic>(())
    /// ```
    pub fn expect(&self, slot: &str, Data(data): Data) -> Result<Expectation, Diagnostic> {
        let (buffer, slot) = (self.buffer(slot)?, slot.to_owned());
        let Contents::Bytes(mut bytes) = data.contents else {
            return Err(Diagnostic::error("`local:` has no values to compare with"));
        };
        let number = match data.form {
            Form::Raw => None,
            Form::Sampler(_) | Form::Fields(_) | Form::Same(_) => {
                return Err(Diagnostic::error(
                    "`fields:`, `same:` and `sampler:` are not supported as data to compare with",
                ));
            }
            Form::Image(wanted) | Form::Png(wanted) => {
                bytes = image::converted(wanted, bytes, buffer.picture.unwrap_or(wanted)).map_err(refusal)?;
                None
            }
            Form::Literal(number) => Some(number),
            Form::Array(layout) => Some(layout.element.number()),
        };
        match number {
            _ if bytes.len() == buffer.bytes().len() => Ok(Expectation { slot, bytes, number }),
            Some(from) if bytes.len() / number::size(from) == buffer.values().len() => Ok(Expectation {
                slot,
                bytes: converted(&bytes, from, buffer.number())?,
                number: Some(buffer.number()),
            }),
            _ => Err(different_sizes(&buffer, bytes.len())),
        }
    }

    /// Floats may differ by `tolerance * max(1, abs(wanted))`, and any NaN equals any other.
    pub fn compare(&self, expectation: &Expectation, tolerance: f64) -> Result<Option<Mismatch>, Diagnostic> {
        let (whole, values) = ("from what is expected".to_owned(), ["", " is expected"].map(str::to_owned));
        let wording = Wording { whole, values, cure: FindingKind::Mismatch.cure() };
        self.compare_slot(&expectation.slot, &expectation.bytes, expectation.number, tolerance, &wording)
    }

    /// Compares every bound buffer with the same one of another dispatch of this kernel.
    pub fn compare_with(&self, other: &Dispatch, tolerance: f64) -> Result<Vec<Mismatch>, Diagnostic> {
        let same_runner = self.runner() == other.runner();
        let [ours, theirs] =
            [self, other].map(|run| match (same_runner, self.subgroup_size() == other.subgroup_size()) {
                (true, _) => format!(" at subgroup size {}", run.subgroup_size()),
                (false, true) => format!(" on {}", run.runner().name()),
                (false, false) => format!(" {}", run.description()),
            });
        let (whole, cure) =
            (format!("between the runs{ours} and{theirs}"), if same_runner { SIZE_CURE } else { RUNNER_CURE });
        let wording = Wording { whole, values: [ours, theirs], cure };
        let compare = |slot: &String| self.compare_slot(slot, other.buffer(slot)?.bytes(), None, tolerance, &wording);
        self.buffer_slots.iter().filter_map(|slot| compare(slot).transpose()).collect()
    }

    fn compare_slot(
        &self,
        slot: &str,
        wanted: &[u8],
        stated: Option<Number>,
        tolerance: f64,
        wording: &Wording,
    ) -> Result<Option<Mismatch>, Diagnostic> {
        let buffer = self.buffer(slot)?;
        if wanted.len() != buffer.bytes().len() {
            return Err(different_sizes(&buffer, wanted.len()));
        }
        if wanted == buffer.bytes() || self.allowed.iter().any(|allowance| allowance.kind == FindingKind::Mismatch) {
            return Ok(None);
        }
        let elements = self.elements(slot)?;
        let found = compare::compare(buffer.bytes(), wanted, elements.reading(stated), tolerance);
        Ok(found.map(|found| Mismatch::new(&self.name, &elements, found, wording)))
    }
}

impl Mismatch {
    /// What a [`Finding`](super::Finding) would have for its kind.
    pub const KIND: &str = "mismatch";

    fn new(file: &str, elements: &Elements, found: Differences, wording: &Wording) -> Self {
        let (slot, &Wording { ref whole, values: [ref ours, ref theirs], cure }) = (elements.slot, wording);
        let [first, worst] = [found.first, found.worst].map(|it| Difference {
            element: elements.name(it.offset, it.got.number()),
            offset: it.offset,
            got: Value(it.got),
            wanted: Value(it.wanted),
            error: it.error,
        });
        let Differences { count, total, .. } = found;
        let (all, verb) = (counted(total as usize, "element"), if count == 1 { "differs" } else { "differ" });
        let headline = format!("{count} of {all} in slot `{slot}` {verb} {whole}");
        let sides = match count {
            1 => vec![("it", &first)],
            _ if first.offset == worst.offset => vec![("the first and worst", &first)],
            _ => vec![("the first", &first), ("the worst", &worst)],
        };
        let details = sides.into_iter().map(|(which, Difference { element, offset, got, wanted, error })| {
            let is_float = got.to_integer().is_none() && error.is_finite();
            let by = if is_float { format!(" (an error of {error:.1e})") } else { String::new() };
            format!("{which} is `{element}`, at offset {offset}: {got}{ours}, but {wanted}{theirs}{by}")
        });
        let details: Vec<_> = details.collect();
        let mut diagnostic = Diagnostic::error(format!("{headline} [{}]", Self::KIND)).in_file(file);
        diagnostic.notes = [&details[..], &[cure.to_owned()]].concat();
        let variable = first.element.split(['[', '.']).next().unwrap_or_default().to_owned();
        let message = format!("{headline}; {}", details.join("; "));
        Self { slot: slot.to_owned(), message, variable, count, total, first, worst, cure, diagnostic }
    }
}

fn different_sizes(buffer: &Buffer, size: usize) -> Diagnostic {
    let (bytes, count, type_name) = (buffer.bytes().len(), buffer.values().len(), buffer.type_name());
    Diagnostic::error(format!(
        "the slot has {bytes} bytes ({count} of {type_name}), but the data to compare it with has {size}"
    ))
}

fn converted(bytes: &[u8], from: Number, to: Number) -> Result<Vec<u8>, Diagnostic> {
    let (values, size) = (bytes.chunks_exact(number::size(from)), number::size(to));
    let mut converted = memory::zeroed((values.len() * size) as u64).map_err(refusal)?;
    for (value, place) in values.map(|bytes| number::Value::read(from, bytes)).zip(converted.chunks_exact_mut(size)) {
        let misfit = || Diagnostic::error(format!("the slot holds {}, which {value} cannot be", number::name(to)));
        value.converted(to).ok_or_else(misfit)?.write(place);
    }
    Ok(converted)
}
