//! The hash function of the table of names, shared with the build script that fills the table.

pub(crate) const SLOTS: usize = 1 << 13;

/// Where the search for a name starts. It reads only the two ends, which tell nearly all names apart.
pub(crate) fn first_slot(scope: u8, name: &[u8]) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let (head, tail) = match (name.first_chunk(), name.last_chunk()) {
        (Some(&head), Some(&tail)) => (u64::from_le_bytes(head), u64::from_le_bytes(tail)),
        _ => (name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0),
    };
    let seed = u64::from(scope) << 32 | name.len() as u64;
    let mixed = [head, tail, seed].iter().fold(0u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(ODD));
    (mixed >> (u64::BITS - SLOTS.ilog2())) as usize
}
