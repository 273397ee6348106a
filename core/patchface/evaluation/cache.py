"""Embeddings by the hash of their image, so that no face is embedded twice."""

import hashlib
import sqlite3
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from patchface.vision import Vision


class EmbeddingCache:
    """In memory, or in a file in `folder` that outlives the run."""

    def __init__(self, folder: Path | None = None) -> None:
        if folder:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = threading.Lock()
        self._store = sqlite3.connect(
            folder / "embeddings.sqlite" if folder else ":memory:",
            timeout=60,
            isolation_level=None,
            check_same_thread=False,
        )
        self._store.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, value BLOB)"
        )

    def get(
        self, maker: str, image: np.ndarray, embed: Callable[[np.ndarray], np.ndarray]
    ) -> np.ndarray:
        """`embed(image)`, flat and float32. `maker` names everything else that it depends on."""
        key = hashlib.sha256(f"{maker}{image.shape}".encode() + image.tobytes()).digest()
        with self._lock:
            row = self._store.execute(
                "SELECT value FROM embeddings WHERE key = ?", [key]
            ).fetchone()
        value = row[0] if row else np.asarray(embed(image), np.float32).tobytes()
        if not row:
            with self._lock:
                self._store.execute("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", [key, value])
        return np.frombuffer(value, np.float32)


def caching(vision: Vision, cache: EmbeddingCache) -> Vision:
    """`vision`, with an embedder that asks the cache first."""
    if (embedder := vision.embedder) is None:
        return vision

    def network(faces: np.ndarray) -> np.ndarray:
        rows = [
            cache.get(embedder.id, face, lambda one: embedder.embed(one[None])) for face in faces
        ]
        return np.stack(rows) if rows else embedder.embed(faces)

    return replace(vision, embedder=replace(embedder, network=lambda: network))
