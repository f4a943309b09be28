// A SIMD function for simt.mlir, which moves each lane's value to the lane before.
//
//   lanescope val examples/simd.mlir
spirv.module Physical64 OpenCL requires #spirv.vce<v1.4,
    [Addresses, Kernel, Linkage, IndirectReferencesINTEL, VectorComputeINTEL],
    [SPV_INTEL_function_pointers, SPV_INTEL_vector_compute]> {
  spirv.func @rotate(%v: vector<4xf32>) -> vector<4xf32> "None" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_name = "rotate", linkage_type = <Export>>,
    ReferencedIndirectlyINTEL, StackCallINTEL, VectorComputeFunctionINTEL
  } {
    %moved = spirv.VectorShuffle [1 : i32, 2 : i32, 3 : i32, 0 : i32]
        %v, %v : vector<4xf32>, vector<4xf32> -> vector<4xf32>
    spirv.ReturnValue %moved : vector<4xf32>
  }
}
