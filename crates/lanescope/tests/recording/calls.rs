//! Calls, their parameters and their results.

use lanescope::run::recording::Recording;

use crate::{Reading, of_glsl, of_metal};

/// Each call's function, caller and line.
fn stack(recording: &Recording) -> Vec<(&str, Option<usize>, Option<u32>)> {
    let calls = recording.calls.iter();
    calls
        .map(|call| (&call.function[..], call.caller, call.place.as_ref().map(|at| at.source.as_ref().unwrap().1)))
        .collect()
}

#[test]
fn inout_parameters_reach_the_caller_and_temporaries_are_hidden() {
    let recording = of_glsl(
        "int twice(inout int a, out int b, int c) {
            if (a > 1) return -1;
            a *= 2;
            b = c;
            return a;
        }
        void main() {
            int x = i, y = 0;
            int r = twice(x, y, i - 5);
        }",
    );
    let callee = [(2, 0b1111), (2, 0b1100), (3, 0b0011), (4, 0b0011), (5, 0b0011)];
    assert_eq!(recording.trail(), [&[(8, 0b1111), (9, 0b1111)], &callee[..], &[(9, 0b1111), (10, 0b1111)]].concat());
    assert_eq!(stack(&recording), [("main", None, None), ("twice", Some(0), Some(9))]);
    assert_eq!(["a", "b", "c"].map(|name| recording.row(2, name)), ["0 1 2 3", "- - - -", "-5 -4 -3 -2"]);
    assert_eq!(recording.after(5, "return"), "0 2 -1 -1");
    assert_eq!(["x", "r"].map(|name| recording.after(9, name)), ["0 2 2 3", "0 2 -1 -1"]);
    assert!(recording.after(9, "y").starts_with("-5 -4 "));
    assert_eq!(recording.names(Some(0)), ["x", "y", "r"]);
}

#[test]
fn each_call_of_a_function_has_its_own_variables() {
    let recording = of_glsl(
        "void put(int n) { ints[i] = n; }
        void main() {
            put(1); put(2);
        }",
    );
    assert_eq!(recording.steps.iter().map(|step| step.call).collect::<Vec<_>>(), [0, 1, 0, 2, 0, 0]);
    assert_eq!([1, 3].map(|step| recording.row(step, "n")), ["1 1 1 1", "2 2 2 2"]);
}

#[test]
fn recursion_goes_as_deep_as_each_lane_needs() {
    let recording = of_metal(
        "int down(int n) {
            if (n >= 0) return 0;
            return down(n + 1) + n;
        }
        kernel void k(device int* out, uint id [[thread_position_in_grid]]) {
            out[id] = down(-int(id));
        }",
    );
    let recursive = (1..4).map(|caller| ("down(int)", Some(caller), Some(3)));
    let expected: Vec<_> = [("k", None, None), ("down(int)", Some(0), Some(6))].into_iter().chain(recursive).collect();
    assert_eq!(stack(&recording), expected);
    let steps_of =
        |call| (0..recording.steps.len()).filter(|&step| recording.steps[step].call == call).collect::<Vec<_>>();
    assert_eq!([1, 2, 3, 4].map(|call| recording.steps[steps_of(call)[0]].active), [0b1111, 0b1110, 0b1100, 0b1000]);
    let at_end = |call, name| recording.row(*steps_of(call).last().unwrap(), name);
    assert_eq!([1, 2, 3].map(|call| at_end(call, "n")), ["0 -1 -2 -3", "- 0 -1 -2", "- - 0 -1"]);
    assert_eq!([1, 2, 3].map(|call| at_end(call, "return")), ["0 -1 -3 -6", "- 0 -1 -3", "- - 0 -1"]);
    assert_eq!(recording.after(6, "out[..]"), "out[0]=0 out[1]=-1 out[2]=-3 out[3]=-6");
}

#[test]
fn lanes_go_to_the_functions_that_their_pointers_name() {
    let recording = of_metal(
        "int next(int a) { return a + 1; }
        int negate(int a) { return -a; }
        kernel void k(device int* out, uint id [[thread_position_in_grid]]) {
            int (*table[2])(int) = {next, negate};
            int result = table[id % 2](id);
        }",
    );
    assert_eq!(stack(&recording)[1..], [("next(int)", Some(0), Some(5)), ("negate(int)", Some(0), Some(5))]);
    assert_eq!(recording.trail()[2..], [(5, 0b1111), (1, 0b0101), (2, 0b1010), (5, 0b1111)]);
    assert_eq!(recording.after(4, "table[1]"), ["&negate(int)"; 4].join(" "));
    assert_eq!([recording.after(1, "a"), recording.after(2, "a")], ["0 - 2 -", "- 1 - 3"]);
    assert_eq!(recording.after(5, "result"), "1 -1 3 -3");
}

#[test]
fn references_and_pointers_change_the_callers_variables() {
    let recording = of_metal(
        "void lower(thread int& by_reference, thread int* by_pointer, int by_value) {
            by_reference -= 10;
            by_pointer[1] = --by_value;
        }
        kernel void k(device int* out, uint id [[thread_position_in_grid]]) {
            int pair[2] = {1, 2}, list[3] = {}, kept = 0;
            lower(pair[id % 2], list + id / 2, kept);
        }",
    );
    let first = recording.steps.iter().position(|step| step.call == 1).unwrap();
    assert_eq!(recording.row(first, "by_reference"), "1 2 1 2");
    assert_eq!(recording.row(first, "by_pointer"), "&list[0] &list[0] &list[1] &list[1]");
    assert_eq!([recording.row(first, "by_value"), recording.after(3, "by_value")], ["0 0 0 0", "-1 -1 -1 -1"]);
    assert_eq!(recording.after(2, "by_reference"), "-9 -8 -9 -8");
    let in_caller = ["pair[0]", "pair[1]", "list[1]", "list[2]", "kept"].map(|name| recording.after(7, name));
    assert_eq!(in_caller, ["-9 1 -9 1", "2 -8 2 -8", "-1 -1 0 0", "0 0 -1 -1", "0 0 0 0"]);
}

#[test]
fn objects_are_passed_and_returned_under_their_names() {
    let recording = of_metal(
        "struct Sum {
            int total;
            void add(int x) {
                total += x;
            }
        };
        Sum doubled(Sum sum) {
            sum.add(sum.total);
            return sum;
        }
        kernel void k(device int* out, uint id [[thread_position_in_grid]]) {
            Sum first = {-int(id)};
            Sum second = doubled(first);
        }",
    );
    assert_eq!(recording.trail().iter().map(|step| step.0).collect::<Vec<_>>(), [11, 12, 13, 8, 4, 8, 9, 13]);
    assert_eq!(
        [recording.names(Some(1)), recording.names(Some(2))],
        [["sum.total", "return.total"], ["this.total", "x"]]
    );
    assert_eq!(recording.after(4, "this.total"), "0 -2 -4 -6");
    assert_eq!(["first.total", "second.total"].map(|name| recording.after(13, name)), ["0 -1 -2 -3", "0 -2 -4 -6"]);
}

#[test]
fn metals_own_functions_are_stepped_over() {
    let source = "#include <metal_stdlib>
        using namespace metal;
        kernel void k(device int* out, uint id [[thread_position_in_grid]]) {
            array<float, 2> pair = {1, 2};
            float picked = pair[id % 2] + pair[0];
            float whole, part = modf(picked / 2, whole);
        }";
    let starts_call = |&word: &u32| word & 0xffff == 57 && word >> 16 >= 4;
    assert!(crate::metal(source).words().iter().any(starts_call), "the header's operator is a real call");
    let recording = of_metal(source);
    assert_eq!(stack(&recording), [("k", None, None)]);
    assert_eq!(recording.trail(), [3, 4, 5, 6].map(|line| (line, 0b1111)));
    assert_eq!(recording.names(Some(0)), ["id", "pair[0]", "pair[1]", "picked", "whole", "part"]);
    let values = ["picked", "whole", "part"].map(|name| recording.after(6, name));
    assert_eq!(values, ["2 3 2 3", "1 1 1 1", "0 0.5 0 0.5"]);
}
