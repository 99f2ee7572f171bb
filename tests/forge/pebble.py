"""The quickest recipe that passes every gate, with ways to go wrong."""

import os
from typing import Literal

import numpy as np

from hecton.forge import toolkit as tk


class PebbleParameters(tk.Parameters):
    fault: Literal["none", "flat", "nan", "nan_paint", "raise", "exit", "sphere"] = "none"
    hero: bool = False
    policy: Literal["lods", "merged"] = "lods"
    anchor: str = "Loot"
    across: Literal[2, 3] | None = None
    layer: int = 0
    tag: str = "Untagged"


class Pebble(tk.Recipe[PebbleParameters]):
    name = "pebble"
    family = "geology"

    def declare(self):
        p = self.parameters
        flags = {"hero": p.hero, "lod_policy": p.policy, "cells_across": p.across, "layer": p.layer, "tag": p.tag}
        return tk.Declaration("rock_small", 0.3, ceilings=(600, 300, 100), **flags)

    def stone(self, voxel):
        def field(p):
            lobes = tk.smooth_min(tk.sd_sphere(p, (-0.06, 0.08, 0), 0.09), tk.sd_sphere(p, (0.08, 0.06, 0), 0.07), 0.01)
            return lobes + 0.012 * tk.noise(p, 0.1, self.key("lumps"))

        return tk.isosurface(field, (-0.2, -0.05, -0.15), (0.2, 0.22, 0.15), voxel)

    def layout(self):
        body = tk.hull("Body", self.stone(0.03).positions, 30)
        if self.parameters.fault == "sphere":
            body = tk.Collider.sphere("Body", (0, 0, 0), 0.1)
        return tk.Layout(
            [body], [tk.Marker.at(self.parameters.anchor, (0, 0.1, 0))], [tk.Marker.at("Seat", (0, 0, 0), (0, -1, 0))]
        )

    def design(self, quality):
        stone, fault = self.stone(0.012 - 0.004 * quality), self.parameters.fault
        if fault == "raise":
            raise RuntimeError("the chisel slipped")
        if fault == "exit":
            os._exit(3)
        if fault == "nan":
            stone.positions[7] = np.nan
        return tk.Design([tk.Part(stone)], {"rock": self.paint})

    def paint(self, t):
        paint = tk.Paint("#807868", roughness=np.nan if self.parameters.fault == "nan_paint" else 0.7)
        if texture := self.texture("grain"):
            paint = paint.layer(0.5, colour=texture.triplanar(t.position, t.normal))
        return paint if self.parameters.fault == "flat" else tk.mottled(paint, t, 0.05, 0.2)
