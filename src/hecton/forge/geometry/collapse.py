"""The simplifier's kernels: pricing edge collapses, checking them and making them."""

import math
from typing import NamedTuple

from hecton.assets.arrays import Array
from hecton.forge.geometry.rows import put, row
from hecton.forge.geometry.topology import following, index, preceding
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.vector import cross, dot, length, unit

FREE, ON_SEAM, ON_BORDER, LOCKED, SHARED = range(5)
"""Only a free vertex may move to a new place; the others slide along their seam or border, or stay.

A shared one belongs to two slabs that are being simplified at once, so nothing about it may change.
"""
DEAD = 0xFFFFFFFF
_LEAST_TURN_COSINE = 0.3
_LEAST_FATNESS = 0.02
"""Twice a triangle's area over the sum of its squared sides; 0.29 is equilateral."""
_LENGTH_COST = 2e-6
"""Makes short edges go first where the surface is flat."""


class Work(NamedTuple):
    """A mesh being simplified, scaled to a unit diagonal. Its indices are unsigned, which makes lookups faster."""

    positions: Array  # (n, 3)
    quadrics: Array  # (n, 11): xx xy xz yy yz zz, x y z, constant, weight
    outward: Array  # (n, 3): the area vectors of all the faces that a vertex stands for
    attributes: Array  # (n, k), scaled so that a difference counts as a distance
    kinds: Array  # (n,)
    corners: Array  # (3m,) vertices; DEAD once a face is gone
    wedges: Array  # (3m,) equal at a vertex where no seam parts the corners
    wedge_uv: Array  # (w, 2) at the scale of the positions, or empty
    wedge_values: Array  # (w, k) what must stay smooth across faces, as distances; or empty
    value_quadrics: Array  # (w, 11 + 4k): as `quadrics`, then each value's slope and offset
    starts: Array
    fans: Array


@inline_kernel
def _add_square(quadrics: Array, vertex: int, normal: Vec3, offset: float, weight: float) -> None:
    scaled = normal * weight
    quadrics[vertex, 0] += scaled.x * normal.x
    quadrics[vertex, 1] += scaled.x * normal.y
    quadrics[vertex, 2] += scaled.x * normal.z
    quadrics[vertex, 3] += scaled.y * normal.y
    quadrics[vertex, 4] += scaled.y * normal.z
    quadrics[vertex, 5] += scaled.z * normal.z
    quadrics[vertex, 6] += scaled.x * offset
    quadrics[vertex, 7] += scaled.y * offset
    quadrics[vertex, 8] += scaled.z * offset
    quadrics[vertex, 9] += weight * offset * offset


@inline_kernel
def _add_plane(quadrics: Array, vertex: int, normal: Vec3, through: Vec3, weight: float) -> None:
    _add_square(quadrics, vertex, normal, -dot(normal, through), weight)
    quadrics[vertex, 10] += weight


@inline_kernel
def _only_slides(work: Work) -> bool:
    """Whether vertices stay where they are, since what their corners hold could not follow them elsewhere."""
    return len(work.wedge_uv) > 0 or len(work.wedge_values) > 0


@kernel
def sum_quadrics(work: Work, edge_weights: Array, tip_weight: float) -> None:
    """Each face's plane, and a plane standing on each edge that must keep its line."""
    for corner in range(len(work.corners)):
        here, there = work.corners[corner], work.corners[following(corner)]
        origin = row(work.positions, here)
        edge = row(work.positions, there) - origin
        area = cross(edge, row(work.positions, work.corners[preceding(corner)]) - origin)
        size = max(length(area), 1e-30)
        _add_plane(work.quadrics, here, area / size, origin, size)
        put(work.outward, here, row(work.outward, here) + area)
        if edge_weights[corner] > 0.0:
            for vertex in (here, there):
                fence = unit(cross(edge, area / size))
                _add_plane(work.quadrics, vertex, fence, origin, edge_weights[corner] * dot(edge, edge))
    # The planes around a spike all run along it, and would let its tip sink. A plane across the tip holds it.
    for vertex in range(len(work.positions)):
        area, outward = work.quadrics[vertex, 10], row(work.outward, vertex)
        spread = max(area - length(outward), 0.0)
        _add_plane(
            work.quadrics,
            vertex,
            outward / max(length(outward), 1e-30),
            row(work.positions, vertex),
            tip_weight * spread,
        )


@kernel
def sum_value_quadrics(work: Work) -> None:
    """How each value slopes across each face, after Hoppe, "New Quadric Metric for Simplifying Meshes" (1999)."""
    q, values = work.value_quadrics, work.wedge_values
    for face in range(len(work.corners) // 3):
        first = index(3 * face)
        origin = row(work.positions, work.corners[first])
        a, b = (
            row(work.positions, work.corners[first + 1]) - origin,
            row(work.positions, work.corners[first + 2]) - origin,
        )
        normal = cross(a, b)
        square = max(dot(normal, normal), 1e-40)
        size, along_a, along_b = math.sqrt(square), cross(b, normal) * (1.0 / square), cross(normal, a) * (1.0 / square)
        for column in range(values.shape[1]):
            start = values[work.wedges[first], column]
            slope = along_a * (values[work.wedges[first + 1], column] - start) + along_b * (
                values[work.wedges[first + 2], column] - start
            )
            offset = start - dot(slope, origin)
            for corner in range(first, first + 3):
                wedge, at = work.wedges[index(corner)], 11 + 4 * column
                _add_square(q, wedge, slope, offset, size)
                q[wedge, at] += size * slope.x
                q[wedge, at + 1] += size * slope.y
                q[wedge, at + 2] += size * slope.z
                q[wedge, at + 3] += size * offset
        for corner in range(first, first + 3):
            q[work.wedges[corner], 10] += size


@inline_kernel
def _value_error(work: Work, gone: int, kept: int, p: Vec3) -> float:
    """The mean squared difference between what one wedge's faces had at a point, and another wedge's values."""
    q, error = work.value_quadrics, 0.0
    for column in range(work.wedge_values.shape[1]):
        value, at = work.wedge_values[kept, column], 11 + 4 * column
        expected = q[gone, at] * p.x + q[gone, at + 1] * p.y + q[gone, at + 2] * p.z + q[gone, at + 3]
        error += value * (value * q[gone, 10] - 2.0 * expected)
    return float(abs(_summed_error(q, gone, p) + error) / q[gone, 10])


@inline_kernel
def _summed_error(q: Array, vertex: int, p: Vec3) -> float:
    x = q[vertex, 0] * p.x + 2.0 * (q[vertex, 1] * p.y + q[vertex, 2] * p.z + q[vertex, 6])
    y = q[vertex, 3] * p.y + 2.0 * (q[vertex, 4] * p.z + q[vertex, 7])
    z = q[vertex, 5] * p.z + 2.0 * q[vertex, 8]
    return float(x * p.x + y * p.y + z * p.z + q[vertex, 9])


@inline_kernel
def _mean_error(q: Array, vertex: int, p: Vec3) -> float:
    """The mean squared distance from a point to the planes that a vertex stands for."""
    return float(abs(_summed_error(q, vertex, p)) / q[vertex, 10])


@inline_kernel
def _priced(work: Work, gone: int, kept: int) -> tuple[float, Vec3]:
    """The squared error of a collapse, and where the kept vertex goes."""
    q, place = work.quadrics, row(work.positions, kept)
    edge = place - row(work.positions, gone)
    if len(work.wedge_values):  # nothing moves, so the kept vertex is as far off as it was
        return _mean_error(q, gone, place) + _LENGTH_COST * dot(edge, edge), place
    if work.kinds[gone] == FREE and work.kinds[kept] == FREE and not _only_slides(work):
        xx, xy, xz = q[gone, 0] + q[kept, 0], q[gone, 1] + q[kept, 1], q[gone, 2] + q[kept, 2]
        yy, yz, zz = q[gone, 3] + q[kept, 3], q[gone, 4] + q[kept, 4], q[gone, 5] + q[kept, 5]
        linear = Vec3(q[gone, 6] + q[kept, 6], q[gone, 7] + q[kept, 7], q[gone, 8] + q[kept, 8])
        # A weak spring to the edge's middle keeps the solution put where the planes leave it free.
        spring = 2e-3 * (q[gone, 10] + q[kept, 10])
        a, b, c = Vec3(xx + spring, xy, xz), Vec3(xy, yy + spring, yz), Vec3(xz, yz, zz + spring)
        pull, bc = (place - edge * 0.5) * spring - linear, cross(b, c)
        place = (bc * pull.x + cross(c, a) * pull.y + cross(a, b) * pull.z) * (1.0 / dot(a, bc))
    # The worse end counts, not the mean of both, or a wide flat neighbour would swallow a small sharp feature.
    error = max(_mean_error(q, gone, place), _mean_error(q, kept, place))
    for column in range(work.attributes.shape[1]):
        change = work.attributes[gone, column] - work.attributes[kept, column]
        error += change * change * dot(edge, edge)
    return error + _LENGTH_COST * dot(edge, edge), place


@kernel
def price_edges(work: Work, edges: Array, costs: Array) -> int:
    """Lists each candidate as the vertex to go and the vertex to keep. Returns how many there are."""
    count = 0
    for corner in range(len(work.corners)):
        gone, kept = work.corners[corner], work.corners[following(corner)]
        kind = work.kinds[gone]
        if kind >= LOCKED or kind > work.kinds[kept] or work.kinds[kept] == SHARED:
            continue
        if gone > kept and work.kinds[kept] == FREE and not _only_slides(work):
            continue  # the twin gives the same result
        edges[index(count), 0], edges[index(count), 1] = gone, kept
        cost, place = _priced(work, gone, kept)
        if len(work.wedge_values):
            cost += _value_error(work, work.wedges[corner], work.wedges[following(corner)], place)
        costs[index(count)] = cost
        count += 1
    return count


@kernel
def order_by_cost(bits: Array, counts: Array, order: Array) -> None:
    """The top 16 bits of a positive float order it closely enough, and sort in linear time."""
    for edge in range(len(bits)):
        counts[(bits[edge] >> 15 & 0xFFFF) + 1] += 1
    for key in range(1, len(counts)):
        counts[key] += counts[key - 1]
    for edge in range(len(bits)):
        key = bits[edge] >> 15 & 0xFFFF
        order[counts[key]] = edge
        counts[key] += 1


@inline_kernel
def _wedge_across(work: Work, gone: int, kept: int, wedge: int) -> int:
    """The one wedge at `kept` that continues `wedge` along the edge, or -1."""
    found = -1
    for slot in range(work.starts[gone], work.starts[gone + 1]):
        corner = work.fans[index(slot)]
        if work.corners[corner] != DEAD and work.wedges[corner] == wedge:
            for other in (following(corner), preceding(corner)):
                if work.corners[other] == kept:
                    if found >= 0 and found != work.wedges[other]:
                        return -1
                    found = work.wedges[other]
    return found


@inline_kernel
def _stays_manifold(work: Work, gone: int, kept: int, seen: Array, stamp: int) -> bool:
    """The link condition: the two ends share no neighbour but those across the edge itself."""
    on_edge = faces = 0
    for slot in range(work.starts[gone], work.starts[gone + 1]):
        corner = work.fans[index(slot)]
        if work.corners[corner] != DEAD:
            a, b = work.corners[following(corner)], work.corners[preceding(corner)]
            seen[a] = seen[b] = stamp
            on_edge += (a == kept) | (b == kept)
            faces += 1
    shared = 0
    for slot in range(work.starts[kept], work.starts[kept + 1]):
        corner = work.fans[index(slot)]
        if work.corners[corner] != DEAD:
            a, b = work.corners[following(corner)], work.corners[preceding(corner)]
            shared += (seen[a] == stamp) + (seen[b] == stamp)
            seen[a] = seen[b] = 0
            faces += 1
    if work.kinds[gone] == ON_BORDER:
        return on_edge == 1 and shared == 1 and faces > 2
    return on_edge == 2 and shared == 2 and faces > 6  # six corners would be a tetrahedron


@kernel
def stretch_of(a: Vec3, b: Vec3, au: float, av: float, bu: float, bv: float) -> float:
    """The worst-axis scale error of mapping the sides `a` and `b` to two UV sides; infinite if mirrored."""
    base = length(a)
    along, height = dot(a, b) / base, length(cross(a, b)) / base
    ux, vx = au / base, av / base
    uy, vy = (bu - ux * along) / height, (bv - vx * along) / height
    turning = math.sqrt((ux + vy) * (ux + vy) + (vx - uy) * (vx - uy)) / 2
    shearing = math.sqrt((ux - vy) * (ux - vy) + (vx + uy) * (vx + uy)) / 2
    return max(turning + shearing - 1.0, 1.0 - turning + shearing) if turning > shearing else math.inf


@inline_kernel
def _corner_stretch(work: Work, corner: int, wedge: int, a: Vec3, b: Vec3) -> float:
    uv, first, second = work.wedge_uv, work.wedges[following(corner)], work.wedges[preceding(corner)]
    u, v = uv[wedge, 0], uv[wedge, 1]
    return stretch_of(a, b, uv[first, 0] - u, uv[first, 1] - v, uv[second, 0] - u, uv[second, 1] - v)


@inline_kernel
def _fan_survives(work: Work, vertex: int, other: int, place: Vec3, slides: bool, stretch_limit: float) -> bool:
    """Whether moving `vertex` to `place` flips, flattens, tears or stretches none of its faces."""
    origin, known, wedge = row(work.positions, vertex), -1, -1
    for slot in range(work.starts[vertex], work.starts[vertex + 1]):
        corner = work.fans[index(slot)]
        first, second = work.corners[following(corner)], work.corners[preceding(corner)]
        if (first == DEAD) | (first == other) | (second == other):
            continue
        p, q = row(work.positions, first), row(work.positions, second)
        a, b, old_a, old_b = p - place, q - place, p - origin, q - origin
        old, new = cross(old_a, old_b), cross(a, b)
        old_square, new_square, far = dot(old, old), dot(new, new), dot(p - q, p - q)
        new_sides, along = dot(a, a) + dot(b, b) + far, dot(old, new)
        # Nearly every face is plainly fat and hardly turned, and needs no square root.
        if (along * abs(along) < 0.25 * old_square * new_square) | (new_square < 1e-3 * new_sides * new_sides):
            old_size, new_size = math.sqrt(old_square), math.sqrt(new_square)
            old_sides = dot(old_a, old_a) + dot(old_b, old_b) + far
            if old_size > 1e-7 * old_sides and along <= _LEAST_TURN_COSINE * old_size * new_size:
                return False
            if new_size < _LEAST_FATNESS * new_sides and new_size * old_sides < 0.7 * old_size * new_sides:
                return False
        outward = row(work.outward, vertex) + row(work.outward, first) + row(work.outward, second)
        if dot(new, outward) < 0.0 <= dot(old, outward):
            return False
        if slides:
            if work.wedges[corner] != known:
                known = work.wedges[corner]
                wedge = _wedge_across(work, vertex, other, known)
            if wedge < 0:
                return False
            if len(work.wedge_uv):
                before = _corner_stretch(work, corner, work.wedges[corner], old_a, old_b)
                if not _corner_stretch(work, corner, wedge, a, b) <= max(stretch_limit, min(before, 0.9)):
                    return False
    return True


@inline_kernel
def _join_wedges(work: Work, gone: int, kept: int) -> None:
    """Each face that outlives the edge takes the wedge at `kept` that continues its own. So do the values' errors."""
    merged = known = across = -1
    for slot in range(work.starts[gone], work.starts[gone + 1]):
        corner = work.fans[index(slot)]
        first, second, wedge = work.corners[following(corner)], work.corners[preceding(corner)], work.wedges[corner]
        if (first == kept) | (second == kept):
            if len(work.wedge_values) and wedge != merged:
                merged, other = wedge, work.wedges[following(corner) if first == kept else preceding(corner)]
                for column in range(work.value_quadrics.shape[1]):
                    work.value_quadrics[other, column] += work.value_quadrics[wedge, column]
        elif first != DEAD:
            if wedge != known:
                known, across = wedge, _wedge_across(work, gone, kept, wedge)
            work.wedges[corner] = across


@inline_kernel
def _collapse(work: Work, gone: int, kept: int, place: Vec3) -> int:
    start = row(work.positions, kept)
    edge = row(work.positions, gone) - start
    share = min(max(dot(place - start, edge) / max(dot(edge, edge), 1e-30), 0.0), 1.0)
    for column in range(work.attributes.shape[1]):
        work.attributes[kept, column] += share * (work.attributes[gone, column] - work.attributes[kept, column])
    for column in range(11):
        work.quadrics[kept, column] += work.quadrics[gone, column]
    put(work.positions, kept, place)
    put(work.outward, kept, row(work.outward, kept) + row(work.outward, gone))
    _join_wedges(work, gone, kept)
    removed = 0
    for slot in range(work.starts[gone], work.starts[gone + 1]):
        corner = work.fans[index(slot)]
        if work.corners[following(corner)] == kept or work.corners[preceding(corner)] == kept:
            work.corners[corner] = work.corners[following(corner)] = work.corners[preceding(corner)] = DEAD
            removed += 1
        elif work.corners[corner] != DEAD:
            work.corners[corner] = kept
    return removed


@kernel
def collapse_edges(
    work: Work, edges: Array, order: Array, surplus: int, stretch_limit: float, touched: Array, seen: Array
) -> tuple[int, float]:
    """Makes the cheapest collapses that share no vertex. Returns the faces removed and the largest squared error."""
    removed, worst = 0, 0.0
    # An edge put off because its neighbour went first may be cheaper next pass than what lies further down the list.
    patience = min(surplus, len(order) // 4) + 1
    for rank in range(len(order)):
        gone, kept = edges[index(order[rank]), 0], edges[index(order[rank]), 1]
        if removed >= surplus or patience <= 0:
            break
        if touched[gone] or touched[kept]:
            patience -= 1
            continue
        error, place = _priced(work, gone, kept)
        slides = work.kinds[kept] != FREE or _only_slides(work)
        if (
            _stays_manifold(work, gone, kept, seen, rank + 1)
            and _fan_survives(work, gone, kept, place, slides, stretch_limit)
            and (slides or _fan_survives(work, kept, gone, place, slides, stretch_limit))
        ):
            removed += _collapse(work, gone, kept, place)
            touched[gone] = touched[kept] = True
            worst = max(worst, error)
            patience -= 1
    return removed, worst


@kernel
def drop_dead(corners: Array, wedges: Array, origins: Array) -> None:
    """Moves the living faces to the front."""
    kept = 0
    for face in range(len(origins)):
        if corners[3 * face] != DEAD:
            for k in range(3):
                corners[3 * kept + k], wedges[3 * kept + k] = corners[3 * face + k], wedges[3 * face + k]
            origins[kept] = origins[face]
            kept += 1
