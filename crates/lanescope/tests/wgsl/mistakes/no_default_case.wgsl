fn f(a: u32) {
    switch a { // error: `default`
        case 1: { return; }
    }
}
