"""A spreadsheet changes only what the curator typed."""

import csv
import io
import random

import pytest

from dance_museum.choreography import dance_bvh
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation.importing.columns import COLUMNS
from dance_museum.server.curation.traces import noun
from tests.support.importing import FILES, exported, outcomes, send
from tests.support.museums import both_databases

pytestmark = both_databases

SHEET = (
    "file,identifier,title,performer,pseudonym,consent,details_public,weight_kg,dance,country,first_known,status\n"
    "waltz.bvh,w,One,Dancer A,Alias A,Consent of A,yes,61,Kathak,India,1500s,published\n"
    "polka.bvh,p,Two,Dancer A,,,,,Kathak,India,,published\n"
    "salsa.bvh,s,Three,Dancer B,,,no,72,Modern dance,,,draft\n"
)


@pytest.fixture
def museum(museum):
    assert outcomes(send(museum, SHEET)) == ["added"] * 3
    return museum


def export(museum):
    return list(csv.DictReader(io.StringIO(museum.curator.get("/curation/catalogue.csv").content.decode("utf-8-sig"))))


def resend(museum, rows, files=(), **options):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return send(museum, text.getvalue(), dict(files), **options)


def records(museum):
    """Every field that curators can write, by kind of record, id and field."""
    found = {}
    for kind in {column.kind for column in COLUMNS.values()}:
        for item in museum.curator.get(f"/curation/{noun(kind)}s").json()["items"]:
            record = museum.record(item["id"]) if kind is Recording else item
            fields = [column.field for column in COLUMNS.values() if column.kind is kind]
            fields += ["dance_id", "performer_id", "performance_id", "rig_id", "sha256"] * (kind is Recording)
            found |= {(noun(kind), item["id"], field): record[field] for field in fields}
    return found


def changed(before, after):
    return {key: after.get(key) for key in before.keys() | after.keys() if before.get(key, ...) != after.get(key, ...)}


def edited(museum, number, **cells):
    rows = export(museum)
    rows[number] |= cells
    return rows


CHOICES = {
    **dict.fromkeys(("formation", "dance_formation"), ("solo", "couple", "group")),
    **dict.fromkeys(("gender", "performer_gender"), ("female", "male", "mixed")),
    **dict.fromkeys(("mirror", "turn_round", "film_public"), ("yes", "no")),
    **dict.fromkeys(("downloadable", "synthetic", "details_public"), ("yes", "no")),
    **dict.fromkeys(("frame_rate", "rig_frame_rate", "height_cm", "weight_kg", "performer_age"), ("50", "60", "100")),
    **dict.fromkeys(("trim_start", "trim_end", "starts_at"), ("0.25", "1", "1.5")),
    **dict.fromkeys(("joints", "rig_joints"), ("head=Skull", "head=Top", "neck=Throat")),
    "status": ("draft", "published", "withdrawn"),
    "up_axis": ("+Y", "+Z", "-X"),
    "experience": ("salsa=1", "tango=2.5"),
    "country": ("Greece", "Cyprus", "Peru"),
}
NAMES = ("dance", "performer", "performance", "rig")


@pytest.mark.parametrize("seed", [1, 2])
def test_one_edit_of_any_cell_changes_that_one_thing(museum, seed):
    chance = random.Random(seed)

    def another(heading, old):
        words = (f"Ζήτα {chance.random()}", f"=a+{chance.random()}", old.swapcase(), old + "é")
        options = [*CHOICES.get(heading, words), *[""] * (heading not in (*NAMES, "starts_at", "status"))]
        return chance.choice([option for option in options if option != old and (option, old) != ("", "no")])

    # Two recordings share every record, and every cell is filled.
    full = {heading: another(heading, "") or another(heading, "no") for heading in COLUMNS if heading != "identifier"}
    for number in range(2):
        museum.upload(dance_bvh("twist", number, 2), **full)
    before = records(museum)
    for heading in chance.sample(list(COLUMNS), len(COLUMNS)):
        rows, column = export(museum), COLUMNS[heading]
        row = rows[chance.choice([3, 4])]
        id = row["id"] if column.kind is Recording else before["recording", row["id"], f"{noun(column.kind)}_id"]
        old = row[heading].removeprefix("'")
        # A new name is a rename only in all its rows; a respelling is one in any.
        row[heading] = new = old.swapcase() if heading in NAMES else another(heading, old)
        assert changed(before, records(museum)) == {}
        dry, report = resend(museum, rows, dry_run=True), resend(museum, rows)
        after = records(museum)
        assert changed(before, after).keys() == {(noun(column.kind), id, column.field)}, (heading, old, new, report)
        assert [change["column"] for row in report["rows"] for change in row["changes"]] == [heading]
        assert dry["rows"] == report["rows"]
        (now,) = (each for each in export(museum) if each["id"] == row["id"])
        assert now[heading].removeprefix("'") == (new or ("no" if old == "yes" else "")), heading
        before = after


@pytest.mark.parametrize(("column", "name"), [("performer", "Dancer B"), ("dance", "Modern dance")])
@pytest.mark.parametrize("emptied", [False, True])
def test_moving_a_recording_writes_nothing_on_the_other_record(museum, column, name, emptied):
    blanks = dict.fromkeys(("weight_kg", "pseudonym") if column == "performer" else ("country",), "") if emptied else {}
    before, rows = records(museum), edited(museum, 0, **{column: name}, **blanks)
    for outcome in ("updated", "unchanged"):
        assert outcomes(resend(museum, rows)) == [outcome, "unchanged", "unchanged"]
        target = before["recording", rows[2]["id"], f"{column}_id"]
        assert changed(before, records(museum)) == {("recording", rows[0]["id"], f"{column}_id"): target}


def test_a_new_name_in_one_row_is_a_new_record_with_nothing_of_the_old(museum):
    resend(museum, edited(museum, 0, dance="Odissi", performer="Dancer C", pseudonym="Alias C"))
    row = exported(museum)[0]
    assert (row["dance"], row["country"], row["first_known"]) == ("Odissi", "", "")
    assert [row[name] for name in ("pseudonym", "consent", "weight_kg", "details_public")] == ["Alias C", "", "", "no"]


def test_a_respelling_in_some_rows_does_not_unmask_a_performer(museum):
    (row, *_) = resend(museum, edited(museum, 0, performer="Dancer Aa"))["rows"]
    assert (row["outcome"], "not as “Alias A”" in row["message"]) == ("failed", True)


@pytest.mark.parametrize("column", ["performer", "dance"])
@pytest.mark.parametrize("stamped", [True, False])
def test_a_name_corrected_in_all_its_rows_is_a_rename(museum, column, stamped):
    before, rows = records(museum), export(museum)
    old, id = rows[0][column], before["recording", rows[0]["id"], f"{column}_id"]
    for row in rows[:2]:
        row[column] = "Corrected"
    report = resend(museum, rows) if stamped else send(museum, SHEET.replace(old, "Corrected"))
    assert changed(before, records(museum)) == {(column, id, "name"): "Corrected"}
    (change,) = report["rows"][0]["changes"]
    assert change["record"].startswith(f"the {column} “{old}")


@pytest.mark.parametrize("dropped", [["exported"], ["exported", "id"]])
def test_a_sheet_without_its_stamp_does_not_copy_details_either(museum, dropped):
    before, rows = records(museum), edited(museum, 0, performer="Dancer B")
    (row, *_) = resend(museum, [{k: v for k, v in row.items() if k not in dropped} for row in rows])["rows"]
    assert (row["outcome"], "consent" in row["message"], records(museum)) == ("failed", True, before)


def test_a_row_copied_to_add_a_recording_takes_nothing_of_its_performer(museum):
    rows = export(museum)
    rows.append(rows[0] | {"id": "", "identifier": "n", "file": "new.bvh", "performer": "Dancer B"})
    assert outcomes(resend(museum, rows, {"new.bvh": dance_bvh("twist", 1, 2)}))[3] == "added"
    row = exported(museum)[3]
    assert [row[name] for name in ("performer", "consent", "weight_kg", "details_public")] == [
        "Dancer B",
        "",
        "72",
        "no",
    ]


def test_an_export_fills_another_museum_whole(museum):
    rows, before = export(museum), exported(museum)
    for kind in ("recordings", "dances", "performers"):
        for item in museum.curator.get(f"/curation/{kind}").json()["items"]:
            museum.curator.delete(f"/curation/{kind}/{item['id']}").raise_for_status()
    assert (outcomes(resend(museum, rows, FILES)), exported(museum)) == (["added"] * 3, before)


def test_two_rows_cannot_edit_one_field_differently(museum):
    rows = edited(museum, 0, first_known="1600s")
    rows[1]["first_known"] = "1700s"
    assert "differs from row 2" in resend(museum, rows)["rows"][1]["message"]


def test_a_colleagues_later_edit_is_kept_and_never_overwritten(museum):
    rows = edited(museum, 0, licence="CC0 1.0")
    rows[1]["title"], rows[2]["weight_kg"] = "Mine", "70"
    for row in rows[:2]:
        museum.edit(row["id"], title="Theirs")
    museum.edit(rows[2]["id"], performer_id=museum.record(rows[0]["id"])["performer_id"])
    report = resend(museum, rows)
    assert outcomes(report) == ["updated", "failed", "failed"]
    assert "title has become “Theirs”" in report["rows"][0]["message"]
    assert [(row["title"], row["weight_kg"]) for row in exported(museum)] == [("Theirs", "61")] * 2 + [("Three", "61")]


@pytest.mark.parametrize("stamp", ["another row's", "2026-05-31T18:30:00.000000Z", "yesterday"])
def test_a_row_whose_stamp_is_not_its_own_is_refused(museum, stamp):
    before, rows = records(museum), export(museum)
    rows[0] |= {"exported": rows[2]["exported"] if stamp == "another row's" else stamp, "title": "Edited"}
    assert (outcomes(resend(museum, rows))[0], records(museum)) == ("failed", before)


def test_the_report_says_what_becomes_public(museum):
    rows = export(museum)
    for options, publishes in (({}, False), ({"publish": True}, True)):
        report = resend(museum, rows, dry_run=True, **options)["rows"]
        assert [(row["public"], row["publishes"]) for row in report] == [(True, False)] * 2 + [(publishes, publishes)]
    resend(museum, rows, publish=True)
    assert {row["status"] for row in exported(museum)} == {"published"}
    new = {"new.bvh": dance_bvh("twist", 1, 2)}
    assert send(museum, "file,status\nnew.bvh,published\n", new, dry_run=True)["rows"][0]["publishes"]
    assert not send(museum, "file,status\nnew.bvh,draft\n", new, publish=True)["rows"][0]["public"]


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        ("other.bvh,w,,", "failed"),
        ("waltz.bvh,w,,", "failed"),
        ("waltz.bvh,w,Another,Dancer A", "failed"),
        ("waltz.bvh,w,One,Dancer Z", "failed"),
        ("waltz.bvh,w,One,", "updated"),
        ("other.bvh,w,One,Dancer A", "updated"),
    ],
)
def test_an_identifier_alone_does_not_hand_a_record_to_another_file(museum, cells, outcome):
    before, files = records(museum), dict.fromkeys(("waltz.bvh", "other.bvh"), dance_bvh("twist", 1, 2))
    assert outcomes(send(museum, f"file,identifier,title,performer\n{cells}\n", files)) == [outcome]
    assert [field for *_, field in changed(before, records(museum))] == ["sha256"] * (outcome == "updated")


def test_a_performance_key_joins_only_the_rows_of_its_own_sheet(museum):
    files = {f"{number}.bvh": dance_bvh("twist", number, 2) for number in range(4)}
    first = "file,performance,place\n0.bvh,1,Nicosia\n1.bvh,1,\n"
    send(museum, first, files)
    assert (
        "An earlier performance" in send(museum, "file,performance,place\n2.bvh,1,Lima\n", files)["rows"][0]["message"]
    )
    longer = first.replace("place\n", "place\n3.bvh,1,\n")
    assert outcomes(send(museum, longer, files)) == ["added", "unchanged", "unchanged"]
    assert [row["place"] for row in exported(museum)[3:]] == ["Nicosia", "Nicosia", "Lima", "Nicosia"]


def test_a_sheet_of_identifiers_and_one_column_edits_that_column(museum):
    before, report = records(museum), send(museum, "identifier,licence\nw,CC0 1.0\nnone,CC0 1.0\n", {})
    assert (outcomes(report), list(changed(before, records(museum)).values())) == (["updated", "failed"], ["CC0 1.0"])


def test_a_row_with_a_renamed_performers_former_name_only_fills_in_blanks(museum):
    museum.edit(museum.record(export(museum)[2]["id"])["performer_id"], "performers", name="Dancer Z", pseudonym="Z")
    sheet = "file,performer,weight_kg,height_cm,details_public,pseudonym\nnew.bvh,Dancer B,99,170,yes,(clear)\n"
    send(museum, sheet, {"new.bvh": dance_bvh("twist", 1, 2)})
    names = ("performer", "weight_kg", "height_cm", "details_public", "pseudonym")
    assert [exported(museum)[3][name] for name in names] == ["Dancer Z", "72", "170", "no", "Z"]


@pytest.mark.parametrize("changed_in", ["workshop", "sheet"])
def test_another_identifier_does_not_bring_a_withdrawn_capture_back(museum, changed_in):
    museum.edit(export(museum)[0]["id"], status="withdrawn", identifier="DM-1" if changed_in == "workshop" else "w")
    for _ in range(2):
        report = send(museum, SHEET.replace(",w,", ",x,") if changed_in == "sheet" else SHEET, publish=True)
        assert not report["rows"][0]["public"]
    assert len(exported(museum)) == (3 if changed_in == "workshop" else 4)


@pytest.mark.parametrize(
    ("cells", "kind", "back"),
    [
        ({"downloadable": "yes"}, "recordings", "downloadable"),
        ({"pseudonym": ""}, "performers", "pseudonym"),
        ({"performer": "Dancer B"}, "recordings", "performer_id"),
        ({"dance": ""}, "recordings", "dance_id"),
    ],
)
def test_an_edited_export_sent_again_does_not_redo_what_was_taken_back(museum, cells, kind, back):
    rows = edited(museum, 0, **cells)
    id = rows[0]["id"] if kind == "recordings" else museum.record(rows[0]["id"])["performer_id"]
    before, was = records(museum), museum.record(id, kind)[back]
    assert outcomes(resend(museum, rows))[0] == "updated"
    museum.edit(id, kind, **{back: was})
    assert (outcomes(resend(museum, rows))[0], records(museum)) == ("unchanged", before)
    assert outcomes(resend(museum, edited(museum, 0, **cells)))[0] == "updated"


def test_an_export_can_always_withdraw(museum):
    rows = edited(museum, 2, status="published")
    resend(museum, rows)
    rows[2]["status"] = "withdrawn"
    assert (outcomes(resend(museum, rows))[2], exported(museum)[2]["status"]) == ("updated", "withdrawn")


def test_clear_does_not_remove_what_was_added_by_hand_since(museum):
    sheet, id = "identifier,pseudonym,community_notice,trim_start\ns,(clear),(clear),(clear)\n", export(museum)[2]["id"]
    museum.edit(museum.edit(id, community_notice="Sacred", trim_start=1)["performer_id"], "performers", pseudonym="B")
    assert outcomes(send(museum, sheet, {})) == ["unchanged"]


def test_another_sheet_without_its_captures_takes_over_nothing(museum):
    before, sheet = records(museum), "file,identifier,title,performer,status\nsalsa.bvh,s,Party,Dancer Z,published\n"
    assert (outcomes(send(museum, sheet, {})), records(museum)) == (["failed"], before)


def test_a_wrong_cell_in_one_of_its_rows_does_not_make_a_rename_a_clone(museum):
    before, rows = records(museum), edited(museum, 1, dance="bharatanatyam", height_cm="1m70")
    rows[0]["dance"] = "Bharatanatyam"
    assert outcomes(resend(museum, rows)) == ["updated", "failed", "unchanged"]
    assert list(changed(before, records(museum)).values()) == ["Bharatanatyam"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_name_that_the_same_sheet_renames_takes_nobody_elses_recordings(museum, order):
    before, rows = records(museum), edited(museum, 2, performer="Dancer A")
    rows[0]["performer"] = rows[1]["performer"] = "Dancer C"
    assert outcomes(resend(museum, rows[::order]))[::order][2] == "failed"
    assert list(changed(before, records(museum)).values()) == ["Dancer C"]


def test_a_copied_row_never_replaces_the_row_that_it_was_copied_from(museum):
    before, (row, *_) = records(museum), export(museum)
    copy, files = row | {"file": "new.bvh", "title": "New"}, {"new.bvh": dance_bvh("twist", 1, 2)}
    assert outcomes(resend(museum, [copy | {"id": ""}], files)) == ["failed"]
    assert (outcomes(resend(museum, [copy, row], files)), records(museum)) == (["failed"] * 2, before)
