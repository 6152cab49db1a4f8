"""Noticing that a performer is erased while an import runs."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.tables import Performer
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation.tables import FormerName
from dance_museum.server.curation.traces import noun


class WatchedPerformers:
    """An erasure leaves no name behind. So a running import remembers every performer's names, to see which vanish."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._names: set[str] = set()
        self._erased: set[str] = set()

    def watch(self, name: str) -> None:
        self._names.add(fold(name))

    def look(self) -> None:
        former = select(FormerName.name_key).where(FormerName.kind == noun(Performer))
        names = set(self.session.scalars(former.union(select(Performer.name_key))))
        self._erased |= self._names - names
        self._names = names

    def erased(self, name: str) -> bool:
        """Whether somebody of this name was erased between the first look and the last."""
        return fold(name) in self._erased
