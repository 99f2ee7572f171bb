"""Unity's own components and settings, as a scene needs them."""

from hecton.assets.unity.lights import EVERYTHING, srgb
from hecton.assets.unity.objects import collider
from hecton.assets.unity.text import Entry, Fields, ref, vector


def camera(far_m: float) -> dict[str, Fields]:
    """With ears."""
    fields = {
        "m_Enabled": 1,
        "serializedVersion": 2,
        "m_ClearFlags": 2,
        "m_BackGroundColor": srgb((0.0, 0.1, 0.25)),
        "m_projectionMatrixMode": 1,
        "m_GateFitMode": 2,
        "m_FOVAxisMode": 0,
        "m_Iso": 200,
        "m_ShutterSpeed": 0.005,
        "m_Aperture": 16,
        "m_FocusDistance": 10,
        "m_FocalLength": 50,
        "m_BladeCount": 5,
        "m_Curvature": vector((2, 11)),
        "m_BarrelClipping": 0.25,
        "m_Anamorphism": 0,
        "m_SensorSize": vector((36, 24)),
        "m_LensShift": vector((0, 0)),
        "m_NormalizedViewPortRect": {"serializedVersion": 2, "x": 0, "y": 0, "width": 1, "height": 1},
        "near clip plane": 0.1,
        "far clip plane": float(far_m),
        "field of view": 65,
        "orthographic": 0,
        "orthographic size": 5,
        "m_Depth": -1,
        "m_CullingMask": EVERYTHING,
        "m_RenderingPath": -1,
        "m_TargetTexture": ref(),
        "m_TargetDisplay": 0,
        "m_TargetEye": 3,
        **dict.fromkeys(("m_HDR", "m_AllowMSAA"), 1),
        **dict.fromkeys(("m_AllowDynamicResolution", "m_ForceIntoRT"), 0),
        "m_OcclusionCulling": 1,
        "m_StereoConvergence": 10,
        "m_StereoSeparation": 0.022,
    }
    return {"Camera": fields, "AudioListener": {"m_Enabled": 1}}


def swimming_body(radius_m: float) -> dict[str, Fields]:
    """A ball that slides along any slope, and climbs no steps."""
    shape = {"serializedVersion": 3, "m_Height": 2.0 * radius_m, "m_Radius": float(radius_m), "m_SlopeLimit": 90}
    shape |= {"m_StepOffset": 0, "m_SkinWidth": 0.04, "m_MinMoveDistance": 0}
    fields = collider({**shape, "m_Center": vector((0, 0, 0))})
    return {"CharacterController": {key: value for key, value in fields.items() if key != "m_IsTrigger"}}


def _level(value: float) -> Fields:
    key = {"serializedVersion": 3, "time": 0, "value": value, "inSlope": 0, "outSlope": 0, "tangentMode": 0}
    key |= {"weightedMode": 0, "inWeight": 1 / 3, "outWeight": 1 / 3}
    return {"serializedVersion": 2, "m_Curve": [key], "m_PreInfinity": 2, "m_PostInfinity": 2, "m_RotationOrder": 4}


def ambience(clip: Fields) -> dict[str, Fields]:
    """A sound that comes from everywhere, and loops from the start."""
    fields = {
        "m_Enabled": 1,
        "serializedVersion": 4,
        "OutputAudioMixerGroup": ref(),
        "m_audioClip": ref(),
        "m_Resource": clip,
        **dict.fromkeys(("m_PlayOnAwake", "m_Volume", "m_Pitch", "Loop"), 1),
        **dict.fromkeys(("Mute", "Spatialize", "SpatializePostEffects"), 0),
        "Priority": 128,
        **dict.fromkeys(("DopplerLevel", "MinDistance"), 1),
        "MaxDistance": 500,
        **dict.fromkeys(("Pan2D", "rolloffMode", "BypassEffects", "BypassListenerEffects", "BypassReverbZones"), 0),
        "rolloffCustomCurve": _level(1),
        **dict.fromkeys(("panLevelCustomCurve", "spreadCustomCurve"), _level(0)),
        "reverbZoneMixCustomCurve": _level(1),
    }
    return {"AudioSource": fields}


def render_settings() -> Entry:
    """No sky and no fog, since the water draws its own, and the even light of the shallows."""
    shallows = srgb((0.26, 0.43, 0.55))
    fields = {
        "m_ObjectHideFlags": 0,
        "serializedVersion": 10,
        "m_Fog": 0,
        "m_FogColor": shallows,
        "m_FogMode": 3,
        "m_FogDensity": 0.01,
        "m_LinearFogStart": 0,
        "m_LinearFogEnd": 300,
        **{f"m_Ambient{part}Color": shallows for part in ("Sky", "Equator", "Ground")},
        "m_AmbientIntensity": 1,
        "m_AmbientMode": 3,
        "m_SubtractiveShadowColor": shallows,
        "m_SkyboxMaterial": ref(),
        "m_HaloStrength": 0.5,
        "m_FlareStrength": 1,
        "m_FlareFadeSpeed": 3,
        **dict.fromkeys(("m_HaloTexture", "m_SpotCookie"), ref()),
        "m_DefaultReflectionMode": 0,
        "m_DefaultReflectionResolution": 128,
        **dict.fromkeys(("m_ReflectionBounces", "m_ReflectionIntensity"), 1),
        **dict.fromkeys(("m_CustomReflection", "m_Sun"), ref()),
        "m_UseRadianceAmbientProbe": 0,
    }
    return 104, 2, "RenderSettings", fields
