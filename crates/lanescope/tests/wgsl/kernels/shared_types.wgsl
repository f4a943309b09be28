// The same types in buffers and in other memory, copied whole in every direction.
// bind: 0=u32:1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 1=zeros:80 2=f32:1,2,3,4
// want: 1=9,10,0,0,13,14,15,16,1,2,0,0,5,6,7,108,3,4,7,0
struct Item { key: vec2u, @align(16) parts: array<u32, 4> }
struct Pair { items: array<Item, 2> }
struct Results { swapped: Pair, rest: array<u32> }
struct Turn { by: mat2x2f }

@group(0) @binding(0) var<storage> given: Pair;
@group(0) @binding(1) var<storage, read_write> results: Results;
@group(0) @binding(2) var<uniform> turn: Turn;
var<workgroup> staged: array<Item, 2>;
var<private> last: array<u32, 4>;

fn raised(item: Item) -> Item {
    var copy = item;
    copy.parts[3] += 100;
    return copy;
}

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) i: u32) {
    staged[i] = given.items[i];
    workgroupBarrier();
    if i == 0 {
        results.swapped = Pair(array(staged[1], raised(staged[0])));
        let whole = given;
        last = whole.items[i].parts;
        var own = turn;
        results.rest[0] = u32(own.by[1].x);
        results.rest[1] = arrayLength(&results.rest);
        results.rest[2] = last[2];
    }
}
