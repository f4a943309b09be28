fn g() { if true { _ = 1; } }
fn f(a: u32) {
    for (var i = 0u; i < 2; i++) {
        if i == 0 { g(); } else {
            let b = a[i] + 1; // error: takes an index
        }
    }
    g();
}
