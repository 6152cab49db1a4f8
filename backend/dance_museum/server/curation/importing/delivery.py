"""Where an import's rows and files come from. An upload can name only the files that came with it."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from dance_museum.server.curation.importing.catalogues import Candidates, attached_names
from dance_museum.server.curation.importing.paths import (
    IMPLIED_ENDINGS,
    is_capture,
    is_film,
    is_litter,
    name_key,
    parts,
)
from dance_museum.server.curation.importing.sheets import Row, Sheet, is_sheet
from dance_museum.server.curation.importing.zips import Unpacker, is_zip
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal

#: A note names this many files, and counts the others.
NAMES_SHOWN = 50


@dataclass
class Delivery:
    sheet: Sheet
    #: The file that a `file` cell names, or None.
    find: Callable[[str], Incoming | None]
    #: The same for attachments, where they may come from fewer places.
    find_attachment: Callable[[str], Incoming | None] | None = None
    #: The paths of all that came besides the catalogue and the given files.
    besides: Callable[[list[Incoming]], list[str]] | None = None
    #: The note's words for files that no row names.
    unnamed: str = "Not in the catalogue, and so left out"

    def left_out(self, failed: Collection[int] = ()) -> list[str]:
        """Notes that account for each file which came and was not used. `failed` holds the numbers of rows."""
        if self.besides is None:
            return []
        used: list[Incoming] = []
        lost: list[Incoming] = []
        for row in self.sheet.rows:
            # A failed row's own line names its capture.
            if capture := _found(self.find, row.cells.get("file", "")):
                used.append(capture)
            (lost if row.number in failed else used).extend(self._attachments(row))
        unused = self.besides(used)
        unnamed = set(self.besides(used + lost) if lost else unused)
        groups: dict[tuple[int, str], list[str]] = defaultdict(list)
        for path in unused:
            groups[self._reason(path, path in unnamed)].append(path)
        return [note(reason, paths) for (_, reason), paths in sorted(groups.items())]

    def _attachments(self, row: Row) -> Iterator[Incoming]:
        for name in attached_names(row):
            if (file := _found(self.find_attachment or self.find, name)) and same_name(name, file.name):
                yield file

    def _reason(self, path: str, unnamed: bool) -> tuple[int, str]:
        """With its place in the report. Captures have a note of their own, so that other files do not crowd them."""
        if not unnamed:
            return 2, "Attached only by rows that failed, and so left out"
        if is_litter(path):
            return 4, "Hidden or system files, which are always left out"
        if is_sheet(path):
            return 0, "Not read as a catalogue, so no pseudonym, status or other cell of theirs was applied"
        return 1 if is_capture(path) else 3, self.unnamed


def _found(find: Callable[[str], Incoming | None], name: str) -> Incoming | None:
    with suppress(Refusal, OSError):
        return find(name) if name and "://" not in name else None
    return None


def note(reason: str, paths: list[str]) -> str:
    paths = sorted(paths)
    shown, rest = ", ".join(paths[:NAMES_SHOWN]), paths[NAMES_SHOWN:]
    endings = Counter(posixpath.splitext(path)[1].lower() or "with no ending" for path in rest).most_common(5)
    kinds = ", ".join(f"{count:,} {ending}" for ending, count in endings)
    return f"{reason}: {shown} and {len(rest):,} more ({kinds})." if rest else f"{reason}: {shown}."


def same_name(written: str, name: str) -> bool:
    return name_key(written) == name.casefold()


class Bundle:
    """Files that came together, found by the names that people write for them."""

    def __init__(self, files: Iterable[Incoming], folder: str = "") -> None:
        self.folder = folder
        self.by_name: dict[str, list[Incoming]] = defaultdict(list)
        self.named_as: dict[int, list[str]] = {}
        for file in files:
            self.by_name[parts(file.path)[-1].casefold()].append(file)

    def find(self, written: str) -> Incoming | None:
        wanted = parts(written)
        names = (wanted[-1].casefold() + ending for ending in ("", *IMPLIED_ENDINGS))
        alike = next(filter(None, map(self.by_name.get, names)), [])
        beside_sheet = parts(posixpath.join(self.folder, *wanted))
        # Browsers drop folders, and a sheet may hold its author's whole path: the shorter must end the longer.
        found = [file for file in alike if parts(file.path) == beside_sheet] or [
            file for file in alike if _same_folders(wanted, parts(file.path))
        ]
        if len(found) > 1:
            raise Refusal(f"“{written}” could be {' or '.join(file.path for file in found[:3])}. Give its folder too.")
        if found and not _same_folders(self.named_as.setdefault(id(found[0]), wanted), wanted):
            raise Refusal(f"Files in different folders are named {wanted[-1]}. Send them in a ZIP with their folders.")
        return found[0] if found else None


def _same_folders(one: list[str], other: list[str]) -> bool:
    return all(a.casefold() == b.casefold() for a, b in zip(one[-2::-1], other[-2::-1], strict=False))


def from_files(files: Iterable[Incoming], stack: ExitStack) -> Delivery:
    """The catalogue among these files and ZIPs or, with none, a row for each capture and film."""
    candidates = Candidates()
    came = _unpacked(list(files), candidates, Unpacker(stack))
    loose = [file for file in came if not is_litter(file.path)]
    captures = _captures(loose)
    catalogue = candidates.choose(needed=not captures)

    def besides(used: list[Incoming]) -> list[str]:
        taken = {id(file) for file in (*used, catalogue and catalogue[0])}
        return [file.path for file in came if id(file) not in taken]

    if catalogue:
        file, sheet = catalogue
        return Delivery(sheet, Bundle(loose, "/".join(parts(file.path)[:-1])).find, besides=besides)
    if not captures:
        raise Refusal("There is no capture, film or catalogue in what was given.")
    by_path = {file.path: file for file in captures}
    if len(by_path) < len(captures):
        raise Refusal("Two files have the same name. Rename one, or send them in a ZIP with their folders.")
    sheet = Sheet([Row(number, {"file": path}) for number, path in enumerate(by_path, 1)])
    return Delivery(sheet, by_path.get, besides=besides, unnamed="Not captures, and no catalogue attaches them")


def _captures(files: list[Incoming]) -> list[Incoming]:
    """With the films, except one that has a capture's name and so shows that take."""
    captures = [file for file in files if is_capture(file.path) or ("." not in file.name and _holds_motion(file))]
    takes = {posixpath.splitext(name_key(file.path))[0] for file in captures}
    films = [file for file in files if is_film(file.path) and posixpath.splitext(name_key(file.path))[0] not in takes]
    return sorted(captures + films, key=lambda file: file.path)


def _holds_motion(file: Incoming) -> bool:
    """Any text that speaks of a hierarchy passes for BVH."""
    with suppress(OSError, Refusal):
        return file.format not in (None, "bvh")
    return False


def _unpacked(files: list[Incoming], candidates: Candidates, unpacker: Unpacker, depth: int = 1) -> list[Incoming]:
    """The files, with each ZIP's members in its place, unless it is empty or a catalogue attaches it."""
    wanted = [file for file in files if not is_litter(file.path)]
    candidates.add(wanted)
    zips = [file for file in wanted if is_zip(file.path)]
    if not zips:
        return files
    attached = candidates.attached()
    opened = {id(file): unpacker.members(file, depth) for file in zips if name_key(file.path) not in attached}
    members = [member for inside in opened.values() for member in inside]
    return [file for file in files if not opened.get(id(file))] + _unpacked(members, candidates, unpacker, depth + 1)
