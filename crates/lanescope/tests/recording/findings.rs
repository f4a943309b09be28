//! Findings, and the steps that they lead to.

use lanescope::Module;
use lanescope::run::recording::{Recording, Subgroup};
use lanescope::run::{Dispatch, Finding};

use crate::{Reading, glsl, glsl_launch, recorded, subgroup};

/// With every check, and with the very findings of a plain run.
fn checked(module: &Module, groups: u32, subgroup: Subgroup) -> Recording {
    let mut launch = glsl_launch();
    (launch.check, launch.find_not_finite, launch.find_undefined, launch.groups[0]) = (true, true, true, groups);
    let plain = Dispatch::new(module, launch.clone()).unwrap().run().unwrap().findings;
    let recording = recorded(module, launch, subgroup);
    let found: Vec<&Finding> = recording.findings.iter().map(|(finding, _)| finding).collect();
    assert_eq!(format!("{found:?}"), format!("{plain:?}"));
    recording
}

fn only(recording: &Recording, kind: &str) -> [Option<usize>; 2] {
    assert_eq!(recording.findings.iter().map(|(finding, _)| finding.kind).collect::<Vec<_>>(), [kind]);
    recording.findings[0].1
}

#[test]
fn an_overrun_is_in_the_round_in_which_it_happens() {
    let module = glsl(
        8,
        "void put(int at) { ints[at] = 1; }
        void main() {
            for (int k = 0; k < 4; k++)
                put(i < 4 ? i : i + 5 * k);
        }",
    );
    // Invocation 6 is the first to come to index 16, for k = 2.
    let recording = checked(&module, 1, subgroup(0, 1));
    let (_, steps) = recording.findings.iter().find(|(finding, _)| finding.kind == "out-of-bounds").unwrap();
    assert_eq!(*steps, [Some(recording.steps_on(1)[2]), None]);
    assert_eq!(recording.row(steps[0].unwrap(), "at"), "14 15 16 17");
    assert_eq!(only(&checked(&module, 1, subgroup(0, 0)), "out-of-bounds"), [None, None]);
}

#[test]
fn both_sides_of_a_race_have_their_steps() {
    let body = |other: u32| {
        format!(
            "shared int tile[8];
            void main() {{
                for (int k = 0; k < 3; k++) {{
                    tile[i] = k;
                    if (k != 1) barrier();
                    ints[i] = tile[i ^ {other}];
                    barrier();
                }}
            }}"
        )
    };
    let within = checked(&glsl(8, &body(1)), 1, subgroup(0, 0));
    assert_eq!(only(&within, "data-race"), [Some(within.steps_on(6)[1]), Some(within.steps_on(4)[1])]);
    let [reader, writer] = [0, 1].map(|index| checked(&glsl(8, &body(4)), 1, subgroup(0, index)));
    assert_eq!(only(&reader, "data-race"), [Some(reader.steps_on(6)[1]), None]);
    assert_eq!(only(&writer, "data-race"), [None, Some(writer.steps_on(4)[1])]);
}

#[test]
fn a_race_between_workgroups_is_found_from_either() {
    let module = glsl(
        1,
        "void main() {
            for (int k = 0; k < 3; k++)
                ints[gl_WorkGroupID.x == 0 ? k : 3 * k - 2 + 9 * int(k == 0)] = k;
        }",
    );
    // The first writes elements 0, 1 and 2, and the second 7, 1 and 4.
    let [first, second] = [0, 1].map(|workgroup| checked(&module, 2, subgroup(workgroup, 0)));
    assert_eq!(only(&first, "data-race"), [None, Some(first.steps_on(3)[1])]);
    assert_eq!(only(&second, "data-race"), [Some(second.steps_on(3)[1]), None]);
}

#[test]
fn an_unwritten_value_leads_to_its_read() {
    let module = glsl(
        4,
        "void main() {
            int unset;
            if (i > 0) unset = 1;
            int copy = unset;
            ints[i] = copy;
        }",
    );
    let recording = checked(&module, 1, subgroup(0, 0));
    assert_eq!(only(&recording, "uninitialized-read"), [Some(recording.steps_on(4)[0]), None]);
}

#[test]
fn bad_operands_lead_to_their_round() {
    let module = glsl(
        4,
        "void main() {
            for (int k = 0; k < 3; k++) {
                floats[i] = exp(50.0 * k);
                ints[i] = 6 / (k - 1);
            }
        }",
    );
    let recording = checked(&module, 1, subgroup(0, 0));
    let found: Vec<_> = recording.findings.iter().map(|(finding, steps)| (finding.kind, steps[0])).collect();
    let expected = [("undefined-result", recording.steps_on(4)[1]), ("not-finite", recording.steps_on(3)[2])];
    assert_eq!(found, expected.map(|(kind, step)| (kind, Some(step))));
}

#[test]
fn a_divergent_barrier_is_the_last_step() {
    let module = glsl(4, "void main() {\n if (i < 2)\n barrier();\n ints[i] = 1;\n}");
    let recording = checked(&module, 1, subgroup(0, 0));
    assert_eq!(recording.trail(), [(2, 0b1111), (3, 0b0011)]);
    assert_eq!(only(&recording, "barrier-divergence"), [Some(1), None]);
}
