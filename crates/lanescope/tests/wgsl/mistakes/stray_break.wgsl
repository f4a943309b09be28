fn f() {
    let a = 1;
    break; // error: outside of a `loop`
}
