enable wgpu_ray_query;
@compute @workgroup_size(1)
fn main() {
    var query: ray_query; // error: ray queries are not supported
    rayQueryProceed(&query);
}
