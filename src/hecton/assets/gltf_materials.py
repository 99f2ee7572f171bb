"""A material as glTF has it. glTF has no layers and no motion, so those are left to the engines."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from hecton.models.gltf_materials import NEAREST, PREFIX, WRAPS
from hecton.models.material import Map, Material, Sampler

Json = dict[str, Any]
_WRAP_CODES = {name: code for code, name in WRAPS.items()}
_LINEAR, _NEAREST_MIPMAPS, _LINEAR_MIPMAPS = 9729, 9986, 9987


def with_gltf_mask(material: Material) -> Material:
    """A page's mask is packed for Unity. Its twin, `ORM`, has occlusion, roughness and metal where glTF reads them."""
    mask = material.maps.get("roughness")
    if mask is None or not mask.inverted:
        return material
    twin = replace(mask, image=mask.image.removesuffix("Mask") + "ORM", inverted=False)
    roles = enumerate(("occlusion", "roughness", "metal"))
    return replace(material, maps={**material.maps, **{role: replace(twin, channel=n) for n, role in roles}})


def sampler_entry(sampler: Sampler) -> Json:
    larger, smaller = (NEAREST, _NEAREST_MIPMAPS) if sampler.nearest else (_LINEAR, _LINEAR_MIPMAPS)
    wraps = {"wrapS": _WRAP_CODES[sampler.wrap_u], "wrapT": _WRAP_CODES[sampler.wrap_v]}
    return {"magFilter": larger, "minFilter": smaller, **wraps}


def _unusual(**pairs: tuple[Any, Any]) -> Json:
    """Of values and their defaults, those that differ."""
    return {key: value for key, (value, usual) in pairs.items() if value != usual}


def material_entry(material: Material, texture: Callable[[Map], int]) -> Json:
    """`texture` gives the index of a map's texture."""

    def info(key: str, role: str, **more: Any) -> Json:
        if (one := material.maps.get(role)) is None:
            return {}
        change = _unusual(offset=(one.offset, (0, 0)), rotation=(one.rotation, 0), scale=(one.scale, (1, 1)))
        extensions = {"extensions": {"KHR_texture_transform": change}} if change else {}
        return {key: {"index": texture(one), **_unusual(texCoord=(one.uv_set, 0)), **more, **extensions}}

    tint = material.layers[0].colour if material.layers else (1, 1, 1)
    colour = (*(a * b for a, b in zip(material.colour, tint, strict=True)), material.opacity)
    strength = max(*material.emission, 1.0)
    pbr = _unusual(
        baseColorFactor=(colour, (1, 1, 1, 1)),
        metallicFactor=(material.metal, 1),
        roughnessFactor=(material.roughness, 1),
    )
    extensions = {kind: dict(figures) for kind, figures in material.extensions.items()}
    for role in material.maps:
        kind, _, key = role.partition(".")
        if key:
            extensions[kind] |= info(key, role)
    extensions |= {"emissive_strength": {"emissiveStrength": strength}} if strength > 1 else {}
    return {
        "name": material.name,
        "pbrMetallicRoughness": pbr
        | info("baseColorTexture", "colour")
        | info("metallicRoughnessTexture", "roughness"),
        **info("normalTexture", "normal", **_unusual(scale=(material.normal_strength, 1))),
        **info("occlusionTexture", "occlusion", **_unusual(strength=(material.occlusion_strength, 1))),
        **info("emissiveTexture", "emission"),
        "doubleSided": material.two_sided,
        **_unusual(
            emissiveFactor=([part / strength for part in material.emission], [0, 0, 0]),
            alphaMode=(material.alpha.upper(), "OPAQUE"),
            alphaCutoff=(material.cutoff if material.alpha == "mask" else 0.5, 0.5),
            extensions=({PREFIX + kind: figures for kind, figures in extensions.items()}, {}),
        ),
    }
