//! What holds for a whole unit: its language, extensions and local size.

use lanescope_source::{Diagnostic, Severity};

use super::Report;
use crate::tree::{Stated, Tree, Unit};

/// `index` is the position of `unit` among the units.
pub(super) fn merge(tree: &Tree, program: &mut Unit, unit: &Unit, index: usize, report: &mut Report) {
    let (first, later) = (program.language, unit.language);
    if first.is_es || later.is_es {
        let (message, cure) = if first.is_es == later.is_es {
            ("a GLSL ES program can have only one compute unit", "join the files with `#include`")
        } else {
            ("GLSL ES cannot be linked with desktop GLSL", "give every file a desktop `#version`, such as 450")
        };
        let names: Vec<_> = tree.sources.unit_names().collect();
        let files = [index, 0].into_iter().filter_map(|index| names.get(index));
        report.add(files.fold(Diagnostic::error(message), |error, &file| error.in_file(file)).with_note(cure));
    }
    program.language.version = first.version.max(later.version);
    program.needs_spirv = program.needs_spirv.max(unit.needs_spirv);
    program.modes |= unit.modes;
    program.micromap_switch = program.micromap_switch.or(unit.micromap_switch);
    program.extensions.extend_from_slice(&unit.extensions);
    program.extensions.sort_unstable();
    program.extensions.dedup();
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let rate = format!("shading_rate_{name}QCOM");
        merge_stated(tree, &mut program.shading_rate[axis], unit.shading_rate[axis], &rate, report);
        merge_stated(tree, &mut program.local_size[axis], unit.local_size[axis], &format!("local_size_{name}"), report);
        merge_stated(
            tree,
            &mut program.local_size_ids[axis],
            unit.local_size_ids[axis],
            &format!("local_size_{name}_id"),
            report,
        );
    }
}

fn merge_stated(tree: &Tree, merged: &mut Option<Stated>, later: Option<Stated>, name: &str, report: &mut Report) {
    let Some(later) = later else { return };
    let first = *merged.get_or_insert(later);
    if first.value != later.value {
        let message = format!("`{name}` is {} here and {} in an earlier unit", later.value, first.value);
        report.clash(
            tree,
            Severity::Error,
            message,
            later.at,
            (first.at, "first stated here"),
            "a program has one local size; state it in one unit only",
        );
    }
}
