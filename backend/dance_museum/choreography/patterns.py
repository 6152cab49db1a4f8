"""The basic steps, written down."""

from dance_museum.choreography.notation import (
    LEFT,
    RIGHT,
    Arm,
    Arms,
    Pattern,
    Step,
    Wave,
    both_ways,
    in_turn,
    together,
)

_HANGING = Arm(0.08, -0.5, 0.06, -10)
_ON_HIP = Arm(0.035, -0.34, 0.0, -72, -50, -25)
_SWUNG_AHEAD = Arm(0.0, -0.2, 0.36, 45, -10)
_SWUNG_BACK = Arm(0.14, -0.44, -0.17, -15)
_BENT_AHEAD = Arm(-0.03, -0.11, 0.33, 42, -30, 20)
_BENT_LOW = Arm(0.08, -0.25, 0.28, 30, -30, 0)
_BENT_BACK = Arm(0.12, -0.25, 0.13, 5, -25, 15)
_BENT_HIGH = Arm(0.08, -0.08, 0.22, 42, -35, 30)
_OPEN = Arm(0.47, -0.14, 0.13, 20, -10, -10)
_OPEN_LOW = Arm(0.38, -0.32, 0.08, 0, 0, -20)
_OPEN_HIGH = Arm(0.36, 0.32, 0.13, 60, -30, 20)
_OVERHEAD = Arm(0.14, 0.46, 0.1, 75, -40, 30)
_ROUNDED = Arm(0.0, -0.15, 0.42, 25, 45, 20)
_CLAP = Arm(-0.12, -0.08, 0.28, 55, 0, -15)
_HANDS_JOINED = Arm(0.25, 0.05, 0.11, 88, -70, -10)
_HANDS_JOINED_LOW = Arm(0.25, 0.0, 0.15, 80, -70, -5)

#: The closed hold: the joined hands, the leader's hand on the follower's back, and the follower's on the leader's arm.
LEADING = Arms(6, (Arm(0.36, 0.02, 0.2, 62, -45, -30),), (Arm(0.02, -0.16, 0.44, 15, 60, 40),))
FOLLOWING = Arms(6, (Arm(0.0, 0.02, 0.3, 30, -20, 35),), (Arm(0.32, 0.06, 0.2, 62, -45, -30),))

_WALTZ = Pattern(
    tempo=90,
    beats=6,
    steps=(
        Step(0, LEFT, 0.25, 0.22, landing=-16),
        Step(1, RIGHT, -0.26, 0.24, landing=26, heel=22),
        Step(2, LEFT, -0.12, 0.24, landing=32, heel=10),
        Step(3, RIGHT, -0.25, -0.22, landing=28),
        Step(4, LEFT, 0.26, -0.24, landing=26, heel=22),
        Step(5, RIGHT, 0.12, -0.24, landing=32, heel=10),
    ),
    arms=(
        LEADING,
        in_turn(6, _ROUNDED, _OPEN, _OPEN_HIGH, _OPEN, _OPEN_LOW, Arm(0.14, -0.36, 0.3, 0, 40)),
    ),
    rise=Wave(3, (-0.04, 0.015, 0.04)),
    circling=35,
    commitment=0.88,
    clearance=0.012,
    turnout=6,
    hips=1,
    lean=Wave(6, (0, -3, -4, -3, -3, -3)),
    sway=Wave(6, (0, -5, -7, 0, 5, 7)),
    shoulders=Wave(6, (8, 4, 0, -6, -3, 2)),
    gaze=Wave(6, (16, 22, 24, 14, 8, 8)),
)

_POLKA = Pattern(
    tempo=112,
    beats=4,
    steps=both_ways(
        2,
        Step(0, LEFT, 0.08, 0.04, landing=26, heel=10, face=12),
        Step(0.5, RIGHT, -0.04, -0.03, landing=32, heel=24, face=12),
        Step(1, LEFT, 0.34, 0.04, landing=24, heel=6, face=12),
        Step(1.55, RIGHT, 0.14, -0.16, height=0.2, heel=60, flight=0.5),
        Step(1.72, LEFT, 0.3, 0.04, landing=30, heel=20, flight=0.32),
    ),
    arms=(
        together(2, _ON_HIP),
        in_turn(4, _OPEN, _OPEN_HIGH, _OPEN, _OPEN_LOW),
    ),
    rise=Wave(2, (-0.015, 0.0, 0.03, 0.01, -0.045, 0.0, 0.065, 0.04)),
    circling=45,
    centre=(1.3, 0),
    clearance=0.05,
    hips=2,
    lean=Wave(1, (3,)),
    sway=Wave(4, (-2, -9, 2, 9)),
    gaze=Wave(4, (8, 18, -8, -18)),
)

_LATIN_ARMS = in_turn(8, _BENT_BACK, _BENT_HIGH, _BENT_AHEAD, _BENT_LOW, _BENT_AHEAD, _BENT_LOW, _BENT_BACK, _BENT_HIGH)

_SALSA = Pattern(
    tempo=176,
    beats=8,
    steps=(
        Step(0, LEFT, 0.07, 0.33),
        Step(1, RIGHT, -0.08, 0.03),
        Step(2, LEFT, 0.08, -0.06),
        Step(4, RIGHT, -0.07, -0.36, landing=32, heel=16, flight=1.3),
        Step(5, LEFT, 0.08, -0.06),
        Step(6, RIGHT, -0.08, 0.03),
    ),
    arms=(
        _LATIN_ARMS,
        in_turn(16, _BENT_BACK, _BENT_AHEAD, _OVERHEAD, _OPEN_HIGH, _OPEN, _BENT_LOW, _BENT_AHEAD, _BENT_LOW),
    ),
    rise=Wave(4, (-0.012, -0.004, -0.008, 0.0)),
    commitment=0.72,
    clearance=0.02,
    turnout=14,
    hips=7.5,
    lean=Wave(1, (4,)),
    sway=Wave(8, (4, -5, 4, 2, -4, 5, -4, -2)),
    shoulders=Wave(8, (14, 0, -14, 0)),
)

_CHA_CHA = Pattern(
    tempo=120,
    beats=8,
    steps=(
        Step(0, LEFT, 0.34, 0.0),
        Step(1, RIGHT, 0.24, -0.3, landing=32, heel=10, face=-10),
        Step(2, LEFT, 0.33, 0.0),
        Step(3, RIGHT, -0.05, 0.0),
        Step(3.5, LEFT, 0.08, 0.0, landing=24, heel=12),
        Step(4, RIGHT, -0.34, 0.0),
        Step(5, LEFT, -0.24, 0.3, face=-10),
        Step(6, RIGHT, -0.33, 0.0),
        Step(7, LEFT, 0.05, 0.0),
        Step(7.5, RIGHT, -0.08, 0.0, landing=24, heel=12),
    ),
    arms=(
        _LATIN_ARMS,
        in_turn(8, _OPEN, _OPEN_HIGH, _OPEN, _BENT_LOW, _BENT_AHEAD, _BENT_AHEAD, _BENT_LOW, _BENT_HIGH),
    ),
    rise=Wave(4, (0.0, 0.0, 0.0, -0.015)),
    commitment=0.76,
    clearance=0.018,
    turnout=16,
    hips=8,
    lean=Wave(1, (2,)),
    sway=Wave(8, (5, 7, 0, -2, -5, -7, 0, 2)),
    gaze=Wave(8, (12, 0, -12, 0)),
)

_SAMBA = Pattern(
    tempo=100,
    beats=4,
    steps=both_ways(
        2,
        Step(0, LEFT, 0.22, 0.0, landing=20, flight=0.7),
        Step(0.75, RIGHT, 0.2, -0.24, landing=42, heel=36, face=-14, around=-0.05),
        Step(1.1, LEFT, 0.22, 0.0, landing=16, flight=0.26),
    ),
    arms=(
        in_turn(4, _OPEN, _OPEN_HIGH, _BENT_LOW, _BENT_AHEAD),
        in_turn(4, _BENT_HIGH, _OPEN, _BENT_LOW, _BENT_AHEAD),
    ),
    rise=Wave(1, (-0.03, -0.055, -0.015, 0.01)),
    clearance=0.022,
    turnout=15,
    hips=8,
    twist=Wave(4, (0, -10, 0, 10)),
    lean=Wave(1, (4, 1)),
    sway=Wave(4, (0, 6, 0, -6)),
    gaze=Wave(4, (8, 12, -8, -12)),
)

_CHARLESTON = Pattern(
    tempo=190,
    beats=8,
    steps=(
        Step(0, LEFT, 0.07, 0.1, landing=20, heel=12, flight=1.6),
        Step(2, RIGHT, -0.06, 0.72, height=0.3, heel=0, flight=1.7),
        Step(4, RIGHT, -0.07, -0.12, landing=24, heel=12),
        Step(6, LEFT, 0.06, -0.62, weight=False, landing=50, heel=48, flight=1.7),
    ),
    arms=(
        in_turn(8, _HANGING, Arm(0.02, 0.08, 0.42, 60, -60, -40), _HANGING, Arm(0.2, -0.37, -0.3, -25, 0, -45)),
        in_turn(8, _OPEN_LOW, Arm(0.22, 0.14, 0.24, 80, -60, -35), _OPEN_LOW, Arm(0.3, -0.38, -0.2, -15, 0, -45)),
    ),
    rise=Wave(2, (-0.02, 0.022)),
    commitment=0.9,
    clearance=0.075,
    turnout=6,
    splay=Wave(2, (20, -14)),
    lean=Wave(8, (8, -2, 9, 22)),
    shoulders=Wave(8, (0, -14, 0, 14)),
)

_TWIST = Pattern(
    tempo=156,
    beats=16,
    steps=both_ways(
        8,
        Step(0, LEFT, 0.17, 0.14, landing=24, heel=16),
        Step(4, RIGHT, -0.17, -0.1, landing=24, heel=16),
    ),
    arms=(
        in_turn(2, Arm(-0.03, -0.17, 0.32, 40, 0, 20), Arm(0.22, -0.22, 0.13, 20, 0, 20)),
        in_turn(2, Arm(0.08, -0.02, 0.32, 55, -20, 20), Arm(0.31, -0.09, 0.12, 50, -20, 20)),
    ),
    rise=Wave(16, (-0.02, -0.04, -0.17, -0.06)),
    commitment=0.68,
    turnout=5,
    hips=2,
    twist=Wave(2, (26, -26)),
    swivel=Wave(2, (24, -24)),
    lean=Wave(16, (10, 2, 22, 8)),
    sway=Wave(16, (-5, 5, 5, -5)),
    shoulders=Wave(2, (-6, 6)),
)

_GRAPEVINE = Pattern(
    tempo=122,
    beats=8,
    steps=both_ways(
        4,
        Step(0, RIGHT, 0.04, 0.0, landing=-10),
        Step(1, LEFT, -0.1, -0.28, landing=30, heel=8, face=12, around=-0.1),
        Step(2, RIGHT, -0.56, 0.0, around=0.04),
        Step(3, LEFT, -0.38, 0.02, weight=False, landing=38, heel=34),
    ),
    arms=(
        together(4, _BENT_LOW, _HANGING, Arm(0.2, -0.2, 0.26, 45, 10), _CLAP),
        together(4, _BENT_LOW, _OPEN_LOW, Arm(0.3, 0.02, 0.26, 65, -10), Arm(-0.11, 0.16, 0.28, 65, 0, -15)),
        in_turn(8, _HANGING, _SWUNG_AHEAD, _HANGING, _SWUNG_BACK),
    ),
    rise=Wave(1, (-0.02, 0.0)),
    hips=4,
    lean=Wave(1, (3,)),
    sway=Wave(8, (5, -4, -5, 4)),
    gaze=Wave(8, (-16, -10, 16, 10)),
)

# Each bar of 7/8 is danced slow, quick, quick; a beat here is two quavers.
_KALAMATIANOS = Pattern(
    tempo=132,
    beats=14,
    steps=(
        Step(0, RIGHT, 0.36, 0.02, face=0),
        Step(1.5, LEFT, 0.42, -0.3, landing=26, heel=10, face=12, around=-0.1),
        Step(2.5, RIGHT, 0.04, 0.0, face=-25),
        Step(3.5, LEFT, -0.14, 0.24, landing=-8, face=-50, around=0.12),
        Step(5, RIGHT, -0.3, -0.04, landing=24, heel=10, face=-40, around=-0.07),
        Step(6, LEFT, -0.48, 0.24, face=-45, around=0.12),
        Step(7, RIGHT, -0.72, 0.0, face=-5),
        Step(8.5, LEFT, -0.48, 0.28, landing=24, heel=12, face=-15),
        Step(9.5, RIGHT, -0.32, 0.0),
        Step(10.5, LEFT, 0.2, 0.0, face=5),
        Step(12, RIGHT, 0.34, -0.26, landing=32, heel=18),
        Step(13, LEFT, 0.6, -0.04),
    ),
    arms=(together(3.5, _HANDS_JOINED_LOW, _HANDS_JOINED),),
    rise=Wave(3.5, (-0.03, -0.025, 0.015, -0.005, 0.01, -0.01, 0.005)),
    circling=52,
    centre=(0, 2.4),
    clearance=0.045,
    hips=2.5,
    shoulders=Wave(14, (10, 20, 16, 8, 0, 0, 0)),
    gaze=Wave(14, (-14, -8, -8, 0, 10, 12, 0)),
)

_DABKE = Pattern(
    tempo=124,
    beats=6,
    steps=(
        Step(0, LEFT, 0.06, 0.27, landing=-8, face=-24, around=0.06),
        Step(1, RIGHT, -0.12, -0.06, face=-10),
        Step(2, LEFT, -0.12, 0.27, landing=-8, face=-24, around=0.06),
        Step(3, RIGHT, -0.3, -0.06),
        Step(4, LEFT, -0.02, 0.66, height=0.28, heel=-35),
        Step(4.55, LEFT, 0.1, 0.16, height=0.24, heel=15),
        Step(5, LEFT, 0.2, 0.14, weight=False, landing=0),
    ),
    arms=(
        together(1, Arm(0.24, -0.45, 0.05, 0), Arm(0.24, -0.42, 0.09, 5)),
        together(1, Arm(0.5, -0.01, -0.03, 20, -20, 20), Arm(0.5, 0.02, -0.03, 20, -20, 15)),
    ),
    rise=Wave(1, (-0.04, -0.002)),
    circling=20,
    centre=(0, 2.6),
    clearance=0.06,
    lean=Wave(6, (9, 3, 9, 2, -6, 12)),
    shoulders=Wave(2, (6, -2)),
    gaze=Wave(6, (-12, -12, 4)),
)

PATTERNS = {
    "waltz": _WALTZ,
    "polka": _POLKA,
    "salsa": _SALSA,
    "cha-cha": _CHA_CHA,
    "samba": _SAMBA,
    "charleston": _CHARLESTON,
    "twist": _TWIST,
    "grapevine": _GRAPEVINE,
    "kalamatianos": _KALAMATIANOS,
    "dabke": _DABKE,
}
