//! The declarations of types.

use foldhash::HashMap;
use lanescope_source::Diagnostic;
use spirv::{Capability, Op};

use super::types::{Class, Type};
use super::{Checked, Context, require};
use crate::module::Instruction;

/// These let a module store 16-bit numbers, and so declare their types.
const STORAGE_16: [Capability; 4] = [
    Capability::StorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];
const INT_8: [Capability; 4] = [
    Capability::Int8,
    Capability::StorageBuffer8BitAccess,
    Capability::StoragePushConstant8,
    Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
];

/// Only aggregates and pointers may be declared twice, since only they can differ in their decorations.
pub(super) fn check_unique_types(context: &Context<'_>) -> Result<(), Diagnostic> {
    if context.features.has_extension("SPV_VALIDATOR_ignore_type_decl_unique") {
        return Ok(());
    }
    let (module, mut seen) = (context.module, HashMap::default());
    for declaration in module.preamble() {
        let Some(id) = declaration.result() else { continue };
        let unique = matches!(
            context.as_type(id),
            Type::Void
                | Type::Scalar(_)
                | Type::Vector { .. }
                | Type::Matrix { .. }
                | Type::Function { .. }
                | Type::Opaque
        );
        if unique && let Some(first) = seen.insert((declaration.opcode(), declaration.operands()), declaration) {
            let diagnostic = module.error_at(declaration.offset(), "this type is declared a second time");
            return Err(diagnostic.at(module.label(first.offset()).with_text("the first declaration")));
        }
    }
    Ok(())
}

impl Context<'_> {
    pub(super) fn type_declaration(&self, op: Op, declaration: Instruction<'_>) -> Checked {
        let features = &self.features;
        match (op, declaration.operands()) {
            (Op::TypeInt, &[width, signedness]) => {
                // `spirv-val` looks at the signedness of no other width.
                if width == 32 {
                    require(signedness <= 1, || "the signedness must be 0 or 1")?;
                    require(
                        signedness == 0 || !features.has(Capability::Kernel),
                        || "the integers of a kernel have the signedness 0",
                    )?;
                }
                self.integer_width(width)
            }
            (Op::TypeFloat, &[width]) => self.float_width(width),
            (Op::TypeVector, &[element, count]) => {
                let scalar = matches!(self.as_type(element), Type::Scalar(_) | Type::Pointer { .. });
                require(scalar, || format!("a vector cannot consist of {}", self.text(element)))?;
                match count {
                    2..=4 => Ok(()),
                    _ if features.has_any(&[Capability::VectorAnyINTEL, Capability::LongVectorEXT]) => Ok(()),
                    8 | 16 => self.needs(Capability::Vector16, &format!("a vector of {count}")),
                    _ => Err(format!("a vector has 2, 3, 4, 8 or 16 components, not {count}")),
                }
            }
            (Op::TypeMatrix, &[column, count]) => {
                let floats =
                    self.shape(column).is_some_and(|shape| shape.scalar.class == Class::Float && shape.count > 1);
                require(floats, || "the columns of a matrix must be vectors of floats")?;
                require((2..=4).contains(&count), || format!("a matrix has 2, 3 or 4 columns, not {count}"))
            }
            (Op::TypeImage, &[_, _, depth, arrayed, multi_sampled, sampled, ..]) => {
                require(depth.max(sampled) <= 2, || "the depth and sampled operands must be 0, 1 or 2")?;
                require(arrayed.max(multi_sampled) <= 1, || "the arrayed and multi-sampled operands must be 0 or 1")
            }
            (Op::TypeArray, &[element, length]) => {
                self.part(element)?;
                self.expect_scalar(length, Class::Integer)?;
                let is_constant = self.module.definition(length).is_some_and(|found| found.name().contains("Constant"));
                require(is_constant, || "the length of an array must be a constant")?;
                require(
                    self.integer(length).is_none_or(|length| length > 0),
                    || "the length of an array must be at least 1",
                )
            }
            (Op::TypeRuntimeArray | Op::TypeStruct, parts) => parts.iter().try_for_each(|&part| self.part(part)),
            (Op::TypePointer, &[_, pointee]) => {
                let to_function = matches!(self.as_type(pointee), Type::Function { .. });
                require(
                    !to_function || features.has_function_pointers(),
                    || "a pointer to a function needs SPV_INTEL_function_pointers",
                )?;
                self.some_type(pointee)
            }
            (Op::TypeFunction, &[result, ref parameters @ ..]) => {
                self.some_type(result)?;
                parameters.iter().try_for_each(|&parameter| self.part(parameter))
            }
            (Op::TypeForwardPointer, &[pointer, declared]) => {
                let fits = matches!(self.as_type(pointer), Type::Pointer { storage, .. } if storage == declared);
                require(fits, || format!("{} is not a pointer type of this storage class", self.text(pointer)))
            }
            _ => Ok(()),
        }
    }

    fn integer_width(&self, width: u32) -> Checked {
        let features = &self.features;
        match width {
            32 => Ok(()),
            8 if features.has_any(&INT_8) => Ok(()),
            16 if features.has_any(&STORAGE_16) || features.has_extension("SPV_AMD_gpu_shader_int16") => Ok(()),
            _ if features.has_any(&[Capability::ArbitraryPrecisionIntegersALTERA, Capability::Int4TypeINTEL]) => Ok(()),
            8 => self.needs(Capability::Int8, "an 8-bit integer"),
            16 => self.needs(Capability::Int16, "a 16-bit integer"),
            64 => self.needs(Capability::Int64, "a 64-bit integer"),
            _ => Err(format!("an integer has 8, 16, 32 or 64 bits, not {width}")),
        }
    }

    fn float_width(&self, width: u32) -> Checked {
        let features = &self.features;
        let amd = ["SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch"];
        match width {
            32 => Ok(()),
            16 if features.has_any(&STORAGE_16) || features.has(Capability::Float16Buffer) => Ok(()),
            16 if amd.iter().any(|name| features.has_extension(name)) => Ok(()),
            16 => self.needs(Capability::Float16, "a 16-bit float"),
            64 => self.needs(Capability::Float64, "a 64-bit float"),
            _ => Err(format!("a float without an encoding has 16, 32 or 64 bits, not {width}")),
        }
    }

    fn needs(&self, capability: Capability, what: &str) -> Checked {
        require(self.features.has(capability), || format!("{what} needs the capability {capability:?}"))
    }

    fn some_type(&self, id: u32) -> Checked {
        require(self.as_type(id) != Type::None, || format!("{} is not a type", self.text(id)))
    }

    fn part(&self, id: u32) -> Checked {
        require(self.as_type(id) != Type::Void, || "an element, a member or a parameter cannot be void")?;
        self.some_type(id)
    }
}
