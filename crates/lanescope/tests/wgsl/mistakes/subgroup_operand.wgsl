fn f(a: u32) {
    let odd = a % 2 == 1;
    _ = subgroupAdd(odd); // error: invalid type
}
