//! Diagnostics and findings, as the editor marks them.

use lanescope::inspect::Program;
use lanescope::run::{Finding, Site};
use lanescope::{Diagnostic, Label, Place, Severity};
use serde::Serialize;

use super::spots::tab_name;
use crate::files::Workspace;

#[derive(Serialize)]
#[expect(clippy::struct_field_names, reason = "it is named as in a diagnostic")]
pub(crate) struct Message {
    severity: &'static str,
    message: String,
    /// The main one first.
    marks: Vec<Mark>,
    notes: Vec<String>,
    /// As a terminal gets it.
    text: String,
}

#[derive(Serialize)]
struct Mark {
    file: String,
    /// 0 for the whole file.
    line: u32,
    /// In characters from 1, or 0 for the whole line.
    column: u32,
    width: u32,
    text: String,
}

#[derive(Serialize)]
pub(super) struct Found {
    kind: &'static str,
    #[serde(flatten)]
    message: Message,
    /// One, or both of a race.
    sides: Vec<Side>,
}

#[derive(Serialize)]
struct Side {
    mark: Option<Mark>,
    workgroup: [u32; 3],
    subgroup: u32,
    lane: u32,
}

impl Message {
    pub(super) fn new(diagnostic: &Diagnostic, workspace: &Workspace) -> Self {
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            _ => "note",
        };
        Self {
            severity,
            message: diagnostic.message.clone(),
            marks: diagnostic.labels.iter().map(|label| Mark::new(label, workspace)).collect(),
            notes: diagnostic.notes.clone(),
            text: diagnostic.to_string(),
        }
    }
}

impl Mark {
    fn new(label: &Label, workspace: &Workspace) -> Self {
        let (line, column, width) = match label.place {
            Place::Columns { line, column, width } => (line, column, width),
            place => (place.line().unwrap_or(0), 0, 0),
        };
        Self { file: tab_name(&label.file, workspace), line, column, width, text: label.text.clone() }
    }
}

impl Found {
    pub(super) fn new(finding: &Finding, program: &Program, workspace: &Workspace) -> Self {
        // The labels of the calls that led to a side stand between those of the sides.
        let mut labels = finding.diagnostic.labels.iter().filter(|label| label.text.starts_with("invocation "));
        let side = |site: &Site| {
            let mut mark = labels.next().map(|label| Mark::new(label, workspace));
            // The label may name a source that we do not have, or an offset in a binary.
            if let (Some(mark), Some(place)) = (&mut mark, program.place_of(site)) {
                let file = tab_name(&place.file, workspace);
                if (&mark.file, mark.line) != (&file, place.line) {
                    (mark.file, mark.line, mark.column) = (file, place.line, 0);
                }
            }
            Side { mark, workgroup: site.workgroup, subgroup: site.subgroup, lane: site.lane }
        };
        let sides = std::iter::once(&finding.site).chain(&finding.other).map(side).collect();
        let message = Message { message: finding.message.clone(), ..Message::new(&finding.diagnostic, workspace) };
        Self { kind: finding.kind, message, sides }
    }
}
