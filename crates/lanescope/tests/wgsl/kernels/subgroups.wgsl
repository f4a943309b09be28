// Subgroups as browsers spell them, in a workgroup of two dimensions.
// bind: 0=zeros:32
// want: 0=800,801,802,1803,804,805,806,807
enable f16, subgroups;
requires subgroup_id;
diagnostic(off, subgroup_uniformity);

@group(0) @binding(0) var<storage, read_write> results: array<u32>;

@compute @workgroup_size(4, 2)
fn main(@builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_id) group: u32) {
    results[lane] = 100 * subgroupAdd(1u) + lane + group;
    if lane >= 3 && subgroupElect() {
        results[lane] += 1000;
    }
}
