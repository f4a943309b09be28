//! The instruction set. The first row whose constants an instruction has is the one that it means.
//!
//! A row is: its name here, its mnemonic, its length or its short and long one, its constants as `FIRST BIT:WIDTH=VALUE`,
//! its operands in the order of the text, and perhaps one of [`Form`]'s marks. Mnemonics and operands are spelled as
//! applegpu spells them.

use super::bits::Pattern;
use super::form::Form;
use super::kind::Slot;
#[allow(clippy::wildcard_imports, reason = "the table uses every slot")]
use super::slots::*;

/// A number that is printed in decimal.
macro_rules! n {
    ($($range:tt)+) => { slot!(NUMBER $($range)+) };
}

/// A number that is printed in binary.
macro_rules! b {
    ($($range:tt)+) => { slot!(BINARY $($range)+) };
}

macro_rules! table {
    ($($name:ident $mnemonic:literal $short:literal $(/ $long:literal)?
       [$($first:literal : $width:literal = $value:literal)+] ($slots:expr) $($mark:ident)?;)+) => {
        /// A row of the table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Opcode {
            $($name),+
        }

        pub(super) const FORMS: &[Form] = &[$(
            Form::new(Opcode::$name, $mnemonic, &[$short $(, $long)?], Pattern::of(&[$(($first, $width, $value)),+]), $slots)
                $(.$mark())?
        ),+];
    };
}

table! {
    // Moves.
    MovImm16 "mov_imm" 4/6 [0:7=0x62 8:1=0]  (&[D6, n!(16:16)]);
    MovImm32 "mov_imm" 6/8 [0:7=0x62 8:1=1]  (&[D8, n!(16:32), KILL_HELPERS]);
    GetSr    "get_sr"  4   [0:7=0x72 15:1=0] (&[D4, SR]);

    // Integer arithmetic.
    Iadd    "iadd"    8 [0:6=0x0e 15:1=0 27:1=0]               (&[WIDE_D6, ADD_A, ADD_B, ADD_SHIFT]) saturating;
    Isub    "isub"    8 [0:6=0x0e 15:1=0 27:1=1]               (&[WIDE_D6, ADD_A, ADD_B, ADD_SHIFT]) saturating;
    Imadd   "imadd"   8 [0:6=0x1e 15:1=0 27:1=0]               (&[WIDE_D8, MUL_A, MUL_B, MUL_C, ADD_SHIFT]) saturating;
    Imsub   "imsub"   8 [0:6=0x1e 15:1=0 27:1=1]               (&[WIDE_D8, MUL_A, MUL_B, MUL_C, ADD_SHIFT]) saturating;
    Convert "convert" 6 [0:7=0x3e 15:1=1 22:4=0 38:2=0 42:2=0] (&[MODE, D6, B6, ROUND]);

    // Shifts and bit fields.
    Bfi   "bfi"   8 [0:7=0x2e 15:1=0 26:2=0] (&[D8, A8, B8, C8, LOW_BITS]);
    Bfeil "bfeil" 8 [0:7=0x2e 15:1=1 26:2=0] (&[D8, A8, B8, C8, LOW_BITS]);
    Extr  "extr"  8 [0:7=0x2e 15:1=0 26:2=1] (&[D8, A8, B8, C8, LOW_BITS]);
    Shlhi "shlhi" 8 [0:7=0x2e 15:1=0 26:2=2] (&[D8, A8, B8, C8, LOW_BITS]);
    Shrhi "shrhi" 8 [0:7=0x2e 15:1=1 26:2=2] (&[D8, A8, B8, C8, LOW_BITS]);
    Asr   "asr"   8 [0:7=0x2e 15:1=1 26:2=1] (&[D8, A8, B8]);
    Asrh  "asrh"  8 [0:7=0x2e 15:1=1 26:2=3] (&[D8, A8, B8]);

    // Bitwise operations: the named truth tables, then any.
    Mov       "mov"         6 [0:7=0x7e 15:1=0 26:2=2 38:2=2 28:10=0 40:2=0] (&[D6, A6]);
    Not       "not"         6 [0:7=0x7e 15:1=0 26:2=1 38:2=1 28:10=0 40:2=0] (&[D6, A6]);
    And       "and"         6 [0:7=0x7e 15:1=0 26:2=0 38:2=2]                (&[D6, A6, B6]);
    Or        "or"          6 [0:7=0x7e 15:1=0 26:2=2 38:2=3]                (&[D6, A6, B6]);
    Xor       "xor"         6 [0:7=0x7e 15:1=0 26:2=2 38:2=1]                (&[D6, A6, B6]);
    Nand      "nand"        6 [0:7=0x7e 15:1=0 26:2=3 38:2=1]                (&[D6, A6, B6]);
    Nor       "nor"         6 [0:7=0x7e 15:1=0 26:2=1 38:2=0]                (&[D6, A6, B6]);
    Xnor      "xnor"        6 [0:7=0x7e 15:1=0 26:2=1 38:2=2]                (&[D6, A6, B6]);
    BitopB    "bitop_mov_a" 6 [0:7=0x7e 15:1=0 26:2=0 38:2=3]                (&[TRUTH, D6, A6, B6]);
    BitopNotB "bitop_mov_a" 6 [0:7=0x7e 15:1=0 26:2=3 38:2=0]                (&[TRUTH, D6, A6, B6]);
    Bitop     "bitop"       6 [0:7=0x7e 15:1=0]                              (&[TRUTH, D6, A6, B6]);
    Intl      "intl"        6 [0:7=0x3e 15:1=0 26:2=0 38:2=0]                (&[D6, A6, B6]);
    Bitrev    "bitrev"      6 [0:7=0x3e 15:1=0 26:2=1 28:12=0]               (&[D6, A6]);
    Popcount  "popcount"    6 [0:7=0x3e 15:1=0 26:2=2 28:12=0]               (&[D6, A6]);
    Ffs       "ffs"         6 [0:7=0x3e 15:1=0 26:2=3 28:12=0]               (&[D6, A6]);
    Iunop     "iunop"       6 [0:7=0x3e 15:1=0 28:10=0]                      (&[D6, A6, b!(38:2), b!(26:2)]);

    // Floats.
    Fmadd32      "fmadd32"       6/8 [0:6=0x3a]          (&[D8, FA8, FB8, FC8]) saturating;
    Fmadd16      "fmadd16"       6/8 [0:6=0x36]          (&[HALF_D8, HA8, HB8, HC8]) saturating;
    Fadd32       "fadd32"        4/6 [0:6=0x2a]          (&[D6, FA6, FB6]) saturating;
    Fmul32       "fmul32"        4/6 [0:6=0x1a]          (&[D6, FA6, FB6]) saturating;
    Fadd16       "fadd16"        4/6 [0:6=0x26]          (&[HALF_D6, HA6, HB6]) saturating;
    Fmul16       "fmul16"        4/6 [0:6=0x16]          (&[HALF_D6, HA6, HB6]) saturating;
    Floor        "floor"         4/6 [0:6=0x0a 28:14=0]  (&[D6, FA6]) saturating;
    Ceil         "ceil"          4/6 [0:6=0x0a 28:14=16] (&[D6, FA6]) saturating;
    Trunc        "trunc"         4/6 [0:6=0x0a 28:14=32] (&[D6, FA6]) saturating;
    Rint         "rint"          4/6 [0:6=0x0a 28:14=48] (&[D6, FA6]) saturating;
    Rcp          "rcp"           4/6 [0:6=0x0a 28:14=8]  (&[D6, FA6]) saturating;
    Rsqrt        "rsqrt"         4/6 [0:6=0x0a 28:14=9]  (&[D6, FA6]) saturating;
    RsqrtSpecial "rsqrt_special" 4/6 [0:6=0x0a 28:14=1]  (&[D6, FA6]) saturating;
    SinPt1       "sin_pt_1"      4/6 [0:6=0x0a 28:14=10] (&[D6, FA6]) saturating;
    SinPt2       "sin_pt_2"      4/6 [0:6=0x0a 28:14=14] (&[D6, FA6]) saturating;
    Log2         "log2"          4/6 [0:6=0x0a 28:14=12] (&[D6, FA6]) saturating;
    Exp2         "exp2"          4/6 [0:6=0x0a 28:14=13] (&[D6, FA6]) saturating;
    Dfdx         "dfdx"          4/6 [0:6=0x0a 28:14=4]  (&[D6, FA6]) saturating;
    Dfdy         "dfdy"          4/6 [0:6=0x0a 28:14=6]  (&[D6, FA6]) saturating;
    Funop        "funop"         4/6 [0:6=0x0a 34:8=0]   (&[D6, FA6, b!(28:6)]) saturating;

    // Jumps and calls.
    Ret           "ret"            2 [0:7=0x14]      (&[LINK]);
    Stop          "stop"           2 [0:16=0x88]     (&[]);
    Trap          "trap"           2 [0:16=0x08]     (&[]);
    CallRegister  "call"           2 [0:7=0x04]      (&[LINK]);
    Call          "call"           6 [0:16=0xc010]   (&[FAR]);
    JmpExecAny    "jmp_exec_any"   6 [0:16=0xc000]   (&[FAR]);
    JmpExecNone   "jmp_exec_none"  6 [0:16=0xc020]   (&[FAR]);
    JmpIncomplete "jmp_incomplete" 4 [0:16=0 24:8=0] (&[NEAR]);

    // The execution mask. The first two are an `if_fcmp` of 0.0 with itself.
    UpdateExec "update_exec" 6 [0:7=0x42 8:38=0]                     (&[R0L]);
    PushExec   "push_exec"   6 [0:7=0x42 8:3=0 13:33=0]              (&[R0L, LEVELS]);
    PopExec    "pop_exec"    6 [0:7=0x52 9:2=3 13:35=0]              (&[R0L, LEVELS]);
    IfIcmp     "if_icmp"     6 [0:7=0x52 9:2=0 26:2=0 38:2=0 44:2=0] (&[R0L, MASK_ICC, A6, B6, LEVELS]);
    ElseIcmp   "else_icmp"   6 [0:7=0x52 9:2=1 26:2=0 38:2=0 44:2=0] (&[R0L, MASK_ICC, A6, B6, LEVELS]);
    WhileIcmp  "while_icmp"  6 [0:7=0x52 9:2=2 26:2=0 38:2=0 44:2=0] (&[R0L, MASK_ICC, A6, B6, LEVELS]);
    IfFcmp     "if_fcmp"     6 [0:7=0x42 9:2=0 44:2=0]               (&[R0L, MASK_FCC, FA6, FB6, LEVELS]);
    ElseFcmp   "else_fcmp"   6 [0:7=0x42 9:2=1 44:2=0]               (&[R0L, MASK_FCC, FA6, FB6, LEVELS]);
    WhileFcmp  "while_fcmp"  6 [0:7=0x42 9:2=2 44:2=0]               (&[R0L, MASK_FCC, FA6, FB6, LEVELS]);

    // Selections and ballots.
    Icmpsel        "icmpsel"          8/10 [0:7=0x12]                       (&[SELECT_ICC, D10, A10, B10, IF_TRUE, IF_FALSE]);
    Fcmpsel        "fcmpsel"          8/10 [0:7=0x02]                       (&[SELECT_FCC, D10, FA10, FB10, IF_TRUE, IF_FALSE]);
    IcmpBallot     "icmp_ballot"      8    [0:7=0x32 26:2=0 38:2=0 48:13=1] (&[D6, BALLOT_ICC, A6, B6]);
    IcmpQuadBallot "icmp_quad_ballot" 8    [0:7=0x32 26:2=0 38:2=0 48:13=0] (&[D6, BALLOT_ICC, A6, B6]);
    FcmpBallot     "fcmp_ballot"      8    [0:7=0x22 48:13=1]               (&[D6, BALLOT_FCC, FA6, FB6]);
    FcmpQuadBallot "fcmp_quad_ballot" 8    [0:7=0x22 48:13=0]               (&[D6, BALLOT_FCC, FA6, FB6]);

    // Shuffles and matrices.
    SimdShuffle         "simd_shuffle"           6 [0:7=0x6f 15:1=0 26:2=1 38:2=0 47:1=0] (&[D6, A6, LANE]);
    SimdShuffleXor      "simd_shuffle_xor"       6 [0:7=0x6f 15:1=0 26:2=1 38:2=1 47:1=0] (&[D6, A6, LANE]);
    SimdShuffleUp       "simd_shuffle_up"        6 [0:7=0x6f 15:1=0 26:2=1 38:2=2 47:1=0] (&[D6, A6, LANE]);
    SimdShuffleDown     "simd_shuffle_down"      6 [0:7=0x6f 15:1=0 26:2=1 38:2=3 47:1=0] (&[D6, A6, LANE]);
    SimdShuffleRotateUp "simd_shuffle_rotate_up" 6 [0:7=0x6f 15:1=0 26:2=1 38:2=2 47:1=1] (&[D6, A6, LANE]);
    QuadShuffle         "quad_shuffle"           6 [0:7=0x6f 15:1=0 26:2=0 38:2=0 47:1=0] (&[D6, WIDE_A6, WIDE_B6]);
    QuadShuffleXor      "quad_shuffle_xor"       6 [0:7=0x6f 15:1=0 26:2=0 38:2=1 47:1=0] (&[D6, WIDE_A6, WIDE_B6]);
    QuadShuffleUp       "quad_shuffle_up"        6 [0:7=0x6f 15:1=0 26:2=0 38:2=2 47:1=0] (&[D6, WIDE_A6, WIDE_B6]);
    QuadShuffleDown     "quad_shuffle_down"      6 [0:7=0x6f 15:1=0 26:2=0 38:2=3 47:1=0] (&[D6, WIDE_A6, WIDE_B6]);
    QuadShuffleRotateUp "quad_shuffle_rotate_up" 6 [0:7=0x6f 15:1=0 26:2=0 38:2=2 47:1=1] (&[D6, WIDE_A6, WIDE_B6]);
    SimdMatrixFmadd32   "simd_matrix_fmadd32"    8 [0:7=0x6f 15:1=0 26:2=3 63:1=1]        (&[MATRIX_D, MATRIX_A, MATRIX_B, MATRIX_C]);
    SimdMatrixFmadd16   "simd_matrix_fmadd16"    8 [0:7=0x6f 15:1=0 26:2=2 63:1=1]        (&[MATRIX_D, MATRIX_A, MATRIX_B, MATRIX_C]);
    SimdShufOp          "simd_shuf_op"           6 [0:7=0x6f 15:1=0]                      (&[b!(47:1), b!(38:2), b!(26:2), D6, WIDE_A6, WIDE_B6]);

    // Reductions and prefixes. Bit 28 is set for floats, 29 for the whole SIMD group and 30 for a prefix.
    SimdAnd        "simd_and"          6 [0:7=0x6f 15:1=1 26:16=0x0008 47:1=0] (&[D6, WIDE_A6]);
    SimdOr         "simd_or"           6 [0:7=0x6f 15:1=1 26:16=0x1008 47:1=0] (&[D6, WIDE_A6]);
    SimdXor        "simd_xor"          6 [0:7=0x6f 15:1=1 26:16=0x2008 47:1=0] (&[D6, WIDE_A6]);
    SimdIadd       "simd_iadd"         6 [0:7=0x6f 15:1=1 26:16=0x0008 47:1=1] (&[D6, WIDE_A6]);
    SimdMinS       "simd_min.s"        6 [0:7=0x6f 15:1=1 26:16=0x2008 47:1=1] (&[D6, WIDE_A6]);
    SimdMaxS       "simd_max.s"        6 [0:7=0x6f 15:1=1 26:16=0x3008 47:1=1] (&[D6, WIDE_A6]);
    SimdMinU       "simd_min.u"        6 [0:7=0x6f 15:1=1 26:16=0x6008 47:1=1] (&[D6, WIDE_A6]);
    SimdMaxU       "simd_max.u"        6 [0:7=0x6f 15:1=1 26:16=0x7008 47:1=1] (&[D6, WIDE_A6]);
    SimdFadd       "simd_fadd"         6 [0:7=0x6f 15:1=1 26:16=0x000c 47:1=0] (&[D6, WIDE_A6]);
    SimdFmul       "simd_fmul"         6 [0:7=0x6f 15:1=1 26:16=0x100c 47:1=0] (&[D6, WIDE_A6]);
    SimdMinF       "simd_min.f"        6 [0:7=0x6f 15:1=1 26:16=0x200c 47:1=0] (&[D6, WIDE_A6]);
    SimdMaxF       "simd_max.f"        6 [0:7=0x6f 15:1=1 26:16=0x300c 47:1=0] (&[D6, WIDE_A6]);
    SimdPrefixAnd  "simd_prefix_and"   6 [0:7=0x6f 15:1=1 26:16=0x0018 47:1=0] (&[D6, WIDE_A6]);
    SimdPrefixOr   "simd_prefix_or"    6 [0:7=0x6f 15:1=1 26:16=0x1018 47:1=0] (&[D6, WIDE_A6]);
    SimdPrefixXor  "simd_prefix_xor"   6 [0:7=0x6f 15:1=1 26:16=0x2018 47:1=0] (&[D6, WIDE_A6]);
    SimdPrefixIadd "simd_prefix_iadd"  6 [0:7=0x6f 15:1=1 26:16=0x0018 47:1=1] (&[D6, WIDE_A6]);
    SimdPrefixMinS "simd_prefix_min.s" 6 [0:7=0x6f 15:1=1 26:16=0x2018 47:1=1] (&[D6, WIDE_A6]);
    SimdPrefixMaxS "simd_prefix_max.s" 6 [0:7=0x6f 15:1=1 26:16=0x3018 47:1=1] (&[D6, WIDE_A6]);
    SimdPrefixMinU "simd_prefix_min.u" 6 [0:7=0x6f 15:1=1 26:16=0x6018 47:1=1] (&[D6, WIDE_A6]);
    SimdPrefixMaxU "simd_prefix_max.u" 6 [0:7=0x6f 15:1=1 26:16=0x7018 47:1=1] (&[D6, WIDE_A6]);
    SimdPrefixFadd "simd_prefix_fadd"  6 [0:7=0x6f 15:1=1 26:16=0x001c 47:1=0] (&[D6, WIDE_A6]);
    SimdPrefixFmul "simd_prefix_fmul"  6 [0:7=0x6f 15:1=1 26:16=0x101c 47:1=0] (&[D6, WIDE_A6]);
    QuadAnd        "quad_and"          6 [0:7=0x6f 15:1=1 26:16=0x0000 47:1=0] (&[D6, WIDE_A6]);
    QuadOr         "quad_or"           6 [0:7=0x6f 15:1=1 26:16=0x1000 47:1=0] (&[D6, WIDE_A6]);
    QuadXor        "quad_xor"          6 [0:7=0x6f 15:1=1 26:16=0x2000 47:1=0] (&[D6, WIDE_A6]);
    QuadIadd       "quad_iadd"         6 [0:7=0x6f 15:1=1 26:16=0x0000 47:1=1] (&[D6, WIDE_A6]);
    QuadMinS       "quad_min.s"        6 [0:7=0x6f 15:1=1 26:16=0x2000 47:1=1] (&[D6, WIDE_A6]);
    QuadMaxS       "quad_max.s"        6 [0:7=0x6f 15:1=1 26:16=0x3000 47:1=1] (&[D6, WIDE_A6]);
    QuadMinU       "quad_min.u"        6 [0:7=0x6f 15:1=1 26:16=0x6000 47:1=1] (&[D6, WIDE_A6]);
    QuadMaxU       "quad_max.u"        6 [0:7=0x6f 15:1=1 26:16=0x7000 47:1=1] (&[D6, WIDE_A6]);
    QuadFadd       "quad_fadd"         6 [0:7=0x6f 15:1=1 26:16=0x0004 47:1=0] (&[D6, WIDE_A6]);
    QuadFmul       "quad_fmul"         6 [0:7=0x6f 15:1=1 26:16=0x1004 47:1=0] (&[D6, WIDE_A6]);
    QuadMinF       "quad_min.f"        6 [0:7=0x6f 15:1=1 26:16=0x2004 47:1=0] (&[D6, WIDE_A6]);
    QuadMaxF       "quad_max.f"        6 [0:7=0x6f 15:1=1 26:16=0x3004 47:1=0] (&[D6, WIDE_A6]);
    QuadPrefixIadd "quad_prefix_iadd"  6 [0:7=0x6f 15:1=1 26:16=0x0010 47:1=1] (&[D6, WIDE_A6]);
    QuadPrefixFadd "quad_prefix_fadd"  6 [0:7=0x6f 15:1=1 26:16=0x0014 47:1=0] (&[D6, WIDE_A6]);
    QuadPrefixFmul "quad_prefix_fmul"  6 [0:7=0x6f 15:1=1 26:16=0x1014 47:1=0] (&[D6, WIDE_A6]);
    SimdOp         "simd_op"           6 [0:7=0x6f 15:1=1]                     (&[b!(47:1), b!(26:16), D6, WIDE_A6]);

    // Device memory and uniforms.
    Wait             "wait"              2   [0:8=0x38]                                   (&[n!(8:1)]);
    UniformStore     "uniform_store"     6/8 [0:7=0x45 9:1=0 16:4=0 27:3=7 36:4=0 50:2=0] (&[n!(25:2), slot!(FORMAT 7:2), MASK, n!(44:3), VALUES, OFFSET, SCALE]) memory;
    DeviceLoad       "device_load"       6/8 [0:7=0x05 26:1=1 28:2=0 44:3=4 50:2=0]       (&[GROUP, DEVICE_FORMAT, MASK, VALUES, BASE, OFFSET, SIGN, SCALE]) memory;
    DeviceStore      "device_store"      6/8 [0:7=0x45 26:1=1 28:2=0 45:2=2 50:2=0]       (&[GROUP, DEVICE_FORMAT, MASK, VALUES, BASE, OFFSET, SIGN, SCALE, STORE_COHERENCE]) memory;
    OtherDeviceLoad  "device_load.TODO"  6/8 [0:7=0x05]                                   (&[GROUP, DEVICE_FORMAT, MASK, VALUES, BASE, OFFSET, SIGN, SCALE, n!(26:1), n!(28:2), n!(44:3), n!(50:2)]) memory;
    OtherDeviceStore "device_store.TODO" 6/8 [0:7=0x45]                                   (&[GROUP, DEVICE_FORMAT, MASK, VALUES, BASE, OFFSET, SIGN, SCALE, n!(44:1), n!(26:1), n!(28:2), n!(45:2), n!(50:2)]) memory;
    Atomic           "atomic"            8   [0:6=0x15]                                   (&[DEVICE_OP, GROUP, DEVICE_OLD, BASE, OFFSET, SIGN, DEVICE_NEW, n!(26:1), n!(28:2), n!(31:1), n!(42:3), n!(45:2)]);
    MemoryBarrier    "memory_barrier"    2   [0:8=0xf5]                                   (&[n!(10:2), n!(8:2), n!(12:4)]);
    AsyncLoad        "async_load"        8   [0:7=0x25]                                   (&[COPY_KIND, COPY_LOCAL, COPY_DEVICE]);
    AsyncStore       "async_store"       8   [0:7=0x65]                                   (&[COPY_KIND, COPY_LOCAL, COPY_DEVICE]);

    // The stack. applegpu prints its adjustment as a store with no mask and no registers.
    StackAdjust "stack_store" 6/8 [0:8=0xb5 16:1=1 52:4=0] (&[STACK_FORMAT, n!(26:1), n!(36:3), n!(44:3), OFFSET, GROUP]) memory;
    StackStore  "stack_store" 6/8 [0:8=0xb5]               (&[STACK_FORMAT, n!(26:1), n!(36:3), MASK, n!(44:3), VALUES, OFFSET, GROUP]) memory;
    StackLoad   "stack_load"  6/8 [0:8=0x35]               (&[VALUES, STACK_FORMAT, n!(26:1), n!(36:3), MASK, n!(44:3), OFFSET, GROUP]) memory;

    // Threadgroup memory.
    ThreadgroupLoad    "threadgroup_load"    6/8  [0:4=9 5:2=3] (&[LOCAL_FORMAT, LOCAL_MASK, LOCAL_VALUES, LOCAL_BASE, LOCAL_OFFSET]) scaled;
    ThreadgroupStore   "threadgroup_store"   6/8  [0:4=9 5:2=1] (&[LOCAL_FORMAT, LOCAL_MASK, LOCAL_VALUES, LOCAL_BASE, LOCAL_OFFSET]) scaled;
    ThreadgroupAtomic  "threadgroup_atomic"  6/10 [0:6=0x19]    (&[LOCAL_OP, LOCAL_OLD, LOCAL_BASE, LOCAL_OFFSET, LOCAL_NEW, n!(6:2), n!(35:3), n!(40:8), n!(72:8)]);
    ThreadgroupBarrier "threadgroup_barrier" 2    [0:8=0x68]    (&[]);

    // Vertices, fragments and tiles.
    NoVar      "no_var"       4    [0:10=0x51 22:1=0] (&[n!(31:1), VERTEX_VALUE, SELECTOR]);
    StVar      "st_var"       4    [0:10=0x11 22:1=0] (&[n!(31:1), VERTEX_VALUE, SELECTOR]);
    StVarFinal "st_var_final" 4    [0:10=0x91 22:1=0] (&[n!(31:1), VERTEX_VALUE, SELECTOR]);
    Iter       "iter"         4/8  [0:8=0x21]         (ITERATION);
    Iterproj   "iterproj"     4/8  [0:8=0x61]         (PROJECTED_ITERATION);
    Ldcf       "TODO.ldcf"    4/8  [0:8=0xa1]         (&[slot!(COEFFICIENTS 9:6, 56:2, 8:1, 30:2), COEFFICIENT_I]);
    LdTile     "ld_tile"      8/10 [0:7=0x49]         (TILE);
    StTile     "st_tile"      8/10 [0:7=0x09]         (TILE);
    WaitPix    "wait_pix"     4    [0:8=0x48]         (&[n!(8:10), n!(22:2)]);
    SignalPix  "signal_pix"   4    [0:8=0x58]         (&[n!(8:10), n!(22:2)]);
    SampleMask "sample_mask"  4    [0:8=0xc1 15:1=0]  (&[SAMPLES, SELECTOR]);
    ZsEmit     "zs_emit"      4    [0:8=0x41 15:1=0]  (&[SAMPLES, slot!(DEPTH_AND_STENCIL 16:6, 26:2, 30:1, 29:1), n!(22:2)]);

    // Textures and images.
    TextureSample     "texture_sample"      8/12 [0:8=0x31]                (SAMPLING);
    TextureLoad       "texture_load"        8/12 [0:8=0x71]                (SAMPLING);
    ImageWrite        "image_write"         6/8  [0:8=0xf1]                (IMAGE_WRITE);
    ImageWriteBlock   "image_write_block"   6/10 [0:8=0xb1 48:5=0 68:10=0] (BLOCK_WRITE);
    TexStateStore     "tex_state_store"     8    [0:8=0xed 20:1=1]         (&[slot!(TEXTURE_STATE 8:7), HEAP_BASE, HEAP_OFFSET]);
    SamplerStateStore "sampler_state_store" 8    [0:8=0xad 20:1=1]         (&[slot!(SAMPLER_STATE 8:5), HEAP_BASE, HEAP_OFFSET]);

    // The driver's helper program, which maps stacks.
    Doorbell              "doorbell"                 2 [0:8=0x28]                                           (&[n!(8:8)]);
    JmpIfSkippingDoorbell "jmp_if_skipping_doorbell" 4 [0:16=0x20 24:8=0]                                   (&[NEAR]);
    Unmap                 "unmap"                    8 [0:8=0x75 10:1=0 24:2=1 27:3=0 31:1=0 47:1=1 16:4=0] (MAPPING.split_at(1).1);
    Map                   "map"                      8 [0:8=0x75 10:1=0 24:2=1 27:3=0 31:1=0 47:1=1 16:4=1] (MAPPING.split_at(1).1);
    OtherMap              "TODO.map"                 8 [0:8=0x75 10:1=0 24:2=1 27:3=0 31:1=0 47:1=1]        (MAPPING);

    // Seen in Apple's code, with no known meaning.
    Unknown75      "TODO.unk75_alt"       8 [0:8=0x75 10:1=0 47:1=1]        (&[n!(16:4), n!(24:2), n!(27:3), n!(31:1), MAPPED, WORDS, b!(8:2)]);
    AfterSampling1 "TODO.after_sampling1" 2 [0:16=0x101c]                   (&[]);
    AfterSampling2 "TODO.after_sampling2" 2 [0:16=0x62cc]                   (&[]);
    Unknown30c0    "TODO.unk30C0"         6 [0:16=0xc030]                   (&[n!(16:32)]);
    Unknown40c0    "TODO.unk40C0"         6 [0:48=0xc040]                   (&[]);
    UnknownC0      "TODO.unkC0000000"     4 [0:32=0xc0]                     (&[]);
    UnknownE8      "TODO.unkE800"         2 [0:16=0xe8]                     (&[]);
    Unknown0c      "TODO.unk0C00"         2 [0:16=0x0c]                     (&[]);
    OtherGetSr     "TODO.sr_thing"        4 [0:7=0x72 15:1=1]               (&[D4, SR]);
    OtherPopExec   "TODO.pop_exec2"       6 [0:7=0x52 9:2=3 13:10=0 23:1=1] (&[R0L, LEVELS]);

    // Spellings that applegpu assembles, but never prints: earlier rows take their bytes.
    SpelledStackAdjust "TODO.stack_adjust" 6/8 [0:8=0xb5 16:4=1 24:2=1] (&[n!(8:2), n!(26:1), n!(36:3), n!(44:3), n!(50:6), WORDS]) memory;
    SpelledStackGetPtr "stack_get_ptr"     6/8 [0:8=0x35 16:4=1 48:2=2] (&[n!(8:2), n!(26:1), n!(36:3), n!(50:6), n!(44:3), slot!(ONE_WORD 10:6, 40:2)]) memory;
}

#[rustfmt::skip]
const ITERATION: &[Slot] = &[
    VARYINGS, COEFFICIENT_I, SAMPLE_ID, slot!(FORWARDING 22:1), slot!(ELISION 46:1), slot!(INTERPOLATION 48:2),
    b!(52:1), n!(40:6), n!(47:1), n!(50:2), n!(53:3), n!(62:2),
];

#[rustfmt::skip]
const PROJECTED_ITERATION: &[Slot] = &[
    VARYINGS, COEFFICIENT_I, slot!(COEFFICIENT 24:6, 60:2), SAMPLE_ID, slot!(FORWARDING 22:1), slot!(ELISION 46:1),
    slot!(INTERPOLATION 48:2), b!(52:1), n!(40:6), n!(47:1), n!(50:2), n!(53:3), n!(62:2),
];

#[rustfmt::skip]
const TILE: &[Slot] = &[
    LOCAL_VALUES, LOCAL_FORMAT, n!(35:1), LOCAL_MASK, n!(28:7, 40:2), slot!(BYTE_OR_HALF 42:6, 56:2, 22:1), n!(16:6, 58:2),
];

#[rustfmt::skip]
const SAMPLING: &[Slot] = &[
    n!(23:1), slot!(QUERY 30:2), b!(43:4), b!(63:1), slot!(GATHER 86:5), slot!(CHANNELS 48:4), b!(69:2),
    slot!(DATA 9:6, 72:2, 8:1, 48:4), slot!(HEAP 64:5, 39:1), slot!(TEXTURE 32:6, 78:2, 38:2),
    slot!(SAMPLER 56:6, 92:2, 62:1), slot!(TEXTURE_TYPE 40:3, 71:1), slot!(COORDINATES 16:6, 74:2, 22:1, 47:1, 40:3, 71:1),
    slot!(DETAIL_MODE 52:4), slot!(DETAIL 24:6, 76:2, 52:4, 40:3, 71:1), slot!(DEPTH_AND_OFFSET 80:6, 94:2, 91:1, 23:1),
];

#[rustfmt::skip]
const IMAGE_WRITE: &[Slot] = &[
    slot!(TEXEL 9:6, 56:2, 8:1), IMAGE_PLACE, IMAGE_LEVEL, slot!(HEAP 48:5, 39:1), IMAGE, IMAGE_TYPE, IMAGE_ROUND,
    n!(23:1), n!(30:1), n!(43:4), n!(54:1),
];

#[rustfmt::skip]
const BLOCK_WRITE: &[Slot] = &[
    slot!(ONE_HALF 9:6, 56:2), IMAGE_PLACE, IMAGE_LEVEL, IMAGE, IMAGE_TYPE, IMAGE_ROUND, slot!(FORMAT 8:1, 64:3),
    n!(23:1), n!(43:4), n!(67:1),
];

#[rustfmt::skip]
const MAPPING: &[Slot] = &[
    slot!(MAP_OPERATION 16:4), slot!(MAP_TARGET 36:1), MAPPED, WORDS, b!(8:2), b!(30:1), b!(37:3), b!(42:5), b!(48:8),
];
