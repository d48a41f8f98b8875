"""Building scenes in the words of a scene file."""

import json
import pickle
import re

import halation as hl
import numpy as np
import pytest
import trimesh
from halation.material import to_native
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from trimesh.transformations import translation_matrix

STAGE = """
[render]
size = [96, 64]
spp = 4
layers = ["id"]

[camera]
eye = [0, 2, 6]
target = [0, 0.5, 0]
fov = 40

[light]
key = { kind = "area", position = [2, 3, 2], target = [0, 0, 0], size = [2, 1], lumens = 80 }
rim = { kind = "spot", position = [-1, 3, 0], color = "#ff8040", candela = 9 }
day = { kind = "sun", position = [-1, 2, 3], lux = 0.5 }

[material]
gold = { color = [1.0, 0.77, 0.34], metallic = 1, roughness = 0.2 }

[[object]]
file = "model.glb"
fit = 1.5
anchor = "bottom"
position = [1.5, 0, 0]

[[object]]
shape = "difference"
of = [
    { shape = "sphere" },
    { shape = "cylinder", radius = 0.2, height = 2, material = { color = "#c83c28" } },
]
material = "gold"
rotation = [60, 0, 0]
position = [0, 0.5, 0]

[[object]]
shape = "sphere"
radius = 0.3
position = [-1.2, 0.3, 1]
material = { transmission = 1, roughness = 0 }

[[object]]
group = [
    { shape = "cone", radius = 0.1, height = 0.4, array = { kind = "list", at = [[0, 0, 0], [1, 0, 0]] } },
]
position = [0, 0.2, 2]

[[object]]
shape = "heights"
image = "land.png"
size = [8, 0.2, 8]
position = [0, -0.1, 0]
material = { color_texture = { file = "land.png", scale = 3 } }
"""


@pytest.fixture
def folder(tmp_path, model_file, rng):
    (tmp_path / "model.glb").write_bytes(model_file.read_bytes())
    Image.fromarray(rng.integers(0, 256, (5, 7), np.uint8)).save(tmp_path / "land.png")
    (tmp_path / "stage.toml").write_text(STAGE)
    return tmp_path


def test_python_builds_the_scene_that_a_file_does(folder):
    land = np.asarray(Image.open(folder / "land.png"))
    scene = hl.Scene()
    scene.add(render={"size": (96, 64), "spp": 4, "layers": ["id"], "env": "none"})
    scene.add_camera(eye=np.array([0, 2, 6]), target=(0, 0.5, 0), fov=np.float32(40))
    scene.add_light("area", position=(2, 3, 2), target=(0, 0, 0), size=(2, 1), lumens=80)
    scene.add_light("spot", position=(-1, 3, 0), color=(255, 128, 64), candela=9)
    scene.add_light("sun", position=(-1, 2, 3), lux=0.5)
    scene.add_material("gold", color=(1.0, 0.77, 0.34), metallic=1, roughness=0.2)
    scene.add_object(file=folder / "model.glb", fit=1.5, anchor="bottom", position=(1.5, 0, 0))
    drill = {"shape": "cylinder", "radius": 0.2, "height": 2, "material": hl.Material("#c83c28")}
    scene.add_shape(
        "difference",
        of=[{"shape": "sphere"}, drill],
        material="gold",
        rotation=(60, 0, 0),
        position=(0, 0.5, 0),
    )
    glass = hl.Material(transmission=1, roughness=0)
    scene.add_shape("sphere", radius=0.3, position=(-1.2, 0.3, 1), material=glass)
    cones = {"shape": "cone", "radius": 0.1, "height": 0.4, "array": {"kind": "list", "at": np.eye(2, 3, -1)}}
    scene.add_object(group=[cones], position=(0, 0.2, 2))
    ground = {"color_texture": {"file": land, "scale": 3}}
    scene.add_shape("heights", image=land, size=(8, 0.2, 8), position=(0, -0.1, 0), material=ground)

    loaded = hl.load(folder / "stage.toml")
    assert [part.name for part in scene.parts] == [part.name for part in loaded.parts]
    for renderer in ("raster", "whitted", "path"):
        built, read, copied = (
            hl.render(each, renderer=renderer, denoise="off")
            for each in (scene, loaded, pickle.loads(pickle.dumps(scene)))
        )
        assert np.unique(read.id).tolist() == [0, 1, 2, 3, 4, 5]
        assert_array_equal(built.id, read.id)
        assert hl.diff(built, read).psnr > 50
        assert_array_equal(copied.color, built.color)


def test_a_files_render_table_holds_unless_a_keyword_says_otherwise(tmp_path, front):
    file = tmp_path / "ball.toml"
    file.write_text("""
        render = { renderer = "path", spp = 3, size = [12, 8], boxes = true, denoise = "off" }
        object = { shape = "sphere" }""")
    scene = hl.load(file)
    frames = [hl.render(scene, light="direct") for _ in range(2)]  # The rasterizer would refuse that.
    assert (frames[1].color.shape, frames[1].spp, list(frames[1].boxes)) == ((8, 12, 4), 3, [1])
    assert frames[1]._native.linear() is not None  # It will not be traced a second time.
    assert hl.render(file, size=5, spp=2).color.shape == (5, 5, 4)
    assert list(next(hl.render_many(scene, [front])).boxes) == [1]
    assert_array_equal(
        hl.render(scene, front, renderer="raster").color, hl.render(scene, front, renderer="raster").color
    )
    with pytest.raises(ValueError, match="light needs renderer path"):
        hl.render(scene, renderer="raster", light="direct")


@pytest.mark.parametrize(
    "keys",
    [
        {"transmission": 0.8},
        {"transmission": 1, "solid": False, "color": "#80c0ff"},
        {"emission_strength": 5},
        {"emission": "#ff8000", "emission_strength": 3, "specular_color": 0.5},
        {"anisotropy": 0.5, "anisotropy_rotation": 30},
        {"alpha": 0.5},
        {"alpha_cutoff": 0.3},
        {"metallic_texture": np.eye(2), "glossiness_texture": np.eye(2), "transmission_texture": np.eye(2)},
    ],
)
def test_a_materials_words_mean_what_a_scene_files_do(keys):
    scene = hl.Scene()
    ours, files = (
        to_native(material, colored=False, translucent=False) | {"name": "", "alpha_from_grey": True}
        for material in (hl.Material(**keys), scene.add_material("m", **keys))
    )
    for name, value in files.items():
        if name != "emission_strength":  # The scene holds only its product.
            assert ours[name] == (value if name.endswith("_texture") else pytest.approx(value)), name


def test_named_materials_last_and_models_do_not_shadow_them(ball, square):
    scene = hl.Scene()
    scene.add_material("paint", roughness=0.125)
    ball.parts[0].material = hl.Material(name="paint", roughness=1)
    scene.add_model(ball)
    scene.remove(scene.add_mesh(*square))
    scene = pickle.loads(pickle.dumps(scene))  # That drops what is unused.
    assert scene.add_shape("box", material="paint").material.roughness == 0.125
    assert scene.add_material("gloss", "paint", clearcoat=1).roughness == 0.125


def test_a_new_transform_keeps_an_objects_size(model_file):
    for keys in [{"shape": "sphere", "radius": 0.25}, {"file": model_file, "fit": 0.5}]:
        scene = hl.Scene()
        part = scene.add_object(**keys, position=(1, 2, 3))
        assert_allclose(part.transform, translation_matrix([1, 2, 3]))
        part.transform = translation_matrix([9, 0, 0])
        assert_allclose(np.ptp(scene.bounds, axis=0).max(), 0.5, atol=1e-3)
        assert_allclose(
            [part.vertices.min(axis=0), part.vertices.max(axis=0)], scene.bounds - [9, 0, 0], atol=1e-5
        )


def test_a_part_in_pieces_acts_as_one():
    scene = hl.Scene()
    boxes = [{"shape": "box", "position": (x, 0, 0), "rotation": (0, 90, 0), "scale": x} for x in (1, 3)]
    part = scene.add_object(group=boxes, separate=False)
    other = scene.add_shape("box", position=(0, 9, 0))
    assert_allclose(trimesh.Trimesh(part.vertices, part.faces).volume, 1 + 27)

    hits = scene.cast([[1.1, 0.2, 9], [3.1, 0.2, 9]], (0, 0, -1))
    weights = np.c_[1 - hits.barycentric.sum(axis=1), hits.barycentric]
    corners = part.vertices[part.faces[hits.triangle]]
    assert_allclose(np.einsum("rc,rcx->rx", weights, corners), [[1.1, 0.2, 0.5], [3.1, 0.2, 1.5]], atol=1e-5)

    part.vertices = part.vertices * [1, 2, 1] + [0, 0, 1]
    assert_allclose(hl.info(scene).objects[0].bounds, [[0.5, -3, -0.5], [4.5, 3, 2.5]], atol=1e-5)
    part.material = hl.Material("#102030", unlit=True)
    frame = hl.render(scene, size=48, view="front", layers="id", aa="none")
    assert (frame.color[frame.id == part.id] == [16, 32, 48, 255]).all()
    scene.remove(part)
    assert ([info.id for info in hl.info(scene).objects], hl.info(scene).triangles) == ([other.id], 12)


def test_what_comes_and_goes_leaves_nothing_behind(ball, folder):
    (folder / "lamp.toml").write_text('object = { shape = "box" }\nlight = { kind = "sun" }')
    light = ball.add_light("point")
    sizes = []
    for _ in range(4):
        light, old = ball.add_light("point"), light
        ball.remove(old)
        stage, camera = ball.add_object(file=folder / "lamp.toml"), ball.add_camera(eye=(0, 0, 1))
        ball.remove(ball.add_shape("box", material={"color_texture": np.eye(2)}))
        assert (stage.id, len(ball.lights)) == (2, 2)
        ball.remove(stage)
        ball.remove(camera)
        assert ball.lights == [light]
        sizes.append(len(pickle.dumps(ball)))
    assert len(set(sizes)) == 1


def test_spheres_share_a_mesh_until_one_changes():
    scene, red = hl.Scene(), hl.Material(roughness=0.25)
    balls = [scene.add_shape("sphere", radius=1 + x, position=(9 * x, 0, 0), material=red) for x in range(50)]
    assert len(pickle.dumps(scene)) < 2 * balls[0].vertices.nbytes * 4
    balls[0].material = hl.Material(roughness=1)
    balls.append(scene.add_shape("sphere", material=red))
    assert [ball.material.roughness for ball in balls] == [1] + [0.25] * 50
    assert_allclose(balls[7].vertices.max(), 8)


def test_heights_from_an_array_lie_as_an_image_does():
    scene = hl.Scene()
    scene.add_shape("heights", image=[[0.0, 0.25], [0.5, 1.0]], size=(2, 4, 2))
    hits = scene.cast([[0, 9, 0], [0.5, 9, -0.5]], (0, -1, 0))
    assert_allclose(
        hits.position[:, 1], np.array([0.4375, 0.359375]) * 4 - 2, atol=1e-3
    )  # Bilinear, by hand.


def test_own_paths_lead_anywhere_but_a_models_do_not(tmp_path, monkeypatch):
    for name in ("models", "maps", "work"):
        (tmp_path / name).mkdir()
    Image.new("RGB", (1, 1)).save(tmp_path / "maps" / "black.png")
    trimesh.creation.box().export(tmp_path / "maps" / "box.stl")
    (tmp_path / "models" / "nosy.toml").write_text('object = { file = "../maps/box.stl" }')
    nosy = json.dumps(
        {"asset": {"version": "2.0"}, "buffers": [{"uri": "../maps/box.stl", "byteLength": 36}]}
        | {
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "nodes": [{"mesh": 0}],
        }
    )
    (tmp_path / "models" / "nosy.gltf").write_text(nosy)
    monkeypatch.chdir(tmp_path / "work")
    scene, black = hl.Scene(), {"color_texture": tmp_path / "maps" / "black.png"}
    assert scene.add_object(file="../maps/box.stl", material=black).material.color_texture
    for name in ("nosy.toml", "nosy.gltf"):
        with pytest.raises(hl.Error, match="outside the model's folder"):
            scene.add_object(file=f"../models/{name}", material=black)
    scene.add_object(file="../models/nosy.toml", asset_root="..")
    with pytest.raises(FileNotFoundError, match=r"absent\.glb"):
        scene.add_object(file="absent.glb")
    assert len(scene.parts) == 2


MISTAKES = {
    'unknown key "raduis" in this sphere; did you mean "radius"?': lambda s: s.add_shape("sphere", raduis=1),
    "radius must be a number above 0, not nan": lambda s: s.add_shape("sphere", radius=np.nan),
    'there is no material "gold"': lambda s: s.add_shape("box", material="gold"),
    "position must be real numbers, not object": lambda s: s.add_shape("box", position=object()),
    "image must have shape (H, W)": lambda s: s.add_shape("heights", image=[1, 2]),
    "a Texture belongs in": lambda s: s.add_material("m", color_texture=hl.Texture(np.eye(2))),
    'did you mean "size"': lambda s: s.add(render={"sise": 8}),
    'this camera needs "eye"': lambda s: s.add_camera(),
    'did you mean "object"': lambda s: s.add(objects=[]),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(message, ball):
    before = pickle.dumps(ball)
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        MISTAKES[message](ball)
    assert pickle.dumps(ball) == before
