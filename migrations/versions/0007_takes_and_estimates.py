"""Gives each recording its take, the correction that turns it round, and the mark of an estimate from video."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("recordings", sa.Column("take", sa.Integer(), nullable=False, server_default="1"))
    for name in ("turn_round", "estimated"):
        op.add_column("recordings", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
