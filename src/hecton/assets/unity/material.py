"""A material as Unity has it: on URP Lit, on Hecton's shader where Lit lacks something, or on a team's own."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from hecton.assets.unity.text import MATERIAL_ID, TEXTURE_ID, Fields, documents, file_id, guid, opening, ref, vector
from hecton.models.images import to_srgb
from hecton.models.material import FINISHES, Map, Material, Motion

LIT_SHADER = "933532a4fcc9baf4fa0491de14d08ed7"
MOTION_SHADER = guid("", "HectonMotion.shader")
SHADER_ID = 4800000
VERSION_SCRIPT = "d0353a89b1f911e48b9e16bdc9f2e058"
_URP_MATERIAL_VERSION = 10
"""URP 17.3 upgrades and saves any material with a lower one. Earlier versions leave a higher one alone."""
_MAPS = {
    "_BaseMap": "BaseColor",
    "_BumpMap": "Normal",
    "_DetailAlbedoMap": "Detail",
    "_DetailMask": None,
    "_DetailNormalMap": None,
    "_EmissionMap": "Emission",
    "_MainTex": "BaseColor",
    "_MetallicGlossMap": "Mask",
    "_OcclusionMap": "Occlusion",
    "_ParallaxMap": None,
    "_SpecGlossMap": None,
}
_ROLES = {
    "BaseColor": "colour",
    "Normal": "normal",
    "Mask": "roughness",
    "Occlusion": "occlusion",
    "Emission": "emission",
    "Detail": "detail",
}
"""The map that each kind of texture is. The mask has metal in red and smoothness in alpha; occlusion is in green."""
_KEYWORDS = {
    "normal": "_NORMALMAP",
    "roughness": "_METALLICSPECGLOSSMAP",
    "occlusion": "_OCCLUSIONMAP",
    "detail": "_DETAIL_MULX2",
}
_PLACED = {
    "colour": "_Base",
    "normal": "_Bump",
    "roughness": "_Mask",
    "occlusion": "_Occlusion",
    "emission": "_Emission",
}
"""Lit lays all of these alike, by the first UVs. Hecton's shader has two rows of a matrix for each."""
_FINISHES = {role: "_" + name.title().replace("_", "") for role, (name, _) in FINISHES.items()}
_MODES = {
    "opaque": ("Opaque", -1, {}),
    "mask": ("TransparentCutout", 2450, {"_AlphaClip": 1, "_AlphaToMask": 1}),
    "blend": (
        "Transparent",
        3000,
        {"_Surface": 1, "_SrcBlend": 5, "_DstBlend": 10, "_DstBlendAlpha": 10, "_ZWrite": 0},
    ),
}
"""Each alpha mode's render type, queue and properties."""
_MOTION = {
    "sway_m": "_SwayMetres",
    "pulse": "_Pulse",
    "swim_m": "_SwimMetres",
    "swim_wave_m": "_SwimWavelength",
    "swim_hz": "_SwimHertz",
    "by_mesh": "_ByMesh",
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


def _matrix(one: Map) -> list[list[float]]:
    """With V up, as Unity has it, on the mesh and in the image."""
    (a, b, c), (d, e, f) = one.matrix.tolist()
    return [[a, -b, b + c], [-d, e, 1 - e - f]]


def _needs_own_surface(material: Material) -> bool:
    placements = {material.maps[role].placement for role in _PLACED if role in material.maps}
    is_unusual = len(placements) > 1 or any(uv_set or rotation for uv_set, _, rotation, _ in placements)
    is_finished = material.clearcoat[0] or material.sheen or _FINISHES.keys() & material.maps.keys()
    return bool(is_unusual or is_finished or material.tinted or material.unlit or material.layers or _shines(material))


def _shines(material: Material) -> bool:
    """Whether it mirrors more or less than the 4% that Lit gives all that is not metal."""
    return material.reflectance not in (0, 0.04) or any(role.startswith("specular.") for role in material.maps)


def _layered(material: Material, shading: Shading) -> Shading:
    maps, colours = dict(shading.maps), dict(shading.colours)
    for n, one in enumerate(material.layers):
        maps |= {f"_Grain{n}": f"grain {n}", f"_Relief{n}": f"relief {n}"}
        colours[f"_LayerColour{n}"] = (*one.colour, 1 - one.embers)
        colours[f"_LayerFigures{n}"] = (one.span, one.depth, one.ragged, one.translucency)
    figures = {"_Layers": len(material.layers), "_Projection": ("uv", "object", "world").index(material.projection)}
    keywords = [*(keyword for keyword in shading.keywords if keyword != _KEYWORDS["detail"]), "_HECTON_LAYERS"]
    return Shading(shading.shader, maps, {**shading.floats, **figures}, colours, keywords)


def lit(material: Material) -> Shading:
    """A mask holds its material's metal and roughness factors, since Lit has no way to multiply them in."""
    (alpha, opacity), maps, has_mask = material.coverage, material.maps, "roughness" in material.maps
    floats: Fields = dict.fromkeys(_ONES.split(), 1) | dict.fromkeys(_ZEROS.split(), 0) | _MODES[alpha][2]
    floats |= {"_Cull": 0 if material.two_sided else 2, "_Cutoff": float(material.cutoff), "_Parallax": 0.005}
    floats |= {"_BumpScale": material.normal_strength, "_OcclusionStrength": material.occlusion_strength}
    floats |= {} if has_mask else {"_Metallic": float(material.metal), "_Smoothness": 1.0 - material.roughness}
    floats |= {"_BlendModePreserveSpecular": 0} if alpha == "blend" else {}
    floats |= {} if material.reflectance else {"_SpecularHighlights": 0}
    colour = (*to_srgb(np.array(material.colour)).tolist(), opacity)
    colours: Fields = {"_BaseColor": colour, "_Color": colour, "_EmissionColor": (*material.emission, 1)}
    colours["_SpecColor"] = (0.2, 0.2, 0.2, 1)
    keywords = [keyword for role, keyword in _KEYWORDS.items() if role in maps] + ["_EMISSION"] * material.glows
    keywords += ["_ALPHATEST_ON"] * (alpha == "mask") + ["_SURFACE_TYPE_TRANSPARENT"] * (alpha == "blend")
    keywords += ["_SPECULARHIGHLIGHTS_OFF"] * (not material.reflectance)
    if not _needs_own_surface(material) and material.motion == Motion():
        return Shading((SHADER_ID, LIT_SHADER), _MAPS, floats, colours, keywords)
    keywords += ["_CLEARCOAT"] * (material.clearcoat[0] > 0)
    floats |= {"_Tinted": int(material.tinted), "_Unlit": int(material.unlit)}
    floats |= {"_ClearCoatMask": material.clearcoat[0], "_ClearCoatSmoothness": 1.0 - material.clearcoat[1]}
    placed, finishes = _PLACED | _FINISHES, {f"{name}Map": role for role, name in _FINISHES.items() if role in maps}
    for role in placed.keys() & maps.keys():
        rows = zip("UV", _matrix(maps[role]), strict=True)
        colours |= {f"{placed[role]}{axis}": (*row, maps[role].uv_set) for axis, row in rows}
    floats |= {"_Reflectance": material.reflectance, "_Sheen": material.sheen}
    if "_ClearnessMap" in finishes:
        floats["_Clearness"], colours["_BaseColor"] = (
            material.clearness,
            (*colour[:3], opacity / (1 - material.clearness)),
        )
    keywords += ["_HECTON_FINISH"] * bool(finishes) + ["_SPECULAR_SETUP"] * _shines(material)
    floats |= {_MOTION[key]: float(value) for key, value in asdict(material.motion).items()}
    shading = Shading((SHADER_ID, MOTION_SHADER), _MAPS | finishes, floats, colours, keywords)
    return _layered(material, shading) if material.layers else shading


def material_file(
    namespace: str, material: Material, shading: Shading | None = None, name: str = "", files: Mapping[str, str] = {}
) -> bytes:
    """`name` is the file's stem, if that is not the material's name. `files` names each image that is no PNG."""
    shading, alpha, glows = shading or lit(material), material.coverage[0], material.glows
    common = next((material.maps[role] for role in _PLACED if role in material.maps), Map(""))
    stands_still = material.motion == Motion() or alpha == "blend"
    maps = {**material.maps, **{name: material.maps[role] for name, role in _ROLES.items() if role in material.maps}}
    for n, layer in enumerate(material.layers):
        maps |= {f"grain {n}": Map(layer.grain), f"relief {n}": Map(layer.relief)}

    def texture(key: str, role: str | None) -> Fields:
        one = maps.get(role or "")
        # Lit lays every map as it does the base map, even where there is none.
        (across, _, left), (_, up, bottom) = _matrix(common if key == "_BaseMap" else one or Map(""))
        target = ref(TEXTURE_ID, guid(namespace, files.get(one.image, f"{one.image}.png")), 3) if one else ref()
        offset = (0, 0) if role == "Detail" else (left, bottom)  # a whole number of tiles
        return {"m_Texture": target, "m_Scale": vector((across, up)), "m_Offset": vector(offset)}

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
        "m_CustomRenderQueue": _MODES[alpha][1],
        "stringTagMap": {"RenderType": _MODES[alpha][0]},
        "disabledShaderPasses": ["MOTIONVECTORS"] * stands_still + ["DepthOnly", "SHADOWCASTER"] * (alpha == "blend"),
        "m_LockedProperties": "",
        "m_SavedProperties": {
            "serializedVersion": 3,
            "m_TexEnvs": [{key: texture(key, role)} for key, role in sorted(shading.maps.items())],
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
