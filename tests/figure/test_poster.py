import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from dance_museum.choreography import DANCES, dance
from dance_museum.figure.composition import compose
from dance_museum.figure.poster import poster
from dance_museum.motion import INDEX, Body, quaternions, read_dancers

pytestmark = pytest.mark.filterwarnings("error")


def pixels(body):
    picture = Image.open(io.BytesIO(poster(body)))
    assert (picture.format, picture.size) == ("JPEG", (800, 600))
    return np.asarray(picture.convert("L")).astype(int)


def turned(body, axis, angle, shift=(0, 0, 0)):
    turn = quaternions.about(axis, angle)
    return Body(quaternions.rotate(turn, body.root) + shift, quaternions.multiply(turn, body.rotations))


def held(body, frames):
    return Body(body.root[:1].repeat(frames, axis=0), body.rotations[:1].repeat(frames, axis=0))


POLKA = dance("polka", 0, 8)
SPREAD = {
    **{key: dance(key, 3, 12) for key in DANCES},
    "lying": turned(dance("twist", 0, 8), (1, 0, 0), -np.pi / 2, (0, 0.3, 0)),
    "running": replace(POLKA, root=POLKA.root + np.arange(POLKA.frames)[:, None] * (0.25, 0, 0)),
    "still": held(POLKA, 100),
    "five frames": POLKA.clip(0, 5 / 24),
}


@pytest.mark.parametrize("body", SPREAD.values(), ids=SPREAD)
def test_figures_spread_across_the_picture_and_stay_inside_it(body):
    rows, columns = np.nonzero(pixels(body) > 75)
    assert np.ptp(columns) > 600
    assert 8 < columns.min() < columns.max() < 792
    assert 30 < rows.min() < rows.max() < 570


def test_one_frame_gives_one_large_figure_in_the_middle():
    figure = pixels(held(POLKA, 1)) > 75
    rows, columns = np.nonzero(figure)
    assert ndimage.label(ndimage.binary_closing(figure, iterations=3))[1] == 1
    assert np.ptp(rows) > 380
    assert (columns.min() + columns.max()) / 2 == pytest.approx(400, abs=20)


def test_a_clip_without_frames_is_refused():
    with pytest.raises(ValueError, match="at least one frame"):
        poster(POLKA.clip(20, 30))


def test_it_does_not_matter_where_the_dancer_stood_or_faced():
    assert np.abs(pixels(POLKA) - pixels(turned(POLKA, (0, 1, 0), 2.0, (30, 0, -7)))).mean() < 0.5


def test_the_dancing_is_shown_and_not_the_wait_before_it():
    charleston = dance("charleston", 0, 4)
    wait = held(charleston, 500)
    body = Body(np.vstack([wait.root, charleston.root]), np.vstack([wait.rotations, charleston.rotations]))
    composition = compose(body)
    hands = composition.phrase.positions[composition.frames, INDEX["left_wrist"]]
    assert (np.linalg.norm(hands - wait.positions[0, INDEX["left_wrist"]], axis=1) > 0.1).sum() >= 4


def test_real_captures_give_small_posters_with_a_bright_figure(real_captures):
    for path in sorted(real_captures("cmu").glob("*.bvh"))[::5]:
        body = read_dancers(path.read_bytes())[0].body
        assert len(poster(body)) < 50_000
        assert 0.005 < (pixels(body) > 200).mean() < 0.08
