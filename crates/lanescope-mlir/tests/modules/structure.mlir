// Globals, constants, decorations and control flow that MLIR 22 has. The module is valid.
!data = !spirv.struct<Data, (i32 [0, NonWritable], !spirv.matrix<2 x vector<2xf32>> [16, ColMajor, MatrixStride=16],
                             !spirv.rtarray<si32, stride=4> [48]), Block>

spirv.module @"a module" Logical GLSL450 requires #spirv.vce<v1.4,
    [Shader, Linkage, Int8, Int16, Int64, Float16, Float64, ReplicatedCompositesEXT], [SPV_EXT_replicated_composites]> {
  spirv.SpecConstant @flag = true
  spirv.SpecConstant @count spec_id(7) = -3 : si16
  spirv.SpecConstant @scale spec_id(8) = 1.5 : f32
  spirv.SpecConstantComposite @scales (@scale, @scale) : vector<2xf32>
  spirv.EXT.SpecConstantCompositeReplicate @same (@scale) : vector<3xf32>
  spirv.GlobalVariable @data bind(1, 2) {coherent} : !spirv.ptr<!data, StorageBuffer>
  spirv.GlobalVariable @implied bind(0, 0) : !spirv.ptr<!spirv.struct<(f32 [0])>, Uniform>
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @start initializer(@scales) : !spirv.ptr<vector<2xf32>, Private>

  spirv.func @constants() -> f32 "Const" {
    %0 = spirv.Constant 255 : ui8
    %1 = spirv.Constant -9223372036854775808 : si64
    %2 = spirv.Constant 0.1 : f16
    %3 = spirv.Constant 0xFFC00001 : f32
    %4 = spirv.Constant -4.9406564584124654E-324
    %5 = spirv.Constant dense<[true, false]> : vector<2xi1>
    %6 = spirv.Constant dense<"0x0000803F000000C0"> : vector<2xf32>
    %7 = spirv.Constant dense<[[1, 2, 3], [4, 5, -6]]> : tensor<2x3xi16> : !spirv.array<2 x !spirv.array<3 x i16>>
    %8 = spirv.Constant [dense<7> : vector<2xi32>, dense<[2, 3]> : vector<2xi32>] : !spirv.array<2 x vector<2xi32>>
    %9 = spirv.EXT.ConstantCompositeReplicate [2.0 : f32] : vector<4xf32>
    %10 = spirv.Undef : i32
    %count = spirv.mlir.referenceof @count : si16
    %11 = spirv.SpecConstantOperation wraps "spirv.IMul"(%count, %count) : (si16, si16) -> si16
    %all = spirv.CompositeConstruct %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11
        : (ui8, si64, f16, f32, f64, vector<2xi1>, vector<2xf32>, !spirv.array<2 x !spirv.array<3 x i16>>,
           !spirv.array<2 x vector<2xi32>>, vector<4xf32>, i32, si16)
        -> !spirv.struct<(ui8, si64, f16, f32, f64, vector<2xi1>, vector<2xf32>, !spirv.array<2 x !spirv.array<3 x i16>>,
                          !spirv.array<2 x vector<2xi32>>, vector<4xf32>, i32, si16)>
    %sum = spirv.FAdd %3, %3 {no_contraction, relaxed_precision} : f32
    spirv.ReturnValue %sum : f32
  }

  spirv.func @"flow\0A"(%n: i32 {spirv.decoration = #spirv.decoration<RelaxedPrecision>}, %c: i1) -> i32 "DontInline" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %r:2 = spirv.mlir.selection control(Flatten) -> i32, i32 {
      spirv.BranchConditional %c [3, 1], ^then, ^merge(%n, %zero : i32, i32)
    ^then:
      %square = spirv.IMul %n, %n {no_signed_wrap} : i32
      spirv.Branch ^merge(%square, %one : i32, i32)
    ^merge(%a: i32, %b: i32):
      spirv.mlir.merge %a, %b : i32, i32
    }
    %last = spirv.mlir.loop control(DontUnroll) -> i32 {
      spirv.Branch ^header(%r#1 : i32)
    ^header(%i: i32):
      %step = spirv.mlir.selection -> i32 {
        spirv.Switch %i : i32, [default: ^other, -1: ^first, 4: ^second]
      ^second:
        spirv.Branch ^merge(%n : i32)
      ^first:
        spirv.Branch ^second
      ^other:
        %late = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
        %loaded = spirv.Load "Function" %late : i32
        spirv.Branch ^merge(%loaded : i32)
      ^merge(%chosen: i32):
        spirv.mlir.merge %chosen : i32
      }
      %more = spirv.SLessThan %i, %r#0 : i32
      spirv.BranchConditional %more, ^continue, ^merge
    ^continue:
      %next = spirv.IAdd %i, %step : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge %i : i32
    }
    spirv.Branch ^first
  ^second:
    %result = spirv.FunctionCall @outside(%made_below) : (i32) -> i32
    spirv.ReturnValue %result : i32
  ^first:
    %made_below = spirv.ISub %last, %one : i32
    spirv.Branch ^second
  }

  spirv.func @outside(i32) -> i32 "None" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_type = <Import>, linkage_name = "from elsewhere">
  }

  spirv.func @ends(%c: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^a, ^b
    ^a:
      spirv.Return
    ^b:
      spirv.Return
    ^merge:
      spirv.mlir.merge
    }
    spirv.Branch ^end
  ^end:
    spirv.Unreachable
  }

  spirv.func @main() "None" attributes {gpu.known_block_size = array<i32: 4, 2, 1>, workgroup_attributions = 0 : i64} {
    %data = spirv.mlir.addressof @data : !spirv.ptr<!data, StorageBuffer>
    %c0 = spirv.Constant 0 : i32
    %first = spirv.AccessChain %data[%c0] : !spirv.ptr<!data, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @data, @id
  spirv.ExecutionMode @main "LocalSize", 4, 2, 1
}
