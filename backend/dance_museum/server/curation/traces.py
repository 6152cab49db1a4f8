"""What the museum remembers of earlier names, files and values, so that imports and erasures can act on them."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import delete, or_, select, update
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.changes import chunked, lock
from dance_museum.server.catalogue.tables import Attachment, NamedRecord, Record, Recording
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation.tables import FormerFile, FormerName, FormerPerformance, Overruled, Removal
from dance_museum.server.database import upsert


def noun(kind: type[Record]) -> str:
    return kind.__name__.lower()


def changed(session: Session, record: Record, before: Mapping[str, Any], author: str, by_hand: bool) -> None:
    """`before` holds the earlier values of the fields that changed."""
    _left(session, record, before, author)
    if not by_hand:
        session.execute(delete(Overruled).where(Overruled.record_id == record.id, Overruled.field.in_(before)))
        return
    overrule(session, record, {field: value for field, value in before.items() if field != "file_name"}, author)


def overrule(session: Session, record: Record, values: Mapping[str, Any], author: str) -> None:
    session.add_all(Overruled(record_id=record.id, field=f, value=value, author=author) for f, value in values.items())


def removed(session: Session, record: Record, author: str) -> None:
    last = {name: getattr(record, name, None) for name in ("name", "sha256", "file_name", "performance_id")}
    _left(session, record, last, author)
    session.execute(delete(Overruled).where(Overruled.record_id == record.id))
    match record:
        case Recording():
            name, owner_id = record.title or record.file_name, record.performer_id
            _left(session, record, {"sha256": record.media_sha256}, author)
        case Attachment():
            name, owner_id = record.file_name, record.recording_id
        case _:
            name, owner_id = str(last["name"]), None
    session.add(Removal(record_id=record.id, kind=noun(type(record)), name=name, owner_id=owner_id))


def merged(session: Session, duplicate: NamedRecord, kept: NamedRecord) -> None:
    """Have all that meant a duplicate, which has been `removed`, mean the kept record."""
    meant = or_(Removal.record_id == duplicate.id, Removal.merged_into == duplicate.id)
    session.execute(update(Removal).where(meant).values(merged_into=kept.id))
    names = delete(FormerName).where(FormerName.record_id == duplicate.id).returning(FormerName.name_key)
    for name in session.scalars(names).all():
        _name(session, kept, name)


def files_of(session: Session, record: Recording | Attachment) -> set[str]:
    """The SHA-256 of every file that a record has, or has had."""
    earlier = session.scalars(select(FormerFile.sha256).where(FormerFile.record_id == record.id))
    return set(filter(None, (record.sha256, getattr(record, "media_sha256", None), *earlier)))


def forget(session: Session, record_ids: Collection[str]) -> None:
    columns = (FormerFile.record_id, FormerPerformance.recording_id, FormerName.record_id, Removal.record_id)
    for chunk in chunked(record_ids):
        for column in (*columns, Overruled.record_id):
            session.execute(delete(column.class_).where(column.in_(chunk)))


def _left(session: Session, record: Record, values: Mapping[str, Any], author: str) -> None:
    if values.get("name"):
        _name(session, record, fold(values["name"]))
    if sha256 := values.get("sha256"):
        assert isinstance(record, Recording | Attachment)
        facts = {"file_name": values.get("file_name", record.file_name), "revision": lock(session), "author": author}
        insert = upsert(FormerFile).values(record_id=record.id, sha256=sha256, **facts)
        session.execute(insert.on_conflict_do_update(index_elements=["record_id", "sha256"], set_=facts))
    if performance_id := values.get("performance_id"):
        insert = upsert(FormerPerformance).values(recording_id=record.id, performance_id=performance_id)
        session.execute(insert.on_conflict_do_nothing())


def _name(session: Session, record: Record, name_key: str) -> None:
    insert = upsert(FormerName).values(kind=noun(type(record)), name_key=name_key, record_id=record.id)
    session.execute(insert.on_conflict_do_nothing())
