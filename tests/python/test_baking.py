import json
import subprocess
import sys

import halation as hl
import numpy as np
import pytest

SMALL = {"resolution": 32, "spp": 8, "patches": 100}


@pytest.fixture
def wall(square):
    scene = hl.Scene()
    scene.add_mesh(*square)
    return scene


def test_an_open_wall_takes_all_of_an_even_sky(wall, front):
    baked = hl.bake(wall, env=(2, 2, 2), exposure=-1, tonemap="none", **SMALL)
    assert baked.light_map.shape == (32, 32, 3)
    assert baked.light_map.mean() == pytest.approx(2, rel=0.03)
    assert (baked.uv_set, baked.exposure, baked.stopped) == (1, -1, False)
    lit = hl.render(wall, front, env=(1, 1, 1)).linear[16, 16]
    assert hl.render(baked.scene, front, env="none").linear[16, 16] == pytest.approx(lit, abs=0.03)


def test_the_command_writes_the_same_files(wall, tmp_path):
    wall.save(tmp_path / "wall.glb")
    files = hl.bake(tmp_path / "wall.glb", **SMALL).save(tmp_path / "a.glb")
    flags = [f"--{name}={value}" for name, value in SMALL.items()]
    command = [sys.executable, "-m", "halation", "bake", tmp_path / "wall.glb", "-o", tmp_path / "b.glb"]
    report = json.loads(subprocess.run([*command, *flags, "--json"], capture_output=True, check=True).stdout)
    assert (report["resolution"], report["error"]) == (32, None)
    assert [file.name for file in files] == ["a.glb", "a.light.exr"]
    for file, other in zip(files, report["outputs"], strict=True):
        assert file.read_bytes() == (tmp_path / other).read_bytes()
    assert subprocess.run([*command, "--resolution", "2"], capture_output=True).returncode == 2
    assert subprocess.run([*command, *flags, "--env", "none"], capture_output=True).returncode == 1


def test_occlusion_and_vertices(wall):
    assert np.allclose(hl.bake(wall, mode="occlusion", **SMALL).light_map, 1)
    assert hl.bake(wall, mode="occlusion", into="vertices").light_map is None


def test_mistakes_are_named(wall):
    with pytest.raises(TypeError, match="did you mean 'resolution'"):
        hl.bake(wall, resolutions=64)
    with pytest.raises(ValueError, match="resolution must be from 16"):
        hl.bake(wall, resolution=1)
    with pytest.raises(hl.Error, match="nothing gives light"):
        hl.bake(wall, env="none", **SMALL)
    with pytest.warns(hl.HalationWarning, match="stopped"):
        assert hl.bake(wall, on_progress=lambda done, left: False).stopped
