//! Functions in SPIR-V whose control flow or signs MLIR cannot hold as they are.

use lanescope_spirv::Module;

const PREAMBLE: &str = "; Version: 1.3
    OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 DECORATIONS
    %void = OpTypeVoid %bool = OpTypeBool %int = OpTypeInt 32 1 %uint = OpTypeInt 32 0 %v3 = OpTypeVector %uint 3
    %one = OpConstant %int 1 %two = OpConstant %uint 2 %size = OpConstantComposite %v3 %two %two %two
    %type = OpTypeFunction %int %bool %int %uint
    %f = OpFunction %int None %type
    %c = OpFunctionParameter %bool %i = OpFunctionParameter %int %u = OpFunctionParameter %uint %entry = OpLabel";

/// A `break` with a value for the loop's phi, a `continue`, and a value that only the way between them makes.
pub(crate) const EXITS: &str = "
    OpBranch %head
    %head = OpLabel %n = OpPhi %int %i %entry %next %latch OpLoopMerge %done %latch None OpBranch %body
    %body = OpLabel OpSelectionMerge %joined None OpSwitch %n %plain 1 %inner 2 %latch 3 %latch
    %inner = OpLabel OpSelectionMerge %stays None OpBranchConditional %c %leaves %stays
    %leaves = OpLabel %found = OpIMul %int %n %n OpBranch %done
    %stays = OpLabel OpBranch %plain
    %plain = OpLabel %made = OpISub %int %n %one OpBranch %joined
    %joined = OpLabel %used = OpIAdd %int %made %made OpBranchConditional %c %latch %done
    %latch = OpLabel %next = OpIAdd %int %n %one OpBranch %head
    %done = OpLabel %last = OpPhi %int %found %leaves %used %joined OpReturnValue %last";

/// A loop whose phi takes what an inner loop leaves.
pub(crate) const NESTED_LOOPS: &str = "
    OpBranch %outer
    %outer = OpLabel %a = OpPhi %int %i %entry %b %next OpLoopMerge %done %next None OpBranchConditional %c %inner %done
    %inner = OpLabel %b = OpPhi %int %a %outer %more %latch OpLoopMerge %after %latch None OpBranchConditional %c %latch %after
    %latch = OpLabel %more = OpIAdd %int %b %one OpBranch %inner
    %after = OpLabel OpBranch %next
    %next = OpLabel OpBranch %outer
    %done = OpLabel OpReturnValue %a";

pub(crate) const MIXED_WITH_CAST: &str = "%cast = OpBitcast %int %u %sum = OpIAdd %int %cast %u OpReturnValue %sum";

pub(crate) fn function(decorations: &str, body: &str) -> Module {
    let text = format!("{} {body} OpFunctionEnd", PREAMBLE.replace("DECORATIONS", decorations));
    lanescope_spirv::read("a.spvasm", text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}
