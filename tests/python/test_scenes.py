import pickle

import halation as hl
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from trimesh.transformations import rotation_matrix, translation_matrix

UNLIT = hl.Material(unlit=True)
QUARTERS = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [90, 60, 30]]], np.uint8)
UV = np.array([[0, 1], [1, 1], [1, 0], [0, 0]])


def quarters_of(frame):
    return frame.color[12:21:8, 12:21:8, :3]


class Tensor:
    def __init__(self, values, needs_gradient=True):
        self.values, self.needs_gradient = values, needs_gradient

    def detach(self):
        return Tensor(self.values, False)

    def cpu(self):
        return self

    def __array__(self, dtype=None, copy=None):
        assert not self.needs_gradient
        return self.values


@pytest.mark.parametrize(
    "disguise",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        Tensor,
        lambda a: np.repeat(a, 2, axis=1)[:, ::2],
        lambda a: np.frombuffer(b"x" + a.tobytes(), a.dtype, offset=1).reshape(a.shape),
        *(lambda a, dtype=dtype: a.astype(dtype) for dtype in ["f2", "f4", ">f8", "g", "i1", ">i4"]),
    ],
)
def test_any_kind_of_array_serves(disguise, square):
    part = hl.Scene().add_mesh(*map(disguise, square), transform=disguise(np.diag([2, 2, 2, 1])))
    assert_array_equal(part.vertices, square[0])
    assert_array_equal(part.faces, square[1])


def test_unlit_colours_come_back_exactly(renderer, square, front, rng):
    for color in rng.integers(0, 256, (4, 3)):
        for looks in [
            {"colors": np.tile(color.astype(np.uint8), (4, 1)), "material": UNLIT},
            {"face_colors": [color, color], "material": UNLIT},
            {"material": UNLIT.replace(color="#" + bytes(color.tolist()).hex())},
        ]:
            scene = hl.Scene()
            scene.add_mesh(*square, **looks)
            assert (hl.render(scene, front, **renderer).color[12:20, 12:20] == [*color, 255]).all()


@pytest.mark.parametrize(("color", "expected"), [((0.2, 0.5, 1.0), (0.2, 0.5, 1)), ((1, 0, 0), (1, 0, 0))])
def test_floats_are_linear(color, expected, square, front):
    scene = hl.Scene()
    scene.add_mesh(*square, colors=color, material=UNLIT)
    assert_allclose(hl.render(scene, front).linear[16, 16, :3], expected, atol=1e-3)


@pytest.mark.parametrize("kind", ["array", "floats", "pillow", "palette", "file"])
def test_a_texture_starts_at_its_top_left(kind, square, front, tmp_path):
    Image.fromarray(QUARTERS).save(tmp_path / "quarters.png")
    image = {
        "array": QUARTERS,
        "floats": trimesh.visual.color.srgb_to_linear(QUARTERS),
        "pillow": Image.fromarray(QUARTERS),
        "palette": Image.fromarray(QUARTERS).quantize(),
        "file": tmp_path / "quarters.png",
    }[kind]
    scene = hl.Scene()
    scene.add_mesh(*square, uv=UV, material=UNLIT.replace(color_texture=hl.Texture(image, pixelated=True)))
    assert_array_equal(quarters_of(hl.render(scene, front)), QUARTERS)


def test_alpha_from_a_factor_a_texture_or_vertices(square, front):
    holes = np.dstack([QUARTERS, [[255, 0], [255, 255]]]).astype(np.uint8).repeat(8, 0).repeat(8, 1)
    for looks, expected in [
        ({"material": hl.Material((1.0, 1, 1, 0.5))}, [[128, 128], [128, 128]]),
        ({"colors": (9, 9, 9, 51)}, [[51, 51], [51, 51]]),
        ({"material": hl.Material(color_texture=holes, alpha_mode="mask")}, [[255, 0], [255, 255]]),
        ({"material": hl.Material(alpha_texture=holes[..., 3])}, [[255, 0], [255, 255]]),
    ]:
        scene = hl.Scene()
        scene.add_mesh(*square, uv=UV, **looks)
        assert_allclose(hl.render(scene, front).color[12:21:8, 12:21:8, 3], expected, atol=1)


@pytest.mark.parametrize("kind", ["image", "pbr"])
def test_trimesh_textures_are_upright(kind, square, front):
    image = Image.fromarray(QUARTERS.repeat(8, 0).repeat(8, 1))
    looks = (
        {"image": image}
        if kind == "image"
        else {"material": trimesh.visual.material.PBRMaterial(baseColorTexture=image)}
    )
    visual = trimesh.visual.TextureVisuals(uv=(square[0][:, :2] + 1) / 2, **looks)
    scene = hl.Scene()
    part = scene.add_trimesh(trimesh.Trimesh(*square, visual=visual, process=False))
    part.material = part.material.replace(unlit=True)
    assert_array_equal(quarters_of(hl.render(scene, front)), QUARTERS)


def test_a_trimesh_scene_looks_like_its_file(model_file):
    camera = hl.render(model_file, "auto", size=96).camera
    direct, converted = (
        hl.render(model, camera, "albedo,depth") for model in (model_file, trimesh.load(model_file))
    )
    assert np.mean(abs(direct.depth - converted.depth) > 1e-3) < 0.002
    assert abs(direct.albedo - converted.albedo).mean() < 0.002


def test_points_and_lines(front):
    cloud = trimesh.PointCloud([[1, 1, 0], [-1, -1, 0]], colors=[[255, 0, 0], [0, 0, 255]])
    path = trimesh.load_path([[-1, 1, 0], [0, 1, 0], [0, 0, 0]])
    path.colors = [[0, 255, 0]]
    scene = hl.Scene()
    scene.add_trimesh(trimesh.Scene([cloud, path]))
    scene.add_lines([[0, -1, 0], [1, -1, 0], [1, 0, 0]], colors="#102030")
    scene.add_points([[-1, 0, 0]], colors="#405060")
    color = hl.render(scene, front, point_size=5, line_width=4).color[..., :3]
    seen = color[[8, 24, 8, 12, 24, 20, 16], [24, 8, 12, 16, 20, 24, 8]].tolist()
    assert seen == [[255, 0, 0], [0, 0, 255], *[[0, 255, 0]] * 2, *[[16, 32, 48]] * 2, [64, 80, 96]]


@pytest.mark.parametrize("kind", ["point", "spot", "sun"])
def test_linear_is_in_nits_whatever_the_meter_says(kind, renderer, square):
    scene = hl.Scene()
    scene.add_mesh(*square, material=hl.Material(0.5, specular=0))
    aim = {} if kind == "point" else {"direction": (0, 0, -1)}
    scene.add_light(kind, position=(0, 0, 2), intensity=400, **aim)
    frame = hl.render(scene, hl.Camera.ortho_at((0, 0, 1), height=0.01, size=4), env="none", **renderer)
    lux = 400 if kind == "sun" else 400 / 2**2
    assert frame.exposure < 0
    assert_allclose(frame.linear[..., :3], 0.5 * lux / np.pi, rtol=0.01)


def test_edits_give_the_picture_of_a_scene_built_so(renderer, ball, rng):
    camera, sphere = hl.Camera.look_at((0, 1, 7), size=32), ball.parts[0]
    for _ in range(3):
        hl.render(ball, camera, **renderer)
        sphere.transform = translation_matrix(rng.uniform(-0.5, 0.5, 3)) @ rotation_matrix(
            1, rng.normal(size=3)
        )
        sphere.vertices = sphere.vertices * rng.uniform(0.8, 1.2, 3)
        fresh = hl.Scene()
        fresh.add_mesh(sphere.vertices, sphere.faces, transform=sphere.transform)
        edited, built = (hl.render(scene, camera, "depth", **renderer) for scene in (ball, fresh))
        assert_allclose(edited.depth, built.depth, atol=1e-3)
        assert hl.diff(edited, built).psnr > 45


def test_removing_and_hiding_keep_other_ids(square, front):
    scene = hl.Scene()
    parts = [scene.add_mesh(*square, transform=translation_matrix([0, 0, -z])) for z in range(3)]
    light = scene.add_light("point")
    scene.remove(parts[0])
    parts[1].visible = False
    scene.remove(light)
    assert hl.render(scene, front, "id").id[16, 16] == parts[2].id == 3
    assert (scene.parts, scene.lights) == (parts[1:], [])
    assert [part.id for part in pickle.loads(pickle.dumps(scene)).parts] == [2, 3]
    added = scene.add_mesh(*square)
    assert hl.render(scene, front, "id").id[16, 16] == added.id
    with pytest.raises(ValueError, match="removed"):
        parts[0].visible = True


def test_info_names_what_can_be_chosen():
    scene = hl.Scene()
    scene.add_material("rust", color="#a04020")
    scene.add_shape("sphere", material="rust")
    scene.add_camera(name="front", eye=(0, 0, 4))
    scene.add_light("point", name="bulb", position=(0, 3, 0))
    info = hl.info(scene)
    assert (info.materials, info.cameras, info.lights, info.variants) == (["rust"], ["front"], ["bulb"], [])


def test_models_inside_a_scene_move_as_one(model_file):
    scene, bounds = hl.Scene(), hl.info(model_file).bounds
    first, second = scene.add_model(model_file), scene.add_model(model_file)
    second.transform = translation_matrix([10, 0, 0])
    assert_allclose(scene.bounds, bounds + np.array([[0, 0, 0], [10, 0, 0]]))
    scene.remove(first)
    assert_allclose(scene.bounds, bounds + np.array([10, 0, 0]))
    assert_allclose(second.parts[0].transform[0, 3], hl.load(model_file).parts[0].transform[0, 3] + 10)
    second.parts[0].transform = np.eye(4)
    assert_allclose(second.parts[0].transform, np.eye(4), atol=1e-12)


def test_changing_one_instance_leaves_the_others():
    source = trimesh.Scene()
    source.add_geometry(trimesh.creation.box(), geom_name="box", node_name="one")
    source.graph.update("two", geometry="box", matrix=translation_matrix([3, 0, 0]))
    scene = hl.load(source.export(file_type="glb"), "glb")
    one, two = scene.part("one"), scene.part("two")
    one.vertices, one.material = one.vertices * 2, UNLIT
    assert (one.vertices.max(), two.vertices.max()) == (1, 0.5)
    assert (one.material.unlit, two.material.unlit) == (True, False)


def test_getters_cannot_be_edited_in_place(ball):
    for array in (ball.parts[0].vertices, ball.parts[0].transform, ball.parts[0].faces):
        with pytest.raises(ValueError, match="read-only"):
            array[0] += 1


@pytest.mark.parametrize("suffix", ["glb", "ply", "obj"])
def test_trimesh_reads_a_saved_scene(suffix, ball, tmp_path):
    ball.add_mesh([], [])
    ball.remove(ball.add_trimesh(trimesh.creation.box([9, 9, 9])))
    files = ball.save(tmp_path / f"ball.{suffix}")
    assert_allclose(trimesh.load_mesh(files[0]).area, trimesh.creation.icosphere(2).area, rtol=1e-5)


def test_a_pickled_scene_draws_the_same(model_file):
    scene = hl.load(model_file)
    assert_array_equal(
        hl.render(pickle.loads(pickle.dumps(scene)), size=48).color, hl.render(scene, size=48).color
    )


def test_handles_follow_their_scene_through_a_pickle(ball):
    scene = hl.Scene()
    group = scene.add_model(ball)
    group, light, copy = pickle.loads(pickle.dumps((group, scene.add_light("point"), scene)))
    group.transform = translation_matrix([5, 0, 0])
    assert (group.parts, [light]) == (copy.parts, copy.lights)
    assert_allclose([copy.bounds[0, 0], scene.bounds[0, 0]], [4, -1])


def test_a_new_material_keeps_vertex_colours_and_their_alpha(square, front):
    scene = hl.Scene()
    scene.add_mesh(*square, colors=(200, 100, 0, 51)).material = UNLIT
    assert_allclose(hl.render(scene, front).color[16, 16], [200, 100, 0, 51], atol=1)
