//! Where glslang's names differ from the grammar's.

use crate::grammar::{Entry, Scope};

/// What glslang prints for an enumerant that it has no name for.
pub(super) const LOST: &str = "Bad";

/// glslang prints this instruction's two operands as if they were a result type and a result.
pub(super) const OPERANDS_IN_MARGIN: spirv::Op = spirv::Op::WritePackedPrimitiveIndices4x8NV;

/// Instructions go without their `Op`. A mask bit that glslang passes over has an empty name.
#[rustfmt::skip]
pub(super) fn name(scope: Scope, entry: &Entry) -> String {
    let name = entry.name();
    let name = if scope == Scope::Op { &name["Op".len()..] } else { name };
    let stem = ["KHR", "EXT", "NV"].iter().find_map(|vendor| name.strip_suffix(vendor)).unwrap_or(name);
    let (prefix, name, suffix) = match (scope, entry.number) {
        (Scope::SourceLanguage, 6..)
        | (Scope::ExecutionMode, 5069..=5077 | 5080 | 5082 | 5084 | 5102..=5157 | 5618..=5623 | 5903 | 6028 | 6154..)
        | (Scope::StorageClass, 5068 | 5605..)
        | (Scope::Decoration, 27 | 45..=47 | 4469..=4470 | 5019..=5105 | 5398..=5401 | 5599..=5628 | 5636..)
        | (Scope::BuiltIn, 5021..=5073)
        | (Scope::Capability, 58..=60 | 69..=71 | 4175..=4191 | 4441 | 4471 | 4539 | 5067 | 5112..=5114 | 5156..=5181
            | 5390 | 5414 | 5568..=5583 | 5603..=5606 | 5617..=5619 | 5696..=5948 | 6025 | 6029..=6030 | 6089..=6094
            | 6114..=6115 | 6144..) => ("", LOST, ""),
        (Scope::LoopControl | Scope::FunctionControl | Scope::MemoryAccess, 0x1_0000..) => ("", "", ""),

        // The names from before an extension became core, or changed its vendor.
        (Scope::Op, 4450..=4455)
        | (Scope::MemoryModel, 3)
        | (Scope::BuiltIn, 4416..=4420)
        | (Scope::Capability, 5345 | 5346 | 6016..=6019)
        | (Scope::ImageOperands, 0x100..=0x800)
        | (Scope::MemoryAccess, 0x8..=0x20) => ("", stem, "KHR"),
        (Scope::Op, 5380)
        | (Scope::AddressingModel, 5348)
        | (Scope::StorageClass, 5349)
        | (Scope::Capability, 5301..=5312 | 5347 | 5379 | 5381) => ("", stem, "EXT"),
        (Scope::Op, 5296 | 5366 | 5369)
        | (Scope::ExecutionMode, 5269 | 5270 | 5298)
        | (Scope::Decoration, 5271)
        | (Scope::GroupOperation, 6..=8)
        | (Scope::Capability, 5254 | 5297 | 5430 | 5432) => ("", stem, "NV"),
        (Scope::Op, 5632 | 5633) => ("", stem, "GOOGLE"),

        (Scope::Decoration, 4216 | 4487 | 4488 | 4499 | 5386 | 5389 | 5440)
        | (Scope::BuiltIn, 4164)
        | (Scope::Capability, 5426) => (scope.name(), name, ""),
        (Scope::Decoration, 5300 | 5355 | 5356) => (scope.name(), name, "EXT"),
        (Scope::CooperativeMatrixOperands, 1..=8) => ("", &name["Matrix".len()..], ""),
        (scope, number) => ("", odd_name(scope, number).unwrap_or(name), ""),
    };
    [prefix, name, suffix].concat()
}

#[rustfmt::skip]
const ODD_NAMES: [(Scope, u32, &str); 16] = [
    (Scope::Op,                        5267, "HitObjectGetFrontFaceNV"),
    (Scope::Op,                        5288, "TypeCooperativeVectorNV"),
    (Scope::Op,                        5293, "CooperativeMatrixConvertNV"),
    (Scope::Op,                        5310, "HitObjectReorderExecuteEXT"),
    (Scope::ExecutionMode,             4421, "SubgroupUniformControlFlow"),
    (Scope::ExecutionMode,             6023, "MaximallyReconverges"),
    (Scope::Decoration,                39,   "FP Rounding Mode"),
    (Scope::Decoration,                40,   "FP Fast Math Mode"),
    (Scope::Decoration,                41,   "Linkage Attributes"),
    (Scope::Decoration,                5634, "DecorationHlslCounterBufferGOOGLE"),
    (Scope::Decoration,                5635, "DecorationHlslSemanticGOOGLE"),
    (Scope::BuiltIn,                   5421, "HitLLSSRadiiNV"),
    (Scope::Capability,                4433, "StorageUniformBufferBlock16"),
    (Scope::Capability,                4434, "StorageUniform16"),
    (Scope::CooperativeMatrixOperands, 0,    "None"),
    (Scope::Glsl,                      47,   "Unknown"),
];

fn odd_name(scope: Scope, number: u32) -> Option<&'static str> {
    ODD_NAMES.iter().find(|odd| (odd.0, odd.1) == (scope, number)).map(|odd| odd.2)
}

/// Takes the grammar's names as well, which other versions of glslang print.
pub(super) fn find(scope: Scope, spelling: &[u8]) -> Option<&'static Entry> {
    let plain = if scope == Scope::Op { scope.by_name(&[b"Op", spelling].concat()) } else { scope.by_name(spelling) };
    if plain.is_some() || spelling == LOST.as_bytes() {
        return plain;
    }
    let unprefixed = spelling.strip_prefix(scope.name().as_bytes()).and_then(|rest| scope.by_name(rest));
    unprefixed
        .or_else(|| {
            (scope == Scope::CooperativeMatrixOperands).then(|| scope.by_name(&[b"Matrix", spelling].concat()))?
        })
        .or_else(|| scope.by_number(ODD_NAMES.iter().find(|odd| odd.0 == scope && odd.2.as_bytes() == spelling)?.1))
}

/// Scopes whose values glslang prints as numbers even where the instruction itself takes them.
pub(super) fn is_numeric(scope: Scope) -> bool {
    matches!(
        scope,
        Scope::FPEncoding | Scope::PackedVectorFormat | Scope::TensorOperands | Scope::CooperativeMatrixReduce
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_leads_back_to_its_number() {
        use Scope::{
            AddressingModel, BuiltIn, Capability, CooperativeMatrixOperands, Decoration, ExecutionMode, GroupOperation,
            ImageOperands, LoopControl, MemoryAccess, MemoryModel, Op, StorageClass,
        };
        let scopes = [Op, AddressingModel, BuiltIn, Capability, CooperativeMatrixOperands, Decoration, ExecutionMode];
        let more = [GroupOperation, ImageOperands, LoopControl, MemoryAccess, MemoryModel, StorageClass];
        for scope in scopes.into_iter().chain(more) {
            for entry in scope.entries() {
                let name = name(scope, entry);
                let wanted = (!name.is_empty() && name != LOST).then_some(entry.number);
                assert_eq!(find(scope, name.as_bytes()).map(|found| found.number), wanted, "{name}");
            }
        }
    }
}
