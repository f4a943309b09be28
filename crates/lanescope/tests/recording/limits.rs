//! Kernels that do not end, or that write too much.

use lanescope::run::recording::Recording;
use lanescope_cpu::limits::{RECORDED_CELLS, RECORDED_STEPS};

use crate::{Reading, glsl, glsl_launch, metal, metal_launch, recorded, subgroup};

fn kinds(recording: &Recording) -> Vec<&str> {
    recording.findings.iter().map(|(finding, _)| finding.kind).collect()
}

fn stopped_after(max_steps: u64, size: u32, body: &str, workgroup: u32) -> Recording {
    let mut launch = glsl_launch();
    (launch.max_steps, launch.groups[0], launch.kernel.subgroup_size) = (Some(max_steps), 2, Some(size.min(128)));
    recorded(&glsl(size, body), launch, subgroup(workgroup, 0))
}

const ENDLESS: &str = "void main() {\n uint n = 0;\n while (ints[0] == 0)\n n++;\n ints[1] = int(n);\n}";

#[test]
fn an_endless_loop_is_cut_at_the_limit_of_steps() {
    let recording = stopped_after(1_000_000, 4, ENDLESS, 0);
    assert_eq!((recording.steps.len(), recording.is_cut_short), (RECORDED_STEPS, true));
    // After the declaration, each round has two steps.
    assert_eq!(recording.after(4, "n"), ["9999"; 4].join(" "));
    assert_eq!(kinds(&recording), ["step-limit"]);
    assert!(recording.findings[0].1[0].is_some_and(|step| step >= RECORDED_STEPS - 2));
}

#[test]
fn a_recording_does_not_outlast_its_run() {
    let recording = stopped_after(300, 4, ENDLESS, 0);
    assert!(recording.is_cut_short && (3..300).contains(&recording.steps.len()));
    let never_started = stopped_after(300, 4, ENDLESS, 1);
    assert_eq!((never_started.steps.len(), kinds(&never_started)), (0, vec!["step-limit"]));
    assert_eq!(never_started.calls[0].function, "main");
}

#[test]
fn probes_do_not_use_up_the_steps_of_a_run() {
    let body = "void main() {\n int n = 0;\n for (int k = 0; k < 100; k++)\n n += k;\n ints[i] = n;\n}";
    let recording = stopped_after(700, 4, body, 0);
    assert_eq!((recording.is_cut_short, kinds(&recording)), (false, vec![]));
    assert_eq!(recording.after(5, "n"), "4950 4950 4950 4950");
}

#[test]
fn wide_steps_are_cut_at_the_limit_of_cells_and_stay_whole() {
    let body = "void main() {\n mat4 m;\n while (ints[0] == 0)\n m = mat4(i);\n}";
    let recording = stopped_after(1_000_000, 128, body, 0);
    let cells = |step: usize| recording.steps[step].writes.iter().map(|write| write.cells.len()).sum::<usize>();
    let total: usize = (0..recording.steps.len()).map(cells).sum();
    assert!(recording.is_cut_short && (RECORDED_CELLS - 2 * 16 * 128..=RECORDED_CELLS).contains(&total));
    assert!(recording.steps_on(4).into_iter().all(|step| cells(step) == 16 * 128));
}

#[test]
fn a_subgroup_that_waits_for_an_endless_one_has_few_steps() {
    let mut launch = glsl_launch();
    launch.max_steps = Some(100_000);
    let module = glsl(8, "void main() {\n if (i > 3)\n while (ints[0] == 0) {}\n ints[1] = 1;\n}");
    let recording = recorded(&module, launch, subgroup(0, 0));
    assert_eq!((recording.trail(), recording.is_cut_short), (vec![(2, 0b1111)], true));
    assert_eq!(recording.findings[0].1, [None, None]);
}

#[test]
fn an_endless_recursion_ends_with_its_finding() {
    let module =
        metal("int sink(int n) {\n return sink(n + 1) + 1;\n}\n kernel void k(device int* out) { *out = sink(0); }");
    let recording = recorded(&module, metal_launch(), subgroup(0, 0));
    assert_eq!(kinds(&recording), ["stack-overflow"]);
    assert_eq!(recording.findings[0].1, [Some(recording.steps.len() - 1), None]);
    assert_eq!(recording.after(2, "n"), vec![(recording.calls.len() - 2).to_string(); 4].join(" "));
}
