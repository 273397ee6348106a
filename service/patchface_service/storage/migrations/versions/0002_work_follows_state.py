"""What is due follows from a gallery's state, and DBOS alone counts a job's attempts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"
SFACE_ID = "sha256:fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee"


def upgrade() -> None:
    _change_columns()
    # Changes were not counted before. The revision is the nearest thing that was.
    op.execute("UPDATE galleries SET changes = revision")
    op.execute("UPDATE models SET changes = revision")
    op.execute(f"UPDATE models SET embedding_at_hand = '{SFACE_ID}' WHERE had_weights")
    op.execute("UPDATE jobs SET model_id = id")
    op.execute("UPDATE artifacts SET held_until = 0 WHERE id IN (SELECT id FROM jobs)")
    # A restored model has no job, but the gallery may remember what was asked for.
    op.execute(
        """UPDATE models SET asked_params = COALESCE(
            (SELECT jobs.params FROM jobs WHERE jobs.id = models.id),
            (SELECT galleries.params FROM galleries
             WHERE galleries.id = models.gallery_id AND galleries.method = models.method
             AND galleries.model_id = models.id AND galleries.choice = 0),
            models.params)"""
    )
    op.execute(
        """UPDATE galleries SET
            method = (SELECT method FROM models WHERE models.id = galleries.model_id),
            params = (SELECT asked_params FROM models WHERE models.id = galleries.model_id)
        WHERE model_id IN (SELECT id FROM models WHERE NOT imported)"""
    )
    # Format 1 let a model be activated in an emptied gallery, where nothing could replace it.
    op.execute(
        """UPDATE galleries SET model_id = NULL, pinned = false
        WHERE samples = 0 AND model_id IN (SELECT id FROM models WHERE holds_erased)"""
    )


def _change_columns() -> None:
    op.alter_column("galleries", "untrained_changes", new_column_name="changes")
    op.alter_column("models", "doomed", new_column_name="holds_erased")
    op.alter_column("jobs", "overtaken", new_column_name="holds_erased")
    op.drop_column("jobs", "attempts")
    op.drop_column("jobs", "worker_id")
    added: list[tuple[str, sa.Column[Any]]] = [
        ("models", sa.Column("changes", sa.BigInteger(), nullable=False, server_default="0")),
        ("models", sa.Column("asked_params", sa.JSON(), nullable=False, server_default="{}")),
        ("models", sa.Column("embedding_at_hand", sa.String())),
        ("models", sa.Column("damaged", sa.Boolean(), nullable=False, server_default=sa.false())),
        ("models", sa.Column("outdated", sa.Boolean(), nullable=False, server_default=sa.false())),
        ("jobs", sa.Column("model_id", sa.String())),
        ("jobs", sa.Column("started_at", sa.Double())),
        ("jobs", sa.Column("warnings", sa.JSON(), nullable=False, server_default="[]")),
    ]
    for table, column in added:
        op.add_column(table, column)
