"""Files as stores and optimisers deliver them, and the compressed files that `pack` writes."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree

from hecton.assets.model import posed
from hecton.models.images import decode_image
from hecton.models.placing import placed, world_matrices
from hecton.models.reading import read_scene
from tests.forge.pack.studio import BUMPS, PATTERN, ball, packed, painted, puffer, surface
from tests.models.sources import data_uri, gltfpack

MADE_ELSEWHERE = Path(__file__).with_name("made_elsewhere")


def corners(path, time=None):
    """Each corner's position, normal and place in the colour map, perhaps at a time in the first clip."""
    scene, moved, weights = read_scene(path), {}, {}
    for clip in scene.animations[: time is not None]:
        moved = {node: clip.local_at(node, np.array([time]))[0] for node in clip.moves}
        weights = {key: track.at(np.array([time]))[0, 0] for key, track in clip.weights.items()}
    (piece,) = (placed(piece, world_matrices(scene, np.eye(4), moved), weights) for piece in scene.pieces)
    uv = scene.materials[0].maps["colour"].place(piece.uvs[0])
    return np.dstack([piece.positions[piece.faces], piece.normals / 10, uv]).reshape(-1, 8)


def gap(first, second):
    return KDTree(second).query(first)[0].max()


@pytest.mark.parametrize("options", [(), ("-cc",), ("-cc", "-vpf", "-vtf")], ids=["quantised", "meshopt", "filtered"])
def test_gltfpacks_output_has_the_shape_uvs_and_motion_of_its_input(tmp_path, options):
    source = puffer(tmp_path / "a.gltf")
    small = gltfpack(source, tmp_path / "small.glb", *options)
    assert gap(corners(small), corners(source)) < 0.003 and gap(corners(small, 0.7), corners(source, 0.7)) < 0.02


def test_draco_mesh_has_its_shape_and_uvs(tmp_path):
    draco, mesh = pytest.importorskip("DracoPy"), ball()
    data = draco.encode(
        mesh["POSITION"], mesh["indices"].reshape(-1, 3), tex_coord=mesh["TEXCOORD_0"], normals=mesh["NORMAL"]
    )
    names = {0: "POSITION", 1: "NORMAL", 3: "TEXCOORD_0"}
    ids = {names[one["attribute_type"]]: one["unique_id"] for one in draco.decode(data).attributes}
    tree = json.loads((source := painted(tmp_path / "a.gltf", surface(texture={}))).read_text())
    tree["meshes"][0]["primitives"][0]["extensions"] = {
        "KHR_draco_mesh_compression": {"bufferView": 0, "attributes": ids}
    }
    tree |= {
        "buffers": [{"uri": data_uri(data), "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
    }
    tree["accessors"] = [{key: value for key, value in one.items() if key != "bufferView"} for one in tree["accessors"]]
    (tmp_path / "b.gltf").write_text(json.dumps(tree | {"extensionsRequired": ["KHR_draco_mesh_compression"]}))
    assert gap(corners(tmp_path / "b.gltf"), corners(source)) < 0.003


def webp(png):
    Image.open(io.BytesIO(png)).save(stream := io.BytesIO(), "WEBP", lossless=True)
    return stream.getvalue()


def ktx2(png):
    return pytest.importorskip("alktx2").encode_bytes_to_ktx2(png, mime="image/png", codec="uastc")


@pytest.mark.parametrize(("extension", "encode"), [("EXT_texture_webp", webp), ("KHR_texture_basisu", ktx2)])
def test_compressed_texture_reaches_unity_as_a_png(tmp_path, extension, encode):
    tables = {"images": [{"uri": encode(BUMPS)}], "textures": [{"extensions": {extension: {"source": 0}}}]}
    package = packed(painted(tmp_path / "a.gltf", surface(texture={}), extensionsRequired=[extension], **tables))
    saved = np.asarray(Image.open(next(package.manifest_path.parent.glob("*_BaseColor.png"))).convert("RGBA"))
    assert np.abs(saved.astype(int) - decode_image(BUMPS)).mean() < 4


@pytest.mark.parametrize(("codec", "error"), [("etc1s", 3), ("uastc", 0.5)])
def test_ktx2_from_binomials_own_encoder_is_read(codec, error):
    """Each is `basisu -ktx2 -mipmap` of the pattern, the second with `-uastc`."""
    pytest.importorskip("alktx2")
    pixels = decode_image((MADE_ELSEWHERE / f"{codec}.ktx2").read_bytes())
    assert np.abs(pixels.astype(int) - decode_image(PATTERN)).mean() < error


def test_blenders_fbx_keeps_its_blend_shapes_and_their_clip(tmp_path):
    package = packed(MADE_ELSEWHERE / "shapes.fbx", tmp_path)
    (mesh,), (clip,) = package.meshes(0), package.clips()
    assert {name: shape.weight for name, shape in mesh.shapes.items()} == {"Tall": 0, "Wide": 0.25}
    sizes = (np.ptp(posed(mesh, weights=clip.weights_at(key)).positions, axis=0) for key in (0, -1))
    assert np.array(list(sizes)) == pytest.approx(np.array([(1.5, 1, 1), (1.5, 1.5, 1)]), abs=1e-4)
    assert clip.seconds == pytest.approx(1)


def test_compressed_output_is_the_same_model_to_gltfpack_and_near_its_size(tmp_path):
    package = packed(puffer(tmp_path / "a.gltf"), compress=True)
    plain, small = package.lod_glbs[0], package.lod_glbs[0].with_suffix(".min.glb")
    unpacked = gltfpack(small, tmp_path / "back.glb", "-noq")
    assert gap(corners(unpacked), corners(plain)) < 0.003 and gap(corners(unpacked, 0.7), corners(plain, 0.7)) < 0.02
    assert small.stat().st_size < 1.2 * gltfpack(plain, tmp_path / "peer.glb", "-cc", "-kn", "-ke").stat().st_size
