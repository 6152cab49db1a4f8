import gzip
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from dance_museum.choreography import dance
from dance_museum.figure.stream import encode
from dance_museum.motion import quaternions, read_dancers
from dance_museum.motion.body import JOINTS, Body, Placement
from tests.support.site_decoder import shown_positions


def worst_error(shown, wanted):
    return np.linalg.norm(shown - wanted, axis=-1).max()


@pytest.mark.parametrize("frames", [1, 500])
def test_any_pose_anywhere_reaches_the_player_within_four_millimetres(frames):
    random = np.random.default_rng(frames)
    rotations = random.normal(size=(frames, len(JOINTS), 4))
    rotations /= np.linalg.norm(rotations, axis=-1, keepdims=True)
    body = Body(random.uniform(-300, 300, (frames, 3)), rotations, frame_rate=30)
    (shown,) = shown_positions(encode(body))
    assert worst_error(shown, body.positions) < 0.004


def test_a_quaternion_and_its_negative_are_sent_alike():
    body = dance("salsa", seed=1, seconds=2)
    flipped = body.rotations.copy()
    flipped[1::2] *= -1
    assert encode(replace(body, rotations=flipped)) == encode(body)


def test_partners_stand_as_they_stood_in_their_capture():
    def in_capture(points, placement):
        turned = quaternions.rotate(quaternions.about((0, 1, 0), placement.heading), points)
        return placement.scale * turned + (placement.x, 0, placement.z)

    leader = replace(dance("waltz", seed=1, seconds=1), placement=Placement(30, -80, 0.7, 104))
    follower = replace(dance("waltz", seed=2, seconds=1), placement=Placement(75, -20, -2.3, 93))
    for body, shown in zip((leader, follower), shown_positions(encode(leader), encode(follower)), strict=True):
        centimetres = worst_error(in_capture(shown, leader.placement), in_capture(body.positions, body.placement))
        assert centimetres < 0.4


def test_a_long_dance_is_encoded_in_a_few_times_its_own_memory():
    body = dance("salsa", seed=1, seconds=600)
    tracemalloc.start()
    encode(body)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * body.rotations.nbytes


def test_a_stream_that_is_cut_short_is_refused():
    with pytest.raises(ValueError, match="cut short"):
        shown_positions(encode(dance("twist", seed=1, seconds=1))[:-5])


def test_a_real_capture_takes_under_a_twentieth_of_its_bytes(real_captures):
    capture = (real_captures("cmu") / "salsa-01a.bvh").read_bytes()
    assert len(gzip.compress(encode(read_dancers(capture)[0].body))) < len(capture) / 20
