"""An artist's triangles, joined, shaded and made ready to draw, with nothing about them changed."""

from dataclasses import replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, area_vectors, dot, length, unit
from hecton.assets.model import RenderMesh, Shape
from hecton.forge.finishing import whole_weights
from hecton.forge.geometry import topology
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.tangents import corner_tangents
from hecton.forge.pack.flattening import Soup
from hecton.models.images import as_bytes


def picked(soup: Soup, corners: Array) -> Soup:
    """The triangles (m, 3) that these of its corners make."""

    def of(values: Array) -> Array:
        return np.asarray(values.reshape(-1, *values.shape[2:])[corners])

    normals, tangents, colours = (
        None if one is None else of(one) for one in (soup.normals, soup.tangents, soup.colours)
    )
    return replace(
        soup,
        faces=of(soup.faces),
        materials=soup.materials[corners[:, 0] // 3],
        uvs=tuple(map(of, soup.uvs)),
        normals=normals,
        tangents=tangents,
        colours=colours,
        shapes={name: (moved, None if turned is None else of(turned)) for name, (moved, turned) in soup.shapes.items()},
    )


def subset(soup: Soup, keep: Array) -> Soup:
    return soup if keep.all() else picked(soup, np.arange(soup.faces.size).reshape(-1, 3)[keep])


def with_vertices(soup: Soup, vertices: Array, faces: Array) -> Soup:
    """With these of its vertices, which `faces` counts through."""
    joints, weights = (None if one is None else one[vertices] for one in (soup.joints, soup.weights))
    shapes = {name: (moved[vertices], turned) for name, (moved, turned) in soup.shapes.items()}
    return replace(soup, positions=soup.positions[vertices], faces=faces, joints=joints, weights=weights, shapes=shapes)


def surface_of(soup: Soup) -> Mesh:
    return Mesh(soup.positions, soup.faces).subset(np.arange(len(soup.faces)))


def joined(soup: Soup) -> Soup:
    """Faces share a vertex where they share an edge that stays shut in every pose.

    Where more than two faces meet, as when they are back to back, the file's own vertices say which belong together.
    """
    poses = [values for values in (soup.joints, soup.weights) if values is not None]
    rows = np.hstack([soup.positions, *poses, *(moved for moved, _ in soup.shapes.values())]).astype(np.float32)
    places = topology.unique_rows(rows)[1]
    soup = subset(soup, (places[soup.faces] != places[np.roll(soup.faces, 1, axis=1)]).all(axis=1))
    twins = topology.edge_twins(places[soup.faces])
    if (twins == topology.TANGLED).any():
        twins = np.where(twins == topology.TANGLED, topology.edge_twins(soup.faces), twins)
    fans = topology.corner_wedges(twins, twins >= 0)
    vertices = np.zeros(fans.max() + 1, np.int64)
    vertices[fans] = soup.faces.ravel()
    return with_vertices(soup, vertices, fans.reshape(-1, 3))


def _normals(positions: Array, faces: Array, split_deg: float) -> Array:
    if split_deg:
        return topology.corner_normals(positions, faces, split_deg)
    return np.repeat(unit(area_vectors(positions, faces))[:, None], 3, axis=1).astype(np.float32)


def shaded(soup: Soup, split_deg: float, turns_shapes: bool = True) -> Soup:
    """With normals wherever it lacks them, split at edges sharper than `split_deg`; at every edge, if that is 0.

    A morph target that has none of its own turns them as it turns the faces, if `turns_shapes`.
    """
    given = np.full((*soup.faces.shape, 3), np.nan, np.float32) if soup.normals is None else soup.normals
    lacking = ~(np.abs(length(given) - 1) < 0.1)[..., None]
    if not lacking.any() and not soup.shapes:
        return soup
    own, shapes = _normals(soup.positions, soup.faces, split_deg), dict(soup.shapes)
    for name, (moved, turned) in soup.shapes.items():
        change = _normals(soup.positions + moved, soup.faces, split_deg) - own
        kept = change * turns_shapes if turned is None else np.nan_to_num(turned)
        shapes[name] = moved, np.where(lacking, change, kept)
    return replace(soup, normals=np.where(lacking, own, given), shapes=shapes)


def box_uvs(soup: Soup) -> Array:
    """Each face seen along the axis that it faces most, in metres, so that any tiling texture lies on it evenly."""
    facing, corners = area_vectors(soup.positions, soup.faces), soup.positions[soup.faces]
    axis = np.abs(facing).argmax(axis=1)
    sign = np.sign(facing[np.arange(len(axis)), axis])[:, None]
    x, y, z, axis = *np.moveaxis(corners, -1, 0), axis[:, None]
    return np.stack([np.where(axis == 0, -z, x) * sign, np.where(axis == 1, z, -y)], axis=-1).astype(np.float32)


def with_tangents(soup: Soup, uv_sets: Array) -> Soup:
    """The file's own, squared to the normals, and MikkTSpace's where it has none. `uv_sets` is by material."""
    normals = unit(np.asarray(soup.normals, float))
    normals[length(normals) < 0.5] = (0, 1, 0)
    tangents = np.full((*soup.faces.shape, 4), np.nan) if soup.tangents is None else soup.tangents.astype(float)
    if (lacking := np.isnan(tangents).any(axis=2)).any():
        uv = np.where(uv_sets[soup.materials, None, None] == 0, soup.uvs[0], soup.uvs[-1])
        tangents[lacking] = corner_tangents(Mesh(soup.positions, soup.faces, {}, uv, normals))[lacking]
    along = unit(tangents[..., :3] - normals * dot(tangents, normals)[..., None])
    spare = unit(np.cross(normals, np.where(np.abs(normals[..., :1]) < 0.9, (1, 0, 0), (0, 1, 0))))
    is_square = (length(along) > 0.5) & (np.abs(dot(along, normals)) < 1e-4)
    tangents = np.dstack([np.where(is_square[..., None], along, spare), np.where(tangents[..., 3] < 0, -1, 1)])
    return replace(soup, normals=normals.astype(np.float32), tangents=tangents.astype(np.float32))


def without_flat_faces(soup: Soup, diagonal_m: float) -> Soup:
    """Those with no area, at rest and in every morph target."""
    shapes = [soup.positions.astype(np.float32), *(soup.positions + moved for moved, _ in soup.shapes.values())]
    areas = np.max([length(area_vectors(positions.astype(float), soup.faces)) / 2 for positions in shapes], axis=0)
    return subset(soup, areas >= 1.01 * rules.LEAST_AREA * diagonal_m**2)


def render_mesh(soup: Soup, shape_weights: dict[str, float]) -> RenderMesh:
    """Of a soup with normals, tangents and UVs. Vertices are split at seams, and in order of first use."""
    soup = picked(soup, np.arange(soup.faces.size).reshape(-1, 3)[np.argsort(soup.materials, kind="stable")])
    assert soup.normals is not None and soup.tangents is not None
    colours = np.ones((*soup.faces.shape, 4)) if soup.colours is None else np.nan_to_num(soup.colours)
    turns = {name: 0 * soup.normals if turned is None else turned for name, (_, turned) in soup.shapes.items()}
    columns = [soup.faces[..., None], soup.normals, soup.tangents, *soup.uvs, colours, *turns.values()]
    first, indices = topology.unique_rows(
        np.concatenate(columns, axis=2, dtype=np.float32).reshape(soup.faces.size, -1)
    )
    vertices = soup.faces.ravel()[first]

    def of(values: Array) -> Array:
        return np.asarray(values.reshape(soup.faces.size, -1)[first], np.float32)

    mesh = RenderMesh(
        soup.positions[vertices].astype(np.float32),
        of(soup.normals),
        of(soup.tangents),
        of(soup.uvs[0]),
        colours=as_bytes(of(colours)),
        faces=indices.reshape(-1, 3),
        materials=soup.materials,
        second_uv=of(soup.uvs[1]) if soup.uvs[1:] else None,
    )
    still = np.zeros_like(mesh.positions)
    mesh.shapes = {
        name: Shape(*(soup.shapes[name][0][vertices], of(turns[name])) if name in turns else (still, still), weight)
        for name, weight in shape_weights.items()
    }
    if soup.joints is not None and soup.weights is not None:
        mesh.joints, mesh.weights = whole_weights(soup.joints[vertices], soup.weights[vertices])
    return mesh
