//! The names under which extended instruction sets are imported.

use super::Scope;

/// A name that ends in a full stop is followed by a version number.
#[rustfmt::skip]
const SETS: [(&str, Scope); 17] = [
    ("GLSL.std.450",                             Scope::Glsl),
    ("OpenCL.std",                               Scope::OpenCl),
    ("DebugInfo",                                Scope::DebugInfo),
    ("OpenCL.DebugInfo.100",                     Scope::ClDebugInfo),
    ("NonSemantic.Shader.DebugInfo.",            Scope::ShaderDebugInfo),
    ("NonSemantic.Graph.DebugInfo.",             Scope::GraphDebugInfo),
    ("NonSemantic.ClspvReflection.",             Scope::ClspvReflection),
    ("NonSemantic.VkspReflection.",              Scope::VkspReflection),
    ("NonSemantic.DebugBreak",                   Scope::DebugBreak),
    ("NonSemantic.DebugPrintf",                  Scope::DebugPrintf),
    ("SPV_AMD_gcn_shader",                       Scope::AmdGcn),
    ("SPV_AMD_shader_ballot",                    Scope::AmdBallot),
    ("SPV_AMD_shader_explicit_vertex_parameter", Scope::AmdVertexParameter),
    ("SPV_AMD_shader_trinary_minmax",            Scope::AmdMinMax),
    ("Arm.MotionEngine.100",                     Scope::MotionEngine),
    ("Arm.ExperimentalMLOperations.",            Scope::MlOperations),
    ("TOSA.001000.1",                            Scope::Tosa),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet {
    /// None for a non-semantic set that the grammar lacks.
    pub scope: Option<Scope>,
    pub non_semantic: bool,
}

impl InstructionSet {
    pub fn named(name: &[u8]) -> Option<Self> {
        let matches = |known: &str| {
            if known.ends_with('.') { name.starts_with(known.as_bytes()) } else { name == known.as_bytes() }
        };
        let scope = SETS.iter().find(|(known, _)| matches(known)).map(|&(_, scope)| scope);
        let non_semantic = name.starts_with(b"NonSemantic.");
        (scope.is_some() || non_semantic).then_some(Self { scope, non_semantic })
    }
}

impl Scope {
    pub(crate) fn is_instruction_set(self) -> bool {
        SETS.iter().any(|&(_, scope)| scope == self)
    }
}
