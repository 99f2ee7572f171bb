"""The proof sheet, and the larger preview that recipe authors work from."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hecton.assets import rules
from hecton.assets.arrays import Array, area_vectors, rotate, unit
from hecton.assets.looks import Look
from hecton.assets.materials import common_to, texture_name
from hecton.assets.model import Asset, RenderMesh, posed
from hecton.assets.pages import compose_page
from hecton.files import InputError, nearest
from hecton.forge.bake.common import is_impostors, small_common_pixels
from hecton.forge.finishing import hinge_clips
from hecton.forge.gates.likeness import Comparison, unlike_pixels
from hecton.forge.geometry.cores import meanwhile, side_by_side
from hecton.forge.proof import surfaces as sf
from hecton.forge.proof.render import GRAZING, STUDIO, UNDERWATER, Camera, Shot, Subject
from hecton.models.images import to_srgb
from hecton.models.material import Material

_HEADER = 34
_PANELS_PX = {1024: (322, 138), 2048: (490, 210), 4096: (700, 300)}
"""The sides of the three large panels and the seven small ones below them, by page size."""
_KEPT_PX, _MOST_WIRES = 256, 1500
_INK, _PAPER, _ANCHOR, _SOCKET = (226, 232, 240), (17, 20, 25), (255, 196, 64), (110, 200, 255)


def look_of(asset: Asset, most_pixels: int = 2048) -> Look:
    """Of an asset in memory."""
    if not asset.shared:
        return Look.of_images(asset.materials, asset.images, most_pixels)
    pixels = {texture_name(asset.family, asset.cell.page, role): image for role, image in asset.maps.items()}
    for stem in common_to(asset.shared)[1]:
        if not is_impostors(stem):
            pixels[stem] = asset.own_tiles[stem] if stem in asset.own_tiles else small_common_pixels(stem)
        elif (card := asset.cards.get(role := stem.rpartition("_")[2])) is not None:
            size = rules.card_sheet_size(asset.page_size) // 2
            pixels[stem] = compose_page([(asset.cell.card(asset.family), card)], role, size)
    return Look.of_cell(asset.materials, asset.cell, pixels)


class _Studio:
    """An asset on a floor."""

    def __init__(self, asset: Asset, meshes: Sequence[RenderMesh], size_px: int) -> None:
        meshes, look = [posed(mesh) for mesh in meshes], look_of(asset, 4 * size_px)
        self.points = np.concatenate([mesh.positions for mesh in meshes])
        self._subject = Subject(meshes, look, float(np.ptp(self.points, axis=0).max()) / (2 * size_px))
        low, height = float(self.points[:, 1].min()), float(np.ptp(self.points[:, 1]))
        swims = asset.family == "fauna"
        # Roots and footings that reach a little below the pivot are meant to be buried.
        buried = (
            -0.15 * height < low < 0
            and asset.family in ("geology", "flora", "coral")
            and height > 0.2 * np.ptp(self.points)
        )
        self.floor_y = low - 0.12 * float(np.ptp(self.points)) if swims else 0.0 if buried else low
        self.azimuth_deg = 58.0 if swims else 35.0

    def shot(self, camera: Camera, size_px: int, meshes: Sequence[RenderMesh] | None = None) -> Shot:
        subject = self._subject.as_worn_by([posed(mesh) for mesh in meshes]) if meshes else self._subject
        return Shot(subject, camera, self.floor_y, size_px, 1.5 if size_px > _KEPT_PX else 2)


def _write(
    image: Image.Image, at: tuple[float, float], text: str, size: int = 13, colour: tuple[int, int, int] = _INK
) -> None:
    ImageDraw.Draw(image).text(at, text, colour, ImageFont.load_default(size), stroke_width=1, stroke_fill=_PAPER)


def _with_scale(image: Image.Image, camera: Camera) -> Image.Image:
    """A metre in tenths, as large as it would be beside the asset's centre. It may run out of the frame."""
    tenth, top = 0.1 * image.width / camera.frame_m, image.height - 12
    for step in range(10):
        box = (8 + step * tenth, top, 8 + (step + 1) * tenth, top + 4)
        ImageDraw.Draw(image).rectangle(box, (214, 84, 60) if step % 2 else _INK)
    _write(image, (8, top - 16), "1 m" if 10 * tenth < image.width - 8 else "1 m, in stripes of 10 cm", 12)
    return image


def _flat_mesh(corners: Array) -> RenderMesh:
    positions, count = corners.reshape(-1, 3).astype(np.float32), 3 * len(corners)
    faces = np.arange(count).reshape(-1, 3)
    normals = np.repeat(unit(area_vectors(positions, faces)), 3, axis=0)
    zeros = np.zeros((count, 4), np.float32)
    return RenderMesh(positions, normals, zeros, zeros[:, :2], zeros, faces, np.zeros(len(faces), int))


def _colliders(asset: Asset, studio: _Studio, camera: Camera, clay: Image.Image) -> Image.Image:
    image = clay.copy()
    for trigger, fill in ((True, (0.95, 0.8, 0.3)), (False, (0.3, 0.95, 0.55))):
        if corners := [collider.triangles() for collider in asset.colliders if collider.trigger == trigger]:
            shot = Shot(
                Subject([_flat_mesh(np.concatenate(corners))], Look([Material("")], {})),
                camera,
                studio.floor_y,
                clay.width,
            )
            cover = Image.fromarray((shot.covered * 150).astype(np.uint8).reshape(2 * clay.width, -1)).reduce(2)
            image.paste(shot.wireframe(fill), mask=cover)
    for markers, colour in ((asset.anchors, _ANCHOR), (asset.sockets, _SOCKET)):
        for marker in markers:
            tip = marker.position + rotate((0, 0, 0.18 * camera.radius), marker.rotation)
            (x, y), end = camera.project(np.array([marker.position, tip])) * clay.width
            ImageDraw.Draw(image).line((x, y, *end), colour, 2)
            ImageDraw.Draw(image).ellipse((x - 3, y - 3, x + 3, y + 3), colour, _PAPER)
            _write(image, (x + 5, y - 6), marker.name, 11, colour)
    return _with_scale(image, camera)


def _with_comparisons(sheet: Image.Image, comparisons: Sequence[Comparison]) -> Image.Image:
    """Below the sheet, side by side: every view at rest, then each clip's least alike. Red differs visibly."""
    moments = dict.fromkeys(one.moment for one in comparisons[4:])
    worst = [
        max((one for one in comparisons[4:] if one.moment == name), key=lambda one: one.unlike) for name in moments
    ]
    if not (shown := [*comparisons[:4], *worst]):
        return sheet
    side = len(shown[0].source)
    across = max(1, sheet.width // (2 * side))
    whole = Image.new("RGB", (sheet.width, sheet.height + side * -(-len(shown) // across)), _PAPER)
    whole.paste(sheet)
    for number, one in enumerate(shown):
        x, y = number % across * sheet.width // across, sheet.height + number // across * side
        marked = np.where(
            unlike_pixels(one.source, one.packed)[..., None], np.array((255, 40, 40), np.uint8), one.packed
        )
        whole.paste(Image.fromarray(np.hstack([one.source, marked])), (x, y))
        _write(whole, (x + 5, y + 3), f"source, {one.moment}"[:24], 11)
        _write(whole, (x + side + 5, y + 3), "LOD0", 11)
    return whole


def _kept_sheet(asset: Asset, title: str) -> tuple[Image.Image, Image.Image]:
    """An artist knows their own surface, so this shows only what was added: the LODs and the colliders."""
    studio, side = _Studio(asset, asset.lods[0].meshes, _KEPT_PX), _KEPT_PX // 2
    camera = Camera(studio.points, studio.azimuth_deg)
    portrait, first = studio.shot(camera, _KEPT_PX).lit(), studio.shot(camera, side)
    panels = {"colliders and anchors": _colliders(asset, studio, camera, first.plain(clay=True))}
    for level, lod in enumerate(asset.lods[:3]):
        shot = studio.shot(camera, side, lod.meshes) if level else first
        panels[f"LOD{level}: {lod.triangles:,}"] = shot.wireframe() if lod.triangles < _MOST_WIRES else shot.plain()
    sheet = Image.new("RGB", (2 * _KEPT_PX, _HEADER + _KEPT_PX), _PAPER)
    _write(sheet, (10, 8), title, 16)
    sheet.paste(_with_scale(portrait.copy(), camera), (0, _HEADER))
    for index, (name, image) in enumerate(panels.items()):
        sheet.paste(image, corner := (_KEPT_PX + index % 2 * side, _HEADER + index // 2 * side))
        _write(sheet, (corner[0] + 5, corner[1] + 3), name, 11)
    return sheet, portrait


def proof_sheet(asset: Asset, title: str, comparisons: Sequence[Comparison] = ()) -> tuple[Image.Image, Image.Image]:
    """The sheet, and the studio picture alone."""
    sheet, portrait = (_baked_sheet if asset.shared else _kept_sheet)(asset, title)
    return _with_comparisons(sheet, comparisons), portrait


def _small_panels(asset: Asset, studio: _Studio, camera: Camera, side_px: int) -> dict[str, Image.Image]:
    shot = studio.shot(camera, side_px)
    clay, seen = shot.lit(clay=True), shot.seen
    panels = {
        "clay": clay,
        "base colour": shot.unlit(to_srgb(seen[:, :3])),
        "normals": shot.unlit(seen[:, sf.NORMAL : sf.NORMAL + 3] / 2 + 0.5),
        "masks": shot.unlit(seen[:, [sf.METAL, sf.OCCLUSION, sf.SMOOTHNESS]]),
        "atlas cell": Image.fromarray(asset.maps["BaseColor"]).resize((side_px, side_px), Image.Resampling.BOX),
        "wireframe": shot.wireframe(),
        "colliders and anchors": _colliders(asset, studio, camera, clay),
    }
    for index, name in enumerate(rules.FAMILIES[asset.family].channels):
        panels[f"vertex {'RGBA'[index]}: {name}"] = shot.unlit(seen[:, sf.MASKS + index])
    for level, lod in enumerate(asset.modelled_lods):
        own = studio.shot(camera, side_px, lod.meshes) if level else shot
        panels[f"LOD{level}: {lod.triangles:,} triangles"] = own.lit()
    return panels


def _baked_sheet(asset: Asset, title: str) -> tuple[Image.Image, Image.Image]:
    large_px, small_px = _PANELS_PX[asset.page_size]
    studio = _Studio(asset, asset.lods[0].meshes, large_px)
    camera = Camera(studio.points, studio.azimuth_deg)
    small, large = meanwhile(lambda: _small_panels(asset, studio, camera, small_px)), studio.shot(camera, large_px)
    portrait, grazing, underwater = side_by_side(large.lit, (STUDIO, GRAZING, UNDERWATER))
    top = {"studio light": _with_scale(portrait.copy(), camera), "grazing light": grazing, "underwater": underwater}
    panels = small()
    sheet = Image.new("RGB", (3 * large_px, _HEADER + large_px + 2 * small_px), _PAPER)
    _write(sheet, (10, 8), title, 16)
    for row, side, y in ((top, large_px, _HEADER), (panels, small_px, _HEADER + large_px)):
        for index, (name, image) in enumerate(row.items()):
            corner = (index % 7 * side, y + index // 7 * side)
            sheet.paste(image, corner)
            _write(sheet, (corner[0] + 7, corner[1] + 5), name)
    return sheet, portrait


def _in_pose(asset: Asset, meshes: Sequence[RenderMesh], pose: str) -> list[RenderMesh]:
    name, _, when = pose.partition(":")
    clips = {clip.name: clip for clip in (*hinge_clips(asset.joints), *asset.clips)}
    if name not in clips:
        raise InputError(f"{asset.id} has no clip or hinge '{name}'; {nearest(name, clips)}")
    try:
        key = round(min(max(float(when or 0.5), 0.0), 1.0) * (clips[name].keys - 1))
    except ValueError:
        raise InputError(f"pose '{pose}' should be a clip and a time from 0 to 1, such as swim:0.25") from None
    matrices, weights = clips[name].poses(asset.joints)[key], clips[name].weights_at(key)
    return [posed(mesh, asset.joints, matrices, weights) for mesh in meshes]


def preview_picture(
    asset: Asset, size_px: int = 900, view: Sequence[float] = (), pose: str | None = None, level: int = 0
) -> Image.Image:
    """One large studio picture, with the far side and clay beside it. `view` is azimuth, elevation and zoom."""
    meshes = asset.lods[min(level, len(asset.lods) - 1)].meshes
    studio = _Studio(asset, _in_pose(asset, meshes, pose) if pose else meshes, round(size_px * max(view[2:3] or [1])))
    azimuth, elevation, zoom = (*view, *(studio.azimuth_deg, 20.0, 1.0)[len(view) :])
    camera, half = Camera(studio.points, azimuth, elevation, zoom), size_px // 2
    picture = Image.new("RGB", (size_px + half, size_px))
    picture.paste(_with_scale(studio.shot(camera, size_px).lit(), camera))
    picture.paste(studio.shot(Camera(studio.points, azimuth + 165.0, 32.0), half).lit(UNDERWATER), (size_px, 0))
    picture.paste(
        studio.shot(Camera(studio.points, -25.0 if asset.family != "fauna" else -70.0, 14.0), half).lit(clay=True),
        (size_px, half),
    )
    return picture
