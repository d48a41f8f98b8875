"""How many pictures a second the viewer shows in Chromium while the camera orbits."""

import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

from contenders import HALATION
from sections import Row, Settings, corpus_folder, print_table

WIDTH, HEIGHT, SECONDS = 1280, 720, 4
PANEL_WIDTH = 280
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

# Sways the held pointer at each of the browser's frames, and notes the width of every picture that one shows.
# A picture that is replaced between two frames is not counted.
SWAY = """async ({seconds, x, y}) => {
  const canvas = document.getElementById("picture"), widths = [];
  let isNew = false;
  const observer = new MutationObserver(() => isNew = true);
  observer.observe(document.getElementById("status"), {childList: true});
  for (const start = performance.now(); performance.now() - start < 1000 * seconds;) {
    const phase = (await new Promise(requestAnimationFrame) - start) / 500;
    const place = {clientX: x + 50 * Math.sin(phase), clientY: y + 10 * Math.sin(2 * phase)};
    canvas.dispatchEvent(new PointerEvent("pointermove", {pointerId: 1, buttons: 1, ...place}));
    if (isNew) widths.push(canvas.width);
    isNew = false;
  }
  observer.disconnect();
  return widths;
}"""


def orbit(model: Path, renderer: str, rounds: int) -> Row:
    from playwright.sync_api import sync_playwright

    command: list[str | Path] = [HALATION, "view", model, "--renderer", renderer, "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process, sync_playwright() as driver:
        assert process.stdout
        try:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
            page = browser.new_page(viewport={"width": WIDTH + PANEL_WIDTH, "height": HEIGHT})
            page.goto(process.stdout.readline().strip())
            page.wait_for_selector("#status:not(:empty)")
            sway = {"seconds": SECONDS, "x": WIDTH // 2, "y": HEIGHT // 2}
            page.mouse.move(sway["x"], sway["y"])
            page.mouse.down()
            page.evaluate(SWAY, sway)  # Drafts find their size, and the browser finishes starting.
            runs: list[list[int]] = [page.evaluate(SWAY, sway) for _ in range(rounds)]
        finally:
            process.terminate()
    widths = [width for run in runs for width in run]
    return {
        "Renderer": renderer,
        "Frames a second": f"{median(len(run) for run in runs) / SECONDS:.1f}",
        "At full size": f"{widths.count(WIDTH) / len(widths):.0%}",
        "Median width": f"{median(widths):.0f}",
    }


def viewer(settings: Settings) -> None:
    if not (corpus := corpus_folder("the viewer")):
        return
    rows = []
    for renderer in ("raster", "whitted", "path"):
        print(f"viewer: {renderer}", file=sys.stderr)
        rows.append(orbit(corpus / "scenes/fireplace_room.glb", renderer, settings.rounds))
    print_table(f"Orbiting the fireplace room at {WIDTH} x {HEIGHT}, in Chromium on the same cores", rows)
    print("These are drafts: JPEG, and without antialiasing once one has taken over 14 ms.\n")
