//! Lines of source as users name them, to trace them or to allow a finding there.

use std::str::FromStr;

use lanescope_ir::origin::is_file;
use lanescope_launch::FindingKind;

use super::{Finding, Site};

/// Parsed from `LINE` or `FILE:LINE`. The file may be given by the end of its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub(crate) file: Option<String>,
    pub(crate) line: u32,
}

/// Findings that are not to be reported. Parsed from `KIND`, `KIND:LINE` or `KIND:FILE:LINE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub(crate) kind: FindingKind,
    pub(crate) line: Option<SourceLine>,
}

impl FromStr for SourceLine {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (file, line) = text.rsplit_once(':').map_or((None, text), |(file, line)| (Some(file.to_owned()), line));
        let number = line.trim().parse().ok().filter(|&line| line > 0);
        Ok(Self { file, line: number.ok_or_else(|| format!("`{line}` is not the number of a line"))? })
    }
}

impl FromStr for Allowance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, line) = text.split_once(':').map_or((text, None), |(name, line)| (name, Some(line)));
        let kind = FindingKind::all().find(|kind| kind.name() == name.trim()).ok_or_else(|| {
            let names: Vec<_> = FindingKind::all().map(FindingKind::name).collect();
            format!("`{name}` is no kind of finding; the kinds are {}", names.join(", "))
        })?;
        if kind == FindingKind::Mismatch && line.is_some() {
            return Err("a mismatch has no line".to_owned());
        }
        Ok(Self { kind, line: line.map(str::parse).transpose()? })
    }
}

impl Allowance {
    pub(super) fn covers(&self, finding: &Finding) -> bool {
        let touches =
            |line: &SourceLine| std::iter::once(&finding.site).chain(&finding.other).any(|site| line.holds(site));
        self.kind.name() == finding.kind && self.line.as_ref().is_none_or(touches)
    }
}

impl SourceLine {
    /// The line may also be that of a listing which names no source.
    fn holds(&self, site: &Site) -> bool {
        let (path, line) = &site.shown_at;
        *line == Some(self.line) && self.is_in(path)
    }

    pub(crate) fn is_in(&self, path: &str) -> bool {
        self.file.as_ref().is_none_or(|file| is_file(path, file))
    }
}
