//! One `RUN`: a launch made of a pipeline and the script's buffers.

use lanescope_ir::image::Sampler;
use lanescope_ir::interface::{Count, Place, Resource};
use lanescope_launch::{Contents, Form, Slot, describe, memory, number, spelling};

use super::Script;
use super::buffers::Buffers;
use super::loan::Loan;
use super::shaders::Kernel;
use super::syntax::{Binding, Pipeline, Source, SubgroupSize, Target};
use crate::ir::refusal;
use crate::run::{Data, Dispatch, Launch, Report, Runner, vulkan};
use crate::{AgxCode, Diagnostic};

/// The subgroup sizes that `MIN` and `MAX` mean on the CPU engine.
const ENGINE_LANES: [u32; 2] = [4, 128];

/// Gives the warnings too.
pub(super) fn run(
    script: &Script,
    pipeline: &Pipeline,
    kernel: &Kernel,
    runner: Runner,
    mut launch: Launch,
    buffers: &mut Buffers,
) -> Result<(Report, Vec<Diagnostic>), Diagnostic> {
    let subgroup_size = subgroup_size(pipeline, runner, &launch)?;
    launch.kernel = kernel.choice.clone();
    launch.kernel.subgroup_size = subgroup_size;
    launch.robust |= script.declared.is_robust;
    launch.timeout = launch.timeout.or(script.declared.timeout.filter(|_| runner == Runner::Vulkan));
    launch.source_folders = vec![script.folder.clone()];
    // The shader counts its lines from its own start.
    launch.allowed.retain_mut(|allowance| {
        let own = allowance.line.as_mut().filter(|line| line.is_in(&kernel.lines.file));
        own.is_none_or(|own| own.line.checked_sub(kernel.lines.before).map(|line| own.line = line).is_some())
    });
    let loans = bind(script, pipeline, kernel, buffers, &mut launch)?;
    let shifted = |error| kernel.lines.shifted(error);
    let mut dispatch = Dispatch::on(runner, &kernel.module, launch).map_err(shifted)?;
    let mut warnings = dispatch.warnings();
    let mut report = dispatch.run().map_err(shifted)?;
    warnings.append(&mut report.warnings);
    report.findings.iter_mut().for_each(|finding| kernel.lines.shift(finding));
    take_back(&dispatch, &loans, buffers)?;
    Ok((report, warnings))
}

fn subgroup_size(pipeline: &Pipeline, runner: Runner, launch: &Launch) -> Result<Option<u32>, Diagnostic> {
    let offered = || match runner {
        Runner::Cpu => Ok(ENGINE_LANES.into()),
        Runner::Agx => Ok(vec![AgxCode::LANES]),
        Runner::Vulkan => vulkan::device(launch.device.as_deref()).map(|device| device.subgroup_sizes),
    };
    Ok(match pipeline.subgroup_size {
        None => launch.kernel.subgroup_size,
        Some(SubgroupSize::Exactly(size)) => Some(size),
        Some(SubgroupSize::Least) => offered()?.into_iter().min(),
        Some(SubgroupSize::Most) => offered()?.into_iter().max(),
    })
}

/// As in Vulkan, a pipeline may bind what its shader does not use.
fn bind(
    script: &Script,
    pipeline: &Pipeline,
    kernel: &Kernel,
    buffers: &Buffers,
    launch: &mut Launch,
) -> Result<Vec<Loan>, Diagnostic> {
    let (resources, mut loans) = (&kernel.reflection.interface.resources, Vec::new());
    let mut is_bound = vec![false; resources.len()];
    (launch.bindings, launch.push_constants) = (Vec::new(), None);
    for binding in &pipeline.bindings {
        let Some(index) = resource_of(binding, kernel).map_err(|error| error.at(script.source.label(binding.span)))?
        else {
            continue;
        };
        let (resource, slot) = (&resources[index], spelling(&resources[index]));
        is_bound[index] = true;
        match &binding.source {
            Source::Value(value) => {
                launch
                    .bindings
                    .push((slot, value.bits().to_le_bytes()[..number::size(value.number())].to_vec().into()));
            }
            &Source::WorkgroupBytes(size) => {
                let local = lanescope_launch::Data { contents: Contents::Local(size), form: Form::Raw };
                launch.bindings.push((slot, Data(local)));
            }
            Source::Samplers(samplers) => {
                let each = samplers.iter().enumerate().take(elements(resource));
                launch.bindings.extend(each.map(|(element, &it)| (format!("{slot}[{element}]"), sampler_data(it))));
            }
            Source::Views(views) => {
                for (element, view) in views.iter().enumerate().take(elements(resource)) {
                    let loan = Loan::new(script, buffers, view, format!("{slot}[{element}]"), resource.holds.image());
                    let loan = loan.map_err(|why| script.error(binding.span, why))?;
                    let data = loan.data(buffers).map_err(refusal)?;
                    if binding.target == Target::PushConstants {
                        launch.push_constants = Some(data);
                    } else {
                        let sampler = binding.sampler.filter(|_| resource.holds.has_sampler());
                        launch.bindings.extend(sampler.map(|sampler| (loan.slot.clone(), sampler_data(sampler))));
                        launch.bindings.push((loan.slot.clone(), data));
                        loans.push(loan);
                    }
                }
            }
        }
    }
    match resources.iter().zip(is_bound).find(|(it, is_bound)| it.used && !is_bound && !it.place.is_optional()) {
        Some((missing, _)) => Err(Diagnostic::error(format!("the pipeline binds nothing to {}", describe(missing)))),
        None => check_aliases(kernel, &loans).map(|()| loans),
    }
}

fn resource_of(binding: &Binding, kernel: &Kernel) -> Result<Option<usize>, Diagnostic> {
    let interface = &kernel.reflection.interface;
    let fits = |resource: &Resource| match (&binding.target, resource.place) {
        (Target::PushConstants, Place::PushConstants { .. }) => resource.used,
        (target, Place::Binding { set, binding, .. }) => {
            resource.used && *target == Target::Descriptor { set, binding }
        }
        (target, Place::MetalBuffer { index } | Place::Argument { index, .. }) => {
            *target == Target::Descriptor { set: 0, binding: index }
        }
        _ => false,
    };
    match &binding.target {
        Target::Argument(name) => {
            Ok(Some(name.parse().and_then(|slot: Slot| slot.resolve(interface)).map_err(refusal)?.0))
        }
        _ => Ok(interface.resources.iter().position(fits)),
    }
}

fn elements(resource: &Resource) -> usize {
    match resource.place {
        Place::Binding { count: Count::Array(length), .. } => length as usize,
        Place::Binding { count: Count::Unsized, .. } => usize::MAX,
        _ => 1,
    }
}

fn sampler_data(sampler: Sampler) -> Data {
    Data(lanescope_launch::Data::without_bytes(Form::Sampler(sampler)))
}

/// Two bindings of the same bytes do not see each other's writes. A driver need not show them either, unless the module
/// says `Aliased`.
fn check_aliases(kernel: &Kernel, loans: &[Loan]) -> Result<(), Diagnostic> {
    let mut sorted: Vec<_> = loans.iter().collect();
    sorted.sort_by_key(|loan| (loan.buffer, loan.range.start));
    match sorted.windows(2).find(|pair| pair[0].buffer == pair[1].buffer && pair[1].range.start < pair[0].range.end) {
        Some([first, second]) if kernel.reflection.may_alias => Err(Diagnostic::error(format!(
            "slots {} and {} share bytes, which is not supported in a kernel whose buffers may alias",
            first.slot, second.slot
        ))),
        _ => Ok(()),
    }
}

/// Where several slots have copies of the same bytes, each gives back only those that it has changed.
fn take_back(dispatch: &Dispatch, loans: &[Loan], buffers: &mut Buffers) -> Result<(), Diagnostic> {
    let mut sorted: Vec<_> = loans.iter().collect();
    sorted.sort_by_key(|loan| loan.buffer);
    for same in sorted.chunk_by(|a, b| a.buffer == b.buffer) {
        let bytes = &mut buffers.bytes[same[0].buffer];
        let before = if same.len() > 1 { Some(memory::copy(bytes).map_err(refusal)?) } else { None };
        for loan @ Loan { slot, range, .. } in same {
            let after = &*loan.returned(dispatch.buffer(slot)?.bytes()).map_err(refusal)?;
            match &before {
                None => bytes[range.clone()].copy_from_slice(after),
                Some(before) => {
                    range
                        .clone()
                        .zip(after)
                        .filter(|&(at, &new)| before[at] != new)
                        .for_each(|(at, &new)| bytes[at] = new);
                }
            }
        }
    }
    Ok(())
}
