import shutil
from pathlib import Path

import halation as hl
import manual
import numpy as np
import pytest
import trimesh

RENDERERS = {
    "raster": {},
    "whitted": {"renderer": "whitted"},
    "path": {"renderer": "path", "spp": 64, "denoise": "off", "adaptive": "off"},
}


@pytest.fixture(params=RENDERERS)
def renderer(request):
    """The options that choose each renderer in turn."""
    return RENDERERS[request.param]


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def model_file():
    return Path(__file__).parents[2] / "examples" / "first-light.glb"


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    manual.write_stand_ins(folder)
    return folder


@pytest.fixture
def among_stand_ins(stand_ins, tmp_path, monkeypatch):
    """The working folder, which has the files that the manual names."""
    shutil.copytree(stand_ins, tmp_path, dirs_exist_ok=True)
    (tmp_path / "examples").symlink_to(manual.ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def square():
    """Vertices and faces: two units wide, around the origin, facing +Z."""
    return np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]), np.array([[0, 1, 2], [0, 2, 3]])


@pytest.fixture
def front():
    """A camera that sees that square in rows and columns 8 to 23, of 32."""
    return hl.Camera.ortho_at((0, 0, 5), height=4, size=32)


@pytest.fixture
def ball():
    """A scene of one sphere of radius 1."""
    sphere = trimesh.creation.icosphere(2)
    scene = hl.Scene()
    scene.add_mesh(sphere.vertices, sphere.faces, name="ball")
    return scene
