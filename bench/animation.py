"""Posed vertices against Blender's, and a moving crowd against a still one.

Between keys Blender departs from glTF: it blends quaternions in a straight line rather than by slerp, and its
importer drops a cubic spline's tangents. So it is also given files whose keys are interpolated here.
"""

import json
import struct
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from contenders import HALATION, ROOT, WORK, output_of
from sections import Row, Settings, corpus_folder, print_table
from shapes import Array

CROWD = ROOT / "build/bench/bench_crowd"
FOLDER = WORK / "poses"
MODELS = [
    "Fox.glb",
    "RiggedFigure.glb",
    "InterpolationTest.glb",
    "AnimatedMorphCube.glb",
    "SimpleMorph.gltf",
    "SimpleSkin.gltf",
    "BoxAnimated.glb",
]


@dataclass
class Case:
    model: Path
    animation: int
    title: str
    column: str
    times: list[float]
    for_blender: Path


def read_glb(file: Path) -> tuple[dict[str, Any], bytes]:
    data = file.read_bytes()
    (size,) = struct.unpack_from("<I", data, 12)
    return json.loads(data[20 : 20 + size]), data[28 + size :]


def write_glb(file: Path, gltf: dict[str, Any], binary: bytes) -> None:
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    )
    file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def floats_of(gltf: dict[str, Any], binary: bytes, index: int) -> Array:
    accessor = gltf["accessors"][index]
    count = accessor["count"] * {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
    start = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
    return np.frombuffer(binary, np.float32, count, start)


def interpolate(keys: Array, values: Array, how: str, is_rotation: bool, seconds: float) -> Array:
    """The formulas of the glTF 2.0 specification, appendix C."""
    values = values.reshape(len(keys), 3 if how == "CUBICSPLINE" else 1, -1)
    i = int(np.clip(np.searchsorted(keys, seconds, "right") - 1, 0, len(keys) - 2))
    span = keys[i + 1] - keys[i]
    t = float(np.clip((seconds - keys[i]) / span, 0, 1))
    a, b = values[i, 0], values[i + 1, 0]
    if how == "CUBICSPLINE":
        value = (2 * t**3 - 3 * t**2 + 1) * values[i, 1] + span * (t**3 - 2 * t**2 + t) * values[i, 2]
        value += (3 * t**2 - 2 * t**3) * values[i + 1, 1] + span * (t**3 - t**2) * values[i + 1, 0]
    elif how == "STEP":
        value = b if t == 1 else a
    elif is_rotation and (angle := np.arccos(min(abs(a @ b), 1))) > 1e-3:
        value = np.sin((1 - t) * angle) * a + np.copysign(np.sin(t * angle), a @ b) * b
    else:
        value = (1 - t) * a + t * (-b if is_rotation and a @ b < 0 else b)
    result: Array = value / np.linalg.norm(value) if is_rotation else value
    return result


def write_with_keys_at(times: list[float], file: Path, gltf: dict[str, Any], binary: bytes) -> None:
    """A copy whose one animation has keys at just these times, so that Blender need not interpolate."""
    gltf, data = deepcopy(gltf), bytearray(binary)

    def add(values: Array, kind: str) -> int:
        gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": 4 * values.size})
        data.extend(values.astype(np.float32).tobytes())
        count = values.size if kind == "SCALAR" else len(values)
        view = len(gltf["bufferViews"]) - 1
        gltf["accessors"].append({"bufferView": view, "componentType": 5126, "count": count, "type": kind})
        return len(gltf["accessors"]) - 1

    animation = gltf["animations"][0]
    samplers: list[dict[str, int]] = []
    for channel in animation["channels"]:
        old = animation["samplers"][channel["sampler"]]
        keys, values = floats_of(gltf, binary, old["input"]), floats_of(gltf, binary, old["output"])
        how, is_rotation = old.get("interpolation", "LINEAR"), channel["target"]["path"] == "rotation"
        sampled = np.array([interpolate(keys, values, how, is_rotation, seconds) for seconds in times])
        output = add(sampled, gltf["accessors"][old["output"]]["type"])
        channel["sampler"] = len(samplers)
        samplers.append({"input": add(np.array(times), "SCALAR"), "output": output})
    animation["samplers"], gltf["buffers"][0]["byteLength"] = samplers, len(data)
    write_glb(file, gltf, bytes(data))


def cases_of(model: Path) -> list[Case]:
    """Blender gets a file for each animation. `convert` packs a .gltf into a GLB for it."""
    packed = model
    if model.suffix == ".gltf":
        packed = FOLDER / f"{model.stem}.glb"
        output_of([HALATION, "convert", model, "-o", packed, "--quiet"])
    gltf, binary = read_glb(packed)
    cases = []
    for number, animation in enumerate(gltf["animations"]):
        inputs = [floats_of(gltf, binary, sampler["input"]) for sampler in animation["samplers"]]
        keys = max(inputs, key=len)
        chosen = np.unique(np.linspace(0, len(keys) - 2, 4).astype(int))
        # A little after each key, so that rounding cannot put a step on the other side of it.
        at_keys = (keys[chosen] + 1e-6).tolist()
        between = (0.75 * keys[chosen] + 0.25 * keys[chosen + 1]).tolist()
        plain, rekeyed = (FOLDER / f"{model.stem}-{number}{ending}.glb" for ending in ("", "-rekeyed"))
        write_glb(plain, gltf | {"animations": [animation]}, binary)
        write_with_keys_at(between, rekeyed, gltf | {"animations": [animation]}, binary)
        case = partial(Case, model, number, f"{model.stem}, {animation.get('name', number)}")
        cases += [case("At keys", at_keys, plain), case("Between keys", between, plain)]
        cases.append(case("Between keys, interpolated for Blender as glTF says", between, rekeyed))
    return cases


def our_vertices(case: Case, seconds: float) -> Array:
    file = FOLDER / "pose.obj"
    moment = ["--animation", str(case.animation), "--time", repr(seconds)]
    output_of([HALATION, "convert", case.model, *moment, "-o", file, "--quiet"])
    return np.array(
        [line.split()[1:4] for line in file.read_text().splitlines() if line.startswith("v ")], float
    )


def largest_error(ours: Array, theirs: Array) -> float:
    """From any vertex to the nearest of the other's, which are numbered differently; over the diagonal."""
    distances = np.linalg.norm(ours[:, None] - theirs[None], axis=2)
    return float(max(distances.min(0).max(), distances.min(1).max()) / np.linalg.norm(np.ptp(ours, axis=0)))


def poses(_: Settings) -> None:
    if not (corpus := corpus_folder("poses")):
        return
    FOLDER.mkdir(parents=True, exist_ok=True)
    cases = [case for name in MODELS for case in cases_of(corpus / "gltf" / name)]
    tasks = [
        {"model": str(case.for_blender), "times": case.times, "out": str(FOLDER / f"{i}.npy")}
        for i, case in enumerate(cases)
    ]
    (FOLDER / "tasks.json").write_text(json.dumps(tasks))
    python = WORK / "bpy/bin/python"
    output_of([python, ROOT / "bench/peers/blender_poses.py", FOLDER / "tasks.json"])
    rows: dict[str, Row] = {}
    for i, case in enumerate(cases):
        pairs = zip(case.times, np.load(FOLDER / f"{i}.npy"), strict=True)
        error = max(largest_error(our_vertices(case, seconds), theirs) for seconds, theirs in pairs)
        rows.setdefault(case.title, {"Animation": case.title})[case.column] = f"{error:.1e}"
    version = output_of(
        [python, "-c", "from importlib.metadata import version; print(version('bpy'))"]
    ).strip()
    print_table(
        f"The largest distance from Blender {version}'s vertices, over the model's diagonal",
        list(rows.values()),
    )


def crowd(settings: Settings) -> None:
    characters = {"generated": "-"}
    if corpus := corpus_folder("the crowd of foxes"):
        characters["Fox"] = str(corpus / "gltf/Fox.glb")
    rows: list[Row] = []
    for name, file in characters.items():
        picture = WORK / f"pictures/crowd-{name}.png"
        runs = [map(float, output_of([CROWD, file, picture]).split()) for _ in range(settings.rounds)]
        triangles, still, moving = (median(values) for values in zip(*runs, strict=True))
        rows.append(
            {
                "Character": name,
                "Triangles": f"{triangles:,.0f}",
                "Still, ms": f"{still:.2f}",
                "Moving, ms": f"{moving:.2f}",
                "Ratio": f"{moving / still:.2f}",
            }
        )
    print_table("A frame of 100 characters, each at its own phase, 1280 x 720, posing included", rows)
