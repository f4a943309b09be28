//! The findings that do not depend on the order of accesses.

use lanescope_launch::FindingKind::{BarrierDivergence, InactiveLaneRead, OutOfBounds, StepLimit, UninitializedRead};

use crate::{Case, case, line};

#[test]
fn an_overrun_is_the_same_finding_on_any_number_of_threads_and_spoils_nothing() {
    let overrun = Case { groups: 500, size: 40, words: 1001, ..case("OpStore %mine %id") };
    let finding = overrun.finds(OutOfBounds);
    assert_eq!((finding.offset, finding.count, finding.side.invocation), (Some(4004), 20_000 - 1001, [1001, 0, 0]));
    assert_eq!(finding.variable.as_deref(), Some("data"));
    for threads in [1, 2, 7] {
        let outcome = overrun.clone().unchecked(threads).try_run().unwrap();
        assert_eq!(outcome.findings, std::slice::from_ref(&finding));
        assert!(outcome.words.into_iter().eq(0..1001));
    }
}

#[test]
fn offsets_do_not_wrap() {
    let store = |index: &str| {
        format!(
            "%far = OpIAdd %u32 %me %c1073741824\n%wide = OpUConvert %u64 %far
        %huge = OpShiftLeftLogical %u64 %wide %c2\n%p = OpPtrAccessChain %p_word %data {index}\nOpStore %p %c1"
        )
    };
    for (index, offset) in [("%far", 1 << 32), ("%wide", 1 << 32), ("%huge", 1 << 34)] {
        assert_eq!(case(&store(index)).unchecked(1).finds(OutOfBounds).offset, Some(offset));
    }
}

#[test]
fn what_inactive_lanes_hold_never_faults() {
    let guarded = "%index = OpUDiv %u32 %c7 %me\n%far = OpIMul %u32 %me %c1000000\n%first = OpIEqual %bool %me %c0
        %at = OpPtrAccessChain %p_word %data %far\nOpBranchConditional %first %then %end
        %then = OpLabel\n%old = OpLoad %u32 %at\n%new = OpIAdd %u32 %old %c5\nOpStore %at %new\nOpBranch %end\n%end = OpLabel";
    assert_eq!(case(guarded).gives(), [5, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn the_step_limit_names_the_loop_that_does_not_end() {
    let nest = |inner_end: u32, outer_end: u32| {
        format!("OpBranch %outer\n%outer = OpLabel\n%i = OpPhi %u32 %c0 %start %i2 %after
        OpBranch %inner\n%inner = OpLabel\n%j = OpPhi %u32 %c0 %outer %j2 %inner\nOpLine %file 2 0\n%j2 = OpIAdd %u32 %j %c2
        %more = OpINotEqual %bool %j2 %c{inner_end}\nOpBranchConditional %more %inner %after\n%after = OpLabel\nOpLine %file 1 0
        %i2 = OpIAdd %u32 %i %c2\n%again = OpINotEqual %bool %i2 %c{outer_end}\nOpBranchConditional %again %outer %end\n%end = OpLabel")
    };
    case(&nest(100, 100)).gives();
    for (body, endless) in [(nest(101, 100), 2), (nest(100, 101), 1)] {
        // Were the other workgroups not cancelled, they would take hours.
        let finding = Case { groups: 1 << 28, ..case(&body).unchecked(2) }.finds(StepLimit);
        assert_eq!((line(&finding.side), finding.side.workgroup), (Some(endless), [0, 0, 0]));
    }
}

#[test]
fn a_barrier_must_be_reached_by_all_of_a_workgroup_or_by_none() {
    let below = |value: &str, limit: u32| {
        format!(
            "%some = OpULessThan %bool {value} %c{limit}\nOpBranchConditional %some %then %end
        %then = OpLabel\nOpControlBarrier %c2 %c2 %c0\nOpBranch %end\n%end = OpLabel"
        )
    };
    // Packed with others, alone on a machine, and with whole machines that have ended.
    for (size, limit) in [(4, 3), (200, 64), (600, 256)] {
        Case { groups: 100, size, ..case(&below("%me", limit)).unchecked(2) }.finds(BarrierDivergence);
        Case { groups: 100, size, ..case(&below("%id", 3 * size)).unchecked(2) }.gives();
    }
}

#[test]
fn lanes_finish_an_inner_loop_that_shares_its_header_before_the_outer_loop_s_barrier() {
    let shared_header = "OpBranch %head\n%head = OpLabel\n%round = OpPhi %u32 %c0 %start %round %spin %next %wait
        %turn = OpPhi %u32 %c0 %start %later %spin %c0 %wait\n%early = OpULessThan %bool %turn %me\nOpBranchConditional %early %spin %wait
        %spin = OpLabel\n%later = OpIAdd %u32 %turn %c1\nOpBranch %head
        %wait = OpLabel\nOpControlBarrier %c2 %c2 %c0\n%next = OpIAdd %u32 %round %c1\n%more = OpULessThan %bool %next %c3
        OpBranchConditional %more %head %end\n%end = OpLabel\n%sum = OpIAdd %u32 %next %turn\nOpStore %mine %sum";
    assert_eq!(case(shared_header).gives(), [3, 4, 5, 6, 7, 8, 9, 10]);
}

/// Sets `%x` in the first lane of each subgroup only, and loads it on line 5.
const HALF_SET: &str = "%x = OpVariable %p_own Function\n%elected = OpGroupNonUniformElect %bool %c3
    OpBranchConditional %elected %then %end\n%then = OpLabel\nOpStore %x %id\nOpBranch %end
    %end = OpLabel\nOpLine %file 5 0\n%value = OpLoad %u32 %x\nOpLine %file 6 0";

#[test]
fn an_unwritten_value_is_blamed_on_its_load_once_it_is_used() {
    let finding = case(&format!("{HALF_SET}\nOpStore %mine %value")).finds(UninitializedRead);
    assert_eq!((line(&finding.side), finding.count), (Some(5), 6));
    let shared = case("%value = OpLoad %u32 %cell\nOpStore %mine %value").finds(UninitializedRead);
    assert_eq!(shared.variable.as_deref(), Some("cell"));
}

#[test]
fn an_unwritten_value_may_be_passed_over() {
    for (pick, expected) in [
        ("OpSelect %u32 %elected %value %c9", [0, 9, 9, 9, 4, 9, 9, 9]),
        ("OpGroupNonUniformBroadcastFirst %u32 %c3 %value", [0, 0, 0, 0, 4, 4, 4, 4]),
        ("OpGroupNonUniformShuffle %u32 %c3 %value %c0", [0, 0, 0, 0, 4, 4, 4, 4]),
    ] {
        assert_eq!(case(&format!("{HALF_SET}\n%picked = {pick}\nOpStore %mine %picked")).gives(), expected);
    }
    case(&format!("{HALF_SET}\n%picked = OpGroupNonUniformShuffle %u32 %c3 %value %c1\nOpStore %mine %picked"))
        .finds(UninitializedRead);
}

#[test]
fn a_shuffle_may_run_off_the_subgroup_but_not_into_an_empty_lane() {
    let down = case("%next = OpGroupNonUniformShuffleDown %u32 %c3 %me %c1\nOpStore %mine %next");
    assert_eq!(down.gives(), [1, 2, 3, 3, 5, 6, 7, 7]);
    let finding = Case { size: 6, ..down }.finds(InactiveLaneRead);
    assert_eq!((finding.side.subgroup, finding.side.lane, finding.count), (1, 1, 1));
}
