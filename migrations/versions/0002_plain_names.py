"""Columns, tables and jobs are named for what they are."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_JOBS = {
    "cover": "sign_collection",
    "retire": "remove_old_models",
    "release": "remove_unused_file",
    "tidy": "remove_stale_files",
    "scrub": "truncate_log",
}


def upgrade() -> None:
    for table in ("recordings", "signatures", "duplicate_checks", "measurings"):
        op.execute(f"ALTER TABLE {table} RENAME COLUMN body TO body_hash")
    op.execute("ALTER TABLE recordings RENAME COLUMN state TO reading_state")
    for old, new in _JOBS.items():
        op.execute(sa.text("UPDATE jobs SET kind = :new WHERE kind = :old").bindparams(old=old, new=new))

    op.create_table(
        "films",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("generation_id", sa.Integer(), nullable=False),
        sa.Column("cut", sa.Text(), nullable=False),
        sa.Column("scenes", sa.JSON(), nullable=False),
        sa.Column("joins", sa.JSON(), nullable=False),
        sa.Column("motion", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["generation_id"], ["generations.id"], name="fk_films_generation_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("source", name="pk_films"),
    )
    op.create_index("ix_films_generation_id", "films", ["generation_id"])
    op.execute("INSERT INTO films SELECT source, generation_id, cut, scenes, joins, motion FROM reels")
    op.drop_table("reels")
