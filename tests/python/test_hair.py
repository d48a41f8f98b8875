import pickle

import halation as hl
import numpy as np
import pytest

ROD = [[-2, 0, 0], [0, 0, 0], [2, 0, 0]]
FRONT = {"eye": (0, 0, 5), "target": (0, 0, 0), "size": 33}


def test_rays_and_layers_meet_a_round_fibre_and_follow_it():
    scene = hl.Scene()
    rod = scene.add_hair(ROD, 1, material=hl.Material(color=(0.8, 0.1, 0.1)))
    hits = scene.cast([[0.5, 0.3, 5]], [[0, 0, -1]])
    assert hits.distance[0] == pytest.approx(4.6, abs=1e-5)
    assert hits.normal[0] == pytest.approx([0, 0.6, 0.8], abs=1e-4)
    for renderer, depth in [("raster", 5), ("whitted", 4.5), ("path", 4.5)]:
        frame = hl.render(scene, renderer=renderer, spp=2, denoise="off", layers=["depth", "id"], **FRONT)
        assert frame.id[16, 16] == rod.id
        assert frame.depth[16, 16] == pytest.approx(depth, abs=1e-4)
        assert frame.color[16, 16, 0] > 1.5 * frame.color[16, 16, 1]
    rod.vertices = np.add(ROD, (0, 0, 1))
    assert scene.cast([[0, 0, 5]], [[0, 0, -1]]).distance[0] == pytest.approx(3.5, abs=1e-5)


def test_grown_hair_keeps_its_fibre_through_a_pickle():
    strands = hl.grow_hair(hl.geometry.mesh_shape("sphere"), count=300, length=0.5, width=0.03, segments=4)
    assert strands.points.shape == (300, 5, 3)
    assert strands.widths[:, 0] == pytest.approx(0.03)
    fur = hl.Fibre(0.3, medulla=0.7)
    scene = hl.Scene()
    assert scene.add_hair(strands, material=hl.Material(fibre=fur)).material.fibre == fur
    assert scene.add_material("fur", fibre=fur).fibre == fur
    picture = hl.render(scene, **FRONT).color
    assert np.array_equal(hl.render(pickle.loads(pickle.dumps(scene)), **FRONT).color, picture)
    assert picture[16, 16, 0] > picture[16, 16, 2]


def test_strands_may_differ_in_length_width_and_colour():
    scene = hl.Scene()
    strands = [np.add(ROD, (0, 0.7, 0)), np.add(ROD[::2], (0, -0.7, 0))]
    scene.add_hair(strands, [0.2, 0.6], colors=[[0.9, 0.02, 0.02], [0.02, 0.02, 0.9]])
    column = hl.render(scene, background="transparent", **FRONT).color[:, 16].astype(float)
    assert column[17:, 3].sum() / column[:16, 3].sum() == pytest.approx(3, rel=0.15)
    assert column[7, 0] > column[7, 2]
    assert column[25, 2] > column[25, 0]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: hl.Fibre(medulla=2), "medulla must be from 0 to 1"),
        (lambda: hl.Material(fibre=1.3), "must be a halation.Fibre"),
        (lambda: hl.Scene().add_hair(ROD), "widths must be given"),
        (lambda: hl.Scene().add_hair(ROD, [1, 2]), "1 strands and 3 points"),
        (lambda: hl.Scene().add_hair(ROD, -1), r"widths\[0\] is -1"),
        (lambda: hl.Scene().add_hair(ROD[:1], 1), "at least 2"),
        (lambda: hl.grow_hair(hl.geometry.mesh_shape("box"), lenght=1), "length"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises((TypeError, ValueError, hl.Error), match=message):
        mistake()
