"""The public dancers of one performance, who are one exhibit. A record with no capture is always one of its own."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Select, and_, case, func, or_, select, tuple_
from sqlalchemy.orm import Session

from dance_museum.figure.formation import Track, share_a_space
from dance_museum.motion.body import Placement
from dance_museum.server import memory
from dance_museum.server.caching import kept
from dance_museum.server.catalogue.bodies import body_key, open_derived
from dance_museum.server.catalogue.tables import Dance, Recording
from dance_museum.server.catalogue.visibility import PUBLIC, Viewer, moving

POSTERS = "derived/groups"
#: Equal for the recordings of one exhibit.
EXHIBIT = case((Recording.body_hash.is_(None), Recording.id), else_=Recording.performance_id)

_PARTING = re.compile(r"\s*[,:;(\[/]|\s[-–—]\s")
_NUMBERING = re.compile(r"(?i)[\s_-]*(?:\b(?:dancer|partner|performer|no\.?)[\s_-]*)?(?:\d+|\b[a-z])\W*$")


class Member(NamedTuple):
    id: str
    performance_id: str
    title: str
    dance: str | None
    synthetic: bool
    estimated: bool
    body_hash: str
    start: float
    duration: float
    sha256: str
    take: int
    starts_at: float
    capture_rate: float | None


_MEMBERS = (
    select(*(Dance.name if name == "dance" else getattr(Recording, name) for name in Member._fields))
    .select_from(Recording)
    .outerjoin(Dance)
    .order_by(Recording.duration.desc(), Recording.created_at, Recording.id)
)


def members(
    session: Session, performances: Iterable[str] | Select, viewer: Viewer = PUBLIC
) -> dict[str, tuple[Member, ...]]:
    """Each performance's dancers, the one who stands for it first: the one who dances longest."""
    found = defaultdict(list)
    for row in session.execute(_MEMBERS.where(Recording.performance_id.in_(performances), moving(viewer))):
        found[row.performance_id].append(Member(*row))
    return {id: tuple(dancers) for id, dancers in found.items()}


def public_groups(session: Session) -> dict[str, tuple[Member, ...]]:
    several = select(Recording.performance_id).where(moving()).group_by(Recording.performance_id)
    return members(session, several.having(func.count() > 1).correlate(None))


# Building a query takes longer than running it.
_OTHER = Recording.__table__.alias()
_EARLIER = tuple_(_OTHER.c.created_at, _OTHER.c.id) < tuple_(Recording.created_at, Recording.id)
_AHEAD = select(_OTHER.c.id).where(
    _OTHER.c.performance_id == Recording.performance_id,
    _OTHER.c.body_hash.is_not(None),
    or_(_OTHER.c.duration > Recording.duration, and_(_OTHER.c.duration == Recording.duration, _EARLIER)),
)


def first_of_its_exhibit(among: Select) -> ColumnElement[bool]:
    """Holds unless `among`, a query over recordings, has a partner who comes first in the order of `members`."""
    ahead = _AHEAD.where(among.where(Recording.id == _OTHER.c.id).correlate(_OTHER).exists())
    return or_(Recording.body_hash.is_(None), ~ahead.exists())


def common_title(dancers: Sequence[Member]) -> str:
    """What the dancers' titles have in common, or else their dance. A performance's own name is never public."""
    titles = [dancer.title for dancer in dancers if dancer.title]
    dances = sorted({dancer.dance for dancer in dancers if dancer.dance})
    return (len(titles) > 1 and _stem(titles)) or " and ".join(dances[:3]) or "Untitled performance"


def _stem(titles: list[str]) -> str:
    """Such as "Ring", of "Ring" and "Ring (dancer 2)", of "Ring 1" and "Ring 2", or of "Ring: A" and "Ring: B"."""
    shared = commonprefix(titles)  # noqa: RUF071
    if all(title == shared or _PARTING.match(title, len(shared)) for title in titles):
        return shared
    unnumbered = {_NUMBERING.sub("", title).rstrip(" ,:;([/-–—") for title in titles}
    if len(unnumbered) == 1:
        return unnumbered.pop()
    return shared[: max((parting.start() for parting in _PARTING.finditer(shared)), default=0)]


def version(dancers: Sequence[Member]) -> str:
    """Changes with everything that a group's poster is made from."""
    made_from = sorted((each.id, each.body_hash, each.start, each.sha256, each.take) for each in dancers)
    return hashlib.sha256(repr(made_from).encode()).hexdigest()[:24]


def poster_key(dancers: Sequence[Member]) -> str:
    return f"{POSTERS}/{version(dancers)}.jpg"


def tracks(session: Session, dancers: Sequence[Member]) -> list[Track]:
    """Only each body's root is fetched, which is a thirtieth of it."""
    reading = select(Recording.id, Recording.reading["frames"].as_integer(), Recording.reading["up_axis"].as_string())
    read = {id: rest for id, *rest in session.execute(reading.where(Recording.id.in_([each.id for each in dancers])))}
    memory.reserve(sum(round(600 * each.duration) + 20_000 for each in dancers))
    found = []
    for each in dancers:
        with open_derived(body_key(each.id, each.body_hash)) as stream, np.load(stream) as saved:
            root, placement = saved["root"], Placement(*saved["placement"].tolist())
        frames, up_axis = read.get(each.id, (None, None))
        length = frames / each.capture_rate if frames and each.capture_rate else each.duration
        # Each film has a space of its own: its camera's.
        axes = each.sha256 if each.estimated else up_axis
        span = each.starts_at, each.starts_at + length
        found.append(Track(root, placement, each.start, (each.sha256, each.take), span, axes))
    return found


@kept(lambda _: None, most=512)
def in_one_space(session: Session, dancers: tuple[Member, ...]) -> bool:
    return share_a_space(tracks(session, dancers))
