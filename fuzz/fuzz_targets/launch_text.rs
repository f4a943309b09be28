//! Slots, literals and numbers as they are typed on the command line.

#![no_main]

use lanescope_launch::number::{self, Number, Value};
use lanescope_launch::{Data, Slot};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(slot) = text.parse::<Slot>() {
        assert_eq!(slot.to_string().parse::<Slot>(), Ok(slot));
    }
    for number in [Number::I8, Number::U64, Number::F16, Number::BF16, Number::F32, Number::F64] {
        if let Ok(bits) = number::parse(text, number) {
            let value = Value::read(number, &bits.to_le_bytes());
            assert!(value.to_f64().is_nan() || number::parse(&value.to_string(), number) == Ok(bits));
        }
    }
    // The fuzzer would take gigabytes of data for a leak.
    if Data::inline_size(text).is_none_or(|size| size < 1 << 24) {
        drop(Data::inline(text));
    }
});
