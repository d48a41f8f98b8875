import halation as hl
import numpy as np
import pytest
from halation import color

# Cornell's measurements of its box's white, green and red: thousandths, at every 4 nm from 400.
CORNELL = [
    (
        "343 445 551 624 665 687 708 723 715 710 745 758 739 767 777 765 751 745 748 729 745 757 753 750 "
        "746 747 735 732 739 734 725 721 733 725 732 743 744 748 728 716 733 726 713 740 754 764 752 736 "
        "734 741 740 732 745 755 751 744 731 733 744 731 712 708 729 730 727 707 703 729 750 760 751 739 "
        "724 730 740 737 "
    ),
    (
        "92 96 98 97 98 95 95 97 95 94 97 98 96 101 103 104 107 109 112 115 125 140 160 187 229 285 343 "
        "390 435 464 472 476 481 462 447 441 426 406 373 347 337 314 285 277 266 250 230 207 186 171 160 "
        "148 141 136 130 126 123 121 122 119 114 115 117 117 118 120 122 128 132 139 144 146 150 152 157 "
        "159 "
    ),
    (
        "40 46 48 53 49 50 53 55 57 56 59 57 61 61 60 62 62 62 61 62 60 59 57 58 58 58 56 55 56 59 57 55 "
        "59 59 58 59 61 61 63 63 67 68 72 80 90 99 124 154 192 255 287 349 402 443 487 513 558 584 620 "
        "606 609 651 612 610 650 638 627 620 630 628 642 639 657 639 635 642 "
    ),
]
RED_IN_LAB = (53.237116, 80.090114, 67.203264)


def test_every_form_of_array_converts_alike():
    bytes_ = np.random.default_rng(1).integers(0, 256, (9, 37, 4), np.uint8)
    floats = bytes_ / 255
    expected = color.convert(floats, "srgb", "lab")
    assert (expected[..., 3] == floats[..., 3]).all()
    forms = [bytes_, bytes_ * np.uint16(257), floats.astype("f4"), floats.astype(">f8"), bytes_.tolist()]
    for form, size in zip([*forms, np.asfortranarray(floats)], [4, 4, 4, 8, 8, 8], strict=True):
        result = color.convert(form, "sRGB", "Lab")
        assert result.itemsize == size
        assert result == pytest.approx(expected, abs=3e-4)
    assert (color.convert(floats[::-2, 1:, :3], "srgb", "lab") == expected[::-2, 1:, :3]).all()
    assert color.convert(np.empty((0, 3)), "srgb", "cmyk").shape == (0, 4)
    assert color.convert((1, 0, 0), "srgb", "lab") == pytest.approx(RED_IN_LAB)
    for space in color.SPACES:
        assert (
            color.convert(color.convert(bytes_, "srgb", space), space, "srgb", dtype="u1") == bytes_
        ).all()


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("must have shape", lambda: color.convert(np.zeros((3, 8)), "srgb", "lab")),
        ("must have shape", lambda: color.convert(np.zeros(3), "cmyk", "lab")),
        ("sRGB is 'srgb'", lambda: color.convert(np.zeros(3), "rgb", "lab")),
        ("must be floats", lambda: color.convert(np.zeros(3, "u1"), "hsv", "lab")),
        ("dtype must be a float", lambda: color.convert(np.zeros(3), "srgb", "lab", dtype="u1")),
        ("miss the visible", lambda: color.from_spectrum([0.4, 0.7], [1, 1], "emission")),
        ("no agreed scale", lambda: color.from_spectrum([400, 700], np.uint8([9, 9]), "reflectance")),
        ("kelvin must be from", lambda: color.black_body(0)),
        ("hsv must be", lambda: hl.Material(color={"hsv": (0, 50, 50)})),
        ("not lux", lambda: hl.Scene().add_light("point", lux=5)),
        ("white-balance in kelvin", lambda: hl.render(hl.Scene(), white_balance=5)),
        ("colour of some light", lambda: hl.render(hl.Scene(), white_balance="#000000")),
    ],
)
def test_mistakes_are_named(message, call):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_differences_broadcast():
    pairs = color.difference([(73, 25, -18), (61, -5, 29)], (50, 2.5, 0), "lab")
    assert pairs == pytest.approx([27.1492, 22.8977], abs=1e-4)


def test_the_cornell_box_has_its_known_albedos(tmp_path):
    nanometres, spectra = np.arange(400, 701, 4), np.array([row.split() for row in CORNELL], float) / 1000
    expected = np.array([(0.738, 0.736, 0.739), (0.068, 0.398, 0.087), (0.494, 0.049, 0.051)])
    found = color.from_spectrum(nanometres[::-1], spectra[:, ::-1], "reflectance", "linear")
    assert found == pytest.approx(expected, abs=1e-3)
    file = tmp_path / "box.csv"
    np.savetxt(file, np.c_[nanometres, spectra.T], delimiter=";", header="nm;white;green;red")
    assert color.load_spectrum(file, "reflectance", "green").values == pytest.approx(spectra[1])
    assert hl.Material(color={"spectrum": file, "column": 4}).color == pytest.approx(expected[2], abs=1e-3)


def test_black_bodies_are_balanced_to_grey():
    assert color.black_body([2855.5], "xyy") == pytest.approx(np.array([[0.44757, 0.40744, 1]]), abs=1e-4)
    assert hl.Material(emission="3000K").emission == pytest.approx(color.black_body(3000))
    assert color.white_balance(color.black_body(3000) / 2, 3000, "linear") == pytest.approx([0.5] * 3)
    card = np.uint8([200, 150, 90])
    assert np.ptp(color.white_balance(card, card, "srgb")) == 0
    assert color.efficacy(([554, 555, 556], [0, 1, 0])) == pytest.approx(683, abs=0.1)


def lit_floor(**light):
    scene = hl.Scene()
    scene.add_shape("plane", size=4, material={"color": 0.5, "specular": 0})
    scene.add_light("point", position=(0, 2, 0), **light)
    return scene


def middle_of(scene, **options):
    frame = hl.render(
        scene, eye=(0, 1, 1), target=(0, 0, 0), fov=0.5, size=8, env="none", exposure=0, **options
    )
    return frame.linear[3:5, 3:5, :3].mean(axis=(0, 1))


@pytest.mark.parametrize(
    "light", [{"candela": 100}, {"lumens": 400 * np.pi}, {"watts": 4 * np.pi, "efficacy": 100}]
)
def test_a_hundred_candela_from_two_metres_give_their_nits(light):
    assert middle_of(lit_floor(**light)) == pytest.approx([3.978874] * 3, rel=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {"white_balance": 2700},
        {"white_balance": 2700, "renderer": "path", "spp": 4},
        {"white_balance": "2700K", "aa": "fxaa"},
        {"white_balance": {"kelvin": 2700}, "aa": "ssaa", "renderer": "whitted"},
        {"white_balance": color.black_body(2700), "renderer": "path", "spp": 4, "denoise": "off"},
    ],
)
def test_white_balance_makes_a_lamp_neutral_and_keeps_its_brightness(options):
    assert middle_of(lit_floor(candela=100, color="2700K"), **options) == pytest.approx(
        [3.978874] * 3, rel=1e-3
    )


def test_white_balance_leaves_backgrounds_and_unlit_colors_alone():
    scene = hl.Scene()
    scene.add_shape("sphere", material={"color": "#336699", "unlit": True})
    scene.add(render={"white-balance": {"kelvin": 2000}, "background": {"hsv": (120, 1, 0.6)}})
    picture = hl.render(scene, size=32).color
    assert picture[16, 16].tolist() == [0x33, 0x66, 0x99, 255]
    assert picture[0, 0].tolist() == [0, 153, 0, 255]


@pytest.mark.parametrize("form", ["3000K", {"kelvin": 3000}])
def test_whatever_takes_a_color_takes_a_described_one(form):
    glow = color.black_body(3000)
    medium = hl.Medium(color=form, emission=form)
    assert (medium.color, medium.emission) == (pytest.approx(glow / glow[0]), pytest.approx(glow))
    assert hl.Material(color=form).color == pytest.approx(glow / glow[0])
    frame = hl.render(lit_floor(candela=0), view="top", size=8, exposure=0, env=form, shadows=False)
    assert frame.linear[4, 4, :3] == pytest.approx(glow / 2, rel=0.01)
    backdrop = hl.render(lit_floor(candela=1), size=8, background=form).color[0, 0, :3]
    assert (backdrop == color.convert(glow / glow[0], "linear", "srgb", dtype="u1")).all()


@pytest.mark.parametrize(
    "light",
    [
        {"kind": "spot", "inner_angle": 10, "outer_angle": 40, "lumens": 700},
        {"kind": "spot", "inner_angle": 30, "outer_angle": 35, "watts": 7, "efficacy": 100},
    ],
)
def test_a_floor_catches_all_the_lumens_of_a_spot(light):
    scene = hl.Scene()
    scene.add_shape("plane", size=4, material={"color": 1, "specular": 0})
    scene.add_light(position=(0, 1, 0), color="4000K", **light)
    scene.add_camera(eye=(0, 3, 0), up=(0, 0, -1), ortho=True, height=2)
    nits = hl.render(scene, size=64, env="none", exposure=0).linear
    assert color.convert(nits, "linear", "xyz")[..., 1].mean() * np.pi * 2**2 == pytest.approx(700, rel=2e-3)


def test_an_even_sky_takes_lux():
    scene = hl.Scene()
    scene.add_shape("plane", size=4, material={"color": 0.5, "specular": 0})
    scene.add_light("environment", color="4000K", lux=100)
    frame = hl.render(scene, view="top", size=8, exposure=0, white_balance=4000, shadows=False)
    assert frame.linear[4, 4, :3] == pytest.approx([50 / np.pi] * 3, rel=0.01)
