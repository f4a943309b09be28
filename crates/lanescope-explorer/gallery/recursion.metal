// Each thread counts its steps to 1 under Collatz's rule,
// by recursion. The calls stay calls in the machine code.
#include <metal_stdlib>
using namespace metal;

uint next(uint n) {
    if (n % 2 == 0)
        return n / 2;
    return 3 * n + 1;
}

uint steps(uint n) {
    if (n <= 1)
        return 0;
    return 1 + steps(next(n));
}

kernel void collatz(const device uint *start,
                    device uint *result,
                    uint i [[thread_position_in_grid]]) {
    result[i] = steps(start[i]);
}
