"""Small source files, written by trimesh and pygltflib so that Hecton's readers meet another program's output."""

import base64
import io
import json

import numpy as np
import pygltflib
import trimesh
from PIL import Image

from hecton.forge.pack.opening import Options
from hecton.forge.pack.packed import PackedMesh


def save(folder, name, mesh):
    mesh.export(folder / name)
    return folder / name


def raw(vertices, faces):
    return trimesh.Trimesh(vertices, faces, process=False)


def read(path, **options):
    return PackedMesh(path, Options.of(**options))


def png(pixels):
    stream = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(stream, "PNG")
    return stream.getvalue()


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def gltf(path, meshes, nodes, **tables):
    """Each mesh is a list of primitives, each a dict of attribute arrays, with `material` or `mode` if wanted."""
    tree, blob = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "nodes": nodes, **tables}, b""

    def accessor(values):
        nonlocal blob
        values = np.array(values, "<f4")
        tree["bufferViews"].append({"buffer": 0, "byteOffset": len(blob), "byteLength": values.nbytes})
        entry = {"bufferView": len(tree["accessors"]), "componentType": 5126, "count": len(values)}
        tree["accessors"].append(entry | {"type": f"VEC{values.shape[1]}"})
        blob += values.tobytes()
        return len(tree["accessors"]) - 1

    def primitive(given):
        plain = {key: value for key, value in given.items() if key.islower()}
        return {"attributes": {key: accessor(value) for key, value in given.items() if key.isupper()}, **plain}

    tree["meshes"] = [{"primitives": [primitive(given) for given in mesh]} for mesh in meshes]
    tree["buffers"] = [{"byteLength": len(blob), "uri": data_uri(blob)}]
    path.write_text(json.dumps(tree))
    return path


def skinned_positions(path, animation, key):
    """Every skinned vertex at one key, by the glTF specification's own formula, read through pygltflib."""
    file = pygltflib.GLTF2().load(str(path))

    def array(index):
        entry = file.accessors[index]
        view, width = file.bufferViews[entry.bufferView], {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[entry.type]
        dtype = np.dtype({5121: "u1", 5123: "u2", 5126: "f4"}[entry.componentType])
        strides = (view.byteStride or width * dtype.itemsize, dtype.itemsize)
        return np.ndarray(
            (entry.count, width), dtype, file.binary_blob(), view.byteOffset + (entry.byteOffset or 0), strides
        )

    clip = next(found for found in file.animations if found.name == animation)
    for channel in clip.channels:
        setattr(
            file.nodes[channel.target.node],
            channel.target.path,
            array(clip.samplers[channel.sampler].output)[key].tolist(),
        )
    parents = {child: index for index, node in enumerate(file.nodes) for child in node.children}

    def world(index):
        node = file.nodes[index]
        x, y, z, w = node.rotation or (0, 0, 0, 1)
        local = trimesh.transformations.quaternion_matrix((w, x, y, z)) @ np.diag([*(node.scale or (1, 1, 1)), 1])
        local[:3, 3] = node.translation or 0
        return world(parents[index]) @ local if index in parents else local

    skin, attributes = file.skins[0], file.meshes[0].primitives[0].attributes
    bones = np.array([world(joint) for joint in skin.joints]) @ array(skin.inverseBindMatrices).reshape(
        -1, 4, 4
    ).transpose(0, 2, 1)
    blended = np.einsum("nk,nkij->nij", array(attributes.WEIGHTS_0), bones[array(attributes.JOINTS_0)])
    return np.einsum("nij,nj->ni", blended[:, :3, :3], array(attributes.POSITION)) + blended[:, :3, 3]
