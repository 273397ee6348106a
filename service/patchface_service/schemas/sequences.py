"""Frames or a clip on the way in, and each person's appearance on the way out."""

from pydantic import Field

from patchface_service.schemas.faces import BASE64, Answer, Face, ManyProbes


class Frames(ManyProbes):
    video: str | None = Field(default=None, description=f"A clip, in place of frames. {BASE64}")


class Track(Face):
    """One appearance. `box`, `transform`, `occlusion` and `patches` are its best frame's."""

    first_frame: int = Field(description="Frames count from 0")
    last_frame: int
    best_frame: int
    sightings: int = Field(description="In how many of the frames looked at it was seen")
    start: float | None = Field(description="Seconds into the clip; null for separate frames")
    end: float | None


class SequenceIdentification(Answer):
    frames: int = Field(description="How many were sent, or the clip holds")
    tracks: list[Track] = Field(description="In order of appearance; empty when no face is seen")
