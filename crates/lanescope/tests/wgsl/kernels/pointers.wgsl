// Pointers to members and elements as arguments.
// bind: 0=u32:1,0,0,0
// want: 0=2,11,22,5
@group(0) @binding(0) var<storage, read_write> results: array<u32>;
struct Tally { sums: array<u32, 2>, spare: vec2u }
var<private> total: Tally;

fn raise(sum: ptr<function, u32>, amount: u32) -> u32 {
    *sum += amount;
    return *sum;
}

fn raise_both(sums: ptr<function, array<u32, 2>>) {
    for (var i = 0; i < 2; i++) { _ = raise(&sums[i], 1); }
}

fn double(sums: ptr<private, array<u32, 2>>) { sums[1] *= 2; }

@compute @workgroup_size(1)
fn main() {
    var own: Tally;
    let chosen = &own.sums[results[0]];
    results[3] = raise(chosen, 5);
    _ = raise(chosen, 4);
    raise_both(&own.sums);
    raise_both(&own.sums);
    total = own;
    double(&total.sums);
    results[0] = own.sums[0];
    results[1] = own.sums[1];
    results[2] = total.sums[1];
}
