"""Which video container a file is, by its first bytes."""

import re

CLIP_NAMES = "MP4, MOV, WebM, Matroska, AVI or MJPEG"
# By FFmpeg's names. It is never left to guess, so it never reads a playlist.
SIGNATURES = {
    "mov": rb".{4}(ftyp|moov|mdat|free|wide|skip)",
    "matroska": rb"\x1a\x45\xdf\xa3",
    "avi": rb"RIFF.{4}AVI ",
    # JPEGs one after another, or with the headers between them that a camera streams.
    "mjpeg": rb"\xff\xd8\xff|(\r?\n)?--[ -~]{1,80}\r?\n(?i:content-)",
}


def container_of(data: bytes) -> str | None:
    matching = (name for name, start in SIGNATURES.items() if re.match(start, data, re.DOTALL))
    return next(matching, None)
