//! Which words are keywords. That depends on the version and on the extensions that are on.

use lanescope_source::preprocess::Symbol;
use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::extension::{Extension, ExtensionSet};
use crate::features::{self, Feature};
use crate::tree::{Dimension, Flags, Form, Opaque, OpaqueKind, Precision, Scalar, Storage, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Name,
    Keyword(Keyword),
    Qualifier(QualifierWord),
    Type(TypeWord),
    Reserved,
    Unsupported(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Break,
    Case,
    Continue,
    Default,
    Do,
    Else,
    False,
    For,
    If,
    Precision,
    Return,
    Struct,
    Switch,
    True,
    While,
    Generic(Generic),
    SpirvInstruction,
    SpirvMode(Form),
    SpirvType,
}

/// A type that takes parameters in angle brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Generic {
    Matrix,
    /// With the 32-bit type of its kind of component.
    NvMatrix(Scalar),
    Vector {
        is_cooperative: bool,
    },
    Tensor,
    Addressing {
        is_view: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum QualifierWord {
    Layout,
    Storage(Storage),
    Precision(Precision),
    Flag(Flags),
    SpirvDecoration(Form),
    SpirvStorage,
}

/// A smaller [`Type`], for the types that have a keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypeWord {
    Void,
    Numeric { scalar: Scalar, columns: u8, rows: u8 },
    Opaque(Opaque),
    RayQuery,
    AccelerationStructure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Graphics,
    OpenGl,
}

/// When a word has its special meaning, and what it is otherwise.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gate {
    Always,
    ElseName(&'static Feature),
    ElseReserved(&'static Feature),
}

/// The meanings of the words seen so far.
#[derive(Default)]
pub(super) struct Words {
    /// By symbol, those that no directive can change.
    fixed: Vec<Option<Word>>,
    gated: FxHashMap<Symbol, (Word, Gate)>,
}

impl Words {
    #[inline(always)]
    pub(super) fn meaning(&mut self, symbol: Symbol, check: &Checker) -> Word {
        match self.fixed.get(symbol.index()) {
            Some(&Some(word)) => word,
            _ => self.look_up(symbol, check),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, symbol: Symbol, check: &Checker) -> Word {
        let (word, gate) = self.gated.get(&symbol).copied().unwrap_or_else(|| classify(check.tree.names.text(symbol)));
        if matches!(gate, Gate::Always) {
            self.fixed.resize(check.tree.names.spelt.count(), None);
            self.fixed[symbol.index()] = Some(word);
        } else {
            self.gated.insert(symbol, (word, gate));
        }
        match gate {
            Gate::ElseName(feature) if !check.has(feature) => Word::Name,
            Gate::ElseReserved(feature) if !check.has(feature) => Word::Reserved,
            _ => word,
        }
    }
}

impl Reason {
    pub(super) fn text(self) -> &'static str {
        match self {
            Self::Graphics => "belongs to the graphics stages, and only compute shaders are supported",
            Self::OpenGl => "belongs to OpenGL, and does not exist in GLSL for Vulkan",
        }
    }
}

impl TypeWord {
    pub(super) fn ty(self) -> Type {
        match self {
            Self::Void => Type::Void,
            Self::Numeric { scalar, columns, rows } => Type::Matrix { scalar, columns, rows },
            Self::Opaque(opaque) => Type::Opaque(opaque),
            Self::RayQuery => Type::RayQuery,
            Self::AccelerationStructure => Type::AccelerationStructure,
        }
    }
}

pub(crate) fn classify(text: &str) -> (Word, Gate) {
    let flag = |flag| Word::Qualifier(QualifierWord::Flag(flag));
    match text {
        "buffer" => (Word::Qualifier(QualifierWord::Storage(Storage::Buffer)), Gate::ElseName(&features::BUFFERS)),
        "precise" => (flag(Flags::PRECISE), Gate::ElseReserved(&features::GPU_SHADER5)),
        "nonuniformEXT" => (flag(Flags::NON_UNIFORM), Gate::ElseName(&features::NON_UNIFORM)),
        "nontemporal" => (flag(Flags::NON_TEMPORAL), Gate::ElseName(&features::NON_TEMPORAL)),
        _ => fixed_word(text)
            .map(|word| (word, Gate::Always))
            .or_else(|| numeric_type(text))
            .or_else(|| opaque_type(text))
            .or_else(|| extension_word(text).map(|(word, feature)| (word, Gate::ElseName(feature))))
            .unwrap_or((Word::Name, Gate::Always)),
    }
}

#[rustfmt::skip]
fn extension_word(text: &str) -> Option<(Word, &'static Feature)> {
    let generic = |generic| Word::Keyword(Keyword::Generic(generic));
    let spirv = |word| (word, &features::SPIRV_INTRINSICS);
    Some(match text {
        "coopmat" => (generic(Generic::Matrix), &features::COOPERATIVE_MATRIX),
        "fcoopmatNV" => (generic(Generic::NvMatrix(Scalar::Float)), &features::NV_MATRIX),
        "icoopmatNV" => (generic(Generic::NvMatrix(Scalar::Int)), &features::NV_INTEGER_MATRIX),
        "ucoopmatNV" => (generic(Generic::NvMatrix(Scalar::Uint)), &features::NV_INTEGER_MATRIX),
        "coopvecNV" => (generic(Generic::Vector { is_cooperative: true }), &features::COOPERATIVE_VECTOR),
        "vector" => (generic(Generic::Vector { is_cooperative: false }), &features::LONG_VECTOR),
        "tensorARM" => (generic(Generic::Tensor), &features::TENSORS),
        "tensorLayoutNV" => (generic(Generic::Addressing { is_view: false }), &features::MATRIX2),
        "tensorViewNV" => (generic(Generic::Addressing { is_view: true }), &features::MATRIX2),
        "rayQueryEXT" => (Word::Type(TypeWord::RayQuery), &features::RAY_QUERY),
        "accelerationStructureEXT" => (Word::Type(TypeWord::AccelerationStructure), &features::ACCELERATION_STRUCTURES),
        "rayPayloadEXT" | "rayPayloadInEXT" | "hitAttributeEXT" | "callableDataEXT" | "callableDataInEXT" => {
            (Word::Unsupported(Reason::Graphics), &features::RAY_TRACING)
        }
        "spirv_instruction" => spirv(Word::Keyword(Keyword::SpirvInstruction)),
        "spirv_execution_mode" => spirv(Word::Keyword(Keyword::SpirvMode(Form::Literals))),
        "spirv_execution_mode_id" => spirv(Word::Keyword(Keyword::SpirvMode(Form::Ids))),
        "spirv_type" => spirv(Word::Keyword(Keyword::SpirvType)),
        "spirv_decorate" => spirv(Word::Qualifier(QualifierWord::SpirvDecoration(Form::Literals))),
        "spirv_decorate_id" => spirv(Word::Qualifier(QualifierWord::SpirvDecoration(Form::Ids))),
        "spirv_decorate_string" => spirv(Word::Qualifier(QualifierWord::SpirvDecoration(Form::Strings))),
        "spirv_storage_class" => spirv(Word::Qualifier(QualifierWord::SpirvStorage)),
        "spirv_by_reference" => spirv(Word::Qualifier(QualifierWord::Flag(Flags::BY_REFERENCE))),
        "spirv_literal" => spirv(Word::Qualifier(QualifierWord::Flag(Flags::LITERAL))),
        _ => return None,
    })
}

#[rustfmt::skip]
fn fixed_word(text: &str) -> Option<Word> {
    let storage = |storage| Word::Qualifier(QualifierWord::Storage(storage));
    let precision = |precision| Word::Qualifier(QualifierWord::Precision(precision));
    let flag = |flag| Word::Qualifier(QualifierWord::Flag(flag));
    Some(match text {
        "break" => Word::Keyword(Keyword::Break),
        "case" => Word::Keyword(Keyword::Case),
        "continue" => Word::Keyword(Keyword::Continue),
        "default" => Word::Keyword(Keyword::Default),
        "do" => Word::Keyword(Keyword::Do),
        "else" => Word::Keyword(Keyword::Else),
        "false" => Word::Keyword(Keyword::False),
        "for" => Word::Keyword(Keyword::For),
        "if" => Word::Keyword(Keyword::If),
        "precision" => Word::Keyword(Keyword::Precision),
        "return" => Word::Keyword(Keyword::Return),
        "struct" => Word::Keyword(Keyword::Struct),
        "switch" => Word::Keyword(Keyword::Switch),
        "true" => Word::Keyword(Keyword::True),
        "while" => Word::Keyword(Keyword::While),
        "void" => Word::Type(TypeWord::Void),
        "layout" => Word::Qualifier(QualifierWord::Layout),
        "const" => storage(Storage::Const),
        "in" => storage(Storage::In),
        "out" => storage(Storage::Out),
        "inout" => storage(Storage::InOut),
        "uniform" => storage(Storage::Uniform),
        "shared" => storage(Storage::Shared),
        "lowp" => precision(Precision::Low),
        "mediump" => precision(Precision::Medium),
        "highp" => precision(Precision::High),
        "coherent" => flag(Flags::COHERENT),
        "devicecoherent" => flag(Flags::DEVICE_COHERENT),
        "queuefamilycoherent" => flag(Flags::QUEUE_FAMILY_COHERENT),
        "workgroupcoherent" => flag(Flags::WORKGROUP_COHERENT),
        "subgroupcoherent" => flag(Flags::SUBGROUP_COHERENT),
        "nonprivate" => flag(Flags::NON_PRIVATE),
        "volatile" => flag(Flags::VOLATILE),
        "restrict" => flag(Flags::RESTRICT),
        "readonly" => flag(Flags::READ_ONLY),
        "writeonly" => flag(Flags::WRITE_ONLY),
        "discard" | "attribute" | "varying" | "centroid" | "flat" | "smooth" | "noperspective" | "patch" | "sample"
        | "invariant" | "shadercallcoherent" | "subpassInput" | "subpassInputMS" | "isubpassInput" | "isubpassInputMS"
        | "usubpassInput" | "usubpassInputMS" => Word::Unsupported(Reason::Graphics),
        "atomic_uint" | "subroutine" => Word::Unsupported(Reason::OpenGl),
        "common" | "partition" | "active" | "asm" | "class" | "union" | "enum" | "typedef" | "template" | "this"
        | "goto" | "inline" | "noinline" | "public" | "static" | "extern" | "external" | "interface" | "long" | "short"
        | "half" | "fixed" | "unsigned" | "input" | "output" | "hvec2" | "hvec3" | "hvec4" | "fvec2" | "fvec3" | "fvec4"
        | "sampler3DRect" | "filter" | "sizeof" | "cast" | "namespace" | "using" | "resource" | "superp" => {
            Word::Reserved
        }
        _ => return None,
    })
}

/// The scalar's name, what stands before `vec` and `mat`, the scalar, and when these are keywords.
#[rustfmt::skip]
const NUMERIC_TYPES: [(&str, &str, Scalar, Gate); 24] = [
    ("float", "", Scalar::Float, Gate::Always),
    ("int", "i", Scalar::Int, Gate::Always),
    ("uint", "u", Scalar::Uint, Gate::Always),
    ("bool", "b", Scalar::Bool, Gate::Always),
    ("double", "d", Scalar::Double, Gate::ElseReserved(&features::DESKTOP)),
    ("int8_t", "i8", Scalar::Int8, Gate::ElseName(&features::INT8_STORAGE)),
    ("uint8_t", "u8", Scalar::Uint8, Gate::ElseName(&features::INT8_STORAGE)),
    ("int16_t", "i16", Scalar::Int16, Gate::ElseName(&features::INT16_STORAGE)),
    ("uint16_t", "u16", Scalar::Uint16, Gate::ElseName(&features::INT16_STORAGE)),
    ("int32_t", "i32", Scalar::Int, Gate::ElseName(&features::INT32_NAMES)),
    ("uint32_t", "u32", Scalar::Uint, Gate::ElseName(&features::INT32_NAMES)),
    ("int64_t", "i64", Scalar::Int64, Gate::ElseName(&features::INT64)),
    ("uint64_t", "u64", Scalar::Uint64, Gate::ElseName(&features::INT64)),
    ("float16_t", "f16", Scalar::Float16, Gate::ElseName(&features::FLOAT16_STORAGE)),
    ("float32_t", "f32", Scalar::Float, Gate::ElseName(&features::FLOAT32_NAMES)),
    ("float64_t", "f64", Scalar::Double, Gate::ElseName(&features::FLOAT64_NAMES)),
    ("bfloat16_t", "bf16", Scalar::BFloat16, Gate::ElseName(&features::BFLOAT16)),
    ("floate5m2_t", "fe5m2", Scalar::E5M2, Gate::ElseName(&features::FLOAT_E5M2)),
    ("floate4m3_t", "fe4m3", Scalar::E4M3, Gate::ElseName(&features::FLOAT_E4M3)),
    ("floate2m1_t", "fe2m1", Scalar::E2M1, Gate::ElseName(&features::FLOAT_E2M1)),
    ("floate3m2_t", "fe3m2", Scalar::E3M2, Gate::ElseName(&features::FLOAT_E3M2)),
    ("floate2m3_t", "fe2m3", Scalar::E2M3, Gate::ElseName(&features::FLOAT_E2M3)),
    ("floatue8m0_t", "fue8m0", Scalar::Ue8M0, Gate::ElseName(&features::UE8M0)),
    ("floatmxint8_t", "fmxint8", Scalar::MxInt8, Gate::ElseName(&features::MXINT8)),
];

/// The names that a misspelt type may have been meant as.
pub(crate) fn type_names() -> impl Iterator<Item = String> {
    NUMERIC_TYPES.into_iter().flat_map(|(name, prefix, ..)| {
        let shapes = ["vec2", "vec3", "vec4", "mat2", "mat3", "mat4"].map(|shape| format!("{prefix}{shape}"));
        shapes.into_iter().filter(|shape| numeric_type(shape).is_some()).chain([name.to_owned()])
    })
}

fn numeric_type(text: &str) -> Option<(Word, Gate)> {
    let size = |digit: u8| matches!(digit, b'2'..=b'4').then(|| digit - b'0');
    let (prefix, columns, rows) = match *text.as_bytes() {
        [ref prefix @ .., b'v', b'e', b'c', rows] => (Some(prefix), 1, size(rows)?),
        [ref prefix @ .., b'm', b'a', b't', rows] => (Some(prefix), size(rows)?, size(rows)?),
        [ref prefix @ .., b'm', b'a', b't', columns, b'x', rows] => (Some(prefix), size(columns)?, size(rows)?),
        _ => (None, 1, 1),
    };
    let &(.., scalar, gate) =
        NUMERIC_TYPES.iter().find(|row| prefix.map_or(row.0 == text, |prefix| prefix == row.1.as_bytes()))?;
    let gate = if columns > 1 && scalar == Scalar::Float16 { Gate::ElseName(&features::FLOAT16) } else { gate };
    (columns == 1 || scalar.is_float() && !scalar.is_encoded())
        .then_some((Word::Type(TypeWord::Numeric { scalar, columns, rows }), gate))
}

fn opaque_type(text: &str) -> Option<(Word, Gate)> {
    const KINDS: [(&str, OpaqueKind); 3] =
        [("sampler", OpaqueKind::Combined), ("texture", OpaqueKind::Texture), ("image", OpaqueKind::Image)];
    const TEXELS: [Scalar; 5] = [Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Int64, Scalar::Uint64];
    let mut rest = text;
    let mut strip = |suffix| rest.strip_suffix(suffix).map(|before| rest = before).is_some();
    let (is_shadow, is_arrayed, is_multisampled) = (strip("Shadow"), strip("Array"), strip("MS"));
    let dimension = Dimension::ALL.into_iter().find(|dimension| strip(dimension.name()));
    let (_, kind) = KINDS.into_iter().find(|&(name, _)| strip(name))?;
    let texel = TEXELS.into_iter().find(|texel| texel.prefix() == rest)?;
    let Some(dimension) = dimension else {
        let (kind, dimension) = (OpaqueKind::Sampler, Dimension::D2);
        let sampler = Opaque { kind, texel, dimension, is_arrayed, is_shadow, is_multisampled };
        return matches!(text, "sampler" | "samplerShadow")
            .then_some((Word::Type(TypeWord::Opaque(sampler)), Gate::Always));
    };
    let opaque = Opaque { kind, texel, dimension, is_arrayed, is_shadow, is_multisampled };
    exists(opaque).then(|| (Word::Type(TypeWord::Opaque(opaque)), opaque_gate(opaque)))
}

fn exists(opaque: Opaque) -> bool {
    let has_layers = matches!(opaque.dimension, Dimension::D1 | Dimension::D2 | Dimension::Cube);
    let compares = opaque.kind == OpaqueKind::Combined
        && opaque.texel == Scalar::Float
        && !opaque.is_multisampled
        && (has_layers || opaque.dimension == Dimension::Rect);
    (!opaque.is_arrayed || has_layers)
        && (!opaque.is_multisampled || opaque.dimension == Dimension::D2)
        && (!opaque.is_shadow || compares)
        && (opaque.texel.bits() == 32 || opaque.kind == OpaqueKind::Image)
}

fn opaque_gate(opaque: Opaque) -> Gate {
    const WIDE_IMAGES: Feature = Feature::of(ExtensionSet::of(&[Extension::ExtShaderImageInt64]));
    match opaque.dimension {
        _ if opaque.texel.bits() == 64 => Gate::ElseName(&WIDE_IMAGES),
        _ if opaque.kind == OpaqueKind::Texture => Gate::Always,
        Dimension::D1 | Dimension::Rect => Gate::ElseReserved(&features::DESKTOP),
        _ if opaque.is_multisampled && opaque.kind == OpaqueKind::Image => Gate::ElseReserved(&features::DESKTOP),
        _ if opaque.is_multisampled && opaque.is_arrayed => Gate::ElseReserved(&features::MULTISAMPLED_ARRAYS),
        Dimension::Cube if opaque.is_arrayed => Gate::ElseReserved(&features::CUBE_ARRAYS),
        Dimension::Buffer => Gate::ElseReserved(&features::TEXTURE_BUFFERS),
        _ => Gate::Always,
    }
}
