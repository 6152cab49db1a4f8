"""C3D files in every variant, and markers stuck on a generated dancer under the labels of the common sets."""

import struct
from functools import cache

import numpy as np

from dance_museum.choreography import dance_bvh
from dance_museum.motion import INDEX, quaternions, read_dancers
from dance_museum.motion.markers import ASKED

INTEL, DEC, SGI = 84, 85, 86
SETS = ("cmu", "plug-in-gait", "qualisys-sports", "qualisys-animation", "optitrack", "biomech", "helen-hayes")
LIMBS = [INDEX[joint] for joint in ASKED[1:]]
POINTED = dict(
    zip(ASKED, ["LFHD", *(s + at for s in "LR" for at in ("SHO", "ELB", "WRB", "FWT", "KNE", "ANK"))], strict=True)
)
#: A marker's joint, its offset from the joint that carries it on the left side, and its label in each of `SETS`.
#: A label with * is on both sides.
_LAYOUT = """
head        .06 .12 .08    *FHD *FHD -              -              -             *AH  -
head        .06 .11 -.07   *BHD *BHD -              -              -             *PH  -
head        .08 .09 0      -    -    Head*          Head*          -             -    -
head        0 .13 .1       -    -    HeadFront      HeadFront      HeadFront     -    Front.Head
head        0 .19 0        -    -    -              HeadTop        HeadTop       -    Top.Head
head        .08 .1 -.01    -    -    -              -              HeadSide      -    -
head        0 .11 -.1      -    -    -              -              -             -    Rear.Head
chest       0 .23 -.07     C7   C7   SpineThoracic2 SpineTop       BackTop       CV7  -
chest       0 0 -.12       T10  T10  SpineThoracic12 -             -             TV7  -
chest       .08 .06 -.12   -    -    -              Back*          Back*         -    -
chest       -.1 .1 -.11    RBAC RBAK -              -              -             -    Offset
chest       0 .16 .07      CLAV CLAV Chest          Chest          Chest         SJN  -
chest       0 .01 .11      STRN STRN -              -              -             SXS  -
collar      .15 .055 0     *SHO *SHO *ShoulderTop   *ShoulderTop   *ShoulderTop  *CAJ *.Shoulder
collar      .11 0 -.08     -    -    -              *ShoulderBack  *ShoulderBack -    -
shoulder    .15 .04 -.03   *UPA *UPA *Arm           *Arm           *UArmHigh     *UA  -
shoulder    .28 .04 0      *ELB *ELB *ElbowOut      *ElbowOut      *ElbowOut     *HLE *.Elbow
shoulder    .28 -.04 0     -    -    *ElbowIn       -              -             *HME -
elbow       .12 .04 0      *FRM -    -              -              -             -    -
wrist       0 .01 .035     *WRA *WRA *WristIn       *WristIn       *WristIn      *RSP -
wrist       0 .01 -.035    *WRB *WRB *WristOut      *WristOut      *WristOut     *USP -
wrist       0 .02 0        -    -    -              -              -             -    *.Wrist
wrist       .08 .025 0     *FIN *FIN *Hand2         *HandOut       *HandOut      *HM2 -
pelvis      .13 .03 .08    *FWT *ASI Waist*Front    Waist*Front    Waist*Front   *IAS *.ASIS
pelvis      .06 .05 -.12   *BWT *PSI -              Waist*Back     Waist*Back    *IPS -
pelvis      0 .05 -.13     -    -    WaistBack      -              -             -    V.Sacral
hip         .08 -.22 .03   *THI *THI *ThighFrontLow *Thigh         *Thigh        *TH  *.Thigh
hip         .06 -.42 0     *KNE *KNE *KneeOut       *KneeOut       *KneeOut      *FLE *.Knee
hip         -.06 -.42 0    -    -    *KneeIn        -              -             *FME -
knee        .04 -.18 .04   *SHN *TIB *ShinFrontHigh *Shin          *Shin         *SK  *.Shank
knee        .045 -.4 0     *ANK *ANK *AnkleOut      *AnkleOut      *AnkleOut     *FAL *.Ankle
ankle       0 -.03 -.07    *HEE *HEE *HeelBack      *HeelBack      *Heel         *FCC *.Heel
ankle       0 -.035 .14    *TOE *TOE *Forefoot2     *ToeTip        *ToeTip       *FM2 *.Toe
ankle       .05 -.05 .11   *MT5 -    *Forefoot5     *ForefootOut   *ToeOut       *FM5 -
ankle       -.04 -.05 .13  -    -    -              *ForefootIn    *ToeIn        *FM1 -
"""


@cache
def danced(name="salsa", seconds=4, rate=60):
    """The body that wears the markers."""
    return read_dancers(dance_bvh(name, 1, seconds), frame_rate=rate)[0].body


def marked(body, marker_set="cmu"):
    """Each label's track (frames, 3) in millimetres, with +Z up."""
    tracks = {}
    for joint, x, y, z, *labels in map(str.split, _LAYOUT.strip().splitlines()):
        label = labels[SETS.index(marker_set)]
        for side, sign in (("left", 1), ("right", -1))[: 2 if "*" in label else label != "-"]:
            index = INDEX.get(joint, INDEX.get(f"{side}_{joint}"))
            offset = quaternions.rotate(body.rotations[:, index], np.array([sign * float(x), float(y), float(z)]))
            tracks[label.replace("*", side[0].upper())] = (body.positions[:, index] + offset)[:, [2, 0, 1]] * 1000
    return tracks


def numbered(tracks, pointed=POINTED):
    """The tracks under numbers in no order, and the mapping that a curator would point out."""
    numbers = {label: f"Marker {n}" for n, label in enumerate(np.random.default_rng(0).permutation(list(tracks)))}
    return {numbers[label]: tracks[label] for label in numbers}, {j: numbers[label] for j, label in pointed.items()}


def errors(body, truth, points=LIMBS):
    """Centimetres (frames, points), from the pelvis, after one turn about the vertical."""
    frames = min(len(body.root), len(truth.root))
    one, other = (each.positions[:frames] - each.positions[:frames, :1] for each in (body, truth))
    flat, aim = (each[..., 0] + 1j * each[..., 2] for each in (one, other))
    flat = flat * np.exp(1j * np.angle((aim * flat.conj())[:, LIMBS].sum()))
    return 100 * np.hypot(abs(flat - aim), one[..., 1] - other[..., 1])[:, points]


def marked_dance(seconds=4, rate=60, marker_set="cmu"):
    return write_c3d(marked(danced("salsa", seconds, rate), marker_set), rate)


def write_c3d(tracks, rate=60, processor=INTEL, step=None, analog=0, parameters=None, labels=None):
    """NaN is a marker that was not seen. With `step`, points are integers of that length.

    `parameters` maps "GROUP:NAME" to a list of texts, a list of words or a float, or to None to leave it out.
    """
    order = ">" if processor == SGI else "<"

    def floats(values):
        if processor != DEC:
            return np.asarray(values, f"{order}f4").tobytes()
        return (4 * np.asarray(values, "<f4")).reshape(-1).view("<u2").reshape(-1, 2)[:, ::-1].tobytes()

    labels, points = labels or list(tracks), np.stack(list(tracks.values()), axis=1)
    frames, hidden = len(points), np.isnan(points[..., :1])
    values = np.concatenate([np.where(hidden, 77, points / (step or 1)), np.where(hidden, -1, 3)], axis=-1)
    values = np.c_[values.reshape(frames, -1), np.full((frames, analog), 9)]
    scale = step or -1.0
    given = {
        f"POINT:LABELS{start // 255 + 1 if start else ''}": labels[start : start + 255]
        for start in range(0, len(labels), 255)
    }
    given |= {"POINT:USED": [len(labels)], "POINT:SCALE": scale, "POINT:RATE": float(rate), "POINT:UNITS": ["mm"]}
    given |= {"POINT:FRAMES": [min(frames, 0xFFFF)], "POINT:DATA_START": [0], "POINT:DESCRIPTIONS": [" "]}
    given |= {"ANALOG:USED": [analog], "ANALOG:RATE": float(rate * bool(analog))} | (parameters or {})

    def section():
        groups, chain = sorted({name.partition(":")[0] for name in given}), bytes([1, 0x50, 0, processor])
        entries = [(-number, group, b"") for number, group in enumerate(groups, 1)]
        for name, value in given.items():
            if isinstance(value, float):
                content = bytes([4, 0]) + floats(value)
            elif value and isinstance(value[0], str):
                width = max(len(text.encode()) for text in value)
                content = bytes([255, 2, width, len(value)]) + b"".join(text.encode().ljust(width) for text in value)
            elif value:
                content = bytes([2, 1, len(value)]) + struct.pack(f"{order}{len(value)}H", *value)
            else:
                continue
            entries.append((groups.index(name.partition(":")[0]) + 1, name.partition(":")[2], content))
        for group, name, content in entries:
            link = struct.pack(f"{order}H", len(content) + 3)
            chain += struct.pack("bb", len(name), group) + name.encode() + link + content + b"\0"
        blocks = len(chain) // 512 + 1
        return (chain[:2] + bytes([min(blocks, 255)]) + chain[3:]).ljust(512 * blocks, b"\0")

    start = len(section()) // 512 + 2
    given["POINT:DATA_START"] = [start]
    header = (
        bytes([2, 0x50]) + struct.pack(f"{order}5H", len(labels), analog, 1, min(frames, 0xFFFF), 0) + floats(scale)
    )
    header += struct.pack(f"{order}2H", start, bool(analog)) + floats(rate)
    block = values.round().astype(f"{order}i2").tobytes() if step else floats(values)
    return header.ljust(512, b"\0") + section() + block + bytes(-len(block) % 512)
