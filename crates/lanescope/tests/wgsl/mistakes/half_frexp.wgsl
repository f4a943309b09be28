enable f16;
var<private> x: f16;
@compute @workgroup_size(1)
fn main() { x = frexp(x).fract; } // error: `frexp` of `f16` is not supported
