"""A tree of GameObjects, as a prefab or a scene holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import NO_ROTATION
from hecton.assets.unity.text import MIRROR, MIRROR_ROTATION, Entry, Fields, file_id, opening, ref, vector

ROOT = ""
"""The root's key. Its name changes when an asset is renamed, and its fileIDs must not."""
PREFAB_ID, SCRIPT_ID = 100100000, 11500000
_CLASS_IDS = {
    "Camera": 20,
    "MeshRenderer": 23,
    "MeshFilter": 33,
    "MeshCollider": 64,
    "BoxCollider": 65,
    "AudioListener": 81,
    "AudioSource": 82,
    "Animator": 95,
    "Light": 108,
    "MonoBehaviour": 114,
    "SphereCollider": 135,
    "CapsuleCollider": 136,
    "SkinnedMeshRenderer": 137,
    "CharacterController": 143,
    "LODGroup": 205,
}


@dataclass
class Node:
    name: str
    parent: str | None = ROOT
    """Its key; None for the root."""
    position: ArrayLike = (0.0, 0.0, 0.0)
    """From its parent, in Hecton's space, as its rotation is."""
    rotation: ArrayLike = NO_ROTATION
    scale: float = 1.0
    components: dict[str, Fields] = field(default_factory=dict)
    """By class. A script's key is `MonoBehaviour NAME`."""
    layer: int = 0
    tag: str = "Untagged"
    static_flags: int = 0
    prefab: str = ""
    """The GUID of one of Hecton's prefabs, of which this is an instance. It then has no components or children."""


def script(name: str, identity: str, fields: Fields) -> dict[str, Fields]:
    """A component of the script with that GUID."""
    own = {"m_Enabled": 1, "m_EditorHideFlags": 0, "m_Script": ref(SCRIPT_ID, identity, 3)}
    return {f"MonoBehaviour {name}": own | {"m_Name": "", "m_EditorClassIdentifier": ""} | fields}


def collider(shape: Fields, is_trigger: bool = False) -> Fields:
    """What every collider has, and then its shape."""
    return {
        "m_Material": ref(),
        **dict.fromkeys(("m_IncludeLayers", "m_ExcludeLayers"), {"serializedVersion": 2, "m_Bits": 0}),  # noqa: RUF024
        "m_LayerOverridePriority": 0,
        "m_IsTrigger": is_trigger,
        "m_ProvidesContacts": 0,
        "m_Enabled": 1,
        **shape,
    }


def renderer(materials: list[Fields], is_rigid: bool = True) -> Fields:
    """What a `MeshRenderer` and a `SkinnedMeshRenderer` share."""
    return {
        **dict.fromkeys(("m_Enabled", "m_CastShadows", "m_ReceiveShadows", "m_DynamicOccludee"), 1),
        "m_StaticShadowCaster": 0,
        **dict.fromkeys(("m_MotionVectors", "m_LightProbeUsage", "m_ReflectionProbeUsage"), 1),
        "m_RayTracingMode": 2 if is_rigid else 3,
        "m_RayTraceProcedural": 0,
        "m_RayTracingAccelStructBuildFlagsOverride": 0,
        **dict.fromkeys(("m_RayTracingAccelStructBuildFlags", "m_SmallMeshCulling", "m_RenderingLayerMask"), 1),
        "m_RendererPriority": 0,
        "m_Materials": materials,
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


def rigid_mesh(mesh: Fields, materials: list[Fields]) -> dict[str, Fields]:
    """The two components that draw a mesh with no skin."""
    return {"MeshFilter": {"m_Mesh": mesh}, "MeshRenderer": renderer(materials) | {"m_AdditionalVertexStreams": ref()}}


def _transform_id(key: str, node: Node) -> int:
    """Unity derives the fileID of an object in an instance from the instance's and the object's own."""
    return file_id(key, "PrefabInstance") ^ file_id(ROOT, "Transform") if node.prefab else file_id(key, "Transform")


def _pose(node: Node) -> Fields:
    return {
        "m_LocalRotation": vector(MIRROR_ROTATION * np.asarray(node.rotation)),
        "m_LocalPosition": vector(MIRROR * np.asarray(node.position)),
        "m_LocalScale": vector((node.scale,) * 3),
    }


def _instance(key: str, node: Node, parent: Fields) -> list[Entry]:
    def change(kind: str, path: str, value: object) -> Fields:
        target = ref(file_id(ROOT, kind), node.prefab, 3)
        return {"target": target, "propertyPath": path, "value": value, "objectReference": ref()}

    pose = [change("Transform", f"{k}.{axis}", x) for k, values in _pose(node).items() for axis, x in values.items()]
    changes = {
        "serializedVersion": 3,
        "m_TransformParent": parent,
        "m_Modifications": [change("GameObject", "m_Name", node.name), *pose],
        **{f"m_{kind}": [] for kind in ("RemovedComponents", "RemovedGameObjects", "AddedGameObjects")},
        "m_AddedComponents": [],
    }
    instance = {"m_ObjectHideFlags": 0, "serializedVersion": 2, "m_Modification": changes}
    stand_in = {
        "m_CorrespondingSourceObject": ref(file_id(ROOT, "Transform"), node.prefab, 3),
        "m_PrefabInstance": ref(file_id(key, "PrefabInstance")),
        "m_PrefabAsset": ref(),
    }
    instance["m_SourcePrefab"] = ref(PREFAB_ID, node.prefab, 3)
    entries: list[Entry] = [(1001, file_id(key, "PrefabInstance"), "PrefabInstance", instance)]
    return entries + [(4, f"{_transform_id(key, node)} stripped", "Transform", stand_in)] * (node.parent is not None)


def _object(key: str, node: Node, parent: Fields, children: list[Fields]) -> list[Entry]:
    owner = {**opening(), "m_GameObject": ref(file_id(key, "GameObject"))}
    game_object = {
        **opening(),
        "serializedVersion": 6,
        "m_Component": [{"component": ref(file_id(key, kind))} for kind in ("Transform", *node.components)],
        "m_Layer": node.layer,
        "m_Name": node.name,
        "m_TagString": node.tag,
        "m_Icon": ref(),
        "m_NavMeshLayer": 0,
        "m_StaticEditorFlags": node.static_flags,
        "m_IsActive": 1,
    }
    transform = {
        **owner,
        "serializedVersion": 2,
        **_pose(node),
        "m_ConstrainProportionsScale": 0,
        "m_Children": children,
        "m_Father": parent,
        "m_LocalEulerAnglesHint": vector((0, 0, 0)),
    }
    classes = {kind: kind.split()[0] for kind in node.components}
    return [
        (1, file_id(key, "GameObject"), "GameObject", game_object),
        (4, file_id(key, "Transform"), "Transform", transform),
        *(
            (_CLASS_IDS[name], file_id(key, kind), name, owner | node.components[kind])
            for kind, name in classes.items()
        ),
    ]


def hierarchy(nodes: Mapping[str, Node]) -> list[Entry]:
    """The objects of nodes, by key. A fileID follows from the key alone."""
    children: dict[str | None, list[Fields]] = {}
    for key, node in nodes.items():
        children.setdefault(node.parent, []).append(ref(_transform_id(key, node)))
    entries = []
    for key, node in nodes.items():
        parent = ref() if node.parent is None else ref(file_id(node.parent, "Transform"))
        entries += _instance(key, node, parent) if node.prefab else _object(key, node, parent, children.get(key, []))
    return entries
