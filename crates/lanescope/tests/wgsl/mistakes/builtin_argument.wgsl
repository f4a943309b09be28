fn f(a: u32) {
    let b = a + 1;
    _ = 1.0 +
        sqrt(b); // error: wrong type passed as argument #1 to `sqrt`
}
