import json
import pickle
import signal
import subprocess
import sys
import time

import halation as hl
import numpy as np
import pytest

DROP = """
[[object]]
name = "floor"
shape = "plane"
size = 6

[[object]]
name = "crate"
shape = "box"
size = 0.4
position = [0, 1, 0]
body = { kind = "rigid" }
"""


@pytest.fixture
def drop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "drop.toml").write_text(DROP)
    return tmp_path / "drop.toml"


def command(*words):
    return [sys.executable, "-m", "halation", *map(str, words)]


def run(*words):
    done = subprocess.run(command(*words, "--json"), capture_output=True, text=True, check=False)
    return done.returncode, json.loads(done.stdout or "null"), done.stderr


def test_a_thrown_ball_follows_its_parabola():
    scene = hl.Scene()
    ball = scene.add_shape("sphere", radius=0.25, position=(100, 0, 0), name="ball")
    ball.set_body("rigid", velocity=(1, 2, 0), spin=(0, 90, 0))
    scene.set_simulation(gravity=(0, -2, 0))
    simulation = hl.Simulation(scene)
    assert simulation.step(1)
    state = simulation.body(ball)
    assert (state.name, state.kind, state.id, simulation.time) == ("ball", "rigid", ball.id, 1)
    np.testing.assert_allclose(state.center, [101, 1, 0], atol=0.01)
    np.testing.assert_allclose(state.velocity, [1, 0, 0], atol=1e-3)
    np.testing.assert_allclose(state.spin, [0, 90, 0], atol=0.01)
    np.testing.assert_allclose(state.transform[:3, 0], [0, 0, -1], atol=1e-3)

    scene.set_time(1)
    np.testing.assert_allclose(ball.posed_transform, state.transform, atol=1e-9)
    np.testing.assert_allclose(scene.bounds, simulation.posed().bounds, atol=1e-9)
    ball.set_body(None)
    np.testing.assert_allclose(scene.bounds.mean(axis=0), [100, 0, 0], atol=1e-3)


def test_a_part_goes_with_the_body_inside_it():
    scene = hl.Scene()
    ball = scene.add_shape("sphere", radius=0.25, body="rigid")
    scene.set_time(0.5)
    np.testing.assert_allclose(ball.posed_transform[:3, :3], np.eye(3), atol=1e-6)
    np.testing.assert_allclose(ball.posed_transform[:3, 3], [0, -9.81 / 8, 0], atol=0.03)


def test_cloth_from_arrays_hangs_from_its_pins(square):
    vertices, faces = square
    scene = hl.Scene()
    sheet = scene.add_mesh(vertices[:, [0, 2, 1]] / 4, faces, name="sheet")
    sheet.set_body("cloth", resolution=6, pin="back", drag=4)
    simulation = hl.Simulation(scene)
    simulation.step(2)
    state = simulation.body("sheet")
    assert state.transform is None
    assert state.points.shape == state.velocities.shape
    np.testing.assert_allclose([state.points[:, 1].min(), state.points[:, 1].max()], [-0.5, 0], atol=0.02)

    scene.set_time(2)
    np.testing.assert_allclose(
        sheet.posed_vertices, simulation.posed().part("sheet").posed_vertices, atol=1e-6
    )
    assert np.array_equal(hl.render(scene, size=32).color, hl.render(simulation.posed(), size=32).color)
    assert simulation.posed(0).bounds[0, 1] == pytest.approx(0, abs=1e-6)
    with pytest.raises(ValueError, match="has yet to reach 3"):
        simulation.posed(3)


def test_a_pickled_scene_keeps_its_bodies(drop):
    scene = hl.load(drop)
    pins = [{"side": "left", "to": "crate"}, {"near": (1, 2, 0)}]
    scene.add_shape("plane", position=(0, 2, 0), body={"kind": "cloth", "resolution": 4, "pin": pins})
    scene.set_simulation(wind=(1, 0, 0), walls=[(-3, -1, -3), (3, 3, 3)])
    one, other = hl.Simulation(scene), hl.Simulation(pickle.loads(pickle.dumps(scene)))
    one.step(0.3), other.step(0.3)
    assert np.array_equal(one.body("crate").transform, other.body("crate").transform)
    assert np.array_equal(one.bodies[1].points, other.bodies[1].points)


def test_a_saved_simulation_goes_on_where_it_was(drop):
    first = hl.Simulation(drop)
    first.step(0.3)
    first.save("drop.sim")
    assert len(first.save("out/{frame}.stl", fps=10)) == 3
    scene = hl.load(drop)
    scene.use_simulation("drop.sim")
    second = hl.Simulation(scene)
    assert second.time == first.time == 0.3
    first.step(0.4), second.step(0.4)
    assert np.array_equal(first.body("crate").transform, second.body("crate").transform)

    scene.part("crate").set_body("rigid", mass=3)
    with pytest.raises(hl.Error, match="saved with other bodies"):
        hl.render(scene, size=8, time=0.1)


def test_mistakes_are_named(drop):
    scene = hl.load(drop)
    with pytest.raises(hl.SceneError, match='the body "crate": mass must be more than 0, not -1'):
        scene.part("crate").set_body("rigid", mass=-1)
    with pytest.raises(hl.SceneError, match="mass"):
        scene.part("crate").set_body("rigid", mas=1)
    with pytest.raises(hl.Error, match="nothing to simulate"):
        hl.Simulation(hl.Scene())
    simulation = hl.Simulation(scene)
    with pytest.raises(KeyError, match="did you mean 'crate'"):
        simulation.body("crat")
    with pytest.raises(ValueError, match="0 or more"):
        simulation.step(-1)
    with pytest.raises(hl.Error, match="the limit is 3600 s"):
        simulation.step(1e9)
    with pytest.raises(ZeroDivisionError):
        simulation.step(10, on_progress=lambda done, _: done < 0.1 or 1 / 0)
    assert 1 <= simulation.time < 2


def test_the_commands_share_a_saved_simulation(drop):
    assert run("simulate", drop, "-o", "{name}.sim", "--duration", 0.5)[1]["reused"] == 0
    code, report, _ = run("simulate", drop, "-o", "drop.sim", "--duration", 1)
    assert (code, report["outputs"], report["reused"], report["seconds"]) == (0, ["drop.sim"], 0.5, 1)
    crate = run("info", drop, "--time", 1, "--simulation", "drop.sim")[1]["objects"][1]
    np.testing.assert_allclose(crate["bounds"], [[-0.2, 0, -0.2], [0.2, 0.4, 0.2]], atol=0.005)

    drop.write_text(DROP.replace("[0, 1, 0]", "[0, 2, 0]"))
    code, report, _ = run("convert", drop, "--time", 1, "--simulation", "drop.sim", "-o", "rest.stl")
    assert code == 1
    assert "drop.sim: this simulation was saved with other bodies" in report["error"]
    code, report, _ = run("simulate", drop, "-o", "drop.sim")
    assert (code, report["reused"], len(report["warnings"])) == (0, 0, 1)
    assert run("simulate", drop, "-o", "drop.obj")[0] == 2


def test_the_command_spares_its_inputs(drop, ball):
    ball.save("ball.glb")
    drop.write_text('object = { file = "ball.glb", body = "rigid" }')
    code, report, _ = run("simulate", drop, "-o", "ball.glb")
    assert code == 1
    assert "will not replace an input" in report["error"]


def test_ctrl_c_keeps_the_frames_so_far(drop, tmp_path):
    words = command("simulate", drop, "-o", "{frame}.stl", "--duration", 3000, "--checkpoint", "run.sim")
    with subprocess.Popen([*words, "--json"], stdout=subprocess.PIPE) as process:
        while not (tmp_path / "00002.stl").exists():
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        report = json.loads(process.stdout.read())
    assert (process.returncode, report["stopped"]) == (130, True)
    assert len(report["outputs"]) == len(list(tmp_path.glob("*.stl")))
    assert run("simulate", drop, "-o", "run.sim", "--duration", 0.01)[1]["reused"] == report["seconds"]
