"""The simplifier beside meshoptimizer, on a lumpy scan with and without normals and UVs.

make bench ONLY=simplify
"""

from ctypes import c_float, c_size_t, c_void_p

import numpy as np
from forge import timed
from meshoptimizer.simplifier import lib
from pack import scan

from hecton.forge.geometry.cores import using_cores
from hecton.forge.geometry.measure import deviation
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.simplify import simplify, thinned

TRIANGLES = 8000


def theirs(mesh, values):
    """Through its C function, since the wheel's own wrapper of that one fails. Its distances are shares of the size."""
    indices, positions = mesh.faces.astype(np.uint32).ravel(), mesh.positions.astype(np.float32)
    out, columns = np.empty_like(indices), values.shape[1]
    weights = np.full(columns, 1 / np.ptp(positions, axis=0).max(), np.float32)
    arguments = [out, indices, len(indices), positions, len(positions), 12, values, 4 * columns, weights, columns]
    typed = (c_size_t(one) if isinstance(one, int) else c_void_p(one.ctypes.data) for one in arguments)
    count = lib.meshopt_simplifyWithAttributes(*typed, None, c_size_t(3 * TRIANGLES), c_float(1), 0, None)
    return Mesh(mesh.positions, out[:count].reshape(-1, 3))


def compare(mesh, repeats):
    values = np.hstack([0.02 * mesh.vertex_normals(), mesh.positions[:, :2]]).astype(np.float32)
    corners = values[mesh.faces]

    def plain():
        return simplify(mesh, TRIANGLES)[0]

    def with_values():
        return Mesh(mesh.positions, mesh.faces.ravel()[thinned(mesh, corners, TRIANGLES)])

    print(f"{f'{len(mesh):,} triangles to {TRIANGLES:,}':44} wall ms   CPU ms   deviation mm")
    for kind, ours, given in (("positions", plain, values[:, :0]), ("normals and UVs", with_values, values)):
        ways = [("Hecton, 1 thread", 1, ours), ("Hecton, 2 threads", 2, ours)]
        for name, cores, work in [*ways, ("meshoptimizer", 1, lambda given=given: theirs(mesh, given))]:
            with using_cores(cores):
                result, wall, cpu = timed(work, repeats)
            error = deviation(result.subset(np.arange(len(result))), mesh)
            print(f"  {kind:18}{name:24}{1000 * wall:8.0f}{1000 * cpu:9.0f}{1000 * error:15.2f}")


if __name__ == "__main__":
    for triangles, repeats in ((100_000, 5), (1_000_000, 2)):
        source = scan(triangles)
        compare(Mesh(source.vertices, source.faces), repeats)
