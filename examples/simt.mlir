// A SIMT kernel that imports a SIMD function from simd.mlir.
//
//   lanescope link -g examples/simt.mlir examples/simd.mlir -o rotate.spv
!simd = !spirv.INTEL.functionptr<(vector<4xf32>) -> vector<4xf32>, CodeSectionINTEL>
!element = !spirv.ptr<f32, CrossWorkgroup>

spirv.module Physical64 OpenCL requires #spirv.vce<v1.4,
    [Addresses, Kernel, Linkage, Int64, SubgroupDispatch, FunctionPointersINTEL], [SPV_INTEL_function_pointers]> {
  spirv.GlobalVariable @global_id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi64>, Input>

  spirv.func @invoke_simd(!simd, f32) -> f32 "None" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_name = "__builtin_invoke_simd", linkage_type = <Import>>
  }
  spirv.func @rotate(vector<4xf32>) -> vector<4xf32> "None" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_name = "rotate", linkage_type = <Import>>
  }

  spirv.func @kernel(%data: !element) "None" {
    %ids_at = spirv.mlir.addressof @global_id : !spirv.ptr<vector<3xi64>, Input>
    %ids = spirv.Load "Input" %ids_at : vector<3xi64>
    %id = spirv.CompositeExtract %ids[0 : i32] : vector<3xi64>
    %at = spirv.InBoundsPtrAccessChain %data[%id] : !element, i64 -> !element
    %own = spirv.Load "CrossWorkgroup" %at : f32 loc("rotate.py":12:9)
    %rotate = spirv.INTEL.ConstantFunctionPointer @rotate : !simd
    %next = spirv.FunctionCall @invoke_simd(%rotate, %own) : (!simd, f32) -> f32
    spirv.Store "CrossWorkgroup" %at, %next : f32 loc("rotate.py":14:5)
    spirv.Return
  }

  spirv.EntryPoint "Kernel" @kernel, @global_id
  spirv.ExecutionMode @kernel "LocalSize", 8, 1, 1
  spirv.ExecutionMode @kernel "SubgroupSize", 4
}
