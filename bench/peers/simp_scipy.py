"""Topology optimisation in NumPy and SciPy, with the sensitivity filter, in two dimensions or three.

The method is that of Andreassen et al. 2011, "Efficient topology optimization in MATLAB using 88 lines of
code". It takes bench_topology's arguments and then a solver, superlu or banded, and prints as that does.
"""

import sys
from itertools import product
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, ndimage, sparse
from scipy.sparse.linalg import splu

Array = NDArray[np.float64]
POISSON, PENALTY, VOID, MOVE, TOLERANCE = 0.3, 3, 1e-9, 0.2, 0.01


def element_stiffness(corners: NDArray[np.int64]) -> Array:
    """Of a unit square in plane stress, or of a unit cube, by Gauss's rule."""
    axes = corners.shape[1]
    shear, lame = 0.5 / (1 + POISSON), POISSON / (1 + POISSON) / (1 - (axes - 1) * POISSON)
    pairs = np.zeros((len(corners), axes) * 2)
    for point in 0.5 + (corners - 0.5) / np.sqrt(3):
        weights = np.where(corners, point, 1 - point)
        slopes = weights.prod(axis=1, keepdims=True) / weights * (2 * corners - 1)
        pairs += np.multiply.outer(slopes, slopes) / len(corners)
    spread = np.einsum("akbk,ij->aibj", pairs, np.eye(axes))
    return np.reshape(lame * pairs + shear * (pairs.swapaxes(1, 3) + spread), (corners.size, -1))


def forces_and_freedom(nodes: list[int]) -> tuple[Array, NDArray[np.bool_]]:
    forces, free = np.zeros((*nodes, len(nodes))), np.ones((*nodes, len(nodes)), bool)
    if len(nodes) == 2:
        forces[0, -1, 1], free[0, :, 0], free[-1, 0, 1] = -1, False, False
    else:
        forces[-1, 0, :, 1], free[0] = -1 / (nodes[2] - 1), False
        forces[-1, 0, [0, -1], 1] /= 2
    return forces.ravel(), free.ravel()


def updated(densities: Array, gains: Array, volume: float) -> Array:
    wishes, low, high = densities * np.sqrt(gains), 0.0, 1e9
    least, most = np.maximum(densities - MOVE, 0), np.minimum(densities + MOVE, 1)
    while high - low > 1e-3 * (high + low):
        price = (low + high) / 2
        tried: Array = np.clip(wishes / np.sqrt(price), least, most)
        low, high = (price, high) if tried.mean() > volume else (low, price)
    return tried


def optimize(cells: list[int], radius: float, iterations: int, solver: str) -> tuple[int, float]:
    axes, nodes, volume = len(cells), [n + 1 for n in cells], 0.5 if len(cells) == 2 else 0.3
    corners = np.array(list(product((0, 1), repeat=axes)))
    stiffness, (forces, free) = element_stiffness(corners), forces_and_freedom(nodes)
    places = np.indices(cells).reshape(axes, -1, 1) + corners.T[:, None]
    unknowns = axes * np.ravel_multi_index(tuple(places), nodes)[..., None] + np.arange(axes)
    unknowns = unknowns.reshape(-1, corners.size)

    # Which entries of the elements count, and where they go, is worked out once.
    numbers, count = np.where(free, free.cumsum() - 1, -1)[unknowns], int(free.sum())
    rows, columns = np.broadcast_arrays(numbers[:, :, None], numbers[:, None, :])
    kept = (columns >= 0) & (rows >= (columns if solver == "banded" else 0))
    rows, columns = rows[kept], columns[kept]
    width = int((rows - columns).max()) + 1
    in_band = columns * width + rows - columns

    def solve(entries: Array) -> Array:
        moves = np.zeros(len(free))
        if solver == "banded":
            band = np.bincount(in_band, entries, count * width).reshape(count, width).T
            moves[free] = linalg.solveh_banded(band, forces[free], True, lower=True, check_finite=False)
        else:
            matrix = sparse.csc_array((entries, (rows, columns)))
            factors = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
            moves[free] = factors.solve(forces[free])
        return moves

    offsets = np.indices([2 * int(radius) + 1] * axes) - int(radius)
    cone = np.maximum(radius - np.linalg.norm(offsets, axis=0), 0)
    totals = ndimage.convolve(np.ones(cells), cone, mode="constant")
    densities, done, change = np.full(cells, volume), 0, 1.0
    while done < iterations and change > TOLERANCE:
        moduli = VOID + (1 - VOID) * densities**PENALTY
        moves = solve((moduli.reshape(-1, 1, 1) * stiffness)[kept])[unknowns]
        energies = np.maximum((moves @ stiffness * moves).sum(axis=1), 0).reshape(cells)
        gains = ndimage.convolve(PENALTY * (moduli - VOID) * energies, cone, mode="constant") / totals
        before, densities = densities, updated(densities, gains / np.maximum(densities, 1e-3), volume)
        done, change = done + 1, np.abs(densities - before).max()
    return done, float((moduli * energies).sum())


if __name__ == "__main__":
    *sides, filter_radius, most_iterations, solver_name = sys.argv[1:]
    start = perf_counter()
    result = optimize(
        [int(n) for n in sides if int(n)], float(filter_radius), int(most_iterations), solver_name
    )
    print(perf_counter() - start, *result)
