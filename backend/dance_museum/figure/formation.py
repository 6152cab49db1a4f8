"""The dancers of one performance in their common space: whether they have one, and when it is best seen."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from dance_museum.motion import FRAME_RATE, quaternions
from dance_museum.motion.body import Placement

_SAMPLES = 200
#: Metres between two pelvises that no two bodies leave. Salsa partners in closed hold come to 0.28.
_ONE_SPOT = 0.2
#: The share of their time that two dancers may spend so, if they are of one take and if they are not.
_CLASHING_IN_A_TAKE, _CLASHING = 0.5, 0.2
#: Dancers differ less than this in size, and units of length more.
_SIZES = 2.2
#: Seconds by which the files of one capture may differ in length.
_SAME_END = 0.1
#: Metres: soloists who take turns in one studio keep, on average, this near to each other's places.
_ONE_STAGE = 3.0


@dataclass(frozen=True)
class Track:
    """Where one dancer went. Times are seconds of the performance."""

    #: `Body.root` at 24 fps.
    root: np.ndarray
    placement: Placement
    start: float = 0.0
    #: Equal for the dancers of one take of one file.
    take: Hashable = None
    #: When that take begins and ends, untrimmed.
    span: tuple[float, float] = (0.0, 0.0)
    #: Equal for dancers whose takes can have the same axes.
    axes: Hashable = None

    @property
    def end(self) -> float:
        return self.start + len(self.root) / FRAME_RATE


def common_unit(placements: Sequence[Placement]) -> float:
    """The length, in the capture's units, that makes the middling dancer as tall as the standard body."""
    return float(np.median([placement.scale for placement in placements]))


def placed(points: np.ndarray, placement: Placement, unit: float) -> np.ndarray:
    """A body's points (..., 3) in its capture's space, measured in `unit`."""
    turned = quaternions.rotate(quaternions.about((0, 1, 0), placement.heading), points)
    return ((placement.scale * turned + (placement.x, 0, placement.z)) / unit).astype(np.float32)


def _sampled(tracks: Sequence[Track]) -> tuple[np.ndarray, np.ndarray]:
    """Even times, and the pelvises (dancers, times, 3) at them: NaN while a dancer is not on stage."""
    edges = np.linspace(min(track.start for track in tracks), max(track.end for track in tracks), _SAMPLES + 1)
    times, unit = (edges[1:] + edges[:-1]) / 2, common_unit([track.placement for track in tracks])
    places = np.full((len(tracks), _SAMPLES, 3), np.nan, np.float32)
    for row, track in zip(places, tracks, strict=True):
        frames = np.floor((times - track.start) * FRAME_RATE).astype(int)
        on_stage = (frames >= 0) & (frames < len(track.root))
        row[on_stage] = placed(track.root[frames[on_stage]], track.placement, unit)
    return times, places


def share_a_space(tracks: Sequence[Track]) -> bool:
    """Whether the files bear out that these dancers were captured on one floor at one time.

    Nobody may stand inside another. Separate takes must also agree in axes and units and start on different spots, and
    must either keep one clock or use different parts of the floor.
    """
    places, unit = _sampled(tracks)[1], common_unit([track.placement for track in tracks])
    numbers: dict[Hashable, int] = {}
    takes = np.array([numbers.setdefault(track.take, len(numbers)) for track in tracks])
    openings = np.array([placed(track.root[0], track.placement, unit)[::2] for track in tracks])
    starts = np.array([track.start for track in tracks])
    for one in range(1, len(tracks)):
        apart, same_take = np.linalg.norm(places[:one] - places[one], axis=-1), takes[:one] == takes[one]
        allowed = np.where(same_take, _CLASHING_IN_A_TAKE, _CLASHING) * np.isfinite(apart).sum(axis=1)
        one_spot = np.linalg.norm(openings[:one] - openings[one], axis=-1) < _ONE_SPOT
        at_once = np.abs(starts[:one] - starts[one]) < _SAME_END
        if ((apart < _ONE_SPOT).sum(axis=1) > allowed).any() or (one_spot & at_once & ~same_take).any():
            return False
    if len(numbers) == 1:
        return True
    scales = [track.placement.scale for track in tracks]
    if max(scales) > _SIZES * min(scales) or len({track.axes for track in tracks}) > 1:
        return False
    begins, ends = np.transpose([track.span for track in tracks])
    homes = np.array([placed(track.root.mean(axis=0), track.placement, unit)[::2] for track in tracks])
    # Files are taken to begin together, so different beginnings are a curator's word that they keep one clock.
    return bool(np.ptp(begins) > 0 or np.ptp(ends) < _SAME_END or np.ptp(homes, axis=0).max() > _ONE_STAGE)


def telling_moment(tracks: Sequence[Track]) -> float:
    """A second at which as many as possible are on stage, moving and clear of each other."""
    times, places = _sampled(tracks)
    on_stage = np.isfinite(places[..., 0])
    clearance = np.full(on_stage.shape, 0.8, np.float32)
    for one, row in enumerate(places):
        clearance[one] = np.fmin.reduce(np.linalg.norm(np.delete(places, one, 0) - row, axis=-1), initial=0.8)
    pace = np.nan_to_num(np.linalg.norm(np.gradient(places, axis=1), axis=-1)).mean(axis=0)
    worth = clearance.mean(axis=0) + 0.2 * pace / (pace.max() + 1e-9) - 0.6 * np.linspace(-1, 1, _SAMPLES) ** 2
    return float(times[(2 * on_stage.sum(axis=0) + worth).argmax()])
