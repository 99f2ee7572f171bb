"""An artist's materials, with their images named and laid out as a package holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from hecton.assets.images import encode_png
from hecton.assets.names import plain_names
from hecton.models.images import decode_image, resized
from hecton.models.material import Map, Material

PLAIN = Material("Plain", colour=(0.8, 0.8, 0.8))
"""For faces that have no material."""
_FILE_ROLES = {"colour": "BaseColor", "normal": "Normal", "emission": "Emission"}
_LONGEST_LABEL = 32


def _is_portable(data: bytes) -> bool:
    """A PNG or a JPEG, which every engine takes as it is."""
    return data.startswith((b"\x89PNG", b"\xff\xd8"))


def _with_one_mask(material: Material, images: dict[str, bytes]) -> Material:
    """Roughness in green and metal in blue, as in glTF. Other formats give each an image of its own."""
    rough, metal = material.maps.get("roughness"), material.maps.get("metal")
    first = rough or metal
    if first is None or (rough and metal and (rough.image, rough.channel, metal.channel) == (metal.image, 1, 2)):
        return material
    full = np.full((1, 1), 255, np.uint8)
    planes = [decode_image(images[one.image])[..., one.channel] if one else full for one in (None, rough, metal)]
    name = f"\0{material.name} mask {len(images)}"
    images[name] = encode_png(np.dstack([resized(plane, max(one.shape for one in planes)) for plane in planes]))
    both = {"roughness": replace(first, image=name, channel=1), "metal": replace(first, image=name, channel=2)}
    return replace(material, maps={**material.maps, **both})


def packaged(
    stem: str, materials: Sequence[Material], images: Mapping[str, bytes]
) -> tuple[tuple[Material, ...], dict[str, bytes]]:
    """An engine keeps a texture's sampler and colour space with its file, so each use of an image has a file.

    It is named for the first material that has it, so that it keeps its id when the image is repainted or renamed.
    """
    sources, names, files, result = dict(images), dict[object, str](), {}, []
    labels = plain_names((material.name[:_LONGEST_LABEL] for material in materials), "Material")
    for label, material in zip(labels, materials, strict=True):
        material, maps = _with_one_mask(material, sources), dict[str, Map]()
        for role, one in material.maps.items():
            kind = _FILE_ROLES.get(role, "Data")
            if (key := (one.image, kind, one.sampler)) not in names:
                part = "" if role in _FILE_ROLES else f"_{role.rpartition('.')[2].removesuffix('Texture').title()}"
                name, data = f"TEX_{stem}_{label}{part}_{kind}", sources[one.image]
                names[key], files[name] = name, data if _is_portable(data) else encode_png(decode_image(data))
            maps[role] = replace(one, image=names[key])
        result.append(replace(material, maps=maps))
    return tuple(result), files
