"""Fault drills: break something during an import, with visitors reading, and see that nothing is lost.

    python -m benchmarks.drills [--files 200] [--form embedded|production] [DRILL ...]

Everything runs on loopback, on servers that the drill starts. The full disks are small tmpfs mounts, which need root.
"""

import argparse
import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
from sqlalchemy import create_engine, text
from sqlalchemy.exc import OperationalError

from dance_museum.choreography import DANCES, dance_bvh
from tests.support.curating import administrator, publish
from tests.support.servers import Command, PostgreSQL, Redis, Site, eventually, free_port, run

RESUME_SECONDS = 60


class Drill:
    """A museum under an import. In production form it restarts dead processes, as a container engine would."""

    def __init__(self, stack: contextlib.ExitStack, fault: Callable, production: bool, files: int) -> None:
        self.stack, self.files, self.port = stack, files, free_port()
        self.folder = folder = stack.enter_context(_disk(small=fault is full_disk))
        self.settings: dict[str, object] = {"data_dir": folder}
        if production:
            disk = stack.enter_context(_disk(small=fault is full_database_disk))
            self.database, self.broker = stack.enter_context(PostgreSQL(disk)), stack.enter_context(Redis())
            self.settings |= {"database_url": self.database.new_database(), "broker_url": self.broker.url}
        self.start_site()
        self.workers = {queue: self._start_worker(queue) for queue in ("quick", "slow") if production}
        self.curator = administrator(self.site)
        url = str(self.settings.get("database_url", f"sqlite:///{folder}/museum.sqlite"))
        self.engine = create_engine(url, pool_pre_ping=True)
        stack.callback(self.engine.dispose)
        self.acknowledged: list[str] = []
        self.doomed: set[str] = set()
        self.killed: set[str] = set()
        self.seen = Counter[str]()
        self.finished = threading.Event()

    def start_site(self) -> None:
        self.site = self.stack.enter_context(Site(port=self.port, **self.settings))

    def _start_worker(self, queue: str) -> Command:
        return self.stack.enter_context(Command("worker", "--queue", queue, **self.settings))

    def sql(self, query: str) -> list:
        with self.engine.connect() as connection:
            return list(connection.scalars(text(query)))

    def kill_worker(self, condition: str, wanted: Callable[[], object] = lambda: True) -> None:
        """SIGKILL the worker in the middle of a job that meets the condition, waiting for one while `wanted`."""
        running = f"SELECT claim FROM jobs WHERE state = 'running' AND {condition}"
        deadline = time.monotonic() + 180
        while wanted():
            assert time.monotonic() < deadline, f"no job ran with {condition}"
            for claim in set(self.sql(running)) - self.killed:
                pid = int(claim.split()[1])
                os.kill(pid, signal.SIGSTOP)
                if claim not in self.sql(running):
                    os.kill(pid, signal.SIGCONT)
                    continue
                os.kill(pid, signal.SIGKILL)
                self.killed.add(claim)
                for queue, worker in self.workers.items():
                    if worker.process.pid == pid:
                        self.workers[queue] = self._start_worker(queue)
                return
            time.sleep(0.01)

    def upload(self, number: int) -> None:
        """Send until acknowledged, as a careful client does. 409 says that an unanswered attempt got through."""
        capture = dance_bvh(list(DANCES)[number % len(DANCES)], number, 1.5)

        def sent() -> bool:
            form = {"files": {"file": ("a.bvh", capture)}, "data": {"status": "published", "title": f"Study {number}"}}
            status = self.curator.post("/recordings", **form).status_code
            assert status in (202, 409, 503, 507), status
            self.seen[f"upload {status}"] += 1
            return status in (202, 409)

        eventually(sent, passing=httpx2.TransportError)
        self.acknowledged.append(f"Study {number}")

    def visit(self) -> None:
        """Nothing is withdrawn, so a tree or a list of neighbours that shrinks came from a half-built model."""
        most = Counter[str]()
        with httpx2.Client(base_url=self.curator.base_url, timeout=60) as visitor:
            while not self.finished.wait(0.2):
                with contextlib.suppress(httpx2.TransportError):
                    listing = visitor.get("/recordings?limit=1")
                    for first in listing.json().get("items", []):
                        similar, tree = (
                            visitor.get(f"/recordings/{first['id']}/similar?limit=500"),
                            visitor.get("/tree"),
                        )
                        assert {listing.status_code, similar.status_code, tree.status_code} <= {200, 503}
                        sizes = {
                            first["id"]: similar.json().get("items"),
                            "tree": tree.json().get("recordings", {}).get("ids"),
                        }
                        for name, found in sizes.items():
                            assert found is None or len(found) >= most[name], f"{name} shrank from {most[name]}"
                            most[name] = len(found) if found is not None else most[name]
                        self.seen["visits"] += 1

    def under_way(self) -> None:
        eventually(
            lambda: (
                self.sql("SELECT 1 FROM recordings WHERE reading_state = 'ready'")
                and len(self.acknowledged) > self.files / 4
            )
        )


def worker_killed_in_analysis(drill: Drill) -> None:
    drill.kill_worker("kind IN ('read', 'measure')")


def worker_killed_in_training(drill: Drill) -> None:
    drill.kill_worker("kind = 'train' AND progress > 0")


def site_killed_mid_upload(drill: Drill) -> None:
    address = urlsplit(drill.site.url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(
            f"POST /api/v1/recordings HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: 9000000\r\n"
            f"Authorization: {drill.curator.headers['Authorization']}\r\n"
            "Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n"
            'Content-Disposition: form-data; name="file"; filename="half.bvh"\r\n\r\n'.encode()
            + dance_bvh("waltz", 0, 20)
        )
        drill.site.process.kill()
        drill.site.process.wait()
    drill.start_site()


def redis_restarted_empty(drill: Drill) -> None:
    drill.broker.stop()
    time.sleep(3)
    drill.broker.start()


def postgresql_restarted(drill: Drill) -> None:
    drill.database.stop()
    time.sleep(3)
    drill.database.start()


def full_disk(drill: Drill) -> None:
    _fill(drill, drill.folder / "filler")


def full_database_disk(drill: Drill) -> None:
    _fill(drill, drill.database.disk / "filler")
    # PostgreSQL stops when it cannot write its log, unless the disk has room again before its own restart.
    with contextlib.suppress(subprocess.TimeoutExpired):
        drill.database.process.wait(2)
        drill.database.start()
    eventually(lambda: drill.sql("SELECT 1"), passing=OperationalError)


def _fill(drill: Drill, filler: Path) -> None:
    # Long enough for a job to use up its attempts, if a full disk counted against it.
    deadline = time.monotonic() + 20
    with filler.open("wb", buffering=0) as stream:
        while time.monotonic() < deadline:
            try:
                stream.write(bytes(1 << 20))
            except OSError:
                time.sleep(0.01)
    filler.unlink()
    assert drill.seen["upload 507"] + drill.seen["upload 503"], "the full disk refused no upload"


def one_file_twice_at_once(drill: Drill) -> None:
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(drill.upload, [drill.files] * 2))
    assert drill.seen["upload 409"] == 1


def job_that_kills_every_worker(drill: Drill) -> None:
    id = publish(drill.curator, dance_bvh("polka", 0, 300), title="Poison")
    drill.acknowledged.append("Poison")
    drill.doomed.add("Poison")

    def pending() -> list:
        return drill.sql(f"SELECT 1 FROM recordings WHERE id = '{id}' AND reading_state = 'pending'")

    while pending():
        drill.kill_worker(f"subject = '{id}'", pending)


DRILLS = [
    worker_killed_in_analysis,
    worker_killed_in_training,
    site_killed_mid_upload,
    redis_restarted_empty,
    postgresql_restarted,
    full_disk,
    full_database_disk,
    one_file_twice_at_once,
    job_that_kills_every_worker,
]
PRODUCTION_ONLY = (redis_restarted_empty, postgresql_restarted, full_database_disk)


@contextlib.contextmanager
def _disk(small: bool) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        # PostgreSQL runs as another user.
        Path(folder).chmod(0o711)
        if small:
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", folder], check=True)
            stack.callback(subprocess.run, ["umount", "--lazy", folder])
        yield Path(folder)


def rehearse(fault: Callable[[Drill], None], production: bool, files: int) -> float:
    """Run one drill, and return the longest time after the fault for which jobs were pending but none moved."""
    with contextlib.ExitStack() as stack:
        drill = Drill(stack, fault, production, files)
        pool = stack.enter_context(ThreadPoolExecutor(2))
        stack.callback(drill.finished.set)
        visiting = pool.submit(drill.visit)
        importing = pool.submit(lambda: [(drill.upload(number), time.sleep(0.05)) for number in range(files)])
        drill.under_way()
        fault(drill)
        stalled = _longest_stall(drill, importing.done)
        importing.result()
        drill.finished.set()
        visiting.result()

        assert sorted(drill.sql("SELECT title FROM recordings")) == sorted(set(drill.acknowledged)), "lost or doubled"
        assert set(drill.sql("SELECT title FROM recordings WHERE reading_state != 'ready'")) == drill.doomed
        failed = drill.sql("SELECT title FROM recordings WHERE reading_state = 'failed' AND failure != ''")
        assert set(failed) == drill.doomed
        assert len(drill.sql("SELECT kind FROM jobs")) == len(drill.doomed), drill.sql("SELECT message FROM jobs")
        tree = drill.curator.get("/tree").json()["recordings"]["titles"]
        assert sorted(tree) == sorted(set(drill.acknowledged) - drill.doomed)
        assert drill.seen["visits"]
        assert run("check", **drill.settings).returncode == 0
        return stalled


def _longest_stall(drill: Drill, imported: Callable[[], bool]) -> float:
    moved, longest, before = time.monotonic(), 0.0, None
    while True:
        done = imported()
        # Uploads only add waiting jobs; a worker that makes headway changes this.
        state = drill.sql("SELECT claim || coalesce(cast(progress AS text), '') FROM jobs WHERE state = 'running'")
        pending = drill.sql("SELECT min(id) FROM jobs WHERE state != 'failed'")
        if done and pending == [None]:
            return longest
        if (state, pending) != before:
            moved, before = time.monotonic(), (state, pending)
        longest = max(longest, time.monotonic() - moved)
        assert longest < RESUME_SECONDS, "work did not resume"
        time.sleep(0.25)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drills", nargs="*")
    parser.add_argument("--files", type=int, default=200)
    parser.add_argument("--form", choices=["embedded", "production"])
    chosen = parser.parse_args()
    for fault in DRILLS:
        for form in [chosen.form] if chosen.form else ["embedded", "production"]:
            if fault.__name__ in (chosen.drills or [fault.__name__]) and (
                form == "production" or fault not in PRODUCTION_ONLY
            ):
                began = time.monotonic()
                stalled = rehearse(fault, form == "production", chosen.files)
                took = time.monotonic() - began
                print(
                    f"{fault.__name__:<30}{form:<12}passed; longest stall {stalled:4.1f} s of {took:3.0f} s", flush=True
                )


if __name__ == "__main__":
    main()
