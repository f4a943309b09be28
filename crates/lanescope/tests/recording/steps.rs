//! Which lines are steps, and with which lanes.

use crate::{Reading, of_glsl, of_metal};

#[test]
fn lanes_part_at_a_branch_and_meet_behind_it() {
    let recording = of_glsl(
        "void main() {
            if (i < 3) {
                if (i == 1) {
                    ints[i] = 1;
                }
            } else {
                ints[i] = 2;
            }
            floats[i] = 3;
        }",
    );
    assert_eq!(recording.trail(), [(2, 0b1111), (3, 0b0111), (4, 0b0010), (7, 0b1000), (9, 0b1111), (10, 0b1111)]);
    assert_eq!(recording.steps[0].place.source, Some(("kernel.comp".to_owned(), 2)));
    assert!(!recording.is_cut_short && recording.findings.is_empty() && recording.first_nan.is_none());
}

#[test]
fn break_and_continue_are_steps() {
    let recording = of_glsl(
        "void main() {
            for (int k = 0; k < 2; k++) {
                if (i == k) break;
                if (i == 3)
                    continue;
                ints[i] = k;
            }
        }",
    );
    let first = [(2, 0b1111), (3, 0b1111), (3, 0b0001), (4, 0b1110), (5, 0b1000), (6, 0b0110)];
    let second = [(2, 0b1110), (3, 0b1110), (3, 0b0010), (4, 0b1100), (5, 0b1000), (6, 0b0100)];
    assert_eq!(recording.trail(), [&first[..], &second, &[(2, 0b1100), (8, 0b1111)]].concat());
    assert_eq!(recording.after(8, "k"), "0 1 2 2");
}

#[test]
fn a_loop_on_one_line_has_a_step_for_each_round() {
    let recording = of_glsl(
        "void main() {
            int sum = 0;
            for (int k = 1; k <= 3; k++) sum += k;
        }",
    );
    let sums: Vec<_> = recording.steps_on(3).into_iter().map(|step| recording.row(step, "sum")).collect();
    // The last step is the test that fails.
    assert_eq!(sums, ["1 1 1 1", "3 3 3 3", "6 6 6 6", "6 6 6 6"]);
}

#[test]
fn the_end_of_a_block_is_no_step_in_metal() {
    let recording = of_metal(
        "kernel void k(device int* out, uint id [[thread_position_in_grid]]) {
            if (id == 3) return;
            if (id > 0) {
                out[id] = 1;
            }
        }",
    );
    let mut trail = recording.trail();
    // The order of the engine's blocks decides when a lane that returns early does so.
    assert_eq!(trail.extract_if(.., |step| *step == (2, 0b1000)).count(), 1);
    assert_eq!(trail, [(1, 0b1111), (2, 0b1111), (3, 0b0111), (4, 0b0110)]);
}

#[test]
fn the_first_nan_is_found_where_it_is_computed() {
    let recording = of_glsl(
        "void main() {
            float fine = sqrt(float(i));
            bool is_lost = sqrt(1.0 - i) > 0;
            floats[i] = sqrt(-1.0 - i);
        }",
    );
    assert_eq!(recording.first_nan, Some((recording.steps_on(3)[0], 2)));
}

#[test]
fn a_nan_from_a_buffer_counts_when_it_is_stored_or_returned() {
    let first_nan = |body| {
        let launch = crate::launch(&[("0", "zeros:16"), ("1", "f32:1,nan,3,4")]);
        let recording = crate::recorded(&crate::glsl(4, body), launch, crate::subgroup(0, 0));
        recording.first_nan.map(|(step, lane)| (recording.line(step), lane))
    };
    assert_eq!(first_nan("void main() {\n ints[i] = int(isnan(floats[i]));\n float x = floats[i];\n}"), Some((3, 1)));
    assert_eq!(first_nan("float get() { return floats[3 - i]; }\n void main() {\n float x = get();\n}"), Some((1, 2)));
}
