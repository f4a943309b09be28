//! The instructions of AVX2, FMA, F16C and BMI that native code uses. The names are Intel's, without the first `v`.

/// An instruction in the VEX form.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Opcode {
    pub prefix: u8,
    pub map: u8,
    pub byte: u8,
    pub is_wide: bool,
    /// Whether it works on 256 bits.
    pub is_long: bool,
    pub has_immediate: bool,
    pub form: Form,
}

/// Where the result and the arguments go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Unary,
    Binary,
    Commutative,
    /// By the immediate. The digit takes the place of a register.
    Shift(u8),
    /// The result is the operand that may be in memory.
    Extract,
    /// The third argument is named by the immediate.
    Blend,
    /// `a * b + c`, over `c`.
    Fused,
}

impl Opcode {
    /// The same on 128 bits.
    pub(super) const fn short(self) -> Self {
        Self { is_long: false, ..self }
    }

    /// The same on elements of 64 bits, for those that say so in one bit.
    pub(super) const fn wide(self) -> Self {
        Self { is_wide: true, ..self }
    }

    /// The same on doubles, for the plain operations on floats.
    pub(super) const fn double(self) -> Self {
        Self { prefix: P66, ..self }
    }
}

const NONE: u8 = 0;
const P66: u8 = 1;
const PF3: u8 = 2;
const M0F: u8 = 1;
const M38: u8 = 2;
const M3A: u8 = 3;

macro_rules! opcodes {
    ($($name:ident = $prefix:ident $map:ident $byte:literal $form:expr $(, $immediate:ident)?;)*) => {$(
        pub(super) const $name: Opcode = Opcode {
            prefix: $prefix,
            map: $map,
            byte: $byte,
            is_wide: false,
            is_long: true,
            has_immediate: !stringify!($($immediate)?).is_empty(),
            form: $form,
        };
    )*};
}

use Form::{Binary, Blend, Commutative, Extract, Fused, Shift, Unary};

opcodes! {
    MOVUPS       = NONE M0F 0x10 Unary;
    MOVUPS_OUT   = NONE M0F 0x11 Extract;
    MOVD         = P66  M0F 0x6e Unary;
    MOVD_OUT     = P66  M0F 0x7e Extract;
    MOVQ         = PF3  M0F 0x7e Unary;
    MOVQ_OUT     = P66  M0F 0xd6 Extract;
    MOVHPS       = NONE M0F 0x16 Binary;
    MOVMSKPS     = NONE M0F 0x50 Unary;
    PINSRB       = P66  M3A 0x20 Binary, ib;
    PINSRW       = P66  M0F 0xc4 Binary, ib;
    PINSRD       = P66  M3A 0x22 Binary, ib;
    PEXTRB       = P66  M3A 0x14 Extract, ib;
    PEXTRW       = P66  M3A 0x15 Extract, ib;
    INSERTF128   = P66  M3A 0x18 Binary, ib;
    EXTRACTF128  = P66  M3A 0x19 Extract, ib;
    PBROADCASTB  = P66  M38 0x78 Unary;
    PBROADCASTW  = P66  M38 0x79 Unary;
    PBROADCASTD  = P66  M38 0x58 Unary;
    PBROADCASTQ  = P66  M38 0x59 Unary;

    PERM2F128    = P66  M3A 0x06 Binary, ib;
    PERMQ        = P66  M3A 0x00 Unary, ib;
    SHUFPS       = NONE M0F 0xc6 Binary, ib;
    PSHUFB       = P66  M38 0x00 Binary;
    UNPCKLPS     = NONE M0F 0x14 Binary;
    UNPCKHPS     = NONE M0F 0x15 Binary;
    PACKUSWB     = P66  M0F 0x67 Binary;
    PACKUSDW     = P66  M38 0x2b Binary;
    PBLENDD      = P66  M3A 0x02 Binary, ib;
    BLENDVPS     = P66  M3A 0x4a Blend, ib;
    PMOVZXBD     = P66  M38 0x31 Unary;
    PMOVZXWD     = P66  M38 0x33 Unary;
    PMOVZXDQ     = P66  M38 0x35 Unary;
    PMOVSXDQ     = P66  M38 0x25 Unary;

    PAND         = P66  M0F 0xdb Commutative;
    PANDN        = P66  M0F 0xdf Binary;
    POR          = P66  M0F 0xeb Commutative;
    PXOR         = P66  M0F 0xef Commutative;
    PTEST        = P66  M38 0x17 Unary;
    PADDD        = P66  M0F 0xfe Commutative;
    PADDQ        = P66  M0F 0xd4 Commutative;
    PSUBD        = P66  M0F 0xfa Binary;
    PSUBQ        = P66  M0F 0xfb Binary;
    PMULLD       = P66  M38 0x40 Commutative;
    PMULUDQ      = P66  M0F 0xf4 Commutative;
    PMULDQ       = P66  M38 0x28 Commutative;
    PMADDUBSW    = P66  M38 0x04 Binary;
    PMADDWD      = P66  M0F 0xf5 Commutative;
    PMINSD       = P66  M38 0x39 Commutative;
    PMINUD       = P66  M38 0x3b Commutative;
    PMAXSD       = P66  M38 0x3d Commutative;
    PMAXUD       = P66  M38 0x3f Commutative;
    PCMPEQD      = P66  M0F 0x76 Commutative;
    PCMPEQQ      = P66  M38 0x29 Commutative;
    PCMPGTD      = P66  M0F 0x66 Binary;
    PCMPGTQ      = P66  M38 0x37 Binary;
    PSLLD        = P66  M0F 0x72 Shift(6), ib;
    PSRLD        = P66  M0F 0x72 Shift(2), ib;
    PSRAD        = P66  M0F 0x72 Shift(4), ib;
    PSLLQ        = P66  M0F 0x73 Shift(6), ib;
    PSRLQ        = P66  M0F 0x73 Shift(2), ib;
    PSLLV        = P66  M38 0x47 Binary;
    PSRLV        = P66  M38 0x45 Binary;
    PSRAVD       = P66  M38 0x46 Binary;

    ADDPS        = NONE M0F 0x58 Commutative;
    SUBPS        = NONE M0F 0x5c Binary;
    MULPS        = NONE M0F 0x59 Commutative;
    DIVPS        = NONE M0F 0x5e Binary;
    MINPS        = NONE M0F 0x5d Binary;
    MAXPS        = NONE M0F 0x5f Binary;
    SQRTPS       = NONE M0F 0x51 Unary;
    CMPPS        = NONE M0F 0xc2 Binary, ib;
    ROUNDPS      = P66  M3A 0x08 Unary, ib;
    ROUNDPD      = P66  M3A 0x09 Unary, ib;
    FMADD231     = P66  M38 0xb8 Fused;
    CVTDQ2PS     = NONE M0F 0x5b Unary;
    CVTTPS2DQ    = PF3  M0F 0x5b Unary;
    CVTDQ2PD     = PF3  M0F 0xe6 Unary;
    CVTPS2PD     = NONE M0F 0x5a Unary;
    CVTPD2PS     = P66  M0F 0x5a Unary;
    CVTPH2PS     = P66  M38 0x13 Unary;
    CVTPS2PH     = P66  M3A 0x1d Extract, ib;

    BLSR         = NONE M38 0xf3 Shift(1);
}

/// The opcode byte of the fused form that overwrites its first factor.
pub(super) const FMADD213: u8 = 0xa8;

/// The immediates of [`CMPPS`]. Only `NOT_EQUAL` and `UNORDERED` hold for a NaN.
pub(super) const EQUAL: u8 = 0;
pub(super) const LESS: u8 = 1;
pub(super) const LESS_OR_EQUAL: u8 = 2;
pub(super) const UNORDERED: u8 = 3;
pub(super) const NOT_EQUAL: u8 = 4;
pub(super) const DIFFERENT: u8 = 12;

/// An instruction on general registers.
#[derive(Clone, Copy)]
pub(super) struct Scalar {
    pub prefix: Option<u8>,
    pub bytes: &'static [u8],
    pub is_wide: bool,
}

impl Scalar {
    const fn new(bytes: &'static [u8]) -> Self {
        Self { prefix: None, bytes, is_wide: false }
    }

    /// The same on 64 bits.
    pub(super) const fn wide(self) -> Self {
        Self { is_wide: true, ..self }
    }
}

pub(super) const MOV: Scalar = Scalar::new(&[0x8b]);
pub(super) const MOV_OUT: Scalar = Scalar::new(&[0x89]);
pub(super) const MOV_BYTE_OUT: Scalar = Scalar::new(&[0x88]);
pub(super) const MOVZX_BYTE: Scalar = Scalar::new(&[0x0f, 0xb6]);
pub(super) const ADD: Scalar = Scalar::new(&[0x03]);
pub(super) const SUB: Scalar = Scalar::new(&[0x2b]);
pub(super) const XOR: Scalar = Scalar::new(&[0x33]);
pub(super) const CMP: Scalar = Scalar::new(&[0x3b]);
pub(super) const TEST: Scalar = Scalar::new(&[0x85]);
pub(super) const CMOVC: Scalar = Scalar::new(&[0x0f, 0x42]);
pub(super) const TZCNT: Scalar = Scalar { prefix: Some(0xf3), ..Scalar::new(&[0x0f, 0xbc]) };
pub(super) const LZCNT: Scalar = Scalar { prefix: Some(0xf3), ..Scalar::new(&[0x0f, 0xbd]) };

/// These have a digit in place of a register, and an immediate of one byte.
pub(super) const SHL: (Scalar, u8) = (Scalar::new(&[0xc1]), 4);
pub(super) const SHR: (Scalar, u8) = (Scalar::new(&[0xc1]), 5);
pub(super) const XOR_SMALL: (Scalar, u8) = (Scalar::new(&[0x83]), 6);
pub(super) const CMP_BYTE: (Scalar, u8) = (Scalar::new(&[0x80]), 7);

/// This one has no immediate.
pub(super) const PREFETCHT0: (Scalar, u8) = (Scalar::new(&[0x0f, 0x18]), 1);

/// `imul eax, eax`, with an immediate of four bytes.
pub(super) const IMUL_EAX: (Scalar, u8) = (Scalar::new(&[0x69]), 0);

pub(super) const VZEROUPPER_AND_RET: [u8; 4] = [0xc5, 0xf8, 0x77, 0xc3];
