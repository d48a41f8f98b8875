"""From trimesh's objects, which are known by their members, so that it is never imported."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _arrays
from ._meshes import Built, build
from .frame import LAYERS
from .material import Material, Texture


def is_geometry(thing: Any) -> bool:
    return hasattr(thing, "vertices") and (hasattr(thing, "visual") or hasattr(thing, "entities"))


def is_scene(thing: Any) -> bool:
    return hasattr(thing, "graph") and hasattr(thing, "geometry")


def placed_geometry(scene: Any) -> Iterator[tuple[str, Any, _arrays.Array]]:
    """Each node's name, geometry and transform to the world."""
    for node in scene.graph.nodes_geometry:
        transform, key = scene.graph[node]
        yield str(node), scene.geometry[key], transform


def convert(geometry: Any, material: Material | None, known: dict[int, Material | None]) -> Built:
    """`known` keeps converted materials, since many meshes may share one with large textures."""
    if not is_geometry(geometry):
        raise TypeError(
            f"expected a Trimesh, PointCloud, Path or trimesh.Scene, not {type(geometry).__name__}"
        )
    if hasattr(geometry, "entities"):
        return _path(geometry, material)
    positions = _arrays.positions(geometry.vertices)
    if not hasattr(geometry, "faces"):
        points = np.arange(len(positions), dtype=np.uint32)[:, None]
        return build(positions, points, material, colors=geometry.colors if len(geometry.colors) else None)

    visual = geometry.visual
    looks: dict[str, Any] = {"attributes": _attributes(geometry)}
    if visual.kind == "vertex":
        looks["colors"] = visual.vertex_colors
    elif visual.kind == "face":
        looks["face_colors"] = visual.face_colors
    elif source := getattr(visual, "material", None):
        if (uv := visual.uv) is not None and len(uv) > 0:
            looks["uv"] = np.column_stack([uv[:, 0], 1 - uv[:, 1]])  # Its v runs up the image.
        if (colors := visual.vertex_attributes.get("color")) is not None:  # glTF's, which are linear.
            looks["colors"] = colors / (1 if colors.dtype.kind == "f" else np.iinfo(colors.dtype).max)
        if "uv" not in looks:
            material = material or _material(source, textured=False)
        elif not material:
            material = known[id(source)] = known.get(id(source)) or _material(source, textured=True)
    # Asking for normals that it does not hold would make it smooth every sharp edge.
    if "vertex_normals" in getattr(geometry, "_cache", ()):
        looks["normals"] = geometry.vertex_normals
    return build(positions, _arrays.indices("faces", geometry.faces, 3, len(positions)), material, **looks)


def _attributes(mesh: Any) -> dict[str, _arrays.Array]:
    """Those that can be layers; trimesh lets them be anything."""
    arrays = {name: np.asarray(values) for name, values in getattr(mesh, "vertex_attributes", {}).items()}
    return {
        name: values
        for name, values in arrays.items()
        if name not in (*LAYERS, "color", "linear")
        and (values.shape[:1] == (len(mesh.vertices),) and values.ndim <= 2 and values.dtype.kind in "biuf")
        and (np.isfinite(values) if values.dtype.kind == "f" else abs(values.astype(float)) <= 2**24).all()
    }


def _path(path: Any, material: Material | None) -> Built:
    runs = [np.asarray(entity.discrete(path.vertices), float) for entity in path.entities]
    runs = [run.reshape(-1, path.vertices.shape[1]) for run in runs]
    points = np.concatenate(runs) if runs else np.empty((0, 3))
    owners = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    starts = np.flatnonzero(owners[:-1] == owners[1:])
    return build(
        _arrays.positions(np.pad(points, [(0, 0), (0, 3 - points.shape[1])])),
        np.column_stack([starts, starts + 1]).astype(np.uint32),
        material,
        colors=None if path.colors is None else path.colors[owners],
    )


def _material(source: Any, *, textured: bool) -> Material:
    def texture(name: str) -> Texture | None:
        image = getattr(source, name, None) if textured else None
        return None if image is None else Texture(image)

    if hasattr(source, "materials"):
        raise ValueError("the mesh has a material for each face; split it by material first")
    name = source.name or ""
    if hasattr(source, "diffuse"):
        # Under an image, trimesh's default grey is no choice of the user's.
        if image := texture("image"):
            tinted = tuple(source.diffuse[:3]) != (102, 102, 102)
            return Material(source.diffuse / 255 if tinted else 1.0, color_texture=image, name=name)
        return Material(source.diffuse / 255, name=name)

    def factor(member: str, default: Any) -> Any:
        return default if getattr(source, member) is None else getattr(source, member)

    metallic_roughness = texture("metallicRoughnessTexture")
    return Material(
        factor("baseColorFactor", np.full(4, 255)) / 255,  # Linear, as in glTF, though held as bytes.
        name=name,
        metallic=factor("metallicFactor", 1),
        roughness=factor("roughnessFactor", 1),
        emission=factor("emissiveFactor", 0),
        double_sided=bool(source.doubleSided),
        alpha_mode=factor("alphaMode", "OPAQUE").lower(),
        alpha_cutoff=factor("alphaCutoff", 0.5),
        color_texture=texture("baseColorTexture"),
        metallic_texture=metallic_roughness,
        roughness_texture=metallic_roughness,
        normal_texture=texture("normalTexture"),
        occlusion_texture=texture("occlusionTexture"),
        emission_texture=texture("emissiveTexture"),
    )
