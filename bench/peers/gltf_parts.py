"""Reads as much of a .glb as the path-tracing workloads use: a flat list of nodes, and packed accessors."""

import io
import json
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]
Json = dict[str, Any]


class Triangles(NamedTuple):
    positions: Array
    normals: Array
    uvs: Array
    faces: Array


def transform_of(node: Json) -> Array:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    *axis, w = node.get("rotation", (0, 0, 0, 1))
    cross = np.cross(np.eye(3), axis)
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


class Gltf:
    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        (length,) = struct.unpack_from("<I", content, 12)
        self.doc: Json = json.loads(content[20 : 20 + length])
        self.data = content[28 + length :]

    def view(self, index: int) -> bytes:
        view = self.doc["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self.data[start : start + view["byteLength"]]

    def accessor(self, index: int) -> Array:
        accessor = self.doc["accessors"][index]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(self.view(accessor["bufferView"]), kind).reshape(accessor["count"], -1)

    def linear_rgba(self, texture: Json) -> Array:
        image = self.doc["images"][self.doc["textures"][texture["index"]]["source"]]
        rgba = np.asarray(Image.open(io.BytesIO(self.view(image["bufferView"]))).convert("RGBA")) / 255
        rgb = rgba[..., :3]
        rgba[..., :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
        return np.asarray(rgba)

    def placed(self, primitive: Json, matrix: Array) -> Triangles:
        attributes = {name: self.accessor(index) for name, index in primitive["attributes"].items()}
        normals = attributes["NORMAL"] @ np.linalg.inv(matrix[:3, :3])
        return Triangles(
            attributes["POSITION"] @ matrix[:3, :3].T + matrix[:3, 3],
            normals / np.linalg.norm(normals, axis=1, keepdims=True),
            attributes.get("TEXCOORD_0", np.zeros((len(normals), 2))),
            self.accessor(primitive["indices"]).reshape(-1, 3).astype(np.int64),
        )

    def triangles_of(self, material: int) -> Triangles | None:
        """All that have this material, in world space."""
        parts: list[Triangles] = []
        for node in (node for node in self.doc["nodes"] if "mesh" in node):
            for primitive in self.doc["meshes"][node["mesh"]]["primitives"]:
                if primitive["material"] == material:
                    part = self.placed(primitive, transform_of(node))
                    parts.append(part._replace(faces=part.faces + sum(len(p.positions) for p in parts)))
        return Triangles(*map(np.concatenate, zip(*parts, strict=True))) if parts else None
