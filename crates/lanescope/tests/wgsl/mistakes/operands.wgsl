fn f(a: u32, b: f32) {
    let c = b * 2.0;
    _ = 1u +
        (a * c); // error: `*` does not take `u32` and `f32`
}
