"""The shaders, the materials on them, and the import settings of their textures."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from hecton.assets import rules
from hecton.assets.godot.text import Document, Link
from hecton.assets.model import Material
from hecton.assets.motion import Motion
from hecton.assets.unity.text import Fields

_SHADERS = {False: "hecton.gdshader", True: "hecton_two_sided.gdshader"}
_UNIFORMS = {
    "BaseColor": "base_map",
    "Normal": "normal_map",
    "Mask": "mask_map",
    "Emission": "emission_map",
    "Detail": "detail_map",
}


def shader_files() -> dict[str, bytes]:
    """By name. Culling is fixed in a shader's text, so two-sided surfaces have their own."""
    text = (Path(__file__).with_name("shipped") / _SHADERS[False]).read_text("utf-8")
    return {_SHADERS[False]: text.encode(), _SHADERS[True]: text.replace("cull_back", "cull_disabled").encode()}


def material_file(
    name: str, material: Material, page_size: int, glows: bool, motion: Motion, links: Mapping[str, Link]
) -> bytes:
    document = Document(links)
    parameters: Fields = {
        uniform: document.external("Texture2D", f"{material.texture(role)}.png")
        for role, uniform in _UNIFORMS.items()
        if glows or role != "Emission"
    }
    parameters |= {"detail_repeats": float(page_size // rules.DETAIL_SPAN), "glow": rules.EMISSION_STRENGTH * glows}
    parameters |= {key: float(value) for key, value in asdict(motion).items()}
    fields = {
        "resource_name": name.partition(".")[0],
        "shader": document.external("Shader", _SHADERS[material.two_sided]),
    }
    return document.resource(
        "ShaderMaterial", name, fields | {f"shader_parameter/{key}": value for key, value in parameters.items()}
    )


def import_file(uid: str, role: str) -> bytes:
    """A texture's `.import`. The editor adds the rest when it imports."""
    settings = {
        "compress/mode": 2,
        "compress/high_quality": "true",
        "compress/normal_map": 1 if role == "Normal" else 2,
        "mipmaps/generate": "true",
        "roughness/mode": 1,
        "process/fix_alpha_border": "false",  # the mask's alpha is smoothness, and says nothing of its colours
        "detect_3d/compress_to": 0,
    }
    lines = ["[remap]", "", 'importer="texture"', 'type="CompressedTexture2D"', f'uid="{uid}"', "", "[params]", ""]
    return "\n".join([*lines, *(f"{key}={value}" for key, value in settings.items()), ""]).encode()
