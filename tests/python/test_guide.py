import re
import shutil
from pathlib import Path

GUIDE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_run_in_order(model_file, tmp_path, monkeypatch):
    shutil.copy(model_file, tmp_path / "model.glb")
    monkeypatch.chdir(tmp_path)
    text, names = GUIDE.read_text(), {}
    for example in re.finditer(r"```python\n(.*?)```", text, re.DOTALL):
        lines_above = "\n" * text.count("\n", 0, example.start(1))
        exec(compile(lines_above + example[1], GUIDE, "exec"), names)
    assert (tmp_path / "dataset" / "transforms.json").exists()
