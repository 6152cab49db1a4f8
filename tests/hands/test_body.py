import io
from dataclasses import replace

import numpy as np
import pytest

from dance_museum.motion.body import HAND_POINTS, INDEX, JOINTS, Body, joined

PLAIN = Body(np.zeros((48, 3)), np.tile([0.0, 0, 0, 1], (48, len(JOINTS), 1)))


def tracked():
    """The left hand's points move steadily and are lost for half a second. The right hand is never seen."""
    hands = np.full((48, 2, HAND_POINTS, 3), np.nan)
    hands[:, 0] = np.arange(48)[:, None, None] / 480
    hands[12:24] = np.nan
    confidence = np.ones((48, len(JOINTS)))
    confidence[:, INDEX["left_knee"]] = np.arange(48) / 48
    return replace(PLAIN, hands=hands, confidence=confidence)


def test_a_body_without_tracks_stores_nothing_for_them():
    assert list(np.load(io.BytesIO(PLAIN.to_bytes()))) == ["root", "rotations", "frame_rate", "placement"]
    stored = Body.from_bytes(PLAIN.to_bytes())
    assert (stored.hands, stored.confidence) == (None, None)


def test_tracks_are_stored_in_half_precision_and_give_the_same_bytes_again():
    data = tracked().to_bytes()
    stored = Body.from_bytes(data)
    np.testing.assert_allclose(stored.hands, tracked().hands, atol=1e-4)
    np.testing.assert_allclose(stored.confidence, tracked().confidence, atol=1e-3)
    assert (stored.hands.dtype, stored.to_bytes()) == (np.float16, data)


def test_tracks_are_cut_and_mirrored_with_the_body():
    part = tracked().clip(0.25, 1.5).mirrored()
    np.testing.assert_array_equal(part.hands[:, 1], tracked().hands[6:36, 0] * [-1, 1, 1])
    np.testing.assert_array_equal(part.confidence[:, INDEX["right_knee"]], np.arange(6, 36) / 48)
    assert tracked().clip(5, 6).hands.shape == (0, 2, HAND_POINTS, 3)


def test_a_gap_in_a_hand_keeps_its_length_at_another_rate():
    slow = tracked().resampled(12)
    np.testing.assert_allclose(slow.hands, tracked().hands[::2], atol=5e-4)
    np.testing.assert_allclose(slow.confidence, tracked().confidence[::2], atol=1e-6)


def test_joined_pieces_keep_the_hands_that_they_have():
    assert joined([PLAIN, PLAIN]).hands is None
    hands = joined([PLAIN, tracked()]).hands
    assert np.isnan(hands[:48]).all()
    np.testing.assert_array_equal(hands[48:], tracked().hands)


def test_tracks_of_another_length_are_refused():
    with pytest.raises(ValueError, match="expected hands"):
        replace(PLAIN, hands=tracked().hands[1:])
