//! Choosing a subgroup, wherever the engine has seated it.

use lanescope::run::recording::{Subgroup, record};
use lanescope::run::{Dispatch, Launch};

use crate::{Reading, glsl, glsl_launch, launch, recorded, subgroup};

fn joined(values: impl Iterator<Item = u32>) -> String {
    values.map(|value| value.to_string()).collect::<Vec<_>>().join(" ")
}

fn sized(groups: u32, subgroup_size: u32) -> Launch {
    let mut launch = launch(&[("0", "zeros:4096"), ("1", "zeros:4")]);
    (launch.groups[0], launch.kernel.subgroup_size) = (groups, Some(subgroup_size));
    launch
}

#[test]
fn every_subgroup_of_a_large_workgroup_sees_the_others_across_a_barrier() {
    let module = glsl(
        602,
        "shared int tile[602];
        void main() {
            tile[i] = i;
            barrier();
            int mirrored = tile[601 - i];
        }",
    );
    for size in [4, 8, 16, 32, 64, 128] {
        let count = 602u32.div_ceil(size);
        for index in [0, count / 2, count - 1] {
            let recording = recorded(&module, sized(2, size), subgroup(1, index));
            let indices = index * size..602.min((index + 1) * size);
            let all = u128::MAX >> (128 - indices.len());
            assert_eq!(recording.subgroups, count);
            let invocations: Vec<_> = indices.clone().map(|index| [602 + u64::from(index), 0, 0]).collect();
            assert_eq!(recording.invocations, invocations);
            assert_eq!(recording.trail(), [3, 4, 5, 6].map(|line| (line, all)));
            assert_eq!(recording.after(5, "mirrored"), joined(indices.map(|index| 601 - index)));
        }
    }
}

#[test]
fn workgroups_that_share_a_batch_are_told_apart() {
    let module = glsl(
        6,
        "shared uint own;
        void main() {
            own = gl_WorkGroupID.x;
            barrier();
            if (own % 2 == 0)
                ints[own] = 1;
            uint sum = 0;
            for (uint k = 0; k < own % 3; k++) {
                sum += own + i;
            }
        }",
    );
    // So many workgroups are run sixteen at a time.
    let recording = recorded(&module, sized(1000, 4), subgroup(37, 1));
    assert_eq!(recording.invocations, [[226, 0, 0], [227, 0, 0]]);
    assert_eq!(recording.trail(), [3, 4, 5, 7, 8, 9, 8, 11].map(|line| (line, 0b11)));
    assert_eq!(recording.after(11, "sum"), "41 42");
}

#[test]
fn a_workgroup_sees_what_earlier_ones_have_left() {
    let module = glsl(4, "void main() {\n int ticket = atomicAdd(ints[0], 1);\n}");
    let mut launch = glsl_launch();
    launch.groups = [3, 2, 2];
    let chosen = Subgroup { workgroup: [1, 1, 1], index: 0 };
    let [first, second] = [(); 2].map(|()| recorded(&module, launch.clone(), chosen));
    assert_eq!(first.invocations, [4, 5, 6, 7].map(|x| [x, 1, 1]));
    assert_eq!(first.after(2, "ticket"), "40 41 42 43");
    assert_eq!((first.steps, first.variables, first.calls), (second.steps, second.variables, second.calls));
}

#[test]
fn what_is_recorded_is_what_a_plain_run_leaves() {
    let module = glsl(
        48,
        "int draw() { return atomicAdd(ints[1000], 1); }
        void main() {
            int mixed = 0;
            for (int k = 0; k < i % 5; k++) mixed = mixed * 31 - draw();
            ints[gl_GlobalInvocationID.x] = mixed;
        }",
    );
    let mut launch = sized(20, 8);
    launch.threads = Some(std::num::NonZeroUsize::MIN);
    let mut dispatch = Dispatch::new(&module, launch.clone()).unwrap();
    dispatch.run().unwrap();
    let buffer = dispatch.buffer("ints").unwrap();
    let plain: Vec<_> = (0..8).map(|lane| buffer.get(3 * 48 + 16 + lane).unwrap().to_string()).collect();
    assert_eq!(recorded(&module, launch, subgroup(3, 2)).after(5, "mixed"), plain.join(" "));
}

#[test]
fn lanes_that_are_left_empty_have_no_invocation() {
    let mut launch = sized(1, 8);
    launch.filled_lanes = Some(3);
    let recording = recorded(&glsl(8, "void main() {\n int own = i;\n}"), launch, subgroup(0, 1));
    assert_eq!((recording.subgroups, recording.after(2, "own")), (3, "3 4 5".to_owned()));
}

#[test]
fn a_subgroup_outside_the_launch_is_refused() {
    let module = glsl(6, "void main() {}");
    let refusal = |workgroup, index| record(&module, sized(2, 4), Subgroup { workgroup, index }).unwrap_err().message;
    assert_eq!(refusal([2, 0, 0], 0), "there is no workgroup 2,0,0 in a launch of 2,1,1 workgroups");
    assert_eq!(refusal([0, 0, 1], 0), "there is no workgroup 0,0,1 in a launch of 2,1,1 workgroups");
    assert_eq!(refusal([1, 0, 0], 2), "there is no subgroup 2: a workgroup has 2, counted from 0");
}
