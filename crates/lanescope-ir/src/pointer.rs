//! The bits of a pointer: an allocation's number times 2^40, plus a signed byte offset.
//!
//! A pointer therefore survives memory and integer arithmetic with its allocation, and one that has run off either
//! end still says which allocation it left. Allocation 0 is never valid, so zero is the null pointer.

const OFFSET_BITS: u32 = 40;

/// Offsets stop here instead of carrying into another allocation.
pub const MAX_OFFSET: i64 = (1 << (OFFSET_BITS - 1)) - 1;

/// Allocations are numbered below this.
pub const ALLOCATIONS: u32 = (1 << (64 - OFFSET_BITS)) - 1;

#[inline]
pub fn new(allocation: u32, offset: i64) -> u64 {
    (u64::from(allocation) << OFFSET_BITS).wrapping_add(offset as u64)
}

#[inline]
pub fn allocation(pointer: u64) -> u32 {
    (pointer.wrapping_add(1 << (OFFSET_BITS - 1)) >> OFFSET_BITS) as u32
}

#[inline]
pub fn offset(pointer: u64) -> i64 {
    (pointer << (64 - OFFSET_BITS)) as i64 >> (64 - OFFSET_BITS)
}

/// Moves a pointer by `index` elements of `scale` bytes, within its allocation.
#[inline]
pub fn advance(pointer: u64, index: i64, scale: i64) -> u64 {
    let moved = index.saturating_mul(scale).saturating_add(offset(pointer));
    new(allocation(pointer), moved.clamp(-MAX_OFFSET, MAX_OFFSET))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pointer_keeps_its_allocation_however_far_it_moves() {
        for (index, expected) in [(-1, -4), (1 << 30, 1 << 32), (1 << 38, MAX_OFFSET), (i64::MIN, -MAX_OFFSET)] {
            let moved = advance(new(7, 0), index, 4);
            assert_eq!((allocation(moved), offset(moved)), (7, expected));
        }
    }
}
