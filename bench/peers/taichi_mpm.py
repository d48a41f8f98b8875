"""taichi_mpm.py TASK.json: throws a cube of jelly or sand at a smooth floor, by MLS-MPM on all cores.

Its last line is JSON: the seconds that the steps took, and where the particles are at the end.
With "atomic", particles add to the grid as in Taichi's own examples. Without, they are sorted into blocks,
and blocks that cannot touch take turns, which needs no atomic additions.
"""

# mypy: ignore-errors
# Taichi reads its kernels' annotations as its own types.

import json
import math
import sys
import time
from pathlib import Path

import numpy as np
import taichi as ti

task = json.loads(Path(sys.argv[-1]).read_text())
# Taichi's default way to share out a loop would give all the blocks to one thread.
ti.init(arch=ti.cpu, default_fp=ti.f32, offline_cache=False, make_cpu_multithreading_loop=False)

# Lengths are in cells, and a particle's mass is 1.
CELL, SIDE, DT = task["cell"], task["cells"], 1 / (120 * task["substeps"])
MU = task["young"] / (2 + 2 * task["poisson"]) / task["density"] / CELL**2
LAMBDA = 2 * MU * task["poisson"] / (1 - 2 * task["poisson"])
CONE = math.sqrt(2) * math.tan(math.radians(task["friction_angle"])) * (LAMBDA + 2 * MU / 3) / (2 * MU)
GRAVITY, FLOOR, BLOCK = 9.81 / CELL, 2, 8
# The grid is only as large as this run needs.
BLOCKS = (math.ceil(1.4 * SIDE / BLOCK) + 1, math.ceil((SIDE + 6) / BLOCK), math.ceil(1.4 * SIDE / BLOCK) + 1)
ORIGIN = np.array([BLOCKS[0] * BLOCK // 2, FLOOR, BLOCKS[2] * BLOCK // 2])
COUNT = 8 * SIDE**3

vec3, vec4, mat3 = ti.math.vec3, ti.math.vec4, ti.math.mat3
particles = ti.Struct.field({"x": vec3, "v": vec3, "C": mat3, "F": mat3, "loose": float}, shape=COUNT)
grid = vec4.field(shape=[BLOCK * count for count in BLOCKS])  # Momentum and mass.
first, last, order = ti.field(int, BLOCKS), ti.field(int, BLOCKS), ti.field(int, COUNT)


@ti.func
def jelly_stress(p, f):
    particles[p].F = f
    return MU * f @ f.transpose() + (LAMBDA * ti.log(f.determinant()) - MU) * ti.Matrix.identity(float, 3)


@ti.func
def diagonal(values):
    return mat3(values.x, 0, 0, 0, values.y, 0, 0, 0, values.z)


@ti.func
def sand_stress(p, f):
    """Drucker and Prager's cone on Hencky's strain. Loose sand bears nothing until it has closed up."""
    u, sigma, v = ti.svd(f)
    trial = ti.log(ti.max(vec3(sigma[0, 0], sigma[1, 1], sigma[2, 2]), 0.3))
    shear, swelling = trial - trial.sum() / 3, trial.sum() + particles[p].loose
    squeeze = ti.max(-swelling, 0)
    strain = shear * ti.min(CONE * squeeze * shear.norm_inv(1e-30), 1) - squeeze / 3
    particles[p].loose = ti.max(swelling, 0)
    particles[p].F = u @ diagonal(ti.exp(strain)) @ v.transpose()
    return u @ diagonal(2 * MU * strain - LAMBDA * squeeze) @ u.transpose()


stress_of = {"jelly": jelly_stress, "sand": sand_stress}[task["kind"]]


@ti.func
def stencil(x):
    base = int(x - 0.5)
    fx = x - base
    weights = ti.Matrix.rows([0.5 * (1.5 - fx) ** 2, 0.75 - (fx - 1) ** 2, 0.5 * (fx - 0.5) ** 2])
    return base, fx, weights


@ti.func
def scatter(p):
    one = particles[p]
    base, fx, w = stencil(one.x)
    affine = one.C - 4 * DT * stress_of(p, one.F + DT * one.C @ one.F)
    corner = vec4(one.v - affine @ fx, 1)
    for i, j, k in ti.static(ti.ndrange(3, 3, 3)):
        value = corner + i * vec4(affine[:, 0], 0) + j * vec4(affine[:, 1], 0) + k * vec4(affine[:, 2], 0)
        node, weight = base + ti.Vector([i, j, k]), w[i, 0] * w[j, 1] * w[k, 2]
        if ti.static(task["atomic"]):
            grid[node] += weight * value
        else:
            grid[node] = grid[node] + weight * value


@ti.kernel
def scatter_all():
    for p in particles:
        scatter(p)


@ti.kernel
def scatter_blocks(x: int, y: int, z: int):
    ti.loop_config(block_dim=1)
    for i, j, k in ti.ndrange((BLOCKS[0] + 1 - x) // 2, (BLOCKS[1] + 1 - y) // 2, (BLOCKS[2] + 1 - z) // 2):
        block = ti.Vector([2 * i + x, 2 * j + y, 2 * k + z])
        for rank in range(first[block], last[block]):
            scatter(order[rank])


@ti.kernel
def sort_into_blocks():
    """Once a tick is enough, while no particle goes three cells in one."""
    last.fill(0)
    ti.loop_config(serialize=True)
    for p in range(COUNT):
        block = int(particles[p].x) // BLOCK
        last[block] = last[block] + 1
    total = 0
    ti.loop_config(serialize=True)
    for block in ti.grouped(ti.ndrange(*BLOCKS)):
        first[block] = total
        total = total + last[block]
        last[block] = first[block]
    ti.loop_config(serialize=True)
    for p in range(COUNT):
        block = int(particles[p].x) // BLOCK
        order[last[block]] = p
        last[block] = last[block] + 1


@ti.kernel
def gather():
    for node in ti.grouped(grid):
        if grid[node].w > 0:
            v = grid[node].xyz / grid[node].w - vec3(0, GRAVITY * DT, 0)
            if node.y <= FLOOR:
                v.y = ti.max(v.y, 0)
            grid[node] = vec4(v, 0)
    for p in particles:
        base, fx, w = stencil(particles[p].x)
        v, along_x, along_y, along_z = vec3(0), vec3(0), vec3(0), vec3(0)
        for i, j, k in ti.static(ti.ndrange(3, 3, 3)):
            share = w[i, 0] * w[j, 1] * w[k, 2] * grid[base + ti.Vector([i, j, k])].xyz
            v, along_x, along_y, along_z = (
                v + share,
                along_x + i * share,
                along_y + j * share,
                along_z + k * share,
            )
        particles[p].x, particles[p].v = particles[p].x + DT * v, v
        particles[p].C = 4 * (ti.Matrix.cols([along_x, along_y, along_z]) - v.outer_product(fx))
    grid.fill(0)


def tick(substeps):
    if not task["atomic"]:
        sort_into_blocks()
    for _ in range(substeps):
        if task["atomic"]:
            scatter_all()
        else:
            for color in np.ndindex(2, 2, 2):
                scatter_blocks(*color)
        gather()


def seed():
    """In the order of their blocks, so that neighbours in space are neighbours in memory."""
    points = np.indices([2 * SIDE] * 3).reshape(3, -1).T / 2 + 0.25 + ORIGIN - [SIDE / 2, 0, SIDE / 2]
    if task["kind"] == "sand":  # As in halation, a grain lies anywhere in a ball around its place.
        chance = np.random.default_rng(0).normal(size=(COUNT, 5))
        points += 0.24 * chance[:, :3] / np.linalg.norm(chance, axis=1, keepdims=True)
    particles.x.from_numpy(points[np.lexsort((points // BLOCK).T[::-1])].astype(np.float32))
    particles.v.fill([0, -task["speed"] / CELL, 0])
    particles.F.fill(np.eye(3).tolist())
    particles.C.fill(0)
    particles.loose.fill(0)


seed()
tick(1)  # Compiles the kernels.
seed()
ti.sync()
start = time.perf_counter()
for _ in range(task["ticks"]):
    tick(task["substeps"])
ti.sync()
seconds = time.perf_counter() - start
points = (particles.x.to_numpy() - ORIGIN) * CELL
ends = {
    "velocity": particles.v.to_numpy().mean(0, float) * CELL,
    "high": points.max(0),
}
print(json.dumps({"seconds": seconds, "amount": COUNT} | {name: end.tolist() for name, end in ends.items()}))
