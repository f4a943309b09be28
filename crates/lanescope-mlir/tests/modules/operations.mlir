// Every instruction of MLIR 22 once. A line with `{A B}` in a name stands for one line for each.
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
!storage = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>
!sampled = !spirv.sampled_image<!image>
!grid = !spirv.array<2 x !spirv.array<3 x i32>>
!pair = !spirv.struct<(i32, i32)>
!matrix = !spirv.matrix<2 x vector<4xf32>>
!tensor = !spirv.arm.tensor<2x3xi32>
!a = !spirv.coopmatrix<8x16xi8, Subgroup, MatrixA>
!b = !spirv.coopmatrix<16x8xi8, Subgroup, MatrixB>
!c = !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>

spirv.module Physical64 OpenCL requires #spirv.vce<v1.6, [Kernel, Addresses, Linkage], []> {
  spirv.func @numbers(%i: i32, %j: i32, %long: i64, %x: f32, %y: f32, %t: i1, %u: i1, %v: vector<4xf32>, %w: vector<4xf32>) "None" {
    spirv.{IAdd ISub IMul SDiv UDiv SMod SRem UMod BitwiseAnd BitwiseOr BitwiseXor} %i, %j : i32
    spirv.{GL.SMax GL.SMin GL.UMax GL.UMin CL.s_max CL.s_min CL.u_max CL.u_min} %i, %j : i32
    spirv.{FAdd FSub FMul FDiv FMod FRem GL.FMax GL.FMin GL.Pow GL.Cross GL.Reflect} %v, %w : vector<4xf32>
    spirv.{CL.atan2 CL.fmax CL.fmin CL.pow} %x, %y : f32
    spirv.{GL.SClamp GL.UClamp} %i, %j, %j : i32
    spirv.{GL.FClamp GL.Fma CL.fma CL.mix} %x, %y, %y : f32
    spirv.{SNegate Not BitCount BitReverse GL.SAbs GL.SSign GL.FindILsb GL.FindSMsb GL.FindUMsb CL.s_abs} %i : i32
    spirv.{FNegate GL.Acos GL.Acosh GL.Asin GL.Asinh GL.Atan GL.Atanh GL.Ceil GL.Cos GL.Cosh GL.Exp GL.Exp2} %x : f32
    spirv.{GL.FAbs GL.FSign GL.Floor GL.Fract GL.InverseSqrt GL.Log GL.Log2 GL.Normalize GL.Round} %x : f32
    spirv.{GL.RoundEven GL.Sin GL.Sinh GL.Sqrt GL.Tan GL.Tanh CL.acos CL.acosh CL.asin CL.asinh CL.atan} %x : f32
    spirv.{CL.atanh CL.ceil CL.cos CL.cosh CL.erf CL.exp CL.fabs CL.floor CL.log CL.rint CL.round CL.rsqrt} %x : f32
    spirv.{CL.sin CL.sinh CL.sqrt CL.tan CL.tanh IsNan IsInf IsFinite} %v : vector<4xf32>
    spirv.{IEqual INotEqual SGreaterThan SGreaterThanEqual SLessThan SLessThanEqual} %i, %j : i32
    spirv.{UGreaterThan UGreaterThanEqual ULessThan ULessThanEqual} %i, %j : i32
    spirv.{FOrdEqual FOrdNotEqual FOrdGreaterThan FOrdGreaterThanEqual FOrdLessThan FOrdLessThanEqual} %x, %y : f32
    spirv.{FUnordEqual FUnordNotEqual FUnordGreaterThan FUnordGreaterThanEqual FUnordLessThan} %x, %y : f32
    spirv.{FUnordLessThanEqual Ordered Unordered} %v, %w : vector<4xf32>
    spirv.{LogicalAnd LogicalOr LogicalEqual LogicalNotEqual} %t, %u : i1
    spirv.LogicalNot %t : i1
    spirv.Select %t, %v, %w : i1, vector<4xf32>
    spirv.{ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic} %long, %j : i64, i32
    spirv.BitFieldInsert %i, %j, %long, %j : i32, i64, i32
    spirv.{BitFieldSExtract BitFieldUExtract} %i, %long, %j : i32, i64, i32
    spirv.{IAddCarry ISubBorrow SMulExtended UMulExtended} %i, %j : !pair
    spirv.Dot %v, %w : vector<4xf32> -> f32
    spirv.{SDot UDot SUDot} %i, %j, <PackedVectorFormat4x8Bit> : i32 -> i64
    spirv.{SDotAccSat UDotAccSat SUDotAccSat} %i, %j, %long, <PackedVectorFormat4x8Bit> : i32 -> i64
    spirv.GL.FMix %x : f32, %y : f32, %y : f32 -> f32
    spirv.GL.Ldexp %x : f32, %i : i32 -> f32
    spirv.GL.FrexpStruct %x : f32 -> !spirv.struct<(f32, i32)>
    %two = spirv.GL.UnpackHalf2x16 %i : i32 -> vector<2xf32>
    spirv.GL.UnpackSnorm4x8 %i : i32 -> vector<4xf32>
    spirv.GL.PackHalf2x16 %two : vector<2xf32> -> i32
    spirv.GL.PackSnorm4x8 %v : vector<4xf32> -> i32
    spirv.GL.Length %v : vector<4xf32> -> f32
    spirv.GL.Distance %v, %w : vector<4xf32>, vector<4xf32> -> f32
    spirv.{ConvertFToS ConvertFToU Bitcast} %x : f32 to i32
    spirv.{ConvertSToF ConvertUToF} %i : i32 to f32
    spirv.{SConvert UConvert} %i : i32 to i64
    spirv.FConvert %x : f32 to bf16
    %short = spirv.INTEL.ConvertFToBF16 %x : f32 to i16
    spirv.INTEL.ConvertBF16ToF %short : i16 to f32
    spirv.INTEL.RoundFToTF32 %x : f32 to f32
    spirv.KHR.AssumeTrue %t
    spirv.Return
  }

  spirv.func @composites(%i: i32, %x: f32, %two: vector<2xf32>, %v: vector<4xf32>, %m: !matrix, %g: !grid) -> i32 "Pure" {
    spirv.CompositeConstruct %x, %two, %x : (f32, vector<2xf32>, f32) -> vector<4xf32>
    %part = spirv.CompositeExtract %g[1 : i32, 2 : i32] : !grid
    spirv.CompositeInsert %i, %g[0 : i32, 1 : i32] : i32 into !grid
    spirv.VectorExtractDynamic %v[%i] : vector<4xf32>, i32
    spirv.VectorInsertDynamic %x, %v[%i] : vector<4xf32>, i32
    spirv.VectorShuffle [5 : i32, -1 : i32, 0 : i32] %v, %two : vector<4xf32>, vector<2xf32> -> vector<3xf32>
    spirv.VectorTimesScalar %v, %x : (vector<4xf32>, f32) -> vector<4xf32>
    spirv.MatrixTimesScalar %m, %x : !matrix, f32
    %t = spirv.Transpose %m : !matrix -> !spirv.matrix<4 x vector<2xf32>>
    spirv.MatrixTimesMatrix %m, %t : !matrix, !spirv.matrix<4 x vector<2xf32>> -> !spirv.matrix<4 x vector<4xf32>>
    spirv.MatrixTimesVector %m, %two : !matrix, vector<2xf32> -> vector<4xf32>
    spirv.VectorTimesMatrix %v, %m : vector<4xf32>, !matrix -> vector<2xf32>
    spirv.ReturnValue %part : i32
  }

  spirv.func @memory(%i: i32, %j: i32, %x: f32, %p: !spirv.ptr<i32, CrossWorkgroup>, %q: !spirv.ptr<i32, Workgroup>,
                     %f: !spirv.ptr<f32, Workgroup>, %g: !spirv.ptr<!grid, CrossWorkgroup>, %text: !spirv.ptr<i8, UniformConstant>) "None" {
    spirv.Load "CrossWorkgroup" %p ["Volatile|Aligned", 4] : i32
    spirv.Store "Workgroup" %q, %i ["Nontemporal"] : i32
    spirv.CopyMemory "Workgroup" %q, "CrossWorkgroup" %p ["Aligned", 4], ["Aligned", 8] : i32
    spirv.AccessChain %g[%i, %j] : !spirv.ptr<!grid, CrossWorkgroup>, i32, i32 -> !spirv.ptr<i32, CrossWorkgroup>
    spirv.PtrAccessChain %p[%i] : !spirv.ptr<i32, CrossWorkgroup>, i32 -> !spirv.ptr<i32, CrossWorkgroup>
    spirv.InBoundsPtrAccessChain %g[%i %j, %i] : !spirv.ptr<!grid, CrossWorkgroup>, i32, i32, i32 -> !spirv.ptr<i32, CrossWorkgroup>
    %address = spirv.ConvertPtrToU %p : !spirv.ptr<i32, CrossWorkgroup> to i64
    spirv.ConvertUToPtr %address : i64 to !spirv.ptr<f32, CrossWorkgroup>
    %any = spirv.PtrCastToGeneric %q : !spirv.ptr<i32, Workgroup> to !spirv.ptr<i32, Generic>
    spirv.{GenericCastToPtr GenericCastToPtrExplicit} %any : !spirv.ptr<i32, Generic> to !spirv.ptr<i32, Workgroup>
    spirv.{AtomicIAdd AtomicISub AtomicAnd AtomicOr AtomicXor} <Device> <None> %p, %i : !spirv.ptr<i32, CrossWorkgroup>
    spirv.{AtomicSMax AtomicSMin AtomicUMax AtomicUMin AtomicExchange} <Workgroup> <Release> %q, %i : !spirv.ptr<i32, Workgroup>
    spirv.{AtomicIIncrement AtomicIDecrement} <Workgroup> <Acquire> %q : !spirv.ptr<i32, Workgroup>
    spirv.{AtomicCompareExchange AtomicCompareExchangeWeak} <Workgroup> <Release> <None> %q, %i, %j : !spirv.ptr<i32, Workgroup>
    spirv.EXT.AtomicFAdd <Workgroup> <None> %f, %x : !spirv.ptr<f32, Workgroup>
    spirv.ControlBarrier <Workgroup>, <Device>, <AcquireRelease|WorkgroupMemory>
    spirv.{INTEL.ControlBarrierArrive INTEL.ControlBarrierWait} <Workgroup> <Device> <None>
    spirv.MemoryBarrier <Device>, <Release|UniformMemory>
    spirv.INTEL.SubgroupBlockRead %p : !spirv.ptr<i32, CrossWorkgroup> -> i32
    spirv.INTEL.SubgroupBlockWrite "CrossWorkgroup" %p, %i : i32
    spirv.CL.printf %text %i, %x : !spirv.ptr<i8, UniformConstant>, i32, f32 -> i32
    spirv.Return
  }

  spirv.func @groups(%i: i32, %x: f32, %t: i1, %p: !spirv.ptr<i8, StorageBuffer>, %b: !b, %c: !c) "Inline" {
    %c1 = spirv.Constant 1 : i32
    %c4 = spirv.Constant 4 : i32
    spirv.{GroupIAdd GroupSMax GroupSMin GroupUMax GroupUMin KHR.GroupIMul} <Workgroup> <Reduce> %i : i32
    spirv.{GroupFAdd GroupFMax GroupFMin KHR.GroupFMul} <Subgroup> <InclusiveScan> %x : f32
    spirv.{GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformSMax GroupNonUniformSMin} <Subgroup> <Reduce> %i : i32 -> i32
    spirv.{GroupNonUniformUMax GroupNonUniformUMin GroupNonUniformBitwiseAnd} <Subgroup> <ExclusiveScan> %i : i32 -> i32
    spirv.{GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor} <Subgroup> <ClusteredReduce> %i cluster_size(%c4) : i32, i32 -> i32
    spirv.{GroupNonUniformFAdd GroupNonUniformFMul GroupNonUniformFMax GroupNonUniformFMin} <Subgroup> <Reduce> %x : f32 -> f32
    spirv.{GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor} <Subgroup> <Reduce> %t : i1 -> i1
    spirv.{GroupBroadcast GroupNonUniformBroadcast GroupNonUniformShuffle} <Subgroup> %x, %c4 : f32, i32
    spirv.{GroupNonUniformShuffleXor GroupNonUniformShuffleUp GroupNonUniformShuffleDown} <Subgroup> %x, %i : f32, i32
    spirv.GroupNonUniformQuadSwap <Subgroup> %x %c1 : f32, i32
    spirv.GroupNonUniformRotateKHR <Subgroup> %x, %i : f32, i32 -> f32
    spirv.GroupNonUniformRotateKHR <Subgroup> %x, %i, cluster_size(%c4) : f32, i32, i32 -> f32
    spirv.GroupNonUniformElect <Subgroup> : i1
    spirv.{GroupNonUniformAll GroupNonUniformAny} <Subgroup> %t : i1
    spirv.GroupNonUniformAllEqual <Subgroup> %x : f32, i1
    %ballot = spirv.GroupNonUniformBallot <Subgroup> %t : vector<4xi32>
    spirv.{GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB} <Subgroup> %ballot : vector<4xi32>, i32
    spirv.GroupNonUniformBallotBitCount <Subgroup> <Reduce> %ballot : vector<4xi32> -> i32
    spirv.KHR.SubgroupBallot %t : vector<4xi32>
    spirv.KHR.CooperativeMatrixLength : !a
    %a = spirv.KHR.CooperativeMatrixLoad %p, %i, <ColumnMajor>, <Aligned>, 16 : !spirv.ptr<i8, StorageBuffer>, i32 -> !a
    %sum = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c, <ASigned|AccSat> : !a, !b -> !c
    spirv.KHR.CooperativeMatrixStore %p, %sum, %i, <RowMajor> : !spirv.ptr<i8, StorageBuffer>, !c, i32
    spirv.Return
  }

  spirv.func @tensors(%ranked: !spirv.arm.tensor<?x?xi8>, %any: !spirv.arm.tensor<*xi8>) "None" {
    %0 = spirv.Constant dense<[[0, 0, 0], [1, 2, 3]]> : !tensor
    %1 = spirv.Constant dense<0> : !tensor
    %2 = spirv.EXT.ConstantCompositeReplicate [2 : i32] : !tensor
    %3 = spirv.EXT.ConstantCompositeReplicate [0 : i32] : !tensor
    spirv.CompositeConstruct %0, %1, %2, %3 : (!tensor, !tensor, !tensor, !tensor) -> !spirv.array<4 x !tensor>
    %4 = spirv.EXT.ConstantCompositeReplicate [[1 : i32, 2 : i32, 3 : i32]] : !spirv.array<4 x !grid>
    spirv.CompositeExtract %4[3 : i32] : !spirv.array<4 x !grid>
    spirv.Return
  }

  spirv.func @graphics(%s: !sampled, %w: !storage, %at: vector<2xf32>, %texel: vector<2xi32>, %x: f32, %i: i32) "None" {
    %image = spirv.Image %s : !sampled
    spirv.ImageQuerySize %w : !storage -> vector<2xi32>
    spirv.ImageFetch %image, %texel : !image, vector<2xi32> -> vector<4xf32>
    %read = spirv.ImageRead %w, %texel : !storage, vector<2xi32> -> vector<4xf32>
    spirv.ImageWrite %w, %texel, %read : !storage, vector<2xi32>, vector<4xf32>
    spirv.ImageSampleExplicitLod %s, %at ["Grad"], %at, %at : !sampled, vector<2xf32>, vector<2xf32>, vector<2xf32> -> vector<4xf32>
    spirv.ImageSampleImplicitLod %s, %at ["Bias"], %x : !sampled, vector<2xf32>, f32 -> vector<4xf32>
    spirv.ImageDrefGather %s, %at, %x : !sampled, vector<2xf32>, f32 -> vector<4xf32>
    spirv.ImageSampleProjDrefImplicitLod %s, %read, %x : !sampled, vector<4xf32>, f32 -> f32
    spirv.{EmitVertex EndPrimitive}
    spirv.EXT.SetMeshOutputs %i, %i : i32, i32
    spirv.Kill
  }
}
