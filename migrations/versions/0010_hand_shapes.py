"""The shapes of the hands in a signature's words."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("signatures", sa.Column("hands", sa.LargeBinary()))
