"""Bake a .glb's diffuse light with Cycles on the CPU, into its second UV set, and write a .npz file.

blender -b --factory-startup --python-exit-code 1 -P cycles_bake.py -- FILE SIZE bake|reference SPP,SPP OUT
python cycles_bake.py -- FILE SIZE bake|reference SPP,SPP OUT    (with bpy as a module)

There is one bake for each SPP, each with a seed of its own, under the file's sun and an even sky of 1 nit.
`bake` writes whole light maps, top row first. `reference` bakes only four thousand of their texels, picked
at random, and so can afford to converge.
"""

import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

sys.path.append(str(Path(__file__).parent))
from cycles_render import configure, load

BOUNCES = 16
PROBES_ACROSS = 64
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def make_matte(material: Any) -> None:
    nodes, links = material.node_tree.nodes, material.node_tree.links
    color = next(node for node in nodes if node.type == "BSDF_PRINCIPLED").inputs["Base Color"]
    matte = nodes.new("ShaderNodeBsdfDiffuse")
    matte.inputs["Color"].default_value = color.default_value
    for link in color.links:
        links.new(link.from_socket, matte.inputs["Color"])
    links.new(matte.outputs[0], next(node for node in nodes if node.type == "OUTPUT_MATERIAL").inputs[0])


def select(objects: list[Any]) -> None:
    bpy.ops.object.select_all(action="DESELECT")
    for item in objects:
        item.select_set(True)
    bpy.context.view_layer.objects.active = objects[0]


def set_up(model: Path) -> tuple[Any, Any]:
    """Cycles prepares the whole scene again for each object that it bakes, so they are joined."""
    scene = load(model)
    scene.world = bpy.data.worlds.new("World")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
    for material in bpy.data.materials:
        make_matte(material)
    select([item for item in scene.objects if item.type == "MESH"])
    bpy.ops.object.join()
    room = bpy.context.active_object
    room.data.uv_layers.active_index = 1
    return scene, room


def bake(scene: Any, target: Any, size: int, spp: int, seed: int) -> tuple[Any, float]:
    image = bpy.data.images.new("light", size, size, float_buffer=True)
    for slot in target.material_slots:
        nodes = slot.material.node_tree.nodes
        nodes.active = nodes.new("ShaderNodeTexImage")
        nodes.active.image = image
    configure(scene, size, spp, BOUNCES, seed)
    select([target])
    start = time.perf_counter()
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0)
    return np.array(image.pixels).reshape(size, size, 4)[..., :3], time.perf_counter() - start


def values(items: Any, name: str, shape: tuple[int, ...], dtype: Any = np.float32) -> Any:
    flat = np.empty(len(items) * int(np.prod(shape)), dtype)
    items.foreach_get(name, flat)
    return flat.reshape(-1, *shape)


def reflects_all_colors(material: Any) -> bool:
    """Cycles divides by the colour, so elsewhere it cannot tell the light."""
    color = next(node for node in material.node_tree.nodes if node.type == "BSDF_DIFFUSE").inputs["Color"]
    return bool(color.links) or bool(min(color.default_value) > 0.005)


def pick_texels(room: Any, size: int) -> tuple[Any, Any, Any]:
    """Some texels that each lie within one triangle, with the positions and normals of their corners."""
    mesh, random = room.data, np.random.default_rng(0)
    mesh.calc_loop_triangles()
    if hasattr(mesh, "calc_normals_split"):
        mesh.calc_normals_split()
    loops = values(mesh.loop_triangles, "loops", (3,), np.int32)
    uvs = values(mesh.uv_layers[1].data, "uv", (2,))[loops].astype(float) * size
    edges = uvs[:, 1:] - uvs[:, :1]
    usable = np.array([reflects_all_colors(material) for material in mesh.materials])
    areas = np.abs(np.linalg.det(edges)) * usable[values(mesh.loop_triangles, "material_index", (), np.int32)]
    faces = random.choice(len(areas), 20 * PROBES_ACROSS**2, p=areas / areas.sum())
    texels = np.floor(np.einsum("nk,nkc->nc", random.dirichlet([1, 1, 1], len(faces)), uvs[faces]))
    weights = (texels[:, None] + CORNERS - uvs[faces, :1]) @ np.linalg.inv(edges[faces])
    weights = np.concatenate([1 - weights.sum(-1, keepdims=True), weights], -1)
    kept = np.flatnonzero(weights.min((1, 2)) > 0)[: PROBES_ACROSS**2]
    faces, weights, to_world = faces[kept], weights[kept], np.array(room.matrix_world)
    vertices = values(mesh.loop_triangles, "vertices", (3,), np.int32)[faces]
    positions = weights @ values(mesh.vertices, "co", (3,))[vertices] @ to_world[:3, :3].T + to_world[:3, 3]
    normals = weights @ values(mesh.loops, "normal", (3,))[loops[faces]] @ np.linalg.inv(to_world[:3, :3])
    return texels[kept].astype(int), positions, normals / np.linalg.norm(normals, axis=-1, keepdims=True)


def add_probes(scene: Any, positions: Any, normals: Any) -> Any:
    """A white patch just over each texel, which no ray can see, and which has one texel of its own."""
    count = len(positions)
    mesh = bpy.data.meshes.new("probes")
    lifted = (positions + 1e-4 * normals).reshape(-1, 3)
    mesh.from_pydata(lifted.tolist(), [], np.arange(4 * count).reshape(-1, 4).tolist())
    mesh.polygons.foreach_set("use_smooth", [True] * count)
    if hasattr(mesh, "use_auto_smooth"):
        mesh.use_auto_smooth = True
    mesh.normals_split_custom_set_from_vertices(normals.reshape(-1, 3).tolist())
    places = np.stack(np.divmod(np.arange(count), PROBES_ACROSS)[::-1], -1)[:, None] + CORNERS
    mesh.uv_layers.new().data.foreach_set("uv", (places / PROBES_ACROSS).ravel())
    white = bpy.data.materials.new("white")
    white.use_nodes = True
    make_matte(white)
    mesh.materials.append(white)
    probes = bpy.data.objects.new("probes", mesh)
    probes.visible_diffuse = probes.visible_shadow = False
    scene.collection.objects.link(probes)
    return probes


def main() -> None:
    model, side, kind, counts, output = sys.argv[sys.argv.index("--") + 1 :]
    size, spps = int(side), [int(count) for count in counts.split(",")]
    scene, room = set_up(Path(model).resolve())
    if kind == "bake":
        bakes = [bake(scene, room, size, spp, seed) for seed, spp in enumerate(spps)]
        np.savez(output, light=[light[::-1] for light, _ in bakes], seconds=[seconds for _, seconds in bakes])
        return
    texels, positions, normals = pick_texels(room, size)
    probes = add_probes(scene, positions, normals)
    maps = [bake(scene, probes, PROBES_ACROSS, spp, 100 + seed)[0] for seed, spp in enumerate(spps)]
    light = np.reshape(maps, (len(maps), -1, 3))[:, : len(texels)]
    np.savez(output, light=light, rows=size - 1 - texels[:, 1], columns=texels[:, 0])


if __name__ == "__main__":
    main()
