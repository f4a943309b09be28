//! What replaying the writes gives.

use crate::{Reading, glsl, launch, of_glsl, of_metal, recorded, subgroup};

#[test]
fn whole_stores_and_stores_of_parts_share_their_rows() {
    let recording = of_glsl(
        "struct P { float mass; ivec2 at; bool is_set; };
        void main() {
            P p = P(0.1, ivec2(-i, 2), i > 1);
            p.at.y = 7;
            p.at[i % 2] = 9;
            uint a[3];
            a[i % 3] = ~0u;
        }",
    );
    assert_eq!(recording.names(Some(0)), ["p.mass", "p.at.x", "p.at.y", "p.is_set", "a[0]", "a[1]", "a[2]"]);
    assert_eq!(recording.after(3, "p.mass"), "0.1 0.1 0.1 0.1");
    assert_eq!(recording.after(3, "p.is_set"), "false false true true");
    assert_eq!([3, 4, 5].map(|line| recording.after(line, "p.at.y")), ["2 2 2 2", "7 7 7 7", "7 9 7 9"]);
    assert_eq!([4, 5].map(|line| recording.after(line, "p.at.x")), ["0 -1 -2 -3", "9 -1 9 -3"]);
    assert_eq!([5, 7].map(|line| recording.after(line, "a[0]")), ["- - - -", "4294967295 - - 4294967295"]);
}

#[test]
fn built_ins_and_private_globals_belong_to_no_call() {
    let recording = of_glsl(
        "int counter = -2;
        void count() { counter += i; }
        void main() {
            count();
        }",
    );
    assert_eq!(recording.row(0, "gl_LocalInvocationIndex"), "0 1 2 3");
    assert_eq!([1, 5].map(|line| recording.after(line, "counter")), ["-2 -2 -2 -2", "-2 -1 0 1"]);
    assert_eq!(recording.names(None), ["gl_LocalInvocationIndex", "counter"]);
}

#[test]
fn a_variable_that_shadows_another_has_its_own_row() {
    let recording = of_glsl(
        "void main() {
            int x = 1;
            { int x = 2; }
            x = 3;
        }",
    );
    assert_eq!(recording.rows(recording.steps_on(4)[0], "x"), ["3 3 3 3", "2 2 2 2"]);
}

#[test]
fn memory_has_one_row_and_names_its_elements() {
    let recording = of_glsl(
        "struct Pair { int key; float value; };
        shared Pair tile[8];
        void main() {
            tile[7 - i].key = -i;
            ints[i / 2] = i;
            atomicAdd(ints[5], -10);
            floats[14 + i] = 0.5;
        }",
    );
    assert_eq!(recording.after(4, "tile[..]"), "tile[7].key=0 tile[6].key=-1 tile[5].key=-2 tile[4].key=-3");
    assert_eq!(recording.after(5, "ints[..]"), "ints[0]=0 ints[0]=1 ints[1]=2 ints[1]=3");
    assert_eq!(recording.after(6, "ints[..]"), "ints[5]=-10 ints[5]=-20 ints[5]=-30 ints[5]=-40");
    // The buffer ends there, and so two of the stores never happen.
    assert_eq!(recording.after(7, "floats[..]"), "floats[14]=0.5 floats[15]=0.5 - -");
}

#[test]
fn elements_follow_the_layout_of_their_block() {
    let module = glsl(
        4,
        "layout(binding = 2, row_major) buffer Block { int count; mat2 m; } blocks[2];
        void main() {
            blocks[1].m[i / 2][i % 2] = i;
        }",
    );
    let recording = recorded(&module, launch(&[("2[0]", "zeros:32"), ("2[1]", "zeros:32")]), subgroup(0, 0));
    let expected = "blocks[1].m[0].x=0 blocks[1].m[0].y=1 blocks[1].m[1].x=2 blocks[1].m[1].y=3";
    assert_eq!(recording.after(3, "blocks[..]"), expected);
}

#[test]
fn a_large_array_has_rows_for_its_start_and_one_for_the_rest() {
    let recording = of_metal(
        "kernel void k(device int* out, uint id [[thread_position_in_grid]]) {
            int large[30000] = {};
            large[63 + id] = -1;
        }",
    );
    assert_eq!(recording.trail(), [(1, 0b1111), (2, 0b1111), (3, 0b1111)]);
    assert_eq!(recording.variables.iter().filter(|variable| variable.name.starts_with("large")).count(), 65);
    assert_eq!(recording.after(3, "large[63]"), "-1 0 0 0");
    assert!(recording.after(3, "large[..]").ends_with(" large[64]=-1 large[65]=-1 large[66]=-1"));
    assert!(!recording.is_cut_short);
}

#[test]
fn metal_keeps_its_signs_booleans_and_pointers() {
    let recording = of_metal(
        "kernel void k(device short* out, uint id [[thread_position_in_grid]]) {
            char small = -int(id);
            bool is_odd = id % 2;
            half third = 1.0h / 3;
            device short* at = id == 0 ? nullptr : out + id;
            if (at) *at = small;
            float pair[2] = {1, 2};
            thread float* own = &pair[id % 2];
            *own = 5;
        }",
    );
    assert_eq!(recording.after(9, "small"), "0 -1 -2 -3");
    assert_eq!(recording.after(9, "is_odd"), "false true false true");
    assert_eq!(recording.after(9, "third"), "0.3333 0.3333 0.3333 0.3333");
    assert_eq!(recording.after(9, "at"), "null &out[1] &out[2] &out[3]");
    assert_eq!(recording.after(9, "out[..]"), "- out[1]=-1 out[2]=-2 out[3]=-3");
    assert_eq!(recording.after(9, "own"), "&pair[0] &pair[1] &pair[0] &pair[1]");
    assert_eq!(["pair[0]", "pair[1]"].map(|name| recording.after(9, name)), ["5 1 5 1", "2 5 2 5"]);
}

#[test]
fn a_store_of_another_type_shows_in_the_variables_own() {
    let recording = of_metal(
        "union Word { uint bits; float number; };
        kernel void k(device ushort* out, uint id [[thread_position_in_grid]]) {
            uint whole = 1;
            ((thread uchar*)&whole)[id] = 2;
            ((device uint*)out)[id] = 0x00070005;
            Word word;
            word.bits = id + 5;
            Word copy = word;
        }",
    );
    assert_eq!(recording.after(4, "whole"), "2 513 131073 33554433");
    assert_eq!(recording.after(5, "out[..]"), "out[1]=7 out[3]=7 out[5]=7 out[7]=7");
    assert_eq!(recording.after(8, "copy[0]"), "5 6 7 8");
}

#[test]
fn metals_positions_are_parameters_of_the_kernel() {
    let recording = of_metal(
        "#define LANE uint lane [[thread_index_in_simdgroup]]
        kernel void k(device int* out, const uint id [[thread_position_in_grid]],
                      ushort2 size [[threads_per_threadgroup]], uint index [[thread_index_in_threadgroup]], LANE) {
            index += 10;
            { int id = -1; }
        }",
    );
    let first = ["size.x", "size.y", "index", "thread_index_in_simdgroup"].map(|name| recording.row(0, name));
    assert_eq!(first, ["4 4 4 4", "1 1 1 1", "0 1 2 3", "0 1 2 3"]);
    assert_eq!(recording.after(4, "index"), "10 11 12 13");
    assert_eq!(recording.rows(recording.steps_on(5)[0], "id"), ["0 1 2 3", "-1 -1 -1 -1"]);
    assert_eq!(recording.names(Some(0)).len(), 6);
}
