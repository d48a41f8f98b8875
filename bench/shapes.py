"""The shapes and textures that the workloads are made of."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Vector = Sequence[float] | Array
Patch = dict[str, Array]  # glTF's vertex attributes by name, and "index".
Shape = list[Patch]

TAU = 2 * np.pi


def unit(v: ArrayLike) -> Array:
    return np.asarray(v / np.maximum(np.linalg.norm(np.asarray(v), axis=-1, keepdims=True), 1e-20))


def xyz(*components: ArrayLike) -> Array:
    return np.stack(np.broadcast_arrays(*components), -1).astype(float)


# Geometry.


def patch(f: Callable[[Array, Array], Array], nu: int, nv: int, repeat: Vector = (1, 1)) -> Patch:
    """Tessellate f(u, v) over the unit square. It faces df/du x df/dv; the order is vertex-cache friendly."""
    u, v = (a.ravel() for a in np.meshgrid(np.linspace(0, 1, nu + 1), np.linspace(0, 1, nv + 1)))
    du, dv = f(u + 1e-5, v) - f(u - 1e-5, v), f(u, v + 1e-5) - f(u, v - 1e-5)
    corner = np.arange(u.size).reshape(nv + 1, nu + 1)[:-1, :-1]
    a = np.concatenate([corner[:, i : i + 15].ravel() for i in range(0, nu, 15)])
    return {
        "POSITION": f(u, v),
        "NORMAL": unit(np.cross(du, dv)),
        "TEXCOORD_0": xyz(u * repeat[0], (1 - v) * repeat[1]),
        "TANGENT": np.c_[unit(du), np.ones(u.size)],
        "index": (a[:, None] + [0, 1, nu + 2, 0, nu + 2, nu + 1]).ravel(),
    }


def quad(origin: Vector, a: Vector, b: Vector, repeat: Vector = (1, 1)) -> Shape:
    return [patch(lambda u, v: origin + np.outer(u, a) + np.outer(v, b), 1, 1, repeat)]


def cube(warp: Callable[[Array], Array], n: int = 1, repeat: Vector = (1, 1)) -> Shape:
    """The faces +x -x +z -z +y -y of the cube [-1, 1]^3, mapped through warp."""
    x, y, z = np.eye(3)

    def face(a: Array, b: Array) -> Patch:
        return patch(
            lambda u, v: warp(np.cross(a, b) + np.outer(2 * u - 1, a) + np.outer(2 * v - 1, b)), n, n, repeat
        )

    return [face(a, b) for a, b in ((-z, y), (z, y), (x, y), (-x, y), (x, -z), (x, z))]


def block(lo: Vector, hi: Vector, n: int = 1, repeat: Vector = (1, 1)) -> Shape:
    return cube(lambda p: lo + (p + 1) / 2 * np.subtract(hi, lo), n, repeat)


def interior(lo: Vector, hi: Vector, repeat: Vector = (1, 1)) -> Shape:
    """A block seen from inside: the walls at -x +x +z -z, the ceiling and the floor."""
    return block((hi[0], lo[1], lo[2]), (lo[0], hi[1], hi[2]), repeat=repeat)


def blob(rng: Generator, n: int, bumps: float = 0.1, octaves: int = 3, radii: Vector = (1, 1, 1)) -> Shape:
    """A displaced ellipsoid of 12 n^2 triangles."""
    waves = [
        (unit(rng.normal(size=3)) * 4 * 2.1**o, rng.uniform(0, TAU), bumps / 2 / 2.1**o)
        for o in range(octaves)
        for _ in range(4)
    ]

    def warp(p: Array) -> Array:
        d = unit(np.tan(p * np.pi / 4))
        height: Array = 1 + np.sum([a * np.sin(d @ k + phase) for k, phase, a in waves], axis=0)
        return np.asarray(d * radii * height[:, None])

    return cube(warp, n)


def lathe(radius: Callable[[Array], Array], nu: int, nv: int, repeat: Vector = (1, 1)) -> Shape:
    """A surface of revolution around +Y, of height 1."""
    return [
        patch(lambda u, v: xyz(radius(v) * np.sin(TAU * u), v, radius(v) * np.cos(TAU * u)), nu, nv, repeat)
    ]


def joined(shape: Shape, attributes: Iterable[str]) -> Patch:
    starts = np.cumsum([0] + [len(p["POSITION"]) for p in shape[:-1]])
    index = np.concatenate([p["index"] + start for p, start in zip(shape, starts, strict=True)])
    return {name: np.concatenate([p[name] for p in shape]) for name in attributes} | {"index": index}


def shuffled(rng: Generator, shape: Shape) -> Shape:
    """The same vertices and triangles, with the triangles in random order."""
    whole = joined(shape, shape[0])
    return [whole | {"index": rng.permutation(whole["index"].reshape(-1, 3)).ravel()}]


# Textures: tileable RGB arrays in [0, 1].


def noise(rng: Generator, size: int, falloff: float = 1.3) -> Array:
    frequency = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size)) * size
    spectrum = (
        np.fft.rfft2(rng.normal(size=(size, size))) * (frequency > 0) / np.maximum(frequency, 4) ** falloff
    )
    field = np.fft.irfft2(spectrum)
    return np.asarray(field / field.std())


def tiles(
    rng: Generator, size: int, count: int, color: Vector, joint_color: Vector, joint: float = 0.04
) -> tuple[Array, Array]:
    """Colour and mask (1 on a tile, 0 in a joint) of a count x count pattern."""
    cell, t = np.divmod((np.arange(size) + 0.5) * count / size, 1)
    edge = ((np.minimum(t, 1 - t) - joint) * 40).clip(0, 1)
    mask = np.minimum.outer(edge, edge)[..., None]
    shade = rng.uniform(0.75, 1, (count, count))[np.ix_(cell.astype(int), cell.astype(int))][..., None]
    return (mask * shade * color + (1 - mask) * joint_color) * (1 + 0.06 * noise(rng, size)[..., None]), mask[
        ..., 0
    ]


def pastel(rng: Generator) -> Array:
    return rng.uniform(0.35, 0.9, 3)


def jitter(rng: Generator, point: Vector, amount: float) -> Array:
    return np.asarray(point + rng.uniform(-amount, amount, 3))
