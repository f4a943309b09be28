//! Enumerations, as MLIR 22 spells them.

use std::borrow::Cow;

use lanescope_spirv::grammar::{self, Scope};

type Words = &'static [(&'static str, u32)];

#[derive(Clone, Copy)]
enum Source {
    Grammar(Scope),
    /// The grammar has these as plain numbers or as constants.
    Own(Words),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Values,
    Bits,
}

macro_rules! vocabularies {
    ($($name:ident $mnemonic:literal $shape:ident $source:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Vocabulary { $($name),* }

        const ROWS: &[(Vocabulary, &str, Shape, Source)] = {
            use Source::{Grammar, Own};
            &[$((Vocabulary::$name, $mnemonic, Shape::$shape, $source)),*]
        };
    };
}

vocabularies! {
    AddressingModel    "addressing_model"                Values Grammar(Scope::AddressingModel);
    MemoryModel        "memory_model"                    Values Grammar(Scope::MemoryModel);
    Capability         "capability"                      Values Grammar(Scope::Capability);
    ExecutionModel     "execution_model"                 Values Grammar(Scope::ExecutionModel);
    ExecutionMode      "execution_mode"                  Values Grammar(Scope::ExecutionMode);
    StorageClass       "storage_class"                   Values Grammar(Scope::StorageClass);
    Decoration         "decoration"                      Values Grammar(Scope::Decoration);
    BuiltIn            "built_in"                        Values Grammar(Scope::BuiltIn);
    LinkageType        "linkage_type"                    Values Grammar(Scope::LinkageType);
    ParameterAttribute "function_parameter_attribute"    Values Grammar(Scope::FunctionParameterAttribute);
    RoundingMode       "fp_rounding_mode"                Values Grammar(Scope::FPRoundingMode);
    FastMathMode       "fastmath_mode"                   Bits   Grammar(Scope::FPFastMathMode);
    LoadCache          "load_cache_control"              Values Grammar(Scope::LoadCacheControl);
    StoreCache         "store_cache_control"             Values Grammar(Scope::StoreCacheControl);
    FunctionControl    "function_control"                Bits   Grammar(Scope::FunctionControl);
    SelectionControl   "selection_control"               Bits   Grammar(Scope::SelectionControl);
    LoopControl        "loop_control"                    Bits   Grammar(Scope::LoopControl);
    MemoryAccess       "memory_access"                   Bits   Grammar(Scope::MemoryAccess);
    Scope              "scope"                           Values Grammar(Scope::Scope);
    Semantics          "memory_semantics"                Bits   Own(SEMANTICS);
    GroupOperation     "group_operation"                 Values Grammar(Scope::GroupOperation);
    PackedFormat       "packed_vector_format"            Values Grammar(Scope::PackedVectorFormat);
    ImageOperands      "image_operands"                  Bits   Grammar(Scope::ImageOperands);
    Dim                "dim"                             Values Grammar(Scope::Dim);
    Depth              "image_depth_info"                Values Own(&[("NoDepth", 0), ("IsDepth", 1), ("DepthUnknown", 2)]);
    Arrayed            "image_arrayed_info"              Values Own(&[("NonArrayed", 0), ("Arrayed", 1)]);
    Sampling           "image_sampling_info"             Values Own(&[("SingleSampled", 0), ("MultiSampled", 1)]);
    SamplerUse         "image_sampler_use_info"          Values Own(&[("SamplerUnknown", 0), ("NeedSampler", 1), ("NoSampler", 2)]);
    ImageFormat        "image_format"                    Values Grammar(Scope::ImageFormat);
    AccessQualifier    "access_qualifier"                Values Grammar(Scope::AccessQualifier);
    MatrixUse          "coop_matrix_use_khr"             Values Own(&[("MatrixA", 0), ("MatrixB", 1), ("MatrixAcc", 2)]);
    MatrixLayout       "coop_matrix_layout_khr"          Values Own(&[("RowMajor", 0), ("ColumnMajor", 1)]);
    MatrixOperands     "cooperative_matrix_operands_khr" Bits   Own(MATRIX_OPERANDS);
}

/// What follows the element in an image type. The last is optional, and our addition.
pub(crate) const IMAGE_FIELDS: [Vocabulary; 7] = {
    use Vocabulary::{AccessQualifier, Arrayed, Depth, Dim, ImageFormat, SamplerUse, Sampling};
    [Dim, Depth, Arrayed, Sampling, SamplerUse, ImageFormat, AccessQualifier]
};

#[rustfmt::skip]
const SEMANTICS: Words = &[
    ("None", 0), ("Acquire", 0x2), ("Release", 0x4), ("AcquireRelease", 0x8), ("SequentiallyConsistent", 0x10),
    ("UniformMemory", 0x40), ("SubgroupMemory", 0x80), ("WorkgroupMemory", 0x100), ("CrossWorkgroupMemory", 0x200),
    ("AtomicCounterMemory", 0x400), ("ImageMemory", 0x800), ("OutputMemory", 0x1000), ("MakeAvailable", 0x2000),
    ("MakeVisible", 0x4000), ("Volatile", 0x8000),
];

const MATRIX_OPERANDS: Words =
    &[("None", 0), ("ASigned", 1), ("BSigned", 2), ("CSigned", 4), ("ResultSigned", 8), ("AccSat", 16)];

/// Where MLIR 22 has another name than today's grammar.
#[rustfmt::skip]
const RENAMED: [(Scope, Words); 8] = [
    (Scope::Capability, &[
        ("StorageUniform16", 4434), ("StorageTensorArrayDynamicIndexingEXT", 4175),
        ("StorageTensorArrayNonUniformIndexingEXT", 4176), ("ComputeDerivativeGroupQuadsNV", 5288),
        ("GroupNonUniformPartitionedNV", 5297), ("ComputeDerivativeGroupLinearNV", 5350),
        ("BlockingPipesALTERA", 5945), ("LongConstantCompositeINTEL", 6089), ("OptNoneINTEL", 6094),
        ("Bfloat16ConversionINTEL", 6115), ("SplitBarrierINTEL", 6141),
    ]),
    (Scope::ExecutionMode, &[("DerivativeGroupQuadsNV", 5289), ("DerivativeGroupLinearNV", 5290)]),
    (Scope::FunctionControl, &[("OptNoneINTEL", 0x1_0000)]),
    (Scope::FPFastMathMode, &[("AllowContractFastINTEL", 0x1_0000), ("AllowReassocINTEL", 0x2_0000)]),
    (Scope::GroupOperation, &[("PartitionedReduceNV", 6), ("PartitionedInclusiveScanNV", 7), ("PartitionedExclusiveScanNV", 8)]),
    (Scope::LoadCacheControl, &[("Uncached", 0), ("Cached", 1), ("Streaming", 2), ("InvalidateAfterR", 3), ("ConstCached", 4)]),
    (Scope::StoreCacheControl, &[("Uncached", 0), ("WriteThrough", 1), ("WriteBack", 2), ("Streaming", 3)]),
    (Scope::Dim, &[("Dim1D", 0), ("Dim2D", 1), ("Dim3D", 2)]),
];

impl Vocabulary {
    /// That of `#spirv.MNEMONIC<...>`.
    pub(crate) fn with_mnemonic(mnemonic: &[u8]) -> Option<Self> {
        ROWS.iter().find(|row| row.1.as_bytes() == mnemonic).map(|row| row.0)
    }

    pub(crate) fn of_scope(scope: Scope) -> Option<Self> {
        ROWS.iter().find(|row| matches!(row.3, Source::Grammar(own) if own == scope)).map(|row| row.0)
    }

    pub(crate) fn mnemonic(self) -> &'static str {
        ROWS[self as usize].1
    }

    /// Whether SPIR-V has such an operand as the id of a constant.
    pub(crate) fn is_constant(self) -> bool {
        matches!(self, Self::Scope | Self::Semantics | Self::MatrixLayout)
    }

    /// The number of a name, or of the names of bits with `|` between them.
    pub(crate) fn number(self, text: &[u8]) -> Option<u32> {
        let (.., shape, source) = ROWS[self as usize];
        source.number(shape, text)
    }

    /// None if a number, or one of its bits, has no name.
    pub(crate) fn text(self, number: u32) -> Option<Cow<'static, str>> {
        let (.., shape, source) = ROWS[self as usize];
        source.text(shape, number)
    }

    pub(crate) fn names(self) -> Vec<&'static str> {
        match ROWS[self as usize].3 {
            Source::Grammar(scope) => scope.entries().iter().map(grammar::Entry::name).collect(),
            Source::Own(words) => words.iter().map(|word| word.0).collect(),
        }
    }
}

/// Like [`Vocabulary::number`], for any operand kind of the grammar that has names.
pub(crate) fn enumerant(kind: grammar::Kind, text: &[u8]) -> Option<u32> {
    let (source, shape) = source_of(kind)?;
    source.number(shape, text)
}

pub(crate) fn enumerant_text(kind: grammar::Kind, number: u32) -> Option<Cow<'static, str>> {
    let (source, shape) = source_of(kind)?;
    source.text(shape, number)
}

fn source_of(kind: grammar::Kind) -> Option<(Source, Shape)> {
    match kind {
        grammar::Kind::Enum(scope) => Some((Source::Grammar(scope), Shape::Values)),
        grammar::Kind::Mask(scope) => Some((Source::Grammar(scope), Shape::Bits)),
        _ => None,
    }
}

impl Source {
    fn number(self, shape: Shape, text: &[u8]) -> Option<u32> {
        let one = |name: &[u8]| {
            let in_grammar = if let Self::Grammar(scope) = self { scope.by_name(name) } else { None };
            let own = || self.words().iter().find(|word| word.0.as_bytes() == name).map(|word| word.1);
            in_grammar.map(|entry| entry.number).or_else(own)
        };
        match shape {
            Shape::Values => one(text.trim_ascii()),
            Shape::Bits => {
                text.split(|&byte| byte == b'|').try_fold(0, |mask, name| Some(mask | one(name.trim_ascii())?))
            }
        }
    }

    fn text(self, shape: Shape, number: u32) -> Option<Cow<'static, str>> {
        if shape == Shape::Bits && number.count_ones() > 1 {
            let names: Option<Vec<_>> = grammar::bits(number).map(|bit| self.text(shape, bit)).collect();
            return Some(names?.join("|").into());
        }
        if let Some(word) = self.words().iter().find(|word| word.1 == number) {
            return Some(word.0.into());
        }
        let Self::Grammar(scope) = self else { return None };
        let name = scope.by_number(number)?.name();
        // MLIR 22 still has Altera's features under Intel's name.
        let former = name.strip_suffix("ALTERA").map(|stem| format!("{stem}INTEL"));
        Some(former.filter(|former| scope.by_name(former.as_bytes()).is_some()).map_or(name.into(), Cow::Owned))
    }

    fn words(self) -> Words {
        match self {
            Self::Grammar(scope) => RENAMED.iter().find(|row| row.0 == scope).map_or(&[], |row| row.1),
            Self::Own(words) => words,
        }
    }
}
