import time

from oaipmh_scythe import Scythe
from oaipmh_scythe.iterator import OAIResponseIterator

from tests.exchange.validation import assert_valid, find, shape_faults
from tests.support.museums import opened
from tests.support.servers import Site


def harvest(url, prefix, since=None):
    """The headers by id, and the date from which the next harvest starts. Every reply is validated."""
    with Scythe(f"{url}/oai", iterator=OAIResponseIterator) as scythe:
        pages = [reply.xml for reply in scythe.list_records(from_=since, metadata_prefix=prefix)]
    for page in pages:
        assert_valid(page)
    records = [record for page in pages for record in find(page, "//oai:record")]
    by_id = {record[0][0].text.rpartition(":")[2]: record for record in records}
    assert len(by_id) == len(records)
    return by_id, find(pages[0], "//oai:responseDate/text()")[0]


def test_scythe_harvests_real_captures_and_then_only_the_changes(real_captures, tmp_path):
    folder = real_captures("cmu")
    heading, *rows = (folder / "catalogue.csv").read_text().splitlines()
    rows = rows[::10]
    files = [("files", (name, (folder / name).read_bytes())) for name in (row.partition(",")[0] for row in rows)]
    files.append(("files", ("catalogue.csv", "\n".join([heading, *rows]).encode())))
    with opened(data_dir=tmp_path) as museum:
        museum.curator.post("/curation/imports", files=files, data={"publish": "true"}).raise_for_status()
        museum.work("read")
        # Datestamps are to the second, and both bounds are inclusive.
        time.sleep(1)
        with Site(data_dir=tmp_path) as site:
            (dublin_core, date), (europeana, _) = harvest(site.url, "oai_dc"), harvest(site.url, "edm")
            assert dublin_core.keys() == europeana.keys()
            assert len(europeana) == len(rows)
            edited, withdrawn, *_ = europeana
            assert shape_faults(*find(europeana[edited], ".//rdf:RDF")) == set()

            museum.edit(edited, title="Renamed")
            museum.edit(withdrawn, status="withdrawn")
            for prefix in ("oai_dc", "edm"):
                changed, _ = harvest(site.url, prefix, date)
                assert list(changed) == [edited, withdrawn]
                assert find(changed[edited], ".//dc:title/text()") == ["Renamed"]
                assert find(changed[withdrawn], "oai:header/@status") == ["deleted"]
