@group(0) @binding(0) var<storage> a: f32;
@group(0) @binding(0) var<storage, read_write> b: f32; // error: another variable with its binding
@compute @workgroup_size(1)
fn main() { b = a; }
