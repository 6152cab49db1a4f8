"""What a joint's name suggests. Only hints: the same word means different joints in different systems."""

import re
from functools import lru_cache

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[左右]")
_SIDES = {
    **dict.fromkeys(["l", "left", "lf", "lft", "lt", "左", "links", "gauche", "izq", "izquierda", "izquierdo"], 1),
    **dict.fromkeys(["r", "right", "rt", "rgt", "右", "rechts", "droit", "droite", "derecha", "derecho"], -1),
}
_JOINED_SIDE = re.compile(r"(left|right)|^([lr])(?:femur|tibia|foot|humerus|radius|wrist|hand|hip|knee|ankle|elbow)")
_HELPER = re.compile(r"roll|twist|share|helper|((?<!b)end|nub|tip|top|site|effector)[\W_]*$|(^|[\W_])ik([\W_]|$)")
_ROLES = {
    "elbow": r"elbow|fore.?arm|lo(w|wer)?.?arm|radius|ひじ|肘",
    "shoulder": r"(?<!fore)arm|humerus|shoulder|shldr|腕",
    "wrist": r"(wrist|hand|手首)(?!.*(thumb|index|mid|ring|pinky|little|finger))",
    "hip": r"thigh|up(per)?.?leg|femur|hip(?!s|.?joint)",
    "knee": r"knee|shin|calf|tibia|leg|ひざ|膝",
    "ankle": r"ankle|(?<!fore)foot|足首",
    "toe": r"toe|ball|つま先",
    "head": r"head|skull|頭",
    "neck": r"neck|首",
    "thumb": r"thumb|finger0|親指",
}


@lru_cache(maxsize=4096)
def side(name: str) -> int:
    """1 for left, -1 for right, 0 where the name does not say."""
    if sides := [_SIDES[word] for word in map(str.lower, _WORDS.findall(name)) if word in _SIDES]:
        return sides[-1]
    joined = _JOINED_SIDE.search(name.lower())
    return _SIDES[joined[1] or joined[2]] if joined else 0


@lru_cache(maxsize=4096)
def role(name: str) -> str | None:
    """The standard joint, without its side, that a name most likely means; "helper" for a roll bone or a tip."""
    bare = name.rpartition(":")[2].lower().replace("armature", "")
    if _HELPER.search(bare):
        return "helper"
    return next((role for role, pattern in _ROLES.items() if re.search(pattern, bare)), None)
