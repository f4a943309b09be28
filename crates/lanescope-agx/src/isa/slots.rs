//! Where operands lie. A slot is a kind and the ranges of its value, as `FIRST BIT:WIDTH` from the lowest.
//!
//! The top two bits of a register's number are in the instruction's last bytes, so its place depends on the full
//! length: that is the 6, 8 or 10 in a name.

use super::kind::Slot;

/// A slot that is used too seldom to have a name.
macro_rules! slot {
    ($kind:ident $($first:literal : $width:literal),+) => {
        Slot { kind: &$crate::isa::kinds::$kind, field: $crate::isa::field!($($first:$width),+), optional: false }
    };
}
pub(super) use slot;

macro_rules! slots {
    ($($name:ident = $kind:ident $($first:literal : $width:literal),+;)+) => {
        $(pub(crate) const $name: Slot = slot!($kind $($first:$width),+);)+
    };
}

slots! {
    D4        = DESTINATION       9:6, 28:2, 7:2;
    D6        = DESTINATION       9:6, 44:2, 7:2;
    D8        = DESTINATION       9:6, 60:2, 7:2;
    D10       = DESTINATION       9:6, 76:2, 7:2;
    HALF_D6   = DESTINATION_16    9:6, 44:2, 7:2;
    HALF_D8   = DESTINATION_16    9:6, 60:2, 7:2;
    WIDE_D6   = DESTINATION_64    9:6, 44:2, 7:2;
    WIDE_D8   = DESTINATION_64    9:6, 60:2, 7:2;
    MATRIX_D  = DESTINATION_PAIR  9:6, 60:2, 7:2;
    R0L       = COUNTER           7:1;

    A6        = SOURCE      16:6, 42:2, 22:4;
    B6        = SOURCE      28:6, 40:2, 34:4;
    A8        = SOURCE      16:6, 58:2, 22:4;
    B8        = SOURCE      28:6, 56:2, 34:4;
    C8        = SOURCE      40:6, 54:2, 46:4;
    A10       = SOURCE      16:6, 74:2, 22:4;
    B10       = SOURCE      28:6, 72:2, 34:4;
    WIDE_A6   = SOURCE_64   16:6, 42:2, 22:4;
    WIDE_B6   = SOURCE_64   28:6, 40:2, 34:4;
    LANE      = SOURCE_16   28:6, 40:2, 34:4;
    ADD_A     = ADDEND      16:6, 42:2, 22:5;
    ADD_B     = ADDEND      28:6, 40:2, 34:5;
    MUL_A     = FACTOR      16:6, 58:2, 22:5;
    MUL_B     = FACTOR      28:6, 56:2, 34:5;
    MUL_C     = ADDEND      40:6, 54:2, 46:5;
    FA6       = FLOAT       16:6, 42:2, 22:6;
    FB6       = FLOAT       28:6, 40:2, 34:6;
    FA8       = FLOAT       16:6, 58:2, 22:6;
    FB8       = FLOAT       28:6, 56:2, 34:6;
    FC8       = FLOAT       40:6, 54:2, 46:6;
    FA10      = FLOAT       16:6, 74:2, 22:6;
    FB10      = FLOAT       28:6, 72:2, 34:6;
    HA6       = FLOAT_16    16:6, 42:2, 22:5;
    HB6       = FLOAT_16    28:6, 40:2, 34:5;
    HA8       = FLOAT_16    16:6, 58:2, 22:5;
    HB8       = FLOAT_16    28:6, 56:2, 34:5;
    HC8       = FLOAT_16    40:6, 54:2, 46:5;
    MATRIX_A  = FLOAT_PAIR  16:6, 58:2, 22:4, 52:2;
    MATRIX_B  = FLOAT_PAIR  28:6, 56:2, 34:6;
    MATRIX_C  = FLOAT_PAIR  40:6, 54:2, 46:6;
    IF_TRUE   = CHOICE      40:6, 70:2, 46:3, 8:1;
    IF_FALSE  = CHOICE      52:6, 68:2, 58:3, 8:1;

    SR         = SPECIAL            16:6, 26:2;
    ADD_SHIFT  = SHIFT              39:1, 52:2;
    LOW_BITS   = BIT_MASK           38:2, 50:2, 63:1;
    TRUTH      = TRUTH_TABLE        26:2, 38:2;
    MODE       = CONVERSION         16:6;
    ROUND      = ROUNDING           26:2;
    MASK_ICC   = INTEGER_CONDITION  13:3, 8:1;
    MASK_FCC   = FLOAT_CONDITION    13:3, 8:1;
    SELECT_ICC = INTEGER_CONDITION  61:3;
    SELECT_FCC = FLOAT_CONDITION    61:3;
    BALLOT_ICC = INTEGER_CONDITION  61:3, 47:1;
    BALLOT_FCC = FLOAT_CONDITION    61:3, 47:1;
    LEVELS     = NUMBER             11:2;
    NEAR       = NEAR_TARGET        16:8;
    FAR        = FAR_TARGET         16:32;
    LINK       = WORD_BY_INDEX      9:7;

    GROUP         = NUMBER        30:1;
    DEVICE_FORMAT = FORMAT        7:3, 48:1;
    STACK_FORMAT  = FORMAT        8:2, 50:2;
    MASK          = COMPONENTS    52:4;
    VALUES        = DATA          10:6, 40:2, 49:1, 52:4;
    BASE          = ADDRESS       16:4, 36:4, 27:1;
    OFFSET        = INDEX         20:4, 32:4, 56:8, 24:1;
    SIGN          = EXTENSION     25:1;
    SCALE         = SHIFT         42:2;
    WORDS         = SIGNED_16     20:4, 32:4, 56:8;
    DEVICE_OP     = ATOMIC        6:4;
    DEVICE_OLD    = OLD_VALUE     10:6, 40:2, 47:1;
    DEVICE_NEW    = ATOMIC_VALUE  48:8, 6:4;
    COPY_KIND     = COPY          47:1;
    COPY_LOCAL    = COPY_ADDRESS  9:6, 8:1;
    COPY_DEVICE   = COPY_EXTENT   16:4, 36:4, 25:1, 47:1;

    LOCAL_FORMAT = FORMAT                 24:4;
    LOCAL_MASK   = COMPONENTS             36:4;
    LOCAL_VALUES = DATA                   9:6, 60:2, 8:1, 36:4;
    LOCAL_BASE   = THREADGROUP_BASE       16:6, 58:2, 23:1, 22:1;
    LOCAL_OFFSET = THREADGROUP_INDEX      28:6, 48:10, 34:1;
    LOCAL_OP     = ATOMIC                 24:4;
    LOCAL_OLD    = THREADGROUP_OLD_VALUE  9:6, 60:2, 8:1, 38:1;
    LOCAL_NEW    = ATOMIC_VALUE           64:8, 24:4;

    VARYINGS      = VARYING              9:6, 56:2, 8:1, 30:2;
    COEFFICIENT_I = COEFFICIENT_OR_HALF  16:6, 58:2, 23:1;
    SAMPLE_ID     = SAMPLE               32:8, 48:2;
    VERTEX_VALUE  = WORD_BY_INDEX        10:5, 24:2;
    SELECTOR      = HALF_OR_BYTE         16:6, 26:2, 23:1;
    SAMPLES       = HALF_OR_BYTE         9:6, 24:2, 8:1;
    HEAP_BASE     = UNIFORM_PAIR         58:6;
    HEAP_OFFSET   = WORD_BY_INDEX        27:7;
    IMAGE         = TEXTURE              32:6, 62:2, 38:2;
    IMAGE_TYPE    = TEXTURE_TYPE         40:3, 55:1;
    IMAGE_PLACE   = COORDINATES          16:6, 58:2, 22:1, 47:1, 40:3, 55:1;
    IMAGE_LEVEL   = HALF_OR_BYTE         24:6, 60:2, 31:1;
    IMAGE_ROUND   = IMAGE_ROUNDING       53:1;
    MAPPED        = WORD_BY_INDEX        11:5, 40:2;
}

pub(super) const KILL_HELPERS: Slot = Slot { optional: true, ..slot!(BINARY 62:1) };
pub(super) const STORE_COHERENCE: Slot = Slot { optional: true, ..slot!(NUMBER 44:1) };
