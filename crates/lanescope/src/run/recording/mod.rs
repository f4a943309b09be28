//! What one subgroup does in a run on the CPU engine, line by line.
//!
//! This serves the explorer's lane view. It is not part of the stable API, and may change in any release.
//!
//! The state after a step is what replaying the writes up to it gives. A variable has no value in a lane until a step
//! writes it there.

mod findings;

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};

use lanescope_cpu::{Kernel, Subject};
use lanescope_ir::Program;
use lanescope_ir::interface::Target;
use lanescope_ir::probe::Watch;
pub use lanescope_launch::recording::{Call, Cell, Place, Step, Variable, Write};
use lanescope_launch::{Binding, Contents, FindingKind, memory};

use super::frames::plain_name;
use super::runner::{OnCpu, Prepared};
use super::{Dispatch, Finding, Launch};
use crate::ir::{Lowering, refusal};
use crate::{Diagnostic, Module};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Subgroup {
    pub workgroup: [u32; 3],
    pub index: u32,
}

#[derive(Clone, Debug)]
pub struct Recording {
    /// The global id of each lane that has an invocation.
    pub invocations: Vec<[u64; 3]>,
    /// In one workgroup.
    pub subgroups: u32,
    /// The first is the kernel.
    pub calls: Vec<Call>,
    pub variables: Vec<Variable>,
    /// There are none if a fault in an earlier workgroup ended the run.
    pub steps: Vec<Step>,
    /// Whether the recording reached a limit before the workgroup ended.
    pub is_cut_short: bool,
    /// All of the run. Each has the steps of its `site` and its `other`, if they are in this subgroup and were recorded.
    pub findings: Vec<(Finding, [Option<usize>; 2])>,
    /// The step and the lane in which this subgroup first stores, returns or computes a NaN.
    pub first_nan: Option<(usize, u32)>,
}

/// Runs the whole launch, once and on one thread, and records one subgroup.
pub fn record(module: &Module, mut launch: Launch, subgroup: Subgroup) -> Result<Recording, Diagnostic> {
    (launch.threads, launch.repeats) = (Some(NonZeroUsize::MIN), NonZeroU32::MIN);
    launch.traced.clear();
    let mut lowering = Lowering::new(module, &launch.kernel, Target::Engine)?;
    lowering.specialization.filled_lanes = launch.filled_lanes;
    let (entry, watch) = (launch.kernel.entry.clone(), launch.watch());

    let mut dispatch = Dispatch::new(module, launch)?;
    let in_module = |message: String| Diagnostic::error(message).in_file(module.0.name());
    let (invocations, subgroups) = members(&on_cpu(&dispatch).kernel, subgroup).map_err(in_module)?;
    let mut untouched = copy(&on_cpu(&dispatch).bound.launch)?;
    let found = dispatch.run()?.findings;

    let OnCpu { kernel, bound, .. } = on_cpu(&dispatch);
    let endless = found.iter().find(|finding| finding.kind == FindingKind::StepLimit.name());
    let subject = Subject {
        workgroup: subgroup.workgroup,
        subgroup: subgroup.index,
        endless_workgroup: endless.map(|finding| finding.site.workgroup),
    };
    lowering.fit(bound);
    let probed = with_probes(lowering, entry, watch, kernel)?;
    let mut replay = kernel.record(probed, &mut untouched, subject).map_err(|error| in_module(error.to_string()))?;
    if replay.calls.is_empty() {
        replay.calls.push(Call { function: plain_name(&bound.interface().entry), caller: None, place: None });
    }
    // Calls that a plain run has inlined take room on the stack here.
    let overflow = FindingKind::StackOverflow;
    let overflows_alone = replay.faults.iter().any(|fault| fault.kind == overflow)
        && found.iter().all(|finding| finding.kind != overflow.name());
    let steps: Vec<_> = found.iter().map(|finding| findings::steps_of(finding, &replay, subgroup)).collect();
    Ok(Recording {
        invocations,
        subgroups,
        calls: replay.calls,
        variables: replay.variables,
        steps: replay.steps,
        is_cut_short: replay.is_cut_short || overflows_alone,
        findings: found.into_iter().zip(steps).collect(),
        first_nan: replay.first_nan,
    })
}

fn on_cpu<'d>(dispatch: &'d Dispatch) -> &'d OnCpu<'d> {
    let Prepared::Cpu(cpu) = &dispatch.prepared else { unreachable!("a new dispatch is for the engine") };
    cpu
}

/// The subgroup's invocations, and the number of subgroups in a workgroup.
fn members(kernel: &Kernel, Subgroup { workgroup, index }: Subgroup) -> Result<(Vec<[u64; 3]>, u32), String> {
    let (grid, spell) = (kernel.grid(), |[x, y, z]: [u32; 3]| format!("{x},{y},{z}"));
    if workgroup.iter().zip(grid.groups).any(|(&id, count)| id >= count) {
        let (workgroup, groups) = (spell(workgroup), spell(grid.groups));
        return Err(format!("there is no workgroup {workgroup} in a launch of {groups} workgroups"));
    }
    let subgroups = grid.invocations().div_ceil(grid.subgroup_size) as u32;
    if index >= subgroups {
        return Err(format!("there is no subgroup {index}: a workgroup has {subgroups}, counted from 0"));
    }
    let (group, first) = (kernel.group_index(workgroup), index as usize * grid.subgroup_size);
    let indices = first..grid.invocations().min(first + grid.subgroup_size);
    Ok((indices.map(|index| grid.global_id(group, index)).collect(), subgroups))
}

fn copy(launch: &lanescope_launch::Launch) -> Result<lanescope_launch::Launch, Diagnostic> {
    let bindings = launch.bindings.iter().map(|binding| {
        let contents = match &binding.contents {
            Contents::Bytes(bytes) => Contents::Bytes(memory::copy(bytes)?),
            &Contents::Local(size) => Contents::Local(size),
        };
        Ok(Binding { contents, ..*binding })
    });
    let bindings: Result<_, lanescope_launch::Error> = bindings.collect();
    let bindings = bindings.map_err(|error| refusal(error).with_note("a recording needs a second copy of each buffer"));
    Ok(lanescope_launch::Launch { groups: launch.groups, bindings: bindings? })
}

fn with_probes(
    mut lowering: Lowering,
    entry: Option<String>,
    watch: Watch,
    plain: &Kernel,
) -> Result<Program, Diagnostic> {
    let spellings: BTreeMap<_, _> = plain.function_names().map(|name| (name.to_owned(), plain_name(name))).collect();
    lowering.specialization.watch = Watch { recorded: Some(spellings), ..watch };
    let mut program = lowering.program(entry)?;
    // Pointers to functions are shown by these names.
    for function in program.functions.values_mut() {
        function.name = function.name.as_deref().map(plain_name);
    }
    Ok(program)
}
