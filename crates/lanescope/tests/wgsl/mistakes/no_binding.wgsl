const n = 4;
var<storage> x: array<f32, n>; // error: needs `@group` and `@binding`
