//! The kinds of operand. Each comment gives the layout of the value, from its lowest bit.

use super::kind::{Case, Count, Kind, Run, Shape};
use super::operand::{File, Modifiers, Operand, StateFile, Width};

const fn kind(wanted: &'static str, cases: &'static [Case]) -> Kind {
    Kind { wanted, cases, flags: &[], implied: 0, is_binary: false }
}

const fn when(mask: u32, bits: u32, shape: Shape) -> Case {
    Case { mask, bits, shape, unprinted: 0 }
}

const fn always(shape: Shape) -> Case {
    when(0, 0, shape)
}

const HALF: Run =
    Run { file: File::General, width: Width::Half, bits: 8, shift: 0, count: Count::Fixed(1), is_hinted: false };
const WORD: Run = Run { width: Width::Word, ..HALF };
const PAIR: Run = WORD.times(2);

impl Run {
    const fn times(self, count: u8) -> Self {
        Self { count: Count::Fixed(count), ..self }
    }

    const fn counted(self, count: fn(u32) -> Option<u8>) -> Shape {
        Shape::Registers(Self { count: Count::From(count), ..self })
    }

    const fn numbered(self, bits: u8, shift: u8) -> Self {
        Self { bits, shift, ..self }
    }

    const fn general(self) -> Shape {
        Shape::Registers(self)
    }

    const fn hinted(self) -> Shape {
        Shape::Registers(Self { is_hinted: true, ..self })
    }

    const fn uniform(self) -> Shape {
        Shape::Registers(Self { file: File::Uniform, ..self })
    }

    /// With a ninth bit, which reaches the upper half of the uniforms.
    const fn any_uniform(self) -> Shape {
        self.numbered(9, 0).uniform()
    }
}

const BYTE: Shape = Shape::Unsigned(8);
const ZERO: Shape = Shape::Fixed(Operand::Integer(0));
const ABSENT: Shape = Shape::Fixed(Operand::Absent);
const OMITTED: Shape = Shape::Fixed(Operand::Omitted);

// Plain numbers.

pub(super) const NUMBER: Kind = kind("", &[always(Shape::Unsigned(32))]);
pub(super) const BINARY: Kind = Kind { is_binary: true, ..NUMBER };
pub(super) const SIGNED_16: Kind = kind("a number from -32768 to 32767", &[always(Shape::Signed(16))]);
pub(super) const SHIFT: Kind = kind("a small shift, such as `lsl 2`", &[always(Shape::Shift)]);
pub(super) const BIT_MASK: Kind = kind("a mask of low bits, such as `mask 0xFF`", &[always(Shape::BitMask)]);
pub(super) const NEAR_TARGET: Kind = kind("a target within 128 bytes", &[always(Shape::Offset(8))]);
pub(super) const FAR_TARGET: Kind = kind("a target within 2 GiB", &[always(Shape::Offset(32))]);
pub(super) const SPECIAL: Kind = kind("a special register, such as `sr80`", &[always(Shape::Special)]);

// Destinations: register 8, cache 1, 32-bit 1.

const CACHED: &[(u32, Modifiers)] = &[(0x100, Modifiers::CACHE)];

const fn destination(wanted: &'static str, cases: &'static [Case]) -> Kind {
    Kind { flags: CACHED, ..kind(wanted, cases) }
}

pub(super) const DESTINATION: Kind =
    destination("a 16- or 32-bit register", &[when(0x200, 0, HALF.general()), when(0x200, 0x200, WORD.general())]);
pub(super) const DESTINATION_16: Kind = destination("a 16-bit register", &[always(HALF.general())]);
pub(super) const DESTINATION_64: Kind = destination(
    "a 16- or 32-bit register, or a pair",
    &[when(0x200, 0, HALF.general()), when(0x201, 0x200, WORD.general()), when(0x201, 0x201, PAIR.general())],
);
pub(super) const DESTINATION_PAIR: Kind =
    destination("two registers", &[when(0x200, 0, HALF.times(2).general()), when(0x200, 0x200, PAIR.general())]);
/// The nesting counter: cache 1.
pub(super) const COUNTER: Kind =
    Kind { flags: &[(1, Modifiers::CACHE)], ..kind("`r0l`", &[always(HALF.numbered(0, 0).general())]) };

// Sources: number 8, type 4, then `.sx`, or `.abs` and `.neg`.

/// The cases of a source, from what its immediates and its three sizes of register are.
const fn source(immediate: Shape, [small, middle, large]: [Run; 3]) -> [Case; 6] {
    [
        when(0xf00, 0x000, immediate),
        when(0xc00, 0x000, small.hinted()),
        when(0xc00, 0x800, middle.hinted()),
        when(0xe00, 0x400, HALF.any_uniform()),
        when(0xe00, 0x600, WORD.any_uniform()),
        when(0xc00, 0xc00, large.hinted()),
    ]
}

const SIGN_EXTENDED: &[(u32, Modifiers)] = &[(0x1000, Modifiers::SIGN_EXTEND)];
const SIGNED_FLOAT: &[(u32, Modifiers)] = &[(0x1000, Modifiers::ABSOLUTE), (0x2000, Modifiers::NEGATE)];

pub(super) const SOURCE: Kind =
    kind("a register, a uniform or a number from 0 to 255", &source(BYTE, [HALF, WORD, WORD]));
pub(super) const SOURCE_16: Kind =
    kind("a 16-bit register, a uniform or a number from 0 to 255", &source(BYTE, [HALF; 3]));
pub(super) const SOURCE_64: Kind =
    kind("a register, a pair, a uniform or a number from 0 to 255", &source(BYTE, [HALF, WORD, PAIR]));
pub(super) const FACTOR: Kind = Kind { flags: SIGN_EXTENDED, ..SOURCE };
pub(super) const ADDEND: Kind = Kind { flags: SIGN_EXTENDED, ..SOURCE_64 };
pub(super) const FLOAT: Kind = Kind {
    flags: SIGNED_FLOAT,
    ..kind(
        "a register, a uniform or an 8-bit float, such as `0.5` or `-31.0`",
        &source(Shape::Float, [HALF, WORD, WORD]),
    )
};
pub(super) const FLOAT_PAIR: Kind = Kind {
    flags: SIGNED_FLOAT,
    ..kind("two registers, a uniform or an 8-bit float", &source(Shape::Float, [HALF.times(2), PAIR, PAIR]))
};
/// Its type has only three bits.
pub(super) const FLOAT_16: Kind = Kind {
    flags: &[(0x800, Modifiers::ABSOLUTE), (0x1000, Modifiers::NEGATE)],
    ..kind(
        "a 16-bit register, a uniform or an 8-bit float, such as `0.5` or `-31.0`",
        &[
            when(0x700, 0x000, Shape::Float),
            when(0x400, 0x000, HALF.hinted()),
            when(0x600, 0x400, HALF.any_uniform()),
            when(0x600, 0x600, WORD.any_uniform()),
        ],
    )
};
/// What a selection picks: number 8, type 3, and whether the destination has 32 bits.
pub(super) const CHOICE: Kind = Kind {
    implied: 0x800,
    ..kind(
        "a register or uniform as wide as the destination, or a number from 0 to 255",
        &[
            when(0x700, 0x400, BYTE),
            when(0xc00, 0x000, HALF.hinted()),
            when(0xc00, 0x800, WORD.hinted()),
            // applegpu prints `u130` as `u2` here. The test `a_high_uniform_in_a_selection` pins it.
            Case { unprinted: 0x100, ..when(0xe00, 0x600, HALF.any_uniform()) },
            Case { unprinted: 0x100, ..when(0xe00, 0xe00, WORD.any_uniform()) },
        ],
    )
};

// Registers with nothing but a number.

pub(super) const ONE_HALF: Kind = kind("a 16-bit register", &[always(HALF.general())]);
pub(super) const ONE_WORD: Kind = kind("a 32-bit register", &[always(WORD.general())]);
pub(super) const WORD_BY_INDEX: Kind = kind("a 32-bit register", &[always(WORD.numbered(7, 1).general())]);
pub(super) const UNIFORM_PAIR: Kind = kind("a pair of uniforms below `u64`", &[always(PAIR.numbered(6, 1).uniform())]);
pub(super) const HALF_OR_BYTE: Kind =
    kind("a 16-bit register or a number from 0 to 255", &[when(0x100, 0, HALF.general()), when(0x100, 0x100, BYTE)]);
pub(super) const BYTE_OR_HALF: Kind =
    kind(HALF_OR_BYTE.wanted, &[when(0x100, 0, BYTE), when(0x100, 0x100, HALF.general())]);

// Memory.

/// The cases of: register 8, 32-bit 1, and then whatever tells their number.
const fn run(count: fn(u32) -> Option<u8>) -> [Case; 2] {
    [when(0x100, 0, HALF.counted(count)), when(0x100, 0x100, WORD.counted(count))]
}

/// A run, and the mask of components 4.
pub(super) const DATA: Kind = Kind {
    implied: 0x1e00,
    ..kind(
        "one register for each component of the mask, such as `r2_r3` for `xy`",
        &run(|value| Some((value >> 9).count_ones() as u8)),
    )
};
/// Register 8, uniform 1.
pub(super) const ADDRESS: Kind = kind(
    "a pair of registers, or of uniforms below `u128`",
    &[when(0x100, 0, PAIR.general()), when(0x100, 0x100, PAIR.uniform())],
);
/// Number 16, immediate 1.
pub(super) const INDEX: Kind = kind(
    "a 32-bit register or a number from -32768 to 32767",
    &[when(0x1_ff00, 0, WORD.general()), when(0x1_0000, 0x1_0000, Shape::Signed(16))],
);
pub(super) const THREADGROUP_INDEX: Kind = kind(
    "a 16-bit register or a number from -32768 to 32767",
    &[when(0x1_ff00, 0, HALF.general()), when(0x1_0000, 0x1_0000, Shape::Signed(16))],
);
/// Register 8, zero or upper uniform 1, uniform 1.
pub(super) const THREADGROUP_BASE: Kind = kind(
    "a 16-bit register or uniform, or `0`",
    &[when(0x300, 0, HALF.general()), when(0x300, 0x100, ZERO), when(0x200, 0x200, HALF.any_uniform())],
);
/// Register 8, present 1.
pub(super) const OLD_VALUE: Kind =
    kind("a 32-bit register or `None`", &[when(0x100, 0, ABSENT), when(0x100, 0x100, WORD.general())]);
/// Register 8, 32-bit 1, present 1.
pub(super) const THREADGROUP_OLD_VALUE: Kind = kind(
    "a register or `None`",
    &[when(0x200, 0, ABSENT), when(0x300, 0x200, HALF.general()), when(0x300, 0x300, WORD.general())],
);
/// Register 8, operation 4.
pub(super) const ATOMIC_VALUE: Kind = Kind {
    implied: 0xf00,
    ..kind("a 32-bit register, or a pair for `cmpxchg`", &[when(0xf00, 0x300, PAIR.general()), always(WORD.general())])
};
/// Register 6, uniform 1.
pub(super) const COPY_ADDRESS: Kind = kind(
    "a pair of registers or uniforms below number 32",
    &[when(0x40, 0, PAIR.numbered(6, 0).general()), when(0x40, 0x40, PAIR.numbered(6, 0).uniform())],
);
/// Register 8, uniform 1, two-dimensional 1.
pub(super) const COPY_EXTENT: Kind = Kind {
    implied: 0x200,
    ..kind(
        "three registers or uniforms for `copy_1d`, and five for `copy_2d`",
        &[
            when(0x300, 0x000, WORD.numbered(8, 1).times(3).general()),
            when(0x300, 0x100, WORD.numbered(8, 1).times(3).uniform()),
            when(0x300, 0x200, WORD.numbered(8, 1).times(5).general()),
            when(0x300, 0x300, WORD.numbered(8, 1).times(5).uniform()),
        ],
    )
};

// Varyings, depth and stencil.

/// From a run and two bits of count, where 0 means 4.
const fn components(value: u32) -> u8 {
    [4, 1, 2, 3][value as usize >> 9 & 3]
}

pub(super) const VARYING: Kind =
    Kind { implied: 0x600, ..kind("one to four registers", &run(|value| Some(components(value)))) };
pub(super) const COEFFICIENTS: Kind =
    Kind { implied: 0x600, ..kind("3, 6, 9 or 12 registers", &run(|value| Some(3 * components(value)))) };
pub(super) const COEFFICIENT: Kind =
    kind("a coefficient register, such as `cf1`", &[always(Shape::State(StateFile::Coefficient))]);
pub(super) const COEFFICIENT_OR_HALF: Kind = kind(
    "a coefficient register, such as `cf1`, or a 16-bit register",
    &[when(0x100, 0, Shape::State(StateFile::Coefficient)), when(0x100, 0x100, HALF.general())],
);
/// Number 8, interpolation 2.
pub(super) const SAMPLE: Kind = Kind {
    implied: 0x300,
    ..kind(
        "a 16-bit register or a number, and only with `sample`",
        &[when(0x100, 0, OMITTED), when(0x300, 0x100, BYTE), when(0x300, 0x300, HALF.general())],
    )
};
/// Register 8, stencil 1, depth 1. A depth takes two halves.
pub(super) const DEPTH_AND_STENCIL: Kind = Kind {
    implied: 0x300,
    ..kind("one to three 16-bit registers", &[always(HALF.counted(|value| Some((value >> 8) as u8)))])
};

// Textures.

/// For each type of texture, its coordinates and the 16-bit indices of layer and sample that follow them.
fn dimensions(texture_type: u32) -> Option<(u8, u8)> {
    [(1, 0), (1, 1), (2, 0), (2, 1), (2, 1), (3, 0), (3, 0), (3, 1), (2, 2)].get(texture_type as usize).copied()
}

pub(super) const TEXEL: Kind = kind("four registers", &run(|_| Some(4)));
pub(super) const TEXTURE_STATE: Kind =
    kind("a texture state, such as `ts0`", &[always(Shape::State(StateFile::Texture))]);
pub(super) const SAMPLER_STATE: Kind =
    kind("a sampler state, such as `ss0`", &[always(Shape::State(StateFile::Sampler))]);
/// Uniform 5, and whether the texture is in the heap 1.
pub(super) const HEAP: Kind = kind(
    "`None`, or a pair of uniforms that starts at an even one below `u64`",
    &[when(0x20, 0, ABSENT), when(0x20, 0x20, PAIR.numbered(5, 2).uniform())],
);
/// Number 8, type 2.
pub(super) const TEXTURE: Kind = kind(
    "a texture state, such as `ts0`, or a register",
    &[
        when(0x300, 0x000, Shape::State(StateFile::Texture)),
        when(0x300, 0x100, HALF.general()),
        when(0x3ff, 0x200, ZERO),
        when(0x300, 0x200, HALF.general()),
        when(0x300, 0x300, WORD.general()),
    ],
);
pub(super) const SAMPLER: Kind = kind(
    "a sampler state, such as `ss0`, or a 16-bit register",
    &[when(0x100, 0, Shape::State(StateFile::Sampler)), when(0x100, 0x100, HALF.general())],
);
/// Register 8, discard 1, 16-bit 1, type of texture 4.
pub(super) const COORDINATES: Kind = Kind {
    flags: &[(0x100, Modifiers::DISCARD)],
    implied: 0x3c00,
    ..kind(
        "as many registers as the type of texture has coordinates",
        &[
            when(0x200, 0x200, HALF.counted(|value| dimensions(value >> 10).map(|(axes, indices)| axes + indices))),
            when(
                0x200,
                0,
                WORD.counted(|value| {
                    dimensions(value >> 10).filter(|&(_, indices)| indices == 0).map(|(axes, _)| axes)
                }),
            ),
            when(0x200, 0, HALF.counted(|value| dimensions(value >> 10).map(|(axes, _)| 2 * axes + 1))),
        ],
    )
};
/// Register 8, mode 4, type of texture 4.
pub(super) const DETAIL: Kind = Kind {
    implied: 0xff00,
    ..kind(
        "what the mode of the level of detail takes",
        &[
            when(0xf00, 0x000, ZERO),
            when(0xf00, 0x100, HALF.uniform()),
            when(0xf00, 0x200, HALF.uniform()),
            when(0xf00, 0x500, HALF.general()),
            when(0xf00, 0x600, HALF.general()),
            when(0xf00, 0x900, HALF.times(2).uniform()),
            when(0xf00, 0xd00, HALF.times(2).general()),
            when(0xf00, 0x400, WORD.counted(|value| dimensions(value >> 12).map(|(axes, _)| 2 * axes))),
            when(0xf00, 0xc00, WORD.counted(|value| dimensions(value >> 12).map(|(axes, _)| 2 * axes + 1))),
        ],
    )
};
/// Register 8, has an offset 1, compares 1.
pub(super) const DEPTH_AND_OFFSET: Kind = Kind {
    implied: 0x200,
    ..kind(
        "a 32-bit depth if the instruction compares, then a 16-bit offset if it has one",
        &[
            when(0x300, 0x000, OMITTED),
            when(0x300, 0x100, HALF.general()),
            when(0x300, 0x200, WORD.general()),
            when(0x300, 0x300, Shape::DepthAndOffset),
        ],
    )
};

// Names.

macro_rules! names {
    ($($kind:ident: $($number:literal $name:literal),+;)+) => {
        $(pub(super) const $kind: Kind = kind("", &[always(Shape::Names(&[$(($number, $name)),+]))]);)+
    };
}

names! {
    INTEGER_CONDITION: 0 "ueq", 1 "ult", 2 "ugt", 4 "seq", 5 "slt", 6 "sgt",
        8 "nueq", 9 "ugte", 10 "ulte", 12 "nseq", 13 "sgte", 14 "slte";
    FLOAT_CONDITION: 0 "eq", 1 "lt", 2 "gt", 3 "ltn", 5 "gte", 6 "lte", 7 "gtn",
        8 "neq", 9 "nlt", 10 "ngt", 11 "nltn", 13 "ngte", 14 "nlte", 15 "ngtn";
    TRUTH_TABLE: 0 "0000", 1 "1000", 2 "0100", 3 "1100", 4 "0010", 5 "1010", 6 "0110", 7 "1110",
        8 "0001", 9 "1001", 10 "0101", 11 "1101", 12 "0011", 13 "1011", 14 "0111", 15 "1111";
    CONVERSION: 0 "u8_to_f", 1 "s8_to_f", 4 "f_to_u16", 5 "f_to_s16", 6 "u16_to_f", 7 "s16_to_f",
        8 "f_to_u32", 9 "f_to_s32", 10 "u32_to_f", 11 "s32_to_f";
    ROUNDING: 0 "rtz", 1 "rte";
    IMAGE_ROUNDING: 0 "rte", 1 "rtz";
    FORMAT: 0 "i8", 1 "i16", 2 "i32", 3 "f16", 4 "u8norm", 5 "s8norm", 6 "u16norm", 7 "s16norm", 8 "rgb10a2",
        10 "srgba8", 12 "rg11b10f", 13 "rgb9e5", 14 "rg11b10f.rtz", 15 "rgb9e5.rtz";
    COMPONENTS: 1 "x", 3 "xy", 7 "xyz", 15 "xyzw", 0 "", 2 "y", 4 "z", 5 "xz", 6 "yz", 8 "w", 9 "xw", 10 "yw",
        11 "xyw", 12 "zw", 13 "xzw", 14 "yzw";
    CHANNELS: 1 "x", 3 "xy", 7 "xyz", 15 "xyzw", 2 "y", 4 "z", 5 "xz", 6 "yz", 8 "w", 9 "xw", 10 "yw",
        11 "xyw", 12 "zw", 13 "xzw", 14 "yzw";
    EXTENSION: 0 "signed", 1 "unsigned";
    ATOMIC: 0 "add", 1 "sub", 2 "xchg", 3 "cmpxchg", 4 "umin", 5 "imin", 6 "umax", 7 "imax", 8 "and", 9 "or", 10 "xor";
    COPY: 0 "copy_1d", 1 "copy_2d";
    FORWARDING: 0 "", 1 "forward";
    ELISION: 0 "", 1 "elide";
    INTERPOLATION: 0 "center", 1 "sample", 2 "centroid", 3 "sample";
    QUERY: 0 "", 2 "query_lod";
    GATHER: 0 "none", 1 "compare", 2 "gather_r", 3 "gather_depth", 6 "gather_g", 10 "gather_b", 14 "gather_a";
    TEXTURE_TYPE: 0 "tex_1d", 1 "tex_1d_array", 2 "tex_2d", 3 "tex_2d_array", 4 "tex_2d_ms", 5 "tex_3d",
        6 "tex_cube", 7 "tex_cube_array", 8 "tex_2d_ms_array";
    DETAIL_MODE: 0 "auto_lod", 1 "auto_lod_bias", 2 "lod_min", 4 "lod_grad", 5 "auto_lod_bias", 6 "lod_min",
        9 "auto_lod_bias_min", 12 "lod_grad_min", 13 "auto_lod_bias_min";
    MAP_TARGET: 0 "target0", 1 "target1";
    MAP_OPERATION: 0 "unmap", 1 "map";
}
