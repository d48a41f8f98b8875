"""The Python and the TOML in the docs run, on stand-ins for the files that they name."""

import shutil
import sys
from unittest import mock

import halation as hl
import pytest
from manual import PAGES, snippets

# Dask closes its sockets and files in its own time.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)

# What a page's Python takes for granted.
GIVEN = {
    "cameras.md": "import halation as hl",
    "light-fields.md": "import halation as hl; scene = hl.load('room.glb')",
    "view-factors.md": "import halation as hl; positions, normals = [[2, 1, 2]], [[0, 1, 0]]",
}
SMALLER = {
    "size=512": "size=16",
    '"model.glb", 1000': '"model.glb", 2',
    'turntable=True, renderer="path"': 'turntable=True, renderer="path", size=16, spp=1, duration=0.1',
    "skip_existing=True": "skip_existing=True, size=16, spp=1, duration=0.1",
    "replay = 4": "replay = 4\ncell = 0.025",
}
# The scene files that fragments stand in, by words of the fragment.
AROUND = {
    'focus = "head"': 'object.head = {{ shape = "box", size = [1, 4, 1], material.emission = 200 }}\n{}',
    'camera = "guard"': '[object]\nshape = "box"\n{}\n[camera.guard]\neye = [0, 0, 3]',
    'legs = "brass"': "{}\n[material.brass]\n[material.oak]",
    "[material.floor]": '{}\n[object]\nshape = "box"\nunwrap.uv_set = 1\nmaterial = "floor"',
    'patterns = "wood"': '{}\n[object]\nshape = "box"\nmaterial = "rust"',
    "[material.moon]": '{}\n[object]\nshape = "box"\nmaterial = "moon"',
    "ring = { conductor": '{}\n[object]\nshape = "box"\nmaterial = "paint"',
}


def pages_with(language):
    pages = [page for page in PAGES if snippets(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def shrunk(snippet):
    for text, smaller in SMALLER.items():
        snippet = snippet.replace(text, smaller)
    return snippet


@pages_with("python")
def test_a_page_s_python_runs_in_order(page, among_stand_ins, model_file, monkeypatch):
    shutil.copy(model_file, "model.glb")
    queue = mock.Mock()
    queue.SLURMCluster().get_client.return_value = None  # So a local cluster stands in for Slurm's.
    monkeypatch.setitem(sys.modules, "dask_jobqueue", queue)
    names = {"__name__": "__main__"}
    exec(GIVEN.get(page.name, ""), names)
    for snippet in snippets(page, "python"):
        exec(compile(shrunk(snippet), page, "exec"), names)


@pages_with("toml")
def test_a_page_s_scenes_load_and_show_without_warnings(page, among_stand_ins):
    file = among_stand_ins / f"{page.stem}-page.toml"
    for snippet in snippets(page, "toml"):
        around = next((around for words, around in AROUND.items() if words in snippet), "{}")
        file.write_text(around.format(shrunk(snippet)))
        hl.render(file, size=16, spp=1)
