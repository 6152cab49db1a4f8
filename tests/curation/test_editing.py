import pytest

from dance_museum.choreography import dance_bvh
from dance_museum.server import storage
from tests.support.museums import both_databases

pytestmark = both_databases


def history(museum, id):
    return museum.curator.get("/curation/history", params={"record_id": id}).json()["items"]


def restore(museum, id, entry, kind="recordings"):
    version = museum.record(id, kind)["version"]
    museum.curator.post(f"/curation/history/{entry['id']}/restore", json={"version": version}).raise_for_status()


def test_the_second_of_two_edits_is_refused(museum):
    id, other = museum.upload(title="First"), museum.signed_in("second curator")
    seen = museum.record(id)["version"]
    museum.work("read")
    assert other.patch(f"/curation/recordings/{id}", json={"version": seen, "title": "Theirs"}).status_code == 200
    reply = museum.curator.patch(f"/curation/recordings/{id}", json={"version": seen, "title": "Ours"})
    assert reply.status_code == 409
    assert "second curator" in reply.json()["detail"]
    assert museum.record(id)["title"] == "Theirs"


def test_an_edit_changes_only_what_it_sends_and_can_empty_a_field(museum):
    id = museum.upload(title="Kept", credit="Somebody", dance="Waltz")
    edited = museum.edit(id, credit="", dance_id=None)
    assert (edited["title"], edited["credit"], edited["dance_id"]) == ("Kept", "", None)


def test_many_are_edited_together_or_not_at_all(museum):
    ids = [museum.upload(), museum.upload()]
    edit = {"recordings": [{"id": id, "version": 1} for id in ids], "values": {"licence": "CC BY 4.0"}}
    museum.edit(ids[1], title="Changed meanwhile")
    assert museum.curator.patch("/curation/recordings", json=edit).status_code == 409
    assert museum.record(ids[0])["licence"] == ""
    edit["recordings"][1]["version"] = 2
    assert museum.curator.patch("/curation/recordings", json=edit).status_code == 204
    assert [museum.record(id)["licence"] for id in ids] == ["CC BY 4.0"] * 2


def test_history_restores_fields_and_files_but_never_publishes(museum):
    id = museum.publish(dance_bvh("waltz", 1, 2), title="First")
    first = museum.record(id)
    museum.edit(id, title="Second")
    museum.curator.put(f"/curation/recordings/{id}/file?version=2", files={"file": ("b.bvh", dance_bvh("polka", 1, 4))})
    museum.edit(id, status="withdrawn")
    museum.work("read")
    assert museum.record(id)["duration"] == pytest.approx(4, abs=0.1)

    renaming = history(museum, id)[2]
    assert (renaming["author"], renaming["before"], renaming["after"]) == (
        "head curator",
        {"title": "First"},
        {"title": "Second"},
    )
    restore(museum, id, renaming)
    museum.work("read")
    now = museum.record(id)
    assert (now["title"], now["sha256"], now["duration"], now["status"]) == (
        "First",
        first["sha256"],
        first["duration"],
        "withdrawn",
    )


def test_merging_keeps_recordings_names_and_the_stricter_privacy(museum):
    one = museum.publish(dance="Zeibekiko", performer="Dancer A", details_public="yes")
    two = museum.publish(dance="Zeybek", story="A story", performer="Dancer A.", pseudonym="Dancer P", weight_kg="60")
    for kind in ("dance", "performer"):
        kept, duplicate = (museum.record(id)[f"{kind}_id"] for id in (one, two))
        merged = museum.curator.post(f"/curation/{kind}s/{kept}/merge", json={"duplicate_id": duplicate}).json()
        assert merged["recordings"] == 2
        gone = museum.curator.get(f"/curation/{kind}s/{duplicate}")
        assert (gone.status_code, gone.json()["merged_into"]) == (410, kept)
    (dance,) = museum.visitor.get("/dances", params={"q": "zeybek"}).json()["items"]
    assert (dance["name"], dance["story"]) == ("Zeibekiko", "A story")
    (performer,) = museum.visitor.get("/performers").json()["items"]
    assert (performer["name"], performer["details"]) == ("Dancer P", None)


def test_a_preview_link_shows_one_draft_until_it_is_revoked(museum):
    id, other = museum.upload(), museum.upload()
    museum.work("read")
    token = museum.curator.put(f"/curation/recordings/{id}/preview").json()["preview_url"].partition("=")[2]
    shown = museum.visitor.get(f"/recordings/{id}", params={"preview": token}).json()
    assert museum.site.get(shown["motion_url"]).status_code == 200
    assert museum.visitor.get(f"/recordings/{other}", params={"preview": token}).status_code == 404
    museum.curator.delete(f"/curation/recordings/{id}/preview")
    assert museum.site.get(shown["motion_url"]).status_code == 404


def test_deleting_keeps_a_file_that_another_recording_needs(museum):
    capture = dance_bvh("waltz", 1, 2)
    one, two = (museum.publish(capture, identifier=name) for name in ("one", "two"))
    for id, left in ((one, 1), (two, 0)):
        museum.curator.delete(f"/curation/recordings/{id}").raise_for_status()
        museum.work("remove_stale_files", "remove_unused_file")
        assert len(storage.keys("originals")) == left
        assert storage.keys(storage.derived_key(id)) == []
        assert museum.visitor.get(f"/recordings/{id}").status_code == 410


def test_a_merge_does_not_stand_in_the_way_of_restoring(museum):
    id, kept = museum.upload(title="First", dance="Walz"), museum.record(museum.upload(dance="Waltz"))["dance_id"]
    merge = {"duplicate_id": museum.edit(id, title="Second")["dance_id"]}
    museum.curator.post(f"/curation/dances/{kept}/merge", json=merge).raise_for_status()
    restore(museum, id, history(museum, id)[1])
    assert (museum.record(id)["title"], museum.record(id)["dance_id"]) == ("First", kept)


def test_the_history_names_and_describes_what_was_deleted_or_merged(museum):
    id, other = museum.upload(name="take 7.bvh", dance="Walz", story="A story"), museum.upload(dance="Waltz")
    duplicate, kept = (museum.record(each)["dance_id"] for each in (id, other))
    museum.curator.post(f"/curation/dances/{kept}/merge", json={"duplicate_id": duplicate}).raise_for_status()
    merged = history(museum, id)[0]
    refusal = museum.curator.post(f"/curation/history/{merged['id']}/restore", json={"version": 2})
    assert (merged["action"], merged["restorable"], refusal.status_code) == ("merged", False, 409)
    museum.curator.delete(f"/curation/recordings/{id}").raise_for_status()
    assert {(line["name"], line["restorable"]) for line in history(museum, id)} == {("take 7.bvh", False)}
    assert {line["name"] for line in history(museum, duplicate)} == {"Walz"}
    assert history(museum, duplicate)[0]["before"]["story"] == "A story"


def test_restore_lists_all_that_it_will_undo(museum):
    id = museum.upload(title="First", licence="CC0 1.0", dance="Waltz")
    museum.edit(id, title="Second", dance_id=None)
    later = {"version": 2, "licence": "In Copyright", "community_notice": "Not for play", "status": "published"}
    museum.signed_in("colleague").patch(f"/curation/recordings/{id}", json=later).raise_for_status()
    change = history(museum, id)[1]
    plan = museum.curator.get(f"/curation/history/{change['id']}/restore").json()
    assert {tuple(line.values()) for line in plan["undone"]} == {
        ("title", "Second", "First", "head curator"),
        ("dance_id", None, "Waltz", "head curator"),
        ("licence", "In Copyright", "CC0 1.0", "colleague"),
        ("community_notice", "Not for play", "", "colleague"),
    }
    assert (plan["kept"], plan["version"], change["restorable"]) == (["status"], 3, True)
    restore(museum, id, change)
    assert history(museum, id)[0]["after"].keys() == {line["field"] for line in plan["undone"]}
    assert museum.curator.post(f"/curation/history/{change['id']}/restore", json={"version": 4}).status_code == 409
