"""What is left of a wreck's paint, and the rust that has taken its place."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.derelict.hull import AXIS_Y, BAY_M, BULKHEAD_Z, STRAKE_DEG, BreachedHull, beam_at
from hecton.forge.recipes.workshop.finishes import CHALK, grown, seamed

_DEGREE_M, _STRAKE_M = 0.056, 1.68  # the length of a degree round the hull, and of a strake's width
_RIVETS_M, _THIN_RIVETS_M = 0.26, 0.2  # their pitch on the hull, and on the sail and the fins
_BOTTOM_Y, _LINE_Y = 2.2, 2.45  # the tops of the bottom paint and of the white line over it
_BOTTOM, _INSIDE, _STAIN, _CUTTING_LINE = "#39505c", "#8a9488", "#74502c", "#f0c020"
_RUST, _CRUST, _THIN_RUST = ("#2c1c16", "#6c3c20"), ("#4f5440", "#7c5c60"), ("#7a4422", "#33211a")


class RustedHull(BreachedHull):
    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """The colours it had, on riveted plates that each have their own shade, and then rust and crust."""
        x, y, z = t.position.T / self.scale
        degrees, inner = np.degrees(tk.atan2(x / beam_at(z), y - AXIS_Y)), t["inner"] > 0.5
        shade = (np.floor(degrees / STRAKE_DEG) * 0.618 + np.floor((z - BULKHEAD_Z) / BAY_M) * 0.27) % 1
        paint = paint.layer(tk.band(y, -np.inf, _BOTTOM_Y, t), colour=_BOTTOM)
        paint = paint.layer(tk.band(y, _BOTTOM_Y, _LINE_Y, t), colour=CHALK)
        paint = paint.layer(inner, colour=_INSIDE).tinted(factor=0.7 + 0.25 * shade)
        paint, from_seam = self.riveted(t, paint, degrees, z)

        ragged = tk.noise(t.position, size_m=0.8, seed=self.key("burn"), octaves=5, gain=0.68)
        paint = self.rusted(t, paint, from_seam, self.from_burn(t, degrees, z, ragged), ragged)
        low_down = 0.85 - 0.4 * y
        crust = np.clip(12 * (ragged + self.parameters.age * low_down - 0.4), 0, 1) * ~inner
        return grown(paint, 0.85 * crust, _CRUST, tone=0.2 + ragged, height_m=0.015 * crust, substance="growth")

    def riveted(self, t: tk.Texels, paint: tk.Paint, degrees: tk.Array, z: tk.Array) -> tuple[tk.Paint, tk.Array]:
        """With seams, between which the sea has pressed each plate in. Also the metres to the nearest seam."""
        off_strake, off_frame = tk.from_nearest(degrees, STRAKE_DEG) * _DEGREE_M, tk.from_nearest(z - BULKHEAD_Z, BAY_M)
        paint = seamed(t, paint, off_strake, along=z, pitch_m=_RIVETS_M)
        paint = seamed(t, paint, off_frame, along=degrees * _DEGREE_M, pitch_m=_RIVETS_M)
        across, along = np.abs(off_strake), np.abs(off_frame)
        dished = -0.09 * across * (_STRAKE_M - across) * along * (BAY_M - along)
        return paint.raised(dished), np.minimum(across, along)

    def from_burn(self, t: tk.Texels, degrees: tk.Array, z: tk.Array, ragged: tk.Array) -> tk.Array:
        """About 0 at the broken end and at a breach's lip, and growing by about 2 a metre, in upright streaks."""
        apart, near = 2 * (z - BULKHEAD_Z), np.flatnonzero(self.from_wound(degrees, z) < 1.3)
        apart[near] = np.minimum(apart[near], 2.2 * self.from_lip(t.position[near] / self.scale))
        weeping = tk.noise(t.position, size_m=(0.18, 2.2, 0.18), seed=self.key("weeping"), octaves=2)
        apart += 0.4 * ragged + 0.4 * weeping
        return apart

    def rusted(
        self, t: tk.Texels, paint: tk.Paint, from_seam: tk.Array, from_burn: tk.Array, ragged: tk.Array
    ) -> tk.Paint:
        """Rust is wherever `decay` is over 0: along seams, round burns, and in spots. A stain goes ahead of it."""
        age = self.parameters.age
        along_seams = age * (0.08 + 0.5 * ragged) - from_seam
        round_burns = 0.3 * (0.6 - from_burn)
        decay = np.maximum(along_seams, round_burns)
        stain = 0.5 * tk.smoothstep(-0.25, 0, decay)
        spots = tk.noise(t.position, size_m=(0.16, 0.26, 0.16), seed=self.key("spots"), octaves=2, gain=0.7)
        decay = np.maximum(decay, 0.1 * (spots + 1.1 * decay + 0.5 * age - 0.95))
        rust, tone = np.clip(45 * decay, 0, 1), 0.75 - 2.2 * decay + 0.9 * ragged * ragged
        return grown(paint.layer(stain, colour=_STAIN), rust, _RUST, tone, height_m=0.02 * ragged - 0.012)

    def flaking(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """The sail and the fins are thin plate, and lose their paint first, in sheets."""
        (_, y, z), upright_seam_z, level_seam_y = t.position.T / self.scale, 0.3, 6.45
        paint = seamed(t, paint, tk.from_nearest(z - upright_seam_z, period=1.5), along=y, pitch_m=_THIN_RIVETS_M)
        paint = seamed(t, paint, y - level_seam_y, along=z, pitch_m=_THIN_RIVETS_M)
        flakes = tk.noise(t.position, size_m=(0.6, 1.1, 0.6), seed=self.key("flakes"), octaves=4, gain=0.65)
        sheets = flakes + self.parameters.age - 0.75
        bare = tk.smoothstep(0.12, 0.16, sheets)
        return paint.layer(bare, colour=tk.ramp(sheets, _THIN_RUST), roughness=0.9, height=-0.008, substance="rust")

    def cutting_line(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """A dashed circle on the outside of the panel."""
        x, y, z = t.position.T / self.scale - np.array([[0], [AXIS_Y], [0]])
        circle, dash = tk.band(np.sqrt(x * x + y * y), low=1.32, high=1.42, texels=t), 2 * np.pi / 24
        dashes = circle * tk.stripes(tk.atan2(x, y), dash, soft_m=0.02, duty=0.6)
        return paint.layer(dashes * (z < BULKHEAD_Z), colour=_CUTTING_LINE)
