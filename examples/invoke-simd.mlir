// A SIMT kernel hands its subgroup's values to a SIMD function, which sees all eight as one vector.
//
//   lanescope run examples/invoke-simd.mlir --bind data=i32:1,2,3,4,5,6,7,8 --bind backwards=u32:0 --print data:i32
!lanes = vector<8xi32>
!simd = !spirv.INTEL.functionptr<(!lanes) -> !lanes, CodeSectionINTEL>
!element = !spirv.ptr<i32, CrossWorkgroup>

spirv.module Physical64 OpenCL requires #spirv.vce<v1.4,
    [Addresses, Kernel, Linkage, Int64, Vector16, SubgroupDispatch, FunctionPointersINTEL, IndirectReferencesINTEL,
     VectorComputeINTEL], [SPV_INTEL_function_pointers, SPV_INTEL_vector_compute]> {
  spirv.GlobalVariable @global_id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi64>, Input>

  // The driver supplies this. It gathers an argument from every lane, and deals the result out again.
  spirv.func @invoke_simd(!simd, i32) -> i32 "None" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_name = "__builtin_invoke_simd", linkage_type = <Import>>
  }

  // Adds to each lane those before it, in three steps. Component 8 of a shuffle is a zero.
  spirv.func @prefix_sum(%v: !lanes) -> !lanes "None"
      attributes {ReferencedIndirectlyINTEL, StackCallINTEL, VectorComputeFunctionINTEL} {
    %zero = spirv.Constant dense<0> : !lanes
    %by1 = spirv.VectorShuffle [8 : i32, 0 : i32, 1 : i32, 2 : i32, 3 : i32, 4 : i32, 5 : i32, 6 : i32]
        %v, %zero : !lanes, !lanes -> !lanes
    %pairs = spirv.IAdd %v, %by1 : !lanes
    %by2 = spirv.VectorShuffle [8 : i32, 8 : i32, 0 : i32, 1 : i32, 2 : i32, 3 : i32, 4 : i32, 5 : i32]
        %pairs, %zero : !lanes, !lanes -> !lanes
    %fours = spirv.IAdd %pairs, %by2 : !lanes
    %by4 = spirv.VectorShuffle [8 : i32, 8 : i32, 8 : i32, 8 : i32, 0 : i32, 1 : i32, 2 : i32, 3 : i32]
        %fours, %zero : !lanes, !lanes -> !lanes
    %sums = spirv.IAdd %fours, %by4 : !lanes
    spirv.ReturnValue %sums : !lanes
  }

  spirv.func @suffix_sum(%v: !lanes) -> !lanes "None"
      attributes {ReferencedIndirectlyINTEL, StackCallINTEL, VectorComputeFunctionINTEL} {
    %turned = spirv.VectorShuffle [7 : i32, 6 : i32, 5 : i32, 4 : i32, 3 : i32, 2 : i32, 1 : i32, 0 : i32]
        %v, %v : !lanes, !lanes -> !lanes
    %sums = spirv.FunctionCall @prefix_sum(%turned) : (!lanes) -> !lanes
    %back = spirv.VectorShuffle [7 : i32, 6 : i32, 5 : i32, 4 : i32, 3 : i32, 2 : i32, 1 : i32, 0 : i32]
        %sums, %sums : !lanes, !lanes -> !lanes
    spirv.ReturnValue %back : !lanes
  }

  spirv.func @scan(%data: !element, %backwards: i32) "None" {
    %c0 = spirv.Constant 0 : i32
    %prefix = spirv.INTEL.ConstantFunctionPointer @prefix_sum : !simd
    %suffix = spirv.INTEL.ConstantFunctionPointer @suffix_sum : !simd
    %forwards = spirv.IEqual %backwards, %c0 : i32
    %chosen = spirv.Select %forwards, %prefix, %suffix : i1, !simd

    %ids_at = spirv.mlir.addressof @global_id : !spirv.ptr<vector<3xi64>, Input>
    %ids = spirv.Load "Input" %ids_at : vector<3xi64>
    %id = spirv.CompositeExtract %ids[0 : i32] : vector<3xi64>
    %at = spirv.InBoundsPtrAccessChain %data[%id] : !element, i64 -> !element
    %own = spirv.Load "CrossWorkgroup" %at : i32
    %sum = spirv.FunctionCall @invoke_simd(%chosen, %own) : (!simd, i32) -> i32
    spirv.Store "CrossWorkgroup" %at, %sum : i32
    spirv.Return
  }

  spirv.EntryPoint "Kernel" @scan, @global_id
  spirv.ExecutionMode @scan "LocalSize", 8, 1, 1
  spirv.ExecutionMode @scan "SubgroupSize", 8
}
