"""What the viewer answers and refuses, without a browser."""

import http.client
import json
import re
import signal
import subprocess
from urllib.parse import urlsplit

import pytest


@pytest.fixture(scope="module")
def address(start_viewer, model):
    return urlsplit(start_viewer(model).url)


def fetch(address, path, method="GET", **headers):
    connection = http.client.HTTPConnection(address.hostname, address.port)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def test_each_run_has_a_token_of_its_own_and_ends_on_ctrl_c(start_viewer, model, address):
    other = start_viewer(model)
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", other.url)
    assert urlsplit(other.url).path != address.path
    other.send_signal(signal.SIGINT)
    assert other.wait(10) == 0


@pytest.mark.parametrize("name", ["", "main.js", "scene", "picture?size=8", "depth?size=8"])
def test_everything_needs_the_token(address, name):
    assert fetch(address, address.path + name).status in (200, 204)
    for root in ("/", address.path[:-2] + "/", address.path[:-2] + "g/"):
        assert fetch(address, root + name).status == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),  # As through a tunnel.
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "localhost"}, 200),
        ({"Host": "other.invalid"}, 403),
        ({"Host": "localhost.invalid:9"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://other.invalid"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:10"}, 403),
    ],
)
def test_host_and_origin(address, headers, status):
    assert fetch(address, address.path + "scene", **headers).status == status


def test_it_serves_no_files(address, model):
    for name in (model.name, model, "../README.md", "%2e%2e/README.md"):
        assert fetch(address, f"{address.path}{name}").status == 404
    assert fetch(address, address.path, "POST").status == 405


def test_the_page_keeps_to_itself(address):
    headers = fetch(address, address.path).headers
    assert headers["Referrer-Policy"] == "no-referrer"
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("env=sky.hdr", "cannot name a file"),
        ("checkpoint=samples", "cannot set checkpoint"),
        ("asset-root=.", "cannot set asset-root"),
        ("repeat=1000", "cannot set repeat"),
        ("size=16384", "pixels"),
        ("size=-5", "size must be"),
        ("spp=100000", "samples"),
        ("bounces=1000", "bounces"),
        ("draft=100", "draft must be"),
        ("eye=nan,0,0", "eye must be"),
    ],
)
def test_a_request_names_no_path_and_no_endless_work(address, query, cause):
    response = fetch(address, f"{address.path}picture?{query}")
    assert response.status == 400
    assert cause in response.body.decode()


def test_the_path_tracer_goes_on_in_steps(address):
    steps = [0]
    for _ in range(7):
        query = f"picture?size=16&renderer=path&spp=40&samples={steps[-1]}"
        facts = json.loads(fetch(address, address.path + query).body.partition(b"\n")[0])
        steps.append(facts["samples"])
        assert facts["finished"] == (facts["samples"] == 40)
    assert steps == [0, 1, 2, 4, 8, 16, 32, 40]


def test_what_cannot_start_says_why(address, model, tmp_path):
    for arguments, code, cause in [
        ([tmp_path / "missing.glb"], 1, "missing.glb"),
        ([model, "--port", str(address.port)], 1, "in use"),
        ([model, "--camera", "nobody"], 1, "no camera 'nobody'"),
        ([model, "--port", "70000"], 2, "port must be"),
        ([model, "--light", "direct"], 2, "light needs"),
    ]:
        result = subprocess.run(["halation", "view", *arguments], capture_output=True, text=True, timeout=30)
        assert (result.returncode, result.stdout) == (code, "")
        assert cause in result.stderr
