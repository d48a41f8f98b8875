"""Write the benchmark workloads as self-contained .glb files, each with its camera and lights.

Raster: dense, dense-shuffled, city, fill, small (punctual lights, exposure 1, no tone mapping).
Path tracing: box, room, lamps (two-sided emissive triangles, black background), and a copy of each with only
Lambert surfaces: box-matte, room-matte, lamps-matte.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import Generator

from glb import Glb
from shapes import (
    TAU,
    blob,
    block,
    cube,
    interior,
    jitter,
    lathe,
    noise,
    pastel,
    patch,
    quad,
    shuffled,
    tiles,
    unit,
    xyz,
)

# Raster workloads.


def sun_and_fill(g: Glb) -> None:
    g.light("directional", (3, 4, 4), (1, 0.95, 0.85), 3.0)
    g.light("directional", (-4, 0.5, 2), (0.5, 0.65, 1), 1.2)


def dense(g: Glb, rng: Generator, shuffle: bool = False) -> None:
    """One mesh of two million triangles."""
    shape = blob(rng, 408, 0.05, 6, (1.9, 1.1, 1))
    eye = jitter(rng, (0, 0, 3.2), 0.1)
    g.solid(shuffled(rng, shape) if shuffle else shape, g.material((0.75, 0.5, 0.3), rough=0.4))
    g.camera(eye, (0, 0, 0), 0.68)
    sun_and_fill(g)


def city(g: Glb, rng: Generator) -> None:
    """5,041 instanced, textured buildings, most of them hidden."""
    shapes = [
        block((-1, 0, -1), (1, 1, 1), n=4, repeat=(1, 3)),
        block((-1, 0, -1), (1, 0.6, 1), n=3, repeat=(1, 2)) + block((-0.7, 0.6, -0.7), (0.7, 1, 0.7), n=3),
        cube(
            lambda p: xyz(p[:, 0] * (0.8 - p[:, 1] / 5), (p[:, 1] + 1) / 2, p[:, 2] * (0.8 - p[:, 1] / 5)),
            4,
            (1, 3),
        ),
        lathe(lambda v: 1.001 - v**10, 12, 8, (3, 3)),
    ]
    facades = [tiles(rng, 512, 4, (0.2, 0.3, 0.42), pastel(rng), 0.2)[0] for _ in shapes]
    meshes = [
        g.mesh(shape, g.material(rough=0.55, base=facade))
        for shape, facade in zip(shapes, facades, strict=True)
    ]
    for cell in rng.permutation(71 * 71):
        row, column = divmod(cell, 71)
        g.place(
            meshes[rng.integers(4)],
            ((column - 35) * 3, 0, row * -3),
            (rng.uniform(0.9, 1.25), 3 + 9 * rng.random() ** 2, rng.uniform(0.9, 1.25)),
            rng.integers(4) * TAU / 4,
        )
    street = tiles(rng, 512, 1, (0.6, 0.6, 0.55), (0.3, 0.3, 0.3), 0.1)[0]
    g.solid(quad((-136.5, 0, 31.5), (273, 0, 0), (0, 0, -273), (91, 91)), g.material(base=street))
    g.camera(jitter(rng, (10, 15, 12), 1), (0, -6, -60), 0.75, 0.5, 400)
    sun_and_fill(g)


def fill(g: Glb, rng: Generator) -> None:
    """Few triangles, with three large maps and four point lights on every pixel."""
    materials = []
    for count in (8, 12):
        base, mask = tiles(rng, 2048, count, pastel(rng), (0.35, 0.33, 0.3))
        grain = noise(rng, 2048, 1.6)
        dy, dx = np.gradient(3 * mask + 1.5 * grain)
        materials.append(
            g.material(
                metal=1.0,
                base=base,
                normal=unit(xyz(-dx, dy, 1)) / 2 + 0.5,
                metal_rough=xyz(1, 0.8 - 0.4 * mask + 0.06 * grain, mask * (grain > 0.8)),
            )
        )
    g.solid(interior((-4, -2, -5), (4, 2, 5), (2, 1)), materials[0])
    panel = g.mesh(block((-0.9, -1.3, -0.05), (0.9, 1.3, 0.05)), materials[1])
    for i in rng.permutation(8):
        g.place(
            panel,
            jitter(rng, ((-1) ** i * (1.9 - i / 5), -0.4, 1.5 - i * 0.7), 0.2),
            yaw=rng.uniform(-0.5, 0.5),
        )
    g.camera(jitter(rng, (0, 0.2, 4.5), 0.1), (0, 0, 0), 0.9)
    for at in ((-2, 0.5, 3.8), (2, 0.5, 3.8), (0, 0.8, 1), (0, 1, -2)):
        g.light("point", at, 0.5 + pastel(rng) / 2, 9.0)


def small(g: Glb, rng: Generator) -> None:
    """5,000 plain triangles, where a frame's fixed costs show."""
    for x, metal in ((-1.6, 0.0), (0, 0.0), (1.6, 1.0)):
        g.solid(
            blob(rng, 12, 0.14, 1, (0.7, 0.7, 0.7)),
            g.material(pastel(rng), 0.45, metal),
            at=(x, 0.8, -abs(x) / 2),
        )
    g.solid(quad((-3, 0, 1.2), (6, 0, 0), (0, 0, -3.5)), g.material((0.4, 0.4, 0.4)))
    g.camera(jitter(rng, (0, 2, 4.5), 0.2), (0, 0.6, 0), 0.7)
    sun_and_fill(g)


# Path-tracing workloads.


def box(g: Glb, rng: Generator) -> None:
    """A box with one area light, a block and two glossy objects."""
    left, right, _, *others = interior((-1, 0, -1), (1, 2, 1))
    white = g.material((0.73, 0.73, 0.73))
    g.solid([left], g.material((0.63, 0.065, 0.05)))
    g.solid([right], g.material((0.14, 0.45, 0.09)))
    g.solid(others, white)
    g.solid(
        block((-0.3, 0.001, -0.3), (0.3, 1.2, 0.3)), white, at=(-0.35, 0, -0.35), yaw=rng.uniform(0.2, 0.5)
    )
    g.solid(
        blob(rng, 16, 0, 1, (0.35,) * 3),
        g.material((0.95, 0.8, 0.5), 0.2, 1.0),
        at=(0.5, 0.351, rng.uniform(-0.2, 0.1)),
    )
    g.solid(blob(rng, 16, 0.1, 1, (0.25,) * 3), g.material((0.1, 0.2, 0.65), 0.35), at=(-0.25, 0.28, 0.5))
    g.solid(quad((-0.25, 1.998, -0.25), (0.5, 0, 0), (0, 0, 0.5)), g.emitter((1, 0.85, 0.65), 18))
    g.camera(jitter(rng, (0, 1, 3.6), 0.04), (0, 1, 0), 0.7)


def room(g: Glb, rng: Generator) -> None:
    """Lit by two uplighters, so that only the top of the room gets direct light."""
    *walls, ceiling, floor = interior((-3, 0, -3), (3, 3, 3), (2, 2))
    wood = g.material(rough=0.45, base=xyz(0.6, 0.42, 0.27) * (1 + 0.12 * noise(rng, 1024)[..., None]))
    g.solid(
        walls, g.material(rough=0.9, base=tiles(rng, 1024, 6, (0.95, 0.92, 0.86), (0.75, 0.72, 0.7), 0.01)[0])
    )
    g.solid(
        [floor], g.material(rough=0.3, base=tiles(rng, 1024, 5, (0.8, 0.68, 0.55), (0.35, 0.3, 0.3), 0.01)[0])
    )
    g.solid([ceiling], g.material((0.8, 0.8, 0.8)))
    furniture = block((-1, 0.72, -1), (1, 0.8, 0.2))
    for x in (-0.92, 0.84):
        for z in (-0.92, 0.04):
            furniture += block((x, 0, z), (x + 0.08, 0.72, z + 0.08))
    glazes = [
        g.material(rough=r, base=tiles(rng, 512, 4, pastel(rng), pastel(rng), 0.1)[0])
        for r in (0.25, 0.5, 0.8)
    ]
    glazes.append(g.material((0.9, 0.75, 0.5), 0.3, 1.0))
    for y in (0.4, 1.0, 1.6):
        furniture += block((-2.6, y - 0.05, -2.99), (1, y, -2.5))
        for x in np.linspace(-2.35, 0.75, 8):
            g.solid(blob(rng, 28, radii=(0.16, 0.2, 0.16)), glazes[rng.integers(4)], at=(x, y + 0.2, -2.74))
    g.solid(furniture, wood)
    for x, glaze in zip((-0.6, 0, 0.6), glazes[1:], strict=True):
        g.solid(blob(rng, 72, 0.13, 4, (0.22, 0.28, 0.22)), glaze, at=(x, 1.07, rng.uniform(-0.6, -0.2)))
    curtain = patch(
        lambda u, v: xyz(
            -2.8 + (0.12 - 0.06 * v) * np.sin(u * 75 + 2 * np.sin(5 * v + 9 * u)),
            0.05 + 2.7 * v,
            1.5 - 3.6 * u,
        ),
        440,
        100,
        (3, 2),
    )
    cloth = g.material(base=tiles(rng, 512, 8, (0.75, 0.3, 0.25), (0.85, 0.75, 0.6))[0])
    g.doc["materials"][cloth]["doubleSided"] = True
    g.solid([curtain], cloth)
    stand = g.mesh(
        block((-0.3, 1.9, -0.3), (0.3, 2, 0.3)) + block((-0.03, 0, -0.03), (0.03, 1.9, 0.03)), wood
    )
    lamp = g.mesh(quad((-0.25, 2.002, 0.25), (0.5, 0, 0), (0, 0, -0.5)), g.emitter((1, 0.93, 0.82), 55))
    for at in ((1.7, 0, -1.8), (-1.5, 0, 1.8)):
        g.place(stand, at)
        g.place(lamp, at)
    g.camera(jitter(rng, (1.5, 1.5, 2.6), 0.1), (-0.5, 1.1, -1.5), 1.0)


def lamps(g: Glb, rng: Generator) -> None:
    """A pillared hall with 1,000 tetrahedral emitters, in 40 clusters of eight colours and strengths."""
    *shell, floor = interior((-8, 0, -8), (8, 4, 8))
    stone = g.material((0.35, 0.35, 0.35))
    g.solid(shell, stone)
    g.solid([floor], g.material((0.25, 0.25, 0.25), 0.35))
    pillar = g.mesh(lathe(lambda v: 0.25 + 0.6 * (v - 0.5) ** 2, 32, 16), stone)
    ball = blob(rng, 16, 0.08, 2, (0.5,) * 3)
    balls = [g.mesh(ball, g.material(pastel(rng), 0.35, metal)) for metal in (0.0, 0.0, 1.0)]
    for x in (-6, -2, 2, 6):
        for z in (-6, -2, 2):
            g.place(pillar, (x, 0, z), (1, 4, 1))
            g.place(
                balls[rng.integers(3)],
                (x * 0.6 + rng.uniform(-0.3, 0.3), 0.5, z + 1.5),
                yaw=rng.uniform(0, TAU),
            )
    corners = 0.02 * xyz((1, 1, -1, -1), (1, -1, 1, -1), (1, -1, -1, 1))[[0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2]]
    normals = np.repeat(unit(corners.reshape(4, 3, 3).sum(1)), 3, 0)
    for i in range(8):
        clusters = rng.uniform((-7.3, 0.4, -7.3), (7.3, 3.6, 4.5), (5, 3))
        centres = clusters.repeat(25, 0) + rng.uniform(-1, 1, (125, 3)) * (0.6, 0.25, 0.6)
        g.solid(
            [{"POSITION": c + corners, "NORMAL": normals, "index": np.arange(12)} for c in centres],
            g.emitter((0.55 + 0.45 * np.cos(TAU * (i / 8 + np.arange(3) / 3))).tolist(), 16 * 1.25**i),
        )
    g.camera(jitter(rng, (0.6, 1.5, 7.4), 0.2), (0, 1.0, 0), 0.9)


def matte(build: Callable[[Glb, Generator], None], g: Glb, rng: Generator) -> None:
    build(g, rng)
    g.make_matte()


# Each has the number of its random stream, which its variants share.
WORKLOADS: dict[str, tuple[int, Callable[[Glb, Generator], None]]] = {
    "dense": (0, dense),
    "dense-shuffled": (0, partial(dense, shuffle=True)),
    "city": (1, city),
    "fill": (2, fill),
    "small": (3, small),
    "box": (4, box),
    "box-matte": (4, partial(matte, box)),
    "room": (5, room),
    "room-matte": (5, partial(matte, room)),
    "lamps": (6, lamps),
    "lamps-matte": (6, partial(matte, lamps)),
}


def write_workload(name: str, seed: int, folder: Path) -> Path:
    stream, build = WORKLOADS[name]
    g = Glb()
    build(g, np.random.default_rng([seed, stream]))
    folder.mkdir(parents=True, exist_ok=True)
    g.save(folder / f"{name}.glb")
    return folder / f"{name}.glb"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for name in WORKLOADS:
        print(write_workload(name, args.seed, args.folder))


if __name__ == "__main__":
    main()
