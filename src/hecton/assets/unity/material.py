"""URP Lit `.mat` files."""

from hecton.assets import rules
from hecton.assets.model import Material
from hecton.assets.unity.text import MATERIAL_ID, TEXTURE_ID, Fields, documents, file_id, guid, opening, ref, vector

LIT_SHADER = "933532a4fcc9baf4fa0491de14d08ed7"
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
_ONES = (
    "_BlendModePreserveSpecular _BumpScale _DetailAlbedoMapScale _DetailNormalMapScale _EnvironmentReflections "
    "_OcclusionStrength _ReceiveShadows _Smoothness _SpecularHighlights _SrcBlend _SrcBlendAlpha _WorkflowMode _ZWrite"
)
_ZEROS = (
    "_AddPrecomputedVelocity _AlphaClip _AlphaToMask _Blend _ClearCoatMask _ClearCoatSmoothness _DstBlend "
    "_DstBlendAlpha _Metallic _QueueOffset _SmoothnessTextureChannel _Surface"
)


def material_file(namespace: str, material: Material, page_size: int, glows: bool) -> bytes:
    """A material on its page's textures; `glows` says whether the page has an emission map."""

    def texture(role: str | None) -> Fields:
        present = role is not None and (glows or role != "Emission")
        repeats = page_size // rules.DETAIL_SPAN if role == "Detail" else 1
        target = ref(TEXTURE_ID, guid(namespace, f"{material.texture(str(role))}.png"), 3) if present else ref()
        return {"m_Texture": target, "m_Scale": vector((repeats, repeats)), "m_Offset": vector((0, 0))}

    floats: Fields = dict.fromkeys(_ONES.split(), 1) | dict.fromkeys(_ZEROS.split(), 0)
    floats |= {"_Cull": 0 if material.two_sided else 2, "_Cutoff": 0.5, "_Parallax": 0.005}
    glow = rules.EMISSION_STRENGTH * glows
    colours = {
        "_BaseColor": (1, 1, 1, 1),
        "_Color": (1, 1, 1, 1),
        "_EmissionColor": (glow, glow, glow, 1),
        "_SpecColor": (0.2, 0.2, 0.2, 1),
    }
    fields = {
        "serializedVersion": 8,
        **opening(),
        "m_Name": material.name,
        "m_Shader": ref(4800000, LIT_SHADER, 3),
        "m_Parent": ref(),
        "m_ModifiedSerializedProperties": 0,
        "m_ValidKeywords": [
            "_DETAIL_MULX2",
            *["_EMISSION"] * glows,
            "_METALLICSPECGLOSSMAP",
            "_NORMALMAP",
            "_OCCLUSIONMAP",
        ],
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
            "m_TexEnvs": [{name: texture(role)} for name, role in _MAPS.items()],
            "m_Ints": [],
            "m_Floats": [{name: floats[name]} for name in sorted(floats)],
            "m_Colors": [{name: vector(colour, "rgba")} for name, colour in colours.items()],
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
    return documents([(21, MATERIAL_ID, "Material", fields), (114, file_id("", "Version"), "MonoBehaviour", version)])
