"""Reads a source's samples without a server, just as enrolment would."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from patchface.errors import InputError
from patchface.models.intake import Place, Repeats, sample_of, take_in
from patchface.samples import InputKind, Sample
from patchface.vision import Vision
from patchface.vision.decode import decode_image
from patchface.vision.faces import FaceChoice
from patchface_service.cli.folders.source import Item, Source
from patchface_service.cli.output import progress_bar
from patchface_service.client.bodies import read_file
from patchface_service.settings import usable_cores

IMAGES_TO_GUESS_FROM = 15
LARGEST_CROP_SIDE = 256
LEAST_FACE_SHARE_OF_CROP = 1 / 3


def guess_input(source: Source, vision: Vision) -> InputKind:
    """Images are crops when most are small, and show no background around a face."""
    paths = [item.content for item in source.items if isinstance(item.content, Path)]
    verdicts = []
    for path in paths[:: max(1, len(paths) // IMAGES_TO_GUESS_FROM)]:
        with suppress(InputError):  # Reported when it is read for training.
            verdicts.append(_looks_cropped(read_file(path), vision))
    return "crop" if 2 * sum(verdicts) > len(verdicts) else "photo"


def _looks_cropped(data: bytes, vision: Vision) -> bool:
    height, width = decode_image(data, vision.limits).shape[:2]
    return max(height, width) <= LARGEST_CROP_SIDE and all(
        face.box.area >= LEAST_FACE_SHARE_OF_CROP * height * width
        for face in vision.read_probe(data, "photo")[:1]
    )


def read_samples(
    source: Source, input: InputKind, vision: Vision, face: FaceChoice
) -> dict[str, dict[str, Sample]]:
    """Each person's samples by label. Unusable and repeated images are noted in `source`."""

    def read(item: Item) -> tuple[str, Place, Sample] | InputError:
        try:
            content = read_file(item.content) if isinstance(item.content, Path) else item.content
            stored = take_in(content, input, vision, face)
            return stored.digest, stored.box, sample_of(stored, input, vision)
        except InputError as error:
            return error

    items, repeats = source.items, Repeats()
    people: dict[str, dict[str, Sample]] = {}
    with progress_bar("Reading") as progress, ThreadPoolExecutor(usable_cores()) as pool:
        for done, (item, result) in enumerate(zip(items, pool.map(read, items), strict=True)):
            progress(done / len(items))
            try:
                if isinstance(result, InputError):
                    raise result
                digest, box, sample = result
                repeats.admit(item.label, digest, box)
                people.setdefault(item.subject, {})[item.label] = sample
            except InputError as error:
                source.fail(item, error)
    return people
