fn f(count: u32) {
    let n = count + 1;
    if n { return; } // error: `bool`
}
