"""A doubtful front is settled by the other files of its rig or skeleton."""

import itertools

import pytest

from tests.motion.rigs import dance, export, faceless, other_side, plain, remove
from tests.support.museums import both_databases


def clear_mirror_image(rename=other_side):
    rig = plain()
    remove(rig, *[name for name in rig if "toe" in name])
    return export(rig, dance().clip(0, 2), rename=rename)


def findings(museum, id):
    museum.work("read", "settle_sides")
    record = museum.record(id)
    assert record["state"] == "ready"
    return [finding["kind"] for finding in record["reading"]["findings"]]


@both_databases
@pytest.mark.parametrize("order", list(itertools.permutations(range(2))))
def test_the_same_skeleton_settles_it_in_any_order(museum, order):
    files, ids = [faceless(rename=other_side), clear_mirror_image()], {}
    for number in order:
        ids[number] = museum.upload(files[number])
        museum.work("read", "settle_sides")
    assert findings(museum, ids[0]) == ["mirrored"]
    museum.curator.post(f"/curation/recordings/{ids[1]}/erase").raise_for_status()
    assert findings(museum, ids[0]) == ["sides"]


def test_a_rig_speaks_for_its_own_recordings_only(museum):
    ours, theirs = (museum.upload(faceless(seed, other_side), rig=rig) for seed, rig in enumerate(("Ours", "Theirs")))
    museum.upload(clear_mirror_image(lambda name: f"new_{other_side(name)}"), rig="Ours")
    assert (findings(museum, ours), findings(museum, theirs)) == (["mirrored"], ["sides"])


def test_a_curators_turn_stays_whatever_comes_later_and_speaks_for_the_skeleton(museum):
    turned, other = (museum.upload(faceless(seed, other_side)) for seed in range(2))
    assert findings(museum, turned) == ["sides"]
    museum.edit(turned, turn_round=True)
    assert findings(museum, turned) == findings(museum, other) == ["mirrored"]
    museum.upload(clear_mirror_image())
    assert findings(museum, turned) == ["mirrored"]
    museum.edit(other, turn_round=True)
    assert (findings(museum, other), findings(museum, turned)) == ([], ["mirrored"])
