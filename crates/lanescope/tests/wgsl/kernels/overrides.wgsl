// Overrides as sizes, as lengths and in each other's defaults. A buffer that is not used may be bound.
// set: width=4 3=-2 halve=true unused=1
// bind: 0=zeros:16 1.5=zeros:4
// want: 0=-12,-8,-4,0
override width: u32;
@id(3) override gain = 1;
override halve = false;
override scale = select(4, 2, halve) * gain;
override unused: f32;
override never_set: f32;

@group(0) @binding(0) var<storage, read_write> results: array<i32>;
@group(1) @binding(5) var<storage> spare: f32;
var<workgroup> tile: array<i32, width * 2>;

@compute @workgroup_size(width / 2, width / 2)
fn main(@builtin(local_invocation_index) i: u32) {
    tile[i + width] = i32(i) * scale;
    workgroupBarrier();
    results[i] = tile[2 * width - 1 - i];
}
