// A format of packed weights, and kernels that read it. The benchmark puts a number in place of each hash sign.

struct Block# {
    half scale;
    half offset;
    uchar packed[16];
};

struct Shape# {
    uint rows, columns, depth;
    ulong row_bytes;
};

constant float levels#[16] = {-8.#, -6.5, -5.1, -3.9, -2.8, -1.8, -0.9, 0.0, 0.9, 1.8, 2.8, 3.9, 5.1, 6.5, 8.0, 9.#};

template <typename Tile> void unpack#(device const Block# *block, short side, thread Tile &tile) {
    const float scale = block->scale, offset = block->offset;
    for (short i = 0; i < 16; ++i) {
        tile[i / 4][i % 4] = scale * levels#[(block->packed[i] >> (4 * side)) & 15] + offset;
    }
}

template <typename T, typename Tile, short Steps>
kernel void product#(constant Shape# &shape, device const char *weights, device const T *inputs, device float *outputs,
                     threadgroup T *staged [[threadgroup(0)]], uint2 group [[threadgroup_position_in_grid]],
                     ushort index [[thread_index_in_threadgroup]], ushort team [[simdgroup_index_in_threadgroup]]) {
    simdgroup_float8x8 sums[Steps];
    for (short i = 0; i < Steps; ++i) sums[i] = make_filled_simdgroup_matrix<float, 8>(0.0f);
    const uint row = min(group.y * 32 + index / 2, shape.rows - 1);
    device const Block# *block = (device const Block# *)(weights + row * shape.row_bytes);
    for (uint start = 0; start < shape.depth; start += 32, ++block) {
        Tile tile;
        unpack#(block, index % 2, tile);
        threadgroup_barrier(mem_flags::mem_threadgroup);
        for (short i = 0; i < 16; ++i) staged[16 * index + i] = tile[i / 4][i % 4];
        threadgroup_barrier(mem_flags::mem_threadgroup);
        for (short slice = 0; slice < 4; ++slice) {
            simdgroup_matrix<T, 8, 8> left, right;
            simdgroup_load(left, staged + 256 * team + 8 * slice, 32);
            for (short i = 0; i < Steps; ++i) {
                simdgroup_load(right, inputs + (start + 8 * slice) * shape.columns + 8 * (Steps * group.x + i), shape.columns);
                simdgroup_multiply_accumulate(sums[i], left, right, sums[i]);
            }
        }
    }
    device float *corner = outputs + (group.y * 32 + team * 8) * shape.columns + 8 * Steps * group.x;
    for (short i = 0; i < Steps; ++i) simdgroup_store(sums[i], corner + 8 * i, shape.columns);
}

template [[host_name("product_f32_#")]] kernel decltype(product#<float, float4x4, 4>) product#<float, float4x4, 4>;
template [[host_name("product_f16_#")]] kernel decltype(product#<half, half4x4, 8>) product#<half, half4x4, 8>;

kernel void expand#(device const Block# *blocks, device float4x4 *tiles, uint index [[thread_position_in_grid]]) {
    float4x4 tile;
    unpack#(blocks + index / 2, index % 2, tile);
    tiles[index] = tile;
}

