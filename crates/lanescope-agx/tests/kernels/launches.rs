use std::sync::atomic::AtomicU64;

use lanescope_agx::Code;
use lanescope_agx::emulator::{Emulator, Request};
use lanescope_agx::kernel::{Argument, Buffer, CodeOrigin, Content, FixedConstant, Kernel, SharedVariable, Static};
use lanescope_ir::interface::{Count, Interface, Number, Passing, Place};
use lanescope_ir::origin::Location;
use lanescope_ir::program::Variable;
use lanescope_launch::{Data, Finding};

use crate::{binding, buffer, code, kernel};

const OUT: Content = Content::Address(Buffer::Resource { resource: 0, element: 0 });
const TILES: Place = Place::Binding { set: 1, binding: 2, count: Count::Unsized };

/// A checked launch, from `SLOT=DATA` for each slot. `push` stands for the push constants.
fn request(slots: &str) -> Request {
    let mut request = Request { check: true, ..Request::default() };
    for (slot, data) in slots.split_whitespace().map(|slot| slot.split_once('=').unwrap()) {
        match Data::load(data).unwrap() {
            data if slot == "push" => request.push = Some(data),
            data => request.slots.push((slot.to_owned(), data)),
        }
    }
    request
}

/// Stores these registers or uniforms in `out`.
fn storing(values: &[&str]) -> String {
    let store = |(at, value)| format!("mov r20, {value}; device_store 0, i32, x, r20, u0_u1, {at}, signed, 0\n");
    values.iter().enumerate().map(store).collect::<Vec<_>>().concat()
}

/// It must have no finding, and a second dispatch must give the same.
#[track_caller]
fn out(code: &Code, request: Request) -> Vec<u32> {
    let mut emulator = Emulator::new(code, request).unwrap();
    let [first, second] = [(); 2].map(|()| {
        assert_eq!(emulator.dispatch(&AtomicU64::new(0)).unwrap(), []);
        emulator.contents("out").unwrap().0.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    });
    assert_eq!(first, second);
    first
}

#[track_caller]
fn finding(code: &Code, request: Request) -> Finding {
    let mut findings = Emulator::new(code, request).unwrap().dispatch(&AtomicU64::new(0)).unwrap();
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings.remove(0)
}

#[track_caller]
fn assert_refused(code: &Code, request: Request, words: &str) {
    let refusal = Emulator::new(code, request).err().expect("it should be refused").to_string();
    assert!(refusal.starts_with("input: error: ") && refusal.contains(words), "{refusal}");
}

#[test]
fn uniforms_hold_sizes_copies_constants_and_counts() {
    let by_value = Place::Argument { index: 1, passing: Passing::Value { size: 8, padding: 0 } };
    let copy = |offset, bytes| Content::Data { resource: 1, offset, bytes, needed: true };
    let contents = [
        OUT,
        Content::Size(buffer(0)),
        copy(4, 4),
        copy(1, 1),
        Content::Constant { bits: 0xbeef, bytes: 2 },
        Content::GroupCount(1),
    ];
    let kernel = kernel(&[("out", Place::Argument { index: 0, passing: Passing::Buffer }), ("n", by_value)], &contents);
    let code = code(&storing(&["u2", "u3", "u4", "u5", "u6"]), kernel);
    let launch = Request { groups: [1, 3, 1], check: false, ..request("0=zeros:20 n=u8:1,2,3,4,u32:77") };
    assert_eq!(out(&code, launch), [20, 0, 77, 0xbeef_0002, 3]);
}

#[test]
fn arguments_beyond_the_uniforms_are_in_the_block() {
    let mut kernel = kernel(&[("out", binding(0))], &[OUT, Content::Address(Buffer::Arguments)]);
    kernel.arguments.push(Argument { offset: 600, content: Content::Constant { bits: 99, bytes: 4 } });
    let text = format!("device_load 0, i32, x, r2, u2_u3, 150, signed; wait 0; {}", storing(&["r2"]));
    assert_eq!(out(&code(&text, kernel), request("out=zeros:4")), [99]);
}

#[test]
fn a_push_reference_gets_the_address_of_its_buffer() {
    let resources = [
        ("out", binding(0)),
        ("input", Place::PushReference { offset: 8 }),
        ("Push", Place::PushConstants { size: 16 }),
    ];
    let copy = |offset| Content::Data { resource: 2, offset, bytes: 4, needed: true };
    let text = format!("device_load 0, i32, x, r2, u2_u3, 1, signed; wait 0; {}", storing(&["r2", "u4"]));
    let code = code(&text, kernel(&resources, &[OUT, copy(8), copy(12), copy(0)]));
    assert_eq!(out(&code, request("out=zeros:8 input=u32:5,6 push=u32:41")), [6, 41]);
    assert_refused(&code, request("out=zeros:8 push=u32:41"), "uses 16 bytes of push constants");
}

#[test]
fn a_table_has_a_row_for_each_element_up_to_the_last_that_is_bound() {
    let table = Buffer::Table { resource: 1 };
    let with = |more: &[Content]| {
        let contents = [&[OUT, Content::Address(table), Content::Size(table)], more].concat();
        kernel(&[("out", binding(0)), ("tiles", TILES)], &contents)
    };
    let reading = |element: u32| {
        let row = format!("device_load 0, i32, xyzw, r4_r5_r6_r7, u2_u3, {}, signed; wait 0", 4 * element);
        let text =
            format!("{row}; device_load 0, i32, x, r2, r4_r5, 1, signed; wait 0; {}", storing(&["r2", "r6", "u4"]));
        code(&text, with(&[]))
    };
    let slots = "out=zeros:12 tiles[0]=u32:1,2 1.2[2]=u32:3,4,5";
    assert_eq!(out(&reading(0), request(slots)), [2, 8, 48]);
    assert_eq!(out(&reading(2), request(slots)), [4, 12, 48]);
    let gap = finding(&reading(1), request(slots));
    assert_eq!(gap.message, "a read of 4 bytes at offset 4 is outside `tiles[1]`, which has 0 bytes");

    let named = code("", with(&[Content::Address(Buffer::Resource { resource: 1, element: 1 })]));
    assert_refused(&named, request(slots), "the kernel uses 1.2[1] (`tiles`), which is not bound");
    assert_refused(&reading(0), request("out=zeros:12 tiles[70000]=u32:1"), "at most 65536 elements");
}

#[test]
fn statics_get_their_addresses_and_start_anew_in_each_dispatch() {
    let mut kernel = kernel(&[("out", binding(0))], &[OUT, Content::Address(Buffer::Static(0))]);
    kernel.statics = vec![
        Static { name: "pointer".into(), size: 8, bytes: vec![4], addresses: vec![(0, Buffer::Static(1))] },
        Static { name: "values".into(), size: 12, bytes: vec![1, 0, 0, 0, 7], addresses: Vec::new() },
    ];
    let text = format!(
        "device_load 0, i32, xy, r4_r5, u2_u3, 0, signed; wait 0; device_load 0, i32, xy, r2_r3, r4_r5, 0, signed; wait 0
        device_store 0, i32, x, r2, r4_r5, 1, signed, 0; {}",
        storing(&["r2", "r3"])
    );
    assert_eq!(out(&code(&text, kernel), request("out=zeros:8")), [7, 0]);
}

fn with_threadgroup_memory(text: &str) -> Code {
    let resources = [
        ("out", Place::MetalBuffer { index: 0 }),
        ("first", Place::Threadgroup { index: 1 }),
        ("second", Place::Threadgroup { index: 2 }),
    ];
    let mut kernel = kernel(&resources, &[OUT, Content::Local { resource: 1 }, Content::Local { resource: 2 }]);
    let variable = |name: &str, offset, size| SharedVariable { name: name.into(), offset, size };
    kernel.shared = vec![variable("flag", 0, 4), variable("tile", 4, 16)];
    code(text, kernel)
}

#[test]
fn local_arguments_follow_the_shared_variables() {
    let code = with_threadgroup_memory(&storing(&["u2", "u3"]));
    assert_eq!(out(&code, request("out=zeros:8 first=local:17 second=local:32704")), [32, 64]);
    assert_refused(&code, request("out=zeros:8 first=local:17 second=local:32705"), "needs 32769 bytes");
    assert_refused(&code, request("first=local:4294967295 second=local:4294967295"), "of threadgroup memory");
}

#[test]
fn findings_name_the_variables_in_threadgroup_memory() {
    let both = "first=local:8 second=local:6";
    for (base, index, slots, words) in [
        ("0", 2, both, "`tile` is read at offset 4 before"),
        ("u2l", 1, both, "`first` is read at offset 4 before"),
        ("u3l", 1, both, "at offset 4 is outside `second`, which has 6 bytes"),
        ("0", 5, "", "at offset 16 is outside `tile`, which has 16 bytes"),
        ("0", -1, both, "at offset -4 is outside `flag`"),
    ] {
        let text = format!("mov r3l, {base}; threadgroup_load i32, x, r2, r3l, {index}; not r2, r2");
        let found = finding(&with_threadgroup_memory(&text), request(slots));
        assert!(found.message.contains(words), "{}", found.message);
    }
}

#[test]
fn touching_an_optional_slot_that_is_not_bound_is_the_fault_of_the_launch() {
    for (text, slot) in [
        ("device_load 0, i32, x, r2, u0_u1, 3, signed", "buffer 0 (`out`)"),
        ("mov r3l, u2l; threadgroup_load i32, x, r2, r3l, 100", "the threadgroup argument `first`"),
        ("mov r3l, u3l; threadgroup_load i32, x, r2, r3l, 0", "the threadgroup argument `second`"),
    ] {
        let mut emulator = Emulator::owning(with_threadgroup_memory(text), request("")).unwrap();
        let findings = emulator.dispatch(&AtomicU64::new(0)).unwrap();
        let (error, _) = emulator.bound().unwrap().touched_unbound(&findings).unwrap();
        assert_eq!(error.message, format!("nothing is bound to {slot}, which `k` uses"));
    }
}

#[test]
fn a_copy_with_nothing_behind_it_is_refused_if_it_is_needed_and_else_zero() {
    let copying = |needed| {
        let resources = [("out", Place::MetalBuffer { index: 0 }), ("n", Place::MetalBuffer { index: 1 })];
        let copy = Content::Data { resource: 1, offset: 4, bytes: 4, needed };
        code(&storing(&["u2"]), kernel(&resources, &[OUT, copy]))
    };
    for (slots, words) in [
        ("out=u32:9", "nothing is bound to buffer 1 (`n`), which `k` uses"),
        ("out=u32:9 n=u16:1,2,3", "a read of 4 bytes at offset 4 is outside `n`, which has 6 bytes"),
    ] {
        assert_refused(&copying(true), request(slots), words);
        assert_eq!(out(&copying(false), request(slots)), [0]);
        let warnings = Emulator::owning(copying(false), request(slots)).unwrap().warnings();
        assert_eq!(warnings.iter().map(|warning| &warning.message).collect::<Vec<_>>(), [words]);
    }
}

#[test]
fn the_copies_of_one_instruction_make_one_finding_that_names_the_member() {
    let mut kernel = kernel(&[("out", binding(0))], &[OUT]);
    kernel.variables =
        vec![Variable { name: "Block".into(), size: 0, members: vec![(0, "n".into()), (4, "x".into())] }];
    kernel.origins = vec![CodeOrigin { offset: 0, locations: vec![Location { offset: 200, ..Location::default() }] }];
    let found = finding(&code(&storing(&["1", "2", "3"]), kernel), request("out=zeros:4"));
    assert_eq!(found.message, "a write of 4 bytes at offset 4 is outside `x` in `Block`, which has 4 bytes");
    assert_eq!((found.variable.as_deref(), found.resource, found.count), (Some("x"), Some(0), 2));
}

#[test]
fn a_launch_may_only_repeat_what_the_kernel_was_compiled_with() {
    let fixed = FixedConstant { id: Some(3), name: Some("scale".into()), number: Some(Number::F32), bits: 0x3f00_0000 };
    let mut both = code(&storing(&["1"]), Kernel { constants: vec![fixed], ..kernel(&[("out", binding(0))], &[OUT]) });
    let mut open = kernel(&[("out", binding(0))], &[OUT]);
    (open.interface.entry, open.interface.workgroup_size) = ("open".into(), Interface::OPEN_SIZE);
    both.shaders.extend(code(&format!("get_sr r2, sr5; {}", storing(&["r2"])), open).shaders);
    let launch = |entry: &str, group_size, constants: &[(&str, &str)]| Request {
        entry: Some(entry.to_owned()),
        group_size,
        constants: constants.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect(),
        check: false,
        ..request("out=zeros:4")
    };
    assert_eq!(out(&both, launch("k", Some([1; 3]), &[("3", "0.5"), ("scale", "5e-1")])), [1]);
    assert_eq!(out(&both, launch("open", Some([2, 7, 1]), &[])), [7]);
    for (request, words) in [
        (request("out=zeros:4"), "choose one with --entry: `k`, `open`"),
        (launch("opem", None, &[]), "did you mean `open`?"),
        (launch("open", None, &[]), "give one with --local"),
        (launch("open", Some([33, 32, 1]), &[]), "1 to 1024 threads"),
        (launch("k", Some([2, 1, 1]), &[]), "is 1,1,1, so --local cannot be 2,1,1"),
        (launch("k", None, &[("scale", "2")]), "compiled with --spec scale=0.5, so that cannot be 2"),
        (launch("k", None, &[("scale", "half")]), "--spec scale: "),
        (launch("k", None, &[("4", "2")]), "compiled with no --spec for `4`"),
    ] {
        assert_refused(&both, request, words);
    }
}

#[test]
fn each_simd_group_has_the_limit_on_steps_to_itself() {
    let mut kernel = kernel(&[], &[]);
    kernel.interface.workgroup_size = [128, 1, 1];
    let code = code(&"mov r2, 1; threadgroup_barrier\n".repeat(50), kernel);
    let limited = |steps| Request { max_steps: Some(steps), ..Request::default() };
    assert_eq!(Emulator::new(&code, limited(101)).unwrap().dispatch(&AtomicU64::new(0)).unwrap(), []);
    assert!(finding(&code, limited(100)).message.contains("after 100 steps"));
}
