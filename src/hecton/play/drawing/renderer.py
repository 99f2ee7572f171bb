"""A frame is three renders by pygfx: the sun's depths, the water with its effects, and the overlay on the screen."""

import math
from typing import Any

import numpy as np
import pygfx as gfx
import wgpu
from pygfx.renderers.wgpu import DDAAPass, get_shared

from hecton.ai.swarm.gpu import GpuSwarm
from hecton.ai.world import World
from hecton.assets.arrays import Array, orientation
from hecton.assets.scenery import SUN
from hecton.play.drawing.effects import WaterPass
from hecton.play.drawing.engine import HDR, LeanRenderer
from hecton.play.drawing.graph import Graph
from hecton.play.planning import SHADOW_M, Plan, Planner
from hecton.play.view import FOV_DEG, HALF_HEIGHT, NEAR_M, Camera, angles

FISH_M = 42.0
SHADOW_DEPTH_M = 60.0
LONGEST_SIDE = 5120
"""Of the picture before it is shrunk to the screen."""


def _target(size: tuple[int, int], format: str = "rgba8unorm") -> gfx.Texture:
    return gfx.Texture(dim=2, size=size, format=format, usage=wgpu.TextureUsage.RENDER_ATTACHMENT)


def _facing(yaw: float, pitch: float) -> tuple[float, ...]:
    """A pygfx camera looks down its -Z."""
    return orientation(yaw + math.pi, -pitch)


def screen_on(target: Any) -> gfx.WgpuRenderer:
    """What `Renderer.draw` draws on, for a canvas or a texture.

    The overlay works in the display's colours, so nothing here converts to sRGB, which is dear on a software adapter.
    """
    screen = LeanRenderer(target, "rgba8unorm", depth=False)
    if not isinstance(target, gfx.Texture):
        context = target.get_context("wgpu")
        preferred = context.get_configuration()["format"]
        context.configure(device=screen.device, format=preferred.removesuffix("-srgb"))
        screen.gamma_correction = 1.0 if preferred.endswith("-srgb") else 2.2  # which undoes pygfx's own
    return screen


class Renderer:
    def __init__(self, planner: Planner) -> None:
        self.planner, self.device, pixels = planner, get_shared().device, planner.detail.shadow_pixels
        self._sun = LeanRenderer(_target((pixels, pixels), "r8unorm"), "r8unorm") if pixels else None
        self._nowhere = _target((1, 1))
        self._graph = graph = Graph(planner, self._sun and self._sun.depth_view())
        depths = {"near_m": NEAR_M, "farthest_m": 3 * planner.far_m}
        self._effects = (WaterPass(graph.frame.data, graph.waves, graph.defines | depths), DDAAPass(max_edge_iters=3))
        self._effects[1].enabled = planner.detail.fine
        self._eye = gfx.PerspectiveCamera(FOV_DEG, maintain_aspect=False, depth_range=tuple(depths.values()))
        self._sun_eye = gfx.OrthographicCamera(
            2 * SHADOW_M, 2 * SHADOW_M, depth_range=(-SHADOW_DEPTH_M, SHADOW_DEPTH_M)
        )
        self._sun_eye.local.rotation, self._flat = _facing(*angles(-SUN)), gfx.NDCCamera()
        self._size = (0, 0)
        self._paper: Any = None
        self._swarm: GpuSwarm | None = None

    def follow(self, world: World) -> None:
        """Show this world's schools."""
        if self.planner.fish:
            self._swarm = GpuSwarm(world, self.planner.detail.fish, self.device, vertices=self._graph.fish_indices)
            self._graph.show_fish(self._swarm)

    def step_fish(self, seconds: float, camera: Camera) -> None:
        if self._swarm:
            self._swarm.step(seconds, camera.matrix_to(min(FISH_M, 0.75 * self.planner.far_m)))

    def _resize(self, screen: gfx.WgpuRenderer) -> None:
        """pygfx shrinks a larger picture with its own filter. A smaller one is stretched as the overlay is drawn."""
        self._size = width, height = screen.physical_size
        scale = self.planner.detail.resolution
        if scale > 1:  # a dense display has samples to spare already
            scale = max(1.0, min(scale / screen.pixel_ratio, LONGEST_SIDE / max(width, height)))
        picture = _target((max(1, round(width * min(1, scale))), max(1, round(height * min(1, scale)))))
        shrink = {"pixel_scale": scale, "pixel_filter": "mitchell"} if scale > 1 else {}
        self._water = LeanRenderer(picture, HDR, True, **shrink)
        self._water.effect_passes = self._effects
        self._graph.show_picture(picture)

    def _aim(self, camera: Camera) -> None:
        if not math.isclose(camera.aspect, self._eye.aspect):
            # pygfx's field of view spans the mean of the picture's width and height.
            self._eye.aspect = camera.aspect
            self._eye.fov = math.degrees(2 * math.atan(HALF_HEIGHT * (1 + camera.aspect) / 2))
        self._eye.local.position, self._eye.local.rotation = camera.eye, _facing(camera.yaw, camera.pitch)

    def draw(self, plan: Plan, screen: gfx.WgpuRenderer) -> None:
        if screen.physical_size != self._size:
            self._resize(screen)
        self._graph.show(plan)
        if self._sun:
            self._sun_eye.local.position = plan.camera.shadow_centre(SHADOW_M, self.planner.detail.shadow_pixels)
            self._sun.render(self._graph.sunlit, self._sun_eye, flush=False)
            self._sun.flush(self._nowhere)  # only its depths are wanted
            self._graph.frame.data["sun_camera"] = self._sun_eye.camera_matrix.T
            self._graph.frame.update_full()
        self._aim(plan.camera)
        self._water.render(self._graph.water, self._eye)
        screen.render(self._graph.overlay, self._flat)

    def picture(self, plan: Plan, size: tuple[int, int]) -> Array:
        """The frame's RGB, drawn off screen."""
        if not self._paper or self._paper.physical_size != size:
            self._paper = screen_on(_target(size))
        self.draw(plan, self._paper)
        return np.array(self._paper.snapshot()[..., :3])
