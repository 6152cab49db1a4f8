"""Throw-away PostgreSQL, Redis and S3 servers, and the museum's own processes."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import fsspec
import httpx2
import psutil
import psycopg
import redis

from tests.support.programs import require


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=120, passing=()):
    """What `check` returns once that is true. The exceptions in `passing` count as not yet."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if result := check():
                return result
        except passing:
            pass
        time.sleep(0.1)
    raise TimeoutError(f"{check} did not hold within {seconds} s")


class _Server:
    stop_signal = signal.SIGTERM

    def __init__(self, disk=None):
        self.disk = disk

    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="dance-museum-test-", dir=self.disk)), free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class PostgreSQL(_Server):
    stop_signal = signal.SIGINT

    def prepare(self):
        self.programs = require("postgresql").resolve().parent
        # PostgreSQL refuses to run as root.
        self.options = {"user": "nobody" if os.geteuid() == 0 else None, "cwd": self.folder}
        self.options |= {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if self.options["user"]:
            shutil.chown(self.folder, "nobody")
        settings = ["-U", "museum", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync", "--wal-segsize", "1"]
        subprocess.run([self.programs / "initdb", "-D", "data", *settings], check=True, **self.options)

    def start(self):
        listening = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        self.process = subprocess.Popen([self.programs / "postgres", "-D", "data", *listening], **self.options)
        eventually(lambda: psycopg.connect(self._url("postgres")).close() is None, passing=psycopg.OperationalError)

    def _url(self, database):
        return f"postgresql://museum@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"museum_{uuid.uuid4().hex}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)


class Redis(_Server):
    def __init__(self, options=()):
        super().__init__()
        self.extra_options = options

    def prepare(self):
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = [require("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen([*command, *self.extra_options], cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(redis.from_url(self.url).ping, passing=redis.ConnectionError)


class S3(_Server):
    """SeaweedFS with one bucket. `variables` tell a museum's processes how to reach it."""

    stop_signal = signal.SIGKILL

    def prepare(self):
        self.variables = {
            "FSSPEC_S3_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "museum",
            "AWS_SECRET_ACCESS_KEY": uuid.uuid4().hex,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def start(self):
        ports = [
            f"-{part}.port{kind}={free_port()}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")
        ]
        ports += [f"-s3.port={self.port}", f"-s3.port.grpc={free_port()}", "-s3.port.iceberg=0"]
        alone = ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.peers=none", "-master.telemetry=false"]
        sockets = [f"-{part}.localSocket={self.folder}/{part}.sock" for part in ("filer", "s3")]
        command = [
            require("seaweedfs"),
            "server",
            "-s3",
            "-dir=.",
            "-master.volumeSizeLimitMB=64",
            *ports,
            *alone,
            *sockets,
        ]
        self.process = subprocess.Popen(
            command, cwd=self.folder, env=os.environ | self.variables, stderr=subprocess.DEVNULL
        )
        import s3fs

        endpoint, key, secret, _ = self.variables.values()
        self.files = s3fs.S3FileSystem(endpoint_url=endpoint, key=key, secret=secret, use_listings_cache=False)
        eventually(lambda: socket.create_connection(("127.0.0.1", self.port)).close() is None, passing=OSError)
        self.files.mkdir("museum")

    @contextmanager
    def reachable(self):
        """Point this process at the store. fsspec reads its own variables only when it is imported."""
        endpoint = {"s3": {"endpoint_url": self.variables["FSSPEC_S3_ENDPOINT_URL"]}}
        with patch.dict(os.environ, self.variables), patch.dict(fsspec.config.conf, endpoint):
            yield


def environment(**settings):
    """The environment of a museum with these settings, and none of the developer's own but the site's folder."""
    kept = {name: value for name, value in os.environ.items() if "DANCE_MUSEUM_" not in name or "SITE_DIR" in name}
    return kept | {f"DANCE_MUSEUM_{name.upper()}": str(value) for name, value in settings.items()}


class Command:
    """`dance-museum ARGUMENTS` running in the background, until the block ends."""

    def __init__(self, *arguments, program=(sys.executable, "-m", "dance_museum"), **settings):
        self.log = tempfile.NamedTemporaryFile("r", suffix=".log")  # noqa: SIM115
        with Path(self.log.name).open("a") as output:
            self.process = subprocess.Popen(
                [*program, *map(str, arguments)], env=environment(**settings), stdout=output, stderr=subprocess.STDOUT
            )

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.process.terminate()
        self.process.wait()
        if failure:
            print(self.output)
        self.log.close()

    @property
    def output(self):
        return Path(self.log.name).read_text()

    def printed(self, pattern):
        def found():
            assert self.process.poll() is None, self.output
            return re.search(pattern, self.output)

        return eventually(found)[1]


class Site(Command):
    """`dance-museum serve` on a free port."""

    def __init__(self, *arguments, port=0, **settings):
        super().__init__("serve", "--port", port, *arguments, **settings)

    def __enter__(self):
        self.url = self.printed(r"is open at (\S+)")
        return self

    @property
    def setup_link(self):
        return self.printed(r"one-time link: (\S+)")

    def wait_until_idle(self, seconds=300):
        health = f"{self.url}/api/v1/health"
        eventually(lambda: httpx2.get(health, timeout=60).json().get("pending_jobs") == 0, seconds)

    def wait_until_warm(self):
        process = psutil.Process(self.process.pid)
        eventually(lambda: process.cpu_percent(0.5) <= 10, 60)


@contextmanager
def production(postgresql, data_dir):
    """A site on PostgreSQL and Redis, with a separate worker process."""
    with Redis() as broker:
        settings = {"data_dir": data_dir, "database_url": postgresql.new_database(), "broker_url": broker.url}
        with Site(**settings) as site, Command("worker", **settings):
            yield site


def run(*arguments, input=None, **settings):
    """`dance-museum ARGUMENTS`, run to its end."""
    command = [sys.executable, "-m", "dance_museum", *map(str, arguments)]
    return subprocess.run(
        command, env=environment(**settings), input=input, capture_output=True, text=True, timeout=240
    )
