"""Fluids on their way to files and arrays, and back."""

import pickle
from pathlib import Path

import halation as hl
import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("in_scratch")


@pytest.fixture
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def blob(kind, name="blob", scene=None, position=(100, 1, 0), **keys):
    scene = hl.Scene() if scene is None else scene
    scene.add_shape("box", size=0.2, position=position, name=name, body={"kind": kind, **keys})
    return scene


def first_state(scene):
    return hl.Simulation(scene).bodies[0]


def test_frames_hold_each_body_in_free_fall():
    scene = blob("liquid", "water", cell=0.05)
    blob("rigid", "a/b", scene, (101, 1, 0), spin=(0, 90, 0))
    blob("sand", "twin", scene, (102, 1, 0), cell=0.05)
    blob("sand", "twin", scene, (103, 1, 0))
    files = hl.Simulation(scene).save("out/{frame}.npz", duration=0.1, fps=50)
    assert [file.name for file in files] == [f"000{i}.npz" for i in range(5)]
    frame = np.load(files[4])
    assert frame["time"] == 10 / 120  # The tick nearest to 0.08 s.
    speed, drop = 9.81 * frame["time"], 9.81 * frame["time"] ** 2 / 2
    falling = pytest.approx(
        [0, -speed, 0], abs=0.05
    )  # A liquid's velocity is that of its last step's middle.
    for name, x in [("water", 100), ("twin_1", 102), ("twin_2", 103)]:
        assert frame[f"{name}.points"].mean(axis=0) == pytest.approx([x, 1 - drop, 0], abs=0.006)
        assert frame[f"{name}.velocities"].mean(axis=0) == falling
        assert np.array_equal(frame[f"{name}.ids"], np.arange(8 * 4**3))
        assert frame[f"{name}.cell"] == pytest.approx(0.05)
    assert frame["a_b.transform"][:, 3] == pytest.approx([101, 1 - drop, 0, 1], abs=0.006)
    assert frame["a_b.spin"] == pytest.approx([0, 90, 0], abs=0.1)

    low, high = frame["water.bounds"]
    distance = frame["water.distance"]
    assert (high - low) / 0.05 == pytest.approx(distance.shape[::-1], abs=1e-3)
    inside = low + (np.argwhere(distance < 0)[:, ::-1] + 0.5) * 0.05
    assert inside.mean(axis=0) == pytest.approx([100, 1 - drop, 0], abs=0.03)
    assert frame["water.velocity"][distance < 0].mean(axis=0) == falling


def test_a_moment_that_is_past_has_the_bits_that_it_had():
    simulation = hl.Simulation(scene := blob("liquid", cell=0.05))
    simulation.step(5 / 120)
    simulation.save("then.npz")
    simulation.save("then.sim")
    assert np.array_equal(np.load("then.npz")["blob.points"], simulation.body("blob").points)
    simulation.step(0.05)
    simulation.save("again.npz", time=5 / 120)
    assert Path("again.npz").read_bytes() == Path("then.npz").read_bytes()
    assert simulation.time == 11 / 120
    scene.use_simulation("then.sim")
    hl.Simulation(scene).save("restored.npz")
    assert Path("restored.npz").read_bytes() == Path("then.npz").read_bytes()


def test_particles_start_from_their_own_arrays_or_the_only_ones():
    simulation = hl.Simulation(blob("sand", "Left", blob("sand", "right", None, (101, 1, 0), cell=0.05)))
    simulation.step(0.05)
    simulation.save("both.npz")
    before, after = simulation.body("Left"), first_state(blob("liquid", "Left", start="both.npz"))
    assert after.cell == before.cell
    assert after.points == pytest.approx(before.points, abs=1e-6)
    assert after.velocities == pytest.approx(before.velocities, abs=1e-6)
    with pytest.raises(
        hl.SceneError, match='no body "middle"; give the object one of these names: left, right'
    ):
        blob("sand", "middle", start="both.npz")

    hl.Simulation(blob("snow", cell=0.05)).save("one.npz")
    Path("named.toml").write_text(
        '[object.right]\nshape = "box"\nbody = { kind = "sand", start = "both.npz" }'
    )
    assert first_state("named.toml").points[:, 0].mean() == pytest.approx(101, abs=0.01)
    assert len(first_state(blob("snow", "other", start=Path("one.npz"))).points) == 8 * 4**3


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.longdouble])
def test_particles_start_from_plain_arrays(dtype):
    points = (np.mgrid[0:4, 0:3, 0:2].reshape(3, -1) / 32).astype(dtype).T  # In Fortran's order.
    np.savez_compressed("mine.npz", points=points, velocities=2 * points)
    for start in ["mine.npz", {"points": points, "velocities": 2 * points}]:
        scene = hl.Scene()
        scene.add_shape("box").set_body("liquid", cell=1 / 16, start=start)
        state = first_state(pickle.loads(pickle.dumps(scene)))
        assert state.points == pytest.approx(points.astype(float), abs=1e-6)
        assert state.velocities == pytest.approx(2 * points.astype(float), abs=1e-6)


def test_smoke_starts_from_its_grids():
    def total_and_centre(grids):
        density, (low, high) = grids["density"], grids["bounds"]
        cells = np.indices(density.shape)[::-1].reshape(3, -1).T + 0.5
        centre = np.average(cells, axis=0, weights=density.ravel()) / density.shape[::-1]
        return [density.sum(), *(low + centre * (high - low))]

    simulation = hl.Simulation(blob("smoke", cell=0.05, emit=False, velocity=(1, 0, 0)))
    stale = simulation.body("blob")
    simulation.step(0.1)
    with pytest.raises(RuntimeError, match="before the next step"):
        stale.grids["density"]
    grids = pickle.loads(pickle.dumps(simulation.body("blob"))).grids
    assert total_and_centre(grids)[1] > 100.02
    simulation.save("smoke.npz")
    for keys in [{"start": "smoke.npz"}, {"start": grids, "cell": 0.05}]:
        again = first_state(blob("smoke", emit=False, **keys)).grids
        assert total_and_centre(again) == pytest.approx(total_and_centre(grids), abs=1e-3)


@pytest.mark.parametrize(
    ("kind", "arrays", "message"),
    [
        ("sand", {"x": np.zeros((2, 3))}, 'no array "points"'),
        ("sand", {"points": np.zeros((2, 2))}, r"points: its shape must be \(N, 3\), not \(2, 2\)"),
        ("sand", {"points": np.zeros((2, 3), complex)}, "points: it is not of float32"),
        ("sand", {"points": np.zeros((2, 3)), "velocities": np.zeros((1, 3))}, r"must be \(2, 3\)"),
        ("sand", {"points": np.full((2, 3), np.nan), "cell": 1}, "not finite"),
        ("smoke", {"density": np.ones((2, 2, 2))}, "bounds: the array is missing"),
        ("smoke", {"density": np.ones((2, 2, 2)), "bounds": np.zeros((2, 3))}, "two opposite corners"),
    ],
)
def test_a_bad_start_is_refused(kind, arrays, message):
    np.savez("bad.npz", **arrays)
    with pytest.raises(hl.Error, match=message):
        hl.Simulation(blob(kind, start="bad.npz"))


def test_a_start_that_is_cut_short_is_refused_and_a_good_one_is_never_replaced():
    hl.Simulation(blob("sand", cell=0.05)).save("0000.npz")
    whole = Path("0000.npz").read_bytes()
    for size, message in [(0, "must be an .npz file"), (len(whole) // 2, "cut short")]:
        Path("cut.npz").write_bytes(whole[:size])
        with pytest.raises(hl.SceneError, match=message):
            blob("sand", start="cut.npz")
    later = hl.Scene()
    later.add_shape("box").set_body("sand", start="0000.npz")
    for scene in [later, blob("sand", start="0000.npz")]:
        with pytest.raises(hl.Error, match="will not replace an input"):
            hl.Simulation(scene).save("{frame}.npz", duration=0.1)


def test_a_fluid_replaces_only_a_default_material():
    scene = hl.Scene()
    plain, other = scene.add_shape("sphere"), scene.add_shape("sphere")
    red = scene.add_shape("box", material={"color": (1.0, 0.0, 0.0)})
    default, own = plain.material, red.material
    for part in (plain, red):
        part.set_body("liquid")
    assert plain.material == blob("liquid").parts[0].material.replace(thickness=0)
    assert plain.material.ior == pytest.approx(1.333)
    assert (other.material, red.material) == (default, own)
    plain.set_body("sand")
    assert plain.material.name == "sand"
    plain.set_body(None)
    assert plain.material == default
