"""Writes one seeded surface in each of the model formats, fast enough for 20 million triangles."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from glb import Glb
from shapes import Array, unit

BATCH = 200_000  # Rows that are formatted at once.


@dataclass
class Surface:
    positions: Array
    normals: Array
    uvs: Array
    triangles: Array
    # As in Blender's OBJ files, UVs and normals have numberings of their own, and UVs have seams.
    uv_triangles: Array


def terrain(rng: Generator, triangle_count: int) -> Surface:
    side = round((triangle_count / 2) ** 0.5)
    x, z = (a.ravel() for a in np.meshgrid(*[np.linspace(-1, 1, side + 1, dtype="f4")] * 2))
    positions = np.c_[x, rng.uniform(-1, 1, x.size).astype("f4") / side, z]
    normals = unit(rng.normal((0, 4, 0), 0.2, positions.shape)).astype("f4")
    row, column = np.divmod(np.arange(side * side), side)

    def cells(first: Array, width: int) -> Array:
        return np.asarray(first[:, None] + [0, width, 1, 1, width, width + 1]).reshape(-1, 3)

    uv_width = side + 1 + side // 50
    uvs = rng.random((uv_width * (side + 1), 2), "f4")
    uv_triangles = cells(row * uv_width + column + column // 50, uv_width)
    return Surface(positions, normals, uvs, cells(row * (side + 1) + column, side + 1), uv_triangles)


def digits(values: Array, places: int) -> Array:
    """The characters of each number, in a new last axis. A zero byte stands for no character."""
    decimal = values.dtype.kind == "f"
    whole = np.abs(np.rint(values * 1e6) if decimal else values).astype("u4")[..., None]
    powers = 10 ** np.arange(places - 1, -1, -1, dtype="u4")
    text = (whole // powers % 10 + ord("0")).astype("u1")
    if not decimal:
        return np.where((whole < powers) & (powers > 1), 0, text).astype("u1")
    sign = ((values < 0) * ord("-")).astype("u1")[..., None]
    return np.concatenate([sign, text[..., :1], np.full_like(sign, ord(".")), text[..., 1:]], -1)


def lines(template: str, rows: Array) -> Iterator[bytes]:
    """Fills each % of the template from a row, of whole numbers or of floats between -10 and 10."""
    pieces = [np.frombuffer(piece.encode(), "u1") for piece in template.split("%")]
    for start in range(0, len(rows), BATCH):
        numbers = digits(rows[start : start + BATCH], 7 if rows.dtype.kind == "f" else 9)
        columns = [np.tile(piece, (len(numbers), 1)) for piece in pieces]
        for i in reversed(range(numbers.shape[1])):
            columns.insert(i + 1, numbers[:, i])
        yield np.hstack(columns).tobytes().replace(b"\0", b"")


def plain_obj(surface: Surface) -> Iterator[bytes]:
    yield from lines("v % % %\n", surface.positions)
    yield from lines("f % % %\n", surface.triangles + 1)


def full_obj(surface: Surface) -> Iterator[bytes]:
    yield from lines("v % % %\n", surface.positions)
    yield from lines("vt % %\n", surface.uvs)
    yield from lines("vn % % %\n", surface.normals[::-1])
    corners = [surface.triangles + 1, surface.uv_triangles + 1, len(surface.normals) - surface.triangles]
    yield from lines("f %/%/% %/%/% %/%/%\n", np.stack(corners, -1).reshape(-1, 9))


def ply_header(surface: Surface, encoding: str) -> bytes:
    return (
        f"ply\nformat {encoding} 1.0\nelement vertex {len(surface.positions)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(surface.triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    ).encode()


def ascii_ply(surface: Surface) -> Iterator[bytes]:
    yield ply_header(surface, "ascii")
    yield from lines("% % %\n", surface.positions)
    yield from lines("3 % % %\n", surface.triangles)


def binary_ply(surface: Surface) -> Iterator[bytes]:
    faces = np.empty(len(surface.triangles), [("size", "u1"), ("vertices", "<i4", 3)])
    faces["size"], faces["vertices"] = 3, surface.triangles
    yield ply_header(surface, "binary_little_endian") + surface.positions.tobytes() + faces.tobytes()


def facets(surface: Surface) -> Array:
    corners = surface.positions[surface.triangles].reshape(-1, 9)
    return np.hstack([surface.normals[surface.triangles[:, 0]], corners])


def ascii_stl(surface: Surface) -> Iterator[bytes]:
    yield b"solid terrain\n"
    loop = "outer loop\n" + "vertex % % %\n" * 3 + "endloop\n"
    yield from lines(f"facet normal % % %\n{loop}endfacet\n", facets(surface))
    yield b"endsolid terrain\n"


def binary_stl(surface: Surface) -> Iterator[bytes]:
    records = np.zeros(len(surface.triangles), [("numbers", "<f4", 12), ("spare", "<u2")])
    records["numbers"] = facets(surface)
    yield bytes(80) + len(records).to_bytes(4, "little")
    yield records.tobytes()


ENCODERS: dict[str, Callable[[Surface], Iterator[bytes]]] = {
    "plain.obj": plain_obj,
    "uvs-and-normals.obj": full_obj,
    "binary.ply": binary_ply,
    "ascii.ply": ascii_ply,
    "binary.stl": binary_stl,
    "ascii.stl": ascii_stl,
}
NAMES = [*ENCODERS, "normals.glb"]


def write(surface: Surface, path: Path) -> None:
    """The file's name is one of NAMES."""
    if path.name in ENCODERS:
        with path.open("wb") as file:
            file.writelines(ENCODERS[path.name](surface))
        return
    g = Glb()
    patch = {"POSITION": surface.positions, "NORMAL": surface.normals, "index": surface.triangles.ravel()}
    g.solid([patch], g.material())
    g.save(path)
