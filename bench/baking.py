"""Baking the fireplace room's light, against Cycles' bake, at equal error.

Both bake diffuse light, direct and indirect, with no colour, into the same UVs. All materials are opaque and
matte, and Cycles' bake has no denoiser. The error is the root mean square of (texel - reference) /
(their mean + 0.01 nits), over colours and four thousand random texels, less the reference's own noise. The
reference is Cycles'. It leaves out texels that cross an edge or get no light. Over the reference alone, a
single buried texel that halation fills from its neighbours would outweigh all the rest.

halation answers for every difference, even those that it makes on purpose, at walls and seams.
Cycles answers only for its noise. That is measured on the same few texels, at about as many samples as it
needs, since its samples spread more evenly than chance would. Its time is extended from two whole bakes.
"""

import hashlib
import json
import os
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from contenders import HALATION, WORK, Command, output_of
from noise import read_pair
from sections import Row, Settings, corpus_folder, print_table
from shapes import Array
from tracers import PEERS

SIZE = 512
DARK = 0.01  # In nits: a tenth of the room's usual light.
CYCLES_SPP = (4, 20)  # Two bakes tell its fixed cost from that of a sample.
NOISE_SPP = 256
REFERENCE_SPP = 1024
BLENDER: Command = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P"]


@dataclass
class Reference:
    rows: Array
    columns: Array
    halves: Array

    def error(self, light_map: Array) -> float:
        """The halves' noises are independent, so they cancel from the product of the two differences."""
        texels = light_map[self.rows, self.columns]
        misses = texels - self.halves
        level = (texels + self.halves.mean(0)) / 2
        return float(np.sqrt(self.relative_mean(misses[0] * misses[1], level)))

    def variance(self) -> float:
        """Of one half."""
        return self.relative_mean((self.halves[0] - self.halves[1]) ** 2 / 2, self.halves.mean(0))

    def relative_mean(self, squares: Array, level: Array) -> float:
        return float(np.mean((squares / (level + DARK) ** 2)[self.halves.mean((0, 2)) > DARK]))


def write_matte(model: Path, copy: Path) -> None:
    data = model.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20 : 20 + length])
    document["extensionsUsed"].append("KHR_materials_specular")
    for material in document["materials"]:
        material["pbrMetallicRoughness"]["metallicFactor"] = 0
        matte = {"KHR_materials_specular": {"specularFactor": 0}}
        material.update(alphaMode="OPAQUE", doubleSided=False, extensions=matte)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + data[20 + length :]
    copy.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


def halation_bake(model: Path, output: Path, options: str) -> float:
    like_cycles = f"--materials keep --resolution {SIZE} --env 1,1,1 --exposure 0 --strict --json {options}"
    report = output_of([HALATION, "bake", model, "-o", output, *like_cycles.split()])
    return float(json.loads(report)["ms"]["render"]) / 1000


def cycles_bake(program: Command, model: Path, kind: str, spps: tuple[int, int], output: Path) -> None:
    # Debian's Blender takes its modules from the first Python on the path.
    system_first = {"PATH": "/usr/bin:" + os.environ["PATH"]}
    arguments: Command = [model, str(SIZE), kind, ",".join(map(str, spps)), output]
    output_of([*program, PEERS / "cycles_bake.py", "--", *arguments], system_first)


def reference_for(program: Command, model: Path, spp: int) -> Reference:
    key = hashlib.sha256(model.read_bytes() + (PEERS / "cycles_bake.py").read_bytes()).hexdigest()[:12]
    cache = WORK / f"bake-reference-{Path(program[0]).name}-{spp}-{key}.npz"
    if not cache.exists():
        cycles_bake(program, model, "reference", (spp, spp), cache)
    saved = np.load(cache)
    return Reference(saved["rows"], saved["columns"], saved["light"])


@dataclass
class CyclesCost:
    fixed_seconds: float
    seconds_per_sample: float
    variance: float  # Of one sample.

    def cells(self, error: float, our_seconds: float) -> str:
        spp = self.variance / error**2
        seconds = self.fixed_seconds + spp * self.seconds_per_sample
        return f"{seconds:.1f} s ({spp:.0f} samples): {seconds / our_seconds:.1f}x"


def cycles_cost(program: Command, model: Path) -> CyclesCost:
    cycles_bake(program, model, "bake", CYCLES_SPP, WORK / "bake-cycles.npz")
    per_sample, fixed = np.polyfit(CYCLES_SPP, np.load(WORK / "bake-cycles.npz")["seconds"], 1)
    variance = reference_for(program, model, NOISE_SPP).variance() * NOISE_SPP
    return CyclesCost(max(fixed, 0), per_sample, variance)


def baking(_: Settings) -> None:
    if not (corpus := corpus_folder("the fireplace room")):
        return
    matte, model, baked = (WORK / f"bake-{name}.glb" for name in ("matte", "unwrapped", "halation"))
    write_matte(corpus / "scenes/fireplace_room.glb", matte)
    halation_bake(matte, model, "--spp 1 --bounces 0 --denoise off")
    reference = reference_for(BLENDER, model, REFERENCE_SPP)
    peers = {"Debian's Cycles": cycles_cost(BLENDER, model)}
    if (python := WORK / "bpy/bin/python").exists():
        peers["PyPI's Cycles"] = cycles_cost([python], model)
    rows: list[Row] = []
    for options in ("", "--spp 16", "--denoise off"):
        seconds = halation_bake(model, baked, options)
        light_map = baked.with_suffix(".light.exr")
        error = reference.error(read_pair(light_map, light_map)[0])
        costs = {name: cost.cells(error, seconds) for name, cost in peers.items()}
        label = options or "Defaults"
        rows.append({"halation": label, "Error": f"{error:.1%}", "Seconds": f"{seconds:.2f}", **costs})
    print_table(f"Baking the fireplace room into {SIZE} x {SIZE} texels, and Cycles at the same error", rows)
