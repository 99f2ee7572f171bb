"""A map of the terrain from above: relief, depth and biomes, with the scenario's landmarks, routes and places."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hecton.assets.arrays import Array
from hecton.scenario.stage import Layout
from hecton.terrain.biomes import blended
from hecton.terrain.plans import Area

SIDE_PX, _PIECE_PX = 1024, 64
_CONTOUR_M = 10.0
_INK, _PAPER, _ROUTE, _CAVE = (255, 255, 255), (10, 20, 35), (255, 225, 90), (215, 160, 255)


def _relief(layout: Layout, xs: Array, zs: Array) -> Array:
    across, along = ([axis[at : at + _PIECE_PX] for at in range(0, len(axis), _PIECE_PX)] for axis in (xs, zs))
    tops = np.block([[layout.seabed.tops(x, z, 2.0) for z in along] for x in across])
    x, z = np.meshgrid(xs, zs, indexing="ij")
    colours = blended(layout.biomes.shares(x.ravel(), z.ravel()), lambda biome: biome.colour).reshape(*tops.shape, 3)
    rise_x, rise_z = np.gradient(tops, xs[1] - xs[0])
    lit = np.clip((0.75 + 0.55 * (rise_x + rise_z)) / np.sqrt(1 + rise_x**2 + rise_z**2), 0.05, 1.0)
    depth = (tops.max() - tops) / max(np.ptp(tops), 1.0)
    water = np.array([120, 205, 215]) + depth[..., None] ** 0.7 * np.array([-105, -165, -115])
    bands = np.floor(tops / _CONTOUR_M)
    on_contour = (np.diff(bands, axis=0, prepend=bands[:1]) != 0) | (np.diff(bands, axis=1, prepend=bands[:, :1]) != 0)
    shade = (0.4 + 0.8 * lit) * np.where(on_contour, 0.88, 1.0)
    return np.asarray(
        np.clip((0.68 * water + 0.32 * colours) * shade[..., None], 0, 255).astype(np.uint8).swapaxes(0, 1)
    )


def draw_map(layout: Layout, area: Area) -> Array:
    """RGB, with +x to the right and +z down, as a heightmap is."""
    step_m = max(area.high_x - area.low_x, area.high_z - area.low_z) / SIDE_PX
    xs, zs = (
        low + step_m * (np.arange(max(2, round((high - low) / step_m))) + 0.5) for low, high in (area[::2], area[1::2])
    )
    image, settings = Image.fromarray(_relief(layout, xs, zs)), layout.settings
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(14)

    def pixel(spot: list[float]) -> tuple[float, float]:
        return (spot[0] - area.low_x) / step_m, (spot[-1] - area.low_z) / step_m

    def label(spots: list[list[float]], text: str, colour: tuple[int, int, int], anchor: str = "mm") -> None:
        x, y = np.mean([pixel(spot) for spot in spots], axis=0).tolist()
        draw.text((x, y), text, colour, font, anchor, stroke_width=2, stroke_fill=_PAPER)

    for route in settings.routes:
        draw.line([pixel(spot) for spot in route.along], _ROUTE, 2)
    for landmark in settings.landmarks:
        if landmark.kind == "cave":
            draw.line([pixel(spot) for spot in landmark.spots], _CAVE, 4)
    for landmark in settings.landmarks:
        label(landmark.spots, landmark.name or "", _CAVE if landmark.kind == "cave" else _INK, "md")
    named = [("pod", settings.pod), *((ore.name, ore) for ore in settings.resources)]
    for name, place in [*named, *([("wreck", settings.wreck)] if settings.wreck else [])]:
        draw.circle(pixel(place.at), 3, _ROUTE, _PAPER)
        label([place.at], f"  {name}", _ROUTE, "lt")
    bar_m = 10.0 ** np.floor(np.log10(0.4 * SIDE_PX * step_m))
    draw.line([(16, image.height - 16), (16 + bar_m / step_m, image.height - 16)], _INK, 3)
    draw.text((16, image.height - 22), f"{bar_m:g} m", _INK, font, "ld", stroke_width=2, stroke_fill=_PAPER)
    return np.array(image)
