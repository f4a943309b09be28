fn f() {
    var a: array<u32, 4>;
    a[4] = 1; // error: index 4 is out of bounds
}
