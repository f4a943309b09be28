//! The JSON of values and findings, which several commands print.

use std::io::{self, Write};

use lanescope::run::{Call, Difference, Finding, Mismatch, Site, Value};
use serde::{Serialize, Serializer};

pub(crate) fn write_line(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    writeln!(out)
}

/// A float is widened to 64 bits, which is how JSON is read, so that its reader gets the very value.
pub(crate) struct Number(pub Value);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.to_integer() {
            Some(integer) => serializer.serialize_i128(integer),
            None => Float(self.0.to_f64()).serialize(serializer),
        }
    }
}

struct Float(f64);

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            float if float.is_finite() => serializer.serialize_f64(float),
            float if float.is_nan() => serializer.serialize_str("nan"),
            float => serializer.collect_str(&float),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct FindingObject<'a> {
    kind: &'a str,
    message: &'a str,
    #[serde(flatten)]
    site: Option<SiteObject<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variable: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<i64>,
    count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<SiteObject<'a>>,
    #[serde(flatten)]
    mismatch: Option<MismatchObject<'a>>,
    cure: &'a str,
    /// In a sweep, the indices of the runs that have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runs: Option<&'a [usize]>,
}

#[derive(Serialize)]
struct SiteObject<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spirv_offset: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agx_offset: Option<u32>,
    invocation: [u64; 3],
    workgroup: [u32; 3],
    subgroup: u32,
    lane: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    calls: Vec<CallObject<'a>>,
}

#[derive(Serialize)]
struct CallObject<'a> {
    function: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<u32>,
}

#[derive(Serialize)]
struct MismatchObject<'a> {
    slot: &'a str,
    total: u64,
    first: DifferenceObject<'a>,
    worst: DifferenceObject<'a>,
}

#[derive(Serialize)]
struct DifferenceObject<'a> {
    element: &'a str,
    offset: u64,
    got: Number,
    wanted: Number,
    error: Float,
}

impl<'a> From<&'a Finding> for FindingObject<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self {
            kind: finding.kind,
            message: &finding.message,
            site: Some((&finding.site).into()),
            variable: finding.variable.as_deref(),
            offset: finding.offset,
            count: finding.count,
            other: finding.other.as_ref().map(SiteObject::from),
            mismatch: None,
            cure: finding.cure,
            runs: None,
        }
    }
}

impl<'a> From<&'a Mismatch> for FindingObject<'a> {
    fn from(mismatch: &'a Mismatch) -> Self {
        let [first, worst] = [&mismatch.first, &mismatch.worst].map(|difference| {
            let &Difference { ref element, offset, got, wanted, error, .. } = difference;
            DifferenceObject { element, offset, got: Number(got), wanted: Number(wanted), error: Float(error) }
        });
        Self {
            kind: Mismatch::KIND,
            message: &mismatch.message,
            site: None,
            variable: Some(&mismatch.variable),
            offset: Some(first.offset as i64),
            count: mismatch.count,
            other: None,
            mismatch: Some(MismatchObject { slot: &mismatch.slot, total: mismatch.total, first, worst }),
            cure: mismatch.cure,
            runs: None,
        }
    }
}

impl<'a> From<&'a Site> for SiteObject<'a> {
    fn from(site: &'a Site) -> Self {
        let Site { line, agx_offset, invocation, workgroup, subgroup, lane, .. } = *site;
        let spirv_offset = Some(site.spirv_offset).filter(|&offset| agx_offset.is_none() || offset != 0);
        let call =
            |it: &'a Call| CallObject { function: it.function.as_deref(), file: it.file.as_deref(), line: it.line };
        let (file, calls) = (site.file.as_deref(), site.calls.iter().map(call).collect());
        Self { file, line, spirv_offset, agx_offset, invocation, workgroup, subgroup, lane, calls }
    }
}
