"""The maps of OBJ and FBX, which have several ways to say what glTF says in one."""

from dataclasses import replace

import numpy as np

from hecton.models.images import as_png, decode_image, normals_of_heights, resized
from hecton.models.material import Map, Material
from hecton.models.scene import Scene

_GREY = 12
"""In 255ths: a normal map's channels differ by far more."""
_SOFT_SHARE = 0.25
"""An opacity map with more of its texels between clear and solid is blended, not cut out."""


def flipped(scale: tuple[float, float], offset: tuple[float, float]) -> tuple[float, float]:
    """The offset for V down, of a map that was scaled and offset with V up."""
    return offset[0], 1.0 - scale[1] - offset[1]


def finished(scene: Scene, material: Material) -> Material:
    """An image stands in place of its number, `bump` becomes a normal map, and `opacity` the colour's alpha."""
    maps = dict(material.maps)
    bump, opacity = maps.pop("bump", None), maps.pop("opacity", None)
    white = {role: (1.0, 1.0, 1.0) for role in ("colour", "emission") if role in maps}
    material = replace(material, **white, **{role: 1.0 for role in ("metal", "roughness") if role in maps})  # type: ignore[arg-type]
    try:
        if bump := maps.get("normal", bump):
            maps["normal"] = _normal_map(scene, bump)
        if opacity:
            maps["colour"], is_soft = _with_alpha(scene, maps.get("colour"), opacity)
            material = replace(material, alpha="blend" if is_soft else "mask", opacity=material.opacity or 1.0)
    except ValueError as error:
        scene.lose("textures", f"a texture of material '{material.name}' cannot be read: {error}")
    return replace(material, maps=maps, alpha="blend" if material.opacity < 1 else material.alpha)


def _normal_map(scene: Scene, given: Map) -> Map:
    """Exporters put either kind of image under either keyword, and a grey one holds heights."""
    if np.ptp(decode_image(scene.images[given.image], 32)[..., :3].mean(axis=(0, 1))) > _GREY:
        return given
    normals = normals_of_heights(decode_image(scene.images[given.image])[..., 0] / np.float32(255))
    return replace(given, image=scene.add_image(f"{given.image} normals", as_png(normals)))


def _with_alpha(scene: Scene, colour: Map | None, opacity: Map) -> tuple[Map, bool]:
    mask = decode_image(scene.images[opacity.image])
    channel = 3 if mask[..., 3].min() < 255 or (colour and colour.image == opacity.image) else 0
    is_soft = bool(((mask[..., channel] > 25) & (mask[..., channel] < 230)).mean() > _SOFT_SHARE)
    if colour and colour.image == opacity.image:
        return colour, is_soft
    if colour and colour.placement != opacity.placement:
        raise ValueError("its colour and its opacity are laid differently")
    pixels = decode_image(scene.images[colour.image]) if colour else np.full_like(mask, 255)
    shape = max(pixels.shape, mask.shape)
    joined = np.dstack([resized(pixels, shape)[..., :3], resized(mask, shape)[..., channel]])
    return replace(colour or opacity, image=scene.add_image(f"{opacity.image} colour", as_png(joined))), is_soft
