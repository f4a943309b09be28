//! Random sets of moves, whose instructions are carried out on a model of the registers and the stack.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const FIRST_REGISTER: u16 = 20;
const HALVES: u16 = 12;

/// Few enough that cycles are common. The registers lie above the scratch ones.
fn places() -> Vec<Place> {
    [Place::Register(FIRST_REGISTER), Place::Stack(0)]
        .into_iter()
        .flat_map(|first| (0..HALVES).map(move |half| first.plus(half)))
        .collect()
}

fn any_move() -> impl Strategy<Value = Move> {
    prop::sample::select(vec![Shape::HALF, Shape::WORD, Shape::PAIR]).prop_flat_map(|shape| {
        let place = (prop::bool::weighted(0.2), 0..=HALVES - shape.halves()).prop_map(move |(is_on_stack, half)| {
            let first = if is_on_stack { Place::Stack(0) } else { Place::Register(FIRST_REGISTER) };
            first.plus(half - half % shape.width as u16)
        });
        let from = prop_oneof![9 => place.clone().prop_map(From::Place), 1 => any::<u64>().prop_map(From::Constant)];
        (place, from).prop_map(move |(to, from)| Move { to, from, shape })
    })
}

fn carry_out(item: &Item, state: &mut BTreeMap<Place, u16>) {
    let read = |operand: Operand, half: u16| match operand {
        Operand::Registers(registers) => state[&Place::Register(registers.first + half)],
        Operand::Integer(bits) => (bits >> (16 * half)) as u16,
        _ => panic!("{item:?} is no move"),
    };
    let writes: Vec<_> = match *item {
        Item::Stack { is_load, registers, offset } => (0..registers.halves().len() as u16)
            .map(|half| [Place::Register(registers.first + half), Place::Stack(offset).plus(half)])
            .map(|[register, slot]| if is_load { (register, state[&slot]) } else { (slot, state[&register]) })
            .collect(),
        // A copy is the `xor` of a single source.
        Item::Machine { ref operands, .. } if let Operand::Registers(to) = operands[0] => (0..to.width as u16)
            .map(|half| {
                (Place::Register(to.first + half), operands[1..].iter().fold(0, |bits, &from| bits ^ read(from, half)))
            })
            .collect(),
        _ => panic!("{item:?} is no move"),
    };
    state.extend(writes);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4096, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn all_moves_happen_at_once_and_nothing_else_changes(mut moves in prop::collection::vec(any_move(), 0..24)) {
        let mut written = FxHashSet::default();
        moves.retain(|one| (0..one.shape.halves()).all(|half| written.insert(one.to.plus(half))));
        let before: BTreeMap<_, _> = places().into_iter().zip((1..).map(|index: u16| index.wrapping_mul(40_503))).collect();
        let mut expected = before.clone();
        for half in moves.iter().flat_map(|one| one.split(Shape::HALF)) {
            let bits = if let From::Constant(bits) = half.from { bits as u16 } else { before[&half.from.place().unwrap()] };
            expected.insert(half.to, bits);
        }
        let mut state = before;
        for item in resolve(&moves) {
            carry_out(&item, &mut state);
        }
        state.retain(|place, _| expected.contains_key(place));
        prop_assert_eq!(state, expected);
    }
}
