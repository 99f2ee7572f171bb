"""A manufactured module with a hinged part, a socket, an opening, a label, a light, and bolts that far LODs leave out.

hecton forge examples/recipes/hatch.py --preview hatch.png --pose Door:0.6
"""

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk

BORE, RIM, DEPTH, BOLTS = 0.45, 0.68, 0.16, 16


class HatchParameters(tk.Parameters):
    text: str = Field("DECK 2", max_length=12)
    """The stencil on the door."""
    age: float = Field(0.5, ge=0.0, le=1.0)
    """How chipped and rusty it is."""


class Hatch(tk.Recipe[HatchParameters]):
    """A round pressure hatch that faces +Z."""

    name = "hatch"
    family = "module"

    def declare(self):
        return tk.Declaration("module", 2 * RIM, cells_across=2)

    def layout(self):
        turns = [tk.turn((0, 0, 1), 45 * side) for side in range(8)]
        frame = [
            tk.Collider.box(f"Frame{side}", tk.rotate((0.565, 0, DEPTH / 2), turn), (0.22, 0.52, DEPTH), turn)
            for side, turn in enumerate(turns)
        ]
        return tk.Layout(
            [*frame, tk.Collider.box("Door", (0, 0, 0.2), (0.9, 0.9, 0.1), parent="Door")],
            anchors=[tk.Marker.at("Open", (0, 0, 0.34), parent="Door")],
            sockets=[tk.Marker.at("Hull", (0, 0, 0), (0, 0, -1))],
            joints=[tk.hinge("Door", (-0.56, 0, 0.21), (0, -1, 0), (0, 100))],
            openings=[tk.Collider.capsule("Way", (0, 0, -0.5), (0, 0, 0.5), 0.4)],
        )

    def design(self, quality):
        segments = tk.bevel_segments(quality)
        frame = tk.cylinder(RIM, DEPTH, 48, 0.02, segments, bore_m=BORE)
        notch = tk.box((0.05, 0.12, 0.1), 0.008).moved((0, 0, DEPTH))
        frame = tk.difference(frame, tk.ring_of(notch.painted("steel"), 4, RIM, 45))
        bolt = tk.extrude(tk.circle(6, 0.024), 0.025, 0.004).moved((0, 0, DEPTH - 0.005))
        dome = [(0, 0.165), (0.52, 0.165), (0.52, 0.21), (0.44, 0.21), (0.41, 0.245), (0.2, 0.268), (0, 0.275)]
        door = tk.revolve(tk.fillet(dome, 0.014, segments, closed=False), 48).painted("door")
        wheel = tk.revolve(tk.circle(12, 0.014) + np.array([0.13, 0.33]), 24, closed=True)
        spokes = tk.ring_of(tk.box((0.13, 0.02, 0.014), 0.004).moved((0, 0, 0.33)), 3, 0.07, 90)
        hub = tk.cylinder(0.03, 0.08, 16, 0.006).moved((0, 0, 0.265))
        knuckle = tk.cylinder(0.055, 0.3, 16, 0.012, segments).placed((-0.56, -0.15, 0.21), (0, 1, 0))
        parts = [
            tk.Part.clean(frame + knuckle),
            tk.Part.clean(tk.ring_of(bolt, BOLTS, 0.6).painted("steel"), last_lod=1),
            tk.Part.clean(door + tk.join([wheel, spokes, hub]).painted("steel"), hinge="Door"),
        ]
        surfaces = {"frame": self.paint_frame, "door": self.paint_door, "steel": tk.Surface(self.paint_steel, "trim")}
        torch = tk.Light.glow("Step", (0, 0.4, 0.4), (3.0, 2.6, 1.8), 2.0, parent="Door").aimed((0, -1, 1), 70)
        return tk.Design(parts, surfaces, edge_width_m=0.015, lights=[torch])

    def paint_frame(self, t):
        paint = tk.painted_metal(t, "#48606b", self.parameters.age, seed=self.key("frame"))
        bolts = np.column_stack([tk.circle(BOLTS, 0.6), np.full(BOLTS, DEPTH)])
        return paint.layer(self.parameters.age * tk.streaks(t, bolts, 0.025, 0.25), colour="#6f3a1a", roughness=0.9)

    def paint_door(self, t):
        x, y, _ = t.position.T
        ring = tk.smoothstep(0.445, 0.45, np.sqrt(x * x + y * y)) * tk.stripes(x + y, 0.16, t.size_m)
        stencil = tk.label(self.parameters.text, (0, 0.25, 0.26), (0, 0, 1), 0.08, widest_m=0.45).mask(t)
        colour = tk.Paint("#d99a1e").layer(ring + stencil, colour="#1e2124").colour
        return tk.painted_metal(t, colour, self.parameters.age, seed=self.key("door"))

    def paint_steel(self, t):
        return tk.mottled(tk.Paint("#9a9fa3", roughness=0.38, metal=1.0), t, 0.04)
