"""A sheet that is imported again, after curators have worked on what it brought."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from dance_museum.server.curation.importing import importer
from tests.support.importing import FILES, exported, outcomes, send, two_dancers, zipped
from tests.support.museums import both_databases

pytestmark = both_databases

SHEET = (
    "file,identifier,title,dance,country,performer,status,downloadable\n"
    "waltz.bvh,w,Walz,Walz,Australia,Dancer A,published,yes\n"
    "polka.bvh,p,Polka,Polka,Czechia,Dancer A.,published,yes\n"
)


def imported(museum, sheet=SHEET, **options):
    return [museum.record(row["recording_id"]) for row in send(museum, sheet, **options)["rows"]]


def test_it_undoes_nothing_that_was_corrected_by_hand(museum):
    waltz, polka = imported(museum)
    museum.edit(waltz["id"], title="Waltz", status="withdrawn", downloadable=False)
    museum.edit(waltz["dance_id"], "dances", name="Waltz", country="Austria")
    museum.curator.put(f"/curation/recordings/{waltz['id']}/file?version=2", files={"file": ("b.bvh", b"better")})
    museum.edit(polka["id"], performer_id=None)
    museum.curator.delete(f"/curation/performers/{polka['performer_id']}").raise_for_status()
    before, report = exported(museum), send(museum, SHEET, publish=True)
    assert (outcomes(report), exported(museum)) == (["unchanged", "unchanged"], before)
    assert "status stays as head curator" in report["rows"][0]["message"]

    (change,) = send(museum, SHEET.replace("w,Walz", "w,Slow waltz"))["rows"][0]["changes"]
    assert change == {"record": "the recording “Waltz”", "column": "title", "before": "Waltz", "after": "Slow waltz"}


def test_it_does_not_bring_back_the_name_behind_a_merged_performers_pseudonym(museum):
    waltz, polka = imported(museum)
    museum.edit(waltz["performer_id"], "performers", pseudonym="A dancer")
    merge = {"duplicate_id": polka["performer_id"]}
    museum.curator.post(f"/curation/performers/{waltz['performer_id']}/merge", json=merge).raise_for_status()
    report = send(museum, SHEET + "salsa.bvh,s,Salsa,,,Dancer A.,published\n")
    assert outcomes(report) == ["unchanged", "unchanged", "added"]
    museum.work("read")
    assert [performer["name"] for performer in museum.visitor.get("/performers").json()["items"]] == ["A dancer"]


def test_an_export_does_not_take_another_file_of_the_same_name(museum):
    send(museum, files=zipped({"a/take.bvh": FILES["waltz.bvh"], "b/take.bvh": FILES["polka.bvh"]}))
    sheet = museum.curator.get("/curation/catalogue.csv").text
    assert outcomes(send(museum, sheet, {"take.bvh": FILES["waltz.bvh"]})) == ["unchanged", "unchanged"]


def test_a_replaced_file_is_not_added_again(museum):
    (waltz,) = imported(museum, "file\nwaltz.bvh\n")
    museum.curator.put(f"/curation/recordings/{waltz['id']}/file?version=1", files={"file": ("b.bvh", b"better")})
    (row,) = send(museum, "file\nwaltz.bvh\n")["rows"]
    assert (row["outcome"], waltz["id"] in row["message"]) == ("failed", True)


def test_a_sheet_without_its_files_may_name_them_as_it_did_before(museum):
    sheet = "file,identifier,title\nday 1/WALTZ.bvh,w,One\npolka,p,Two\n"
    send(museum, sheet)
    assert outcomes(send(museum, sheet.replace("One", "First"), {})) == ["updated", "unchanged"]


def test_naming_a_performance_keeps_what_is_known_of_it(museum):
    send(museum, "file,place\nwaltz.bvh,Vienna\n")
    send(museum, "file,performance\nwaltz.bvh,Ball\n")
    assert [(row["performance"], row["place"]) for row in exported(museum)] == [("Ball", "Vienna")]


def test_publishing_a_file_publishes_only_the_dancers_that_have_rows(museum):
    files = {"two.bvh": two_dancers(FILES["waltz.bvh"])}
    send(museum, files=files)
    museum.work("read")
    send(museum, files=files, publish=True)
    assert [row["status"] for row in exported(museum)] == ["published", "draft"]
    send(museum, "file,dancer\ntwo.bvh,2\n", files, publish=True)
    assert [row["status"] for row in exported(museum)] == ["published", "published"]


def test_two_dancers_of_a_file_cannot_disagree_about_their_performance(museum):
    report = send(museum, "file,dancer,place\nwaltz.bvh,1,Vienna\nwaltz.bvh,2,Graz\n")
    assert "differs from row 2" in report["rows"][1]["message"]


@pytest.mark.parametrize("batch", [1, 50])
def test_a_dry_run_foresees_identifiers_that_change_hands(museum, monkeypatch, batch):
    monkeypatch.setattr(importer, "BATCH", batch)
    waltz, polka = imported(museum)
    sheet = f"file,id,identifier\n,{waltz['id']},x\n,{polka['id']},w\nsalsa.bvh,,p\n"
    assert outcomes(send(museum, sheet, dry_run=True)) == outcomes(send(museum, sheet)) == ["updated"] * 2 + ["added"]


def test_names_in_a_zip_are_utf_8_even_where_it_does_not_say_so(museum):
    archive = zipped({"xx.bvh": FILES["waltz.bvh"]})["upload.zip"].replace(b"xx.bvh", "é.bvh".encode())
    assert outcomes(send(museum, "file\né.bvh\n", {"upload.zip": archive})) == ["added"]


def test_a_capture_that_was_withdrawn_and_deleted_is_not_published_again(museum):
    waltz, polka = imported(museum)
    museum.edit(waltz["id"], status="withdrawn")
    for recording in (waltz, polka):
        museum.curator.delete(f"/curation/recordings/{recording['id']}").raise_for_status()
    assert [recording["status"] for recording in imported(museum)] == ["draft", "published"]


def test_two_imports_at_once_add_everything_once(museum, monkeypatch):
    monkeypatch.setattr(importer, "BATCH", 1)
    clients = [museum.signed_in(name) for name in ("one", "other")]
    with ThreadPoolExecutor(2) as pool:
        reports = list(pool.map(lambda client: send(museum, SHEET, client=client), clients))
    assert sorted(outcome for report in reports for outcome in outcomes(report)) == ["added"] * 2 + ["unchanged"] * 2
    assert len(museum.curator.get("/curation/dances").json()["items"]) == 2
