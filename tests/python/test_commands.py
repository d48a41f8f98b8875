"""The commands in the docs and in --help, run smaller, on stand-ins for the files that they name."""

import re
import runpy
import subprocess
import sys
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from manual import PAGES, PROGRAM, ROOT, shell, snippets

SMALLER = {
    r"--size \S+": "--size 24",
    r"--spp \d+": "--spp 32",
    r"--time \S+": "--time 0.05",
    r"--duration \S+": "--duration 0.1",
    r"--patches \d+": "--patches 300",
    r"--light-field \d+": "--light-field 2",
    r"--density \d+": "--density 4",
    r" --port \d+": "",
    r"sphere:\d+": "sphere:2",
    r"--focus \d+,\d+": "--focus 12,12",
}


def commands_in(page):
    lines = (re.sub(r"\s+#.*", "", line) for block in snippets(page, "sh") for line in block.splitlines())
    return [line for line in lines if re.search(r"\bhalation ", line)]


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


def page_served_by(line):
    with subprocess.Popen([PROGRAM, *line.split()[1:]], stdout=subprocess.PIPE, text=True) as viewer:
        try:
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            with browser.open(viewer.stdout.readline().strip()) as page:
                return page.read()
        finally:
            viewer.kill()


@pytest.fixture
def run_all(among_stand_ins):
    def run(lines):
        for given in lines:
            line = re.sub(r"^ssh .* server ", "", given.replace("build/halation", "halation"))
            line = re.sub(r"halation [^|>&)]+", shrunk, line)
            if line.startswith("halation view "):
                assert b"<html" in page_served_by(line)
            elif "--device cuda" in line:
                shell(
                    f"said=$({line} 2>&1) || grep -E 'found no GPU|needs a build' <<<$said", among_stand_ins
                )
            else:
                shell(line, among_stand_ins)

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_a_page_s_commands_succeed_in_order(page, run_all):
    run_all(commands_in(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_s_links_and_pictures_are_there(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_one_script_draws_the_gallery(tmp_path, monkeypatch):
    run = subprocess.run

    def run_smaller(words, **rest):
        line = re.sub(".+", shrunk, " ".join(["halation", *map(str, words[1:])]))
        return run([words[0], *line.split()[1:]], **rest)

    monkeypatch.setattr(subprocess, "run", run_smaller)
    monkeypatch.setattr(
        sys, "argv", ["", "still-life", "gallery", f"--program={PROGRAM}", f"--into={tmp_path}"]
    )
    runpy.run_path(ROOT / "scripts/make_pictures.py", run_name="__main__")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["gallery.jpg", "still-life.jpg"]


def test_the_examples_in_help_succeed(run_all, tmp_path):
    examples = shell("halation --help", tmp_path).partition("Examples:\n")[2].strip().splitlines()
    assert len(examples) > 10
    run_all(line.strip().partition("  ")[0] for line in examples)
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
        ("--renderer = p", ["path"]),
        ("--layers d", ["depth", "distance"]),
    ],
)
def test_bash_completes(typed, offered, tmp_path):
    (tmp_path / "viola da gamba.glb").touch()
    ask = f"COMP_WORDS=(halation {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _halation"
    answer = shell(
        f'source <(halation completions bash); {ask}; printf "%s\\n" "${{COMPREPLY[@]}}"', tmp_path
    )
    assert answer.strip().splitlines() == offered
