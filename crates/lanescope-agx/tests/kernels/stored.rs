use std::sync::atomic::AtomicU64;

use lanescope_agx::emulator::{Emulator, Request};
use lanescope_agx::kernel::{Argument, Buffer, CodeOrigin, Content, FixedConstant, Kernel, SharedVariable, Static};
use lanescope_agx::{Code, write_container};
use lanescope_ir::interface::{Count, Number, Passing, Place, SpecConstant};
use lanescope_ir::origin::{Location, SourceFile, SourcePosition};
use lanescope_ir::program::Variable;
use lanescope_launch::Data;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::{binding, buffer, code, kernel, listing};

const TEXT: &str = "compute l__Z4stepv:\n40: 1402 ret r1\ncompute shader:\n80: call 0x40\n86: device_load 0, i32, x, r2, u0_u1, 1, signed\nstop\n";

/// It has every tag of the format. The texts and numbers go wherever any are valid.
fn everything(texts: &[String; 4], numbers: [u32; 4]) -> Kernel {
    use Number::{F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
    let [a, b, c, d] = numbers;
    let places = [
        binding(a),
        Place::Binding { set: b, binding: c, count: Count::Array(d) },
        Place::Binding { set: c, binding: b, count: Count::Unsized },
        Place::PushConstants { size: a % 64 },
        Place::PushReference { offset: b % 64 },
        Place::Argument { index: d, passing: Passing::Buffer },
        Place::Argument { index: a, passing: Passing::Local },
        Place::Argument { index: b, passing: Passing::Value { size: 16, padding: c % 16 } },
        Place::MetalBuffer { index: c },
        Place::Threadgroup { index: d },
        Place::Member { holder: 8, offset: a % 64 },
        Place::MetalHandle { index: b },
        Place::Argument { index: c, passing: Passing::Handle },
    ];
    let contents = [
        Content::Address(buffer(0)),
        Content::Size(Buffer::Resource { resource: 1, element: a % 2 }),
        Content::Address(Buffer::Table { resource: 2 }),
        Content::Address(Buffer::Static(0)),
        Content::Size(Buffer::Arguments),
        Content::Data { resource: 3, offset: b, bytes: 1 << (c % 4), needed: d % 2 == 1 },
        Content::Constant { bits: c, bytes: 4 },
        Content::GroupCount((d % 3) as u8),
        Content::Local { resource: 6 },
    ];
    let text = |index: usize| texts[index % 4].clone();
    let mut kernel = kernel(&places.map(|place| ("", place)), &contents);
    for (index, resource) in kernel.interface.resources.iter_mut().enumerate() {
        (resource.names, resource.used) = (vec![format!("slot{index}"), text(index)], a >> index & 1 == 1);
        kernel.variables.push(Variable { name: text(index), size: 0, members: vec![(d.into(), text(index + 1))] });
    }
    let types = [U8, I8, U16, I16, U32, I32, U64, I64, F16, F32, F64].map(Some).into_iter().chain([None]);
    let bits = u64::from(a) << 32 | u64::from(b);
    kernel.constants =
        types.map(|number| FixedConstant { id: number.and(Some(c)), name: Some(text(0)), number, bits }).collect();
    kernel.interface.unset_constants =
        vec![SpecConstant { id: d, name: None, number: Some(I32), result: 0, tells_of: None }];
    (kernel.interface.entry, kernel.interface.workgroup_size) = (text(1), [1 + a % 16, 1 + b % 8, 1 + c % 8]);
    let bytes = d.to_le_bytes().to_vec();
    kernel.statics = vec![Static { name: text(2), size: 24, bytes, addresses: vec![(a % 17, buffer(8))] }];
    kernel.shared = vec![SharedVariable { name: text(3), offset: a % 100, size: b % 100 }];
    kernel.files = [SourceFile { name: text(0), text: None }, SourceFile { name: text(1), text: Some(text(2)) }].into();
    let source = Some(SourcePosition { file: a % 2, line: b % 3, column: c });
    let locations = vec![Location { offset: d, function: Some(text(3)), source }, Location::default()];
    kernel.origins = vec![CodeOrigin { offset: 0x40, locations: Vec::new() }, CodeOrigin { offset: 0x86, locations }];
    kernel
}

fn sample() -> Kernel {
    everything(&["a", "b", "c", "d"].map(str::to_owned), [0, 1, 2, 4])
}

fn stored(kernel: Kernel) -> Vec<u8> {
    write_container(&code(TEXT, kernel)).unwrap()
}

fn record_start(bytes: &[u8]) -> usize {
    bytes.windows(8).position(|window| window == b"LSKERNEL").unwrap()
}

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    lanescope_agx::read("input", bytes).expect_err("it should be refused").to_string()
}

/// Whether it ran.
fn run(code: &Code) -> bool {
    let slots =
        [("slot0", "u32:1,2"), ("slot1", "u32:3"), ("slot2[1]", "u32:4"), ("slot4", "u32:5"), ("slot6", "local:8")];
    let slots = slots.map(|(slot, data)| (slot.to_owned(), Data::load(data).unwrap())).to_vec();
    let request = Request { slots, max_steps: Some(1000), ..Request::default() };
    Emulator::new(code, request).and_then(|mut emulator| emulator.dispatch(&AtomicU64::new(0))).is_ok()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() })]

    #[test]
    fn kernels_read_back_as_they_were_written(parts in prop::collection::vec(any::<([String; 4], [u32; 4])>(), 1..3)) {
        let shaders = parts.iter().flat_map(|(texts, numbers)| code(TEXT, everything(texts, *numbers)).shaders);
        let written = Code { name: "input".into(), shaders: shaders.collect(), warnings: Vec::new() };
        let bytes = write_container(&written).unwrap();
        let read = lanescope_agx::read("input", &bytes).unwrap();
        let parts = |code: &Code| code.shaders.iter().map(|it| (it.bytes.clone(), it.kernel.clone())).collect::<Vec<_>>();
        prop_assert_eq!(parts(&read), parts(&written));
        prop_assert_eq!(listing(&read), listing(&written));
        prop_assert_eq!(write_container(&read).unwrap(), bytes);
    }

    #[test]
    fn a_file_with_several_changes_is_refused_or_can_be_used(changes in prop::collection::vec(any::<(Index, u8)>(), 1..5)) {
        let mut bytes = stored(sample());
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        prop_assert!(is_refused_or_usable(&bytes));
    }
}

/// A refusal must name the file, and nothing may panic.
fn is_refused_or_usable(bytes: &[u8]) -> bool {
    match lanescope_agx::read("input", bytes) {
        Ok(code) => {
            run(&code);
            !listing(&code).contains('\x1b')
        }
        Err(error) => error.to_string().starts_with("input:"),
    }
}

#[test]
fn any_one_change_of_the_record_is_refused_or_can_be_used() {
    let bytes = stored(sample());
    assert!(run(&lanescope_agx::read("input", &bytes).unwrap()));
    for at in record_start(&bytes)..bytes.len() {
        for byte in [0, 0x1b, 0xff, bytes[at].wrapping_add(1)] {
            let mut changed = bytes.clone();
            changed[at] = byte;
            assert!(is_refused_or_usable(&changed), "{byte} at {at}");
        }
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let bytes = stored(sample());
    for size in 4..bytes.len() {
        assert!(refusal(&bytes[..size]).contains("damaged or cut short"), "{size}");
    }
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let mut bytes = stored(sample());
    let version = record_start(&bytes) + 8;
    bytes[version] = 2;
    assert!(
        refusal(&bytes).starts_with("input: error: this agx-bin has format version 2, and the newest known here is 1")
    );
}

#[test]
fn the_first_kernel_cannot_have_the_files_of_another() {
    let files = [SourceFile { name: "only.comp".into(), text: None }].into();
    let mut bytes = stored(Kernel { files, origins: Vec::new(), ..sample() });
    // The name follows the number of files and its own length.
    let count = bytes.windows(9).position(|window| window == b"only.comp").unwrap() - 8;
    bytes[count..count + 4].fill(0xff);
    assert!(refusal(&bytes).contains("the files of the kernel before it, and there is none"));
}

#[test]
fn a_record_that_does_not_add_up_is_refused_with_the_cause() {
    type Change = fn(&mut Kernel);
    let changes: [(Change, &str); 12] = [
        (|it| it.interface.workgroup_size = [1 << 16; 3], "workgroup size is 65536,"),
        (|it| it.interface.resources[4].place = Place::PushReference { offset: u32::MAX }, "more than 16 MiB"),
        (|it| _ = it.variables.pop(), "12 variables for 13 resources"),
        (|it| it.arguments[0].content = Content::Address(buffer(13)), "names resource 13"),
        (|it| it.arguments[0].content = Content::Local { resource: 0 }, "for threadgroup memory"),
        (|it| it.arguments[1].offset = 4, "is not behind the one before"),
        (|it| it.arguments.push(Argument { offset: !3, content: Content::GroupCount(0) }), "beyond the 16 MiB"),
        (|it| it.statics[0].size = u64::MAX, "the static variables take"),
        (|it| it.statics[0].addresses[0].0 = 17, "contents beyond its 24 bytes"),
        (|it| it.shared[0].size = u32::MAX, "the shared variables take"),
        (|it| it.origins.reverse(), "out of order"),
        (|it| it.files = [].into(), "names a file that is not there"),
    ];
    for (change, words) in changes {
        let mut kernel = sample();
        change(&mut kernel);
        let refusal = refusal(&stored(kernel));
        assert!(refusal.contains("damaged") && refusal.contains(words), "{refusal}");
    }
}

/// Stored files depend on these bytes. They are spelt from `docs/agx-bin.md`, and must never change.
#[test]
fn each_tag_of_version_1_has_its_number() {
    let bytes = stored(sample());
    let has = |part: &[&[u8]]| bytes.windows(part.concat().len()).any(|window| window == part.concat());
    let word = u32::to_le_bytes;
    let operands: [&[u32]; 10] = [&[0, 0], &[1, 2, 4], &[2, 1], &[0], &[1], &[4], &[0], &[1, 16, 2], &[2], &[4]];
    for (index, operands) in (0..).zip(operands) {
        let operands: Vec<_> = operands.iter().copied().flat_map(word).collect();
        assert!(has(&[&[index + 1], &operands, &word(2), &word(5), b"slot", &[b'0' + index]]), "place {index}");
    }
    let constant = |number: u8| [&[1][..], &word(2), &[1], &word(1), b"a", &[number], &1u64.to_le_bytes()].concat();
    assert!(has(&[&word(12), &(1..=11).flat_map(constant).collect::<Vec<_>>()]));
    let arguments: [(u32, &[u8]); 9] = [
        (0, &[1, 1, 0, 0, 0, 0, 0, 0, 0, 0]),
        (8, &[2, 1, 1, 0, 0, 0, 0, 0, 0, 0]),
        (16, &[1, 2, 2, 0, 0, 0]),
        (24, &[1, 3, 0, 0, 0, 0]),
        (32, &[2, 4]),
        (40, &[3, 3, 0, 0, 0, 1, 0, 0, 0, 4, 0]),
        (44, &[4, 2, 0, 0, 0, 4]),
        (48, &[5, 1]),
        (52, &[6, 6, 0, 0, 0]),
    ];
    assert!(has(&[&word(9), &arguments.map(|(offset, content)| [&word(offset), content].concat()).concat()]));
}
