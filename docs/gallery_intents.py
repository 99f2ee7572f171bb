"""Draws docs/images/intents.png: `python -m docs.gallery_intents`. Given a path, it draws there with no names."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from hecton import Intent
from hecton.ai.cognition.creatures import CREATURES
from tests.ai import reef
from tests.ai.cognition.test_hunting import DIVER, NO_LULL, hungry, into_the_cave
from tests.ai.reef import Film, diver, group

SIDE, COLUMNS, SMOOTH = 240, 5, 3
WATER, ROCK, BODY, TRACK, MARK = (12, 32, 48), (70, 74, 78), (150, 225, 235), (60, 105, 130), (255, 170, 60)


def held(*residents, **options):
    world = hungry(*residents, **options)
    world.hold_director()
    return world


def searching():
    world = held(("stalker", (100, -15, 112)))
    Film(world, 12, diver(lambda second: DIVER + np.array([1.5 * (second - 12), 0, 0]), noise=0))
    world.set_target(0, DIVER, sheltered=True)
    return Film(world, 45)


def curious():
    world = reef.world(("stalker", (100, -15, 135)))
    world.step()
    world._arena.view(CREATURES)["drives"][0, 0] = 0
    world.stimulate("acoustic", DIVER, 1.5)
    return Film(world, 25)


def scavenging():
    world = hungry(*group("scavenger", 4, 112, -62, 112), ("grazer", (100, -62, 100)))
    world.wound(5, 1, (100, -62, 100))
    return Film(world, 70)


def scenes():
    """Each is an intent, a film, the place that it is about, and the rocks."""
    pack = Film(held(*group("pack_hunter", 4, 115, -15, 115)), 50, diver(DIVER))
    yield Intent.TOUR, Film(reef.world(*group("grazer", 5, 100, -15, 100)), 70), None, None
    yield Intent.INVESTIGATE, curious(), DIVER, None
    yield Intent.STALK, Film(held(("stalker", (100, -15, 130))), 40, diver(DIVER)), DIVER, None
    yield Intent.FEINT, pack, DIVER, None
    yield Intent.ATTACK, Film(hungry(("stalker", (100, -15, 115)), pacing=NO_LULL), 40, diver(DIVER)), DIVER, None
    yield Intent.SEARCH, searching(), DIVER, None
    siege = Film(held(("leviathan", (135, -39, 101)), rocks="cave"), 100, diver(into_the_cave))
    yield Intent.LURK, siege, into_the_cave(100), "cave"
    yield Intent.DEFEND, Film(held(("den_eel", (100, -15, 106))), 15, diver(DIVER)), DIVER, None
    yield Intent.FLEE, Film(held(*group("grazer", 3, 98, -15, 105), ("stalker", DIVER)), 6), DIVER, None
    yield Intent.SCAVENGE, scavenging(), (100, -62, 100), None


def panel(intent, film, mark, rocks):
    """The longest spell of the intent, for each creature that has it: its track, and its body at even times."""
    spells = []
    for column, has in enumerate((film.views["intent"] == intent).T):
        edges = np.flatnonzero(np.diff(has, prepend=False, append=False)).reshape(-1, 2)
        spells += [film.spines[slice(*max(edges, key=np.ptp)), column][..., ::2]] if len(edges) else []
    points = np.concatenate([spell.reshape(-1, 2) for spell in spells] + ([[mark[::2]]] if mark is not None else []))
    span_m, side = 1.25 * np.ptp(points, axis=0).max() + 2, SIDE * SMOOTH
    corner = (points.min(0) + points.max(0) - span_m) / 2
    image = Image.new("RGB", (side, side), WATER)
    pen = ImageDraw.Draw(image)

    def pixels(places):
        return ((np.asarray(places) - corner) * side / span_m).ravel().tolist()

    for cell in np.argwhere(reef.solid(rocks)[:, 15]):
        pen.rectangle(pixels([cell * reef.VOXEL_M, (cell + 1) * reef.VOXEL_M]), ROCK)
    for spell in spells:
        pen.line(pixels(spell[:, 0]), TRACK, SMOOTH)
        for frame in np.linspace(0, len(spell) - 1, 7).astype(int):
            tint = tuple(np.add(TRACK, np.subtract(BODY, TRACK) * (frame + 1) / len(spell)).astype(int))
            for joint in range(8):
                pen.line(pixels(spell[frame, joint : joint + 2]), tint, 14 - joint - joint // 2)
    if mark is not None:
        pen.circle(pixels(mark[::2]), 4 * SMOOTH, MARK)
    return image.resize((SIDE, SIDE), Image.LANCZOS), f"{max(map(len, spells)) / 10:.0f} s, {span_m:.0f} m"


def main(out=None):
    shown = list(scenes())
    sheet = Image.new("RGB", (COLUMNS * (SIDE + 2), -(-len(shown) // COLUMNS) * (SIDE + 2)))
    for number, scene in enumerate(shown):
        image, scale = panel(*scene)
        ImageDraw.Draw(image).text((6, 4), scale if out else f"{scene[0].name.lower()}: {scale}", font_size=14)
        sheet.paste(image, (number % COLUMNS * (SIDE + 2), number // COLUMNS * (SIDE + 2)))
    sheet.quantize(64).save(out or Path(__file__).with_name("images") / "intents.png", optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
