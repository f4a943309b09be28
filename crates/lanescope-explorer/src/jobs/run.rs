//! The run pane's form, and a run.

use lanescope::Diagnostic;
use lanescope::inspect::{self, FormSlot, Kind, Numbers, Project};
use lanescope::run::{self, Data, Dispatch, Runner};
use lanescope_source::io_cause;
use serde_json::{Value, json};

use super::built;
use super::message::{Found, Message};
use crate::files::{Permit, Workspace};
use crate::limits;
use crate::state::Launch;

pub(super) fn form(project: &Project, launch: &Launch) -> Result<Value, Diagnostic> {
    let program = built(project.build())?;
    let form = program.form(launch.groups, launch.local)?;
    let slot = |FormSlot { slot, title, layout, is_writable, data, fields }: &FormSlot| {
        let fields: Value = fields.iter().map(|field| json!({ "name": field.name, "type": field.type_name })).collect();
        let name = slot.as_deref().unwrap_or_default();
        json!({ "name": name, "title": title, "layout": layout, "isWritable": is_writable, "data": data, "fields": fields })
    };
    let constants = form.constants.iter().filter_map(|constant| {
        let key = constant.name.clone().or(constant.id.map(|id| id.to_string()))?;
        Some(json!({ "key": key, "type": constant.type_name, "default": constant.default.map(|value| value.to_string()) }))
    });
    Ok(json!({
        "kernel": program.one_kernel().entry,
        "groups": form.groups,
        "local": form.workgroup_size,
        "isLocalOpen": form.is_size_open,
        "hasRegisters": project.kind == Kind::Agx && program.kernels().is_empty(),
        "slots": form.slots.iter().map(slot).collect::<Value>(),
        "constants": constants.collect::<Value>(),
    }))
}

pub(super) fn run(project: &Project, workspace: &Workspace, launch: &Launch) -> Result<Value, Diagnostic> {
    let program = built(project.build())?;
    let runner = match launch.runner.as_str() {
        "" | "cpu" => Runner::Cpu,
        "agx" => Runner::Agx,
        other => return Err(Diagnostic::error(format!("the explorer runs on cpu and agx, not on `{other}`"))),
    };
    let mut dispatch = program.dispatch(runner, prepare(&program, launch, workspace.permit)?)?;
    let warnings: Vec<_> = dispatch.warnings().iter().map(|warning| Message::new(warning, workspace)).collect();
    let shown =
        || launch.data.iter().filter(|(slot, data)| !slot.is_empty() && !data.trim_start().starts_with("local:"));
    let before: Vec<_> = shown().map(|(slot, _)| numbers(&dispatch, slot, launch).ok()).collect();
    let report = dispatch.run()?;
    let results = shown().zip(before).map(|((slot, _), before)| result(&dispatch, slot, launch, before.as_ref()));
    let findings = report.findings.iter().take(limits::FINDINGS_SHOWN).map(|it| Found::new(it, &program, workspace));
    let printed = report.printed.iter().take(limits::PRINTS_SHOWN).map(|it| it.text.trim_end_matches('\n'));
    Ok(json!({
        "description": dispatch.description(),
        "seconds": report.durations[0].as_secs_f64(),
        "warnings": warnings,
        "findings": findings.collect::<Vec<_>>(),
        "findingCount": report.findings.len(),
        "printed": printed.collect::<Vec<_>>(),
        "printCount": report.printed.len() as u64 + report.left_out,
        "results": results.collect::<Result<Vec<_>, _>>()?,
    }))
}

/// The launch as the library takes it, within the explorer's limits.
pub(super) fn prepare(program: &inspect::Program, wanted: &Launch, permit: &Permit) -> Result<run::Launch, Diagnostic> {
    let mut launch = run::Launch::default();
    launch.kernel = program.one_kernel();
    (launch.kernel.workgroup_size, launch.kernel.subgroup_size) = (wanted.local, wanted.subgroup);
    (launch.groups, launch.max_steps) = (wanted.groups.unwrap_or([1; 3]), Some(limits::STEPS));
    let has = |check: &str| wanted.checks.iter().any(|it| it == check);
    (launch.check, launch.find_not_finite, launch.find_undefined) = (has("check"), has("nan"), has("undefined"));
    let mut room = limits::DATA_BYTES;
    for (slot, text) in &wanted.data {
        // A register with no data is only to be shown.
        if text.is_empty() && !slot.is_empty() {
            launch.observed.push(slot.clone());
            continue;
        }
        let data = load(text, permit, &mut room).map_err(|mut error| {
            let name = if slot.is_empty() { "the push constants".to_owned() } else { format!("`{slot}`") };
            error.message = format!("the data of {name}: {}", error.message);
            error
        })?;
        if slot.is_empty() {
            launch.push_constants = Some(data);
        } else {
            launch.observed.push(slot.clone());
            launch.bindings.push((slot.clone(), data));
        }
    }
    Ok(launch)
}

/// Sizes are known before anything is made or read.
fn load(text: &str, permit: &Permit, room: &mut u64) -> Result<Data, Diagnostic> {
    let unread = |error| {
        Diagnostic::error(format!("cannot read `{text}`: {}", io_cause(&error))).with_note(
            "data is TYPE:v1,v2,..., zeros:BYTES, iota:TYPE:COUNT, random:TYPE:COUNT[:SEED], local:BYTES or a file",
        )
    };
    let (text, size) = if let Some(size) = inspect::inline_size(text) {
        (text.to_owned(), size)
    } else {
        let path = permit.resolve(text.as_ref()).and_then(std::path::absolute).map_err(unread)?;
        let file = std::fs::metadata(&path).map_err(unread)?;
        if !file.is_file() {
            return Err(unread(std::io::Error::other("it is no regular file")));
        }
        (path.to_string_lossy().into_owned(), file.len())
    };
    *room = room.checked_sub(size).ok_or_else(|| {
        Diagnostic::error(format!("a run in the explorer may have {} MiB of data", limits::DATA_BYTES >> 20))
            .with_note("`lanescope run` takes more")
    })?;
    Data::load(&text)
}

fn numbers(dispatch: &Dispatch, slot: &str, launch: &Launch) -> Result<Numbers, Diagnostic> {
    Numbers::of(dispatch, slot, launch.types.get(slot).map(String::as_str), limits::VALUES_SHOWN)
}

/// Values are text, which keeps 64-bit integers and NaN.
fn result(dispatch: &Dispatch, slot: &str, launch: &Launch, before: Option<&Numbers>) -> Result<Value, Diagnostic> {
    let after = numbers(dispatch, slot, launch)?;
    let texts = |numbers: &Numbers| numbers.values.iter().map(|(_, value)| value.to_string()).collect::<Vec<_>>();
    let (values, before) = (texts(&after), before.map(texts));
    Ok(json!({
        "slot": slot,
        "type": after.type_name,
        "shape": after.shape,
        "count": after.count,
        "names": if values.len() <= limits::VALUES_NAMED { after.names(dispatch, slot)? } else { Vec::new() },
        "before": before.filter(|before| *before != values),
        "values": values,
    }))
}
