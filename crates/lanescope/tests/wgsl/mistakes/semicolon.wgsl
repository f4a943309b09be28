fn f() {
    let a = 1 // error: expected `;`
    let b = 2;
}
