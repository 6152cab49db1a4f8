"""The one mark of motion that was not captured from a person, wherever it is shown, named or exported."""

from typing import NamedTuple, Protocol


class Mark(NamedTuple):
    label: str
    #: For a file's name.
    word: str
    notice: str


SYNTHETIC = Mark(
    "Synthetic study", "synthetic", "A synthetic study, made by a program. It documents no person's dancing."
)
ESTIMATED = Mark(
    "Estimated from video", "estimated", "Motion estimated from video by a program. It is less exact than a capture."
)


class Marked(Protocol):
    @property
    def synthetic(self) -> bool: ...

    @property
    def estimated(self) -> bool: ...


def mark_of(marked: Marked) -> Mark | None:
    """An estimate from a film of a synthetic dancer is first of all synthetic."""
    return SYNTHETIC if marked.synthetic else ESTIMATED if marked.estimated else None


def marked_title(title: str, marked: Marked) -> str:
    return f"{title} ({mark.label.lower()})" if (mark := mark_of(marked)) else title
