"""Markers that were swapped, went astray or were hidden, put right by the markers that move with them."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from dance_museum.motion.markers.rigidity import Links, between, quantile, spread
from dance_museum.motion.resampling import runs
from dance_museum.motion.vectors import X, Y, axes_along, dot, length

_WITNESSES, _DONORS = 5, 8
#: Metres. A link with more spread than the first proves nothing, and a marker rebuilt less well than the second is a
#: guess.
_FIRM, _REBUILT = 0.02, 0.03
_MOST_SWAPS = 40
#: Metres in one frame, beyond what the marker's speed explains.
_LEAP = 0.08
_SETTLING_SECONDS, _EASING_SECONDS = 0.2, 0.035
#: Metres a second squared, as in a fast kick.
_ACCELERATION = 100


@dataclass(frozen=True)
class Mended:
    """`tracks` has no gaps. The rest are flags (markers, frames)."""

    tracks: np.ndarray
    #: Seen, but under another marker's label or where it cannot have been.
    misplaced: np.ndarray
    hidden: np.ndarray
    #: Hidden or astray, with no three markers to rebuild it from.
    guessed: np.ndarray


def mend(tracks: np.ndarray, frames: np.ndarray, frame_rate: float) -> Mended:
    """`tracks` is (markers, 3, frames) with NaN for gaps, and is changed. `frames` is a sample to learn from."""
    hidden = np.isnan(tracks[:, 0])
    links = Links.of(tracks[:, :, frames])
    misplaced = _put_right(tracks, links)
    learned = tracks[:, :, frames]
    # Markers rebuilt in the first round are donors in the second.
    for _ in range(2):
        donors = tracks.copy() if np.isnan(tracks[:, 0]).any() else tracks
        for marker in np.flatnonzero(np.isnan(tracks[:, 0]).any(axis=1)).tolist():
            _rebuild(tracks[marker], donors, learned, marker, links, frame_rate)
    guessed = np.isnan(tracks[:, 0])
    _bridge(tracks, guessed, links)
    return Mended(tracks, misplaced, hidden, guessed)


def _put_right(tracks: np.ndarray, links: Links) -> np.ndarray:
    """Exchanges two markers where each fits the other's place, and drops one that fits nowhere."""
    nearest = [links.nearest(marker, _WITNESSES) for marker in range(len(tracks))]
    witnesses = [near[links.spreads[marker, near] < _FIRM] for marker, near in enumerate(nearest)]

    def strain(marker: int, track: np.ndarray, frames: slice | np.ndarray, but: int = -1) -> np.ndarray:
        """By how many tolerances a track misses each of a marker's witnesses, (witnesses, frames)."""
        others = witnesses[marker][witnesses[marker] != but]
        misses = [np.abs(length(tracks[w][:, frames] - track) - links.distances[marker, w]) for w in others]
        return np.reshape(misses, (len(others), track.shape[-1])) / (0.015 + 4 * links.spreads[marker, others, None])

    def astray(strains: np.ndarray, beyond: float) -> np.ndarray:
        broken = (strains > beyond).sum(axis=0)
        return (broken >= 2) & (2 * broken > np.isfinite(strains).sum(axis=0))

    doubted = np.zeros(tracks[:, 0].shape, bool)
    for marker, track in enumerate(tracks):
        # A marker goes wrong with a jerk, or while it is hidden.
        if not np.abs(np.diff(track, 2)).max(initial=0) < _FIRM:
            doubted[marker] = (strain(marker, track, slice(None)) > 1).any(axis=0)
    misplaced = np.zeros_like(doubted)
    troubled = doubted[:, doubted.any(axis=0)].astype(np.float32)
    together = np.triu(troubled @ troubled.T, 1)
    for pair in np.argsort(-together, axis=None)[: min(_MOST_SWAPS, np.count_nonzero(together))]:
        one, other = divmod(int(pair), len(tracks))
        frames = np.flatnonzero(doubted[one] & doubted[other])
        here, there = tracks[one][:, frames], tracks[other][:, frames]
        kept, swapped = (
            np.concatenate([strain(one, first, frames, other), strain(other, second, frames, one)])
            for first, second in ((here, there), (there, here))
        )
        better = (np.nansum(swapped, axis=0) < 0.4 * np.nansum(kept, axis=0)) & (np.isfinite(kept).sum(axis=0) >= 3)
        better &= ~(swapped > 1.5).any(axis=0)
        frames = frames[better]
        tracks[one][:, frames], tracks[other][:, frames] = there[:, better], here[:, better]
        misplaced[one, frames] = misplaced[other, frames] = True
    strays = []
    for marker in np.flatnonzero(doubted.any(axis=1)).tolist():
        strains = strain(marker, tracks[marker], slice(None))
        far, leaning = astray(strains, 2), np.pad(astray(strains, 1), 1, "edge")
        # A shoulder that is raised for once leaves its neighbours too, but by degrees.
        for first, end in runs(far):
            far[first:end] = not (leaning[first] and leaning[end + 1])
        strays.append((marker, np.flatnonzero(far | _excursions(tracks[marker], (strains > 1).sum(axis=0) > 0))))
    for marker, frames in strays:
        if len(frames) < np.isfinite(tracks[marker, 0]).sum():
            tracks[marker][:, frames], misplaced[marker, frames] = np.nan, True
    return misplaced


def _excursions(track: np.ndarray, doubted: np.ndarray) -> np.ndarray:
    """The frames between a leap away and a leap back, where the marker also fits its neighbours badly."""
    steps = np.diff(track)
    sizes = np.pad(length(steps), 1)
    leaps = np.flatnonzero(sizes[1:-1] > _LEAP + 3 * np.fmin(sizes[:-2], sizes[2:]))
    away = np.zeros_like(doubted)
    for out, back in pairwise(leaps):
        if dot(steps[:, out], steps[:, back]) < 0 and doubted[out + 1 : back + 1].mean() > 0.7:
            away[out + 1 : back + 1] = True
    return away


def _rebuild(
    track: np.ndarray, donors: np.ndarray, learned: np.ndarray, marker: int, links: Links, frame_rate: float
) -> None:
    """Fills a track, in each frame from the three visible markers among which it keeps its place best."""
    nearest = links.nearest(marker, _DONORS)
    triples, places = _triples(learned[nearest], learned[marker])
    if not len(triples):
        return
    missing = np.isnan(track[0])
    frames = np.flatnonzero(missing | np.r_[missing[1:], False] | np.r_[False, missing[:-1]])
    around = donors[nearest[:, None], :, frames].transpose(2, 0, 1)
    pairs = np.ix_(nearest, nearest)
    # Three markers that kept their shape while this one was seen may have parted since.
    stretch = np.abs(length(around[:, :, None] - around[:, None]) - links.distances[pairs][..., None])
    sound = (stretch < _REBUILT)[triples, np.roll(triples, 1, axis=1)].all(axis=1)
    usable = np.flatnonzero(sound.any(axis=0))
    if not len(usable):
        return
    frames, chosen = frames[usable], sound[:, usable].argmax(axis=0)
    corners = around[:, triples[chosen].T, usable].swapaxes(0, 1)
    rebuilt = corners[0] + np.einsum("if,ijf->jf", places[:, chosen], _axes(corners))
    # At a gap's edges the track must meet what was seen. The skin has forgotten that within a moment.
    edge = ~missing[frames]
    misses = np.where(edge, track[:, frames] - rebuilt, np.inf)
    if (met := length(misses) < 2 * _REBUILT).any():
        fading = np.exp(-_frames_from(frames, frames[met]) / (_SETTLING_SECONDS * frame_rate))
        rebuilt += between(frames, frames[met], misses[:, met]) * fading
    track[:, frames[~edge]] = rebuilt[:, ~edge]
    sources = np.where(missing, len(triples), -1)
    sources[frames[~edge]] = chosen[~edge]
    _join(track, sources, frame_rate)


def _triples(donors: np.ndarray, track: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The threes (triples, 3) among which a track keeps its place, the best first, and that place (3, triples)."""
    triples = np.array(list(combinations(range(len(donors)), 3)), int).reshape(-1, 3)
    corners = donors[triples].transpose(1, 2, 0, 3)
    places = np.einsum("ijtf,jtf->itf", _axes(corners), track[:, None] - corners[0])
    errors = np.where(np.isfinite(places[0]).sum(axis=-1) >= 5, length(spread(places)), np.inf)
    order = np.argsort(errors)[: np.count_nonzero(errors < _REBUILT)]
    return triples[order], quantile(places[:, order])


def _join(track: np.ndarray, sources: np.ndarray, frame_rate: float) -> None:
    """Where a track passes from one source to another it must not jump. A small step is eased; after a large one, the
    stretch from the worse source is given up. `sources` is -1 in frames that were seen, and greater for worse ones.
    """
    starts = np.flatnonzero(np.diff(sources)) + 1
    bounds = np.r_[0, starts, len(sources)]
    before = np.nan_to_num(track[:, starts - 1] - track[:, (starts - 2).clip(0)])
    steps = length(track[:, starts] - track[:, starts - 1] - before)
    for index in np.flatnonzero(steps > 3 * _REBUILT + _ACCELERATION / frame_rate**2):
        worse = index + int(sources[starts[index]] > sources[starts[index] - 1])
        track[:, bounds[worse] : bounds[worse + 1]] = np.nan
    if len(uneven := starts[steps > _REBUILT / 3]):
        frames = np.flatnonzero((sources >= 0) & np.isfinite(track[0]))
        eased = frames[_frames_from(frames, uneven - 0.5) < _EASING_SECONDS * frame_rate]
        others = np.setdiff1d(np.flatnonzero(np.isfinite(track[0])), eased, assume_unique=True)
        track[:, eased] = between(eased, others, track[:, others])


def _axes(corners: np.ndarray) -> np.ndarray:
    return axes_along(X, corners[1] - corners[0], Y, corners[2] - corners[0])


def _frames_from(frames: np.ndarray, others: np.ndarray) -> np.ndarray:
    after = np.searchsorted(others, frames).clip(max=len(others) - 1)
    return np.minimum(np.abs(others[after] - frames), np.abs(others[(after - 1).clip(0)] - frames))


def _bridge(tracks: np.ndarray, missing: np.ndarray, links: Links) -> None:
    """Takes each marker across what is left of its gaps, at its usual distance from one that is already whole."""
    slack, whole = links.slack, missing.sum(axis=1) == 0
    while not whole.all():
        # The best seen go first, and among them the most firmly tied.
        ties = np.where(whole, slack, np.inf)
        marker = int(np.where(whole, np.inf, ties.min(axis=1).clip(max=1) + 0.02 * missing.mean(axis=1)).argmin())
        anchor = int(ties[marker].argmin())
        gaps, known = np.flatnonzero(missing[marker]), np.flatnonzero(~missing[marker])
        if np.isfinite(ties[marker, anchor]):
            offsets = (tracks[marker] - tracks[anchor])[:, known]
            across = between(gaps, known, offsets)
            across *= np.interp(gaps, known, length(offsets)) / (length(across) + 1e-9)
            tracks[marker][:, gaps] = tracks[anchor][:, gaps] + across
        else:
            tracks[marker][:, gaps] = between(gaps, known, tracks[marker][:, known])
        whole[marker] = True
