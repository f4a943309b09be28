//! From bytes to an instruction.

use super::Instruction;
use super::form::Form;
use super::table::FORMS;

/// The most rows that share a first byte, and one more for the end of the list.
const MOST_CANDIDATES: usize = 56;
const END: u8 = u8::MAX;

/// For each first byte, the rows that it leaves possible, in the table's order.
static CANDIDATES: [[u8; MOST_CANDIDATES]; 256] = {
    assert!(FORMS.len() < END as usize);
    let mut candidates = [[END; MOST_CANDIDATES]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut row, mut count) = (0, 0);
        while row < FORMS.len() {
            if (byte as u8 ^ FORMS[row].constants.bits as u8) & FORMS[row].constants.mask as u8 == 0 {
                candidates[byte][count] = row as u8;
                count += 1;
            }
            row += 1;
        }
        byte += 1;
    }
    candidates
};

impl Instruction {
    /// The instruction that the bytes start with. None if they match no row, or end before it does.
    #[inline]
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let window = bytes.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..bytes.len()].copy_from_slice(bytes);
            padded
        });
        Self::from_bits(u128::from_le_bytes(window)).filter(|instruction| instruction.length() <= bytes.len())
    }

    /// Bits beyond the instruction's length are ignored.
    #[inline]
    pub(super) fn from_bits(bits: u128) -> Option<Self> {
        let rows = CANDIDATES[usize::from(bits as u8)].iter().take_while(|&&row| row != END);
        rows.map(|&row| &Form::all()[usize::from(row)]).find_map(|form| {
            let bits = bits & ((1 << (8 * form.length(bits))) - 1);
            (bits & form.constants.mask == form.constants.bits).then_some(Self { form, bits })
        })
    }
}
