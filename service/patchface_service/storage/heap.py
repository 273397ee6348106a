"""Keeps the process small where the C library is glibc. Elsewhere these do nothing."""

import ctypes
import platform

M_ARENA_MAX = -8  # from glibc's malloc.h


def use_one_heap() -> None:
    """With a heap for each thread, each in turn grows to the size of a model update."""
    if glibc := _glibc():
        glibc.mallopt(M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    if glibc := _glibc():
        glibc.malloc_trim(0)


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
