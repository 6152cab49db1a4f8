"""Which place on whose body a marker's label names.

Labels are compared without case or punctuation. A stem takes its side as L, R, Left or Right, before it, after it or
where it has a `*`. Only landmarks are listed: a marker along a bone is known by how it moves, whatever its label.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dance_museum.motion.body import SIDES

#: A joint's own name is its outer landmark. `_inner` faces that across the joint, and `_centre` is a computed centre.
_SIDED = {
    "waist_front": "fwt asi asis ias waist*front fwaist frontwaist waistfront fronthip hipfront pelvisfront eias "
    "f*hip front*hip",
    "waist_back": "bwt psi psis ips waist*back bwaist backwaist waistback backhip hipback pelvisback sips eips "
    "b*hip back*hip",
    "hip": "hip ftc gtr gt tro troc troch trochanter greatertrochanter gtroc gtro",
    "hip_centre": "hjc hipjc",
    "knee": "kne knee kneeout outknee kneelat kneelateral latknee lateralknee lknee fle lfc lfe kneelatepicondyle lek",
    "knee_inner": "kni knm knem knein kneein inknee kneemed kneemedial medknee medialknee mkne mknee fme mfc mfe "
    "kneemedepicondyle mek",
    "knee_centre": "kjc kneejc",
    "ankle": "ank ankle ankleout outankle anklelat anklelateral latankle lateralankle lankle fal lm lma lmal latmal "
    "latmalleolus",
    "ankle_inner": "med anm ankm anki ankin anklein inankle anklemed anklemedial medankle medialankle mank mankle tam "
    "mm mma mmal medmal medmalleolus",
    "ankle_centre": "ajc anklejc",
    "heel": "hee hel heel heelback heelfoot fcc cal calc calcaneus",
    "toe": "toe toetip forefoot2 fm2 mt2 mth2 smh meta2",
    "toe_inner": "mt1 mth1 fm1 fmh toein toemed bigtoe forefoot1 forefootin meta1 firstmetatarsal",
    "toe_outer": "mt5 mth5 fm5 vmh toeout toelat pinkytoe smalltoe forefoot5 forefootout meta5 5meta fifthmetatarsal",
    "shoulder": "sho shoulder shouldertop topshoulder ac acr acro acrom acromion acromium caj sae sat shld",
    "shoulder_front": "fsh fsho fshoulder frontshoulder shoulderfront f*shoulder front*shoulder",
    "shoulder_back": "bsh bsho bshoulder backshoulder shoulderback rearshoulder",
    "shoulder_centre": "sjc shoulderjc",
    "elbow": "elb elbow elbowout outelbow outerelbow elbowlat elbowlateral latelbow lateralelbow lelbow hle lel "
    "armlatepicondyle lee",
    "elbow_inner": "iel ilb elbin elbm elbowin inelbow innerelbow elbowmed elbowmedial medelbow medialelbow melb "
    "melbow hme mel mep armmedepicondyle mee",
    "elbow_centre": "ejc elbowjc",
    "wrist": "wrb owr wrist wristout outwrist outerwrist wristmed wristmedial mwrist wristpinky usp ulna uln "
    "ulnarstyloid wristulna mw",
    "wrist_inner": "wra iwr wristin inwrist innerwrist wristlat wristlateral lwrist wristthumb rsp radius rad "
    "radialstyloid wristradius lw",
    "wrist_centre": "wjc wristjc",
    "hand": "fin hand hnd hand2 handin handout ihand ohand hm2 hm3 hm5 hl5 mc2 mc3 mc5 topofhand",
    "forehead": "fhd ah fhead fronthead headfront head*front f*head front*head",
    "hindhead": "bhd ph bhead backhead headback head*back b*head back*head",
    "temple": "head ear temple auricularis",
}
#: A digit's joints are numbered from the knuckle to the tip. The thumb's first, in the heel of the hand, has no marker.
_DIGITS = {"thumb_2": "tmp thumbmcp", "thumb_3": "tpip tpipi tpipo thumbip", "thumb_4": "ttip thumbtip"} | {
    f"{digit}_{number}": " ".join([f"{names[0][0]}{short}", *(f"{name}{joint}" for name in names)])
    for digit, *names in map(str.split, ("index index", "middle middle", "ring ring", "little pinky little"))
    for number, (short, joint) in enumerate((("bh", "mcp"), ("pip", "pip"), ("dip", "dip"), ("tip", "tip")), 1)
}
FINGER_PLACES = tuple(_DIGITS)
_UNSIDED = {
    "sacrum": "sacr sacrum sacral vsacral waistback waistcback midpsis",
    "crown": "head headtop thead tophead topofhead ariel vertex headside",
    "brow": "fhead headfront fronthead forehead sgl glabella nose",
    "occiput": "headback backhead rearhead headrear backofhead",
}
_LONGEST_NAME = 32
#: What readers and recorders add to a label that is taken, and what some add to every label.
_REPEAT = re.compile(r" \(\d+\)$")
_SUFFIX = re.compile(r"(.+)[-_ .:](\w+)$")
#: The points with which Plug-in Gait draws each part's axes, and its centre of mass.
_COMPUTED = re.compile(r"(HED|PEL|TRX|[LR](CL|FE|FO|HN|HU|RA|TI|TO))[OALP]|CentreOfMass.*")
_FEWEST_PLACES = 4


def _vocabulary() -> dict[str, str]:
    known = {name: place for place, names in _UNSIDED.items() for name in names.split()}
    for form in ("*{}", "{}*"):
        for place, stems in (_SIDED | _DIGITS).items():
            for stem in stems.split():
                for side in SIDES:
                    for word in (side[0], side):
                        known.setdefault(
                            (stem if "*" in stem else form.format(stem)).replace("*", word), f"{side}_{place}"
                        )
    return known


_PLACES = _vocabulary()


@dataclass(frozen=True)
class Subject:
    """One person's markers, by their indices in the file."""

    #: As the labels give it, or empty.
    name: str
    places: dict[str, list[int]]


def find_subjects(labels: Sequence[str], seen: Sequence[bool]) -> list[Subject]:
    """People are told apart by what their labels have around the landmarks' names, or else by labels that repeat."""
    readings: dict[tuple[str, str, int], dict[int, str]] = defaultdict(dict)
    repeats: Counter[str] = Counter()
    for index, label in enumerate(labels):
        if seen[index] and not is_computed(label):
            label = _REPEAT.sub("", label)
            for prefix, place, suffix in _readings(label):
                readings[prefix, suffix, repeats[label]].setdefault(index, place)
            repeats[label] += 1
    subjects: list[Subject] = []
    taken: set[int] = set()
    for (prefix, _, _), found in sorted(readings.items(), key=lambda entry: -len(set(entry[1].values()))):
        places: dict[str, list[int]] = {}
        for index in found.keys() - taken:
            places.setdefault(found[index], []).append(index)
        if len(places) >= _FEWEST_PLACES:
            first = min(index for indices in places.values() for index in indices)
            subjects.append(Subject(labels[first].rpartition(":")[0] or prefix, _with_stand_ins(places)))
            taken |= found.keys()
    return sorted(subjects, key=lambda subject: min(map(min, subject.places.values())))


def _with_stand_ins(places: dict[str, list[int]]) -> dict[str, list[int]]:
    """A heel can stand for a lost ankle marker, and the back of the waist for its front."""
    places = {place: sorted(markers) for place, markers in places.items()}
    for side in SIDES:
        if f"{side}_heel" in places and not any(place.startswith(f"{side}_ankle") for place in places):
            places[f"{side}_ankle"] = places[f"{side}_heel"]
    paired = [p for p in ("waist_front", "hip", "hip_centre", "waist_back") if all(f"{s}_{p}" in places for s in SIDES)]
    for side in SIDES if paired and paired[0] != "waist_front" else ():
        places.pop(f"{side}_waist_front", None)
        places[f"{side}_hip"] = places[f"{side}_{paired[0]}"]
    return places


def without_subject(label: str) -> str:
    return label.rpartition(":")[2]


def is_computed(label: str) -> bool:
    return bool(_COMPUTED.fullmatch(without_subject(label).rpartition("_")[2]))


def _readings(label: str) -> Iterator[tuple[str, str, str]]:
    """Each way to take a label as a prefix, a place and a suffix."""
    suffixed = _SUFFIX.match(label)
    for text, suffix in [(label, ""), *([(suffixed[1], suffixed[2])] if suffixed else [])]:
        plain = re.sub(r"[\W_]", "", text).lower()
        for start in range(max(0, len(plain) - _LONGEST_NAME), len(plain)):
            if place := _PLACES.get(plain[start:]):
                yield plain[:start], place, suffix
