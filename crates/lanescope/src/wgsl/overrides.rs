//! Gives the `override` declarations their values, which naga needs before it writes.

use std::collections::HashMap;

use lanescope_agx::kernel::FixedConstant;
use lanescope_launch::list;
use lanescope_launch::number::{self, Number, Value};
use lanescope_source::Span;
use naga::back::PipelineConstants;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::valid::ModuleInfo;
use naga::{Expression, Literal, Module, Override, Scalar};

use super::errors;
use super::source::Source;
use crate::Diagnostic;
use crate::ir::refusal;
use crate::reflect::Constant;

/// By an override's name.
pub(super) type Values = HashMap<String, f64>;

/// Reads pairs of an id or name and a value. Also gives them as machine code records them.
pub(super) fn values(
    source: &Source,
    module: &Module,
    choices: &[(String, String)],
) -> Result<(Values, Vec<FixedConstant>), Diagnostic> {
    let (mut values, mut record) = (Values::new(), Vec::new());
    for (key, text) in choices {
        let (key, id) = (key.trim(), number::parse(key.trim(), Number::U32).ok());
        let fits = |declared: &Override| name(declared) == key || id.is_some() && declared.id.map(u64::from) == id;
        let (_, declared) =
            module.overrides.iter().find(|(_, declared)| fits(declared)).ok_or_else(|| unknown(source, module, key))?;
        let (value, number, bits) =
            parse(text.trim(), module.types[declared.ty].inner.scalar()).map_err(|mut error| {
                error.message = format!("override {}: {}", describe(declared), error.message);
                error.in_file(&source.name)
            })?;
        if values.insert(name(declared).to_owned(), value).is_some() {
            return Err(source.error(format!("override {} is set twice", describe(declared))));
        }
        record.push(FixedConstant { id: declared.id.map(u32::from), name: declared.name.clone(), number, bits });
    }
    Ok((values, record))
}

/// A default that depends on another override is left out.
pub(super) fn declared(module: &Module) -> Vec<Constant> {
    let named = module.overrides.iter().map(|(_, declared)| declared).filter(|declared| declared.name.is_some());
    let constant = |declared: &Override| {
        let scalar = module.types[declared.ty].inner.scalar();
        let number = scalar.and_then(number_of);
        let default = declared.init.and_then(|init| match module.global_expressions[init] {
            Expression::Literal(Literal::Bool(value)) => Some(Value::new(Number::U8, value.into())),
            Expression::Literal(Literal::I32(value)) => Some(Value::new(Number::I32, value as u64)),
            Expression::Literal(Literal::U32(value)) => Some(Value::new(Number::U32, value.into())),
            Expression::Literal(Literal::F16(value)) => Some(Value::new(Number::F16, value.to_bits().into())),
            Expression::Literal(Literal::F32(value)) => Some(Value::new(Number::F32, value.to_bits().into())),
            Expression::Literal(Literal::F64(value)) => Some(Value::new(Number::F64, value.to_bits())),
            _ => None,
        });
        Constant {
            id: declared.id.map(u32::from),
            name: declared.name.clone(),
            type_name: number.map_or("bool", number::name).to_owned(),
            default: default.map(crate::run::Value),
        }
    };
    named.map(constant).collect()
}

#[rustfmt::skip]
fn number_of(scalar: Scalar) -> Option<Number> {
    Some(match scalar {
        Scalar::I16 => Number::I16, Scalar::U16 => Number::U16,
        Scalar::I32 => Number::I32, Scalar::U32 => Number::U32,
        Scalar::F16 => Number::F16, Scalar::F32 => Number::F32, Scalar::F64 => Number::F64,
        _ => return None,
    })
}

/// Turns the overrides into constants. The module must hold only those that its kernels use.
pub(super) fn apply(
    source: &Source,
    module: Module,
    info: ModuleInfo,
    values: &Values,
) -> Result<(Module, ModuleInfo), Diagnostic> {
    if module.overrides.is_empty() {
        return Ok((module, info));
    }
    let mut constants = PipelineConstants::default();
    let mut suspects = Vec::new();
    for (handle, declared) in module.overrides.iter().filter(|(_, declared)| declared.name.is_some()) {
        let (place, name) = (source.own(module.overrides.get_span(handle)), name(declared));
        if let Some(&value) = values.get(name) {
            constants.insert(declared.id.map_or_else(|| name.to_owned(), |id| id.to_string()), value);
        } else if declared.init.is_none() {
            let error = source.error_at(place, format!("override `{name}` has no default, and no value is given"));
            return Err(error.with_note(format!("use --spec {name}=VALUE")));
        }
        suspects.push((name, place));
    }
    if !constants.is_empty() {
        suspects.retain(|(name, _)| values.contains_key(*name));
    }
    match process_overrides(&module, &info, None, &constants) {
        Ok((module, info)) => Ok((module.into_owned(), info.into_owned())),
        Err(error) => Err(unfit(source, &error, &suspects)),
    }
}

/// naga seldom says which expression has failed, so the error is put on the overrides that may have caused it.
fn unfit(source: &Source, error: &PipelineConstantError, suspects: &[(&str, Option<Span>)]) -> Diagnostic {
    let (cause, place) = match error {
        PipelineConstantError::NegativeWorkgroupSize => ("a workgroup size is not positive".to_owned(), None),
        PipelineConstantError::ValidationError(error) => {
            (errors::root_cause(error), errors::innermost(source, None, error))
        }
        _ => (errors::root_cause(error), None),
    };
    let names = list(suspects.iter().map(|(name, _)| format!("`{name}`")));
    let values = if suspects.len() == 1 { "this value" } else { "these values" };
    source.error_at(place.or_else(|| suspects.first()?.1), format!("with {values} of {names}: {cause}"))
}

/// The value, its type unless that is boolean, and its bits.
fn parse(text: &str, scalar: Option<Scalar>) -> Result<(f64, Option<Number>, u64), Diagnostic> {
    let number = match (scalar, text) {
        (Some(Scalar::BOOL), "0" | "false") => return Ok((0.0, None, 0)),
        (Some(Scalar::BOOL), "1" | "true") => return Ok((1.0, None, 1)),
        (Some(Scalar::BOOL), _) => {
            return Err(Diagnostic::error(format!("`{text}` is not a boolean")).with_note("use 0 or 1"));
        }
        _ => scalar
            .and_then(number_of)
            .ok_or_else(|| Diagnostic::error("setting an override of this type is not supported"))?,
    };
    let bits = number::parse(text, number).map_err(refusal)?;
    let value = Value::new(number, bits).to_f64();
    if value.is_finite() {
        Ok((value, Some(number), bits))
    } else {
        Err(Diagnostic::error(format!("`{text}` is not finite, as WGSL demands")))
    }
}

fn unknown(source: &Source, module: &Module, key: &str) -> Diagnostic {
    let named = || module.overrides.iter().map(|(_, declared)| declared).filter(|declared| declared.name.is_some());
    let offered = list(named().map(describe));
    let mut error = source.error(format!("the file has no override `{key}`"));
    error.notes.extend(lanescope_source::nearest(key, named().map(name)).map(|near| format!("did you mean `{near}`?")));
    error.with_note(format!("it has {}", if offered.is_empty() { "none" } else { &offered }))
}

/// naga makes overrides without a name for the lengths of arrays.
fn name(declared: &Override) -> &str {
    declared.name.as_deref().unwrap_or(" ")
}

fn describe(declared: &Override) -> String {
    declared.id.map_or_else(|| format!("`{}`", name(declared)), |id| format!("{id} (`{}`)", name(declared)))
}
