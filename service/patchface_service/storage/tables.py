"""The schema. Change it together with a new migration under migrations/versions."""

import time
import uuid
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Literal

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, MetaData, String
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from patchface.samples import InputKind
from patchface_service.schemas.training import JobReason, JobStatus

SQLITE_PAGE_BYTES = 1024


def new_id() -> str:
    return uuid.uuid4().hex


def as_datetime(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


Id = Annotated[str, mapped_column(primary_key=True, default=new_id)]
GalleryId = Annotated[str, mapped_column(ForeignKey("galleries.id", ondelete="CASCADE"))]
Timestamp = Annotated[float, mapped_column(default=time.time)]
Counter = Annotated[int, mapped_column(default=0)]
Flag = Annotated[bool, mapped_column(default=False)]
# When SQLite rebalances a tree, it can leave stale copies of the start of a row, which even
# `secure_delete` misses. Columns after a page of padding lie on overflow pages, which never move
# and are zeroed when freed. So whatever is personal goes after the padding.
Padding = Annotated[bytes, mapped_column(default=bytes(SQLITE_PAGE_BYTES))]


class Table(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        int: BigInteger,
        float: Double,
        dict[str, Any]: JSON,
        InputKind: String,
        JobReason: String,
        JobStatus: String,
    }


class GalleryRow(Table):
    __tablename__ = "galleries"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    input: Mapped[InputKind]
    vector_length: Mapped[int | None]
    people: Mapped[Counter]
    samples: Mapped[Counter]
    revision: Mapped[Counter]
    # Revisions compare only within one epoch. A restore starts a new one.
    epoch: Mapped[str] = mapped_column(default=new_id)
    model_id: Mapped[str | None]
    pinned: Mapped[Flag]
    read_only: Mapped[Flag]
    choice: Mapped[Counter]  # raised by each activation, which outranks the jobs before it
    method: Mapped[str | None]  # with `params`: the recipe of the model that was last active
    params: Mapped[dict[str, Any]] = mapped_column(default=dict)
    changes: Mapped[Counter]  # samples enrolled, moved or erased, ever
    changed_at: Mapped[Timestamp]


class SubjectRow(Table):
    """A person. One who is gone keeps a row without a name, from which replicas learn of it."""

    __tablename__ = "subjects"
    __table_args__ = (Index(None, "gallery_id", "revision"),)

    id: Mapped[Id]
    gallery_id: Mapped[GalleryId]
    samples: Mapped[Counter]
    revision: Mapped[Counter]  # of the last change of any kind
    samples_revision: Mapped[Counter]
    key: Mapped[str | None] = mapped_column(unique=True)  # a hash: no index holds a name
    padding: Mapped[Padding] = mapped_column(deferred=True)
    name: Mapped[str | None]
    # A hash of `name_key`. People who were enrolled while case mattered may share one.
    loose_key: Mapped[str | None] = mapped_column(index=True)


PRESENT = SubjectRow.key.is_not(None)


class SampleRow(Table):
    __tablename__ = "samples"
    __table_args__ = (
        Index(None, "gallery_id", "revision"),
        Index(None, "gallery_id", "doubtful"),
        # With these, a person's samples are listed without a read of their images.
        Index(None, "subject_id", "revision", "id", "doubtful"),
    )

    id: Mapped[Id]
    gallery_id: Mapped[GalleryId]
    subject_id: Mapped[str] = mapped_column(ForeignKey("subjects.id"))
    revision: Mapped[int]  # at which it was enrolled; each sample has its own
    key: Mapped[str] = mapped_column(index=True)  # a hash of the gallery and the upload's pixels
    detector: Mapped[str | None]
    box: Mapped[list[int] | None] = mapped_column(JSON)
    created_at: Mapped[Timestamp]
    padding: Mapped[Padding] = mapped_column(deferred=True)
    sha256: Mapped[str]
    data: Mapped[bytes] = mapped_column(deferred=True)  # a PNG, or little-endian float32
    added_by: Mapped[str | None]  # the key's id, which outlasts the key
    doubtful: Mapped[bool | None]  # true if the checks doubted that it shows its person


class SignatureRow(Table):
    """A photo's embedding, for the checks at sign-up and for every model."""

    __tablename__ = "signatures"

    id: Mapped[str] = mapped_column(ForeignKey("samples.id", ondelete="CASCADE"), primary_key=True)
    networks: Mapped[str] = mapped_column(primary_key=True)  # the detector and the embedder
    place: Mapped[int]  # among the person's photos, which decides how it is spoilt
    grade: Mapped[Literal["clear", "hard", "lost"]] = mapped_column(String)
    padding: Mapped[Padding] = mapped_column(deferred=True)
    views: Mapped[bytes]  # as `views_of` gives them; empty if the photo is damaged


class ModelRow(Table):
    __tablename__ = "models"

    id: Mapped[Id]
    gallery_id: Mapped[GalleryId] = mapped_column(index=True)
    revision: Mapped[int]  # with `changes`: the gallery's, when its samples were read
    changes: Mapped[Counter]
    method: Mapped[str]
    params: Mapped[dict[str, Any]]  # all of them, defaults included
    asked_params: Mapped[dict[str, Any]] = mapped_column(default=dict)
    input: Mapped[InputKind]
    detector: Mapped[str | None]
    embedding: Mapped[str | None]
    embedding_at_hand: Mapped[str | None]  # its id, whether or not the method used it
    had_weights: Mapped[Flag]  # they were at hand, whether or not the method used them
    imported: Mapped[Flag]
    holds_erased: Mapped[Flag]  # built from a sample that has since been erased
    damaged: Mapped[Flag]  # its file could not be loaded
    outdated: Mapped[Flag]  # from an earlier release, and this one would train it better
    size_bytes: Mapped[int]
    created_at: Mapped[Timestamp]
    padding: Mapped[Padding] = mapped_column(deferred=True)
    report: Mapped[dict[str, Any]]  # people appear by id, unless it was imported


class ArtifactRow(Table):
    """A file that the service wrote. It goes once no model or job has its id, unless it is held."""

    __tablename__ = "artifacts"

    id: Mapped[Id]
    held_until: Mapped[float]


class ErasureRow(Table):
    """Kept for ever, so that a restore can replay it. It holds only random ids."""

    __tablename__ = "erasures"

    id: Mapped[Id]  # of the gallery, person, sample or imported model
    gallery_id: Mapped[str]
    done: Mapped[Flag] = mapped_column(index=True)


class JobRow(Table):
    """A training that was called for, and how it ended. DBOS decides when and where it runs."""

    __tablename__ = "jobs"

    id: Mapped[Id]  # also the id of its DBOS workflow
    gallery_id: Mapped[GalleryId] = mapped_column(index=True)
    status: Mapped[JobStatus] = mapped_column(default="queued", index=True)
    reason: Mapped[JobReason]
    method: Mapped[str]
    params: Mapped[dict[str, Any]]
    choice: Mapped[int]  # the gallery's, when the job was made
    progress: Mapped[float] = mapped_column(default=0.0)
    # Each attempt names a model of its own, and only the latest attempt may publish.
    model_id: Mapped[str | None]
    revision: Mapped[int | None]  # that it is training on
    holds_erased: Mapped[Flag]  # one of its samples has been erased since it read them
    error: Mapped[dict[str, Any] | None]  # code, detail and status
    warnings: Mapped[list[str]] = mapped_column(JSON, default=list)  # They hold no names.
    created_at: Mapped[Timestamp]
    started_at: Mapped[float | None]  # of the latest attempt
    finished_at: Mapped[float | None]


UNFINISHED = JobRow.status.in_(["queued", "running"])


class WorkerRow(Table):
    __tablename__ = "workers"

    id: Mapped[Id]
    seen_at: Mapped[float]


class ApiKeyRow(Table):
    __tablename__ = "api_keys"

    id: Mapped[Id]
    name: Mapped[str]
    hash: Mapped[str] = mapped_column(unique=True)
    scopes: Mapped[list[str]] = mapped_column(JSON)
    gallery: Mapped[str | None]  # by name
    created_at: Mapped[Timestamp]
