"""Dances, performers, performances and capture rigs, which are listed, edited and merged alike."""

from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, create_model
from sqlalchemy import and_, func, or_, select
from sqlalchemy.orm import Session

from dance_museum.server.accounts.access import Administrator, Curator, curators_router
from dance_museum.server.catalogue.changes import REFERENCES
from dance_museum.server.catalogue.fields import Reference
from dance_museum.server.catalogue.filters import text_matches
from dance_museum.server.catalogue.tables import Dance, NamedRecord, Performance, Performer, Recording, Rig
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation import editing, erasure, removal, traces, views
from dance_museum.server.curation.routes.recordings import Version
from dance_museum.server.curation.views import CURATORS_TITLE
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.paging import Page, Paging

router = curators_router()


class Merge(BaseModel):
    duplicate_id: Reference


def _add_routes(kind: type[NamedRecord], view: Any) -> None:
    noun, fields = traces.noun(kind), editing.FIELDS[kind]
    path, reference = f"/{noun}s", REFERENCES[kind]
    edit_model = create_model(
        f"{kind.__name__}Edit", __base__=fields, __doc__="Only the fields that are sent change.", version=(Version, ...)
    )

    def with_counts(session: Session, records: list[Any]) -> list[Any]:
        used = select(reference, func.count(), func.min(CURATORS_TITLE)).where(
            reference.in_([record.id for record in records])
        )
        uses = {id: (count, title) for id, count, title in session.execute(used.group_by(reference))}
        found = [view.model_validate(record) for record in records]
        for record in found:
            record.recordings, title = uses.get(record.id, (0, ""))
            if kind is Performance:
                record.title = record.name or title
        return found

    @router.get(path, name=f"list_curated_{noun}s", response_model=Page[view])
    def list_records(session: Database, paging: Paging, q: Annotated[str, Query(max_length=200)] = "") -> Any:
        """All records of this kind, by name."""
        query = select(kind)
        if q.strip():
            by_name = kind.name_key.contains(fold(q), autoescape=True)
            by_words = and_(*text_matches(q, kind.search_text))
            if kind is Performance:
                by_words = kind.id.in_(select(reference).where(*text_matches(q, Recording.search_text)))
            query = query.where(or_(by_name, by_words))
        return paging.page(with_counts(session, paging.rows(session, query, [kind.name_key, kind.id])))

    @router.post(path, name=f"create_{noun}", response_model=view, status_code=201)
    def create(session: Database, curator: Curator, form: fields) -> Any:  # type: ignore[valid-type]
        """Add a record that recordings can then name."""
        values = BaseModel.model_dump(form)
        editing.check(session, kind, None, values)
        record = editing.create(session, kind, values, curator.name)
        session.commit()
        return record

    @router.get(path + "/{id}", name=f"get_curated_{noun}", response_model=view)
    def get(session: Database, id: str) -> Any:
        """The whole record, private fields included."""
        return with_counts(session, [editing.find(session, kind, id)])[0]

    @router.patch(path + "/{id}", name=f"edit_{noun}", response_model=view)
    def edit(session: Database, curator: Curator, id: str, form: edit_model) -> Any:
        """Change the fields that are sent."""
        values = BaseModel.model_dump(form, exclude_unset=True)
        record = editing.checked_out(session, kind, id, values.pop("version"))
        editing.check(session, kind, id, values)
        editing.save(session, record, values, curator.name)
        session.commit()
        return get(session, id)

    @router.post(path + "/{id}/merge", name=f"merge_{noun}s", response_model=view)
    def merge(session: Database, curator: Curator, id: str, form: Merge) -> Any:
        """Move a duplicate's recordings here, fill this record's blanks from it, and delete it."""
        kept, duplicate = (editing.checked_out(session, kind, each) for each in (id, form.duplicate_id))
        removal.merge(session, kept, duplicate, curator.name)
        session.commit()
        return get(session, id)

    @router.delete(path + "/{id}", name=f"delete_{noun}", status_code=204)
    def delete(session: Database, curator: Curator, id: str) -> None:
        """Delete a record that no recording uses."""
        removal.delete_unused(session, editing.checked_out(session, kind, id), curator.name)
        session.commit()


_add_routes(Dance, views.CuratedDance)
_add_routes(Performer, views.CuratedPerformer)
_add_routes(Performance, views.CuratedPerformance)
_add_routes(Rig, views.CuratedRig)


@router.post("/performers/{id}/erase", status_code=204)
def erase_performer(session: Database, administrator: Administrator, id: str) -> None:
    """For withdrawn consent: delete the performer, their recordings, files and history, and retrain."""
    erasure.erase_performer(session, id, administrator.name)
    session.commit()
