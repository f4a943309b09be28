@group(0) @binding(0) var<storage> x: array<f32>;
fn f() {
    let first = &x[0];
    *first = 1.0; // error: cannot be written to
}
