"""The scene of a scenario. Hecton owns `NAME_Base.prefab`; `NAME.unity` holds it, for a designer to add to."""

import json
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from hecton.ai.vocabulary import TICK_HZ, SiteKind
from hecton.assets.arrays import Array, facing
from hecton.assets.model import pascal_case
from hecton.assets.restoring import stem_of
from hecton.assets.scenery import SUN
from hecton.assets.unity import lights
from hecton.assets.unity.objects import ROOT, Node, hierarchy
from hecton.assets.unity.text import Fields, documents, file_id, ref, vector
from hecton.engines.changes import File
from hecton.engines.lock import content_hash
from hecton.engines.scenes import FOLDER, delivered, shipped_files
from hecton.engines.unity_scene import parts
from hecton.engines.unity_scene.links import Links
from hecton.engines.unity_scene.media import media_files
from hecton.engines.unity_scene.terrain import terrain_files
from hecton.engines.updating import OpenProject
from hecton.scenery.dealing import SMALLEST_RADII, Deck, deck_of
from hecton.scenery.dressing import SOLID_M
from hecton.scenery.fixtures import SMOKE, Fixture, Piece, body_of
from hecton.scenery.setting import Setting
from hecton.scenery.water import water_sources

PROOF_TICKS = 60 * TICK_HZ


def _component(key: str, kind: str = "Transform") -> Fields:
    return ref(file_id(key, kind))


class _Composer:
    """A node's key is its path."""

    def __init__(self, setting: Setting, links: Links) -> None:
        self._setting, self._links = setting, links
        self.nodes = {
            ROOT: Node(f"{setting.name}_Base", None),
            "Terrain": Node("Terrain", prefab=links["Terrain.prefab"]),
        }
        self._plumes: dict[str, list[Fields]] = {"bubbles": [], "smoke": []}

    def _add(self, parent: str, name: str, *pose: Any, **fields: Any) -> str:
        key = f"{parent}/{name}".lstrip("/")
        self.nodes[key] = Node(name, parent, *pose, **fields)
        return key

    def _prefab_of(self, asset: str) -> str:
        return self._links[f"PF_{stem_of(self._setting.packages[asset].manifest)}.prefab"]

    def _root_of(self, asset: str) -> Fields:
        return ref(file_id(ROOT, "GameObject"), self._prefab_of(asset), 3)

    def _look(self, asset: str, level: int) -> Fields:
        lods = self._setting.packages[asset].manifest["lods"]
        mesh = lods[min(level, len(lods) - 1)]["meshes"][0]
        materials = [self._links.main(f"{name}.mat") for name in mesh["materials"]]
        return {"mesh": self._links.main(PurePosixPath(mesh["path"]).name), "materials": materials}

    def _piece(self, parent: str, name: str, piece: Piece, origin: Array) -> None:
        self._add(
            parent, name, piece.position - origin, piece.rotation, piece.scale, prefab=self._prefab_of(piece.asset)
        )

    def props(self) -> None:
        self._add(ROOT, "Props")
        for name, piece in self._setting.named_props():
            self._piece("Props", name, piece, np.zeros(3))

    def dressing(self, deck: Deck) -> None:
        setting, ids = self._setting, self._setting.scenery.assets.tolist()
        drawn = self._links.script(
            "HectonDressing",
            stands=self._links.main("Dressing.bytes"),
            looks=[self._look(ids[number], level) for number in deck.assets for level in range(4)],
            radii=[*map(float, setting.detail.lod_radii), SMALLEST_RADII],
            far=setting.far_m,
            shadows=setting.detail.fine,
            solidRadius=SOLID_M,
            solids=[
                {"asset": place, "prefab": self._root_of(ids[number])}
                for place, number in enumerate(deck.assets)
                if ids[number] in setting.hard_dressing
            ],
        )
        self._add(ROOT, "Dressing", components=drawn)

    def _fixture(self, parent: str, fixture: Fixture, origin: Array) -> None:
        for piece in fixture.pieces:
            self._piece(parent, pascal_case(piece.asset), piece, origin)
        for light in fixture.lights:
            self._add(parent, light.name, light.position - origin, components=lights.component_of(light))
        for number, (*at, kind) in enumerate(fixture.plumes):
            mouth = self._add(parent, f"Plume{number}", np.array(at) - origin)
            self._plumes["smoke" if kind == SMOKE else "bubbles"].append(_component(mouth))

    def places(self) -> None:
        self._add(ROOT, "Places")
        origins = {"": np.zeros(3)}
        for spot in self._setting.places():
            origins[spot.name] = spot.position
            key = self._add(f"Places/{spot.parent}".rstrip("/"), spot.name, spot.position - origins[spot.parent])
            self._fixture(key, spot.fixture, spot.position)

    def water(self) -> None:
        setting, links = self._setting, self._links
        sea = links.script(
            "HectonWater",
            surfaceY=setting.surface_y,
            murk=setting.murk,
            biomes=links.main("Biomes.bytes"),
            biomesSize=setting.water_map[0],
            current=vector(setting.scenery.ripples * (-1, 1)),
            dusk=setting.dusk,
            far=setting.far_m,
            shaftSteps=2 * setting.detail.shaft_steps,
            specks=setting.detail.particles,
            sun=_component("Water/Sun", "Light"),
            **self._plumes,
            shader=links.main("HectonWater.shader"),
            waves=links.main("waves.png"),
            caustics=ref(18700000, links["caustics.png"], 3),
        )
        self._add(ROOT, "Water", components=sea | parts.ambience(links.main("sea.wav")))
        sun = lights.light(lights.SUN, (1.2, 1.07, 0.88), has_shadows=setting.detail.fine)
        self._add("Water", "Sun", (0, 0, 0), facing(-SUN), components=sun)

    def world(self) -> None:
        setting, links, settings = self._setting, self._links, self._setting.stage.settings
        bodies = [
            {"species": number, "prefab": self._root_of(body_of(name, setting.packages))}
            for number, name in setting.species.items()
        ]
        host = links.script(
            "HectonWorld",
            level=links.main("level.hlevel.bytes"),
            species=links.main("species.hspecies.bytes"),
            bodies=bodies,
            seed=settings.seed,
            quality=setting.detail.quality,
            **setting.capacities,
            maxSpecies=setting.most_species,
            player=_component("Diver/Eyes"),
            playerRadius=settings.diver.radius_m,
        )
        fish = links.script("HectonFish", kinds=[self._look(name, 2) for name in setting.fish], range=setting.far_m)
        self._add(ROOT, "World", components=host | fish | links.script("HectonGizmos"))
        water = links.script(
            "HectonSurface", visibility=settings.water.visibility_m, twilight=settings.water.twilight_m
        )
        self._add("World", "Surface", (0, setting.surface_y, 0), components=water)
        numbers = {name: number for number, name in setting.species.items()}
        for spot in setting.residents():
            keys = {"species": numbers[spot.keys["species"]], "fromQuality": spot.keys["from_quality"]}
            self._add("World", spot.name, spot.position, components=links.script("HectonResident", **keys))
        for spot in setting.forage():
            self._add("World", spot.name, spot.position, components=links.script("HectonSite", kind=SiteKind.FORAGE))
        for spot in setting.schools():
            keys = {
                "fish": spot.keys["fish"],
                "spread": spot.keys["spread_m"],
                "fromQuality": spot.keys["from_quality"],
            }
            self._add("World", spot.name, spot.position, components=links.script("HectonSchool", **keys))

    def diver(self) -> None:
        setting, links, diver = self._setting, self._links, self._setting.stage.settings.diver
        airy = [s for s in setting.places() if s.name == "Pod" or s.keys.get("sealed") is False]
        player = links.script(
            "HectonDiver",
            swimmer={"swimSpeed": diver.swim_m_s, "sprintSpeed": diver.sprint_m_s, "airSeconds": diver.air_s},
            world=_component("World", "MonoBehaviour HectonWorld"),
            eyes=_component("Diver/Eyes"),
            lamp=_component("Diver/Eyes/Lamp", "Light"),
            surfaceY=setting.surface_y,
            air=[_component(f"Places/{spot.name}") for spot in airy],
            **{
                key: links.main(f"{name}.wav")
                for key, name in (("call", "call"), ("windUp", "wind_up"), ("bite", "bite"))
            },
        )
        self._add(ROOT, "Diver", setting.start, components=parts.swimming_body(diver.radius_m) | player)
        self._add("Diver", "Eyes", components=parts.camera(1.5 * setting.far_m), tag="MainCamera")
        self._add("Diver/Eyes", "Lamp", (-0.2, -0.2, 0), components=lights.light(lights.SPOT, (14, 13, 11), 25))


def _shared_files(links: Links) -> list[File]:
    sources = shipped_files(Path(__file__).with_name("shipped"))
    sources |= {f"{FOLDER}/Shared/Hecton{stem.title()}.hlsl": data for stem, data in water_sources().items()}
    folders = sorted({FOLDER, *(path.rpartition("/")[0] for path in sources)})
    return [*(links.file(path, None) for path in folders), *(links.file(path, data) for path, data in sources.items())]


def scene_groups(opened: OpenProject, setting: Setting) -> dict[str, list[File]]:
    """The scene's files, and those that all scenes share. Its assets and the world must be in the project already."""
    name, home, links, deck = setting.name, f"{FOLDER}/{setting.name}", Links(opened.dry_run), deck_of(setting)
    links.update({file: identity for file, _, identity in delivered(opened)})
    shared, files = _shared_files(links), [links.file(home, None)]
    files += terrain_files(home, setting, links) + media_files(home, setting.scenery, deck, links)
    files.append(links.file(f"{home}/Biomes.bytes", setting.water_map[1].tobytes()))
    composer = _Composer(setting, links)
    composer.props()
    composer.dressing(deck)
    composer.places()
    composer.water()
    composer.world()
    composer.diver()
    base = links.file(f"{home}/{name}_Base.prefab", documents(hierarchy(composer.nodes)))
    (instance,) = hierarchy({name: Node(name, None, prefab=base.id)})
    roots = (1660057539, 2**63 - 1, "SceneRoots", {"m_ObjectHideFlags": 0, "m_Roots": [ref(instance[1])]})
    scene = links.file(f"{home}/{name}.unity", documents([parts.render_settings(), instance, roots]))
    proof = {"id": name, "scene_guid": scene.id, "base_guid": base.id, "ticks": PROOF_TICKS}
    proof["state_hash"] = setting.hash_after(PROOF_TICKS)
    proof["hash"] = content_hash(b"".join([str(proof).encode(), base.data, *(file.data for file in files + shared)]))
    files += [base, replace(scene, handed_over=True)]
    files.append(links.file(f"{home}/SCENE_{name}.json", json.dumps(proof, indent=1).encode() + b"\n"))
    return {f"scene {name}": files, "scenes": shared}
