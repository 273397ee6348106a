"""Samples record who added them and whether they are doubted, and photos gain signatures."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("samples", sa.Column("added_by", sa.String()))
    op.add_column("samples", sa.Column("doubtful", sa.Boolean()))
    op.create_index("ix_samples_gallery_id_doubtful", "samples", ["gallery_id", "doubtful"])
    op.create_table(
        "signatures",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("embedding_id", sa.String(), nullable=False),
        sa.Column("grade", sa.String(), nullable=False),
        sa.Column("padding", sa.LargeBinary(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_signatures"),
        sa.ForeignKeyConstraint(["id"], ["samples.id"], "fk_signatures_id", ondelete="CASCADE"),
    )
