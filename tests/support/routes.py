"""A request for every public read, made from the OpenAPI document so that no new route is forgotten."""

import re
from dataclasses import dataclass
from itertools import product
from urllib.parse import urlencode

_HARVEST = "/oai?verb=ListIdentifiers&metadataPrefix=oai_dc"
PAGES = [
    *("/", "/collection", "/tree", "/timeline", "/motifs", "/search", "/compare", "/curate", "/api/docs"),
    *("/sitemap.xml", "/robots.txt", "/recordings/{id}", "/recordings/{id}/neighbours", "/embed/{id}"),
    *("/dances/{id}", "/performers/{id}", "/performances/{id}"),
]


@dataclass
class Subject:
    """What the requests are about. `other` is a recording to compare it with."""

    recording: str
    dance: str
    performer: str
    other: str
    attachment: str = "none"
    performance: str = "none"


def public_reads(client, subject):
    """For each route and each of its listed choices, a name and an address."""
    document = client.get("/api/v1/openapi.json").json()
    oai_prefix = re.search(r"<identifier>(.+?:)\w+</", client.get(_HARVEST).text)[1]
    for path in PAGES:
        yield path, path.format(id=_id(path, subject))
    for path, operations in document["paths"].items():
        if "get" not in operations or "/curation/" in path or path == "/oai":
            continue
        known = {"id": _id(path, subject), "a": subject.recording, "b": subject.other, "row": subject.recording}
        known |= {"attachment_id": subject.attachment, "number": None, "joint": "left_wrist", "start": 0, "end": 4}
        known["ending"] = "bvh"
        known["url"] = f"{str(client.base_url).rstrip('/')}/recordings/{subject.recording}"
        choices = {}
        for parameter in operations["get"].get("parameters", []):
            name, listed = parameter["name"], _choices(document, parameter["schema"])
            if name in known:
                choices[name] = [known[name]]
            elif listed and (parameter.get("required") or name in ("method", "ranking", "order", "aspect")):
                choices[name] = listed
            else:
                assert not parameter.get("required"), f"{path} needs a value for {name}"
        for values in product(*choices.values()):
            chosen = dict(zip(choices, values, strict=True))
            if "number" in chosen:
                motifs = client.get(f"/api/v1/motifs?aspect={chosen['aspect']}").json()["items"]
                chosen["number"] = motifs[0]["number"] if motifs else 0
            query = urlencode({name: value for name, value in chosen.items() if f"{{{name}}}" not in path})
            label = " ".join([path, *(str(value) for name, value in chosen.items() if name not in known)])
            yield label, path.format(**chosen) + (f"?{query}" if query else "")
    for verb in ("Identify", "ListSets", "ListMetadataFormats"):
        yield f"/oai {verb}", f"/oai?verb={verb}"
    for verb, format in product(("ListIdentifiers", "ListRecords", "GetRecord"), ("oai_dc", "edm")):
        identifier = f"&identifier={oai_prefix}{subject.recording}" if verb == "GetRecord" else ""
        yield f"/oai {verb} {format}", f"/oai?verb={verb}&metadataPrefix={format}{identifier}"


def _id(path, subject):
    if "/performances/" in path:
        return subject.performance
    return subject.dance if "/dances/" in path else subject.performer if "/performers/" in path else subject.recording


def _choices(document, schema):
    if "$ref" in schema:
        return _choices(document, document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    return schema.get("enum") or [value for part in schema.get("anyOf", []) for value in _choices(document, part)]
