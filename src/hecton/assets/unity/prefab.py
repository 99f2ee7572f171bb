"""The `.prefab` that joins an asset's meshes, materials, colliders, anchors and joints."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from hecton.assets.arrays import NO_ROTATION, Array, Point, Quaternion
from hecton.assets.model import Asset, RenderMesh, lod_node_name
from hecton.assets.nodes import Collider
from hecton.assets.unity import text
from hecton.assets.unity.controller import controller_file_name
from hecton.assets.unity.text import MIRROR, Fields, file_id, guid, opening, ref, vector
from hecton.models.material import Motion

_CLASS_IDS = {
    "MeshRenderer": 23,
    "MeshFilter": 33,
    "MeshCollider": 64,
    "BoxCollider": 65,
    "Animator": 95,
    "SphereCollider": 135,
    "CapsuleCollider": 136,
    "SkinnedMeshRenderer": 137,
    "LODGroup": 205,
}
_ROOT = ""
"""The root's key. Its name changes when an asset is renamed, and its fileIDs must not."""


@dataclass
class _Node:
    parent: str | None
    position: Point | Array
    rotation: Quaternion = NO_ROTATION
    components: dict[str, Fields] = field(default_factory=dict)


def hull_file_name(asset: Asset, collider: Collider) -> str:
    """The file that holds a convex collider's mesh."""
    return f"COL_{asset.stem}_{collider.name}.asset"


def prefab_file(namespace: str, asset: Asset, moving: Mapping[str, Motion] | None = None) -> bytes:
    """The prefab, with every node under one root. It takes the `moving` materials in place of Lit ones."""
    root = _Node(None, (0.0, 0.0, 0.0))
    nodes = {_ROOT: root} | {joint.name: _Node(joint.parent, joint.position) for joint in asset.joints}
    levels = []
    for level, lod in enumerate(asset.lods):
        renderers = []
        for mesh in lod.meshes:
            name = lod_node_name(level, mesh)
            components = _renderer(namespace, asset, level, mesh, moving or {})
            nodes[name] = _Node(mesh.hinge, asset.origin(mesh.hinge), components=components)
            renderers.append({"renderer": ref(file_id(name, list(components)[-1]))})
        levels.append({"screenRelativeHeight": lod.screen_height, "fadeTransitionWidth": 0, "renderers": renderers})
    for collider in asset.colliders:
        shape = _collider(namespace, asset, collider)
        nodes[f"COL_{collider.name}"] = _Node(collider.parent, collider.centre, collider.rotation, shape)
    for prefix, markers in (("ANCHOR", asset.anchors), ("SOCKET", asset.sockets)):
        for marker in markers:
            nodes[f"{prefix}_{marker.name}"] = _Node(marker.parent, marker.position, marker.rotation)
    root.components["LODGroup"] = {
        "serializedVersion": 2,
        "m_LocalReferencePoint": vector(asset.bounds.mean(axis=0) * MIRROR),
        "m_Size": float(np.ptp(asset.bounds, axis=0).max()),
        "m_FadeMode": 1,
        "m_AnimateCrossFading": 1,
        "m_LastLODIsBillboard": 0,
        "m_LODs": levels,
        "m_Enabled": 1,
    }
    if asset.clips:
        root.components["Animator"] = _animator(namespace, asset)
    return text.documents(entry for name in nodes for entry in _objects(asset, name, nodes))


def _objects(asset: Asset, name: str, nodes: dict[str, _Node]) -> list[tuple[int, int, str, Fields]]:
    node, owner = nodes[name], {**opening(), "m_GameObject": ref(file_id(name, "GameObject"))}
    moves = node.parent is not None or any(joint.name == name for joint in asset.joints)
    game_object = {
        **opening(),
        "serializedVersion": 6,
        "m_Component": [{"component": ref(file_id(name, kind))} for kind in ("Transform", *node.components)],
        "m_Layer": asset.layer,
        "m_Name": name or f"PF_{asset.stem}",
        "m_TagString": asset.tag if name == _ROOT or name.startswith("COL_") else "Untagged",
        "m_Icon": ref(),
        "m_NavMeshLayer": 0,
        "m_StaticEditorFlags": 0 if moves else asset.static_flags,
        "m_IsActive": 1,
    }
    children = [key for key, other in nodes.items() if key != _ROOT and (other.parent or _ROOT) == name]
    transform = {
        **owner,
        "serializedVersion": 2,
        "m_LocalRotation": vector(text.MIRROR_ROTATION * node.rotation),
        "m_LocalPosition": vector((np.array(node.position) - asset.origin(node.parent)) * MIRROR),
        "m_LocalScale": vector((1, 1, 1)),
        "m_ConstrainProportionsScale": 0,
        "m_Children": [ref(file_id(child, "Transform")) for child in children],
        "m_Father": ref() if name == _ROOT else ref(file_id(node.parent or _ROOT, "Transform")),
        "m_LocalEulerAnglesHint": vector((0, 0, 0)),
    }
    return [
        (1, file_id(name, "GameObject"), "GameObject", game_object),
        (4, file_id(name, "Transform"), "Transform", transform),
        *((_CLASS_IDS[kind], file_id(name, kind), kind, owner | fields) for kind, fields in node.components.items()),
    ]


def _renderer(
    namespace: str, asset: Asset, level: int, mesh: RenderMesh, moving: Mapping[str, Motion]
) -> dict[str, Fields]:
    stems, is_rigid = asset.material_stems(mesh, moving), mesh.joints is None and not mesh.shapes
    materials = [guid(namespace, f"{stems[index]}.mat") for index, _ in mesh.submeshes()]
    source = ref(text.MESH_ID, guid(namespace, f"{asset.mesh_name(level, mesh)}.asset"))
    fields: Fields = {
        **dict.fromkeys(("m_Enabled", "m_CastShadows", "m_ReceiveShadows", "m_DynamicOccludee"), 1),
        "m_StaticShadowCaster": 0,
        **dict.fromkeys(("m_MotionVectors", "m_LightProbeUsage", "m_ReflectionProbeUsage"), 1),
        "m_RayTracingMode": 2 if is_rigid else 3,
        "m_RayTraceProcedural": 0,
        "m_RayTracingAccelStructBuildFlagsOverride": 0,
        **dict.fromkeys(("m_RayTracingAccelStructBuildFlags", "m_SmallMeshCulling", "m_RenderingLayerMask"), 1),
        "m_RendererPriority": 0,
        "m_Materials": [ref(text.MATERIAL_ID, material) for material in materials],
        "m_StaticBatchInfo": {"firstSubMesh": 0, "subMeshCount": 0},
        **dict.fromkeys(("m_StaticBatchRoot", "m_ProbeAnchor", "m_LightProbeVolumeOverride"), ref()),
        "m_ScaleInLightmap": 1,
        "m_ReceiveGI": 1,
        **dict.fromkeys(("m_PreserveUVs", "m_IgnoreNormalsForChartDetection", "m_ImportantGI"), 0),
        "m_StitchLightmapSeams": 1,
        "m_SelectedEditorRenderState": 3,
        "m_MinimumChartSize": 4,
        "m_AutoUVMaxDistance": 0.5,
        "m_AutoUVMaxAngle": 89,
        "m_LightmapParameters": ref(),
        **dict.fromkeys(("m_SortingLayerID", "m_SortingLayer", "m_SortingOrder"), 0),
    }
    if is_rigid:
        return {"MeshFilter": {"m_Mesh": source}, "MeshRenderer": fields | {"m_AdditionalVertexStreams": ref()}}
    fields |= {
        "serializedVersion": 2,
        "m_Quality": 0,
        "m_UpdateWhenOffscreen": 0,
        "m_SkinnedMotionVectors": 1,
        "m_Mesh": source,
        "m_Bones": [ref(file_id(joint.name, "Transform")) for joint in asset.joints if mesh.joints is not None],
        "m_BlendShapeWeights": [100.0 * shape.weight for shape in mesh.shapes.values()],
        # The bounds were measured about the pivot over every clip, so they must not follow a bone that moves.
        "m_RootBone": ref(file_id(_ROOT, "Transform")),
        "m_AABB": text.box(*(asset.bounds * MIRROR)),
        "m_DirtyAABB": 0,
    }
    return {"SkinnedMeshRenderer": fields}


def _collider(namespace: str, asset: Asset, collider: Collider) -> dict[str, Fields]:
    centre = {"m_Center": vector((0, 0, 0))}
    shape: Fields
    if collider.kind == "hull":
        source = ref(text.MESH_ID, guid(namespace, hull_file_name(asset, collider)))
        shape = {"serializedVersion": 5, "m_Convex": 1, "m_CookingOptions": 30, "m_Mesh": source}
    elif collider.kind == "box":
        shape = {"serializedVersion": 3, "m_Size": vector(collider.size), **centre}
    elif collider.kind == "sphere":
        shape = {"serializedVersion": 3, "m_Radius": collider.radius, **centre}
    else:
        shape = {"serializedVersion": 2, "m_Radius": collider.radius, "m_Height": collider.height, "m_Direction": 2}
        shape |= centre
    common = {
        "m_Material": ref(),
        **dict.fromkeys(("m_IncludeLayers", "m_ExcludeLayers"), {"serializedVersion": 2, "m_Bits": 0}),  # noqa: RUF024
        "m_LayerOverridePriority": 0,
        "m_IsTrigger": collider.trigger,
        "m_ProvidesContacts": 0,
        "m_Enabled": 1,
    }
    return {"MeshCollider" if collider.kind == "hull" else f"{collider.kind.title()}Collider": common | shape}


def _animator(namespace: str, asset: Asset) -> Fields:
    return {
        "serializedVersion": 7,
        "m_Enabled": 1,
        "m_Avatar": ref(),
        "m_Controller": ref(text.CONTROLLER_ID, guid(namespace, controller_file_name(asset))),
        "m_CullingMode": int(asset.family == "fauna"),  # a door's colliders must move while nobody looks
        **dict.fromkeys(("m_UpdateMode", "m_ApplyRootMotion", "m_LinearVelocityBlending"), 0),
        **dict.fromkeys(("m_StabilizeFeet", "m_AnimatePhysics"), 0),
        "m_WarningMessage": "",
        **dict.fromkeys(("m_HasTransformHierarchy", "m_AllowConstantClipSamplingOptimization"), 1),
        **dict.fromkeys(("m_KeepAnimatorStateOnDisable", "m_WriteDefaultValuesOnDisable"), 0),
    }
