import re
import shutil
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
LAST_FILES = {
    "color.md": "balanced.png",
    "python.md": "dataset/transforms.json",
    "python-shapes.md": "rock.png",
    "python-animation.md": "spin.gif",
    "materials.md": "copper.bsdf",
    "hair.md": "hair.png",
    "topology.md": "plate.stl",
    "simulation.md": "motion.sim",
    "rigid-bodies.md": "heap.png",
}


@pytest.mark.parametrize("page", LAST_FILES)
def test_the_examples_run_in_order(page, model_file, tmp_path, monkeypatch):
    shutil.copy(model_file, tmp_path / "model.glb")
    monkeypatch.chdir(tmp_path)
    text, names = (DOCS / page).read_text(), {}
    for example in re.finditer(r"```python\n(.*?)```", text, re.DOTALL):
        lines_above = "\n" * text.count("\n", 0, example.start(1))
        exec(compile(lines_above + example[1], DOCS / page, "exec"), names)
    assert (tmp_path / LAST_FILES[page]).exists()
