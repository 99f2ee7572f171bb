"""The renderer's kernels: what each pixel sees, what light reaches it, and its colour."""

import math
from typing import NamedTuple

from hecton.assets.arrays import Array
from hecton.forge.bake.probes import Samples
from hecton.forge.geometry.bvh import Bvh
from hecton.forge.geometry.rays import ANY, NEAREST, face_normal, trace
from hecton.forge.geometry.rows import basis, put, row
from hecton.kernel import Vec3, inline_kernel, kernel, maths
from hecton.kernel.vector import UP, ZERO, cross, dot, length, unit

SHADOW_TILE = 3
# Columns of what a pixel sees. The first thirteen are texture channels, in the order of the stacked maps.
COLOUR, NORMAL, METAL, OCCLUSION, SMOOTHNESS, EMISSION, MASKS, WIRE, SEEN = 0, 3, 6, 7, 9, 10, 13, 17, 18
_TEXTURE_CHANNELS = 13
# Columns of a vertex.
_V_NORMAL, _V_TANGENT, _V_SIGN, _V_UV, _V_MASKS = 0, 3, 6, 7, 9
# Rows of a rig: three lights as direction and colour, then the surroundings.
LIGHTS, SKY, GROUND, FLOOR, HAZE, SETTINGS = 3, 6, 7, 8, 9, 10
"""SETTINGS holds the haze per asset radius, the strength of caustics and that of emission."""


class Stage(NamedTuple):
    """A mesh on a floor, before a camera."""

    tree: Bvh
    faces: Array  # (m, 3)
    vertices: Array  # (n, 13) float32
    two_sided: Array  # (m,)
    maps: Array  # (side, side, 13) uint8
    camera: Array  # rows: eye, forward, right and up at the frame's edge, the asset's centre
    floor_y: float
    radius: float


@inline_kernel
def _at(values: Array, index: int, column: int) -> Vec3:
    return Vec3(values[index, column], values[index, column + 1], values[index, column + 2])


@inline_kernel
def _times(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.x * b.x, a.y * b.y, a.z * b.z)


@inline_kernel
def _grey(value: float) -> Vec3:
    return Vec3(value, value, value)


@kernel
def _read_surface(stage: Stage, face: int, u: float, v: float, seen: Array, i: int) -> tuple[Vec3, Vec3]:
    """Fills in the textures and masks at a hit. Returns the mesh's normal and the mapped one."""
    a, b, c, w = stage.faces[face, 0], stage.faces[face, 1], stage.faces[face, 2], 1.0 - u - v
    table, side = stage.vertices, stage.maps.shape[0]
    uv = _at(table, a, _V_UV) * w + _at(table, b, _V_UV) * u + _at(table, c, _V_UV) * v
    x, y = maths.clamp(uv.x * side - 0.5, 0.0, side - 1.001), maths.clamp(uv.y * side - 0.5, 0.0, side - 1.001)
    left, top = int(x), int(y)
    across, down = x - left, y - top
    for k in range(_TEXTURE_CHANNELS):
        upper = stage.maps[top, left, k] * (1.0 - across) + stage.maps[top, left + 1, k] * across
        lower = stage.maps[top + 1, left, k] * (1.0 - across) + stage.maps[top + 1, left + 1, k] * across
        seen[i, k] = (upper + (lower - upper) * down) * (1.0 / 255.0)
    for k in range(4):
        seen[i, MASKS + k] = table[a, _V_MASKS + k] * w + table[b, _V_MASKS + k] * u + table[c, _V_MASKS + k] * v
    normal = _at(table, a, _V_NORMAL) * w + _at(table, b, _V_NORMAL) * u + _at(table, c, _V_NORMAL) * v
    tangent = _at(table, a, _V_TANGENT) * w + _at(table, b, _V_TANGENT) * u + _at(table, c, _V_TANGENT) * v
    local = _at(seen, i, NORMAL) * 2.0 - _grey(1.0)
    mapped = tangent * local.x + cross(normal, tangent) * (table[a, _V_SIGN] * local.y) + normal * local.z
    return unit(normal), unit(mapped)


@kernel
def look(stage: Stage, samples: Samples, seen: Array, stack: Array, lo: int, hi: int) -> None:
    """One ray for each sample. Back faces are culled, as an engine would cull them."""
    eye, size, tree = row(stage.camera, 0), samples.grid.shape[0], stage.tree
    for i in range(lo, hi):
        x, y = (samples.x[i] + 0.5) * 2.0 / size - 1.0, 1.0 - (samples.y[i] + 0.5) * 2.0 / size
        direction = unit(row(stage.camera, 1) + row(stage.camera, 2) * x + row(stage.camera, 3) * y)
        to_floor = (stage.floor_y - eye.y) / direction.y if direction.y < 0.0 and eye.y > stage.floor_y else math.inf
        to_floor = min(to_floor, 200.0 * stage.radius)
        start, slot, distance, u, v, side = 0.0, -1, 0.0, 0.0, 0.0, 1.0
        for _ in range(8):
            slot, distance, u, v = trace(tree, eye + direction * start, direction, to_floor - start, NEAREST, 0, stack)
            side = 1.0 if slot < 0 or dot(face_normal(tree, slot), direction) < 0.0 else -1.0
            if side > 0.0 or stage.two_sided[tree.faces[slot]]:
                break
            start += distance + 1e-5 * stage.radius
        samples.slots[i] = slot
        put(samples.positions, i, eye + direction * (start + distance))
        normal = mapped = UP
        if slot >= 0:
            normal, mapped = _read_surface(stage, tree.faces[slot], u, v, seen, i)
            a, b = row(tree.triangles, 3 * slot + 1), row(tree.triangles, 3 * slot + 2)
            seen[i, WIRE] = length(cross(a, b)) * min(u / length(b), v / length(a), (1.0 - u - v) / length(b - a))
        put(samples.normals, i, normal * side)
        seen[i, NORMAL], seen[i, NORMAL + 1], seen[i, NORMAL + 2] = mapped.x * side, mapped.y * side, mapped.z * side


@kernel
def shadows(
    stage: Stage, samples: Samples, picks: Array, pattern: Array, rig: Array, out: Array, stack: Array, lo: int, hi: int
) -> None:
    """How much of the key light, and on the floor how much of the sky, reaches every second sample."""
    key = row(rig, 0)
    side, up = basis(key)
    for pick in range(lo, hi):
        i = picks[pick]
        place = samples.x[i] // 2 % SHADOW_TILE + samples.y[i] // 2 % SHADOW_TILE * SHADOW_TILE
        on_floor = samples.slots[i] < 0
        origin = row(samples.positions, i) + row(samples.normals, i) * (0.006 * stage.radius)
        lit = sky = 0.0
        rays = pattern.shape[1]
        for ray in range(rays):
            x, y, z = pattern[place, ray, 0], pattern[place, ray, 1], pattern[place, ray, 2]
            lit += trace(stage.tree, origin, key + (side * x + up * y) * 0.09, 1e30, ANY, 0, stack)[0] < 0
            sky += not on_floor or trace(stage.tree, origin, Vec3(x, z, y), 1e30, ANY, 0, stack)[0] < 0
        out[i, 0], out[i, 1] = lit / rays, sky / rays


@inline_kernel
def _linear(c: Vec3) -> Vec3:
    """sRGB to linear, to within a part in 500."""
    return _times(c, _times(c, c * 0.305306 + _grey(0.682171)) + _grey(0.012523))


@inline_kernel
def _display(light: float) -> int:
    root = math.sqrt(maths.saturate(light))
    fourth = math.sqrt(root)
    value = 0.662003 * root + 0.684122 * fourth - 0.323584 * math.sqrt(fourth) - 0.022541 * root * root
    return int(255.0 * maths.saturate(value) + 0.5)


@inline_kernel
def _tone_mapped(light: Vec3) -> Vec3:
    """Leaves middle tones and hues as they are, and rolls highlights off to white."""
    peak, knee = max(light.x, light.y, light.z), 0.7
    if peak <= knee:
        return light
    rolled = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee)
    bleach = 1.0 - 1.0 / (0.2 * (peak - rolled) + 1.0)
    return light * (rolled / peak * (1.0 - bleach)) + _grey(rolled * bleach)


@kernel
def _caustics(x: float, z: float) -> float:
    a = maths.sin(x + 1.3 * maths.sin(0.83 * z + 1.0)) + maths.sin(1.1 * z + 1.2 * maths.sin(0.71 * x + 0.4 * z))
    return 1.0 / (1.0 + 9.0 * a * a) - 0.35


@kernel
def _reflected(normal: Vec3, view: Vec3, light: Vec3, diffuse: Vec3, mirror: Vec3, alpha: float) -> Vec3:
    """Lambert and GGX, times pi and the cosine."""
    facing = dot(normal, light)
    if facing <= 0.0:
        return ZERO
    half, seen_at = unit(view + light), max(dot(normal, view), 0.02)
    peak, grazing = dot(normal, half), 1.0 - dot(view, half)
    spread = peak * peak * (alpha * alpha - 1.0) + 1.0
    masking = 0.5 / (facing * (seen_at * (1.0 - alpha) + alpha) + seen_at * (facing * (1.0 - alpha) + alpha))
    fresnel = mirror + (_grey(1.0) - mirror) * (grazing * grazing * grazing * grazing * grazing)
    return (diffuse + fresnel * (alpha * alpha / (spread * spread) * masking)) * facing


@kernel
def shade(
    stage: Stage, samples: Samples, seen: Array, open_to: Array, rig: Array, clay: bool, out: Array, lo: int, hi: int
) -> None:
    """Each sample's sRGB colour."""
    eye, centre = row(stage.camera, 0), row(stage.camera, 4)
    for i in range(lo, hi):
        position, key = row(samples.positions, i), float(open_to[i, 0])
        away = (position - centre) * (1.0 / stage.radius)
        if rig[SETTINGS, 1] > 0.0:
            key *= 1.0 + rig[SETTINGS, 1] * _caustics(9.0 * away.x + 2.0 * away.y, 9.0 * away.z + 3.0 * away.y)
        if samples.slots[i] < 0:
            light = _times(row(rig, FLOOR), row(rig, 1) * (key * max(rig[0, 1], 0.0)) + row(rig, SKY) * open_to[i, 1])
            light = light * (0.35 + 0.65 * open_to[i, 1])
            clear = 1.0 / (1.0 + 0.22 * (away.x * away.x + away.z * away.z))
        else:
            view, occlusion = unit(eye - position), float(seen[i, OCCLUSION])
            normal = row(samples.normals, i) if clay else _at(seen, i, NORMAL)
            colour = Vec3(0.36, 0.32, 0.28) if clay else _linear(_at(seen, i, COLOUR))
            metal, rough = (0.0, 0.6) if clay else (float(seen[i, METAL]), 1.0 - seen[i, SMOOTHNESS])
            diffuse, mirror = colour * (1.0 - metal), colour * metal + _grey(0.04 * (1.0 - metal))
            light = ZERO if clay else _linear(_at(seen, i, EMISSION)) * rig[SETTINGS, 2]
            for lamp in range(LIGHTS):
                reply = _reflected(normal, view, row(rig, 2 * lamp), diffuse, mirror, max(rough * rough, 0.06))
                light += _times(reply, row(rig, 2 * lamp + 1)) * (key if lamp == 0 else occlusion * occlusion)
            ground, rise = row(rig, GROUND), row(rig, SKY) - row(rig, GROUND)
            light += _times(diffuse, ground + rise * (0.5 + 0.5 * normal.y)) * occlusion
            seen_at = maths.saturate(dot(normal, view))
            bounce, rim = normal * (2.0 * seen_at) - view, (1.0 - seen_at) * (1.0 - seen_at)
            horizon = maths.smoothstep(-0.2 - rough, 0.1 + rough, bounce.y)
            fresnel = mirror + (_grey(1.0) - mirror) * (rim * rim * (1.0 - rough) * (1.0 - rough))
            light += _times(fresnel, ground + rise * (1.5 * horizon)) * occlusion
            clear = 1.0 / (1.0 + rig[SETTINGS, 0] * max(1.5 - dot(away, view), 0.0))
        light = _tone_mapped(light * clear + row(rig, HAZE) * (1.0 - clear))
        out[i, 0], out[i, 1], out[i, 2] = _display(light.x), _display(light.y), _display(light.z)
