"""What is left of a wreck's paint, and the rust that has taken its place."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.derelict.hull import AXIS_Y, BAY_M, BULKHEAD_Z, STRAKE_DEG, BreachedHull, beam_at
from hecton.forge.recipes.workshop.finishes import CHALK, grown, seamed


class RustedHull(BreachedHull):
    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        x, y, z = t.position.T / self.scale
        degrees, inner = np.degrees(tk.atan2(x / beam_at(z), y - AXIS_Y)), t["inner"] > 0.5
        plate = np.floor(degrees / STRAKE_DEG) * 0.618 + np.floor((z - BULKHEAD_Z) / BAY_M) * 0.27
        paint = paint.layer(tk.band(y, -9, 2.2, t), colour="#39505c").layer(tk.band(y, 2.2, 2.45, t), colour=CHALK)
        paint = paint.layer(inner, colour="#8a9488").tinted(0.7 + 0.25 * (plate % 1))
        paint = seamed(t, paint, tk.from_nearest(degrees, STRAKE_DEG) * 0.056, z, 0.26)
        paint = seamed(t, paint, tk.from_nearest(z - BULKHEAD_Z, BAY_M), degrees * 0.056, 0.26)
        from_strake, from_frame = (
            np.abs(tk.from_nearest(degrees, STRAKE_DEG)) * 0.056,
            np.abs(tk.from_nearest(z - BULKHEAD_Z, BAY_M)),
        )
        # The sea has pressed each plate in between its frames.
        paint = paint.raised(-0.09 * from_strake * (1.68 - from_strake) * from_frame * (BAY_M - from_frame))
        age, ragged = self.parameters.age, tk.noise(t.position, 0.8, self.key("burn"), 5, 0.68)
        burn, near = 2 * (z - BULKHEAD_Z), np.flatnonzero(self.from_wound(degrees, z) < 1.3)
        burn[near] = np.minimum(burn[near], 2.2 * self.from_lip(t.position[near] / self.scale))
        burn += 0.4 * ragged + 0.4 * tk.noise(t.position, (0.18, 2.2, 0.18), self.key("weeping"), 2)
        decay = np.maximum(age * (0.08 + 0.5 * ragged) - np.minimum(from_strake, from_frame), 0.3 * (0.6 - burn))
        paint = paint.layer(0.5 * tk.smoothstep(-0.25, 0, decay), colour="#74502c")
        spots = tk.noise(t.position, (0.16, 0.26, 0.16), self.key("spots"), 2, 0.7)
        decay = np.maximum(decay, 0.1 * (spots + 1.1 * decay + 0.5 * age - 0.95))
        tone = 0.75 - 2.2 * decay + 0.9 * ragged * ragged
        paint = grown(paint, np.clip(45 * decay, 0, 1), ("#2c1c16", "#6c3c20"), tone, 0.02 * ragged - 0.012)
        crust = np.clip(12 * (ragged + age * (0.85 - 0.4 * y) - 0.4), 0, 1) * ~inner
        return grown(paint, 0.85 * crust, ("#4f5440", "#7c5c60"), 0.2 + ragged, 0.015 * crust, "growth")

    def flaking(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """The sail and the fins are thin plate, and lose their paint first, in sheets."""
        _, y, z = t.position.T / self.scale
        paint = seamed(t, seamed(t, paint, tk.from_nearest(z - 0.3, 1.5), y, 0.2), y - 6.45, z, 0.2)
        sheets = tk.noise(t.position, (0.6, 1.1, 0.6), self.key("flakes"), 4, 0.65) + self.parameters.age - 0.75
        rust = tk.ramp(sheets, ["#7a4422", "#33211a"])
        return paint.layer(
            tk.smoothstep(0.12, 0.16, sheets), colour=rust, roughness=0.9, height=-0.008, substance="rust"
        )

    def cutting_line(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        x, y, z = t.position.T / self.scale - np.array([[0], [AXIS_Y], [0]])
        dashes = tk.band(np.sqrt(x * x + y * y), 1.32, 1.42, t) * tk.stripes(tk.atan2(x, y), np.pi / 12, 0.02, 0.6)
        return paint.layer(dashes * (z < BULKHEAD_Z), colour="#f0c020")
