fn f(a: u32) {
    switch a {
        case 1: { }
        case 1: { return; } // error: the same value
        default: { }
    }
}
