"""Watching a film, which is the costly stage, in a process of its own."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from dance_museum.motion import isolation
from dance_museum.video.limits import LIMITS, FilmError, Limits
from dance_museum.video.models import find_models
from dance_museum.video.viewing import Viewing

#: Raised whenever the same film would give another viewing.
WATCHER_VERSION = 1

_ADDRESS_SPACE = 1_500_000_000


def watch(
    path: Path | str,
    limits: Limits = LIMITS,
    models: Path | None = None,
    progress: Callable[[float], None] | None = None,
) -> Viewing:
    """Follows the dancers through a film. Raises `FilmError` or `ModelsMissing`.

    A film with no dancer gives a viewing with no shots. `progress` is told the share that is done, and stops the work
    if it raises.
    """
    path = Path(path).absolute()
    limits.check_bytes(path.stat().st_size)
    work = isolation.stream(
        _watch, path, limits, find_models(models).absolute(), seconds=limits.silent_seconds, memory=_ADDRESS_SPACE
    )
    try:
        with closing(work):
            for report in work:
                if isinstance(report, bytes):
                    return Viewing.from_bytes(report)
                if progress:
                    progress(report)
    except isolation.Crashed as crash:
        raise FilmError("The film cannot be decoded: it stopped or stalled the decoder.") from crash
    raise AssertionError("the watcher ended without a viewing")


def _watch(path: Path, limits: Limits, models: Path) -> Iterator[float | bytes]:
    # Only the child loads FFmpeg and the pose model.
    from dance_museum.video.watcher import watch_here

    yield from watch_here(path, limits, models)
