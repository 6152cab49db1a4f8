"""Notes the file by which a record with no capture is known."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("recordings", sa.Column("media_sha256", sa.Text()))
    op.create_index("ix_recordings_media_sha256", "recordings", ["media_sha256"])
