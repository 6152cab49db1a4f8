"""Working a served museum over HTTP."""

import httpx2

from tests.support.servers import eventually


def administrator(site):
    """A client that has used the site's one-time link, and holds an API token."""
    account = {"name": "keeper", "password": "a long password", "secret": site.setup_link.partition("#setup=")[2]}
    with httpx2.Client(base_url=f"{site.url}/api/v1", timeout=60) as browser:
        browser.post("/setup", json=account).raise_for_status()
        token = browser.post("/curation/tokens", json={"name": "test"}).json()["secret"]
    return httpx2.Client(base_url=f"{site.url}/api/v1", timeout=60, headers={"Authorization": f"Bearer {token}"})


def publish(curator, bvh, **cells):
    reply = curator.post("/recordings", files={"file": ("capture.bvh", bvh)}, data={"status": "published", **cells})
    return reply.raise_for_status().json()["id"]


def wait_until_ready(curator, id):
    return eventually(lambda: curator.get(f"/curation/recordings/{id}").json().get("state") == "ready")
