"""Convert a .glb to a Mitsuba scene, path-trace it with the LLVM variant, and write a linear EXR.

python mitsuba_render.py FILE SIZE SPP BOUNCES SEED ENV OUT

ENV is an equirectangular picture, or `none`.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np

from gltf_parts import Array, Gltf, Json, Triangles, transform_of


def texture(values: Array) -> Json:
    """From one colour, or from rows of them."""
    if values.ndim == 1:
        return {"type": "rgb", "value": np.broadcast_to(values, 3).tolist()}
    return {"type": "bitmap", "bitmap": mi.Bitmap(np.ascontiguousarray(values, np.float32)), "raw": True}


def extension(owner: Json, name: str) -> Any:
    return owner.get("extensions", {}).get(name, {})


def bsdf(gltf: Gltf, material: Json) -> Json:
    if table := material.get("extras", {}).get("measured"):
        return {"type": "measured", "filename": table}
    pbr = material["pbrMetallicRoughness"]
    base = np.array(pbr.get("baseColorFactor", (1, 1, 1, 1)), float)
    if "baseColorTexture" in pbr:
        base = base * gltf.linear_rgba(pbr["baseColorTexture"])
    color, alpha = texture(base[..., :3]), base[..., 3:]
    metallic, roughness = float(pbr.get("metallicFactor", 1)), float(pbr.get("roughnessFactor", 1))
    if metallic == 0 and extension(material, "KHR_materials_specular").get("specularFactor") == 0:
        front: Json = {"type": "diffuse", "reflectance": color}
    else:
        front = {"type": "principled", "base_color": color, "metallic": metallic, "roughness": roughness}
    solid = {"type": "twosided", "bsdf": front}
    mode = material.get("alphaMode", "OPAQUE")
    if mode == "MASK":
        alpha = (alpha >= material.get("alphaCutoff", 0.5)).astype(float)
    return solid if mode == "OPAQUE" else {"type": "mask", "opacity": texture(alpha), "bsdf": solid}


def mesh(triangles: Triangles, **plugins: Json) -> Any:
    properties = mi.Properties()
    for name, plugin in plugins.items():
        properties[name] = mi.load_dict(plugin)
    counts = len(triangles.positions), len(triangles.faces)
    result = mi.Mesh("", *counts, properties, has_vertex_normals=True, has_vertex_texcoords=True)
    buffers = mi.traverse(result)
    buffers["faces"] = mi.UInt32(triangles.faces.astype(np.uint32).ravel())
    buffers["vertex_positions"] = mi.Float(triangles.positions.astype(np.float32).ravel())
    buffers["vertex_texcoords"] = mi.Float(triangles.uvs.astype(np.float32).ravel())
    buffers.update()  # New positions make Mitsuba compute normals, so the file's come after them.
    buffers["vertex_normals"] = mi.Float(triangles.normals.astype(np.float32).ravel())
    buffers.update()
    return result


def is_closed(triangles: Triangles) -> bool:
    """Whether every edge belongs to two triangles."""
    corners = np.unique(triangles.positions, axis=0, return_inverse=True)[1].ravel()[triangles.faces]
    edges = np.sort(np.stack([corners, np.roll(corners, 1, axis=1)], -1).reshape(-1, 2))
    return bool((np.unique(edges, axis=0, return_counts=True)[1] == 2).all())


def back_of(front: Triangles) -> Triangles:
    return Triangles(front.positions - 1e-5 * front.normals, -front.normals, front.uvs, front.faces[:, ::-1])


def shapes(gltf: Gltf) -> Iterator[Any]:
    """One mesh for each material, since Mitsuba's calls cost more the more objects they may go to."""
    for index, material in enumerate(gltf.doc["materials"]):
        if (triangles := gltf.triangles_of(index)) is None:
            continue
        surface = bsdf(gltf, material)
        if "emissiveFactor" not in material:
            yield mesh(triangles, bsdf=surface)
            continue
        strength = extension(material, "KHR_materials_emissive_strength").get("emissiveStrength", 1)
        emitter = {"type": "area", "radiance": texture(np.multiply(material["emissiveFactor"], strength))}
        yield mesh(triangles, bsdf=surface, emitter=emitter)
        # Mitsuba's emitters have one side, so a copy shines backwards. Backs are mostly hidden here, and get
        # few samples. A closed shape gets no copy: shadow rays stop short, and would let its light out.
        if material.get("doubleSided") and not is_closed(triangles):
            yield mesh(back_of(triangles), bsdf=surface, emitter=emitter | {"sampling_weight": 0.05})


def suns(gltf: Gltf) -> Iterator[Json]:
    for node in gltf.doc["nodes"]:
        if reference := extension(node, "KHR_lights_punctual"):
            sun = extension(gltf.doc, "KHR_lights_punctual")["lights"][reference["light"]]
            yield {
                "type": sun["type"],
                "direction": (-transform_of(node)[:3, 2]).tolist(),
                "irradiance": texture(np.multiply(sun["color"], sun["intensity"])),
            }


def panorama(file: str) -> Json:
    # The picture's left edge is at -Z for Mitsuba, and at -X for halation.
    return {"type": "envmap", "filename": file, "to_world": mi.ScalarTransform4f().rotate([0, 1, 0], 90)}


def sensor(gltf: Gltf, size: int, spp: int) -> Json:
    node = next(node for node in gltf.doc["nodes"] if "camera" in node)
    _, up, back, eye = transform_of(node)[:3].T
    return {
        "type": "perspective",
        "fov": float(np.degrees(gltf.doc["cameras"][node["camera"]]["perspective"]["yfov"])),
        "to_world": mi.ScalarTransform4f().look_at(eye.tolist(), (eye - back).tolist(), up.tolist()),
        "sampler": {"type": "multijitter", "sample_count": spp},
        "film": {"type": "hdrfilm", "width": size, "height": size, "filter": {"type": "box"}},
    }


def load(model: Path, size: int, spp: int, bounces: int, environment: str) -> Any:
    gltf = Gltf(model)
    # Mitsuba counts a path's segments: 1 shows the emitters, and 2 adds direct light.
    parts = [{"type": "path", "max_depth": bounces + 2}, sensor(gltf, size, spp), *shapes(gltf), *suns(gltf)]
    if environment != "none":
        parts.append(panorama(environment))
    return mi.load_dict({"type": "scene"} | {f"part{i}": part for i, part in enumerate(parts)})


def main() -> None:
    model, size, spp, bounces, seed, environment, output = sys.argv[1:]
    mi.set_variant("llvm_ad_rgb")
    scene = load(Path(model), int(size), int(spp), int(bounces), environment)
    dr.sync_thread()
    dr.set_flag(dr.JitFlag.KernelHistory, True)
    cpu_start = time.process_time()
    picture = mi.Bitmap(mi.render(scene, seed=int(seed)))
    cpu_seconds = time.process_time() - cpu_start
    # Only the kernels' running counts as rendering, not their tracing and compiling.
    seconds = sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000
    print(f"render_s={seconds:.3f} cpu_s={cpu_seconds:.3f}")
    picture.write(output)


if __name__ == "__main__":
    main()
