import pickle
from xml.etree import ElementTree

import halation as hl
import numpy as np
import pytest

SIN, COS = 0.75**0.5, 0.5


def picture(scene):
    return hl.render(scene, size=24, exposure=0).linear


def ball(material):
    scene = hl.Scene()
    scene.add_shape("sphere", material=material)
    return scene


@pytest.fixture(scope="module")
def table():
    return hl.tabulate(hl.Material((0.6, 0.1, 0.05), roughness=0.5, name="red"))


def test_a_conductor_is_a_name_or_an_index():
    assert hl.Material(conductor="gold") == hl.Material(conductor=hl.conductors()["gold"])
    found = hl.measure(hl.Material(conductor=0.2 + 3j, roughness=0))
    assert found.reflected[found.angles == 60] == pytest.approx(0.918411, abs=5e-4)
    by_table = picture(ball({"conductor": "copper"}))
    assert np.array_equal(picture(ball(hl.Material(conductor="copper"))), by_table)
    assert np.array_equal(picture(ball(hl.Material(0.1, metallic=0).replace(conductor="copper"))), by_table)


@pytest.mark.parametrize(
    ("keys", "error", "message"),
    [
        ({"conductor": "golf"}, ValueError, 'did you mean "gold"'),
        ({"conductor": (0.2, 3)}, TypeError, "complex index"),
        ({"conductor": 0.2 - 3j}, ValueError, "from 0 to 10000"),
        ({"measured": "missing.bsdf"}, FileNotFoundError, "missing.bsdf"),
        ({"measured": b"neither of the two"}, hl.Error, "not a measured BRDF"),
        ({"measured": 3}, TypeError, "a file or its bytes"),
    ],
)
def test_mistakes_are_named(keys, error, message):
    with pytest.raises(error, match=message):
        hl.Material(**keys)


def test_a_table_survives_files_and_pickles(table, tmp_path):
    assert (table.layout, table.description, table.anisotropic) == ("rgl", "red", False)
    assert hl.MeasuredBrdf(table.save(tmp_path / "red.bsdf")) == table
    with pytest.raises(ValueError, match=r"must end in \.bsdf"):
        table.save(tmp_path / "red.binary")
    material = hl.Material(measured=table)
    assert pickle.loads(pickle.dumps(material)) == material
    scene = ball(material)
    scene.add_shape("box", position=(1, 0, 0), material=hl.Material(conductor="gold"))
    assert np.array_equal(picture(pickle.loads(pickle.dumps(scene))), picture(scene))
    assert np.array_equal(picture(ball({"measured": tmp_path / "red.bsdf"})), picture(ball(material)))


def test_a_part_gives_its_material_back(table):
    scene = hl.Scene()
    part = scene.add_mesh(np.eye(3), [[0, 1, 2]], material=hl.Material(measured=table))
    red = picture(scene)
    assert part.material.replace(name="again").measured == table
    part.material = part.material.replace(conductor="silver")
    assert (part.material.measured, part.material.conductor) == (None, hl.conductors()["silver"])
    assert picture(scene)[..., 2].sum() > 2 * red[..., 2].sum()


def test_a_table_takes_the_place_of_layers(table):
    with pytest.raises(ValueError, match="a measured material has no roughness"):
        hl.Material(measured=table, roughness=0.1)
    glowing = hl.Material(0.2, clearcoat=1, roughness=0.1, emission=2)
    assert glowing.replace(measured=table) == hl.Material(measured=table, emission=2)


def test_the_brdf_is_read_for_arrays_of_directions(table):
    lambert = hl.Material((0.2, 0.4, 0.6), specular=0)
    values = hl.evaluate_brdf(lambert, (0, 0, 2), [[[SIN, 0, COS], [0, 1, -1]]])
    assert values == pytest.approx(np.array([[[0.2, 0.4, 0.6], [0, 0, 0]]]) / np.pi, rel=1e-3)
    pair = (SIN, 0, COS), (-SIN, 0.1, COS)
    original = hl.evaluate_brdf(hl.Material((0.6, 0.1, 0.05), roughness=0.5), *pair)
    assert hl.evaluate_brdf(table, *pair) == pytest.approx(original, rel=0.01)


def test_a_plot_is_well_formed(tmp_path):
    found = hl.measure(hl.Material(name="<a & b>"))
    assert found.lobes.shape == (4, 721, 3)
    assert "<a & b>" in ElementTree.parse(found.save(tmp_path / "lobes.svg")).getroot().itertext()


def test_oren_and_nayar_s_table_has_the_paper_s_values():
    rng = np.random.default_rng(3)
    theta, phi = rng.uniform(0.05, 1.2, (2, 200)), rng.uniform(0, 2 * np.pi, (2, 200))
    eye, light = np.stack([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)], axis=-1)
    s = np.radians(30) ** 2
    back = np.maximum(np.cos(phi[0] - phi[1]), 0) * np.sin(theta.max(0)) * np.tan(theta.min(0))
    expected = (1 - 0.5 * s / (s + 0.33) + 0.45 * s / (s + 0.09) * back) / np.pi
    found = hl.evaluate_brdf(hl.brdf_named("oren-nayar", slope=30), eye, light)
    assert found[:, 1] == pytest.approx(expected, rel=0.025)


@pytest.mark.parametrize("renderer", ["raster", "whitted", "path"])
def test_a_full_moon_is_even_to_its_rim(renderer, tmp_path):
    (tmp_path / "moon.toml").write_text("""version = 1
        material.dust.measured = { brdf = "lommel-seeliger", albedo = 0.5 }
        object = { shape = "sphere", radius = 1, material = "dust" }
        light = { kind = "sun", direction = [0, 0, -1], intensity = 16 }""")
    camera = hl.Camera.ortho_at((0, 0, 5), height=2, size=32)
    row = hl.render(tmp_path / "moon.toml", camera, renderer=renderer, exposure=0).linear[16, 2:-2, 1]
    assert row == pytest.approx(16 * 0.5 / (8 * np.pi), rel=0.04)


@pytest.mark.parametrize(
    ("name", "keys", "message"),
    [
        ("oren", {}, "lommel-seeliger, oren-nayar"),
        ("oren-nayar", {"sigma": 1}, "no parameter 'sigma'; there is: slope"),
        ("oren-nayar", {"slope": 61}, "from 0 to 60"),
    ],
)
def test_a_formula_s_mistakes_are_named(name, keys, message):
    with pytest.raises(ValueError, match=message):
        hl.brdf_named(name, **keys)
