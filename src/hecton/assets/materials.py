"""The materials of baked assets: those that an atlas page's assets share, and one asset's moving copies of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from hecton.assets import rules
from hecton.models.material import CLAMPED, Map, Material, Motion

_PULSE = 0.5
TILES = {"Detail": "detail", "Relief": "relief"}
"""The textures that tile over a whole family, and their roles in a material."""


def tiles_of(family: str) -> tuple[str, ...]:
    """One bake cannot hold the grain of a large rock, so stone has relief as well as shade."""
    return ("Detail", "Relief") if family == "geology" else ("Detail",)


def texture_name(family: str, page: str, role: str) -> str:
    """A texture's stem."""
    return f"TEX_{family.title()}_{'Shared' if role in TILES else page}_{role}"


@dataclass(frozen=True)
class PageMaterial:
    """Names the material that a page's assets share for one slot, such as `primary` or `trim`."""

    family: str
    page: str
    slot: str
    two_sided: bool = False

    @property
    def name(self) -> str:
        """The file's stem."""
        return f"MAT_{self.family.title()}_{self.slot.title()}{'TwoSided' * self.two_sided}_{self.page}"

    def described(self, page_size: int, glows: bool) -> Material:
        """`glows` says whether the page has an emission map."""

        def on_page(role: str, channel: int = 0, inverted: bool = False) -> Map:
            return Map(texture_name(self.family, self.page, role), channel, inverted, CLAMPED)

        maps = {"colour": on_page("BaseColor"), "normal": on_page("Normal")}
        maps |= {"metal": on_page("Mask"), "occlusion": on_page("Mask", 1), "roughness": on_page("Mask", 3, True)}
        maps |= {"emission": on_page("Emission")} if glows else {}
        for role in tiles_of(self.family):
            repeats = float(page_size // rules.TILE_SPAN[self.family])
            maps[TILES[role]] = Map(texture_name(self.family, "", role), scale=(repeats, repeats))
        glow = rules.EMISSION_STRENGTH * glows
        return Material(
            self.name, metal=1.0, roughness=1.0, emission=(glow, glow, glow), maps=maps, two_sided=self.two_sided
        )

    def moving_name(self, stem: str, kind: str) -> str:
        """The stem of one asset's moving copy. That holds the asset's own figures, so it is not shared."""
        return f"MAT_{stem}_{self.slot.title()}{'TwoSided' * self.two_sided}_{kind}"


def page_materials(manifest: Mapping[str, Any]) -> tuple[PageMaterial, ...]:
    """None for an asset that kept its own materials."""
    entries = (entry for entry in manifest["materials"] if "page" in entry)
    return tuple(PageMaterial(m["family"], m["page"], m["slot"], m["two_sided"]) for m in entries)


def motions(manifest: Mapping[str, Any]) -> dict[str, Motion]:
    """An asset's kinds of motion. Only meshes with no skin take `Swim`: clips move the others."""
    glows = "Emission" in manifest["textures"] and "phase" in manifest["vertex_channels"]
    base = Motion(manifest["sway_m"] * ("sway" in manifest["vertex_channels"]), _PULSE * glows)
    kinds = {"Motion": base} if base != Motion() else {}
    if swim := manifest["swim"]:
        kinds["Swim"] = replace(base, swim_m=swim["amplitude_m"], swim_wave_m=swim["wavelength_m"], swim_hz=swim["hz"])
    return kinds


def moving_materials(stem: str, manifest: Mapping[str, Any]) -> dict[str, Material]:
    """By the stems of their files."""
    size, glows = manifest["atlas"]["page_size"], "Emission" in manifest["textures"]
    return {
        (name := shared.moving_name(stem, kind)): replace(shared.described(size, glows), name=name, motion=motion)
        for kind, motion in motions(manifest).items()
        for shared in page_materials(manifest)
    }
