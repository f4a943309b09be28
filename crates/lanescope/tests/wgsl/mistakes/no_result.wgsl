const one = 1.0;
fn f(count: u32) -> f32 { // error: must return `f32` on every path
    if count > 2 { return one; }
}
