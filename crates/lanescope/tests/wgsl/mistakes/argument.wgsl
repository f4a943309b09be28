fn g(x: f32) {}
fn f(a: u32) {
    let b = a * 2;
    g(b); // error: `u32`
}
