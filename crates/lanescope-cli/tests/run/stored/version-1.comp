// With version-1.metal, it has most of what an agx-bin can hold. Never compile the stored files again: they are what
// users have kept. This one came from
//
//   lanescope compile version-1.comp -g --spec bias=1000 --emit agx-bin -o version-1-glsl.bin

#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require

layout(local_size_x = 4) in;
layout(constant_id = 7) const uint bias = 0;

layout(buffer_reference) buffer Words { uint at[]; };
layout(push_constant) uniform Push { Words words; uint factor; };
layout(binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 2) buffer Tile { uint values[]; } tiles[];
layout(binding = 3) uniform Settings { uint offset; };

const uint PRIMES[8] = uint[](2, 3, 5, 7, 11, 13, 17, 19);
shared uint reversed[4];

uint pick(uint lane) {
    return tiles[nonuniformEXT(lane % 2)].values[lane / 2];
}

void main() {
    uint lane = gl_LocalInvocationIndex, first = 4 * gl_GlobalInvocationID.x;
    reversed[3 - lane] = pick(lane);
    barrier();
    results[first] = reversed[lane] + tiles[1].values[0];
    results[first + 1] = words.at[lane] * factor + offset;
    results[first + 2] = PRIMES[gl_GlobalInvocationID.x] * 100003 + bias;
    results[first + 3] = results.length() + gl_NumWorkGroups.x;
}
