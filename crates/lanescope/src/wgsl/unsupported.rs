//! What naga accepts, but no kernel of ours may use.

use naga::{AddressSpace, ImageClass, Module, PredeclaredType, Scalar, TypeInner};

use super::limits::MAX_UNIFORM_BYTES;
use super::source::Source;
use super::walk;
use crate::Diagnostic;

/// The module holds only what the chosen kernels use.
pub(super) fn check(source: &Source, module: &Module) -> Result<(), Diagnostic> {
    for (handle, variable) in module.global_variables.iter() {
        let size = || module.types[variable.ty].inner.try_size(module.to_ctx());
        if variable.space == AddressSpace::Uniform && size() > Some(MAX_UNIFORM_BYTES) {
            let message = format!("this `uniform` variable has more than {MAX_UNIFORM_BYTES} bytes; use `storage`");
            return Err(source.error_at(source.own(module.global_variables.get_span(handle)), message));
        }
    }
    // naga gives the exponent 16 bits, which neither WGSL nor SPIR-V allows.
    if module
        .special_types
        .predeclared_types
        .keys()
        .any(|ty| matches!(ty, PredeclaredType::FrexpResult { scalar: Scalar::F16, .. }))
    {
        let place = source.words().find(|&(_, word)| word == "frexp").map(|(index, _)| source.tokens[index]);
        return Err(source
            .error_at(place, "`frexp` of `f16` is not supported")
            .with_note("convert the value to `f32`"));
    }
    for (handle, ty) in module.types.iter() {
        let what = match ty.inner {
            TypeInner::RayQuery { .. } | TypeInner::AccelerationStructure { .. } | TypeInner::HitObject => {
                "ray queries"
            }
            TypeInner::Image { class: ImageClass::External, .. } => "external textures",
            TypeInner::CooperativeMatrix { .. } => "cooperative matrices",
            _ => continue,
        };
        let place = walk::variables(module).find(|&(ty, _)| ty == handle).and_then(|(_, span)| source.own(span));
        let enabled =
            || source.words().find(|&(_, word)| word.starts_with("wgpu_")).map(|(index, _)| source.tokens[index]);
        return Err(source.error_at(place.or_else(enabled), format!("{what} are not supported")));
    }
    Ok(())
}
