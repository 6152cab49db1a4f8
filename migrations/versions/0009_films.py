"""Whether a recording's film is public, and the tables of what is estimated from films."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("recordings", sa.Column("film_public", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "estimates",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("sha256", name="pk_estimates"),
        sa.ForeignKeyConstraint(["sha256"], ["sources.sha256"], name="fk_estimates_sha256"),
    )
    op.create_table(
        "depth_lessons",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("bodies", sa.JSON(), nullable=False),
        sa.Column("depth", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id", name="pk_depth_lessons"),
    )
