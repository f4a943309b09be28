use std::fs;

use serde_json::json;

use crate::{FACTORIAL, Folder, SAXPY};

fn floats(values: impl IntoIterator<Item = u16>) -> Vec<u8> {
    values.into_iter().flat_map(|value| f32::from(value).to_le_bytes()).collect()
}

fn npy(descr: &str, shape: &str, body: &[u8]) -> Vec<u8> {
    let dictionary = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{dictionary:117}\n").as_bytes(), body].concat()
}

#[test]
fn json_has_exact_values_under_the_spelling_of_their_slot() {
    let report = Folder::new()
        .run(&format!("{SAXPY} --bind 0=f32:0.05,nan,-inf --bind Y=zeros:12 --print 0.1 --print x:u64 --json"))
        .with_status(0)
        .json();
    assert_eq!(report["values"], json!({"0.1": [f64::from(0.1_f32), "nan", "-inf"], "x": [0x7fc0_0000_3d4c_cccd_u64]}));
    assert_eq!(report["findings"], json!([]));
}

#[test]
fn every_repeat_starts_from_the_bound_data() {
    let command = format!("{SAXPY} --bind x=f32:1 --bind y=f32:10 --print y --repeat 3 --json");
    let report = Folder::new().run(&command).with_status(0).json();
    assert_eq!(report["values"]["y"], json!([12.0]));
    assert_eq!(report["dispatch_seconds"].as_array().unwrap().len(), 3);
}

#[test]
fn threads_and_vector_paths_give_the_same_bytes() {
    let folder = Folder::new();
    folder.write("x", floats(0..20_000));
    for flags in ["--threads 1", "--threads 3", "--vector-path portable", "--subgroup 4 --on cpu"] {
        let outcome = folder.run(&format!("{SAXPY} --groups 313 --bind x=x --bind y=x --save y=- {flags}"));
        assert!(outcome.with_status(0).stdout == floats((0..20_000).map(|x| 3 * x)), "with {flags}");
    }
}

#[test]
fn an_array_keeps_its_type_and_shape() {
    let folder = Folder::new();
    let input = npy("<f4", "(2, 3)", &floats(0..6));
    folder.write("y.npy", &input);
    let command = format!("{SAXPY} --bind x=f32:1,1,1,1,1,5 --bind y=y.npy --print y --save y=out.npy --save x=x.npy");
    assert_eq!(
        folder.run(&command).with_status(0).text(),
        "y: f32[2, 3]\n  [0, 0]   2   3   4\n  [1, 0]   5   6  15\n"
    );
    assert_eq!(folder.read("out.npy"), npy("<f4", "(2, 3)", &floats([2, 3, 4, 5, 6, 15])));
    assert_eq!(folder.read("x.npy"), npy("<f4", "(6,)", &floats([1, 1, 1, 1, 1, 5])));
    assert_eq!(folder.read("y.npy"), input);
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 4, "a draft was left behind");
}

#[test]
fn an_array_of_doubles_gets_a_warning() {
    let folder = Folder::new();
    folder.write("x.npy", npy("<f8", "(1,)", &[0; 8]));
    folder.run(&format!("{SAXPY} --bind x=x.npy --bind y=f32:1")).with_status(0).saying("warning: binding 0");
}

#[test]
fn a_long_table_is_whole_in_a_pipe() {
    let folder = Folder::new();
    folder.write("y", floats(0..1000));
    let outcome =
        folder.run(&format!("{SAXPY} --groups 0 --bind x=zeros:0 --bind y=y --print y --print x")).with_status(0);
    let lines: Vec<_> = outcome.text().lines().collect();
    assert_eq!(lines[63..], ["  [992]  992  993  994  995  996  997  998  999", "x: f32[0]"]);
}

#[test]
fn the_module_or_the_data_may_come_from_standard_input() {
    let folder = Folder::new();
    let module = folder.read("examples/saxpy.spvasm");
    let outcome = folder.run_with_input("run - --push f32:2 --bind x=f32:1 --bind y=f32:5 --save y=-", &module);
    assert_eq!(outcome.with_status(0).stdout, floats([7]));
    let outcome = folder.run_with_input(&format!("{SAXPY} --bind x=- --bind y=f32:5 --save y=-"), &floats([2]));
    assert_eq!(outcome.with_status(0).stdout, floats([9]));
}

#[test]
fn opencl_arguments_are_bound_by_index_or_name() {
    let report = Folder::new().run(&format!("{FACTORIAL} --bind 1=u64:19 --print out --json")).with_status(0).json();
    assert_eq!(report["values"]["out"], json!([121_645_100_408_832_000_u64, 2_432_902_008_176_640_000_u64]));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for flags in ["--print y", "--print y --json", "--save y=-"] {
        let folder = Folder::new();
        let mut child =
            folder.command(&format!("{SAXPY} --bind x=zeros:256 --bind y=zeros:4000000 {flags}")).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "with {flags}");
    }
}
