"""Seeded performances of the basic steps, alone and as a couple."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np

from dance_museum.choreography.descriptions import DANCES
from dance_museum.choreography.footwork import footwork
from dance_museum.choreography.notation import Pattern
from dance_museum.choreography.patterns import FOLLOWING, LEADING, PATTERNS
from dance_museum.choreography.performer import Performer
from dance_museum.choreography.posing import Pose, arm_poses, set_arms, stand
from dance_museum.motion import FRAME_RATE, INDEX, OFFSETS, Body, write_bvh
from dance_museum.motion.quaternions import rotate

_BVH_FRAME_RATE = 30.0
_COMPANY = 8
_STUDIES_PER_DANCE = 3
#: Where the follower stands, as z + ix: ahead, and a little to the leader's right so that the feet interleave.
_FOLLOWER_PLACE = 0.48 - 0.1j


@dataclass(frozen=True)
class Study:
    """A synthetic recording. The two of a couple share a `performance`."""

    identifier: str
    title: str
    dance: str
    performer: str
    performance: str | None
    bvh: bytes


def dance(key: str, seed: int, seconds: float, frame_rate: float = FRAME_RATE) -> Body:
    """The dance `key` of `DANCES` on the standard body. The seed picks tempo, accent and variations."""
    pose = _solo(key, replace(Performer.from_seed(seed), build=OFFSETS), seed, seconds, frame_rate)
    return Body(pose.root, pose.rotations, frame_rate)


def dance_bvh(key: str, seed: int, seconds: float) -> bytes:
    """What `dance` gives, as a BVH file on the performer's own build."""
    return _bvh(_solo(key, Performer.from_seed(seed), seed, seconds, _BVH_FRAME_RATE))


def demo_studies() -> Iterator[Study]:
    """Three performers in each dance, and one waltzing couple."""
    for number, (key, description) in enumerate(DANCES.items()):
        for take in range(_STUDIES_PER_DANCE):
            seed = (number * _STUDIES_PER_DANCE + take) % _COMPANY
            yield Study(
                identifier=f"study-{key}-{take + 1}",
                title=f"{description.name}: {description.step}, study {take + 1}",
                dance=key,
                performer=_name(seed),
                performance=None,
                bvh=dance_bvh(key, seed, seconds=14 + 2 * take),
            )
    seeds = (0, 2)
    for role, seed, pose in zip(("leader", "follower"), seeds, waltz_couple(*seeds, seconds=20), strict=True):
        yield Study(
            identifier=f"study-waltz-{role}",
            title=f"Waltz for two: the {role}",
            dance="waltz",
            performer=_name(seed),
            performance="study-waltz-couple",
            bvh=_bvh(pose),
        )


def waltz_couple(leader_seed: int, follower_seed: int, seconds: float) -> tuple[Pose, Pose]:
    """Two performers in closed hold in one space. The follower takes the leader's tempo and stride."""
    leader = Performer.from_seed(leader_seed)
    follower = replace(Performer.from_seed(follower_seed), stride=leader.stride)
    centre = _FOLLOWER_PLACE / 2
    leading = replace(PATTERNS["waltz"], arms=(LEADING,), centre=(centre.imag, centre.real))
    random = np.random.default_rng([leader_seed, follower_seed])
    beats = _beats(leading, leader, seconds, _BVH_FRAME_RATE)
    first, first_arms = _perform(leading, leader, beats, random, size=1)
    second, second_arms = _perform(_opposite(leading), follower, beats, random, size=1)
    second.root[:] = second.root * (-1, 1, -1) + (_FOLLOWER_PLACE.imag, 0, _FOLLOWER_PLACE.real)
    second.rotations[:] = second.rotations[..., [2, 3, 0, 1]] * (1, 1, -1, -1)

    joined = (first.position("left_wrist") + second.position("right_wrist")) / 2
    apart = rotate(first.rotations[:, INDEX["chest"]], np.array([0, 0, 0.035]))
    on_back = second.position("chest") + rotate(second.rotations[:, INDEX["chest"]], np.array([0.17, 0.02, 0.0]))
    set_arms(first, first_arms, np.stack([joined - apart, on_back], axis=1))
    on_arm = (first.position("right_shoulder") + first.position("right_elbow")) / 2 + (0, 0.085, 0)
    set_arms(second, second_arms, np.stack([on_arm, joined + apart], axis=1))
    return first, second


def _opposite(leading: Pattern) -> Pattern:
    """The follower's half of a box step: the leader's own steps, half a cycle on."""
    steps = [replace(step, beat=step.beat - leading.beats / 2) for step in leading.steps]
    sway = leading.sway._replace(values=tuple(-value for value in leading.sway.values))
    return replace(leading, steps=tuple(steps), arms=(FOLLOWING,), sway=sway)


def _name(seed: int) -> str:
    return f"Synthetic dancer {ascii_uppercase[seed]}"


def _bvh(pose: Pose) -> bytes:
    """The standard body's file, with the performer's bones in place of its own."""
    return write_bvh(Body(pose.root, pose.rotations, _BVH_FRAME_RATE), pose.build)


def _beats(pattern: Pattern, performer: Performer, seconds: float, frame_rate: float) -> np.ndarray:
    return np.arange(max(1, round(seconds * frame_rate))) * (pattern.tempo * performer.tempo / 60 / frame_rate)


def _solo(key: str, performer: Performer, seed: int, seconds: float, frame_rate: float) -> Pose:
    if key not in PATTERNS:
        raise ValueError(f"there is no dance {key!r}; choose from {', '.join(PATTERNS)}")
    pattern = PATTERNS[key]
    random = np.random.default_rng([seed, zlib.crc32(key.encode())])
    beats = _beats(pattern, performer, seconds, frame_rate)
    return _perform(pattern, performer, beats, random, size=float(performer.build[0, 1] / OFFSETS[0, 1]))[0]


def _perform(
    pattern: Pattern, performer: Performer, beats: np.ndarray, random: np.random.Generator, size: float
) -> tuple[Pose, np.ndarray]:
    pose = stand(pattern, performer, footwork(pattern, performer, beats, random, size), beats, random)
    arms = arm_poses(pattern, performer, beats, random)
    set_arms(pose, arms)
    return pose, arms
