"""One method a route. Answers are the server's own pydantic models."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from patchface.errors import InputError, PatchfaceError
from patchface.names import from_system
from patchface_service.client.bodies import Probe, file_body, probes_body, sequence_body, write_file
from patchface_service.client.connection import Answer, Connection
from patchface_service.schemas.comparisons import Comparison, Detection
from patchface_service.schemas.faces import BatchIdentification, Identification, Verification
from patchface_service.schemas.galleries import (
    Enrolment,
    Gallery,
    GalleryList,
    InputKind,
    Sample,
    SampleList,
    Subject,
    SubjectList,
)
from patchface_service.schemas.keys import ApiKey, KeyList, NewKey
from patchface_service.schemas.sequences import SequenceIdentification
from patchface_service.schemas.status import Health, Readiness
from patchface_service.schemas.training import Job, JobList, ModelList, ModelVersion

POLL_SECONDS = 0.2


class Client:
    """Works on one gallery, and is safe to share between threads."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        gallery: str = "default",
        key: str | None = None,
        timeout: float = 300,
        retries: int = 5,
    ) -> None:
        self.gallery = gallery
        self._connection = Connection(url, key, timeout, retries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def enroll(
        self,
        subject: str,
        *samples: Probe,
        face: str | int | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> Enrolment:
        """All or nothing. `face` picks among several: "largest", "center" or an index."""
        body = probes_body(samples, subject=_text(subject))
        options: dict[str, Any] = {"face": face, "force": force, "dry_run": dry_run}
        return self._ask(Enrolment, "POST", "/enroll", body, **options)

    def detect(self, image: Probe, *, embedding: bool = False) -> Detection:
        return self._ask(Detection, "POST", "/detect", probes_body([image]), embedding=embedding)

    def compare(
        self,
        first: Probe,
        second: Probe,
        *,
        face: str | int | None = None,
        threshold: float | None = None,
    ) -> Comparison:
        body = probes_body([first, second])
        return self._ask(Comparison, "POST", "/compare", body, face=face, threshold=threshold)

    def identify(
        self, probe: Probe, *, top_k: int = 5, patches: bool = True, threshold: float | None = None
    ) -> Identification:
        options = {"top_k": top_k, "patches": patches, "threshold": threshold}
        return self._ask(Identification, "POST", "/identify", probes_body([probe]), **options)

    def identify_batch(
        self, *probes: Probe, top_k: int = 5, patches: bool = True, threshold: float | None = None
    ) -> BatchIdentification:
        """An image that cannot be decoded gets an `error` in its result, and fails no other."""
        options = {"top_k": top_k, "patches": patches, "threshold": threshold}
        body = probes_body(probes)
        return self._ask(BatchIdentification, "POST", "/identify/batch", body, **options)

    def identify_sequence(
        self,
        *frames: Probe,
        video: str | Path | bytes | None = None,
        top_k: int = 5,
        patches: bool = True,
        threshold: float | None = None,
    ) -> SequenceIdentification:
        """One answer for each person who appears in the frames, in order, or in one clip."""
        options = {"top_k": top_k, "patches": patches, "threshold": threshold}
        body = sequence_body(frames, video)
        return self._ask(SequenceIdentification, "POST", "/identify/sequence", body, **options)

    def verify(self, subject: str, probe: Probe, *, threshold: float | None = None) -> Verification:
        body = probes_body([probe], subject=_text(subject))
        return self._ask(Verification, "POST", "/verify", body, threshold=threshold)

    def explain(self, image: Probe, *, threshold: float | None = None) -> bytes:
        """The image as a PNG, with the patch weights drawn on each face."""
        return self._read("POST", "/explain", probes_body([image]), threshold=threshold)

    def galleries(self) -> list[Gallery]:
        return self._connection.ask(GalleryList, "GET", "/galleries").galleries

    def get_gallery(self) -> Gallery:
        return self._connection.ask(Gallery, "GET", _path("galleries", self.gallery))

    def put_gallery(self, input: InputKind = "photo") -> Gallery:
        """Create this client's gallery, or change it while it is empty."""
        path = _path("galleries", self.gallery)
        return self._connection.ask(Gallery, "PUT", path, json={"input": input})

    def delete_gallery(self) -> None:
        self._connection.read("DELETE", _path("galleries", self.gallery))

    def subjects(self, *, offset: int = 0, limit: int | None = None) -> list[Subject]:
        return self._ask(SubjectList, "GET", "/subjects", offset=offset, limit=limit).subjects

    def get_subject(self, name: str) -> Subject:
        return self._ask(Subject, "GET", _path("subjects", name))

    def rename_subject(self, name: str, new_name: str, *, merge: bool = False) -> Subject:
        body = {"json": {"name": _text(new_name), "merge": merge}}
        return self._ask(Subject, "PATCH", _path("subjects", name), body)

    def delete_subject(self, name: str) -> None:
        self._read("DELETE", _path("subjects", name))

    def samples(
        self,
        subject: str | None = None,
        *,
        offset: int = 0,
        limit: int | None = None,
        doubtful: bool = False,
    ) -> list[Sample]:
        name = subject and _text(subject)
        query: dict[str, Any] = {"offset": offset, "limit": limit, "doubtful": doubtful}
        return self._ask(SampleList, "GET", "/samples", subject=name, **query).samples

    def get_sample(self, id: str) -> Sample:
        return self._ask(Sample, "GET", _path("samples", id))

    def sample_image(self, id: str) -> bytes:
        return self._read("GET", _path("samples", id, "image"))

    def move_sample(self, id: str, subject: str) -> Sample:
        body = {"json": {"subject": _text(subject)}}
        return self._ask(Sample, "PATCH", _path("samples", id), body)

    def delete_sample(self, id: str) -> None:
        self._read("DELETE", _path("samples", id))

    def start_training(
        self, method: str | None = None, params: dict[str, Any] | None = None
    ) -> Job:
        return self._ask(Job, "POST", "/train", {"json": {"method": method, "params": params}})

    def train(self, method: str | None = None, params: dict[str, Any] | None = None) -> Job:
        """Start training, and wait for it to succeed."""
        return self.wait(self.start_training(method, params).id)

    def wait(self, job_id: str, progress: Callable[[float], None] = lambda fraction: None) -> Job:
        """The job once it has succeeded. Raises with the cause if it fails or is cancelled."""
        while (job := self.get_job(job_id)).status in ("queued", "running"):
            progress(job.progress)
            time.sleep(POLL_SECONDS)
        if job.status == "succeeded":
            return job
        if job.error:
            raise PatchfaceError(job.error.code, job.error.detail, {"job": job.id})
        raise PatchfaceError("job_cancelled", f"Job {job.id} was cancelled.", {"job": job.id})

    def jobs(self, *, limit: int | None = None) -> list[Job]:
        return self._ask(JobList, "GET", "/jobs", limit=limit).jobs

    def get_job(self, id: str) -> Job:
        return self._connection.ask(Job, "GET", _path("jobs", id))

    def cancel_job(self, id: str) -> Job:
        return self._connection.ask(Job, "POST", _path("jobs", id, "cancel"))

    def models(self) -> list[ModelVersion]:
        return self._ask(ModelList, "GET", "/models").models

    def get_model(self, id: str) -> ModelVersion:
        return self._ask(ModelVersion, "GET", _path("models", id))

    def activate_model(self, id: str, *, pin: bool = True) -> ModelVersion:
        """Automatic training leaves a pinned model active."""
        return self._ask(ModelVersion, "POST", _path("models", id, "activate"), pin=pin)

    def delete_model(self, id: str) -> None:
        self._read("DELETE", _path("models", id))

    def export_model(self, id: str, file: str | Path) -> None:
        """The file appears whole or not at all, readable by its owner only."""
        path, query = _path("models", id, "file"), {"gallery": self.gallery}
        with self._connection.stream("GET", path, query=query) as response:
            write_file(Path(file), response.iter_bytes())

    def import_model(self, file: str | Path) -> ModelVersion:
        """Into an empty gallery, which becomes read-only."""
        return self._ask(ModelVersion, "POST", "/models", file_body(Path(file)))

    def keys(self) -> list[ApiKey]:
        return self._connection.ask(KeyList, "GET", "/keys").keys

    def create_key(self, name: str, *scopes: str, gallery: str | None = None) -> NewKey:
        """Scopes are "identify", "enroll" and "admin". `gallery` ties the key to that one."""
        body = {"name": _text(name), "scopes": scopes, "gallery": gallery}
        return self._connection.ask(NewKey, "POST", "/keys", json=body)

    def revoke_key(self, id: str) -> None:
        self._connection.read("DELETE", _path("keys", id))

    def health(self) -> Health:
        return self._connection.ask(Health, "GET", "/health")

    def ready(self) -> Readiness:
        return self._connection.ask(Readiness, "GET", "/ready")

    def metrics(self) -> str:
        return self._connection.read("GET", "/metrics").decode()

    def _ask(
        self, answer: type[Answer], method: str, path: str, body: dict | None = None, **query: Any
    ) -> Answer:
        query["gallery"] = self.gallery
        return self._connection.ask(answer, method, path, query=query, **body or {})

    def _read(self, method: str, path: str, body: dict | None = None, **query: Any) -> bytes:
        query["gallery"] = self.gallery
        return self._connection.read(method, path, query=query, **body or {})


def _path(*segments: str) -> str:
    """Dots are escaped too, or a person named `..` would address another route."""
    return "".join("/" + quote(_text(segment), safe="").replace(".", "%2E") for segment in segments)


def _text(name: str) -> str:
    try:
        return from_system(str(name)).encode().decode()
    except UnicodeError as error:
        raise InputError("invalid_name", "The name is not UTF-8 text.") from error
