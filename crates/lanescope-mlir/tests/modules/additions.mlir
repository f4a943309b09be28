// The spellings that MLIR 22 lacks. The module is valid.
!square = !spirv.INTEL.functionptr<(i32) -> i32, CodeSectionINTEL>
!node = !spirv.struct<Node, (i32, !spirv.ptr<!spirv.struct<Node>, CrossWorkgroup>), CPacked>
!picture = !spirv.image<none, Dim2D, NoDepth, NonArrayed, SingleSampled, SamplerUnknown, Unknown, ReadOnly>

spirv.module Physical64 OpenCL requires #spirv.vce<v1.4,
    [Addresses, Kernel, Linkage, Int8, Int64, Pipes, ImageBasic, VectorComputeINTEL,
     FunctionPointersINTEL, IndirectReferencesINTEL, MemoryAccessAliasingINTEL],
    [SPV_INTEL_function_pointers, SPV_INTEL_vector_compute, SPV_INTEL_memory_access_aliasing, SPV_KHR_non_semantic_info]> {
  "spirv.AliasDomainDeclINTEL"() <{sym_name = "domain"}> : () -> ()
  "spirv.AliasScopeDeclINTEL"() <{sym_name = "scope", literals = [@domain]}> : () -> ()
  "spirv.AliasScopeListDeclINTEL"() <{sym_name = "scopes", literals = [@scope]}> : () -> ()
  "spirv.String"() <{sym_name = "format", literals = ["%d"]}> : () -> ()
  spirv.SpecConstant @size spec_id(0) = 4 : i32
  "spirv.SpecConstantOp"() <{sym_name = "twice", type = i32, literals = ["IMul", @size, 2 : i32]}> : () -> ()
  spirv.SpecConstantComposite @sizes (@size, 1 : i32, 1 : i32) : vector<3xi32>
  spirv.GlobalVariable @tile {alignment_id = @size} : !spirv.ptr<!spirv.array<@twice x f32>, Workgroup>
  spirv.GlobalVariable @list initializer(#spirv.null : !node) {alignment = 8 : i32} : !spirv.ptr<!node, CrossWorkgroup>
  spirv.GlobalVariable @table initializer([@square, @square]) {constant} : !spirv.ptr<!spirv.array<2 x !square>, CrossWorkgroup>

  spirv.func @square(%n: i32 {spirv.func_param_attr = [#spirv.function_parameter_attribute<Zext>]}) -> i32 "None"
      attributes {ReferencedIndirectlyINTEL, StackCallINTEL, VectorComputeFunctionINTEL} {
    %wide = spirv.Constant dense<3> : vector<4xi32>
    %pair = spirv.Constant [1 : i32, 2.0 : f32] : !spirv.struct<(i32, f32)>
    %0 = spirv.CompositeExtract %wide[3 : i32] : vector<4xi32>
    %1 = spirv.CompositeExtract %pair[0 : i32] : !spirv.struct<(i32, f32)>
    spirv.ReturnValue %0 : i32
  }

  spirv.func @main(%p: !spirv.ptr<i32, CrossWorkgroup> {spirv.alignment = 4 : i32}, %picture: !picture,
                   %sampler: !spirv.sampler, %pipe: !spirv.Pipe<"ReadOnly">) "None" {
    %local = spirv.Variable : !spirv.ptr<i8, Function>
    spirv.{LifetimeStart LifetimeStop} %local, 0 : !spirv.ptr<i8, Function>
    %n = spirv.Load "CrossWorkgroup" %p ["Aligned|NoAliasINTELMask", 4, @scopes] : i32
    %f = spirv.INTEL.ConstantFunctionPointer @square : !square
    %0 = spirv.INTEL.FunctionPointerCall %f(%n) : (!square, (i32)) -> i32
    %1 = "spirv.CL.clz"(%0) : (i32) -> i32
    %2 = "spirv.CopyObject"(%1) : (i32) -> i32
    %size = spirv.mlir.referenceof @size : i32
    %3 = "spirv.AtomicIAdd"(%p, %size, %size, %2) <{literals = []}> : (!spirv.ptr<i32, CrossWorkgroup>, i32, i32, i32) -> i32
    %4 = "spirv.ExtInst"(%3) <{set = "NonSemantic.DebugPrintf", literals = ["DebugPrintf", @format]}> : (i32) -> none
    spirv.mlir.loop control(PartialCount) parameters(4) {
      spirv.Branch ^header
    ^header:
      %more = spirv.IEqual %n, %3 : i32
      spirv.BranchConditional %more, ^continue, ^merge
    ^continue:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  "spirv.EntryPoint"() <{execution_model = #spirv.execution_model<Kernel>, fn = @main, interface = [], name = "another name"}> : () -> ()
  spirv.ExecutionModeId @main "LocalSizeId", @size, 1 : i32, 1 : i32
}
