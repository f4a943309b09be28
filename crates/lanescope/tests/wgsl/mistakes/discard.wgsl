@compute @workgroup_size(1)
fn main() {
    discard; // error: only another stage
}
