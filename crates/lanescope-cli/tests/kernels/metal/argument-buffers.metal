// Pointers in buffers, each of which is bound by its name.
// run: --local 2 --bind net.weights=f32:1,2 --bind net.layers[1].bias=i16:-3,4 --bind net.tables[1]=u32:7,8
// run: --bind net.head.sums=zeros:8 --bind rows[0]=i32:5,6 --bind 7=i32:9 --bind 8=i32:10

#include "expect.h"

struct Layer {
    uchar width;
    const device short *bias;
};
struct Head {
    device float *sums [[id(0)]];
    constant Head *next [[id(1)]];
};
struct Weighted {
    constant float *weights;
};
struct Net : Weighted {
    Layer layers[2];
    array<device uint *, 2> tables;
    constant Head *head;
};
struct Loose {
    device int *first [[buffer(7)]];
    constant int &second [[buffer(8)]];
};

kernel void arguments(HARNESS, constant Net &net, device int *constant *rows, Loose loose) {
    net.head->sums[me] = net.weights[me] + net.layers[V(1)].bias[me];
    EXPECT(net.head->sums[me] == (me ? 6 : -2));
    Net copy = net;
    EXPECT(copy.tables[V(1)][me] == 7 + me && rows[0][me] == int(5 + me));
    EXPECT(*loose.first == 9 && loose.second == 10);
}
