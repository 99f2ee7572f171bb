"""`.mat` files: on URP Lit, on the motion shader, or on a team's own."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from hecton.assets import rules
from hecton.assets.model import Material
from hecton.assets.motion import motions, moving_name
from hecton.assets.restoring import materials_of, stem_of
from hecton.assets.unity.text import MATERIAL_ID, TEXTURE_ID, Fields, documents, file_id, guid, opening, ref, vector

LIT_SHADER = "933532a4fcc9baf4fa0491de14d08ed7"
MOTION_SHADER = guid("", "HectonMotion.shader")
SHADER_ID = 4800000
VERSION_SCRIPT = "d0353a89b1f911e48b9e16bdc9f2e058"
_URP_MATERIAL_VERSION = 9
_MAPS = {
    "_BaseMap": "BaseColor",
    "_BumpMap": "Normal",
    "_DetailAlbedoMap": "Detail",
    "_DetailMask": None,
    "_DetailNormalMap": None,
    "_EmissionMap": "Emission",
    "_MainTex": "BaseColor",
    "_MetallicGlossMap": "Mask",
    "_OcclusionMap": "Mask",
    "_ParallaxMap": None,
    "_SpecGlossMap": None,
}
_MOTION = {
    "sway_m": "_SwayMetres",
    "pulse": "_Pulse",
    "swim_m": "_SwimMetres",
    "swim_wave_m": "_SwimWavelength",
    "swim_hz": "_SwimHertz",
}
_ONES = (
    "_BlendModePreserveSpecular _BumpScale _DetailAlbedoMapScale _DetailNormalMapScale _EnvironmentReflections "
    "_OcclusionStrength _ReceiveShadows _Smoothness _SpecularHighlights _SrcBlend _SrcBlendAlpha _WorkflowMode _ZWrite"
)
_ZEROS = (
    "_AddPrecomputedVelocity _AlphaClip _AlphaToMask _Blend _ClearCoatMask _ClearCoatSmoothness _DstBlend "
    "_DstBlendAlpha _Metallic _QueueOffset _SmoothnessTextureChannel _Surface"
)


@dataclass(frozen=True)
class Shading:
    """A shader, and the values of its properties."""

    shader: tuple[int, str]
    """Its fileID and GUID."""
    maps: Mapping[str, str | None]
    """The role of the texture in each property."""
    floats: Mapping[str, float]
    colours: Mapping[str, Sequence[float]]
    keywords: Sequence[str]


def lit(material: Material, glows: bool) -> Shading:
    floats: Fields = dict.fromkeys(_ONES.split(), 1) | dict.fromkeys(_ZEROS.split(), 0)
    floats |= {"_Cull": 0 if material.two_sided else 2, "_Cutoff": 0.5, "_Parallax": 0.005}
    glow = rules.EMISSION_STRENGTH * glows
    colours = {
        "_BaseColor": (1, 1, 1, 1),
        "_Color": (1, 1, 1, 1),
        "_EmissionColor": (glow, glow, glow, 1),
        "_SpecColor": (0.2, 0.2, 0.2, 1),
    }
    keywords = ["_DETAIL_MULX2", *["_EMISSION"] * glows, "_METALLICSPECGLOSSMAP", "_NORMALMAP", "_OCCLUSIONMAP"]
    return Shading((SHADER_ID, LIT_SHADER), _MAPS, floats, colours, keywords)


def moving_materials(namespace: str, manifest: Mapping[str, Any]) -> dict[str, bytes]:
    """An asset's alternatives to its Lit materials, on the motion shader, by file name."""
    files, glows = {}, "Emission" in manifest["textures"]
    for (kind, motion), material in itertools.product(motions(manifest).items(), materials_of(manifest)):
        name, still = moving_name(stem_of(manifest), material, kind), lit(material, glows)
        floats = {**still.floats, **{_MOTION[key]: float(value) for key, value in asdict(motion).items()}}
        shading = replace(still, shader=(SHADER_ID, MOTION_SHADER), floats=floats)
        files[f"{name}.mat"] = material_file(namespace, material, manifest["atlas"]["page_size"], glows, shading, name)
    return files


def material_file(
    namespace: str, material: Material, page_size: int, glows: bool, shading: Shading | None = None, name: str = ""
) -> bytes:
    """A material on its page's textures, Lit by default; `glows` says whether the page has an emission map."""
    shading = shading or lit(material, glows)

    def texture(role: str | None) -> Fields:
        present = role is not None and (glows or role != "Emission")
        repeats = page_size // rules.DETAIL_SPAN if role == "Detail" else 1
        target = ref(TEXTURE_ID, guid(namespace, f"{material.texture(str(role))}.png"), 3) if present else ref()
        return {"m_Texture": target, "m_Scale": vector((repeats, repeats)), "m_Offset": vector((0, 0))}

    fields = {
        "serializedVersion": 8,
        **opening(),
        "m_Name": name or material.name,
        "m_Shader": ref(*shading.shader, 3),
        "m_Parent": ref(),
        "m_ModifiedSerializedProperties": 0,
        "m_ValidKeywords": sorted(shading.keywords),
        "m_InvalidKeywords": [],
        "m_LightmapFlags": 2 if glows else 4,
        "m_EnableInstancingVariants": 1,
        "m_DoubleSidedGI": material.two_sided,
        "m_CustomRenderQueue": -1,
        "stringTagMap": {"RenderType": "Opaque"},
        "disabledShaderPasses": ["MOTIONVECTORS"],
        "m_LockedProperties": "",
        "m_SavedProperties": {
            "serializedVersion": 3,
            "m_TexEnvs": [{key: texture(role)} for key, role in sorted(shading.maps.items())],
            "m_Ints": [],
            "m_Floats": [{key: value} for key, value in sorted(shading.floats.items())],
            "m_Colors": [{key: vector(colour, "rgba")} for key, colour in sorted(shading.colours.items())],
        },
        "m_BuildTextureStacks": [],
        "m_AllowLocking": 1,
    }
    version = {
        **opening(hide_flags=11),
        "m_GameObject": ref(),
        "m_Enabled": 1,
        "m_EditorHideFlags": 0,
        "m_Script": ref(11500000, VERSION_SCRIPT, 3),
        "m_Name": "",
        "m_EditorClassIdentifier": "",
        "version": _URP_MATERIAL_VERSION,
    }
    stamp = [(114, file_id("", "Version"), "MonoBehaviour", version)] * (shading.shader[1] == LIT_SHADER)
    return documents([(21, MATERIAL_ID, "Material", fields), *stamp])
