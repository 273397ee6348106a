"""People are also found under names that differ by case or invisible characters."""

import hashlib

import sqlalchemy as sa
from alembic import op

from patchface.names import name_key

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("subjects", sa.Column("loose_key", sa.String()))
    op.create_index("ix_subjects_loose_key", "subjects", ["loose_key"])
    connection = op.get_bind()
    named = sa.text("SELECT id, gallery_id, name FROM subjects WHERE name IS NOT NULL")
    keys = [
        {"id": id, "key": hashlib.sha256(f"{gallery_id}{name_key(name)}".encode()).hexdigest()}
        for id, gallery_id, name in connection.execute(named)
    ]
    if keys:
        connection.execute(sa.text("UPDATE subjects SET loose_key = :key WHERE id = :id"), keys)
