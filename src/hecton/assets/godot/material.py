"""A material as Godot has it: a shader with just the features that it uses, that shader's values, and its textures."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

import jinja2
import numpy as np

from hecton.assets import rules
from hecton.assets.godot.text import Document, Link, numbers
from hecton.assets.images import image_file
from hecton.assets.materials import PageMaterial
from hecton.assets.model import Asset
from hecton.assets.unity.text import Fields, Raw
from hecton.models.images import to_srgb
from hecton.models.material import FINISHES, MOST_LAYERS, ROLES, SRGB_ROLES, Map, Material

_SHADERS = {
    ("primary", False): "hecton.gdshader",
    ("primary", True): "hecton_two_sided.gdshader",
    ("cutout", True): "hecton_cutout.gdshader",
    ("sheer", True): "hecton_sheer.gdshader",
}
_NAMES = {"colour": "base", "metal": "mask", "roughness": "mask", "layer": "mask"}
_DEFAULTS = {"normal": "hint_normal", "emission": "hint_default_black"}
_USUAL_REFLECTANCE = 0.04
_MAPPED = (*ROLES, *FINISHES)
_FACTORS = {
    "clearcoat": ["coat"],
    "clearcoat_roughness": ["coat_roughness"],
    "specular": ["shine", "shine_colour"],
    "rim": ["sheen"],
}
"""The maps that multiply each of `_extras`."""
NOT_IMPORTED = b'[remap]\n\nimporter="skip"\n'


@dataclass(frozen=True)
class _Read:
    """One texture lookup, as the template needs it."""

    name: str
    hints: list[str]
    place: str
    folds: Sequence[tuple[str, str]]
    """The axes that are wrapped by hand, since a sampler of Godot's can only repeat on both or on neither."""


def _uniform(material: Material, role: str) -> str:
    """Occlusion shares the mask's lookup if it lies in the same image, in the same way."""
    own, mask = material.maps[role], material.maps.get("roughness")
    shares = role == "occlusion" and mask and replace(mask, channel=own.channel, inverted=False) == own
    return "mask" if shares else FINISHES[role][0] if role in FINISHES else _NAMES.get(role, role)


def _read(name: str, role: str, one: Map) -> _Read:
    wraps, uv = {"x": one.sampler.wrap_u, "y": one.sampler.wrap_v}, ("UV", "UV2")[one.uv_set]
    repeats = "repeat" in wraps.values()
    hints = [*["source_color"] * (role in SRGB_ROLES), *filter(None, [_DEFAULTS.get(role)])]
    hints += ["filter_nearest_mipmap" if one.sampler.nearest else "filter_linear_mipmap_anisotropic"]
    if (one.matrix != np.eye(2, 3)).any():
        rows = (", ".join(f"{value:.8f}" for value in row) for row in one.matrix)
        uv = "vec2({}, {})".format(*(f"dot(vec3({uv}, 1.0), vec3({row}))" for row in rows))
    folds = [(axis, wrap) for axis, wrap in wraps.items() if wrap == "mirror" or (wrap == "clamp" and repeats)]
    return _Read(name, [*hints, "repeat_enable" if repeats else "repeat_disable"], uv, folds)


def _extras(material: Material) -> dict[str, float]:
    """Outputs of a fragment that only some materials set, each from a uniform of its name."""
    extras = {"alpha_scissor_threshold": material.cutoff} if material.coverage[0] == "mask" else {}
    if material.clearcoat[0]:
        extras |= dict(zip(("clearcoat", "clearcoat_roughness"), material.clearcoat, strict=True))
    if material.reflectance != _USUAL_REFLECTANCE or any(role.startswith("specular.") for role in material.maps):
        extras["specular"] = min(math.sqrt(material.reflectance / 0.16), 1.0)
    return extras | ({"rim": material.sheen} if material.sheen else {})


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("shipped"))
    environment = jinja2.Environment(loader=loader, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
    return environment.get_template("hecton.gdshader.jinja")


def _finish(name: str, channels: str, is_rooted: bool) -> str:
    """Godot's `SPECULAR` is the root of the reflectance."""
    texel = f"{name}_texel"
    share = f"pow(max({texel}.r, max({texel}.g, {texel}.b)), 2.2)" if channels == "rgb" else f"{texel}.{channels}"
    return f"sqrt({share})" if is_rooted else share


def shader_text(material: Material) -> str:
    reads, value, alpha = dict[str, _Read](), {}, material.coverage[0]
    for role in (role for role in _MAPPED if role in material.maps):
        one, name = material.maps[role], _uniform(material, role)
        reads.setdefault(name, _read(name, role, one))
        part = f"{name}_texel.{'rgba'[one.channel]}"
        is_number = role in ("metal", "roughness", "occlusion", "layer")
        value[role] = f"{name}_texel" if not is_number else f"(1.0 - {part})" if one.inverted else part
        if role in FINISHES:
            value[name] = _finish(name, FINISHES[role][1], role.startswith("specular."))
    modes = ["cull_disabled" if material.two_sided else "cull_back", *["unshaded"] * material.unlit]
    # The prepass also casts a solid shadow, and plain glass has nothing solid for it to draw.
    is_glass = material.coverage[1] < 1 and "colour" not in material.maps and not material.tinted
    modes += ["depth_prepass_alpha"] * (alpha == "blend" and not is_glass)
    modes += ["diffuse_burley"]  # as Godot's own materials have
    return _template().render(
        reads=reads.values(),
        value=value,
        modes=modes,
        alpha=alpha,
        tinted=material.tinted,
        extras=_extras(material),
        factors=_FACTORS,
        layers=range(MOST_LAYERS * bool(material.layers)),
    )


def _shader_file(material: Material) -> str:
    slot = next((slot for slot, alpha in rules.SLOT_ALPHA.items() if alpha == material.alpha), "primary")
    return _SHADERS[slot, material.two_sided]


@cache
def shader_files() -> dict[str, bytes]:
    """Those that all pages share, by name. They read every map that a page can have."""
    fullest = {name: PageMaterial("geology", "", *look).described(1024, True) for look, name in _SHADERS.items()}
    return {name: shader_text(material).encode() for name, material in fullest.items()}


def _layer_values(material: Material, texture: Callable[[str], Raw]) -> Fields:
    projection = ("uv", "object", "world").index(material.projection)
    values: Fields = {"projection": projection, "layers": len(material.layers)} if material.layers else {}
    for n, one in enumerate(material.layers):
        values |= {f"grain_{n}": texture(one.grain), f"relief_{n}": texture(one.relief)}
        values[f"colour_{n}"] = numbers("Color", to_srgb(np.array(one.colour)), 1.0 - one.embers)
        values[f"figures_{n}"] = numbers("Vector4", (one.span, one.depth, one.ragged, one.translucency))
    return values


def material_file(name: str, material: Material, links: Mapping[str, Link], own_shader: bool = False) -> bytes:
    """`links` has each image's file, whatever its suffix."""
    document, files = Document(links), {file.rpartition(".")[0]: file for file in links}
    values: Fields = {
        f"{_uniform(material, role)}_map": document.external("Texture2D", files[material.maps[role].image])
        for role in _MAPPED
        if role in material.maps
    }
    glow = max(material.emission)
    values |= {
        "colour": numbers("Color", to_srgb(np.array(material.colour)), material.coverage[1]),
        "glow_colour": numbers("Color", to_srgb(np.array(material.emission) / (glow or 1.0)), 1.0),
    }
    figures = {key: getattr(material, key) for key in ("metal", "roughness", "normal_strength", "occlusion_strength")}
    values |= _layer_values(material, lambda image: document.external("Texture2D", files[image]))
    figures |= {"glow": glow, **_extras(material), **asdict(material.motion)}
    values |= {key: float(figure) for key, figure in figures.items()}
    values["by_mesh"] = material.motion.by_mesh
    if material.clearness and "transmission.transmissionTexture" in material.maps:
        whole = numbers("Color", to_srgb(np.array(material.colour)), material.coverage[1] / (1 - material.clearness))
        values |= {"colour": whole, "clearness": material.clearness}
    shader = (
        document.internal("Shader", "own", {"code": shader_text(material)})
        if own_shader
        else document.external("Shader", _shader_file(material))
    )
    fields = {"resource_name": material.name, "shader": shader}
    return document.resource("ShaderMaterial", name, fields | {f"shader_parameter/{k}": v for k, v in values.items()})


def own_textures(asset: Asset) -> dict[str, tuple[bytes, tuple[str, bool, bool]]]:
    """The images that an asset kept, by file name, each with the settings that `import_file` takes."""
    textures = {}
    for material in () if asset.shared else sorted(asset.materials, key=lambda one: one.alpha != "opaque"):
        for role, one in ((role, one) for role, one in material.maps.items() if role in _MAPPED):
            settings = (
                one.image.rpartition("_")[2],
                one.sampler.nearest,
                role == "colour" and material.alpha != "opaque",
            )
            textures[image_file(one.image, asset.images[one.image])] = asset.images[one.image], settings
    return textures


def import_file(uid: str, role: str, exact: bool = False, has_alpha: bool = False) -> bytes:
    """A texture's `.import`. The editor adds the rest when it imports. An `exact` one is not compressed.

    Godot's high quality compression takes twenty times as long, so it is left for a team to turn on.
    """
    settings = {
        "compress/mode": 0 if exact else 2,
        "compress/high_quality": "false",
        "compress/normal_map": 1 if role == "Normal" else 2,
        "mipmaps/generate": "true",
        "roughness/mode": 1,
        "process/fix_alpha_border": str(has_alpha).lower(),  # a mask's alpha says nothing of its colours
        "detect_3d/compress_to": 0,
    }
    return import_text(uid, "texture", "CompressedTexture2D", settings)


def import_text(uid: str, importer: str, kind: str, settings: Mapping[str, object]) -> bytes:
    lines = ["[remap]", "", f'importer="{importer}"', f'type="{kind}"', f'uid="{uid}"', "", "[params]", ""]
    return "\n".join([*lines, *(f"{key}={value}" for key, value in settings.items()), ""]).encode()
