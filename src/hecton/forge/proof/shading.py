"""The renderer's kernels: what each pixel sees, what light reaches it, and its colour."""

import math
from typing import NamedTuple

from hecton.assets.arrays import Array
from hecton.forge.bake.probes import Samples
from hecton.forge.geometry.bvh import Bvh
from hecton.forge.geometry.rays import ALL_GROUPS, ANY, NEAREST, face_normal, nearest, trace
from hecton.forge.geometry.rows import basis, put, row
from hecton.forge.proof import surfaces as sf
from hecton.forge.proof.surfaces import Surfaces, at, grey, opacity_at, put_at, read_surface, times
from hecton.kernel import Vec3, inline_kernel, kernel, maths
from hecton.kernel.vector import UP, ZERO, cross, dot, length, unit

SHADOW_TILE = 3
_MOST_LAYERS = 32
"""Back faces and cut-outs that one ray passes."""
# Rows of a rig: three lights as direction and colour, then the surroundings.
LIGHTS, SKY, GROUND, FLOOR, HAZE, SETTINGS = 3, 6, 7, 8, 9, 10
"""SETTINGS holds the haze per asset radius, and the strength of caustics."""


class Stage(NamedTuple):
    """A mesh on a floor, before a camera."""

    tree: Bvh
    surfaces: Surfaces
    camera: Array  # rows: eye, forward, right and up at the frame's edge, the asset's centre
    floor_y: float
    radius: float
    has_holes: bool
    """Whether any material is cut out or blended."""


@kernel
def _first_drawn(
    stage: Stage, origin: Vec3, direction: Vec3, reach: float, with_glass: bool, culls: bool, stack: Array
) -> tuple[int, float, float, float]:
    """The first hit that an engine would draw: no back face, and nothing that is cut away."""
    start, tree, s = 0.0, stage.tree, stage.surfaces
    for _ in range(_MOST_LAYERS):
        slot, distance, u, v = trace(tree, origin + direction * start, direction, reach - start, NEAREST, 0, stack)
        if slot < 0:
            break
        start += distance
        twin = slot  # back to back with another face, it is the one that looks at the ray that counts
        if culls and dot(face_normal(tree, slot), direction) > 0.0:
            hit = origin + direction * start
            twin, _, twin_u, twin_v = nearest(tree, hit, 1e-5 * stage.radius, ALL_GROUPS, direction * -1.0, stack)
            if twin >= 0 and dot(unit(face_normal(tree, twin)), unit(face_normal(tree, slot))) < -0.999:
                slot, u, v = twin, twin_u, twin_v
            else:
                twin = -1
        face = tree.faces[slot]
        mode, is_shown = (
            s.figures[s.materials[face], sf.F_ALPHA],
            twin >= 0 or s.figures[s.materials[face], sf.F_TWO_SIDED],
        )
        if is_shown and mode == sf.MASK:
            is_shown = opacity_at(s, face, u, v) >= s.figures[s.materials[face], sf.F_CUTOFF]
        if is_shown and (mode != sf.BLEND or (with_glass and opacity_at(s, face, u, v) > 0.0)):
            return slot, start, u, v
        start += 1e-5 * stage.radius
    return -1, reach, 0.0, 0.0


@kernel
def look(stage: Stage, samples: Samples, with_glass: bool, seen: Array, stack: Array, lo: int, hi: int) -> None:
    """One ray for each sample. Without glass, it passes through blended surfaces."""
    eye, size, tree = row(stage.camera, 0), samples.grid.shape[0], stage.tree
    for i in range(lo, hi):
        x, y = (samples.x[i] + 0.5) * 2.0 / size - 1.0, 1.0 - (samples.y[i] + 0.5) * 2.0 / size
        direction = unit(row(stage.camera, 1) + row(stage.camera, 2) * x + row(stage.camera, 3) * y)
        to_floor = (stage.floor_y - eye.y) / direction.y if direction.y < 0.0 and eye.y > stage.floor_y else math.inf
        slot, distance, u, v = _first_drawn(
            stage, eye, direction, min(to_floor, 200.0 * stage.radius), with_glass, True, stack
        )
        samples.slots[i] = slot
        put(samples.positions, i, eye + direction * distance)
        normal, mapped, side = UP, UP, 1.0
        if slot >= 0:
            side = 1.0 if dot(face_normal(tree, slot), direction) < 0.0 else -1.0
            normal, mapped = read_surface(stage.surfaces, tree.faces[slot], u, v, seen, i)
            a, b = row(tree.triangles, 3 * slot + 1), row(tree.triangles, 3 * slot + 2)
            seen[i, sf.WIRE] = length(cross(a, b)) * min(u / length(b), v / length(a), (1.0 - u - v) / length(b - a))
        put(samples.normals, i, normal * side)
        put_at(seen, i, sf.NORMAL, mapped * side)


@inline_kernel
def _is_open(stage: Stage, origin: Vec3, direction: Vec3, stack: Array) -> bool:
    if trace(stage.tree, origin, direction, 1e30, ANY, 0, stack)[0] < 0:
        return True
    return stage.has_holes and _first_drawn(stage, origin, direction, 1e30, False, False, stack)[0] < 0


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
            lit += _is_open(stage, origin, key + (side * x + up * y) * 0.09, stack)
            sky += not on_floor or _is_open(stage, origin, Vec3(x, z, y), stack)
        out[i, 0], out[i, 1] = lit / rays, sky / rays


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
    return light * (rolled / peak * (1.0 - bleach)) + grey(rolled * bleach)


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
    fresnel = mirror + (grey(1.0) - mirror) * (grazing * grazing * grazing * grazing * grazing)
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
            light = times(row(rig, FLOOR), row(rig, 1) * (key * max(rig[0, 1], 0.0)) + row(rig, SKY) * open_to[i, 1])
            light = light * (0.35 + 0.65 * open_to[i, 1])
            clear = 1.0 / (1.0 + 0.22 * (away.x * away.x + away.z * away.z))
        else:
            view, occlusion = unit(eye - position), float(seen[i, sf.OCCLUSION])
            figures = stage.surfaces.figures[int(seen[i, sf.MATERIAL])]
            normal = row(samples.normals, i) if clay else at(seen, i, sf.NORMAL)
            colour = Vec3(0.36, 0.32, 0.28) if clay else at(seen, i, sf.COLOUR)
            metal, rough = (0.0, 0.6) if clay else (float(seen[i, sf.METAL]), 1.0 - seen[i, sf.SMOOTHNESS])
            diffuse, mirror = colour * (1.0 - metal), colour * metal + grey(figures[sf.F_REFLECTANCE] * (1.0 - metal))
            light = ZERO if clay else at(seen, i, sf.EMISSION)
            for lamp in range(LIGHTS):
                reply = _reflected(normal, view, row(rig, 2 * lamp), diffuse, mirror, max(rough * rough, 0.06))
                if figures[sf.F_COAT] > 0.0 and not clay:
                    spread = max(figures[sf.F_COAT_ROUGHNESS] * figures[sf.F_COAT_ROUGHNESS], 0.06)
                    varnish = _reflected(row(samples.normals, i), view, row(rig, 2 * lamp), ZERO, grey(0.04), spread)
                    reply += varnish * figures[sf.F_COAT]
                reply += diffuse * (seen[i, sf.THROUGH] * max(-dot(normal, row(rig, 2 * lamp)), 0.0))
                light += times(reply, row(rig, 2 * lamp + 1)) * (key if lamp == 0 else occlusion * occlusion)
            ground, rise = row(rig, GROUND), row(rig, SKY) - row(rig, GROUND)
            light += times(diffuse, ground + rise * (0.5 + 0.5 * normal.y)) * occlusion
            seen_at = maths.saturate(dot(normal, view))
            bounce, rim = normal * (2.0 * seen_at) - view, (1.0 - seen_at) * (1.0 - seen_at)
            horizon = maths.smoothstep(-0.2 - rough, 0.1 + rough, bounce.y)
            fresnel = mirror + (grey(1.0) - mirror) * (rim * rim * (1.0 - rough) * (1.0 - rough))
            light += times(fresnel, ground + rise * (1.5 * horizon)) * occlusion
            light = colour if figures[sf.F_UNLIT] and not clay else light + row(rig, SKY) * (figures[sf.F_SHEEN] * rim)
            clear = 1.0 / (1.0 + rig[SETTINGS, 0] * max(1.5 - dot(away, view), 0.0))
        light = _tone_mapped(light * clear + row(rig, HAZE) * (1.0 - clear))
        out[i, 0], out[i, 1], out[i, 2] = _display(light.x), _display(light.y), _display(light.z)
