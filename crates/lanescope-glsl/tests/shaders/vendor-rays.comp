#version 460
#extension GL_EXT_ray_flags_primitive_culling : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing_position_fetch : require
#extension GL_NV_cluster_acceleration_structure : require
#extension GL_NV_linear_swept_spheres : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(primitive_culling);
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Hits { uvec2 address; vec4 hits[]; };

bool is_solid(rayQueryEXT query) {
    return rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT;
}

void main() {
    rayQueryEXT query, shadow;
    vec3 along = vec3(gl_GlobalInvocationID.xy, 1);
    rayQueryInitializeEXT(query, scene, gl_RayFlagsSkipAABBEXT, 0xff, vec3(0), 0.01, along, 1e4);
    while (rayQueryProceedEXT(query)) {
        if (is_solid(query)) rayQueryConfirmIntersectionEXT(query);
        else if (rayQueryGetIntersectionCandidateAABBOpaqueEXT(query)) rayQueryTerminateEXT(query);
        else rayQueryGenerateIntersectionEXT(query, rayQueryGetRayTMinEXT(query));
    }
    vec3 corners[3], ends[2];
    rayQueryGetIntersectionTriangleVertexPositionsEXT(query, true, corners);
    vec3 point = rayQueryGetIntersectionObjectToWorldEXT(query, true) * vec4(corners[0], 1);
    hits[0] = vec4(point, rayQueryGetIntersectionTEXT(query, true));
    hits[1] = vec4(rayQueryGetIntersectionBarycentricsEXT(query, true), rayQueryGetIntersectionClusterIdNV(query, true),
                   rayQueryGetIntersectionPrimitiveIndexEXT(query, true));

    rayQueryInitializeEXT(shadow, accelerationStructureEXT(address), gl_RayFlagsOpaqueEXT, 1, point, 0.0, along, 1.0);
    if (rayQueryIsSphereHitNV(shadow, true)) hits[2].x = rayQueryGetIntersectionSphereRadiusNV(shadow, true);
    if (rayQueryIsLSSHitNV(shadow, false)) rayQueryGetIntersectionLSSPositionsNV(shadow, false, ends);
}
