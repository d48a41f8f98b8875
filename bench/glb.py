"""Builds a self-contained .glb file."""

import io
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from shapes import Array, Shape, Vector, joined, unit

Json = dict[str, Any]


def look_at(eye: Vector, target: Vector) -> Json:
    """Node rotation and translation that point -Z from eye to target, with +Y up."""
    d = unit(np.subtract(target, eye))
    yaw, pitch = np.arctan2(-d[0], -d[2]) / 2, np.arcsin(d[1]) / 2
    cy, sy, cp, sp = np.cos(yaw), np.sin(yaw), np.cos(pitch), np.sin(pitch)
    return {"translation": list(map(float, eye)), "rotation": [cy * sp, sy * cp, -sy * sp, cy * cp]}


class Glb:
    def __init__(self) -> None:
        self.doc: Json = {"asset": {"version": "2.0"}}
        self.data = bytearray()
        self.lights: list[Json] = []

    def add(self, kind: str, item: Json | str) -> int:
        self.doc.setdefault(kind, []).append(item)
        return len(self.doc[kind]) - 1

    def use(self, extension: str) -> None:
        if extension not in self.doc.get("extensionsUsed", []):
            self.add("extensionsUsed", extension)

    def view(self, data: bytes, **extra: int) -> int:
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", {"buffer": 0, "byteOffset": offset, "byteLength": len(data), **extra})

    def attribute(self, values: Array) -> int:
        a = values.astype("<f4")
        return self.add(
            "accessors",
            {
                "bufferView": self.view(a.tobytes(), target=34962),
                "componentType": 5126,
                "count": len(a),
                "type": f"VEC{a.shape[1]}",
                "min": a.min(0).tolist(),
                "max": a.max(0).tolist(),
            },
        )

    def texture(self, rgb: Array) -> Json:
        png = io.BytesIO()
        Image.fromarray((rgb.clip(0, 1) * 255 + 0.5).astype(np.uint8)).save(png, "PNG", compress_level=1)
        image = self.add("images", {"bufferView": self.view(png.getvalue()), "mimeType": "image/png"})
        self.doc["samplers"] = [{"magFilter": 9729, "minFilter": 9987}]
        return {"index": self.add("textures", {"source": image, "sampler": 0})}

    def material(
        self,
        color: Vector = (1, 1, 1),
        rough: float = 1.0,
        metal: float = 0.0,
        base: Array | None = None,
        normal: Array | None = None,
        metal_rough: Array | None = None,
    ) -> int:
        pbr: Json = {"baseColorFactor": [*color, 1], "roughnessFactor": rough, "metallicFactor": metal}
        material: Json = {"pbrMetallicRoughness": pbr}
        for owner, key, image in (
            (pbr, "baseColorTexture", base),
            (material, "normalTexture", normal),
            (pbr, "metallicRoughnessTexture", metal_rough),
        ):
            if image is not None:
                owner[key] = self.texture(image)
        return self.add("materials", material)

    def emitter(self, color: Vector, strength: float, base: Vector = (0, 0, 0)) -> int:
        self.use("KHR_materials_emissive_strength")
        index = self.material(base)
        self.doc["materials"][index].update(
            emissiveFactor=list(color),
            doubleSided=True,
            extensions={"KHR_materials_emissive_strength": {"emissiveStrength": strength}},
        )
        return index

    def make_matte(self) -> None:
        """Turn every material so far into a pure Lambert surface."""
        self.use("KHR_materials_specular")
        for material in self.doc["materials"]:
            material["pbrMetallicRoughness"]["metallicFactor"] = 0.0
            material.setdefault("extensions", {})["KHR_materials_specular"] = {"specularFactor": 0.0}

    def mesh(self, patches: Shape, material: int) -> int:
        """Join patches into one primitive that has only the attributes its material needs."""
        m = self.doc["materials"][material]
        names = ["POSITION", "NORMAL"]
        names += ["TEXCOORD_0"] * ("baseColorTexture" in m["pbrMetallicRoughness"])
        names += ["TANGENT"] * ("normalTexture" in m)
        whole = joined(patches, names)
        index = whole["index"].astype("<u4")
        indices = self.add(
            "accessors",
            {
                "bufferView": self.view(index.tobytes(), target=34963),
                "componentType": 5125,
                "count": index.size,
                "type": "SCALAR",
            },
        )
        attributes = {n: self.attribute(whole[n]) for n in names}
        return self.add(
            "meshes", {"primitives": [{"attributes": attributes, "indices": indices, "material": material}]}
        )

    def place(self, mesh: int, at: Vector = (0, 0, 0), scale: Vector = (1, 1, 1), yaw: float = 0.0) -> None:
        self.add(
            "nodes",
            {
                "mesh": mesh,
                "translation": list(map(float, at)),
                "scale": list(map(float, scale)),
                "rotation": [0, np.sin(yaw / 2), 0, np.cos(yaw / 2)],
            },
        )

    def solid(self, patches: Shape, material: int, at: Vector = (0, 0, 0), yaw: float = 0.0) -> None:
        self.place(self.mesh(patches, material), at, yaw=yaw)

    def light(self, kind: str, at: Vector, color: Vector, intensity: float) -> None:
        """A point light at `at`, or a directional light shining from there towards the origin."""
        self.use("KHR_lights_punctual")
        self.add(
            "nodes",
            {**look_at(at, (0, 0, 0)), "extensions": {"KHR_lights_punctual": {"light": len(self.lights)}}},
        )
        self.lights.append({"type": kind, "color": list(color), "intensity": intensity})
        self.doc["extensions"] = {"KHR_lights_punctual": {"lights": self.lights}}

    def camera(self, eye: Vector, target: Vector, yfov: float, near: float = 0.1, far: float = 100.0) -> None:
        camera = self.add(
            "cameras", {"type": "perspective", "perspective": {"yfov": yfov, "znear": near, "zfar": far}}
        )
        self.add("nodes", {**look_at(eye, target), "camera": camera})

    def save(self, path: Path) -> None:
        self.doc.update(
            scene=0,
            scenes=[{"nodes": list(range(len(self.doc["nodes"])))}],
            buffers=[{"byteLength": len(self.data)}],
        )
        text = json.dumps(self.doc, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        path.write_bytes(
            struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self.data), len(text), b"JSON")
            + text
            + struct.pack("<I4s", len(self.data), b"BIN\0")
            + self.data
        )
