// What WGSL defines and SPIR-V does not.
// bind: 0=i32:0,-1,35,-2147483648 1=zeros:40
// want: 1=9,0,-2147483648,8,-2,24,2147483520,0,0,5
@group(0) @binding(0) var<storage> given: vec4i;
@group(0) @binding(1) var<storage, read_write> results: array<i32>;
var<workgroup> tile: array<i32, 300>;
var<workgroup> counter: atomic<i32>;

@compute @workgroup_size(1)
fn main() {
    let far = u32(given.z);
    results[0] = 9 / given.x;
    results[1] = 9 % given.x;
    results[2] = given.w / given.y;
    results[3] = 1i << far;
    results[4] = -16i >> far;
    results[5] = (vec2i(3) << vec2(1u, far)).y;
    results[6] = i32(f32(far) * 1e20);
    results[7] = tile[far];
    results[8] = atomicAdd(&counter, 5);
    for (var round = 0; round < 2; round++) {
        var fresh: i32;
        fresh += atomicLoad(&counter);
        results[9] = fresh;
    }
}
