"""The page, used as a person would, in Chromium."""

import json
import shlex
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

# A square, 2 across, that faces +Z.
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"
MIDDLE = (220, 120)  # Of a picture of 440 x 240.


@pytest.fixture
def square(tmp_path):
    (tmp_path / "paint.mtl").write_text("newmtl paint\nKd 1 0 0\n")
    file = tmp_path / "it's a $square.obj"
    file.write_text("mtllib paint.mtl\nusemtl paint\n" + SQUARE)
    return file


def pixels(file):
    with Image.open(file) as image:
        return np.asarray(image.convert("RGBA"), int)


def saved(page):
    expect(page.locator("#picture")).to_have_attribute("data-state", "finished")
    with page.expect_download() as download:
        page.click("#save")
    return pixels(download.value.path())


def copied(page):
    page.evaluate("navigator.clipboard.writeText('')")
    page.click("#copy")
    deadline = time.monotonic() + 30
    while not (command := page.evaluate("navigator.clipboard.readText()")):
        assert time.monotonic() < deadline
        page.wait_for_timeout(10)
    return command


def flag(command, name):
    words = shlex.split(command)
    return words[words.index(f"--{name}") + 1]


def point(command, name):
    return np.array(flag(command, name).split(","), float)


def drawn_by(command, folder):
    subprocess.run(f"{command} -o drawn.png --quiet", shell=True, check=True, cwd=folder)
    return pixels(folder / "drawn.png")


def drag(page, right, down, **button):
    page.mouse.move(*MIDDLE)
    page.mouse.down(**button)
    page.mouse.move(MIDDLE[0] + right, MIDDLE[1] + down, steps=2)
    page.mouse.up(**button)


def test_a_drag_changes_the_picture_and_the_command_repeats_it(view, model, tmp_path):
    page = view(model, "--tonemap", "aces")
    before, shown = saved(page), page.locator("#picture").screenshot()
    drag(page, 90, 20)
    after = saved(page)
    assert np.abs(after - before).mean() > 2
    assert page.locator("#picture").screenshot() != shown
    assert flag(command := copied(page), "tonemap") == "aces"
    assert np.array_equal(drawn_by(command, tmp_path), after)


def test_a_switch_of_renderer_takes(view, model, tmp_path):
    page = view(model, "--spp", "20", "--size", "96x64", "--denoise", "builtin")
    rasterized = saved(page)
    page.get_by_role("button", name="Path", exact=True).click()
    traced = saved(page)
    expect(page.locator("#status")).to_contain_text("20 samples")
    assert np.abs(traced - rasterized).mean() > 0.5
    assert flag(command := copied(page), "renderer") == "path"
    assert np.abs(drawn_by(command, tmp_path) - traced).max() <= 1  # The samples are summed in another order.

    page.fill("#spp", "4096")
    page.press("#spp", "Enter")
    expect(page.locator("#status")).to_contain_text("of 4,096 samples")
    page.get_by_role("button", name="Raster").click()
    assert np.array_equal(saved(page), rasterized)


def test_a_switch_of_shading_takes(view, model, tmp_path):
    page = view(model, "--size", "96x64")
    physical = saved(page)
    page.select_option("#shading", "flat")
    assert flag(command := copied(page), "shading") == "flat"
    assert np.abs((flat := saved(page)) - physical).mean() > 0.5
    assert np.array_equal(drawn_by(command, tmp_path), flat)
    page.get_by_role("button", name="Path", exact=True).click()
    expect(page.locator("#status")).to_contain_text("samples")


def test_the_camera_moves_about_the_up_axis_far_from_the_origin(view, tmp_path):
    file = tmp_path / "survey.obj"
    file.write_text("v 4499999 0 -1\nv 4500001 0 -1\nv 4500001 0 1\nv 4499999 0 1\nf 1 2 3 4\n")
    page = view(file, "--up", "z", "--eye", "4500000,-4,0", "--target", "4500000,0,0", "--fov", "90")

    # The picture's half height, 120 pixels, spans 4 at the target.
    def expect_camera(eye, target):
        command = copied(page)
        for name, wanted in (("eye", eye), ("target", target)):
            assert point(command, name) - (4500000, 0, 0) == pytest.approx(wanted, abs=1e-3)

    drag(page, 60, 30, button="right")
    expect_camera((-2, -4, 1), (-2, 0, 1))
    page.mouse.dblclick(MIDDLE[0] + 75, MIDDLE[1] + 30)
    page.wait_for_event("response", lambda response: "/picture?" in response.url)
    expect_camera((0.5, -4, 0), (0.5, 0, 0))
    drag(page, -120, 0)
    expect_camera((4.5, 0, 0), (0.5, 0, 0))
    page.keyboard.press("+")
    expect_camera((0.5 + 4 / 1.2, 0, 0), (0.5, 0, 0))


def test_an_orthographic_side_and_its_layers(view, square, tmp_path):
    page = view(square, "--view", "front", "--ortho")
    width = np.count_nonzero(saved(page)[120, :, 3])
    page.keyboard.press("-")
    smaller = saved(page)
    assert np.count_nonzero(smaller[120, :, 3]) == pytest.approx(width / 1.2, abs=2)
    assert np.array_equal(drawn_by(copied(page), tmp_path), smaller)
    page.select_option("#layer", "normal")
    assert saved(page)[120, 220] == pytest.approx((128, 128, 255, 255), abs=1)
    page.select_option("#layer", label="Overdraw")
    counted = saved(page)
    assert tuple(counted[120, 220]) == (0x20, 0x80, 0xE0, 255)
    assert np.array_equal(drawn_by(copied(page), tmp_path), counted)


def test_it_reloads_and_keeps_the_last_good_scene(view, square):
    page = view(square)
    drag(page, 20, 0)
    eye = flag(copied(page), "eye")
    with page.expect_response(lambda response: "/picture?" in response.url and "draft" in response.url):
        square.with_name("paint.mtl").write_text("newmtl paint\nKd 0 0 1\n")
    blue = saved(page)
    assert blue[120, 220, 2] > blue[120, 220, 0] + 100

    good = square.read_text()
    square.write_text(good + "f 1 2 9\n")
    expect(page.get_by_role("alert")).to_contain_text("line 8")
    assert np.array_equal(saved(page), blue)
    square.write_text(good + "v 0 9 0\nf 3 4 5\n")
    expect(page.locator("#counts")).to_have_text("3 triangles")
    expect(page.get_by_role("alert")).to_be_hidden()
    assert flag(copied(page), "eye") == eye


def write_gltf(file, name):
    """A triangle that slides along X for 2 s, under a bright sun. Its parts are all called `name`."""
    numbers = np.array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 1, 0, 0], "<f4")
    numbers.tofile(file.with_name("numbers.bin"))
    accessors = [(0, 3, "VEC3"), (36, 2, "SCALAR"), (44, 2, "VEC3")]
    sun = {"KHR_lights_punctual": {"light": 0}}
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 5000}]}},
        "buffers": [{"uri": "numbers.bin", "byteLength": numbers.nbytes}],
        "bufferViews": [{"buffer": 0, "byteLength": numbers.nbytes}],
        "accessors": [
            {"bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": 5126}
            for offset, count, kind in accessors
        ],
        "images": [{"uri": f"{name}.png"}],
        "textures": [{"source": 0}],
        "materials": [{"doubleSided": True, "emissiveTexture": {"index": 0}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "cameras": [{"name": name, "type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 3], "extensions": sun}],
        "scenes": [{"nodes": [0, 1]}],
        "animations": [
            {
                "name": name,
                "samplers": [{"input": 1, "output": 2}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            }
        ],
    }
    file.write_text(json.dumps(document))
    return file


def test_names_show_as_text(view, tmp_path):
    name = "<b class=named>bold"
    page = view(write_gltf(tmp_path / f"{name}.gltf", name))
    for place in ("#name", "#camera", "#animation", "#warnings"):
        expect(page.locator(place)).to_contain_text(name)
    assert page.locator(".named").count() == 0


def test_the_timeline_scrubs_and_plays_at_one_exposure(view, tmp_path):
    page = view(write_gltf(tmp_path / "slide.gltf", "it's sliding"))

    def left_edge():
        return np.flatnonzero(saved(page)[:, :, 3].any(axis=0))[0]

    at_rest, exposure = left_edge(), flag(copied(page), "exposure")
    page.fill("#scrubber", "1")
    half_height = len(saved(page)) / 2
    assert left_edge() - at_rest == pytest.approx(half_height * 0.5 / 3 / np.tan(0.5), abs=1)

    drag(page, 160, 0)  # To the side that the sun does not light.
    assert flag(command := copied(page), "exposure") == exposure != "0"
    assert point(command, "target") == pytest.approx((0, 0, 0), abs=1e-3)
    assert np.array_equal(drawn_by(command, tmp_path), saved(page))
    page.click("#play")
    expect(page.locator("#clock")).not_to_have_text("1.00 / 2.00 s")


THROWN = """
[[object]]
shape = "box"
position = [0, 0, 0]
animate = [{ time = 0, position = [0, 0, 0] }, { time = 2, position = [0, 9, 0] }]
"""


def test_automatic_framing_holds_all_of_an_animation(view, tmp_path):
    (scene := tmp_path / "thrown.toml").write_text(THROWN)
    page = view(scene)
    with page.expect_response(lambda response: "/framing" in response.url):
        page.fill("#scrubber", "2")
    deadline = time.monotonic() + 30
    while point(copied(page), "target")[1] < 3:
        assert time.monotonic() < deadline
        page.wait_for_timeout(10)
    rows = np.flatnonzero(saved(page)[:, :, 3].any(axis=1))
    assert 0 < rows[0] < rows[-1] < 60


def test_the_rest_pose_wins_over_a_scene_files_time(view, tmp_path):
    (scene := tmp_path / "thrown.toml").write_text("render.time = 2\ncamera.eye = [0, 0, 5]" + THROWN)
    page = view(scene)
    assert not saved(page)[:, :, 3].any()
    page.select_option("#animation", label="Rest pose")
    assert saved(page)[:, :, 3].any()
    assert np.array_equal(drawn_by(copied(page), tmp_path), saved(page))


def test_a_shutter_is_left_behind_with_the_path_tracer(view, square):
    page = view(square, "--renderer", "path", "--spp", "1", "--denoise", "off", "--shutter", "0.1")
    page.get_by_text("Raster").click()
    assert "--shutter" not in copied(page)
