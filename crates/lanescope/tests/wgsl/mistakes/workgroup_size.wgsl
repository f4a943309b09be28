@compute
@workgroup_size(8, 0) // error: 1 to 16384
fn main() {}
