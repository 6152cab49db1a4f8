from dataclasses import replace

import numpy as np
import pytest

from dance_museum.choreography import dance
from dance_museum.motion import JOINTS, Body, quaternions
from dance_museum.similarity.laban import MEASUREMENTS, MIRROR_ORDER, NAMES, style_words
from dance_museum.similarity.words import TooShortError, mirror_poses, poses, word_count


def t_pose(path):
    """The body at rest, carried along (frames, 3) metres."""
    rotations = np.tile(np.float32([0, 0, 0, 1]), (len(path), len(JOINTS), 1))
    return Body(np.float32(path + np.array([0, 0.96, 0])), rotations)


def middle_word(body):
    words = style_words(body)
    return dict(zip(NAMES, words[len(words) // 2], strict=True))


TIME = np.arange(48)[:, None] / 24


def test_the_measurements_are_numbered_as_in_the_papers_table():
    first_of_each = {}
    for phi, measurement in enumerate(MEASUREMENTS, 1):
        first_of_each.setdefault(measurement.number, phi)
    assert len(set(NAMES)) == 114
    assert list(first_of_each) == list(range(1, 30))
    assert list(first_of_each.values()) == [
        *(1, 9, 17, 21, 29, 33, 37, 41, 45),
        *(49, 53, 54, 57, 63, 69, 71, 75, 79),
        *(81, 85, 89, 93, 97, 101, 105),
        *(108, 109, 110, 111),
    ]


def test_a_t_pose_gliding_sideways_has_the_measures_of_its_build_and_speed():
    word = middle_word(t_pose(TIME * [1.2, 0, 0]))
    width, height, depth, travelled = 2 * 0.875, 1.70, 0.19, 1.2 * 15 / 24
    expected = {
        "left_foot_hip_distance_mean": 0.82,
        "right_hand_shoulder_distance_max": 0.53,
        "hands_distance_min": 1.41,
        "hands_distance_std": 0,
        "hip_height_mean": 0.96,
        "hip_height_minus_leg_reach_mean": 0.14,
        "gait_size_mean": 0.18,
        "torso_height_mean": 0.58,
        "head_orientation_mean": np.arctan2(1.2, 0.2),
        "pelvis_speed_mean": 1.2,
        "left_foot_speed_max": 1.2,
        "pelvis_acceleration_max": 0,
        "deceleration_peaks_mean": 0,
        "hands_middle_mean": 1,
        "distance_total": travelled,
        "area_total": 0,
        "volume_mean": width * height * depth,
        "left_side_volume_mean": width * height * depth / 2,
        "swept_volume_total": (width + travelled) * height * depth,
    }
    assert {name: word[name] for name in expected} == pytest.approx(expected, abs=2e-3)


def test_travelling_in_a_circle_gives_its_acceleration_and_jerk():
    angle = 2 * TIME[:, 0]
    word = middle_word(t_pose(0.5 * np.column_stack([np.cos(angle), 0 * angle, np.sin(angle)])))
    found = [word[name] for name in ("pelvis_speed_mean", "pelvis_acceleration_max", "jerk_max")]
    assert found == pytest.approx([1, 2, 4], rel=0.02)


def test_each_surge_and_stop_is_one_deceleration_peak():
    surging = TIME + np.sin(2 * np.pi * 3 * TIME + 0.2) / 25
    assert middle_word(t_pose(surging * [0, 0, 1]))["deceleration_peaks_mean"] == pytest.approx(3)


def test_words_do_not_depend_on_place_or_facing():
    body, turn = dance("polka", 1, 3), quaternions.about((0, 1, 0), 2.0)
    moved = replace(
        body,
        root=quaternions.rotate(turn, body.root) + np.array([3, 0, -2]),
        rotations=quaternions.multiply(turn, body.rotations),
    )
    np.testing.assert_allclose(poses(moved), poses(body), atol=1e-3)
    np.testing.assert_allclose(style_words(moved), style_words(body), atol=1e-2)


def test_the_words_of_a_mirror_image_are_a_permutation():
    body = dance("dabke", 1, 3)
    np.testing.assert_allclose(poses(body.mirrored()), mirror_poses(poses(body)), atol=1e-4)
    np.testing.assert_allclose(style_words(body.mirrored()), style_words(body)[:, MIRROR_ORDER], atol=1e-3)


def test_a_word_takes_sixteen_frames_and_each_further_one_four():
    for frames, words in ((16, 1), (19, 1), (20, 2), (48, 9)):
        assert len(style_words(t_pose(np.zeros((frames, 3))))) == word_count(frames) == words
    with pytest.raises(TooShortError):
        style_words(t_pose(np.zeros((15, 3))))
