"""How fast and how well an obstructed view-factor matrix is found, against pyviewfactor."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

from contenders import HALATION, WORK, output_of
from sections import Row, Settings, print_table

Floats = NDArray[np.float64]

# Each box's least corner, size and cells along each axis. The room's faces look inwards.
ROOM = ((0, 0, 0), (6, 4, 3), (20, 16, 11))
FURNITURE = (
    ((0.8, 0.7, 0.65), (1.8, 1.0, 0.15), (9, 5, 1)),
    ((3.3, 2.1, 0.2), (0.7, 1.3, 1.9), (4, 6, 8)),
    ((4.5, 0.6, 0.3), (0.9, 0.9, 0.9), (5, 5, 5)),
    ((1.2, 2.6, 1.2), (1.2, 0.5, 1.0), (4, 3, 5)),
)


def quads_of_box(
    corner: tuple[float, ...], size: tuple[float, ...], cells: tuple[int, ...]
) -> Iterator[Floats]:
    for axis in range(3):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        for far, i, j in np.ndindex(2, cells[u], cells[v]):
            quad = np.zeros((4, 3))
            quad[:, axis] = far
            quad[:, u] = (i + np.array([0, 1, 1, 0])) / cells[u]
            quad[:, v] = (j + np.array([0, 0, 1, 1])) / cells[v]
            yield corner + (quad if far else quad[::-1]) * size


def write_model(file: Path) -> Floats:
    """Returns the corners of its faces."""
    walls = [quad[::-1] for quad in quads_of_box(*ROOM)]
    quads = np.array(walls + [quad for box in FURNITURE for quad in quads_of_box(*box)])
    vertices = [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in quads.reshape(-1, 3)]
    faces = [f"f {i} {i + 1} {i + 2} {i + 3}" for i in range(1, len(vertices), 4)]
    file.write_text("\n".join(vertices + faces) + "\n")
    return quads


def with_halation(model: Path, tolerance: float) -> tuple[float, Floats]:
    """The whole process is timed."""
    file = WORK / "factors.npy"
    start = time.perf_counter()
    flags = ["--between", "faces", "--tolerance", str(tolerance), "--json"]
    report = json.loads(output_of([HALATION, "view-factors", model, "-o", file, *flags]))
    return time.perf_counter() - start, np.load(report["outputs"][0])[:, :-1]


def with_pyviewfactor(quads: Floats) -> tuple[float, Floats]:
    """Only the call is timed. The walls hide nothing, so it is spared them as obstacles."""
    import pyviewfactor
    import pyvista

    def mesh_of(faces: Floats) -> object:
        corners = np.arange(4 * len(faces)).reshape(-1, 4)
        return pyvista.PolyData.from_regular_faces(faces.reshape(-1, 3), corners)

    mesh, obstacles = mesh_of(quads), mesh_of(quads[len(list(quads_of_box(*ROOM))) :])
    pyviewfactor.compute_viewfactor_matrix(mesh_of(quads[::20]), obstacles=[obstacles])  # Numba compiles it.
    start = time.perf_counter()
    matrix = pyviewfactor.compute_viewfactor_matrix(mesh, obstacles=[obstacles])
    return time.perf_counter() - start, matrix.T


def result_row(program: str, seconds: float, peer_seconds: float, matrix: Floats, reference: Floats) -> Row:
    errors = np.abs(matrix - reference)
    return {
        "Program": program,
        "s": f"{seconds:.2f}",
        "Speed-up": f"{peer_seconds / seconds:.1f}x",
        "Largest error": f"{errors.max():.1e}",
        "Mean of a row's summed errors": f"{errors.sum(axis=1).mean():.1e}",
        "Largest row-sum error": f"{np.abs(matrix.sum(axis=1) - 1).max():.1e}",
    }


def view_factors(settings: Settings) -> None:
    model = WORK / "furnished-room.obj"
    quads = write_model(model)
    print("view factors: the reference, then pyviewfactor once", file=sys.stderr)
    # The room is closed, so its row sums show how near the truth the reference is.
    reference_seconds, reference = with_halation(model, 1e-4)
    peer_seconds, peer_matrix = with_pyviewfactor(quads)
    rows = [result_row("pyviewfactor", peer_seconds, peer_seconds, peer_matrix, reference)]
    for name, tolerance in {"halation": 1e-3, "halation --tolerance 0.01": 1e-2}.items():
        runs = [with_halation(model, tolerance) for _ in range(settings.rounds)]
        rows.append(result_row(name, median(run[0] for run in runs), peer_seconds, runs[0][1], reference))
    rows.append(
        result_row("Reference: --tolerance 1e-4", reference_seconds, peer_seconds, reference, reference)
    )
    print_table(
        f"View factors between the {len(quads):,} faces of a furnished room, against pyviewfactor", rows
    )
