"""Models that have what artists' models have, each small enough to pack in a moment."""

import numpy as np

from hecton.api.pack import pack
from tests.models.sources import gltf, png

_ACROSS = np.indices((64, 64)) / 64
PATTERN = png(
    np.dstack([_ACROSS[0], _ACROSS[1], (_ACROSS * 4 % 1 < 0.5).sum(axis=0) % 2, _ACROSS.sum(axis=0) > 0.7]) * 255
)
BUMPS = png(np.dstack([128 + 90 * np.sin(_ACROSS[1] * 19), 128 + 90 * np.cos(_ACROSS[0] * 13), np.full((64, 64), 200)]))
MASK = png(np.dstack([0.4 + 0.6 * _ACROSS[0], 0.3 + 0.6 * _ACROSS[1], _ACROSS[0] > 0.5]) * 255)
IMAGES = {"images": [{"uri": one} for one in (PATTERN, BUMPS, MASK)], "textures": [{"source": n} for n in range(3)]}


def packed(path, out=None, **options):
    result = pack([path], out or path.parent / f"out-{path.stem}", quality=0, jobs=1, **options)
    assert not result.refused, result.refused
    (asset,) = result.built.assets
    assert asset.package, asset.failures
    return asset.package


def ball(rings=12, lumps=0.0):
    """A primitive with a seam down its back."""
    u, v = np.meshgrid(np.linspace(0, 1, 2 * rings + 1), np.linspace(0, 1, rings + 1))
    turn, drop = 2 * np.pi * (u % 1), np.pi * v
    normals = (
        np.dstack([np.sin(drop) * np.sin(turn), np.cos(drop), np.sin(drop) * np.cos(turn)]).round(7).reshape(-1, 3)
    )
    corner = np.arange(u.size).reshape(u.shape)[:-1, :-1].reshape(-1, 1)
    faces = np.vstack([corner + steps for steps in ((0, u.shape[1], 1), (1, u.shape[1], u.shape[1] + 1))])
    points = normals * (0.5 + lumps * np.sin(9 * normals).prod(axis=1, keepdims=True))
    uv = np.dstack([u, v]).reshape(-1, 2)
    return {
        "POSITION": points,
        "NORMAL": normals,
        "TEXCOORD_0": uv,
        "indices": faces.ravel().astype("u4"),
        "material": 0,
    }


def painted(path, material, more=None, **tables):
    used = [*material.get("extensions", ()), "KHR_texture_transform"]
    return gltf(
        path, [[ball() | (more or {})]], [{"mesh": 0}], materials=[material], extensionsUsed=used, **IMAGES | tables
    )


def surface(colour=(1, 1, 1, 1), texture=None, **more):
    pbr = {"baseColorFactor": list(colour), "metallicFactor": 0, "roughnessFactor": 0.6}
    return {
        "name": "Skin",
        "pbrMetallicRoughness": pbr | ({"baseColorTexture": {"index": 0, **texture}} if texture is not None else {}),
        **more,
    }


def finishes(image):
    """Every finish that engines read, each at full strength under a map."""
    keys = {
        "clearcoat": ({"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.5}, ("clearcoat", "clearcoatRoughness")),
        "specular": ({}, ("specular", "specularColor")),
        "sheen": ({"sheenColorFactor": [1, 1, 1]}, ("sheenColor",)),
        "transmission": ({"transmissionFactor": 1}, ("transmission",)),
    }
    return {
        f"KHR_materials_{name}": figures | {f"{key}Texture": {"index": image} for key in maps}
        for name, (figures, maps) in keys.items()
    }


def puffer(path):
    """It swells by a morph target, while a turned bone under a scaled armature stretches its upper half."""
    mesh, times = ball(), np.array([0.0, 1.0])
    upper = np.clip(mesh["POSITION"][:, 1:2] * 3 + 0.5, 0, 1)
    mesh |= {
        "JOINTS_0": np.tile(np.uint16([0, 1, 0, 0]), (len(upper), 1)),
        "WEIGHTS_0": np.hstack([1 - upper, upper, 0 * upper, 0 * upper]),
    }
    mesh["targets"] = [{"POSITION": mesh["POSITION"] * (0.6, 0, 0.6), "NORMAL": 0 * mesh["NORMAL"]}]
    tilt, binds = [0, 0, np.sin(0.3), np.cos(0.3)], np.tile(np.diag([2.0, 2, 2, 1]), (2, 1, 1))
    binds[1, :2, :2] = 2 * np.array([[np.cos(0.6), -np.sin(0.6)], [np.sin(0.6), np.cos(0.6)]])
    nodes = [{"mesh": 0, "skin": 0}, {"name": "Armature", "scale": [0.5] * 3, "children": [2]}]
    nodes += [{"name": "Body", "children": [3]}, {"name": "Crown", "rotation": tilt}]
    tracks = [
        (0, "weights", [0.2, 1.0]),
        (3, "scale", [(1, 1, 1), (0.6, 1.9, 1)]),
        (2, "rotation", [(0, 0, 0, 1), (0.38268, 0, 0, 0.92388)]),
    ]
    clip = {
        "name": "Puff Up",
        "samplers": [{"input": times, "output": np.array(values, float)} for _, _, values in tracks],
        "channels": [
            {"sampler": n, "target": {"node": node, "path": part}} for n, (node, part, _) in enumerate(tracks)
        ],
    }
    skins = [{"joints": [2, 3], "inverseBindMatrices": binds}]
    return gltf(path, [[mesh]], nodes, materials=[surface(texture={})], skins=skins, animations=[clip], **IMAGES)


def showcase(folder):
    """By name. Godot's own importer can draw all of these."""
    tiled = {"extensions": {"KHR_texture_transform": {"scale": [3, 2], "offset": [0.25, 0]}}}
    metal = surface(texture={}, normalTexture={"index": 1, "scale": 0.5}, occlusionTexture={"index": 2})
    metal["pbrMetallicRoughness"] |= {"metallicRoughnessTexture": {"index": 2}, "metallicFactor": 0.7}
    glow = {
        "emissiveFactor": [0.1, 0.04, 0.01],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8}},
    }
    nearest = {"samplers": [{"magFilter": 9728, "minFilter": 9728}], "textures": [{"source": 0, "sampler": 0}]}
    return {
        "tiled": painted(folder / "tiled.gltf", surface(texture=tiled)),
        "metal": painted(folder / "metal.gltf", metal),
        "leaf": painted(folder / "leaf.gltf", surface(texture={}, alphaMode="MASK", doubleSided=True)),
        "glass": painted(folder / "glass.gltf", surface((0.2, 0.6, 0.9, 0.4), alphaMode="BLEND")),
        "glow": painted(folder / "glow.gltf", surface((0.1, 0.1, 0.1, 1), **glow)),
        "unlit": painted(folder / "unlit.gltf", surface(texture={}, extensions={"KHR_materials_unlit": {}})),
        "tinted": painted(folder / "tinted.gltf", surface(), {"COLOR_0": ball()["NORMAL"] / 2 + 0.5}),
        "pixels": painted(
            folder / "pixels.gltf",
            surface(texture={}),
            **nearest,
            images=[{"uri": png(np.eye(4)[..., None] * (255, 90, 0))}],
        ),
        "puffer": puffer(folder / "puffer.gltf"),
    }
