use lanescope_ir::interface::{Catalog, Count, Holds, Interface, Passing, Place, Resource, SpecConstant};
use lanescope_launch::npy::{Element, Layout};
use lanescope_launch::number::Number;
use lanescope_launch::{Bound, Data, Error, Form, Integers, Request, Slot, bind, specialize};

use crate::assert_refused;

fn resource(place: Place, names: &[&str], element: Number, used: bool) -> Resource {
    Resource { used, ..Resource::new(place, names.iter().map(|&name| name.to_owned()).collect(), Some(element)) }
}

fn shader() -> Vec<Resource> {
    let binding = |set, binding, count| Place::Binding { set, binding, count };
    vec![
        resource(binding(0, 0, Count::One), &["source", "Source", "data"], Number::F32, true),
        resource(binding(1, 0, Count::One), &["target", "Target", "data", "source"], Number::U32, true),
        resource(binding(0, 2, Count::Array(2)), &["pair", "Target"], Number::U32, false),
    ]
}

fn kernel() -> Vec<Resource> {
    let passings = [Passing::Buffer, Passing::Local, Passing::Value { size: 16, padding: 4 }];
    (0..)
        .zip(passings)
        .map(|(index, passing)| resource(Place::Argument { index, passing }, &[], Number::U32, true))
        .collect()
}

fn with_references(size: u32) -> Vec<Resource> {
    vec![
        resource(Place::PushConstants { size }, &["push"], Number::U32, true),
        resource(Place::PushReference { offset: 0 }, &["first"], Number::U32, false),
        resource(Place::PushReference { offset: 8 }, &["second"], Number::U32, false),
    ]
}

/// Each word is `SLOT=DATA`, or the data of the push constants.
pub(crate) fn launch(resources: Vec<Resource>, words: &str) -> Result<Bound, Error> {
    let mut request = Request { groups: [1; 3], slots: Vec::new(), push: None };
    for word in words.split_whitespace() {
        match word.split_once('=') {
            Some((slot, data)) => request.slots.push((slot.parse()?, Data::load(data)?)),
            None => request.push = Some(Data::load(word)?),
        }
    }
    bind(Interface { entry: "main".to_owned(), resources, ..Interface::default() }, request)
}

pub(crate) fn contents<'a>(bound: &'a Bound, slot: &str) -> (&'a [u8], Number) {
    let (bytes, layout) = bound.contents(&slot.parse().unwrap()).unwrap();
    (bytes, layout.element.number())
}

#[test]
fn numbers_and_names_reach_the_same_slots() {
    let by_number = launch(shader(), "0=u8:1 1.0=u8:2 0.2[1]=u8:3 2=u8:4").unwrap();
    let by_name = launch(shader(), "pair[1]=u8:3 Target=u8:2 source=u8:1 pair[0]=u8:4").unwrap();
    assert_eq!(by_number, by_name);
    assert_eq!(["0.0", "target", "2[1]", "2[0]"].map(|slot| contents(&by_name, slot).0[0]), [1, 2, 3, 4]);
}

#[test]
fn results_have_the_type_of_the_module_if_it_fits() {
    let bound = launch(shader(), "0=u8:1,2,3,4 1.0=i16:1 2[0]=zeros:3 2[1]=i32:1").unwrap();
    let types = ["0", "1.0", "2[0]", "2[1]"].map(|slot| contents(&bound, slot).1);
    assert_eq!(types, [Number::F32, Number::I16, Number::U8, Number::U32]);
}

#[test]
fn arguments_are_padded_and_take_their_sign_from_a_literal() {
    let bound = launch(kernel(), "0=i32:-1 1=local:64 2=u32:1,2,3").unwrap();
    assert_eq!(contents(&bound, "0").1, Number::I32);
    assert_eq!(contents(&bound, "2").0, [1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0]);
    assert_refused(bound.contents(&"1".parse().unwrap()), "workgroup memory");
}

#[test]
fn push_constants_grow_to_hold_bound_references() {
    let bound = launch(with_references(16), "first=zeros:4 second=zeros:4").unwrap();
    assert_eq!(contents(&bound, "push").0, [0; 16]);
    let bound = launch(with_references(16), "u64:7 second=zeros:4").unwrap();
    assert_eq!(contents(&bound, "push").0, 7_u128.to_le_bytes());
}

#[test]
fn bad_launches_are_refused_by_name() {
    for (resources, words, complaint) in [
        (shader(), "", "nothing is bound to binding 0 (`source`), binding 1.0 (`target`), which `main` uses"),
        (shader(), "0=zeros:4", "use --bind 1.0=DATA"),
        (shader(), "9=zeros:4", "no slot `9`\nit has binding 0 (`source`), binding 1.0"),
        (shader(), "nosuch=zeros:4", "no slot `nosuch`"),
        (shader(), "data=zeros:4", "`data` is ambiguous: it fits binding 0 (`source`), binding 1.0 (`target`)"),
        (shader(), "0=zeros:4 Source=zeros:4", "twice for binding 0"),
        (shader(), "2[2]=zeros:4", "is an array of 2 buffers"),
        (shader(), "0[1]=zeros:4", "is not an array"),
        (shader(), "0=local:4", "does not point to workgroup memory"),
        (shader(), "zeros:4", "the module has no push constants"),
        (shader(), "1.2.3=zeros:4", "`1.2.3` is not a slot"),
        (shader(), "4294967296=zeros:4", "is not a slot"),
        (kernel(), "0.0=zeros:4", "no slot `0.0`"),
        (kernel(), "1=zeros:4", "use --bind 1=local:BYTES"),
        (kernel(), "2=zeros:8", "argument 2 is a value of 16 bytes, but its data has 8"),
        (kernel(), "2=zeros:17", "its data has 17"),
        (with_references(20), "first=zeros:4 second=zeros:4", "20 bytes of push constants, but none are given"),
        (with_references(16), "second=zeros:4", "--bind first=DATA"),
        (with_references(16), "zeros:12", "only 12 are given"),
        (with_references(16), "zeros:16 push=zeros:16", "twice for the push constants"),
    ] {
        assert_refused(launch(resources, words), complaint);
    }
    let bound = launch(shader(), "0=zeros:4 1.0=zeros:4").unwrap();
    assert_refused(bound.contents(&"pair[1]".parse().unwrap()), "`pair[1]` is not bound");
    let request = Request { groups: [u32::MAX; 3], slots: Vec::new(), push: None };
    assert_refused(bind(Interface::default(), request), "more than the limit");
}

#[test]
fn an_array_of_doubles_for_floats_gets_a_warning() {
    let warnings = |number| {
        let form = Form::Array(Layout { element: Element::Number(number), shape: vec![0] });
        let slots = vec![("0".parse::<Slot>().unwrap(), Data { form, ..Data::raw(Vec::new()) })];
        let interface = Interface { resources: shader()[..1].to_vec(), ..Interface::default() };
        bind(interface, Request { groups: [1; 3], slots, push: None }).unwrap().warnings
    };
    assert_eq!(warnings(Number::F64)[0].message, "binding 0 (`source`) holds f32, but is given an array of f64");
    assert_eq!(warnings(Number::F32), []);
}

#[test]
fn specialization_constants_are_read_in_their_own_type() {
    let constant =
        |id, name: &str, number| SpecConstant { id, name: Some(name.to_owned()), number, result: 0, tells_of: None };
    let spec_constants = vec![
        constant(u32::MAX, "wide", Some(Number::U32)),
        constant(1, "scale", Some(Number::F32)),
        constant(2, "fast", None),
        constant(u32::MAX, "narrow", Some(Number::U8)),
    ];
    let catalog = Catalog { entries: Vec::new(), spec_constants };
    let set = |words: &str, integers| {
        let pairs = words.split(' ').filter_map(|word| word.split_once('='));
        let choices: Vec<_> = pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        specialize(&catalog, &choices, integers)
    };
    assert_eq!(set("scale=2 2=true", Integers::WithSigns).unwrap(), [(1, 0x4000_0000), (2, 1)]);
    assert_eq!(set("4294967295=-1", Integers::Signless).unwrap(), [(0, 0xffff_ffff), (3, 0xff)]);
    for (words, complaint) in [
        ("wide=-1", "-1 is out of range for u32"),
        ("wide=256", "(`narrow`): 256 is out of range for u8"),
        ("fast=2", "not a boolean"),
        ("77=1", "no specialization constant `77`"),
        ("1=1 scale=2", "set twice"),
    ] {
        assert_refused(set(words, Integers::WithSigns), complaint);
    }
}

#[test]
fn an_argument_buffer_gets_room_for_its_members_and_their_addresses() {
    let member = |holder, offset, name| resource(Place::Member { holder, offset }, &[name], Number::U32, true);
    let resources = vec![
        resource(Place::MetalBuffer { index: 0 }, &["args"], Number::U32, true),
        member(0, 8, "args.layers[1].inner"),
        member(1, 0, "args.layers[1].inner.data[2]"),
        Resource { holds: Holds::Sampler, ..member(0, 16, "args.how") },
    ];
    let words = "args=u32:7 args.layers[1].inner.data[2]=u8:1 args.how=sampler:nearest,mip=none,u=repeat";
    let mut bound = launch(resources, words).unwrap();
    let interface = bound.interface().clone();
    bound.launch.link_members(&interface, |resource| 100 + resource as u64);
    assert_eq!(contents(&bound, "args").0, [7u64, 101, 1 << 4].map(u64::to_le_bytes).concat());
    assert_eq!(contents(&bound, "args.layers[1].inner").0, 102u64.to_le_bytes());
}
