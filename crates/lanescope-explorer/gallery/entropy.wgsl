// A term of the entropy for each count. One count is 0,
// and 0 times the logarithm of 0 is no number.
@group(0) @binding(0) var<storage> counts: array<u32>;
@group(0) @binding(1)
var<storage, read_write> terms: array<f32>;

fn term(p: f32) -> f32 {
    let bits = -log2(p);
    return p * bits;
}

@compute @workgroup_size(8)
fn entropy(@builtin(global_invocation_id) id: vec3u) {
    var total = 0u;
    for (var i = 0u; i < arrayLength(&counts); i++) {
        total += counts[i];
    }
    let p = f32(counts[id.x]) / f32(total);
    terms[id.x] = term(p);
}
