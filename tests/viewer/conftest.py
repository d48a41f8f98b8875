import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("HALATION_BUILD", ROOT / "build")).resolve()

# The browser can reach nothing but loopback.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session", autouse=True)
def program_on_path():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(BUILD), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def model():
    return ROOT / "examples/first-light.glb"


@pytest.fixture(scope="module")
def start_viewer():
    """Gives a process, with the `url` that it printed."""
    processes = []

    def start(*arguments):
        process = subprocess.Popen(["halation", "view", *arguments], stdout=subprocess.PIPE, text=True)
        processes.append(process)
        process.url = process.stdout.readline().strip()
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        yield browser.new_context(
            viewport={"width": 720, "height": 240}, permissions=["clipboard-read", "clipboard-write"]
        )
        browser.close()


@pytest.fixture
def view(browser, start_viewer):
    """Opens a new viewer's page. Its scripts must not fail, nor break its policy."""
    page = browser.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))

    def open_page(*arguments):
        page.goto(start_viewer(*arguments).url)
        expect(page.locator("#picture")).to_have_attribute("data-state", "finished")
        return page

    yield open_page
    page.close()
    assert not faults
