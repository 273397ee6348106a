"""Reads feature vectors, with their labels, from .npy, .npz and CSV files. Never unpickles."""

from patchface.vectors.files import (
    Vectors,
    gallery_headings,
    holds_vectors,
    is_vector_file,
    read_vector_gallery,
    read_vectors,
)

__all__ = [
    "Vectors",
    "gallery_headings",
    "holds_vectors",
    "is_vector_file",
    "read_vector_gallery",
    "read_vectors",
]
