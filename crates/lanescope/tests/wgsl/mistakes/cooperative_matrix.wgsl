enable wgpu_cooperative_matrix;
@compute @workgroup_size(32)
fn main() {
    var tile: coop_mat8x8<f32, C>; // error: cooperative matrices are not supported
    _ = tile;
}
