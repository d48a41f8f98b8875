#!/usr/bin/env python3
"""Render the pictures of the README and the docs. It needs Pillow."""

import argparse
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parent.parent
LABEL_HEIGHT = 26
GAP = 4
MOST_BYTES = 60_000
FILTERS = "nearest bilinear bicubic trilinear anisotropic"


@dataclass(frozen=True)
class Panel:
    label: str
    command: str  # The scene and flags, from the repository's root. The panel's size is the default --size.
    crop: tuple[int, int, int] | None = (
        None  # The left and top of a detail, and how many times to magnify it.
    )
    bake: str | None = None  # Flags for baking the scene first.
    refocus: str | None = None  # Flags for halation refocus, if the command makes a light field.


@dataclass(frozen=True)
class Picture:
    panels: list[Panel]
    size: tuple[int, int] = (200, 200)  # Of each panel.
    columns: int | None = None  # Default: a single row.


def each(command: str, values: str, crop: tuple[int, int, int] | None = None) -> list[Panel]:
    """A panel for each value of the flag that ends the command."""
    return [Panel(value, f"{command} {value}", crop) for value in values.split()]


def moments(**seconds: float) -> list[Panel]:
    """A panel for each example that is named, at its time."""
    return [
        Panel(f"{name}, at {time} s", f"examples/{name}.toml --time {time}") for name, time in seconds.items()
    ]


PICTURES = {
    "still-life": Picture([Panel("", "examples/still-life.toml --spp 192")], size=(880, 380)),
    "gallery": Picture(
        [
            Panel("Real metals and measured paint", "examples/metals.toml --spp 64"),
            Panel("Depth of field", "examples/bokeh.toml --spp 96"),
            Panel("A cloud", "examples/cloud.toml --renderer path"),
            Panel("Water", "examples/dam-break.toml --time 0.45 --renderer path"),
            Panel("Cloth", "examples/cloth.toml --time 0.55"),
            Panel("A fractal", "examples/mandelbulb.toml --spp 32"),
        ],
        size=(300, 200),
        columns=3,
    ),
    "white-balance": Picture(
        [
            Panel("no white balance", "examples/colors.toml --renderer path"),
            Panel("--white-balance 2700", "examples/colors.toml --renderer path --white-balance 2700"),
            Panel("--white-balance 9000", "examples/colors.toml --renderer path --white-balance 9000"),
        ],
        size=(340, 190),
    ),
    "shadows": Picture(
        [
            Panel("--shadows off", "examples/shadows.toml --shadows off"),
            Panel("shadow maps", "examples/shadows.toml"),
            Panel("shadow rays (whitted)", "examples/shadows.toml --renderer whitted"),
            Panel("--shadow-size 128", "examples/shadows.toml --shadow-size 128"),
            Panel("--diagnostic shadow-map", "examples/shadows.toml --diagnostic shadow-map"),
            Panel("path", "examples/shadows.toml --renderer path"),
        ],
        size=(330, 220),
        columns=3,
    ),
    "sky-shadow": Picture(
        [
            Panel("--shadows off", "examples/shadows-sky.toml --shadows off"),
            Panel("default", "examples/shadows-sky.toml"),
            Panel("--ground", "examples/shadows-sky.toml --ground"),
            Panel("--ground, path", "examples/shadows-sky.toml --ground --renderer path"),
        ],
        size=(250, 250),
    ),
    "radiosity": Picture(
        [
            Panel(f"--iterations {count}", f"examples/cornell.toml --solver jacobi --iterations {count}")
            for count in (1, 2, 3)
        ]
        + [
            Panel("converged", "examples/cornell.toml"),
            Panel("--show-patches", "examples/cornell.toml --show-patches --patches 3000 --size 400"),
        ]
    ),
    "baking": Picture(
        [
            Panel("path", "examples/shadows.toml --renderer path --spp 16"),
            Panel("baked, then drawn unlit", "examples/shadows.toml", bake="--resolution 512"),
            Panel("--mode occlusion", "examples/shadows.toml", bake="--mode occlusion --resolution 256"),
        ],
        size=(330, 220),
    ),
    "patterns": Picture(
        each("examples/patterns.toml --show", "gradient checker noise clouds marble wood volume rust"),
        size=(170, 170),
        columns=4,
    ),
    "maps": Picture(each("examples/maps.toml --show", "bump-map bump-pattern decal light-map")),
    "shading": Picture(each("examples/shading.toml --shading", "flat gouraud phong blinn pbr")),
    "texture-filters": Picture(
        [
            Panel(name, f"examples/filtering.toml --texture-filter {name} --size 600x450", (130, 40, 1))
            for name in FILTERS.split()
        ]
        + each("examples/filtering.toml --eye 0.4,0.55,0.38 --target 0.4,0,0.37 --texture-filter", FILTERS),
        size=(200, 140),
        columns=5,
    ),
    "skybox": Picture(each("examples/skybox.toml --renderer", "raster whitted path"), (320, 180)),
    "probe": Picture(
        [
            Panel("no probe", "examples/colonnade.toml"),
            Panel("--probe ball", "examples/colonnade.toml --probe ball"),
            Panel("whitted", "examples/colonnade.toml --renderer whitted"),
        ],
        (280, 280),
    ),
    "monitor": Picture(each("examples/monitor.toml --camera", "room guard"), (400, 300)),
    "diagnostics": Picture(
        each(
            "examples/diagnostics.toml --size 1080x660 --diagnostic",
            "mip-level overdraw barycentrics uv-checker",
        ),
        size=(360, 220),
        columns=2,
    ),
    "antialiasing": Picture(
        [
            Panel(label, f"examples/spokes.toml --size 128 --aa {flags}", (56, 10, 3))
            for label, flags in {
                "none": "none",
                "fxaa": "fxaa",
                "msaa, 2 samples": "msaa --aa-samples 2",
                "msaa, 4": "msaa",
                "ssaa, 16": "ssaa",
            }.items()
        ],
        size=(180, 192),
    ),
    "visibility": Picture(each("examples/crossing.toml --visibility", "zbuffer painter"), size=(500, 250)),
    "cameras": Picture(
        [
            Panel("f/32, 2 s", "examples/bokeh.toml --f-number 32 --shutter 2.13"),
            Panel("f/4, 1/30 s", "examples/bokeh.toml"),
            Panel("--blades 6 --focus near", "examples/bokeh.toml --blades 6 --focus near"),
            Panel("a double Gauss lens at f/2", "examples/bokeh.toml --camera gauss"),
        ],
        size=(450, 300),
        columns=2,
    ),
    "panorama": Picture(
        [
            Panel(
                "--panorama",
                "examples/colonnade.toml --panorama --eye 0,1,1.3 --target 0,1,0 --renderer whitted",
            )
        ],
        size=(800, 400),
    ),
    "light-field": Picture(
        [
            Panel(flags, "examples/bokeh.toml --light-field 5", refocus=flags)
            for flags in ("--focus 0.39", "--focus infinity", "--f-number 1000", "--shift 1,0")
        ],
        size=(360, 240),
        columns=2,
    ),
    "metals": Picture(each("examples/metals.toml --spp 48 --renderer", "path raster"), size=(480, 320)),
    "hair": Picture(
        each("examples/hair.toml --spp 48 --renderer", "raster path"), size=(600, 260), columns=1
    ),
    "media": Picture(
        [
            Panel(f"{name}, {renderer}", f"examples/{name}.toml --renderer {renderer}")
            for renderer in ("path", "raster")
            for name in ("cloud", "fog", "fire", "milk")
        ],
        size=(252, 168),
        columns=4,
    ),
    "particles": Picture(
        [
            Panel(f"{name}, {time} s", f"examples/{name}.toml --time {time}")
            for name in ("particles", "springs")
            for time in (0, 0.4, 1.2)
        ],
        size=(330, 186),
        columns=3,
    ),
    "elastic": Picture(each("examples/elastic.toml --time", "0 0.4 0.8"), size=(330, 186)),
    "topology": Picture(each("examples/bracket.toml --time", "0.4 0.8 3.9"), size=(330, 186)),
    "cloth": Picture(moments(cloth=0.55, flag=1.5, ropes=2), size=(330, 220)),
    "rigid-bodies": Picture(moments(drop=4, tower=1.1, joints=1.1), size=(340, 191)),
    "fluids": Picture(
        [
            Panel("dam-break, path traced", "examples/dam-break.toml --time 0.45 --renderer path"),
            *moments(**{"dam-break": 1.3}, smoke=3, sand=2.5, snow=0.3, jelly=0.42),
        ],
        size=(330, 220),
        columns=3,
    ),
}


def render(program: Path, panel: Panel, size: tuple[int, int]) -> Image.Image:
    flags = shlex.split(panel.command)
    if "--size" not in flags:
        flags += ["--size", f"{size[0]}x{size[1]}"]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "panel.png"
        if panel.bake:
            baked = output.with_suffix(".glb")
            baking = [flags[0], *shlex.split(panel.bake), "--quiet", "-o", str(baked)]
            subprocess.run([program, "bake", *baking], cwd=ROOT, check=True)
            flags[0] = str(baked)
        rendered = output if panel.refocus is None else output.with_suffix(".npz")
        subprocess.run([program, "render", *flags, "--quiet", "-o", rendered], cwd=ROOT, check=True)
        if panel.refocus is not None:
            refocusing = [str(rendered), *shlex.split(panel.refocus), "--quiet", "-o", str(output)]
            subprocess.run([program, "refocus", *refocusing], check=True)
        image = Image.open(output).convert("RGBA")
    if panel.crop:
        left, top, times = panel.crop
        detail = (left, top, left + size[0] / times, top + size[1] / times)
        return image.resize(size, Image.Resampling.NEAREST, detail)
    return image.resize(size, Image.Resampling.LANCZOS)


def compose(program: Path, picture: Picture) -> Image.Image:
    width, height = picture.size
    columns = picture.columns or len(picture.panels)
    rows = -(-len(picture.panels) // columns)
    pitch = height + (LABEL_HEIGHT if picture.panels[0].label else 0)
    sheet = Image.new("RGB", (columns * (width + GAP) - GAP, rows * pitch), "white")
    font = ImageFont.load_default(15)
    for i, panel in enumerate(picture.panels):
        left, top = i % columns * (width + GAP), i // columns * pitch
        image = render(program, panel, picture.size)
        sheet.paste(image, (left, top), image)
        middle = (left + width / 2, top + height + LABEL_HEIGHT / 2)
        ImageDraw.Draw(sheet).text(middle, panel.label, "#303030", font, anchor="mm")
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--program", type=Path, default=ROOT / "build/halation", help="default: build/halation"
    )
    parser.add_argument("--into", type=Path, default=ROOT / "docs", help="a folder; default: docs")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(PICTURES)}")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in PICTURES]:
        parser.error(f"no picture is named {unknown[0]}; there are {', '.join(PICTURES)}")
    for name in arguments.names or PICTURES:
        path = arguments.into / f"{name}.jpg"
        sheet = compose(arguments.program.resolve(), PICTURES[name])
        for quality in range(85, 45, -5):
            sheet.save(path, quality=quality, subsampling=0 if quality > 75 else 2, optimize=True)
            if path.stat().st_size < MOST_BYTES:
                break
        print(f"{path}: {path.stat().st_size / 1000:.0f} KB")


if __name__ == "__main__":
    main()
