"""The commands in the docs and in --help, run smaller, on stand-ins for the files that they name."""

import gzip
import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("HALATION_PROGRAM", ROOT / "build/halation"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# These need a browser, another machine, a GPU, a build, or a format that halation does not write.
LEFT_OUT = re.compile(r"halation view |--device cuda|scripts/|\.fbx")
SMALLER = {
    r"--size \S+": "--size 24",
    r"--spp \d+": "--spp 32",
    r"--time \S+": "--time 0.05",
    r"--duration \S+": "--duration 0.1",
    r"--patches \d+": "--patches 300",
    r"--light-field \d+": "--light-field 2",
    r"--density \d+": "--density 4",
    r"sphere:\d+": "sphere:2",
    r"--focus \d+,\d+": "--focus 12,12",
}
STAND_IN = """
material.paint.color = "#c02020"
[object.walker]
shape = "box"
size = 0.2
animate.keys = [{ time = 0, position = [0, 0.1, -1] }, { time = 1, position = [1, 0.1, -1] }]
[object]
floor = { shape = "plane", size = 8 }
vase = { shape = "cylinder", radius = 0.2, position = [0, 0.5, 0], resolution = 8, material = "paint" }
hubcap = { shape = "box", size = 0.3, position = [1, 0.15, 0], material = { metallic = 1 } }
wheel_spare = { shape = "box", size = 0.3, position = [-1, 0.15, 0] }
wheel = { shape = "box", size = 0.2, array = { kind = "grid", count = [9, 1, 1], spacing = 0.3 } }
"""


def commands_in(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    lines = (re.sub(r"\s+#.*", "", line) for block in blocks for line in block.splitlines())
    return [line for line in lines if re.search(r"\bhalation ", line) and not LEFT_OUT.search(line)]


def shrunk(call):
    text = call[0]
    for pattern, smaller in SMALLER.items():
        text = re.sub(pattern, smaller, text)
    command = text.split()[1]
    if command == "bake":
        added = [
            "--spp 2",
            "--patches 300",
            *([] if "vertices" in text or "density" in text else ["--resolution 64"]),
        ]
    elif command == "simulate":
        added = ["--duration 0.1"]
    elif command == "render" or not command.replace("-", "").isalpha():
        is_film = re.search(r"\.mp4|\.gif|--turntable|frames/", text)
        added = ["--size 24", "--spp 2", "--patches 300", *(["--duration 0.1"] if is_film else [])]
    else:
        added = []
    return " ".join([text, *(flag for flag in added if flag.split()[0] not in text), ""])


def with_clip_named(glb, name):
    (length,) = struct.unpack_from("<I", glb, 12)
    gltf, rest = json.loads(glb[20 : 20 + length]), glb[20 + length :]
    gltf["animations"][0]["name"] = name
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


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    for name in ("room", "scene", "stage"):
        (folder / f"{name}.toml").write_text(STAND_IN)
    shell(
        "for name in model.glb room.obj part.obj part.stl; do halation convert room.toml -o $name; done",
        folder,
    )
    for name in ("car", "chair", "forest", "house", "lego", "level", "room", "sofa", "vase"):
        shutil.copy(folder / "model.glb", folder / f"{name}.glb")
    for name in ("fox", "robot"):
        (folder / f"{name}.glb").write_bytes(with_clip_named((folder / "model.glb").read_bytes(), "Walk"))
    shell("halation convert part.stl -o scan.ply", folder)
    shell("halation model.glb --size 24 --cameras sphere:2 -o capture/", folder)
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
        first_scene = re.search(r"```toml\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)[1]
        (folder / f"{name}.toml").write_text(first_scene.replace("replay =", "cell = 0.025\nreplay ="))
    return folder


@pytest.fixture
def run_all(stand_ins, tmp_path):
    shutil.copytree(stand_ins, tmp_path, dirs_exist_ok=True)
    (tmp_path / "examples").symlink_to(ROOT / "examples")

    def run(lines):
        for line in lines:
            shell(re.sub(r"halation [^|>&)]+", shrunk, line.replace("build/halation", "halation")), tmp_path)

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_a_page_s_commands_succeed_in_order(page, run_all):
    run_all(commands_in(page))


def test_the_examples_in_help_succeed(run_all, tmp_path):
    examples = shell("halation --help", tmp_path).partition("Examples:\n")[2].strip().splitlines()
    assert len(examples) > 10
    run_all(line.strip().partition("  ")[0] for line in examples if not LEFT_OUT.search(line))
    assert "halation bake room.glb" in shell("halation bake --help", tmp_path)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("vi", ["view", "view-factors", "viola da gamba.glb"]),
        ("a.glb --rende", ["--renderer"]),
        ("render --renderer r", ["raster", "radiosity"]),
        ("--spp vi", []),
        ("--env ''", ["studio", "none", "viola da gamba.glb"]),
        ("bake --mod", ["--mode"]),
        ("bake --rende", []),
        ("info -o vi", ["viola da gamba.glb"]),
        ("completions f", ["fish"]),
    ],
)
def test_bash_completes(typed, offered, tmp_path):
    (tmp_path / "viola da gamba.glb").touch()
    ask = f"COMP_WORDS=(halation {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _halation"
    answer = shell(
        f'source <(halation completions bash); {ask}; printf "%s\\n" "${{COMPREPLY[@]}}"', tmp_path
    )
    assert answer.strip().splitlines() == offered
