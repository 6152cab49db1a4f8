"""Sources as records, attachments that are public or private, and tables for what was read from the history."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _text(name: str, nullable: bool = False) -> sa.Column:
    return sa.Column(name, sa.Text(), nullable=nullable)


def _table(name: str, key: list[str], *columns: sa.Column, indexed: tuple[str, ...] = ()) -> None:
    op.create_table(name, *columns, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"))
    for column in indexed:
        op.create_index(f"ix_{name}_{column}", name, [column])


def upgrade() -> None:
    _table(
        "sources",
        ["sha256"],
        _text("sha256"),
        sa.Column("size", sa.BigInteger()),
        _text("format", nullable=True),
        _text("provenance"),
        sa.Column("dancers", sa.Integer()),
        sa.Column("takes", sa.Integer()),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("replaced", "withdrawn", "erased")),
    )
    _table(
        "clean_copies",
        ["sha256", "medium"],
        *map(_text, ("sha256", "medium", "media_type", "failure")),
        sa.Column("size", sa.BigInteger(), nullable=False),
    )
    _table(
        "former_files",
        ["record_id", "sha256"],
        *map(_text, ("record_id", "sha256", "file_name", "author")),
        sa.Column("revision", sa.Integer(), nullable=False),
        indexed=("sha256",),
    )
    pair, names = ["recording_id", "performance_id"], ["kind", "name_key", "record_id"]
    _table("former_performances", pair, *map(_text, pair))
    _table("former_names", names, *map(_text, names), indexed=("record_id",))
    _table(
        "removals",
        ["record_id"],
        *map(_text, ("record_id", "kind", "name")),
        *(_text(name, nullable=True) for name in ("owner_id", "merged_into")),
        indexed=("owner_id", "merged_into"),
    )
    _table(
        "overruled",
        ["id"],
        sa.Column("id", sa.Integer(), nullable=False),
        *map(_text, ("record_id", "field", "author")),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        indexed=("record_id",),
    )
    _table("retrainings", ["id"], sa.Column("id", sa.Integer()), sa.Column("at", sa.DateTime(), nullable=False))

    # The next migration fills these in, and the one after that makes them strict.
    for name in ("starts_at", "body_start", "capture_rate"):
        op.add_column("recordings", sa.Column(name, sa.Double()))
    for table, name in (
        ("recordings", "reader_version"),
        ("recordings", "readings"),
        ("measurings", "readings"),
        ("generations", "answers"),
    ):
        op.add_column(table, sa.Column(name, sa.Integer()))
    op.add_column("attachments", sa.Column("public", sa.Boolean()))
    op.add_column("attachments", _text("medium", nullable=True))
