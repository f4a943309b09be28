#version 460
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 1) in;
// run: --groups 2 --bind 0=zeros:16

layout(binding = 0) buffer Data { uint arrived; uint parts[2]; uint total; };

void main() {
    parts[gl_WorkGroupID.x] = 1; // finding: data-race
    if (atomicAdd(arrived, 1u, gl_ScopeDevice, 0, gl_SemanticsRelaxed) == 1)
        total = parts[0] + parts[1]; // finding: data-race
}
