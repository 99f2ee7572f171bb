"""The figures that every asset is held to."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class AssetClass:
    """Budgets for one kind of asset."""

    ceilings: tuple[int, int, int]
    colliders: tuple[str, ...]
    hull_triangles: int = 0
    """The most triangles in all hulls together."""
    hulls: int = 64
    cells_across: int = 2
    """How many such assets fit along one side of an atlas page."""


PRIMITIVES = ("box", "sphere", "capsule")
CLASSES = {
    "prop": AssetClass((6_000, 2_000, 350), (*PRIMITIVES, "hull"), 99, hulls=1),
    "module": AssetClass((15_000, 5_000, 700), PRIMITIVES, cells_across=1),
    "wreck": AssetClass((25_000, 8_000, 1_200), PRIMITIVES, cells_across=1),
    "flora": AssetClass((6_500, 1_800, 300), (*PRIMITIVES, "hull"), 199),
    "flora_cluster": AssetClass((14_000, 4_000, 700), (*PRIMITIVES, "hull"), 199),
    "fauna": AssetClass((35_000, 12_000, 2_000), ("sphere", "capsule")),
    "rock_small": AssetClass((4_000, 1_200, 250), ("hull",), 199, cells_across=3),
    "rock_medium": AssetClass((9_000, 3_000, 600), ("hull",), 199),
    "rock_large": AssetClass((18_000, 7_000, 1_200), (*PRIMITIVES, "hull"), 199, cells_across=1),
}


@dataclass(frozen=True)
class Family:
    """What one family's vertex colours mean, and how its surfaces are shaded."""

    channels: tuple[str, str, str, str]
    varying: tuple[str, ...]
    """Channels that may never be flat."""
    split_deg: float
    """Normals split at edges sharper than this."""
    manufactured: bool = False
    close_density: int = 512


_MANUFACTURED = ("wear", "grime", "occlusion", "glow")
_GROWN = ("sway", "phase", "occlusion", "thickness")
FAMILIES = {
    "geology": Family(("wear", "grime", "occlusion", "glow"), ("wear", "grime", "occlusion"), 45, close_density=256),
    "flora": Family(_GROWN, ("sway", "occlusion"), 100),
    "coral": Family(_GROWN, ("occlusion",), 100),
    "fauna": Family(("sway", "phase", "occlusion", "armour"), ("sway", "occlusion"), 100),
    "module": Family(_MANUFACTURED, ("wear", "grime", "occlusion"), 50, True, 256),
    "wreckage": Family(_MANUFACTURED, ("wear", "grime", "occlusion"), 50, True, 256),
    "equipment": Family(_MANUFACTURED, ("wear", "grime", "occlusion"), 50, True, 512),
}

SLOTS = ("primary", "worn", "trim", "emissive", "cutout", "sheer", "ground", "decal", "glass", "impostor")
SLOT_ALPHA: dict[str, Literal["mask", "blend"]] = {"cutout": "mask", "sheer": "blend"}
MOST_SLOTS = 4
CARD_FAMILIES = ("geology", "flora", "coral", "module", "wreckage")
CARD_ROLES = ("BaseColor", "Emission")
VERBS = ("Scan", "Cut", "Weld", "Loot", "Pry", "Open", "Repair")
UNIT_TOLERANCE = 0.005
LEAST_AREA = 1e-10
"""Of the squared bounding diagonal."""
STRETCH = (0.15, 0.25, 0.5)
STRETCH_SHARE = 0.98
SILHOUETTE = (1.0, 0.95, 0.85)
THIN_SILHOUETTE = (1.0, 0.85, 0.65)
TRIANGLES_PER_PIECE = 12
"""The fewest that can trace the outline of one loose piece."""
ISLAND_GAP = {512: 8, 1024: 12, 2048: 16, 4096: 24}
LARGE_SURFACE_M2 = 10.0
LARGE_DENSITY = 64
BEVEL_WIDTHS_M = {"hand": (0.006, 0.018), "trim": (0.012, 0.035), "structure": (0.035, 0.12), "hull": (0.08, 0.35)}
BEVEL_SHARE = 0.2
"""A bevel is at most this share of the shortest edge beside it."""
HITBOX_COVER, COLLIDER_COVER = 0.9, 0.75
"""Of the rays that meet a creature or a solid thing, the share that meet one of its colliders."""
COLLIDER_GAP = {"rock_large": (0.45, 0.025), "module": (0.5, 0.09), "wreck": (0.5, 0.2), "": (0.28, 0.16)}
"""For 95% of those rays, the most between collider and surface: in metres, or if more, as a share of the diagonal."""
STONY_SWAY = 32
SOFT_TIP_SWAY = 192
EMISSION_STRENGTH = 4.0
"""The linear radiance of a white texel in an emission map."""
STATIC_LIGHTMAP, STATIC_OCCLUDER, STATIC_BATCHING, STATIC_OCCLUDEE, STATIC_PROBE = 1, 2, 4, 16, 64
TEXTURE_IMPORT = {
    "BaseColor": {"sRGBTexture": 1, "textureType": 0},
    "Emission": {"sRGBTexture": 1, "textureType": 0},
    "Normal": {"sRGBTexture": 0, "textureType": 1},
    "Mask": {"sRGBTexture": 0, "textureType": 0},
    "Data": {"sRGBTexture": 0, "textureType": 0},
    "Detail": {"sRGBTexture": 0, "textureType": 0},
    "Grain": {"sRGBTexture": 0, "textureType": 0},
    "Relief": {"sRGBTexture": 0, "textureType": 0},
}
PAGE_TEXTURES = ("BaseColor", "Emission", "Normal", "Mask", "Data", "Detail")
"""Those that a team's own shader can be given."""


def page_size(quality: float) -> int:
    """The side of an atlas page in pixels: smaller at the very lowest quality, and larger at ultra."""
    return 1024 if quality < 0.1 else 2048 if quality < 0.85 else 4096


def card_sheet_size(page_pixels: int) -> int:
    return min(page_pixels, 2048)


def card_place(family: str, page: str) -> tuple[str, int]:
    """The impostor sheet of an atlas page, and which of its 64 parts that page has."""
    sheet, turn = divmod(int(page.removeprefix("Atlas")), 64 // len(CARD_FAMILIES))
    return f"Impostors{sheet:02}", turn * len(CARD_FAMILIES) + CARD_FAMILIES.index(family)


def least_density(family: str, asset_class: str, camera: str, area_m2: float, quality: float) -> float:
    """The fewest texels per metre that the unique bake may have."""
    if area_m2 > LARGE_SURFACE_M2:
        full = LARGE_DENSITY
    elif camera == "hand":
        full = 1024
    elif camera == "close" or family == "equipment" or (asset_class == "fauna" and area_m2 < 1.0):
        full = FAMILIES[family].close_density
    else:
        full = 256
    return full * (0.25 + 0.75 * quality)


def bevel_angle_deg(asset_class: str) -> float:
    """Manufactured edges sharper than this are bevelled."""
    return 30.0 if asset_class == "prop" else 35.0


def widest_panel_m(camera: str) -> float:
    """The widest flat, unbroken panel."""
    return 0.35 if camera in ("hand", "close") else 1.5


def least_sides(camera: str) -> int:
    """The fewest sides of a visible cylinder."""
    return 24 if camera in ("hand", "close") else 12
