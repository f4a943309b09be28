//! Races, and what orders accesses so that there is none.

use lanescope_launch::FindingKind::DataRace;

use crate::{Case, case, line};

const WORKGROUP_BARRIER: &str = "OpControlBarrier %c2 %c2 %c0";
const SUBGROUP_BARRIER: &str = "OpControlBarrier %c3 %c3 %c0";

/// Each invocation writes its word on line 1, and reads that of a partner on line 2.
fn exchange(between: &str, partner: u32) -> String {
    format!(
        "OpLine %file 1 0\nOpStore %mine %id\n{between}\nOpLine %file 2 0\n%other = OpBitwiseXor %u32 %id %c{partner}
        %theirs = OpPtrAccessChain %p_word %data %other\n%seen = OpLoad %u32 %theirs"
    )
}

#[test]
fn a_barrier_orders_its_own_group_only() {
    // Partners 1, 4 and 8 are in the same subgroup, the same workgroup, and another.
    for (barrier, reach) in [("", 0), (SUBGROUP_BARRIER, 1), (WORKGROUP_BARRIER, 4)] {
        for partner in [0, 1, 4, 8] {
            let body = exchange(barrier, partner);
            let launch = Case { groups: 2, words: 16, ..case(&body) };
            if partner <= reach {
                launch.gives();
                continue;
            }
            let race = launch.finds(DataRace);
            let other = race.other.unwrap();
            assert_eq!(race.side.invocation[0] ^ other.invocation[0], u64::from(partner));
            assert_eq!(line(&race.side).zip(line(&other)).map(|(a, b)| a + b), Some(3));
        }
    }
}

#[test]
fn a_barrier_holds_across_the_machines_of_a_large_workgroup() {
    let body = format!("{}\n{WORKGROUP_BARRIER}\nOpStore %mine %seen", exchange(WORKGROUP_BARRIER, 512));
    let large = Case { size: 1024, words: 1024, ..case(&body) };
    for launch in [large.clone(), large.unchecked(1)] {
        assert!(launch.gives().into_iter().eq((0..1024).map(|id| id ^ 512)));
    }
}

#[test]
fn a_write_races_with_a_read_that_later_readers_have_crowded_out() {
    let body = format!(
        "%seen = OpLoad %u32 %data\n{SUBGROUP_BARRIER}\n%last = OpIEqual %bool %me %c7
        OpBranchConditional %last %then %end\n%then = OpLabel\nOpStore %data %c1\nOpBranch %end\n%end = OpLabel"
    );
    assert_eq!(case(&body).finds(DataRace).other.unwrap().subgroup, 0);
}

#[test]
fn neighbouring_bytes_do_not_race() {
    let bytes = "%bytes = OpBitcast %p_byte %data\n%byte = OpPtrAccessChain %p_byte %bytes %id\n%low = OpUConvert %u8 %id\nOpStore %byte %low";
    assert_eq!(case(bytes).gives()[..2], [0x0302_0100, 0x0706_0504]);
    case(&format!("{bytes}\n%word = OpLoad %u32 %data")).finds(DataRace);
}

/// Adds one to word 1 under a lock in word 0, which every lane tries to take.
fn locked(acquire: u32, release: u32, fence: &str) -> String {
    format!("%count = OpPtrAccessChain %p_word %data %c1\nOpBranch %try\n%try = OpLabel
        %was = OpAtomicCompareExchange %u32 %data %c1 %c{acquire} %c0 %c1 %c0\n%won = OpIEqual %bool %was %c0
        OpBranchConditional %won %inside %after\n%inside = OpLabel\n{fence}\nOpLine %file 1 0\n%old = OpLoad %u32 %count
        %new = OpIAdd %u32 %old %c1\nOpStore %count %new\n{fence}\nOpAtomicStore %data %c1 %c{release} %c0\nOpBranch %after
        %after = OpLabel\n%done = OpPhi %u32 %c1 %inside %c0 %try\n%stop = OpIEqual %bool %done %c1
        OpBranchConditional %stop %end %try\n%end = OpLabel")
}

#[test]
fn a_lock_needs_both_a_release_and_an_acquire() {
    let (relaxed, acquire, release) = (0, 2, 4);
    let launch = |body| Case { groups: 3, size: 96, subgroup: 32, ..case(body) };
    let (ordered, fenced) = (locked(acquire, release, ""), locked(relaxed, relaxed, "OpMemoryBarrier %c1 %c8"));
    assert_eq!([launch(&ordered).gives()[1], launch(&fenced).gives()[1]], [288, 288]);
    let halves = [locked(acquire, relaxed, ""), locked(relaxed, release, "")];
    for half in &halves {
        launch(half).finds(DataRace);
    }
}

#[test]
fn a_subgroup_may_wait_for_a_later_one() {
    let wait = "%first = OpULessThan %bool %me %c4\nOpBranchConditional %first %poll %signal
        %poll = OpLabel\n%flag = OpAtomicLoad %u32 %data %c2 %c2\n%unset = OpIEqual %bool %flag %c0\nOpBranchConditional %unset %poll %end
        %signal = OpLabel\nOpAtomicStore %data %c2 %c4 %c7\nOpBranch %end\n%end = OpLabel";
    // The signal comes after the loop in the layout here, and before it with the sides swapped.
    let swapped =
        wait.replace("OpULessThan", "OpUGreaterThanEqual").replace("%first %poll %signal", "%first %signal %poll");
    for body in [wait, &swapped] {
        assert_eq!(case(body).unchecked(1).gives()[0], 7);
    }
}

#[test]
fn atomics_from_many_threads_lose_nothing() {
    let count = Case { groups: 400, size: 100, ..case("%old = OpAtomicIAdd %u32 %data %c1 %c0 %me").unchecked(4) };
    assert_eq!(count.gives()[0], 400 * 4950);
}
