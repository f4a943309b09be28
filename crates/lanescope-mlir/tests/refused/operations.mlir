// Each marked line is refused when it alone is put into this module, with a message that has the words of its mark.
!unary = !spirv.INTEL.functionptr<(i32) -> i32, CodeSectionINTEL>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @data : !spirv.ptr<!spirv.struct<(i32, f32)>, Private>
  spirv.SpecConstant @size = 4 : i32
  spirv.SpecConstant @size = 5 : i32 // error: `@size` is defined a second time
  spirv.SpecConstant @list = [1 : i32] // error: needs a boolean, an integer or a float
  spirv.SpecConstantComposite @pair (@size) : vector<2xi32> // error: cannot make `vector<2xi32>` of 1 part
  spirv.SpecConstantComposite @own (@own) : !spirv.array<1 x i32> // error: needs a value of the type `i32`
  "spirv.SpecConstantOp"() <{sym_name = "loop", type = i32, literals = ["Not", @loop]}> : () -> () // error: by way of itself
  spirv.GlobalVariable @a : i32 // error: needs a pointer type
  spirv.GlobalVariable @a : !spirv.ptr<i32, Function> // error: cannot have the storage class Function
  spirv.GlobalVariable @a : !spirv.ptr<i32, Wokgroup> // error: did you mean `Workgroup`?
  spirv.GlobalVariable @a : !nothing // error: `!nothing` is not defined
  spirv.GlobalVariable @a : !spirv.pointer<i32> // error: has no type `!spirv.pointer`
  spirv.GlobalVariable @a : !spirv.ptr<!spirv.array<0 x i32>, Private> // error: at least one element
  spirv.GlobalVariable @a : !spirv.ptr<!spirv.struct<S, (!spirv.struct<S>)>, Private> // error: contains itself
  spirv.GlobalVariable @a : !spirv.ptr<!spirv.struct<S>, Private> // error: members are given nowhere
  spirv.GlobalVariable @a : !spirv.ptr<memref<4xf32>, Private> // error: `convert-memref-to-spirv`
  spirv.GlobalVariable @a : !spirv.ptr<vector<2x2xf32>, Private> // error: `convert-vector-to-spirv`
  spirv.GlobalVariable @a built_in("Nonsense") : !spirv.ptr<i32, Input> // error: this is about `built_in`
  spirv.GlobalVariable @a initializer(@size) : !spirv.ptr<f32, Private> // error: of the type `f32`, not `i32`
  spirv.GlobalVariable @"a\00" : !spirv.ptr<f32, Private> // error: a zero byte
  spirv.func @declared() "None" // error: has no body
  spirv.func @two() -> (i32, i32) "None" // error: one result at most
  spirv.func @open() "None" { %0 = spirv.Undef : i32 } // error: lacks a branch or a return
  spirv.func @wrong() -> i32 "None" { spirv.Return } // error: needs 1 returned value, not 0
  spirv.EntryPoint "GLCompute" @data // error: needs a function
  spirv.EntryPoint "Kernel" @main spirv.EntryPoint "Kernel" @main // error: repeats an entry point
  spirv.ExecutionMode @main "LocalSize", 1, 1 // error: needs an integer here
  %0 = spirv.Constant 1 : i32 // error: cannot stand outside a function
  func.func @host() { return } // error: `convert-func-to-spirv`
  spirv.ARM.Graph @graph() // error: is not supported

  spirv.func @square(%n: i32) -> i32 "None" {
    spirv.ReturnValue %n : i32
  }
  spirv.func @main(%i: i32, %s: si32, %x: f32, %c: i1, %v: vector<2xf32>, %f: !unary) "None" {
    %data = spirv.mlir.addressof @data : !spirv.ptr<!spirv.struct<(i32, f32)>, Private>
    %p = spirv.Variable : !spirv.ptr<i32, Function>
    %0 = spirv.IAdd %i, %i i32 // error: expected `:`, not `i32`
    %0 = spirv.IAdd %i, %i : // error: expected a type before the end of the line
    %0 = spirv.IAddd %i, %i : i32 // error: did you mean `IAdd`?
    %0 = spv.IAdd %i, %i : i32 // error: it is now `spirv.`
    %0 = arith.addi %i, %i : i32 // error: `convert-arith-to-spirv`
    %0 = "builtin.unrealized_conversion_cast"(%i) : (i32) -> index // error: `reconcile-unrealized-casts`
    %0 = spirv.CopyObject %i : i32 // error: only a generic form
    %0 = spirv.IAdd %i, %later : i32 // error: `%later` is not defined
    %0 = spirv.IAdd %i, %0 : i32 // error: is not made on every path
    %p = spirv.IAdd %i, %i : i32 // error: `%p` is defined a second time
    %0, %1 = spirv.IAdd %i, %i : i32 // error: has 1 result, but the text names 2
    %0 = spirv.IAdd %i, %s : i32 // error: needs `i32` for operand 2, not `si32`
    %0 = spirv.FAdd %i, %i : i32 // error: needs floats for its result
    %0 = spirv.IEqual %x, %i : i32 // error: `%x` has the type `f32`, but is used here as `i32`
    %0 = "spirv.IAdd"(%i) : (i32) -> i32 // error: must have 2 operands, not 1
    %0 = "spirv.IAdd"(%i, %i) : (i32) -> i32 // error: 2 operands, but this list has 1 type
    %0 = "spirv.Constant"() : () -> i32 // error: needs the property `value`
    %0 = "spirv.Not"(%i) <{sym_name = "a"}> : (i32) -> i32 // error: has no property `sym_name`
    %0 = "spirv.CopyObject"(%i, %i) : (i32, i32) -> i32 // error: more operands than OpCopyObject takes
    %0 = "spirv.Phi"(%i) : (i32) -> i32 // error: cannot stand inside a function
    "spirv.MemoryBarrier"() <{memory_scope = 1, memory_semantics = 0}> : () -> () // error: needs a scope for `memory_scope`
    %0 = spirv.Constant 256 : i8 // error: does not fit `i8`
    %0 = spirv.Constant -1 : ui32 // error: does not fit `ui32`
    %0 = spirv.Constant 1 : f32 // error: needs a full stop
    %0 = spirv.Constant 1 : index // error: `convert-index-to-spirv`
    %0 = spirv.Constant dense<[1, 2, 3]> : vector<2xi32> // error: do not have the shape
    %0 = spirv.Constant dense<[[1], [2, 3]]> : tensor<2x1xi32> : !spirv.array<2 x i32> // error: differ in length
    %0 = spirv.Constant dense<1> : tensor<3xi32> : !spirv.array<2 x i32> // error: not `tensor<3xi32>`
    %0 = spirv.Constant dense<1> : vector<70000xi32> // error: the most is 65532
    %0 = spirv.Constant dense_resource<blob> : vector<2xi32> // error: is not supported
    %0 = spirv.Load "Function %p : i32 // error: does not end on its line
    %0 = spirv.Load "Private" %p : i32 // error: a pointer of class Private
    %0 = spirv.Load "Function" %p : f32 // error: needs `i32` for its result
    %0 = spirv.Load "Function" %p ["Aligned"] : i32 // error: the alignment
    spirv.Store "Function" %p, %i : i32 {no_contraction} // error: cannot have the decoration `no_contraction`
    %0 = spirv.AccessChain %data[%i] : !spirv.ptr<!spirv.struct<(i32, f32)>, Private>, i32 -> !spirv.ptr<i32, Private> // error: needs a `spirv.Constant`
    %0 = spirv.CompositeExtract %v[2 : i32] : vector<2xf32> // error: has the index 2, which lies outside
    %0 = spirv.CompositeConstruct %x : (f32) -> vector<2xf32> // error: needs 2 components
    %0 = spirv.VectorShuffle [4 : i32] %v, %v : vector<2xf32>, vector<2xf32> -> vector<1xf32> // error: picks the component 4
    %0 = spirv.Bitcast %i : i32 to i64 // error: must keep the number of bits
    %0 = spirv.Bitcast %i : i32 to i32 // error: must change the type
    %0 = spirv.Dot %x, %x : f32 -> f32 // error: needs a vector for operand 1
    %0 = spirv.Undef : f64 %1 = spirv.GL.Sin %0 : f64 // error: floats of at most 32 bits
    %0 = spirv.UConvert %i : i32 to si32 // error: must change the width
    %0 = spirv.Variable init(%i) : !spirv.ptr<i32, Function> // error: can only start as a constant
    %0 = spirv.mlir.referenceof @size : f32 // error: gives `i32`, not `f32`
    %0 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%i, %i) : (i32, i32) -> i32 // error: whose operands are constants
    %0 = spirv.FunctionCall @sqaure(%i) : (i32) -> i32 // error: did you mean `square`?
    spirv.FunctionCall @square(%i) : (i32) -> () // error: but expects nothing
    %0 = spirv.INTEL.FunctionPointerCall %i(%i) : (i32, (i32)) -> i32 // error: needs a pointer for operand 1
    %0 = spirv.INTEL.FunctionPointerCall %p(%i) : (!spirv.ptr<i32, Function>, (i32)) -> i32 // error: needs a function pointer
    %0 = spirv.INTEL.FunctionPointerCall %f(%x) : (!unary, (f32)) -> i32 // error: needs `i32` for argument 1
    %0 = spirv.INTEL.ConstantFunctionPointer @main : !unary // error: names a function of the type
    spirv.Return // error: ends a block, but more follows it
    spirv.Branch ^nowhere // error: has no block `^nowhere`
    spirv.Branch ^next(%i : i32) ^next: // error: needs 0 block arguments, not 1
    spirv.mlir.selection { spirv.Branch ^end ^end: spirv.Return } // error: holds only `spirv.mlir.merge`
    %0 = spirv.mlir.selection -> i32 { spirv.Branch ^end ^end: spirv.mlir.merge } // error: needs 1 value, not 0
    spirv.mlir.loop { spirv.Branch ^a ^a: spirv.Branch ^b ^b: spirv.Branch ^c ^c: spirv.mlir.merge } // error: a branch back
    spirv.BranchConditional %c, ^a, ^b ^a: %0 = spirv.Not %i : i32 spirv.Branch ^b ^b: spirv.Not %0 : i32 // error: on every path
    spirv.Return
  }
}
