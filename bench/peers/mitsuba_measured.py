"""Path-trace a .glb whose material "measured" is an RGL file, and write a linear EXR.

python mitsuba_measured.py VARIANT BSDF FILE SIZE SPP BOUNCES SEED ENV OUT
"""

import sys
import time
from pathlib import Path

import drjit as dr
import mitsuba as mi

from gltf_parts import Gltf
from mitsuba_render import bsdf, mesh, panorama, sensor


def main() -> None:
    variant, table, model, size, spp, bounces, seed, environment, output = sys.argv[1:]
    mi.set_variant(variant)
    gltf = Gltf(Path(model))
    parts = [
        {"type": "path", "max_depth": int(bounces) + 2},
        sensor(gltf, int(size), int(spp)),
        panorama(environment),
    ]
    for index, material in enumerate(gltf.doc["materials"]):
        if (triangles := gltf.triangles_of(index)) is not None:
            is_measured = material["name"] == "measured"
            parts.append(
                mesh(
                    triangles,
                    bsdf={"type": "measured", "filename": table} if is_measured else bsdf(gltf, material),
                )
            )
    scene = mi.load_dict({"type": "scene"} | {f"part{i}": part for i, part in enumerate(parts)})
    dr.sync_thread()
    dr.set_flag(dr.JitFlag.KernelHistory, True)
    start = time.perf_counter()
    picture = mi.Bitmap(mi.render(scene, seed=int(seed)))
    seconds = time.perf_counter() - start
    if variant.startswith(
        "llvm"
    ):  # Only the kernels' running counts as rendering, not their tracing and compiling.
        seconds = sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000
    print(f"render_s={seconds:.3f}")
    picture.write(output)


if __name__ == "__main__":
    main()
