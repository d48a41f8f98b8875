"""blender -b -P blender_fluid.py -- TASK.json: a dam break or a plume in Mantaflow, with Y up.

Its last line is JSON: the seconds inside Mantaflow's steps, their lengths, and where the fluid is at the end.
The time leaves out all that Blender does around the steps: sources, the cache, shadows, resizing the domain.
"""

import ctypes
import json
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

FRAMES_IN_A_SECOND = 20
MANTA_UNITS_IN_A_SECOND = 2.5

bpy = import_module("bpy")
task = json.loads(Path(sys.argv[-1]).read_text())
cell, tank, is_liquid = task["cell"], np.array(task["tank"]), "column" in task
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.gravity = FRAMES_IN_A_SECOND, (0, -9.81, 0)


def add_box(low: np.ndarray, high: np.ndarray) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=(low + high) / 2, scale=high - low)


def make_fluid(kind: str) -> Any:
    modifier = bpy.context.object.modifiers.new("fluid", "FLUID")
    modifier.fluid_type = kind
    return modifier.domain_settings or modifier.flow_settings


if is_liquid:
    add_box(np.zeros(3), np.array(task["column"]))
else:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3, radius=task["radius"], location=task["source"])
flow = make_fluid("FLOW")
flow.flow_type, flow.flow_behavior = ("LIQUID", "GEOMETRY") if is_liquid else ("SMOKE", "INFLOW")
flow.surface_distance, flow.volume_density = 0, 1

add_box(np.full(3, -cell), tank + cell)  # Its outermost cells are the walls.
box, domain = bpy.context.object, make_fluid("DOMAIN")
domain.domain_type = "LIQUID" if is_liquid else "GAS"
domain.resolution_max = round(tank.max() / cell) + 2
domain.timesteps_max = domain.timesteps_min = task["substeps"] * 120 // FRAMES_IN_A_SECOND
domain.openvdb_cache_compress_type = "NONE"
if is_liquid:
    domain.use_mesh = False
else:
    # Blender divides the buoyancy by the domain's size.
    domain.alpha, domain.beta = 0, task["temperature"] / 293 * (tank.max() + 2 * cell)
    domain.vorticity = task["stirring"] / (120 * task["substeps"])  # Blender 3.4 counts it for each step.
    domain.use_adaptive_domain = task["sparse"]
# An adaptive domain takes its walls along. So it is open, as halation's rim is, but for the floor at -Y.
for side in ("back", "left", "right", "top", "bottom"):
    setattr(domain, f"use_collision_border_{side}", not domain.use_adaptive_domain)
domain.use_collision_border_front = True


class Stopwatch:
    """Mantaflow's step is a Python function, which Blender may call on any thread."""

    def __init__(self) -> None:
        self.seconds, self.steps = 0.0, list[float]()
        sys.addaudithook(lambda event, _: sys.setprofile(self.watch) if event == "exec" else None)

    def watch(self, frame: FrameType, event: str, _result: object) -> None:
        if "_adaptive_step_" not in frame.f_code.co_name:
            return
        if event == "call":
            self.names, self.number = frame.f_globals, frame.f_code.co_name.rpartition("_")[2]
            self.steps.append(self.names[f"s{self.number}"].timestep / MANTA_UNITS_IN_A_SECOND)
            self.seconds -= time.perf_counter()
        elif event == "return":
            self.seconds += time.perf_counter()


def fluid_in_cells(stopwatch: Stopwatch) -> np.ndarray:
    """Along X, Y and Z. A liquid has particles only near its surface, so its distance field is read."""
    grid = stopwatch.names[f"{'phi' if is_liquid else 'density'}_s{stopwatch.number}"]
    address = ctypes.cast(int(grid.getDataPointer(), 16), ctypes.POINTER(ctypes.c_float))
    values = np.ctypeslib.as_array(address, (grid.getSizeZ(), grid.getSizeY(), grid.getSizeX())).T
    inner = values[1:-1, 1:-1, 1:-1].astype(float)
    return np.clip(0.5 - inner, 0, 1) if is_liquid else inner


with tempfile.TemporaryDirectory() as cache:
    domain.cache_directory = cache
    stopwatch = Stopwatch()
    for frame in range(task["ticks"] * FRAMES_IN_A_SECOND // 120):
        scene.frame_set(1 + frame)
    shares = fluid_in_cells(stopwatch)
    corner = np.full(3, -cell)
    if domain.use_adaptive_domain:
        evaluated = box.evaluated_get(bpy.context.evaluated_depsgraph_get())
        corner = np.min([evaluated.matrix_world @ vertex.co for vertex in evaluated.data.vertices], axis=0)
    places = corner + (np.moveaxis(np.indices(shares.shape), 0, -1) + 1.5) * cell
    result = {
        "seconds": stopwatch.seconds,
        "steps": stopwatch.steps,
        "cells": shares.shape,
        "amount": shares.sum() * (8 if is_liquid else 1),
        "center": np.average(places.reshape(-1, 3), 0, shares.ravel()).tolist(),
        "high": places[shares > 0.1].max(0).tolist(),
    }
print(json.dumps(result))
