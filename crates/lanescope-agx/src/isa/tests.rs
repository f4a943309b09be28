//! Properties of the whole table. The seed is fixed; `PROPTEST_CASES` tries more.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::{Form, Instruction, Opcode, Operand};

/// Dense and sparse bits, since short encodings and named rows need many zeros.
fn bits() -> impl Strategy<Value = u128> {
    prop_oneof![
        any::<u128>(),
        any::<[u128; 2]>().prop_map(|[a, b]| a & b),
        any::<[u128; 3]>().prop_map(|[a, b, c]| a & b & c)
    ]
}

fn for_every_row(check: impl Fn(&'static Form, u128) -> Result<(), TestCaseError>) {
    for form in Form::all() {
        let config = ProptestConfig {
            rng_seed: RngSeed::Fixed(form.opcode as u64),
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let outcome =
            TestRunner::new(config).run(&bits(), |bits| check(form, bits & !form.constants.mask | form.constants.bits));
        outcome.unwrap_or_else(|error| panic!("{:?}: {error}", form.opcode));
    }
}

#[test]
fn random_operands_of_every_row_survive_encoding_decoding_printing_and_parsing() {
    let own_successes = RefCell::new(vec![0; Form::all().len()]);
    for_every_row(|form, bits| {
        let drawn = Instruction { form, bits: bits & ((1 << (8 * form.length(bits))) - 1) };
        // A short form may lack some of the constants. Some values of a field mean nothing, and no text asks for them.
        if drawn.bits & form.constants.mask != form.constants.bits
            || form.slots.iter().any(|slot| drawn.operand(slot) == Operand::Absent && !slot.takes(Operand::Absent))
        {
            return Ok(());
        }
        let operands: Vec<_> = drawn.operands().collect();
        let encoded = Instruction::encode(form.opcode, &operands)
            .map_err(|misfit| TestCaseError::fail(format!("{drawn}: {misfit:?}")))?;
        let encoded = encoded.saturated().filter(|_| drawn.saturates()).unwrap_or(encoded);
        prop_assert!(encoded.length() <= drawn.length(), "{drawn} has a shorter encoding");

        let decoded = Instruction::decode(&encoded.bytes().collect::<Vec<_>>()).unwrap();
        prop_assert_eq!(decoded, encoded);
        if decoded.opcode() != form.opcode {
            prop_assert!(decoded.opcode() < form.opcode, "only an earlier row may take the bytes of {drawn}");
            return Ok(());
        }
        prop_assert!(decoded.has_operands_of(drawn), "{drawn} became {decoded}");

        let text = decoded.to_string();
        let parsed: Instruction = text.parse().map_err(|error| TestCaseError::fail(format!("{text}: {error}")))?;
        prop_assert_eq!(parsed.to_string(), text.as_str());
        let is_misprinted = form.slots.iter().any(|slot| slot.printed_operand(decoded.bits) != decoded.operand(slot));
        // A store of nothing has the text of the stack's adjustment.
        prop_assert!(
            parsed == decoded || is_misprinted || parsed.opcode() == Opcode::StackAdjust,
            "{text} changed its bits"
        );
        own_successes.borrow_mut()[form.opcode as usize] += 1;
        Ok(())
    });
    let counts = Form::all().iter().zip(own_successes.into_inner());
    let unreached: Vec<_> = counts.filter(|(_, count)| *count < 10).map(|(form, _)| form.opcode).collect();
    assert_eq!(unreached, [Opcode::SpelledStackAdjust, Opcode::SpelledStackGetPtr]);
}

#[test]
fn a_row_of_a_listing_keeps_every_bit_of_any_instruction() {
    for_every_row(|_, bits| {
        let Some(instruction) = Instruction::from_bits(bits) else { return Ok(()) };
        let hex: Vec<_> = instruction.bytes().map(|byte| format!("{byte:02x}")).collect();
        let row = format!("0: {} {}\n", hex.concat(), instruction.text_at(0));
        let assembled =
            crate::assemble("row", row.as_bytes()).map_err(|error| TestCaseError::fail(error.to_string()))?;
        prop_assert_eq!(assembled.bytes, instruction.bytes().collect::<Vec<_>>(), "{}", row);
        Ok(())
    });
}

#[test]
fn no_operand_has_a_bit_outside_its_instruction_or_in_its_length() {
    for form in Form::all() {
        let used = form.slots.iter().fold(form.constants.mask, |used, slot| used | slot.field.place(0).unwrap().mask);
        assert_eq!(used >> (8 * form.lengths[1]), 0, "{:?}", form.opcode);
        assert!(form.lengths[0] == form.lengths[1] || used >> form.length_bit & 1 == 0, "{:?}", form.opcode);
    }
}
