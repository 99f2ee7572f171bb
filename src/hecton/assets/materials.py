"""The materials of baked assets: those that an atlas page's assets share, and the few that all assets share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from hecton.assets import rules, substances
from hecton.assets.substances import COMMON
from hecton.models.material import CLAMPED, Map, Material, Motion, Sampler

_PULSE = 0.5
DETAIL = "Detail"
"""A family's one tiling shade, for shaders that have no layers: URP Lit, or a team's own."""


def texture_name(family: str, page: str, role: str) -> str:
    """A texture's stem."""
    return f"TEX_{family.title()}_{'Shared' if role == DETAIL else page}_{role}"


@dataclass(frozen=True)
class PageMaterial:
    """Names the material that a page's assets share for one slot, or one of the few that all assets share."""

    family: str
    page: str
    slot: str
    two_sided: bool = False

    @classmethod
    def of(cls, family: str, page: str, slot: str, two_sided: bool) -> "PageMaterial":
        if slot == "impostor":
            return cls(COMMON, rules.card_place(family, page)[0] if page else "", slot)
        return {one.slot: one for one in (GROUND, GLASS, DECAL)}.get(slot, cls(family, page, slot, two_sided))

    @property
    def is_common(self) -> bool:
        return self.family == COMMON

    @property
    def name(self) -> str:
        """The file's stem."""
        if self.is_common:
            return f"MAT_Common_{self.page}"
        return f"MAT_{self.family.title()}_{self.slot.title()}{'TwoSided' * self.two_sided}_{self.page}"

    def _maps(self, sampler: Sampler) -> dict[str, Map]:
        def read(role: str, channel: int = 0, inverted: bool = False) -> Map:
            return Map(texture_name(self.family, self.page, role), channel, inverted, sampler)

        maps = {"colour": read("BaseColor"), "normal": read("Normal"), "emission": read("Emission")}
        maps |= {"metal": read("Mask"), "occlusion": read("Mask", 1), "layer": read("Mask", 2)}
        return maps | {"roughness": read("Mask", 3, True)}

    def described(self, page_size: int, glows: bool) -> Material:
        """`glows` says whether the page has an emission map."""
        if self == GROUND:
            layers = tuple(substances.layer(name, in_own_colour=True) for name in substances.GROUND_IS)
            return Material(self.name, roughness=0.88, layers=layers, projection="world")
        if self == GLASS:
            return Material(self.name, (0.3, 0.55, 0.6), 0.11, "blend", metal=0.9, roughness=0.1)
        if self.slot == "impostor":
            maps = {role: one for role, one in self._maps(Sampler()).items() if role in ("colour", "emission")}
            glows_by, motion = (rules.EMISSION_STRENGTH,) * 3, Motion(by_mesh=True)
            return Material(self.name, alpha="mask", roughness=1.0, emission=glows_by, maps=maps, motion=motion)
        if self == DECAL:
            maps = {role: one for role, one in self._maps(Sampler()).items() if role not in ("emission", "layer")}
            return Material(self.name, alpha="mask", metal=1.0, roughness=1.0, maps=maps)
        maps = {role: one for role, one in self._maps(CLAMPED).items() if glows or role != "emission"}
        repeats, (projection, names) = page_size / substances.UV_SPAN_PX, substances.MADE_OF[self.family]
        glow = rules.EMISSION_STRENGTH * glows
        return Material(
            self.name,
            alpha=rules.SLOT_ALPHA.get(self.slot, "opaque"),
            metal=1.0,
            roughness=1.0,
            emission=(glow, glow, glow),
            maps=maps | {"detail": Map(texture_name(self.family, "", DETAIL), scale=(repeats, repeats))},
            two_sided=self.two_sided,
            layers=tuple(substances.layer(name, 1 / repeats if projection == "uv" else None) for name in names),
            projection=projection,
            motion=Motion(pulse=_PULSE, by_mesh=True) if "sway" in rules.FAMILIES[self.family].channels else Motion(),
        )


GROUND = PageMaterial(COMMON, "Ground", "ground")
"""For terrain, which needs no UVs. The vertex colour has the shares of strata, reef and basalt on sand."""
GLASS = PageMaterial(COMMON, "Glass", "glass")
DECAL = PageMaterial(COMMON, "Trim", "decal")


def common_to(materials: Iterable[PageMaterial]) -> tuple[list[PageMaterial], list[str]]:
    """The materials and images of no page that these need. Ground comes with any rock, for a scene to stand on."""
    wanted = {one for given in materials for one in (given, *[GROUND] * (given.family == "geology"))}
    images = {image for one in wanted for image in one.described(1024, False).images}
    common = sorted((one for one in wanted if one.is_common), key=lambda one: one.name)
    return common, sorted(image for image in images if image.startswith("TEX_Common_"))


def page_materials(manifest: Mapping[str, Any]) -> tuple[PageMaterial, ...]:
    """None for an asset that kept its own materials."""
    entries = (entry for entry in manifest["materials"] if "page" in entry)
    return tuple(PageMaterial(m["family"], m["page"], m["slot"], m["two_sided"]) for m in entries)


def motion_of(manifest: Mapping[str, Any]) -> Motion:
    """An asset's own sway and swim."""
    motion = Motion(manifest["sway_m"] * ("sway" in manifest["vertex_channels"]))
    if swim := manifest["swim"]:
        return replace(motion, swim_m=swim["amplitude_m"], swim_wave_m=swim["wavelength_m"], swim_hz=swim["hz"])
    return motion
