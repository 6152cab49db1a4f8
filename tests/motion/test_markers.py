"""Joints from markers, against the body that wore them."""

import numpy as np
import pytest

from dance_museum.motion import (
    INDEX,
    CaptureError,
    Corrections,
    UnnamedMarkers,
    quaternions,
    read_capture,
    read_dancers,
)
from dance_museum.motion.hands import standard
from dance_museum.motion.markers import ASKED, solve_markers
from tests.motion.c3d_files import POINTED, SETS, danced, errors, marked, numbered, write_c3d

pytestmark = pytest.mark.filterwarnings("error")


def read(tracks, **corrections):
    return read_dancers(write_c3d(tracks), Corrections(**corrections), frame_rate=None)


def kinds(reading):
    return {finding.kind for finding in reading.findings}


@pytest.fixture
def tracks():
    return marked(danced())


@pytest.fixture(scope="module")
def clean():
    return read(marked(danced()))[0].body


@pytest.mark.parametrize("marker_set", SETS)
def test_each_common_set_gives_the_body_that_wore_it(marker_set):
    [reading] = read(marked(danced(), marker_set))
    assert errors(reading.body, danced()).mean() < 2.5
    tips = [INDEX[point] for point in ("head_top", "left_toe_tip", "right_toe_tip")]
    assert errors(reading.body, danced(), tips).mean() < 5
    assert (reading.findings, reading.up_axis, reading.body.hands) == ([], "+Z", None)


def test_hands_turn_as_the_dancers_did_whichever_wrist_marker_is_called_inner(tracks):
    wrists = [INDEX["left_wrist"], INDEX["right_wrist"]]
    for given in (tracks, tracks | {"LWRA": tracks["LWRB"], "LWRB": tracks["LWRA"]}):
        alike = np.abs((read(given)[0].body.rotations * danced().rotations).sum(axis=-1))[:, wrists]
        assert np.degrees(2 * np.arccos(alike.clip(max=1))).mean(axis=0).max() < 20


@pytest.mark.parametrize("style", ["Anna Maria:{}", "Skeleton 001_{}", "L{}", "{}_study", "Χορός:{}"])
def test_labels_may_carry_a_subject_and_any_case(tracks, clean, style):
    [reading] = read({style.format(label.lower()): track for label, track in tracks.items()})
    assert errors(reading.body, clean).max() < 0.01
    assert reading.joints["left_knee"] == style.format("lkne")


@pytest.mark.parametrize(("axes", "unit", "up_axis"), [([1, 2, 0], 0.001, "+Y"), ([2, 0, 1], 1 / 25.4, "+X")])
def test_any_up_axis_and_unit(tracks, clean, axes, unit, up_axis):
    [reading] = read({label: track[:, axes] * unit for label, track in tracks.items()})
    assert reading.up_axis == up_axis
    assert errors(reading.body, clean).max() < 0.1


def test_a_mirror_image_is_reported_and_put_right_by_the_usual_correction(tracks, clean):
    mirrored = {label: track * [1, -1, 1] for label, track in tracks.items()}
    assert kinds(read(mirrored)[0]) == {"mirrored"}
    [corrected] = read(mirrored, mirror=True)
    assert errors(corrected.body, clean).mean() < 0.1
    assert corrected.findings == []


@pytest.mark.parametrize(("first", "second"), [("A:{}", "B:{}"), ("{}", "{}-1"), ("{}", "{}"), ("Al_{}", "Bo_{}")])
def test_two_people_are_two_dancers(tracks, first, second):
    partner = {label: np.add(track, [400, 600, 0]) for label, track in marked(danced("waltz")).items()}
    frames = min(len(danced().root), len(danced("waltz").root))
    both = dict(enumerate(track[:frames] for track in [*tracks.values(), *partner.values()]))
    labels = [*map(first.format, tracks), *map(second.format, partner)]
    one, other = read_dancers(write_c3d(both, labels=labels), frame_rate=None)
    assert errors(one.body, danced()).mean() < 2.5
    assert errors(other.body, danced("waltz")).mean() < 2.5


def test_a_partner_without_arms_is_left_out_and_reported(tracks):
    legs = {f"B:{label}": track + 900 for label, track in tracks.items() if track[0, 2] < 1100 and "WR" not in label}
    [reading] = read({f"A:{label}": track for label, track in tracks.items()} | legs)
    assert [finding.message for finding in reading.findings] == [
        "Left out the markers of B, which do not make a whole body."
    ]


def test_stray_points_change_nothing(tracks, clean):
    random, frames = np.random.default_rng(0), len(tracks["C7"])
    strays = {f"*{n}": random.uniform(-1500, 1500, (frames, 3)) for n in range(5)}
    strays |= {"Floor": np.full((frames, 3), 5.0), "LHipAngles": random.uniform(-40, 40, (frames, 3))}
    assert errors(read(strays | tracks)[0].body, clean).max() < 0.5


@pytest.mark.parametrize("label", ["LFWT", "RBWT", "LFHD", "RHEE", "LWRA", "RSHO"])
def test_a_hidden_marker_is_rebuilt_from_its_neighbours_and_reported(tracks, clean, label):
    tracks[label][60:150] = np.nan
    [reading] = read(tracks)
    assert errors(reading.body, clean).max() < 3
    [gap] = reading.findings
    assert (gap.kind, gap.start, gap.end) == ("gap", 1, 2.5)
    assert label in gap.message


@pytest.mark.parametrize("label", ["LFWT", "RBWT", "LANK", "RHEE", "LTOE", "LWRB", "RFIN", "LFHD", "CLAV"])
def test_a_marker_that_was_never_worn_is_done_without(tracks, clean, label):
    del tracks[label]
    assert errors(read(tracks)[0].body, clean).mean() < 2


def test_a_hidden_arm_is_called_a_guess_for_that_time_only(tracks, clean):
    for label in ("LUPA", "LELB", "LFRM", "LWRA", "LWRB", "LFIN"):
        tracks[label][60:120] = np.nan
    [reading] = read(tracks)
    [guess] = [finding for finding in reading.findings if "is a guess" in finding.message]
    assert (guess.start, guess.end) == (1, 2)
    assert "left wrist" in guess.message
    unsure = reading.body.confidence < 0.5
    assert np.flatnonzero(unsure[:, INDEX["left_wrist"]]).tolist() == list(range(60, 120))
    assert not unsure[:, INDEX["right_wrist"]].any()
    assert errors(reading.body, clean)[120:].max() < 1.5


@pytest.mark.parametrize("pair", [("LKNE", "RKNE"), ("LFHD", "RBHD"), ("LTOE", "RHEE"), ("LFWT", "LWRB")])
def test_markers_that_change_labels_for_a_while_are_put_back(tracks, clean, pair):
    one, other = (tracks[label][80:110] for label in pair)
    one[:], other[:] = other.copy(), one.copy()
    [reading] = read(tracks)
    assert errors(reading.body, clean).max() < 1.5
    assert kinds(reading) == {"markers"}


def test_a_marker_that_jumps_to_a_reflection_is_put_back(tracks, clean):
    tracks["RANK"][100:115] = (800, 800, 900)
    [reading] = read(tracks)
    assert errors(reading.body, clean).max() < 3
    assert kinds(reading) == {"markers"}


@pytest.mark.parametrize("label", ["LSHO", "RBWT", "RANK"])
@pytest.mark.parametrize("shift", 200 * np.eye(3))
def test_a_marker_that_leaps_aside_and_back_is_put_back(tracks, clean, label, shift):
    tracks[label][100:130] += shift
    assert errors(read(tracks)[0].body, clean).max() < 4


def test_a_landmark_that_is_mostly_missing_is_not_invented(tracks):
    for label in ("LUPA", "LELB", "LFRM", "LWRA", "LWRB", "LFIN"):
        tracks[label][60:] = np.nan
    with pytest.raises(CaptureError, match="left elbow is missing in most frames"):
        read(tracks)


def test_a_lower_body_is_refused_as_such(tracks):
    places = ("FWT", "BWT", "THI", "KNE", "SHN", "ANK", "HEE", "TOE")
    legs = {label: track for label, track in tracks.items() if label[1:] in places}
    with pytest.raises(CaptureError, match="pelvis and legs only") as refusal:
        read(legs)
    assert not isinstance(refusal.value, UnnamedMarkers)


@pytest.mark.parametrize("seed", range(8))
def test_shuffled_labels_are_refused(tracks, seed):
    with pytest.raises(UnnamedMarkers, match="do not make a person"):
        read(dict(zip(np.random.default_rng(seed).permutation(list(tracks)), tracks.values(), strict=True)))


@pytest.mark.parametrize("name", ["KNE", "ELB", "ANK", "FWT", "SHO"])
def test_labels_on_the_wrong_side_throughout_are_refused(tracks, name):
    with pytest.raises(UnnamedMarkers, match="do not make a person"):
        read(tracks | {f"L{name}": tracks[f"R{name}"], f"R{name}": tracks[f"L{name}"]})


@pytest.mark.parametrize(("one", "other"), [("RANK", "RBWT"), ("LWRB", "LUPA"), ("LFHD", "STRN")])
def test_a_landmark_at_the_right_distance_in_the_wrong_place_is_refused(tracks, one, other):
    with pytest.raises(UnnamedMarkers, match="do not make a person"):
        read(tracks | {one: tracks[other], other: tracks[one]})


@pytest.mark.parametrize("instead", [{}, {"ankle": "HEE"}, {"hip": "BWT"}, {"elbow": "UPA"}, {"wrist": "FIN"}])
def test_numbered_markers_are_read_once_a_few_are_pointed_out(tracks, instead):
    others = {f"{side}_{j}": side[0].upper() + label for side in ("left", "right") for j, label in instead.items()}
    tracks, joints = numbered(tracks, POINTED | others)
    with pytest.raises(UnnamedMarkers, match=r"labels do not say.*Point out the markers"):
        read(tracks)
    [reading] = read(tracks, joints=joints)
    assert errors(reading.body, danced()).mean() < 3.5
    assert (reading.joints, reading.findings) == (joints, [])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda joints: {"head": joints["head"]}, "No marker has been pointed out at the left shoulder"),
        (lambda joints: joints | {"head": "Hat"}, "no such marker"),
        (lambda joints: joints | {"head": joints["left_knee"]}, "for two joints"),
        (lambda joints: joints | {"left_knee": joints["left_wrist"], "left_wrist": joints["left_knee"]}, "not make a"),
    ],
)
def test_pointing_that_cannot_hold_is_refused_with_the_cause(tracks, change, message):
    tracks, joints = numbered(tracks)
    with pytest.raises(UnnamedMarkers, match=message):
        read(tracks, joints=change(joints))


@pytest.mark.parametrize("sides", ["LR", "RL"])
def test_a_marker_on_the_forefoot_is_no_ankle_and_the_heel_is_named_instead(sides):
    tracks = {label: track for label, track in marked(danced("charleston")).items() if label[1:] != "ANK"}
    exchange = dict(zip("LR", sides, strict=True))
    joints = {joint: exchange[label[0]] + label[1:].replace("ANK", "TOE") for joint, label in POINTED.items()}
    with pytest.raises(UnnamedMarkers, match=f"left ankle would be at the front of its foot. Choose {sides[0]}HEE,"):
        read(tracks, joints=joints)


def test_a_rigs_mapping_holds_for_another_subject(tracks):
    tracks, joints = numbered(tracks)
    joints = {joint: f"Monday:{label}" for joint, label in joints.items()}
    [reading] = read({f"Tuesday:{label}": track for label, track in tracks.items()}, joints=joints)
    assert errors(reading.body, danced()).mean() < 3.5


def test_a_mapping_wins_over_labels_and_one_that_repeats_them_changes_nothing(tracks, clean):
    assert errors(read(tracks, joints=read(tracks)[0].joints)[0].body, clean).max() < 1e-4
    crossed = tracks | {"LKNE": tracks["RKNE"], "RKNE": tracks["LKNE"]}
    [reading] = read(crossed, joints={"left_knee": "RKNE", "right_knee": "LKNE"})
    assert errors(reading.body, danced()).mean() < 3.5


@pytest.mark.parametrize("prepare", [lambda tracks: (tracks, POINTED), numbered])
def test_a_lopsided_body_is_read_once_a_curator_has_confirmed_its_markers(tracks, prepare):
    shift = 0.4 * (tracks["LSHO"] - tracks["LELB"])
    tracks |= {label: tracks[label] + shift for label in ("LELB", "LFRM", "LWRA", "LWRB", "LFIN")}
    with pytest.raises(UnnamedMarkers, match="one upper arm"):
        read(tracks)
    tracks, joints = prepare(tracks)
    assert errors(read(tracks, joints=joints)[0].body, danced()).mean() < 3.5


def test_shoulder_markers_may_come_together_as_they_do_under_raised_arms(tracks):
    inward = 0.18 * (tracks["RSHO"] - tracks["LSHO"]) * np.linspace(-2, 3, len(tracks["C7"])).clip(0, 1)[:, None]
    for side, sign in (("L", 1), ("R", -1)):
        for place in ("SHO", "UPA", "ELB", "FRM", "WRA", "WRB", "FIN"):
            tracks[side + place] += sign * inward
    assert errors(read(tracks)[0].body, danced()).mean() < 4


@pytest.mark.parametrize(
    "labels",
    [
        {"FWT": "F*Hip", "BWT": "B*Hip", "FHD": "*F_Head", "BHD": "Back*Head"},
        {"KNE": "*LEK", "ANK": "*LM", "ELB": "*LEE", "WRA": "*LW", "WRB": "*MW"},
    ],
)
def test_other_labs_names_for_the_same_places(tracks, clean, labels):
    renamed = {labels.get(label[1:], f"*{label[1:]}").replace("*", label[0]): track for label, track in tracks.items()}
    assert errors(read(renamed)[0].body, clean).max() < 0.01


def test_computed_points_are_left_out_after_any_prefix(tracks):
    tracks["HEDO"] = tracks["LFHD"] + np.where(np.arange(len(tracks["C7"])) < 30, np.nan, 1)[:, None]
    assert read({f"Anna_{label}": track for label, track in tracks.items()})[0].findings == []


def test_fingers_are_kept_where_and_while_every_joint_of_them_is_seen(tracks):
    shape = standard.from_angles([30, 5, 0, -3, -8], [(20, 10, 10), (0, 0, 0), *[(60, 70, 30)] * 3])
    wrist = INDEX["left_wrist"]
    offsets = quaternions.rotate(danced().rotations[:, wrist, None], np.add(shape[2:], [0, 0.012, 0]))
    points = (danced().positions[:, wrist, None] + offsets)[..., [2, 0, 1]] * 1000
    labels = ["LTMP", "LTPIP", "LTTIP", *(f"L{digit}{at}" for digit in "IMRP" for at in ("BH", "PIP", "DIP", "TIP"))]
    fingers = dict(zip(labels, points.swapaxes(0, 1), strict=True))
    fingers["LRTIP"][100:] = np.nan
    hands = read(tracks | fingers)[0].body.hands
    assert np.linalg.norm(hands[:100, 0] - shape, axis=-1).max() < 0.015
    assert np.isnan(hands[100:, 0]).all()
    assert np.isnan(hands[:, 1]).all()
    assert read(tracks | {label: fingers[label] for label in labels if "TIP" in label})[0].body.hands is None


@pytest.mark.parametrize("frames", [1, 2, 7])
def test_a_take_of_very_few_frames(tracks, frames):
    [reading] = read({label: track[:frames] for label, track in tracks.items()})
    assert errors(reading.body, danced()).mean() < 4


def test_joint_centres_agree_with_those_that_plug_in_gait_stored(real_captures):
    [take] = read_capture((real_captures("formats") / "plug-in-gait.c3d").read_bytes()).takes
    stored = dict(zip(take.markers.labels, take.markers.positions, strict=True))
    ours = solve_markers(take, {}, take.frame_rate).skeletons[0].world_positions()
    for joint, label in zip(
        ASKED[1:], [side + p for side in "LR" for p in ["HUP", "HUO", "RAO", "FEP", "FEO", "TIO"]], strict=True
    ):
        assert np.linalg.norm(ours[:, INDEX[joint]] - stored[label].T, axis=1).mean() < 40


def test_real_markers_that_are_pointed_out_agree_with_the_makers_skeleton(real_captures):
    data, truth = ((real_captures("formats") / f"captury.{ending}").read_bytes() for ending in ("c3d", "bvh"))
    labels = read_capture(data).takes[0].markers.labels
    joints = {j: labels[n] for j, n in zip(ASKED, [24, 27, 29, 31, 1, 11, 20, 34, 36, 38, 0, 8, 16], strict=True)}
    with pytest.raises(UnnamedMarkers):
        read_dancers(data)
    assert errors(read_dancers(data, Corrections(joints=joints))[0].body, read_dancers(truth)[0].body).mean() < 5
