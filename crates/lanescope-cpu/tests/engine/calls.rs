//! Recursion, function pointers and `invoke_simd`.

use lanescope_launch::FindingKind::{BadCall, InactiveLaneRead, OutOfBounds, StackOverflow, StepLimit};

use crate::{Case, case};

const TRIANGLE: &str = "%triangle = OpFunction %u32 None %unary\n%n = OpFunctionParameter %u32\n%top = OpLabel
    %zero = OpIEqual %bool %n %c0\nOpBranchConditional %zero %base %step\n%base = OpLabel\nOpReturnValue %c0
    %step = OpLabel\n%less = OpISub %u32 %n %c1\n%rest = OpFunctionCall %u32 %triangle %less\n%sum = OpIAdd %u32 %rest %n
    OpReturnValue %sum\nOpFunctionEnd";

#[test]
fn calls_nest_a_thousand_deep_and_no_further() {
    let call = |step: u32| {
        format!(
            "%depth = OpIMul %u32 %me %c{step}\n%result = OpFunctionCall %u32 %triangle %depth\nOpStore %mine %result"
        )
    };
    let sums = Case { declarations: TRIANGLE, ..case(&call(143)) }.gives();
    assert!(sums.into_iter().eq((0..8).map(|me| 143 * me * (143 * me + 1) / 2)));
    let overflow = Case { declarations: TRIANGLE, ..case(&call(147)) }.finds(StackOverflow);
    assert_eq!(overflow.side.invocation, [7, 0, 0]);
    assert!(overflow.side.stack.len() > 1);
}

#[test]
fn clearing_a_large_frame_counts_toward_the_step_limit() {
    let declarations = "%big = OpTypeArray %u32 %c1000000\n%p_big = OpTypePointer Function %big
        %hoard = OpFunction %u32 DontInline %unary\n%n = OpFunctionParameter %u32\n%top = OpLabel
        %all = OpVariable %p_big Function\n%one = OpAccessChain %p_own %all %n\nOpStore %one %n\nOpReturnValue %n\nOpFunctionEnd";
    let body = "OpBranch %again\n%again = OpLabel\n%before = OpAtomicIIncrement %u32 %data %c1 %c0
        %same = OpFunctionCall %u32 %hoard %me\nOpBranch %again\n%never = OpLabel";
    let outcome = Case { declarations, size: 1, ..case(body).unchecked(1) }.try_run().unwrap();
    assert_eq!(outcome.findings[0].kind, StepLimit);
    assert!((1..10).contains(&outcome.words[0]), "{} calls", outcome.words[0]);
}

#[test]
fn a_call_through_a_pointer_needs_a_function_of_its_type() {
    let declarations = format!("%p_unary = OpTypePointer CodeSectionINTEL %unary\n%good = OpConstantFunctionPointerINTEL %p_unary %triangle
        %null = OpConstantNull %p_unary\n%wrong = OpConstantFunctionPointerINTEL %p_unary %idle\n%nullary = OpTypeFunction %void\n{TRIANGLE}
        %idle = OpFunction %void None %nullary\n%only = OpLabel\nOpReturn\nOpFunctionEnd");
    for (bad, words) in [("%null", "a null pointer"), ("%wrong", "other parameters"), ("%cast", "which is no function")]
    {
        let body = format!("%cast = OpBitcast %p_unary %data\n%most = OpULessThan %bool %me %c6\n%f = OpSelect %p_unary %most %good {bad}
            %result = OpFunctionPointerCallINTEL %u32 %f %me\nOpStore %mine %result");
        let launch = Case { declarations: &declarations, ..case(&body) };
        let finding = launch.finds(BadCall);
        assert!(finding.message.contains(words) && finding.count == 2, "{finding:?}");
        assert_eq!(launch.try_run().unwrap().words, [0, 1, 3, 6, 10, 15, 0, 0]);
    }
}

#[test]
fn a_pointer_into_a_call_that_has_ended_leads_nowhere() {
    let declarations = "%leak = OpTypeFunction %p_own\n%escape = OpFunction %p_own DontInline %leak\n%top = OpLabel
        %gone = OpVariable %p_own Function\nOpReturnValue %gone\nOpFunctionEnd";
    Case { declarations, ..case("%p = OpFunctionCall %p_own %escape\nOpStore %p %me") }.finds(OutOfBounds);
}

/// The callee counts its calls in a word that it is given, and returns its lanes in reverse.
const SIMD: &str = "%v4 = OpTypeVector %u32 4\n%simd = OpTypeFunction %v4 %p_word %v4\n%p_simd = OpTypePointer CodeSectionINTEL %simd
    %simt = OpTypeFunction %u32 %p_simd %p_word %u32\n%address = OpConstantFunctionPointerINTEL %p_simd %reverse
    %invoke = OpFunction %u32 None %simt\n%i0 = OpFunctionParameter %p_simd\n%i1 = OpFunctionParameter %p_word
    %i2 = OpFunctionParameter %u32\nOpFunctionEnd
    %reverse = OpFunction %v4 None %simd\n%calls = OpFunctionParameter %p_word\n%lanes = OpFunctionParameter %v4\n%top = OpLabel
    %before = OpAtomicIIncrement %u32 %calls %c1 %c0\n%reversed = OpVectorShuffle %v4 %lanes %lanes 3 2 1 0
    OpReturnValue %reversed\nOpFunctionEnd";

#[test]
fn invoke_simd_runs_its_callee_once_for_each_subgroup() {
    let decorations = "OpDecorate %invoke LinkageAttributes \"x__builtin_invoke_simd_1\" Import";
    for callee in ["%address", "%reverse"] {
        let body = format!(
            "%counter = OpPtrAccessChain %p_word %data %c8\n%got = OpFunctionCall %u32 %invoke {callee} %counter %id\nOpStore %mine %got"
        );
        let launch = Case { decorations, declarations: SIMD, words: 9, ..case(&body) };
        assert_eq!(launch.gives(), [3, 2, 1, 0, 7, 6, 5, 4, 2]);
        Case { size: 7, ..launch }.finds(InactiveLaneRead);
    }
}
