"""The real decoder and pose model, on films of the museum's own figure."""

import itertools
from dataclasses import replace

import numpy as np
import psutil
import pytest
from PIL import ImageEnhance

from dance_museum import video
from dance_museum.choreography import dance
from dance_museum.motion import find_dancers, space
from dance_museum.motion.body import pair
from dance_museum.video.landmarks import HIPS, MAIN
from tests.video.projections import limb_error, projected
from tests.video.studio import SHIRTS, Camera, Dancer, scene, write_film

SALSA, CHARLESTON = (space.centred(dance(key, 1, 4)) for key in ("salsa", "charleston"))


def kinds(viewing, take=1, dancer=1):
    return {finding.kind for finding in find_dancers(video.estimate(viewing), take=take).read(dancer).findings}


def across(person):
    return person.points[:, HIPS, 0].mean(axis=1)


@pytest.fixture(scope="module")
def solo(tmp_path_factory):
    """As a phone stores it: HEVC, on its side, and at an uneven rate."""
    camera, kept = Camera(size=(360, 640), span=3.2), [number % 5 != 3 for number in range(32)]
    pictures = itertools.compress(scene([Dancer(SALSA)], 2, camera, rate=16), kept)
    path = tmp_path_factory.mktemp("films") / "solo.mov"
    return write_film(path, pictures, codec="libx265", rotation=-90, times=np.flatnonzero(kept) / 16), camera


def test_a_phones_film_gives_points_on_the_dancer_and_tells_its_progress(solo):
    path, camera = solo
    shares = []
    viewing = video.watch(path, progress=shares.append)
    assert (viewing.width, viewing.height, viewing.codec, viewing.damaged) == (360, 640, "hevc", False)
    ((person,),) = [shot.people for shot in viewing.shots]
    assert (viewing.shots[0].start, viewing.shots[0].end) == pytest.approx((0, 2), abs=0.07)
    misses = (person.points - projected(SALSA, camera).points[: len(person.points)])[:, MAIN] * camera.size
    assert np.linalg.norm(misses, axis=2).mean() * camera.span / 640 < 0.04
    assert shares == sorted(shares)
    assert 0.5 < shares[-1] <= 1


def test_a_scholar_reads_a_film_as_a_capture(solo):
    (reading,) = video.read_video(solo[0], limits=video.Limits(first_seconds=1.5))
    assert reading.body.duration == pytest.approx(1.5, abs=0.1)
    assert limb_error(reading.body, SALSA) < 10
    assert reading.findings == []


def test_a_film_is_split_at_its_cuts_but_not_where_the_light_changes(tmp_path):
    first = [
        ImageEnhance.Brightness(picture).enhance(0.4 if number > 8 else 1)
        for number, picture in enumerate(scene([Dancer(SALSA)], 1.5))
    ]
    empty = scene([], 0.5, Camera(yaw=100), wall=(90, 140, 190))
    last = scene([Dancer(CHARLESTON, SHIRTS[1], (0.7, 0, 0))], 1.5, Camera(yaw=20))
    viewing = video.watch(write_film(tmp_path / "a.mp4", [*first, *empty, *last]))
    assert [shot.start for shot in viewing.shots] == pytest.approx([0, 2])
    assert [shot.end for shot in viewing.shots] == pytest.approx([1.5, 3.5], abs=0.1)


def test_dancers_are_followed_and_onlookers_left_out(tmp_path):
    dancers = [Dancer(SALSA, SHIRTS[0], (-1.3, 0, 0)), Dancer(CHARLESTON, SHIRTS[1], (1.3, 0, 0))]
    onlooker = Dancer(SALSA.clip(0, 0.05), SHIRTS[3], (0, 0, -0.5))
    viewing = video.watch(write_film(tmp_path / "a.mp4", scene([*dancers, onlooker], 2, Camera(size=(640, 360)))))
    (shot,) = viewing.shots
    places = sorted(np.nanmedian(across(person)) for person in shot.people)
    assert places == pytest.approx([0.24, 0.76], abs=0.06)
    assert all(person.seen.mean() > 0.9 for person in shot.people)
    assert shot.start <= shot.clearest_time < shot.end


def test_dancers_who_cross_are_each_found_again_and_the_overlap_is_reported(tmp_path):
    way = np.linspace(-1.2, 1.2, 72)[:, None] * (1, 0, 0)
    walks = [replace(part := SALSA.clip(0, 3), root=part.root + sign * way) for sign in (1, -1)]
    dancers = [Dancer(walks[0], SHIRTS[0], (0, 0, 0.4)), Dancer(walks[1], SHIRTS[1], (0, 0, -0.4))]
    viewing = video.watch(write_film(tmp_path / "a.mp4", scene(dancers, 3)))
    (shot,) = viewing.shots
    ways = sorted(np.diff(across(person)[person.seen][[0, -1]])[0] for person in shot.people)
    assert len(ways) == 2
    assert ways[0] < -0.4 < 0.4 < ways[1]
    assert all(kinds(viewing, dancer=number) & {"overlap", "unseen"} for number in (1, 2))


def test_a_moving_camera_is_reported_and_does_not_move_the_dancer(tmp_path):
    def panning(time):
        aside = 0.8 * (time - 1)
        return Camera(yaw=-np.degrees(np.arctan(aside / 4.5)), distance=np.hypot(4.5, aside), target=(aside, 1, 0))

    viewing = video.watch(write_film(tmp_path / "a.mp4", scene([Dancer(CHARLESTON)], 2, panning)))
    reading = find_dancers(video.estimate(viewing)).read(1)
    assert np.ptp(across(viewing.shots[0].people[0])) > 0.3
    assert "moving_camera" in {finding.kind for finding in reading.findings}
    assert np.ptp(reading.body.root[:, 0]) < 0.4


@pytest.mark.parametrize("dancers", [[], [Dancer(SALSA.clip(0, 0.05))]], ids=["an empty room", "a statue"])
def test_a_film_without_a_dancer_has_its_own_error(tmp_path, dancers):
    viewing = video.watch(write_film(tmp_path / "a.webm", scene(dancers, 1.5, rate=6), rate=6, codec="libvpx"))
    assert video.Viewing.from_bytes(viewing.to_bytes()).shots == ()
    with pytest.raises(video.NoDancer):
        video.estimate(viewing)


def test_a_decoder_that_dies_fails_its_film_with_a_clear_error(solo):
    before = set(psutil.Process().children())

    def kill(_):
        for watcher in set(psutil.Process().children()) - before:
            watcher.kill()

    with pytest.raises(video.FilmError, match="stopped or stalled"):
        video.watch(solo[0], progress=kill)


def test_a_caller_stops_the_work_by_raising(solo):
    before = psutil.Process().children()
    with pytest.raises(ZeroDivisionError):
        video.watch(solo[0], progress=lambda _: 1 / 0)
    assert psutil.Process().children() == before


def test_a_folder_without_the_model_says_what_to_put_there(solo, tmp_path):
    with pytest.raises(video.ModelsMissing, match="Unpack the npm package @mediapipe/pose"):
        video.watch(solo[0], models=tmp_path)


def test_the_legs_of_a_real_dancer_in_a_whirling_skirt_are_doubted_throughout(real_captures):
    film = real_captures("video") / "field/long-skirt-feet-out-of-frame.mp4"
    (reading,) = video.read_video(film, limits=video.Limits(first_seconds=3))
    assert {"skirt", "feet_out_of_frame"} <= {finding.kind for finding in reading.findings}
    assert reading.body.confidence[:, pair("knee")].max() < 0.5
