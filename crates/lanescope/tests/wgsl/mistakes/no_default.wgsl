override first = 1;
override width: u32; // error: use --spec width=VALUE
@compute @workgroup_size(width, u32(first))
fn main() {}
