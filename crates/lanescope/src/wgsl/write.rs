//! From naga's IR to a module for one version of Vulkan.

use lanescope_glsl::Target;
use lanescope_source::Span;
use lanescope_spirv::spec::{Capability, Op, Scope};
use lanescope_spirv::{Module, Version};
use naga::back::spv::{self, DebugInfo, SourceLanguage, WriterFlags, ZeroInitializeWorkgroupMemoryMode as Zeroing};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::ModuleInfo;

use super::source::Source;
use super::{errors, lines, mend, unsupported};
use crate::Diagnostic;

pub(super) fn write(
    source: &Source,
    mut module: naga::Module,
    info: &ModuleInfo,
    target: Option<Target>,
    has_lines: bool,
) -> Result<Module, Diagnostic> {
    unsupported::check(source, &module)?;
    lines::mark(source, &mut module);
    let mut tried = target.unwrap_or(Target::for_vulkan(0));
    loop {
        let written = write_for(source, &module, info, tried)?;
        let Need { spirv, what, place } = match need_of_subgroups(source, &written) {
            Some(need) if need.spirv > tried.spirv => need,
            _ => match mend::mend(&lines::resolve(source, &written, has_lines).into_module(source)?, source)? {
                Some(mended) => return Ok(mended),
                None => Need { spirv: Version::new(1, 4), what: "such large copies from or to buffers", place: None },
            },
        };
        tried = Target::lowest_for(spirv);
        if target.is_some() {
            let error = source.error_at(place, format!("{what} need SPIR-V 1.{}", spirv.minor));
            return Err(error.with_note(format!("use --target-env vulkan1.{}, or none", tried.vulkan.minor)));
        }
    }
}

/// Why a module cannot have a lower version.
struct Need {
    spirv: Version,
    what: &'static str,
    place: Option<Span>,
}

fn write_for(source: &Source, module: &naga::Module, info: &ModuleInfo, target: Target) -> Result<Module, Diagnostic> {
    let (ruler, unchecked) = (lines::ruler(), BoundsCheckPolicy::Unchecked);
    let options = spv::Options {
        lang_version: (target.spirv.major, target.spirv.minor),
        flags: WriterFlags::DEBUG | WriterFlags::LABEL_VARYINGS,
        debug_info: Some(DebugInfo { source_code: &ruler, file_name: &source.name, language: SourceLanguage::WGSL }),
        // Each variable keeps the group and binding that it states.
        fake_missing_bindings: true,
        binding_map: spv::BindingMap::default(),
        capabilities: None,
        // A clamped index or a bounded loop would hide the faults that a run should find.
        bounds_check_policies: BoundsCheckPolicies {
            index: unchecked,
            buffer: unchecked,
            image_load: unchecked,
            binding_array: unchecked,
        },
        force_loop_bounding: false,
        // WGSL promises both.
        zero_initialize_workgroup_memory: if target.vulkan.minor >= 3 { Zeroing::Native } else { Zeroing::Polyfill },
        emit_int_div_checks: true,
        // These are for stages that never get here.
        ray_query_initialization_tracking: false,
        trace_ray_argument_validation: false,
        use_storage_input_output_16: false,
        task_dispatch_limits: None,
        mesh_shader_primitive_indices_clamp: false,
    };
    let words =
        spv::write_vec(module, info, &options, None).map_err(|error| source.error(errors::root_cause(&error)))?;
    mend::Words::from(words).into_module(source)
}

fn need_of_subgroups(source: &Source, module: &Module) -> Option<Need> {
    let is_subgroup =
        |scope| module.definition(scope).is_some_and(|constant| constant.operands() == [Scope::Subgroup as u32]);
    let uses =
        lines::placed(source, module).filter(|(instruction, _)| match (instruction.op(), instruction.operands()) {
            (Some(Op::Capability), &[capability]) => capability == Capability::GroupNonUniform as u32,
            (Some(Op::ControlBarrier), &[scope, ..]) => is_subgroup(scope),
            _ => instruction.name().starts_with("OpGroupNonUniform"),
        });
    let place = uses.map(|(_, place)| place).min_by_key(Option::is_none)?;
    Some(Need { spirv: Version::new(1, 3), what: "subgroups", place })
}
