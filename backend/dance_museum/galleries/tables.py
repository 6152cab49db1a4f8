from sqlalchemy.orm import Mapped, mapped_column

from dance_museum.database import Base


class StoredArrangement(Base):
    """The last full build of one aspect's tree and maps. `source` is a digest of the signatures behind it."""

    __tablename__ = "arrangements"

    aspect: Mapped[str] = mapped_column(primary_key=True)
    source: Mapped[str]
    content: Mapped[bytes]
