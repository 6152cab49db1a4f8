import base64
from dataclasses import replace

import numpy as np
import pytest

from dance_museum.choreography import dance, dance_bvh
from dance_museum.motion import FRAME_RATE, Body, write_bvh
from dance_museum.server import storage
from dance_museum.server.discovery.jobs import SIGNING
from tests.support.museums import both_databases


def get(client, path, **arguments):
    reply = client.get(path, params=arguments)
    assert reply.status_code == 200, reply.text
    return reply.json()


def items(client, path, **arguments):
    return get(client, path, **arguments)["items"]


def named(museum, word):
    return [each for each in items(museum.visitor, "/recordings", limit=100) if word in each["dance"]["name"].lower()]


def test_similar_dances_come_nearest_first_and_follow_weight_and_filters(demo):
    salsa, twists = named(demo, "salsa")[0], named(demo, "twist")
    path = f"/recordings/{salsa['id']}/similar"
    found = items(demo.visitor, path, limit=500)
    assert len(found) == len({each["performance_id"] for each in items(demo.visitor, "/recordings", limit=100)}) - 1
    assert found[0]["dance"] == salsa["dance"]
    assert [each["distance"] for each in found] == sorted(each["distance"] for each in found)

    motion, style = (
        {each["id"]: each["distance"] for each in items(demo.visitor, path, limit=500, style_weight=weight)}
        for weight in (0, 1)
    )
    assert motion != style
    assert [each["distance"] for each in found] == pytest.approx(
        [(motion[each["id"]] + style[each["id"]]) / 2 for each in found], abs=1e-5
    )
    filtered = items(demo.visitor, path, dance=twists[0]["dance"]["id"])
    assert {each["id"] for each in filtered} == {each["id"] for each in twists}
    for arguments in ({"style_weight": "nan"}, {"style_weight": 2}, {"limit": 0}, {"ranking": "best"}):
        assert demo.visitor.get(path, params=arguments).status_code == 422


def test_ranking_by_emd_equals_comparing_every_pair(demo):
    query, *others = (each["id"] for each in items(demo.visitor, "/recordings", limit=100, formation="solo"))
    compared = {id: get(demo.visitor, "/comparison", a=query, b=id) for id in others}
    exact = {id: 0.7 * each["motion"]["emd"] + 0.3 * each["style"]["emd"] for id, each in compared.items()}
    found = items(
        demo.visitor, f"/recordings/{query}/similar", ranking="emd", style_weight=0.3, limit=8, formation="solo"
    )
    assert [each["id"] for each in found] == sorted(exact, key=exact.get)[:8]
    assert [each["distance"] for each in found] == pytest.approx(sorted(exact.values())[:8], abs=1e-5)


def test_a_comparison_shows_the_moments_that_two_dances_share(demo):
    first, second, *_ = named(demo, "salsa")
    alike = get(demo.visitor, "/comparison", a=first["id"], b=second["id"])
    unlike = get(demo.visitor, "/comparison", a=first["id"], b=named(demo, "twist")[0]["id"])
    for aspect in ("motion", "style"):
        found = alike[aspect]
        assert found["emd"] < unlike[aspect]["emd"]
        assert found["overlap"] > unlike[aspect]["overlap"]
        assert sum(found["first_signature"]) == pytest.approx(1, abs=1e-3)
        assert sorted(found["motif_order"]) == list(range(len(found["second_signature"])))
        assert found["shared"]
        for shared in found["shared"]:
            for side, recording in (("first", first), ("second", second)):
                assert 0 < shared["weight"] <= found[f"{side}_signature"][shared[side]["motif"]] + 1e-5
                moment = shared[side]["moments"][0]
                assert 0 <= moment["start"] < moment["end"] <= recording["duration"] + 1e-6


def test_a_visitors_capture_finds_its_dance_and_is_not_kept(demo):
    before = storage.keys("")
    reply = demo.visitor.post("/search?limit=2", files={"file": dance_bvh("charleston", 99, 5)}).json()
    assert [each["dance"]["name"] for each in reply["items"]] == ["Charleston"] * 2
    assert reply["capture"]["duration"] == pytest.approx(5, abs=0.1)
    assert base64.b64decode(reply["capture"]["motion"])
    assert storage.keys("") == before
    endless = write_bvh(replace(dance("waltz", 0, 50), frame_rate=1))
    for content, cause in ((b"a poem", "BVH"), (dance_bvh("waltz", 0, 0.5), "too short"), (endless, "10 minutes")):
        for path in ("/search", "/search/phrases"):
            refusal = demo.visitor.post(path, files={"file": content})
            assert refusal.status_code == 422
            assert cause in refusal.json()["detail"]


def test_a_phrase_is_found_within_a_medley_though_faster_and_mirrored(demo):
    parts = [dance(key, 50, 4) for key in ("twist", "dabke", "salsa")]
    medley = Body(np.concatenate([part.root for part in parts]), np.concatenate([part.rotations for part in parts]))
    id = demo.publish(write_bvh(medley))
    demo.work("sign")
    hurried = replace(parts[1], frame_rate=1.3 * FRAME_RATE)
    for phrase, mirrored in ((hurried, False), (hurried.mirrored(), True)):
        reply = demo.visitor.post("/search/phrases", files={"file": write_bvh(phrase)}).json()
        [match] = [each for each in reply["items"] if each["recording"]["id"] == id]
        assert (match["start"], match["end"]) == pytest.approx((4, 8), abs=0.5)
        assert match["tempo"] == pytest.approx(1 / 1.3, abs=0.12)
        assert match["mirrored"] is mirrored

    for start, name in ((0, "twist"), (8, "salsa")):
        [best] = items(demo.visitor, f"/recordings/{id}/phrases", start=start, end=start + 4, limit=1)
        assert name in best["recording"]["dance"]["name"].lower()
    for start, end in ((3, 3.2), (5, 2), (20, 24)):
        assert demo.visitor.get(f"/recordings/{id}/phrases", params={"start": start, "end": end}).status_code == 422


@pytest.mark.parametrize("aspect", ["motion", "style"])
def test_the_atlas_accounts_for_every_word_and_names_who_dances_each_motif(demo, aspect):
    motifs, address = [], f"/motifs?aspect={aspect}&limit=40"
    while address:
        page = demo.visitor.get(address).json()
        motifs, address = motifs + page["items"], page["next"]
    assert len({motif["number"] for motif in motifs}) == len(motifs) > 40
    assert sum(motif["share"] for motif in motifs) == pytest.approx(1)

    twist = named(demo, "twist")[0]["dance"]
    [typical] = items(demo.visitor, "/motifs", aspect=aspect, dance=twist["id"], limit=1)
    detail = get(demo.visitor, f"/motifs/{aspect}/{typical['number']}")
    assert (detail["dances"][0]["value"], detail["countries"][0]["value"]) == (twist["id"], twist["country_code"])
    assert detail["examples"][0]["recording"]["dance"] == twist
    assert len(detail["related"]) == 6
    assert demo.visitor.get(f"/motifs/{aspect}/9999").status_code == 404
    assert demo.visitor.get("/motifs?cursor=old").status_code == 422


def test_drafts_and_withdrawn_recordings_leave_no_trace(demo):
    seen, withdrawn, *_ = (each["id"] for each in named(demo, "salsa"))
    capture = {"file": dance_bvh("salsa", 70, 5)}

    def everything():
        paths = [f"/recordings/{seen}/similar?limit=500", f"/recordings/{seen}/similar?limit=500&ranking=emd"]
        paths += [f"/recordings/{seen}/phrases?end=4&limit=50", "/motifs?limit=500"]
        return [demo.visitor.get(path).text for path in paths] + [demo.visitor.post("/search", files=capture).text]

    before = everything()
    draft = demo.upload(capture["file"])
    demo.work(*SIGNING)
    assert everything() == before
    assert withdrawn in before[0]
    demo.edit(withdrawn, status="withdrawn")
    assert withdrawn not in "".join(everything())
    for id, status in ((draft, 404), (withdrawn, 410)):
        for path in (f"/recordings/{id}/similar", f"/recordings/{id}/phrases", f"/comparison?a={seen}&b={id}"):
            assert demo.visitor.get(path).status_code == status
            assert demo.curator.get(path).status_code == 200


def test_only_a_curator_is_told_which_dance_a_draft_may_be(demo):
    draft = demo.upload(dance_bvh("charleston", 80, 5))
    path = f"/curation/recordings/{draft}/suggestions"
    assert get(demo.curator, path)["state"] == "pending"
    demo.work(*SIGNING, "find_duplicates")
    advice = get(demo.curator, path)
    assert (advice["state"], advice["duplicates"]) == ("ready", [])
    assert advice["dances"][0]["dance"]["name"] == "Charleston"
    assert advice["dances"][0]["share"] > 0.8
    for private in (path, "/curation/model", "/curation/duplicates"):
        assert demo.visitor.get(private).status_code == 401


@both_databases
def test_a_take_uploaded_twice_is_reported_until_it_is_replaced(museum):
    take = dance("salsa", 0, 5)
    original, _ = museum.publish(write_bvh(take)), museum.publish(dance_bvh("salsa", 1, 3))
    copy = museum.upload(write_bvh(take.clip(1, 4)))
    museum.work(*SIGNING, "find_duplicates")
    [pair] = items(museum.curator, "/curation/duplicates")
    assert {pair["first"]["id"], pair["second"]["id"]} == {original, copy}
    for id, other, offset in ((copy, original, 1), (original, copy, -1)):
        [own] = get(museum.curator, f"/curation/recordings/{id}/suggestions")["duplicates"]
        assert (own["first"]["id"], own["second"]["id"], own["offset"]) == (id, other, offset)
    assert len(items(museum.visitor, f"/recordings/{original}/phrases")) == 1

    museum.edit(copy, frame_rate=40)
    museum.work(*SIGNING, "find_duplicates")
    assert items(museum.curator, "/curation/duplicates") == []


def test_a_dismissed_duplicate_stays_dismissed(demo):
    take = dance("salsa", 60, 5)
    pair = [demo.upload(write_bvh(body)) for body in (take, take.mirrored())]
    demo.work(*SIGNING, "find_duplicates")
    path = f"/curation/duplicates/{max(pair)}/{min(pair)}"
    assert [client.delete(path).status_code for client in (demo.visitor, demo.curator, demo.curator)] == [401, 204, 404]
    demo.upload()
    demo.work(*SIGNING, "find_duplicates")
    assert items(demo.curator, "/curation/duplicates") == []
