"""The tree's page in Chromium: `python -m benchmarks.tree_page DATA_DIR`, on the data folder of an analysed museum."""

import sys
import time
from statistics import median

import httpx2
from playwright.sync_api import Browser, sync_playwright

from tests.support.programs import require
from tests.support.servers import Site

VISITS = 5

# The page is usable once the picture is in the document and the browser has painted it and come to rest.
_NOTE_DRAWING = """
window.drawn = new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(".chart-window path")) return;
    observer.disconnect();
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
  });
  observer.observe(document, { subtree: true, childList: true });
});
"""

# One notch of the wheel a frame, from the whole picture down towards its leaves.
_ZOOM = """async () => {
  const chart = document.querySelector(".chart-window");
  const { x, y, width, height } = chart.getBoundingClientRect();
  const frames = [];
  chart.focus();
  for (let last = await new Promise(requestAnimationFrame); frames.length < 40; ) {
    const place = { clientX: x + width / 2 + height * 0.43, clientY: y + height / 2 };
    chart.dispatchEvent(new WheelEvent("wheel", { deltaY: -80, ...place, cancelable: true }));
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}"""


def visit(browser: Browser, address: str) -> tuple[float, list[float]]:
    """Seconds until the page is usable, with an empty cache, and the milliseconds of each frame of a zoom."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.add_init_script(_NOTE_DRAWING)
        page.goto(address, wait_until="commit")
        return page.evaluate("drawn") / 1000, page.evaluate(_ZOOM)


def main() -> None:
    with Site(data_dir=sys.argv[1]) as site, sync_playwright() as playwright:
        site.wait_until_idle()
        start = time.perf_counter()
        reply = httpx2.get(f"{site.url}/api/v1/tree", timeout=120).raise_for_status()
        print(
            f"{len(reply.json()['recordings']['ids']):,} leaves, {reply.num_bytes_downloaded / 1000:.0f} kB sent; "
            f"the server's first reply after starting took {time.perf_counter() - start:.2f} s"
        )
        browser = playwright.chromium.launch(executable_path=require("chromium"))
        for layout in ("radial", "rectangular", "tsne"):
            visits = [visit(browser, f"{site.url}/tree?layout={layout}") for _ in range(VISITS)]
            seconds, frames = [each for each, _ in visits], [frame for _, zoom in visits for frame in zoom]
            print(
                f"{layout}: usable after median {median(seconds):.2f} s, slowest {max(seconds):.2f} s; "
                f"a frame of zooming takes median {median(frames):.0f} ms, slowest {max(frames):.0f} ms"
            )


if __name__ == "__main__":
    main()
