fn f(m: mat2x2f) {
    let twice = m + m;
    _ = twice < 1.0; // error: incompatible operands
}
