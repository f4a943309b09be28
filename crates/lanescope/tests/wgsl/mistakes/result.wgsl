fn f(count: u32) -> f32 {
    let n = count + 1;
    if n > 2 { return n; } // error: `u32`
    return 1.0;
}
