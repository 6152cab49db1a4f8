"""The part of a film that goes with a recording. It holds no other shot, and nothing that was trimmed away."""

from pathlib import Path

from pydantic import Field, ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum import video
from dance_museum.motion import isolation
from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import footage
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import View
from dance_museum.server.errors import Refusal
from dance_museum.server.filming.estimating import Unwanted, is_wanted, load_viewing, progress_of
from dance_museum.server.filming.poses import FoundPose, found_pose

_COPY = "copy.mp4"
#: For each second of film.
_SECONDS, _MEMORY = 120, 2_000_000_000


class Timing(View):
    """The film is at `offset + pace * t` when the recording is at its second `t`."""

    offset: float = 0
    pace: float = Field(1, description="1, unless a curator has corrected the frame rate")
    pose: FoundPose | None = Field(None, description="It begins with the recording. Null if there is no dancer")


class Cut(Timing):
    #: The second of the recording at which its people are best seen apart.
    clearest: float = 0
    film_bytes: int
    pose_bytes: int = 0


def cut_key(recording: Recording, ending: str) -> str | None:
    """Null unless the recording's columns describe its present file, which they do not while it is being read."""
    if recording.sha256 is None or recording.reading_state not in ("ready", "none"):
        return None
    span = f"{recording.take}-{recording.body_start:.3f}-{recording.duration:.3f}-{recording.capture_rate or 0:g}"
    return footage.key(recording.sha256, f"cuts/{span if recording.body_hash else 'whole'}.{ending}")


def load_cut(recording: Recording) -> Cut | None:
    key = cut_key(recording, "json")
    try:
        return Cut.model_validate_json(storage.read(key)) if key else None
    except (FileNotFoundError, ValidationError):
        return None


def _store(key: str, path: Path) -> int:
    with path.open("rb") as written:
        storage.write(key, written)
    return path.stat().st_size


@jobs.job("copy_film", queue="film", priority=5)
def copy_film(session: Session, running: jobs.Running) -> None:
    # Imported here, so that only a worker which has a film loads the codecs.
    from dance_museum.server.filming.copying import write_copy

    sha256 = running.subject
    if not storage.exists(footage.key(sha256, _COPY)) and (viewing := load_viewing(sha256)):
        try:
            progress = progress_of(running, "Making the film playable")
            with storage.on_disk(storage.original_key(sha256)) as original, storage.scratch_file() as target:
                for second in isolation.stream(write_copy, original, target, seconds=_SECONDS, memory=_MEMORY):
                    progress(min(1, second / max(viewing.duration, 1)))
                _store(footage.key(sha256, _COPY), target)
        except Unwanted:
            return
        except (isolation.Crashed, video.FilmError) as error:
            raise Refusal("No playable copy could be made of this film. Its motion is not affected.") from error
    jobs.enqueue(session, "cut_footage", sha256)


def _is_cut(recording: Recording) -> bool:
    cut = load_cut(recording)
    endings = ("mp4", "pose") if cut and cut.pose else ("mp4",)
    return cut is not None and all(storage.exists(str(cut_key(recording, ending))) for ending in endings)


def _cut(recording: Recording, viewing: video.Viewing, copy: Path) -> None:
    from dance_museum.server.filming.copying import write_cut

    start, end, about = 0.0, viewing.duration + 1, {}
    if recording.body_hash and recording.capture_rate:
        shot, pace = viewing.shots[recording.take - 1], recording.capture_rate / viewing.frame_rate
        first, last = pace * recording.body_start, pace * (recording.body_start + recording.duration)
        start, end = shot.start + first, min(shot.start + last, shot.end)
        pose, points = found_pose(viewing, shot, first, last)
        storage.write(str(cut_key(recording, "pose")), points)
        clearest = min(max((shot.clearest_time - start) / pace, 0), recording.duration)
        about = {"pace": pace, "pose": pose, "pose_bytes": len(points), "clearest": clearest}
    with storage.scratch_file() as target:
        if (begins := write_cut(copy, start, end, target)) is not None:
            cut = Cut(**about, offset=start - begins, film_bytes=_store(str(cut_key(recording, "mp4")), target))
            storage.write(str(cut_key(recording, "json")), cut.model_dump_json().encode())


@jobs.job("cut_footage", queue="quick", priority=-1, on=(jobs.Event.FILM_READ,))
def cut_footage(session: Session, running: jobs.Running) -> None:
    """Cutting decodes nothing, so a trim is quick. Dancers of one shot and one trim share a cut."""
    sha256 = running.subject
    if not is_wanted(sha256):
        return
    recordings = session.scalars(select(Recording).where(Recording.sha256 == sha256)).all()
    wanted = {key: recording for recording in recordings if (key := cut_key(recording, ""))}
    if missing := [recording for recording in wanted.values() if not _is_cut(recording)]:
        if not storage.exists(footage.key(sha256, _COPY)) or (viewing := load_viewing(sha256)) is None:
            if not jobs.pending(session, ["watch", "copy_film"], sha256):
                jobs.enqueue(session, "watch", sha256)
            return
        with storage.on_disk(footage.key(sha256, _COPY)) as copy:
            for recording in missing:
                _cut(recording, viewing, copy)
    if all(recording.reading_state != "pending" for recording in recordings):
        for key in storage.keys(footage.key(sha256, "cuts")):
            if not key.startswith(tuple(wanted)):
                storage.remove(key)
