"""The player's figures, measured in Chromium on a served museum: `python -m benchmarks.pages [CATALOGUE]`.

With a catalogue or a folder of captures, that is the museum. Without one, it is the demo collection.
"""

import gzip
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import httpx2
import numpy as np
from playwright.sync_api import Browser, sync_playwright

from dance_museum.choreography import DANCES, dance
from dance_museum.figure.stream import encode
from dance_museum.motion import read_dancers, write_bvh
from tests.support.programs import require
from tests.support.servers import Site, run
from tests.support.site_decoder import shown_positions
from tests.support.stage import COUNT_GPU_USE, drawn_time

VISITS = 5
CHANGES = 50

# The dancer moves once two different moments have been drawn, and the frame after them has begun.
_NOTE_MOVEMENT = """
window.moved = new Promise((resolve) => {
  const moments = new Set();
  new MutationObserver(([{ target }]) => {
    if (moments.add(target.dataset.time).size === 2) requestAnimationFrame(() => resolve(performance.now()));
  }).observe(document, { subtree: true, attributeFilter: ["data-time"] });
});
"""


def measure_streams(captures: list[bytes]) -> None:
    ratios, errors = [], []
    for capture in captures:
        body = read_dancers(capture)[0].body
        stream = encode(body)
        # As the server compresses it.
        ratios.append(len(capture) / len(gzip.compress(stream, 4)))
        errors.append(1000 * np.linalg.norm(shown_positions(stream)[0] - body.positions, axis=-1).max())
    print(
        f"motion of {len(captures)} captures at 120 fps: median 1/{median(ratios):.0f} of the BVH's bytes, "
        f"worst 1/{min(ratios):.0f}; largest error {max(errors):.1f} mm"
    )


def measure_first_visit(browser: Browser, name: str, address: str) -> None:
    seconds = []
    for _ in range(VISITS):
        with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
            page = context.new_page()
            page.add_init_script(_NOTE_MOVEMENT)
            page.goto(address, wait_until="commit")
            seconds.append(page.evaluate("moved") / 1000)
            page.wait_for_load_state("networkidle")
            loaded = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.toJSON())")
    script = sum(entry["encodedBodySize"] for entry in loaded if entry["name"].endswith(".js")) / 1000
    print(
        f"{name}, empty cache: {script:.0f} kB of gzipped script; "
        f"a dancer moving after median {median(seconds):.2f} s, slowest {max(seconds):.2f} s"
    )


def measure_gpu_objects(browser: Browser, address: str, recordings: list[dict[str, Any]]) -> None:
    with browser.new_context(viewport={"width": 640, "height": 480}, reduced_motion="reduce") as context:
        page = context.new_page()
        page.add_init_script(COUNT_GPU_USE)
        page.goto(f"{address}/collection")
        objects = []
        for change in range(CHANGES + 1):
            recording = recordings[change % len(recordings)]
            page.evaluate("(path) => history.pushState(null, '', path)", f"/recordings/{recording['id']}")
            page.get_by_role("heading", name=recording["title"], exact=True).wait_for()
            drawn_time(page)
            objects.append(page.evaluate("gpuObjects"))
    print(
        f"GPU objects: {objects[0]} with the first dance, {objects[-1]} after {CHANGES} changes, {max(objects)} at most"
    )


def main() -> None:
    source = Path(sys.argv[1]) if sys.argv[1:] else None
    if source:
        files = [path.read_bytes() for path in (source if source.is_dir() else source.parent).glob("*.bvh")]
        measure_streams([capture for capture in files if round(read_dancers(capture)[0].frame_rate) == 120])
    else:
        measure_streams([write_bvh(dance(key, 0, 20, frame_rate=120)) for key in DANCES])

    with tempfile.TemporaryDirectory() as folder:
        if source:
            run("import", source, "--publish", "--wait", data_dir=folder).check_returncode()
        with Site("--demo", data_dir=folder) as site, sync_playwright() as playwright:
            site.wait_until_idle()
            recordings = httpx2.get(f"{site.url}/api/v1/recordings?sort=-duration").json()["items"]
            browser = playwright.chromium.launch(executable_path=require("chromium"))
            measure_first_visit(browser, "entrance", site.url)
            measure_first_visit(browser, "longest recording", f"{site.url}/recordings/{recordings[0]['id']}")
            measure_gpu_objects(browser, site.url, recordings)


if __name__ == "__main__":
    main()
