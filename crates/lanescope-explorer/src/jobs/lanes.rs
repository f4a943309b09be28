//! A recording of one subgroup, for the lane view.

use lanescope::Diagnostic;
use lanescope::inspect::Project;
use lanescope::run::recording::{self, Place, Step, Subgroup, Write};
use serde_json::{Value, json};

use super::message::Found;
use super::spots::tab_name;
use super::{built, run};
use crate::files::Workspace;
use crate::limits;
use crate::state::Launch;

pub(super) fn record(
    project: &Project,
    workspace: &Workspace,
    launch: &Launch,
    (workgroup, index): ([u32; 3], u32),
) -> Result<Value, Diagnostic> {
    let program = built(project.build_with_variables())?;
    let no_source = |_| Diagnostic::error("the lane view steps through source or SPIR-V, and this is Apple GPU code");
    let module = program.module().map_err(no_source)?;
    let recording =
        recording::record(module, run::prepare(&program, launch, workspace.permit)?, Subgroup { workgroup, index })?;
    let place = |place: &Place| {
        let place = program.place_at(place.spirv_offset)?;
        Some(json!({ "file": tab_name(&place.file, workspace), "line": place.line }))
    };
    let step = |step: &Step| {
        let writes: Value = step.writes.iter().map(write).collect();
        json!({ "place": place(&step.place), "call": step.call, "active": format!("{:#x}", step.active), "writes": writes })
    };
    let calls = recording.calls.iter().map(|call| {
        json!({ "function": call.function, "caller": call.caller, "place": call.place.as_ref().and_then(place) })
    });
    let findings = recording.findings.iter().take(limits::FINDINGS_SHOWN);
    let findings =
        findings.map(|(it, steps)| json!({ "finding": Found::new(it, &program, workspace), "steps": steps }));
    Ok(json!({
        "invocations": recording.invocations,
        "subgroups": recording.subgroups,
        "calls": calls.collect::<Value>(),
        "variables": recording.variables.iter().map(|it| json!({ "name": it.name, "call": it.call })).collect::<Value>(),
        "steps": recording.steps.iter().map(step).collect::<Value>(),
        "isCutShort": recording.is_cut_short,
        "findings": findings.collect::<Value>(),
        "firstNan": recording.first_nan,
    }))
}

/// Lists that go side by side are much shorter than an object for each cell.
fn write(Write { variable, cells }: &Write) -> Value {
    let has_elements = cells.iter().any(|cell| cell.element.is_some());
    json!({
        "variable": variable,
        "lanes": cells.iter().map(|cell| cell.lane).collect::<Value>(),
        "values": cells.iter().map(|cell| cell.value.as_str()).collect::<Value>(),
        "elements": has_elements.then(|| cells.iter().map(|cell| cell.element.as_deref()).collect::<Value>()),
    })
}
