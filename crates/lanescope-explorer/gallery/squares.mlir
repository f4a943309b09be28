// Squares each number, in MLIR's `spirv` dialect.
!data = !spirv.struct<(!spirv.rtarray<f32, stride=4> [0]), Block>
!buffer = !spirv.ptr<!data, StorageBuffer>
!element = !spirv.ptr<f32, StorageBuffer>
!ids = !spirv.ptr<vector<3xi32>, Input>

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @x bind(0, 0) : !buffer
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !ids
  spirv.func @squares() "None" {
    %id = spirv.mlir.addressof @id : !ids
    %ids = spirv.Load "Input" %id : vector<3xi32>
    %i = spirv.CompositeExtract %ids[0 : i32] : vector<3xi32>
    %zero = spirv.Constant 0 : i32
    %x = spirv.mlir.addressof @x : !buffer
    %at = spirv.AccessChain %x[%zero, %i] : !buffer, i32, i32 -> !element
    %value = spirv.Load "StorageBuffer" %at : f32
    %square = spirv.FMul %value, %value : f32
    spirv.Store "StorageBuffer" %at, %square : f32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @squares, @id
  spirv.ExecutionMode @squares "LocalSize", 32, 1, 1
}
