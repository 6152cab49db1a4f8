"""Which dance, performer, performance and capture rig a row means, and what it changes in each.

A changed name can mean three things. If a record has that name, the recording moves to it. If all the recordings of the
present record are given the name, that is renamed. Otherwise the name is a new record's.
"""

from typing import Any

from dance_museum.server.catalogue.tables import Dance, NamedRecord, Performance, Performer, Recording
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation.editing import LINKS, defaults, differences
from dance_museum.server.curation.importing.agreement import Agreement
from dance_museum.server.curation.importing.columns import heading_of
from dance_museum.server.curation.importing.matching import PLACE, fits, label, place_fits
from dance_museum.server.curation.importing.statements import Statement, Step
from dance_museum.server.curation.traces import noun
from dance_museum.server.errors import Refusal

#: Two people do not share these by chance.
_PERSONAL = ("pseudonym", "consent", "background", "weight_kg")


class Linking:
    """Without an `agreement` the row is a form's, in which a curator names a performance in order to join it."""

    def __init__(self, row: Statement, link: str, agreement: Agreement | None) -> None:
        self.row, self.link, self.agreement = row, link, agreement
        self.kind: type[NamedRecord] = LINKS[link]
        self.known, self.entry, self.noun = row.known, row.entry, noun(self.kind)
        self.current: Any = self.known.by_id.get(getattr(row.recording or self._partner(), link, None) or "")

    def _partner(self) -> Recording | None:
        """The dancers of one take danced together, unless this one is in that performance already."""
        same_file = self.known.having(Recording, "sha256", self.entry.sha256) if self.kind is Performance else ()
        take, dancer = self.entry.place
        same_take = [other for other in same_file if other.take == take]
        taken = {other.performance_id for other in same_take if other.dancer == dancer}
        return next((other for other in same_take if other.performance_id not in taken), None)

    def step(self) -> Step | None:
        """None if the recording's link, and the record, stay as they are."""
        if chosen := self.entry.links.get(self.link):
            if not isinstance(self.known.by_id.get(chosen), self.kind):
                raise Refusal(f"There is no {self.noun} with the id {chosen}.")
            return self._described(self.known.by_id[chosen], dict(self.entry.values[self.kind]))
        return self._exported() if self.row.stamp else self._written()

    def _exported(self) -> Step | None:
        edits, current = self.entry.edits[self.kind], self.current
        if not edits:
            if current and self.row.stamp and self.row.stamp.was(self.link, current.id):
                self.row.of(current)
            return None
        # After a move, the row's other cells are the former record's, and one that was emptied only takes that away.
        name, typed = edits.get("name"), {k: value for k, value in edits.items() if value != defaults(self.kind)[k]}
        if self.row.stamp and not self.row.stamp.was(self.link, current.id if current else ""):
            # An earlier import of this very sheet may have moved it.
            if current and (fits(current, edits) if name else not differences(current, edits)):
                return self._described(current, typed)
            if name == "" and current is None:
                return None
            self.row.require_unchanged(self.link, current.id if current else "")
        if current and name in (None, current.name):
            return self._elsewhere(edits) or Step(self.kind, current, self.row.of(current))
        if not name:
            if self.kind is Performance:
                return Step(self.kind, current, self.row.of(current))
            return None if name == "" and self._was_taken_back([], name) else self._new(typed)
        found = self.known.named(self.kind, typed, current)
        if len(found) > 1:
            found = self.known.named(self.kind, self.entry.values[self.kind], current) or found
        if found == [current] or (not found and self._is_renamed(name)):
            return self._renamed(self.row.of(current))
        if self._was_taken_back(found, name):
            return None
        if current:
            self.row.remarks.append(f"Cells that were not edited stay with the {self.noun} “{label(current)}”.")
        return self._described(self._moved_to(found, name), typed) if found else self._new(typed)

    def _was_taken_back(self, found: list[Any], name: str) -> bool:
        """Whether the recording had the link that the row gives it, and a curator has changed that."""
        ids = [each.id for each in found] or (self.known.once_named(self.kind, name) if name else [None])
        return not all(self.row.still_true(self.row.recording, {self.link: id}) for id in ids)

    def _elsewhere(self, edits: dict[str, Any]) -> Step | None:
        """Salsa whose country is edited to that of the museum's other salsa means that one."""
        if self.kind is not Dance or edits.keys().isdisjoint(PLACE):
            return None
        place = {name: edits.get(name, getattr(self.current, name)) for name in PLACE}
        for other in self.known.having(Dance, "name", self.current.name):
            if other is not self.current and all(fold(getattr(other, name)) == fold(place[name]) for name in PLACE):
                return self._described(other, {name: value for name, value in edits.items() if value})
        return None

    def _written(self) -> Step | None:
        values, current, recording = dict(self.entry.values[self.kind]), self.current, self.row.recording
        if "name" not in values:
            return self._described(current, self._uncopied(values)) if current else self._new(values)
        name, found = values["name"], self._written_name(values)
        if recording and current not in found and self._was_taken_back(found, name):
            return None
        if self._could_rename(values, found) and self._is_renamed(name):
            return self._renamed(self.row.still_true(current, values))
        if not found:
            return self._new(self._uncopied(values) if self.noun in self.entry.edited else values)
        moves = recording and current and current not in found
        record = self._moved_to(found, name) if moves else self._one(found)
        if moves:
            self._refuse_copies(differences(record, values), record.name)
        return self._described(record, self._uncopied(values))

    def _written_name(self, values: dict[str, Any]) -> list[Any]:
        if self.current:
            identity = {name: values[name] for name in ("name", *PLACE) if name in values}
            since = self.row.overruled(self.current, identity)
            if since and fits(self.current, {name: value for name, value in identity.items() if name not in since}):
                return [self.current]
        found = self.known.named(self.kind, values, self.current)
        if self.kind is not Performance or self.agreement is None or found == [self.current]:
            return found
        # A key such as "1" is the sheet's own. It joins only the dancers that this sheet has rows for.
        ours = [
            each
            for each in found
            if (each.id, "name") in self.row.said or fold(values["name"]) in self.agreement.names_of(self.known, each)
        ]
        if found and not ours:
            self.row.remarks.append(
                f"An earlier performance is called “{values['name']}” too. This is another: merge them if they are one."
            )
        return ours

    def _could_rename(self, values: dict[str, Any], found: list[Any]) -> bool:
        """Whether the name is one that no record has had. Another letter case is the same name."""
        name, current = values["name"], self.current
        if found or not name or current is None or self.row.overruled(current, {"name": name}):
            return False
        return fold(name) != fold(current.name) and place_fits(current, values)

    def _uncopied(self, values: dict[str, Any]) -> dict[str, Any]:
        """In an exported row that was copied to add a recording, unedited cells tell of the first row's records."""
        if self.entry.stamp is None:
            return values
        return {name: value for name, value in values.items() if name == "name" or name in self.entry.edits[self.kind]}

    def _is_renamed(self, name: str) -> bool:
        if self.current is None:
            return False
        # A performance that had no name takes this one, and keeps what is known of it.
        if not self.current.name:
            return True
        return self._all_rows_say(name)

    def _all_rows_say(self, name: str) -> bool:
        return self.agreement is not None and self.agreement.names_of(self.known, self.current) == {fold(name)}

    def _moved_to(self, found: list[Any], name: str) -> Any:
        """The record that an existing recording's row names in place of its present one."""
        record = self._one(found)
        was_renamed = (record.id, "name") in self.row.said and fold(record.name) != fold(name)
        if was_renamed or (self.agreement and self.agreement.renames(self.known, record)):
            raise Refusal(
                f"Other rows rename the {self.noun} “{name}”, so it is not clear which this row means. "
                "Make this change in the workshop, or in another sheet."
            )
        if self.kind is Performer and self.current and self._all_rows_say(name):
            self.row.remarks.append(f"“{self.current.name}” is left with no recording. Merge the two if they are one.")
        return record

    def _renamed(self, values: dict[str, Any]) -> Step:
        if self.current.name and "name" in values:
            self.row.remarks.append(
                f"The {self.noun} “{self.current.name}” is renamed “{values['name']}”, and keeps its other details."
            )
        return Step(self.kind, self.current, values)

    def _one(self, found: list[Any]) -> Any:
        if len(found) > 1:
            advice = "Give its country and region" if self.kind is Dance else "Rename or merge them first"
            raise Refusal(f"There are {len(found)} {self.noun}s named “{found[0].name}”. {advice}.")
        return found[0]

    def _described(self, record: Any, values: dict[str, Any]) -> Step:
        name = values.pop("name", record.name) if record.name else ""
        by_former_name = fold(name) != fold(record.name)
        values = self.row.still_true(record, values)
        if by_former_name:
            self.row.remarks.append(f"“{name}” is now “{record.name}”, where this row only fills in blanks.")
        if by_former_name or not place_fits(record, values):
            blank = defaults(self.kind).keys() - differences(record, defaults(self.kind)).keys() - {"details_public"}
            values = {name: value for name, value in values.items() if name in blank}
        return Step(self.kind, record, values)

    def _new(self, values: dict[str, Any]) -> Step:
        if self.kind is Dance and values.get("name") and not self.row.stamp:
            values.setdefault("formation", self.entry.values[Performance].get("formation"))
        if self.kind is not Performance and not values.get("name") and (given := values.keys() - {"name"}):
            heading = heading_of(self.kind, min(given))
            raise Refusal(f"{heading} describes a {self.noun}, but the row names none. Fill in “{self.noun}”.")
        if self.kind is Performer and values.get("name"):
            if self.current and not self.row.stamp:
                self._refuse_copies({name: values[name] for name in _PERSONAL if name in values}, values["name"])
            self._refuse_unmasking(values)
        return Step(self.kind, None, values)

    def _refuse_copies(self, changes: dict[str, Any], name: str) -> None:
        """A sheet that does not say what was edited may have left the former record's cells beside the new name."""
        copied = [
            heading_of(self.kind, field)
            for field, value in changes.items()
            if field != "name" and value == getattr(self.current, field) != defaults(self.kind)[field]
        ]
        if copied:
            raise Refusal(
                f"The row moves from the {self.noun} “{self.current.name}” to “{name}”, but still has the first one's "
                f"{', '.join(sorted(copied))}. Empty or correct those cells."
            )

    def _refuse_unmasking(self, values: dict[str, Any]) -> None:
        """The new name may be a better spelling of the one that the pseudonym in the row is there to hide."""
        hidden = self.entry.values[Performer].get("pseudonym") or (self.current and self.current.pseudonym)
        if hidden and "pseudonym" not in values and "pseudonym" not in self.entry.edited:
            raise Refusal(
                f"“{values['name']}” would be a new performer, shown under that name and not as “{hidden}”. To correct "
                "a name, change it in all its rows. For somebody else, give them their own pseudonym, or (clear)."
            )
