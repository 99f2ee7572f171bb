"""Animation `.anim` files, for the prefab's Animator."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from hecton.assets.arrays import NO_ROTATION, Array
from hecton.assets.model import Asset, Clip, lod_node_name
from hecton.assets.names import plain_name, plain_names
from hecton.assets.unity.text import CLIP_ID, MIRROR, MIRROR_ROTATION, Fields, box, documents, opening, ref, vector

_SKINNED_RENDERER = 137


def clip_file_name(asset: Asset, clip: Clip) -> str:
    """The clip's file name. It ends in the name that `Animator.Play` takes."""
    names = [other.name for other in asset.clips]
    plain = plain_names(names, "Clip")[names.index(clip.name)]
    written = re.sub(r"[^\w ()+-]+", "_", clip.name).strip("_ ")
    is_alike = plain_name(f"_x_{written}") == f"x_{plain}"  # so that the file's GUID is the one of `plain`
    return f"ANIM_{asset.stem}_{written if is_alike else plain}.anim"


def _curve(path: str, values: Array, seconds: float, loop: bool) -> Fields:
    times = np.linspace(0.0, seconds, len(values))
    slopes = np.gradient(values, times, axis=0)
    if loop:
        slopes[0] = slopes[-1] = (slopes[0] + slopes[-1]) / 2
    written: Callable[[Any], Any] = vector if values.ndim > 1 else float
    third = written(np.full(values.shape[1:], 1 / 3))
    keys = [
        {
            "serializedVersion": 3,
            "time": float(time),
            "value": written(value),
            "inSlope": written(slope),
            "outSlope": written(slope),
            "tangentMode": 0,
            "weightedMode": 0,
            "inWeight": third,
            "outWeight": third,
        }
        for time, value, slope in zip(times, values, slopes, strict=True)
    ]
    curve = {"serializedVersion": 2, "m_Curve": keys, "m_PreInfinity": 2, "m_PostInfinity": 2, "m_RotationOrder": 4}
    return {"curve": curve, "path": path}


def _weight_curves(asset: Asset, clip: Clip) -> list[Fields]:
    """Unity counts a morph target's weight in hundredths."""
    return [
        {
            "serializedVersion": 2,
            "curve": _curve("", 100 * clip.weights.get(name, np.full(2, shape.weight)), clip.seconds, clip.loop)[
                "curve"
            ],
            "attribute": f"blendShape.{name}",
            "path": lod_node_name(level, mesh),
            "classID": _SKINNED_RENDERER,
            "script": ref(),
            "flags": 0,
        }
        for level, lod in enumerate(asset.lods)
        for mesh in lod.meshes
        for name, shape in mesh.shapes.items()
        if any(name in other.weights for other in asset.clips)
    ]


def clip_file(asset: Asset, clip: Clip) -> bytes:
    """One clip. Joints that only other clips move are keyed at rest, so that no pose lingers."""
    paths: dict[str | None, str] = {}
    rotations, positions, scales = [], [], []
    for joint in asset.joints:
        path = paths[joint.name] = f"{paths[joint.parent]}/{joint.name}" if joint.parent else joint.name
        if any(joint.name in other.rotations for other in asset.clips):
            turns = clip.rotations.get(joint.name, np.array([NO_ROTATION] * 2))
            rotations.append(_curve(path, turns * MIRROR_ROTATION, clip.seconds, clip.loop))
        if any(joint.name in other.offsets for other in asset.clips):
            places = clip.offsets.get(joint.name, np.zeros((2, 3))) + joint.position - asset.origin(joint.parent)
            positions.append(_curve(path, places * MIRROR, clip.seconds, clip.loop))
        if any(joint.name in other.scales for other in asset.clips):
            scales.append(_curve(path, clip.scales.get(joint.name, np.ones((2, 3))), clip.seconds, clip.loop))
    settings = {
        "serializedVersion": 2,
        "m_AdditiveReferencePoseClip": ref(),
        "m_AdditiveReferencePoseTime": 0,
        "m_StartTime": 0,
        "m_StopTime": float(clip.seconds),
        **dict.fromkeys(("m_OrientationOffsetY", "m_Level", "m_CycleOffset", "m_HasAdditiveReferencePose"), 0),
        "m_LoopTime": clip.loop,
        **dict.fromkeys(("m_LoopBlend", "m_LoopBlendOrientation", "m_LoopBlendPositionY", "m_LoopBlendPositionXZ"), 0),
        "m_KeepOriginalOrientation": 0,
        "m_KeepOriginalPositionY": 1,
        **dict.fromkeys(("m_KeepOriginalPositionXZ", "m_HeightFromFeet", "m_Mirror"), 0),
    }
    fields = {
        **opening(),
        "m_Name": clip_file_name(asset, clip).removesuffix(".anim"),
        "serializedVersion": 7,
        "m_Legacy": 0,
        "m_Compressed": 0,
        "m_UseHighQualityCurve": 1,
        "m_RotationCurves": rotations,
        "m_CompressedRotationCurves": [],
        "m_EulerCurves": [],
        "m_PositionCurves": positions,
        "m_ScaleCurves": scales,
        "m_FloatCurves": _weight_curves(asset, clip),
        "m_PPtrCurves": [],
        "m_SampleRate": 30,
        "m_WrapMode": 0,
        "m_Bounds": box(np.zeros(3), np.zeros(3)),
        "m_ClipBindingConstant": {"genericBindings": [], "pptrCurveMapping": []},
        "m_AnimationClipSettings": settings,
        "m_EditorCurves": [],
        "m_EulerEditorCurves": [],
        "m_HasGenericRootTransform": 0,
        "m_HasMotionFloatCurves": 0,
        "m_Events": [],
    }
    return documents([(74, CLIP_ID, "AnimationClip", fields)])
