// Counts how many values leave each remainder.
//
//   lanescope run examples/histogram.wgsl --spec bins=3 --bind values=u32:1,2,3,5,8 --bind counts=zeros:12 --print counts

override bins: u32 = 4;

@group(0) @binding(0) var<storage> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(8)
fn count(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&values) {
        atomicAdd(&counts[values[id.x] % bins], 1);
    }
}
