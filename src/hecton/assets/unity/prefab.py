"""The `.prefab` that joins an asset's meshes, materials, colliders, anchors and joints."""

import numpy as np

from hecton.assets.arrays import Array, Point
from hecton.assets.model import Asset, RenderMesh, lod_node_name
from hecton.assets.nodes import Collider
from hecton.assets.unity import lights, objects, text
from hecton.assets.unity.controller import controller_file_name
from hecton.assets.unity.objects import ROOT, Node
from hecton.assets.unity.text import MIRROR, Fields, file_id, guid, ref, vector


def hull_file_name(asset: Asset, collider: Collider) -> str:
    """The file that holds a convex collider's mesh."""
    return f"COL_{asset.stem}_{collider.name}.asset"


def prefab_file(namespace: str, asset: Asset) -> bytes:
    """The prefab, with every node under one root."""
    nodes = {ROOT: (root := Node(f"PF_{asset.stem}", None, layer=asset.layer, tag=asset.tag))}
    root.static_flags = asset.static_flags

    def add(name: str, joint: str | None, position: Point | Array, moves: bool = False) -> Node:
        node = nodes[name] = Node(name, joint or ROOT, np.array(position) - asset.origin(joint), layer=asset.layer)
        node.static_flags = 0 if moves or joint else asset.static_flags
        return node

    for joint in asset.joints:
        add(joint.name, joint.parent, joint.position, moves=True)
    levels = []
    for level, lod in enumerate(asset.lods):
        renderers = []
        for mesh in lod.meshes:
            node = add(lod_node_name(level, mesh), mesh.hinge, asset.origin(mesh.hinge))
            node.components = _renderer(namespace, asset, level, mesh)
            renderers.append({"renderer": ref(file_id(node.name, list(node.components)[-1]))})
        levels.append({"screenRelativeHeight": lod.screen_height, "fadeTransitionWidth": 0, "renderers": renderers})
    for collider in asset.colliders:
        node = add(f"COL_{collider.name}", collider.parent, collider.centre)
        node.rotation, node.components, node.tag = collider.rotation, _collider(namespace, asset, collider), asset.tag
    for prefix, markers in (("ANCHOR", asset.anchors), ("SOCKET", asset.sockets)):
        for marker in markers:
            add(f"{prefix}_{marker.name}", marker.parent, marker.position).rotation = marker.rotation
    for light in asset.lights:
        node = add(f"LIGHT_{light.name}", light.parent, light.position, moves=True)
        node.rotation, node.components = light.rotation, lights.component_of(light)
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
    return text.documents(objects.hierarchy(nodes))


def _renderer(namespace: str, asset: Asset, level: int, mesh: RenderMesh) -> dict[str, Fields]:
    stems, is_rigid = asset.material_stems(), mesh.joints is None and not mesh.shapes
    materials = [guid(namespace, f"{stems[index]}.mat") for index, _ in mesh.submeshes()]
    source = ref(text.MESH_ID, guid(namespace, f"{asset.mesh_name(level, mesh)}.asset"))
    references: list[Fields] = [ref(text.MATERIAL_ID, material) for material in materials]
    if is_rigid:
        return objects.rigid_mesh(source, references)
    fields = objects.renderer(references, is_rigid=False) | {
        "serializedVersion": 2,
        "m_Quality": 0,
        "m_UpdateWhenOffscreen": 0,
        "m_SkinnedMotionVectors": 1,
        "m_Mesh": source,
        "m_Bones": [ref(file_id(joint.name, "Transform")) for joint in asset.joints if mesh.joints is not None],
        "m_BlendShapeWeights": [100.0 * shape.weight for shape in mesh.shapes.values()],
        # The bounds were measured about the pivot over every clip, so they must not follow a bone that moves.
        "m_RootBone": ref(file_id(ROOT, "Transform")),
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
    kind = "MeshCollider" if collider.kind == "hull" else f"{collider.kind.title()}Collider"
    return {kind: objects.collider(shape, collider.trigger)}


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
