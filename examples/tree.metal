// Sums the leaves under each node of a binary tree, by recursion. Node n has the children 2n and 2n + 1, and a node
// that holds 0 is no leaf.
//
//   lanescope run examples/tree.metal --local 4 --bind nodes=u32:9,0,0,0,1,2,3,4 --bind sums=zeros:16 --print sums

#include <metal_stdlib>
using namespace metal;

uint total(const device uint *nodes, uint node) {
    uint value = nodes[node];
    return value != 0 ? value : total(nodes, 2 * node) + total(nodes, 2 * node + 1);
}

kernel void tree(const device uint *nodes, device uint *sums, uint node [[thread_position_in_grid]]) {
    sums[node] = total(nodes, node);
}
