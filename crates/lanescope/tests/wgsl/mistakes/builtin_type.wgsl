@compute @workgroup_size(1)
fn main(
    @builtin(local_invocation_index) i: u32,
    @builtin(global_invocation_id) id: u32, // error: parameter `id`
) {}
