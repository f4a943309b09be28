#version 460
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_clock : require
#extension GL_ARB_shader_group_vote : require
#extension GL_ARM_shader_core_builtins : require
#extension GL_EXT_device_group : require
#extension GL_EXT_expect_assume : require
#extension GL_EXT_shader_quad_control : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_EXT_split_barrier : require
#extension GL_INTEL_shader_integer_functions2 : require
#extension GL_KHR_compute_shader_derivatives : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_NV_shader_sm_builtins : require
#extension GL_NV_shader_subgroup_partitioned : require
layout(local_size_x = 8, local_size_y = 8, derivative_group_quadsKHR) in;
layout(binding = 0) buffer Data { uint64_t time; uvec2 halves; uint u; int i; vec3 v; };
layout(binding = 1) uniform sampler2D picture;

void main() {
    bool is_low = gl_SubGroupInvocationARB < gl_SubGroupSizeARB / 2;
    time = (ballotARB(is_low) & gl_SubGroupLtMaskARB) + clockARB() + clockRealtimeEXT() + timeAMD();
    halves = clock2x32ARB() - clockRealtime2x32EXT();
    v = readInvocationARB(v, 3) + readFirstInvocationARB(v);
    if (anyInvocationARB(is_low) != allInvocationsEqualARB(is_low) || subgroupQuadAll(is_low)) u = mbcntAMD(time);

    v = mid3(v, addInvocationsAMD(v), swizzleInvocationsAMD(v, uvec4(1, 0, 3, 2)));
    i = max3(i, minInvocationsExclusiveScanNonUniformAMD(i), writeInvocationAMD(i, 7, 0));
    v.xy = cubeFaceCoordAMD(v) * cubeFaceIndexAMD(v);

    uvec4 equals = subgroupPartitionNV(i);
    v = subgroupPartitionedInclusiveAddNV(v, equals);
    u = subgroupPartitionedXorNV(u, equals);
    u += gl_SMIDNV * gl_WarpsPerSMNV + gl_WarpIDNV + gl_CoreIDARM + gl_WarpMaxIDARM + gl_DeviceIndex;

    controlBarrierArrive();
    assumeEXT(u > 0);
    if (expectEXT(i, 0) != 0) u = countLeadingZeros(u) + absoluteDifference(i, 4) + addSaturate(u, average(u, 2u));
    controlBarrierWait();

    v = dFdx(v) + fwidthFine(v) + texture(picture, v.xy).rgb;
    v.xy = textureQueryLod(picture, v.xy);
}
