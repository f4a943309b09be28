#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference : require
#pragma use_vulkan_memory_model
// The operands that each memory qualifier gives a load or store in the Vulkan memory model.
struct Pair { int a[2]; bool b; };
layout(buffer_reference) workgroupcoherent buffer Remote { vec3 v; int i; };
layout(binding = 0) buffer Data {
    coherent vec2 plain; devicecoherent int device; queuefamilycoherent int family; workgroupcoherent Pair group;
    subgroupcoherent int subgroup; nonprivate int bare; volatile uint changing; nonprivate vec2 unshared; Remote remote;
};
layout(binding = 1, r32i) workgroupcoherent uniform iimage2D image;
layout(binding = 2, r32ui) volatile uniform uimage2DMS samples;
layout(binding = 3) nonprivate uniform sampler2D plane;
shared Pair pair;
shared vec3 triple;

void swap(inout int value) { value = -value; }

void main() {
    device = family + subgroup + bare + int(changing);
    unshared.yx = plain;
    plain.x++;
    triple.xz = triple.yy + plain;
    triple[device] += 1.0;
    pair = group;
    group = pair;
    swap(family);
    remote.v.zx = remote.v.yy;
    remote.i--;
    imageStore(image, ivec2(0), imageLoad(image, ivec2(1)) + ivec4(texelFetch(plane, ivec2(0), 0)));
    imageStore(samples, ivec2(0), 1, imageLoad(samples, ivec2(1), 2));

    atomicAdd(changing, 1u);
    atomicStore(device, atomicLoad(family, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire | gl_SemanticsMakeVisible),
                gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
    atomicCompSwap(pair.a[0], 1, 2, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease,
                   gl_StorageSemanticsShared, gl_SemanticsAcquire);
    imageAtomicStore(image, ivec2(0), imageAtomicLoad(image, ivec2(1), gl_ScopeDevice, 0, 0), gl_ScopeDevice, 0, 0);
    imageAtomicAdd(samples, ivec2(0), 1, 1u);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    memoryBarrier(gl_ScopeQueueFamily, gl_StorageSemanticsImage, gl_SemanticsRelease | gl_SemanticsMakeAvailable);
    memoryBarrierBuffer();
}
