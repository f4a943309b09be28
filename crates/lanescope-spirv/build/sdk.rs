//! Reads the grammar out of `rspirv`.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::str::FromStr;

use rspirv::dr::Operand;
use rspirv::grammar::{self, BaseInstruction, LogicalOperand, OperandQuantifier};
use rspirv::spirv;

use crate::model::{Category, Entry, Scope};

/// No opcode or enumerant of the SDK lies above this.
const HIGHEST_VALUE: u32 = 8191;
const VENDORS: [&str; 10] = ["", "KHR", "EXT", "NV", "AMD", "INTEL", "ALTERA", "ARM", "QCOM", "GOOGLE"];

/// Our name for each extended instruction set, and the one that `rspirv` knows it by.
const SETS: [(&str, &str); 15] = [
    ("Glsl", "GLSL.std.450"),
    ("OpenCl", "OpenCL.std"),
    ("DebugInfo", "DebugInfo"),
    ("ClDebugInfo", "OpenCL.DebugInfo.100"),
    ("ShaderDebugInfo", "NonSemantic.Shader.DebugInfo.100"),
    ("ClspvReflection", "NonSemantic.ClspvReflection"),
    ("VkspReflection", "NonSemantic.VkspReflection"),
    ("DebugBreak", "NonSemantic.DebugBreak"),
    ("DebugPrintf", "NonSemantic.DebugPrintf"),
    ("AmdGcn", "SPV_AMD_gcn_shader"),
    ("AmdBallot", "SPV_AMD_shader_ballot"),
    ("AmdVertexParameter", "SPV_AMD_shader_explicit_vertex_parameter"),
    ("AmdMinMax", "SPV_AMD_shader_trinary_minmax"),
    ("MotionEngine", "Arm.MotionEngine.100"),
    ("Tosa", "TOSA.001000.1"),
];

macro_rules! enumerations {
    ($($kind:ident)*) => { [$(enumeration(stringify!($kind), spirv::$kind::from_u32, Operand::$kind)),*] };
}

macro_rules! masks {
    ($($kind:ident)*) => {
        [$(mask(
            stringify!($kind),
            spirv::$kind::all().iter_names().map(|(name, bit)| (name, bit.bits(), Operand::$kind(bit))),
        )),*]
    };
}

pub(crate) fn scopes() -> Vec<Scope> {
    let mut scopes = vec![instructions("Op", "Op", grammar::INSTRUCTION_TABLE.iter())];
    scopes.extend(SETS.map(|(name, import)| {
        instructions(name, "", grammar::ext_inst_table(import).expect("rspirv has this set").iter())
    }));
    scopes.extend(enumerations!(
        SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim SamplerAddressingMode
        SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType FPRoundingMode FPDenormMode
        QuantizationModes FPOperationMode OverflowModes LinkageType AccessQualifier HostAccessQualifier
        FunctionParameterAttribute Decoration BuiltIn Scope GroupOperation KernelEnqueueFlags Capability
        PackedVectorFormat InitializationModeQualifier LoadCacheControl StoreCacheControl
        NamedMaximumNumberOfRegisters FPEncoding
    ));
    scopes.extend(masks!(
        ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemoryAccess RawAccessChainOperands
        CooperativeMatrixOperands CooperativeMatrixReduce TensorAddressingOperands MatrixMultiplyAccumulateOperands
        TensorOperands
    ));
    scopes
}

fn instructions<Op: Into<u32> + Copy + 'static>(
    name: &str,
    prefix: &str,
    table: impl Iterator<Item = &'static BaseInstruction<'static, Op>>,
) -> Scope {
    let entries = table.map(|row| {
        let name = format!("{prefix}{}", row.opname);
        let entry = Entry {
            aliases: former_intel_name(&name),
            name,
            operands: row.operands.iter().map(operand).collect(),
            capabilities: names(row.capabilities),
            extensions: row.extensions.iter().map(ToString::to_string).collect(),
        };
        (row.opcode.into(), entry)
    });
    Scope { name: name.to_owned(), category: Category::Instructions, entries: entries.collect() }
}

fn enumeration<E: Copy + Debug + FromStr + PartialEq>(
    name: &str,
    from_number: fn(u32) -> Option<E>,
    as_operand: fn(E) -> Operand,
) -> Scope {
    let mut entries = BTreeMap::new();
    for (number, value) in (0..=HIGHEST_VALUE).filter_map(|number| Some((number, from_number(number)?))) {
        let spelling = format!("{value:?}");
        // Aliases cannot be listed, but nearly all differ only in the vendor, and those can be asked for.
        let stem = VENDORS[1..].iter().find_map(|vendor| spelling.strip_suffix(vendor)).unwrap_or(&spelling);
        let aliases = VENDORS.iter().map(|vendor| format!("{stem}{vendor}"));
        let aliases = aliases.filter(|alias| *alias != spelling && alias.parse().ok() == Some(value)).collect();
        let spelling = if name == "Dim" { &spelling[name.len()..] } else { &spelling };
        entries.insert(number, enumerant(spelling.to_owned(), aliases, &as_operand(value)));
    }
    Scope { name: name.to_owned(), category: Category::Values, entries }
}

fn mask(name: &str, bits: impl Iterator<Item = (&'static str, u32, Operand)>) -> Scope {
    let mut entries = BTreeMap::from([(0, Entry { name: "None".to_owned(), ..Entry::default() })]);
    for (constant, bit, operand) in bits {
        let spelling: String = constant.split('_').map(capitalized).collect();
        let aliases = former_intel_name(&spelling);
        entries.insert(bit, enumerant(spelling, aliases, &operand));
    }
    Scope { name: name.to_owned(), category: Category::Bits, entries }
}

fn enumerant(name: String, aliases: Vec<String>, value: &Operand) -> Entry {
    Entry {
        name,
        aliases,
        operands: value.additional_operands().iter().map(operand).collect(),
        capabilities: names(&value.required_capabilities()),
        extensions: value.required_extensions().iter().map(ToString::to_string).collect(),
    }
}

fn capitalized(word: &str) -> String {
    if VENDORS.contains(&word) { word.to_owned() } else { format!("{}{}", &word[..1], word[1..].to_lowercase()) }
}

/// Everything that is Altera's was Intel's before.
fn former_intel_name(name: &str) -> Vec<String> {
    name.strip_suffix("ALTERA").map(|stem| format!("{stem}INTEL")).into_iter().collect()
}

fn operand(operand: &LogicalOperand) -> String {
    let kind = format!("{:?}", operand.kind).replace("OpenclDebuginfo100(", "Cl").replace("Debuginfo(", "");
    let count = match operand.quantifier {
        OperandQuantifier::One => "",
        OperandQuantifier::ZeroOrOne => "?",
        OperandQuantifier::ZeroOrMore => "*",
    };
    format!("{}{count}", kind.trim_end_matches(')'))
}

fn names(capabilities: &[spirv::Capability]) -> Vec<String> {
    capabilities.iter().map(|capability| format!("{capability:?}")).collect()
}
