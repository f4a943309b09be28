// Loops, switches, pointers and constant tables.
// bind: 0=zeros:24
// want: 0=3,14,100,104,25,0
@group(0) @binding(0) var<storage, read_write> results: array<u32>;
const steps = array(3u, 1u, 4u, 1u, 5u, 9u);
struct Tally { sums: array<u32, 2> }

fn add(to: ptr<function, u32>, amount: u32) { *to += amount; }

@compute @workgroup_size(6)
fn main(@builtin(local_invocation_id) id: vec3u) {
    var tally: Tally;
    var sum = 0u;
    switch id.x {
        case 0: { sum = steps[id.x]; }
        case 1, 4: {
            var k = 0u;
            loop {
                if k >= 6 { continue; }
                add(&sum, steps[k]);
                continuing {
                    k++;
                    break if k > id.x + 3;
                }
            }
            if id.x == 4 { sum += 2; }
        }
        case 5: { return; }
        default: { while sum < 100 { sum += select(10u, 13u, id.x > 2 && sum != 1); } }
    }
    tally.sums[1] = sum;
    results[id.x] = tally.sums[1];
}
