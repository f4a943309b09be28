#version 450
// glslang mixes up a `bool` with the `uint` that stands for it in a block.
struct Switch { bool is_on; };
struct Holder { Switch inner; };
layout(binding = 0) buffer Data { bool flags[2]; Switch stored; bool result; };
layout(binding = 1) uniform Settings { Switch initial; };

void main() {
    stored = initial;
    bool copy[2] = flags;
    Holder holder = Holder(stored);
    result = copy[1] && stored == holder.inner;
}
