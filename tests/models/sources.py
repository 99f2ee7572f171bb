"""Small source files, written by trimesh and pygltflib so that Hecton's readers meet another program's output."""

import base64
import io
import json
import os
import shutil
import subprocess

import numpy as np
import pygltflib
import trimesh
from PIL import Image

from hecton.forge.pack.opening import Options
from hecton.forge.pack.packed import PackedMesh
from tests.conftest import ROOT, missing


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


def document(path, **tables):
    """A glTF file of these tables, in which an array stands for its accessor, and bytes for a data URI."""
    tree, blob = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}, bytearray()

    def stored(value):
        if isinstance(value, bytes):
            return data_uri(value).replace("application/octet-stream", "image/png")
        values = value.astype("<u2" if value.dtype.kind == "u" else "<f4").reshape(len(value), -1)
        tree["bufferViews"].append({"buffer": 0, "byteOffset": len(blob), "byteLength": values.nbytes})
        entry = {
            "bufferView": len(tree["accessors"]),
            "componentType": 5126 - 3 * (values.itemsize == 2),
            "count": len(values),
        }
        entry |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        tree["accessors"].append(
            entry | {"type": {1: "SCALAR", 16: "MAT4"}.get(values.shape[1], f"VEC{values.shape[1]}")}
        )
        blob.extend(values.tobytes() + bytes(-values.nbytes % 4))
        return len(tree["accessors"]) - 1

    tree |= json.loads(json.dumps(tables, default=stored))
    path.write_text(json.dumps(tree | {"buffers": [{"byteLength": len(blob), "uri": data_uri(bytes(blob))}]}))
    return path


def gltf(path, meshes, nodes, **tables):
    """Each mesh is a list of primitives, each a dict of attribute arrays, with `material` or `mode` if wanted."""

    def primitive(given):
        plain = {key: value for key, value in given.items() if key.islower()}
        return {"attributes": {key: np.asarray(value) for key, value in given.items() if key.isupper()}, **plain}

    children = {child for node in nodes for child in node.get("children", ())}
    scenes = [{"nodes": [number for number in range(len(nodes)) if number not in children]}]
    listed = [{"primitives": [primitive(given) for given in mesh]} for mesh in meshes]
    return document(path, meshes=listed, nodes=nodes, scene=0, scenes=scenes, **tables)


def gltfpack(source, target, *options):
    """meshoptimizer's own tool, from the project's npm folder or the path."""
    folders = os.pathsep.join([str(ROOT / ".tools/node_modules/.bin"), os.environ["PATH"]])
    program = shutil.which("gltfpack", path=folders) or missing("needs the npm package gltfpack")
    subprocess.run([program, "-i", source, "-o", target, *options], check=True, capture_output=True)
    return target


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
