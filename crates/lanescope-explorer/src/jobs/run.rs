//! The run pane's form, and a run.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use lanescope::Diagnostic;
use lanescope::inspect::{self, FormSlot, Kind, Numbers, Picture, Project};
use lanescope::run::{self, Dispatch, Runner};
use serde_json::{Value, json};

use super::built;
use super::data::Loader;
use super::message::{Found, Message};
use crate::files::{Permit, Workspace};
use crate::limits;
use crate::state::Launch;

pub(super) fn form(project: &Project, launch: &Launch) -> Result<Value, Diagnostic> {
    let program = built(project.build())?;
    let form = program.form(launch.groups, launch.local)?;
    let slot = |FormSlot { slot, title, layout, is_writable, data, sampler, fields }: &FormSlot| {
        let fields: Value = fields.iter().map(|field| json!({ "name": field.name, "type": field.type_name })).collect();
        let name = slot.as_deref().unwrap_or_default();
        json!({
            "name": name,
            "title": title,
            "layout": layout,
            "isWritable": is_writable,
            "data": data,
            "sampler": sampler,
            "fields": fields,
        })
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
    let of_data = dispatch.warnings();
    let has_bytes = |data: &str| !["local:", "sampler:"].iter().any(|form| data.trim_start().starts_with(form));
    let shown = || launch.data.iter().filter(|(slot, data)| !slot.is_empty() && has_bytes(data)).map(|(slot, _)| slot);
    let mut room = limits::PICTURE_BYTES;
    let before = shown().map(|slot| {
        let picture = Picture::of(&dispatch, slot, room);
        room -= picture.as_ref().map_or(0, |picture| picture.numbers.len() as u64);
        (numbers(&dispatch, slot, launch).ok(), picture)
    });
    let before: Vec<_> = before.collect();
    let report = dispatch.run()?;
    let warnings: Vec<_> = of_data.iter().chain(&report.warnings).map(|it| Message::new(it, workspace)).collect();
    let results = shown().zip(before).map(|(slot, (numbers, picture))| {
        let mut result = result(&dispatch, slot, launch, numbers.as_ref())?;
        result["picture"] = picture.and_then(|before| pictures(&dispatch, slot, &before)).into();
        Ok::<_, Diagnostic>(result)
    });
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
    launch.robust = has("robust");
    let mut loader = Loader::new(&wanted.files, permit);
    for (slot, text) in wanted.data.iter().chain(wanted.samplers.iter().filter(|(_, text)| !text.is_empty())) {
        // A register with no data is only to be shown.
        if text.is_empty() && !slot.is_empty() {
            launch.observed.push(slot.clone());
            continue;
        }
        let data = loader.load(text).map_err(|mut error| {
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

fn pictures(dispatch: &Dispatch, slot: &str, before: &Picture) -> Option<Value> {
    let after = Picture::of(dispatch, slot, limits::PICTURE_BYTES)?;
    Some(json!({
        "format": after.format,
        "levels": after.levels,
        "channels": after.channels,
        "type": after.type_name,
        "one": after.one,
        "before": (before.numbers != after.numbers).then(|| STANDARD.encode(&before.numbers)),
        "after": STANDARD.encode(&after.numbers),
    }))
}
