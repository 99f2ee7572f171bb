"""A scenario's scene. Hecton owns `NAME_Base.tscn`, and `NAME.tscn` inherits it for a designer to add to."""

import itertools
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from hecton.ai.vocabulary import SiteKind
from hecton.assets.arrays import NO_ROTATION, Array
from hecton.assets.godot.material import import_text
from hecton.assets.godot.scene import add_light
from hecton.assets.godot.text import Document, Link, node_path, numbers, transform, uid
from hecton.assets.looks import made_by
from hecton.assets.materials import GROUND
from hecton.assets.model import pascal_case
from hecton.assets.restoring import stem_of
from hecton.assets.scenery import SUN
from hecton.assets.unity.meta import path_guid
from hecton.assets.unity.text import Fields, Raw
from hecton.engines.changes import File
from hecton.engines.godot_scene.media import media_files
from hecton.engines.godot_scene.terrain import TILES, deck_fields, terrain_file, tile_file, tile_names
from hecton.engines.scenes import FOLDER, Named, delivered, shipped_files
from hecton.engines.updating import OpenProject
from hecton.scenery.dealing import Deck, deck_of
from hecton.scenery.dressing import SOLID_M
from hecton.scenery.fixtures import SMOKE, Fixture, Piece, body_of
from hecton.scenery.setting import Setting
from hecton.scenery.water import water_sources


class _Links(Named[Link]):
    def stand_in(self, name: str) -> Link:
        return Link(uid(path_guid("", name)), name)


def _dressing_file(name: str, deck: Deck, links: Mapping[str, Link]) -> bytes:
    fields = deck_fields(deck)
    return Document(links).resource("Resource", name, {f"metadata/{k}": v for k, v in fields.items()}, has_bytes=True)


def _water(setting: Setting) -> Fields:
    return {"surface_y": setting.surface_y, "dusk": setting.dusk}


def _metadata(keys: Mapping[str, Any]) -> Fields:
    return {f"metadata/{k}": numbers("Vector3", v) if isinstance(v, np.ndarray) else v for k, v in keys.items()}


class _Composer:
    def __init__(self, setting: Setting, links: Mapping[str, Link]) -> None:
        self._setting, self._links, self.document = setting, links, Document(links)

    def _scene_of(self, asset: str) -> Raw:
        return self.document.external("PackedScene", f"{stem_of(self._setting.packages[asset].manifest)}.tscn")

    def _mesh_of(self, asset: str, level: int) -> Raw:
        lods = self._setting.packages[asset].manifest["lods"]
        path = lods[min(level, len(lods) - 1)]["meshes"][0]["path"]
        return self.document.external("ArrayMesh", f"{PurePosixPath(path).stem}.tres")

    def _scripted(self, name: str, kind: str, parent: str, script: str, fields: Fields) -> str:
        return self.document.node(name, kind, parent, {"script": self.document.external("Script", script), **fields})

    def _piece(self, name: str, parent: str, piece: Piece, origin: Array) -> str:
        place = {"transform": transform(piece.position - origin, piece.rotation, piece.scale)}
        return self.document.instance(name, parent, self._scene_of(piece.asset), place)

    def root(self) -> None:
        settings = self._setting.stage.settings
        keys = {"title": settings.name, **settings.diver.model_dump()}
        for cutter in made_by(self._setting.packages, ["cutter"])[:1]:
            keys["cutter"] = self._links[f"{stem_of(self._setting.packages[cutter].manifest)}.tscn"].path
        self.document.node(self._setting.name, "Node3D", None, _metadata(keys))
        self.document.instance("Terrain", ".", self.document.external("PackedScene", "Terrain.tscn"), {})

    def props(self) -> None:
        self.document.node("Props", "Node3D", ".", {})
        for name, piece in self._setting.named_props():
            self._piece(name, "Props", piece, np.zeros(3))

    def dressing(self, used: list[int]) -> None:
        setting, document, ids = self._setting, self.document, self._setting.scenery.assets.tolist()
        fields = {
            "stands": document.external("Resource", "Dressing.tres"),
            "lod_radii": numbers("Vector3", setting.detail.lod_radii),
            "far_m": setting.far_m,
            "solid_radius_m": SOLID_M,
        }
        self._scripted("Dressing", "Node3D", ".", "dressing.gd", fields)
        for number in used:
            keys: Fields = {"meshes": [self._mesh_of(ids[number], level) for level in range(4)]}
            if ids[number] in setting.hard_dressing:
                keys["body"] = self._scene_of(ids[number])
            document.node(pascal_case(ids[number]), "Node3D", "Dressing", _metadata(keys))

    def _fixture(self, parent: str, fixture: Fixture, origin: Array) -> None:
        for piece in fixture.pieces:
            self._piece(pascal_case(piece.asset), parent, piece, origin)
        for light in fixture.lights:
            add_light(self.document, light.name, parent, light, origin)
        for number, (*at, kind) in enumerate(fixture.plumes):
            fields = {"transform": transform(np.array(at) - origin), "smoke": kind == SMOKE}
            self._scripted(f"Plume{number}", "MultiMeshInstance3D", parent, "plume.gd", fields)

    def places(self) -> None:
        self.document.node("Places", "Node3D", ".", {})
        origins, hinge = {"": np.zeros(3)}, Fields()
        for spot in self._setting.places():
            origins[spot.name], keys = spot.position, {**spot.keys, **(hinge if spot.name == "WreckDoor" else {})}
            fields = {"transform": transform(spot.position - origins[spot.parent]), **_metadata(keys)}
            path = self.document.node(spot.name, "Marker3D", f"Places/{spot.parent}".rstrip("/"), fields)
            self._fixture(path, spot.fixture, spot.position)
            for piece in spot.fixture.pieces if spot.name == "Wreck" else ():
                for joint in self._setting.packages[piece.asset].joints[:1]:
                    hinge = {"hinge": node_path(f"../Wreck/{pascal_case(piece.asset)}/{joint.name}")}

    def water(self) -> None:
        setting, document = self._setting, self.document
        fields = {
            **_water(setting),
            "murk": setting.murk,
            "biomes_m": setting.water_map[0],
            "biomes": setting.water_map[1].tobytes().hex(),
            "far_m": setting.far_m,
            "toward_sun": numbers("Vector3", SUN),
            "shaft_steps": 3 * setting.detail.shaft_steps,  # they are not dithered, as no later pass would blur that
            "specks": setting.detail.particles,
            "shadows": setting.detail.fine,
            "waves": document.external("Texture2D", "waves.png"),
            "caustics": document.external("CompressedTexture2DArray", "caustics.png"),
        }
        if setting.has_ground_material:
            fields["ground"] = document.external("Material", f"{GROUND.name}.tres")
            fields["current"] = numbers("Vector2", setting.scenery.ripples)
        self._scripted("Water", "Node3D", ".", "water.gd", fields)
        document.node("Sounds", "Node", ".", {})
        for name in setting.scenery.sounds():
            stream = {"stream": document.external("AudioStream", f"{name}.wav")}
            document.node(name, "AudioStreamPlayer", "Sounds", stream | ({"autoplay": True} if name == "sea" else {}))

    def _living(self, name: str, script: str, at: Any, fields: Fields) -> None:
        self._scripted(
            name, "Node3D", "World", f"hecton_{script}.gd", {"transform": transform(at, NO_ROTATION), **fields}
        )

    def world(self) -> None:
        setting, settings = self._setting, self._setting.stage.settings
        fields = {
            "random_seed": settings.seed,
            "quality": setting.detail.quality,
            **setting.capacities,
            "surface_y": setting.surface_y,
            **settings.water.model_dump(),
        }
        self._scripted("World", "Node3D", ".", "hecton_world.gd", fields)
        for number, name in enumerate(setting.species.values()):
            body = {"species": name, "scene": self._scene_of(body_of(name, setting.packages))}
            self._living(f"Species{number}", "species", (0, 0, 0), body)
        for spot in setting.residents():
            self._living(spot.name, "resident", spot.position, dict(spot.keys))
        for spot in setting.forage():
            self._living(spot.name, "site", spot.position, {"kind": int(SiteKind.FORAGE)})
        for spot, fish in zip(setting.schools(), itertools.cycle(setting.fish)):
            mesh = {"mesh": self._mesh_of(fish, 2), "visible_m": setting.far_m}
            self._living(spot.name, "school", spot.position, {**mesh, **spot.keys})


def scene_groups(opened: OpenProject, setting: Setting) -> dict[str, list[File]]:
    """The scene's files, and those that all scenes share. Its assets and the world must be in the project already."""
    project, home, links = opened.project, f"{FOLDER}/{setting.name}", _Links(opened.dry_run)
    links.update({name: Link(identity, f"res://{project.path(path)}") for name, path, identity in delivered(opened)})
    media = {f"{home}/{path}": made for path, made in media_files(setting.scenery).items()}
    shipped = shipped_files(Path(__file__).with_name("shipped"))
    shipped |= {f"{FOLDER}/Shared/{stem}.gdshaderinc": data for stem, data in water_sources().items()}
    base, own = f"{setting.name}_Base.tscn", f"{setting.name}.tscn"
    tiles = {f"{home}/{TILES}/{name}": (name, kind, place) for name, kind, place in tile_names(setting)}
    for path in (
        *media,
        *shipped,
        *tiles,
        *(f"{home}/{name}" for name in ("Terrain.tscn", "Dressing.tres", base, own)),
    ):
        links[PurePosixPath(path).name] = Link(
            uid(path_guid("scene", path.replace("/", " "))), f"res://{project.path(path)}"
        )

    def file(path: str, data: bytes, settings: bytes | None = None, theirs: bool = False) -> File:
        return File(path, links[PurePosixPath(path).name].uid, data, settings, handed_over=theirs)

    deck = deck_of(setting)
    composer, inheriting = _Composer(setting, links), Document(links)
    composer.root()
    composer.props()
    composer.dressing(deck.assets)
    composer.places()
    composer.water()
    composer.world()
    inheriting.instance(setting.name, None, inheriting.external("PackedScene", base), {})
    files = [
        file(f"{home}/Terrain.tscn", terrain_file("Terrain.tscn", setting, links)),
        file(f"{home}/Dressing.tres", _dressing_file("Dressing.tres", deck, links)),
        file(f"{home}/{base}", composer.document.scene(base)),
        file(f"{home}/{own}", inheriting.scene(own), theirs=True),
    ]
    for path, (name, kind, place) in tiles.items():
        assert setting.tiles
        files.append(file(path, tile_file(name, setting.tiles.read(kind, place), setting, links)))
    for path, (data, importer) in media.items():
        files.append(file(path, data, import_text(links[PurePosixPath(path).name].uid, *importer)))
    shared = [file(path, data, f"{links[PurePosixPath(path).name].uid}\n".encode()) for path, data in shipped.items()]
    return {f"scene {setting.name}": files, "scenes": shared}
