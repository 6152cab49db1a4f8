"""Cursor paging. A cursor names the last row seen, so writes between two pages neither skip nor repeat a row."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import urlencode

from fastapi import Depends, Query, Request
from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter
from pydantic_core import to_json
from sqlalchemy import Select, literal, tuple_
from sqlalchemy.orm import Session

from dance_museum.server.database import UtcTime
from dance_museum.server.errors import Refusal
from dance_museum.server.settings import settings

T = TypeVar("T")

_KEY_TYPES: dict[type, TypeAdapter] = {
    int: TypeAdapter(Annotated[int, Field(gt=-(2**31), lt=2**31)]),
    float: TypeAdapter(Annotated[float, Field(allow_inf_nan=False)]),
    str: TypeAdapter(Annotated[str, Field(pattern=r"^[^\x00]*$")]),
}
_TIME = TypeAdapter(AwareDatetime)
_KEY = TypeAdapter(list[Any])


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="The address of the next page, or null on the last")
    cursor: str | None = Field(description="The `cursor` argument within `next`")


@dataclass
class _Paging:
    request: Request
    limit: int
    cursor: str | None

    def rows(self, session: Session, query: Select, key: Sequence[Any], descending: bool = False) -> list[Any]:
        """This page of a query for one column or entity, sorted by `key`: columns that are unique and never null."""
        if self.cursor:
            last = tuple_(*self._decode(self.cursor, key))
            query = query.where(tuple_(*key) < last if descending else tuple_(*key) > last)
        query = query.add_columns(*key).order_by(*(column.desc() if descending else column for column in key))
        rows = session.execute(query.limit(self.limit + 1)).all()
        more = len(rows) > self.limit
        self.cursor = base64.urlsafe_b64encode(to_json(rows[self.limit - 1][1:])).decode() if more else None
        return [row[0] for row in rows[: self.limit]]

    def page(self, items: list[T]) -> Page[T]:
        """The reply, once `rows` has run."""
        if self.cursor is None:
            return Page(items=items, next=None, cursor=None)
        arguments = [pair for pair in self.request.query_params.multi_items() if pair[0] != "cursor"]
        query = urlencode([*arguments, ("cursor", self.cursor)])
        return Page(
            items=items, next=f"{settings().public_url}{self.request.scope['path']}?{query}", cursor=self.cursor
        )

    @staticmethod
    def _decode(cursor: str, key: Sequence[Any]) -> list[Any]:
        try:
            values = _KEY.validate_json(base64.urlsafe_b64decode(cursor))
            adapters = [_TIME if isinstance(c.type, UtcTime) else _KEY_TYPES[c.type.python_type] for c in key]
            return [
                literal(adapter.validate_python(value), column.type)
                for adapter, value, column in zip(adapters, values, key, strict=True)
            ]
        except ValueError:
            raise Refusal("This cursor is not from this list. Follow `next`, or start again without one.") from None


async def _paging(
    request: Request,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    cursor: Annotated[str | None, Query(max_length=20_000)] = None,
) -> _Paging:
    return _Paging(request, limit, cursor)


Paging = Annotated[_Paging, Depends(_paging)]
