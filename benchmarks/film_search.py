"""A visitor's five seconds from the camera: how long the search takes, and what it costs the site and other visitors.

python -m benchmarks.film_search
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx2
import numpy as np
import psutil

from dance_museum.choreography import DANCES, dance, dance_bvh
from tests.support.servers import Site, run
from tests.video import studio


def resident(site: psutil.Process, workers: set[int]) -> int:
    total = 0
    for process in [site, *site.children()]:
        with suppress(psutil.Error):
            total += 0 if process.pid in workers else process.memory_info().rss
    return total


def main(folder: Path) -> None:
    pictures = studio.scene([studio.Dancer(dance("twist", 99, 5))], 5, studio.Camera(size=(640, 360)), 30)
    film = studio.write_film(folder / "camera.webm", (each.resize((1280, 720)) for each in pictures), 30, "libvpx")
    (captures := folder / "captures").mkdir()
    for name in DANCES:
        (captures / f"{name}.bvh").write_bytes(dance_bvh(name, 1, 10))
    run("import", "--publish", "--wait", captures, data_dir=folder / "museum").check_returncode()
    with Site(data_dir=folder / "museum") as site, ThreadPoolExecutor() as pool:
        site.wait_until_idle()
        site.wait_until_warm()
        api, process = f"{site.url}/api/v1", psutil.Process(site.process.pid)
        workers = {child.pid for child in process.children()}

        def search() -> float:
            began = time.monotonic()
            httpx2.post(f"{api}/search/film", files={"file": film.read_bytes()}, timeout=120).raise_for_status()
            return time.monotonic() - began

        print(f"The site at rest: {resident(process, workers) / 1e6:.0f} MB")
        for at_once in (1, 1, 4):
            cpu, browsing, most = sum(process.cpu_times()[:4]), [], 0
            searches = [pool.submit(search) for _ in range(at_once)]
            while not all(each.done() for each in searches):
                browsing.append(httpx2.get(f"{api}/recordings").raise_for_status().elapsed.total_seconds())
                most = max(most, resident(process, workers))
                time.sleep(0.2)
            waits = ", ".join(f"{seconds:.1f}" for seconds in sorted(each.result() for each in searches))
            print(
                f"{at_once} at once: results after {waits} s;",
                f"{(sum(process.cpu_times()[:4]) - cpu) / at_once:.1f} s of CPU each;",
                f"the site and its child {most / 1e6:.0f} MB;",
                f"browsing {1000 * np.percentile(browsing, 95):.0f} ms at the 95th percentile",
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
