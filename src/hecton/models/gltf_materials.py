"""glTF's materials as Hecton's."""

from dataclasses import replace
from typing import Any

import numpy as np

from hecton.models.gltf_data import GltfData, Json, extension
from hecton.models.images import as_bytes, as_png, decode_image, resized, to_linear, to_srgb
from hecton.models.material import FINISHES, Colour, Map, Material, Sampler, Wrap

PREFIX = "KHR_materials_"
CARRIED = ("clearcoat", "ior", "sheen", "specular", "transmission", "unlit", "volume")
"""Extensions that stay in `Material.extensions`."""
CONVERTED = ("emissive_strength", "pbrSpecularGlossiness")
IMAGE_FORMATS = ("KHR_texture_basisu", "EXT_texture_webp", "EXT_texture_avif")
WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
NEAREST = 9728
_PLAIN_REFLECTANCE = 0.04


def _colour(values: Any, times: float = 1.0) -> Colour:
    red, green, blue = (times * float(part) for part in values[:3])
    return red, green, blue


def _image(data: GltfData, texture: Json) -> str | None:
    """A plain image is taken before a compressed one that stands for it."""
    source = texture.get("source", (extension(texture, *IMAGE_FORMATS) or {}).get("source"))
    if source is None:
        data.scene.lose("textures", f"a texture is in {', '.join(texture.get('extensions', ['no image']))}")
        return None
    image = data.tree["images"][source]
    try:
        content = data.external(image["uri"]) if "uri" in image else bytes(data.view(image["bufferView"]))
    except FileNotFoundError as error:
        data.scene.lose("textures", f"the texture {error}")
        return None
    return data.scene.add_image(str(image.get("name") or f"image {source}"), content)


def _map(data: GltfData, info: Json | None, channel: int = 0) -> Map | None:
    if not info or (image := _image(data, texture := data.tree["textures"][info["index"]])) is None:
        return None
    given = data.tree["samplers"][texture["sampler"]] if "sampler" in texture else {}
    wrap_u, wrap_v = (WRAPS[given.get(key, 10497)] for key in ("wrapS", "wrapT"))
    change = extension(info, "KHR_texture_transform") or {}
    (across, down), (left, top) = map(float, change.get("scale", (1, 1))), map(float, change.get("offset", (0, 0)))
    return Map(
        image,
        channel,
        sampler=Sampler(wrap_u, wrap_v, given.get("magFilter") == NEAREST),
        uv_set=int((info | change).get("texCoord", 0)),
        scale=(across, down),
        rotation=float(change.get("rotation", 0.0)),
        offset=(left, top),
    )


def _from_glossiness(data: GltfData, material: Material, older: Json) -> Material:
    """The metal that would mirror as much as the older model's specular colour does, texel by texel."""
    maps = [_map(data, older.get(key)) for key in ("diffuseTexture", "specularGlossinessTexture")]
    pixels = [decode_image(data.scene.images[m.image]) if m else np.full((1, 1, 4), 255, np.uint8) for m in maps]
    diffuse, specular = (resized(one, max(p.shape for p in pixels)) / np.float32(255) for one in pixels)
    *tint, opacity = older.get("diffuseFactor", (1, 1, 1, 1))
    matt, shine = to_linear(diffuse[..., :3]) * tint, to_linear(specular[..., :3]) * older.get("specularFactor", 1.0)
    mirrored, plain = shine.max(axis=-1), _PLAIN_REFLECTANCE
    b = matt.max(axis=-1) * (1 - mirrored) / (1 - plain) + mirrored - 2 * plain
    metal = np.clip((np.sqrt(np.maximum(b * b - 4 * plain * (plain - mirrored), 0)) - b) / (2 * plain), 0, 1)
    metal = np.where(mirrored > plain, metal, 0.0)
    colour = np.clip(matt + (shine - matt) * (metal * metal)[..., None], 0, 1)
    rough = 1 - specular[..., 3] * older.get("glossinessFactor", 1.0)
    if (first := maps[0] or maps[1]) is None:
        figures = {"metal": float(metal[0, 0]), "roughness": float(rough[0, 0]), "opacity": float(opacity)}
        return replace(material, colour=_colour(colour[0, 0]), **figures)  # type: ignore[arg-type]
    base, mask = (
        data.scene.add_image(f"{material.name} {role}", as_png(as_bytes(np.dstack(planes))))
        for role, planes in (("colour", [to_srgb(colour), diffuse[..., 3]]), ("mask", [0 * rough, rough, metal]))
    )
    own = {"roughness": replace(first, image=mask, channel=1), "metal": replace(first, image=mask, channel=2)}
    own["colour"] = replace(first, image=base)
    return replace(
        material, colour=(1, 1, 1), opacity=float(opacity), metal=1.0, roughness=1.0, maps={**material.maps, **own}
    )


def read_material(data: GltfData, number: int) -> Material:
    entry = data.tree["materials"][number]
    name, pbr = str(entry.get("name") or f"Material{number}"), entry.get("pbrMetallicRoughness", {})
    given = {key.removeprefix(PREFIX): value for key, value in entry.get("extensions", {}).items() if PREFIX in key}
    maps = {
        "colour": _map(data, pbr.get("baseColorTexture")),
        "normal": _map(data, entry.get("normalTexture")),
        "metal": _map(data, pbr.get("metallicRoughnessTexture"), 2),
        "roughness": _map(data, pbr.get("metallicRoughnessTexture"), 1),
        "occlusion": _map(data, entry.get("occlusionTexture")),
        "emission": _map(data, entry.get("emissiveTexture")),
    }
    extensions = {}
    for kind, figures in given.items():
        if kind in CARRIED:
            extensions[kind] = {key: value for key, value in figures.items() if not key.endswith("Texture")}
            for key in (key for key in figures if key.endswith("Texture")):
                if f"{kind}.{key}" in FINISHES:
                    maps[f"{kind}.{key}"] = _map(data, figures[key])
                else:
                    data.scene.lose(key, f"material '{name}' has a {key}, which Unity's and Godot's materials lack")
        elif kind not in CONVERTED and any(figures.values()):
            data.scene.lose(kind, f"material '{name}' has {PREFIX}{kind}, which Unity's and Godot's materials lack")
    colour, strength = pbr.get("baseColorFactor", (1, 1, 1, 1)), given.get("emissive_strength", {})
    material = Material(
        name,
        colour=_colour(colour),
        opacity=float(colour[3]),
        alpha={"OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend"}[entry.get("alphaMode", "OPAQUE")],  # type: ignore[arg-type]
        cutoff=float(entry.get("alphaCutoff", 0.5)),
        metal=float(pbr.get("metallicFactor", 1.0)),
        roughness=float(pbr.get("roughnessFactor", 1.0)),
        emission=_colour(entry.get("emissiveFactor", (0, 0, 0)), strength.get("emissiveStrength", 1.0)),
        normal_strength=float(entry.get("normalTexture", {}).get("scale", 1.0)),
        occlusion_strength=float(entry.get("occlusionTexture", {}).get("strength", 1.0)),
        maps={role: found for role, found in maps.items() if found},
        two_sided=bool(entry.get("doubleSided")),
        extensions=extensions,
    )
    older = given.get("pbrSpecularGlossiness")
    return material if older is None else _from_glossiness(data, material, older)
