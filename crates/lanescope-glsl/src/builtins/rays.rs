//! Ray queries, and the other functions on acceleration structures.

#![allow(clippy::enum_glob_use, clippy::wildcard_imports, reason = "a row has to fit on a line")]

use lanescope_spirv::spec::{Capability, Op};

use super::Row;
use super::patterns::*;
use super::signature::{Component, Shape, Signature, Slot};
use super::table::{NAME, UNNAMED, row};
use crate::features::*;
use crate::tree::Intrinsic::*;
use crate::tree::Scalar::*;
use crate::tree::Storage::Out;
use crate::tree::{Needs, TypeId};

const QUERIES: &Needs = &Needs("SPV_KHR_ray_query", &[Capability::RayQueryKHR]);
const POSITIONS: &Needs = &Needs("SPV_KHR_ray_tracing_position_fetch", &[Capability::RayQueryPositionFetchKHR]);
const CLUSTER: &Needs =
    &Needs("SPV_NV_cluster_acceleration_structure", &[Capability::RayTracingClusterAccelerationStructureNV]);
const SWEPT: &Needs = &Needs("SPV_NV_linear_swept_spheres", &[Capability::RayTracingLinearSweptSpheresGeometryNV]);
const SPHERES: &Needs = &Needs(SWEPT.0, &[SWEPT.1[0], Capability::RayTracingSpheresGeometryNV]);
const MICROMAP: &Needs = &Needs("SPV_NV_displacement_micromap", &[Capability::DisplacementMicromapNV]);

const QUERY: Slot = whole(TypeId::RAY_QUERY);
const SCENE: Slot = whole(TypeId::ACCELERATION_STRUCTURE);
const FLOAT: Slot = fixed(Float, 1);
const VEC3: Slot = fixed(Float, 3);
const TRANSFORM: Slot = Slot::new(Component::Fixed(Float), Shape::Matrix(4, 3));
const MICRO_VERTEX: &[Slot] = &[SCENE, INT, INT, INT, fixed(Int, 2)];

const fn of_ray(result: Slot) -> Signature {
    one(result, &[QUERY])
}

/// The `bool` chooses the committed intersection over the candidate.
const fn of_hit(result: Slot) -> Signature {
    one(result, &[QUERY, BOOL])
}

const fn output(length: u8, size: u8) -> Slot {
    Slot::new(Component::Fixed(Float), Shape::Array(length, size)).passed(Out)
}

#[rustfmt::skip]
pub(super) static ROWS: &[Row] = &[
    row("rayQueryInitializeEXT", NAME, RayQuery(Op::RayQueryInitializeKHR, QUERIES), &RAY_QUERY, &[
        one(VOID, &[QUERY, SCENE, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT]),
    ]),
    row("rayQueryGenerateIntersectionEXT", NAME, RayQuery(Op::RayQueryGenerateIntersectionKHR, QUERIES), &RAY_QUERY, &[one(VOID, &[QUERY, FLOAT])]),
    row("rayQueryTerminateEXT", UNNAMED, RayQuery(Op::RayQueryTerminateKHR, QUERIES), &RAY_QUERY, &[of_ray(VOID)]),
    row("rayQueryConfirmIntersectionEXT", UNNAMED, RayQuery(Op::RayQueryConfirmIntersectionKHR, QUERIES), &RAY_QUERY, &[of_ray(VOID)]),
    row("rayQueryProceedEXT", UNNAMED, RayQuery(Op::RayQueryProceedKHR, QUERIES), &RAY_QUERY, &[of_ray(BOOL)]),
    row("rayQueryGetRayTMinEXT", UNNAMED, RayQuery(Op::RayQueryGetRayTMinKHR, QUERIES), &RAY_QUERY, &[of_ray(FLOAT)]),
    row("rayQueryGetRayFlagsEXT", UNNAMED, RayQuery(Op::RayQueryGetRayFlagsKHR, QUERIES), &RAY_QUERY, &[of_ray(UINT)]),
    row("rayQueryGetWorldRayOriginEXT", UNNAMED, RayQuery(Op::RayQueryGetWorldRayOriginKHR, QUERIES), &RAY_QUERY, &[of_ray(VEC3)]),
    row("rayQueryGetWorldRayDirectionEXT", UNNAMED, RayQuery(Op::RayQueryGetWorldRayDirectionKHR, QUERIES), &RAY_QUERY, &[of_ray(VEC3)]),
    row("rayQueryGetIntersectionCandidateAABBOpaqueEXT", UNNAMED, RayQuery(Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR, QUERIES), &RAY_QUERY, &[of_ray(BOOL)]),
    row("rayQueryGetIntersectionTypeEXT", NAME, RayQuery(Op::RayQueryGetIntersectionTypeKHR, QUERIES), &RAY_QUERY, &[of_hit(UINT)]),
    row("rayQueryGetIntersectionTEXT", NAME, RayQuery(Op::RayQueryGetIntersectionTKHR, QUERIES), &RAY_QUERY, &[of_hit(FLOAT)]),
    row("rayQueryGetIntersectionInstanceCustomIndexEXT", NAME, RayQuery(Op::RayQueryGetIntersectionInstanceCustomIndexKHR, QUERIES), &RAY_QUERY, &[of_hit(INT)]),
    row("rayQueryGetIntersectionInstanceIdEXT", NAME, RayQuery(Op::RayQueryGetIntersectionInstanceIdKHR, QUERIES), &RAY_QUERY, &[of_hit(INT)]),
    row("rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT", NAME, RayQuery(Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, QUERIES), &RAY_QUERY, &[of_hit(UINT)]),
    row("rayQueryGetIntersectionGeometryIndexEXT", NAME, RayQuery(Op::RayQueryGetIntersectionGeometryIndexKHR, QUERIES), &RAY_QUERY, &[of_hit(INT)]),
    row("rayQueryGetIntersectionPrimitiveIndexEXT", NAME, RayQuery(Op::RayQueryGetIntersectionPrimitiveIndexKHR, QUERIES), &RAY_QUERY, &[of_hit(INT)]),
    row("rayQueryGetIntersectionBarycentricsEXT", NAME, RayQuery(Op::RayQueryGetIntersectionBarycentricsKHR, QUERIES), &RAY_QUERY, &[of_hit(fixed(Float, 2))]),
    row("rayQueryGetIntersectionFrontFaceEXT", NAME, RayQuery(Op::RayQueryGetIntersectionFrontFaceKHR, QUERIES), &RAY_QUERY, &[of_hit(BOOL)]),
    row("rayQueryGetIntersectionObjectRayDirectionEXT", NAME, RayQuery(Op::RayQueryGetIntersectionObjectRayDirectionKHR, QUERIES), &RAY_QUERY, &[of_hit(VEC3)]),
    row("rayQueryGetIntersectionObjectRayOriginEXT", NAME, RayQuery(Op::RayQueryGetIntersectionObjectRayOriginKHR, QUERIES), &RAY_QUERY, &[of_hit(VEC3)]),
    row("rayQueryGetIntersectionObjectToWorldEXT", NAME, RayQuery(Op::RayQueryGetIntersectionObjectToWorldKHR, QUERIES), &RAY_QUERY, &[of_hit(TRANSFORM)]),
    row("rayQueryGetIntersectionWorldToObjectEXT", NAME, RayQuery(Op::RayQueryGetIntersectionWorldToObjectKHR, QUERIES), &RAY_QUERY, &[of_hit(TRANSFORM)]),

    row("rayQueryGetIntersectionTriangleVertexPositionsEXT", NAME, RayQuery(Op::RayQueryGetIntersectionTriangleVertexPositionsKHR, POSITIONS), &POSITION_FETCH, &[
        one(VOID, &[QUERY, BOOL, output(3, 3)]),
    ]),
    row("rayQueryGetIntersectionClusterIdNV", NAME, RayQuery(Op::RayQueryGetIntersectionClusterIdNV, CLUSTER), &CLUSTERS, &[of_hit(INT)]),
    row("rayQueryGetIntersectionSpherePositionNV", NAME, RayQuery(Op::RayQueryGetIntersectionSpherePositionNV, SPHERES), &SWEPT_SPHERES, &[of_hit(VEC3)]),
    row("rayQueryGetIntersectionSphereRadiusNV", NAME, RayQuery(Op::RayQueryGetIntersectionSphereRadiusNV, SPHERES), &SWEPT_SPHERES, &[of_hit(FLOAT)]),
    row("rayQueryIsSphereHitNV", NAME, RayQuery(Op::RayQueryIsSphereHitNV, SPHERES), &SWEPT_SPHERES, &[of_hit(BOOL)]),
    row("rayQueryIsLSSHitNV", NAME, RayQuery(Op::RayQueryIsLSSHitNV, SWEPT), &SWEPT_SPHERES, &[of_hit(BOOL)]),
    row("rayQueryGetIntersectionLSSHitValueNV", NAME, RayQuery(Op::RayQueryGetIntersectionLSSHitValueNV, SWEPT), &SWEPT_SPHERES, &[of_hit(FLOAT)]),
    row("rayQueryGetIntersectionLSSPositionsNV", NAME, RayQuery(Op::RayQueryGetIntersectionLSSPositionsNV, SWEPT), &SWEPT_SPHERES, &[one(VOID, &[QUERY, BOOL, output(2, 3)])]),
    row("rayQueryGetIntersectionLSSRadiiNV", NAME, RayQuery(Op::RayQueryGetIntersectionLSSRadiiNV, SWEPT), &SWEPT_SPHERES, &[one(VOID, &[QUERY, BOOL, output(2, 1)])]),
    row("fetchMicroTriangleVertexPositionNV", "MicroTriangleVertexPositionNV", Single([Op::FetchMicroTriangleVertexPositionNV; 2], MICROMAP), &DISPLACEMENT_MICROMAP, &[
        one(VEC3, MICRO_VERTEX),
    ]),
    row("fetchMicroTriangleVertexBarycentricNV", "MicroTriangleVertexBarycentricNV", Single([Op::FetchMicroTriangleVertexBarycentricNV; 2], MICROMAP), &DISPLACEMENT_MICROMAP, &[
        one(fixed(Float, 2), MICRO_VERTEX),
    ]),
];
