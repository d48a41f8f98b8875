"""How halation and each of its peers is run and timed."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build-bench"
HALATION = ROOT / "build/halation"
WIDTH, HEIGHT, FRAMES = 1920, 1080, 15

Command = list[str | Path]
Environment = dict[str, str]
Size = tuple[int, int]


class RunError(Exception):
    """A program crashed or refused its job."""


@dataclass
class Sample:
    ms: float
    megabytes: float = 0


@dataclass
class Contender:
    name: str
    measure: Callable[[Path], Sample]  # Draws into the picture that it is given.
    picture: Path = WORK / "picture.png"
    samples: list[Sample] = field(default_factory=list)
    failure: str | None = None

    @property
    def ms(self) -> float:
        return median(sample.ms for sample in self.samples)

    @property
    def megabytes(self) -> float:
        return median(sample.megabytes for sample in self.samples)


def output_of(command: Command, environment: Environment | None = None, folder: Path = WORK) -> str:
    # Without LIBGL_ALWAYS_SOFTWARE, the peers would use a GPU where there is one.
    variables = {**os.environ, "LIBGL_ALWAYS_SOFTWARE": "1", **(environment or {})}
    result = subprocess.run(command, env=variables, cwd=folder, capture_output=True, text=True)
    if result.returncode < 0:
        raise RunError(f"crashes: {signal.strsignal(-result.returncode)}")
    if result.returncode > 0:
        raise RunError(f"exits with {result.returncode}: " + result.stderr.strip().rpartition("\n")[2])
    return result.stdout.strip()


def shader_cache(name: str) -> Environment:
    """Mesa's cache ignores the vector width, so a variant that shared one would run another's shaders."""
    return {"MESA_SHADER_CACHE_DIR": str(WORK / "shader-cache" / name.replace(" ", "-"))}


# One frame of a loaded scene.


def halation_frame(
    model: Path, aa: str, size: Size = (WIDTH, HEIGHT), light: str = "--env none --shadows off"
) -> Contender:
    options = f"--size {size[0]}x{size[1]} --aa {aa} --repeat {FRAMES} --json"
    like_llvmpipe = f"{light} --exposure 0 --tonemap none --background #000000"

    def measure(picture: Path) -> Sample:
        report = output_of(
            [HALATION, "render", model, "-o", picture, *options.split(), *like_llvmpipe.split()]
        )
        return Sample(json.loads(report)["ms"]["render"])

    return Contender("halation", measure)


def llvmpipe_variants() -> dict[str, Environment]:
    variants: dict[str, Environment] = {"Debian": {}}
    if (WORK / "mesa/lib").is_dir():
        for bits in ("256", "512"):
            variants[f"conda-forge {bits}-bit"] = {
                "LD_LIBRARY_PATH": str(WORK / "mesa/lib"),
                "LP_NATIVE_VECTOR_WIDTH": bits,
            }
    return {name: environment | shader_cache(name) for name, environment in variants.items()}


def list_shadow_maps(model: Path, size: Size) -> Path:
    listing = WORK / "shadow-maps.txt"
    listing.write_text(output_of([ROOT / "build/bench/bench_shadow_maps", model, *map(str, size)]))
    return listing


def llvmpipe_frame(
    model: Path,
    variant: str,
    samples: int = 1,
    scale: int = 1,
    size: Size = (WIDTH, HEIGHT),
    shadow_maps: Path | None = None,
) -> Contender:
    numbers = [str(number) for number in (scale * size[0], scale * size[1], samples, FRAMES)]
    maps = [shadow_maps] if shadow_maps else []

    def measure(picture: Path) -> Sample:
        report = output_of([WORK / "llvmpipe", model, *numbers, picture, *maps], llvmpipe_variants()[variant])
        return Sample(float(report.splitlines()[-1]))

    return Contender(variant + (", MSAA" if samples > 1 else ", double size" if scale > 1 else ""), measure)


# A whole process, from file to PNG.


def output_and_peak(command: Command, environment: Environment | None = None) -> tuple[str, float]:
    """GNU time reads the peak, in MB: a child of this process would start with this process's as its own."""
    peak = WORK / "peak-kilobytes"
    output = output_of(["/usr/bin/time", "-f", "%M", "-o", peak, *command], environment)
    return output, int(peak.read_text()) / 1024


def whole_process(name: str, command_for: Callable[[Path], Command], environment: Environment) -> Contender:
    def measure(picture: Path) -> Sample:
        start = time.perf_counter()
        _, megabytes = output_and_peak(command_for(picture), environment)
        return Sample(1000 * (time.perf_counter() - start), megabytes)

    return Contender(name, measure)


def halation_process(model: Path) -> Contender:
    return whole_process("halation", lambda picture: [HALATION, "render", model, "-o", picture], {})


def debian_f3d(model: Path, display: Environment) -> Contender:
    # --dry-run only stops F3D from reading its configuration files.
    command: Command = ["f3d", model, "--dry-run", "--resolution", "1024,1024", "--output"]
    return whole_process("Debian's F3D", lambda picture: [*command, picture], display | shader_cache("f3d"))


def pypi_f3d(model: Path, backend: str, display: Environment) -> Contender:
    command: Command = [sys.executable, ROOT / "bench/peers/f3d_render.py", backend, model]
    environment = (display if backend == "glx" else {}) | shader_cache(f"f3d {backend}")
    return whole_process(f"PyPI's f3d, {backend}", lambda picture: [*command, picture], environment)


@contextmanager
def virtual_display() -> Iterator[Environment]:
    """Runs Xvfb, which prints a free display's number once it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1280x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout is not None
            yield {"DISPLAY": ":" + server.stdout.readline().strip()}
        finally:
            server.terminate()


def versions(small_model: Path) -> dict[str, str]:
    found = {"halation": output_of([HALATION, "--version"])}
    for variant, environment in llvmpipe_variants().items():
        command: Command = [WORK / "llvmpipe", small_model, "64", "64", "1", "1", WORK / "picture.png"]
        try:
            found[f"llvmpipe, {variant}"] = output_of(command, environment).splitlines()[0]
        except RunError as error:
            found[f"llvmpipe, {variant}"] = str(error)
    found["Debian's F3D"] = output_of(["dpkg-query", "-W", "-f", "${Version}", "f3d"])
    found["assimp"] = output_of(["dpkg-query", "-W", "-f", "${Version}", "libassimp-dev"])
    found["PyPI's f3d"] = metadata.version("f3d")
    return found
