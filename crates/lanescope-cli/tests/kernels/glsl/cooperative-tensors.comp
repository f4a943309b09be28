#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_EXT_buffer_reference : require
#include "expect.glsl"
layout(local_size_x = 16) in;
// target: vulkan1.3
// not as debug-info: glslang's -gVS gives a tensor layout the id 0 for its type, which spirv-val refuses too
// run: --bind 0=iota:f32:64 --bind 1=f32:10,u8:1,2,3,4,f32:-1,u8:5,6,7,8 --bind 2=zeros:256

layout(binding = 0) readonly buffer Source { float source[]; };
struct Block { float scale; uint8_t values[4]; };
layout(binding = 1) readonly buffer Blocks { Block blocks[]; };
layout(binding = 2) buffer Target { float target[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Encoded { Block block; };

#define MATRIX(M, N, USE) coopmat<float, gl_ScopeWorkgroup, M, N, gl_MatrixUse##USE>
#define SHOW(matrix, columns) barrier(); coopMatStore(matrix, target, 0, columns, gl_CooperativeMatrixLayoutRowMajor); barrier()
#define LAYOUT(MODE) setTensorLayoutDimensionNV(createTensorLayoutNV(2, gl_CooperativeMatrixClampMode##MODE##NV), 3, 4)

vec4 row(uint first) { return vec4(target[first], target[first + 1], target[first + 2], target[first + 3]); }
float decode(const in Encoded it, const in uint32_t block[2], const in uint32_t within[2]) {
    return it.block.scale * float(it.block.values[within[1]]) + float(block[0]);
}
float sum(const in float x, const in float y) { return x + y; }
float mixed(const in uint32_t r, const in uint32_t c, const in float own, const in float scale, const in float other) {
    return own * scale + other + float(100 * r + 10 * c);
}

void test() {
    MATRIX(2, 4, Accumulator) m;
    coopMatLoadTensorNV(m, source, 4, sliceTensorLayoutNV(setTensorLayoutClampValueNV(LAYOUT(Constant), floatBitsToUint(-7.0)), 2, 2, 1, 4));
    SHOW(m, 4);
    EXPECT(row(0) == vec4(13, 14, 15, -7) && row(4) == vec4(-7));
    coopMatLoadTensorNV(m, source, 0, sliceTensorLayoutNV(LAYOUT(ClampToEdge), -1, 2, 2, 4));
    SHOW(m, 4);
    EXPECT(row(0) == vec4(2, 3, 3, 3) && row(4) == row(0));
    coopMatLoadTensorNV(m, source, 0, sliceTensorLayoutNV(LAYOUT(Repeat), 2, 2, -2, 4));
    SHOW(m, 4);
    EXPECT(row(0) == vec4(10, 11, 8, 9) && row(4) == vec4(2, 3, 0, 1));
    coopMatLoadTensorNV(m, source, 0, sliceTensorLayoutNV(LAYOUT(MirrorRepeat), 2, 2, -2, 4));
    SHOW(m, 4);
    EXPECT(row(0) == vec4(10, 9, 8, 9) && row(4) == vec4(6, 5, 4, 5));

    tensorLayoutNV<2> wide = setTensorLayoutStrideNV(setTensorLayoutDimensionNV(createTensorLayoutNV(2), 4, 2), 8, 1);
    coopMatLoadTensorNV(m, source, 0, wide, createTensorViewNV(2, false, 1, 0));
    SHOW(m, 4);
    EXPECT(row(0) == vec4(0, 8, 16, 24) && row(4) == vec4(1, 9, 17, 25));
    coopMatLoadTensorNV(m, source, 40, wide, setTensorViewClipNV(createTensorViewNV(2), 1, 1, 1, 2));
    SHOW(m, 4);
    EXPECT(row(0) == vec4(0, 8, 16, 24) && row(4) == vec4(1, 40, 41, 25));

    coopMatLoadTensorNV(m, blocks, 0, setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(createTensorLayoutNV(2), 1, 4), 2, 4), decode);
    SHOW(m, 4);
    EXPECT(row(0) == vec4(10, 20, 30, 40) && row(4) == vec4(-4, -5, -6, -7));
    barrier();
    coopMatStoreTensorNV(m, target, 0, sliceTensorLayoutNV(LAYOUT(Repeat), 1, 2, 2, 4));
    barrier();
    EXPECT(row(4) == vec4(-4, -5, 10, 20) && row(8) == vec4(0, 0, -4, -5));

    MATRIX(2, 4, Accumulator) sums, each;
    MATRIX(1, 2, Accumulator) squares;
    coopMatReduceNV(sums, m, gl_CooperativeMatrixReduceRowNV, sum);
    coopMatPerElementNV(each, m, mixed, 2.0, sums);
    SHOW(each, 4);
    EXPECT(row(0) == vec4(120, 150, 180, 210) && row(4) == vec4(70, 78, 86, 94));
    coopMatReduceNV(sums, m, gl_CooperativeMatrixReduceColumnNV, sum);
    coopMatReduceNV(squares, sums, gl_CooperativeMatrixReduce2x2NV, sum);
    SHOW(squares, 2);
    EXPECT(row(0).xy == vec2(42, 114));

    MATRIX(4, 2, B) turned;
    coopMatTransposeNV(turned, m);
    SHOW(coopMatMulAdd(MATRIX(2, 4, A)(m), turned, MATRIX(2, 2, Accumulator)(1)), 2);
    EXPECT(row(0) == vec4(3001, -599, -599, 127));
}
