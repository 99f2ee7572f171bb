"""A skinned creature with clips, hitboxes on its bones and a far LOD that swims in the vertex shader.

hecton forge examples/recipes/minnow.py --preview minnow.png --pose swim:0.25
"""

import numpy as np

from hecton.forge import toolkit as tk

STATIONS = {"spine0": 0.1, "spine1": 0.01, "spine2": -0.07, "spine3": -0.15}


class Minnow(tk.Recipe[tk.Parameters]):
    """A small striped fish that faces +Z."""

    name = "minnow"
    family = "fauna"

    def declare(self):
        return tk.Declaration("fauna", 0.4, camera="close", cells_across=3, ceilings=(4000, 1000, 120))

    def layout(self):
        def swim(degrees):
            return lambda time: tk.undulation(time, list(STATIONS), degrees * np.array([0.2, 0.6, 1.0, 1.4]))

        return tk.Layout(
            [tk.Collider.capsule("Body", (0, 0, 0.1), (0, 0, -0.03), 0.04, parent="spine0")],
            anchors=[tk.Marker.at("Scan", (0.025, 0, 0.05), (1, 0, 0), parent="spine0")],
            sockets=[tk.Marker.at("Mouth", (0, 0, 0.17), parent="spine0")],
            joints=tk.chain("spine", [(0, 0, z) for z in (0.1, 0.05, -0.03, -0.11)]),
            clips=[tk.clip("swim", 0.8, swim(12)), tk.clip("flee", 0.3, swim(20))],
            swim=tk.Swim(amplitude_m=0.04, wavelength_m=0.45, hz=1.25),
        )

    def body(self):
        t = (1 - tk.cos(np.linspace(0, np.pi, 60))) / 2  # closer rings at the nose and the tail
        depth = 0.062 * np.sqrt(np.maximum(4 * t * (1 - t), 0)) * tk.spline([0.9, 1.0, 0.85, 0.45, 0.5], t)
        spine = np.column_stack([0 * t, 0 * t, 0.17 - 0.32 * t])
        return tk.sweep(spine, depth, profile=tk.circle(32) * (0.42, 1.0)).painted("skin")

    def fin(self, root, tip):
        roots, tips = tk.spline(root, 13), tk.spline(tip, 13)
        return tk.sheet(tk.mix(roots, tips, np.linspace(0, 1, 6)[:, None, None]), 0.003).painted("fin")

    def design(self, quality):
        fork = [(0, 0.06, -0.23), (0, 0.025, -0.205), (0, 0, -0.185), (0, -0.025, -0.205), (0, -0.06, -0.23)]
        tail = self.fin([(0, 0.012, -0.125), (0, -0.012, -0.125)], fork)
        dorsal = self.fin([(0, 0.04, 0.08), (0, 0.02, -0.07)], [(0, 0.095, 0.04), (0, 0.08, -0.02), (0, 0.04, -0.085)])
        fish = tk.join([self.body(), tail, dorsal])
        z = fish.positions[:, 2]
        fish = tk.skin_along(fish, z, STATIONS).tagged(sway=tk.sway(0.1 - z, 0.33), armour=tk.smoothstep(0.07, 0.1, z))
        return tk.Design([tk.Part(fish)], {"skin": self.paint_skin, "fin": self.paint_fin})

    def paint_skin(self, t):
        _, y, z = t.position.T
        scales = tk.cells(t.position * (0, 1, 1), 0.006, self.key("scales")).distance * tk.smoothstep(0.1, 0.09, z)
        colour = tk.ramp(t["around"][:, 1] / 2 + 0.5, ["#f2efe2", "#f3c635", "#2aa7b8", "#173c63"])
        paint = tk.Paint(colour, 0.32, metal=0.2, height=-0.0005 * scales).tinted(1.05 - 0.25 * scales)
        paint = paint.layer(0.8 * tk.stripes(z + 6 * y * y, 0.06, t.size_m, 0.22) * (z < 0.1), colour="#14284a")
        eye = tk.length((t.position - (0, 0.01, 0.13)) * (0, 1, 1))
        paint = paint.layer(tk.smoothstep(0.011, 0.01, eye), colour="#e8d9a0", roughness=0.1)
        return paint.layer(tk.smoothstep(0.0075, 0.0065, eye), colour="#07090c")

    def paint_fin(self, t):
        rays = tk.sin(40 * t["across"])
        return tk.Paint(tk.ramp(t["along"], ["#2a7f9c", "#f3c635", "#e8672a"]), 0.4, height=0.0003 * rays)
