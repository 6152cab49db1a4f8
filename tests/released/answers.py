"""All that a museum tells of what people stored in it, by address."""

import hashlib

_LISTS = ("recordings", "dances", "performers", "performances", "rigs", "history", "accounts", "tokens")


def answers(site, curator):
    told = {}

    def ask(client, address):
        reply = client.get(address)
        told[address] = reply.json() if reply.is_success else reply.status_code
        return told[address]

    def digest(address):
        told[address] = hashlib.sha256(
            site.get(address, headers=curator.headers).raise_for_status().content
        ).hexdigest()

    for name in _LISTS:
        ask(curator, f"/curation/{name}?limit=500")
    for row in told["/curation/recordings?limit=500"]["items"]:
        record = ask(curator, f"/curation/recordings/{row['id']}")
        digest(f"/api/v1/curation/recordings/{row['id']}/file")
        ask(curator, f"/recordings/{row['id']}/annotations")
        if record["preview_url"]:
            ask(site, f"/api/v1/recordings/{row['id']}?{record['preview_url'].partition('?')[2]}")
    for change in ask(site, "/api/v1/changes")["items"]:
        ask(site, f"/api/v1/recordings/{change['id']}")
    return told
