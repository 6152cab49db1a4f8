"""Makes the columns that have been filled strict, and drops those that they replace."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.drop_index("ix_recordings_title_key_id", "recordings")
    with op.batch_alter_table("recordings") as table:
        table.drop_column("size")
        table.alter_column("sha256", existing_type=sa.Text(), nullable=True)
        table.create_foreign_key("fk_recordings_sha256", "sources", ["sha256"], ["sha256"])
        for name in ("starts_at", "body_start", "readings"):
            table.alter_column(name, nullable=False)
    with op.batch_alter_table("attachments") as table:
        table.alter_column("public", nullable=False)
    with op.batch_alter_table("generations") as table:
        table.drop_column("outdated")
        table.drop_column("erasures")
        table.alter_column("answers", nullable=False)
