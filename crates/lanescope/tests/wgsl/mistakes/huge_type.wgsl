const n = 2000000000;
var<private> small: array<u32, 2>;
var<private> huge: array<u32, n>; // error: too large
fn f() {}
