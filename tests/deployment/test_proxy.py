"""The museum behind a real Nginx, set up by the example."""

import socket
import ssl
from pathlib import Path

import httpx2
import pytest
import trustme

from dance_museum.choreography import dance_bvh
from dance_museum.server.web.guards import MAX_CURATOR_UPLOAD_BYTES
from tests.support.curating import administrator, publish
from tests.support.programs import require
from tests.support.servers import Command, Site, eventually, free_port

EXAMPLE = Path(__file__).parents[2] / "examples/nginx.conf"


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """A function that makes clients of the proxy, an administrator's headers, and a context that trusts the proxy."""
    folder, authority, port = tmp_path_factory.mktemp("proxy"), trustme.CA(), free_port()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
    certificate.private_key_pem.write_to_path(folder / "privkey.pem")
    trusting = ssl.create_default_context()
    authority.configure_trust(trusting)

    def client(address="127.0.0.1", **options):
        transport = httpx2.HTTPTransport(verify=trusting, local_address=address)
        return httpx2.Client(base_url=f"https://127.0.0.1:{port}/api/v1", transport=transport, timeout=60, **options)

    with Site(data_dir=folder / "museum", broker_url=f"redis://127.0.0.1:{free_port()}/0") as site:
        example = EXAMPLE.read_text().replace("443", f"127.0.0.1:{port}").replace("http://127.0.0.1:8000", site.url)
        temporary = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f"http {{ access_log off; {temporary}\n{example.replace('/etc/ssl/museum', str(folder))} }}"
        )
        with Command("-p", folder, "-c", "nginx.conf", "-e", "stderr", program=[require("nginx")]):
            eventually(lambda: client().get("/health").is_success, passing=httpx2.TransportError)
            yield client, {"Authorization": administrator(site).headers["Authorization"]}, trusting


def test_a_curator_sends_more_than_nginx_takes_by_default(proxied):
    client, signed_in, _ = proxied
    curator, capture = client(headers=signed_in), dance_bvh("waltz", 1, 1) + b"\n" * 70_000_000
    id = publish(curator, capture)
    assert curator.get(f"/curation/recordings/{id}/file").content == capture


def test_the_museum_itself_refuses_a_visitors_large_upload_before_it_is_sent(proxied):
    client, _, trusting = proxied
    address = client().base_url
    plain = socket.create_connection((address.host, address.port), timeout=30)
    with trusting.wrap_socket(plain, server_hostname=address.host) as connection:
        connection.sendall(
            f"POST /api/v1/search HTTP/1.1\r\nHost: {address.host}\r\nContent-Length: {MAX_CURATOR_UPLOAD_BYTES}\r\n"
            "Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n".encode()
        )
        reply = connection.recv(4096)
    assert reply.startswith(b"HTTP/1.1 413")
    assert b"application/problem+json" in reply


def test_each_visitor_has_a_rate_limit_of_their_own_whatever_address_they_state(proxied):
    client, _, _ = proxied

    def sign_in(address, stated):
        headers = {"X-Forwarded-For": f"192.0.2.{stated}", "Origin": f"https://{client().base_url.netloc.decode()}"}
        return client(address, headers=headers).post("/session", json={"name": "x", "password": "wrong"}).status_code

    assert [sign_in("127.0.0.2", stated) for stated in range(11)] == [401] * 10 + [429]
    assert sign_in("127.0.0.3", 0) == 401
