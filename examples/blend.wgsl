// Should fade from 0 to each value, but divides integers.
//
//   lanescope run examples/blend.wgsl --bind x=f32:8,8,8,8 --expect x=f32:0,2,4,6

@group(0) @binding(0) var<storage, read_write> x: array<f32>;

@compute @workgroup_size(4)
fn fade(@builtin(global_invocation_id) id: vec3u) {
    let weight = f32(id.x / arrayLength(&x));
    x[id.x] *= weight;
}
