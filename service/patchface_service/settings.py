"""Every setting of the service. Each is also a variable: `max_faces` is PATCHFACE_MAX_FACES."""

import os
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

MIB = 2**20


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PATCHFACE_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    home: Path = Field(default_factory=lambda: user_data_path("patchface", appauthor=False))
    weights: Path | None = None  # None: the default folder, filled by download
    embedding: Path | None = None  # an ONNX file to use in SFace's place
    model: Path | None = None  # served, read-only, as the default gallery

    require_keys: bool | None = None  # None: once a key exists, or when listening beyond loopback
    allowed_hosts: str = ""  # names besides localhost that it answers to without keys, with commas
    log_level: Literal["info", "warning", "error"] = "info"

    database_url: str | None = Field(default=None, repr=False)  # None: SQLite under `home`
    artifact_url: str | None = None  # s3://bucket/prefix; None: `home`/models
    run_jobs: bool = True  # False on an API replica, beside `patchface worker`

    auto_train: bool = True
    auto_train_delay: NonNegativeFloat = 5  # seconds without a change
    erasure_rest: NonNegativeFloat = 4  # after a job for erasure, in times as long as it took
    keep_models: PositiveInt = 5
    training_niceness: int = Field(default=10, ge=0, le=19)
    threads: PositiveInt = Field(default_factory=usable_cores)

    max_requests: PositiveInt = 128  # running or queued
    max_queued_bytes: PositiveInt = 512 * MIB  # of their bodies
    body_timeout: PositiveFloat = 30  # seconds without a byte
    max_body_bytes: PositiveInt = 128 * MIB
    max_model_bytes: PositiveInt = 8192 * MIB
    max_pixels: PositiveInt = 120_000_000
    max_images: PositiveInt = 256
    max_video_seconds: PositiveFloat = 120
    max_faces: PositiveInt = 256
    max_name_length: PositiveInt = 256
    max_top_k: PositiveInt = 1000

    @field_validator("home", "weights", "embedding", "model")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @field_validator("port", mode="before")
    @classmethod
    def _not_a_service_link(cls, port: object) -> object:
        """Kubernetes sets PATCHFACE_PORT=tcp://... in every pod beside a Service of that name."""
        return cls.model_fields["port"].default if str(port).startswith("tcp://") else port

    @field_validator("log_level", mode="before")
    @classmethod
    def _lower_case(cls, level: str) -> str:
        return level.lower()

    @property
    def data_folder(self) -> Path:
        return self.home / "data"

    @property
    def models_folder(self) -> Path:
        return self.home / "models"
