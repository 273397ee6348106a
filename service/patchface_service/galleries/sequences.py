"""Identifies the people who appear in a clip or a run of frames."""

from collections.abc import Sequence
from dataclasses import replace

from patchface.errors import InputError
from patchface.sequences.clips import open_clip
from patchface.sequences.tracks import Track, Tracker
from patchface_service.galleries.recognition import Recogniser
from patchface_service.galleries.uploads import Upload


class SequenceRecogniser(Recogniser):
    def tracker(
        self, uploads: Sequence[Upload], clip_seconds: float, top_k: int, threshold: float | None
    ) -> Tracker:
        """`clip_seconds` is the longest that a clip may be."""
        gallery = self._served.gallery
        if gallery.input == "vector":
            raise InputError("wrong_input", "A gallery of vectors cannot read frames or clips.")
        model, files = self._model_for(top_k), [upload.image(gallery) for upload in uploads]
        if len(files) > 1 and any(upload.is_video for upload in uploads):
            raise InputError("several_videos", "Send either frames, or one `video` alone.")
        frames = open_clip(files[0], clip_seconds) if uploads[0].is_video else files
        return Tracker(model, self._served.available, frames, top_k, threshold)

    def named_tracks(self, tracker: Tracker) -> list[Track]:
        return [
            replace(track, identification=self._named(track.identification))
            for track in tracker.tracks
        ]
