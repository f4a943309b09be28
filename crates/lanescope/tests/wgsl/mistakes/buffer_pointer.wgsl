requires unrestricted_pointer_parameters;
var<workgroup> total: u32;
fn clear(
    p: ptr<workgroup, u32>, // error: `unrestricted_pointer_parameters` is not supported
) { *p = 0; }
@compute @workgroup_size(1)
fn main() { clear(&total); }
