"""Unity's `Light` component."""

from collections.abc import Sequence

import numpy as np

from hecton.assets.nodes import Light
from hecton.assets.unity.text import Fields, ref, vector
from hecton.models.images import to_srgb

SPOT, SUN, POINT = 0, 1, 2
EVERYTHING = {"serializedVersion": 2, "m_Bits": 2**32 - 1}
_GAIN = 0.25
"""For each metre of range, since URP's lights fall off with the square of distance, and Godot's with distance."""


def srgb(linear: Sequence[float]) -> Fields:
    return vector((*to_srgb(np.array(linear)), 1), "rgba")


def light(
    kind: int, colour: Sequence[float], range_m: float = 10.0, has_shadows: bool = False, cone_deg: float = 60
) -> dict[str, Fields]:
    """`colour` is linear, and above 1 for a bright light."""
    shadows = {
        "m_Type": 2 * has_shadows,
        **dict.fromkeys(("m_Resolution", "m_CustomResolution"), -1),
        "m_Strength": 1,
        "m_Bias": 0.05,
        "m_NormalBias": 0.4,
        "m_NearPlane": 0.2,
        "m_CullingMatrixOverride": {f"e{row}{column}": int(row == column) for row, column in np.ndindex(4, 4)},
        "m_UseCullingMatrixOverride": 0,
    }
    fields = {
        "m_Enabled": 1,
        "serializedVersion": 11,
        "m_Type": kind,
        "m_Color": srgb([part / max(colour) for part in colour]),
        "m_Intensity": float(max(colour)),
        "m_Range": float(range_m),
        "m_SpotAngle": cone_deg,
        "m_InnerSpotAngle": cone_deg / 3,
        "m_CookieSize": 10,
        "m_Shadows": shadows,
        "m_Cookie": ref(),
        "m_DrawHalo": 0,
        "m_Flare": ref(),
        "m_RenderMode": 0,
        "m_CullingMask": EVERYTHING,
        "m_RenderingLayerMask": 1,
        "m_Lightmapping": 4,
        "m_LightShadowCasterMode": 0,
        "m_AreaSize": vector((1, 1)),
        "m_BounceIntensity": 1,
        "m_ColorTemperature": 6570,
        "m_UseColorTemperature": 0,
        "m_BoundingSphereOverride": vector((0, 0, 0, 0)),
        "m_UseBoundingSphereOverride": 0,
        "m_UseViewFrustumForShadowCasterCull": 1,
        **dict.fromkeys(("m_ForceVisible", "m_ShadowRadius", "m_ShadowAngle"), 0),
        **dict.fromkeys(("m_LightUnit", "m_LuxAtDistance", "m_EnableSpotReflector"), 1),
    }
    return {"Light": fields}


def component_of(lamp: Light) -> dict[str, Fields]:
    colour = [_GAIN * lamp.range_m * part for part in lamp.colour]
    if lamp.cone_deg:
        return light(SPOT, colour, lamp.range_m, cone_deg=lamp.cone_deg)
    return light(POINT, colour, lamp.range_m)
