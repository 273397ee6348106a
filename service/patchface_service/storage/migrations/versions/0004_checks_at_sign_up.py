"""Samples record who added them and whether they are doubted, and photos gain signatures."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("samples", sa.Column("added_by", sa.String()))
    op.add_column("samples", sa.Column("doubtful", sa.Boolean()))
    op.create_index("ix_samples_gallery_id_doubtful", "samples", ["gallery_id", "doubtful"])
    op.drop_index("ix_samples_subject_id")
    listing = ["subject_id", "revision", "id", "doubtful"]
    op.create_index("ix_samples_subject_id_revision_id_doubtful", "samples", listing)
    op.create_table(
        "signatures",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("networks", sa.String(), nullable=False),
        sa.Column("place", sa.BigInteger(), nullable=False),
        sa.Column("grade", sa.String(), nullable=False),
        sa.Column("padding", sa.LargeBinary(), nullable=False),
        sa.Column("views", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", "networks", name="pk_signatures"),
        sa.ForeignKeyConstraint(["id"], ["samples.id"], "fk_signatures_id", ondelete="CASCADE"),
    )
