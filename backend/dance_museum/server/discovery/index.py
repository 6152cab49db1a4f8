"""The current generation's signatures in memory, limited to what the public may see."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from dance_museum.server.caching import kept, kept_by_updating
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.versions import public_revision
from dance_museum.server.catalogue.visibility import moving
from dance_museum.server.database import Notes
from dance_museum.server.discovery import generations
from dance_museum.server.discovery.tables import Signature
from dance_museum.server.errors import Conflict
from dance_museum.similarity import hands, ranking
from dance_museum.similarity.model import Model, Signed
from dance_museum.similarity.motifs import NO_MOTIF
from dance_museum.similarity.recipes import ASPECTS, Aspect, Ranking

Positions = Sequence[int] | np.ndarray
#: Fingerprints that are copied at once: 2 MB.
_GATHERED = 512


@dataclass(frozen=True)
class Entry:
    """`row` is its place among the fingerprints, and `motifs` each word's motion and style motif, (words, 2).

    `postures` are those of its hands in each word, (words, 2), if it has any.
    """

    body_hash: str
    row: int
    motifs: np.ndarray
    postures: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Index:
    """One moment's view. A position counts through `ids`: the public recordings that can be compared, sorted.

    `entries` and `fingerprints` also hold drafts and withdrawn recordings, so that a curator can ask about those.
    Nothing may be listed from them but by way of `ids`.
    """

    generation: int | None = None
    #: That of the generation's latest signature.
    revision: int = 0
    ids: list[str] = field(default_factory=list)
    #: The id of each one's performance.
    performance_ids: list[str] = field(default_factory=list)
    entries: dict[str, Entry] = field(default_factory=dict)
    #: The first `used` rows are this index's fingerprints. Later indexes add theirs behind, so these never change.
    room: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))
    used: int = 0

    @property
    def fingerprints(self) -> np.ndarray:
        return self.room[: self.used]

    @cached_property
    def model(self) -> Model:
        if self.generation is None:
            raise Conflict("The museum has no dances to compare with yet.")
        return generations.model_of(self.generation)

    @cached_property
    def _searcher(self) -> ranking.Searcher:
        return ranking.Searcher(self.model, self.fingerprints)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self.ids)}

    @cached_property
    def rows(self) -> np.ndarray:
        return np.array([self.entries[id].row for id in self.ids], int)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {id: number for number, id in enumerate(dict.fromkeys(self.performance_ids))}

    @cached_property
    def performances(self) -> np.ndarray:
        """For each position, a number that the dancers of one performance share."""
        return np.array([self._numbers[id] for id in self.performance_ids], int)

    @cached_property
    def ensembles(self) -> list[list[str]]:
        """Each performance's dancers, the most typical first. Only their motion decides the order."""
        together: list[list[str]] = [[] for _ in self._numbers]
        for id in sorted(self.ids, key=lambda id: self.entries[id].body_hash):
            together[self._numbers[self.performance_ids[self.positions[id]]]].append(id)
        for ids in together:
            if len(ids) > 1:
                words = [np.count_nonzero(self.entries[id].motifs[:, 0] != NO_MOTIF) for id in ids]
                typical = ranking.typicality(np.array([self.fingerprint(id) for id in ids]), np.array(words))
                ids[:] = [ids[place] for place in np.argsort(-typical.round(4), kind="stable")]
        return sorted(together, key=lambda ids: self.entries[ids[0]].body_hash)

    @cached_property
    def usage(self) -> dict[Aspect, csc_array]:
        """How many words of each motif each recording has, (positions, motifs). One of n dancers counts an nth."""
        shares = 1 / np.bincount(self.performances)[self.performances]

        def counted(column: int, aspect: Aspect) -> csc_array:
            size = len(self.model.signer(aspect).vocabulary)
            counts = np.empty((len(self.ids), size), np.float32)
            for row, id, share in zip(counts, self.ids, shares, strict=True):
                motifs = self.entries[id].motifs[:, column]
                row[:] = share * np.bincount(motifs[motifs != NO_MOTIF], minlength=size)
            return csc_array(counts)

        return {aspect: counted(column, aspect) for column, aspect in enumerate(ASPECTS)}

    @cached_property
    def reach(self) -> dict[Aspect, np.ndarray]:
        """How many performances dance each motif."""
        members = csc_array((np.ones(len(self.ids), np.float32), (self.performances, np.arange(len(self.ids)))))
        return {aspect: (members @ usage).count_nonzero(axis=0) for aspect, usage in self.usage.items()}

    def fingerprint(self, id: str) -> np.ndarray:
        return self.fingerprints[self.entries[id].row]

    def signed(self, id: str) -> Signed:
        """A recording's embedded words and motifs, read afresh from its body."""
        return self.model.sign(load_body(id, self.entries[id].body_hash))

    def distances(self, rows: Positions, columns: Positions, style_weight: float = 0.5) -> np.ndarray:
        """A block of the distances that visitors see, between recordings by position."""
        first, second = self.rows[np.asarray(rows, int)], self.rows[np.asarray(columns, int)]
        if not len(first) or not len(second):
            return np.zeros((len(first), len(second)), np.float32)
        # Rows lie in the order in which this process met them. Gathered, they round alike in every process.
        block, own = np.empty((len(first), len(second)), np.float32), self.fingerprints[first]
        for start in range(0, len(second), _GATHERED):
            others = self.fingerprints[second[start : start + _GATHERED]]
            block[:, start : start + _GATHERED] = ranking.distances(self.model, own, others, style_weight)
        block[first[:, None] == second] = 0
        return block

    def among(self, allowed: Collection[str] | None = None, without: Recording | None = None) -> np.ndarray:
        """The positions of these recordings, or of all, but for one and its partners."""
        chosen = np.ones(len(self.ids), bool) if allowed is None else np.array([id in allowed for id in self.ids], bool)
        if without:
            chosen &= self.performances != self._numbers.get(without.performance_id, -1)
            if without.id in self.positions:
                chosen[self.positions[without.id]] = False
        return np.flatnonzero(chosen)

    def nearest(
        self,
        fingerprint: np.ndarray,
        among: np.ndarray,
        count: int,
        style_weight: float = 0.5,
        by: Ranking | None = None,
    ) -> dict[str, float]:
        """The ids and distances of the nearest among these positions, nearest first, and one to a performance."""
        if not len(among):
            return {}
        rows, performances = self.rows[among], self.performances[among]
        found, distances = self._searcher.nearest(fingerprint, rows, count, style_weight, by, performances)
        return {
            self.ids[position]: distance for position, distance in zip(among[found], distances.tolist(), strict=True)
        }


def _with_signatures(session: Session, index: Index, generation: int, revision: int) -> Index:
    """An index with the signatures that were written after its own, up to a revision."""
    new = (Signature.generation_id == generation, Signature.revision > index.revision, Signature.revision <= revision)
    entries, room, used = dict(index.entries), index.room, index.used
    needed = used + session.execute(select(func.count()).where(*new)).scalar_one()
    if needed > len(room):
        room = np.empty((needed + needed // 8 + 16, index.model.dimensions), np.float32)
        room[:used] = index.fingerprints.reshape(used, room.shape[1])
    arrays = (Signature.fingerprints, Signature.motifs, Signature.hands)
    query = select(Signature.recording_id, Signature.body_hash, *arrays).where(*new)
    for id, body, fingerprints, motifs, stored in session.execute(query.execution_options(yield_per=200)):
        if fingerprints is None or motifs is None:
            entries.pop(id, None)
        else:
            room[used] = np.frombuffer(fingerprints, "<f4")
            postures = None if (shapes := generations.stored_hands(stored)) is None else hands.postures(shapes)
            entries[id] = Entry(body, used, np.frombuffer(motifs, "<i2").reshape(-1, len(ASPECTS)), postures)
            used += 1
    return replace(index, revision=revision, entries=entries, room=room, used=used)


class _Seen(Notes):
    version: tuple[int, ...] = ()


def index_version(session: Session) -> tuple[int, ...]:
    """The public revision, then any current generation and its revision. A transaction reads it once."""
    if not (seen := _Seen.of(session)).version:
        generation = generations.current(session)
        seen.version = (public_revision(session), *((generation.id, generation.revision) if generation else ()))
    return seen.version


@kept(public_revision)
def _public_performances(session: Session) -> dict[str, str]:
    return dict(session.execute(select(Recording.id, Recording.performance_id).where(moving())).all())


@kept_by_updating(index_version)
def current_index(session: Session, previous: Index | None) -> Index:
    if (generation := generations.current(session)) is None:
        return Index()
    index = previous if previous and previous.generation == generation.id else Index(generation.id)
    if index.revision < generation.revision:
        index = _with_signatures(session, index, generation.id, generation.revision)
    performances = _public_performances(session)
    ids = sorted(performances.keys() & index.entries.keys())
    return replace(index, ids=ids, performance_ids=[performances[id] for id in ids])
