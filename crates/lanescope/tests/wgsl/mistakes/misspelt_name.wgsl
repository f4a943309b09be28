fn f(weight: f32) -> f32 {
    return wieght; // error: did you mean `weight`?
}
