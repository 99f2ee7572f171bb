"""Materials as the proof renderer has them: three tables, and the kernel that reads them at a point."""

import math
from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.vector import cross, dot, unit

# Columns of what a pixel sees. Colours are linear.
COLOUR, NORMAL, METAL, OCCLUSION, OPACITY, SMOOTHNESS, EMISSION, MASKS, WIRE, MATERIAL, THROUGH, SEEN = (
    0, 3, 6, 7, 8, 9, 10, 13, 17, 18, 19, 20,
)  # fmt: skip
# Columns of a vertex.
V_NORMAL, V_TANGENT, V_SIGN, V_UV, V_MASKS, V_PLACE = 0, 3, 6, 7, 11, 15
# Columns of a material.
F_COLOUR, F_OPACITY, F_METAL, F_ROUGHNESS, F_EMISSION, F_NORMAL, F_OCCLUSION, F_ALPHA, F_CUTOFF = (
    0,
    3,
    4,
    5,
    6,
    9,
    10,
    11,
    12,
)
F_TWO_SIDED, F_TINTED, F_UNLIT, F_REFLECTANCE, F_SHEEN, F_COAT, F_COAT_ROUGHNESS, F_LAYERS, F_PROJECTED = range(13, 22)
OPAQUE, MASK, BLEND = range(3)
REPEAT, CLAMP, MIRROR = range(3)
# Rows of a material's maps, in the order of `ROLES`, and their columns. A map that is absent has no width.
R_COLOUR, R_NORMAL, R_METAL, R_ROUGHNESS, R_OCCLUSION, R_EMISSION, R_LAYER, R_GRAINS = range(8)
"""Each layer's grain and relief follow."""
L_SPAN, L_DEPTH, L_TRANSLUCENCY, L_EMBERS, L_COLOUR, LAYER_COLUMNS = 0, 1, 2, 3, 4, 7
_COARSE = 3.7
M_START, M_WIDTH, M_HEIGHT, M_CHANNELS, M_CHANNEL, M_INVERTED, M_SET, M_WRAP_U, M_WRAP_V, M_NEAREST, M_MATRIX = range(
    11
)
MAP_COLUMNS = M_MATRIX + 6


class Surfaces(NamedTuple):
    faces: Array  # (m, 3)
    materials: Array  # (m,)
    vertices: Array  # (n, 18) float32
    figures: Array  # (k, 22)
    layers: Array  # (k, 4, LAYER_COLUMNS)
    maps: Array  # (k, 15, MAP_COLUMNS)
    texels: Array  # uint8: every image, end to end


@inline_kernel
def at(values: Array, index: int, column: int) -> Vec3:
    return Vec3(values[index, column], values[index, column + 1], values[index, column + 2])


@inline_kernel
def times(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.x * b.x, a.y * b.y, a.z * b.z)


@inline_kernel
def grey(value: float) -> Vec3:
    return Vec3(value, value, value)


@inline_kernel
def _linear(c: Vec3) -> Vec3:
    """sRGB to linear, to within a part in 500."""
    return times(c, times(c, c * 0.305306 + grey(0.682171)) + grey(0.012523))


@inline_kernel
def _wrapped(index: int, size: int, wrap: float) -> int:
    if 0 <= index < size:
        return index
    if wrap == CLAMP:
        return min(max(index, 0), size - 1)
    folded = index % (2 * size)
    return 2 * size - 1 - folded if wrap == MIRROR and folded >= size else folded % size


@inline_kernel
def _texel(
    maps: Array, texels: Array, material: int, role: int, uvs: tuple[float, float, float, float]
) -> tuple[Vec3, float]:
    """A map's colour and alpha, from 0 to 1; white where there is none."""
    m = maps[material, role]
    width, height, channels = int(m[M_WIDTH]), int(m[M_HEIGHT]), int(m[M_CHANNELS])
    if width == 0:
        return grey(1.0), 1.0
    u, v = (uvs[2], uvs[3]) if m[M_SET] else (uvs[0], uvs[1])
    x = (m[M_MATRIX] * u + m[M_MATRIX + 1] * v + m[M_MATRIX + 2]) * width - 0.5
    y = (m[M_MATRIX + 3] * u + m[M_MATRIX + 4] * v + m[M_MATRIX + 5]) * height - 0.5
    if m[M_NEAREST]:
        x, y = np.floor(x + 0.5), np.floor(y + 0.5)
    left, top = math.floor(x), math.floor(y)
    colour, alpha, start = grey(0.0), 0.0, int(m[M_START])
    rows = _wrapped(top, height, m[M_WRAP_V]) * width, _wrapped(top + 1, height, m[M_WRAP_V]) * width
    columns = _wrapped(left, width, m[M_WRAP_U]), _wrapped(left + 1, width, m[M_WRAP_U])
    for corner in range(4):
        right, down = corner & 1, corner >> 1
        share = (x - left if right else 1.0 - (x - left)) * (y - top if down else 1.0 - (y - top)) * (1.0 / 255.0)
        first = start + ((rows[1] if down else rows[0]) + (columns[1] if right else columns[0])) * channels
        colour += Vec3(float(texels[first]), float(texels[first + 1]), float(texels[first + 2])) * share
        alpha += (texels[first + 3] if channels == 4 else 255) * share
    return colour, alpha


@inline_kernel
def _is_same_lookup(maps: Array, material: int, role: int, other: int) -> bool:
    """Metal, roughness and occlusion are usually channels of one texel."""
    for column in range(MAP_COLUMNS):
        if column not in (M_CHANNEL, M_INVERTED) and maps[material, role, column] != maps[material, other, column]:
            return False
    return True


@inline_kernel
def _number(maps: Array, material: int, role: int, texel: tuple[Vec3, float]) -> float:
    colour, alpha = texel
    value = (colour.x, colour.y, colour.z, alpha)[int(maps[material, role, M_CHANNEL])]
    return 1.0 - value if maps[material, role, M_INVERTED] else value


@inline_kernel
def _mixed(s: Surfaces, face: int, u: float, v: float, column: int) -> float:
    a, b, c = s.faces[face, 0], s.faces[face, 1], s.faces[face, 2]
    return float(s.vertices[a, column] * (1.0 - u - v) + s.vertices[b, column] * u + s.vertices[c, column] * v)


@inline_kernel
def _vector(s: Surfaces, face: int, u: float, v: float, column: int) -> Vec3:
    return Vec3(_mixed(s, face, u, v, column), _mixed(s, face, u, v, column + 1), _mixed(s, face, u, v, column + 2))


@inline_kernel
def _uvs(s: Surfaces, face: int, u: float, v: float) -> tuple[float, float, float, float]:
    first = _vector(s, face, u, v, V_UV)
    return first.x, first.y, first.z, _mixed(s, face, u, v, V_UV + 3)


@kernel
def opacity_at(s: Surfaces, face: int, u: float, v: float) -> float:
    material = s.materials[face]
    tint = _mixed(s, face, u, v, V_MASKS + 3) if s.figures[material, F_TINTED] else 1.0
    mapped = _texel(s.maps, s.texels, material, R_COLOUR, _uvs(s, face, u, v))[1]
    return float(s.figures[material, F_OPACITY] * tint * mapped)


@inline_kernel
def put_at(values: Array, index: int, column: int, vector: Vec3) -> None:
    values[index, column], values[index, column + 1], values[index, column + 2] = vector.x, vector.y, vector.z


@kernel
def _tile(s: Surfaces, material: int, role: int, x: float, y: float) -> Vec3:
    return _texel(s.maps, s.texels, material, role, (x, y, x, y))[0]


@kernel
def _add_layer(s: Surfaces, face: int, u: float, v: float, step: float, seen: Array, i: int) -> Vec3:
    """Applies the layer with the largest share, along the axis that the face looks down. Returns the normal's tilt."""
    k, normal = s.materials[face], _vector(s, face, u, v, V_NORMAL)
    layer = int(step * (s.figures[k, F_LAYERS] - 1) + 0.5)
    if not s.maps[k, R_LAYER, M_WIDTH]:
        layer, most = 0, 1.0 - seen[i, MASKS] - seen[i, MASKS + 1] - seen[i, MASKS + 2]
        for channel in range(3):
            if seen[i, MASKS + channel] > most:
                layer, most = channel + 1, seen[i, MASKS + channel]
        seen[i, OCCLUSION] = seen[i, MASKS + 3]
    right, flat = _vector(s, face, u, v, V_TANGENT), _vector(s, face, u, v, V_UV)
    up, x, y = cross(normal, right) * s.vertices[s.faces[face, 0], V_SIGN], flat.x, flat.y
    if s.figures[k, F_PROJECTED]:
        is_level = abs(normal.y) > max(abs(normal.x), abs(normal.z))
        right = Vec3(1.0, 0.0, 0.0) if is_level or abs(normal.z) > abs(normal.x) else Vec3(0.0, 0.0, 1.0)
        up, place = Vec3(0.0, 0.0, -1.0) if is_level else Vec3(0.0, 1.0, 0.0), _vector(s, face, u, v, V_PLACE)
        x, y = dot(place, right), -dot(place, up)
    figures, shade, relief = s.layers[k, layer], grey(1.0), grey(0.0)
    for size in range(1 + int(s.figures[k, F_PROJECTED])):
        span = figures[L_SPAN] * (_COARSE if size else 1.0)
        shade = times(shade, _tile(s, k, R_GRAINS + 2 * layer, x / span, y / span) * 2.0)
        relief += _tile(s, k, R_GRAINS + 2 * layer + 1, x / span, y / span) - grey(0.5)
    shade, embers = times(shade, shade), float(figures[L_EMBERS])
    crease = 0.2 / max(shade.y * shade.y * shade.y, 0.04)
    put_at(seen, i, COLOUR, times(times(at(seen, i, COLOUR), at(s.layers[k], layer, L_COLOUR)), shade))
    put_at(seen, i, EMISSION, times(at(seen, i, EMISSION), shade * (1.0 - embers) + grey(embers * crease)))
    seen[i, SMOOTHNESS], seen[i, THROUGH] = min(max(seen[i, SMOOTHNESS] - relief.z, 0.0), 1.0), figures[L_TRANSLUCENCY]
    tilt: Vec3 = (right * relief.x + up * relief.y) * (2.0 * float(figures[L_DEPTH]))
    return tilt


@kernel
def read_surface(s: Surfaces, face: int, u: float, v: float, seen: Array, i: int) -> tuple[Vec3, Vec3]:
    """Fills in the material and the masks at a hit. Returns the mesh's normal and the mapped one."""
    k, uvs, maps, texels, figures = s.materials[face], _uvs(s, face, u, v), s.maps, s.texels, s.figures
    for channel in range(4):
        seen[i, MASKS + channel] = _mixed(s, face, u, v, V_MASKS + channel)
    colour = times(at(figures, k, F_COLOUR), _linear(_texel(maps, texels, k, R_COLOUR, uvs)[0]))
    put_at(seen, i, COLOUR, times(colour, at(seen, i, MASKS)) if figures[k, F_TINTED] else colour)
    put_at(seen, i, EMISSION, times(at(figures, k, F_EMISSION), _linear(_texel(maps, texels, k, R_EMISSION, uvs)[0])))
    mask = _texel(maps, texels, k, R_ROUGHNESS, uvs)
    metal = mask if _is_same_lookup(maps, k, R_METAL, R_ROUGHNESS) else _texel(maps, texels, k, R_METAL, uvs)
    shade = mask if _is_same_lookup(maps, k, R_OCCLUSION, R_ROUGHNESS) else _texel(maps, texels, k, R_OCCLUSION, uvs)
    seen[i, METAL] = figures[k, F_METAL] * _number(maps, k, R_METAL, metal)
    seen[i, SMOOTHNESS] = 1.0 - figures[k, F_ROUGHNESS] * _number(maps, k, R_ROUGHNESS, mask)
    seen[i, OCCLUSION] = 1.0 + figures[k, F_OCCLUSION] * (_number(maps, k, R_OCCLUSION, shade) - 1.0)
    seen[i, OPACITY], seen[i, MATERIAL] = opacity_at(s, face, u, v) if figures[k, F_ALPHA] == BLEND else 1.0, k
    normal, tangent = _vector(s, face, u, v, V_NORMAL), _vector(s, face, u, v, V_TANGENT)
    grain = _add_layer(s, face, u, v, mask[0].z, seen, i) if figures[k, F_LAYERS] else grey(0.0)
    if not maps[k, R_NORMAL, M_WIDTH]:
        return unit(normal), unit(unit(normal) + grain)
    local = _texel(maps, texels, k, R_NORMAL, uvs)[0] * 2.0 - grey(1.0)
    tilt = tangent * local.x + cross(normal, tangent) * (s.vertices[s.faces[face, 0], V_SIGN] * local.y)
    return unit(normal), unit(tilt * figures[k, F_NORMAL] + normal * local.z + grain)
