"""A performance's one time line.

A source begins at its recording's `starts_at`, and the body `body_start` later, after the trim. Partners, attachments
and annotations are all placed from these two, which change together with the body.
"""

from dance_museum.server.catalogue.tables import Attachment, Recording


def attachment_offset(attachment: Attachment, owner: Recording, watched: Recording) -> float:
    """The second of an attached file at which the `watched` dancer of its `owner`'s performance begins to move."""
    return round(attachment.offset - owner.starts_at + watched.start, 6)


def common_start(first: Recording, second: Recording) -> tuple[float, float]:
    """The second of each recording from which both dance. Dancers of two performances share no clock."""
    ahead = round(second.start - first.start, 6) if first.performance_id == second.performance_id else 0.0
    return max(0.0, ahead), max(0.0, -ahead)


def frame_at(recording: Recording, time: float) -> float:
    """The frame of the source at a second of the recording."""
    assert recording.capture_rate
    return (recording.body_start + time) * recording.capture_rate


def time_of(recording: Recording, frame: float) -> float:
    """The second of the recording at a frame of the source, or its nearer end for a frame that was trimmed away."""
    assert recording.capture_rate
    return round(min(max(frame / recording.capture_rate - recording.body_start, 0), recording.duration), 3)
