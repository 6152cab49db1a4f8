import csv
import ssl
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import trustme

from dance_museum.choreography import dance_bvh
from tests.support.museums import opened
from tests.support.servers import run

EXAMPLE = Path(__file__).parents[2] / "examples/cmu-dances.csv"


def test_a_folder_is_imported_past_its_bad_files_and_analysed(tmp_path):
    folder = tmp_path / "takes"
    (folder / "day 2").mkdir(parents=True)
    (folder / "waltz.bvh").write_bytes(dance_bvh("waltz", 1, 3))
    (folder / "day 2/POLKA.BVH").write_bytes(dance_bvh("polka", 1, 3))
    (folder / "letter.bvh").write_text("Dear curator")
    done = run("import", folder, "--publish", "--wait", data_dir=tmp_path / "museum")
    assert (done.returncode, done.stdout) == (1, "2 added, 0 updated, 0 unchanged, 1 failed.\n")
    assert done.stderr.count("letter.bvh") == 1
    assert "not a BVH" in done.stderr
    with opened(data_dir=tmp_path / "museum") as museum:
        assert museum.visitor.get("/health").json()["pending_jobs"] == 0
        one, other = (item["id"] for item in museum.visitor.get("/recordings").json()["items"])
        assert [item["id"] for item in museum.visitor.get(f"/recordings/{one}/similar").json()["items"]] == [other]
        assert one in museum.visitor.get("/tree.nwk").text


@pytest.fixture
def https_folder(tmp_path, monkeypatch):
    """A folder, and the loopback address at which it is served under a certificate that commands trust."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        yield tmp_path / "served", f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_example_catalogue_states_its_terms_and_pairs_only_the_salsa_couples():
    with EXAMPLE.open() as stream:
        rows = list(csv.DictReader(stream))
    assert all("not to resell" in row["licence"] for row in rows)
    assert {row["dance"] for row in rows if row["performance"] or row["formation"] == "couple"} == {"Salsa"}


def test_the_example_catalogue_imports_from_a_stand_in_for_its_server(https_folder, tmp_path):
    folder, address = https_folder
    with EXAMPLE.open() as stream:
        rows = list(csv.DictReader(stream))
    for seed, row in enumerate(rows):
        path = urlsplit(row["file"]).path
        row["file"] = address + path
        if seed:
            (folder / path[1:]).parent.mkdir(parents=True, exist_ok=True)
            (folder / path[1:]).write_bytes(dance_bvh("salsa", seed, 0.2))
    rows[1]["file"] = rows[1]["file"].replace("https:", "http:")
    with (tmp_path / "dances.csv").open("w") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)

    done = run("import", tmp_path / "dances.csv", data_dir=tmp_path / "museum")
    assert done.stdout.startswith(f"{len(rows) - 2} added, 0 updated, 0 unchanged, 2 failed.")
    assert "404" in done.stderr
    assert "not an https address" in done.stderr
