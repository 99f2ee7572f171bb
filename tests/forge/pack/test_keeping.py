"""By default a packed model looks and moves as its source did. Other projects' readers check the files."""

import json
from dataclasses import replace

import numpy as np
import pygltflib
import pytest
import trimesh
from PIL import Image
from scipy.spatial import ConvexHull

from hecton import InputError
from hecton.api.pack import pack
from hecton.api.validate import validate
from hecton.forge import Kit, build
from hecton.forge.asset_pipeline import AssetPipeline
from hecton.forge.colliders.fitting import fit_colliders
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.raster import rasterise
from hecton.forge.kit.planning import plan
from hecton.forge.kit.spec import MeshSpec
from hecton.forge.pack.opening import Options
from hecton.models.material import Sampler
from tests.assets import unity_reader
from tests.forge.pack.studio import IMAGES, PATTERN, ball, finishes, packed, painted, puffer, showcase, surface
from tests.models.sources import gltf, read, save

CASES = "tiled_wall mirrored_wrap pixel_art leaf_card glass glow morph touching_parts two_faced lod_set instanced hut"


@pytest.fixture(scope="module")
def cases(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    files = [*(shared / f"data/cases/{name}.glb" for name in CASES.split()), shared / "data/cases/map_options.obj"]
    own = showcase(folder)
    turned = {"texCoord": 1, "extensions": {"KHR_texture_transform": {"rotation": 0.5, "scale": [2, 3]}}}
    varnish = {"KHR_materials_clearcoat": {"clearcoatFactor": 0.8, "clearcoatTexture": {"index": 2}}}
    material = surface(texture=turned, emissiveTexture={"index": 2}, emissiveFactor=[1, 1, 1], extensions=varnish)
    files += [
        own["metal"],
        own["puffer"],
        painted(folder / "finished.gltf", surface(extensions=finishes(2))),
        painted(folder / "layered.gltf", material, {"TEXCOORD_1": ball()["POSITION"][:, :2]}),
    ]
    result = pack(files, folder / "out", quality=0, jobs=1, compress=True)
    assert not result.refused and not result.built.failed
    return result.built.packages


def tree(package, level=0):
    return json.loads(pygltflib.GLTF2().load(str(package.lod_glbs[level])).to_json())


def unity(package, pattern):
    """The documents of the first such file beside the manifest."""
    return list(unity_reader.documents(sorted(package.manifest_path.parent.glob(pattern))[0]).values())


def unity_material(package):
    fields = unity(package, "*.mat")[0][2]
    saved = fields["m_SavedProperties"]
    return fields | {
        key: value
        for kind in ("m_Floats", "m_Colors", "m_TexEnvs")
        for one in saved[kind]
        for key, value in one.items()
    }


def importer(package):
    return next(package.manifest_path.parent.glob("*_BaseColor.png.meta")).read_text()


def surfaces(path):
    return trimesh.load_scene(path, process=False).to_mesh()


def is_blocked(colliders, points):
    hulls = [ConvexHull(collider.mesh()[0]).equations for collider in colliders]
    return np.any(
        [(np.asarray(points) @ planes[:, :3].T + planes[:, 3] <= 1e-9).all(axis=1) for planes in hulls], axis=0
    )


def test_every_package_validates_and_khronos_finds_no_fault_in_any_glb(cases, node):
    root = cases["glass"].root
    assert all(found.passed for found in validate(root))
    files = sorted(root.glob("gltf/*/*_LOD[02]*.glb"))
    assert len(files) == 4 * len(cases) and node("validate", *files) == []


def test_every_unity_file_fits_the_editors_type_trees(cases):
    for name in ("puffer", "morph", "layered", "glass"):
        for file in cases[name].manifest_path.parent.iterdir():
            if file.suffix in (".asset", ".mat", ".prefab", ".anim"):
                for document in unity_reader.documents(file).values():
                    assert document[0] == 114 or not list(unity_reader.mismatches(*document)), file.name


def test_tiled_texture_keeps_its_bytes_and_its_density(cases, shared):
    source, ours = (surfaces(file) for file in (shared / "data/cases/tiled_wall.glb", cases["tiled_wall"].lod_glbs[0]))
    assert np.array_equal(ours.visual.uv[ours.faces], source.visual.uv[source.faces])
    assert ours.visual.material.baseColorTexture.tobytes() == source.visual.material.baseColorTexture.tobytes()
    assert "wrapU: 0" in importer(cases["tiled_wall"])


def test_samplers_stay(cases):
    assert tree(cases["mirrored_wrap"])["samplers"][0]["wrapS"] == 33648 and "wrapU: 2" in importer(
        cases["mirrored_wrap"]
    )
    assert tree(cases["pixel_art"])["samplers"][0]["magFilter"] == 9728 and "filterMode: 0" in importer(
        cases["pixel_art"]
    )


def test_map_options_reach_unity_as_the_obj_gave_them(cases):
    laid = unity_material(cases["map_options"])["_BaseMap"]
    assert (laid["m_Scale"], laid["m_Offset"]) == ({"x": "4", "y": "4"}, {"x": "0.25", "y": "0"})


def test_each_map_keeps_its_own_transform_and_uv_set_and_extensions_stay(cases):
    (material,), ours = tree(cases["layered"])["materials"], unity_material(cases["layered"])
    colour = material["pbrMetallicRoughness"]["baseColorTexture"]
    assert (colour["texCoord"], colour["extensions"]["KHR_texture_transform"]) == (
        1,
        {"rotation": 0.5, "scale": [2, 3]},
    )
    assert material["extensions"]["KHR_materials_clearcoat"].keys() == {"clearcoatFactor", "clearcoatTexture"}
    assert "_CLEARCOAT" in ours["m_ValidKeywords"] and ours["_ClearCoatMask"] == "0.8"
    (u, v), rows = (0.3, 0.8), np.array([[float(part) for part in ours[f"_Base{axis}"].values()] for axis in "UV"])
    wanted = 2 * u * np.cos(0.5) + 3 * v * np.sin(0.5), 1 - (3 * v * np.cos(0.5) - 2 * u * np.sin(0.5))
    assert rows[:, :3] @ (u, 1 - v, 1) == pytest.approx(wanted, abs=1e-5) and rows[0, 3] == 1


def test_maps_of_finishes_reach_unity(cases):
    ours, folder = unity_material(cases["finished"]), cases["finished"].manifest_path.parent
    known = "".join(meta.read_text() for meta in folder.glob("*.png.meta"))
    for name in ("Coat", "CoatRoughness", "Shine", "ShineColour", "Sheen", "Clearness"):
        assert f"guid: {ours[f'_{name}Map']['m_Texture']['guid']}" in known
    assert "_HECTON_FINISH" in ours["m_ValidKeywords"]


def test_kept_model_has_lightmap_uvs_that_do_not_overlap(tmp_path):
    tiled = painted(tmp_path / "a.gltf", surface(texture={}), {"TEXCOORD_0": 3 * ball()["TEXCOORD_0"] % 2})
    (package,) = build(
        Kit([MeshSpec("a", file=tiled, options=Options.of())], 0, lightmaps=True), tmp_path / "out", jobs=1
    ).packages.values()
    for level in range(3):
        (mesh,) = package.meshes(level)
        uv = mesh.lightmap_uv()
        owners, overlaps = rasterise(256.0 * uv[mesh.faces], 256)
        assert uv.min() >= 0 and uv.max() <= 1 and overlaps == 0 and (owners >= 0).mean() > 0.3


def test_unity_mask_holds_the_metal_factor_and_smoothness(cases):
    mask = np.asarray(Image.open(next(cases["metal"].manifest_path.parent.glob("*_Skin_Mask.png"))))
    assert mask[48, 32].tolist() == pytest.approx([0.7 * 255, 0.85 * 255, 0, 255 * (1 - 0.6 * 0.6)], abs=1.5)
    assert unity_material(cases["metal"])["_BumpScale"] == "0.5"


@pytest.mark.parametrize(("name", "mode", "queue"), [("leaf_card", "MASK", "2450"), ("glass", "BLEND", "3000")])
def test_transparency_stays(cases, name, mode, queue):
    assert (
        tree(cases[name])["materials"][0]["alphaMode"] == mode
        and unity_material(cases[name])["m_CustomRenderQueue"] == queue
    )


def test_emission_above_one_stays(cases):
    assert tree(cases["glow"])["materials"][0]["extensions"]["KHR_materials_emissive_strength"] == {
        "emissiveStrength": 8
    }
    assert unity_material(cases["glow"])["_EmissionColor"] == {"r": "8", "g": "3.2", "b": "0.8", "a": "1"}


@pytest.mark.parametrize("level", range(3))
def test_morph_target_keeps_its_name_and_weight_at_every_lod(cases, level):
    (entry,), (mesh,) = tree(cases["morph"], level)["meshes"], cases["morph"].meshes(level)
    assert (entry["extras"]["targetNames"], entry["weights"]) == (["Puffed"], [1])
    assert np.linalg.norm(mesh.positions + mesh.shapes["Puffed"].positions, axis=1) == pytest.approx(0.6, abs=1e-5)
    assert unity(cases["morph"], f"*LOD{level}.asset")[0][2]["m_Shapes"]["channels"][0]["name"] == "Puffed"


def test_clip_keeps_its_morph_weights_and_bone_scale_in_unity(cases):
    clip = unity(cases["puffer"], "*Puff Up.anim")[0][2]
    assert [(one["path"], one["curve"]["m_Curve"][-1]["value"]) for one in clip["m_FloatCurves"]] == [
        (f"LOD_{n}", "100") for n in range(3)
    ]
    last = clip["m_ScaleCurves"][0]["curve"]["m_Curve"][-1]["value"]
    assert [float(part) for part in last.values()] == pytest.approx([0.6, 1.9, 1], abs=1e-5)


@pytest.mark.parametrize("bake", [False, True])
def test_parts_that_touch_stay_closed_as_they_part(cases, shared, tmp_path, bake):
    package = packed(shared / "data/cases/touching_parts.glb", tmp_path, bake=True) if bake else cases["touching_parts"]
    (clip,) = package.clips()
    for mesh in (package.meshes(level)[0] for level in range(3)):
        parted = mesh.positions + (mesh.joints[:, :1] == 1) * clip.offsets["Lid"][-1]
        halves = trimesh.Trimesh(parted, mesh.faces).split(only_watertight=True)
        assert clip.name == "Lift Lid" and [half.volume for half in halves] == pytest.approx([0.16, 0.16], rel=1e-3)


def test_back_to_back_faces_both_stay(cases):
    scene = trimesh.load_scene(cases["two_faced"].lod_glbs[2], process=False)
    seen = {tuple(one.visual.material.baseColorFactor[:3]): one.face_normals[0, 2] for one in scene.geometry.values()}
    assert seen == {(255, 0, 0): 1, (0, 0, 255): -1}


def test_artists_lods_collider_and_instances_stay(cases):
    assert [len(surfaces(path).faces) for path in cases["lod_set"].lod_glbs] == [1280, 320, 80]
    assert [(one.name, one.size) for one in cases["lod_set"].colliders] == [("Stone_00", (1.2, 1.2, 1.2))]
    assert surfaces(cases["instanced"].lod_glbs[0]).volume == pytest.approx(5 * 0.4)


def test_colliders_are_known_by_every_engines_names(tmp_path):
    cube, dome = {"POSITION": trimesh.creation.box().triangles.reshape(-1, 3)}, ball(4)
    names = ["Wall-col", "Step-colonly", "Lump-convcolonly.001", "USP_Wall_01", "Guide-noimp", "Far_LOD1", "Near_LOD0"]
    nodes = [{"name": name, "mesh": int("Lump" in name), "translation": [n, 0, 0]} for n, name in enumerate(names)]
    recipe = read(gltf(tmp_path / "a.gltf", [[cube], [dome]], nodes, materials=[surface()]), asset_class="module")
    kinds = [(one.name, one.kind) for one in recipe.layout().colliders]
    assert kinds == [("Wall", "box"), ("Step", "box"), ("Lump", "hull"), ("Wall_01", "sphere")]
    assert [
        sorted(set(soup.positions[soup.faces].reshape(-1, 36, 3).mean(axis=1)[:, 0].round()))
        for soup in recipe.opened.soups
    ] == [[0, 6], [0, 5]]


@pytest.mark.parametrize("name", ["tile.glb", "bare.stl"])
def test_open_border_is_the_same_line_at_every_lod(shared, tmp_path, name):
    tile = trimesh.load_mesh(shared / "data/cases/seabed_tile.glb")
    tile.update_faces((tile.triangles_center[:, [0, 2]] < 4).all(axis=1))
    package = packed(save(tmp_path, name, tile))

    def border(mesh):
        mesh = trimesh.Trimesh(mesh.vertices, mesh.faces)
        edges = mesh.edges[trimesh.grouping.group_rows(mesh.edges_sorted, require_count=1)]
        return {tuple(ends.ravel()) for ends in mesh.vertices[edges].astype("f4")}

    lods = [surfaces(path) for path in package.lod_glbs]
    assert all(border(lod) == border(tile) for lod in lods) and len(lods[2].faces) <= 700
    assert bool(package.manifest["parameters"]["baked_because"]) == (name == "bare.stl")


def test_hut_keeps_its_doorway_open_and_its_walls_solid(cases):
    mesh, colliders = surfaces(cases["hut"].lod_glbs[0]), cases["hut"].colliders
    x, y, z = np.mgrid[-0.4:0.4:5j, 0.3:1.7:5j, 1:4:31j].reshape(3, -1)
    assert not is_blocked(colliders, np.column_stack([x, y, z])).any()
    points, faces = trimesh.sample.sample_surface(mesh, 2000, seed=1)
    assert is_blocked(colliders, points - 0.01 * mesh.face_normals[faces]).mean() > 0.99


@pytest.mark.parametrize(("length", "turn", "thickness"), [(6, 0.5, 0.2), (80, 0, 0.3), (300, 0.3, 0.5), (40, 0, 0)])
def test_doorway_stays_open_at_any_size_and_angle(length, turn, thickness):
    def slab(x0, x1, y0, y1):
        corners = [(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)]
        sheet = trimesh.Trimesh(corners, [(0, 1, 2), (0, 2, 3)])
        return trimesh.creation.box(bounds=[(x0, y0, -thickness / 2), (x1, y1, thickness / 2)]) if thickness else sheet

    floor = trimesh.creation.box(bounds=[(-length / 2, -0.3, -length / 4), (length / 2, 0, length / 4)])
    wall = slab(-length / 2, 1, 0, 4) + slab(1.9, length / 2, 0, 4) + slab(1, 1.9, 2, 4)
    spin = trimesh.transformations.rotation_matrix(turn, (0, 1, 0))
    whole = (wall + floor).apply_transform(spin)
    colliders = fit_colliders(Mesh(whole.vertices, whole.faces), "wreck")
    way = np.mgrid[1.2:1.7:4j, 0.5:1.5:4j, -1.5:1.5:61j].reshape(3, -1).T
    assert not is_blocked(colliders, way @ spin[:3, :3].T).any() and len(colliders) < 400
    assert (
        is_blocked(
            colliders, trimesh.sample.sample_surface(wall, 500, seed=1)[0] * (0.999, 0.999, 0.9) @ spin[:3, :3].T
        ).mean()
        > 0.98
    )


def test_ring_keeps_its_hole_with_few_boxes():
    ring = trimesh.creation.torus(0.7, 0.2)
    colliders = fit_colliders(Mesh(ring.vertices, ring.faces), "prop")
    way = np.mgrid[-0.2:0.2:5j, -0.2:0.2:5j, -1:1:21j].reshape(3, -1).T
    assert not is_blocked(colliders, way).any() and len(colliders) < 40
    assert is_blocked(colliders, ring.triangles_center).mean() > 0.98


def test_dense_model_is_thinned_on_its_own_uvs_and_keeps_its_texture(tmp_path):
    package = packed(
        gltf(tmp_path / "a.gltf", [[ball(70, 0.02)]], [{"mesh": 0}], materials=[surface(texture={})], **IMAGES)
    )
    assert PATTERN in package.lod_glbs[0].read_bytes()
    for level, ceiling in enumerate((6000, 2000, 350)):
        (mesh,) = package.meshes(level)
        centres, uv = mesh.positions[mesh.faces].mean(axis=1), mesh.uv[mesh.faces].mean(axis=1)
        true = np.arccos(centres[:, 1] / np.linalg.norm(centres, axis=1)) / np.pi
        assert len(mesh.faces) <= ceiling and np.abs(uv[:, 1] - true).mean() < 0.004 * (level + 1)
        assert trimesh.Trimesh(mesh.positions, mesh.faces).is_watertight


def lose_the_sampler(asset):
    maps = {role: replace(one, sampler=Sampler("clamp"), scale=(2, 2)) for role, one in asset.materials[0].maps.items()}
    asset.materials = (replace(asset.materials[0], maps=maps),)


def lose_the_scale(asset):
    asset.clips = (replace(asset.clips[0], scales={}),)


def lose_the_morph(asset):
    asset.clips = (replace(asset.clips[0], weights={}),)


@pytest.mark.parametrize(
    ("damage", "moments"),
    [(lose_the_sampler, {"at rest", "Puff Up"}), (lose_the_scale, {"Puff Up"}), (lose_the_morph, {"Puff Up"})],
)
def test_likeness_gate_fails_on_a_visible_difference(tmp_path, damage, moments):
    spec = MeshSpec("puffer", file=puffer(tmp_path / "a.gltf"), options=Options())
    pipeline = AssetPipeline(plan(Kit([spec], 0.0))["puffer"].job, tmp_path)
    pipeline.run(last="prefab")
    damage(pipeline.asset)
    pipeline.step("gates")
    assert {one.where for one in pipeline.findings if one.gate == "likeness" and not one.passed} == moments


@pytest.mark.parametrize(
    ("material", "options", "message"),
    [
        (
            surface(extensions={"KHR_materials_iridescence": {"iridescenceFactor": 1}}),
            {},
            "iridescence.*--leave-out iridescence",
        ),
        (surface(extensions={"KHR_materials_sheen": {"sheenRoughnessTexture": {"index": 2}}}), {}, "sheenRoughness"),
        (surface(texture={"texCoord": 1}), {}, "UV set 1, which the mesh lacks"),
        (surface(alphaMode="BLEND"), {"bake": True}, "a bake would lose the transparency of 'Skin'"),
    ],
)
def test_what_cannot_be_carried_is_refused_by_name_before_anything_is_written(tmp_path, material, options, message):
    file = painted(tmp_path / "a.gltf", material)
    with pytest.raises(InputError, match=message):
        read(file, **options)
    assert list(pack([file], tmp_path / "out", **options).refused) == [file] and not list(tmp_path.glob("out/[!.]*"))


def test_changed_texture_beside_a_model_packs_it_again(tmp_path):
    (tmp_path / "skin.png").write_bytes(PATTERN)
    file = painted(tmp_path / "a.gltf", surface(texture={}), images=[{"uri": "skin.png"}], textures=[{"source": 0}])
    statuses = []
    for image in (PATTERN, PATTERN, IMAGES["images"][2]["uri"]):
        (tmp_path / "skin.png").write_bytes(image)
        statuses += [asset.status for asset in pack([file], tmp_path / "out", quality=0, jobs=1).built.assets]
    assert statuses == ["built", "unchanged", "built"]
