//! Every operation that has a custom form. Those of MLIR 22 are spelt as there; `docs/mlir.md` lists the others.

use super::Class::{
    Boolean, Booleans, Composite, Cooperative, Float, Floats, Image, Integer, Integers, Matrix, NarrowFloats, Number,
    Pointer, SampledImage, Signless, Struct, Vector,
};
use super::Fit::{Any, Element, Half, ImageOf, Is, Like, Outcome, Part, Pointee, Same, Valued};
use super::Rest::{Many, Optional};
use super::{Fit, Form, Kind, Rule};

pub(crate) static PLAIN: Form =
    form("").laid_out("").hidden("literals set sym_name type").then(Many(Any)).results(Optional(Any));

/// The operations that are no single instruction.
#[rustfmt::skip]
pub(super) static STRUCTURE: [(&str, Kind, &Form); 22] = [
    ("module", Kind::Module,
        &form("?( $sym_name?) $addressing_model $memory_model?( requires $vce_triple?)?( attributes{}?) &region")
            .hidden("lanescope.member_names lanescope.source_extensions lanescope.argument_types")),
    ("func", Kind::Function,
        &form(" $sym_name&signature $function_control?( attributes{}?)?( &region?)").hidden("function_type arg_attrs res_attrs")),
    ("GlobalVariable", Kind::GlobalVariable,
        &form(" $sym_name?( initializer($initializer)?)?( bind($descriptor_set, $binding)?)?( built_in($built_in)?){} : $type")),
    ("SpecConstant",                       Kind::SpecConstant,    &form(" $sym_name?( spec_id($spec_id)?) = $default_value{}")),
    ("SpecConstantComposite",              Kind::SpecComposite,   &form(" $sym_name ($constituents){} : $type")),
    ("EXT.SpecConstantCompositeReplicate", Kind::SpecReplicate,   &form(" $sym_name ($constituent){} : $type")),
    ("SpecConstantOperation",              Kind::SpecOperation,   &form(" wraps &wrapped").gives(Any)),
    ("EntryPoint",                         Kind::EntryPoint,      &form(" $execution_model $fn?(, $interface?)").hidden("name")),
    ("Constant",                           Kind::Constant,        &form(" $value?( : !r?)").gives(Valued)),
    ("EXT.ConstantCompositeReplicate",     Kind::Replicate,       &form(" [$value] : !r{}").gives(Any)),
    ("INTEL.ConstantFunctionPointer",      Kind::FunctionPointer, &form(" $fn{} : !r").gives(POINTER)),
    ("Undef",                              Kind::Undef,           &form("{} : !r").gives(Any)),
    ("Variable",                           Kind::Variable,
        &form("?( init(%0)?){} : !r").hidden("storage_class").then(Optional(Any)).gives(POINTER)),
    ("mlir.addressof",                     Kind::AddressOf,       &form(" $variable{} : !r").gives(POINTER)),
    ("mlir.referenceof",                   Kind::ReferenceOf,     &form(" $spec_const{} : !r").gives(Any)),
    ("Branch",                             Kind::Branch,          &form(" ^{}")),
    ("BranchConditional",                  Kind::BranchConditional,
        &form(" %0?( [$branch_weights]?), ^, ^").hidden("operandSegmentSizes").takes(&[Is(Boolean)])),
    ("Switch",                             Kind::Switch,
        &form(" %0 : !0, [&cases]{}").hidden("literals operandSegmentSizes case_operand_segments").takes(&[INTEGER])),
    ("mlir.selection",                     Kind::Selection,
        &form("?( control($selection_control)?)?( -> !l?) &region").results(Many(Any))),
    ("mlir.loop",                          Kind::Loop,
        &form("?( control($loop_control)?)?( parameters($loop_parameters)?)?( -> !l?) &region").results(Many(Any))),
    ("mlir.merge",                         Kind::Merge,           &form("{}?( %* : !*?)").then(Many(Any))),
    ("mlir.yield",                         Kind::Yield,           &form("{} %0 : !0").takes(&[Any])),
];

/// The operations that are one instruction each.
#[rustfmt::skip]
pub(super) static INSTRUCTIONS: &[(&str, Form)] = &[
    // Arithmetic and logic.
    ("IAdd ISub IMul SDiv UDiv SMod SRem UMod BitwiseAnd BitwiseOr BitwiseXor GL.SMax GL.SMin GL.UMax GL.UMin \
      CL.s_max CL.s_min CL.u_max CL.u_min", BINARY.gives(INTEGERS)),
    ("FAdd FSub FMul FDiv FMod FRem GL.FMax GL.FMin GL.Cross GL.Reflect CL.atan2 CL.fmax CL.fmin CL.pow",
        BINARY.gives(FLOATS)),
    ("GL.Pow",                            BINARY.gives(Is(NarrowFloats))),
    ("GL.SClamp GL.UClamp",               TERNARY.gives(INTEGERS)),
    ("GL.FClamp GL.Fma CL.fma CL.mix",    TERNARY.gives(FLOATS)),
    ("SNegate",                           form(" %0{} : !r").takes(&[Outcome]).gives(INTEGERS)),
    ("FNegate",                           form(" %0{} : !r").takes(&[Outcome]).gives(FLOATS)),
    ("Not BitCount BitReverse GL.SAbs GL.SSign GL.FindILsb CL.s_abs", UNARY.takes(&[INTEGERS])),
    ("GL.FindSMsb GL.FindUMsb",           UNARY.takes(&[Is(Signless)])),
    ("GL.Acos GL.Acosh GL.Asin GL.Asinh GL.Atan GL.Atanh GL.Cos GL.Cosh GL.Exp GL.Exp2 GL.Log GL.Log2 GL.Sin GL.Sinh \
      GL.Tan GL.Tanh", UNARY.takes(&[Is(NarrowFloats)])),
    ("GL.Ceil GL.FAbs GL.FSign GL.Floor GL.Fract GL.InverseSqrt GL.Normalize GL.Round GL.RoundEven GL.Sqrt CL.acos \
      CL.acosh CL.asin CL.asinh CL.atan CL.atanh CL.ceil CL.cos CL.cosh CL.erf CL.exp CL.fabs CL.floor CL.log CL.rint \
      CL.round CL.rsqrt CL.sin CL.sinh CL.sqrt CL.tan CL.tanh", UNARY.takes(&[FLOATS])),
    ("LogicalNot",                        UNARY.takes(&[Is(Booleans)])),
    ("IsNan IsInf IsFinite",              UNARY.takes(&[FLOATS]).gives(Like(Booleans, 0))),
    ("IEqual INotEqual SGreaterThan SGreaterThanEqual SLessThan SLessThanEqual UGreaterThan UGreaterThanEqual \
      ULessThan ULessThanEqual", COMPARISON.takes(&[INTEGERS, Same(0)])),
    ("FOrdEqual FOrdNotEqual FOrdGreaterThan FOrdGreaterThanEqual FOrdLessThan FOrdLessThanEqual FUnordEqual \
      FUnordNotEqual FUnordGreaterThan FUnordGreaterThanEqual FUnordLessThan FUnordLessThanEqual Ordered Unordered",
        COMPARISON.takes(&[FLOATS, Same(0)])),
    ("LogicalAnd LogicalOr LogicalEqual LogicalNotEqual", COMPARISON.takes(&[Is(Booleans), Same(0)])),
    ("Select",
        form(" %0, %1, %2{} : !0, !r").takes(&[Is(Booleans), Outcome, Outcome]).gives(Any).rule(Rule::Select)),
    ("ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic",
        form(" %0, %1{} : !0, !1").takes(&[INTEGERS, Like(Integers, 0)]).gives(Same(0))),
    ("BitFieldInsert",
        form(" %0, %1, %2, %3{} : !0, !2, !3").takes(&[INTEGERS, Same(0), INTEGER, INTEGER]).gives(Same(0))),
    ("BitFieldSExtract BitFieldUExtract", form(" %0, %1, %2{} : !0, !1, !2").takes(&[INTEGERS, INTEGER, INTEGER]).gives(Same(0))),
    ("IAddCarry ISubBorrow SMulExtended UMulExtended", form("{} %0, %1 : !r").takes(&[Half, Half]).gives(Is(Struct))),
    ("Dot",                               form(" %0, %1{} : !0 -> !r").takes(&[VECTOR, Same(0)]).gives(Element(0)).rule(Rule::Gives(Float))),
    // The first vector is measured against the second, which `SUDot` needs unsigned.
    ("SDot UDot SUDot",
        form(" %0, %1?(, $format?){} : !0 -> !r").laid_out("%* format").takes(&[Same(1), INTEGERS]).gives(INTEGER)),
    ("SDotAccSat UDotAccSat SUDotAccSat",
        form(" %0, %1, %2?(, $format?){} : !0 -> !r").laid_out("%* format").takes(&[Same(1), INTEGERS, Outcome]).gives(INTEGER)),
    ("GL.FMix",                           form("{} %0 : !0, %1 : !1, %2 : !2 -> !r").takes(&[Outcome; 3]).gives(FLOATS)),
    ("GL.Ldexp",                          form("{} %0 : !0, %1 : !1 -> !r").takes(&[Outcome, Like(Integers, 0)]).gives(FLOATS)),
    ("GL.FrexpStruct",                    form("{} %0 : !0 -> !r").takes(&[Half]).gives(Is(Struct))),
    ("GL.PackHalf2x16 GL.PackSnorm4x8",   form("{} %0 : !0 -> !r").takes(&[FLOATS]).gives(INTEGER)),
    ("GL.UnpackHalf2x16 GL.UnpackSnorm4x8", form("{} %0 : !0 -> !r").takes(&[INTEGER]).gives(FLOATS)),
    ("GL.Length",                         MAPS_ONE.takes(&[FLOATS]).gives(Element(0))),
    ("GL.Distance",                       MAPS_TWO.takes(&[FLOATS, Same(0)]).gives(Element(0))),

    // Conversions.
    ("ConvertFToS ConvertFToU INTEL.ConvertFToBF16", CAST.takes(&[FLOATS]).gives(Like(Integers, 0))),
    ("ConvertSToF ConvertUToF INTEL.ConvertBF16ToF", CAST.takes(&[INTEGERS]).gives(Like(Floats, 0))),
    ("SConvert UConvert",                 CAST.takes(&[INTEGERS]).gives(Like(Integers, 0)).rule(Rule::Resize)),
    ("FConvert",                          CAST.takes(&[FLOATS]).gives(Like(Floats, 0)).rule(Rule::Resize)),
    ("INTEL.RoundFToTF32",                CAST.takes(&[FLOATS]).gives(Same(0))),
    ("Bitcast",                           CAST.takes(&[Any]).gives(Any).rule(Rule::Bitcast)),
    ("ConvertPtrToU",                     CAST.takes(&[POINTER]).gives(INTEGER)),
    ("ConvertUToPtr",                     CAST.takes(&[INTEGER]).gives(POINTER)),
    ("PtrCastToGeneric GenericCastToPtr", CAST.takes(&[POINTER]).gives(POINTER)),
    ("GenericCastToPtrExplicit",          CAST.laid_out("% &class").takes(&[POINTER]).gives(POINTER)),

    // Composites and matrices.
    ("CompositeConstruct",                form(" %*{} : (!*) -> !r").then(Many(Any)).gives(Is(Composite)).rule(Rule::Construct)),
    ("CompositeExtract",                  form(" %0$indices : !0").laid_out("% indices").takes(&[Is(Composite)]).gives(Part(0))),
    ("CompositeInsert",
        form(" %0, %1$indices : !0 into !1").laid_out("% % indices").takes(&[Part(1), Is(Composite)]).gives(Same(1))),
    ("VectorExtractDynamic",              form(" %0[%1]{} : !0, !1").takes(&[VECTOR, INTEGER]).gives(Element(0))),
    ("VectorInsertDynamic",               form(" %1, %0[%2]{} : !0, !2").takes(&[VECTOR, Element(0), INTEGER]).gives(Same(0))),
    ("VectorShuffle",
        form("{} $components %0, %1 : !0, !1 -> !r").laid_out("% % components").takes(&[VECTOR, VECTOR]).gives(VECTOR).rule(Rule::Shuffle)),
    ("VectorTimesScalar",                 form(" %0, %1{} : (!0, !1) -> !r").takes(&[Outcome, Element(0)]).gives(VECTOR).rule(Rule::Gives(Floats))),
    ("MatrixTimesScalar",                 form(" %0, %1{} : !0, !1").takes(&[Is(Composite), Element(0)]).gives(Same(0))),
    ("MatrixTimesMatrix",                 MAPS_TWO.takes(&[MATRIX, MATRIX]).gives(MATRIX).rule(Rule::Product)),
    ("MatrixTimesVector",                 MAPS_TWO.takes(&[MATRIX, VECTOR]).gives(VECTOR).rule(Rule::Product)),
    ("VectorTimesMatrix",                 MAPS_TWO.takes(&[VECTOR, MATRIX]).gives(VECTOR).rule(Rule::Product)),
    ("Transpose",                         MAPS_ONE.takes(&[MATRIX]).gives(MATRIX)),

    // Memory.
    ("Load",
        form(" &class0 %0?( $memory_access?){} : !r").laid_out(ACCESS).takes(&[POINTER]).gives(Pointee(0))),
    ("Store",
        form(" &class0 %0, %1?( $memory_access?) : !1{}").laid_out(ACCESS).takes(&[POINTER, Pointee(0)])),
    ("CopyMemory",
        form(" &class0 %0, &class1 %1?( $memory_access?)?(, $source_memory_access?) : !p{}").takes(&[POINTER, POINTER])
            .laid_out("%* memory_access alignment memory_ids source_memory_access source_alignment source_memory_ids").rule(Rule::Copy)),
    ("AccessChain",
        form(" %0[%*]{} : !0, !* -> !r").takes(&[POINTER, INTEGER]).then(Many(INTEGER)).gives(POINTER).rule(Rule::Chain(1))),
    ("PtrAccessChain InBoundsPtrAccessChain",
        form(" %0[%1?( %*?)]{} : !0, !1?(, !*?) -> !r").takes(&[POINTER, INTEGER]).then(Many(INTEGER)).gives(POINTER).rule(Rule::Chain(2))),
    ("LifetimeStart LifetimeStop",        form(" %0, $size{} : !0").laid_out("% size").takes(&[POINTER])),
    ("AtomicIAdd AtomicISub AtomicAnd AtomicOr AtomicXor AtomicSMax AtomicSMin AtomicUMax AtomicUMin",
        ATOMIC.takes(&[POINTER, Pointee(0)]).rule(Rule::Gives(Integer))),
    ("AtomicIIncrement AtomicIDecrement", ATOMIC.takes(&[POINTER]).rule(Rule::Gives(Integer))),
    ("AtomicExchange",                    ATOMIC.takes(&[POINTER, Pointee(0)]).rule(Rule::Gives(Number))),
    ("EXT.AtomicFAdd",                    ATOMIC.takes(&[POINTER, Pointee(0)]).rule(Rule::Gives(Floats))),
    ("AtomicCompareExchange AtomicCompareExchangeWeak",
        form(" $memory_scope $equal_semantics $unequal_semantics %*{} : !0").takes(&[POINTER, Pointee(0), Pointee(0)]).gives(Pointee(0))
            .laid_out("% memory_scope equal_semantics unequal_semantics %*").rule(Rule::Gives(Integer))),
    ("ControlBarrier",                    form(" $execution_scope, $memory_scope, $memory_semantics{}").laid_out(BARRIER)),
    ("INTEL.ControlBarrierArrive INTEL.ControlBarrierWait", form(" $execution_scope $memory_scope $memory_semantics{}").laid_out(BARRIER)),
    ("MemoryBarrier",                     form(" $memory_scope, $memory_semantics{}").laid_out("memory_scope memory_semantics")),

    // Calls and the ends of functions.
    ("FunctionCall",
        form(" $callee(%*){} : (!*) -> !f").laid_out("callee %*").then(Many(Any)).results(Optional(Any))),
    ("INTEL.FunctionPointerCall",
        form(" %0(%*){} : (!0, (!*)) -> !f").takes(&[POINTER]).then(Many(Any)).results(Optional(Any)).rule(Rule::PointerCall)),
    ("Return Unreachable Kill EmitVertex EndPrimitive", form("{}")),
    ("ReturnValue",                       form(" %0{} : !0").takes(&[Any])),
    ("KHR.AssumeTrue",                    form(" %0{}").takes(&[Is(Boolean)])),
    ("CL.printf",                         form(" %0?( %*?){} : !0?(, !*?) -> !r").takes(&[POINTER]).then(Many(Any)).gives(INTEGER)),
    ("ExecutionMode",                     form(" $fn $execution_mode?(, $values?)").laid_out("fn execution_mode values")),
    ("ExecutionModeId",                   form(" $fn $execution_mode?(, $ids?)").laid_out("fn execution_mode ids")),

    // Groups.
    ("GroupIAdd GroupSMax GroupSMin GroupUMax GroupUMin KHR.GroupIMul", REDUCTION.takes(&[INTEGERS])),
    ("GroupFAdd GroupFMax GroupFMin KHR.GroupFMul", REDUCTION.takes(&[FLOATS])),
    ("GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformSMax GroupNonUniformSMin GroupNonUniformUMax \
      GroupNonUniformUMin GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor", CLUSTERED.gives(INTEGERS)),
    ("GroupNonUniformFAdd GroupNonUniformFMul GroupNonUniformFMax GroupNonUniformFMin", CLUSTERED.gives(FLOATS)),
    ("GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor", CLUSTERED.gives(Is(Booleans))),
    ("GroupBroadcast GroupNonUniformBroadcast GroupNonUniformShuffle GroupNonUniformShuffleXor \
      GroupNonUniformShuffleUp GroupNonUniformShuffleDown",
        scoped(" $execution_scope %0, %1{} : !0, !1").takes(&[Any, INTEGERS]).gives(Same(0))),
    ("GroupNonUniformQuadSwap",           scoped(" $execution_scope %0 %1{} : !0, !1").takes(&[Any, INTEGER]).gives(Same(0))),
    ("GroupNonUniformRotateKHR",
        scoped(" $execution_scope %0, %1?(, cluster_size(%2)?){} : !0, !1?(, !2?) -> !r").takes(&[Outcome, INTEGER]).then(Optional(INTEGER)).gives(Any)),
    ("GroupNonUniformElect",              scoped(" $execution_scope{} : !r").gives(Is(Boolean))),
    ("GroupNonUniformAll GroupNonUniformAny", scoped(" $execution_scope %0{} : !r").takes(&[Is(Boolean)]).gives(Is(Boolean))),
    ("GroupNonUniformAllEqual",           scoped(" $execution_scope %0{} : !0, !r").takes(&[Any]).gives(Is(Boolean))),
    ("GroupNonUniformBallot",             scoped(" $execution_scope %0{} : !r").takes(&[Is(Boolean)]).gives(VECTOR)),
    ("GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB", scoped(" $execution_scope %0{} : !0, !r").takes(&[VECTOR]).gives(INTEGER)),
    ("GroupNonUniformBallotBitCount",
        form(" $execution_scope $group_operation %0{} : !0 -> !r").laid_out(GROUP).takes(&[VECTOR]).gives(INTEGER)),
    ("KHR.SubgroupBallot",                form(" %0{} : !r").takes(&[Is(Boolean)]).gives(VECTOR)),
    ("INTEL.SubgroupBlockRead",           MAPS_ONE.takes(&[POINTER]).gives(Any)),
    // MLIR 22 reads the class here, but does not print it.
    ("INTEL.SubgroupBlockWrite",          form("?( &class0?) %0, %1 : !1").takes(&[POINTER, Any])),

    // Cooperative matrices.
    ("KHR.CooperativeMatrixLength",       form("{} : $cooperative_matrix_type").laid_out("cooperative_matrix_type").gives(INTEGER)),
    ("KHR.CooperativeMatrixLoad",
        form(" %0, %1, $matrix_layout?(, $memory_operand?)?(, $alignment?){} : !0, !1 -> !r").takes(&[POINTER, INTEGER]).gives(COOPERATIVE)
            .laid_out("% matrix_layout % memory_operand alignment")),
    ("KHR.CooperativeMatrixStore",
        form(" %0, %1, %2, $matrix_layout?(, $memory_operand?)?(, $alignment?){} : !0, !1, !2").takes(&[POINTER, COOPERATIVE, INTEGER])
            .laid_out("% % matrix_layout % memory_operand alignment")),
    ("KHR.CooperativeMatrixMulAdd",
        form(" %0, %1, %2?(, $matrix_operands?){} : !0, !1 -> !2").laid_out("%* matrix_operands").takes(&[COOPERATIVE; 3]).gives(Same(2))),

    // Images and meshes.
    ("Image",                             form(" %0{} : !0").takes(&[SAMPLED]).gives(ImageOf(0))),
    ("ImageQuerySize",                    MAPS_ONE.takes(&[Is(Image)]).gives(INTEGERS)),
    ("ImageRead ImageFetch",              IMAGE_TWO.takes(&[Is(Image), Any])),
    ("ImageSampleExplicitLod ImageSampleImplicitLod", IMAGE_TWO.takes(&[SAMPLED, Any])),
    ("ImageDrefGather ImageSampleProjDrefImplicitLod",
        form(" %0, %1, %2?( [$image_operands]?)?(, %*?){} : !0, !1, !2?(, !*?) -> !r").laid_out("% % % image_operands %*")
            .takes(&[SAMPLED, Any, Is(Float)]).then(Many(Any)).gives(Any)),
    ("ImageWrite",
        form(" %0, %1, %2?( [$image_operands]?)?(, %*?){} : !0, !1, !2?(, !*?)").laid_out("% % % image_operands %*")
            .takes(&[Is(Image), Any, Any]).then(Many(Any))),
    ("EXT.SetMeshOutputs",                form(" %*{} : !*").takes(&[INTEGER; 2])),
    ("EXT.EmitMeshTasks",                 form(" %*{} : !*").takes(&[INTEGER; 3]).then(Optional(POINTER))),
];

const INTEGERS: Fit = Is(Integers);
const FLOATS: Fit = Is(Floats);
const INTEGER: Fit = Is(Integer);
const VECTOR: Fit = Is(Vector);
const MATRIX: Fit = Is(Matrix);
const POINTER: Fit = Is(Pointer);
const SAMPLED: Fit = Is(SampledImage);
const COOPERATIVE: Fit = Is(Cooperative);

const ACCESS: &str = "%* memory_access alignment memory_ids";
const BARRIER: &str = "execution_scope memory_scope memory_semantics";
const GROUP: &str = "execution_scope group_operation %*";

const UNARY: Form = form(" %0 : !0{}").gives(Same(0));
const BINARY: Form = form(" %0, %1{} : !r").takes(&[Outcome; 2]);
const TERNARY: Form = form(" %0, %1, %2{} : !r").takes(&[Outcome; 3]);
const COMPARISON: Form = form(" %0, %1 : !0{}").gives(Like(Booleans, 0));
const CAST: Form = form(" %0{} : !0 to !r");
const MAPS_ONE: Form = form(" %0{} : !0 -> !r");
const MAPS_TWO: Form = form(" %0, %1{} : !0, !1 -> !r");
const ATOMIC: Form =
    form(" $memory_scope $semantics %*{} : !0").laid_out("% memory_scope semantics %*").gives(Pointee(0));
const REDUCTION: Form = form(" $execution_scope $group_operation %0{} : !0").laid_out(GROUP).gives(Same(0));
const CLUSTERED: Form = form(" $execution_scope $group_operation %0?( cluster_size(%1)?){} : !0?(, !1?) -> !r")
    .laid_out(GROUP)
    .takes(&[Outcome])
    .then(Optional(INTEGER));
const IMAGE_TWO: Form = form(" %0, %1?( [$image_operands]?)?(, %*?){} : !0, !1?(, !*?) -> !r")
    .laid_out("% % image_operands %*")
    .then(Many(Any))
    .gives(Any);

const fn form(syntax: &'static str) -> Form {
    Form::new(syntax)
}

const fn scoped(syntax: &'static str) -> Form {
    form(syntax).laid_out("execution_scope %*")
}

/// Each name, with its row and its offset there.
pub(super) fn instructions() -> impl Iterator<Item = (&'static str, u16, u16)> {
    (0..).zip(INSTRUCTIONS).flat_map(|(row, (names, _))| {
        names
            .split(' ')
            .scan(0, move |start, name| Some((name, row, std::mem::replace(start, *start + name.len() as u16 + 1))))
    })
}
