"""A turntable of the sofa, from file to MP4, against Blender's Workbench with the same cameras."""

import sys
from pathlib import Path

from contenders import (
    HALATION,
    ROOT,
    WORK,
    Command,
    Contender,
    Environment,
    output_of,
    shader_cache,
    virtual_display,
    whole_process,
)
from sections import Row, Settings, corpus_folder, print_table

SIZE, FRAMES = 1024, 120
# Workbench has no count of four samples, which is halation's. These lie on either side.
ANTIALIASING = {"5 samples": "5", "FXAA": "FXAA"}


def halation(model: Path, output: Path) -> Command:
    options = f"--turntable --size {SIZE} --fps 30 --duration {FRAMES}/30 --json"
    return [HALATION, "render", model, "-o", output, *options.split()]


def workbench(model: Path, cameras: Path, name: str, display: Environment) -> Contender:
    blender = "blender -b --factory-startup --python-exit-code 1 -P"
    script = ROOT / "bench/peers/workbench_turntable.py"
    command: Command = [*blender.split(), script, "--", model, cameras, ANTIALIASING[name]]
    environment = display | shader_cache("workbench")
    return whole_process(f"Workbench, {name}", lambda video: [*command, video], environment)


def row(entrant: Contender, ours: Contender) -> Row:
    probe = "ffprobe -v error -of csv=p=0 -show_entries stream=width,height,nb_frames"
    shape = output_of([*probe.split(), entrant.picture])
    if shape != f"{SIZE},{SIZE},{FRAMES}":
        sys.exit(f"{entrant.name} wrote a video of {shape}")
    return {
        "Program": entrant.name,
        "Seconds": f"{entrant.ms / 1000:.2f}",
        "halation's speed-up": f"{entrant.ms / ours.ms:.1f}x",
        "Peak MB of its largest process": f"{entrant.megabytes:.0f}",
        "Video kB": f"{entrant.picture.stat().st_size / 1000:.0f}",
    }


def turntable(settings: Settings) -> None:
    if not (corpus := corpus_folder("the turntable")):
        return
    model, folder = corpus / "gltf/GlamVelvetSofa.glb", WORK / "turntable"
    cameras = folder / "cameras.json"
    report = output_of(halation(model, folder / "{frame}.jpg"))
    cameras.write_text(report)
    with virtual_display() as display:
        ours = whole_process("halation", lambda video: halation(model, video), {})
        entrants = [ours, *(workbench(model, cameras, name, display) for name in ANTIALIASING)]
        for number in range(settings.rounds):
            print(f"turntable: round {number + 1} of {settings.rounds}", file=sys.stderr)
            for place, entrant in enumerate(entrants):
                entrant.picture = folder / f"video-{place}.mp4"
                entrant.picture.unlink(missing_ok=True)
                entrant.samples.append(entrant.measure(entrant.picture))
    title = f"A turntable of {FRAMES} frames at {SIZE} x {SIZE} to MP4, whole process, against Blender"
    print_table(title, [row(entrant, ours) for entrant in entrants])
