"""Counts the writes of measures, and marks the changes whose datestamps are final."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("revision", sa.Column("measures", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("publications", sa.Column("settled", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.create_index("ix_publications_settled", "publications", ["settled"])
