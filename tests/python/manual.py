"""The pages of the manual, and stand-ins for the files that they name."""

import gzip
import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("HALATION_PROGRAM", ROOT / "build/halation"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

STAND_IN = """
material = { paint.color = "#c02020", legs.metallic = 1, fabric.roughness = 1 }
[object.walker]
shape = "box"
size = 0.2
animate.keys = [{ time = 0, position = [0, 0.1, -1] }, { time = 1, position = [1, 0.1, -1] }]
[object]
floor = { shape = "plane", size = 8 }
vase = { shape = "cylinder", radius = 0.2, position = [0, 0.5, 0], resolution = 8, material = "paint" }
hubcap = { shape = "box", size = 0.3, position = [1, 0.15, 0], material = "legs" }
wheel_spare = { shape = "box", size = 0.3, position = [-1, 0.15, 0], material = "fabric" }
wheel = { shape = "box", size = 0.2, array = { kind = "grid", count = [9, 1, 1], spacing = 0.3 } }
"""


def snippets(page, language):
    """Blank lines keep each at its place in the page, for the sake of error messages."""
    text = page.read_text()
    found = re.finditer(rf"```{language}\n(.*?)```", text, re.DOTALL)
    return ["\n" * text.count("\n", 0, snippet.start(1)) + snippet[1] for snippet in found]


def with_animations_named(glb, *names):
    (length,) = struct.unpack_from("<I", glb, 12)
    gltf, rest = json.loads(glb[20 : 20 + length]), glb[20 + length :]
    gltf["animations"] = [gltf["animations"][0] | {"name": name} for name in names]
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest


def shell(line, folder):
    variables = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "SLURM_ARRAY_TASK_ID": "1"}
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", line], cwd=folder, env=variables, capture_output=True, text=True
    )
    assert result.returncode == 0, f"{line}\n{result.stderr}"
    return result.stdout


def write_stand_ins(folder):
    for name in ("room", "scene", "stage"):
        (folder / f"{name}.toml").write_text(STAND_IN)
    for name in ("model.glb", "bunny.obj", "part.obj", "part.stl"):
        shell(f"halation convert room.toml -o {name}", folder)
    for name in ("car", "chair", "forest", "house", "lego", "level", "room", "sofa", "teapot", "vase"):
        shutil.copy(folder / "model.glb", folder / f"{name}.glb")
    for name in ("fox", "robot"):
        (folder / f"{name}.glb").write_bytes(
            with_animations_named((folder / "model.glb").read_bytes(), "Walk", "Run")
        )
    corners = "v 0 0 0\nv 0 0 9\nv 9 0 0\nv 0 9 0\n"
    (folder / "room.obj").write_text(corners + "o floor\nf 1 2 3\no walls\nf 1 4 2\nf 1 3 4\n")
    shell("halation convert part.stl -o scan.ply", folder)
    shell("halation model.glb --size 24 --cameras sphere:2 -o capture/", folder)
    shell("halation model.glb --size 24 -o first.png --json > camera.json", folder)
    shutil.copy("/usr/share/assimp/models/FBX/box.fbx", folder / "chair.fbx")
    shell("for name in before after; do halation model.glb --size 24 -o $name.png; done", folder)
    for name in ("sky", "sunset"):
        (folder / f"{name}.hdr").write_bytes(
            b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + b"\x80" * 8
        )
    (folder / "skies").mkdir()
    for face in shutil.copytree(ROOT / "examples/parts/colonnade", folder / "skybox").iterdir():
        shutil.copy(face, folder / f"skies/dusk_{face.name}")
    (folder / "downloads").mkdir()
    shutil.copy(folder / "part.stl", folder / "downloads")
    shutil.copy(ROOT / "fuzz/seeds/hair/arrays.hair", folder / "model.hair")
    (folder / "scan.obj.gz").write_bytes(gzip.compress((folder / "part.obj").read_bytes()))
    (folder / "desks.csv").write_text("x,y,z,nx,ny,nz\n2,0.8,2,0,1,0\n")
    for name, page in (("drop", "simulation"), ("drape", "cloth"), ("bracket", "topology")):
        first_scene = snippets(ROOT / f"docs/{page}.md", "toml")[0]
        (folder / f"{name}.toml").write_text(first_scene.replace("replay =", "cell = 0.025\nreplay ="))
    shutil.copy(ROOT / "examples/parts/flip-paint.bsdf", folder / "vch_golden_yellow_rgb.bsdf")
    for name in ("logo.png", "boards.jpg"):
        Image.new("RGB", (4, 4), "tan").save(folder / name)
    shell(
        "halation model.glb --size 4 -o floor-light.exr && mkdir arrays models && cp chair.glb models", folder
    )
    np.savez(folder / "arrays/0030.npz", points=np.mgrid[:4, :4, :4].reshape(3, -1).T / 100, cell=0.02)
