import re
from datetime import UTC, datetime

import pytest
from lxml import etree
from sqlalchemy import event, update

from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Publication, Recording
from dance_museum.server.database import open_session
from dance_museum.server.exchange import oai
from dance_museum.server.exchange.oai_arguments import Position
from tests.exchange.validation import SCHEMAS, assert_valid, find, shape_faults
from tests.support.museums import both_databases

LIST = "verb=ListIdentifiers&metadataPrefix=oai_dc"


def ask(museum, query):
    reply = museum.site.get(f"/oai?{query}", headers={"Host": "other.example"})
    assert (reply.status_code, reply.headers["Content-Type"]) == (200, "text/xml; charset=utf-8")
    assert "other.example" not in reply.text
    root = etree.fromstring(reply.content)
    if SCHEMAS.is_dir():
        assert_valid(root)
    for stamp in find(root, "//oai:datestamp | //oai:responseDate | //oai:earliestDatestamp"):
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", stamp.text)
    return root


def ids(root, which=""):
    return [name.rpartition(":")[2] for name in find(root, f"//oai:header{which}/oai:identifier/text()")]


def record(museum, id, prefix):
    return ask(museum, f"verb=GetRecord&metadataPrefix={prefix}&identifier=oai:dance.example.org:{id}")


class TestReading:
    def test_identify_speaks_from_the_settings(self, archive):
        told = {etree.QName(part).localname: part.text for part in find(ask(archive, "verb=Identify"), "//*")}
        assert told["baseURL"] == told["request"] == "https://dance.example.org/oai"
        assert (told["repositoryName"], told["adminEmail"]) == ("Folk & Street", "archive@example.org")
        assert (told["deletedRecord"], told["repositoryIdentifier"]) == ("persistent", "dance.example.org")
        assert told["earliestDatestamp"] <= min(find(ask(archive, LIST), "//oai:datestamp/text()"))
        assert ids(ask(archive, f"verb=GetRecord&metadataPrefix=edm&identifier={told['sampleIdentifier']}"))

    def test_formats_are_listed_for_a_form_as_for_a_query(self, archive):
        posted = etree.fromstring(archive.site.post("/oai", data={"verb": "ListMetadataFormats"}).content)
        for reply in (posted, ask(archive, "verb=ListMetadataFormats")):
            assert find(reply, "//oai:metadataPrefix/text()") == ["oai_dc", "edm"]
        assert "badVerb" in archive.site.post("/oai", content=b"\xff\x00=%ff").text

    @pytest.mark.parametrize("prefix", ["oai_dc", "edm"])
    def test_a_list_holds_the_public_and_the_withdrawn_and_nothing_private(self, archive, prefix):
        reply, known = ask(archive, f"verb=ListRecords&metadataPrefix={prefix}"), archive.ids
        assert ids(reply) == [known.full, known.bare, known.study, known.withdrawn]
        assert ids(reply, "[@status='deleted']") == [known.withdrawn]
        assert find(reply, "//dc:title/text()") == [archive.awkward, "Bare", "Box (synthetic study)"]
        assert not find(reply, "//oai:resumptionToken")
        assert not re.search("Realname|Privatian|Regretted|Unseen", etree.tostring(reply).decode())

    def test_dublin_core_names_performer_dance_and_rights(self, archive):
        reply = record(archive, archive.ids.full, "oai_dc")
        assert find(reply, "//dc:creator/text()") == ["Swift and Low"]
        assert find(reply, "//dc:subject[@xml:lang='el']/text()") == ["Συρτός"]
        assert {"http://creativecommons.org/licenses/by-sa/4.0/", "Not for advertising."} < set(
            find(reply, "//dc:rights/text()")
        )

    def test_edm_links_a_viewer_a_poster_and_only_permitted_files(self, archive):
        full, bare, study = (record(archive, getattr(archive.ids, kind), "edm") for kind in ("full", "bare", "study"))
        links = find(full, "//edm:isShownBy/@* | //edm:isShownAt/@* | //edm:object/@* | //edm:hasView/@*")
        assert [archive.site.get(link).status_code for link in links] == [200] * 4
        assert not find(bare, "//edm:hasView")
        assert find(bare, "//edm:rights/@*") == ["http://rightsstatements.org/vocab/CNE/1.0/"]
        sources = [find(reply, "//schema:digitalSourceType/@*")[0].rpartition("/")[2] for reply in (full, study)]
        assert sources == ["digitalCapture", "digitalCreation"]

    def test_edm_passes_the_shapes_and_both_checks_can_fail(self, archive, shared):
        reply = ask(archive, "verb=ListRecords&metadataPrefix=edm")
        assert shape_faults(*find(reply, "//rdf:RDF")) == set()
        rights = find(reply, "//edm:rights")[0]
        rights.getparent().remove(rights)
        assert shape_faults(find(reply, "//rdf:RDF")[0]) == {"edm:rights must occur exactly once."}
        with pytest.raises(etree.DocumentInvalid):
            assert_valid(reply)

    def test_each_set_gives_its_members_and_every_withdrawal(self, archive):
        known, members = archive.ids, {}
        for listed in find(ask(archive, "verb=ListSets"), "//oai:set"):
            reply = ask(archive, f"{LIST}&set={listed[0].text}")
            assert ids(reply, "[@status]") == [known.withdrawn]
            members[listed[1].text] = ids(reply, f"[oai:setSpec[starts-with(., '{listed[0].text}')]]")
            assert len(ids(reply)) == len(members[listed[1].text]) + 1
        full, study = [known.full], [known.study]
        assert members == {"Greece": full, "Syrtos": full, "E.U.": study, "Waltz": study} | dict.fromkeys(
            ("By dance", "By the dance's country"), full + study
        )

    @pytest.mark.parametrize(
        ("query", "code"),
        [
            ("", "badVerb"),
            ("verb=identify", "badVerb"),
            ("verb=Identify&verb=Identify", "badVerb"),
            ("verb=Identify&set=dance", "badArgument"),
            ("verb=Identify&%01%3C=", "badArgument"),
            ("verb=ListRecords", "badArgument"),
            ("verb=ListRecords&metadataPrefix=", "badArgument"),
            ("verb=ListRecords&metadataPrefix=e%00dm", "badArgument"),
            (f"{LIST}&metadataPrefix=oai_dc", "badArgument"),
            (f"{LIST}&resumptionToken=a", "badArgument"),
            (f"{LIST}&from=junk", "badArgument"),
            (f"{LIST}&from=2024-02-30", "badArgument"),
            (f"{LIST}&from=0000-01-01", "badArgument"),
            (f"{LIST}&from=2024-01-01T00:00:00%2B00:00", "badArgument"),
            (f"{LIST}&from=2024-01-01&until=2025-01-01T00:00:00Z", "badArgument"),
            (f"{LIST}&from=2025-01-01&until=2024-01-01", "badArgument"),
            (f"{LIST}&set=two+words", "badArgument"),
            ("verb=GetRecord&metadataPrefix=edm&identifier=%25%5B%22", "badArgument"),
            ("verb=GetRecord&metadataPrefix=edm&identifier=oai:dance.example.org:DRAFT", "idDoesNotExist"),
            ("verb=ListMetadataFormats&identifier=https://example.org/1", "idDoesNotExist"),
            ("verb=ListRecords&metadataPrefix=marc", "cannotDisseminateFormat"),
            ("verb=ListRecords&resumptionToken=%C3%A9%01", "badResumptionToken"),
            (f"verb=ListRecords&resumptionToken={Position('edm', '', 'junk', '').token()}", "badResumptionToken"),
            (f"verb=ListRecords&resumptionToken={Position('edm', '', '', '', 2**70).token()}", "badResumptionToken"),
            ("verb=ListSets&resumptionToken=a", "badResumptionToken"),
            (f"{LIST}&until=0001-01-01", "noRecordsMatch"),
            (f"{LIST}&from=9999-12-31&until=9999-12-31", "noRecordsMatch"),
            (f"{LIST}&set=other", "noRecordsMatch"),
        ],
    )
    def test_errors_are_the_protocols_own(self, archive, query, code):
        reply = ask(archive, query.replace("DRAFT", archive.ids.draft))
        assert find(reply, "//oai:error/@code") == [code]
        assert bool(find(reply, "//oai:request/@*")) == (code not in ("badVerb", "badArgument"))


def test_an_empty_museum_with_default_settings_answers_validly(museum):
    assert find(ask(museum, "verb=Identify"), "//oai:adminEmail/text()") == ["postmaster@dance-museum.localhost"]
    assert find(ask(museum, "verb=ListSets"), "//oai:setSpec/text()") == ["country", "dance"]
    assert find(ask(museum, LIST), "//oai:error/@code") == ["noRecordsMatch"]


def stamp_all(time):
    with open_session() as session, session.begin():
        session.execute(update(Publication).values(changed_at=time))


@both_databases
def test_bounds_are_inclusive_and_only_changes_follow(museum):
    renamed, deleted, _ = museum.publish(performer="Before"), museum.publish(), museum.publish()
    stamp_all(datetime(2020, 5, 31, 23, 59, 59, 700_000, UTC))
    for bounds in ("from=2020-05-31&until=2020-05-31", "from=2020-05-31T23:59:59Z&until=2020-05-31T23:59:59Z"):
        assert len(ids(ask(museum, f"{LIST}&{bounds}"))) == 3
    assert not ids(ask(museum, f"{LIST}&until=2020-05-31T23:59:58Z")) + ids(ask(museum, f"{LIST}&from=2020-06-01"))

    museum.edit(museum.record(renamed)["performer_id"], "performers", name="After")
    museum.curator.delete(f"/curation/recordings/{deleted}").raise_for_status()
    reply = ask(museum, "verb=ListRecords&metadataPrefix=oai_dc&from=2020-06-01")
    assert (ids(reply), ids(reply, "[@status]")) == ([renamed, deleted], [deleted])
    assert find(reply, "//dc:creator/text()") == ["After"]


@both_databases
def test_tokens_can_be_replayed_and_writes_between_pages_lose_nothing(museum, monkeypatch):
    monkeypatch.setattr(oai, "PAGE_SIZE", 2)
    first, second, third, fourth = (museum.publish(dance="Polka") for _ in range(4))
    pages = [ask(museum, f"{LIST}&set=dance")]
    museum.edit(first, status="withdrawn")
    while token := find(pages[-1], "//oai:resumptionToken")[0].text:
        pages.append(ask(museum, f"verb=ListIdentifiers&resumptionToken={token}"))
        assert ids(ask(museum, f"verb=ListIdentifiers&resumptionToken={token}")) == ids(pages[-1])
    assert [ids(page) for page in pages] == [[first, second], [third, fourth], [first]]
    counts = [find(page, "//oai:resumptionToken/@*") for page in pages]
    assert counts == [["4", "0"], ["5", "2"], ["5", "4"]]


def withdraw(session, id):
    recording = session.get(Recording, id)
    changes.touch(session, recording)
    recording.status = "withdrawn"


@both_databases
def test_a_harvest_waits_for_no_writer_and_the_next_has_what_that_had_stamped_but_not_committed(museum, monkeypatch):
    id, during = museum.publish(), []
    stamp_all(datetime(2020, 1, 1, tzinfo=UTC))

    def harvest(_):
        during.append(ask(museum, LIST))
        monkeypatch.undo()

    with open_session() as session, session.begin():
        monkeypatch.setattr(changes, "now", lambda: datetime(2021, 1, 1, tzinfo=UTC))
        withdraw(session, id)
        event.listen(session.connection(), "commit", harvest)
    assert (ids(during[0]), ids(during[0], "[@status]")) == ([id], [])
    (began,) = find(during[0], "//oai:responseDate/text()")
    later = ask(museum, f"{LIST}&from={began}")
    assert ids(later, "[@status]") == [id]
    assert find(later, "//oai:datestamp/text()")[0] >= began
    assert ids(ask(museum, f"{LIST}&from=2999-01-01")) == []


@both_databases
def test_a_change_whose_writer_died_after_its_commit_is_new_to_all_until_the_next_change(museum, monkeypatch):
    id = museum.publish()
    with monkeypatch.context() as patch, open_session() as session, session.begin():
        patch.setattr(changes, "_settle", lambda _: None)
        withdraw(session, id)
    news = f"{LIST}&from=2999-01-01"
    assert ids(ask(museum, news)) == [id]
    assert museum.visitor.get("/changes?since=2999-01-01T00:00:00Z").json()["items"][0]["id"] == id
    museum.publish()
    assert ids(ask(museum, news)) == []


def test_a_record_that_leaves_a_set_is_not_called_deleted_and_the_headers_show_its_move(museum):
    id = museum.publish(dance="Syrtos", country="Greece")
    stamp_all(datetime(2020, 1, 1, tzinfo=UTC))
    museum.edit(museum.record(id)["dance_id"], "dances", country="Cyprus")
    news = f"{LIST}&from=2021-01-01"
    assert [ids(ask(museum, f"{news}&set=country:{code}")) for code in ("GR", "CY")] == [[], [id]]
    assert find(ask(museum, news), "//oai:setSpec[starts-with(., 'country')]/text()") == ["country:CY"]


@pytest.mark.parametrize("media_type", ["application/x-www-form-urlencoded", "multipart/form-data"])
def test_an_endless_form_is_refused_unparsed(museum, media_type):
    reply = museum.site.post("/oai", content=b"a&" * 500_000, headers={"Content-Type": media_type})
    assert reply.status_code == 413
