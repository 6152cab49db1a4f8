import contextlib
import os
import socket
import sys

import pytest
import trustme
from kombu.exceptions import OperationalError

from dance_museum.server.jobs import broker
from tests.support.museums import opened
from tests.support.servers import Command, Redis, eventually, free_port


def read_by(worker, museum):
    id = museum.upload()
    eventually(lambda: worker.process.poll() is not None or museum.record(id)["state"] == "ready")
    assert worker.process.poll() is None


@contextlib.contextmanager
def never_started():
    yield f"redis://127.0.0.1:{free_port()}/0", lambda: None


@contextlib.contextmanager
def silent():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"redis://127.0.0.1:{listener.getsockname()[1]}/0", lambda: None


@contextlib.contextmanager
def stopping():
    with Redis() as server:
        yield server.url, server.stop


@pytest.mark.parametrize("redis", [never_started, silent, stopping])
def test_a_worker_runs_jobs_and_stops_whatever_becomes_of_redis(tmp_path, redis):
    # This process has a broker of its own, so that it does not wait for the other.
    with opened(data_dir=tmp_path) as museum, redis() as (url, break_down):
        with Command("worker", "--queue", "quick", data_dir=tmp_path, broker_url=url) as worker:
            for _ in range(2):
                read_by(worker, museum)
                break_down()
        assert worker.process.returncode == 0


def test_a_message_wakes_a_worker_that_would_not_look_by_itself(tmp_path):
    program = "from dance_museum.server.jobs import worker; worker.TICK_SECONDS = 3600; import dance_museum.__main__"
    with Redis() as server, opened(data_dir=tmp_path, broker_url=server.url) as museum:
        settings = {"data_dir": tmp_path, "broker_url": server.url}
        with Command("worker", "--queue", "quick", program=(sys.executable, "-c", program), **settings) as worker:
            try:
                for _ in range(2):
                    read_by(worker, museum)
                    eventually(lambda: not museum.visitor.get("/health").json()["queues"]["quick"]["pending"])
            finally:
                worker.process.kill()


@pytest.mark.parametrize(
    ("name", "trust", "outcome"),
    [
        ("127.0.0.1", "system", contextlib.nullcontext()),
        ("127.0.0.1", "address", contextlib.nullcontext()),
        ("127.0.0.1", "nowhere", pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED")),
        ("another.example", "system", pytest.raises(OperationalError, match="mismatch")),
        ("another.example", "address", pytest.raises(OperationalError, match="mismatch")),
    ],
)
def test_rediss_checks_the_certificate_and_its_name(tmp_path, monkeypatch, name, trust, outcome):
    authority, port, trusted = trustme.CA(), free_port(), tmp_path / "authority.pem"
    authority.cert_pem.write_to_path(trusted)
    authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(tmp_path / "redis.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(trusted) if trust == "system" else os.devnull)
    url = f"rediss://127.0.0.1:{port}/0" + (f"?ssl_ca_certs={trusted}" if trust == "address" else "")
    files = ["--tls-cert-file", tmp_path / "redis.pem", "--tls-key-file", tmp_path / "redis.pem"]
    with (
        Redis(options=["--tls-port", str(port), "--tls-auth-clients", "no", *files]),
        opened(data_dir=tmp_path / "museum", broker_url=url),
        broker.celery_app().connection_for_write() as connection,
        outcome,
    ):
        connection.ensure_connection(max_retries=0)
