"""What an engine's shader needs in order to move an asset: sway, the pulse of its glow, and swimming."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from hecton.assets.model import Material, RenderMesh

_PULSE = 0.5


@dataclass(frozen=True)
class Motion:
    sway_m: float = 0.0
    pulse: float = 0.0
    """The share of its glow that comes and goes."""
    swim_m: float = 0.0
    swim_wave_m: float = 1.0
    swim_hz: float = 1.0


def motions(manifest: Mapping[str, Any]) -> dict[str, Motion]:
    """An asset's moving materials by kind. Only meshes with no skin take `Swim`: clips move the others."""
    glows = "Emission" in manifest["textures"] and "phase" in manifest["vertex_channels"]
    base = Motion(manifest["sway_m"] * ("sway" in manifest["vertex_channels"]), _PULSE * glows)
    kinds = {"Motion": base} if base != Motion() else {}
    if swim := manifest["swim"]:
        kinds["Swim"] = replace(base, swim_m=swim["amplitude_m"], swim_wave_m=swim["wavelength_m"], swim_hz=swim["hz"])
    return kinds


def moving_name(stem: str, material: Material, kind: str) -> str:
    """A moving material's stem. It holds the asset's own figures, so it is not shared."""
    return f"MAT_{stem}_{material.slot.title()}{'TwoSided' * material.two_sided}_{kind}"


def material_name(stem: str, kinds: Mapping[str, Motion], mesh: RenderMesh, material: Material) -> str:
    """The moving material that a mesh takes, or else its page's."""
    kind = "Swim" if mesh.joints is None and "Swim" in kinds else "Motion"
    return moving_name(stem, material, kind) if kind in kinds else material.name
