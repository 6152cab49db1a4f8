"""Fills the new tables and columns from the records and their history, and closes what the first release left open."""

import re
import unicodedata
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_MEDIA = ("audio", "video", "image")
_TRIMS = ("trim_start", "trim_end")
Row = dict[str, Any]


class _Museum:
    def __init__(self) -> None:
        self.connection, self.tables = op.get_bind(), sa.MetaData()
        self.tables.reflect(self.connection)
        self.now = datetime.now(UTC).replace(tzinfo=None)
        self.recordings = {row["id"]: row for row in self.rows("recordings")}
        self.history: dict[str, list[Row]] = defaultdict(list)
        for entry in self.rows("history"):
            self.history[entry["record_id"]].append(entry)

    def rows(self, name: str) -> list[Row]:
        table = self.tables.tables[name]
        return [dict(row) for row in self.connection.execute(table.select().order_by(*table.primary_key)).mappings()]

    def insert(self, name: str, rows: list[Row]) -> None:
        if rows:
            self.connection.execute(self.tables.tables[name].insert(), rows)

    def update(self, name: str, id: object, values: Row) -> None:
        table = self.tables.tables[name]
        self.connection.execute(table.update().where(table.c.id == id).values(values))

    def queue(self, kind: str, subjects: set[str]) -> None:
        waiting = sa.text("SELECT subject FROM jobs WHERE kind = :kind AND state = 'waiting'")
        subjects = subjects - set(self.connection.scalars(waiting, {"kind": kind}))
        job = {"kind": kind, "state": "waiting", "attempts": 0, "message": ""}
        self.insert("jobs", [job | {"subject": s, "created_at": self.now, "run_after": self.now} for s in subjects])


def upgrade() -> None:
    museum = _Museum()
    _sources(museum)
    _traces(museum)
    _bodies(museum)
    _attachments(museum)
    _disclosures(museum)
    _jobs(museum)


def _fold(text: str) -> str:
    return " ".join(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold()).split())


def _sources(museum: _Museum) -> None:
    blank = {"size": None, "format": None, "provenance": "captured", "dancers": None, "takes": None}
    sources: dict[str, Row] = defaultdict(lambda: blank | dict.fromkeys(("replaced", "withdrawn", "erased"), False))
    for entries in museum.history.values():
        if entries[0]["kind"] != "recording":
            continue
        size = None
        for entry in entries:
            before, after = entry["before"], entry["after"]
            size = after.get("size", size)
            if entry["action"] == "erased" and "sha256" in after:
                sources[after["sha256"]]["erased"] = True
            elif "sha256" in after:
                sources[after["sha256"]]["size"] = size
            if "sha256" in before:
                sources[before["sha256"]]["replaced"] = True
            if entry["action"] == "deleted" and before.get("status") == "withdrawn":
                for sha256 in filter(None, (each["after"].get("sha256") for each in entries)):
                    sources[sha256]["withdrawn"] = True
    for recording in museum.recordings.values():
        source = sources[recording["sha256"]]
        source |= {"size": recording["size"], "erased": False}
        if recording["synthetic"]:
            source["provenance"] = "synthetic"
        if recording["reading_state"] == "ready":
            source |= {"format": "bvh", "dancers": recording["reading"].get("dancers", 1), "takes": 1}
    museum.insert("sources", [{"sha256": sha256, **source} for sha256, source in sources.items()])


def _traces(museum: _Museum) -> None:
    entries = sorted((entry for own in museum.history.values() for entry in own), key=lambda entry: entry["id"])
    merges = {entry["record_id"]: entry["after"]["merged_into"] for entry in entries if "merged_into" in entry["after"]}

    def kept(id: str) -> str:
        return kept(merges[id]) if id in merges else id

    files, performances, names, removals = {}, set(), set(), []
    overruled: dict[str, list[Row]] = defaultdict(list)
    known: dict[str, Row] = defaultdict(dict)
    for place, entry in enumerate(entries):
        id, kind, action, before = entry["record_id"], entry["kind"], entry["action"], entry["before"]
        left = known[id] | before if action == "deleted" else before
        if left.get("name"):
            names.add((kind, _fold(left["name"]), kept(id)))
        if left.get("performance_id"):
            performances.add((id, left["performance_id"]))
        if left.get("sha256"):
            name = left.get("file_name") or known[id].get("file_name", "")
            # Only the order counts, and these come before every revision to come.
            files[id, left["sha256"]] = {"file_name": name, "author": entry["author"], "revision": place - len(entries)}
        if action == "deleted":
            name = (kind != "attachment" and (left.get("name") or left.get("title"))) or left.get("file_name", "")
            owner_id = left.get("recording_id") or left.get("performer_id")
            removals.append(
                {
                    "record_id": id,
                    "kind": kind,
                    "name": name,
                    "owner_id": owner_id,
                    "merged_into": merges.get(id) and kept(id),
                }
            )
            overruled.pop(id, None)
        elif action == "imported":
            overruled[id] = [each for each in overruled[id] if each["field"] not in before]
        else:
            overruled[id] += [
                {"record_id": id, "field": field, "value": value, "author": entry["author"], "at": entry["at"]}
                for field, value in before.items()
                if field not in ("file_name", "size")
            ]
        known[id] |= entry["after"]
    museum.insert("former_files", [{"record_id": id, "sha256": sha256, **f} for (id, sha256), f in files.items()])
    museum.insert("former_performances", [{"recording_id": id, "performance_id": other} for id, other in performances])
    museum.insert("former_names", [{"kind": kind, "name_key": key, "record_id": id} for kind, key, id in names])
    museum.insert("removals", removals)
    museum.insert("overruled", [each for own in overruled.values() for each in own])

    erasures = sum(entry["action"] == "erased" for entry in entries)
    for generation in museum.rows("generations"):
        serves = not generation["outdated"] and generation["erasures"] == erasures
        museum.update("generations", generation["id"], {"answers": 0 if serves else -1})


def _bodies(museum: _Museum) -> None:
    """The first release kept no note of the corrections behind a body, so they are taken to be the present ones."""
    for id, recording in museum.recordings.items():
        values = {"starts_at": 0.0, "body_start": 0.0, "readings": 0}
        if recording["body_hash"]:
            reading = recording["reading"]
            rate, start, end = recording["frame_rate"] or reading["frame_rate"], *map(recording.get, _TRIMS)
            trimmed = bool(start) or (end is not None and end * rate < reading["frames"])
            values |= {"capture_rate": rate or 24.0, "reader_version": 1, "reading": reading | {"trimmed": trimmed}}
            values["body_start"] = round((start or 0) * rate) / rate if rate else 0.0
        museum.update("recordings", id, values)
    op.execute("UPDATE measurings SET readings = 0")


def _attachments(museum: _Museum) -> None:
    """What was on show stays so, in a copy without its metadata. Files of the kind "other" become private."""
    copied = set()
    for attachment in museum.rows("attachments"):
        kind, by_ending = attachment["kind"], attachment["media_type"].partition("/")[0]
        medium = next((medium for medium in (by_ending, kind) if medium in _MEDIA), None)
        values = {"public": kind != "other", "medium": "audio" if (kind, medium) == ("audio", "video") else medium}
        museum.update("attachments", attachment["id"], values)
        if all(values.values()):
            copied.add(attachment["sha256"])
    museum.queue("remove_metadata", copied)


def _disclosures(museum: _Museum) -> None:
    """Takes back two things that no curator chose. Each is a line in the history."""
    masked = {performer["id"] for performer in museum.rows("performers") if performer["pseudonym"]}
    masked_files = {each["sha256"] for each in museum.recordings.values() if each["performer_id"] in masked}
    changed = []
    for id, recording in museum.recordings.items():
        entries, before, after = museum.history[id], Row(), Row()
        names = {recording["file_name"], *(entry["after"].get("file_name", "") for entry in entries)} - {""}
        titles = {" ".join(PurePosixPath(name).stem.replace("_", " ").split()) for name in names}
        if recording["sha256"] in masked_files and re.sub(r" \(dancer \d+\)$", "", recording["title"]) in titles:
            before["title"], after["title"] = recording["title"], ""
        added = bool(entries) and entries[0]["author"] == "the museum" and recording["dancer"] > 1
        chosen = any("downloadable" in entry["before"] for entry in entries) or recording["performer_id"]
        if added and recording["downloadable"] and not chosen and not recording["synthetic"]:
            before["downloadable"], after["downloadable"] = True, False
        if after:
            words = " ".join(re.findall(r"[a-z0-9]+", _fold(recording["identifier"] or "")))
            derived = {"title_key": "", "search_text": words} if "title" in after else {}
            museum.update("recordings", id, after | derived | {"version": recording["version"] + 1})
            entry = {"at": museum.now, "author": "the upgrade", "kind": "recording", "action": "edited"}
            museum.insert("history", [entry | {"record_id": id, "before": before, "after": after}])
            changed.append(id)
    # Mirrors and harvesters hold the earlier values.
    if changed:
        op.execute("UPDATE revision SET number = number + 1, public = number + 1")
        publications, number = museum.tables.tables["publications"], museum.rows("revision")[0]["number"]
        for id in changed:
            shown = publications.update().where(publications.c.recording_id == id, ~publications.c.withdrawn)
            museum.connection.execute(shown.values(revision=number, changed_at=museum.now))


def _jobs(museum: _Museum) -> None:
    """A reading or a measuring is now of a source, and no longer of one recording."""
    jobs, waiting = museum.tables.tables["jobs"], defaultdict(set)
    for job in museum.rows("jobs"):
        if job["kind"] not in ("read", "measure"):
            continue
        recording = museum.recordings.get(job["subject"])
        if recording and job["kind"] == "measure":
            op.execute(
                sa.text("UPDATE measurings SET readings = NULL WHERE recording_id = :id").bindparams(id=job["subject"])
            )
        if recording and job["state"] == "failed":
            museum.update("jobs", job["id"], {"subject": recording["sha256"]})
            continue
        museum.connection.execute(jobs.delete().where(jobs.c.id == job["id"]))
        if recording:
            waiting[job["kind"]].add(recording["sha256"])
    for kind, subjects in waiting.items():
        museum.queue(kind, subjects)
    # A body that was missing used to be noted as signed, like one that is too short.
    unsigned = museum.connection.scalars(sa.text("SELECT recording_id FROM signatures WHERE fingerprints IS NULL"))
    museum.queue("sign", set(unsigned))
    # A removal that the store refused used to pass for done, so each is tried once more.
    in_use = {recording["sha256"] for recording in museum.recordings.values()}
    files = {row["sha256"] for name in ("sources", "former_files") for row in museum.rows(name)}
    museum.queue("remove_unused_file", files - in_use)
    ids = {id for id, entries in museum.history.items() if entries and entries[0]["kind"] == "recording"}
    ids |= {publication["recording_id"] for publication in museum.rows("publications")}
    museum.queue("remove_stale_files", ids - museum.recordings.keys())
