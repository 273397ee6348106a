"""One answer for each person's appearance in a clip or a run of frames."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from patchface.errors import InputError, LimitError
from patchface.models.model import Model
from patchface.models.results import Identification
from patchface.sequences.clips import Clip
from patchface.sequences.following import Follower, Trail
from patchface.sequences.looks import looks_at
from patchface.sequences.pooling import track_scores
from patchface.vision import Face, Vision

# A sequence may show this many times the faces that one photo may, over all of its looks.
SIGHTINGS_A_FACE = 40


@dataclass(frozen=True)
class Track:
    identification: Identification
    first_frame: int
    last_frame: int
    best_frame: int
    face: Face  # in the best frame
    sightings: int
    seconds: tuple[float, float] | None  # of the first and the last frame, in a clip


@dataclass
class Tracker:
    """`vision` may have an embedder that the model lacks, which then helps to follow faces."""

    model: Model
    vision: Vision
    frames: Clip | Sequence[bytes]
    top_k: int = 5
    threshold: float | None = None
    tracks: list[Track] = field(default_factory=list)  # in order of appearance, once it has run

    def run(self) -> list[Track]:
        for _ in self.steps():
            pass
        return self.tracks

    def steps(self) -> Iterator[float]:
        """Does the work a little at a time, and yields the share of it that is done."""
        input, most = self.model.input, self.vision.limits.max_faces
        if input == "vector":
            raise InputError("wrong_input", "A model of vectors cannot read frames or clips.")
        vision = self.vision.as_built(self.model.detector, self.vision.embedding_id)
        follower, sightings = Follower(vision.embedder if input == "photo" else None), 0
        for look in looks_at(self.frames, vision, input):
            self.tracks += map(self._identified, follower.see(look))
            sightings += len(look.faces)
            if len(self.tracks) + len(follower.open) > most or sightings > SIGHTINGS_A_FACE * most:
                raise LimitError(
                    "too_many_faces",
                    f"The sequence is over the limit of {most} appearances, or of "
                    f"{SIGHTINGS_A_FACE * most:,} faces in all its frames. Send it in parts.",
                )
            yield (look.number + 1) / len(self.frames)
        for trail in follower.open:
            self.tracks.append(self._identified(trail))
            yield 1.0
        self.tracks.sort(key=lambda track: (track.first_frame, -track.face.box.area))

    def _identified(self, trail: Trail) -> Track:
        first, last, best = trail.first, trail.last, trail.best[0]
        scores = track_scores(self.model, trail.best)
        return Track(
            self.model.decide(scores, 0, self.top_k, self.threshold),
            first.frame,
            last.frame,
            best.frame,
            best.face,
            trail.count,
            (first.seconds, last.seconds) if isinstance(self.frames, Clip) else None,
        )
