"""The library section's scenes: objects that move in every frame, before a fixed camera and two suns."""

from pathlib import Path

import numpy as np
from numpy.random import Generator

from glb import Glb
from shapes import TAU, Array, blob, joined, pastel, unit

NAMES = ("pose", "vertices", "20 objects")
FRAMES = 60
DISTANCE, FOV = 5.0, 30.0  # The camera is on +Z. bench/moving_frames.cpp has the same.
SUNS = [((3.0, 4.0, 5.0), 2.0), ((-4.0, 1.0, 2.0), 0.8)]  # Where from, and lux.
ROUGHNESS = 0.5


def tumbling(rng: Generator, centre: Array, scale: float) -> Array:
    """A pose for each frame: one turn about a random axis (Rodrigues' formula), on a small circle."""
    angle = np.linspace(0, TAU, FRAMES, endpoint=False)[:, None, None]
    cross = np.cross(np.eye(3), unit(rng.normal(size=3)))
    poses = np.tile(np.eye(4), (FRAMES, 1, 1))
    poses[:, :3, :3] = scale * (np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)
    poses[:, :3, 3] = centre + 0.1 * scale * np.sin(angle[:, 0] + rng.uniform(0, TAU, 3))
    return poses


def swaying(positions: Array, normals: Array) -> tuple[Array, Array]:
    """Both for each frame, as x gains a wave that travels up the mesh."""
    phase = np.linspace(0, TAU, FRAMES, endpoint=False)[:, None, None] + 3 * positions[:, 1:2]
    moved = positions + 0.1 * np.sin(phase) * [1, 0, 0]
    turned = unit(normals - 0.3 * np.cos(phase) * normals[:, :1] * [0, 1, 0])
    return moved.astype("<f4"), turned.astype("<f4")


def write_scene(name: str, seed: int, folder: Path) -> int:
    """Writes it as arrays for Python, and as a model and raw numbers for C++. Returns its triangles."""
    rng = np.random.default_rng(seed)
    if name == "20 objects":
        shapes = [blob(rng, 16) for _ in range(20)]
        centres = [np.array([0.5 * (i % 5 - 2), 0.6 * (i // 5 - 1.5), rng.uniform(-1, 0)]) for i in range(20)]
        poses = np.stack([tumbling(rng, centre, 0.3) for centre in centres], axis=1)
    else:
        shapes = [blob(rng, 34)]
        poses = tumbling(rng, np.zeros(3), 1)[:, None]
    meshes = [joined(shape, ("POSITION", "NORMAL")) for shape in shapes]
    arrays = {key: np.stack([mesh[key] for mesh in meshes]) for key in meshes[0]}
    arrays["colors"] = np.stack([pastel(rng) for _ in meshes])

    model = Glb()
    for shape, color in zip(shapes, arrays["colors"], strict=True):
        model.solid(shape, model.material(color, ROUGHNESS))
    for place, lux in SUNS:
        model.light("directional", place, (1, 1, 1), lux)

    folder.mkdir(parents=True, exist_ok=True)
    model.save(folder / "scene.glb")
    if name == "vertices":
        arrays["vertices"], arrays["normals"] = swaying(meshes[0]["POSITION"], meshes[0]["NORMAL"])
        arrays["vertices"].tofile(folder / "vertices")
    else:
        arrays["poses"] = poses
        poses.swapaxes(2, 3).tofile(folder / "poses")  # GLM's matrices are column-major.
    np.savez(folder / "scene.npz", allow_pickle=False, **arrays)
    return arrays["index"].size // 3
