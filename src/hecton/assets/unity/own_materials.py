"""The files of materials that an artist made: `.mat`s, their textures, and the masks that Unity packs differently."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.images import encode_png, image_file
from hecton.assets.model import Asset
from hecton.assets.unity.material import Shading, lit, material_file
from hecton.assets.unity.meta import texture_importer
from hecton.assets.unity.text import Fields
from hecton.models.images import as_bytes, decode_image, resized
from hecton.models.material import FINISHES, ROLES, Map, Material


def _plane(asset: Asset, one: Map) -> Array:
    return decode_image(asset.images[one.image])[..., one.channel]


def _masks(asset: Asset, stem: str, material: Material) -> tuple[Material, dict[str, bytes]]:
    """Metal in red, occlusion in green and smoothness in alpha. Occlusion that is laid differently goes apart."""
    maps, images, mask = dict(material.maps), {}, material.maps.get("roughness")
    occlusion, name = maps.get("occlusion"), f"TEX{stem.removeprefix('MAT')}"
    is_alike = mask and occlusion and (mask.placement, mask.sampler) == (occlusion.placement, occlusion.sampler)
    if mask:
        pixels, steps = decode_image(asset.images[mask.image]), np.arange(256) / 255
        metal, smoothness = as_bytes(steps * material.metal), as_bytes(1 - steps * material.roughness)
        planes = [metal[pixels[..., maps["metal"].channel]], smoothness[pixels[..., mask.channel]]]
        light = np.full_like(planes[0], 255)
        if occlusion and is_alike:
            light = pixels[..., occlusion.channel] if occlusion.image == mask.image else _plane(asset, occlusion)
            maps["occlusion"] = replace(occlusion, image=f"{name}_Mask")
        shape = max(light.shape, planes[0].shape)
        red, green, alpha = (resized(plane, shape) for plane in (planes[0], light, planes[1]))
        images[f"{name}_Mask"] = encode_png(np.dstack([red, green, 0 * red, alpha]))
        maps["metal"] = maps["roughness"] = replace(mask, image=f"{name}_Mask")
    if occlusion and not is_alike:
        images[f"{name}_Light_Mask"] = encode_png(_plane(asset, occlusion))
        maps["occlusion"] = replace(occlusion, image=f"{name}_Light_Mask")
    return replace(material, maps={role: one for role, one in maps.items() if role in (*ROLES, *FINISHES)}), images


def own_material_files(
    namespace: str, asset: Asset, shading_of: Callable[[Material], Shading] = lit
) -> tuple[dict[str, bytes], dict[str, tuple[str, Fields]]]:
    """The files by name, and the importer of each texture. A baked asset has none."""
    files, importers = {}, {}
    for stem, given in () if asset.shared else zip(asset.material_stems(), asset.materials, strict=True):
        material, masks = _masks(asset, stem, given)
        images = {one.image: masks.get(one.image) or asset.images[one.image] for one in material.maps.values()}
        names = {image: image_file(image, data) for image, data in images.items()}
        for role, one in material.maps.items():
            has_alpha = role == "colour" and material.alpha != "opaque"
            if has_alpha or names[one.image] not in importers:
                settings = texture_importer(one.image.rpartition("_")[2], one.sampler, has_alpha)
                files[names[one.image]], importers[names[one.image]] = images[one.image], ("TextureImporter", settings)
        files[f"{stem}.mat"] = material_file(namespace, material, shading_of(material), stem, names)
    return files, importers
