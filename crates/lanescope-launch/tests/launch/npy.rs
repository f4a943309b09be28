use lanescope_launch::npy::{self, Element, Layout};
use lanescope_launch::number::Number;
use lanescope_launch::{Data, Error, Form};

use crate::{assert_refused, bytes};

pub(crate) fn file(version: u8, dictionary: &str, body: &[u8]) -> Vec<u8> {
    let header = format!("{dictionary:117}\n");
    let length = (header.len() as u32).to_le_bytes();
    [b"\x93NUMPY", &[version, 0][..], &length[..if version == 1 { 2 } else { 4 }], header.as_bytes(), body].concat()
}

fn array(descr: &str, fortran_order: &str, shape: &str, body: &[u8]) -> Vec<u8> {
    file(1, &format!("{{'descr': {descr}, 'fortran_order': {fortran_order}, 'shape': {shape}, }}"), body)
}

fn read(file: &[u8]) -> Result<Data, Error> {
    Data::read(file, file.len() as u64)
}

#[test]
fn arrays_are_written_back_as_numpy_writes_them() {
    for file in [
        array("'<f4'", "False", "(2, 1)", &[1, 2, 3, 4, 5, 6, 7, 8]),
        array("'<f2'", "False", "()", &[1, 2]),
        array("'<i8'", "False", "(0, 3)", &[]),
        array("'|u1'", "False", "(3,)", &[1, 2, 3]),
        array("'|b1'", "False", "(2,)", &[1, 0]),
        array("'<c8'", "False", "(1,)", &[1, 2, 3, 4, 5, 6, 7, 8]),
    ] {
        let data = read(&file).unwrap();
        let Form::Array(layout) = &data.form else { panic!("{data:?} is no array") };
        let mut written = Vec::new();
        npy::write(&mut written, layout, bytes(&data)).unwrap();
        assert_eq!(written, file);
    }
}

#[test]
fn byte_order_and_fortran_order_are_undone() {
    let transposed = read(&array("'>i2'", "True", "(3, 2)", &[0, 0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5])).unwrap();
    assert_eq!(bytes(&transposed), [0, 0, 3, 0, 1, 0, 4, 0, 2, 0, 5, 0]);
    assert_eq!(transposed.form, Form::Array(Layout { element: Element::Number(Number::I16), shape: vec![3, 2] }));

    let cube = read(&array("'|u1'", "True", "(2, 3, 2)", &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11])).unwrap();
    assert_eq!(bytes(&cube), [0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11]);

    let complex = read(&array("'>c8'", "False", "(1,)", &[1, 2, 3, 4, 5, 6, 7, 8])).unwrap();
    assert_eq!(bytes(&complex), [4, 3, 2, 1, 8, 7, 6, 5]);
}

#[test]
fn every_version_and_spelling_of_the_header_is_read() {
    for version in 1..=3 {
        let file = file(version, r#"{"shape":(1L,2L),"fortran_order":False,"descr":"u1"}"#, &[7, 8]);
        assert_eq!(bytes(&read(&file).unwrap()), [7, 8]);
    }
}

#[test]
fn bad_arrays_are_refused_with_their_cause() {
    for (file, words) in [
        (array("'<f4'", "False", "(400,)", &[0; 16]), "ends before the 1600 bytes that its shape (400,) needs"),
        (array("'<f4'", "True", "(2, 2)", &[0; 15]), "ends before the 16 bytes"),
        (array("'<f4'", "False", "(1,)", &[0; 5]), "goes on after the 4 bytes"),
        (array("'<f4'", "False", "(4294967296, 4294967296)", &[]), "4 GiB"),
        (array("'|O'", "False", "(1,)", &[]), "dtype \"|O\""),
        (array("'<U3'", "False", "(1,)", &[]), "dtype \"<U3\""),
        (array("'<f16'", "False", "(1,)", &[]), "dtype \"<f16\""),
        (array("[('x', '<f4')]", "False", "(1,)", &[]), "records"),
        (array("'<f4'", "False", "(-1,)", &[]), "expected a length"),
        (file(1, "{'descr': '<f4', 'shape': ()}", &[]), "lacks 'fortran_order'"),
        (file(4, "{}", &[]), "version 4.0"),
        (b"\x93NUMPY\x01\x00\x76\x00{'descr".to_vec(), "ends before the end of its header"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff".to_vec(), "the limit is 65535"),
    ] {
        assert_refused(read(&file), words);
    }
}
