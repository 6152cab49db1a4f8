"""What partners are told of records with no capture, groups, estimates and originals in other formats."""

import io
import json

import extruct
import pytest
import rispy
from lxml import etree
from sqlalchemy import update

from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Recording, Source
from dance_museum.server.database import open_session
from tests.catalogue.holdings import publish_holdings
from tests.catalogue.rings import publish_ring
from tests.exchange.validation import SCHEMAS, assert_valid, find, shape_faults
from tests.support.museums import opened


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    with opened(data_dir=tmp_path_factory.mktemp("mixed"), public_url="https://dance.example.org") as museum:
        museum.ids, museum.ring = publish_holdings(museum), publish_ring(museum, 3)
        museum.edit(museum.ring[2], status="withdrawn")
        museum.estimate = museum.publish(title="Feast", performer="Dancer E", downloadable="yes")
        museum.figure = museum.publish(name="Take 1.VRMA", downloadable="yes")
        with open_session() as session, session.begin():
            estimate, figure = (session.get(Recording, id) for id in (museum.estimate, museum.figure))
            estimate.estimated = True
            for recording, format in ((estimate, "video"), (figure, "gltf")):
                session.execute(update(Source).filter_by(sha256=recording.sha256).values(format=format))
                changes.touch(session, recording)
        yield museum


def harvested(museum, id, prefix):
    arguments = {"verb": "GetRecord", "metadataPrefix": prefix, "identifier": f"oai:dance.example.org:{id}"}
    return etree.fromstring(museum.site.get("/oai", params=arguments).content)


@pytest.mark.parametrize(
    ("kind", "edm", "dcmi", "schema", "ris", "media_type", "pictured"),
    [
        ("film", "VIDEO", "MovingImage", "VideoObject", "VIDEO", "video/mp4", True),
        ("photographs", "IMAGE", "StillImage", "ImageObject", "ART", "image/jpeg", True),
        ("sound", "SOUND", "Sound", "AudioObject", "SOUND", "audio/mpeg", False),
        ("notation", "TEXT", "Text", "CreativeWork", "MANSCPT", "application/pdf", False),
    ],
)
def test_a_record_with_no_capture_is_what_it_holds(mixed, kind, edm, dcmi, schema, ris, media_type, pictured):
    id = getattr(mixed.ids, kind)
    europeana, dublin = (harvested(mixed, id, prefix) for prefix in ("edm", "oai_dc"))
    assert find(europeana, "//edm:type/text()") == [edm]
    assert bool(find(europeana, "//edm:object")) == pictured
    [shown_by] = find(europeana, "//edm:isShownBy/@rdf:resource")
    assert find(dublin, "//dc:format/text()")[0] == media_type
    assert mixed.site.get(shown_by).headers["Content-Type"] == media_type.replace("pdf", "octet-stream")
    assert dcmi in find(dublin, "//dc:type/text()")
    for url in find(europeana, "//edm:WebResource/@rdf:about") + find(dublin, "//dc:relation/text()"):
        assert mixed.site.get(url).status_code == 200, url

    page = mixed.site.get(f"/recordings/{id}").text
    [linked] = extruct.extract(page, syntaxes=["json-ld"])["json-ld"]
    assert (linked["@type"], shown_by in json.dumps(linked)) == (schema, True)
    cited = mixed.visitor.get(f"/recordings/{id}/citation").json()
    assert rispy.load(io.StringIO(cited["ris"], newline=None))[0]["type_of_reference"] == ris
    embedding = mixed.site.get("/oembed", params={"url": cited["url"]}).json()
    assert mixed.site.get(embedding["thumbnail_url"]).headers["Content-Type"] == "image/jpeg"
    said = json.dumps([cited, linked["description"], linked["keywords"], find(dublin, "//dc:*/text()")])
    assert [word for word in ("3D", "capture", "BVH", "0.0 s") if word in said] == []


@pytest.mark.skipif(not SCHEMAS.is_dir(), reason="needs the schemas")
def test_all_kinds_satisfy_the_schemas(mixed):
    for prefix in ("oai_dc", "edm"):
        reply = etree.fromstring(mixed.site.get(f"/oai?verb=ListRecords&metadataPrefix={prefix}").content)
        assert_valid(reply)
    assert len(records := find(reply, "//rdf:RDF")) == 8
    assert shape_faults(*records) == set()


def test_a_groups_public_dancers_name_each_other(mixed):
    first, second, withdrawn = mixed.ring
    europeana, dublin = (harvested(mixed, first, prefix) for prefix in ("edm", "oai_dc"))
    [performance] = find(europeana, "//*[local-name()='isPartOf']/@rdf:resource")
    partner = f"https://dance.example.org/recordings/{second}"
    assert find(europeana, "//dc:relation/@rdf:resource") == [f"{partner}#dance"]
    assert find(dublin, "//dc:relation/text()")[-2:] == [performance, partner]
    page = mixed.site.get(performance)
    assert (page.status_code, withdrawn in page.text) == (200, False)
    assert "/api/v1/performances/" in page.text


def test_an_estimate_is_marked_wherever_it_goes(mixed):
    id = mixed.estimate
    addresses = [f"/api/v1/recordings/{id}/{part}" for part in ("figure.glb", "citation.txt", "citation.bib")]
    addresses += [f"/recordings/{id}", f"/embed/{id}", f"/oembed?url=https://dance.example.org/recordings/{id}"]
    told = [mixed.site.get(address).content for address in addresses]
    told += [etree.tostring(harvested(mixed, id, prefix)) for prefix in ("oai_dc", "edm")]
    assert all(b"Feast (estimated from video)" in content and b"captured" not in content for content in told)
    downloads = mixed.visitor.get(f"/recordings/{id}").json()["downloads"]
    names = [mixed.site.get(each["url"]).headers["Content-Disposition"].rpartition("'")[2] for each in downloads]
    assert names == [f"{id}-estimated-standard.bvh", f"{id}-estimated-figure.glb"]
    assert [each["id"] for each in mixed.visitor.get("/recordings?estimated=true").json()["items"]] == [id]


def test_an_original_is_offered_under_its_own_formats_name(mixed):
    id = mixed.figure
    original = mixed.visitor.get(f"/recordings/{id}").json()["downloads"][0]
    assert original == {"name": "Original capture (glTF)", "url": f"/api/v1/recordings/{id}/original.vrma"}
    assert mixed.site.get(original["url"]).headers["Content-Disposition"].endswith(f"{id}-original.vrma")
    mistaken = mixed.visitor.get(f"/recordings/{id}/original.bvh")
    assert (mistaken.status_code, "original.vrma" in mistaken.text) == (404, True)
    assert find(harvested(mixed, id, "oai_dc"), "//dc:format/text()")[:-1] == [
        "glTF",
        "text/x-bvh",
        "model/gltf-binary",
    ]
