use lanescope_ir::reflection::{self, Dimension, Member};
use lanescope_launch::npy::{self, Element, Layout};
use lanescope_launch::number::{self, Number, Value};
use lanescope_launch::{Contents, Data, Form, Slot, fields};
use proptest::prelude::*;

use crate::{bytes, seeded};

fn any_number() -> impl Strategy<Value = Number> {
    let names = vec!["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"];
    prop::sample::select(names).prop_map(|name| number::named(name).unwrap())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn printed_values_read_back_the_same(number in any_number(), raw: [u8; 8]) {
        let value = Value::read(number, &raw);
        let data = Data::load(&format!("{}:{value}", number::name(number))).unwrap();
        let back = Value::read(number, bytes(&data));
        prop_assert!(back == value || (back.to_f64().is_nan() && value.to_f64().is_nan()));
    }

    #[test]
    fn any_literal_has_one_number_for_each_item_or_is_refused(
        number in any_number(),
        items in prop::collection::vec("[-+−]{0,2}(0x)?[0-9a.]{0,20}([ep]-?[0-9]{0,11})?|inf|nan|é", 1..3),
    ) {
        match Data::load(&format!("{}:{},", number::name(number), items.join(","))) {
            Ok(data) => prop_assert_eq!(bytes(&data).len(), items.len() * number::size(number)),
            Err(error) => prop_assert!(error.message.contains("number") || error.message.contains("out of range")),
        }
    }

    #[test]
    fn generated_data_is_the_start_of_any_longer_and_its_floats_lie_in_range(number in any_number(), count in 0..40usize, seed: u64) {
        let name = number::name(number);
        let [short, long] = [count, 40].map(|count| Data::load(&format!("random:{name}:{count}:{seed}")).unwrap());
        prop_assert_eq!(bytes(&short), &bytes(&long)[..count * number::size(number)]);
        for value in bytes(&long).chunks(number::size(number)).map(|bytes| Value::read(number, bytes)) {
            prop_assert!(value.to_integer().is_some() || (-1.0..1.0).contains(&value.to_f64()));
        }
    }

    #[test]
    fn any_fields_fill_their_block_or_are_refused(text in r"(((a|b|x|é)(\[[0-9]?\]?)?\.?){1,3}=)?([0-9]{0,3},){0,8}") {
        let pair = Dimension { length: Some(2), stride: 1 };
        let member = |name: &str, size, arrays, element| {
            Member { name: name.to_owned(), type_name: String::new(), offset: 0, size, arrays, element }
        };
        let inner = member("b", 2, Vec::new(), reflection::Element::Numbers(Number::U8, vec![pair]));
        let block = [member("a", 6, vec![Dimension { length: Some(3), stride: 2 }], reflection::Element::Struct(vec![inner]))];
        if let Ok(Data { form: Form::Fields(given), .. }) = Data::load(&format!("fields:{text}")) {
            match fields::fill(&block, &given) {
                Ok(data) => prop_assert_eq!(bytes(&data).len(), 6),
                Err(error) => prop_assert!(error.message.contains(&given[0].0)),
            }
        }
    }

    #[test]
    fn slots_read_back_the_same(text in r"[0-9a. é]{0,12}(\[[-0-9 ]{0,3}\]?)?") {
        if let Ok(slot) = text.parse::<Slot>() {
            prop_assert_eq!(slot.to_string().parse::<Slot>(), Ok(slot));
        }
    }

    #[test]
    fn arrays_read_back_the_same(number in any_number(), shape in prop::collection::vec(0..4_u64, 0..5)) {
        let size = shape.iter().product::<u64>() as usize * number::size(number);
        let body: Vec<u8> = (0..size).map(|index| index as u8).collect();
        let layout = Layout { element: Element::Number(number), shape };
        let mut file = Vec::new();
        npy::write(&mut file, &layout, &body).unwrap();
        let wanted = Data { contents: Contents::Bytes(body), form: Form::Array(layout) };
        prop_assert_eq!(Data::read(&file[..], 0), Ok(wanted));
    }

    #[test]
    fn damaged_arrays_are_consistent_or_refused(edits in prop::collection::vec((6..75_usize, 32..127_u8), 1..3)) {
        let mut file = crate::npy::file(1, "{'descr': '<u2', 'fortran_order': True, 'shape': (2, 3), }", &[9; 12]);
        for (place, byte) in edits {
            file[place] = byte;
        }
        if let Ok(data) = Data::read(&file[..], 0) {
            let Form::Array(layout) = &data.form else { panic!("{data:?} is no array") };
            let size = layout.shape.iter().product::<u64>() as usize * number::size(layout.element.number());
            prop_assert_eq!(bytes(&data).len(), size);
        }
    }
}
