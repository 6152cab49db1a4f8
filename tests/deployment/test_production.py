import json
import os
import signal
import subprocess
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

import httpx2
import psutil
import pytest
from sqlalchemy import update

from dance_museum.choreography import dance_bvh
from dance_museum.server.database import now, open_session
from dance_museum.server.jobs import clocks
from dance_museum.server.jobs.tables import Job
from dance_museum.server.settings import Settings
from tests.support.curating import administrator, publish, wait_until_ready
from tests.support.programs import require
from tests.support.servers import S3, Command, Redis, Site, eventually, run

ROOT = Path(__file__).parents[2]


def compose(env_file=os.devnull, **variables):
    command = [require("docker-compose"), "--env-file", env_file, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env={"PATH": os.defpath, **variables}, capture_output=True, text=True)


def test_the_compose_file_has_no_default_secret():
    refused = compose(DANCE_MUSEUM_PUBLIC_URL="https://museum.example")
    assert refused.returncode != 0
    assert "MUSEUM_DATABASE_PASSWORD" in refused.stderr


def test_compose_builds_once_and_passes_every_setting_on(tmp_path):
    # The image fixes its own two folders.
    names = [f"DANCE_MUSEUM_{name.upper()}" for name in Settings.model_fields.keys() - {"data_dir", "site_dir"}]
    names += ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "FSSPEC_S3_ENDPOINT_URL", "FORWARDED_ALLOW_IPS"]
    (tmp_path / ".env").write_text("".join(f"{name}={name.lower()}\n" for name in [*names, "MUSEUM_DATABASE_PASSWORD"]))
    services = json.loads(compose(tmp_path / ".env").stdout)["services"]
    ours = {name: service for name, service in services.items() if service["image"] == "dance-museum"}
    assert {name: (service["pull_policy"], "build" in service) for name, service in ours.items()} == {
        "migrations": ("build", True),
        **dict.fromkeys(("site", "quick-worker", "slow-worker"), ("never", False)),
    }
    for service in ours.values():
        assert service["environment"].items() >= {name: name.lower() for name in names}.items()


def test_the_compose_files_commands_work_with_s3_and_no_shared_folder(postgresql, tmp_path, monkeypatch):
    services = json.loads(
        compose(MUSEUM_DATABASE_PASSWORD="x", DANCE_MUSEUM_PUBLIC_URL="https://museum.example").stdout
    )["services"]
    assert all("healthcheck" in service for name, service in services.items() if name != "migrations")
    assert services["site"]["environment"]["DANCE_MUSEUM_DATABASE_URL"] == "postgresql://museum:x@database/museum"
    with ExitStack() as stack:
        store, broker = stack.enter_context(S3()), stack.enter_context(Redis())
        for name, value in store.variables.items():
            monkeypatch.setenv(name, value)
        shared = {
            "database_url": postgresql.new_database(),
            "broker_url": broker.url,
            "storage_url": "s3://museum/files",
        }
        shared["log_format"] = services["site"]["environment"]["DANCE_MUSEUM_LOG_FORMAT"]

        assert run(*services["migrations"]["command"], data_dir=tmp_path / "migrations", **shared).returncode == 0
        workers = {}
        for name in ("quick-worker", "slow-worker"):
            command = [word.replace("/tmp/heartbeat", f"{tmp_path / name}.beat") for word in services[name]["command"]]
            workers[name] = stack.enter_context(Command(*command, data_dir=tmp_path / name, **shared))
        on_loopback = [{"0.0.0.0": "127.0.0.1", "8000": "0"}.get(word, word) for word in services["site"]["command"]]
        site = stack.enter_context(Site(*on_loopback[1:], data_dir=tmp_path / "site", **shared))

        curator = administrator(site)
        ids = [publish(curator, dance_bvh(dance, 1, 3), downloadable="yes") for dance in ("waltz", "polka")]
        site.wait_until_idle()
        assert [item["id"] for item in curator.get(f"/recordings/{ids[0]}/similar").json()["items"]] == ids[1:]
        assert curator.get(f"/recordings/{ids[0]}/original.bvh").content == dance_bvh("waltz", 1, 3)
        assert run("check", data_dir=tmp_path / "check", **shared).stderr == "0 damaged, 0 orphaned.\n"
        curator.delete(f"/curation/recordings/{ids[1]}")
        site.wait_until_idle()
        assert len(store.files.find("museum/files/originals")) == 1
        assert not [name for name in store.files.find("museum") if ids[1] in name]
        assert not list(tmp_path.glob("*/files"))

        for name, kind in (("quick-worker", "read"), ("slow-worker", "train")):
            assert Path(f"{tmp_path / name}.beat").exists()
            assert kind in {json.loads(line).get("kind") for line in workers[name].output.splitlines()}
        requests = [json.loads(line) for line in site.output.splitlines() if line.startswith("{")]
        assert {"route": "upload_recording", "status": 202}.items() <= next(
            r for r in requests if r["status"] == 202
        ).items()
        assert (
            'dance_museum_request_seconds_count{route="upload_recording",status="202"} 2.0'
            in curator.get("/curation/metrics").text
        )
        assert httpx2.get(f"{site.url}/api/v1/curation/metrics").status_code == 401


def test_health_shows_a_queue_that_nobody_works_on(museum):
    museum.upload()
    assert museum.visitor.get("/health").json()["status"] == "ok"
    with open_session() as session:
        session.execute(update(Job).values(run_after=now() - clocks.STUCK_AFTER - timedelta(seconds=1)))
        session.commit()
        health = museum.visitor.get("/health").json()
        assert (health["status"], health["queues"]["quick"]) == ("stuck", {"pending": 1, "stuck": True})
        clocks.note_work(session, ["quick"])
    assert museum.visitor.get("/health").json()["status"] == "ok"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_site(tmp_path, ending):
    with Site(data_dir=tmp_path) as site:
        curator = administrator(site)
        wait_until_ready(curator, publish(curator, dance_bvh("waltz", 1, 3)))
        workers = psutil.Process(site.process.pid).children(recursive=True)
        assert len(workers) == 2
        site.process.send_signal(ending)
        assert site.process.wait() == (0 if ending == signal.SIGINT else -ending)

        def ended(worker):
            return not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE

        assert eventually(lambda: all(map(ended, workers)), passing=psutil.NoSuchProcess)
        assert "Traceback" not in site.output
